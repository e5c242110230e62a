"""The rewrites of `canonicalize` on lists, and on branches and loops with a constant condition."""

from collections.abc import Sequence

from xdsl.dialects.builtin import TensorType, UnrankedTensorType
from xdsl.ir import Operation, OpResult, SSAValue
from xdsl.pattern_rewriter import PatternRewriter
from xdsl.rewriter import InsertPoint

from .. import pir
from ..marks import Role, role_of, set_role, set_stop_gradient, stops_gradient
from ..names import location_of
from ..pd_op.generated import AssignOp
from ..pir.control import yielded
from ..verification import is_freed
from .folders import splat_of
from .replacing import (
    drop_taken_names,
    forward,
    may_be_absent,
    may_forward,
    saves_around,
    would_misname,
)


def simplify_structure(op: Operation, rewriter: PatternRewriter) -> None:
    match op:
        case pir.SplitOp() | pir.SliceOp() if isinstance(op.combined.owner, pir.CombineOp):
            first = op.index if isinstance(op, pir.SliceOp) else 0
            items = op.combined.owner.operands[first : first + len(op.results)]
            stopped = stops_gradient(op.combined)
            if _may_hand_over(op, items, stopped):
                _hand_over(rewriter, op, items, stopped)
        case pir.CombineOp() if op.items and isinstance(split := op.items[0].owner, pir.SplitOp):
            is_whole = tuple(op.items) == tuple(split.results)
            if is_whole and not any(map(stops_gradient, op.items)):
                forward(rewriter, op, split.combined)
        case pir.IfOp() if (truth := _known(op.condition)) is not None:
            _inline_branch(rewriter, op, truth)
        case pir.WhileOp() if _known(op.condition) is False and _may_hand_over(op, op.initial):
            _hand_over(rewriter, op, op.initial)


def _known(condition: SSAValue) -> bool | None:
    # With a dynamic size, a run may still find more than one element.
    if not (isinstance(condition.type, TensorType) and condition.type.has_static_shape()):
        return None
    return None if (truth := splat_of(condition)) is None else bool(truth)


def _inline_branch(rewriter: PatternRewriter, op: pir.IfOp, truth: bool) -> None:
    block = op.regions[not truth].block
    values, ops = list(yielded(block)), list(block.ops)[:-1]
    # Autodiff gives a saved value its history by where all the layer's pushes stand.
    if saves_around(op) and any(isinstance(each, pir.TuplePushOp) for each in op.walk()):
        return
    if not _may_hand_over(op, values):
        return
    assert op.parent is not None
    for result, value in zip(op.results, values):
        if result.name_hint and isinstance(value, OpResult) and value.op.parent is block:
            value.name_hint = None  # It takes the name that users know.
    drop_taken_names(ops, op.parent)
    for child in ops:
        child.detach()
        if role_of(op) != Role.FORWARD:
            set_role(child, role_of(op))
    rewriter.insert(ops, InsertPoint.before(op))
    _hand_over(rewriter, op, values)


def _is_direct(result: OpResult, value: SSAValue, stopped: bool) -> bool:
    return not stopped and may_forward(result, value)


def _may_hand_over(op: Operation, values: Sequence[SSAValue], stopped: bool = False) -> bool:
    return all(
        _is_direct(result, value, stopped)
        or (
            isinstance(result.type, TensorType | UnrankedTensorType)
            and not (is_freed(value) or is_freed(result))
            and not (isinstance(op, pir.IfOp) and may_be_absent(value))
        )
        for result, value in zip(op.results, values)
    )


def _hand_over(
    rewriter: PatternRewriter, op: Operation, values: Sequence[SSAValue], stopped: bool = False
) -> None:
    """Replace the op by these values. An `assign` keeps what a value alone would not: a result's
    type, name, stopped gradient or identity. Its folder then decides whether it is needed."""
    for result, value in zip(op.results, values):
        if result.first_use is None:
            continue
        is_tensor = isinstance(result.type, TensorType | UnrankedTensorType)
        takes_name = result.name_hint and is_tensor and not may_be_absent(value)
        if takes_name or not _is_direct(result, value, stopped):
            copy = AssignOp(value, result_types=[result.type])
            copy.out.name_hint, copy.location = result.name_hint, location_of(result)
            set_role(copy, role_of(op))
            set_stop_gradient(copy, [0] if stopped or stops_gradient(result) else [])
            value = rewriter.insert(copy, InsertPoint.before(op)).out
        elif would_misname(result, value):
            result.name_hint = None
        rewriter.replace_all_uses_with(result, value)
    rewriter.erase(op)
