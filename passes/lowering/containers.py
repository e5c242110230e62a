"""Stacks and tensor arrays, as immutable trees of tensors that regions take and yield.

A tree with types in place of its tensors is a layout. While the size of a container is known, it
is a Python tuple, and costs nothing at run time.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from xdsl_pir.ops import dtypes, meta
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta
from xdsl_pir.ops.value import Value, constant

from .builder import Tensor
from .evaluator import FITS, UnreachableError, lowerer
from .padded import Padded, conformed_padded, joined_padded

_HEIGHT = TensorMeta((), dtypes.int64)


@dataclass(frozen=True)
class StaticArray(Value):
    """A tensor array of known length, with None where nothing was written."""

    items: tuple[Any, ...]
    empty_dtype: DType = field(compare=False)

    @property
    def meta(self) -> ArrayMeta:
        metas = [getattr(item, "meta", item) for item in self.items if item is not None]
        if not metas:
            return ArrayMeta(TensorMeta(None, self.empty_dtype), written=False)
        return ArrayMeta(reduce(meta.join_tensors, metas))


@dataclass(frozen=True)
class DynamicArray(Value):
    """Any tensor array: a sequence, and a bool vector that tells which of its items count."""

    sequence: Any
    written: Any

    @property
    def meta(self) -> ArrayMeta:
        return getattr(self.sequence, "meta", self.sequence)


@dataclass(frozen=True)
class StaticStack:
    """A stack of known height."""

    rows: tuple[tuple[Any, ...], ...] = ()

    @property
    def most(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class DynamicStack:
    """Any stack: the target's buffers for each tensor of a row, and the height."""

    row: Any
    """A layout."""
    capacity: int
    """Always 0 for a target whose buffers grow."""
    buffers: tuple[tuple[Any, ...], ...]
    height: Any
    most: int = field(compare=False)
    """A bound on the height: the pushes so far."""


def mapped(function: Callable[[Any], Any], tree: Any) -> Any:
    match tree:
        case None:
            return None
        case list() | tuple():
            return type(tree)(mapped(function, item) for item in tree)
        case StaticArray():
            return replace(tree, items=mapped(function, tree.items))
        case DynamicArray():
            return DynamicArray(function(tree.sequence), function(tree.written))
        case Padded():
            return replace(tree, buffer=function(tree.buffer), sizes=mapped(function, tree.sizes))
        case StaticStack():
            return StaticStack(mapped(function, tree.rows))
        case DynamicStack():
            buffers, height = mapped(function, (tree.buffers, tree.height))
            return DynamicStack(tree.row, tree.capacity, buffers, height, tree.capacity)
        case _:
            return function(tree)


def leaves(tree: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, tree)
    return found


def layout_of(tree: Any) -> Any:
    return mapped(lambda tensor: tensor.type, tree)


def with_leaves(layout: Any, tensors: Any) -> Any:
    remaining = iter(tensors)
    return mapped(lambda _: next(remaining), layout)


def dynamic_stack_layout(row: Any, capacity: int) -> DynamicStack:
    capacity = capacity if lowerer().target.is_static else 0
    buffers = tuple(lowerer().target.stacks.buffer_types(leaf, capacity) for leaf in leaves(row))
    return DynamicStack(row, capacity, buffers, _HEIGHT, capacity)


def joined(a: Any, b: Any) -> Any:
    """The layout that holds both."""
    if a == b:
        return a
    if isinstance(a, StaticStack | DynamicStack):
        return _joined_stacks(a, b)
    if isinstance(a, StaticArray | DynamicArray):
        if isinstance(a, StaticArray) and isinstance(b, StaticArray) and _holes(a) == _holes(b):
            return replace(a, items=joined(a.items, b.items))
        return _dynamic_array_layout(meta.join(a.meta, b.meta))
    if isinstance(a, list | tuple):
        return type(a)(joined(*pair) for pair in zip(a, b, strict=True))
    if lowerer().target.capacity and {type(a), type(b)} <= {TensorMeta, Padded}:
        return joined_padded(a, b)
    both = meta.join(a, b)
    if lowerer().target.is_static:
        raise NotStaticError(f"a value is {a} or {b}, depending on the path that a run takes")
    return both


def _holes(array: StaticArray) -> list[bool]:
    return [item is None for item in array.items]


def _dynamic_array_layout(array: Any) -> DynamicArray:
    if lowerer().target.is_static:
        raise NotStaticError("the length of a tensor array is only known at run time")
    return DynamicArray(array, TensorMeta((DYNAMIC,), dtypes.bool_))


