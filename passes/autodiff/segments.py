"""Has the backward compute a marked run of ops again, so that the forward saves only its inputs.

```mlir
%a = pd_op.sin(%x) {recomputed = 0}        %a = pd_op.sin(%x) {recomputed = 0}
%y = pd_op.sin(%a) {recomputed = 0}   =>   %y = pd_op.sin(%a) {recomputed = 0}
                                           %0 = pd_op.sin(%x) {role = "backward"}
                                           %1 = pd_op.cos(%0) {role = "backward"}
```
1. Before the sweep, each op of a segment gets a twin, and all later ops use the twins. So the sweep
   reverses the twins as it would any ops, and only they learn to save.
2. When the sweep gets to a segment, the later ops get the original values back.
3. When the block is reversed, the twins move into the backward, just ahead of their own reverse.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.traits import IsTerminator

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.effects import only_reads
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import is_control_flow
from xdsl_pir.dialects.marks import RECOMPUTED, Role, set_role
from xdsl_pir.dialects.types import HandleType, is_tensor
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, discard, ops_between, used_by

from .activity import GradientPaths
from .linearity import nonlinear_inputs
from .saving import is_constant, leave_pylayers


@dataclass
class _Segment:
    twins: list[Operation]
    originals: dict[SSAValue, SSAValue]
    """For each result of a twin."""
    neighbours: Sequence[Operation | None] = ()
    """The op ahead of each twin, when the sweep got to them."""

    def with_additions(self) -> list[Operation]:
        """The twins, each after what its rule has put ahead of it, such as a loop's checkpoints."""
        pairs = zip(self.neighbours, self.twins)
        return [op for earlier, twin in pairs for op in (*ops_between(earlier, twin), twin)]

    def hand_back(self) -> None:
        _replace_outside(self.twins, self.originals)


class Segments:
    """Those of one run of autodiff."""

    def __init__(self) -> None:
        self._by_last_twin: dict[Operation, _Segment] = {}
        self._reached: dict[Block, list[tuple[_Segment, Operation]]] = {}
        """By the block of the backward, each with the op that keeps its place there."""

    def make_twins(
        self, block: Block, targets: Sequence[SSAValue], sources: Sequence[SSAValue]
    ) -> Sequence[SSAValue]:
        """Gives what stands for each target until the sweep has got to it."""
        twin_of: dict[SSAValue, SSAValue] = {}
        if any(RECOMPUTED in op.attributes for op in block.walk()):
            active = GradientPaths(block).between(sources, targets)
            self._visit(block, active, set(sources), twin_of)
        return [twin_of.get(target, target) for target in targets]

    def _visit(
        self,
        block: Block,
        active: Collection[Hashable],
        sources: set[SSAValue],
        twin_of: dict[SSAValue, SSAValue],
    ) -> None:
        # Inputs and constants cost nothing to keep, and part no segment.
        working = [op for op in block.ops if op.operands]
        for mark, group in [(mark, list(group)) for mark, group in groupby(working, _mark_of)]:
            results = {result for op in group for result in op.results}
            is_passed = any(result in active for result in results)
            if mark is not None and is_passed and sources.isdisjoint(results):
                group, active = self._duplicate(group, active, twin_of)
            for nested in (each for op in group if is_control_flow(op) for each in blocks_of(op)):
                self._visit(nested, active, sources, twin_of)

    def _duplicate(
        self, ops: list[Operation], active: Collection[Hashable], twin_of: dict[SSAValue, SSAValue]
    ) -> tuple[list[Operation], Collection[Hashable]]:
        """Gives the twins, and the active values with theirs among them."""
        mapping: dict[SSAValue, SSAValue] = {}
        twins = [Emitter.ahead_of(op).insert(op.clone(mapping)) for op in ops]
        for twin in twins:
            del twin.attributes[RECOMPUTED]
        twin_of |= (own := {result: mapping[result] for op in ops for result in op.results})
        _replace_outside(ops, own)
        self._by_last_twin[twins[-1]] = _Segment(twins, {new: old for old, new in own.items()})
        return twins, {*active, *(new for old, new in mapping.items() if old in active)}

    def reach(self, op: Operation, backward: Emitter) -> None:
        """The sweep is about to reverse this op."""
        if (segment := self._by_last_twin.pop(op, None)) is not None:
            segment.hand_back()
            segment.neighbours = [twin.prev_op for twin in segment.twins]
            place = backward.insert(pir.NoneOp())
            self._reached.setdefault(backward.block, []).append((segment, place))

    def move_twins(self, backward: Emitter, top: Emitter) -> None:
        """The sweep has reversed a whole block."""
        if not (reached := self._reached.pop(backward.block, None)):
            return
        (segment, first), end = reached[0], backward.insert(pir.NoneOp())
        forward = segment.twins[0].parent
        assert forward is not None
        leave_pylayers(forward, ops_between(first, end), Emitter.ahead_of(first, backward.role))
        discard(end)
        for segment, place in reached:
            here, is_outermost = Emitter.ahead_of(place, backward.role), backward.block is top.block
            here.location = None
            # The stacks on which the twins' loops save belong to the backward now.
            handles = (x for op in segment.twins for x in used_by(op) if _is_handle(x))
            for stack in dict.fromkeys(handle.owner for handle in handles):
                assert isinstance(stack, Operation)
                stack.detach()
                (here if is_outermost else top).insert(stack)
            moved = segment.with_additions()
            if is_outermost:
                _keep_apart(moved, here)
            for twin in moved:
                twin.detach()
                for op in here.insert(twin).walk():
                    is_end = op.has_trait(IsTerminator, value_if_unregistered=False)
                    set_role(op, Role.FORWARD if is_end else backward.role)
            discard(place)

    def drop_unreached(self) -> None:
        """Those in a branch or a loop that no gradient came to."""
        for segment in reversed(self._by_last_twin.values()):
            segment.hand_back()
            for twin in reversed(segment.twins):
                if twin.parent is not None:
                    discard(twin)


