"""Sampling at computed coordinates."""

from functools import reduce
from itertools import product
from operator import add, and_, mul

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..meta import DYNAMIC
from ..registry import composite
from ..value import IntArray, Value
from ._network import along, in_float32, require_choice, require_rank, require_shape, select, static
from ._sizes import as_tensor, converted, positions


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
