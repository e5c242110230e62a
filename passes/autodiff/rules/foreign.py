"""Another dialect's op is reversed by its `Differentiable` trait."""

from xdsl.ir import Operation

from xdsl_pir.dialects.interfaces import Differentiable
from xdsl_pir.dialects.types import is_data
from xdsl_pir.ops.errors import OpError

from ..sweep import Sweep, reverses


@reverses(Differentiable)
def _foreign(sweep: Sweep, op: Operation) -> None:
    if not (sweep.reaches(op) and op in sweep.reversal.active and (op.operands or op.regions)):
        return
    if (rule := op.get_trait(Differentiable)) is None:
        raise OpError("it has no gradient rule; wrap it in a pir.pylayer with a backward")
    for value in (*op.operands, *op.results):
        if value in sweep.reversal.active and not is_data(value.type):
            raise OpError(f"gradients are builtin tensors, and cannot be {value.type}")
    cotangents = [sweep.materialize(r) if r in sweep.gradients else None for r in op.results]
    sweep.deposit_all(op.operands, rule.pull_back(op, cotangents, sweep.emitter))
