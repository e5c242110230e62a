"""Spreads, order statistics and histograms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import as_dtype
from ._arguments import (
    Axes,
    Name,
    axis_in,
    converted,
    inexact,
    is_size,
    listed,
    tensor_of,
)
from .creation import linspace
from .manipulation import moveaxis
from .reduction import mean


def var(
    x: Tensor,
    axis: Axes = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    correction: float = 1,
) -> Tensor:
    """The sum of squared deviations, over the count less `correction`, or less 1 if `unbiased`."""
    if unbiased is not None and correction != 1:
        raise OpError("var: give unbiased or correction, not both")
    squares = _C_ops.sum(_C_ops.square(x - mean(x, axis, True)), listed(axis), None, keepdim)
    count = _C_ops.numel(x) // _C_ops.clip(_C_ops.numel(squares), 1, 2**62)
    return squares / (count - (correction if unbiased is None else int(unbiased))).clip(0)


def std(
    x: Tensor,
    axis: Axes = None,
    unbiased: bool = True,
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """The square root of `var`."""
    return _C_ops.sqrt(var(x, axis, unbiased, keepdim))


class _Ordered:
    """The elements along some axes, sorted along a first axis that joins those. NaN comes last."""

    def __init__(self, x: Tensor, axis: Axes, skips_nan: bool = False) -> None:
        axes = [axis_in(each, x.ndim) for each in listed(axis)] or list(range(x.ndim))
        self._axes = sorted(axes) if x.ndim else []
        front = list(range(len(self._axes)))
        self.joined = moveaxis(x, self._axes, front).flatten(0, front[-1]) if front else x[None]
        self.values, self.places = _C_ops.argsort(self.joined, 0, False, True)
        counted = self.values == self.values if skips_nan else self.places >= 0
        self.last = (counted.sum(0) - 1).clip(0)
        """The rank of the largest element that counts."""

    def at(self, ranks: Tensor) -> Tensor:
        """`ranks` has the shape of a result, or one more axis before it. A NaN that counts wins."""
        largest = _taken(self.values, self.last)
        return _C_ops.where(largest != largest, largest, _taken(self.values, ranks))

    def shaped(self, found: Tensor, keepdim: bool) -> Tensor:
        extra = found.ndim - self.last.ndim
        return found.unsqueeze([extra + each for each in self._axes]) if keepdim else found


def _taken(x: Tensor, ranks: Tensor) -> Tensor:
    if ranks.ndim == x.ndim:
        return _C_ops.take_along_axis(x, ranks, 0)
    return _C_ops.take_along_axis(x, ranks[None], 0)[0]


def _median(x: Tensor, axis: Axes, keepdim: bool, mode: str, skips_nan: bool) -> Any:
    if mode not in ("avg", "min"):
        raise OpError(f"median: mode must be 'avg' or 'min', not {mode!r}")
    ordered = _Ordered(inexact(x) if mode == "avg" else x, axis, skips_nan)
    low = ordered.at(ordered.last // 2)
    if mode == "avg":
        return ordered.shaped(low / 2 + ordered.at((ordered.last + 1) // 2) / 2, keepdim)
    if not is_size(axis):
        return ordered.shaped(low, keepdim)
    first_nan = (ordered.joined != ordered.joined).astype("int32").argmax(0)
    place = _C_ops.where(low != low, first_nan, _taken(ordered.places, ordered.last // 2))
    return ordered.shaped(low, keepdim), ordered.shaped(place, keepdim)


def median(
    x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    """The middle element, or NaN if any element is.

    Of two in the middle, "avg" gives the mean and "min" the lower. Along an axis, "min" gives the
    element's index too.
    """
    return _median(x, axis, keepdim, mode, skips_nan=False)


def nanmedian(
    x: Tensor, axis: Axes = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    """The `median` of the elements that are not NaN."""
    return _median(x, axis, keepdim, mode, skips_nan=True)


def _quantile(ordered: _Ordered, q: Any, keepdim: bool, interpolation: str) -> Tensor:
    if interpolation not in ("linear", "lower", "higher", "nearest", "midpoint"):
        raise OpError(f"there is no interpolation {interpolation!r}")
    if not isinstance(q, Tensor) and not all(0 <= each <= 1 for each in listed(q)):
        raise OpError(f"q must be from 0 to 1, not {q}")
    q = tensor_of(q, dtypes.float64)
    leading = [] if q._meta.shape in ((), (1,)) else [-1]
    place = q.reshape(leading + [1] * ordered.last.ndim) * ordered.last
    below, above = place.floor(), place.ceil()
    share = {
        "linear": place - below,
        "lower": below * 0,
        "higher": above - below,
        "nearest": place.round() - below,
        "midpoint": below * 0 + 0.5,
    }[interpolation]
    low, high = (ordered.at(end.astype("int64")) for end in (below, above))
    return ordered.shaped(low.lerp(high, share), keepdim)


def quantile(
    x: Tensor,
    q: float | Sequence[float] | Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    """The value below which a share `q` of the elements lies. Several shares give a first axis."""
    return _quantile(_Ordered(x, axis), q, keepdim, interpolation)


def nanquantile(
    x: Tensor,
    q: float | Sequence[float] | Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
) -> Tensor:
    """The `quantile` of the elements that are not NaN."""
    return _quantile(_Ordered(x, axis, skips_nan=True), q, keepdim, interpolation)


def mode(
    x: Tensor, axis: int = -1, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    """The commonest element along an axis, the smallest of several, and its last index."""
    ordered = _Ordered(x, axis)
    values = ordered.values
    ranks = _C_ops.iota(values.shape[0]).reshape([-1, *[1] * ordered.last.ndim])
    run_starts = (ranks * (values != values.roll(1, 0))).cummax(0)[0]
    end = (ranks - run_starts).argmax(0)
    found, place = (ordered.shaped(_taken(x, end), keepdim) for x in (values, ordered.places))
    return found, place


def _edges(x: Tensor, bins: int, bounds: Sequence[float] | None) -> Tensor:
    """Equally spaced, in float64. With no bounds they span the elements."""
    if bins < 1 or (bounds is not None and not bounds[0] <= bounds[1]):
        raise OpError(f"cannot make {bins} bins in the range {bounds}")
    ends = (x.min(), x.max()) if bounds is None else bounds
    low, high = (tensor_of(end, dtypes.float64).detach() for end in ends)
    margin = (low == high) * 0.5
    return linspace(low - margin, high + margin, bins + 1, dtypes.float64)


def _counted(
    columns: Sequence[Tensor], edges: Sequence[Tensor], weights: Tensor | None, density: bool
) -> Tensor:
    """The histogram of points, given by coordinate. The last bin of an axis includes its end."""
    sizes = [each.shape[0] - 1 for each in edges]
    cell, is_inside, volume = 0, True, 1
    for column, own, size in zip(columns, edges, sizes):
        column = converted(column, own.dtype)
        is_inside = is_inside & (column >= own[0]) & (column <= own[-1])
        cell = cell * size + (_C_ops.searchsorted(own, column, False, True) - 1).clip(0, size - 1)
        volume = tensor_of(volume).unsqueeze(-1) * own.diff()
    is_inside = tensor_of(is_inside)
    parts = (
        is_inside.astype("int64")
        if weights is None
        else weights.flatten().masked_fill(~is_inside, 0)
    )
    counts = _C_ops.full([math.prod(sizes)], 0, parts.dtype).index_add(tensor_of(cell), 0, parts)
    counts = counts.reshape(sizes)
    return counts / volume / counts.sum() if density else counts


def histogram_bin_edges(
    input: Tensor, bins: int = 100, min: float = 0.0, max: float = 0.0, name: Name = None
) -> Tensor:
    """The edges of equal bins from `min` to `max`, or if both are 0, across the elements."""
    return converted(_edges(input, bins, (min, max) if min or max else None), as_dtype(None))


def histogram(
    input: Tensor,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    weight: Tensor | None = None,
    density: bool = False,
    name: Name = None,
) -> Tensor:
    """How many elements, or how much weight, falls in each bin of `histogram_bin_edges`."""
    edges = _edges(input, bins, (min, max) if min or max else None)
    found = _counted([input.flatten()], [edges], weight, density)
    return found if weight is None and not density else converted(found, dtypes.float32)


def histogramdd(
    x: Tensor,
    bins: int | Sequence[int] | Sequence[Tensor] = 10,
    ranges: Sequence[float] | None = None,
    density: bool = False,
    weights: Tensor | None = None,
    name: Name = None,
) -> tuple[Tensor, list[Tensor]]:
    """The histogram of the points along the last axis, and the edges of each coordinate's bins."""
    columns = x.reshape([-1, x.shape[-1]]).unbind(1)
    each = [bins] * len(columns) if isinstance(bins, int) else bins
    if len(each) != len(columns) or (ranges is not None and len(ranges) != 2 * len(columns)):
        raise OpError(f"histogramdd: need bins, and two bounds or none, for {len(columns)} axes")
    edges = [
        own
        if isinstance(own, Tensor)
        else _edges(column, own, ranges and ranges[2 * i : 2 * i + 2])
        for i, (column, own) in enumerate(zip(columns, each))
    ]
    edges = [converted(own, x.dtype) for own in edges]
    return converted(_counted(columns, edges, weights, density), x.dtype), edges
