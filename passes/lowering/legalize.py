"""Replaces the ops that a target lacks by ops that it has.

```mlir
%y = pd_op.asinh(%x)   =>   %0 = pd_op.abs(%x)
                            ...
                            %y = pd_op.copysign(%9, %x)
```
An op for which no rule works stays as it is: the native back end then calls its numpy kernel, and
a writer refuses it. The exports need shapes and no stacks too, so for them this is `specialize`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from math import prod
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.marks import LEGALIZED, role_of, stops_gradient
from xdsl_pir.dialects.pd_op.table_op import small_constant
from xdsl_pir.dialects.types import fits, is_none, is_tensor, meta_of, tensor_meta
from xdsl_pir.dialects.walking import discard, ops_between
from xdsl_pir.ops.errors import NotStaticError, OpError
from xdsl_pir.ops.gradients import as_results, can_decompose, decompose
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.symbolic import hint
from xdsl_pir.ops.value import evaluating

from ..entry import concerns_us
from ..pd_op_to_kernel import lift
from ..targets import target_named
from .builder import Tensor
from .evaluator import Lowerer
from .target import Target

_LARGEST_TABLE = 1 << 16
"""Of the constants that a lowering may add to a program."""

_Expansion = Callable[[Emitter, list[Any]], Any]
"""From an emitter and an op's args to its results, or None."""


@dataclass(frozen=True)
class Legalize(ModulePass):
    name = "legalize"

    target: str
    """native, paddle, onnx, stablehlo or linalg."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if not concerns_us(op):
            return
        lift(op)
        if (target := target_named(self.target)).is_legal is not None:
            op.attributes[LEGALIZED] = UnitAttr()
            return legalize(op, target)
        from .specialize import Specialize  # Only the exports need it, and it is slow to import.

        return Specialize(target=self.target).apply(ctx, op)


def legalize(root: Operation | Block, target: Target) -> None:
    """The ops that replace an op are legalized in their turn."""
    pending, hopeless = list(root.walk(reverse=True)), set[Hashable]()
    while pending:
        op = pending.pop()
        if isinstance(op, pd_op.TableOp) and target.may_replace(op):
            parts = reversed(_replacements(op, target, hopeless))
            pending += [each for part in parts for each in part.walk(reverse=True)]


def _replacements(op: pd_op.TableOp, target: Target, hopeless: set[Hashable]) -> list[Operation]:
    assert target.is_legal is not None
    definition = op.definition
    if (override := target.overrides.get(definition.name)) is not None:
        metas = tuple(map(meta_of, op.result_types))
        parts = _expand(op, lambda _, args: override(metas if metas[1:] else metas[0], *args))
        if op.parent is None:
            return parts
    if target.is_legal(op):
        return []
    if can_decompose(definition):
        return decompose_op(op)
    if definition.lowering is not None and target.primitives:
        key = op.name, *op.operand_types, *op.properties.items()
        if key not in hopeless:
            _expand(op, lambda emitter, args: _lowered_whole(op, emitter, args, target))
            hopeless.update([] if op.parent is None else [key])
    return []


def decompose_op(op: pd_op.TableOp) -> list[Operation]:
    """The ops that have replaced `op`, or nothing if it must stay."""
    wanted = [not is_none(result.type) for result in op.results]
    return _expand(op, lambda _, args: decompose(op.definition, args, wanted))


def _expand(op: pd_op.TableOp, expansion: _Expansion) -> list[Operation]:
    """Gives the ops that have replaced `op`. A rule that fails leaves nothing behind."""
    emitter, before = Emitter.ahead_of(op, role_of(op)), op.prev_op
    replacements: dict[SSAValue, SSAValue] = {}
    try:
        with emitter.tracing():
            if (given := expansion(emitter, emitter.arguments_of(op))) is None:
                raise UnsupportedError
            for result, part in zip(op.results, as_results(op.definition, given)):
                replacements[result] = _in_place_of(result, part, emitter)
    except (NotStaticError, OpError, UnsupportedError):
        return []
    for result, value in replacements.items():
        value.name_hint = value.name_hint or result.name_hint
        result.replace_all_uses_with(value)
    parts = ops_between(before, op)
    discard(op)
    return without_unused(parts)


def _in_place_of(result: SSAValue, part: Any, emitter: Emitter) -> SSAValue:
    """The part, with the result's stopped gradient and all that its type says."""
    value = emitter.unwrap(None if is_none(result.type) else part)
    if is_tensor(value.type) and stops_gradient(result):
        return emitter.call("share_data", (value,), [result.type]).results[0]
    if is_tensor(value.type) and not fits(value.type, result.type):
        return emitter.call("assign", (value,), [result.type]).results[0]
    if not fits(value.type, result.type) and result.first_use is not None:
        raise NotStaticError("the parts' type is less precise than the op's")
    return value


def _lowered_whole(op: pd_op.TableOp, emitter: Emitter, args: list[Any], target: Target) -> Any:
    """The op may also stay as it is. So its lowering is built on trial, and is taken only if it
    is all legal, and needs no more memory than the op does."""
    assert target.is_legal is not None
    lowerer = Lowerer(replace(target, overrides={}))
    lowerer.emitter.role, lowerer.emitter.location = emitter.role, emitter.location
    trial = lowerer.top
    try:
        with evaluating(lowerer):
            given = as_results(op.definition, lowerer(op.definition.name, _as_tensors(args)))
        # The yield holds on to the results, through all that replaces them.
        trial.add_op(end := pir.YieldOp([lowerer.emitter.unwrap(each) for each in given]))
        without_unused(list(trial.ops))
        legalize(trial, replace(target, primitives={}))
        room = max(map(_size, (*op.operands, *op.results)))
        for part in trial.ops:
            most = _LARGEST_TABLE if isinstance(part, pd_op.ConstantOp) else room
            is_illegal = isinstance(part, pd_op.TableOp) and not target.is_legal(part)
            if is_illegal or any(_size(result) > most for result in part.results):
                raise UnsupportedError
    except Exception:
        trial.drop_all_references()
        raise
    results = list(end.operands)
    discard(end)
    for part in list(trial.ops):
        part.detach()
        emitter.insert(part)
    return results[0] if len(results) == 1 else tuple(results)


def _as_tensors(arg: Any) -> Any:
    if isinstance(arg, list | tuple):
        return type(arg)(map(_as_tensors, arg))
    return Tensor(arg.ssa, arg.meta, small_constant(arg.ssa)) if isinstance(arg, Symbol) else arg


def _size(value: SSAValue) -> int:
    return abs(hint(prod(tensor_meta(value.type).dims or ()))) if is_tensor(value.type) else 0
