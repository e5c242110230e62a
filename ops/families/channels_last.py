"""The layers of a network in the forms that the native back end runs fastest.

Images are channels last, so that a vector holds channels of one pixel. Weights are cut into
panels, each as wide as the vectors that a kernel sums at once. The pass `channels-last` makes
these ops. Each is defined by the plain op that it stands for.
"""

from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, require_shape
from ..lib.network import from_channels_first, static, to_channels_first
from ..lib.windows import Pooling, Sliding
from ..lib.winograd import POINTS
from ..meta import Ints
from ..registry import composite
from ..value import Value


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


@composite("sum_of_pixels")
def sum_of_pixels(x: Value) -> Value:
    if x.ndim < 3:
        raise OpError(f"'x' needs samples, pixels and channels, but has {x.ndim} axes")
    return op.sum(x, tuple(range(1, x.ndim - 1)), x.dtype, True)
