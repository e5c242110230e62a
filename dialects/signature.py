"""The names by which a program meets its caller, and what makes two of them clash."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Attribute, Block, Operation
from xdsl.traits import OpTrait

from xdsl_pir.ops.meta import TensorMeta, compatible

from .types import is_data, is_tensor, meta_of, tensor_meta

RETYPES = "retypes"
"""Marks an update that is meant to give its parameter another type."""


@dataclass(frozen=True)
class Declares(OpTrait):
    """The op gives the name in its property `name` to its one result or operand."""

    kind: Literal["input", "output", "parameter", "update"]


def clashes_in(block: Block) -> Iterator[tuple[Operation, str]]:
    """An input or output is declared once. All else that shares a name is one tensor, as a feed
    may stand in for a parameter, and an update becomes the parameter of the next run."""
    ports: set[tuple[str, Attribute]] = set()
    first: dict[Attribute, tuple[str, Attribute]] = {}
    for op in block.ops:
        if (name := op.properties.get("name")) is None or not (trait := op.get_trait(Declares)):
            continue
        kind, type_ = trait.kind, (op.results or op.operands)[0].type
        if kind in ("input", "output"):
            if (kind, name) in ports:
                yield op, f"the name {getattr(name, 'data', name)!r} is given twice"
            ports.add((kind, name))
        if kind != "output":
            other, known = first.setdefault(name, (kind, type_))
            if RETYPES in op.attributes:
                continue
            if not (_may_become if "update" in (kind, other) else _agree)(type_, known):
                yield op, f"{name} is {type_} here, but {known} in an earlier {other}"


def mark_retyping_updates(block: Block) -> None:
    """For a program whose updates are known to be meant: compiled code may call `cast_` on a
    buffer, or assign anything to it."""
    dtypes: dict[Attribute, object] = {}
    for op in block.ops:
        if (name := op.properties.get("name")) is None or not (trait := op.get_trait(Declares)):
            continue
        if trait.kind == "output" or not is_tensor(type_ := (op.results or op.operands)[0].type):
            continue
        dtype = tensor_meta(type_).dtype
        if dtypes.setdefault(name, dtype) != dtype and trait.kind == "update":
            op.attributes[RETYPES] = UnitAttr()


def _agree(a: Attribute, b: Attribute) -> bool:
    return a == b or (is_data(a) and is_data(b) and compatible(meta_of(a), meta_of(b)))


def _may_become(a: Attribute, b: Attribute) -> bool:
    """An update may change the shape or the dtype. Both at once look like a mistake."""
    if not (is_tensor(a) and is_tensor(b)):
        return False
    old, new = tensor_meta(a), tensor_meta(b)
    return old.dtype == new.dtype or compatible(old, TensorMeta(new.dims, old.dtype))
