"""Gives the placeholders of a converted program the dtypes of the values that they stand for.

Where only one branch or only a loop's body assigns a variable, Paddle starts it as a constant of
the dtype that it declares. For some results that is wrong, such as the counts of
`generate_proposals`, and the true dtype shows only while types are inferred.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.pd_op.generated import AssignValueOp, FullOp
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.dialects.walking import blocks_of, terminator_of


class _Placeholder(NamedTuple):
    user: Operation
    position: int
    assigned: SSAValue
    """What the variable is on the other path."""

    def dtypes_agree(self) -> bool:
        own, other = self.user.operands[self.position].type, self.assigned.type
        return (
            is_tensor(own)
            and is_tensor(other)
            and tensor_meta(own).dtype == tensor_meta(other).dtype
        )


def _candidates(op: Operation) -> Iterator[_Placeholder]:
    if isinstance(op, pir.WhileOp):
        following = terminator_of(op.body.block).operands[1:]
        for argument, assigned in zip(op.body.block.args, following):
            if argument.first_use is None:
                yield _Placeholder(op, 1 + argument.index, assigned)
    elif isinstance(op, pir.IfOp):
        ends = [*map(terminator_of, blocks_of(op))]
        for own, other in (ends, ends[::-1]):
            for position, (_, assigned) in enumerate(zip(own.operands, other.operands)):
                yield _Placeholder(own, position, assigned)


class Placeholders:
    """To be made while the values still have their declared types."""

    def __init__(self, root: Operation) -> None:
        self._by_op: defaultdict[Operation, list[_Placeholder]] = defaultdict(list)
        for op in root.walk():
            for each in _candidates(op):
                source = each.user.operands[each.position].owner
                if isinstance(source, FullOp | AssignValueOp) and each.dtypes_agree():
                    self._by_op[op].append(each)

    def retype(self, op: Operation) -> bool:
        """Whether any placeholder of this branch or loop had to be cast."""
        wrong = [each for each in self._by_op[op] if not each.dtypes_agree()]
        for each in wrong:
            self._by_op[op].remove(each)
            if is_tensor(each.assigned.type):
                args = each.user.operands[each.position], tensor_meta(each.assigned.type).dtype
                each.user.operands[each.position] = (
                    Emitter.ahead_of(each.user).call("cast", args).results[0]
                )
        return bool(wrong)
