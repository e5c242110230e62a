"""Reading and replacing slices. Bounds are clamped as in Python."""

from collections.abc import Sequence
from types import EllipsisType
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched, aligned, is_batched, shifted
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import check_broadcasts_to, same_dtype
from ..lib.network import along, at_least, equals, select
from ..lib.primitives import (
    from_front,
    integer,
    numbers,
    padded,
    plain,
    reshaped,
    take,
    where_known,
)
from ..lib.sizes import Item, agree, axes_of, converted, is_static, positions, replaced
from ..lowering import primitive, require
from ..meta import DYNAMIC, UNKNOWN, Ints, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Number, Size, Value, constant, zeros_like

_PAST_ANY_END = 2**63 - 1


def _ranges(rank: int, axes: Ints, starts: Ints, ends: Ints, steps: Ints) -> dict[int, slice]:
    starts, ends, steps = (
        (UNKNOWN,) * len(axes) if s is UNKNOWN else s for s in (starts, ends, steps)
    )
    if not len(axes) == len(starts) == len(ends) == len(steps):
        raise OpError(f"{len(axes)} axes need as many starts, ends and steps")
    if any(step is not UNKNOWN and step == 0 for step in steps):
        raise OpError("a step is 0")
    if axes and not rank:
        raise OpError("a 0-D tensor has no axis to slice")
    return dict(zip(axes_of(axes, rank), map(slice, starts, ends, steps)))


def _index(rank: int, *bounds: Ints) -> tuple[slice | EllipsisType, ...]:
    ranges = _ranges(rank, *bounds)
    return (*(ranges.get(axis, slice(None)) for axis in range(rank)), ...)


