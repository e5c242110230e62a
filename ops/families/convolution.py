"""Convolution and its two adjoints, each of which differentiates into the other two.

The kernels lay windows out as the columns of a matrix, and multiply. They do so a tile at a time,
which keeps the columns in the cache.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..batches import Batch, Batched, merged_call
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import sizes_agree
from ..lib.network import along, equals, in_float32, known, select
from ..lib.primitives import numbers, padded, plain, reshaped, take
from ..lib.sizes import interleaved, is_static, moved, positions, product
from ..lib.windows import (
    Slide,
    Sliding,
    add_patches,
    counts,
    gathered_patches,
    interior,
    padded_zeros,
    patches,
    spatial_size,
)
from ..lowering import try_primitive
from ..meta import DYNAMIC, Ints, Shape, TensorMeta
from ..registry import batching, gradient, kernel, lowering, type_rule
from ..value import IntArray, Sizes, Value

_TILE = 1 << 18
"""Elements in one tile of columns."""
_LEAST_COLUMNS = 512
"""A matrix product with fewer columns spends its time on reading the filter."""


def _geometry(x: Shape, filter: Shape, how: Sliding) -> list[Slide]:
    if len(x) < 3 or len(filter) != len(x):
        raise OpError(f"a filter of shape {list(filter)} does not suit an input of {list(x)}")
    if how.groups < 1 or (filter[0] != DYNAMIC and filter[0] % how.groups):
        raise OpError(f"{filter[0]} filters do not divide into {how.groups} groups")
    if DYNAMIC not in (x[1], filter[1]) and x[1] != filter[1] * how.groups:
        raise OpError(
            f"the input has {x[1]} channels, but the filter takes {filter[1]} "
            f"in each of {how.groups} groups"
        )
    return how.axes(x[2:], filter[2:])


def _adjoint_geometry(x: Shape, filter: Shape, y: Shape, how: Sliding) -> list[Slide]:
    axes = _geometry(x, filter, how)
    if not sizes_agree(y, result := (x[0], filter[0], *counts(axes))):
        raise OpError(
            f"an input of shape {list(x)} and a filter of {list(filter)} "
            f"go with a result of {list(result)}, not {list(y)}"
        )
    return axes


def _input_shape(y: Shape, filter: Shape, size: Ints, groups: int) -> Shape:
    _require_channels(y, filter)
    return (y[0], DYNAMIC if filter[1] == DYNAMIC else filter[1] * groups, *map(known, size))


def _filter_shape(x: Shape, y: Shape, size: Ints, groups: int) -> Shape:
    _require_channels(x, y)
    return (y[1], DYNAMIC if x[1] == DYNAMIC else x[1] // max(groups, 1), *map(known, size))


def _require_channels(*shapes: Shape) -> None:
    for shape in shapes:
        if len(shape) < 3:
            raise OpError(f"a tensor of shape {list(shape)} has no spatial axes")


def _typed(shape: Shape, a: TensorMeta, b: TensorMeta) -> TensorMeta:
    if a.dtype != b.dtype:
        raise OpError(f"the operands must have one dtype, not {a.dtype.name} and {b.dtype.name}")
    return TensorMeta(shape, a.dtype)


@type_rule("convolution")
def convolution_type(x: TensorMeta, filter: TensorMeta, how: Sliding) -> TensorMeta:
    axes = _geometry(x.shape, filter.shape, how)
    return _typed((x.shape[0], filter.shape[0], *counts(axes)), x, filter)


@type_rule("convolution_input_adjoint")
def input_adjoint_type(y: TensorMeta, filter: TensorMeta, size: Ints, how: Sliding) -> TensorMeta:
    shape = _input_shape(y.shape, filter.shape, size, how.groups)
    _adjoint_geometry(shape, filter.shape, y.shape, how)
    return _typed(shape, y, filter)


@type_rule("convolution_filter_adjoint")
def filter_adjoint_type(x: TensorMeta, y: TensorMeta, size: Ints, how: Sliding) -> TensorMeta:
    shape = _filter_shape(x.shape, y.shape, size, how.groups)
    _adjoint_geometry(x.shape, shape, y.shape, how)
    return _typed(shape, x, y)


class _Tiling:
    """Cuts a convolution along its samples, its groups and the first spatial axis of its result."""

    def __init__(self, batch: int, filter: Shape, groups: int, axes: list[Slide]) -> None:
        self.axes, self.groups, self.batch = axes, groups, batch
        self.depth = math.prod(filter[1:])
        self.filters = filter[0] // groups
        rows, *others = counts(axes)
        row = math.prod(others)
        columns = max(_TILE // self.depth, _LEAST_COLUMNS)
        if all(axis.window == axis.stride == 1 for axis in axes):  # The input is its own columns.
            columns = rows * row if rows * row >= _LEAST_COLUMNS // 2 else columns
        self.row_step = min(max(columns // row, 1), rows)
        self.sample_step = min(max(columns // (rows * row), 1), batch)
        self.group_step = max(_TILE // (self.depth * self.sample_step * self.row_step * row), 1)

    def __iter__(self) -> Iterator[tuple[slice, slice, slice]]:
        return itertools.product(
            _steps(self.batch, self.sample_step),
            _steps(self.groups, self.group_step),
            _steps(self.axes[0].places, self.row_step),
        )

    def by_group(self, array: Array) -> Array:
        """[sample, channel, ...] as [sample, group, channel in the group, ...]."""
        return array.reshape(self.batch, self.groups, -1, *array.shape[2:])

    def as_matrices(self, tile: Array, depth: int) -> Array:
        """[sample, group, depth..., place...] as [group, depth, sample and place]."""
        return self.samples_inward(tile).reshape(tile.shape[1], depth, -1)

    def samples_inward(self, tile: Array) -> Array:
        places = tile.ndim - len(self.axes)
        return tile.transpose(*range(1, places), 0, *range(places, tile.ndim))

    def columns(self, windows: Array, samples: slice, groups: slice, rows: slice) -> Array:
        others = (slice(None),) * (len(self.axes) - 1)
        return self.as_matrices(windows[(samples, groups, ..., rows, *others)], self.depth)


def _steps(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def _product(a: Array, b: Array, out: Array | None = None) -> Array:
    """numpy's matmul is slow at outer products, and at operands that BLAS cannot take."""
    if a.shape[-1] == 1:
        return np.multiply(a, b, out=out)
    return np.matmul(a, b if b.itemsize in b.strides[-2:] else b.copy(), out=out)


