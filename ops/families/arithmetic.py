"""Elementwise arithmetic on two or more tensors, or on a tensor and numbers."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import same_dtype, same_shape
from ..lib.network import equals, select
from ..lib.numbers import HALVES, binary, broadcast_meta, conj, kept, number_as, promote, same_type
from ..lib.primitives import elementwise, lower_elementwise
from ..lib.sizes import as_tensor, converted, is_static
from ..lowering import loop, require
from ..meta import TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Number, Scalar, Value, constant


def _check_divisor(y: Array) -> None:
    if y.dtype.kind in "iu" and not y.all():
        raise OpError("integer division by zero")


def _dividing(function: np.ufunc) -> Callable[..., Array]:
    def checked(x: Array, y: Array, out: Array | None) -> Array:
        _check_divisor(y)
        return function(x, y, out=out)

    return checked


def _divide(x: Array, y: Array, out: Array | None) -> Array:
    if x.dtype.kind not in "iu":
        return np.divide(x, y, out=out)
    _check_divisor(y)
    return np.floor_divide(x - np.fmod(x, y), y, out=out)


def _power(x: Array, y: Array, out: Array | None) -> Array:
    if x.dtype.kind != "i":
        return np.power(x, y, out=out)
    # A negative power of an integer rounds to 0, unless the integer is 1 or -1.
    return np.power(x, np.where(y < 0, y & 1, y)) * ((y >= 0) | (np.abs(x) == 1))


binary("add", np.add)
binary("subtract", np.subtract)
binary("multiply", np.multiply)
binary("divide", _divide)
binary("floor_divide", _dividing(np.floor_divide))
binary("remainder", _dividing(np.remainder))
binary("fmod", np.fmod)
binary("elementwise_pow", _power)
binary("maximum", np.maximum)
binary("minimum", np.minimum)
binary("copysign", np.copysign)


@gradient("add", "x")
@gradient("add", "y")
@gradient("subtract", "x")
@gradient("remainder", "x")
def unchanged_grad(out_grad: Value) -> Value:
    return out_grad


@gradient("subtract", "y")
def subtract_y_grad(out_grad: Value) -> Value:
    return -out_grad


@gradient("multiply", "x")
def multiply_x_grad(y: Value, out_grad: Value) -> Value:
    return out_grad * conj(y)


@gradient("multiply", "y")
def multiply_y_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * conj(x)


@gradient("divide", "x")
def divide_x_grad(y: Value, out_grad: Value) -> Value:
    return out_grad / conj(y)


@gradient("divide", "y")
def divide_y_grad(y: Value, out: Value, out_grad: Value) -> Value:
    return -out_grad * conj(out / y)


def _is_negative(x: Value) -> Value:
    """Also for -0."""
    return (x < 0) | (1 / x < 0)


def _copysign(x: Value, y: Value) -> Value:
    return op.abs(x) * select(_is_negative(y), constant(-1, x.dtype), 1)


def _atan2(y: Value, x: Value) -> Value:
    height, width = op.abs(y), op.abs(x)
    angle = op.atan(select(equals(y, 0) & equals(x, 0), 0, height / width))
    angle = select(op.isinf(x) & op.isinf(y), math.pi / 4, angle)
    return op.copysign(select(_is_negative(x), math.pi - angle, angle), y)


@lowering("divide", promotes=(0, 1))
def divide_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    if x.dtype not in dtypes.INTEGERS or (y.data is not None and (y.data > 0).all()):
        return elementwise("divide", x, y)
    is_zero, is_minus_one = equals(y, 0), equals(y, -1)
    require(lambda: ~is_zero)
    # A processor traps on both of these: the second with the least integer.
    return op.where(
        is_minus_one, -x, elementwise("divide", x, select(is_zero | is_minus_one, 1, y))
    )


@gradient("remainder", "y")
def remainder_y_grad(x: Value, y: Value, out_grad: Value) -> Value:
    return -out_grad * (x // y)


def _truncated_remainder(x: Value, y: Value) -> tuple[Value, Value]:
    """It has the sign of x. Also where that makes it differ from the floored one."""
    rest = x - x / y * y if x.dtype in dtypes.INTEGERS else elementwise("fmod", x, y)
    return rest, ((rest < 0) & (y > 0)) | ((rest > 0) & (y < 0))


@lowering("remainder", promotes=(0, 1))
def remainder_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    rest, differs = _truncated_remainder(x, y)
    return op.where(differs, rest + y, rest)


@gradient("elementwise_pow", "x")
def power_base_grad(x: Value, y: Value, out_grad: Value) -> Value:
    lowered = op.where(equals(y, 0) & equals(x, 0), y, y - 1)  # Keeps 0 * inf out.
    return out_grad * conj(y * op.elementwise_pow(x, lowered))


@gradient("elementwise_pow", "y")
def power_exponent_grad(x: Value, y: Value, out_grad: Value) -> Value:
    base = select(equals(x, 0), 1, x)
    return out_grad * conj(op.elementwise_pow(x, y) * op.log(base))


@lowering("elementwise_pow", promotes=(0, 1))
def power_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    if x.dtype not in dtypes.INTEGERS:
        return elementwise("elementwise_pow", x, y)

    def squared(total: Value, base: Value, left: Value) -> tuple[Value, tuple[Value, ...]]:
        total = op.where(equals(left & constant(1, left.dtype), 1), total * base, total)
        return op.any(left > 1), (total, base * base, left / 2)

    # A negative power of an integer rounds to 0, unless the integer is 1 or -1.
    ones = op.cast((y >= 0) | equals(op.abs(x), 1), x.dtype)
    left = op.where(y < 0, y & constant(1, y.dtype), y)
    return loop(op.any(left > 0), (ones, op.expand_as(x, ones), left), squared)[0]


def _share(wins: Value, x: Value, y: Value, out_grad: Value) -> Value:
    return op.where(op.equal(x, y), out_grad * 0.5, kept(wins, out_grad))


@gradient("maximum", "x")
@gradient("minimum", "y")
def grad_where_x_is_larger(x: Value, y: Value, out_grad: Value) -> Value:
    return _share(x > y, x, y, out_grad)


@gradient("maximum", "y")
@gradient("minimum", "x")
def grad_where_y_is_larger(x: Value, y: Value, out_grad: Value) -> Value:
    return _share(x < y, x, y, out_grad)


@composite("fmax")
def fmax(x: Value, y: Value) -> Value:
    return op.where((x >= y) | op.isnan(y), x, y)


@composite("fmin")
def fmin(x: Value, y: Value) -> Value:
    return op.where((x <= y) | op.isnan(y), x, y)


@type_rule("atan2")
def atan2_type(x: TensorMeta, y: TensorMeta) -> TensorMeta:
    common = promote(x.dtype, y.dtype)
    return broadcast_meta(common if common in dtypes.FLOATS else dtypes.float64, x, y)


@kernel("atan2")
def atan2(x: Array, y: Array) -> Array:
    dtype = atan2_type(TensorMeta((), x.dtype), TensorMeta((), y.dtype)).dtype
    return np.arctan2(x.astype(dtype, copy=False), y.astype(dtype, copy=False))


@gradient("atan2", "x", "y")
def atan2_grad(x: Value, y: Value, out_grad: Value) -> tuple[Value, Value]:
    scaled = out_grad / (x * x + y * y)
    return scaled * y, -scaled * x


@composite("heaviside")
def heaviside(x: Value, y: Value) -> Value:
    return op.where(equals(x, 0), y, op.cast(x > 0, x.dtype))


@gradient("heaviside", "y")
def heaviside_y_grad(x: Value, out_grad: Value) -> Value:
    return kept(equals(x, 0), out_grad)


@gradient("copysign", "x")
def copysign_x_grad(x: Value, y: Value, out_grad: Value) -> Value:
    return out_grad * op.sign(x) * op.copysign(constant(1, y.dtype), y)


type_rule("pow", "scale")(same_type)


@composite("pow")
def pow_(x: Value, y: Scalar) -> Value:
    if is_static(y) and y in (2, 3):
        return x * x if y == 2 else x * x * x
    return op.elementwise_pow(x, as_tensor(y, x.dtype))


@gradient("pow", "x")
def pow_grad(x: Value, out_grad: Value, y: Scalar) -> Value | None:
    if isinstance(y, Value):
        return power_base_grad(x, as_tensor(y, x.dtype), out_grad)
    return None if y == 0 else out_grad * conj((x if y == 2 else op.pow(x, y - 1)) * y)


@composite("scale")
def scale(x: Value, scale: Scalar, bias: Scalar, bias_after_scale: bool) -> Value:
    def scaled(value: Value) -> Value:
        return value if is_static(scale) and scale == 1 else value * as_tensor(scale, x.dtype)

    if is_static(bias) and bias == 0:
        return scaled(x)
    offset = as_tensor(bias, x.dtype)
    return scaled(x) + offset if bias_after_scale else scaled(x + offset)


@kernel("scale")
def scale_kernel(
    x: Array, scale: Number, bias: Number, bias_after_scale: bool, *, out: Array | None = None
) -> Array:
    if bias != 0 and not bias_after_scale:
        x = np.add(x, number_as(bias, x.dtype), out=out)
    if scale != 1:
        x = np.multiply(x, number_as(scale, x.dtype), out=out)
    if bias != 0 and bias_after_scale:
        x = np.add(x, number_as(bias, x.dtype), out=out)
    return x


@composite("increment")
def increment(x: Value, value: float) -> Value:
    return x + value


def _check_range(min: Scalar, max: Scalar) -> None:
    if isinstance(min, int | float) and isinstance(max, int | float) and min > max:
        raise OpError(f"'min' ({min}) is greater than 'max' ({max})")


@type_rule("clip")
def clip_type(x: TensorMeta, min: Number, max: Number) -> TensorMeta:
    _check_range(min, max)
    return x


@composite("clip")
def clip(x: Value, min: Scalar, max: Scalar) -> Value:
    _check_range(min, max)
    low, high = (as_tensor(_within(bound, x.dtype), x.dtype) for bound in (min, max))
    return op.minimum(op.maximum(x, low), high)


@kernel("clip")
def clip_kernel(x: Array, min: Number, max: Number, *, out: Array | None = None) -> Array:
    _check_range(min, max)
    low, high = (number_as(_within(bound, x.dtype), x.dtype) for bound in (min, max))
    return np.minimum(np.maximum(x, low, out=out), high, out=out)


def _within(bound: Any, dtype: dtypes.DType) -> Any:
    """A bound outside an integer dtype's range must not wrap around."""
    if dtype not in dtypes.INTEGERS:
        return bound
    limits = np.iinfo(dtype)
    if isinstance(bound, Value):
        if bound.dtype == dtype:
            return bound
        # The largest float64 below 2**63, since 2**63 itself does not convert.
        return op.clip(converted(bound, dtypes.float64), limits.min, min(limits.max, 2**63 - 1024))
    return min(max(bound, limits.min), limits.max)


