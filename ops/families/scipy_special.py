"""Special functions that scipy or numpy computes. No export has them."""

import importlib
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.network import select
from ..lib.numbers import binary, floating, inexact, polynomial
from ..meta import TensorMeta
from ..registry import gradient, kernel, type_rule
from ..value import Value

_I1_OVER_X = [0.5 / (4**k * math.factorial(k) * math.factorial(k + 1)) for k in range(9)]
"""The Taylor series in x * x. Below 1/2 it is exact to rounding."""


def _special(name: str) -> Callable[..., Array]:
    return getattr(importlib.import_module("scipy.special"), name)


def _in_float64(name: str, *inputs: Array, out: Array | None = None) -> Array:
    """So a narrower result is rounded only once."""
    result = _special(name)(*(x.astype(dtypes.float64, copy=False) for x in inputs))
    return np.asarray(result).astype(inputs[0].dtype, copy=False)


for _name in ("i0", "i0e", "i1", "i1e"):
    floating(_name, partial(_in_float64, _name))


def _over_x(x: Value, i1: Value, is_scaled: bool) -> Value:
    """`i1 / x`. Near 0 a series, for there the derivatives of the quotient cancel."""
    is_near = op.abs(x) < 0.5
    near = select(is_near, x, 0)
    series = polynomial(near * near, _I1_OVER_X)
    series = series * op.exp(-op.abs(near)) if is_scaled else series
    return op.where(is_near, series, i1 / select(is_near, 1, x))


@gradient("i0", "x")
def i0_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * op.i1(x)


@gradient("i0e", "x")
def i0e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    return out_grad * (op.i1e(x) - op.sign(x) * out)


@gradient("i1", "x")
def i1_grad(x: Value, out: Value, out_grad: Value) -> Value:
    return out_grad * (op.i0(x) - _over_x(x, out, is_scaled=False))


@gradient("i1e", "x")
def i1e_grad(x: Value, out: Value, out_grad: Value) -> Value:
    return out_grad * (op.i0e(x) - _over_x(x, out, is_scaled=True) - op.sign(x) * out)


@type_rule("polygamma")
def polygamma_type(x: TensorMeta, n: int) -> TensorMeta:
    if n < 0:
        raise OpError(f"'n' must not be negative, but is {n}")
    return TensorMeta(x.dims, inexact(x.dtype))


@kernel("polygamma")
def polygamma(x: Array, n: int) -> Array:
    dtype = polygamma_type(TensorMeta(x.shape, x.dtype), n).dtype
    return np.asarray(_special("polygamma")(n, x.astype(dtypes.float64))).astype(dtype, copy=False)


@gradient("polygamma", "x")
def polygamma_grad(x: Value, out_grad: Value, n: int) -> Value:
    return out_grad * op.polygamma(x, n + 1)


def _incomplete_gamma(name: str, x: Array, y: Array, out: Array | None) -> Array:
    if (x < 0).any() or (y < 0).any():
        raise OpError("'x' and 'y' must not be negative")
    return _in_float64(name, x, y)


def _gamma_density(x: Value, y: Value) -> Value:
    """`y ** (x - 1) * exp(-y) / gamma(x)`. In logarithms nothing overflows, but 0 has none."""
    is_positive = y > 0
    exponent = (x - 1) * op.log(select(is_positive, y, 1)) - y - op.lgamma(x)
    return op.exp(exponent) * op.elementwise_pow(select(is_positive, 1, y), x - 1)


@gradient("gammainc", "y")
def gammainc_grad(x: Value, y: Value, out_grad: Value) -> Value:
    return out_grad * _gamma_density(x, y)


@gradient("gammaincc", "y")
def gammaincc_grad(x: Value, y: Value, out_grad: Value) -> Value:
    return -out_grad * _gamma_density(x, y)


def _by_order(x: Value, y: Value, out_grad: Value) -> Value:
    """It names both inputs, for a rule that reads none tells the passes that its op is linear."""
    raise OpError("an incomplete gamma function has no gradient by its order 'x'; detach that")


for _name in ("gammainc", "gammaincc"):
    binary(_name, partial(_incomplete_gamma, _name))
    gradient(_name, "x")(_by_order)

binary("nextafter", np.nextafter)
