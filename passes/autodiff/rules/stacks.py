"""The gradient of a stack is a stack: a pop's reverse pushes, and a push's pops.

Its tuples hold a gradient for each active slot, and then flags of presence.
"""

from collections.abc import Sequence

from xdsl.ir import Block, Operation

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.pir.stacks import held_by, stack_of, users_of
from xdsl_pir.dialects.types import ListType
from xdsl_pir.ops.errors import OpError

from ..presence import NEVER, Presence, uncertain
from ..sweep import Reversal, Sweep, reverses


def _gradient_stack(
    reversal: Reversal, op: Operation, presences: Sequence[Presence] = ()
) -> tuple[pir.StackCreateOp, list[int | None]]:
    """With it, which flag belongs to each gradient: None for one that is always present.

    A pop's reverse gives the `presences` of the gradients that it is about to push.
    """
    stack = stack_of(op.operands[0])
    if stack not in reversal.gradient_stacks:
        types = [held_by(stack)[index] for index in reversal.active_slots(op)]
        flags: list[int | None] = [*range(len(types))]
        if [user for user in users_of(stack) if isinstance(user, pir.TuplePopOp)] == [op]:
            # No other pop will push gradients, so only these may be absent.
            flagged = uncertain(presences)
            flags = [None if each.always else flagged.index(each) for each in presences]
        types += [reversal.top.flag_type] * len(set(flags) - {None})
        reversal.gradient_stacks[stack] = reversal.top.insert(pir.StackCreateOp(types)), flags
    return reversal.gradient_stacks[stack]


@reverses(pir.StackCreateOp, guarded=False)
def _create(sweep: Sweep, op: pir.StackCreateOp) -> None:
    if op in sweep.reversal.active:
        raise OpError("a gradient cannot pass through a stack that was handed over")


@reverses(pir.TuplePopOp, guarded=False)
def _pop(sweep: Sweep, op: pir.TuplePopOp) -> None:
    values = [op.results[index] for index in sweep.reversal.active_slots(op)]
    presences = [*map(sweep.presence, values)]
    stack, positions = _gradient_stack(sweep.reversal, op, presences)
    gradients = [*map(sweep.materialize, values)]
    typed = [
        gradient if isinstance(type_, ListType) else sweep.retyped(gradient, type_)
        for gradient, type_ in zip(gradients, held_by(stack.inlet))
    ]
    flagged = {at: presence for at, presence in zip(positions, presences) if at is not None}
    flags = [presence.flag(sweep.emitter) for presence in flagged.values()]
    sweep.emitter.insert(pir.TuplePushOp(stack.inlet, [*typed, *flags]))


@reverses(pir.TuplePushOp, guarded=False)
def _push(sweep: Sweep, op: pir.TuplePushOp) -> None:
    """If the tuple was never popped, the gradient stack is empty here: it has no gradient."""
    stack, positions = _gradient_stack(sweep.reversal, op)
    values = [op.operands[1 + index] for index in sweep.reversal.active_slots(op)]
    popped, unpopped = sweep.nested(Block()), sweep.nested(Block())
    popped.close(None, popped.emitter.insert(pir.TuplePopOp(stack.outlet)).results)
    absent = [NEVER.flag(unpopped.emitter) for _ in held_by(stack.outlet)[len(values) :]]
    unpopped.close(None, [*map(unpopped.materialize, values), *absent])
    was_popped = sweep.emitter.insert(
        pir.HasElementsOp(stack.outlet, sweep.emitter.flag_type)
    ).answer
    blocks = popped.emitter.block, unpopped.emitter.block
    results = sweep.emitter.branch(was_popped, held_by(stack.outlet), *blocks)
    for value, at, result in zip(values, positions, results):
        flag = was_popped if at is None else results[len(values) + at]
        sweep.deposit_if(Presence.when(flag), value, result)