@kernel("convolution")
@in_float32
def convolution(x: Array, filter: Array, how: Sliding) -> Array:
    axes = _geometry(x.shape, filter.shape, how)
    shape = (len(x), len(filter), *counts(axes))
    if not (x.size and filter.size):
        return np.zeros(shape, x.dtype)
    tiling = _Tiling(len(x), filter.shape, how.groups, axes)
    weights = filter.reshape(tiling.groups, tiling.filters, tiling.depth)
    windows = patches(tiling.by_group(x), axes)
    out = np.empty(shape, x.dtype)
    for samples, chosen, rows in tiling:
        columns = tiling.columns(windows, samples, chosen, rows)
        tile = tiling.by_group(out)[samples, chosen, :, rows]
        if len(tile) == 1:  # Only then are the matrices a view of the tile.
            _product(weights[chosen], columns, tiling.as_matrices(tile, tiling.filters))
        else:
            target = tiling.samples_inward(tile)
            target[...] = _product(weights[chosen], columns).reshape(target.shape)
    return out


@kernel("convolution_input_adjoint")
@in_float32
def input_adjoint(y: Array, filter: Array, size: Ints, how: Sliding) -> Array:
    shape = _input_shape(y.shape, filter.shape, size, how.groups)
    axes = _adjoint_geometry(shape, filter.shape, y.shape, how)
    if not (y.size and filter.size):
        return np.zeros(shape, y.dtype)
    tiling = _Tiling(len(y), filter.shape, how.groups, axes)
    weights = filter.reshape(tiling.groups, tiling.filters, tiling.depth).swapaxes(1, 2)
    out = padded_zeros(shape[:2], axes, y)
    for samples, chosen, rows in tiling:
        tile = tiling.by_group(y)[samples, chosen, :, rows]
        columns = _product(weights[chosen], tiling.as_matrices(tile, tiling.filters))
        parts = columns.reshape(len(columns), *filter.shape[1:], len(tile), *tile.shape[3:])
        add_patches(
            tiling.by_group(out)[samples, chosen, :, rows.start * axes[0].stride :],
            np.moveaxis(parts, filter.ndim, 0),
            [axes[0]._replace(places=tile.shape[3]), *axes[1:]],
        )
    return np.ascontiguousarray(interior(out, axes))


