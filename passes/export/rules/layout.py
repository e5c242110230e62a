"""Ops that make tensors, rearrange them, or cut them by ranges."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.creation import assign_value
from xdsl_pir.ops.families.slicing import as_indexed
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import at_least, equals, select
from xdsl_pir.ops.lib.sizes import (
    as_tensor,
    axes_of,
    axis_of,
    converted,
    positions,
    replaced,
)
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Value, constant, zeros_like

from ..target import Ints, dims_of, target
from .table import along, from_front, integer, numbers, padded, plain, reshaped, rule, take


@rule("assign", "assign_out", "share_data")
def _identity(out: Any, x: Value, *_: Any) -> Value:
    return x


@rule("hollow")
def _hollow(out: TensorMeta, x: Value) -> Value:
    return zeros_like(x)


@rule("shape64")
def _shape(out: TensorMeta, x: Value) -> Value:
    return target().constant(np.array([*map(int, x.extents())], dtypes.int64))


@rule("numel")
def _numel(out: TensorMeta, x: Value) -> Value:
    return op.prod(op.shape64(x))


@rule("full")
def _full(out: TensorMeta, shape: Any, value: Any, *_: Any) -> Value:
    return expanded(as_tensor(value, out.dtype), numbers(shape))


@rule("assign_value")
def _assign_value(out: TensorMeta, shape: Any, dtype: Any, values: Any, place: str) -> Value:
    return target().constant(assign_value(shape, dtype, values, place))


@rule("arange")
def _arange(out: TensorMeta, start: Any, end: Value, step: Any, *_: Any) -> Value:
    is_exact = all(x.dtype in dtypes.INTEGERS for x in (start, end, step))
    wide = dtypes.int64 if is_exact else dtypes.float64
    start, end, step = (as_tensor(x, wide) for x in (start, end, step))
    if is_exact and (start.data, step.data) == (0, 1):
        return converted(target().positions(end), out.dtype)
    count = -((start - end) // step) if is_exact else op.ceil((end - start) / step)
    return converted(start + converted(positions(integer(count)), wide) * step, out.dtype)


@rule("linspace")
def _linspace(out: TensorMeta, start: Value, stop: Value, number: Value, *_: Any) -> Value:
    start, stop = (as_tensor(x, dtypes.float64) for x in (start, stop))
    steps, last = positions(integer(number)), at_least(integer(number) - 1, 1)
    step = (stop - start) / converted(last, dtypes.float64)
    spaced = converted(steps, dtypes.float64) * step + start
    return converted(op.where(op.equal(steps, last), stop, spaced), out.dtype)


@rule("reshape")
def _reshape(out: TensorMeta, x: Value, shape: Any) -> Value:
    if out.shape.count(DYNAMIC) <= 1 and 0 not in out.shape:
        return x if x.meta == out and out.ndim <= 1 else reshaped(x, out.shape)
    given = [x.extent(axis) if size == 0 else size for axis, size in enumerate(numbers(shape))]
    return reshaped(
        x, [size if known == DYNAMIC else known for size, known in zip(given, out.shape)]
    )


def expanded(x: Any, sizes: Sequence[Any]) -> Value:
    out = TensorMeta(dims_of(sizes), x.dtype)
    return x if out.is_static and x.type == out else target().expand(out, x, sizes)


@rule("expand")
def _expand(out: TensorMeta, x: Value, shape: Any) -> Value:
    sizes = []
    for axis, (size, known) in enumerate(zip(numbers(shape), out.shape), x.ndim - out.ndim):
        if known == DYNAMIC and axis >= 0:
            size = plain(op.where(integer(size) < 0, integer(x.extent(axis)), integer(size)))
        sizes.append(size if known == DYNAMIC else known)
    return expanded(x, sizes)


@rule("broadcast_tensors")
def _broadcast_tensors(out: list[TensorMeta], inputs: list[Value]) -> list[Value]:
    if out[0].is_static:
        return [op.expand(x, out[0].shape) for x in inputs]
    whole = constant(0, dtypes.int32)
    for x in inputs:
        whole = whole + op.full_like(x, 0, dtypes.int32)
    return [op.expand_as(x, whole) for x in inputs]


@rule("transpose")
def _transpose(out: TensorMeta, x: Value, perm: Ints) -> Value:
    order = axes_of(perm, len(perm))
    return x if list(order) == sorted(order) else target().transpose(out, x, order)


@rule("concat")
def _concat(out: TensorMeta, parts: list[Value], axis: Any) -> Value:
    axis = axis_of(int(axis), out.ndim)
    parts = [part for part in parts if part.dims[axis] != 0] or parts[:1]
    return parts[0] if len(parts) == 1 else target().concat(out, parts, axis)


def section_sizes(x: Value, sections: Any, axis: int) -> list[Any]:
    sizes = [integer(size) for size in numbers(sections)]
    rest = integer(x.extent(axis)) - sum(at_least(size, 0) for size in sizes)
    return [plain(_chosen(size < 0, rest, size)) for size in sizes]


def _chosen(condition: Any, x: Value, y: Value) -> Value:
    return op.where(condition, x, y) if condition.data is None else x if condition.data else y


@rule("split")
def _split(out: list[TensorMeta], x: Value, sections: Any, axis: Any) -> list[Value]:
    axis = axis_of(int(axis), x.ndim)
    parts, start = [], 0
    for size in section_sizes(x, sections, axis):
        parts.append(op.strided_slice(x, (axis,), (start,), (start + size,), (1,)))
        start = start + size
    return parts


@rule("pad")
def _pad(out: TensorMeta, x: Value, paddings: Ints, fill: Any) -> Value:
    return padded(x, paddings[::2], paddings[1::2], fill)


@rule("flip")
def _flip(out: TensorMeta, x: Value, axes: Ints) -> Value:
    for axis in axes_of(axes, x.ndim):
        x = take(x, integer(x.extent(axis)) - 1 - positions(x.extent(axis)), axis)
    return x


@rule("roll")
def _roll(out: TensorMeta, x: Value, shifts: Any, axes: Ints) -> Value:
    if not (axes and x.ndim):
        return op.reshape_as(op.roll(op.flatten(x, 0, -1), shifts, (0,)), x)
    for shift, axis in zip(numbers(shifts), axes):
        size = x.extent(axis)
        x = take(x, (positions(size) - shift) % at_least(integer(size), 1), axis % x.ndim)
    return x


@rule("diagonal")
def _diagonal(out: TensorMeta, x: Value, offset: int, first: int, second: int) -> Value:
    pair = axes_of((first, second), x.ndim)
    x = op.transpose(x, (*(axis for axis in range(x.ndim) if axis not in pair), *pair))
    rows, columns = map(integer, x.extents()[-2:])
    steps = positions(at_least(op.minimum(rows + min(offset, 0), columns - max(offset, 0)), 0))
    places = (steps - min(offset, 0)) * columns + steps + max(offset, 0)
    return take(op.flatten(x, -2, -1), places, x.ndim - 2)


def _span(size: Any, start: Any, end: Any, step: Any) -> tuple[Any, Any]:
    """The first index and the length of a slice, with its bounds clamped as in Python."""
    size, start, end, step = map(integer, (size, start, end, step))
    low = -op.cast(step < 0, dtypes.int64)
    first, last = (
        op.minimum(op.maximum(_chosen(bound < 0, bound + size, bound), low), size + low)
        for bound in (start, end)
    )
    return plain(first), plain(at_least(-((first - last) // step), 0))


def _sole_index(size: Any, start: Any, end: Any) -> Value:
    """The index of a range that must hold one element. Paddle writes -1 as from -1 to 0."""
    is_last = equals(integer(start), -1) & equals(integer(end), 0)
    target().require(lambda: is_last | equals(integer(_span(size, start, end, 1)[1]), 1))
    return from_front(integer(start), size)


@rule("strided_slice")
def _strided_slice(out: TensorMeta, x: Value, axes: Ints, *bounds: Any) -> Value:
    ranges = {}
    for axis, start, end, step in zip(axes_of(axes, x.ndim), *map(numbers, bounds)):
        first, count = _span(x.extent(axis), start, end, step)
        if not all(isinstance(n, int) for n in (first, count, step)) or step < 0:
            x = take(x, positions(count) * step + first, axis)
        elif count != x.dims[axis]:
            ranges[axis] = range(first, first + max((count - 1) * step + 1, 0), step)
    dims = tuple(len(ranges[axis]) if axis in ranges else n for axis, n in enumerate(x.dims))
    return target().slice(TensorMeta(dims, x.dtype), x, ranges) if ranges else x


def indexed(x: Value, axes: Ints, starts: Any, ends: Any, steps: Any, dropped: Ints) -> Value:
    """A strided slice, less the `dropped` axes."""
    bounds = dict(zip(axes_of(axes, x.ndim), zip(*map(numbers, (starts, ends, steps)))))
    dropped = sorted(axes_of(dropped, x.ndim), reverse=True)
    if ranged := {axis: each for axis, each in bounds.items() if axis not in dropped}:
        x = op.strided_slice(x, tuple(ranged), *zip(*ranged.values()))
    for axis in dropped:
        start, end, _ = bounds.get(axis, (0, 1, 1))
        x = take(x, _sole_index(x.extent(axis), start, end), axis)
    return x


@rule("slice")
def _slice(
    out: TensorMeta, x: Value, axes: Ints, starts: Any, ends: Any, flags: Ints, dropped: Ints
) -> Value:
    return indexed(x, axes, starts, ends, (1,) * len(axes), dropped)


def _source_axes(rank: int, dropped: Ints, added: Ints) -> list[int | None]:
    """For each axis of a slice as the user's index gives it, that of the tensor, if any."""
    origins = as_indexed([[axis] for axis in range(rank)], dropped, added)
    return [origin[0] if isinstance(origin, list) else None for origin in origins]


