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
    return _C_ops.celu(x, alpha)


def elu(x: Tensor, alpha: float = 1.0, name: Name = None) -> Tensor:
    return _C_ops.elu(x, alpha)


def gelu(x: Tensor, approximate: bool | str = False, name: Name = None) -> Tensor:
    if isinstance(approximate, str):
        if approximate not in ("tanh", "none"):
            raise OpError(f"gelu: approximate is a bool, 'tanh' or 'none', not {approximate!r}")
        approximate = approximate == "tanh"
    return _C_ops.gelu(x, approximate)


def silu(x: Tensor, inplace: bool = False, name: Name = None) -> Tensor:
    if not isinstance(inplace, bool):
        raise OpError(f"silu: inplace must be True or False, not {inplace!r}")
    return _silu_in_place(x) if inplace else _C_ops.silu(x)


def hardshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    return _C_ops.hardshrink(x, threshold)


def hardsigmoid(
    x: Tensor, slope: float = 0.1666667, offset: float = 0.5, name: Name = None
) -> Tensor:
    return _C_ops.hardsigmoid(x, slope, offset)


def hardtanh(x: Tensor, min: float = -1.0, max: float = 1.0, name: Name = None) -> Tensor:
    return _C_ops.hardtanh(x, min, max)


def leaky_relu(x: Tensor, negative_slope: float = 0.01, name: Name = None) -> Tensor:
    return _C_ops.leaky_relu(x, negative_slope)


def selu(
    x: Tensor,
    scale: float = 1.0507009873554805,
    alpha: float = 1.6732632423543772,
    name: Name = None,
) -> Tensor:
    return _C_ops.selu(x, scale, alpha)


def softplus(x: Tensor, beta: float = 1, threshold: float = 20, name: Name = None) -> Tensor:
    return _C_ops.softplus(x, beta, threshold)


def softshrink(x: Tensor, threshold: float = 0.5, name: Name = None) -> Tensor:
    return _C_ops.softshrink(x, threshold)


def thresholded_relu(
    x: Tensor, threshold: float = 1.0, value: float = 0.0, name: Name = None
) -> Tensor:
    return _C_ops.thresholded_relu(x, threshold, value)


def prelu(x: Tensor, weight: Tensor, data_format: str = "NCHW", name: Name = None) -> Tensor:
    layout = "NCHW" if data_format[1] == "C" else "NHWC"
    return _C_ops.prelu(x, weight, layout, "all" if weight._meta.shape in ((), (1,)) else "channel")


def softmax(x: Tensor, axis: int = -1, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.softmax(converted(x, as_dtype(dtype, x.dtype)), axis)


def log_softmax(x: Tensor, axis: int = -1, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.log_softmax(converted(x, as_dtype(dtype, x.dtype)), axis)


def gumbel_softmax(
    x: Tensor, temperature: float = 1.0, hard: bool = False, axis: int = -1, name: Name = None
) -> Tensor:
    noise = -(-_C_ops.uniform(x.shape, x.dtype, 0.0, 1.0).log()).log()
    soft = softmax((x + noise) / temperature, axis)
    if not hard:
        return soft
    chosen = _C_ops.full_like(soft, 0).put_along_axis(soft.argmax(axis, keepdim=True), 1.0, axis)
    return chosen + (soft - soft.detach())


def glu(x: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    value, gate = _C_ops.split_with_num(x, 2, axis)
    return value * sigmoid(gate)


elu_ = changing(elu)
leaky_relu_ = changing(leaky_relu)
relu_ = changing(relu)
softmax_ = changing(softmax)
_silu_in_place = changing(silu)


def maxout(x: Tensor, groups: int, axis: int = 1, name: Name = None) -> Tensor:
    return _C_ops.maxout(x, groups, axis)


def swiglu(x: Tensor, y: Tensor | None = None, name: Name = None) -> Tensor:
    gate, value = x.chunk(2, -1) if y is None else (x, y)
    return silu(gate) * value
