"""Elementwise functions of one tensor. Those with inexact results give float32 for integers."""

import math
from collections.abc import Callable

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..generated import api as op
from ..lib.erf import erf, erfinv
from ..lib.numbers import conj, floating, inexact, kept, real_part, same_type, widened
from ..lib.sizes import converted
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, type_rule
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
    return converted(
        op.where(op.equal(op.abs(wide), constant(1, wide.dtype)), wide * math.inf, root), x.dtype
    )


@composite("rsqrt")
def rsqrt(x: Value) -> Value:
    return 1 / op.sqrt(x)


@composite("log2")
def log2(x: Value) -> Value:
    return op.log(x) / math.log(2)


@composite("log10")
def log10(x: Value) -> Value:
    return op.log(x) / math.log(10)


@gradient("tanh_grad", "out")
def tanh_double_grad(out: Value, grad_out: Value, grad_x_grad: Value) -> Value:
    return conj(out * grad_x_grad) * grad_out * -2


@gradient("tanh_grad", "out_grad")
def tanh_double_grad_of_cotangent(out: Value, grad_x_grad: Value) -> Value:
    return grad_x_grad * (1 - out * out)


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
    return x * (out_grad / op.where(size > 0, size, constant(1, size.dtype)))


@kernel("round")
def round_(x: Array, decimals: int, *, out: Array | None = None) -> Array:
    if decimals == 0 and x.dtype in dtypes.FLOATS:
        return np.rint(x, out=out)
    return np.round(widened(x), decimals).astype(x.dtype, copy=False)


@composite("logit")
def logit(x: Value, eps: float) -> Value:
    inside = op.clip(x, eps, 1 - eps) if eps > 0 else x
    return op.log(inside / (1 - inside))


@gradient("logit", "x")
def logit_grad(x: Value, out_grad: Value, eps: float) -> Value:
    return kept((x >= eps) & (x <= 1 - eps), out_grad / (x * (1 - x)))