@rule("set_value_with_tensor")
def _set_value(out: TensorMeta, x: Value, values: Value, *where: Any) -> Value:
    """Each element looks for its place in `values`."""
    starts, ends, steps, axes, dropped, added = where
    sizes = dict(zip(_source_axes(x.ndim, dropped, added)[::-1], values.extents()[::-1]))
    values = reshaped(values, [sizes.get(axis, 1) for axis in range(x.ndim)])
    inside = constant(True, dtypes.bool_)
    for axis, start, end, step in zip(axes_of(axes, x.ndim), *map(numbers, (starts, ends, steps))):
        size = x.extent(axis)
        if axis in axes_of(dropped, x.ndim):
            covered = op.equal(positions(size), _sole_index(size, start, end))
        else:
            first, count = _span(size, start, end, step)
            offsets = positions(size) - first
            places = offsets / step
            covered = op.equal(places * step, offsets) & (places >= 0) & (places < count)
            if values.dims[axis] != 1:
                # Elements outside the slice read one more entry, which is there even if none is.
                last = integer(values.extent(axis))
                spare = padded(values, [0] * x.ndim, replaced([0] * x.ndim, axis, 1))
                values = take(spare, select(covered, op.minimum(places, last - 1), last), axis)
        inside = inside & along(covered, axis, x.ndim)
    return op.expand_as(op.where(inside, values, x), x) if not axes else op.where(inside, values, x)


@rule("set_value_with_tensor_grad")
def _set_value_grad(out: Any, values: Value, gradient: Value, *where: Any) -> tuple[Value, Value]:
    starts, ends, steps, axes, dropped, added = where
    part = indexed(gradient, axes, starts, ends, steps, dropped)
    lengths = iter(part.extents())
    sizes = [1 if a is None else next(lengths) for a in _source_axes(gradient.ndim, dropped, added)]
    part = reshaped(part, [1] * (values.ndim - len(sizes)) + sizes)
    rest = op.set_value_with_tensor(gradient, constant(0, gradient.dtype), *where)
    return rest, op.reduce_as(part, values)
