"""A pylayer is reversed by a copy of its own backward region."""

from xdsl_pir.dialects import pir
from xdsl_pir.ops.errors import OpError

from ..activity import without_gradient
from ..custom_backward import inline_backward
from ..sweep import Sweep, reverses

REFUSALS = {
    None: "it has no backward, and the derivative of its forward is never used in place of one",
    "opaque": "its backward is opaque: Paddle's file names a Python function, but does not hold it",
    "stripped": "its backward was stripped when the program was pruned or saved for inference",
    "recursive": "its backward applies the layer again, which is compiled up to the fourth order",
    "replayed": "it was run again from a checkpoint, and its backward may not be linear; take "
    "higher derivatives of its loop without checkpoints",
}


@reverses(pir.PyLayerOp)
def _pylayer(sweep: Sweep, op: pir.PyLayerOp) -> None:
    if op in sweep.reversal.moves_gradients:
        raise OpError("a gradient is needed of a value that it passes through an outer stack")
    needed = any(argument in sweep.reversal.active for argument in op.forward_args)
    if not needed and op not in sweep.reversal.active:
        return
    if not op.has_backward:
        raise OpError(REFUSALS[None if op.lost_backward is None else op.lost_backward.data])
    unplaced = without_gradient(op.results, [*op.tensor_outputs, *op.marked])
    for value in (*without_gradient(op.operands, op.tensor_inputs), *unplaced):
        if value in sweep.reversal.active:
            raise OpError(f"its backward has no place for the gradient of its {value.type}")
    incoming, flags = [], {}
    for index, argument in zip(op.tensor_outputs, op.backward.block.args[1:]):
        result = op.results[index]
        gradient = None if index in op.marked else sweep.gradients.get(result)
        if gradient is None and op.keeps_none is not None:
            incoming.append(sweep.emitter.unwrap(None))
        else:
            incoming.append(sweep.exactly(sweep.or_zeros(gradient, result), argument.type))
            if op.keeps_none is not None and not (presence := sweep.presence(result)).always:
                flags[incoming[-1]] = presence.flag(sweep.emitter)
    gradients = inline_backward(op, incoming, flags, sweep.emitter)
    for index, (gradient, presence) in zip(op.tensor_inputs, gradients):
        sweep.deposit_if(presence, op.operands[index], gradient)
