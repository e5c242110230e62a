"""Ops that move pixels without changing them: padding, windows as columns, and shuffles."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.network import (
    at_least,
    at_most,
    from_channels_first,
    has_channels_last,
    in_float32,
    require_choice,
    require_rank,
    static,
    to_channels_first,
)
from ..lib.primitives import padded, reshaped, scattered
from ..lib.sizes import as_tensor, positions, product, size_of
from ..lib.windows import (
    Slide,
    add_patches,
    counts,
    gathered_patches,
    interior,
    padded_zeros,
    patches,
    slides,
    window_taps,
)
from ..meta import DYNAMIC, UNKNOWN, Shape, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Value
from .convolution import spatial_size

Ints = Sequence[int]


def _padded_shape(shape: Shape, paddings: Ints) -> Shape:
    if len(paddings) != 2 * len(shape):
        raise OpError(f"shape {list(shape)} takes {2 * len(shape)} paddings, not {len(paddings)}")
    padded = []
    for size, before, after in zip(shape, paddings[::2], paddings[1::2]):
        if size == DYNAMIC or before is UNKNOWN or after is UNKNOWN:
            padded.append(DYNAMIC)
        elif size + min(before, 0) + min(after, 0) < 0:
            raise OpError(f"paddings of {before} and {after} crop more than the size, {size}")
        else:
            padded.append(before + size + after)
    return tuple(padded)


@type_rule("pad")
def pad_type(x: TensorMeta, paddings: Ints, pad_value: Any) -> TensorMeta:
    return TensorMeta(_padded_shape(x.shape, paddings), x.dtype)


def _trimmed(x: Array, amounts: Ints) -> Array:
    ends = zip(x.shape, amounts[::2], amounts[1::2])
    return x[(..., *(slice(max(before, 0), size - max(after, 0)) for size, before, after in ends))]


@kernel("pad")
def pad(x: Array, paddings: Ints, pad_value: Any) -> Array:
    out = np.full(_padded_shape(x.shape, paddings), np.asarray(pad_value).astype(x.dtype))
    _trimmed(out, paddings)[...] = _trimmed(x, [-amount for amount in paddings])
    return out


@gradient("pad", "x")
def pad_grad(out_grad: Value, paddings: Ints) -> Value:
    return op.pad(out_grad, tuple(-amount for amount in paddings), 0)


@lowering("pad")
def pad_lowering(out: TensorMeta, x: Value, paddings: Ints, fill: Any) -> Value:
    return padded(x, paddings[::2], paddings[1::2], fill)


def _paddings_by_axis(x: Any, paddings: Ints, mode: str, data_format: str) -> tuple[int, ...]:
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


def _sources(size: int | Value, before: int, after: int, mode: str) -> Value:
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


def _unfolding(
    size: Shape, window: Ints, strides: Ints, pads: Ints, dilations: Ints
) -> list[Slide]:
    if len(pads) != 4 or len(size) != 2:
        raise OpError(f"expected 2 sizes and 4 paddings, not {list(size)} and {list(pads)}")
    top, left, bottom, right = pads
    return slides(size, window, strides, (top, bottom, left, right), dilations)


@type_rule("unfold")
def unfold_type(x: TensorMeta | Array, kernel_sizes: Ints, *placing: Ints) -> TensorMeta:
    require_rank("x", x, 4)
    places = counts(_unfolding(x.shape[2:], kernel_sizes, *placing))
    return TensorMeta((x.shape[0], size_of((x.shape[1], *kernel_sizes)), size_of(places)), x.dtype)


@kernel("unfold")
def unfold(x: Array, *attributes: Ints) -> Array:
    shape = unfold_type(x, *attributes).shape
    return patches(x, _unfolding(x.shape[2:], *attributes)).copy().reshape(shape)


@gradient("unfold", "x")
def unfold_grad(
    x: Value, out_grad: Value, kernel_sizes: Ints, strides: Ints, paddings: Ints, dilations: Ints
) -> Value:
    return op.fold(out_grad, static(spatial_size(x)), kernel_sizes, strides, paddings, dilations)


@lowering("unfold")
def unfold_lowering(
    out: TensorMeta, x: Value, window: Ints, strides: Ints, pads: Ints, gaps: Ints
) -> Value:
    patches = gathered_patches(padded(x, pads[:2], pads[2:]), window, strides, gaps)
    sizes = patches.extents()
    return reshaped(patches, (sizes[0], product(sizes[1:4]), product(sizes[4:])))


@type_rule("fold")
def fold_type(x: TensorMeta | Array, size: Shape, kernel_sizes: Ints, *placing: Ints) -> TensorMeta:
    require_rank("x", x, 3)
    batch, depth, columns = x.shape
    places = math.prod(counts(_unfolding(size, kernel_sizes, *placing)))
    area = math.prod(kernel_sizes)
    if (depth != DYNAMIC and depth % area) or columns not in (places, DYNAMIC):
        raise OpError(f"shape {list(x.shape)} does not hold {places} windows of {area} pixels")
    return TensorMeta((batch, DYNAMIC if depth == DYNAMIC else depth // area, *size), x.dtype)


@kernel("fold")
@in_float32
def fold(x: Array, size: Shape, kernel_sizes: Ints, *placing: Ints) -> Array:
    leading = fold_type(x, size, kernel_sizes, *placing).shape[:2]
    axes = _unfolding(size, kernel_sizes, *placing)
    out = padded_zeros(leading, axes, x)
    add_patches(out, x.reshape(*leading, *kernel_sizes, *counts(axes)), axes)
    return np.ascontiguousarray(interior(out, axes))


@lowering("fold", promotes=(0,))
def fold_lowering(
    out: TensorMeta, x: Value, size: Ints, window: Ints, strides: Ints, pads: Ints, dilations: Ints
) -> Value:
    whole = [n + before + after for n, before, after in zip(size, pads[:2], pads[2:])]
    rows, columns = map(window_taps, whole, window, strides, dilations)
    index = op.unsqueeze(rows * whole[1], (1, 3)) + op.unsqueeze(columns, (0, 2))
    leading = x.extent(0), x.extent(1) // math.prod(window)
    parts = reshaped(x, (*leading, product(index.dims)))
    zeros = op.full((*leading, product(whole)), 0, x.dtype)
    summed = reshaped(
        scattered(zeros, op.reshape(index, (-1,)), parts, "add", 2), (*leading, *whole)
    )
    return padded(summed, [-n for n in pads[:2]], [-n for n in pads[2:]])


def _divided(size: int | Value, factor: int, what: str) -> int | Value:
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
