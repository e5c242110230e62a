"""The gradient of a list of tensors is a Python list, so these rules emit nothing."""

from typing import cast

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.types import ListType

from ..presence import Gradient
from ..sweep import Sweep, reverses


@reverses(pir.CombineOp, guarded=False)
def _combine(sweep: Sweep, op: pir.CombineOp) -> None:
    if isinstance(gradients := sweep.gradients.get(op.combined), list):
        sweep.deposit_all(op.operands, gradients)


@reverses(pir.SplitOp, guarded=False)
def _split(sweep: Sweep, op: pir.SplitOp) -> None:
    sweep.deposit(op.combined, [sweep.gradients.get(item) for item in op.results])


@reverses(pir.SliceOp, guarded=False)
def _slice(sweep: Sweep, op: pir.SliceOp) -> None:
    parts: list[Gradient] = [None] * len(cast(ListType, op.combined.type).types)
    parts[op.index] = sweep.gradients.get(op.item)
    sweep.deposit(op.combined, parts)
