"""The forward sweep: puts the ops that compute each op's tangents right behind it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import flow_of
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import LEGALIZED, role_of
from xdsl_pir.dialects.pir.control import also_yield, yielded
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.types import (
    HandleType,
    ListType,
    fits,
    is_differentiable,
    is_tensor,
    set_type,
    tensor_meta,
)
from xdsl_pir.dialects.walking import (
    append_result,
    blocks_of,
    discard,
    ops_between,
    terminator_of,
    used_by,
)
from xdsl_pir.ops.errors import NotStaticError, OpError, PirError
from xdsl_pir.ops.tangents import push_forward
from xdsl_pir.ops.value import accumulate

from ..autodiff.activity import GradientPaths, slots_of
from ..autodiff.emitter import BackwardEmitter
from ..autodiff.linearity import is_linear
from ..autodiff.saving import shrink_to_shape
from .pylayers import check_transposable, layer_tangents


def add_tangents(
    emitter: Emitter, seeds: Sequence[tuple[SSAValue, SSAValue]], targets: Sequence[SSAValue]
) -> list[SSAValue]:
    """Give the tangent of each target, from (value, its tangent) pairs in the emitter's block.

    A value's tangent must be defined before the first op that uses the value.
    """
    block = emitter.block
    if LEGALIZED in getattr(block.get_toplevel_object(), "attributes", ()):
        raise PirError(
            "this program was lowered for a target; run forward-mode before the lowering"
        )
    sweep = _Sweep(GradientPaths(block).between([value for value, _ in seeds], targets), seeds)
    sweep.visit(block)
    end = BackwardEmitter.like(emitter)
    return [sweep.materialize(target, target.type, end) for target in targets]


def _behind(op: Operation) -> BackwardEmitter:
    assert op.parent is not None
    emitter = BackwardEmitter(op.parent, op.next_op, role_of(op))
    emitter.location = op.location
    return emitter


class _Sweep:
    def __init__(self, active: set[Any], seeds: Sequence[tuple[SSAValue, SSAValue]]) -> None:
        self.active = active
        self.seeds = {value: Symbol(tangent) for value, tangent in seeds if value in active}
        self.tangents: dict[SSAValue, Any] = {}
        """A `Symbol`, or a list of those and None. A value that is not here does not move."""
        self.stacks: dict[SSAValue, pir.StackCreateOp] = {}
        """For each stack, one that holds the tangents of its active slots."""

    def tangent(self, value: SSAValue, emitter: Emitter) -> Any:
        if value in self.seeds:  # One source may be computed from another.
            with emitter.tracing():
                return accumulate(self.tangents.get(value), self.seeds[value])
        return self.tangents.get(value)

    def materialize(self, value: SSAValue, type_: Attribute, emitter: BackwardEmitter) -> SSAValue:
        """The value's tangent as one of this type, with zeros where there is none."""
        return _or_zeros(self.tangent(value, emitter), value, type_, emitter)

    def visit(self, block: Block) -> None:
        for op in list(block.ops):
            try:
                self._visit_op(op)
            except (OpError, NotStaticError) as error:
                raise error_at(op, f"cannot be differentiated: {error}") from None

    def _give(self, values: Sequence[SSAValue], tangents: Sequence[Any], emitter: Emitter) -> None:
        for value, tangent in zip(values, tangents):
            if value in self.active and (tangent := emitter.wrap(tangent)) is not None:
                self.tangents[value] = tangent
                if isinstance(tangent, Symbol) and value.name_hint and not tangent.ssa.name_hint:
                    tangent.ssa.name_hint = f"{value.name_hint}.tangent"

    def _active_slots(self, handle: SSAValue) -> list[int]:
        return [slot[1] for slot in slots_of(handle) if slot in self.active]

    def _visit_op(self, op: Operation) -> None:
        match op:
            case pir.IfOp():
                self._branch(op)
            case pir.WhileOp():
                self._loop(op)
            case pir.StackCreateOp() | pir.TuplePushOp() | pir.TuplePopOp():
                self._stack_op(op)
            case pir.PyLayerOp():
                self._layer(op)
            case _ if self.active.isdisjoint((op, *op.results)) or not used_by(op):
                pass
            case pd_op.TableOp():
                self._table_op(op)
            case pir.CombineOp():
                items = [self.tangent(item, _behind(op)) for item in op.operands]
                self._give(op.results, [items], _behind(op))
            case pir.SplitOp() | pir.SliceOp():
                first = op.index if isinstance(op, pir.SliceOp) else 0
                self._give(op.results, self.tangents.get(op.combined, [])[first:], _behind(op))
            case _ if not self.active.isdisjoint(used_by(op)):
                hint = "run inline-calls first" if op.name == "func.call" else "use autodiff"
                raise OpError(f"forward mode knows only the dialects pir and pd_op; {hint}")

    def _table_op(self, op: pd_op.TableOp) -> None:
        emitter, definition = _behind(op), op.definition
        inputs = op.operands[: len(definition.spec.inputs)]
        tangents = [self.tangent(value, emitter) for value in inputs]
        if op not in self.active or all(tangent is None for tangent in tangents):
            return
        args = emitter.arguments_of(op)
        if carriers := _linear_inputs(op):
            # Transposing would give a sum with a term for each input, each as large as the result.
            for index in carriers:
                args[index] = _or_zeros(tangents[index], inputs[index], inputs[index].type, emitter)
            found = emitter.call(definition.name, args, op.result_types).results
            return self._give(op.results, found, emitter)
        results = [emitter.wrap(value) for value in op.results]
        wanted = [value in self.active for value in op.results]
        with emitter.tracing():
            found = push_forward(definition, args, results, tangents, wanted)
        self._give(op.results, _without_probes(op, found, emitter), emitter)

    def _branch(self, op: pir.IfOp) -> None:
        results = [result for result in op.results if result in self.active]
        for block in blocks_of(op):
            self.visit(block)
            self._also_yield(block, [(yielded(block)[each.index], each.type) for each in results])
        self._give(results, [append_result(op, result.type) for result in results], _behind(op))

    def _loop(self, op: pir.WhileOp) -> None:
        flow, body = flow_of(op), op.body.block
        assert flow is not None
        ahead = BackwardEmitter.ahead_of(op, role_of(op))
        carried = [argument for argument in body.args if argument in self.active]
        for argument in carried:
            initial = self.materialize(op.initial[argument.index], argument.type, ahead)
            inside, outside = flow.carry(initial)
            set_type(inside, argument.type)
            set_type(outside, argument.type)
            self._give([argument], [inside], Emitter(body, body.first_op))
            self._give([op.results[argument.index]], [outside], _behind(op))
        self.visit(body)
        self._also_yield(body, [(yielded(body)[1 + each.index], each.type) for each in carried])

    def _also_yield(self, block: Block, values: Sequence[tuple[SSAValue, Attribute]]) -> None:
        parent = block.parent_op()
        assert parent is not None
        emitter = BackwardEmitter.ahead_of(terminator_of(block), role_of(parent))
        for value, type_ in values:
            also_yield(block, self.materialize(value, type_, emitter))

    def _stack_op(self, op: pir.StackCreateOp | pir.TuplePushOp | pir.TuplePopOp) -> None:
        handle = op.stack if isinstance(op, pir.StackCreateOp) else op.operands[0]
        if not (slots := self._active_slots(handle)):
            return
        emitter, stack, types = _behind(op), stack_of(handle), held_by(handle)
        if isinstance(op, pir.StackCreateOp) and op not in self.active:
            self.stacks[stack] = emitter.insert(pir.StackCreateOp([types[at] for at in slots]))
        elif stack not in self.stacks or any(isinstance(types[at], HandleType) for at in slots):
            raise OpError("a tangent cannot pass through a stack that was handed over")
        elif isinstance(op, pir.TuplePushOp):
            tangents = [self.materialize(op.values[at], types[at], emitter) for at in slots]
            emitter.insert(pir.TuplePushOp(self.stacks[stack].inlet, tangents))
        else:
            popped = emitter.insert(pir.TuplePopOp(self.stacks[stack].outlet)).results
            self._give([op.results[at] for at in slots], popped, emitter)

    def _layer(self, op: pir.PyLayerOp) -> None:
        if any(isinstance(x.type, HandleType) and self._active_slots(x) for x in op.operands):
            raise OpError("a tangent is needed of a value that it passes through an outer stack")
        emitter = _behind(op)
        results = [result for result in op.results if result in self.active]
        tangents = {
            index: tangent.ssa if isinstance(tangent, Symbol) else emitter.unwrap(None)
            for index, value in enumerate(op.operands)
            if results and (tangent := self.tangent(value, emitter)) is not None
        }
        if tangents:
            check_transposable(op, tangents, self.active)
            self._give(results, layer_tangents(op, tangents, results, emitter), emitter)


