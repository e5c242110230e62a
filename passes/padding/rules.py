"""The primitives on padded tensors, in terms of ops on their buffers.

A rule takes the usual case for granted, such as that sizes which broadcast are equal, and not 1.
It `require`s that, so a run in which it does not hold fails.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from math import prod
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.families.slicing import span
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import along, at_least, at_most, equals, select
from xdsl_pir.ops.lib.primitives import COMBINERS, integer, neutral, numbers, take
from xdsl_pir.ops.lib.sizes import axes_of, is_static, replaced
from xdsl_pir.ops.lowering import UnsupportedError, literal, require
from xdsl_pir.ops.meta import Ints, TensorMeta
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.symbolic import is_symbolic, same
from xdsl_pir.ops.value import IntArray, Scalar, Size, Sizes, Value, apply

from ..lowering.evaluator import lowerer
from ..lowering.padded import Padded, as_padded, capacity_for, resized, simplest

_Axis = tuple[Value | None, int]
"""Its size if that changes, and its length in the buffer."""


def _difference(a: Size, b: Size) -> int | None:
    return lowerer().forms.difference(a, b)  # type: ignore[attr-defined]


def _require_equal(a: Size, b: Size) -> None:
    if _difference(a, b) != 0:
        require(lambda: equals(integer(a), integer(b)))


def _positions(count: int) -> Value:
    return op.iota(count) if is_symbolic(count) else literal(np.arange(count, dtype=np.int64))


def _axes(x: Value) -> list[_Axis]:
    padded = as_padded(x)
    return list(zip(padded.sizes, padded.buffer.dims))


def _padded(buffer: Value, axes: Sequence[_Axis], has_zeros: bool = False) -> Value:
    return simplest(Padded(buffer, tuple(size for size, _ in axes), has_zeros))


def _filled(x: Value, number: Scalar, axes: Ints | None = None) -> Value:
    """The buffer, with this number past the sizes of these axes, or of all."""
    padded = as_padded(x)
    inside = [
        along(_positions(length) < size, axis, x.ndim)
        for axis, (size, length) in enumerate(_axes(x))
        if size is not None and (axes is None or axis in axes)
    ]
    if not inside or (padded.has_zeros and isinstance(number, int) and number == 0):
        return padded.buffer
    return select(reduce(op.bitwise_and, inside), padded.buffer, number)


def _common(axes: Sequence[_Axis]) -> _Axis:
    """Of axes that must have one size: a fixed one, or else the shortest."""
    return min(axes, key=lambda axis: (axis[0] is not None, axis[1]))


def _fitted(x: Value, axis: int, wanted: _Axis) -> Value:
    padded, (size, length) = as_padded(x), wanted
    _require_equal(x.extent(axis), length if size is None else size)
    buffer = resized(padded.buffer, axis, length)
    return simplest(replace(padded, buffer=buffer, sizes=replaced(padded.sizes, axis, size)))


def _broadcast(values: Sequence[Value], axes: Sequence[int]) -> tuple[list[Value], list[_Axis]]:
    """The values with buffers that broadcast on these axes, which count from the end."""
    values, common = list(values), list[_Axis]()
    for axis in axes:
        long = [at for at, x in enumerate(values) if x.ndim >= -axis and not same(x.dims[axis], 1)]
        common.append(_common([_axes(values[at])[axis] for at in long] or [(None, 1)]))
        for at in long:
            values[at] = _fitted(values[at], axis % values[at].ndim, common[-1])
    return values, common


def elementwise(name: str, out: TensorMeta, *args: Any) -> Value | None:
    spec = lookup(name).spec
    inputs, attributes = args[: len(spec.inputs)], args[len(spec.inputs) :]
    if not all(isinstance(x, Value) for x in inputs):
        return None
    inputs, axes = _broadcast(inputs, range(-out.ndim, 0))
    buffers = [as_padded(x).buffer for x in inputs]
    may_fail = "dividing" in spec.traits or "total" not in spec.traits
    if may_fail and inputs[-1].dtype in dtypes.INTEGERS:
        buffers[-1] = _filled(inputs[-1], 1)  # It may be a divisor or an exponent.
    return _padded(apply(name, *buffers, *attributes), axes)


def _reduction(name: str, out: TensorMeta, x: Value, axes: Ints, *attributes: object) -> Value:
    if name in ("max", "min"):
        for axis in axes:
            require(lambda: integer(x.extent(axis)) > 0)  # noqa: B023
    result = apply(name, _filled(x, neutral(COMBINERS[name], x.dtype), axes), axes, *attributes)
    kept = [(None, 1) if axis in axes else each for axis, each in enumerate(_axes(x))]
    if out.ndim < x.ndim:
        kept = [each for axis, each in enumerate(kept) if axis not in axes]
    return _padded(result, kept)


def _matmul(out: TensorMeta, x: Value, y: Value, *_: object) -> Value:
    (x, y), batch = _broadcast((x, y), range(-out.ndim, -2))
    inner = _common([_axes(x)[-1], _axes(y)[-2]])
    x, y = _fitted(x, x.ndim - 1, inner), _fitted(y, y.ndim - 2, inner)
    # Both are cleared, for 0 times NaN is NaN.
    product = op.matmul(_filled(x, 0, (x.ndim - 1,)), _filled(y, 0, (y.ndim - 2,)))
    return _padded(product, [*batch, _axes(x)[-2], _axes(y)[-1]])


def _transpose(out: TensorMeta, x: Padded, order: Ints) -> Value:
    return _padded(op.transpose(x.buffer, order), [_axes(x)[axis] for axis in order], x.has_zeros)


def _expand(out: TensorMeta, x: Value, sizes: Sizes) -> Value:
    axes: list[_Axis] = []
    for axis, size in enumerate(sizes, x.ndim - len(sizes)):
        if axis < 0 or same(x.dims[axis], 1):
            if isinstance(size, Value):
                require(lambda: integer(size) >= 0)  # noqa: B023
            axes.append((size, capacity_for(size)) if isinstance(size, Value) else (None, size))
        elif isinstance(size, Value):
            _require_equal(x.extent(axis), size)
            axes.append(_axes(x)[axis])
        else:
            axes.append((None, size))
            x = _fitted(x, axis, axes[-1])
    return _padded(op.expand(as_padded(x).buffer, [length for _, length in axes]), axes)


def _reshape(out: TensorMeta, x: Value, sizes: Sizes) -> Value:
    """Each changing size must stay in its place, where it may take in the axes after it."""
    padded, sizes = as_padded(x), list(sizes)
    changing = [axis for axis, size in enumerate(padded.sizes) if size is not None]
    open_ = [axis for axis, size in enumerate(sizes) if isinstance(size, Value) or size == -1]
    if len(open_) == len(changing) + 1:
        # One size is in truth fixed, and follows from the others.
        axis = next((axis for axis in open_ if is_static(sizes[axis])), open_[0])
        open_.remove(axis)
        rest = prod(n for n in sizes if not isinstance(n, Value) and n > 0)
        size = prod(n for n in x.dims if n >= 0) // rest
        _require_equal(size if is_static(sizes[axis]) else sizes[axis], size)
        sizes[axis] = size
    before, after = _runs(x.dims, changing), _runs(sizes, open_)
    if len(before) != len(after) or before[0] != after[0] or not all(after):
        raise UnsupportedError("it moves a size that changes")
    axes: list[_Axis] = [(None, size) for size in sizes]  # type: ignore[misc]
    for source, target, old, new in zip(changing, open_, before[1:], after[1:]):
        if old % new:
            raise UnsupportedError("it splits a size that changes")
        size, length = padded.sizes[source], padded.buffer.dims[source]
        axes[target] = size if old == new else size * (old // new), length * (old // new)
        if isinstance(sizes[target], Value):
            _require_equal(sizes[target], axes[target][0])  # type: ignore[arg-type]
    return _padded(op.reshape(padded.buffer, [n for _, n in axes]), axes, padded.has_zeros)


def _runs(sizes: Sequence[Any], breaks: Sequence[int]) -> list[int]:
    """The products of the sizes before, between and after these axes."""
    return [prod(sizes[a + 1 : b]) for a, b in zip([-1, *breaks], [*breaks, len(sizes)])]


def _concat(out: TensorMeta, parts: list[Value], axis: int) -> Value:
    for other in (each for each in range(out.ndim) if each != axis):
        common = _common([_axes(part)[other] for part in parts])
        parts = [_fitted(part, other, common) for part in parts]
    if all(part.dims[axis] >= 0 for part in parts):
        buffer = op.concat([as_padded(part).buffer for part in parts], axis)
        return _padded(buffer, _axes(parts[0]))
    whole = as_padded(parts[0])
    for part in map(as_padded, parts[1:]):
        size = (start := integer(whole.extent(axis))) + part.extent(axis)
        buffer = resized(whole.buffer, axis, capacity := capacity_for(size))
        if is_fixed := part.sizes[axis] is None:
            buffer = _written(buffer, part.buffer, axis, start)
        else:
            places = _positions(capacity) - start
            shifted = take(part.buffer, op.clip(places, 0, part.buffer.dims[axis] - 1), axis)
            buffer = op.where(along(places < 0, axis, out.ndim), buffer, shifted)
        has_zeros = is_fixed and whole.has_zeros and part.has_zeros
        whole = Padded(buffer, replaced(whole.sizes, axis, size), has_zeros)
    return whole


def _written(buffer: Value, part: Value, axis: int, start: Value) -> Value:
    """As a write of rows, which the native back end does in place."""
    blocks, length, count = prod(buffer.dims[:axis]), buffer.dims[axis], part.dims[axis]
    if count > length:
        return buffer  # The run fails anyway.
    places = op.reshape(op.unsqueeze(_positions(blocks) * length, (1,)) + _positions(count), (-1,))
    table, rows = (op.reshape(x, (-1, *buffer.dims[axis + 1 :])) for x in (buffer, part))
    index = at_most(start, length - count) + places
    return op.reshape(op.scatter_rows(table, index, rows, "assign"), buffer.dims)


def _pad(out: TensorMeta, x: Value, amounts: Sizes, fill: Value) -> Value:
    for axis in range(x.ndim):
        before, after = (
            [op.expand(fill, replaced(x.extents(), axis, n))] if _difference(n, 0) != 0 else []
            for n in amounts[2 * axis : 2 * axis + 2]
        )
        x = op.concat([*before, x, *after], axis)
    return x


def _take(out: TensorMeta, x: Value, index: Value, axis: int) -> Value:
    buffer = take(as_padded(x).buffer, _filled(index, 0), axis)
    return _padded(buffer, replaced(_axes(x), axis, *_axes(index)))


def _arange(out: TensorMeta, start: Value, end: Value, *_: object) -> Value:
    size = at_least(end, 0)
    return Padded(_positions(capacity_for(size)), (size,))


def along_axis(name: str, out: TensorMeta, x: Value, index: Value, *rest: Any) -> Value | None:
    """`take_along_axis` or `put_along_axis` with a changing number of indices, as of past tokens.

    The padding repeats the last index and value. A second write of those changes nothing.
    """
    is_put = name == "put_along_axis"
    axis = rest[is_put] % x.ndim
    open_ = [at for at, size in enumerate(index.dims) if size < 0]
    if isinstance(x, Padded) or open_ != [axis] or (is_put and rest[2] != "assign"):
        return None
    if is_put and rest[0].dims != index.dims:
        return None
    (size, length), given = _axes(index)[axis], (index, *rest[:is_put])
    require(lambda: integer(index.extent(axis)) > 0)
    places = op.clip(op.minimum(_positions(length), index.extent(axis) - 1), 0, length)  # type: ignore[arg-type]
    buffers = (as_padded(_fitted(each, axis, (size, length))).buffer for each in given)
    result = apply(name, x, *(take(each, places, axis) for each in buffers), *rest[is_put:])
    return result if is_put else _padded(result, replaced(_axes(result), axis, (size, length)))


def strided_slice(
    out: TensorMeta, x: Value, axes: Ints, starts: IntArray, ends: IntArray, steps: IntArray
) -> Value | None:
    """In place of the op's lowering, which would gather where a view of the buffer will do."""
    ranges = list(zip(axes_of(axes, x.ndim), *map(numbers, (starts, ends, steps))))
    if not all(isinstance(step, int) and step > 0 for *_, step in ranges):
        return None
    if out.is_static and not isinstance(x, Padded):
        return None
    for axis, start, end, step in ranges:
        x = _range_of(as_padded(x), axis, start, end, step)  # type: ignore[arg-type]
    return x


