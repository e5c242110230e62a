"""For `channels-last`: gives each user of a scaled or shifted image its own copy of that op.

```mlir
%c = pd_op.subtract(%x, %mean)        %0 = pd_op.subtract(%x, %mean)
%v = pd_op.multiply(%c, %c)      =>   %v = pd_op.multiply(%0, %0)
%y = pd_op.multiply(%c, %scale)       %1 = pd_op.subtract(%x, %mean)
                                      %y = pd_op.multiply(%1, %scale)
```
A batch norm and its gradient read the centered image in four kernels. Each now reads the image
itself, and no kernel writes the centered one.
"""

from collections.abc import Collection

from xdsl.ir import Operation, SSAValue

from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.walking import discard
from xdsl_pir.ops.symbolic import hint

from .codegen.elementwise import GENERATORS
from .kinds import Kind, kind_of
from .tensors import bytes_of, name_of, size_of

_LARGE_BYTES = 1 << 14


def rematerialize(root: Operation, images: Collection[SSAValue]) -> None:
    """From the last op to the first, so that a whole chain is copied."""
    for op in list(root.walk(reverse=True)):
        if not (isinstance(op, OpCall) and op.results[0] in images and _is_cheap(op)):
            continue
        result = op.results[0]
        users = list(dict.fromkeys(use.operation for use in result.uses))
        if len(users) > 1 and all(_can_take(user, op) for user in users):
            for user in users:
                copy = Emitter.ahead_of(user).insert(op.clone()).results[0]
                user.operands = [copy if each is result else each for each in user.operands]
            discard(op)


def _is_cheap(op: OpCall) -> bool:
    """Whether it takes a cycle, and reads no more than its result would be."""
    if kind_of(op) is not Kind.ELEMENTWISE or GENERATORS[name_of(op)].cycles > 1:
        return False
    size = hint(bytes_of(result := op.results[0]))
    large = {each for each in op.operands if hint(size_of(each)) == hint(size_of(result))}
    return size >= _LARGE_BYTES and sum(hint(bytes_of(each)) for each in large) <= size


def _can_take(user: Operation, op: Operation) -> bool:
    return user.parent is op.parent and kind_of(user) in (Kind.ELEMENTWISE, Kind.REDUCTION)
