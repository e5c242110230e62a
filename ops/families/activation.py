"""Activation functions. Each takes its limit at the infinities, and keeps NaN."""

import math
from collections.abc import Callable

import numpy as np

from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice
from ..lib.network import along, at_least, at_most, channel_axis, in_float32, select
from ..lib.numbers import same_type, widened
from ..lib.sizes import as_tensor, axis_of
from ..meta import DYNAMIC
from ..registry import composite, gradient, kernel, type_rule
from ..value import Value

# Beyond this, every gate here is exactly 0 or 1. Stopping x at it avoids infinity times zero.
_SATURATED = 1000.0
_GELU_SCALE = 2 * math.sqrt(2 / math.pi)
_GELU_CUBIC = 0.044715


def _writes_out(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a kernel of `fill(out, x)`, which must allow for `out` being `x`."""

    def decorate(fill: Callable[..., None]) -> Callable[..., None]:
        def compute(x: Array, out: Array | None = None) -> Array:
            wide = widened(x)
            if wide is not x:
                fill(wide, wide)
                return wide.astype(x.dtype)
            out = np.empty_like(x) if out is None else out
            fill(out, x)
            return out

        kernel(*names)(compute)
        type_rule(*names)(same_type)
        return fill

    return decorate


def _bounded(x: Value) -> Value:
    return op.clip(x, -_SATURATED, _SATURATED)


@composite("relu")
def relu(x: Value) -> Value:
    return at_least(x, 0)


@_writes_out("relu")
def relu_kernel(out: Array, x: Array) -> None:
    np.maximum(x, 0, out=out)


@gradient("relu", "x")
def relu_grad(out: Value, out_grad: Value) -> Value:
    return select(out > 0, out_grad, 0)


@composite("relu6")
def relu6(x: Value) -> Value:
    return op.clip(x, 0.0, 6.0)


@gradient("relu6", "x")
def relu6_grad(out: Value, out_grad: Value) -> Value:
    return hardtanh_grad(out, out_grad, 0.0, 6.0)


@composite("hardtanh")
def hardtanh(x: Value, t_min: float, t_max: float) -> Value:
    return op.clip(x, t_min, t_max)


@gradient("hardtanh", "x")
def hardtanh_grad(x: Value, out_grad: Value, t_min: float, t_max: float) -> Value:
    return select((x > t_min) & (x < t_max), out_grad, 0)


@composite("leaky_relu")
@in_float32
def leaky_relu(x: Value, negative_slope: float) -> Value:
    return select(x > 0, x, x * negative_slope) if negative_slope else op.relu(x)


@gradient("leaky_relu", "x")
def leaky_relu_grad(x: Value, out_grad: Value, negative_slope: float) -> Value:
    return select(x < 0, out_grad * negative_slope, out_grad)


@composite("prelu")
def prelu(x: Value, alpha: Value, data_format: str, mode: str) -> Value:
    require_choice("mode", mode, ("all", "channel", "element"))
    if mode == "all":
        _require_slopes(alpha, ())
        slope = as_tensor(alpha, alpha.dtype)
    elif mode == "channel":
        axis = channel_axis(x, data_format)
        _require_slopes(alpha, x.dims[axis : axis + 1])
        slope = along(op.flatten(alpha, 0, -1), axis, x.ndim)
    else:
        _require_slopes(alpha, x.dims[1:])
        slope = op.reshape(alpha, x.extents()[1:])
    return select(x > 0, x, x * slope)


def _require_slopes(alpha: Value, dims: tuple[int, ...]) -> None:
    if DYNAMIC not in dims + alpha.dims and math.prod(alpha.dims) != math.prod(dims):
        raise OpError(f"'alpha' must have {math.prod(dims)} elements, not shape {list(alpha.dims)}")


@composite("thresholded_relu")
def thresholded_relu(x: Value, threshold: float, value: float) -> Value:
    return select(x <= threshold, value, x)


@gradient("thresholded_relu", "x")
def thresholded_relu_grad(x: Value, out_grad: Value, threshold: float) -> Value:
    return select(x > threshold, out_grad, 0)


def _negative_part(x: Value) -> Value:
    """Keeps the branch that is not taken finite, so that its zero gradient stays zero."""
    return select(x > 0, 0, x)


@composite("elu")
@in_float32
def elu(x: Value, alpha: float) -> Value:
    return select(x > 0, x, op.expm1(_negative_part(x)) * alpha)


@gradient("elu", "x")
@in_float32
def elu_grad(x: Value, out_grad: Value, alpha: float) -> Value:
    return out_grad * select(x > 0, 1, op.exp(_negative_part(x)) * alpha)


@composite("selu")
@in_float32
def selu(x: Value, scale: float, alpha: float) -> Value:
    return op.elu(x, alpha) * scale


@gradient("selu", "x")
@in_float32
def selu_grad(out: Value, out_grad: Value, scale: float, alpha: float) -> Value:
    return out_grad * select(out > 0, scale, out + scale * alpha)


@composite("celu")
@in_float32
def celu(x: Value, alpha: float) -> Value:
    if alpha == 0:
        raise OpError("'alpha' must not be 0")
    return select(x > 0, x, op.expm1(_negative_part(x) / alpha) * alpha)


@gradient("celu", "x")
@in_float32
def celu_grad(x: Value, out_grad: Value, alpha: float) -> Value:
    return out_grad * op.exp(_negative_part(x) / alpha)


@composite("sigmoid")
@in_float32
def sigmoid(x: Value) -> Value:
    return 1 / (op.exp(-x) + 1)


@_writes_out("sigmoid")
def sigmoid_kernel(out: Array, x: Array) -> None:
    np.divide(1, _one_plus_exp_minus(x, out), out=out)


def _one_plus_exp_minus(x: Array, out: Array) -> Array:
    np.negative(x, out=out)
    np.exp(out, out=out)
    return np.add(out, 1, out=out)


@gradient("sigmoid", "x")
@in_float32
def sigmoid_grad(out: Value, out_grad: Value) -> Value:
    return out_grad * (out * (1 - out))


@composite("logsigmoid")
@in_float32
def logsigmoid(x: Value) -> Value:
    return at_most(x, 0) - op.log1p(op.exp(-op.abs(x)))


@gradient("logsigmoid", "x")
@in_float32
def logsigmoid_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * op.sigmoid(-x)


@composite("silu", "swish")
@in_float32
def silu(x: Value) -> Value:
    return at_least(x, -_SATURATED) * op.sigmoid(x)


@_writes_out("silu", "swish")
def silu_kernel(out: Array, x: Array) -> None:
    denominator = _one_plus_exp_minus(x, np.empty_like(x))
    np.maximum(x, -_SATURATED, out=out)
    out /= denominator


@gradient("silu", "x")
@gradient("swish", "x")
@in_float32
def silu_grad(x: Value, out_grad: Value) -> Value:
    gate = op.sigmoid(x)
    return out_grad * (gate * (_bounded(x) * (1 - gate) + 1))


def _gelu_gate(x: Value, approximate: bool) -> Value:
    if approximate:  # (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel for negative u.
        return op.sigmoid(x * (x * x * (_GELU_SCALE * _GELU_CUBIC) + _GELU_SCALE))
    return op.erf(x * math.sqrt(0.5)) * 0.5 + 0.5


@composite("gelu")
@in_float32
def gelu(x: Value, approximate: bool) -> Value:
    return at_least(x, -_SATURATED) * _gelu_gate(x, approximate)


@gradient("gelu", "x")
@in_float32
def gelu_grad(x: Value, out_grad: Value, approximate: bool) -> Value:
    x = _bounded(x)
    gate = _gelu_gate(x, approximate)
    if approximate:
        slope = gate * (1 - gate) * (x * x * (3 * _GELU_SCALE * _GELU_CUBIC) + _GELU_SCALE)
    else:
        slope = op.exp(x * x * -0.5) * (1 / math.sqrt(2 * math.pi))
    return out_grad * (gate + x * slope)


@composite("softplus")
@in_float32
def softplus(x: Value, beta: float, threshold: float) -> Value:
    return select(x * beta > threshold, x, op.logsigmoid(x * -beta) / -beta)


@gradient("softplus", "x")
@in_float32
def softplus_grad(x: Value, out_grad: Value, beta: float, threshold: float) -> Value:
    scaled = x * beta
    return out_grad * select(scaled > threshold, 1, op.sigmoid(scaled))


@composite("mish")
@in_float32
def mish(x: Value, threshold: float) -> Value:
    gate = op.tanh(op.softplus(_bounded(x), 1.0, threshold))
    return select(x > _SATURATED, x, _bounded(x) * gate)


@composite("softsign")
@in_float32
def softsign(x: Value) -> Value:
    x = op.clip(x, -1e30, 1e30)
    return x / (op.abs(x) + 1)


@gradient("softsign", "x")
@in_float32
def softsign_grad(x: Value, out_grad: Value) -> Value:
    denominator = op.abs(x) + 1
    return out_grad / (denominator * denominator)


@composite("stanh")
@in_float32
def stanh(x: Value, scale_a: float, scale_b: float) -> Value:
    return op.tanh(x * scale_a) * scale_b


@composite("hardsigmoid")
@in_float32
def hardsigmoid(x: Value, slope: float, offset: float) -> Value:
    return op.clip(x * slope + offset, 0.0, 1.0)


@gradient("hardsigmoid", "x")
def hardsigmoid_grad(out: Value, out_grad: Value, slope: float) -> Value:
    return hardtanh_grad(out, out_grad * slope, 0.0, 1.0)


@composite("hardswish")
@in_float32
def hardswish(x: Value) -> Value:
    bounded = at_least(x, -3)
    return bounded * (at_most(bounded + 3, 6) / 6)


@_writes_out("hardswish")
def hardswish_kernel(out: Array, x: Array) -> None:
    gate = np.clip(x, -3, 3, out=np.empty_like(x))
    gate += 3
    gate /= 6
    np.clip(x, -3, np.inf, out=out)
    out *= gate


@gradient("hardswish", "x")
@in_float32
def hardswish_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * select(x <= -3, 0, select(x >= 3, 1, x / 3 + 0.5))


@composite("hardshrink")
def hardshrink(x: Value, threshold: float) -> Value:
    return select(op.abs(x) < threshold, 0, x)


@composite("softshrink")
def softshrink(x: Value, threshold: float) -> Value:
    if threshold < 0:
        raise OpError(f"'threshold' must not be negative, but is {threshold}")
    return x - op.clip(x, -threshold, threshold)


@gradient("softshrink", "x")
def softshrink_grad(x: Value, out_grad: Value, threshold: float) -> Value:
    return select(op.abs(x) > threshold, out_grad, 0)


@composite("tanh_shrink")
@in_float32
def tanh_shrink(x: Value) -> Value:
    return x - op.tanh(x)


@composite("maxout")
def maxout(x: Value, groups: int, axis: int) -> Value:
    sizes, axis = list(x.extents()), axis_of(axis, x.ndim)
    if groups < 1 or int(sizes[axis]) % groups:
        raise OpError(f"{groups} groups do not divide {sizes[axis]} channels")
    sizes[axis : axis + 1] = int(sizes[axis]) // groups, groups
    return op.amax(op.reshape(x, sizes), (axis + 1,))


@composite("swiglu")
@in_float32
def swiglu(x: Value, y: Value | None) -> Value:
    gate, y = op.split_with_num(x, 2, -1) if y is None else (x, y)
    return op.silu(gate) * y