def _joined_stacks(
    a: StaticStack | DynamicStack, b: StaticStack | DynamicStack
) -> StaticStack | DynamicStack:
    if isinstance(a, StaticStack) and isinstance(b, StaticStack) and a.most == b.most:
        return StaticStack(joined(a.rows, b.rows))
    rows = [row for s in (a, b) for row in (s.rows if isinstance(s, StaticStack) else (s.row,))]
    return dynamic_stack_layout(reduce(joined, map(_in_general_form, rows)), max(a.most, b.most))


def _in_general_form(layout: Any) -> Any:
    """What is in a buffer cannot be converted later. So where they grow, it starts out general."""
    if isinstance(layout, tuple):
        return tuple(map(_in_general_form, layout))
    if not lowerer().target.is_static and isinstance(layout, StaticArray):
        return _dynamic_array_layout(layout.meta)
    return layout


def conformed(value: Any, layout: Any) -> Any:
    """`value` in a layout that was joined from its own."""
    match layout:
        case None:
            return None
        case list() | tuple():
            return type(layout)(map(conformed, value, layout))
        case StaticArray():
            return replace(value, items=conformed(value.items, layout.items))
        case DynamicArray():
            if isinstance(value, StaticArray):
                value = lowerer().target.stacks.dynamic_array(value.items, layout.sequence)
            return DynamicArray(value.sequence.typed(layout.sequence), value.written)
        case Padded():
            return conformed_padded(value, layout)
        case StaticStack():
            return StaticStack(conformed(value.rows, layout.rows))
        case DynamicStack():
            return _as_dynamic(value, layout)
        case _:
            return value.typed(layout)


def _as_dynamic(stack: StaticStack | DynamicStack, layout: DynamicStack) -> DynamicStack:
    if isinstance(stack, StaticStack):
        buffers = mapped(lowerer().target.stacks.new_buffer, layout.buffers)
        empty = replace(layout, buffers=buffers, height=constant(0, dtypes.int64), most=0)
        return reduce(pushed, stack.rows, empty)
    if mapped(_unshaped, stack.row) != mapped(_unshaped, layout.row):
        raise NotStaticError("the tuples on a stack differ in form")

    def grown(buffer: Tensor, wanted: Any) -> Any:
        if layout.capacity > stack.capacity:
            more = layout.capacity - stack.capacity
            return op.pad(buffer, (0, more, *[0] * (2 * buffer.ndim - 2)), 0)
        return buffer.typed(wanted)

    buffers = with_leaves(layout.buffers, map(grown, leaves(stack.buffers), leaves(layout.buffers)))
    return replace(layout, buffers=buffers, height=stack.height, most=stack.most)


def _unshaped(leaf: Any) -> Any:
    return leaf if lowerer().target.is_static else leaf.dtype


def pushed(stack: Any, row: tuple[Any, ...]) -> Any:
    if isinstance(stack, StaticStack):
        return StaticStack((*stack.rows, row))
    layout = dynamic_stack_layout(
        joined(stack.row, layout_of(row)), max(stack.capacity, stack.most + 1)
    )
    stack = _as_dynamic(stack, layout)
    lowerer().require(lambda: stack.height < stack.capacity, FITS)
    pairs = zip(stack.buffers, leaves(conformed(row, stack.row)))
    buffers = tuple(
        lowerer().target.stacks.push(buffer, stack.height, leaf) for buffer, leaf in pairs
    )
    return replace(stack, buffers=buffers, height=stack.height + 1, most=stack.most + 1)


def popped(stack: StaticStack | DynamicStack) -> tuple[StaticStack | DynamicStack, tuple[Any, ...]]:
    if isinstance(stack, StaticStack):
        if not stack.rows:
            raise UnreachableError("the stack is empty")
        return StaticStack(stack.rows[:-1]), stack.rows[-1]
    lowerer().require(lambda: stack.height > 0)
    top = stack.height - 1
    taken = [
        lowerer().target.stacks.pop(buffer, top, leaf)
        for buffer, leaf in zip(stack.buffers, leaves(stack.row))
    ]
    rest = replace(stack, buffers=tuple(tuple(buffers) for buffers, _ in taken), height=top)
    return rest, with_leaves(stack.row, (leaf for _, leaf in taken))


def has_elements(stack: StaticStack | DynamicStack) -> Value:
    return (
        constant(stack.most > 0, dtypes.bool_)
        if isinstance(stack, StaticStack)
        else stack.height > 0
    )
