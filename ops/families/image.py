"""Ops that move pixels without changing them: padding, windows as columns, and shuffles."""

import math
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import Batch, batch_by_merging
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank
from ..lib.network import (
    at_least,
    at_most,
    from_channels_first,
    has_channels_last,
    in_float32,
    static,
    to_channels_first,
)
from ..lib.primitives import padded, reshaped, scattered
from ..lib.sizes import as_tensor, converted, interleaved, positions, product, size_of
from ..lib.windows import (
    Slide,
    add_patches,
    counts,
    gathered_patches,
    interior,
    padded_zeros,
    patches,
    slides,
    spatial_size,
    window_taps,
)
from ..meta import DYNAMIC, UNKNOWN, Ints, Shape, Shaped, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..symbolic import smaller
from ..value import IntArray, Number, Scalar, Size, Value


def _padded_shape(shape: Shape, paddings: Ints) -> Shape:
    if len(paddings) != 2 * len(shape):
        raise OpError(f"shape {list(shape)} takes {2 * len(shape)} paddings, not {len(paddings)}")
    padded = []
    for size, before, after in zip(shape, paddings[::2], paddings[1::2]):
        if size == DYNAMIC or before is UNKNOWN or after is UNKNOWN:
            padded.append(DYNAMIC)
        elif size + smaller(before, 0) + smaller(after, 0) < 0:
            raise OpError(f"paddings of {before} and {after} crop more than the size, {size}")
        else:
            padded.append(before + size + after)
    return tuple(padded)


@type_rule("pad")
def pad_type(x: TensorMeta, paddings: Ints, pad_value: Number) -> TensorMeta:
    return TensorMeta(_padded_shape(x.shape, paddings), x.dtype)


def _trimmed(x: Array, amounts: Ints) -> Array:
    ends = zip(x.shape, amounts[::2], amounts[1::2])
    return x[(..., *(slice(max(before, 0), size - max(after, 0)) for size, before, after in ends))]


@kernel("pad")
def pad(x: Array, paddings: Ints, pad_value: Number) -> Array:
    out = np.full(_padded_shape(x.shape, paddings), np.asarray(pad_value).astype(x.dtype))
    _trimmed(out, paddings)[...] = _trimmed(x, [-amount for amount in paddings])
    return out


@gradient("pad", "x")
def pad_grad(out_grad: Value, paddings: Ints) -> Value:
    return op.pad(out_grad, tuple(-amount for amount in paddings), 0)


@lowering("pad")
def pad_lowering(out: TensorMeta, x: Value, paddings: Ints, fill: Scalar) -> Value:
    return padded(x, paddings[::2], paddings[1::2], fill)


def _paddings_by_axis(
    x: TensorMeta | Value, paddings: Ints, mode: str, data_format: str
) -> tuple[int, ...]:
    require_rank("x", x, 5)
    require_choice("mode", mode, ("constant", "reflect", "replicate", "circular"))
    if len(paddings) != 6:
        raise OpError(f"'paddings' must have 6 numbers, not {len(paddings)}")
    spatial = (*paddings[4:], *paddings[2:4], *paddings[:2])
    return (0, 0, *spatial, 0, 0) if has_channels_last(data_format) else (0, 0, 0, 0, *spatial)


@type_rule("pad3d")
def pad3d_type(
    x: TensorMeta, paddings: Ints, mode: str, pad_value: float, data_format: str
) -> TensorMeta:
    paddings = (UNKNOWN,) * 6 if paddings is UNKNOWN else paddings
    return pad_type(x, _paddings_by_axis(x, paddings, mode, data_format), pad_value)


@composite("pad3d")
def pad3d(x: Value, paddings: IntArray, mode: str, pad_value: float, data_format: str) -> Value:
    amounts = _paddings_by_axis(x, static(paddings), mode, data_format)
    if mode == "constant" or not any(amounts):
        return op.pad(x, amounts, pad_value)
    _padded_shape(x.dims, amounts)
    for axis, (before, after) in enumerate(zip(amounts[::2], amounts[1::2])):
        if before or after:
            x = op.index_select(x, _sources(x.extent(axis), before, after, mode), axis)
    return x


def _sources(size: Size, before: int, after: int, mode: str) -> Value:
    """For each element of a padded axis, the one that it copies."""
    if mode == "reflect":
        (size,) = static([size])
        if max(before, after) >= size:
            raise OpError(f"cannot reflect {max(before, after)} elements of an axis of size {size}")
    elif size == 0:
        raise OpError(f"cannot pad an empty axis in {mode} mode")
    places, last = positions(size + (before + after)) - before, as_tensor(size - 1, dtypes.int64)
    if mode == "reflect":
        return last - op.abs(last - op.abs(places))
    return places % size if mode == "circular" else at_most(at_least(places, 0), last)


class _Unfolding(NamedTuple):
    kernel_sizes: Ints
    strides: Ints
    paddings: Ints
    """Top, left, bottom, right."""
    dilations: Ints

    def axes(self, size: Shape) -> list[Slide]:
        if len(pads := self.paddings) != 4 or len(size) != 2:
            raise OpError(f"expected 2 sizes and 4 paddings, not {list(size)} and {list(pads)}")
        pairs = interleaved(pads[:2], pads[2:])
        return slides(size, self.kernel_sizes, self.strides, pairs, self.dilations)


