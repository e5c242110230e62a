"""Pooling of any rank, channels first. A window is a box, so the kernels take an axis at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.network import at_least, in_float32, known, select, sizes_agree
from ..lib.summation import total
from ..lib.windows import Slide, counts, slides
from ..meta import Shape, TensorMeta
from ..registry import gradient, kernel, type_rule
from ..value import IntArray, Value, zeros_like
from .convolution import spatial_size

Ints = Sequence[int]


def _slides(sizes: Shape, window: Ints, strides: Ints, paddings: Ints, how: str) -> list[Slide]:
    return slides(sizes, tuple(map(known, window)), strides, paddings, (1,) * len(sizes), how)


def _pooled_shape(x: Shape, window: Ints, strides: Ints, paddings: Ints, placement: str) -> Shape:
    """With adaptive placement, `window` is the size of the result."""
    if len(x) != len(window) + 2:
        raise OpError(f"a window of {len(window)} axes does not suit an input of shape {list(x)}")
    if placement != "adaptive":
        return (*x[:2], *counts(_slides(x[2:], window, strides, paddings, placement)))
    if 0 in x[2:] or any(isinstance(size, int) and size < 1 for size in window):
        sizes = list(map(known, window))
        raise OpError(f"cannot pool an input of shape {list(x)} to the size {sizes}")
    return (*x[:2], *map(known, window))


@type_rule("max_pool", "average_pool")
def pool_type(x: TensorMeta, *attributes: Any) -> TensorMeta:
    return TensorMeta(_pooled_shape(x.shape, *attributes[:4]), x.dtype)


@type_rule("max_pool_index")
def index_type(x: TensorMeta, *attributes: Any) -> TensorMeta:
    return TensorMeta(_pooled_shape(x.shape, *attributes), dtypes.int64)


@type_rule("average_pool_adjoint")
def adjoint_type(y: TensorMeta, size: Ints, *attributes: Any) -> TensorMeta:
    return TensorMeta(_unpooled_shape(y.shape, size, *attributes[:4]), y.dtype)


def _unpooled_shape(y: Shape, size: Ints, *attributes: Any) -> Shape:
    shape = (*y[:2], *map(known, size))
    if not sizes_agree(pooled := _pooled_shape(shape, *attributes), y):
        raise OpError(f"an input of shape {list(shape)} pools to {list(pooled)}, not {list(y)}")
    return shape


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

    def members(self) -> Iterator[tuple[Any, Any]]:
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


def _windows(x: Shape, window: Ints, strides: Ints, paddings: Ints, how: str) -> list[_Windows]:
    found = []
    pooled = _pooled_shape(x, window, strides, paddings, how)
    fixed = None if how == "adaptive" else _slides(x[2:], window, strides, paddings, how)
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
def max_pool(x: Array, *attributes: Any) -> Array:
    for windows in _windows(x.shape, *attributes):
        x = windows.reduce(x, np.maximum, -np.inf)
    return x


@kernel("max_pool_index")
@in_float32
def max_pool_index(x: Array, *attributes: Any) -> Array:
    axes = _windows(x.shape, *attributes)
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


@kernel("average_pool")
@in_float32
def average_pool(x: Array, *attributes: Any) -> Array:
    *placing, exclusive = attributes
    axes = _windows(x.shape, *placing)
    for windows in axes:
        x = windows.reduce(x, np.add, 0)
    return x / _areas(axes, exclusive, x)


@kernel("average_pool_adjoint")
@in_float32
def average_pool_adjoint(y: Array, size: Ints, *attributes: Any) -> Array:
    *placing, exclusive = attributes
    axes = _windows(_unpooled_shape(y.shape, size, *placing), *placing)
    y = y / _areas(axes, exclusive, y)
    for windows in reversed(axes):
        spread = windows.filled(y, windows.size, 0)
        for places, elements in windows.members():
            if windows.slide is None:
                np.add.at(spread, elements, y[places])
            else:
                spread[elements] += y[places]
        y = spread
    return y


def unpool(x: Value, index: Value, y: Value) -> Value:
    """Zeros like `x`, with each element of `y` added at its `index` in its channel."""
    zeros, index, y = (op.flatten(value, 2, -1) for value in (zeros_like(x), index, y))
    spread = op.put_along_axis(zeros, at_least(index, 0), select(index >= 0, y, 0), 2, "add")
    return op.reshape(spread, x.extents())


# fmt: off
@gradient("max_pool", "x")
def max_pool_grad(
    x: Value, out_grad: Value, window: IntArray, strides: Ints, paddings: Ints, placement: str,
) -> Value:
    return unpool(x, op.max_pool_index(x, window, strides, paddings, placement), out_grad)


@gradient("average_pool", "x")
def average_pool_grad(
    x: Value, out_grad: Value,
    window: IntArray, strides: Ints, paddings: Ints, placement: str, exclusive: bool,
) -> Value:
    attributes = window, strides, paddings, placement, exclusive
    return op.average_pool_adjoint(out_grad, spatial_size(x), *attributes)


@gradient("average_pool_adjoint", "y")
def average_pool_adjoint_grad(
    out_grad: Value,
    window: IntArray, strides: Ints, paddings: Ints, placement: str, exclusive: bool,
) -> Value:
    return op.average_pool(out_grad, window, strides, paddings, placement, exclusive)
# fmt: on
