"""Sliding windows over the trailing axes of a tensor, for convolution, pooling and unfold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..meta import DYNAMIC, Ints, Shape
from ..symbolic import larger
from ..value import Size, Sizes, Value
from .checks import require_choice
from .network import at_least, known
from .primitives import integer, plain, take
from .sizes import positions


class Slide(NamedTuple):
    """How a window moves along one axis of `size` elements, padded `before` and `after`."""

    size: int
    window: int
    stride: int
    dilation: int
    before: int
    after: int
    places: int
    """How many places the window takes."""

    @property
    def padded_size(self) -> int:
        """Covers the last window too, which may overhang the padding."""
        reach = (self.places - 1) * self.stride + (self.window - 1) * self.dilation + 1
        return larger(reach, self.before + self.size + self.after)

    def tap(self, offset: int) -> slice:
        """The element at `offset` of every window, in the padded axis."""
        start = offset * self.dilation
        return slice(start, start + self.places * self.stride, self.stride)


def require_per_axis(name: str, numbers: Sequence[int], rank: int) -> None:
    if len(numbers) != rank or min(numbers, default=1) < 1:
        raise OpError(f"'{name}' must be {rank} positive numbers, not {list(numbers)}")


def same_padding(size: int, span: int, stride: int) -> tuple[int, int]:
    """The least padding that gives a window for each `stride` elements."""
    total = larger((-(-size // stride) - 1) * stride + span - size, 0)
    return total // 2, total - total // 2


def paired_paddings(paddings: Sequence[int], algorithm: str, rank: int) -> tuple[int, ...]:
    """Paddle's `paddings`, one or two for each axis, as two for each. Zeros unless explicit."""
    require_choice("padding_algorithm", algorithm, ("EXPLICIT", "SAME", "VALID"))
    if algorithm != "EXPLICIT":
        return (0,) * (2 * rank)
    if len(paddings) == rank:
        return tuple(amount for amount in paddings for _ in range(2))
    return tuple(paddings)


def slides(
    sizes: Ints,
    window: Ints,
    strides: Ints,
    paddings: Ints,
    dilations: Ints,
    placement: str = "floor",
) -> list[Slide]:
    """`placement` is floor, ceil (keep a last window that overhangs) or same (derive paddings)."""
    rank = len(sizes)
    require_choice("placement", placement, ("floor", "ceil", "same"))
    require_per_axis("strides", strides, rank)
    require_per_axis("dilations", dilations, rank)
    if len(window) != rank or any(length < 1 and length != DYNAMIC for length in window):
        raise OpError(f"the window must have {rank} positive sizes, not {list(window)}")
    if len(paddings) != 2 * rank or min(paddings, default=0) < 0:
        raise OpError(
            f"'paddings' must be one or two amounts from 0 up for each of {rank} axes, "
            f"not {list(paddings)}"
        )
    found = []
    for axis, (size, length, stride, dilation) in enumerate(zip(sizes, window, strides, dilations)):
        before, after = paddings[2 * axis : 2 * axis + 2]
        count = DYNAMIC
        if DYNAMIC not in (size, length):
            span = (length - 1) * dilation + 1
            if placement == "same":
                before, after = same_padding(size, span, stride)
            room = before + size + after - span + (stride - 1 if placement == "ceil" else 0)
            if room < 0:
                raise OpError(
                    f"a window that spans {span} does not fit in spatial axis {axis}, "
                    f"of size {before + size + after} with its padding"
                )
            count = room // stride + 1
        found.append(Slide(size, length, stride, dilation, before, after, count))
    return found


def counts(axes: Sequence[Slide]) -> Shape:
    return tuple(axis.places for axis in axes)


def interior(buffer: Array, axes: Sequence[Slide]) -> Array:
    """The part of a padded array that is not padding."""
    return buffer[(..., *(slice(axis.before, axis.before + axis.size) for axis in axes))]


def padded_zeros(leading: Shape, axes: Sequence[Slide], like: Array) -> Array:
    return np.zeros((*leading, *(axis.padded_size for axis in axes)), like.dtype)


