"""Paddle's ops for second and third derivatives, against finite differences of the op below."""

import numpy as np
import pytest
from op_harness import all_samples, call, leaves, mapped

from xdsl_pir.ops.gradients import Source, as_results, backward_entry
from xdsl_pir.ops.registry import all_ops, lookup
from xdsl_pir.ops.value import apply

ENTRIES = [
    name
    for name, op in all_ops().items()
    if op.spec.forward and lookup(op.spec.forward.op).spec.forward
]
STEP = 1e-6


def results_of(op, args):
    return as_results(op, call(lambda *values: apply(op.name, *values), *args))


def noise(rng, values):
    return mapped(lambda x: np.asarray(rng.standard_normal(x.shape) * (x.dtype == float)), values)


def args_of(entry, args, cotangents):
    """For a backward entry, from the args of its forward op."""
    backward = backward_entry(entry)
    known = args, results_of(backward.forward, args), cotangents
    return [backward.gather(position, *known) for position in range(len(entry.spec.args))]


def calls_of(op, rng):
    if op.spec.forward is None:
        samples = (s.args for s in all_samples() if s.op is op)
        arrays = (
            (args, [x for x in leaves(args) if isinstance(x, np.ndarray)]) for args in samples
        )
        return [args for args, xs in arrays if all(x.size and x.dtype.kind != "c" for x in xs)][:3]
    below = backward_entry(op).forward
    return [args_of(op, args, noise(rng, results_of(below, args))) for args in calls_of(below, rng)]


def product(xs, ys):
    pairs = zip(leaves(xs), leaves(ys), strict=True)
    return sum(np.vdot(x, y) for x, y in pairs if x is not None and y is not None)


def moved(values, directions, by):
    if isinstance(values, list | tuple):
        return [moved(*pair, by) for pair in zip(values, directions)]
    return values if values is None else np.asarray(values + by * directions)


@pytest.mark.parametrize("name", ENTRIES)
def test_it_is_the_slope_of_the_gradient_op(name):
    upper, rng = backward_entry(lookup(name)), np.random.default_rng(0)
    lower = backward_entry(upper.forward)
    first, calls = lower.forward, calls_of(lower.forward, rng)
    assert calls
    for args in calls:
        seeds = noise(rng, results_of(first, args))
        lower_args = args_of(lower.entry, args, seeds)
        weights = noise(rng, results_of(lower.entry, lower_args))
        found = results_of(upper.entry, args_of(upper.entry, lower_args, weights))

        # Move the first op's inputs and cotangents. Its results move with them.
        turns = {index: noise(rng, args[index]) for index in lower.targets}
        swings = noise(rng, seeds)
        ahead, behind = (
            args_of(
                lower.entry,
                [moved(x, turns[i], by) if i in turns else x for i, x in enumerate(args)],
                moved(seeds, swings, by),
            )
            for by in (STEP, -STEP)
        )
        rise = [product(weights, results_of(lower.entry, each)) for each in (ahead, behind)]
        promised = [product(found, [each[i] for i in upper.targets]) for each in (ahead, behind)]
        slopes = ((a - b) / (2 * STEP) for a, b in (promised, rise))
        np.testing.assert_allclose(*slopes, rtol=1e-4, atol=1e-6)


def test_a_missing_cotangent_counts_as_zero():
    y, seed, weight = np.ones(1), np.ones((2, 3)), np.array([5.0])
    entry = lookup("subtract_double_grad")
    assert Source("arg", 0) not in backward_entry(entry).sources  # So x's shape is made up.
    (found,) = results_of(entry, [y, seed, None, weight, -1])
    assert found.tolist() == [[-5] * 3] * 2
