"""Convolution, pooling and resizing. Each works an axis at a time, on a table of indices."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.convolution import spatial_size
from xdsl_pir.ops.families.interpolation import cubic_weights
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, equals, select
from xdsl_pir.ops.lib.sizes import as_tensor, axis_of, converted, positions, product
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

from ..target import Ints, target
from .indexing import scattered
from .table import NO_INDEX, along, integer, numbers, padded, plain, reshaped, rule, take


def _margins(size: Any, span: Any, stride: int, pads: Ints, same: bool) -> tuple[Any, Any]:
    if not same:
        return pads[0], pads[1]
    total = at_least(((integer(size) + (stride - 1)) // stride - 1) * stride + span - size, 0)
    return plain(total // 2), plain(total - total // 2)


def margins(sizes: Any, window: Any, strides: Ints, pads: Ints, dilations: Ints, same: bool) -> Any:
    """The paddings before each axis, and those after."""
    spans = [(length - 1) * dilation + 1 for length, dilation in zip(window, dilations)]
    each = zip(sizes, spans, strides, zip(pads[::2], pads[1::2]))
    return tuple(zip(*(_margins(*axis, same) for axis in each)))


def _taps(size: Any, window: Any, stride: int, dilation: int) -> Value:
    """For each offset in a window and each place of it, the index in a padded axis."""
    count = (size - (window - 1) * dilation - 1) // stride + 1
    return op.unsqueeze(positions(window) * dilation, (1,)) + positions(count) * stride


def _patches(x: Value, window: Sequence[Any], strides: Ints, dilations: Ints) -> Value:
    """[sample, channel, offset in the window..., place...] of a padded x."""
    for axis, *sliding in reversed(list(zip(range(2, x.ndim), window, strides, dilations))):
        x = take(x, _taps(x.extent(axis), *sliding), axis)
    return op.transpose(x, (0, 1, *range(2, x.ndim, 2), *range(3, x.ndim, 2)))


@rule("convolution", computes=(0, 1))
def _convolution(out: TensorMeta, x: Value, filter: Value, *attributes: Any) -> Value:
    strides, pads, dilations, groups, same = attributes
    window = spatial_size(filter)
    before, after = margins(spatial_size(x), window, strides, pads, dilations, same)
    if all(isinstance(amount, int) for amount in (*before, *after)):
        pads = [amount for pair in zip(before, after) for amount in pair]
        whole = target().convolution(out, x, filter, strides, pads, dilations, groups)
        if whole is not NotImplemented:
            return whole
    else:
        x, pads = padded(x, before, after), [0] * len(pads)
        return op.convolution(x, filter, strides, pads, dilations, groups, False)
    patches = _patches(padded(x, before, after), window, strides, dilations)
    places, depth = patches.extents()[x.ndim :], product(filter.extents()[1:])
    columns = reshaped(patches, (x.extent(0), groups, depth, product(places)))
    weights = reshaped(filter, (groups, filter.extent(0) // groups, depth))
    return reshaped(op.matmul(weights, columns), (x.extent(0), filter.extent(0), *places))


def swapped_channels(filter: Value, groups: int) -> Value:
    """[group and a, b, ...] as [group and b, a, ...]."""
    outer, inner, *window = filter.extents()
    apart = reshaped(filter, (groups, outer // groups, inner, *window))
    swapped = op.transpose(apart, (0, 2, 1, *range(3, apart.ndim)))
    return reshaped(swapped, (groups * inner, outer // groups, *window))


def spread_margins(y: Value, window: Any, size: Any, *attributes: Any) -> tuple[Any, Any]:
    """What makes the input's size of all that the windows of the result `y` cover."""
    strides, pads, dilations, _, same = attributes
    before, _ = margins(size, window, strides, pads, dilations, same)
    each = zip(spatial_size(y), strides, window, dilations)
    covered = [(count - 1) * stride + (length - 1) * gap + 1 for count, stride, length, gap in each]
    return [-n for n in before], [plain(n + a - c) for n, a, c in zip(size, before, covered)]


