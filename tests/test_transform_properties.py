"""`batch` equals a Python loop and `forward-mode` equals `autodiff`: on nests, and on each op.

Each test tries the same few nests on every run. `NESTS=1000` makes it try so many.
"""

import os
import random

import numpy as np
import pytest
from native.building import traced
from op_harness import all_samples, leaves, mapped
from support import assert_same, parse, run
from support.nests import INPUTS, Nest, reference

import xdsl_pir as pir
from xdsl_pir.ops.gradients import has_rules
from xdsl_pir.ops.tensor_array import TensorArray
from xdsl_pir.ops.value import apply

SEEDS = range(int(os.environ.get("NESTS", 6)))
PARTS = 4


def nest_of(seed, linear):
    """Most have static shapes, under which branches and loops run masked."""
    nest = Nest(random.Random(seed).randrange, 2, linear)
    nest.traps = dict.fromkeys(nest.traps, True)
    return nest, parse(nest.text.replace("?", "3") if seed % 4 else nest.text)


def looped(program, feeds, over, size):
    runner = pir.Interpreter(program, "numpy")
    rows = [runner.run(feeds | {x: feeds[x][i, ...] for x in over}) for i in range(size)]
    return {
        name: None if first is None else np.stack([row[name] for row in rows])
        for name, first in rows[0].items()
    }


def batched(program, over, size):
    return program.apply(f"batch{{over={','.join(over)}{f' size={size}' if size else ''}}}")


def assert_gradients(found, of_samples, wrt, over, tolerance):
    for name in wrt:
        got, want = found[f"{name}@GRAD"], of_samples[f"{name}@GRAD"]
        want = 0 if want is None else want if name in over else want.sum(0)
        np.testing.assert_allclose(0 if got is None else got, want, tolerance, tolerance)


