"""Paddle's convolutions, in terms of `convolution` and its adjoints."""

from typing import NamedTuple

from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank
from ..lib.network import from_channels_first, static, to_channels_first
from ..lib.windows import Sliding, paired_paddings, require_per_axis, same_padding, spatial_size
from ..meta import Ints
from ..registry import composite, gradient
from ..value import IntArray, Size, Value
from .convolution import convolution_filter_grad, convolution_x_grad

_FORWARD = ("conv2d", "depthwise_conv2d", "conv3d")
_TRANSPOSED = ("conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose")


class ConvLayer(NamedTuple):
    """The attributes that all of them have."""

    strides: Ints
    paddings: Ints
    padding_algorithm: str
    groups: int
    dilations: Ints
    data_format: str

    def sliding(self) -> Sliding:
        """As those of `convolution`. Paddle's SAME padding turns dilation off."""
        same, rank = self.padding_algorithm == "SAME", len(self.strides)
        paddings = paired_paddings(self.paddings, self.padding_algorithm, rank)
        dilations = (1,) * rank if same else self.dilations
        return Sliding(self.strides, paddings, dilations, self.groups, same)

    def transposed(self, y: Value, filter: Value) -> Sliding:
        """Paddle derives SAME padding from the size of the small input, not of the large result."""
        how = self.sliding()
        require_per_axis("strides", how.strides, y.ndim - 2)
        if not how.same:
            return how
        pairs = map(
            same_padding, static(spatial_size(y)), static(spatial_size(filter)), how.strides
        )
        return how._replace(paddings=tuple(n for pair in pairs for n in pair), same=False)


@composite(*_FORWARD)
def conv(input: Value, filter: Value, layer: ConvLayer) -> Value:
    require_rank("input", input, len(layer.strides) + 2)
    out = op.convolution(to_channels_first(input, layer.data_format), filter, *layer.sliding())
    return from_channels_first(out, layer.data_format)


def conv_input_grad(input: Value, filter: Value, out_grad: Value, layer: ConvLayer) -> Value:
    x, y = (to_channels_first(each, layer.data_format) for each in (input, out_grad))
    return from_channels_first(convolution_x_grad(x, filter, y, layer.sliding()), layer.data_format)


def conv_filter_grad(input: Value, filter: Value, out_grad: Value, layer: ConvLayer) -> Value:
    x, y = (to_channels_first(each, layer.data_format) for each in (input, out_grad))
    return convolution_filter_grad(x, filter, y, layer.sliding())


@composite(*_TRANSPOSED)
def conv_transpose(
    x: Value, filter: Value, layer: ConvLayer, output_padding: Ints, output_size: IntArray
) -> Value:
    require_rank("x", x, len(layer.strides) + 2)
    require_rank("filter", filter, x.ndim)
    y = to_channels_first(x, layer.data_format)
    how, size = layer.transposed(y, filter), output_size
    if _is_empty(size):
        size = _transposed_size(y, filter, output_padding, how.strides, how.paddings, how.dilations)
    out = op.convolution_input_adjoint(y, filter, size, *how)
    return from_channels_first(out, layer.data_format)


def conv_transpose_x_grad(x: Value, filter: Value, out_grad: Value, layer: ConvLayer) -> Value:
    y, large = (to_channels_first(each, layer.data_format) for each in (x, out_grad))
    x_grad = op.convolution(large, filter, *layer.transposed(y, filter))
    return from_channels_first(x_grad, layer.data_format)


def conv_transpose_filter_grad(x: Value, filter: Value, out_grad: Value, layer: ConvLayer) -> Value:
    y, large = (to_channels_first(each, layer.data_format) for each in (x, out_grad))
    return convolution_filter_grad(large, filter, y, layer.transposed(y, filter))


for _name in _FORWARD:
    gradient(_name, "input")(conv_input_grad)
    gradient(_name, "filter")(conv_filter_grad)
for _name in _TRANSPOSED:
    gradient(_name, "x")(conv_transpose_x_grad)
    gradient(_name, "filter")(conv_transpose_filter_grad)


def _is_empty(size: IntArray) -> bool:
    return 0 in static(size.extents()) if isinstance(size, Value) else not size


def _transposed_size(
    y: Value, filter: Value, extra: Ints, strides: Ints, paddings: Ints, dilations: Ints
) -> tuple[Size, ...]:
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
