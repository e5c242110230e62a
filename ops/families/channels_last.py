"""The layers of a network in the forms that the native back end runs fastest.

Images are channels last, so that a vector holds channels of one pixel. Weights are cut into
panels, each as wide as the vectors that a kernel sums at once. The pass `channels-last` makes
these ops. Each is defined by the plain op that it stands for.
"""

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, require_shape
from ..lib.network import from_channels_first, static, to_channels_first
from ..lib.windows import Pooling, Sliding
from ..lib.winograd import POINTS
from ..meta import Ints
from ..registry import composite
from ..value import Value
from .pooling import unpool

BYTES_IN_SUM = 4
"""So many products of bytes are added in one step."""
BYTE_OFFSET = 128
"""Added to a signed level, for processors multiply unsigned bytes by signed ones."""


def _unpacked(panels: Value, bias: Value, groups: int) -> Value:
    """[panel, ..., filter in the panel] as [filter, ...], less each group's padding."""
    require_rank("bias", bias, 1)
    count, *middle, width = static(panels.extents())
    (filters,) = static(bias.extents())
    if groups < 1 or filters % groups or count != groups * -(-filters // groups // max(width, 1)):
        raise OpError(f"{count} panels of {width} do not hold {filters} filters in {groups} groups")
    turned = op.transpose(panels, (0, panels.ndim - 1, *range(1, panels.ndim - 1)))
    by_group = op.reshape(turned, (groups, count // groups * width, *middle))
    return op.reshape(op.slice(by_group, (1,), (0,), (filters // groups,)), (filters, *middle))


@composite("packed_matmul")
def packed_matmul(x: Value, panels: Value, bias: Value) -> Value:
    require_rank("panels", panels, 3)
    return op.matmul(x, _unpacked(panels, bias, 1), False, True) + bias


@composite("packed_convolution")
def packed_convolution(x: Value, panels: Value, bias: Value, how: Sliding, planar: bool) -> Value:
    require_rank("x", x, 4)
    require_rank("panels", panels, 5)
    filter = to_channels_first(_unpacked(panels, bias, how.groups), "NHWC")
    out = op.convolution(x if planar else to_channels_first(x, "NHWC"), filter, *how)
    return from_channels_first(out, "NHWC") + bias


@composite("winograd_convolution")
def winograd_convolution(
    x: Value, panels: Value, bias: Value, transformed: Value, paddings: Ints
) -> Value:
    require_rank("panels", panels, 5)
    count, _, _, channels, width = static(panels.extents())
    require_shape("panels", panels, (count, 3, 3, channels, width))
    require_shape("transformed", transformed, (count, POINTS * POINTS, channels * width))
    return op.packed_convolution(x, panels, bias, (1, 1), paddings, (1, 1), 1, False, False)


def _plainly(stride: int, paddings: Ints) -> Sliding:
    return Sliding((stride, stride), paddings, (1, 1), 1, False)


@composite("unpacked_winograd")
def unpacked_winograd(
    x: Value, filter: Value, stride: int, paddings: Ints, mirrored: bool
) -> Value:
    require_rank("x", x, 4)
    require_rank("filter", filter, 4)
    require_shape("filter", filter, (*filter.dims[:2], 3, 3))
    filter = op.flip(op.transpose(filter, (1, 0, 2, 3)), (2, 3)) if mirrored else filter
    out = op.convolution(to_channels_first(x, "NHWC"), filter, *_plainly(stride, paddings))
    return from_channels_first(out, "NHWC")


@composite("filter_adjoint_channels_last")
def filter_adjoint_channels_last(
    x: Value, y: Value, size: Ints, how: Sliding, planar: bool
) -> Value:
    require_rank("x", x, 4)
    require_rank("y", y, 4)
    planes = x if planar else to_channels_first(x, "NHWC")
    return op.convolution_filter_adjoint(planes, to_channels_first(y, "NHWC"), size, *how)


@composite("winograd_filter_adjoint")
def winograd_filter_adjoint(x: Value, y: Value, stride: int, paddings: Ints) -> Value:
    return op.filter_adjoint_channels_last(x, y, (3, 3), *_plainly(stride, paddings), False)


@composite("winograd_input_adjoint")
def winograd_input_adjoint(y: Value, filter: Value, size: Ints) -> Value:
    require_rank("y", y, 4)
    require_rank("filter", filter, 4)
    require_shape("filter", filter, (*filter.dims[:2], 3, 3))
    planes = to_channels_first(y, "NHWC")
    out = op.convolution_input_adjoint(planes, filter, size, *_plainly(2, (1,) * 4))
    return from_channels_first(out, "NHWC")


def _in_floats(x: Value, panels: Value, bias: Value, rank: int) -> tuple[Value, Value, Value]:
    """The operands of a product of bytes as those of a plain one. Its sums are exact."""
    require_rank("panels", panels, rank)
    if (x.dtype, panels.dtype, bias.dtype) != (dtypes.uint8, dtypes.int8, dtypes.int32):
        raise OpError("the operands must be uint8, int8 and int32")
    *leading, steps, width, _ = static(panels.extents())
    require_shape("panels", panels, (*leading, steps, width, BYTES_IN_SUM))
    x, panels, bias = (op.cast(each, dtypes.float64) for each in (x, panels, bias))
    turned = op.transpose(panels, (*range(rank - 2), rank - 1, rank - 2))
    return x, op.reshape(turned, (*leading, steps * BYTES_IN_SUM, width)), bias


@composite("byte_matmul")
def byte_matmul(x: Value, panels: Value, bias: Value) -> Value:
    return op.cast(op.packed_matmul(*_in_floats(x, panels, bias, 4)), dtypes.int32)


@composite("byte_convolution")
def byte_convolution(x: Value, panels: Value, bias: Value, how: Sliding) -> Value:
    x, panels, bias = _in_floats(x, panels, bias, 6)
    bias += op.sum(_unpacked(panels, bias, how.groups), (1, 2, 3)) * BYTE_OFFSET
    return op.cast(op.packed_convolution(x - BYTE_OFFSET, panels, bias, *how, False), dtypes.int32)


@composite("depthwise_channels_last")
def depthwise_channels_last(
    x: Value, filter: Value, bias: Value, strides: Ints, paddings: Ints, dilations: Ints, same: bool
) -> Value:
    require_rank("x", x, 4)
    require_rank("filter", filter, 3)
    (channels,) = static(filter.extents()[2:])
    require_shape("bias", bias, (channels,))
    each = op.unsqueeze(op.transpose(filter, (2, 0, 1)), (1,))
    how = Sliding(strides, paddings, dilations, channels, same)
    out = op.convolution(to_channels_first(x, "NHWC"), each, *how)
    return from_channels_first(out, "NHWC") + bias


@composite("pool_channels_last")
def pool_channels_last(x: Value, how: Pooling, is_max: bool, exclusive: bool) -> Value:
    require_rank("x", x, 4)
    planes = to_channels_first(x, "NHWC")
    out = op.max_pool(planes, *how) if is_max else op.average_pool(planes, *how, exclusive)
    return from_channels_first(out, "NHWC")


@composite("unpool_channels_last")
def unpool_channels_last(x: Value, y: Value, how: Pooling) -> Value:
    require_rank("x", x, 4)
    require_rank("y", y, 4)
    planes, given = (to_channels_first(each, "NHWC") for each in (x, y))
    require_shape("y, channels first,", given, (index := op.max_pool_index(planes, *how)).dims)
    return from_channels_first(unpool(planes, index, given), "NHWC")


@composite("sum_of_pixels")
def sum_of_pixels(x: Value) -> Value:
    if x.ndim < 3:
        raise OpError(f"'x' needs samples, pixels and channels, but has {x.ndim} axes")
    return op.sum(x, tuple(range(1, x.ndim - 1)), x.dtype, True)
