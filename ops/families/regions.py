"""Pooling over regions of interest.

Bilinear sampling on a grid is separable, so in `roi_align` a box's result is
`rows @ window @ columns.T`.
"""

import math
from collections.abc import Iterator, Sequence
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..compute import Concrete, evaluate
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, sizes_agree
from ..lib.network import at_least, at_most, largest_or_zero, round_half_away, select
from ..lib.primitives import counted_loop, is_before, take
from ..lib.regions import image_of_each
from ..lib.sizes import as_tensor, converted, positions, text
from ..lowering import Values
from ..meta import DYNAMIC, Shape, Shaped, TensorMeta
from ..registry import gradient, kernel, lowering, type_rule
from ..value import Value, evaluating, zeros_like

_MOST_SAMPLES = 1 << 20
"""Along one axis of one box."""


class Grid(NamedTuple):
    """The attributes of `roi_align` and of its adjoint."""

    pooled_height: int
    pooled_width: int
    spatial_scale: float
    sampling_ratio: int
    aligned: bool


class Cells(NamedTuple):
    """The attributes of `roi_pool`, which `roi_align` has too."""

    pooled_height: int
    pooled_width: int
    spatial_scale: float


@type_rule("roi_align")
def roi_align_type(x: Shaped, boxes: Shaped, grid: Cells) -> TensorMeta:
    require_rank("x", x, 4)
    if not sizes_agree(boxes.shape, (DYNAMIC, 4)):
        raise OpError(f"'boxes' must have shape [?, 4], not {text(boxes.shape)}")
    height, width = grid.pooled_height, grid.pooled_width
    if min(height, width) < 1:
        raise OpError(f"the pooled size must be positive, not {height} by {width}")
    return TensorMeta((boxes.shape[0], x.shape[1], height, width), x.dtype)


@type_rule("roi_align_adjoint")
def roi_align_adjoint_type(pooled: TensorMeta, x: TensorMeta, *_: object) -> TensorMeta:
    return TensorMeta(x.shape, pooled.dtype)


def _weights(start: float, length: float, cells: int, ratio: int, size: int) -> tuple[slice, Array]:
    """The pixels that a box reads along one axis, and their weights in each cell."""
    count = ratio if ratio > 0 else max(math.ceil(length / cells), 0)
    if cells * count > _MOST_SAMPLES:
        raise OpError(f"a box of length {length:g} needs too many samples")
    places = start + (np.arange(cells * count) + 0.5) * (length / cells / max(count, 1))
    is_near, places = (places >= -1) & (places <= size), places.clip(0, size - 1)
    pixels = np.arange(size)[int(places.min(initial=size)) : int(places.max(initial=0)) + 2]
    tents = np.maximum(1 - abs(places[:, None] - pixels), 0) * is_near[:, None]
    window = slice(pixels[0], pixels[-1] + 1) if pixels.size else slice(0)
    return window, tents.reshape(cells, count, pixels.size).sum(1) / max(count, 1)


def _images(shape: Shape, boxes: Array, boxes_num: Array | None) -> Array:
    """The image of each box."""
    counts = np.array([len(boxes)]) if boxes_num is None else boxes_num
    if counts.shape != shape[:1] or (counts < 0).any() or counts.sum() != len(boxes):
        raise OpError(f"'boxes_num' must share {len(boxes)} boxes among {shape[0]} images")
    if not np.isfinite(boxes).all():
        raise OpError("a box is not finite")
    return np.repeat(np.arange(shape[0]), counts)


def _windows(
    shape: Shape, boxes: Array, boxes_num: Array | None, grid: Grid
) -> Iterator[tuple[tuple[int, EllipsisType, slice, slice], Array, Array]]:
    """For each box, the index of its window in the images, and the weights of rows and columns."""
    height, width, scale, ratio, aligned = grid
    for image, box in zip(_images(shape, boxes, boxes_num), boxes * scale - 0.5 * aligned):
        sides = box[2:] - box[:2] if aligned else np.maximum(box[2:] - box[:2], 1)
        down, rows = _weights(box[1], sides[1], height, ratio, shape[2])
        across, columns = _weights(box[0], sides[0], width, ratio, shape[3])
        yield (int(image), ..., down, across), rows.astype(boxes.dtype), columns.astype(boxes.dtype)


@kernel("roi_align")
def roi_align(x: Array, boxes: Array, boxes_num: Array | None, grid: Grid) -> Array:
    out = np.empty(roi_align_type(x, boxes, Cells(*grid[:3])).shape, x.dtype)
    windows = _windows(x.shape, boxes, boxes_num, grid)
    for cells, (window, rows, columns) in zip(out, windows, strict=True):
        cells[...] = rows @ x[window] @ columns.T
    return out


@kernel("roi_align_adjoint")
def roi_align_adjoint(
    pooled: Array, x: Array, boxes: Array, boxes_num: Array | None, grid: Grid
) -> Array:
    out = np.zeros(x.shape, pooled.dtype)
    windows = _windows(x.shape, boxes, boxes_num, grid)
    for cells, (window, rows, columns) in zip(pooled, windows, strict=True):
        out[window] += rows.T @ cells @ columns
    return out


@gradient("roi_align", "x")
def roi_align_grad(
    x: Value, boxes: Value, boxes_num: Value | None, out_grad: Value, grid: Grid
) -> Value:
    return op.roi_align_adjoint(out_grad, x, boxes, boxes_num, *grid)


