"""Builds the tree that the importer takes. As an evaluator, it lets rules call the table's ops."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from xdsl.dialects.builtin import FileLineColLoc

from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.pd_op.arguments import check_operand
from xdsl_pir.dialects.types import type_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.attributes import coerce
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.inference import infer_cached, metas_of
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, Meta, TensorMeta
from xdsl_pir.ops.registry import OpDef, lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.value import Value

from ..tree import PaddleBlock, PaddleOp

_UNSET_NUMBERS = (1.77113e27, 1.77113e279)
"""What Paddle's `to_static` puts in a variable that Python has not assigned yet."""


@dataclass(eq=False)
class Node(Value):
    """A value of the tree. In a loop, its type is that of the first trip."""

    id: int
    type: TensorMeta | ArrayMeta
    source: PaddleOp | None = None
    position: int = 0
    """Among the results of its source."""
    stops: bool = False
    """Whether no gradient flows back from it."""
    integers: tuple[int, ...] | None = None
    """Its elements, if it is a small constant."""
    is_unset: bool = False
    """Whether it only stands in for a value that is not there."""
    may_be_unset: bool = False
    """Whether it is a float64 [0], as which older releases start a function's result."""

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        return self.type

    def set_stops(self, stops: bool) -> None:
        self.stops = stops
        if self.source is not None:
            self.source.attributes["stop_gradient"][self.position] = stops

    def stands_in_for(self, real: TensorMeta | ArrayMeta) -> bool:
        is_like = isinstance(real, TensorMeta) and real.dtype == self.dtype
        return self.is_unset or (self.may_be_unset and not is_like)


class Step(NamedTuple):
    entry: OpDef
    args: Sequence[Any]
    results: Sequence[Any]


class Builder:
    def __init__(self, location: FileLineColLoc) -> None:
        self.block = PaddleBlock()
        self.location, self.role = location, Role.FORWARD
        self.steps: list[Step] = []
        """The table's ops that were emitted, for their gradients."""
        self.ids = count(1)

    def node(self, meta: TensorMeta | ArrayMeta) -> Node:
        return Node(next(self.ids), meta)

    @contextmanager
    def inside(self, block: PaddleBlock) -> Iterator[None]:
        outer = self.block, self.location, self.role
        self.block = block
        try:
            yield
        finally:
            self.block, self.location, self.role = outer

    def emit(
        self,
        name: str,
        operands: Sequence[Any],
        metas: Sequence[Meta] = (),
        attributes: dict[str, Any] | None = None,
        blocks: Sequence[PaddleBlock] = (),
    ) -> list[Any]:
        """Each operand, and each result, is a `Node`, a list of them, or None. Or a bare id."""
        ids: list[Any] = [self._id_of(operand) for operand in operands]
        results = [next(self.ids) for _ in metas]
        built = PaddleOp(name, ids, [*results], [*map(type_of, metas)], {}, self.location)
        built.blocks, built.role, built.names = list(blocks), self.role, [""] * len(metas)
        stops = not blocks and all(node.stops for node in flattened(operands))
        built.attributes = {**(attributes or {}), "stop_gradient": [stops] * len(metas)}
        self.block.ops.append(built)
        return [
            self._parts(id_, meta, stops)
            if isinstance(meta, list)
            else meta and Node(id_, meta, built, position, stops)
            for position, (id_, meta) in enumerate(zip(results, metas))
        ]

    def _id_of(self, operand: Any) -> int | None:
        if isinstance(operand, list):
            combined, type_ = next(self.ids), type_of(metas_of(operand))
            ids: list[Any] = [node.id for node in operand]
            self.block.ops.append(
                PaddleOp("builtin.combine", ids, [combined], [type_], {}, self.location)
            )
            self.block.ops[-1].role = self.role
            return combined
        return operand.id if isinstance(operand, Node) else operand

    def _parts(self, combined: int, metas: list[TensorMeta], stops: bool) -> list[Node]:
        parts = self.emit("builtin.split", [combined], metas) if metas else []
        for part in parts:
            part.set_stops(stops)
        return parts

    def __call__(self, name: str, args: Sequence[Any]) -> Any:
        results = self.call(lookup(name), args)
        return results[0] if len(results) == 1 else tuple(results)

    def call(self, entry: OpDef, args: Sequence[Any], wanted: Sequence[bool] = ()) -> list[Any]:
        spec = entry.spec
        args = [self._checked(arg, value) for arg, value in zip(spec.args, args, strict=True)]
        metas = infer_cached(entry, [_known(*pair) for pair in zip(spec.args, args)])
        operands, attributes = [], {}
        for arg, value in zip(spec.args, args):
            if not (arg.is_tensor or isinstance(value, Node | list)):
                attributes[arg.name] = value
            elif not (arg.name == "key" and "random" in spec.traits):  # The importer adds that.
                operands.append(value)
        if wanted:
            metas = [meta if is_wanted else None for meta, is_wanted in zip(metas, wanted)]
        results = self.emit(f"pd_op.{entry.name}", operands, metas, attributes)
        if not operands and entry.name in ("full", "assign_value"):
            _note_constant(results[0], attributes.get("values") or [attributes.get("value")])
        elif entry.name in ("assign", "cast"):
            results[0].is_unset, results[0].may_be_unset = args[0].is_unset, args[0].may_be_unset
            results[0].integers = args[0].integers if results[0].dtype.kind == "i" else None
        self.steps.append(Step(entry, args, results))
        return results

    def _checked(self, arg: Arg, value: Any) -> Any:
        """An operand as a `Node` or a list of them, and an attribute as its canonical value."""
        if arg.name == "key" and value is None:
            return None
        if not arg.is_tensor:
            value = _folded(arg, value)
            if not flattened([value]):
                return coerce(arg, value)
            if not arg.may_be_operand:
                raise OpError(f"'{arg.name}' must be a constant")
        if isinstance(value, list | tuple):
            value = [x if isinstance(x, Node) else op.full((), x, dtypes.int64) for x in value]
            if not all(isinstance(item.meta, TensorMeta) for item in value):
                raise OpError(f"'{arg.name}' cannot hold a tensor array")
        check_operand(arg, type_of(metas_of(value)))
        return value


