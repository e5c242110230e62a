"""Emits the backward of a block: what the `autodiff` pass and `to_static` both call."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import Expandable, interface_of, is_control_flow
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import LEGALIZED, role_of
from xdsl_pir.dialects.types import HandleType
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, replace_op
from xdsl_pir.ops.errors import OpError, PirError

from . import rules as rules  # Registers them.
from .activity import GradientPaths, slots_of
from .emitter import BackwardEmitter
from .presence import ALWAYS, NEVER, Gradient, uncertain
from .saving import finish_outermost
from .segments import Segments
from .sweep import Reversal, Sweep


class Found(NamedTuple):
    """A source's gradient."""

    value: SSAValue
    """Zeros in a run that gives no gradient. If no run does, None, where the dialects have that."""
    present: SSAValue | None = None
    """A flag that tells whether this run gave one, unless all runs agree on that."""
    exists: bool = True
    """Whether any run may give one."""


def differentiate(
    emitter: BackwardEmitter,
    seeds: Sequence[tuple[SSAValue, SSAValue | Gradient]],
    sources: Sequence[SSAValue],
    *,
    with_flags: bool = False,
) -> list[Found]:
    """Emit the gradient of each source, given (value, its gradient) pairs.

    Everything in the emitter's block that stands before its position is the forward.
    Without `with_flags`, no `present` is computed.
    """
    block, targets = emitter.block, [value for value, _ in seeds]
    if LEGALIZED in getattr(block.get_toplevel_object(), "attributes", ()):
        raise PirError("this program was lowered for a target; run autodiff before the lowering")
    targets, sources = _expand_ops(emitter, targets, sources)
    targets = (segments := Segments()).make_twins(block, targets, sources)
    forward = [op for op in block.ops if op is not emitter.before]
    sweep = Sweep(Reversal(emitter, targets, sources), emitter)
    sweep.reversal.segments = segments
    for value, (_, seed) in zip(targets, seeds):
        sweep.deposit(value, emitter.wrap(seed))
    sweep.reverse(forward)
    segments.drop_unreached()
    exist = [source in sweep.gradients for source in sources]
    gradients = [
        sweep.materialize(source) if exists else emitter.no_gradient(source)
        for source, exists in zip(sources, exist)
    ]
    presences = [sweep.presence(source) if with_flags else ALWAYS for source in sources]
    flagged = uncertain(presence for presence in presences if presence != NEVER)
    # The holder keeps the gradients in use while unused ops are cleared away.
    holder = emitter.insert(pir.YieldOp([*gradients, *(each.flag(emitter) for each in flagged)]))
    finish_outermost(
        block, forward[-1].next_op if forward else block.first_op, holder, emitter.role
    )
    flags = dict(zip(flagged, holder.operands[len(sources) :]))
    found = [*map(Found, holder.operands, map(flags.get, presences), exist)]
    block.erase_op(holder)
    return found


def _expand_ops(
    emitter: BackwardEmitter, targets: Sequence[SSAValue], sources: Sequence[SSAValue]
) -> tuple[Sequence[SSAValue], Sequence[SSAValue]]:
    """Replace the `Expandable` ops that a gradient may pass. Gives what the values have become."""
    block, count = emitter.block, len(targets)
    holder = emitter.insert(pir.YieldOp([*targets, *sources]))
    # What replaces an op may be expandable in its turn, and which values are active may change.
    while pending := [op for op in _differentiated_ops(block) if interface_of(op, Expandable)]:
        active = GradientPaths(block).between(holder.operands[count:], holder.operands[:count])
        passed = (op for op in pending if _may_pass_gradient(op, active))
        # Inner ops come first, so that a copy of an outer one holds what replaced them.
        if not [op for op in passed if _expand(op, emitter, active)]:
            break
    values = list(holder.operands)
    block.erase_op(holder)
    return values[:count], values[count:]


def _differentiated_ops(block: Block) -> Iterator[Operation]:
    for op in block.ops:
        if not is_ours(op) or is_control_flow(op):
            for nested in blocks_of(op) if is_control_flow(op) else ():
                yield from _differentiated_ops(nested)
            yield op


def _may_pass_gradient(op: Operation, active: Collection[Hashable]) -> bool:
    stacks = (x for child in op.walk() for x in child.operands if isinstance(x.type, HandleType))
    return any(node in active for node in (*op.results, *(s for x in stacks for s in slots_of(x))))


def _expand(op: Operation, backward: BackwardEmitter, active: Collection[Hashable]) -> bool:
    rule = interface_of(op, Expandable)
    assert rule is not None
    emitter = backward.ahead_of(op, role_of(op))
    emitter.active = active
    try:
        results = rule.expand(op, emitter)
    except OpError as error:
        raise error_at(op, f"cannot be differentiated: {error}") from None
    if results is not None:
        replace_op(op, results)
    return results is not None
