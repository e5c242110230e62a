"""Elementwise functions of one tensor. Those with inexact results give float32 for integers."""

import math
from collections.abc import Callable

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..generated import api as op
from ..lib.erf import END, NODES_PER_UNIT, coefficients, erf, erfinv
from ..lib.network import at_most, equals, select
from ..lib.numbers import conj, floating, inexact, kept, real_part, same_type, widened
from ..lib.primitives import elementwise, lower_elementwise, meta_of, primitive_or, take
from ..lib.sizes import converted
from ..lowering import literal, try_primitive
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Value, constant


def _define(name: str, function: Callable[..., Array], slope: Callable[[Value], Value]) -> None:
    """An op whose derivative is `slope(x)`."""
    floating(name, function)

    @gradient(name, "x")
    def _gradient(x: Value, out_grad: Value) -> Value:
        return out_grad * conj(slope(x))


def _define_by_result(
    name: str, function: Callable[..., Array], slope: Callable[[Value], Value]
) -> None:
    """An op whose derivative is `slope(out)`."""
    floating(name, function)

    @gradient(name, "x")
    def _gradient(out: Value, out_grad: Value) -> Value:
        return out_grad * conj(slope(out))


def _rsqrt(x: Array, out: Array | None) -> Array:
    return np.reciprocal(np.sqrt(x, out=out), out=out)


_define_by_result("exp", np.exp, lambda out: out)
_define_by_result("expm1", np.expm1, lambda out: out + 1)
_define_by_result("sqrt", np.sqrt, lambda out: 0.5 / out)
_define_by_result("rsqrt", _rsqrt, lambda out: out * out * out * -0.5)
_define_by_result("reciprocal", np.reciprocal, lambda out: -(out * out))
_define_by_result("tanh", np.tanh, lambda out: 1 - out * out)
_define_by_result("erfinv", erfinv, lambda out: op.exp(out * out) * (math.sqrt(math.pi) / 2))
_define("log", np.log, lambda x: 1 / x)
_define("log2", np.log2, lambda x: 1 / math.log(2) / x)
_define("log10", np.log10, lambda x: 1 / math.log(10) / x)
_define("log1p", np.log1p, lambda x: 1 / (x + 1))
_define("sin", np.sin, op.cos)
_define("cos", np.cos, lambda x: -op.sin(x))
_define("tan", np.tan, lambda x: 1 / op.square(op.cos(x)))
_define("asin", np.arcsin, lambda x: op.rsqrt((1 - x) * (1 + x)))
_define("acos", np.arccos, lambda x: -op.rsqrt((1 - x) * (1 + x)))
_define("atan", np.arctan, lambda x: 1 / (1 + x * x))
_define("sinh", np.sinh, op.cosh)
_define("cosh", np.cosh, op.sinh)
_define("asinh", np.arcsinh, lambda x: op.rsqrt(x * x + 1))
_define("acosh", np.arccosh, lambda x: op.rsqrt(x - 1) * op.rsqrt(x + 1))
_define("atanh", np.arctanh, lambda x: 1 / ((1 - x) * (1 + x)))
_define("erf", erf, lambda x: op.exp(-(x * x)) * (2 / math.sqrt(math.pi)))


@composite("reciprocal")
def reciprocal(x: Value) -> Value:
    return 1 / converted(x, inexact(x.dtype))


@composite("erfinv")
def erfinv_by_newton(x: Value) -> Value:
    """Winitzki's formula, good to 0.2%, and three Newton steps: as exact as `erf` allows."""
    wide = converted(x, x.dtype if x.dtype == dtypes.float64 else dtypes.float32)
    log = op.log1p(-(wide * wide))
    shift, ratio = log * 0.5 + 2 / (math.pi * 0.147), log / -0.147
    root = op.sign(wide) * op.sqrt(ratio / (op.sqrt(shift * shift + ratio) + shift))
    for _ in range(3):
        root = root - (op.erf(root) - wide) * op.exp(root * root) * (math.sqrt(math.pi) / 2)
    return converted(op.where(equals(op.abs(wide), 1), wide * math.inf, root), x.dtype)


@composite("rsqrt")
def rsqrt(x: Value) -> Value:
    return 1 / op.sqrt(x)


@composite("log2")
def log2(x: Value) -> Value:
    return op.log(x) / math.log(2)


@composite("log10")
def log10(x: Value) -> Value:
    return op.log(x) / math.log(10)


type_rule("square", "sign", "floor", "ceil", "trunc", "round")(same_type)
kernel("square")(np.square)
kernel("sign")(np.sign)
kernel("abs")(np.abs)
kernel("floor")(np.floor)
kernel("ceil")(np.ceil)
kernel("trunc")(np.trunc)


@composite("square")
def square(x: Value) -> Value:
    return x * x


@gradient("square", "x")
def square_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * conj(x * 2)


@type_rule("abs")
def abs_type(x: TensorMeta) -> TensorMeta:
    return TensorMeta(x.dims, real_part(x.dtype))


