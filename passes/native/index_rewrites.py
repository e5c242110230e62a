"""For `native-primitives`: slices, searches and choices in forms that have generated code.

Where a form holds only for some indices, it is made to fail on the others. A failed run is
repeated on numpy, which then gives the right answer, or the right message.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import prod
from typing import NamedTuple, cast

import numpy as np

from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.pd_op.generated import SubtractOp
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.families.interpolation import Resampling, taps_of
from xdsl_pir.ops.families.slicing import Subscript, bound_at, clamped
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along, at_least, at_most, equals, select
from xdsl_pir.ops.lib.numbers import kept
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import axes_of, is_static, moved, replaced
from xdsl_pir.ops.meta import Ints, Shape, TensorMeta
from xdsl_pir.ops.symbolic import has_symbols, hint, is_symbolic, same
from xdsl_pir.ops.value import IntArray, Number, Size, Value, constant

from .rewrites import reshaped, rewrites
from .tensors import FLOATS

_LONGEST_SEARCHED_AXIS = 1 << 16
_MOST_LISTED_ROWS = 1 << 16
_MOST_GATHERS = 16
_WORTH_NOT_STORING = 1 << 16


def _listed(array: Array, dtype: dtypes.DType) -> Value:
    return op.assign_value(array.shape, dtype, array.reshape(-1).tolist())


def _positions(x: Value, axis: int) -> Value:
    column = (-1, *[1] * (x.ndim - axis - 1))
    if is_symbolic(count := x.dims[axis]):
        return op.reshape(op.cast(op.iota(count), dtypes.int32), column)
    return _listed(np.arange(count).reshape(column), dtypes.int32)


def _sole_index(start: Size, end: Size, size: int) -> Value:
    """The index of a range that holds one element."""
    start, end = integer(start), integer(end)
    first = op.where(start < 0, start + size, start)
    is_last = equals(first, size - 1) & (end >= size)
    holds_one = equals(end - start, 1) | is_last
    return op.checked_index(select(holds_one, first, -1), size, "index")


class _Rows(NamedTuple):
    """A part of a tensor, as rows of that tensor with its first few axes merged."""

    table: Value
    numbers: Value
    part: Shape
    """With size 1 on each axis that an index picks from."""

    @property
    def shape(self) -> Shape:
        return self.numbers.dims[0], *self.table.dims[1:]


def _rows_of(x: Value, axes: Ints, bounds: Sequence[IntArray], dropped: Ints) -> _Rows | None:
    """None if a range is computed, for then its size is open."""
    axes = axes_of(axes, x.ndim)
    given = {axis: [bound_at(each, at) for each in bounds] for at, axis in enumerate(axes)}
    split, dropped = max(given) + 1, axes_of(dropped, x.ndim)
    # A row's number is a constant for its place in the part, plus an offset that all share.
    places, offsets, part = np.zeros((), np.int64), [], list[int]()
    for axis, size in enumerate(x.dims[:split]):
        start, end, step = given.get(axis, (0, size, 1))
        first, count, gap, stride = 0, 1, 0, prod(x.dims[axis + 1 : split])
        if axis in dropped and is_static(step) and step == 1:
            index = _sole_index(start, end, size)
            offsets.append(index if same(stride, 1) else index * stride)
        elif axis not in dropped and is_static(start, end, step):
            first, count = clamped(size, slice(start, end, step))
            gap = 0 if same(count, 1) else cast(int, step) * stride
        else:
            return None
        part.append(count)
        if count < 1 or hint(prod(part)) > _MOST_LISTED_ROWS:
            return None
        first *= stride
        if has_symbols((first, count, gap)):
            places, column = places[..., None], (count, *[1] * (split - axis - 1))
            offsets.append(reshaped(op.iota(count) * gap + first, column))
        else:
            places = np.add.outer(places, np.arange(count) * gap + first)
    if places.size > 1 or places.any() or not offsets:
        offsets.append(_listed(places, dtypes.int64))
    table = reshaped(x, (prod(x.dims[:split]), *x.dims[split:]))
    index = reshaped(reduce(op.add, offsets), (prod(part),))
    return _Rows(table, index, (*part, *x.dims[split:]))


@rewrites("slice", computed=True)
def _slice(
    result: TensorMeta, x: Value, axes: Ints, starts: Ints, ends: Ints, flags: Ints, dropped: Ints
) -> Value | None:
    if is_static(starts, ends):
        return None
    if len(axes) == 1 and tuple(dropped) == tuple(axes):  # This form can read a view in place.
        index = _sole_index(bound_at(starts, 0), bound_at(ends, 0), x.dims[axes[0]])
        return reshaped(op.index_select(x, op.reshape(index, (1,)), axes[0]), result.shape)
    rows = _rows_of(x, axes, (starts, ends, (1,) * len(axes)), dropped)
    return rows and reshaped(op.index_select(rows.table, rows.numbers, 0), result.shape)


@rewrites("set_value_with_tensor", computed=True)
def _set_value(result: TensorMeta, x: Value, values: Value, where: Subscript) -> Value | None:
    axes, starts, ends, steps = where.bounds()
    if not is_static(steps) or set(steps) != {1} or values.ndim > len(where.source_axes(x.ndim)):
        return None
    if is_static(starts, ends):
        bounds = zip(axes_of(axes, x.ndim), map(slice, starts, ends, steps))
        ranges = {axis: clamped(x.dims[axis], each) for axis, each in bounds}
        part = tuple(ranges.get(axis, (0, size))[1] for axis, size in enumerate(x.dims))
        if 0 in part:
            return x
        return _spliced(x, reshaped(op.expand(values, where.as_indexed(part)), part), ranges)
    if (rows := _rows_of(x, axes, (starts, ends, steps), where.decrease_axes)) is None:
        return None
    values = reshaped(op.expand(values, where.as_indexed(rows.part)), rows.shape)
    return reshaped(op.scatter_rows(rows.table, rows.numbers, values, "assign"), x.dims)


@rewrites("index_add")
def _index_add(
    result: TensorMeta, x: Value, index: Value, values: Value, axis: int
) -> Value | None:
    if same(prod(index.dims), 1):
        start = integer(index)
        end = select(~equals(start, -1), start + 1, x.dims[axis])
        if rows := _rows_of(x, (axis,), ((start,), (end,), (1,)), (axis,)):
            added = op.scatter_rows(rows.table, rows.numbers, reshaped(values, rows.shape), "add")
            return reshaped(added, x.dims)
    if x.dtype not in FLOATS:
        return None
    if axis := axis % x.ndim:
        return moved(op.index_add(moved(x, axis, 0), index, moved(values, axis, 0), 0), 0, axis)
    return op.scatter_nd_add(x, op.reshape(index, (-1, 1)), values)


def _spliced(x: Value, part: Value, ranges: dict[int, tuple[int, int]]) -> Value:
    """`ranges` has the first index and the length of the part on some axes."""
    if not ranges:
        return part
    (axis, (first, count)), *rest = ranges.items()

    def cut(start: int, end: int) -> list[Value]:
        return [op.strided_slice(x, (axis,), (start,), (end,), (1,))] if start < end else []

    middle = _spliced(cut(first, first + count)[0], part, dict(rest))
    return op.concat([*cut(0, first), middle, *cut(first + count, x.dims[axis])], axis)


def _first_extreme(
    extreme: Callable[..., Value], result: TensorMeta, x: Value, *, axis: int, flatten: bool
) -> Value | None:
    x, axis = (op.reshape(x, (-1,)), 0) if flatten or not x.ndim else (x, axis % x.ndim)
    if x.dims[axis] > _LONGEST_SEARCHED_AXIS:
        return None
    attains = op.equal(x, extreme(x, (axis,), True)) | op.not_equal(x, x)
    places = op.where(attains, _positions(x, axis), constant(x.dims[axis], dtypes.int32))
    return reshaped(op.cast(op.min(places, (axis,), True), result.dtype), result.shape)


rewrites("argmax")(partial(_first_extreme, op.max))
rewrites("argmin")(partial(_first_extreme, op.min))


@rewrites("select_input")
def _select_input(result: TensorMeta, mask: Value, x: Value, y: Value) -> Value | None:
    if mask.dtype not in dtypes.INTEGERS:
        return None
    return op.where(op.checked_index(op.reshape(mask, ()), 2, "mask") > 0, y, x)


@rewrites("resample")
def _resample(
    result: TensorMeta, x: Value, axis: int, length: int, how: Resampling
) -> Value | None:
    if has_symbols((x.dims[axis], length, how.scale)):
        return None  # The shared lowering computes the taps as it runs.
    terms = []
    for index, weights in taps_of(x.dims[axis], length, how):
        term = op.index_select(x, _listed(index, dtypes.int32), axis)
        if weights is not None:
            term *= _listed(weights.reshape(-1, *[1] * (x.ndim - axis % x.ndim - 1)), x.dtype)
        terms.append(term)
    return reduce(op.add, terms)


@rewrites("resample_adjoint")
def _resample_adjoint(
    result: TensorMeta, y: Value, axis: int, length: int, how: Resampling
) -> Value | None:
    """Each source gathers from the first target that read it, then from the second, and so on."""
    column = (-1, *[1] * (y.ndim - axis % y.ndim - 1))
    length = int(length)
    taps = taps_of(length, int(y.dims[axis]), how)
    counts = [np.bincount(index, minlength=length) for index, _ in taps]
    if sum(count.max() for count in counts) > _MOST_GATHERS:
        return None
    terms = []
    for (index, weights), count in zip(taps, counts):
        for rank in range(count.max()):
            targets = np.minimum(np.cumsum(count) - count + rank, len(index) - 1)
            term = op.index_select(y, _listed(targets, dtypes.int32), axis)
            if weights is not None:
                term *= _listed(weights[targets].reshape(column), y.dtype)
            exists = _listed((rank < count).reshape(column), dtypes.bool_)
            terms.append(kept(exists, term))
    return reduce(op.add, terms)


@rewrites("gather_nd")
def _gather_nd(result: TensorMeta, x: Value, index: Value) -> Value | None:
    if index.dims[-1:] != (1,):
        return None
    return reshaped(op.index_select(x, op.reshape(index, (-1,)), 0), result.shape)


@rewrites("take_along_axis")
def _take_along_axis(result: TensorMeta, x: Symbol, index: Value, axis: int) -> Value | None:
    """Picks from a large tensor before a shift along the axis. So cross entropy does not store
    all the logarithms in order to read one of each row."""
    if not isinstance(shift := x.ssa.owner, SubtractOp) or hint(prod(x.dims)) < _WORTH_NOT_STORING:
        return None
    whole, amount = map(Symbol, shift.operands)
    if whole.dtype != x.dtype or not same(
        (whole.dims, amount.dims), (x.dims, replaced(x.dims, axis % x.ndim, 1))
    ):
        return None
    return op.take_along_axis(whole, index, axis) - amount


@rewrites("take_slices")
def _take_slices(result: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    return reshaped(op.index_select(x, reshaped(index, (prod(index.dims),)), axis), result.shape)


@rewrites("pad")
def _pad(result: TensorMeta, x: Value, paddings: Ints, number: Number) -> Value | None:
    if min(paddings, default=0) < 0 or x.dtype not in FLOATS:
        return None
    for axis in range(x.ndim):
        if has_symbols(amounts := paddings[2 * axis : 2 * axis + 2]):  # Either may be 0.
            size, places = x.dims[axis], op.iota(result.shape[axis]) - amounts[0]
            inside = along((places >= 0) & (places < size), axis, x.ndim)
            x = select(
                inside, op.index_select(x, at_most(at_least(places, 0), size - 1), axis), number
            )
            continue
        before, after = (
            [op.full(replaced(x.dims, axis, count), number, x.dtype)] if count else []
            for count in paddings[2 * axis : 2 * axis + 2]
        )
        x = op.concat([*before, x, *after], axis) if before or after else x
    return x
