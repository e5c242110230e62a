"""For `channels-last`: the packed op that suits a layer, and the ops that pack its weights."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.channels_last import BYTE_OFFSET, BYTES_IN_SUM
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.lib.sizes import moved
from xdsl_pir.ops.lib.windows import Sliding, counts, same_padding, slides
from xdsl_pir.ops.lib.winograd import POINTS, RESULTS, TAPS, filter_transform
from xdsl_pir.ops.meta import Ints, Shape
from xdsl_pir.ops.symbolic import has_symbols, hint
from xdsl_pir.ops.value import Value

from .codegen.machine import allows_winograd
from .kinds import MOST_PLANES, kind_of
from .rewrites import reshaped
from .scales import Layer
from .tensors import name_of, size_of, tensors_of

_WINOGRAD_CHANNELS, _WINOGRAD_PATCHES, _WEIGHTS_PER_PATCH = 16, 6, 4096
_WINOGRAD_FILL = {(1, 1): 0.5, (2, 2): 0.75}
"""For these strides, the least share of the patches' pixels that must be wanted."""


class Registers(NamedTuple):
    """The vector registers that panels are cut for. Any others run them too, if more slowly."""

    size: int
    """In bytes."""
    number: int

    def panel_width(self, filters: int, itemsize: int) -> int:
        """As many vectors as leave room for a tall tile, and no narrow last panel."""
        lanes = min(self.size // itemsize, 1 << (filters - 1).bit_length())
        vectors, choices = -(-filters // lanes), (4, 3) if self.number >= 32 else (2, 3)
        if vectors <= max(choices):
            return vectors * lanes
        return lanes * min(choices, key=lambda each: (vectors % each > 0, vectors % each == 1))


def sliding_of(call: OpCall) -> Sliding:
    return Sliding._make(map(call.argument, Sliding._fields))


def _panels(weights: Value, groups: int, registers: Registers) -> Value:
    """[filter, channel, window...] as [panel, window..., channel, filter in the panel]."""
    filters, *rest = weights.dims
    width = registers.panel_width(filters // groups, weights.dtype.itemsize)
    if missing := -(filters // groups) % width:
        zeros = op.full((groups, missing, *rest), 0, weights.dtype)
        weights = op.concat([op.reshape(weights, (groups, -1, *rest)), zeros], 1)
    cut = op.reshape(weights, (-1, width, *rest))
    return op.transpose(cut, (0, *range(3, cut.ndim), 2, 1))


def _bias(layer: Layer) -> Value:
    shape = layer.weights.dims[:1]
    if layer.bias is None:
        return op.full(shape, 0, layer.weights.dtype)
    return layer.bias if layer.bias.dims == shape else op.expand(layer.bias, shape)


def is_pointwise(layer: Layer) -> bool:
    """Whether it is a matrix product of each pixel."""
    if layer.weights.ndim == 2:
        return True
    how = sliding_of(layer.op)
    return prod((*layer.weights.dims[2:], *how.strides, how.groups)) == 1 and not any(how.paddings)


def packed_product(layer: Layer, x: Value, registers: Registers) -> Value:
    """Pixels that a resize only repeats are multiplied before it, also in a part of a concat."""
    matrix, bias = reshaped(layer.weights, layer.weights.dims[:2]), _bias(layer)
    parts = _joined_parts(x)
    resized = [at for at in (0, len(parts) - 1) if _repetition(parts[at])]
    if not resized:
        return op.packed_matmul(x, _panels(matrix, 1, registers), bias)
    part, columns = parts.pop(resized[0]), matrix.dims[1]
    if not parts:
        return _before_repetition(part, _panels(matrix, 1, registers), bias)
    cut = part.dims[-1] if resized[0] == 0 else columns - part.dims[-1]
    halves = [op.slice(matrix, (1,), (start,), (end,)) for start, end in ((0, cut), (cut, columns))]
    own, others = (_panels(half, 1, registers) for half in halves[:: -1 if resized[0] else 1])
    early = _before_repetition(part, own, op.full(bias.dims, 0, bias.dtype))
    return op.packed_matmul(op.concat(parts, -1) if parts[1:] else parts[0], others, bias) + early


def _maker(x: Value, name: str) -> OpCall | None:
    owner = x.ssa.owner if isinstance(x, Symbol) else None
    return (
        owner if isinstance(owner, OpCall) and name_of(owner) == name and kind_of(owner) else None
    )


def _joined_parts(x: Value) -> list[Value]:
    """What was concatenated along the last axis."""
    if (join := _maker(x, "concat")) and int(join.argument("axis")) % x.ndim == x.ndim - 1:
        return [*map(Symbol, tensors_of(join))]
    return [x]


def _repetition(x: Value) -> OpCall | None:
    """The op that made these pixels by picking from fewer."""
    if (pick := _maker(x, "index_select")) and pick.argument("axis") % x.ndim < x.ndim - 1:
        return pick if hint(size_of(pick.operands[0])) < hint(prod(x.dims)) else None
    return None


def _before_repetition(x: Value, panels: Value, bias: Value) -> Value:
    if (pick := _repetition(x)) is None:
        return op.packed_matmul(x, panels, bias)
    source, index = map(Symbol, pick.operands)
    return op.index_select(_before_repetition(source, panels, bias), index, pick.argument("axis"))


def packed_convolution(layer: Layer, x: Value, registers: Registers, *, planar: bool) -> Value:
    filters, channels, *_ = shape = layer.weights.dims
    # The transformed weights are larger, and need pixels to pay for their way from memory.
    least = max(filters * channels // _WEIGHTS_PER_PATCH, _WINOGRAD_PATCHES)
    how = sliding_of(layer.op)
    if (
        planar
        or prod(how.strides) > 1
        or not (paddings := winograd_paddings(x.dims, shape, how, least))
    ):
        return directly(layer, x, registers, planar=planar)
    panels = _panels(layer.weights, 1, registers)
    transform = op.assign_value((POINTS**2, TAPS), x.dtype, filter_transform().ravel().tolist())
    transformed = op.matmul(transform, op.reshape(panels, (panels.dims[0], TAPS, -1)))
    return op.winograd_convolution(x, panels, _bias(layer), transformed, paddings)


def directly(layer: Layer, x: Value, registers: Registers, *, planar: bool) -> Value:
    """A convolution by the direct method."""
    how, (filters, channels, *window) = sliding_of(layer.op), layer.weights.dims
    if not planar and channels == 1 and filters == how.groups:
        return _depthwise(x, op.reshape(layer.weights, (filters, *window)), _bias(layer), how)
    if not planar and filters == 1 and channels > MOST_PLANES:
        # One filter would fill one lane of each vector, but its channels fill them all.
        zeros = op.full((channels,), 0, x.dtype)
        parts = _depthwise(x, op.reshape(layer.weights, (channels, *window)), zeros, how)
        return op.sum(parts, (3,), x.dtype, True) + _bias(layer)
    panels = _panels(layer.weights, how.groups, registers)
    return op.packed_convolution(x, panels, _bias(layer), *how, planar)


def winograd_paddings(x: Shape, filter: Shape, how: Sliding, least_patches: int) -> Ints | None:
    """For a channels-last input of this shape. None if the method does not suit: its transforms
    need channels to pay off, and its patches must be full enough to save products."""
    (filters, channels, *window), stride = filter, how.strides[0]
    if window != [3, 3] or prod((*how.dilations, how.groups)) != 1 or not allows_winograd():
        return None
    if tuple(how.strides) not in _WINOGRAD_FILL:
        return None
    if how.same and stride > 1 and has_symbols(x[1:3]):
        return None
    (samples, *sizes, _), paddings = map(hint, x), how.paddings
    if how.same:
        paddings = [n for size in sizes for n in same_padding(size, 3, stride)]
    axes = slides(sizes, window, how.strides, [*map(hint, paddings)], how.dilations)
    patches = samples * prod(-(-axis.places // RESULTS) for axis in axes)
    is_full = samples * prod(counts(axes)) >= _WINOGRAD_FILL[stride, stride] * patches * RESULTS**2
    is_large = min(filters, channels) >= _WINOGRAD_CHANNELS * stride and patches >= least_patches
    return paddings if is_full and is_large else None


def _as_byte(levels: Value, is_valid: Value) -> Value:
    """With the offset, in int32. What is no level fails the check, and so goes to numpy."""
    unsigned = op.cast(select(is_valid, levels + BYTE_OFFSET, -1), dtypes.int32)
    return op.checked_index(unsigned, 256, "level")


def product_of_bytes(layer: Layer, x: Value, registers: Registers) -> Value:
    """The input gets an offset, which the bias takes out again."""
    levels, is_product = layer.weights, is_pointwise(layer)
    levels = reshaped(levels, levels.dims[:2]) if is_product else levels
    is_whole = op.equal(levels, op.round(levels))
    levels = op.cast(_as_byte(levels, is_whole) - BYTE_OFFSET, dtypes.int32)
    totals = op.sum(op.reshape(levels, (levels.dims[0], -1)), (1,), dtypes.int32, True)
    bias = op.reshape(totals, (-1,)) * -BYTE_OFFSET
    *leading, _, width = (panels := _panels(levels, layer.groups, registers)).dims
    fours = op.reshape(op.cast(panels, dtypes.int8), (*leading, -1, BYTES_IN_SUM, width))
    pixels = op.cast(_as_byte(x, op.equal(x, x)), dtypes.uint8)  # Only a NaN is no level there.
    operands = pixels, moved(fours, fours.ndim - 1, fours.ndim - 2)
    if is_product:
        return op.cast(op.byte_matmul(*operands, bias), x.dtype)
    return op.cast(op.byte_convolution(*operands, bias, *sliding_of(layer.op)), x.dtype)


def _depthwise(x: Value, filter: Value, bias: Value, how: Sliding) -> Value:
    turned = op.transpose(filter, (1, 2, 0))
    return op.depthwise_channels_last(x, turned, bias, *how[:3], how.same)
