"""Which ops of other dialects may pass a number on through memory, unseen by its SSA uses."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from xdsl.dialects import builtin
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.traits import MemoryEffectKind, get_effects

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import Differentiable
from xdsl_pir.dialects.types import HandleType, is_data
from xdsl_pir.dialects.verification import is_ours

_ANYWHERE = "anywhere"
_IMMUTABLE = (
    builtin.IntegerType
    | builtin.IndexType
    | builtin.AnyFloat
    | builtin.ComplexType
    | builtin.VectorType
    | HandleType
)


class Access(NamedTuple):
    place: Hashable
    """A buffer that has no other name, or else one stand-in for all other memory."""
    reads: bool
    writes: bool


def accesses_of(op: Operation) -> list[Access]:
    """Those of a foreign op, with all that it holds. A pylayer may read a buffer that it takes."""
    if isinstance(op, pir.PyLayerOp):
        return [Access(_place(buffer), True, False) for buffer in _buffers(op)]
    if is_ours(op):
        return []
    return [access for nested in op.walk() if not is_ours(nested) for access in _own(nested)]


def _own(op: Operation) -> list[Access]:
    places = [*map(_place, _buffers(op))]
    if (effects := get_effects(op)) is None:
        return [Access(place, True, True) for place in places + [_ANYWHERE] * _may_have_state(op)]
    kinds = {effect.kind for effect in effects}
    reads, writes = MemoryEffectKind.READ in kinds, MemoryEffectKind.WRITE in kinds
    return [Access(place, reads, writes) for place in places or [_ANYWHERE]]


def _may_have_state(op: Operation) -> bool:
    """Many of xDSL's pure ops declare no effects. Those reach memory only by operand or symbol."""
    attributes = (*op.attributes.values(), *op.properties.values())
    if any(isinstance(attribute, builtin.SymbolRefAttr) for attribute in attributes):
        return True
    if isinstance(op, builtin.UnregisteredOp):
        return True
    return not (type(op).__module__.startswith("xdsl.") or op.has_trait(Differentiable))


def _is_buffer(type_: Attribute) -> bool:
    return not (is_data(type_) or isinstance(type_, _IMMUTABLE))


def _buffers(op: Operation) -> list[SSAValue]:
    return [value for value in op.operands if _is_buffer(value.type)]


def _place(buffer: SSAValue) -> Hashable:
    """A new buffer has no other name if no op makes a view of it, or passes it on."""
    if not isinstance(owner := buffer.owner, Operation):
        return _ANYWHERE
    is_new = owner.name in ("memref.alloc", "memref.alloca")
    return (
        buffer if is_new and all(_keeps_to_itself(u.operation) for u in buffer.uses) else _ANYWHERE
    )


def _keeps_to_itself(user: Operation) -> bool:
    if user.regions or user.next_op is None or _may_have_state(user):
        return False
    return len(_buffers(user)) == 1 and not any(map(_is_buffer, user.result_types))
