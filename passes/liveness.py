"""Removes all that some ops do not need, inside regions too.

Unlike `dce`, it tracks each result of a branch or pylayer, each loop value and each slot of a
stack on its own, and removes a dead one from all the ops that carry it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.pir.control import terminator_of, yielded
from xdsl_pir.dialects.pir.stacks import held_by, set_held_types, stack_of, users_of
from xdsl_pir.dialects.types import HandleType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.verification import is_ours, only_reads
from xdsl_pir.dialects.walking import (
    blocks_of,
    discard,
    drop_arguments,
    drop_operands,
    drop_results,
    used_by,
)

from .autodiff.linearity import nonlinear_inputs

_STRUCTURED = pir.IfOp | pir.WhileOp | pir.PyLayerOp


class Liveness:
    """Grows from the ops that are `require`d. Then `sweep` removes the rest.

    A pylayer's input may get a gradient from dead results alone. Where that is zeros, the input
    goes, unless `keeps_zeros`: to an optimizer, zeros are not the same as no gradient.
    """

    def __init__(self, block: Block, *, keeps_zeros: bool = False) -> None:
        self._block, self._keeps_zeros = block, keeps_zeros
        self._nonlinear_inputs = cache(nonlinear_inputs)
        self._live: set[Hashable] = set()
        """Ops, values, (stack, slot) pairs, and (stack, None) for a stack whose height matters."""
        self._pending: list[Hashable] = []
        self._layers: list[pir.PyLayerOp] = []

    def __contains__(self, node: Hashable) -> bool:
        return node in self._live

    def require(self, nodes: Iterable[Hashable]) -> None:
        self._add(nodes)
        while self._pending:
            while self._pending:
                self._visit(self._pending.pop())
            for layer in self._layers:
                self._keep_gradient_routes(layer)

    def _add(self, nodes: Iterable[Hashable]) -> None:
        for node in nodes:
            if node not in self._live:
                self._live.add(node)
                self._pending.append(node)

    def _visit(self, node: Hashable) -> None:
        if isinstance(node, Operation):
            self._visit_op(node)
        elif isinstance(node, OpResult):
            self._visit_result(node)
        elif isinstance(node, BlockArgument):
            self._visit_argument(node)
        elif isinstance(node, tuple):
            self._visit_slot(*node)

    def _use(self, values: Iterable[SSAValue]) -> None:
        """A stack that is passed on whole must keep all its slots."""
        for value in values:
            self._add([value])
            if isinstance(value.type, HandleType):
                self._add((stack_of(value), i) for i in (None, *range(len(held_by(value)))))

    def _visit_op(self, op: Operation) -> None:
        if op.parent is not self._block and (parent := op.parent_op()) is not None:
            self._add([parent])
        match op:
            case pir.IfOp():
                self._add([op.condition])
            case pir.WhileOp():
                self._add([op.condition, yielded(op.body.block)[0]])
            case pir.PyLayerOp():
                if op.has_backward or op.lost_backward is not None:
                    self._layers.append(op)
            case pir.TuplePushOp():
                self._add([op.inlet])
            case pir.TuplePopOp() | pir.HasElementsOp():
                self._add([op.operands[0], (stack_of(op.operands[0]), None)])
            case pir.StackCreateOp() if op.source is not None:
                self._use([op.source, op.stack])
            case _:
                self._use(op.operands)
                self._add(nested for block in blocks_of(op) for nested in block.ops)

    def _visit_result(self, result: OpResult) -> None:
        op, index = result.op, result.index
        self._add([op])
        match op:
            case pir.IfOp():
                self._use(yielded(branch)[index] for branch in blocks_of(op))
            case pir.WhileOp():
                self._add([op.body.block.args[index]])
            case pir.PyLayerOp():
                self._use([yielded(op.forward.block)[index]])
            case pir.TuplePopOp():
                self._add([(stack_of(op.outlet), index)])
            case _:
                pass

    def _visit_argument(self, argument: BlockArgument) -> None:
        op, index = argument.block.parent_op(), argument.index
        if argument.block is self._block:
            return
        if isinstance(op, pir.WhileOp):
            self._add([op])
            self._use([op.operands[1 + index], yielded(argument.block)[1 + index]])
        elif isinstance(op, pir.PyLayerOp) and index >= op.has_backward:
            if argument.block is op.forward.block:
                self._add([op.operands[index - op.has_backward]])
                return
            # The gradient of a dead result is zeros, if their shape is known without it.
            result = op.results[op.tensor_outputs[index - 1]]
            if op.keeps_none is not None or not tensor_meta(result.type).is_static:
                self._add([result])

    def _visit_slot(self, stack: SSAValue, slot: int | None) -> None:
        for user in users_of(stack):
            if slot is None and isinstance(user, pir.TuplePushOp | pir.TuplePopOp):
                self._add([user])
            elif slot is not None and isinstance(user, pir.TuplePushOp):
                self._use([user.operands[1 + slot]])

    def _keep_gradient_routes(self, layer: pir.PyLayerOp) -> None:
        """Keep what the backward needs, and the inputs to which it sends a live gradient."""
        if not layer.has_backward:
            if layer.lost_backward is not None and layer.lost_backward.data == "opaque":
                self._add(layer.forward_args[index] for index in layer.tensor_inputs)
            return
        backward = layer.backward.block
        outputs = (layer.results[index] for index in layer.tensor_outputs)
        incoming: dict[SSAValue, SSAValue] = dict(zip(backward.args[1:], outputs))
        for index, gradient in zip(layer.tensor_inputs, yielded(backward)):
            argument = layer.forward_args[index]
            if argument not in self._live and not is_none(gradient.type):
                results = [incoming[value] for value in _inputs_of(gradient) if value in incoming]
                is_dead = results and not any(result in self._live for result in results)
                if self._keeps_zeros or not is_dead or index in self._nonlinear_inputs(layer):
                    self._add([argument])
            if argument in self._live:
                self._add([gradient])

    def sweep(self) -> None:
        self._erase_dead(self._block)
        ops = list(self._block.walk())
        for op in ops:
            if isinstance(op, pir.StackCreateOp):
                self._narrow_stack(op.stack)
            elif isinstance(op, pir.PyLayerOp) and op.inlet is not None:
                self._narrow_stack(op.inlet)
        # Uses go first, for a value can only go when it has none.
        for op in ops:
            self._drop_dead_uses(op)
        for op in ops:
            self._drop_dead_values(op)

    def _erase_dead(self, block: Block) -> None:
        for op in list(reversed(block.ops)):
            if op in self._live or (op.next_op is None and isinstance(op, pir.YieldOp)):
                for nested in blocks_of(op):
                    self._erase_dead(nested)
            else:
                discard(op)

    def _narrow_stack(self, stack: SSAValue) -> None:
        held = held_by(stack)
        if dead := {slot for slot in range(len(held)) if (stack, slot) not in self._live}:
            for user in users_of(stack):
                if isinstance(user, pir.TuplePushOp):
                    drop_operands(user, {1 + slot for slot in dead})
                elif isinstance(user, pir.TuplePopOp):
                    drop_results(user, dead)
            set_held_types(stack, [type_ for slot, type_ in enumerate(held) if slot not in dead])

    def _dead(self, values: Iterable[SSAValue], offset: int = 0) -> set[int]:
        return {index + offset for index, value in enumerate(values) if value not in self._live}

    def _drop_dead_uses(self, op: Operation) -> None:
        if isinstance(op, pir.IfOp):
            for branch in blocks_of(op):
                drop_operands(terminator_of(branch), self._dead(op.results))
        elif isinstance(op, pir.WhileOp):
            for user in (op, terminator_of(op.body.block)):
                drop_operands(user, self._dead(op.body.block.args, 1))
        elif isinstance(op, pir.PyLayerOp):
            drop_operands(terminator_of(op.forward.block), self._dead(op.results))
            if op.has_backward:
                arguments = [op.forward_args[index] for index in op.tensor_inputs]
                drop_operands(terminator_of(op.backward.block), self._dead(arguments))
            drop_operands(op, self._dead(op.forward_args))

    def _drop_dead_values(self, op: Operation) -> None:
        if isinstance(op, pir.WhileOp):
            dead = self._dead(op.body.block.args)
            drop_arguments(op.body.block, dead)
            drop_results(op, dead)
        elif isinstance(op, _STRUCTURED):
            dead = self._dead(op.results)
            if isinstance(op, pir.PyLayerOp):
                drop_arguments(op.forward.block, self._dead(op.forward_args, op.has_backward))
                _drop_incoming_gradients(op, dead)
                kept = [result.index for result in op.results if result.index not in dead]
                op.set_marked([kept.index(index) for index in op.marked if index in kept])
            drop_results(op, dead)


def _drop_incoming_gradients(layer: pir.PyLayerOp, dead: set[int]) -> None:
    if not layer.has_backward:
        return
    backward = layer.backward.block
    for index, argument in zip(layer.tensor_outputs, backward.args[1:]):
        if index in dead:
            if argument.first_use is not None and is_tensor(argument.type):
                meta = tensor_meta(layer.results[index].type)
                emitter = Emitter(backward, backward.first_op)
                zeros = emitter.call("full", (meta.shape, 0, meta.dtype, "cpu"))
                argument.replace_all_uses_with(zeros.results[0])
            backward.erase_arg(argument)


def _inputs_of(value: SSAValue) -> set[SSAValue]:
    """All that a value is computed from, within its block. A pop may hide anything."""
    seen, pending = {value}, [value]
    while pending:
        if isinstance(owner := pending.pop().owner, Operation):
            sources = used_by(owner)
            if isinstance(owner, pir.TuplePopOp) and isinstance(owner.outlet, OpResult):
                sources += [v for user in users_of(stack_of(owner.outlet)) for v in user.operands]
            pending += [source for source in sources if source not in seen]
            seen.update(sources)
    return seen


def has_own_effect(op: Operation) -> bool:
    """An op of another dialect, or an unknown one, that may matter without its results."""
    return (not is_ours(op) or op.name == "pd_op.opaque") and not only_reads(op)