def batch_of(nest, seed):
    rng, over = np.random.default_rng(seed), INPUTS[: 1 + seed % 3]
    return over, nest.feeds | {name: rng.uniform(-1, 1, (4, 3)) for name in over}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_batch_of_a_nest_and_of_its_gradient_is_a_loop(seed):
    nest, program = nest_of(seed, linear=seed % 2)
    over, feeds = batch_of(nest, seed)
    for each in (program, program.apply("autodiff{wrt=x,y,z}")):
        together = batched(each, over, 4 if seed % 5 else None)
        backend = "native" if seed == 1 else "numpy"
        assert_same(run(together, backend, **feeds), looped(each, feeds, over, 4))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gradient_of_a_batched_nest_is_that_of_a_loop(seed):
    nest, program = nest_of(seed, linear=True)
    over, feeds = batch_of(nest, seed)
    expected = looped(program.apply("autodiff{wrt=x,y,z}"), feeds, over, 4)
    found = run(batched(program, over, 4).apply("autodiff{wrt=x,y,z}"), **feeds)
    assert_gradients(found, expected, INPUTS, over, 1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_forward_mode_on_a_nest_and_on_its_gradient_is_reverse_mode(seed):
    nest, program = nest_of(seed, linear=True)
    expected, rng = reference(nest, 2), np.random.default_rng(seed)
    tangents = {f"{name}@TANGENT": rng.standard_normal(3) for name in INPUTS}
    both = program.apply("autodiff{wrt=x,y,z},forward-mode{wrt=x,y,z}")
    found = run(both, **nest.feeds, **tangents)
    for outputs, order in (("ab", "@GRAD"), ([f"{x}@GRAD" for x in INPUTS], "@GRAD2")):
        slope = sum(np.sum(found.get(f"{name}@TANGENT", 0)) for name in outputs)
        along = sum(np.sum(expected[name + order] * tangents[f"{name}@TANGENT"]) for name in INPUTS)
        np.testing.assert_allclose(slope, along, 1e-8, 1e-8)


def program_of(sample):
    """A tensor array is written from inputs, and gives only its first item as an output."""
    arrays = [x for arg in leaves(sample.args) for x in items_of(arg) if x is not None]

    def function(*values):
        pending = iter(values)

        def value_of(arg):
            if isinstance(arg, np.ndarray):
                return next(pending)
            array = apply("create_array", arg.dtype)
            for at, item in enumerate(arg.items()):
                if item is not None:
                    array = apply("array_write", array, next(pending), position(at))
            return array

        given = leaves([apply(sample.op.name, *mapped(value_of, sample.args))])
        if sample.op.name == "warpctc":  # Its second result is its gradient, which has none.
            return given[:1]
        return [first_of(x) for x in given if x is not None]

    return traced(function, *arrays)


def items_of(arg):
    if isinstance(arg, TensorArray):
        return arg.items()
    return [arg] if isinstance(arg, np.ndarray) else []


def position(number):
    return apply("full", (), number, np.dtype("int64"), "cpu")


def first_of(x):
    if not hasattr(x.meta, "element"):
        return x
    return apply("array_read_like", x, apply("full", (2,), 0, x.dtype, "cpu"), position(0))


def cases(part):
    """The elementwise ops share their rules, so one sample of each is enough."""
    firsts = {sample.op: sample for sample in reversed(all_samples())}
    for number, sample in list(enumerate(all_samples()))[part::PARTS]:
        is_repeated = "elementwise" in sample.op.spec.traits and firsts[sample.op] is not sample
        if not (sample.op.spec.hand_written or is_repeated):
            program, feeds = program_of(sample)
            if feeds and program.outputs:
                yield number, sample, program, feeds


def check_all(part, check):
    faults = []
    for number, sample, program, feeds in cases(part):
        try:
            check(np.random.default_rng(number), sample, program, feeds)
        except Exception as error:
            faults.append(f"{sample.op.name} ({number}): {type(error).__name__} {str(error)[:300]}")
    assert not faults, "\n".join(faults)


def like(rng, x):
    real, imag = rng.standard_normal((2, *x.shape))
    return np.asarray(real + 1j * imag if x.dtype.kind == "c" else real, x.dtype)


def is_float(x):
    return x.dtype.kind in "fc"


def tolerance_of(arrays):
    return max((np.finfo(x.dtype).eps ** 0.6 for x in arrays if is_float(x)), default=0)


def check_batch(rng, sample, program, feeds):
    over = [name for name in feeds if rng.integers(3)] or list(feeds)
    feeds |= {name: np.stack([x, other_than(x)]) for name in over for x in [feeds[name]]}
    try:
        expected = looped(program, feeds, over, 2)
    except (pir.PirError, ValueError):  # The second sample is invalid, or gives another shape.
        feeds |= {name: feeds[name][[0, 0]] for name in over}
        expected = looped(program, feeds, over, 2)
    together = batched(program, over, 2 if rng.integers(3) else None)
    found = run(together, **feeds)
    for name, want in expected.items():
        assert (found[name].shape, found[name].dtype) == (want.shape, want.dtype)
    assert_same(found, expected, tolerance := tolerance_of([*feeds.values(), *expected.values()]))
    # An op that is batched by its parts must keep its own gradient.
    wrt, of = ([name for name, x in each.items() if is_float(x)] for each in (feeds, expected))
    if wrt and of and has_rules(sample.op) and not is_batched_whole(sample.op):
        pipeline = f"autodiff{{wrt={','.join(wrt)} of={','.join(of)}}}"
        feeds |= (seeds := {f"{name}@GRAD": like(rng, expected[name]) for name in of})
        expected = looped(program.apply(pipeline), feeds, [*over, *seeds], 2)
        assert_gradients(run(together.apply(pipeline), **feeds), expected, wrt, over, tolerance)


def is_batched_whole(op):
    return op.batching is not None or "elementwise" in op.spec.traits


def other_than(x):
    return (x * 0.875).astype(x.dtype) if is_float(x) else np.flip(x)


def check_tangents(rng, sample, program, feeds):
    outputs = {name: y for name, y in run(program, **feeds).items() if is_float(y)}
    inputs = [name for name, x in feeds.items() if is_float(x)]
    if not (inputs and outputs and sample.op.has_gradient):
        return
    wrt = [name for name in inputs if rng.integers(3)] or inputs
    options = f"{{wrt={','.join(wrt)} of={','.join(outputs)}}}"
    tangents = {f"{name}@TANGENT": like(rng, feeds[name]) for name in wrt}
    seeds = {f"{name}@GRAD": like(rng, y) for name, y in outputs.items()}
    forward = run(program.apply(f"forward-mode{options}"), **feeds, **tangents)
    reverse = run(program.apply(f"autodiff{options}"), **feeds, **seeds)
    pairs = [(seeds[f"{y}@GRAD"], forward[f"{y}@TANGENT"]) for y in outputs]
    assert all((a.shape, a.dtype) == (b.shape, b.dtype) for a, b in pairs)
    gradients = [(reverse[f"{x}@GRAD"], tangents[f"{x}@TANGENT"]) for x in wrt]
    left, right = (
        sum(np.vdot(a, b).real for a, b in each if a is not None) for each in (pairs, gradients)
    )
    tolerance = tolerance_of([*feeds.values(), *outputs.values()])
    np.testing.assert_allclose(left, right, tolerance, tolerance)


@pytest.mark.parametrize("part", range(PARTS))
def test_a_batch_of_each_op_is_a_loop(part):
    check_all(part, check_batch)


@pytest.mark.parametrize("part", range(PARTS))
def test_forward_mode_of_each_op_is_reverse_mode(part):
    check_all(part, check_tangents)
