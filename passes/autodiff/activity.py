"""Finds the values that need a gradient: those on a path from a source to a target."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from xdsl.dialects import func
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.interfaces import Differentiable, Flow, Runs, flow_of, interface_of
from xdsl_pir.dialects.marks import stops_gradient
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.types import HandleType, StackType, is_differentiable, is_none
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.ops.gradients import backward_of, has_rules

from .memory import accesses_of

Node = Hashable
"""A value, an op (standing between its inputs and its results), a (stack, slot) pair, or
`Written` memory."""


class Written(NamedTuple):
    """What a place in memory holds after a foreign op has written to it."""

    place: Hashable
    writer: Operation


class GradientPaths:
    """The graph along which gradients flow, in the forward's direction."""

    def __init__(self, block: Block) -> None:
        self._next: defaultdict[Node, list[Node]] = defaultdict(list)
        self._previous: defaultdict[Node, list[Node]] = defaultdict(list)
        self.writes: list[Written] = []
        """In the order of the program."""
        self._reads: list[tuple[Hashable, Operation]] = []
        self._block(block)

    def downstream_of(self, sources: Iterable[SSAValue]) -> set[Node]:
        return _reach(self._next, sources)

    def between(self, sources: Iterable[SSAValue], targets: Iterable[SSAValue]) -> set[Node]:
        return self.downstream_of(sources) & _reach(self._previous, targets)

    def successors(self, node: Node) -> Sequence[Node]:
        return self._next.get(node, ())

    def predecessors(self, node: Node) -> Sequence[Node]:
        return self._previous.get(node, ())

    def _link(self, sources: Iterable[Node], targets: Iterable[Node]) -> None:
        """Link each source to the target in the same position."""
        for source, target in zip(sources, targets):
            if _passes_gradient(source) and _passes_gradient(target):
                self._next[source].append(target)
                self._previous[target].append(source)

    def link_all(self, inputs: Sequence[Node], through: Node, results: Sequence[Node]) -> None:
        self._link(inputs, [through] * len(inputs))
        self._link([through] * len(results), results)

    def _block(self, block: Block) -> None:
        for op in block.ops:
            self._op(op)

    def _memory(self, op: Operation) -> None:
        for place, reads, writes in dict.fromkeys(accesses_of(op)):
            if reads:
                self._reads.append((place, op))
                self._link_writes(self.writes, [(place, op)])
            if writes:
                self.writes.append(written := Written(place, op))
                self._link([op], [written])

    def _link_writes(
        self, writes: Sequence[Written], reads: Sequence[tuple[Hashable, Operation]]
    ) -> None:
        """A write may fill only a part of its place, so no later one hides it from a read."""
        for place, reader in reads:
            seen = [each for each in writes if each.place == place and each.writer is not reader]
            self._link(seen, [reader] * len(seen))

    def _op(self, op: Operation) -> None:
        match op:
            case pd_op.TableOp():
                self.link_all(_differentiated_inputs(op), op, _differentiated_results(op))
            case pir.PyLayerOp():
                self._pylayer(op)
            case pir.TuplePushOp():
                self._link(op.operands[1:], slots_of(op.inlet))
            case pir.TuplePopOp():
                self._link(slots_of(op.outlet), op.results)
            case pir.StackCreateOp():
                self._link(slots_of(op.stack), [op.stack] * len(held_by(op.stack)))
                self.link_all(op.operands, op, slots_of(op.stack))
            case func.FuncOp():
                pass
            case _ if (flow := flow_of(op)) and not interface_of(op, Differentiable):
                self._regions(flow)
            case _:
                self.link_all(used_by(op), op, op.results)
                self._memory(op)

    def _regions(self, flow: Flow) -> None:
        # A condition is taken to have no gradient, as a comparison has none.
        writes, reads = len(self.writes), len(self._reads)
        for block in flow.blocks:
            self._block(block)
        if flow.runs is Runs.REPEATEDLY:
            # A trip reads what the one before has written.
            self._link_writes(self.writes[writes:], self._reads[reads:])
        for route in flow.routes:
            for sender in route.senders:
                self._link(sender.values, route.receivers[0])
            # In a chain, so that a loop value needs a gradient whenever its result does.
            for earlier, later in pairwise(route.receivers):
                self._link(earlier, later)

    def _pylayer(self, op: pir.PyLayerOp) -> None:
        """A gradient takes the backward's way, not the forward's, so the op's flow is no guide."""
        results = [result for result in op.results if result.index not in op.marked]
        inputs = [value for value in op.operands if not isinstance(value.type, HandleType)]
        if op.has_backward:
            gradients = zip(op.tensor_inputs, yielded(op.backward.block))
            inputs = [op.operands[i] for i, gradient in gradients if not is_none(gradient.type)]
            # No backward can give these a gradient, so the sweep must meet them, and refuse.
            inputs += without_gradient(op.operands, op.tensor_inputs)
        body = op.forward.block
        self._memory(op)
        if op.has_backward or op.lost_backward is not None:
            self.link_all(inputs, op, results)
        else:
            self._link([yielded(body)[result.index] for result in results], results)
        # What the forward pushes on an outer stack leaves it by a way of its own.
        self._link(op.operands, op.forward_args)
        self._block(body)


def without_gradient(values: Sequence[SSAValue], places: Sequence[int]) -> list[SSAValue]:
    """Those of a pylayer's operands or results that its backward has no place for."""
    left = (value for index, value in enumerate(values) if index not in places)
    return [value for value in left if not isinstance(value.type, HandleType)]


def slots_of(handle: SSAValue) -> list[tuple[SSAValue, int]]:
    stack = stack_of(handle)
    return [(stack, index) for index in range(len(held_by(handle)))]


def _passes_gradient(node: Node) -> bool:
    if not isinstance(node, SSAValue):
        return True
    if isinstance(node.type, HandleType) and not isinstance(node.type, StackType):
        return False
    return is_differentiable(node.type) and not stops_gradient(node)


def _differentiated_inputs(op: pd_op.TableOp) -> list[SSAValue]:
    definition = op.definition
    if (backward := backward_of(definition)) is not None and has_rules(definition):
        return [op.operands[index] for index in backward.targets]
    count = len(definition.spec.inputs) if definition.has_gradient else 0
    return [op.operands[index] for index in range(count) if op.reads_data_of(index)]


def _differentiated_results(op: pd_op.TableOp) -> Sequence[SSAValue]:
    if (backward := backward_of(op.definition)) is not None and has_rules(op.definition):
        return [op.results[s.index] for s in backward.sources if s.kind == "cotangent"]
    return op.results


def _reach(edges: dict[Node, list[Node]], starts: Iterable[SSAValue]) -> set[Node]:
    pending: list[Node] = [start for start in starts if _passes_gradient(start)]
    reached = set(pending)
    while pending:
        for node in edges.get(pending.pop(), ()):
            if node not in reached:
                reached.add(node)
                pending.append(node)
    return reached
