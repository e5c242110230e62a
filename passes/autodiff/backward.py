"""Emits the backward of a block: what the `autodiff` pass and `to_static` both call."""

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import LEGALIZED
from xdsl_pir.ops.errors import PirError

from . import rules as rules  # Registers them.
from .presence import ALWAYS, NEVER, uncertain
from .saving import finish_outermost
from .sweep import Reversal, Sweep


class Found(NamedTuple):
    """A source's gradient."""

    value: SSAValue
    """A None value if no run gives a gradient, and zeros in a run that gives none."""
    present: SSAValue | None = None
    """A 0-D bool that tells whether this run gave one, unless all runs agree on that."""


def differentiate(
    emitter: Emitter,
    seeds: Sequence[tuple[SSAValue, SSAValue]],
    sources: Sequence[SSAValue],
    *,
    with_flags: bool = False,
) -> list[Found]:
    """Emit the gradient of each source, given (value, its gradient) pairs.

    Everything in the emitter's block that stands before its position is the forward.
    Without `with_flags`, no `present` is computed.
    """
    block = emitter.block
    if LEGALIZED in getattr(block.get_toplevel_object(), "attributes", ()):
        raise PirError("this program was lowered for a target; run autodiff before the lowering")
    forward = [op for op in block.ops if op is not emitter.before]
    sweep = Sweep(Reversal(emitter, seeds, sources), emitter)
    for value, seed in seeds:
        sweep.deposit(value, emitter.wrap(seed))
    sweep.reverse(forward)
    gradients = [
        sweep.materialize(source) if source in sweep.gradients else emitter.unwrap(None)
        for source in sources
    ]
    presences = [sweep.presence(source) if with_flags else ALWAYS for source in sources]
    flagged = uncertain(presence for presence in presences if presence != NEVER)
    # The holder keeps the gradients in use while unused ops are cleared away.
    holder = emitter.insert(pir.YieldOp([*gradients, *(each.flag(emitter) for each in flagged)]))
    finish_outermost(
        block, forward[-1].next_op if forward else block.first_op, holder, emitter.role
    )
    flags = dict(zip(flagged, holder.operands[len(sources) :]))
    found = [Found(value, flags.get(each)) for value, each in zip(holder.operands, presences)]
    block.erase_op(holder)
    return found
