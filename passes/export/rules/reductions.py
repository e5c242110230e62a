"""Reductions, scans, searches and products."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, select
from xdsl_pir.ops.lib.sizes import axes_of, axis_of, converted, moved, positions
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value, apply

from ..control import loop
from ..target import Ints, target
from .indexing import is_before
from .table import NO_INDEX, WIDER, along, integer, numbers, reshaped, rule, take


def reduced_axes(x: Value, axis: Any) -> tuple[int, ...]:
    return tuple(sorted(axes_of(map(int, numbers(axis)), x.ndim))) or tuple(range(x.ndim))


def _reduced(combine: str, out: TensorMeta, x: Any, axis: Any, *_: Any) -> Value:
    wide = WIDER.get(out.dtype, out.dtype)
    x = converted(x if out.dtype in dtypes.FLOATS else converted(x, out.dtype), wide)
    if x.type.dims is None and out.dims == ():
        x = op.reshape(x, (-1,))
    if axes := reduced_axes(x, axis):
        x = target().reduce(TensorMeta(out.dims, wide), combine, x, axes)
    return converted(x, out.dtype)


rule("sum")(partial(_reduced, "add"))
rule("max")(partial(_reduced, "maximum"))
rule("min")(partial(_reduced, "minimum"))


@rule("prod")
def _prod(out: TensorMeta, x: Value, axis: Any, keepdim: bool, reduce_all: bool) -> Value:
    return _reduced("multiply", out, x, () if reduce_all else axis)


@rule("any")
def _any(out: TensorMeta, x: Value, axis: Ints, keepdim: bool) -> Value:
    return op.sum(converted(x, dtypes.bool_), axis, dtypes.int64, keepdim) > 0


@rule("all")
def _all(out: TensorMeta, x: Any, axis: Ints, keepdim: bool) -> Value:
    truth = converted(x, dtypes.bool_)
    return truth if x.type.dims == () else ~op.any(~truth, axis, keepdim)


@rule("reduce_as", computes=(0,))
def _reduce_as(out: TensorMeta, x: Value, like: Value) -> Value:
    sizes = (1,) * (x.ndim - like.ndim) + tuple(map(int, like.extents()))
    axes = [axis for axis, size in enumerate(sizes) if size == 1 != x.dims[axis]]
    return reshaped(op.sum(x, axes, x.dtype, True) if axes else x, like.dims)


def _first_extreme(extreme: Any, out: TensorMeta, x: Value, axis: Any, *rest: Any) -> Value:
    keepdims, flatten, _ = rest
    if flatten or not x.ndim:
        flat = _first_extreme(extreme, out, op.reshape(x, (-1,)), 0, False, False, None)
        return reshaped(flat, out.shape)
    axis = axis_of(int(axis), x.ndim)
    attains = op.equal(x, extreme(x, (axis,), True)) | op.isnan(x)
    places = op.where(attains, along(positions(x.extent(axis)), axis, x.ndim), integer(NO_INDEX))
    return converted(op.min(places, (axis,), keepdims), out.dtype)


rule("argmax", computes=(0,))(partial(_first_extreme, op.max))
rule("argmin", computes=(0,))(partial(_first_extreme, op.min))


@rule("argsort", computes=(0,))
def _argsort(out: Any, x: Value, axis: int, descending: bool, stable: bool) -> tuple[Value, Value]:
    if not x.ndim or 0 in x.dims:
        return x, op.full_like(x, 0, dtypes.int64)
    axis = axis_of(axis, x.ndim)
    if (order := target().order(x, axis, descending)) is NotImplemented:
        order = moved(_order_by_counting(moved(x, axis, x.ndim - 1), descending), x.ndim - 1, axis)
    return op.take_along_axis(x, order, axis), order


def _order_by_counting(x: Value, descending: bool) -> Value:
    """An element's rank is the number of those that come before it."""
    own, other, places = op.unsqueeze(x, (-1,)), op.unsqueeze(x, (-2,)), positions(x.extent(-1))
    own, other = (other, own) if descending else (own, other)
    is_earlier = places < op.unsqueeze(places, (-1,))
    ranks = op.sum(op.where(is_earlier, ~is_before(own, other), is_before(other, own)), (-1,))
    return op.put_along_axis(ranks, ranks, places, -1)


def _scan(combine: Callable[[Value, Value], Value], x: Value, axis: int) -> Value:
    """Each step doubles the reach."""
    size = integer(x.extent(axis))
    places = positions(size)

    def step(x: Value, reach: Value) -> tuple[Value, tuple[Value, Value]]:
        earlier = take(x, at_least(places - reach, 0), axis)
        x = op.where(along(places >= reach, axis, x.ndim), combine(earlier, x), x)
        return reach * 2 < size, (x, reach * 2)

    return loop(size > 1, (x, integer(1)), step)[0]


