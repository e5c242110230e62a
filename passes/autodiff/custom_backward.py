"""Clones a pylayer's backward region into the program's backward.

Each popped value becomes what was pushed: an input the layer's operand, and an output its
result, so that both keep their history for the next order. Anything else is detached.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from xdsl.ir import Operation, OpResult, SSAValue
from xdsl.traits import IsTerminator

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.locations import error_at
from xdsl_pir.dialects.marks import ABSENT, Role, set_role, set_stop_gradient
from xdsl_pir.dialects.pir.control import also_yield, replace_by_block, yielded
from xdsl_pir.dialects.pir.stacks import BOOL, held_by, users_of
from xdsl_pir.dialects.types import is_none
from xdsl_pir.dialects.walking import append_result, blocks_of, discard, terminator_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ..fold_constants import evaluate
from .emitter import BackwardEmitter
from .presence import ALWAYS, NEVER, Presence


def inline_backward(
    layer: pir.PyLayerOp,
    incoming: Sequence[SSAValue],
    flags: Mapping[SSAValue, SSAValue],
    emitter: Emitter,
) -> list[tuple[SSAValue, Presence]]:
    """Emit the backward. Returns a gradient, with its presence, for each tensor input.

    `flags` tell whether an incoming gradient is present, for those of which only a run knows.
    """
    backward, inlet = layer.backward.block, layer.inlet
    assert inlet is not None
    outlet, *arguments = backward.args
    pushes = [op for op in users_of(inlet) if isinstance(op, pir.TuplePushOp)]
    mapping: dict[SSAValue, SSAValue] = dict(zip(arguments, incoming))
    is_straight = all(
        isinstance(use.operation, pir.TuplePushOp | pir.TuplePopOp)
        and use.operation.parent is handle.owner
        for handle in (inlet, outlet)
        for use in handle.uses
    )
    if is_straight:
        pushes.sort(key=layer.forward.block.get_operation_index)
    else:
        copy = emitter.insert(pir.StackCreateOp(held_by(inlet), _twin_stack(layer, inlet)))
        mapping[outlet] = copy.outlet
    clones: list[Operation] = []
    for op in backward.ops:
        if is_straight and isinstance(op, pir.TuplePopOp) and op.outlet is outlet:
            if not pushes:
                raise error_at(op, "the backward pops more tuples than the forward pushes")
            saved = pushes.pop().operands[1:]
            mapping.update(zip(op.results, (_with_history(layer, v) or v for v in saved)))
            continue
        clone = emitter.insert(op.clone(mapping))
        for original, nested in zip(op.walk(), clone.walk()):
            nested.location = original.location
            if not nested.has_trait(IsTerminator, value_if_unregistered=False):
                set_role(nested, emitter.role)
        clones.append(clone)
    if not is_straight:
        _restore_history(layer, mapping[outlet], pushes)
    own = {nested for clone in clones for nested in clone.walk()}
    if layer.keeps_none is not None:
        _answer_none_questions(clones, incoming, flags)
    gradients = list(clones[-1].operands)
    discard(clones[-1])
    return [(gradient, _presence(gradient, own, emitter.role)) for gradient in gradients]


def _presence(gradient: SSAValue, own: Collection[Operation], role: Role) -> Presence:
    """The backward's `own` branches may yield `absent` zeros. Each such branch gets a flag."""
    if is_none(gradient.type):
        return NEVER
    if not isinstance(gradient, OpResult) or (op := gradient.op) not in own:
        return ALWAYS
    if not isinstance(op, pir.IfOp):
        return NEVER if ABSENT in op.attributes else ALWAYS
    sides = [_presence(yielded(branch)[gradient.index], own, role) for branch in blocks_of(op)]
    if sides[0] == sides[1]:
        return sides[0]
    for branch, presence in zip(blocks_of(op), sides):
        also_yield(branch, presence.flag(BackwardEmitter.ahead_of(terminator_of(branch), role)))
    return Presence.when(append_result(op, BOOL))


