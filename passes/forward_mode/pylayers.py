"""A pylayer's tangents, from transposing its backward. Its forward is never differentiated."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from xdsl.dialects.builtin import NameLoc
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import set_stop_gradient
from xdsl_pir.dialects.pd_op.generated import ShareDataOp
from xdsl_pir.dialects.pir.stacks import handles_of, stack_of
from xdsl_pir.dialects.types import HandleType, is_none
from xdsl_pir.dialects.walking import discard, replace_op, used_by
from xdsl_pir.ops.errors import OpError, PirError

from ..autodiff.activity import without_gradient
from ..autodiff.backward import differentiate
from ..autodiff.custom_backward import inline_backward
from ..autodiff.emitter import BackwardEmitter
from ..autodiff.linearity import nonlinear_inputs
from ..autodiff.rules.pylayers import REFUSALS
from ..autodiff.saving import finish_outermost
from ..inline_pylayer import inline_pylayers


class NotLinearError(PirError):
    """A backward is not the transpose of anything, so its layer has no forward derivative."""


def check_transposable(
    layer: pir.PyLayerOp,
    moving: Collection[int],
    active: Collection[Hashable],
) -> None:
    """`moving` are the indices of the operands that have a tangent."""
    if not layer.has_backward:
        raise OpError(REFUSALS[None if layer.lost_backward is None else layer.lost_backward.data])
    unplaced = without_gradient(layer.results, layer.tensor_outputs)
    for value in (*without_gradient(layer.operands, layer.tensor_inputs), *unplaced):
        if value in active:
            raise OpError(f"its backward has no place for the gradient of its {value.type}")
    if any(index in moving for index in nonlinear_inputs(layer)):
        if any(isinstance(op, pir.HostCallOp) and op.results for op in layer.backward.walk()):
            # It may well be linear, which eager mode can find out from its numbers.
            raise OpError("its backward calls Python code, which cannot be transposed")
        name = layer.location.desc.data if isinstance(layer.location, NameLoc) else "it"
        cause = (
            f"{name} has no forward derivative, for its backward is not known to be linear in the "
            "gradients that it takes; use reverse mode"
        )
        raise NotLinearError(*error_at(layer, cause).args)


def layer_tangents(
    layer: pir.PyLayerOp,
    tangents: Mapping[int, SSAValue],
    results: Sequence[SSAValue],
    emitter: BackwardEmitter,
) -> list[SSAValue]:
    """The tangents of these results, from those of the operands with some indices."""
    # Emit the backward on zeros, in a block of its own, and differentiate it by those zeros.
    scratch = BackwardEmitter.like(emitter.inside(Block()))
    probes = {result: scratch.zero(result) for result in results}
    incoming = [
        probes.get(result)
        or (scratch.unwrap(None) if layer.keeps_none is not None else scratch.zero(result))
        for result in (layer.results[index] for index in layer.tensor_outputs)
    ]
    given = [gradient for gradient, _ in inline_backward(layer, incoming, {}, scratch)]
    gradients = _opened(scratch, given, probes.values())
    seeds = [
        (gradient, tangents[index])
        for index, gradient in zip(layer.tensor_inputs, gradients)
        if index in tangents and not is_none(gradient.type)
    ]
    found = [each.value for each in differentiate(scratch, seeds, [*probes.values()])]
    # Move the ops behind the layer, which then hands out what they use of its forward.
    scratch.insert(holder := pir.YieldOp(found))
    ops = list(scratch.block.ops)
    for op in ops:
        op.detach()
        if emitter.before is None:
            emitter.block.add_op(op)
        else:
            emitter.block.insert_op_before(op, emitter.before)
    finish_outermost(emitter.block, ops[0], holder, emitter.role)
    found = list(holder.operands)
    discard(holder)
    return found


def _opened(
    scratch: Emitter, gradients: Sequence[SSAValue], probes: Collection[SSAValue]
) -> list[SSAValue]:
    """Take out the stops and custom gradients on the way from the probes to the gradients.

    They come from a backward that calls `grad` or another layer, and would hide a part of the
    linear map from its transposition. Gives what the gradients have become.
    """
    block, reached = scratch.block, set(probes)
    scratch.insert(holder := pir.YieldOp(gradients))
    passed: list[Operation] = []
    for op in block.ops:
        if not reached.isdisjoint(used := used_by(op)):
            stacks = (stack_of(value) for value in used if isinstance(value.type, HandleType))
            reached.update([*op.results, *(x for stack in stacks for x in handles_of(stack))])
            passed += op.walk(region_first=True)
    for op in passed:
        set_stop_gradient(op, ())
        if isinstance(op, ShareDataOp):
            replace_op(op, op.operands)
        elif isinstance(op, pir.PyLayerOp) and op.parent is not None:
            inline_pylayers(op)
    opened = list(holder.operands)
    discard(holder)
    return opened