def _or_zeros(
    tangent: Any, value: SSAValue, type_: Attribute, emitter: BackwardEmitter
) -> SSAValue:
    if isinstance(type_, ListType):
        items = emitter.wrap(value)
        parts = zip(tangent or [None] * len(items), items, type_.types)
        return emitter.unwrap([_or_zeros(t, item.ssa, each, emitter) for t, item, each in parts])
    found = emitter.zero(value) if tangent is None else tangent.ssa
    return found if fits(found.type, type_) else emitter.cast(found, type_)


def _linear_inputs(op: pd_op.TableOp) -> list[int]:
    """The inputs of an op that writes one into another, if it is linear in them together."""
    spec = op.definition.spec
    indices = [
        index
        for index, value in enumerate(op.operands[: len(spec.inputs)])
        if is_differentiable(value.type) and op.reads_data_of(index)
    ]
    is_joining = len(indices) > 1 or any(isinstance(x.type, ListType) for x in op.operands[:1])
    if not is_joining or "elementwise" in spec.traits:
        return []
    return indices if is_linear(op, [op.operands[index] for index in indices], []) else []


def _without_probes(op: Operation, tangents: list[Any], emitter: BackwardEmitter) -> list[Any]:
    """Erase the backward that was emitted behind the op only to be transposed."""
    items = [
        x
        for each in tangents
        for x in (each if isinstance(each, list) else [each])
        if x is not None
    ]
    holder = emitter.insert(pir.YieldOp([item.ssa for item in items]))
    for part in reversed(ops_between(op, holder)):
        for value in part.results:
            if is_tensor(value.type) and tensor_meta(value.type).is_static and part.operands:
                uses = [(use.operation, use.index) for use in value.uses]
                if uses:
                    shrink_to_shape(value, uses, Emitter.ahead_of(part, emitter.role))
        without_unused([part])
    discard(holder)
    return tangents
