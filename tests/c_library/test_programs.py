"""A library gives what `Interpreter` gives, or is refused."""

import os
import shutil
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from support import assert_same, parse
from support.c_library import Library, StatusError
from support.nests import nests, reference
from support.searching import search

import xdsl_pir as pir
from xdsl_pir.dialects.types import StackType
from xdsl_pir.tools import translate

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")

ROOT = Path(__file__).parents[2]
REFINER = ROOT / "tests/data/gated_refiner"
DOUBLE = """
    %x = pd_op.data "x" : tensor<?xf32>
    %y = pd_op.add(%x, %x) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    pd_op.fetch "y" = %y : tensor<?xf32>"""


def arrays(file, *names):
    with np.load(REFINER / f"{file}.npz") as archive:
        return {name: archive[name] for name in names}


def library_of(program, **options):
    program.save(path := Path("model.so").resolve(), **options)
    return Library(path)


def test_a_custom_gradient_with_a_none_output_and_a_default_input():
    program = pir.load_program(ROOT / "examples/pylayer.mlir").apply("autodiff{wrt=x}")
    with library_of(program) as library:
        x = [0.4, 1.6, 2.7, -3]
        assert list(library.outputs) == ["y", "x@GRAD"]
        assert library.run({"x": x})["x@GRAD"].tolist() == [1, 1, 0, 0]
        assert library.run({"x": x, "y@GRAD": [2, 3, 4, 5]})["x@GRAD"].tolist() == [2, 3, 0, 0]


def test_gradients_of_a_loop_whose_trips_are_an_input():
    program, feeds = pir.load_program(REFINER), arrays("inputs", "x", "steps")
    names = ",".join(f'"{name}"' for name in program.parameters)
    program = program.apply(f"autodiff{{wrt={names}}}")
    interpreter = pir.Interpreter(program, "numpy")
    with library_of(program, shapes={"x": feeds["x"].shape}) as library:
        assert library.inputs["fetch_name_0@GRAD"] == library.outputs["fetch_name_0"]
        for steps in (3, 0, 200, 1):
            feeds["steps"] = np.array(steps)
            assert_same(library.run(feeds), interpreter.run(feeds), 1e-4)


@search("NESTS", 10)
@given(nests(depth=3))
def test_gradients_of_random_nests_of_layers_branches_and_loops(nest):
    expected, program = reference(nest), parse(nest.text).apply("autodiff{wrt=x,y,z}")
    carriers = [op for op in program.module.walk() if op.name in ("pir.yield", "pir.tuple_push")]
    assume(not any(isinstance(each, StackType) for op in carriers for each in op.operand_types))
    with tempfile.TemporaryDirectory() as folder:  # A process loads one path only once.
        shapes = {name: array.shape for name, array in nest.feeds.items()}
        program.save(path := Path(folder, "model.so"), shapes=shapes)
        with Library(path) as library:
            found = library.run(nest.feeds)
    assert_same(dict.fromkeys(expected, 0) | found, expected)


def test_a_copy_of_a_stack_has_its_tuples_and_leaves_them_to_it():
    program = parse("""
        !t = tensor<2000xf32>
        %x = pd_op.data "x" : !t
        %stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
        pir.tuple_push %inlet[%x] : !t
        %copy, %in, %out = pir.stack_create from %stack : !pir.stack<!t>
        %first = pir.tuple_pop %outlet : !t
        %twice = pd_op.add(%first, %first) : (!t, !t) -> !t
        pir.tuple_push %inlet[%twice] : !t
        %a = pir.tuple_pop %out : !t
        %b = pir.tuple_pop %outlet : !t
        %y = pd_op.add(%a, %b) : (!t, !t) -> !t
        pd_op.fetch "y" = %y : !t""")
    x = np.arange(2000, dtype=np.float32)
    with library_of(program) as library:
        for runner in (library, pir.Interpreter(program)) * 2:
            assert_same(runner.run({"x": x}), {"y": 3 * x})


def test_a_stack_made_in_a_loop_begins_each_trip_empty():
    program = parse("""
        !t = tensor<3xf32>
        %x = pd_op.data "x" : !t
        %go = pd_op.data "go" : tensor<i1>
        %limit = pd_op.data "limit" : tensor<f32>
        %y, %left = "pir.while"(%go, %x, %go) ({
        ^bb0(%a: !t, %_: tensor<i1>):
          %stack, %inlet, %outlet = pir.stack_create : !pir.stack<!t>
          %any = pir.has_elements %stack : tensor<i1>
          pir.tuple_push %inlet[%x] : !t
          pir.tuple_push %inlet[%a] : !t
          %top = pir.tuple_pop %outlet : !t
          %b = pd_op.add(%top, %a) : (!t, !t) -> !t
          %total = pd_op.sum(%b) : (!t) -> tensor<f32>
          %more = pd_op.less_than(%total, %limit) : (tensor<f32>, tensor<f32>) -> tensor<i1>
          pir.yield %more, %b, %any : tensor<i1>, !t, tensor<i1>
        }) : (tensor<i1>, !t, tensor<i1>) -> (!t, tensor<i1>)
        pd_op.fetch "y" = %y : !t
        pd_op.fetch "left" = %left : tensor<i1>""")
    feeds = {"x": np.ones(3, np.float32), "go": np.array(True), "limit": np.float32(20)}
    with library_of(program) as library:
        for runner in (library, pir.Interpreter(program)) * 2:
            assert_same(runner.run(feeds), {"y": np.full(3, 8), "left": False})


