"""The evaluator that turns `apply` into IR, so that rules written once also build programs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Self, TypeVar, cast

from xdsl.dialects.builtin import LocationAttr
from xdsl.ir import Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.meta import ArrayMeta, TensorMeta
from xdsl_pir.ops.registry import lookup
from xdsl_pir.ops.spec import Arg
from xdsl_pir.ops.value import Value, evaluating

from . import pir
from .marks import Role, set_role
from .pd_op import op_class
from .pd_op.table_op import OpCall, known_part
from .types import ListType, is_none, meta_of
from .walking import discard

_Op = TypeVar("_Op", bound=Operation)


def _is_terminator(op: Operation) -> bool:
    return op.has_trait(IsTerminator, value_if_unregistered=False)


class Symbol(Value):
    """An SSA value, as a rule sees it."""

    __slots__ = ("ssa",)

    def __init__(self, ssa: SSAValue) -> None:
        self.ssa = ssa

    def __repr__(self) -> str:
        return "a value known only at run time"

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        return cast("TensorMeta | ArrayMeta", meta_of(self.ssa.type))


class Emitter:
    """Inserts ops into `block`: in front of `before`, or else at its end."""

    def __init__(
        self, block: Block, before: Operation | None = None, role: Role = Role.FORWARD
    ) -> None:
        self.block = block
        self.before = before
        self.role = role
        self.location: LocationAttr | None = None

    @classmethod
    def ahead_of(cls, op: Operation, role: Role = Role.FORWARD) -> Self:
        """An emitter for ops that take the place, and the location, of `op`."""
        assert op.parent is not None
        emitter = cls(op.parent, op, role)
        emitter.location = op.location
        return emitter

    def inside(self, block: Block) -> Self:
        emitter = copy(self)
        emitter.block, emitter.before = block, None
        return emitter

    def insert(self, op: _Op) -> _Op:
        if self.location is not None:
            op.location = self.location
        if self.role != Role.FORWARD and not _is_terminator(op):
            set_role(op, self.role)
        if self.before is None:
            self.block.add_op(op)
        else:
            self.block.insert_op_before(op, self.before)
        return op

    def copy(self, block: Block, arguments: Sequence[SSAValue]) -> list[SSAValue]:
        """Emit a block's ops on these arguments. Gives the operands of its terminator instead."""
        mapping: dict[SSAValue, SSAValue] = dict(zip(block.args, arguments, strict=True))
        *ops, terminator = block.ops
        for op in ops:
            clone = self.insert(op.clone(mapping))
            for original, nested in zip(op.walk(), clone.walk()):
                nested.location = original.location
                set_role(nested, Role.FORWARD if _is_terminator(nested) else self.role)
        return [mapping.get(value, value) for value in terminator.operands]

    @contextmanager
    def tracing(self) -> Iterator[None]:
        """Make `apply` emit here. If the body raises, what it emitted is taken out again."""
        start = self._last()
        try:
            with evaluating(self):
                yield
        except Exception:
            while (last := self._last()) is not start and last is not None:
                discard(last)
            raise

    def _last(self) -> Operation | None:
        return self.block.last_op if self.before is None else self.before.prev_op

    def __call__(self, name: str, args: Sequence[Any]) -> Any:
        results = tuple(map(self.wrap, self.call(name, args).results))
        return results[0] if len(results) == 1 else results

    def call(self, name: str, args: Sequence[Any], types: Sequence[Any] | None = None) -> Operation:
        """Emit one op of the table. Its inputs may be `Symbol`s or SSA values."""
        arguments = [
            self.unwrap(value) if arg.is_tensor else self._attribute(arg, value)
            for arg, value in zip(lookup(name).spec.args, args, strict=True)
        ]
        return self.insert(op_class(name).build(arguments, types))

    def wrap(self, value: Any) -> Any:
        """An SSA value as rules take it: a `Symbol`, a list of them, or None."""
        if not isinstance(value, SSAValue):
            return value
        if isinstance(value.type, ListType):
            if isinstance(value.owner, pir.CombineOp):
                return [Symbol(item) for item in value.owner.operands]
            return [Symbol(item) for item in self.insert(pir.SplitOp(value)).results]
        return None if is_none(value.type) else Symbol(value)

    def arguments_of(self, op: OpCall) -> list[Any]:
        """The op's args as rules take them. Constant operands that are attributes become plain."""
        return [
            self.wrap(value)
            if arg.is_tensor or not isinstance(value, SSAValue)
            else known_part(arg, value, Symbol)
            for arg, value in zip(op.definition.spec.args, op.arguments())
        ]

    def unwrap(self, value: Any) -> SSAValue:
        if isinstance(value, Symbol):
            return value.ssa
        if isinstance(value, SSAValue):
            return value
        if value is None:
            return self.insert(pir.NoneOp()).results[0]
        return self.insert(pir.CombineOp([self.unwrap(item) for item in value])).results[0]

    def _attribute(self, arg: Arg, value: Any) -> Any:
        if isinstance(value, Symbol):
            return value.ssa
        if arg.type == "IntArray" and isinstance(value, list | tuple):
            if not any(isinstance(item, Symbol) for item in value):
                return value
            return self.unwrap(
                [x if isinstance(x, Symbol) else self.number(x, dtypes.int64) for x in value]
            )
        return value

    def number(self, number: Any, dtype: dtypes.DType) -> SSAValue:
        return self.call("full", ((), number, dtype, "cpu")).results[0]
