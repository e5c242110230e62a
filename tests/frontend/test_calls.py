"""The table in `tests/calls`, against what real Paddle gave. CALLS_BACKEND=native compiles more."""

import json
import os
import pkgutil

import numpy as np
import pytest
from calls import areas
from calls._rows import RECORDED, rows_of
from calls._running import Run, is_inexact, known

import xdsl_pir as paddle
from xdsl_pir._out_of_scope import reason_for

BACKEND = os.environ.get("CALLS_BACKEND", "numpy")
TOLERANCES = {"float64": 1e-7, "complex128": 1e-7, "float16": 2e-2, "bfloat16": 2e-2}
STEP = 1e-5
NO_KERNEL_IN_PADDLE = {"paddle.Tensor.top_p_sampling"}
"""Its CPU build cannot run these. Their ops are tested in `tests/ops`."""


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text())


OUTCOMES = {area: recorded(area) for area in areas()}
ROWS = [
    pytest.param(row, OUTCOMES[area].get(key, [None]), id=f"{area}: {key}")
    for area in areas()
    for key, row in rows_of(area).items()
    if key in OUTCOMES[area] or not row.is_derived
]


def compare(found, expected, tolerance, how):
    assert len(found) == len(expected), how
    for index, (ours, theirs) in enumerate(zip(found, expected)):
        where = f"{how}: leaf {index} of {len(found)} (gradients come last)"
        if isinstance(theirs, float):
            assert ours == pytest.approx(theirs, tolerance or 1e-6, nan_ok=True), where
        elif isinstance(theirs, list) and len(theirs) == 3 and isinstance(ours, list):
            assert ours[:2] == theirs[:2], where
            bound = tolerance or TOLERANCES.get(theirs[0], 1e-5 if "int" not in theirs[0] else 0)
            numbers = (np.array(each[2], float) for each in (ours, theirs))
            np.testing.assert_allclose(*numbers, bound, bound, err_msg=where)
        else:
            assert ours == theirs, where


def dot(xs, ys):
    return sum(paddle.real(x.conj() * y).sum() for x, y in zip(xs, ys))


def check_derivatives(run):
    """The slope and the curvature of a loss along one direction, by central differences."""
    directions = [known(f"direction {i}", x) for i, x in enumerate(run.variables)]
    start = {id(x): (x, x.numpy()) for x in [*run.variables, *run.state.values()]}

    def loss_and_slope(step):
        for x, array in start.values():
            x.set_value(array)
        for x, direction in zip(run.variables, directions):
            x.set_value(x.detach() + step * direction)
        results = run.results()
        outputs = [y for y in results if isinstance(y, paddle.Tensor) and is_inexact(y)]
        learning = [(y, known(str(i), y)) for i, y in enumerate(outputs) if not y.stop_gradient]
        loss = sum(float(dot([y], [weights + y / 2])) for y, weights in learning)
        gradients = run.gradients(results, lambda y, weights: weights + y, create_graph=True)
        return loss, dot(gradients, directions)

    (above, slope_above), (below, slope_below) = loss_and_slope(STEP), loss_and_slope(-STEP)
    _, slope = loss_and_slope(0)
    assert float(slope) == pytest.approx((above - below) / (2 * STEP), 1e-4, 1e-5), "first order"
    curvature = dot(run.gradients([slope], lambda y, _: paddle.ones_like(y)), directions)
    expected = float(slope_above - slope_below) / (2 * STEP)
    assert float(curvature) == pytest.approx(expected, 1e-4, 1e-5), "second order"


@pytest.mark.parametrize(("row", "outcome"), ROWS)
def test_row(row, outcome):
    digest, *expected = outcome
    assert digest == row.digest, "run scripts/record_calls.py"
    options = row.options
    compare(Run(row).outcome(), expected, options.tolerance, "eager")
    if options.compiled:
        run = Run(row)
        compiled = paddle.jit.to_static(run.function, full_graph=True, backend=BACKEND)
        compare(run.outcome(compiled), expected, options.tolerance, "compiled")
    run = Run(row)
    is_sharp = run.variables and all(x.dtype in ("float64", "complex128") for x in run.variables)
    if is_sharp and options.smooth and not options.random and not row.is_derived:
        check_derivatives(run)


@pytest.mark.parametrize(("module", "names"), recorded("_names").items(), ids=recorded("_names"))
def test_each_name_of_paddles_has_a_row_or_is_refused(module, names):
    covered = {name for each in ROWS for name in each.values[0].names()} | NO_KERNEL_IN_PADDLE
    owner = pkgutil.resolve_name(module.replace("paddle", "xdsl_pir", 1))
    refused = [name for name in names if reason_for(module, name) and not hasattr(owner, name)]
    assert not " ".join(n for n in names if f"{module}.{n}" not in covered and n not in refused)
