"""Infers every type of a program afresh from its inputs, through regions and stacks."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Attribute, Block, Operation, SSAValue
from xdsl.utils.exceptions import VerifyException

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import join

from . import pir
from .locations import error_at
from .pd_op.table_op import TableOp
from .pir.control import yielded
from .pir.stacks import held_by, set_held_types, stack_of
from .types import ListType, fits, is_data, meta_of, set_type, type_of
from .verification import count


def infer_types(block: Block) -> None:
    """Works on `pd_op` IR. Types of inputs, parameters and unknown ops are taken as given."""
    inference = _Inference()
    inference.visit_block(block)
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


def _retype(values: Sequence[SSAValue], types: Sequence[Attribute], what: str = "result") -> None:
    if len(values) != len(types):
        raise OpError(f"has {count(len(values), what)} for {count(len(types), 'value')}")
    for value, type_ in zip(values, types):
        set_type(value, type_)


def _types(values: Sequence[SSAValue]) -> list[Attribute]:
    return [value.type for value in values]


class _Inference:
    def __init__(self) -> None:
        self.pushed: set[SSAValue] = set()
        self.popped: set[SSAValue] = set()
        self.loops: set[pir.WhileOp] = set()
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
            case pir.IfOp():
                branches = [self._region(region.block) for region in op.regions]
                _retype(op.results, _join_all(branches[0], branches[1], "the branches"))
            case pir.WhileOp():
                self._loop(op)
            case pir.PyLayerOp():
                self._layer(op)
            case _:
                pass

    def _region(self, block: Block) -> list[Attribute]:
        self.visit_block(block)
        return _types(yielded(block))

    def _push(self, op: pir.TuplePushOp) -> None:
        stack, types, held = stack_of(op.inlet), op.operand_types[1:], held_by(op.inlet)
        if stack in self.pushed:
            types = _join_all(held, types, "the pushes on this stack")
        self.pushed.add(stack)
        if tuple(types) != held:
            set_held_types(stack, types)
            self.stale |= stack in self.popped

    def _loop(self, op: pir.WhileOp) -> None:
        body, carried = op.body.block, list(op.operand_types[1:])
        if op in self.loops:
            # Starting afresh at each visit would take time exponential in the depth of a nest.
            carried = _join_all(carried, body.arg_types, "the initial and earlier values")
        self.loops.add(op)
        while True:
            _retype(body.args, carried, "loop value")
            widened = _join_all(carried, self._region(body)[1:], "the initial and next values")
            if widened == carried:
                break
            carried = widened
        _retype(op.results, carried)

    def _layer(self, op: pir.PyLayerOp) -> None:
        _retype(op.forward_args, op.operand_types, "forward argument")
        _retype(op.results, self._region(op.forward.block))
        if op.has_backward:
            results = [op.results[index].type for index in op.tensor_outputs]
            _retype(op.backward.block.args[1:], results, "incoming gradient")
            self.visit_block(op.backward.block)
