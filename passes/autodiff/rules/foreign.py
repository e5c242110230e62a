"""Another dialect's op is reversed by its `Differentiable` trait."""

from collections.abc import Iterable

from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.interfaces import Differentiable, interface_of
from xdsl_pir.dialects.types import is_data
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.ops.errors import OpError

from ..emitter import additive
from ..sweep import Sweep, reverses


@reverses(Differentiable)
def _foreign(sweep: Sweep, op: Operation) -> None:
    if not (sweep.reaches(op) and op in sweep.reversal.active and (op.operands or op.regions)):
        return
    if (rule := interface_of(op, Differentiable)) is None:
        raise OpError("it has no gradient rule; wrap it in a pir.pylayer with a backward")
    inputs = used_by(op)
    check_gradient_types(sweep, [*inputs, *op.results])
    cotangents = [
        sweep.exactly(sweep.materialize(result), result.type) if result in sweep.gradients else None
        for result in op.results
    ]
    gradients = rule.pull_back(op, cotangents, sweep.emitter)
    if not sweep.reversal.active.isdisjoint(inputs[max(len(gradients), len(op.operands)) :]):
        raise OpError("its rule gives no gradient for an outer value that its regions use")
    sweep.deposit_all(inputs, gradients)


def check_gradient_types(sweep: Sweep, values: Iterable[SSAValue]) -> None:
    for value in values:
        if value in sweep.reversal.active and not is_data(value.type):
            additive(value.type)