def clamped(size: int, part: slice) -> tuple[int, int]:
    """The first index and the length of a slice. Unlike `range`, it takes symbolic sizes."""
    least = -1 if part.step < 0 else 0
    first, end = (
        max(bound + size, least) if bound < 0 else min(bound, size + least)
        for bound in (part.start, part.stop)
    )
    return first, max(-((first - end) // part.step), 0)


def _sliced(shape: Shape, *bounds: Ints) -> Shape:
    sizes = list(shape)
    for axis, part in _ranges(len(shape), *bounds).items():
        known = shape[axis] != DYNAMIC and is_static(part.start, part.stop, part.step)
        sizes[axis] = clamped(shape[axis], part)[1] if known else DYNAMIC
    return tuple(sizes)


def _decreased(shape: Shape, axes: Ints) -> Shape:
    dropped = axes_of(axes, len(shape))
    for axis in dropped:
        if not agree(shape[axis], 1):
            raise OpError(
                f"the index on axis {axis} is out of range: it picks {shape[axis]} elements"
            )
    return tuple(size for axis, size in enumerate(shape) if axis not in dropped)


@type_rule("slice")
def slice_type(
    input: TensorMeta, axes: Ints, starts: Ints, ends: Ints, infer_flags: Ints, decrease_axis: Ints
) -> TensorMeta:
    ends = ends_of(axes, starts, ends, decrease_axis)
    shape = _sliced(input.shape, axes, starts, ends, (1,) * len(axes))
    return TensorMeta(_decreased(shape, decrease_axis), input.dtype)


def ends_of(axes: Ints, starts: Ints, ends: Ints, dropped: Ints) -> Ints:
    """Paddle writes the index -1 as the range from -1 to 0."""
    if not dropped or not is_static(starts, ends) or not len(axes) == len(starts) == len(ends):
        return ends
    return tuple(
        _PAST_ANY_END if axis in dropped and (start, end) == (-1, 0) else end
        for axis, start, end in zip(axes, starts, ends)
    )


@kernel("slice")
def slice_(
    input: Array, axes: Ints, starts: Ints, ends: Ints, infer_flags: Ints, decrease_axis: Ints
) -> Array:
    ends = ends_of(axes, starts, ends, decrease_axis)
    part = input[_index(input.ndim, axes, starts, ends, (1,) * len(axes))]
    return part.reshape(_decreased(part.shape, decrease_axis)) if decrease_axis else part


@gradient("slice", "input")
def slice_grad(
    input: Value, out_grad: Value, axes: Ints, starts: IntArray, ends: IntArray, decrease_axis: Ints
) -> Value:
    steps = (1,) * len(axes)
    return op.set_value_with_tensor(
        zeros_like(input), out_grad, starts, ends, steps, axes, decrease_axis
    )


def _indexed(x: Value, axes: Ints, starts: Ints, ends: Ints, steps: Ints, dropped: Ints) -> Value:
    """A strided slice, less the `dropped` axes."""
    bounds = dict(zip(axes_of(axes, x.ndim), zip(*map(numbers, (starts, ends, steps)))))
    dropped = sorted(axes_of(dropped, x.ndim), reverse=True)
    if ranged := {axis: each for axis, each in bounds.items() if axis not in dropped}:
        x = op.strided_slice(x, tuple(ranged), *zip(*ranged.values()))
    for axis in dropped:
        start, end, _ = bounds.get(axis, (0, 1, 1))
        x = take(x, _sole_index(x.extent(axis), start, end), axis)
    return x


@lowering("slice")
def slice_lowering(
    out: TensorMeta, x: Value, axes: Ints, starts: Ints, ends: Ints, flags: Ints, dropped: Ints
) -> Value:
    return _indexed(x, axes, starts, ends, (1,) * len(axes), dropped)


@type_rule("strided_slice")
def slices_type(x: TensorMeta, axes: Ints, starts: Ints, ends: Ints, strides: Ints) -> TensorMeta:
    return TensorMeta(_sliced(x.shape, axes, starts, ends, strides), x.dtype)


@kernel("strided_slice")
def strided_slice(x: Array, axes: Ints, starts: Ints, ends: Ints, strides: Ints) -> Array:
    return x[_index(x.ndim, axes, starts, ends, strides)]


@gradient("strided_slice", "x")
def strided_slice_grad(
    x: Value, out_grad: Value, axes: Ints, starts: IntArray, ends: IntArray, strides: IntArray
) -> Value:
    return op.set_value_with_tensor(zeros_like(x), out_grad, starts, ends, strides, axes)


def span(size: Size, start: Size, end: Size, step: Size) -> tuple[Size, Size]:
    """The first index and the length of a slice, with its bounds clamped as in Python."""
    size, start, end, step = map(integer, (size, start, end, step))
    low = -op.cast(step < 0, dtypes.int64)
    first, last = (
        op.minimum(op.maximum(where_known(bound < 0, bound + size, bound), low), size + low)
        for bound in (start, end)
    )
    count = last - first if step.data == 1 else -((first - last) // step)
    return plain(first), plain(at_least(count, 0))


def _sole_index(size: Size, start: Size, end: Size) -> Value:
    """The index of a range that must hold one element. Paddle writes -1 as from -1 to 0."""
    is_last = equals(integer(start), -1) & equals(integer(end), 0)
    require(lambda: is_last | equals(integer(span(size, start, end, 1)[1]), 1))
    return from_front(integer(start), size)


@lowering("strided_slice")
def strided_slice_lowering(
    out: TensorMeta, x: Value, axes: Ints, starts: IntArray, ends: IntArray, steps: IntArray
) -> Value:
    ranges = {}
    for axis, start, end, step in zip(axes_of(axes, x.ndim), *map(numbers, (starts, ends, steps))):
        first, count = span(x.extent(axis), start, end, step)
        if not all(isinstance(each, int) for each in (first, count, step)) or step < 0:
            x = take(x, positions(count) * step + first, axis)
        elif count != x.dims[axis]:
            ranges[axis] = range(first, first + max((count - 1) * step + 1, 0), step)
    dims = tuple(len(ranges[axis]) if axis in ranges else n for axis, n in enumerate(x.dims))
    if not ranges:
        return x
    bounds = zip(*((each.start, each.stop, each.step) for each in ranges.values()))
    return primitive("strided_slice", TensorMeta(dims, x.dtype), x, tuple(ranges), *bounds)


class Subscript(NamedTuple):
    """The part of a tensor that `set_value` replaces. Its bounds may be computed at run time."""

    starts: Ints
    ends: Ints
    steps: Ints
    axes: Ints
    decrease_axes: Ints
    none_axes: Ints

    def bounds(self) -> tuple[Ints, Ints, Ints, Ints]:
        """As `strided_slice` takes them."""
        ends = ends_of(self.axes, self.starts, self.ends, self.decrease_axes)
        return self.axes, self.starts, ends, self.steps

    def as_indexed(self, shape: Sequence[Item]) -> tuple[Item | int, ...]:
        """The part's shape as the user's index gives it: integers drop axes, and None adds them."""
        return tuple(1 if axis is None else shape[axis] for axis in self.source_axes(len(shape)))

    def source_axes(self, rank: int) -> list[int | None]:
        """For each axis of that shape, the tensor's, if any."""
        axes: list[int | None] = list(range(rank))
        for axis in sorted(self.none_axes):
            axes.insert(axis, None)
        dropped = axes_of(self.decrease_axes, rank)
        return [axis for axis in axes if axis not in dropped]


def _assigned_shape(part: Shape, values: Shape, where: Subscript) -> Shape:
    """What the values must broadcast to. They may have more axes, if those have size 1."""
    _decreased(part, where.decrease_axes)
    target = where.as_indexed(part)
    extra = max(len(values) - len(target), 0)
    has_leading_ones = all(agree(size, 1) for size in values[:extra])
    check_broadcasts_to(values[extra:] if has_leading_ones else values, target)
    return target


@type_rule("set_value_with_tensor")
def set_value_type(x: TensorMeta, values: TensorMeta, where: Subscript) -> TensorMeta:
    same_dtype([x, values])
    if x.dims is not None and values.dims is not None:
        _assigned_shape(_sliced(x.dims, *where.bounds()), values.dims, where)
    return x


@kernel("set_value_with_tensor")
def set_value_with_tensor(
    x: Array, values: Array, where: Subscript, *, out: Array | None = None
) -> Array:
    result = np.array(x, order="C") if out is None else out
    part = result[_index(x.ndim, *where.bounds())]
    target = _assigned_shape(part.shape, values.shape, where)
    part.reshape(target)[...] = values  # Only axes of size 1 come and go, so this is a view.
    return result


@composite("set_value")
def set_value(x: Value, where: Subscript, shape: Ints, values: Sequence[Number]) -> Value:
    if len(values) == 1:
        return op.set_value_with_tensor(x, constant(values[0], x.dtype), *where)
    return op.set_value_with_tensor(x, op.assign_value(shape, x.dtype, values), *where)


@gradient("set_value", "x")
@gradient("set_value_with_tensor", "x")
def set_value_x_grad(out_grad: Value, where: Subscript) -> Value:
    zero = constant(0, out_grad.dtype)
    return op.set_value_with_tensor(out_grad, zero, *where._replace(none_axes=()))


def bound_at(bounds: IntArray, position: int) -> Size:
    if not isinstance(bounds, Value):
        return bounds[position]
    if not bounds.ndim:
        return bounds
    return op.slice(op.reshape(bounds, (-1,)), (0,), (position,), (position + 1,), (), (0,))


def _at_computed_index(x: Value, axes: Ints, bounds: Sequence[IntArray], dropped: Ints) -> Value:
    """The slice, with size 1 on the `dropped` axes.

    A range would leave that size open until the run, and could not express an index of -1.
    """
    axes, dropped = axes_of(axes, x.ndim), axes_of(dropped, x.ndim)
    given = {axis: [bound_at(each, at) for each in bounds] for at, axis in enumerate(axes)}
    if ranged := {axis: each for axis, each in given.items() if axis not in dropped}:
        x = op.strided_slice(x, tuple(ranged), *zip(*ranged.values()))
    for axis in (axis for axis in given if axis in dropped):
        start, end, _ = given[axis]
        x = op.unsqueeze(op.slice(x, (axis,), (start,), (end,), (), (axis,)), (axis,))
    return x


@gradient("set_value_with_tensor", "values")
def set_value_values_grad(values: Value, out_grad: Value, where: Subscript) -> Value:
    axes, starts, ends, steps = where.bounds()
    if where.decrease_axes and not is_static(starts, ends):
        part = _at_computed_index(out_grad, axes, (starts, ends, steps), where.decrease_axes)
    else:
        part = op.strided_slice(out_grad, axes, starts, ends, steps)
    sizes = where.as_indexed(part.extents())
    return op.reduce_as(op.reshape(part, (*[1] * (values.ndim - len(sizes)), *sizes)), values)


@lowering("set_value_with_tensor")
def set_value_lowering(out: TensorMeta, x: Value, values: Value, where: Subscript) -> Value:
    """Each element looks for its place in `values`."""
    axes, starts, ends, steps = where.bounds()
    sizes = dict(zip(where.source_axes(x.ndim)[::-1], values.extents()[::-1]))
    values = reshaped(values, [sizes.get(axis, 1) for axis in range(x.ndim)])
    inside = constant(True, dtypes.bool_)
    for axis, start, end, step in zip(axes_of(axes, x.ndim), *map(numbers, (starts, ends, steps))):
        size = x.extent(axis)
        if axis in axes_of(where.decrease_axes, x.ndim):
            covered = op.equal(positions(size), _sole_index(size, start, end))
        else:
            first, count = span(size, start, end, step)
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


@type_rule("set_value_with_tensor_grad")
def set_value_grad_type(
    values: TensorMeta, out_grad: TensorMeta, *_: object
) -> tuple[TensorMeta, TensorMeta]:
    return out_grad, values


@lowering("set_value_with_tensor_grad")
def set_value_grad_lowering(
    out: Sequence[TensorMeta], values: Value, gradient: Value, where: Subscript
) -> tuple[Value, Value]:
    part = _indexed(gradient, *where.bounds(), where.decrease_axes)
    lengths = iter(part.extents())
    sizes = [1 if axis is None else next(lengths) for axis in where.source_axes(gradient.ndim)]
    part = reshaped(part, [1] * (values.ndim - len(sizes)) + sizes)
    return set_value_x_grad(gradient, where), op.reduce_as(part, values)


@batching("slice", attributes=True)
def slice_batching(
    batch: Batch, x: Value, axes: Ints, starts: IntArray, ends: IntArray, *, decrease_axis: Ints
) -> Value | None:
    if not (is_batched(starts) or is_batched(ends)):
        return batch.call(axes=shifted(axes), decrease_axis=shifted(decrease_axis))
    axes = axes_of(axes, x.ndim)
    if isinstance(starts, Value) or {*axes} != {*axes_of(decrease_axis, x.ndim)}:
        return None
    # Each sample has an index of its own, as in `x[i]`.
    indices = [batch.stacked(i if isinstance(i, Value) else integer(i)) for i in starts]
    order = (*axes, *(axis for axis in range(x.ndim) if axis not in axes))
    if isinstance(x, Batched):
        x, indices, order = x.whole, [positions(batch.size), *indices], (0, *shifted(order))
    columns = [batch.reshaped(converted(index, dtypes.int64), (1,)) for index in indices]
    return op.gather_nd(op.transpose(x, order), op.concat(columns, 1))


@batching("strided_slice")
def strided_slice_batching(batch: Batch, *, axes: Ints) -> Value:
    return batch.call(axes=shifted(axes))


@batching("set_value_with_tensor")
def set_value_batching(batch: Batch, x: Value, values: Value, where: Subscript) -> Value:
    rank = len(where.source_axes(x.ndim))
    if isinstance(values, Batched) and values.ndim > rank:
        values = Batched(batch.reshaped(values.whole, values.extents()[values.ndim - rank :]))
    return batch.call(
        values=aligned(values, rank),
        axes=shifted(where.axes),
        decrease_axes=shifted(where.decrease_axes),
        none_axes=shifted(where.none_axes),
    )
