"""Pooling of any rank, channels first. A window is a box, so the kernels take an axis at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import batch_by_merging
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import sizes_agree
from ..lib.network import along, at_least, in_float32, known, select
from ..lib.primitives import NO_INDEX, added_at, integer, numbers, reshaped, take
from ..lib.sizes import converted, positions, product
from ..lib.summation import total
from ..lib.windows import Pooling, Slide, axis_margins, counts, spatial_size
from ..meta import Ints, Shape, TensorMeta
from ..registry import gradient, kernel, lowering, type_rule
from ..value import IntArray, Sizes, Value, zeros_like


def _pooled_shape(x: Shape, how: Pooling) -> Shape:
    window = how.window
    if len(x) != len(window) + 2:
        raise OpError(f"a window of {len(window)} axes does not suit an input of shape {list(x)}")
    if how.placement != "adaptive":
        return (*x[:2], *counts(how.axes(x[2:])))
    if 0 in x[2:] or any(isinstance(size, int) and size < 1 for size in window):
        sizes = list(map(known, window))
        raise OpError(f"cannot pool an input of shape {list(x)} to the size {sizes}")
    return (*x[:2], *map(known, window))


@type_rule("max_pool", "average_pool")
def pool_type(x: TensorMeta, how: Pooling) -> TensorMeta:
    return TensorMeta(_pooled_shape(x.shape, how), x.dtype)


@type_rule("max_pool_index")
def index_type(x: TensorMeta, how: Pooling) -> TensorMeta:
    return TensorMeta(_pooled_shape(x.shape, how), dtypes.int64)


@type_rule("average_pool_adjoint")
def adjoint_type(y: TensorMeta, size: Ints, how: Pooling) -> TensorMeta:
    return TensorMeta(_unpooled_shape(y.shape, size, how), y.dtype)


def _unpooled_shape(y: Shape, size: Ints, how: Pooling) -> Shape:
    shape = (*y[:2], *map(known, size))
    if not sizes_agree(pooled := _pooled_shape(shape, how), y):
        raise OpError(f"an input of shape {list(shape)} pools to {list(pooled)}, not {list(y)}")
    return shape


_Index = tuple[slice | Array, ...]


@dataclass(frozen=True)
class _Windows:
    """The windows along one axis."""

    axis: int
    size: int
    starts: Array
    ends: Array
    """Both count from the first element, and may lie in the padding."""
    slide: Slide | None
    """None where the windows are not evenly spaced."""

    def members(self) -> Iterator[tuple[_Index, _Index]]:
        """For each offset in a window: the windows that have an element there, and the elements."""
        leading = (slice(None),) * self.axis
        for offset in range(int((self.ends - self.starts).max())):
            elements = self.starts + offset
            (windows,) = np.nonzero((elements >= 0) & (elements < np.minimum(self.ends, self.size)))
            if self.slide is None:
                yield (*leading, windows), (*leading, elements[windows])
            elif windows.size:
                first, last = windows[0], windows[-1]
                evenly = slice(elements[first], elements[last] + 1, self.slide.stride)
                yield (*leading, slice(first, last + 1)), (*leading, evenly)

    def reduce(self, x: Array, combine: np.ufunc, identity: float) -> Array:
        if len(self.starts) == 1:
            inside = x[(slice(None),) * self.axis + (slice(max(self.ends[0], 0)),)]
            if combine is np.add:
                return total(inside, (self.axis,), True)
            return combine.reduce(inside, self.axis, keepdims=True, initial=identity)
        out = self.filled(x, len(self.starts), identity)
        for windows, elements in self.members():
            part = out[windows]
            combine(part, x[elements], out=part)
            if self.slide is None:
                out[windows] = part
        return out

    def filled(self, like: Array, length: int, number: float) -> Array:
        shape = (*like.shape[: self.axis], length, *like.shape[self.axis + 1 :])
        return np.full(shape, number, like.dtype)

    def lengths(self, exclusive: bool) -> Array:
        if exclusive or self.slide is None:
            return np.clip(self.ends, 0, self.size) - np.clip(self.starts, 0, self.size)
        # As in Paddle, the padding that counts after the input is as long as that before it.
        return np.minimum(self.ends, self.size + self.slide.before) - self.starts


def _windows(x: Shape, how: Pooling) -> list[_Windows]:
    found = []
    pooled = _pooled_shape(x, how)
    fixed = None if how.placement == "adaptive" else how.axes(x[2:])
    for axis in range(2, len(x)):
        size, count, places = x[axis], pooled[axis], np.arange(pooled[axis])
        if fixed is not None:
            slide = fixed[axis - 2]
            starts = places * slide.stride - slide.before
            ends = starts + slide.window
        else:
            starts, ends = places * size // count, -(-(places + 1) * size // count)
            step = size // count
            slide = None if size % count else Slide(size, step, step, 1, 0, 0, count)
        found.append(_Windows(axis, size, starts, ends, slide))
    return found


def _areas(axes: list[_Windows], exclusive: bool, like: Array) -> Array:
    """What each sum is divided by. A window that holds nothing has the average 0."""
    areas = np.ones((), like.dtype)
    for windows in axes:
        areas = areas[..., None] * np.maximum(windows.lengths(exclusive), 1).astype(like.dtype)
    return areas


@kernel("max_pool")
@in_float32
def max_pool(x: Array, how: Pooling) -> Array:
    for windows in _windows(x.shape, how):
        x = windows.reduce(x, np.maximum, -np.inf)
    return x


@kernel("max_pool_index")
@in_float32
def max_pool_index(x: Array, how: Pooling) -> Array:
    axes = _windows(x.shape, how)
    index = np.broadcast_to(np.arange(np.prod(x.shape[2:])).reshape(x.shape[2:]), x.shape)
    for windows in reversed(axes):
        peaks = windows.reduce(x, np.maximum, -np.inf)
        found = windows.filled(index, len(windows.starts), -1)
        for places, elements in reversed(list(windows.members())):
            candidates = x[elements]
            is_peak = (candidates == peaks[places]) | np.isnan(candidates)
            # Arithmetic is several times faster than `where` on a mask without a pattern.
            found[places] += (index[elements] - found[places]) * is_peak
        x, index = peaks, found
    return index


@lowering("max_pool_index", promotes=(0,))
def max_pool_index_lowering(out: TensorMeta, x: Value, how: Pooling) -> Value:
    sizes = spatial_size(x)
    index = op.expand_as(reshaped(positions(product(sizes)), sizes), x)
    for windows in reversed(list(pooling_axes(sizes, how))):
        inner, members = (windows.axis + 1,), windows.members(x, -np.inf)
        places, none = windows.members(index, -1), integer(NO_INDEX)
        is_peak = op.equal(members, op.max(members, inner, True)) | op.isnan(members)
        attains = is_peak & (places >= 0)
        x, first = op.max(members, inner), op.min(op.where(attains, places, none), inner)
        index = select(first < none, first, -1)
    return index


@kernel("average_pool")
@in_float32
def average_pool(x: Array, how: Pooling, exclusive: bool) -> Array:
    axes = _windows(x.shape, how)
    for windows in axes:
        x = windows.reduce(x, np.add, 0)
    return x / _areas(axes, exclusive, x)


@kernel("average_pool_adjoint")
@in_float32
def average_pool_adjoint(y: Array, size: Ints, how: Pooling, exclusive: bool) -> Array:
    axes = _windows(_unpooled_shape(y.shape, size, how), how)
    y = y / _areas(axes, exclusive, y)
    for windows in reversed(axes):
        spread = windows.filled(y, windows.size, 0)
        for places, elements in windows.members():
            if windows.slide is None:
                np.add.at(spread, elements, y[places])  # type: ignore[arg-type]
            else:
                spread[elements] += y[places]
        y = spread
    return y


def unpool(x: Value, index: Value, y: Value) -> Value:
    """Zeros like `x`, with each element of `y` added at its `index` in its channel."""
    zeros, index, y = (op.flatten(value, 2, -1) for value in (zeros_like(x), index, y))
    spread = op.put_along_axis(zeros, at_least(index, 0), select(index >= 0, y, 0), 2, "add")
    return op.reshape(spread, x.extents())


@gradient("max_pool", "x")
def max_pool_grad(x: Value, out_grad: Value, how: Pooling) -> Value:
    return unpool(x, op.max_pool_index(x, *how), out_grad)


class PoolingAxis(NamedTuple):
    """The windows of a pooling along one axis."""

    axis: int
    sources: Value
    """By window and offset. It is within the axis even where `counts` is false."""
    counts: Value
    lengths: Value
    """What an average divides by."""

    def members(self, x: Value, outside: float) -> Value:
        taken = take(x, self.sources, self.axis)
        return select(along(self.counts, self.axis, taken.ndim), taken, outside)

    def averaged(self, total: Value) -> Value:
        return total / along(converted(self.lengths, total.dtype), self.axis, total.ndim)


def pooling_axes(sizes: Sizes, how: Pooling, exclusive: bool = True) -> Iterator[PoolingAxis]:
    for axis, (size, length) in enumerate(zip(map(integer, sizes), numbers(how.window))):
        before = 0
        if how.placement == "adaptive":
            places = positions(length)
            starts, ends = places * size // length, ((places + 1) * size + (length - 1)) // length
            length = op.max(ends - starts)
        else:
            stride, pads = how.strides[axis], how.paddings[2 * axis :]
            before, after = axis_margins(size, length, stride, pads, how.placement == "same")
            room = size + before + after - length + (stride - 1 if how.placement == "ceil" else 0)
            starts = positions(room // stride + 1) * stride - before
            ends = starts + length
        index, last = op.unsqueeze(starts, (1,)) + positions(length), op.minimum(ends, size)
        counts = (index >= 0) & (index < op.unsqueeze(last, (1,)))
        # As in Paddle, the padding that counts after the input is as long as that before it.
        lengths = (
            last - at_least(starts, 0) if exclusive else op.minimum(ends, size + before) - starts
        )
        yield PoolingAxis(axis + 2, select(counts, index, 0), counts, at_least(lengths, 1))


@lowering("max_pool", promotes=(0,))
def max_pool_lowering(out: TensorMeta, x: Value, how: Pooling) -> Value:
    for windows in pooling_axes(spatial_size(x), how):
        x = op.max(windows.members(x, -np.inf), (windows.axis + 1,))
    return x


@gradient("average_pool", "x")
def average_pool_grad(x: Value, out_grad: Value, how: Pooling, exclusive: bool) -> Value:
    return op.average_pool_adjoint(out_grad, spatial_size(x), *how, exclusive)


@lowering("average_pool", promotes=(0,))
def average_pool_lowering(out: TensorMeta, x: Value, how: Pooling, exclusive: bool) -> Value:
    for windows in pooling_axes(spatial_size(x), how, exclusive):
        x = windows.averaged(op.sum(windows.members(x, 0), (windows.axis + 1,)))
    return x


@gradient("average_pool_adjoint", "y")
def average_pool_adjoint_grad(out_grad: Value, how: Pooling, exclusive: bool) -> Value:
    return op.average_pool(out_grad, *how, exclusive)


@lowering("average_pool_adjoint", promotes=(0,))
def average_pool_adjoint_lowering(
    out: TensorMeta, y: Value, size: IntArray, how: Pooling, exclusive: bool
) -> Value:
    sizes = numbers(size)
    for windows, length in zip(pooling_axes(sizes, how, exclusive), sizes):
        axis = windows.axis
        shares = op.unsqueeze(windows.averaged(y), (axis + 1,))
        shares = select(along(windows.counts, axis, shares.ndim), shares, 0)
        places = op.reshape(windows.sources, (-1,))
        y = added_at(places, op.flatten(shares, axis, axis + 1), axis, length)
    return y


batch_by_merging("max_pool", "max_pool_index", "average_pool", "average_pool_adjoint")
