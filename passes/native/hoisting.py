"""For `native-primitives`: a product that is the same in each trip moves ahead of its loop.

Attention in a decoder projects the same encoder states at each step, for one. Unlike `licm`, this
leaves cheap ops where they are: they fuse into their users, and would only take memory outside.
"""

from xdsl.ir import Operation, Region
from xdsl.traits import is_speculatable

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.walking import home_of

from .kinds import Kind, kind_of


def hoist_products(region: Region) -> None:
    for loop in [op for op in region.walk(region_first=True) if isinstance(op, pir.WhileOp)]:
        body, invariant = loop.body.block, dict[object, Operation]()
        for op in body.ops:
            # The loop may take no trip, so only what cannot fail is safe to run ahead of it.
            kind = kind_of(op)
            is_safe = kind in (Kind.CONSTANT, Kind.VIEW) or (kind and is_speculatable(op))
            if is_safe and all(home_of(x) is not body or x.owner in invariant for x in op.operands):
                invariant[op] = op
        moved: set[object] = set()
        for op in reversed(invariant.values()):
            if op in moved or kind_of(op) is Kind.ANCHOR:
                moved.update([op, *(value.owner for value in op.operands)])
        for op in (op for op in invariant.values() if op in moved):
            op.detach()
            loop.parent.insert_op_before(op, loop)  # type: ignore[union-attr]
