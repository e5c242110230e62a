"""The fields of a table op's class. The generator reads this, so it imports no generated file."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from xdsl.ir import Operation, OpResult, SSAValue

if TYPE_CHECKING:
    from .pd_op.table_op import OpCall

RESERVED = frozenset(
    (*dir(Operation), *Operation.__dataclass_fields__, "name", "traits"),
) | {"operand", "attribute", "result", "spec"}
"""The names that a field of an op's class must not hide."""


def operand(index: int) -> SSAValue:
    def assign(op: OpCall, value: SSAValue | Operation) -> None:
        op.set_argument(op.definition.spec.inputs[index].name, value)

    return _field(lambda op: op.operands[index], assign)


def result(index: int) -> OpResult:
    return _field(lambda op: op.results[index])


def attribute(name: str) -> Any:
    """The attribute's plain value, or the operand that computes it."""
    return _field(lambda op: op.argument(name), lambda op, value: op.set_argument(name, value))


def _field(
    getter: Callable[[OpCall], object], setter: Callable[[OpCall, Any], None] | None = None
) -> Any:
    return property(getter, setter)
