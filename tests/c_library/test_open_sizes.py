"""A library whose inputs have open sizes, and one that prepares its weights."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from c_library.test_programs import REFINER, ROOT, library_of
from support import assert_same, parse
from support.c_library import StatusError

import xdsl_pir as pir

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")

UP_AND_DOWN = """
    !x = tensor<?x2x?x?xf32>
    %x = pd_op.data "x" : !x
    %w = pir.parameter "w" : tensor<2x2x3x3xf32>
    %half = pd_op.conv2d(%x, %w, strides = [2, 2], paddings = [1, 1])
      : (!x, tensor<2x2x3x3xf32>) -> !x
    %none = pir.none
    %up = pd_op.nearest_interp(%half, %none, %none, %none, scale = [2.0, 2.0],
      interp_method = "nearest", align_corners = false) : (!x, none, none, none) -> !x
    %y = pd_op.add(%x, %up) : (!x, !x) -> !x
    pd_op.fetch "half" = %half : !x
    pd_op.fetch "y" = %y : !x"""


def normal(*shape):
    return np.random.default_rng(sum(shape)).standard_normal(shape, np.float32)


@pytest.fixture
def network():
    (program := parse(UP_AND_DOWN)).weights["w"] = normal(2, 2, 3, 3)
    return program


def test_one_library_serves_all_sizes(network):
    reference = pir.Interpreter(network, "numpy")
    with library_of(network) as library:
        assert library.inputs["x"][0] == library.outputs["y"][0] == (-1, 2, -1, -1)
        for shape in [(1, 2, 2, 2), (3, 2, 90, 200), (2, 2, 6, 34)]:
            feeds = {"x": normal(*shape)}
            assert_same(library.run_with_shapes(feeds), reference.run(feeds), 1e-4)


def test_shapes_that_the_code_does_not_serve_are_refused(network):
    odd, empty, channels, huge = (1, 2, 4, 5), (0, 2, 4, 4), (1, 3, 4, 4), (2**30, 2, 2**30, 2**30)
    with library_of(network, shapes={"x": [-1, 2, -8, -8]}) as library:
        for shapes in [{"x": each} for each in (odd, empty, channels, huge, (-1, 2, 4, 4))] + [{}]:
            with pytest.raises(StatusError, match="no inputs of these shapes"):
                library.output_shapes(shapes)
        assert library.output_shapes({"x": (5, 2, 4, 6)})["half"] == (5, 2, 2, 3)


def test_a_parameter_that_is_set_is_prepared_again(network):
    feeds = {"x": normal(1, 2, 8, 8)}
    with library_of(network, shapes={"x": [1, 2, 8, 8]}) as library:
        library.run(feeds)
        library["w"] = network.weights["w"] = normal(2, 2, 3, 3) * 2 + 1
        assert_same(library.run(feeds), pir.Interpreter(network, "numpy").run(feeds), 1e-4)


def test_gradients_of_a_loop_with_an_open_batch():
    program = pir.load_program(REFINER)
    program = program.apply(f'autodiff{{wrt="{program.parameters[0]}"}}')
    with library_of(program) as library:
        for batch, steps in [(1, 3), (40, 0), (5, 20)]:
            feeds = {"x": normal(batch, 4), "steps": np.array(steps)}
            reference = pir.Interpreter(program, "numpy")
            feeds["fetch_name_0@GRAD"] = reference.run(feeds)["fetch_name_0"]
            assert_same(library.run_with_shapes(feeds), reference.run(feeds), 1e-4)


@pytest.mark.parametrize(
    ("op", "message"),
    [
        ("pd_op.reshape(%x, shape = [2, 1])", r"only one size on axis 0 of the input 'x'; fix its"),
        ("pd_op.reshape(%x, shape = [-1, 5])", r"with 'x' as \[2\]: .*give a typical size"),
    ],
)
def test_a_size_that_cannot_stay_open(op, message):
    program = parse(f"""
        %x = pd_op.data "x" : tensor<?xf32>
        %y = {op} : (tensor<?xf32>) -> tensor<?x?xf32>
        pd_op.fetch "y" = %y : tensor<?x?xf32>""")
    with pytest.raises(pir.PirError, match=message):
        program.save("model.so")


def test_the_header_of_open_sizes(build):
    pir.load_program(ROOT / "tests/data/qat").save("model.o")
    Path("main.c").write_text("""
        #include <stdio.h>
        #include "model.h"
        int main(void) {
            static float x[3 * 2 * 5 * 5], y[3 * 4];
            int64_t in[MODEL_INPUT_0_RANK] = {3, 2, 5, 5}, out[MODEL_OUTPUT_0_RANK];
            const int64_t *shapes[] = {in};
            model_context *context;
            int status = model_create_context(&context, 0)
                || model_output_shapes(context, shapes, (int64_t *[]){out})
                || model_run_with_shapes(context, shapes, (const void *[]){x}, (void *[]){y});
            printf("%d %d %d", status, (int)out[0], (int)out[1]);
            model_destroy_context(context);
            return 0;
        }""")
    assert subprocess.check_output([build("main.c", "model.o")]) == b"0 3 4"
