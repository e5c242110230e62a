"""Prepares a program for Paddle, where updates and some ops change a tensor at once.

Our values never change, and an update counts only when the run is over. So the updates go last,
and an op that works in place gets a copy, unless that change is just what an update asks for.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.pd_op.generated import BatchNormOp, CreateArrayOp
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import ancestor_in, discard
from xdsl_pir.ops.spec import RANDOM_STATE
from xdsl_pir.passes.fold_batch_norm import has_fixed_statistics


def is_in_place(op: pd_op.TableOp) -> bool:
    """Whether Paddle has the op only in its `NAME_` form."""
    return not {"in_place_only", "optimizer"}.isdisjoint(op.definition.spec.traits)


def protect_old_values(module: ModuleOp) -> None:
    for op in [op for op in module.walk() if isinstance(op, CreateArrayOp)]:
        _make_for_each_user(op)
    block = module.body.block
    updates = [op for op in block.ops if isinstance(op, pir.UpdateOp)]
    for update in updates:
        if isinstance(update.value.owner, pir.ParameterOp) and update.key.data != RANDOM_STATE:
            _give_copy(update, 0)
        update.detach()
    block.add_ops(updates)

    reads: defaultdict[str, list[Operation]] = defaultdict(list)
    for op in module.walk():
        if isinstance(op, pir.ParameterOp):
            reads[op.key.data] += (ancestor_in(block, use.operation) for use in op.value.uses)
    position = {op: index for index, op in enumerate(block.ops)}
    for op in [op for op in module.walk() if isinstance(op, pd_op.TableOp) and is_in_place(op)]:
        for index, result in _overwritten(op):
            update = _update_from(op.operands[index], result)
            if update and max(map(position.__getitem__, reads[update.key.data])) == position.get(
                op
            ):
                discard(update)
            else:
                _give_copy(op, index)


def _make_for_each_user(create: CreateArrayOp) -> None:
    """`cse` merges empty arrays, which Paddle then fills in place. Uses in one op's regions share
    theirs, for a branch that writes and one that does not must yield the same array."""
    assert create.parent is not None
    copies: dict[object, SSAValue] = {}
    for use in list(create.results[0].uses):
        user = ancestor_in(create.parent, use.operation)
        if (key := use if user is use.operation else user) not in copies:
            copies[key] = Emitter.ahead_of(user).insert(create.clone()).results[0]
        use.operation.operands[use.index] = copies[key]
    discard(create)


def _overwritten(op: pd_op.TableOp) -> Sequence[tuple[int, SSAValue]]:
    """The position of each tensor that the op changes, with the result that it then holds."""
    if isinstance(op, BatchNormOp) and has_fixed_statistics(op):
        return ()
    spec = op.definition.spec
    results = {output.name: result for output, result in zip(spec.outputs, op.results)}
    pairs = ((spec.position[arg], results[output]) for arg, output in spec.inplace)
    return [pair for pair in pairs if is_tensor(op.operands[pair[0]].type)]


def _update_from(old: SSAValue, new: SSAValue) -> pir.UpdateOp | None:
    """The update that makes `new` the next value of the parameter `old`."""
    if not isinstance(parameter := old.owner, pir.ParameterOp):
        return None
    updates = (use.operation for use in new.uses if isinstance(use.operation, pir.UpdateOp))
    return next((update for update in updates if update.key == parameter.key), None)


def _give_copy(op: Operation, index: int) -> None:
    op.operands[index] = Emitter.ahead_of(op).call("assign", [op.operands[index]]).results[0]