@gradient("abs", "x")
def abs_grad(x: Value, out_grad: Value) -> Value:
    if x.dtype not in dtypes.COMPLEXES:
        return out_grad * op.sign(x)
    size = op.abs(x)
    return x * (out_grad / select(size > 0, size, 1))


@kernel("round")
def round_(x: Array, decimals: int, *, out: Array | None = None) -> Array:
    if decimals == 0 and x.dtype in dtypes.FLOATS:
        return np.rint(x, out=out)
    return np.round(widened(x), decimals).astype(x.dtype, copy=False)


_HUGE = 1e8
"""From here on, x * x + 1 is x * x."""


def _log1p(x: Value) -> Value:
    """Dividing by what was really added to 1 undoes the rounding of the sum."""
    added = (x + 1) - 1
    ratio = select(equals(added, math.inf), 1, x / added)
    return select(equals(added, 0), x, op.log(x + 1) * ratio)


def _atan(x: Value) -> Value:
    """The target's `atan2`, or else a step of Newton's method from a float32 result."""
    angle = try_primitive("atan2", meta_of(x), x, constant(1, x.dtype))
    if angle is not None:
        return angle
    x = op.clip(x, -1e30, 1e30)
    angle = converted(op.atan(converted(x, dtypes.float32)), x.dtype)
    sine, cosine = op.sin(angle), op.cos(angle)
    return angle + (x * cosine - sine) / (cosine + x * sine)


def _log_of_double(x: Value, near: Value) -> Value:
    return select(x > _HUGE, op.log(x) + math.log(2), op.log1p(near))


def _asinh(x: Value) -> Value:
    size = op.abs(x)
    return op.copysign(_log_of_double(size, size + x * x / (op.sqrt(x * x + 1) + 1)), x)


def _cosh(x: Value) -> Value:
    root = op.exp(op.abs(x) * 0.5)
    return root * 0.5 * root + 0.5 / (root * root)


def _erf_by_table(x: Value) -> Value:
    """The numpy kernel's Taylor series around the nearest node."""
    offset = at_most(op.abs(x), END) * NODES_PER_UNIT
    nearest = kept(offset > 0, op.round(offset))
    index, offset = converted(nearest, dtypes.int64), offset - nearest
    *rest, total = (take(literal(row), index, 0) for row in coefficients(x.dtype))
    for coefficient in reversed(rest):
        total = total * offset + coefficient
    return op.copysign(total, x)


@lowering("round", promotes=(0,))
def round_lowering(out: TensorMeta, x: Value, decimals: int) -> Value:
    if x.dtype in dtypes.COMPLEXES:
        return op.complex(op.round(op.real(x), decimals), op.round(op.imag(x), decimals))
    if x.dtype in dtypes.INTEGERS:
        wide = x if decimals >= 0 else op.round(op.cast(x, dtypes.float64), decimals)
        return converted(wide, x.dtype)
    if decimals == 0:
        return elementwise("round", x, attributes=[0])
    factor = float(np.float64(10) ** min(abs(decimals), 308))
    return op.round(x * factor) / factor if decimals > 0 else op.round(x / factor) * factor


@composite("logit")
def logit(x: Value, eps: float) -> Value:
    inside = op.clip(x, eps, 1 - eps) if eps > 0 else x
    return op.log(inside / (1 - inside))


@gradient("logit", "x")
def logit_grad(x: Value, out_grad: Value, eps: float) -> Value:
    return kept((x >= eps) & (x <= 1 - eps), out_grad / (x * (1 - x)))


def _lower_rounding(name: str, formula: Callable[[Value], Value] | None = None) -> None:
    @lowering(name, promotes=(0,))
    def _lowering(out: TensorMeta, x: Value) -> Value:
        return primitive_or(formula, name, out, x) if x.dtype in dtypes.FLOATS else x


for _name in ("abs", "exp", "log", "sqrt", "sin", "cos", "tanh"):
    lower_elementwise(_name)
lower_elementwise("sign", lambda x: select(x > 0, 1, select(x < 0, -1, x)))
lower_elementwise("expm1", lambda x: op.tanh(x * 0.5) * (op.exp(x) + 1))
lower_elementwise("log1p", _log1p)
lower_elementwise("atan", _atan)
lower_elementwise("asin", lambda x: op.atan2(x, op.sqrt((1 - x) * (1 + x))))
lower_elementwise("acos", lambda x: op.atan2(op.sqrt((1 - x) * (1 + x)), x))
lower_elementwise("sinh", lambda x: op.tanh(x) * op.cosh(x))
lower_elementwise("cosh", _cosh)
lower_elementwise("asinh", _asinh)
lower_elementwise("acosh", lambda x: _log_of_double(x, (x - 1) + op.sqrt(x - 1) * op.sqrt(x + 1)))
lower_elementwise("atanh", lambda x: (op.log1p(x) - op.log1p(-x)) * 0.5)
lower_elementwise("erf", _erf_by_table)
lower_elementwise("tan", lambda x: op.sin(x) / op.cos(x))
_lower_rounding("floor")
_lower_rounding("ceil")
_lower_rounding("trunc", lambda x: op.where(x < 0, op.ceil(x), op.floor(x)))
