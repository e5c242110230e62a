"""An op of the table is reversed by its gradient rules, which eager mode runs too."""

from xdsl_pir.dialects import pd_op
from xdsl_pir.dialects.pd_op.generated import ArrayWriteOp
from xdsl_pir.dialects.types import NONE
from xdsl_pir.ops.errors import NotStaticError
from xdsl_pir.ops.gradients import backward_of, pull_back

from ..presence import Presence, present_if
from ..sweep import Sweep, reverses


@reverses(pd_op.TableOp)
def _table_op(sweep: Sweep, op: pd_op.TableOp) -> None:
    emitter, definition = sweep.emitter, op.definition
    if op not in sweep.reversal.active or not op.operands:
        return
    inputs = op.operands[: len(definition.spec.inputs)]
    wanted = [value in sweep.reversal.active for value in inputs]
    args, results = emitter.arguments_of(op), [emitter.wrap(value) for value in op.results]
    cotangents = [sweep.gradients.get(result) for result in op.results]
    try:
        with emitter.tracing():
            gradients = pull_back(definition, args, results, cotangents, wanted)
    except NotStaticError:
        # The rule needs sizes, so it runs later, on arrays, as Paddle's `*_grad` op.
        if (backward := backward_of(definition)) is None:
            raise
        types = [inputs[index].type if wanted[index] else NONE for index in backward.targets]
        with emitter.tracing():
            positions = range(len(backward.entry.spec.args))
            gathered = [backward.gather(i, args, results, cotangents) for i in positions]
        gradients = emitter.call(backward.entry.name, gathered, types).results
        inputs = [inputs[index] for index in backward.targets]
    if isinstance(op, ArrayWriteOp) and wanted[1]:
        # An item that nothing read has no entry in the array's gradient.
        was_read = emitter.call("array_holds", (cotangents[0], op.operands[2])).results[0]
        gradients = [gradients[0], present_if(Presence.when(was_read), emitter.wrap(gradients[1]))]
    sweep.deposit_all(inputs, gradients)
