"""Analyses across the blocks that are being recorded. An inner one is not yet part of an op."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.walking import used_by
from xdsl_pir.passes.autodiff.activity import GradientPaths


class OpenPaths(GradientPaths):
    """`origins` gives the outer value for each that stands for one in an isolated block."""

    def __init__(self, blocks: Sequence[Block], origins: Mapping[SSAValue, SSAValue]) -> None:
        super().__init__(blocks[0])
        for block in blocks[1:]:
            self._block(block)
        self._link(origins.values(), origins)

    def behind(self, values: Iterable[Hashable], ends: Collection[Hashable] = ()) -> set[Hashable]:
        """All that a gradient of the values may reach, if it goes no further than the `ends`."""
        reached = set(pending := list(values))
        while pending:
            if (node := pending.pop()) not in ends:
                pending += (new := set(self.predecessors(node)) - reached)
                reached |= new
        return reached


def ops_needed(
    blocks: Sequence[Block],
    ops: Iterable[Operation],
    maker_of: Callable[[SSAValue], Operation | None],
) -> list[Operation]:
    """The ops, with the makers of what they use, in order. A stack brings all its users along."""
    found = set(pending := list(ops))
    while pending:
        op = pending.pop()
        more = [*map(maker_of, used_by(op))]
        if isinstance(op, pir.StackCreateOp) and (home := op.parent) is not None:
            users = (use.operation for handle in op.results for use in handle.uses)
            more += map(home.find_ancestor_op_in_block, users)
        pending += (new := {each for each in more if each is not None} - found)
        found |= new
    return [op for block in blocks for op in block.ops if op in found]