def test_a_fixed_input_is_a_constant():
    feeds = arrays("inputs", "x", "steps")
    options = {"shapes": {"x": feeds["x"].shape}, "values": {"steps": feeds["steps"]}}
    with library_of(pir.load_program(REFINER), **options) as library:
        assert list(library.inputs) == ["x"]
        assert_same(library.run(feeds), arrays("expected", "fetch_name_0"), 1e-5)


def test_weights_statistics_and_the_random_state_follow_the_interpreter():
    net = pir.nn.Sequential(pir.nn.Embedding(4, 8), pir.nn.BatchNorm1D(8), pir.nn.Dropout(0.5))
    trained = [each for each in net.parameters() if not each.stop_gradient]

    def step(x, labels):
        loss = pir.nn.functional.cross_entropy(net(x), labels)
        gradients = pir.grad(loss, trained)
        with pir.no_grad():
            for parameter, gradient in zip(trained, gradients):
                parameter.subtract_(0.1 * gradient)
        return loss

    specs = pir.static.InputSpec([6], "int64", "x"), pir.static.InputSpec([6], "int64", "labels")
    program = pir.jit.to_static(step, specs, full_graph=True).program
    feeds = {"x": np.arange(6) % 4, "labels": np.arange(6)}
    with library_of(program) as library:
        library["@random_state"] = program.weights["@random_state"] = np.array(7)
        interpreter = pir.Interpreter(program, "numpy")
        for _ in range(3):
            assert_same(library.run(feeds), interpreter.run(feeds, commit=True), 1e-4)
            for bad in ({"x": 4}, {"labels": 8}):
                with pytest.raises(StatusError, match="an id or a label is out of range"):
                    library.run(feeds | bad)
        assert len(library.parameters) == 6
        assert_same({name: library[name] for name in library.parameters}, program.weights, 1e-4)


def test_a_parameter_that_is_set_belongs_to_one_context():
    program, feeds = pir.load_program(REFINER), arrays("inputs", "x", "steps")
    with (
        library_of(program, shapes={"x": feeds["x"].shape}) as changed,
        Library(Path("model.so").resolve()) as other,
    ):
        for name, array in list(program.weights.items()):
            changed[name] = program.weights[name] = array / 2
        assert_same(changed.run(feeds), pir.Interpreter(program, "numpy").run(feeds), 1e-5)
        assert_same(other.run(feeds), arrays("expected", "fetch_name_0"), 1e-5)


@pytest.mark.parametrize("computed", ["pd_op.abs(%x) : (!t) -> !t", "pd_op.constant dense<3> : !t"])
def test_outputs_that_no_kernel_writes_are_copied(computed):
    program = parse(
        f"""
        !t = tensor<2xi32>
        %x = pd_op.data "x" : !t
        %empty = pd_op.data "empty" : tensor<0xf32>
        %a = pir.parameter "a" : !t
        %b = pir.parameter "b" : !t
        %y = {computed}
        %column = pd_op.reshape(%y, shape = [2, 1]) : (!t) -> tensor<2x1xi32>
        %list = pir.combine(%x, %y) : (!t, !t) -> !pir.list<!t, !t>
        pir.update "a" = %b : !t
        pir.update "b" = %a : !t
        pir.update "c" = %y : !t
        pd_op.fetch "a" = %a : !t
        pd_op.fetch "column" = %column : tensor<2x1xi32>
        pd_op.fetch "list" = %list : !pir.list<!t, !t>
        pd_op.fetch "empty" = %empty : tensor<0xf32>""",
        a=np.int32([1, 2]),
        b=np.int32([7, 0, 8])[::2],
    )
    with library_of(program) as library:
        for a in ([1, 2], [7, 8], [1, 2]):
            found = {name: x.tolist() for name, x in library.run({"x": -3}).items()}
            items = {"list.0": [-3, -3], "list.1": [3, 3]}
            assert found == {"a": a, "column": [[3], [3]], **items, "empty": []}
        assert library["c"].tolist() == [3, 3]


def test_a_parameter_without_a_value_is_an_input():
    with library_of(parse(DOUBLE.replace("pd_op.data", "pir.parameter")), shapes={"x": [1]}) as it:
        assert it.run({"x": 2})["y"] == 4 and not it.parameters


def refusal(capsys, text, *arguments):
    """The message. The refusal leaves the earlier files as they were, and no others."""
    before = {"in.mlir": text, "model.so": "old", "model.h": "/* Written by xdsl-pir */"}
    for name, content in before.items():
        Path(name).write_text(content)
    assert translate.main(["in.mlir", "-o", "model.so", *arguments]) == 1
    assert {name: Path(name).read_text() for name in os.listdir()} == before
    return capsys.readouterr().err


