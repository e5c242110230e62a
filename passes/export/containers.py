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

from .graph import Tensor
from .target import FITS, Unreachable, target

_HEIGHT = TensorMeta((), dtypes.int64)


@dataclass(frozen=True)
class Items(Value):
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
class Packed(Value):
    """Any tensor array: a sequence, and a bool vector that tells which of its items count."""

    sequence: Any
    written: Any

    @property
    def meta(self) -> ArrayMeta:
        return getattr(self.sequence, "meta", self.sequence)


@dataclass(frozen=True)
class Rows:
    """A stack of known height."""

    rows: tuple[tuple[Any, ...], ...] = ()

    @property
    def most(self) -> int:
        return len(self.rows)


@dataclass(frozen=True)
class Piles:
    """Any stack: the target's piles for each tensor of a row, and the height."""

    row: Any
    """A layout."""
    capacity: int
    """Always 0 for a target whose piles grow."""
    piles: tuple[tuple[Any, ...], ...]
    height: Any
    most: int = field(compare=False)
    """A bound on the height: the pushes so far."""


def mapped(function: Callable[[Any], Any], tree: Any) -> Any:
    match tree:
        case None:
            return None
        case list() | tuple():
            return type(tree)(mapped(function, item) for item in tree)
        case Items():
            return replace(tree, items=mapped(function, tree.items))
        case Packed():
            return Packed(function(tree.sequence), function(tree.written))
        case Rows():
            return Rows(mapped(function, tree.rows))
        case Piles():
            piles, height = mapped(function, (tree.piles, tree.height))
            return Piles(tree.row, tree.capacity, piles, height, tree.capacity)
        case _:
            return function(tree)


def leaves(tree: Any) -> list[Any]:
    found: list[Any] = []
    mapped(found.append, tree)
    return found


def layout_of(tree: Any) -> Any:
    return mapped(lambda tensor: tensor.type, tree)


def filled(layout: Any, tensors: Any) -> Any:
    remaining = iter(tensors)
    return mapped(lambda _: next(remaining), layout)


def piles_layout(row: Any, capacity: int) -> Piles:
    capacity = capacity if target().is_static else 0
    piles = tuple(target().pile_types(leaf, capacity) for leaf in leaves(row))
    return Piles(row, capacity, piles, _HEIGHT, capacity)


def joined(a: Any, b: Any) -> Any:
    """The layout that holds both."""
    if a == b:
        return a
    if isinstance(a, Rows | Piles):
        return _joined_stacks(a, b)
    if isinstance(a, Items | Packed):
        if isinstance(a, Items) and isinstance(b, Items) and _holes(a) == _holes(b):
            return replace(a, items=joined(a.items, b.items))
        return _packed_layout(meta.join(a.meta, b.meta))
    if isinstance(a, list | tuple):
        return type(a)(joined(*pair) for pair in zip(a, b, strict=True))
    both = meta.join(a, b)
    if target().is_static:
        raise NotStaticError(f"a value is {a} or {b}, depending on the path that a run takes")
    return both


def _holes(array: Items) -> list[bool]:
    return [item is None for item in array.items]


def _packed_layout(array: Any) -> Packed:
    if target().is_static:
        raise NotStaticError("the length of a tensor array is only known at run time")
    return Packed(array, TensorMeta((DYNAMIC,), dtypes.bool_))


def _joined_stacks(a: Rows | Piles, b: Rows | Piles) -> Rows | Piles:
    if isinstance(a, Rows) and isinstance(b, Rows) and a.most == b.most:
        return Rows(joined(a.rows, b.rows))
    rows = [row for s in (a, b) for row in (s.rows if isinstance(s, Rows) else (s.row,))]
    return piles_layout(reduce(joined, map(_in_general_form, rows)), max(a.most, b.most))


def _in_general_form(layout: Any) -> Any:
    """What is on a pile cannot be converted later. So where piles grow, it starts out general."""
    if isinstance(layout, tuple):
        return tuple(map(_in_general_form, layout))
    if not target().is_static and isinstance(layout, Items):
        return _packed_layout(layout.meta)
    return layout


def conformed(value: Any, layout: Any) -> Any:
    """`value` in a layout that was joined from its own."""
    match layout:
        case None:
            return None
        case list() | tuple():
            return type(layout)(map(conformed, value, layout))
        case Items():
            return replace(value, items=conformed(value.items, layout.items))
        case Packed():
            if isinstance(value, Items):
                value = target().packed(value.items, layout.sequence)
            return Packed(value.sequence.typed(layout.sequence), value.written)
        case Rows():
            return Rows(conformed(value.rows, layout.rows))
        case Piles():
            return _as_piles(value, layout)
        case _:
            return value.typed(layout)


def _as_piles(stack: Rows | Piles, layout: Piles) -> Piles:
    if isinstance(stack, Rows):
        piles = mapped(target().new_pile, layout.piles)
        empty = replace(layout, piles=piles, height=constant(0, dtypes.int64), most=0)
        return reduce(pushed, stack.rows, empty)
    if mapped(_unshaped, stack.row) != mapped(_unshaped, layout.row):
        raise NotStaticError("the tuples on a stack differ in form")

    def grown(pile: Tensor, wanted: Any) -> Any:
        if layout.capacity > stack.capacity:
            more = layout.capacity - stack.capacity
            return op.pad(pile, (0, more, *[0] * (2 * pile.ndim - 2)), 0)
        return pile.typed(wanted)

    piles = filled(layout.piles, map(grown, leaves(stack.piles), leaves(layout.piles)))
    return replace(layout, piles=piles, height=stack.height, most=stack.most)


def _unshaped(leaf: Any) -> Any:
    return leaf if target().is_static else leaf.dtype


def pushed(stack: Any, row: tuple[Any, ...]) -> Any:
    if isinstance(stack, Rows):
        return Rows((*stack.rows, row))
    layout = piles_layout(joined(stack.row, layout_of(row)), max(stack.capacity, stack.most + 1))
    stack = _as_piles(stack, layout)
    target().require(lambda: stack.height < stack.capacity, FITS)
    pairs = zip(stack.piles, leaves(conformed(row, stack.row)))
    piles = tuple(target().push(pile, stack.height, leaf) for pile, leaf in pairs)
    return replace(stack, piles=piles, height=stack.height + 1, most=stack.most + 1)


def popped(stack: Rows | Piles) -> tuple[Rows | Piles, tuple[Any, ...]]:
    if isinstance(stack, Rows):
        if not stack.rows:
            raise Unreachable("the stack is empty")
        return Rows(stack.rows[:-1]), stack.rows[-1]
    target().require(lambda: stack.height > 0)
    top = stack.height - 1
    taken = [target().pop(pile, top, leaf) for pile, leaf in zip(stack.piles, leaves(stack.row))]
    rest = replace(stack, piles=tuple(tuple(piles) for piles, _ in taken), height=top)
    return rest, filled(stack.row, (leaf for _, leaf in taken))


def has_elements(stack: Rows | Piles) -> Value:
    return constant(stack.most > 0, dtypes.bool_) if isinstance(stack, Rows) else stack.height > 0
