"""Puts sums over the same axes of like tensors side by side, so that one kernel can do them all.

```mlir
%a = pd_op.sum(%x, axis = [0])        %a = pd_op.sum(%x, axis = [0])
%m = pd_op.divide(%a, %n)        =>   %b = pd_op.sum(%g, axis = [0])
%b = pd_op.sum(%g, axis = [0])        %m = pd_op.divide(%a, %n)
```
Fusion only sinks ops, and never past a user. A norm's gradient would so read its tensors twice.
"""

from xdsl.ir import Block, Operation

from .kinds import Kind, kind_of
from .tensors import name_of

_MOST_STEPS = 8
"""A sum looks so many ops back for its sibling."""


def gather_sums(block: Block) -> None:
    for op in list(block.ops):
        if _is_sum(op) and (sibling := _sibling_of(op)) not in (None, op.prev_op):
            assert sibling is not None
            op.detach()
            block.insert_op_after(op, sibling)


def _is_sum(op: Operation) -> bool:
    return name_of(op) == "sum" and kind_of(op) is Kind.REDUCTION


def _sibling_of(op: Operation) -> Operation | None:
    """An earlier sum, where this one's operand is known already."""
    other: Operation | None = op
    for _ in range(_MOST_STEPS):
        if (other := other.prev_op) is None or other is op.operands[0].owner:
            return None
        types = (other.operand_types, other.result_types), (op.operand_types, op.result_types)
        if name_of(other) == "sum" and types[0] == types[1] and _is_sum(other):
            return other
    return None