def _with_history(layer: pir.PyLayerOp, saved: SSAValue) -> SSAValue | None:
    """The value outside the layer that a saved input or output is."""
    inside = [*layer.forward_args, *yielded(layer.forward.block)]
    outside = [*layer.operands, *layer.results]
    for index, (candidate, value) in enumerate(zip(inside, outside)):
        if candidate is saved and index - len(layer.operands) not in layer.marked:
            return value
    return None


def _twin_stack(layer: pir.PyLayerOp, inlet: SSAValue) -> SSAValue:
    """For pushes under a branch or loop: repeat each on a stack that can leave the layer."""
    first = layer.forward.block.first_op
    assert first is not None
    twin = Emitter.ahead_of(first).insert(pir.StackCreateOp(held_by(inlet)))
    _repeat_pushes(inlet, twin.inlet)
    return twin.stack


def _repeat_pushes(inlet: SSAValue, twin: SSAValue) -> None:
    for use in list(inlet.uses):
        user = use.operation
        if isinstance(user, pir.PyLayerOp):
            user.operands = [*user.operands, twin]
            body = user.forward.block
            _repeat_pushes(user.forward_args[use.index], body.insert_arg(twin.type, len(body.args)))
        else:
            Emitter.ahead_of(user).insert(pir.TuplePushOp(twin, user.operands[1:]))


def _restore_history(
    layer: pir.PyLayerOp, outlet: SSAValue, pushes: Sequence[pir.TuplePushOp]
) -> None:
    """A slot that always holds one input or output stands for it. The others are detached."""
    for pop in [use.operation for use in outlet.uses if isinstance(use.operation, pir.TuplePopOp)]:
        set_stop_gradient(pop, range(len(pop.results)))
        for result in pop.results:
            pushed = {push.operands[1 + result.index] for push in pushes}
            if len(pushed) == 1 and (value := _with_history(layer, pushed.pop())):
                result.replace_all_uses_with(value)


def _answer_none_questions(
    clones: Sequence[Operation], incoming: Sequence[SSAValue], flags: Mapping[SSAValue, SSAValue]
) -> None:
    """Fold `pir.is_none` and the branches on it, so that no op is left with a None gradient."""
    known: dict[SSAValue, np.ndarray] = {}
    for op in [nested for clone in clones for nested in clone.walk()]:
        if op.parent is None:
            continue
        if isinstance(op, pir.IsNoneOp) and op.value in flags:
            negation = Emitter.ahead_of(op).call("logical_not", [flags[op.value]])
            negation.attributes = op.attributes
            op.answer.replace_all_uses_with(negation.results[0])
            discard(op)
        elif isinstance(op, pir.IsNoneOp):
            answer = is_none(op.value.type)
            constant = Emitter.ahead_of(op).number(answer, dtypes.bool_)
            constant.owner.attributes = op.attributes  # type: ignore[union-attr]
            op.answer.replace_all_uses_with(constant)
            discard(op)
            known[constant] = np.array(answer)
        elif isinstance(op, pir.IfOp) and op.condition in known:
            replace_by_block(op, op.regions[not known[op.condition].item()].block)
        elif isinstance(op, pd_op.TableOp) and op.operands and set(op.operands) <= known.keys():
            known.update(zip(op.results, evaluate(op, known)))
    for gradient in filter(lambda value: is_none(value.type), incoming):
        for use in gradient.uses:
            if not _accepts_none(use.operation, clones[-1]):
                raise error_at(
                    use.operation,
                    "uses the gradient of an unused result, which is None in a keeps_none layer",
                )


def _accepts_none(op: Operation, terminator: Operation) -> bool:
    if not isinstance(op, pd_op.TableOp):
        return op is terminator
    try:
        op.verify_arguments()
    except OpError:
        return False
    return True