def _running(name: str, x: Value, axis: Any, exclusive: bool, reverse: bool) -> Value:
    combine, neutral = (operator.add, 0) if name == "cumsum" else (operator.mul, 1)
    if not x.ndim:
        return op.full_like(x, neutral) if exclusive else x
    axis = axis_of(int(axis), x.ndim)
    x = op.flip(x, (axis,)) if reverse else x
    if exclusive:
        places = positions(x.extent(axis))
        x = select(along(places > 0, axis, x.ndim), take(x, at_least(places - 1, 0), axis), neutral)
    return op.flip(_scan(combine, x, axis), (axis,)) if reverse else _scan(combine, x, axis)


@rule("cumsum", computes=(0,))
def _cumsum(out: TensorMeta, x: Value, axis: Any, flatten: bool, *rest: bool) -> Value:
    if flatten:
        return op.cumsum(op.reshape(x, (-1,)), 0, False, *rest)
    return _running("cumsum", x, axis, *rest)


@rule("cumprod", computes=(0,))
def _cumprod(out: TensorMeta, x: Value, *attributes: Any) -> Value:
    return _running("cumprod", x, *attributes)


def _running_extreme(name: str, out: Any, x: Value, axis: int, dtype: Any) -> tuple[Value, Value]:
    if not x.ndim:
        return x, op.full((), 0, out[1].dtype)
    axis = axis_of(axis, x.ndim)
    extremes = _scan(partial(apply, name), x, axis)
    places = along(positions(x.extent(axis)), axis, x.ndim)
    attained = select(op.equal(x, extremes) | op.isnan(x), places, 0)
    return extremes, converted(_scan(op.maximum, attained, axis), out[1].dtype)


rule("cummax", computes=(0,))(partial(_running_extreme, "maximum"))
rule("cummin", computes=(0,))(partial(_running_extreme, "minimum"))


@rule("matmul", computes=(0, 1))
def _matmul(out: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value:
    if x.ndim == 1:
        axis = -1 if y.ndim == 1 else -2
        return op.squeeze(op.matmul(op.unsqueeze(x, (0,)), y, False, turn_y), (axis,))
    if y.ndim == 1:
        return op.squeeze(op.matmul(x, op.unsqueeze(y, (1,)), turn_x, False), (-1,))
    x, y = (moved(v, v.ndim - 1, v.ndim - 1 - turn) for v, turn in ((x, turn_x), (y, turn_y)))
    if x.dims[-1] == 0 and out.is_static:
        return op.full(out.shape, 0, out.dtype)
    return target().matmul(out, x, y)


@rule("solve")
def _solve(out: TensorMeta, x: Value, y: Value) -> Value:
    if out.ndim < x.ndim:
        return op.squeeze(op.matmul(op.inverse(x), op.unsqueeze(y, (-1,))), (-1,))
    return op.matmul(op.inverse(x), y)


@rule("triangular_solve")
def _triangular_solve(
    out: TensorMeta, x: Value, y: Value, upper: bool, transpose: bool, unit: bool
) -> Value:
    x = op.triu(x, int(unit)) if upper else op.tril(x, -int(unit))
    if unit:
        x = x + op.eye(x.extent(-1), x.extent(-1), x.dtype)
    return op.matmul(op.inverse(x), y, transpose)


@rule("inverse")
def _inverse(out: TensorMeta, x: Value) -> Value:
    """Gauss-Jordan elimination, with the largest element of each column for its pivot."""
    size = integer(x.extent(-1))
    places, rows = positions(size), x.ndim - 2
    numbered = op.unsqueeze(places, (1,))

    def eliminated(column: Value, both: Value) -> tuple[Value, tuple[Value, Value]]:
        at = op.reshape(column, (1,))
        sizes = select(numbered >= column, op.abs(take(both, at, rows + 1)), -1)
        best = op.argmax(sizes, rows, True)
        pivot = op.take_along_axis(both, op.expand_as(best, current := take(both, at, rows)), rows)
        both = op.where(op.equal(numbered, best), current, both)
        target().require(lambda: op.abs(take(pivot, at, rows + 1)) > 0)
        pivot = pivot / take(pivot, at, rows + 1)
        both = op.where(op.equal(numbered, column), pivot, both - take(both, at, rows + 1) * pivot)
        return column + 1 < size, (column + 1, both)

    identity = op.expand_as(op.cast(op.equal(numbered, places), x.dtype), x)
    whole = op.concat([x, identity], -1)
    return take(loop(size > 0, (integer(0), whole), eliminated)[1], places + size, rows + 1)