@rule("convolution_input_adjoint", computes=(0, 1))
def _input_adjoint(out: TensorMeta, y: Value, filter: Value, size: Any, *attributes: Any) -> Value:
    """A convolution by the mirrored filter, of y with zeros between its elements."""
    strides, _, dilations, groups, _ = attributes
    window, axes = spatial_size(filter), range(2, y.ndim)
    edges = spread_margins(y, window, numbers(size), *attributes)
    for axis, stride in zip(axes, strides):
        if stride > 1:
            places = positions((y.extent(axis) - 1) * stride + 1)
            is_element = along(equals(places % stride, 0), axis, y.ndim)
            y = select(is_element, take(y, places // stride, axis), 0)
    reach = [(length - 1) * dilation for length, dilation in zip(window, dilations)]
    y = padded(y, *([a + b for a, b in zip(reach, side)] for side in edges))
    mirrored = op.flip(swapped_channels(filter, groups), tuple(axes))
    return op.convolution(
        y, mirrored, (1,) * len(axes), (0, 0) * len(axes), dilations, groups, False
    )


@rule("convolution_filter_adjoint", computes=(0, 1))
def _filter_adjoint(out: TensorMeta, x: Value, y: Value, size: Any, *attributes: Any) -> Value:
    """A convolution over the batch, with y for a filter, and strides and dilations exchanged."""
    strides, pads, dilations, groups, same = attributes
    window, axes = numbers(size), range(2, x.ndim)
    x = padded(x, *margins(spatial_size(x), window, strides, pads, dilations, same))
    batch, channels, *sizes = x.extents()
    apart = reshaped(x, (batch, groups, channels // groups, *sizes))
    turned = op.transpose(apart, (2, 1, 0, *range(3, apart.ndim)))
    x = reshaped(turned, (channels // groups, groups * batch, *sizes))
    y, none = op.transpose(y, (1, 0, *axes)), (0,) * len(axes)
    whole = op.convolution(x, y, dilations, none * 2, strides, groups, False)
    return op.transpose(op.slice(whole, tuple(axes), none, tuple(window)), (1, 0, *axes))


@rule("unfold")
def _unfold(
    out: TensorMeta, x: Value, window: Ints, strides: Ints, pads: Ints, gaps: Ints
) -> Value:
    patches = _patches(padded(x, pads[:2], pads[2:]), window, strides, gaps)
    sizes = patches.extents()
    return reshaped(patches, (sizes[0], product(sizes[1:4]), product(sizes[4:])))


@rule("fold", computes=(0,))
def _fold(out: TensorMeta, x: Value, size: Ints, window: Ints, *placing: Ints) -> Value:
    strides, pads, dilations = placing
    whole = [n + before + after for n, before, after in zip(size, pads[:2], pads[2:])]
    rows, columns = map(_taps, whole, window, strides, dilations)
    index = op.unsqueeze(rows * whole[1], (1, 3)) + op.unsqueeze(columns, (0, 2))
    leading = x.extent(0), x.extent(1) // math.prod(window)
    parts = reshaped(x, (*leading, product(index.dims)))
    zeros = op.full((*leading, product(whole)), 0, x.dtype)
    summed = reshaped(
        scattered(zeros, op.reshape(index, (-1,)), parts, "add", 2), (*leading, *whole)
    )
    return padded(summed, [-n for n in pads[:2]], [-n for n in pads[2:]])


class Windows(NamedTuple):
    """The windows of a pooling along one axis."""

    axis: int
    sources: Value
    """By window and offset. It is within the axis even where `counts` is false."""
    counts: Value
    lengths: Value
    """What an average divides by."""

    def members(self, x: Value, outside: Any) -> Value:
        taken = take(x, self.sources, self.axis)
        return select(along(self.counts, self.axis, taken.ndim), taken, outside)

    def averaged(self, total: Value) -> Value:
        return total / along(converted(self.lengths, total.dtype), self.axis, total.ndim)


def windows_of(
    sizes: Any, window: Any, strides: Ints, pads: Ints, placement: str, exclusive: bool = True
) -> Iterator[Windows]:
    for axis, (size, length) in enumerate(zip(map(integer, sizes), numbers(window))):
        before = 0
        if placement == "adaptive":
            places = positions(length)
            starts, ends = places * size // length, ((places + 1) * size + (length - 1)) // length
            length = op.max(ends - starts)
        else:
            stride = strides[axis]
            before, after = _margins(size, length, stride, pads[2 * axis :], placement == "same")
            room = size + before + after - length + (stride - 1 if placement == "ceil" else 0)
            starts = positions(room // stride + 1) * stride - before
            ends = starts + length
        index, last = op.unsqueeze(starts, (1,)) + positions(length), op.minimum(ends, size)
        counts = (index >= 0) & (index < op.unsqueeze(last, (1,)))
        # As in Paddle, the padding that counts after the input is as long as that before it.
        lengths = (
            last - at_least(starts, 0) if exclusive else op.minimum(ends, size + before) - starts
        )
        yield Windows(axis + 2, select(counts, index, 0), counts, at_least(lengths, 1))


@rule("max_pool", computes=(0,))
def _max_pool(out: TensorMeta, x: Value, *attributes: Any) -> Value:
    for windows in windows_of(spatial_size(x), *attributes):
        x = op.max(windows.members(x, -float("inf")), (windows.axis + 1,))
    return x


@rule("max_pool_index", computes=(0,))
def _max_pool_index(out: TensorMeta, x: Value, *attributes: Any) -> Value:
    sizes = spatial_size(x)
    index = op.expand_as(reshaped(positions(product(sizes)), sizes), x)
    for windows in reversed(list(windows_of(sizes, *attributes))):
        inner, members = (windows.axis + 1,), windows.members(x, -float("inf"))
        places, none = windows.members(index, -1), integer(NO_INDEX)
        attains = (op.equal(members, op.max(members, inner, True)) | op.isnan(members)) & (
            places >= 0
        )
        x, first = op.max(members, inner), op.min(op.where(attains, places, none), inner)
        index = select(first < none, first, -1)
    return index


@rule("average_pool", computes=(0,))
def _average_pool(out: TensorMeta, x: Value, *attributes: Any) -> Value:
    for windows in windows_of(spatial_size(x), *attributes):
        x = windows.averaged(op.sum(windows.members(x, 0), (windows.axis + 1,)))
    return x


@rule("average_pool_adjoint", computes=(0,))
def _average_pool_adjoint(out: TensorMeta, y: Value, size: Any, *attributes: Any) -> Value:
    sizes = numbers(size)
    for windows, length in zip(windows_of(sizes, *attributes), sizes):
        axis = windows.axis
        shares = op.unsqueeze(windows.averaged(y), (axis + 1,))
        shares = select(along(windows.counts, axis, shares.ndim), shares, 0)
        y = _added(
            op.reshape(windows.sources, (-1,)), op.flatten(shares, axis, axis + 1), axis, length
        )
    return y


def _added(index: Value, parts: Value, axis: int, length: Any) -> Value:
    sizes = parts.extents()
    zeros = op.full((*sizes[:axis], length, *sizes[axis + 1 :]), 0, parts.dtype)
    return scattered(zeros, index, parts, "add", axis)


def _resampling(source: Any, length: Any, scale: Any, method: str, alignment: str) -> list[Any]:
    """As the numpy kernel's `taps_of`, for sizes that may be tensors."""
    dtype = dtypes.float32 if method == "nearest" else dtypes.float64
    size, count, scale = (as_tensor(n, dtypes.float64) for n in (source, length, scale))
    ratio = op.where(scale > 0, 1 / scale, size / count)
    ratio = select(
        equals(count, 1), 0, (size - 1) / (count - 1) if alignment == "corners" else ratio
    )
    offset = 0.5 if alignment == "centers" else 0.0
    places = (converted(positions(length), dtype) + offset) * converted(ratio, dtype) - offset
    last = converted(size - 1, dtype)
    if method == "nearest":
        taps = [(op.floor(places if alignment == "origin" else places + 0.5), None)]
    elif method == "linear":
        places = op.clip(places, 0, last)
        t = places - op.floor(places)
        taps = [(op.floor(places), 1 - t), (op.ceil(places), t)]
    else:
        weights = cubic_weights(places - op.floor(places))
        taps = [(op.floor(places) + shift, each) for shift, each in enumerate(weights, -1)]
    return [(converted(op.clip(index, 0, last), dtypes.int64), each) for index, each in taps]


def _weighted(x: Value, weights: Value | None, axis: int) -> Value:
    return x if weights is None else x * along(converted(weights, x.dtype), axis, x.ndim)


@rule("resample", computes=(0,))
def _resample(out: TensorMeta, x: Value, axis: int, length: Any, *rest: Any) -> Value:
    axis = axis_of(axis, x.ndim)
    taps = _resampling(x.extent(axis), plain(length), *rest)
    return op.add_n([_weighted(take(x, index, axis), weights, axis) for index, weights in taps])


@rule("resample_adjoint", computes=(0,))
def _resample_adjoint(out: TensorMeta, y: Value, axis: int, length: Any, *rest: Any) -> Value:
    axis, length = axis_of(axis, y.ndim), plain(length)
    taps = _resampling(length, y.extent(axis), *rest)
    return op.add_n([_added(index, _weighted(y, each, axis), axis, length) for index, each in taps])
