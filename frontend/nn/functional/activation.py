"""Activation functions."""

from __future__ import annotations

from xdsl_pir.ops.errors import OpError

from ... import _C_ops
from ...core.tensor import Tensor
from ...framework.dtype import DTypeLike, as_dtype
from ...tensor._arguments import Name, converted, unary
from ...tensor.in_place import changing

hardswish = unary(_C_ops.hardswish)
log_sigmoid = unary(_C_ops.logsigmoid)
mish = unary(_C_ops.mish)
relu = unary(_C_ops.relu)
relu6 = unary(_C_ops.relu6)
sigmoid = unary(_C_ops.sigmoid)
softsign = unary(_C_ops.softsign)
swish = unary(_C_ops.swish)
tanh = unary(_C_ops.tanh)
tanhshrink = unary(_C_ops.tanh_shrink)


def celu(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    """`x` if positive, else `alpha * (exp(x / alpha) - 1)`."""
    return _C_ops.celu(x, alpha)


def elu(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    """`x` if positive, else `alpha * (exp(x) - 1)`."""
    return _C_ops.elu(x, alpha)


def gelu(x: Tensor, approximate: bool | str = False, name: Name = None) -> Tensor:
    """`x` times the normal distribution function of `x`, or an approximation by `tanh`."""
    if isinstance(approximate, str):
        if approximate not in ("tanh", "none"):
            raise OpError(f"gelu: approximate is a bool, 'tanh' or 'none', not {approximate!r}")
        approximate = approximate == "tanh"
    return _C_ops.gelu(x, approximate)


def silu(x: Tensor, inplace: bool = False, name: Name = None) -> Tensor:
    """`x * sigmoid(x)`."""
    if not isinstance(inplace, bool):
        raise OpError(f"silu: inplace must be True or False, not {inplace!r}")
    return _silu_in_place(x) if inplace else _C_ops.silu(x)


def hardshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    """`x`, but 0 within `threshold` of 0."""
    return _C_ops.hardshrink(x, threshold)


def hardsigmoid(
    x: Tensor, slope: float = 0.1666667, offset: float = 0.5, name: Name = None
) -> Tensor:
    """`slope * x + offset`, clipped to between 0 and 1."""
    return _C_ops.hardsigmoid(x, slope, offset)


def hardtanh(x: Tensor, min: float = -1.0, max: float = 1.0, name: Name = None) -> Tensor:
    """`x`, clipped to between `min` and `max`."""
    return _C_ops.hardtanh(x, min, max)


def leaky_relu(x: Tensor, negative_slope: float = 0.01, name: Name = None) -> Tensor:
    """`x` if positive, else `negative_slope * x`."""
    return _C_ops.leaky_relu(x, negative_slope)


def selu(
    x: Tensor,
    scale: float = 1.0507009873554805,
    alpha: float = 1.6732632423543772,
    name: Name = None,
) -> Tensor:
    """`scale * elu(x, alpha)`."""
    return _C_ops.selu(x, scale, alpha)


def softplus(x: Tensor, beta: float = 1, threshold: float = 20, name: Name = None) -> Tensor:
    """`log(1 + exp(beta * x)) / beta`, and `x` where `beta * x` is above `threshold`."""
    return _C_ops.softplus(x, beta, threshold)


def softshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    """`x` moved towards 0 by `threshold`, but not past it."""
    return _C_ops.softshrink(x, threshold)


def thresholded_relu(
    x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Name = None
) -> Tensor:
    """`x` if above `threshold`, else `value`."""
    return _C_ops.thresholded_relu(x, threshold, value)


def prelu(x: Tensor, weight: Tensor, data_format: str = "NCHW", name: Name = None) -> Tensor:
    """`x` if positive, else `weight * x`, with one weight or one for each channel."""
    layout = "NCHW" if data_format[1] == "C" else "NHWC"
    return _C_ops.prelu(x, weight, layout, "all" if weight._meta.shape in ((), (1,)) else "channel")


def softmax(x: Tensor, axis: int = -1, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """Exponentials that sum to 1 along an axis, computed in `dtype`."""
    return _C_ops.softmax(converted(x, as_dtype(dtype, x.dtype)), axis)


def log_softmax(x: Tensor, axis: int = -1, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """The logarithm of `softmax`, computed without underflow."""
    return _C_ops.log_softmax(converted(x, as_dtype(dtype, x.dtype)), axis)


def gumbel_softmax(
    x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None
) -> Tensor:
    """A soft draw of a class from logits. If `hard`, one-hot with the soft gradient."""
    noise = -(-_C_ops.uniform(x.shape, x.dtype, 0.0, 1.0).log()).log()
    soft = softmax((x + noise) / temperature, axis)
    if not hard:
        return soft
    chosen = _C_ops.full_like(soft, 0).put_along_axis(soft.argmax(axis, keepdim=True), 1.0, axis)
    return chosen + (soft - soft.detach())


def glu(x: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    """The first half of an axis, times the sigmoid of the second."""
    value, gate = _C_ops.split_with_num(x, 2, axis)
    return value * sigmoid(gate)


elu_ = changing(elu)
leaky_relu_ = changing(leaky_relu)
relu_ = changing(relu)
softmax_ = changing(softmax)
hardtanh_ = changing(hardtanh)
tanh_ = changing(tanh)
thresholded_relu_ = changing(thresholded_relu)
logsigmoid = log_sigmoid
_silu_in_place = changing(silu)


def maxout(x: Tensor, groups: int, axis: int = 1, name: Name = None) -> Tensor:
    """The largest of each `groups` consecutive channels."""
    return _C_ops.maxout(x, groups, axis)


def swiglu(x: Tensor, y: Tensor | None = None, name: Name = None) -> Tensor:
    """`silu(x) * y`. Without `y`, they are the halves of the last axis."""
    gate, value = x.chunk(2, -1) if y is None else (x, y)
    return silu(gate) * value


def rrelu(
    x: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = True,
    name: Name = None,
) -> Tensor:
    """A leaky ReLU whose slopes are drawn from a range in training, and are else its middle."""
    if not 0 <= lower <= upper <= 1:
        raise OpError(f"rrelu: expected 0 <= lower <= upper <= 1, not {lower} and {upper}")
    slopes = _C_ops.uniform(x.shape, x.dtype, lower, upper) if training else (lower + upper) / 2
    return _C_ops.where(x < 0, x * slopes, x)
