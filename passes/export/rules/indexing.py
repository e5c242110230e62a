"""Ops that read or write at positions that a tensor gives, as `take` and `scatter` on one axis."""

from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least
from xdsl_pir.ops.lib.sizes import converted, moved, positions, product
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value, zeros_like

from ..control import loop
from ..target import target
from .table import along, from_front, integer, reshaped, rule, take

_COMBINERS = {
    "assign": None,
    "add": "add",
    "mean": "add",
    "mul": "multiply",
    "multiply": "multiply",
    "amax": "maximum",
    "amin": "minimum",
}


def _flat(x: Value) -> Value:
    return op.reshape(x, (-1,))


def scattered(x: Value, index: Value, rows: Value, combine: str | None, axis: int = 0) -> Value:
    if 0 in rows.dims:
        return x
    return moved(target().scatter(moved(x, axis, 0), index, moved(rows, axis, 0), combine), 0, axis)


@rule("checked_index")
def _checked_index(out: TensorMeta, x: Value, limit: Any, what: str) -> Value:
    index = converted(x, dtypes.int64)
    target().require(lambda: (index >= 0) & (index < integer(limit)))
    return index


@rule("index_select")
def _index_select(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return take(x, from_front(_flat(index), x.extent(axis)), axis % x.ndim)


@rule("index_add", computes=(0, 2))
def _index_add(out: TensorMeta, x: Value, index: Value, added: Value, axis: int) -> Value:
    return scattered(x, from_front(_flat(index), x.extent(axis)), added, "add", axis % x.ndim)


@rule("scatter", computes=(0, 2))
def _scatter(out: TensorMeta, x: Value, index: Value, rows: Value, overwrite: bool) -> Value:
    rows = rows if index.ndim else op.unsqueeze(rows, (0,))
    index = from_front(_flat(index), x.extent(0))
    if overwrite:
        return scattered(x, index, rows, None)
    return scattered(scattered(x, index, zeros_like(rows), None), index, rows, "add")


def _as_rows(x: Value, index: Value) -> tuple[Value, Value]:
    """`x` with its indexed axes merged into one, and the positions along that."""
    depth, sizes = int(index.extent(-1)), x.extents()
    rows = op.full(index.extents()[:-1], 0, dtypes.int64)
    for axis in range(depth):
        place = from_front(take(index, integer(axis), index.ndim - 1), sizes[axis])
        rows = rows * sizes[axis] + place if axis else place
    return x if depth == 1 else reshaped(x, (product(sizes[:depth]), *sizes[depth:])), rows


@rule("gather_nd")
def _gather_nd(out: TensorMeta, x: Value, index: Value) -> Value:
    return take(*_as_rows(x, index), 0)


@rule("scatter_nd_add", computes=(0, 2))
def _scatter_nd_add(out: TensorMeta, x: Value, index: Value, updates: Value) -> Value:
    merged, rows = _as_rows(x, index)
    updates = reshaped(updates, (product(rows.extents()), *merged.extents()[1:]))
    return reshaped(scattered(merged, _flat(rows), updates, "add"), x.extents())


def _flat_positions(x: Value, indices: Value, axis: int) -> Value:
    flat = integer(0)
    for each, size in enumerate(x.extents()):
        is_chosen = each == axis % x.ndim
        place = from_front(indices, size) if is_chosen else positions(indices.extent(each))
        flat = flat * size + (place if is_chosen else along(place, each, x.ndim))
    return flat


@rule("take_along_axis")
def _take_along_axis(out: TensorMeta, x: Value, indices: Value, axis: int) -> Value:
    return take(_flat(x), _flat_positions(x, indices, axis), 0)


@rule("put_along_axis", computes=(0, 2))
def _put_along_axis(
    out: TensorMeta, x: Value, indices: Value, values: Value, axis: int, how: str, with_self: bool
) -> Value:
    places, combine = _flat(_flat_positions(x, indices, axis)), _COMBINERS[how]
    result, values = _flat(x), _flat(op.expand_as(values, indices))
    if combine is not None and not with_self:
        neutral = {"add": 0, "multiply": 1}.get(combine)
        first = values if neutral is None else op.full_like(values, neutral)
        result = scattered(result, places, first, None)
    result = scattered(result, places, values, combine)
    if how == "mean":
        counts = op.full_like(result, with_self, dtypes.int64)
        counts = at_least(scattered(counts, places, op.full_like(places, 1), "add"), 1)
        result = result / converted(counts, x.dtype)
    return reshaped(result, x.extents())


@rule("searchsorted", computes=(0, 1))
def _searchsorted(out: TensorMeta, ordered: Value, values: Value, _: bool, right: bool) -> Value:
    """Halves the range for all values at once."""
    if ordered.dims[-1] == 0:
        return op.full_like(values, 0, out.dtype)
    size, sought = integer(ordered.extent(-1)), values if ordered.ndim > 1 else _flat(values)

    def halved(found: Value, step: Value) -> tuple[Value, tuple[Value, Value]]:
        tried = op.take_along_axis(ordered, op.minimum(found + step, size) - 1, -1)
        is_below = is_before(tried, sought) if not right else ~is_before(sought, tried)
        found = op.where(is_below & (found + step <= size), found + step, found)
        return step > 1, (found, step / 2)

    (step,) = loop(size > 1, (integer(1),), lambda step: (step * 4 <= size, (step * 2,)))
    found, _ = loop(size > 0, (op.full_like(sought, 0, dtypes.int64), step), halved)
    return converted(op.reshape_as(found, values), out.dtype)


def is_before(x: Value, y: Value) -> Value:
    """In the order of a sort, where NaN comes last."""
    return (x < y) | (op.isnan(y) & ~op.isnan(x))


@rule("repeat_interleave_with_tensor_index")
def _repeat_each(out: TensorMeta, x: Value, repeats: Value, axis: int, size: int) -> Value:
    counts = op.expand(converted(repeats, dtypes.int64), (x.extent(axis),))
    target().require(
        lambda: (counts >= 0) & (op.equal(op.sum(counts), integer(size)) | (integer(size) < 0))
    )
    places = positions(size if size >= 0 else op.sum(counts))
    return take(x, op.searchsorted(op.cumsum(counts, 0), places, False, True), axis % x.ndim)
