"""Carries to a finished backward block the forward values that it uses, and no others.

Constants are made again. Of a tensor whose data is not read, only the shape goes. The rest
leaves a pylayer as an extra result, and a branch or a loop on a stack.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.effects import without_unused
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.marks import Role, role_of
from xdsl_pir.dialects.pir.control import also_yield
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.dialects.walking import ancestor_in, append_result, home_of, terminator_of

_REMADE = ("arith.constant", "tensor.empty")
Uses = list[tuple[Operation, int]]


def finish_outermost(block: Block, first: Operation | None, last: Operation, role: Role) -> None:
    """The backward is the ops from `first` to `last`, in the same block as the forward."""
    backward = without_unused(list(_span(first, last)))
    own = set(backward)
    emitter = Emitter.ahead_of(backward[0], role)
    leave_pylayers(block, backward, emitter)
    # All else is in scope. But a tensor need not stay alive just to tell its shape.
    for value, uses in uses_from(block, backward).items():
        lives_anyway = isinstance(value.owner, Block | pd_op.DataOp | pir.ParameterOp)
        if not (value.owner in own or is_constant(value) or lives_anyway):
            shrink_to_shape(value, uses, emitter)


def finish_nested(forward: Block, emitter: Emitter, outermost: Block) -> None:
    """The backward is the emitter's block, which mirrors the branch or loop body `forward`."""
    backward = without_unused(list(emitter.block.ops))
    start = Emitter(emitter.block, backward[0], emitter.role)
    start.location = emitter.location
    # First shorten the list of what must be saved. A value from inside a pylayer becomes a value
    # of `forward`; then constants and tensors that give only their shape drop out.
    leave_pylayers(forward, backward, start)
    for value, uses in uses_from(forward, backward).items():
        if is_constant(value):
            redirect(uses, remade(value, start))
        else:
            shrink_to_shape(value, uses, start)
    # What is left goes on a stack: `forward` pushes it last, and the backward pops it first.
    # The stack is made outside all loops, so that it holds a tuple for every time `forward` ran.
    # Values from further out are left to the block that defines them, which is finished later.
    if saved := uses_from(forward, backward):
        end = terminator_of(forward)
        holder = ancestor_in(outermost, end)
        role = role_of(holder)
        stack = Emitter.ahead_of(holder, role).insert(pir.StackCreateOp([v.type for v in saved]))
        for handle, name in zip(stack.results, ("stack", "inlet", "outlet")):
            handle.name_hint = name
        Emitter.ahead_of(end, role).insert(pir.TuplePushOp(stack.inlet, list(saved)))
        pop = start.insert(pir.TuplePopOp(stack.outlet))
        for (value, uses), restored in zip(saved.items(), pop.results):
            restored.name_hint = value.name_hint
            redirect(uses, restored)


def _span(first: Operation | None, last: Operation) -> Iterator[Operation]:
    while first is not None and first is not last:
        yield first
        first = first.next_op
    yield last


def _all_uses(ops: list[Operation]) -> Iterator[tuple[SSAValue, Operation, int]]:
    for op in ops:
        for user in op.walk():
            for index, value in enumerate(user.operands):
                yield value, user, index


def uses_from(block: Block, ops: list[Operation]) -> dict[SSAValue, Uses]:
    uses: dict[SSAValue, Uses] = defaultdict(list)
    for value, user, index in _all_uses(ops):
        if home_of(value) is block:
            uses[value].append((user, index))
    return uses


def redirect(uses: Uses, value: SSAValue) -> None:
    for user, index in uses:
        user.operands[index] = value


def is_constant(value: SSAValue) -> bool:
    op = value.owner
    if isinstance(op, Block) or op.operands:
        return False
    return isinstance(op, pd_op.TableOp | pd_op.ConstantOp | pir.NoneOp) or op.name in _REMADE


def remade(constant: SSAValue, emitter: Emitter) -> SSAValue:
    op = constant.owner
    assert isinstance(op, Operation)
    return emitter.insert(op.clone()).results[op.results.index(constant)]


def leave_pylayers(forward: Block, backward: list[Operation], emitter: Emitter) -> None:
    """Give each value that a layer saved from inside its forward a result of its own."""
    own, outside = set(backward), {}
    for value, user, index in list(_all_uses(backward)):
        layer = (home := home_of(value)) and home.parent_op()
        if not isinstance(layer, pir.PyLayerOp) or layer.parent is not forward or layer in own:
            continue
        if value not in outside:
            outside[value] = remade(value, emitter) if is_constant(value) else _expose(layer, value)
        user.operands[index] = outside[value]


def _expose(layer: pir.PyLayerOp, value: SSAValue) -> SSAValue:
    has_place = layer.takes_gradient_of(value.type)
    also_yield(layer.forward.block, value)
    result = append_result(layer, value.type)
    result.name_hint = "saved"
    layer.set_marked([*layer.marked, result.index])
    if has_place:
        backward = layer.backward.block
        backward.insert_arg(value.type, len(backward.args))
    return result


def _reads_data(user: Operation, index: int) -> bool:
    if isinstance(user, pir.CombineOp):
        return any(_reads_data(use.operation, use.index) for use in user.combined.uses)
    return not isinstance(user, pd_op.TableOp) or user.reads_data_of(index)


def shrink_to_shape(value: SSAValue, uses: Uses, backward: Emitter) -> None:
    """If the uses read only the tensor's shape, give them a tensor that holds no data."""
    if not is_tensor(value.type) or any(_reads_data(*use) for use in uses):
        return
    owner, meta = value.owner, tensor_meta(value.type)
    if meta.is_static:
        zero = backward.number(0, meta.dtype)
        redirect(uses, backward.call("expand", (zero, meta.shape), [value.type]).results[0])
    elif not (isinstance(owner, pd_op.TableOp) and owner.definition.name == "hollow"):
        if isinstance(owner, Block):
            emitter = Emitter(owner, owner.first_op)
        else:
            assert owner.parent is not None
            emitter = Emitter(owner.parent, owner.next_op, role_of(owner))
        redirect(uses, emitter.call("hollow", (value,), [value.type]).results[0])