def test_each_op_that_needs_numpy_is_listed(capsys):
    text = """
        !t = tensor<3x3xf32>
        %x = pd_op.data "x" : !t
        %a = pd_op.inverse(%x) : (!t) -> !t
        %b = pd_op.tanh(%a) : (!t) -> !t
        %c = pd_op.opaque "pd_op.unheard_of"(%b) : (!t) -> !t
        %d = pd_op.nonzero(%c) : (!t) -> tensor<?x2xi64>
        pd_op.fetch "y" = %d : tensor<?x2xi64>"""
    message = refusal(capsys, text)
    assert "no numpy: pd_op.inverse, pd_op.unheard_of, pd_op.nonzero\n" in message
    assert "in.mlir:4:" in message and "a shape depends on the data" in message


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--shape=z=1"], "no input 'z'"),
        (["--shape=x=1,2"], "cannot have shape [1, 2]"),
        ([f"--shape=x={2**62}"], "too large"),
        (["--cpu=z80"], "there is no CPU 'z80'; there are: native, x86-64,"),
        (["--prefix=a*/"], "a prefix is a letter"),
        (["--max-trips=3"], "its stacks grow"),
        (["--to=c-library", "-o", "model.h"], "NAME.so or NAME.o"),
        (["--to=c-library", "-o", "-"], "NAME.so or NAME.o"),
        (["--shape=x=2", "-o", "absent/model.o"], "cannot write"),
        (["--cpu=aarch64", "-o", "model.onnx"], "only for c-library"),
    ],
)
def test_bad_options(capsys, arguments, message):
    assert message in refusal(capsys, DOUBLE, *arguments)


@pytest.mark.parametrize(
    ("compiler", "message"),
    [("absent-cc", "or write an object file"), ("false", "false could not link it")],
)
def test_only_a_shared_library_needs_a_c_compiler(capsys, monkeypatch, compiler, message):
    monkeypatch.setenv("CC", compiler)
    assert message in refusal(capsys, DOUBLE, "--shape=x=2")
    monkeypatch.setenv("PATH", "")
    assert translate.main(["in.mlir", "--shape=x=2", "-o", "model.o"]) == 0


def test_a_program_that_gives_nothing_is_refused(capsys):
    assert "has no output" in refusal(capsys, '%x = pd_op.data "x" : tensor<f32>')


def test_a_stack_cannot_leave_a_library(capsys):
    text = """
        %stack, %inlet, %outlet = pir.stack_create : !pir.stack<tensor<f32>>
        pd_op.fetch "saved" = %stack : !pir.stack<tensor<f32>>"""
    assert "the output 'saved' is" in refusal(capsys, text)


def test_more_weights_than_aarch64_can_link_are_refused():
    text = DOUBLE.replace("pd_op.data", "pir.parameter")
    with pytest.raises(pir.PirError, match="at most 1920 MiB"):
        parse(text, x=np.broadcast_to(np.float32(0), 1 << 29)).save("model.o", cpu="aarch64")


def test_a_size_that_follows_from_shapes_is_fixed():
    program = parse("""
        %x = pd_op.data "x" : tensor<1x1x2x2xf32>
        %like = pd_op.data "like" : tensor<3x3xf32>
        %size = pd_op.shape(%like) : (tensor<3x3xf32>) -> tensor<2xi32>
        %n = pir.none
        %y = pd_op.bilinear_interp(%x, %size, %n, %n)
            : (tensor<1x1x2x2xf32>, tensor<2xi32>, none, none) -> tensor<1x1x?x?xf32>
        pd_op.fetch "y" = %y : tensor<1x1x?x?xf32>""")
    with library_of(program) as library:
        y = library.run({"x": [[[[0, 2], [4, 6]]]], "like": np.zeros((3, 3))})["y"]
    assert y.tolist() == [[[[0, 1, 2], [2, 3, 4], [4, 5, 6]]]]


def test_only_the_op_that_leaves_a_shape_open_is_blamed(capsys):
    text = """
        %x = pd_op.data "x" : tensor<4xf32>
        %at = pd_op.nonzero(%x) : (tensor<4xf32>) -> tensor<?x1xi64>
        %y = pd_op.abs(%at) : (tensor<?x1xi64>) -> tensor<?x1xi64>
        pd_op.fetch "y" = %y : tensor<?x1xi64>"""
    message = refusal(capsys, text)
    assert "pd_op.nonzero" in message and "pd_op.abs" not in message


def test_a_header_of_the_users_own_is_not_replaced():
    for _ in range(2):
        parse(DOUBLE).save("model.o", shapes={"x": [2]})
    Path("model.h").write_text("int mine;")
    with pytest.raises(pir.PirError, match=r"model\.h: .* did not write"):
        parse(DOUBLE).save("model.o", shapes={"x": [2]})
    assert Path("model.h").read_text() == "int mine;"