def flattened(values: Sequence[Any]) -> list[Node]:
    items = (x for each in values for x in (each if isinstance(each, list | tuple) else [each]))
    return [item for item in items if isinstance(item, Node)]


def is_constant(value: Any) -> bool:
    return all(node.integers is not None for node in flattened([value]))


def _folded(arg: Arg, value: Any) -> Any:
    """An attribute whose tensors are all constant, as plain numbers."""
    if not flattened([value]) or not is_constant(value):
        return value
    items = value if isinstance(value, list | tuple) else [value]
    numbers = [n for x in items for n in (x.integers or () if isinstance(x, Node) else [x])]
    return numbers if takes_list(arg) or len(numbers) != 1 else numbers[0]


def takes_list(arg: Arg) -> bool:
    return arg.type == "IntArray" or arg.type.endswith("[]")


def _known(arg: Arg, value: Any) -> Any:
    """What a type rule is told of an argument."""
    if arg.is_tensor or not isinstance(value, list):
        return metas_of(value)
    return tuple(x.integers[0] if x.integers else x.meta for x in value)


def _note_constant(node: Any, numbers: Sequence[Any]) -> None:
    if len(numbers) == 1 and type(number := numbers[0]) is float:
        node.is_unset = any(math.isclose(number, unset, rel_tol=1e-6) for unset in _UNSET_NUMBERS)
    node.may_be_unset = node.meta == TensorMeta((1,), dtypes.float64) and list(numbers) == [0]
    is_exact = node.dtype.kind == "i" and all(type(number) is int for number in numbers)
    if is_exact and math.prod(node.dims) == len(numbers):
        node.integers = tuple(numbers)


def placeholder(like: TensorMeta | ArrayMeta) -> Node:
    """For a variable without a value, which SSA cannot express: zeros that widen no type."""
    made: Any
    if isinstance(like, ArrayMeta):
        made = op.create_array(like.dtype)
    else:
        made = op.full([1 if size == DYNAMIC else size for size in like.dims or ()], 0, like.dtype)
    made.is_unset, made.integers = True, None
    return made