def _range_of(x: Padded, axis: int, start: Size, end: Size, step: int) -> Value:
    size, length = x.extent(axis), x.buffer.dims[axis]
    first, count = span(size, start, end, step)
    # 1. The most elements that the range can have. As in `x[i:i + 4]` or `x[-1:]`, it may be taken
    # to have just so many.
    most, is_exact = length, False
    if isinstance(start, int) and start < 0:
        most = min(most, (min(end, 0) if isinstance(end, int) else 0) - start)
    elif isinstance(start, int):
        most = (min(most, end) if isinstance(end, int) and end >= 0 else most) - start
    elif (width := _difference(end, start)) is not None:
        most, is_exact = min(most, width), True
    most = max(-(-most // step), 0)
    if isinstance(count, int):
        most, is_exact = count, True
    elif is_exact or most <= 1:
        is_exact = True
        _require_equal(count, most)
    elif x.sizes[axis] is None and most > (lowerer().target.capacity or 0):
        most = capacity_for(integer(count))
    # 2. The part of the buffer.
    if isinstance(first, int) or (isinstance(start, int) and start >= 0):
        first = first if isinstance(first, int) else start
        buffer = op.strided_slice(x.buffer, (axis,), (first,), (first + most * step,), (step,))
    else:
        buffer = take(x.buffer, at_most(_positions(most) * step + first, length - 1), axis)
    return simplest(Padded(buffer, replaced(x.sizes, axis, None if is_exact else count)))


RULES: dict[str, Callable[..., Value]] = {
    **{name: partial(_reduction, name) for name in COMBINERS},
    "matmul": _matmul,
    "transpose": _transpose,
    "expand": _expand,
    "reshape": _reshape,
    "concat": _concat,
    "pad": _pad,
    "take_slices": _take,
    "arange": _arange,
}