@gradient("roi_align_adjoint", "pooled")
def adjoint_grad(boxes: Value, boxes_num: Value | None, out_grad: Value, grid: Grid) -> Value:
    return op.roi_align(out_grad, boxes, boxes_num, *grid)


@type_rule("roi_pool")
def roi_pool_type(x: Shaped, boxes: Shaped, cells: Cells) -> tuple[TensorMeta, TensorMeta]:
    out = roi_align_type(x, boxes, cells)
    return out, TensorMeta(out.dims, dtypes.int64)


def _cell_bounds(x: Value, boxes: Value, cells: Cells) -> list[tuple[Value, Value]]:
    """For rows and then for columns: each cell's first pixel and their number, by box and cell."""
    corners = op.unstack(round_half_away(converted(boxes, x.dtype) * cells.spatial_scale), 1, 4)
    found = []
    for axis, low, high, count in zip((2, 3), corners[1::-1], corners[:1:-1], cells):
        step = op.unsqueeze(at_least(high - low + 1, 1) / count, (1,))
        marks, limit = op.cast(positions(int(count)), x.dtype), as_tensor(x.extent(axis), x.dtype)
        first, end = (
            op.cast(at_most(at_least(edge + op.unsqueeze(low, (1,)), 0), limit), dtypes.int64)
            for edge in (op.floor(marks * step), op.ceil((marks + 1) * step))
        )
        found.append((first, end - first))
    return found


@kernel("roi_pool")
def roi_pool(x: Array, boxes: Array, boxes_num: Array | None, cells: Cells) -> tuple[Array, Array]:
    shape = roi_pool_type(x, boxes, cells)[0].shape
    out, places = np.zeros(shape, x.dtype), np.full(shape, -1, dtypes.int64)
    images = _images(x.shape, boxes, boxes_num)
    with evaluating(evaluate):
        bounds = _cell_bounds(Concrete(x), Concrete(boxes), cells)
    firsts_and_counts = (each.data for pair in bounds for each in pair)
    pixels = np.ascontiguousarray(x.reshape(*x.shape[:2], math.prod(x.shape[2:])).swapaxes(1, 2))
    for box, (image, top, height, left, width) in enumerate(zip(images, *firsts_and_counts)):
        if not (is_filled := np.outer(height, width) > 0).any():
            continue
        # A cell that is smaller than the largest repeats its last pixel.
        rows, columns = (
            first[:, None] + np.minimum(np.arange(count.max()), count[:, None] - 1)
            for first, count in ((top, height), (left, width))
        )
        at = (rows[:, None, :, None] * x.shape[3] + columns[:, None])[is_filled].reshape(
            is_filled.sum(), -1
        )
        seen = pixels[image, at]
        out[box][:, is_filled] = seen.max(1).T
        places[box][:, is_filled] = np.take_along_axis(at, seen.argmax(1), 1).T
    return out, places


def _plane_starts(x: Value, boxes: Value, boxes_num: Value | None) -> Value:
    """Where in the flattened x each channel of each box's image starts: [box, channel, 1, 1]."""
    _, channels, height, width = x.extents()
    planes = op.unsqueeze(image_of_each(boxes, boxes_num), (1,)) * channels + positions(channels)
    return op.unsqueeze(planes * height * width, (2, 3))


@lowering("roi_pool")
def roi_pool_lowering(
    out: Sequence[TensorMeta], x: Value, boxes: Value, boxes_num: Value | None, cells: Cells
) -> Values:
    """All cells walk over their pixels at once, as far as the largest has any."""
    (top, height), (left, width) = _cell_bounds(x, boxes, cells)
    tallest, widest = largest_or_zero(height), largest_or_zero(width)
    top, height = op.unsqueeze(top, (1, 3)), op.unsqueeze(height, (1, 3))
    left, width = op.unsqueeze(left, (1, 2)), op.unsqueeze(width, (1, 2))
    pixels, starts = op.reshape(x, (-1,)), _plane_starts(x, boxes, boxes_num)

    def visit(trip: Value, best: Value, places: Value) -> Values:
        down, across = trip // widest, trip % widest
        is_inside = (down < height) & (across < width)
        place = select(is_inside, (top + down) * x.extent(3) + left + across, 0)
        pixel = take(pixels, starts + place, 0)
        wins = is_inside & ((places < 0) | is_before(best, pixel))
        return op.where(wins, pixel, best), op.where(wins, place, places)

    sizes = (boxes.extent(0), x.extent(1), cells.pooled_height, cells.pooled_width)
    empty = op.full(sizes, 0, x.dtype), op.full(sizes, -1, dtypes.int64)
    return counted_loop(tallest * widest, visit, *empty)


@gradient("roi_pool", "x")
def roi_pool_grad(
    x: Value, boxes: Value, boxes_num: Value | None, arg_max: Value, out_grad: Value
) -> Value:
    places = _plane_starts(x, boxes, boxes_num) + at_least(arg_max, 0)
    places, parts = (op.flatten(each, 0, -1) for each in (places, select(arg_max < 0, 0, out_grad)))
    return op.reshape_as(op.index_add(op.flatten(zeros_like(x), 0, -1), places, parts), x)