@kernel("convolution_filter_adjoint")
@in_float32
def filter_adjoint(x: Array, y: Array, size: Ints, how: Sliding) -> Array:
    shape = _filter_shape(x.shape, y.shape, size, how.groups)
    axes = _adjoint_geometry(x.shape, shape, y.shape, how)
    out = np.zeros(shape, x.dtype)
    if not (x.size and y.size):
        return out
    tiling = _Tiling(len(x), shape, how.groups, axes)
    weights = out.reshape(tiling.groups, tiling.filters, tiling.depth)
    windows = patches(tiling.by_group(x), axes)
    for samples, chosen, rows in tiling:
        results = tiling.as_matrices(tiling.by_group(y)[samples, chosen, :, rows], tiling.filters)
        columns = tiling.columns(windows, samples, chosen, rows)
        weights[chosen] += _product(np.ascontiguousarray(results), columns.swapaxes(1, 2))
    return out


@gradient("convolution", "x")
def convolution_x_grad(x: Value, filter: Value, out_grad: Value, how: Sliding) -> Value:
    return op.convolution_input_adjoint(out_grad, filter, spatial_size(x), *how)


@gradient("convolution", "filter")
def convolution_filter_grad(x: Value, filter: Value, out_grad: Value, how: Sliding) -> Value:
    return op.convolution_filter_adjoint(x, out_grad, spatial_size(filter), *how)


