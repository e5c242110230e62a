"""xDSL's `licm`, which knows only `scf.for`, on `pir.while` too."""

from dataclasses import dataclass
from typing import cast

from xdsl.context import Context
from xdsl.dialects import scf
from xdsl.dialects.builtin import ModuleOp
from xdsl.transforms.loop_invariant_code_motion import (
    LoopInvariantCodeMotionPass,
    move_loop_invariant_code,
)

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.canonicalization.replacing import drop_taken_names
from xdsl_pir.dialects.walking import ops_between

from .eager_deletion import remove_frees


@dataclass(frozen=True)
class Licm(LoopInvariantCodeMotionPass):
    """Moves ops that cannot fail, and that no trip changes, out of `scf.for` and `pir.while`."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        remove_frees(op)
        for loop in list(op.walk(region_first=True)):
            if isinstance(loop, scf.ForOp | pir.WhileOp) and loop.parent is not None:
                previous = loop.prev_op
                move_loop_invariant_code(cast(scf.ForOp, loop))  # It reads only the `body`.
                drop_taken_names(ops_between(previous, loop), loop.parent)
