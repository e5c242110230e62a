"""Tensor arrays whose length is known. A target with dynamic shapes has rules for the others."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer, take
from xdsl_pir.ops.lib.sizes import axis_of
from xdsl_pir.ops.meta import ArrayMeta
from xdsl_pir.ops.value import Value, accumulate, zeros_like

from .containers import StaticArray
from .evaluator import UnreachableError, lowerer

_LONGEST = 1 << 16

ARRAY_RULES: dict[str, Callable[..., Any]] = {}


def rule(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return lambda function: ARRAY_RULES.setdefault(name, function)


def _position(i: Any) -> int:
    if i.data is None:
        raise NotStaticError("a position in a tensor array is only known at run time")
    return int(i)


def _at(array: StaticArray, position: int) -> Any:
    return array.items[position] if 0 <= position < len(array.items) else None


def _all_written(array: StaticArray) -> list[Value]:
    if not array.items or None in array.items:
        raise UnreachableError("the array is empty, or lacks a tensor at some position")
    return list(array.items)


@rule("create_array")
def _create(out: ArrayMeta, dtype: Any) -> StaticArray:
    return StaticArray((), out.dtype)


@rule("create_array_like")
def _create_like(out: ArrayMeta, array: StaticArray, number: float) -> StaticArray:
    items = (None if item is None else op.full_like(item, number) for item in array.items)
    return StaticArray(tuple(items), out.dtype)


@rule("array_length")
def _length(out: Any, array: StaticArray) -> Value:
    return op.full((1,), len(array.items), dtypes.int64)


@rule("array_read")
def _read(out: Any, array: StaticArray, i: Any) -> Value:
    if i.data is None and None not in array.items and out.is_static:
        lowerer().require(lambda: (i >= 0) & (integer(i) < len(array.items)))
        return take(op.stack(_all_written(array), 0), integer(i), 0)
    if (item := _at(array, _position(i))) is None:
        raise UnreachableError(f"the array has no tensor at position {int(i)}")
    return item


@rule("array_read_like")
def _read_like(out: Any, array: StaticArray, like: Value, i: Any) -> Value:
    item = _at(array, _position(i)) if array.items else None
    return zeros_like(like) if item is None else item


@rule("array_holds")
def _holds(out: Any, array: StaticArray, i: Any) -> Value:
    return op.full((), bool(array.items) and _at(array, _position(i)) is not None, dtypes.bool_)


@rule("array_write")
def _write(out: ArrayMeta, array: StaticArray, x: Value | None, i: Any) -> StaticArray:
    if not 0 <= (position := _position(i)) < _LONGEST:
        raise OpError(f"the position must be from 0 to {_LONGEST - 1}, not {position}")
    items = [*array.items, *[None] * (position + 1 - len(array.items))]
    items[position] = x
    return StaticArray(tuple(items), out.dtype)


@rule("array_erase")
def _erase(out: ArrayMeta, array: StaticArray, i: Any) -> StaticArray:
    is_absent = not array.items or _at(array, _position(i)) is None
    return array if is_absent else _write(out, array, None, i)


@rule("array_move")
def _move(out: ArrayMeta, array: StaticArray, sources: Any, targets: Any) -> StaticArray:
    if sources.data is None or targets.data is None:
        raise NotStaticError("a position in a tensor array is only known at run time")
    moved = StaticArray((), out.dtype)
    for source, position in zip(sources.data.tolist(), targets.data.tolist()):
        moved = _write(out, moved, _at(array, source), integer(position))
    return moved


@rule("array_add")
def _add(out: ArrayMeta, x: StaticArray, y: StaticArray) -> StaticArray:
    return StaticArray(tuple(accumulate(a, b) for a, b in zip_longest(x.items, y.items)), out.dtype)


@rule("array_to_tensor")
def _to_tensor(out: Any, array: StaticArray, axis: int, use_stack: bool) -> tuple[Value, Value]:
    items = _all_written(array)
    sizes = op.stack([integer(1 if use_stack else item.extent(axis)) for item in items], 0)
    return (op.stack if use_stack else op.concat)(items, axis), op.cast(sizes, dtypes.int32)


@rule("tensor_to_array")
def _from_tensor(
    out: ArrayMeta, array: StaticArray, whole: Value, axis: int, use_stack: bool
) -> StaticArray:
    items, axis = _all_written(array), axis_of(axis, whole.ndim)
    if use_stack:
        return StaticArray(
            tuple(take(whole, integer(n), axis) for n in range(len(items))), out.dtype
        )
    return StaticArray(
        tuple(op.split(whole, tuple(x.extent(axis) for x in items), axis)), out.dtype
    )