def patches(x: Array, axes: Sequence[Slide]) -> Array:
    """A view of `x`, padded with zeros, as [leading axes..., offset in window..., place...]."""
    leading = x.ndim - len(axes)
    if any(axis.padded_size != axis.size for axis in axes):
        buffer = padded_zeros(x.shape[:leading], axes, x)
        interior(buffer, axes)[...] = x
        x = buffer
    steps = list(zip(axes, x.strides[leading:]))
    return as_strided(
        x,
        (*x.shape[:leading], *(axis.window for axis in axes), *counts(axes)),
        (
            *x.strides[:leading],
            *(axis.dilation * step for axis, step in steps),
            *(axis.stride * step for axis, step in steps),
        ),
        writeable=False,
    )


def add_patches(buffer: Array, parts: Array, axes: Sequence[Slide]) -> None:
    """The adjoint of `patches`: add each window into its place in the padded `buffer`."""
    places = (slice(None),) * len(axes)
    for offsets in np.ndindex(*(axis.window for axis in axes)):
        target = buffer[(..., *map(Slide.tap, axes, offsets))]
        target += parts[(..., *offsets, *places)]


def spatial_size(x: Value) -> tuple[Size, ...]:
    return tuple(x.extent(axis) for axis in range(2, x.ndim))


def axis_margins(size: Size, span: Size, stride: int, pads: Ints, same: bool) -> tuple[Size, Size]:
    if not same:
        return pads[0], pads[1]
    total = at_least(((integer(size) + (stride - 1)) // stride - 1) * stride + span - size, 0)
    return plain(total // 2), plain(total - total // 2)


class Sliding(NamedTuple):
    """The attributes of `convolution` and of its adjoints."""

    strides: Ints
    paddings: Ints
    dilations: Ints
    groups: int
    same: bool

    def axes(self, sizes: Ints, window: Ints) -> list[Slide]:
        placement = "same" if self.same else "floor"
        return slides(sizes, window, self.strides, self.paddings, self.dilations, placement)

    def margins(self, sizes: Sizes, window: Sizes) -> tuple[Sizes, Sizes]:
        """The paddings before each axis, and those after."""
        spans = [(length - 1) * gap + 1 for length, gap in zip(window, self.dilations)]
        each = zip(sizes, spans, self.strides, zip(self.paddings[::2], self.paddings[1::2]))
        before, after = zip(*(axis_margins(*axis, self.same) for axis in each))
        return before, after

    def unpadded(self) -> Sliding:
        return self._replace(paddings=(0,) * len(self.paddings), same=False)


class Pooling(NamedTuple):
    """The attributes that all pooling ops have."""

    window: Ints
    """With adaptive placement, the size of the result. It may be computed at run time."""
    strides: Ints
    paddings: Ints
    placement: str

    def axes(self, sizes: Ints) -> list[Slide]:
        window, dilations = tuple(map(known, self.window)), (1,) * len(sizes)
        return slides(sizes, window, self.strides, self.paddings, dilations, self.placement)

    def evenly(self, sizes: Ints) -> Pooling | None:
        """Adaptive pooling that divides its input has a fixed window."""
        pairs = list(zip(sizes, self.window))
        if self.placement != "adaptive" or any(n == DYNAMIC or n % count for n, count in pairs):
            return None
        steps = [size // count for size, count in pairs]
        return Pooling(steps, steps, [0] * 2 * len(steps), "floor")


def window_taps(size: Size, window: Size, stride: int, dilation: int) -> Value:
    """For each offset in a window and each place of it, the index in a padded axis."""
    count = (size - (window - 1) * dilation - 1) // stride + 1
    return op.unsqueeze(positions(window) * dilation, (1,)) + positions(count) * stride


def gathered_patches(x: Value, window: Sizes, strides: Ints, dilations: Ints) -> Value:
    """[sample, channel, offset in the window..., place...] of a padded x."""
    for axis, length, stride, gap in reversed(
        list(zip(range(2, x.ndim), window, strides, dilations))
    ):
        x = take(x, window_taps(x.extent(axis), length, stride, gap), axis)
    return op.transpose(x, (0, 1, *range(2, x.ndim, 2), *range(3, x.ndim, 2)))