def _is_handle(value: SSAValue) -> bool:
    return isinstance(value.type, HandleType)


def _mark_of(op: Operation) -> Attribute | None:
    """None too for an op that must not run twice."""
    if (mark := op.attributes.get(RECOMPUTED)) is None:
        return None
    if not only_reads(op) or any(map(_is_handle, (*used_by(op), *op.results))):
        return None
    # At the next order a layer and its twin would each get a part of the gradient.
    layers = (each for each in op.walk() if isinstance(each, pir.PyLayerOp) and each.has_backward)
    return None if any(map(nonlinear_inputs, layers)) else mark


def _replace_outside(ops: Iterable[Operation], replacements: dict[SSAValue, SSAValue]) -> None:
    inside = {nested for op in ops for nested in op.walk()}
    for old, new in replacements.items():
        for use in [use for use in old.uses if use.operation not in inside]:
            use.operation.operands[use.index] = new


def _keep_apart(twins: Sequence[Operation], emitter: Emitter) -> None:
    """In one block with its original, a twin would be merged with it by cse, and its values kept
    after all. So an input of each goes over a stack, which no pass sees through."""
    hidden: dict[SSAValue, SSAValue] = {}
    apart: set[SSAValue] = set()
    own = {result for twin in twins for result in twin.results}
    for twin in twins:
        if is_ours(twin) and apart.isdisjoint(twin.operands):
            inputs = (x for x in twin.operands if x not in own and not is_constant(x))
            if (value := next((x for x in inputs if is_tensor(x.type)), None)) is None:
                continue
            if value not in hidden:
                stack = emitter.insert(pir.StackCreateOp([value.type]))
                emitter.insert(pir.TuplePushOp(stack.inlet, [value]))
                hidden[value] = emitter.insert(pir.TuplePopOp(stack.outlet)).results[0]
            twin.operands = [hidden.get(operand, operand) for operand in twin.operands]
        apart.update(twin.results)
