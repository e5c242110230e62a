"""What an op does besides giving results. xDSL's traits tell, but many of its ops have none."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from xdsl.dialects import builtin, func
from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import (
    EffectInstance,
    IsTerminator,
    MemoryEffectKind,
    RecursiveMemoryEffect,
    get_effects,
)

from .calls import callee_of, ops_reached_from
from .types import HandleType, is_data
from .walking import blocks_of, discard

UPSTREAM = ("arith.", "math.", "scf.", "tensor.", "linalg.", "func.")
"""MLIR's own dialects for values. Their ops reach memory only through an operand or a call."""

_IMMUTABLE = (
    builtin.IntegerType
    | builtin.IndexType
    | builtin.AnyFloat
    | builtin.ComplexType
    | builtin.VectorType
    | HandleType
)


def is_buffer(type_: Attribute) -> bool:
    """Whether a value of this type may refer to memory."""
    return not (is_data(type_) or isinstance(type_, _IMMUTABLE))


def effects_of(op: Operation) -> Set[EffectInstance] | None:
    """None if they are unknown."""
    if isinstance(op, func.CallOp):
        # The callee may hold a pylayer, and two of those must not be merged.
        return own_results(op) if is_pure_call(op) else None
    if _has_only_nested_effects(op):
        return outward_effects(op, {}, blocks_of(op))
    return get_effects(op)


def _has_only_nested_effects(op: Operation) -> bool:
    if op.regions and op.has_trait(RecursiveMemoryEffect, value_if_unregistered=False):
        return True
    is_upstream = op.name.startswith(UPSTREAM) and not isinstance(op, func.FuncOp)
    return is_upstream and not any(map(is_buffer, op.operand_types))


def is_pure_call(call: func.CallOp) -> bool:
    """Whether calling again would change nothing, and give the same results."""
    if any(isinstance(type_, HandleType) for type_ in call.operand_types):
        return False
    for op in ops_reached_from(call):
        if isinstance(op, func.CallOp):
            if callee_of(op) is None:
                return False
        elif not (op.has_trait(IsTerminator) or _has_only_nested_effects(op)):
            # Our regions are walked in their turn, and each stack here is a callee's own.
            effects = () if op.regions and op.name.startswith("pir.") else get_effects(op)
            if effects is None or not all(map(_is_on_stack, effects)):
                return False
    return True


def _is_on_stack(effect: EffectInstance) -> bool:
    return isinstance(effect.value, SSAValue) and isinstance(effect.value.type, HandleType)


def outward_effects(
    op: Operation, passed: Mapping[Any, SSAValue], blocks: Iterable[Block]
) -> set[EffectInstance] | None:
    """The effects in `blocks`, less those on values that never leave `op`.

    `passed` maps the block arguments that stand for outer values to those.
    """
    effects: set[EffectInstance] = set()
    for child in (child for block in blocks for child in block.ops):
        if (found := effects_of(child)) is None:
            return None
        for effect in found:
            if effect.value in passed:
                effects.add(replace(effect, value=passed[effect.value]))
            elif not (isinstance(effect.value, SSAValue) and op.is_ancestor(effect.value.owner)):
                effects.add(effect)
            elif effect.kind is MemoryEffectKind.ALLOC:
                # What cse may not merge, it may not merge in a region.
                effects |= set() if _is_on_stack(effect) else own_results(op)
            elif is_buffer(effect.value.type):
                effects.add(replace(effect, value=None))  # It may be a view of outer memory.
    return effects


def own_results(op: Operation) -> set[EffectInstance]:
    """Effects that keep cse from merging the op with another, and still let dce remove it."""
    return {EffectInstance(MemoryEffectKind.ALLOC, result) for result in op.results}


def only_reads(op: Operation) -> bool:
    """Whether the op may be dropped when nothing uses its results."""
    harmless = {MemoryEffectKind.READ}
    if op.regions or isinstance(op, func.CallOp):  # These "allocate" only to keep cse away.
        harmless.add(MemoryEffectKind.ALLOC)
    effects = effects_of(op)
    return effects is not None and all(effect.kind in harmless for effect in effects)


def without_unused(ops: Sequence[Operation]) -> list[Operation]:
    """Erase those of these ops whose results and effects nothing needs, and give the others."""
    for op in reversed(ops):
        is_used = any(result.first_use for result in op.results)
        if not (is_used or op.has_trait(IsTerminator)) and only_reads(op):
            discard(op)
    return [op for op in ops if op.parent is not None]
