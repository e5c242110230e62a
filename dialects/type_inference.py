"""Infers every type of a program afresh from its inputs, through regions and stacks."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.ir import Attribute, Block, BlockArgument, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import join

from . import pir
from .interfaces import Flow, Runs, flow_of
from .locations import error_at
from .pd_op.table_op import TableOp
from .pir.stacks import held_by, set_held_types, stack_of
from .types import ListType, fits, is_data, meta_of, set_type, type_of
from .verification import count
from .walking import terminator_of


def infer_types(block: Block, mend: Callable[[Operation], bool] = lambda _: False) -> None:
    """Works on `pd_op` IR. Types of inputs, parameters and unknown ops are taken as given.

    `mend` may change what an op's regions take or yield before that is joined, and tells if it did.
    """
    inference = _Inference(mend)
    inference.visit_block(block)
    # A pop may come before a push that widens its stack, as in a loop. Then all is done again.
    while inference.stale:
        inference.stale = False
        inference.popped.clear()
        inference.visit_block(block)


def join_types(a: Attribute, b: Attribute) -> Attribute:
    if fits(b, a):
        return a
    if not (is_data(a) and is_data(b)):
        raise OpError(f"no type holds both {a} and {b}")
    return type_of(join(meta_of(a), meta_of(b)))


def _join_all(a: Sequence[Attribute], b: Sequence[Attribute], what: str) -> list[Attribute]:
    if len(a) != len(b):
        raise OpError(f"{what} differ: {count(len(a), 'value')} against {len(b)}")
    return list(map(join_types, a, b))


def _retype(values: Sequence[SSAValue], types: Sequence[Attribute]) -> None:
    if len(values) != len(types):
        what = "argument" if values and isinstance(values[0], BlockArgument) else "result"
        raise OpError(f"has {count(len(values), what)} for {count(len(types), 'value')}")
    for value, type_ in zip(values, types):
        set_type(value, type_)


_RouteTypes = dict[Operation, list[Attribute]]
"""For each route of an op, under its first sender: the join of all the types sent so far."""


class _Inference:
    """Types only widen, from static sizes to dynamic ones to no rank, so each fixpoint ends."""

    def __init__(self, mend: Callable[[Operation], bool]) -> None:
        self.mend = mend
        self.pushed: set[SSAValue] = set()
        self.popped: set[SSAValue] = set()
        self.loops: dict[Operation, _RouteTypes] = {}
        self.stale = False
        """Whether a push widened a stack that an earlier pop had read."""

    def visit_block(self, block: Block) -> None:
        for op in block.ops:
            self.visit(op)

    def visit(self, op: Operation) -> None:
        try:
            self._infer(op)
        except (OpError, VerifyException) as error:
            raise error_at(op, error) from None

    def _infer(self, op: Operation) -> None:
        match op:
            case TableOp():
                op.verify_arguments()
                _retype(op.results, op.inferred_types())
            case pir.CombineOp():
                _retype(op.results, [ListType.of(op.operand_types)])
            case pir.SplitOp() | pir.SliceOp() if isinstance(type_ := op.combined.type, ListType):
                if isinstance(op, pir.SplitOp):
                    _retype(op.results, type_.types)
                elif 0 <= op.index < len(type_.types):
                    _retype(op.results, [type_.types[op.index]])
            case pir.StackCreateOp() if op.source is not None:
                set_held_types(op.stack, held_by(op.source))
                self.pushed.add(op.stack)
            case pir.TuplePushOp():
                self._push(op)
            case pir.TuplePopOp():
                self.popped.add(stack := stack_of(op.outlet))
                if stack in self.pushed or len(held_by(op.outlet)) == len(op.results):
                    _retype(op.results, held_by(op.outlet))
            case _ if flow := flow_of(op):
                self._regions(flow)
                if isinstance(op, pir.PyLayerOp) and op.has_backward:
                    results = [op.results[index].type for index in op.tensor_outputs]
                    _retype(op.backward.block.args[1:], results)
                    self.visit_block(op.backward.block)

    def _push(self, op: pir.TuplePushOp) -> None:
        stack, types, held = stack_of(op.inlet), op.operand_types[1:], held_by(op.inlet)
        if stack in self.pushed:
            types = _join_all(held, types, "the pushes on this stack")
        self.pushed.add(stack)
        if tuple(types) != held:
            set_held_types(stack, types)
            self.stale |= stack in self.popped

    def _regions(self, flow: Flow) -> None:
        """Send the operands' types in and each block's on, again while a trip widens any."""
        repeats = flow.runs is Runs.REPEATEDLY
        # If a loop started afresh at each visit, a nest would take time exponential in its depth.
        known = self.loops.setdefault(flow.op, {}) if repeats else {}
        _send(flow, flow.op, known)
        while True:
            before = dict(known)
            for block in flow.blocks:
                self.visit_block(block)
                if self.mend(flow.op):
                    known.clear()
                    return self._regions(flow)
                _send(flow, terminator_of(block), known)
            if not repeats or known == before:
                return


def _send(flow: Flow, sender: Operation, known: _RouteTypes) -> None:
    for route, values in flow.sent_by(sender):
        types = [value.type for value in values]
        if (key := route.senders[0].op) in known:
            types = _join_all(known[key], types, route.name)
        known[key] = types
        for receiver in route.receivers:
            _retype(receiver, types)