@type_rule("unfold")
def unfold_type(x: Shaped, how: _Unfolding) -> TensorMeta:
    require_rank("x", x, 4)
    depth, places = size_of((x.shape[1], *how.kernel_sizes)), counts(how.axes(x.shape[2:]))
    return TensorMeta((x.shape[0], depth, size_of(places)), x.dtype)


@kernel("unfold")
def unfold(x: Array, how: _Unfolding) -> Array:
    shape = unfold_type(x, how).shape
    return patches(x, how.axes(x.shape[2:])).copy().reshape(shape)


@gradient("unfold", "x")
def unfold_grad(x: Value, out_grad: Value, how: _Unfolding) -> Value:
    return op.fold(out_grad, static(spatial_size(x)), *how)


@lowering("unfold")
def unfold_lowering(out: TensorMeta, x: Value, how: _Unfolding) -> Value:
    x = padded(x, how.paddings[:2], how.paddings[2:])
    patches = gathered_patches(x, how.kernel_sizes, how.strides, how.dilations)
    sizes = patches.extents()
    return reshaped(patches, (sizes[0], product(sizes[1:4]), product(sizes[4:])))


@type_rule("fold")
def fold_type(x: Shaped, size: Shape, how: _Unfolding) -> TensorMeta:
    require_rank("x", x, 3)
    batch, depth, columns = x.shape
    places, area = math.prod(counts(how.axes(size))), math.prod(how.kernel_sizes)
    if (depth != DYNAMIC and depth % area) or columns not in (places, DYNAMIC):
        raise OpError(f"shape {list(x.shape)} does not hold {places} windows of {area} pixels")
    return TensorMeta((batch, DYNAMIC if depth == DYNAMIC else depth // area, *size), x.dtype)


@kernel("fold")
@in_float32
def fold(x: Array, size: Shape, how: _Unfolding) -> Array:
    leading, axes = fold_type(x, size, how).shape[:2], how.axes(size)
    out = padded_zeros(leading, axes, x)
    add_patches(out, x.reshape(*leading, *how.kernel_sizes, *counts(axes)), axes)
    return np.ascontiguousarray(interior(out, axes))


@lowering("fold", promotes=(0,))
def fold_lowering(out: TensorMeta, x: Value, size: Ints, how: _Unfolding) -> Value:
    before, after = how.paddings[:2], how.paddings[2:]
    whole = list(map(sum, zip(size, before, after)))
    rows, columns = map(window_taps, whole, how.kernel_sizes, how.strides, how.dilations)
    index = op.unsqueeze(rows * whole[1], (1, 3)) + op.unsqueeze(columns, (0, 2))
    leading = x.extent(0), x.extent(1) // math.prod(how.kernel_sizes)
    parts = reshaped(x, (*leading, product(index.dims)))
    zeros = op.full((*leading, product(whole)), 0, x.dtype)
    summed = scattered(zeros, op.reshape(index, (-1,)), parts, "add", 2)
    return padded(reshaped(summed, (*leading, *whole)), [-n for n in before], [-n for n in after])


def _divided(size: Size, factor: int, what: str) -> Size:
    if factor < 1 or (isinstance(size, int) and size % factor):
        raise OpError(f"the {what} must be a multiple of the positive number {factor}")
    return size // factor


def _image(x: Value, data_format: str) -> Value:
    require_rank("x", x, 4)
    return to_channels_first(x, data_format)


def _regrouped(x: Value, split: IntArray, order: Ints, shape: IntArray, data_format: str) -> Value:
    moved = op.transpose(op.reshape(x, split), order)
    return from_channels_first(op.reshape(moved, shape), data_format)


@composite("pixel_shuffle")
def pixel_shuffle(x: Value, factor: int, data_format: str) -> Value:
    x = _image(x, data_format)
    n, c, h, w = x.extents()
    c = _divided(c, factor * abs(factor), "number of channels")
    split, shape = (n, c, factor, factor, h, w), (n, c, h * factor, w * factor)
    return _regrouped(x, split, (0, 1, 4, 2, 5, 3), shape, data_format)


@composite("pixel_unshuffle")
def pixel_unshuffle(x: Value, factor: int, data_format: str) -> Value:
    x = _image(x, data_format)
    n, c, h, w = x.extents()
    h, w = _divided(h, factor, "height"), _divided(w, factor, "width")
    split, shape = (n, c, h, factor, w, factor), (n, c * factor**2, h, w)
    return _regrouped(x, split, (0, 1, 3, 5, 2, 4), shape, data_format)


@composite("channel_shuffle")
def channel_shuffle(x: Value, groups: int, data_format: str, inverse: bool = False) -> Value:
    x = _image(x, data_format)
    n, c, h, w = x.extents()
    members = _divided(c, groups, "number of channels")
    split = (n, members, groups, h, w) if inverse else (n, groups, members, h, w)
    return _regrouped(x, split, (0, 2, 1, 3, 4), (n, c, h, w), data_format)


@gradient("channel_shuffle", "x")
def channel_shuffle_grad(out_grad: Value, groups: int, data_format: str) -> Value:
    return channel_shuffle(out_grad, groups, data_format, inverse=True)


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


batch_by_merging("unfold", "fold")


@batching("pad")
def pad_batching(batch: Batch, *, paddings: Ints) -> Value:
    return batch.call(paddings=(0, 0, *paddings))
