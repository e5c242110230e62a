"""Removes all that some ops do not need, inside regions too.

Unlike `dce`, it tracks each result of a branch or pylayer, each loop value and each slot of a
stack on its own, and removes a dead one from all the ops that carry it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue
from xdsl.traits import RecursiveMemoryEffect

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.effects import only_reads
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import Flow, Route, flow_of
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, set_held_types, stack_of, users_of
from xdsl_pir.dialects.types import HandleType, is_none, is_tensor, tensor_meta
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import (
    blocks_of,
    discard,
    drop_arguments,
    drop_operands,
    drop_results,
    terminator_of,
    used_by,
)

from .autodiff.linearity import nonlinear_inputs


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
        self._places: dict[SSAValue, tuple[Route, int]] = {}
        """The route and the position of each result and argument of a live op with regions."""

    def __contains__(self, node: Hashable) -> bool:
        return node in self._live

    def require(self, nodes: Iterable[Hashable]) -> None:
        self._add(nodes)
        # Follow uses back to definitions until nothing is new. Which inputs of a pylayer get a
        # gradient depends on which of its results are live, so those are looked at after that,
        # and may start another round.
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
        elif isinstance(node, OpResult | BlockArgument):
            self._visit_value(node)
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
            case _ if flow := flow_of(op):
                self._use(flow.conditions)
                if isinstance(op, pir.PyLayerOp) and (op.has_backward or op.lost_backward):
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

    def _visit_value(self, value: OpResult | BlockArgument) -> None:
        owner = value.owner
        if owner is self._block:
            return
        if (op := owner.parent_op() if isinstance(owner, Block) else owner) is None:
            return
        self._add([op])
        if value not in self._places and (flow := flow_of(op)):
            for route in flow.routes:
                for receiver in route.receivers:
                    self._places.update((v, (route, at)) for at, v in enumerate(receiver))
        if value in self._places:
            self._visit_position(*self._places[value])
        elif isinstance(op, pir.TuplePopOp):
            self._add([(stack_of(op.outlet), value.index)])
        elif isinstance(op, pir.PyLayerOp) and value.index > 0:
            # An incoming gradient. That of a dead result is zeros, if their shape is known.
            result = op.results[op.tensor_outputs[value.index - 1]]
            is_known = is_tensor(result.type) and tensor_meta(result.type).is_static
            if op.keeps_none is not None or not is_known or not all(map(is_ours, op.walk())):
                self._add([result])

    def _visit_position(self, route: Route, position: int) -> None:
        """A position of a route lives or dies as a whole. Its first receiver stands for it."""
        self._add([receiver := route.receivers[0][position]])
        for sender in route.senders:
            value = sender.op.operands[sender.start + position]
            # A pylayer's argument is one more handle of the same stack, whose slots stay apart.
            is_alias = isinstance(value.type, HandleType) and stack_of(receiver) is stack_of(value)
            (self._add if is_alias else self._use)([value])

    def _visit_slot(self, stack: SSAValue, slot: int | None) -> None:
        for user in users_of(stack):
            if slot is None and isinstance(user, pir.TuplePushOp | pir.TuplePopOp):
                self._add([user])
            elif slot is not None and isinstance(user, pir.TuplePushOp):
                self._use([user.operands[1 + slot]])

    def _keep_gradient_routes(self, layer: pir.PyLayerOp) -> None:
        """Keep what the backward needs, and the inputs to which it sends a live gradient."""
        if not layer.has_backward:
            if layer.lost_backward is not None and layer.lost_backward.data != "stripped":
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
        flows = [flow for op in ops if (flow := flow_of(op))]
        for flow in flows:
            self._drop_dead_uses(flow)
        for flow in flows:
            self._drop_dead_values(flow)

    def _erase_dead(self, block: Block) -> None:
        ends_region = block is not self._block or isinstance(block.last_op, pir.YieldOp)
        for op in list(reversed(block.ops)):
            if op in self._live or (ends_region and op.next_op is None):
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

    def _drop_dead_uses(self, flow: Flow) -> None:
        if isinstance(op := flow.op, pir.PyLayerOp) and op.has_backward:
            arguments = [op.forward_args[index] for index in op.tensor_inputs]
            drop_operands(terminator_of(op.backward.block), self._dead(arguments))
        for route in flow.routes:
            for sender in route.senders:
                drop_operands(sender.op, self._dead(route.receivers[0], sender.start))

    def _drop_dead_values(self, flow: Flow) -> None:
        if isinstance(op := flow.op, pir.PyLayerOp):
            _drop_incoming_gradients(op, self._dead(op.results))
            kept = [result.index for result in op.results if result in self._live]
            op.set_marked([kept.index(index) for index in op.marked if index in kept])
        for route in flow.routes:
            dead = self._dead(route.receivers[0])
            for receiver in route.receivers if dead else ():
                if isinstance(owner := receiver[0].owner, Block):
                    first = len(owner.args) - len(receiver)
                    drop_arguments(owner, [first + position for position in dead])
                else:
                    drop_results(op, dead)


def _drop_incoming_gradients(layer: pir.PyLayerOp, dead: set[int]) -> None:
    if not layer.has_backward:
        return
    backward = layer.backward.block
    for index, argument in list(zip(layer.tensor_outputs, backward.args[1:])):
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
    if flow_of(op) and op.has_trait(RecursiveMemoryEffect):
        return False  # Those of the ops in it count.
    return (not is_ours(op) or op.name in ("pd_op.opaque", "pir.host_call")) and not only_reads(op)