@gradient("clip", "x")
def clip_grad(x: Value, out_grad: Value, min: Scalar, max: Scalar) -> Value:
    return kept((x >= as_tensor(min, x.dtype)) & (x <= as_tensor(max, x.dtype)), out_grad)


@composite("lerp")
def lerp(x: Value, y: Value, weight: Value) -> Value:
    return x + weight * (y - x)


@type_rule("add_n")
def add_n_type(inputs: list[TensorMeta]) -> TensorMeta:
    dtype = same_dtype(inputs)
    shapes = [meta.dims for meta in inputs if meta.dims is not None]
    return TensorMeta(same_shape(shapes, "the shapes") if shapes else None, dtype)


@composite("add_n")
def add_n(inputs: list[Value]) -> Value:
    dtype = inputs[0].dtype
    wide = dtypes.float32 if dtype in HALVES else dtype
    return converted(functools.reduce(op.add, (converted(x, wide) for x in inputs)), dtype)


@gradient("add_n", "inputs")
def add_n_grad(inputs: list[Value], out_grad: Value) -> list[Value]:
    return [out_grad] * len(inputs)


@lowering("floor_divide", promotes=(0, 1))
def floor_divide_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    rest, differs = _truncated_remainder(x, y)
    if x.dtype in dtypes.INTEGERS:
        return x / y - op.cast(differs, x.dtype)
    return op.where(equals(y, 0), x / y, op.round((x - rest) / y) - op.cast(differs, x.dtype))


for _name in ("add", "subtract", "multiply", "maximum", "minimum", "fmod"):
    lower_elementwise(_name)
lower_elementwise("copysign", _copysign)
lower_elementwise("atan2", _atan2)


binary("gcd", lambda x, y, out: np.gcd(x, y, out=out))


@lowering("gcd")
def gcd_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    """Euclid's algorithm. A pair that is done stays as it is."""

    def step(a: Value, b: Value) -> tuple[Value, tuple[Value, Value]]:
        goes_on = op.not_equal(b, constant(0, b.dtype))
        rest = kept(goes_on, op.remainder(a, op.where(goes_on, b, constant(1, b.dtype))))
        return op.any(op.cast(rest, dtypes.bool_)), (op.where(goes_on, b, a), rest)

    pair = op.broadcast_tensors([op.abs(x), op.abs(y)])
    return loop(constant(True, dtypes.bool_), tuple(pair), step)[0]
