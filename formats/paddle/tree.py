"""A Paddle program as its files spell it: ops under Paddle's names, over numbered values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.ir import Attribute

from xdsl_pir.dialects.marks import Role
from xdsl_pir.dialects.types import InletType, OutletType, StackType, type_of
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError, PirError
from xdsl_pir.ops.meta import DYNAMIC, ArrayMeta, TensorMeta

from ..limits import MAX_RANK

ValueId: TypeAlias = int | str

HANDLE_TYPES: dict[str, Attribute] = {
    "stack": StackType.of(()),
    "inlet": InletType.of(()),
    "outlet": OutletType.of(()),
}


@dataclass
class PaddleBlock:
    args: list[ValueId] = field(default_factory=list)
    ops: list[PaddleOp] = field(default_factory=list)


@dataclass
class PaddleOp:
    name: str
    operands: list[ValueId | None]
    results: list[ValueId]
    types: list[Attribute]
    """As declared, which is only a hint. Empty for a `while` that was read from text."""
    attributes: dict[str, Any]
    location: FileLineColLoc
    blocks: list[PaddleBlock] = field(default_factory=list)
    operand_types: list[Attribute] = field(default_factory=list)
    """Text alone has these."""
    names: list[str] = field(default_factory=list)
    """Protobuf alone has these: the variable that each result is, or else the empty name."""
    role: Role = Role.FORWARD

    def error(self, cause: object) -> PirError:
        return error_in(self.location, self.name, cause)


def error_in(where: FileLineColLoc, op: str, cause: object) -> PirError:
    return PirError(f"{where.filename.data}:{where.line.data}:{where.column.data}: {op}: {cause}")


def tensor_type(dims: Sequence[Any], dtype: DType) -> Attribute:
    if len(dims) > MAX_RANK:
        raise OpError(f"a tensor has {len(dims)} dimensions; the limit is {MAX_RANK}")
    if not all(type(size) is int and abs(size) < 2**63 for size in dims):
        raise OpError(f"{list(dims)} is not a shape")
    return type_of(TensorMeta(tuple(max(size, DYNAMIC) for size in dims), dtype))


def array_type(dtype: DType) -> Attribute:
    return type_of(ArrayMeta(TensorMeta(None, dtype)))
