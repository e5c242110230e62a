"""Pooling over regions of interest.

Bilinear sampling on a grid is separable, so a box's result is `rows @ window @ columns.T`.
"""

import math
from collections.abc import Iterator
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_rank, sizes_agree
from ..lib.sizes import text
from ..meta import DYNAMIC, Shape, Shaped, TensorMeta
from ..registry import gradient, kernel, type_rule
from ..value import Value

_MOST_SAMPLES = 1 << 20
"""Along one axis of one box."""


class _Grid(NamedTuple):
    """The attributes of `roi_align` and of its adjoint."""

    pooled_height: int
    pooled_width: int
    spatial_scale: float
    sampling_ratio: int
    aligned: bool


@type_rule("roi_align")
def roi_align_type(x: Shaped, boxes: Shaped, grid: _Grid) -> TensorMeta:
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


def _windows(
    shape: Shape, boxes: Array, boxes_num: Array | None, grid: _Grid
) -> Iterator[tuple[tuple[int, EllipsisType, slice, slice], Array, Array]]:
    """For each box, the index of its window in the images, and the weights of rows and columns."""
    counts = np.array([len(boxes)]) if boxes_num is None else boxes_num
    if counts.shape != shape[:1] or (counts < 0).any() or counts.sum() != len(boxes):
        raise OpError(f"'boxes_num' must share {len(boxes)} boxes among {shape[0]} images")
    if not np.isfinite(boxes).all():
        raise OpError("a box is not finite")
    height, width, scale, ratio, aligned = grid
    for image, box in zip(np.repeat(np.arange(shape[0]), counts), boxes * scale - 0.5 * aligned):
        sides = box[2:] - box[:2] if aligned else np.maximum(box[2:] - box[:2], 1)
        down, rows = _weights(box[1], sides[1], height, ratio, shape[2])
        across, columns = _weights(box[0], sides[0], width, ratio, shape[3])
        yield (int(image), ..., down, across), rows.astype(boxes.dtype), columns.astype(boxes.dtype)


@kernel("roi_align")
def roi_align(x: Array, boxes: Array, boxes_num: Array | None, grid: _Grid) -> Array:
    out = np.empty(roi_align_type(x, boxes, grid).shape, x.dtype)
    windows = _windows(x.shape, boxes, boxes_num, grid)
    for cells, (window, rows, columns) in zip(out, windows, strict=True):
        cells[...] = rows @ x[window] @ columns.T
    return out


@kernel("roi_align_adjoint")
def roi_align_adjoint(
    pooled: Array, x: Array, boxes: Array, boxes_num: Array | None, grid: _Grid
) -> Array:
    out = np.zeros(x.shape, pooled.dtype)
    windows = _windows(x.shape, boxes, boxes_num, grid)
    for cells, (window, rows, columns) in zip(pooled, windows, strict=True):
        out[window] += rows.T @ cells @ columns
    return out


@gradient("roi_align", "x")
def roi_align_grad(
    x: Value, boxes: Value, boxes_num: Value | None, out_grad: Value, grid: _Grid
) -> Value:
    return op.roi_align_adjoint(out_grad, x, boxes, boxes_num, *grid)


@gradient("roi_align_adjoint", "pooled")
def adjoint_grad(boxes: Value, boxes_num: Value | None, out_grad: Value, grid: _Grid) -> Value:
    return op.roi_align(out_grad, boxes, boxes_num, *grid)
