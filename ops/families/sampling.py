"""Sampling at computed coordinates."""

from functools import reduce
from itertools import product
from operator import add, and_, mul

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import require_choice, require_rank, require_shape
from ..lib.network import along, in_float32, select, static
from ..lib.sizes import as_tensor, converted, positions, size_of
from ..meta import DYNAMIC, Ints
from ..registry import composite
from ..value import IntArray, Size, Value


def _pixel_coordinate(unit: Value, size: Value, padding_mode: str, align_corners: bool) -> Value:
    """A coordinate from -1 to 1 in pixels, brought back inside as `padding_mode` says."""
    if padding_mode == "reflection":
        unit = 1 - op.abs((unit + 1) - op.floor((unit + 1) / 4) * 4 - 2)
    place = (unit + 1) * ((size - 1) / 2) if align_corners else (unit + 1) * (size / 2) - 0.5
    if padding_mode == "zeros":
        return place
    return select(place <= 0, 0, select(place >= size - 1, size - 1, place))


def _neighbours(place: Value, mode: str) -> list[tuple[Value, Value | None]]:
    """The pixels that a coordinate reads along one axis, with their weights."""
    if mode == "nearest":
        return [(op.round(place), None)]
    below = op.floor(place)
    return [(below, 1 - (place - below)), (below + 1, place - below)]


@composite("grid_sample")
@in_float32
def grid_sample(x: Value, grid: Value, mode: str, padding_mode: str, align_corners: bool) -> Value:
    require_choice("mode", mode, ("bilinear", "nearest"))
    require_choice("padding_mode", padding_mode, ("zeros", "border", "reflection"))
    require_rank("x", x, 4, 5)
    rank = x.ndim - 2
    require_shape("grid", grid, (x.dims[0], *(DYNAMIC,) * rank, rank))
    batch, channels, *sizes = x.extents()
    points = op.unsqueeze(op.flatten(converted(grid, x.dtype), 1, rank), (1,))
    units = op.unbind(op.reshape(points, (*points.extents()[:3], rank)), 3)[::-1]
    limits = [as_tensor(size, x.dtype) for size in sizes]
    neighbours = [
        _neighbours(_pixel_coordinate(unit, limit, padding_mode, align_corners), mode)
        for unit, limit in zip(units, limits)
    ]
    pixels, terms = op.flatten(x, 2, -1), []
    for corner in product(*neighbours):
        inside = reduce(and_, ((at >= 0) & (at < n) for (at, _), n in zip(corner, limits)))
        index = as_tensor(0, dtypes.int64)
        for (place, _), size in zip(corner, sizes):
            index = index * size + converted(select(inside, place, 0), dtypes.int64)
        index = op.expand(index, (batch, channels, points.extent(2)))
        weights = [select(inside, weight, 0) for _, weight in corner if weight is not None]
        term = select(inside, op.take_along_axis(pixels, index, 2), 0)
        terms.append(term * reduce(mul, weights) if weights else term)
    return op.reshape(reduce(add, terms), (batch, channels, *grid.extents()[1:-1]))


@composite("affine_grid")
@in_float32
def affine_grid(input: Value, output_shape: IntArray, align_corners: bool) -> Value:
    shape = static(output_shape)
    if len(shape) not in (4, 5) or min(shape[2:]) < 1:
        raise OpError(f"'output_shape' must be that of images or volumes, not {list(shape)}")
    rank = len(shape) - 2
    require_shape("input", input, (DYNAMIC, rank, rank + 1))
    maps = op.reshape(input, (input.extent(0), *(1,) * rank, rank, rank + 1))
    *columns, grid = op.unbind(maps, rank + 2)
    for axis, (size, column) in enumerate(zip(shape[2:], reversed(columns)), 1):
        steps = converted(positions(size), input.dtype) * 2
        units = (steps / max(size - 1, 1) if align_corners else (steps + 1) / size) - 1
        grid = grid + along(units, axis, rank + 2) * column
    return grid


def _outputs(size: int, taps: int, stride: int, padding: int, dilation: int) -> int:
    room = size + 2 * padding - dilation * (taps - 1)
    return DYNAMIC if DYNAMIC in (size, taps) else (room - 1) // stride + 1


def _tap_places(taps: Size, outputs: Size, stride: int, padding: int, dilation: int) -> Value:
    """Where each tap of each output reads along one axis, before it is moved: [tap, output]."""
    return op.unsqueeze(positions(taps) * dilation, (1,)) + (positions(outputs) * stride - padding)


# fmt: off
@composite("deformable_conv")
@in_float32
def deformable_conv(
    x: Value, offset: Value, filter: Value, mask: Value | None, strides: Ints,
    paddings: Ints, dilations: Ints, deformable_groups: int, groups: int,
    im2col_step: int,
) -> Value:
    # fmt: on
    """`im2col_step` only tells Paddle how to batch its work."""
    require_rank("x", x, 4)
    require_rank("filter", filter, 4)
    if {len(strides), len(paddings), len(dilations)} != {2}:
        raise OpError("expected two strides, two paddings and two dilations")
    if min(*strides, *dilations, groups, deformable_groups) < 1:
        raise OpError("strides, dilations and the numbers of groups must be positive")
    filters, depth, tall, wide = filter.extents()
    taps, (batch, _, *sizes) = tall * wide, x.extents()
    require_shape("x", x, (DYNAMIC, size_of((filter.dims[1], groups)), DYNAMIC, DYNAMIC))
    expected = list(map(_outputs, x.dims[2:], filter.dims[2:], strides, paddings, dilations))
    moved = (deformable_groups, *filter.dims[2:])
    require_shape("offset", offset, (x.dims[0], size_of((*moved, 2)), *expected))
    height, width = offset.extents()[2:]
    images = batch * deformable_groups
    moves = op.unbind(op.reshape(offset, (images, tall, wide, 2, height, width)), 3)
    rows, columns = map(_tap_places, (tall, wide), (height, width), strides, paddings, dilations)
    places = op.unsqueeze(rows, (1, 3)), op.unsqueeze(columns, (1,))
    units = [
        ((converted(place, x.dtype) + move) * 2 + 1) / as_tensor(size, x.dtype) - 1
        for place, move, size in zip(places, moves, sizes)
    ]
    grid = op.reshape(op.stack(units[::-1], 5), (images, taps, height * width, 2))
    planes = op.reshape(x, (images, depth * groups // deformable_groups, *sizes))
    sampled = op.grid_sample(planes, grid, "bilinear", "zeros", False)
    if mask is not None:
        require_shape("mask", mask, (x.dims[0], size_of(moved), *expected))
        sampled = sampled * op.reshape(mask, (images, 1, taps, height * width))
    patches = op.reshape(sampled, (batch, groups, depth * taps, height * width))
    out = op.matmul(op.reshape(filter, (groups, filters // groups, depth * taps)), patches)
    return op.reshape(out, (batch, filters, height, width))
