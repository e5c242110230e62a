"""Puts a `pd_kernel.free` where each value dies.

```mlir
%y = pd_op.exp(%x)             %y = pd_op.exp(%x)
%z = pd_op.add(%y, %y)   =>    pd_kernel.free(%x)
                               %z = pd_op.add(%y, %y)
                               pd_kernel.free(%y)
```
A value is freed in the block that defines it, so what a later trip of a loop needs outlives
the loop. The exception is `pir.if`: a value that dies in it is freed in each branch, at the
start of one that does not use it. What a region yields passes to its op's result. A value
that an op of unknown effects touches is never freed, for that op may hold on to it. A region
with none of our ops is left alone, and so is compiled code, whose memory is planned.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass
from xdsl.traits import IsTerminator, get_effects
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import OutlinedOp
from xdsl_pir.dialects.names import find_value
from xdsl_pir.dialects.pd_kernel import FreeOp
from xdsl_pir.dialects.types import HandleType, is_data, is_none
from xdsl_pir.dialects.verification import is_ours
from xdsl_pir.dialects.walking import blocks_of, captured_by, home_of

from .entry import program_of


@dataclass(frozen=True)
class EagerDeletion(ModulePass):
    name = "eager-deletion"

    keep: tuple[str, ...] = ()
    """Names of values that are never freed."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        names = program_of(op).names() if self.keep else {}
        mark_deaths(op, [find_value(names, name) for name in self.keep])


@dataclass(frozen=True)
class CseWithoutFrees(CommonSubexpressionElimination):
    """Stands in for xDSL's `cse`, which would merge a later op into a value that was freed."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        remove_frees(op)
        super().apply(ctx, op)


def remove_frees(root: Operation | Block) -> None:
    """Passes that move or add uses call this first: the marks would no longer hold."""
    for op in [op for op in root.walk() if isinstance(op, FreeOp)]:
        op.detach()
        op.erase()


def mark_deaths(root: Operation, keep: Iterable[SSAValue] = ()) -> None:
    remove_frees(root)
    kept = set(keep)
    for op in root.walk():
        if not is_ours(op) and get_effects(op) is None:
            kept.update(op.operands, op.results)
    _mark_regions(root, kept)


def _mark_regions(op: Operation, kept: set[SSAValue]) -> None:
    for region in () if isinstance(op, OutlinedOp) else op.regions:
        if len(region.blocks) == 1 and (is_ours(op) or any(map(is_ours, region.walk()))):
            _mark_block(region.block, (), kept)


def _mark_block(block: Block, inherited: Sequence[SSAValue], kept: set[SSAValue]) -> set[SSAValue]:
    """Free the block's own values and the `inherited` ones. Returns those that it freed."""
    outer, freed, used_later = set(inherited), set[SSAValue](), set[SSAValue]()

    def dying(values: Iterable[SSAValue]) -> list[SSAValue]:
        return [
            value
            for value in dict.fromkeys(values)
            if value not in used_later
            and value not in kept
            and (value in outer or home_of(value) is block)
            and _holds_memory(value)
        ]

    for op in list(reversed(block.ops)):
        captured = [] if isinstance(op, OutlinedOp) else captured_by(op)
        dead = dying((*op.operands, *captured, *op.results))
        if isinstance(op, pir.IfOp):
            handed_in = dying(captured)
            inside = set().union(*(_mark_block(b, handed_in, kept) for b in blocks_of(op)))
            freed |= inside & outer
            dead = [value for value in dead if value not in inside]
        else:
            _mark_regions(op, kept)
        if dead and not (op.next_op is None and op.has_trait(IsTerminator)):
            block.insert_op_after(FreeOp(dead), op)
            freed.update(dead)
        used_later.update(op.operands, captured)
    if (dead := dying((*block.args, *inherited))) and block.first_op is not None:
        block.insert_op_before(FreeOp(dead), block.first_op)
        freed.update(dead)
    return freed


def _holds_memory(value: SSAValue) -> bool:
    return isinstance(value.type, HandleType) or (is_data(value.type) and not is_none(value.type))
