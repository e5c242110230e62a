"""The output of `specialize{target=onnx}` prints, parses and runs."""

import subprocess
import sys

import numpy as np
import pytest
from exports.comparing import differences, flat, with_defaults
from support import parse

import xdsl_pir as pir


def check(program, feeds, backend="numpy"):
    feeds = with_defaults(program, feeds)
    lowered = program.apply("specialize{target=onnx}")
    read = parse(str(lowered.module))
    read.weights.update(lowered.weights)
    runner = pir.Interpreter(read, backend)
    assert not differences(runner.run(feeds), flat(pir.Interpreter(program, "numpy").run(feeds)))
    return {each.op for each in runner.explain()}


class TamedSine(pir.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.sin()

    @staticmethod
    def backward(ctx, dy):
        return dy * ctx.saved_tensor()[0].tanh()


def repeated(x, n):
    for _ in range(n):
        x = TamedSine.apply(x)
    return x


@pytest.mark.parametrize("backend", ["numpy", "native"])
@pytest.mark.parametrize("trips", [0, 3])
def test_the_gradient_of_a_pylayer_in_a_loop(backend, trips):
    feeds = {"x": np.float32([0.5, -1, 2]), "n": np.array(trips)}
    compiled = pir.jit.to_static(repeated)
    compiled(pir.to_tensor(feeds["x"], stop_gradient=False), pir.to_tensor(feeds["n"]))
    assert "onnx.SequenceInsert" in check(compiled.program.apply("autodiff{wrt=x}"), feeds, backend)


@pytest.mark.parametrize("backend", ["numpy", "native"])
def test_a_convolution(backend):
    image = np.random.default_rng(0).standard_normal((2, 2, 5, 5), np.float32)
    assert "onnx.Conv" in check(pir.load_program("tests/data/qat"), {"image": image}, backend)


def test_shifts_of_negative_numbers():
    compiled = pir.jit.to_static(lambda x, y: (x << y, x >> y))
    feeds = {"x": np.array([-7, 5, -(2**63)]), "y": np.array([1, 2, 63])}
    compiled(*map(pir.to_tensor, feeds.values()))
    assert "onnx.BitShift" in check(compiled.program, feeds)


def test_a_tensor_array_that_grows_at_its_end():
    def powers(x, n):
        found = []
        for i in range(n):
            found.append(x * i)
        return pir.stack(found)

    compiled, feeds = pir.jit.to_static(powers), {"x": np.float32([1, 2]), "n": np.array(3)}
    compiled(*map(pir.to_tensor, feeds.values()))
    assert "onnx.SequenceInsert" in check(compiled.program, feeds)


def test_lengths_that_the_evaluator_would_ignore_are_refused():
    layer, feeds = pir.nn.GRU(2, 2), {"x": np.ones((2, 3, 2), np.float32), "n": np.array([3, 1])}
    compiled = pir.jit.to_static(lambda x, n: layer(x, sequence_length=n)[0])
    compiled(*map(pir.to_tensor, feeds.values()))
    with pytest.raises(pir.PirError, match="would ignore the sequences' lengths"):
        check(compiled.program, feeds)


ONE_OP = """
%x = pd_op.data "x" : tensor<2xf32>
%y = pd_op.external "{}"(%x) : (tensor<2xf32>) -> tensor<{}>
pd_op.fetch "y" = %y : tensor<{}>
"""


@pytest.mark.parametrize("backend", ["numpy", "native"])
@pytest.mark.parametrize(
    ("name", "result", "message"),
    [
        ("Tanh", "2xf32", "no kernel for Tanh"),
        ("onnx.Binarizer", "2xf32", "no such op in its standard domain"),
        ("onnx.os.system", "2xf32", "no such op in its standard domain"),
        ("onnx.If", "2xf32", "evaluator refuses"),
        ("onnx.Add", "2xf32", "test.mlir:3"),
        ("onnx.Tanh", "9xf32", "wrong shape"),
        ("onnx.Tanh", "2xf64", "wrong dtype"),
    ],
)
def test_refusals(backend, name, result, message):
    program = parse(ONE_OP.format(name, result, result))
    with pytest.raises(pir.PirError, match=message):
        pir.Interpreter(program, backend).run({"x": [1.0, 2.0]})


def test_without_the_onnx_package():
    script = "import sys; sys.modules['onnx'] = None; from xdsl_pir.tools.run import main; main()"
    text = ONE_OP.format("onnx.Tanh", "2xf32", "2xf32")
    command = [sys.executable, "-c", script, "-", "--random"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert "running ONNX's ops needs the onnx extra" in done.stderr
