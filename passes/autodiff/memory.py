"""Which ops of other dialects may pass a number on through memory, unseen by its SSA uses."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from xdsl.dialects import builtin
from xdsl.ir import Operation, SSAValue
from xdsl.traits import MemoryEffectKind

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.effects import effects_of, is_buffer
from xdsl_pir.dialects.interfaces import Differentiable, interface_of
from xdsl_pir.dialects.types import HandleType, is_differentiable
from xdsl_pir.dialects.verification import is_ours

_ANYWHERE = "anywhere"
BITS = "bits"
"""A float that is cast to its bits is as good as written to a place that casts back may read."""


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
    foreign = (nested for nested in op.walk() if not is_ours(nested))
    return [access for nested in foreign for access in _own(nested, op)]


def _own(op: Operation, outermost: Operation) -> list[Access]:
    if op.name == "arith.bitcast":
        return [Access(BITS, *map(is_differentiable, (*op.result_types, *op.operand_types)))]
    places = [*map(_place, _buffers(op))]
    if (effects := effects_of(op)) is None:
        return [Access(place, True, True) for place in places + [_ANYWHERE] * _may_have_state(op)]
    kinds = {effect.kind for effect in effects if not _is_private(effect.value, outermost)}
    reads, writes = MemoryEffectKind.READ in kinds, MemoryEffectKind.WRITE in kinds
    return [Access(place, reads, writes) for place in places or [_ANYWHERE]]


def _is_private(value: object, op: Operation) -> bool:
    """Whether it is a stack that the op makes for itself."""
    if not isinstance(value, SSAValue):
        return False
    return isinstance(value.type, HandleType) and op.is_ancestor(value.owner)


def _may_have_state(op: Operation) -> bool:
    """Many of xDSL's pure ops declare no effects. Those reach memory only by operand or symbol."""
    attributes = (*op.attributes.values(), *op.properties.values())
    if any(isinstance(attribute, builtin.SymbolRefAttr) for attribute in attributes):
        return True
    if isinstance(op, builtin.UnregisteredOp):
        return True
    return not (type(op).__module__.startswith("xdsl.") or interface_of(op, Differentiable))


def _buffers(op: Operation) -> list[SSAValue]:
    return [value for value in op.operands if is_buffer(value.type)]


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
    return len(_buffers(user)) == 1 and not any(map(is_buffer, user.result_types))
