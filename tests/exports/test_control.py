"""Layers, branches, loops, stacks and tensor arrays in each consumer."""

from pathlib import Path

import numpy as np
import pytest
from exports.comparing import EXPORTS, STATIC, check, differences, flat, with_defaults
from hypothesis import given
from hypothesis import strategies as st
from support import parse
from support.consumers import exported
from support.nests import nests, of_sum, reference
from support.searching import search

import xdsl_pir as paddle
import xdsl_pir as pir
from xdsl_pir.static import InputSpec


@pytest.mark.parametrize("to", EXPORTS)
@search("NESTS", 6)
@given(data=st.data())
def test_gradients_of_random_nests(to, data):
    reference(nest := data.draw(nests(depth=3 if to == "onnx" else 2)))
    check(parse(nest.text).apply("autodiff{wrt=x,y,z}"), nest.feeds, to, max_trips=3)


@pytest.mark.parametrize("to", EXPORTS)
@search("NESTS", 4)
@given(nest=nests())
def test_second_gradients_of_random_nests(to, nest):
    inputs, outputs = nest.evaluate()
    of_sum([*outputs.values(), *of_sum(outputs.values(), inputs)], inputs)  # This sets the traps.
    program = parse(nest.text).apply("autodiff{wrt=x,y,z}")
    found = pir.Interpreter(program, "numpy").run(nest.feeds)
    names = ",".join(f'"{name}"' for name, data in found.items() if data is not None)
    check(program.apply(f"autodiff{{wrt=x,y,z of={names}}}"), nest.feeds, to, max_trips=3)


LOOP = """
!t = tensor<3xf32>
!i = tensor<i64>
!b = tensor<i1>
%x = pd_op.data "x" : !t
%n = pd_op.data "n" : !i
%zero = pd_op.full(shape = [], value = 0, dtype = i64) : () -> !i
%five = pd_op.full(shape = [], value = 5, dtype = i64) : () -> !i
%start = pd_op.less_than(%zero, %n) : (!i, !i) -> !b
%count, %y = pir.while(%start, %zero, %x) : (!b, !i, !t) -> (!i, !t) {
^bb0(%i: !i, %a: !t):
  %b = pd_op.sin(%a) : (!t) -> !t
  %j = pd_op.scale(%i, bias = 1) : (!i) -> !i
  %asked = pd_op.less_than(%j, %n) : (!i, !i) -> !b
  %allowed = pd_op.less_than(%j, %five) : (!i, !i) -> !b
  %both = pd_op.logical_and(%asked, %allowed) : (!b, !b) -> !b
  pir.yield %CONDITION, %j, %b : !b, !i, !t
}
pd_op.fetch "y" = %y : !t
"""
X = np.array([0.5, -1, 2], np.float32)


def loop_gradient(condition):
    return parse(LOOP.replace("CONDITION", condition)).apply("autodiff{wrt=x}")


@pytest.mark.parametrize("to", STATIC)
def test_trips_are_counted_or_else_asked_for(to):
    assert "@trips_fit" not in check(loop_gradient("both"), {"x": X, "n": 9}, to)
    program = loop_gradient("asked")
    with pytest.raises(pir.PirError, match=r"(?s)test.mlir:10.*pir.while.*--max-trips"):
        exported(program, to)
    assert "@trips_fit" not in check(program, {"x": X, "n": 7}, to, values={"n": 7})
    assert check(program, {"x": X, "n": 7}, to, max_trips=7)["@trips_fit"]
    assert not exported(program, to, max_trips=6)({"x": X, "n": 7, "y@GRAD": X})["@trips_fit"]


def test_a_loop_with_a_break_is_still_counted():
    def summed(x, n):
        total = x[0]
        for i in range(x.shape[0]):
            total = paddle.tanh(total + x[i])
            if total < 0:
                break
        return total

    program = program_of(summed).apply("autodiff{wrt=x}")
    assert "@trips_fit" not in check(program, {"x": X, "n": 0}, "stablehlo")


def collected(x, n):
    rows, total = [], x
    for _ in range(n):
        total = paddle.tanh(total) * 2
        rows.append(total)
        total = total + rows[0]
    return paddle.stack(rows) * paddle.concat(rows).sum()


def doubled(x, n):
    for _ in range(n):
        x = paddle.concat([x, paddle.sin(x)])
    return x


def program_of(function):
    specs = [InputSpec([None], "float32", "x", False), InputSpec([], "int64", "n")]
    return paddle.jit.to_static(function, specs, full_graph=True).program


@pytest.mark.parametrize("to", EXPORTS)
@pytest.mark.parametrize("function", [collected, doubled])
def test_what_grows_in_a_loop_and_its_gradient(function, to):
    program = program_of(function).apply("autodiff{wrt=x}")
    if to != "onnx":
        with pytest.raises(pir.PirError, match=r"(?s)pir.while.*--fix"):
            exported(program, to, shapes={"x": [3]})
    check(program, {"x": X, "n": 3}, to, values={} if to == "onnx" else {"n": 3})


@pytest.mark.parametrize("to", EXPORTS)
def test_paddles_training_program(to):
    folder = Path(__file__).parents[1] / "data/gated_refiner"
    program = pir.load_program(folder / "train.pir")
    with np.load(folder / "inputs.npz") as feeds:
        check(
            program,
            {name: feeds[name] for name in program.inputs + program.parameters},
            to,
            max_trips=8,
        )


def test_deep_nests():
    def nested(depth):
        body = "%y0 = pd_op.sin(%a1) : (!t) -> !t"
        for n in range(1, depth + 1):
            body = f"""%y{n} = pir.while(%go, %a{n + 1}) : (!b, !t) -> !t {{
            ^bb0(%a{n}: !t): {body} pir.yield %stop, %y{n - 1} : !b, !t }}"""
        return parse(f"""!t = tensor<3xf32> !b = tensor<i1>
        %a{depth + 1} = pd_op.data "x" : !t
        %go = pd_op.data "go" : !b
        %stop = pd_op.logical_not(%go) : (!b) -> !b
        {body} pd_op.fetch "y" = %y{depth} : !t""")

    check(nested(20).apply("autodiff{wrt=x}"), {"x": X, "go": True}, "stablehlo", max_trips=1)
    check(nested(30), {"x": X, "go": True}, "onnx")
    with pytest.raises(pir.PirError, match="nest 30 deep"):
        exported(nested(31), "onnx")


@pytest.mark.parametrize("target", ["", "target=stablehlo", "target=linalg"])
@search("NESTS", 4)
@given(nest=nests())
def test_a_specialized_program_prints_parses_and_runs(target, nest):
    reference(nest)
    program = parse(nest.text).apply("autodiff{wrt=x,y,z}")
    feeds = with_defaults(program, {name: np.asarray(x) for name, x in nest.feeds.items()})
    shapes = ",".join(f'"{name}={",".join(map(str, x.shape))}"' for name, x in feeds.items())
    lowered = parse(str(program.apply(f"specialize{{shape={shapes} max-trips=3 {target}}}")))
    assert "pir.pylayer" not in str(lowered) and "pir.stack" not in str(lowered)
    found, expected = (pir.Interpreter(each, "numpy").run(feeds) for each in (lowered, program))
    assert not differences(found, flat(expected))
