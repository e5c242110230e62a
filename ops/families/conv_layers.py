"""Paddle's convolutions, in terms of `convolution` and its adjoints."""

from collections.abc import Sequence
from typing import Any

from ..errors import OpError
from ..generated import api as op
from ..lib.network import from_channels_first, require_rank, static, to_channels_first
from ..lib.windows import paired_paddings, require_per_axis, same_padding
from ..registry import composite, gradient
from ..value import IntArray, Value
from .convolution import spatial_size

Ints = Sequence[int]
_Attributes = tuple[Ints, Ints, Ints, int, bool]

_FORWARD = ("conv2d", "depthwise_conv2d", "conv3d")
_TRANSPOSED = ("conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose")


def _attributes(
    strides: Ints, paddings: Ints, algorithm: str, groups: int, dilations: Ints
) -> _Attributes:
    """Paddle's attributes as those of `convolution`. Its SAME padding turns dilation off."""
    same = algorithm == "SAME"
    paddings = paired_paddings(paddings, algorithm, len(strides))
    return strides, paddings, (1,) * len(strides) if same else dilations, groups, same


# fmt: off
@composite("conv2d")
def conv2d(
    input: Value, filter: Value, strides: Ints, paddings: Ints, padding_algorithm: str,
    dilations: Ints, groups: int, data_format: str,
) -> Value:
    return conv(input, filter, strides, paddings, padding_algorithm, groups, dilations, data_format)


@composite("depthwise_conv2d", "conv3d")
def conv(
    input: Value, filter: Value, strides: Ints, paddings: Ints, padding_algorithm: str,
    groups: int, dilations: Ints, data_format: str,
) -> Value:
    require_rank("input", input, len(strides) + 2)
    attributes = _attributes(strides, paddings, padding_algorithm, groups, dilations)
    out = op.convolution(to_channels_first(input, data_format), filter, *attributes)
    return from_channels_first(out, data_format)


def conv_input_grad(
    input: Value, filter: Value, out_grad: Value, strides: Ints, paddings: Ints,
    padding_algorithm: str, groups: int, dilations: Ints, data_format: str,
) -> Value:
    x, y = to_channels_first(input, data_format), to_channels_first(out_grad, data_format)
    attributes = _attributes(strides, paddings, padding_algorithm, groups, dilations)
    x_grad = op.convolution_input_adjoint(y, filter, spatial_size(x), *attributes)
    return from_channels_first(x_grad, data_format)


def conv_filter_grad(
    input: Value, filter: Value, out_grad: Value, strides: Ints, paddings: Ints,
    padding_algorithm: str, groups: int, dilations: Ints, data_format: str,
) -> Value:
    x, y = to_channels_first(input, data_format), to_channels_first(out_grad, data_format)
    attributes = _attributes(strides, paddings, padding_algorithm, groups, dilations)
    return op.convolution_filter_adjoint(x, y, spatial_size(filter), *attributes)


@composite(*_TRANSPOSED)
def conv_transpose(
    x: Value, filter: Value, strides: Ints, paddings: Ints, output_padding: Ints,
    output_size: IntArray, padding_algorithm: str, groups: int, dilations: Ints, data_format: str,
) -> Value:
    require_rank("x", x, len(strides) + 2)
    require_rank("filter", filter, x.ndim)
    y = to_channels_first(x, data_format)
    attributes = _transposed(y, filter, strides, paddings, padding_algorithm, groups, dilations)
    size = output_size
    if _is_empty(size):
        size = _transposed_size(y, filter, output_padding, *attributes[:3])
    out = op.convolution_input_adjoint(y, filter, size, *attributes)
    return from_channels_first(out, data_format)


def conv_transpose_x_grad(
    x: Value, filter: Value, out_grad: Value, strides: Ints, paddings: Ints,
    padding_algorithm: str, groups: int, dilations: Ints, data_format: str,
) -> Value:
    y, large = to_channels_first(x, data_format), to_channels_first(out_grad, data_format)
    attributes = _transposed(y, filter, strides, paddings, padding_algorithm, groups, dilations)
    return from_channels_first(op.convolution(large, filter, *attributes), data_format)


def conv_transpose_filter_grad(
    x: Value, filter: Value, out_grad: Value, strides: Ints, paddings: Ints,
    padding_algorithm: str, groups: int, dilations: Ints, data_format: str,
) -> Value:
    y, large = to_channels_first(x, data_format), to_channels_first(out_grad, data_format)
    attributes = _transposed(y, filter, strides, paddings, padding_algorithm, groups, dilations)
    return op.convolution_filter_adjoint(large, y, spatial_size(filter), *attributes)
# fmt: on


for _name in _FORWARD:
    gradient(_name, "input")(conv_input_grad)
    gradient(_name, "filter")(conv_filter_grad)
for _name in _TRANSPOSED:
    gradient(_name, "x")(conv_transpose_x_grad)
    gradient(_name, "filter")(conv_transpose_filter_grad)


def _transposed(y: Value, filter: Value, *given: Any) -> _Attributes:
    """Paddle derives SAME padding from the size of the small input, not of the large result."""
    strides, paddings, dilations, groups, same = _attributes(*given)
    require_per_axis("strides", strides, y.ndim - 2)
    if same:
        pairs = map(same_padding, static(spatial_size(y)), static(spatial_size(filter)), strides)
        paddings = tuple(amount for pair in pairs for amount in pair)
    return strides, paddings, dilations, groups, False


def _is_empty(size: IntArray) -> bool:
    return 0 in static(size.extents()) if isinstance(size, Value) else not size


def _transposed_size(
    y: Value, filter: Value, extra: Ints, strides: Ints, paddings: Ints, dilations: Ints
) -> tuple[int | Value, ...]:
    rank = len(strides)
    extra = extra or (0,) * rank
    require_per_axis("dilations", dilations, rank)
    if len(extra) != rank or not all(0 <= more < step for more, step in zip(extra, strides)):
        raise OpError(
            f"'output_padding' must be from 0 up to, but below, the strides {list(strides)}, "
            f"not {list(extra)}"
        )
    size = tuple(
        (y.extent(axis + 2) - 1) * strides[axis]
        + (filter.extent(axis + 2) - 1) * dilations[axis]
        + (1 + extra[axis] - sum(paddings[2 * axis : 2 * axis + 2]))
        for axis in range(rank)
    )
    if any(isinstance(length, int) and length < 1 for length in size):
        raise OpError(f"the paddings {list(paddings)} leave nothing of the result")
    return size