@lowering("convolution", promotes=(0, 1))
def convolution_lowering(out: TensorMeta, x: Value, filter: Value, how: Sliding) -> Value:
    window, groups = spatial_size(filter), how.groups
    before, after = how.margins(spatial_size(x), window)
    if not is_static(before, after):
        return op.convolution(padded(x, before, after), filter, *how.unpadded())
    fixed = how._replace(paddings=interleaved(before, after), same=False)
    if (whole := try_primitive("convolution", out, x, filter, *fixed)) is not None:
        return whole
    patches = gathered_patches(padded(x, before, after), window, how.strides, how.dilations)
    places, depth = patches.extents()[x.ndim :], product(filter.extents()[1:])
    columns = reshaped(patches, (x.extent(0), groups, depth, product(places)))
    weights = reshaped(filter, (groups, filter.extent(0) // groups, depth))
    return reshaped(op.matmul(weights, columns), (x.extent(0), filter.extent(0), *places))


@gradient("convolution_input_adjoint", "y")
def input_adjoint_y_grad(filter: Value, out_grad: Value, how: Sliding) -> Value:
    return op.convolution(out_grad, filter, *how)


@gradient("convolution_input_adjoint", "filter")
def input_adjoint_filter_grad(y: Value, filter: Value, out_grad: Value, how: Sliding) -> Value:
    return convolution_filter_grad(out_grad, filter, y, how)


def _swapped_channels(filter: Value, groups: int) -> Value:
    """[group and a, b, ...] as [group and b, a, ...]."""
    outer, inner, *window = filter.extents()
    apart = reshaped(filter, (groups, outer // groups, inner, *window))
    swapped = op.transpose(apart, (0, 2, 1, *range(3, apart.ndim)))
    return reshaped(swapped, (groups * inner, outer // groups, *window))


def spread_margins(y: Value, window: Sizes, size: Sizes, how: Sliding) -> tuple[Sizes, Sizes]:
    """What makes the input's size of all that the windows of the result `y` cover."""
    before, _ = how.margins(size, window)
    each = zip(spatial_size(y), how.strides, window, how.dilations)
    covered = [(count - 1) * stride + (length - 1) * gap + 1 for count, stride, length, gap in each]
    return [-n for n in before], [plain(n + a - c) for n, a, c in zip(size, before, covered)]


@lowering("convolution_input_adjoint", promotes=(0, 1))
def input_adjoint_lowering(
    out: TensorMeta, y: Value, filter: Value, size: IntArray, how: Sliding
) -> Value:
    """A convolution by the mirrored filter, of y with zeros between its elements."""
    window, axes = spatial_size(filter), range(2, y.ndim)
    edges = spread_margins(y, window, numbers(size), how)
    for axis, stride in zip(axes, how.strides):
        if stride > 1:
            places = positions((y.extent(axis) - 1) * stride + 1)
            is_element = along(equals(places % stride, 0), axis, y.ndim)
            y = select(is_element, take(y, places // stride, axis), 0)
    reach = [(length - 1) * dilation for length, dilation in zip(window, how.dilations)]
    before, after = ([a + b for a, b in zip(reach, side)] for side in edges)
    y = padded(y, before, after)
    mirrored = op.flip(_swapped_channels(filter, how.groups), tuple(axes))
    return op.convolution(y, mirrored, *how.unpadded()._replace(strides=(1,) * len(axes)))


@gradient("convolution_filter_adjoint", "x")
def filter_adjoint_x_grad(x: Value, y: Value, out_grad: Value, how: Sliding) -> Value:
    return convolution_x_grad(x, out_grad, y, how)


@gradient("convolution_filter_adjoint", "y")
def filter_adjoint_y_grad(x: Value, out_grad: Value, how: Sliding) -> Value:
    return op.convolution(x, out_grad, *how)


@lowering("convolution_filter_adjoint", promotes=(0, 1))
def filter_adjoint_lowering(
    out: TensorMeta, x: Value, y: Value, size: IntArray, how: Sliding
) -> Value:
    """A convolution over the batch, with y for a filter, and strides and dilations exchanged."""
    window, axes, groups = numbers(size), range(2, x.ndim), how.groups
    x = padded(x, *how.margins(spatial_size(x), window))
    batch, channels, *sizes = x.extents()
    apart = reshaped(x, (batch, groups, channels // groups, *sizes))
    turned = op.transpose(apart, (2, 1, 0, *range(3, apart.ndim)))
    x = reshaped(turned, (channels // groups, groups * batch, *sizes))
    y, none = op.transpose(y, (1, 0, *axes)), (0,) * len(axes)
    whole = op.convolution(x, y, how.dilations, none * 2, how.strides, groups, False)
    return op.transpose(op.slice(whole, tuple(axes), none, tuple(window)), (1, 0, *axes))


def _side_by_side(batch: Batch, x: Value) -> Value:
    """The samples as groups of channels."""
    rows, channels, *places = x.extents()
    return op.reshape(moved(batch.stacked(x), 0, 1), (rows, batch.size * channels, *places))


@batching("convolution", "convolution_input_adjoint")
def convolution_batching(batch: Batch, x: Value, filter: Value, *, groups: int) -> Value:
    if not isinstance(filter, Batched):
        return merged_call(batch, x, filter=filter)
    count, first = int(batch.size), batch.op.spec.args[0].name
    filters = op.flatten(filter.whole, 0, 1)
    result = batch.call(**{first: _side_by_side(batch, x)}, filter=filters, groups=groups * count)
    rows, channels, *places = result.extents()
    return moved(op.reshape(result, (rows, count, channels // count, *places)), 1, 0)


@batching("convolution_filter_adjoint")
def filter_adjoint_batching(batch: Batch, x: Value, y: Value, *, groups: int) -> Value:
    groups *= int(batch.size)
    result = batch.call(x=_side_by_side(batch, x), y=_side_by_side(batch, y), groups=groups)
    return batch.reshaped(result, (y.extent(1), *result.extents()[1:]))
