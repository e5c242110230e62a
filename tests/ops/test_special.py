"""`lgamma` and `digamma` keep their error bounds, on each back end and in each export."""

import math

import numpy as np
import pytest
from exports.comparing import EXPORTS
from numpy.testing import assert_allclose, assert_array_equal
from support import parse
from support.consumers import exported

import xdsl_pir as pir

EVERYWHERE = pytest.mark.parametrize("where", ["numpy", "native", *EXPORTS])
BOTH_WIDTHS = pytest.mark.parametrize("dtype", [np.float32, np.float64])
EDGES = [0.0, -0.0, -1, -2, -1e30, np.inf, -np.inf, np.nan]


def run(name, x, where):
    type_ = f"tensor<{x.size}xf{8 * x.itemsize}>"
    program = parse(f"""
        %x = pd_op.data "x" : {type_}
        %y = pd_op.{name}(%x) : ({type_}) -> {type_}
        pd_op.fetch "y" = %y : {type_}""")
    if where not in ("numpy", "native"):
        return exported(program, where)({"x": x})["y"]
    runner = pir.Interpreter(program, where)
    y = runner.run({"x": x})["y"]
    assert {each.backend for each in runner.explain()} == {where}
    return y


def points(dtype):
    """All magnitudes, the range of the Taylor series, and both sides of zeros and poles."""
    random = np.random.default_rng(0)
    near = np.arange(1, 11)[:, None] + np.geomspace(1e-15, 0.5, 30) * [[[1]], [[-1]]]
    sizes = [np.geomspace(1e-30, 1e30, 500), random.uniform(0, 12, 2000), near.ravel()]
    sizes = np.concatenate(sizes).astype(dtype)
    return np.concatenate([sizes, -sizes[sizes != np.rint(sizes)]])


def errors(y, exact, x):
    """In units of eps, against the scale that cancelling terms have."""
    scale = np.maximum(abs(exact), 1 + np.log1p(abs(x)))
    return abs(y - exact) / scale / np.finfo(y.dtype).eps


def digamma_by_series(x, terms=2000):
    """The defining sum, whose tail is a logarithm to within 1 / terms**6."""
    if x < 0:
        return digamma_by_series(1 - x) - math.pi / math.tan(math.pi * (x - round(x)))
    z = x + terms
    tail = [math.log(z), -1 / (2 * z), -(z**-2) / 12, z**-4 / 120]
    return math.fsum([*tail, *(-1 / (x + np.arange(terms))).tolist()])


@EVERYWHERE
@BOTH_WIDTHS
def test_lgamma(dtype, where):
    x = points(dtype)
    y = run("lgamma", np.concatenate([x, np.array(EDGES, dtype)]), where)
    assert_array_equal(y[x.size :], [*[np.inf] * 7, np.nan])
    y, exact = y[: x.size], np.array([math.lgamma(each) for each in x])
    assert errors(y, exact, x).max() < 16
    # Python's own result is too coarse near 1 and 2 to judge a relative error in float64.
    judged = (x > 0) & ((abs(exact) > 2) | (dtype == np.float32))
    assert_allclose(y[judged], exact[judged], rtol=8 * np.finfo(dtype).eps)


@EVERYWHERE
def test_lgamma_is_accurate_near_its_zeros(where):
    step, root, gamma, zeta = 2.0**-30, math.sqrt(math.pi), np.euler_gamma, math.pi**2 / 6
    known = {
        1: 0,
        2: 0,
        1 + step: step * (-gamma + step * zeta / 2),
        2 - step: -step * (1 - gamma - step * (zeta - 1) / 2),
        0.5: math.log(root),
        1.5: math.log(root / 2),
        3: math.log(2),
    }
    y = run("lgamma", np.array([*known], float), where)
    assert_allclose(y, [*known.values()], rtol=8 * np.finfo(float).eps)


@EVERYWHERE
@BOTH_WIDTHS
def test_digamma(dtype, where):
    x = points(dtype)[::3]
    y = run("digamma", np.concatenate([x, np.array(EDGES, dtype)]), where)
    assert_array_equal(y[x.size :], [-np.inf, np.inf, *[np.nan] * 3, np.inf, np.nan, np.nan])
    exact = np.array([digamma_by_series(each) for each in x.tolist()])
    assert errors(y[: x.size], exact, x).max() < 16


def test_the_first_two_derivatives():
    x = pir.to_tensor([1.0, 0.5, -0.5], dtype="float64", stop_gradient=False)
    (first,) = pir.grad(x.lgamma().sum(), x, create_graph=True)
    (second,) = pir.grad(first.sum(), x)
    half = -np.euler_gamma - 2 * math.log(2)
    assert_allclose(first.numpy(), [-np.euler_gamma, half, half + 2], atol=4e-15, rtol=0)
    assert_allclose(second.numpy(), np.array([1 / 6, 1 / 2, 1 / 2]) * math.pi**2 + [0, 0, 4], 1e-14)


def test_integers_and_the_in_place_form():
    y = pir.lgamma(pir.to_tensor([1, 5]))
    assert_array_equal(y.numpy(), np.float32([0, math.log(24)]), strict=True)
    assert y.lgamma_() is y
    assert_allclose(y.numpy(), [np.inf, math.lgamma(math.log(24))], 1e-6)
