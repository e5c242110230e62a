"""Layers and helpers that are a few lines over other ops."""

from .. import dtypes
from ..dtypes import DType
from ..errors import OpError
from ..generated import api as op
from ..lib.network import (
    from_channels_first,
    in_float32,
    require_rank,
    require_shape,
    select,
    to_channels_first,
)
from ..lib.sizes import as_tensor, converted, positions, product
from ..meta import DYNAMIC
from ..registry import composite, gradient
from ..value import Scalar, Value


@composite("bilinear")
@in_float32
def bilinear(x: Value, y: Value, weight: Value, bias: Value | None) -> Value:
    require_rank("weight", weight, 3)
    require_shape("x", x, (DYNAMIC, weight.dims[1]))
    require_shape("y", y, (x.dims[0], weight.dims[2]))
    out = op.transpose(op.sum(op.matmul(x, weight) * y, (2,)), (1, 0))
    return out if bias is None else out + bias


@gradient("bilinear", "x", "y", "weight", "bias")
def bilinear_grad(x: Value, y: Value, weight: Value, out_grad: Value) -> tuple[Value, ...]:
    """Spelled out, since the backward entry does not get the bias, which has shape [1, k]."""
    grad = op.unsqueeze(op.transpose(out_grad, (1, 0)), (2,))
    return (
        op.sum(op.matmul(grad * y, weight, False, True), (0,)),
        op.sum(op.matmul(grad * x, weight), (0,)),
        op.matmul(x, grad * y, True),
        op.sum(out_grad, (0,), None, True),
    )


@composite("swiglu")
@in_float32
def swiglu(x: Value, y: Value | None) -> Value:
    gate, y = op.split_with_num(x, 2, -1) if y is None else (x, y)
    return op.silu(gate) * y


@composite("dist")
@in_float32
def dist(x: Value, y: Value, p: float) -> Value:
    return op.p_norm(op.flatten(x - y, 0, -1), p, 0)


def _shifted(x: Value, frames: int, ratio: float, data_format: str, delay: int) -> Value:
    require_rank("x", x, 4)
    if frames < 1 or not 0 <= ratio <= 0.5:
        raise OpError("'seg_num' must be positive, and 'shift_ratio' from 0 to 0.5")
    x = to_channels_first(x, data_format)
    clips = op.reshape(x, (x.extent(0) // frames, frames, *x.extents()[1:]))
    padded = op.pad(clips, (0, 0, 1, 1, 0, 0, 0, 0, 0, 0))
    share = as_tensor(x.extent(1), dtypes.float32) * ratio
    channel = op.unsqueeze(positions(x.extent(1)), (1, 2))
    for shares, start in ((2, 1 + delay), (1, 1 - delay)):
        is_moved = channel < converted(share * shares, dtypes.int64)
        clips = op.where(is_moved, op.slice(padded, (1,), (start,), (start + frames,)), clips)
    return from_channels_first(op.reshape_as(clips, x), data_format)


@composite("temporal_shift")
def temporal_shift(x: Value, seg_num: int, shift_ratio: float, data_format: str) -> Value:
    return _shifted(x, seg_num, shift_ratio, data_format, 1)


@gradient("temporal_shift", "x")
def temporal_shift_grad(
    out_grad: Value, seg_num: int, shift_ratio: float, data_format: str
) -> Value:
    return _shifted(out_grad, seg_num, shift_ratio, data_format, -1)


@composite("sequence_mask")
def sequence_mask(x: Value, max_len: Scalar, out_dtype: DType | None) -> Value:
    lengths = converted(op.ceil(x) if x.dtype in dtypes.FLOATS else x, dtypes.int64)
    if isinstance(max_len, int) and max_len >= 0:
        width = max_len
    else:
        longest = op.max(op.pad(op.flatten(lengths, 0, -1), (0, 1)))
        given = as_tensor(max_len, dtypes.int64)
        width = select(given < 0, longest, given)
    return op.cast(positions(width) < op.unsqueeze(lengths, (-1,)), out_dtype or dtypes.int64)


@composite("is_empty")
def is_empty(x: Value) -> Value:
    return as_tensor(product(x.extents()), dtypes.int64) < 1
