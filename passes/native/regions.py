"""Moves ops into a region of their own."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import FusedOp, NativeOp

_Op = TypeVar("_Op", FusedOp, NativeOp)


def outline(
    kind: type[_Op],
    ops: Sequence[Operation],
    copied: Callable[[SSAValue, Operation], bool] = lambda value, user: False,
) -> _Op:
    """Replace `ops` by one op, where the last of them stood.

    The op that defines an operand is cloned into the region if `copied(operand, user)`.
    """
    home, following = ops[-1].parent, ops[-1].next_op
    assert home is not None
    block, inputs = Block(), list[SSAValue]()
    inner = {child for op in ops for child in _walk(op)}
    brought: dict[tuple[SSAValue, bool], SSAValue] = {}

    def bring(value: SSAValue, user: Operation) -> SSAValue:
        owner = value.owner
        if (owner if isinstance(owner, Operation) else owner.parent_op()) in inner:
            return value
        key = value, copied(value, user)
        if key not in brought and key[1]:
            assert isinstance(owner, Operation)
            clone = owner.clone({each: bring(each, owner) for each in owner.operands})
            block.add_op(clone)
            brought[key] = clone.results[0]
        elif key not in brought:
            brought[key] = block.insert_arg(value.type, len(inputs))
            brought[key].name_hint = value.name_hint
            inputs.append(value)
        return brought[key]

    for op in ops:
        for user in _walk(op):
            for index, value in enumerate(user.operands):
                if (own := bring(value, user)) is not value:
                    user.operands[index] = own
        op.detach()
        block.add_op(op)
    escaping = {
        result: uses
        for op in ops
        for result in op.results
        if (uses := [use for use in result.uses if use.operation not in inner])
    }
    block.add_op(pir.YieldOp(list(escaping)))
    outlined = kind.around(block, inputs)
    outlined.location = ops[-1].location
    for (value, uses), result in zip(escaping.items(), outlined.results):
        result.name_hint = value.name_hint
        for use in uses:
            use.operation.operands[use.index] = result
    if following is None:
        home.add_op(outlined)
    else:
        home.insert_op_before(outlined, following)
    return outlined


def _walk(op: Operation) -> list[Operation]:
    """The op and those in its regions, but for the closed bodies of kernels."""
    found = [op]
    for each in found:
        if not isinstance(each, FusedOp):
            found += [child for region in each.regions for child in region.ops]
    return found
