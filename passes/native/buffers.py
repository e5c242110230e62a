"""Gives each tensor inside a `pd_kernel.native` an offset in the function's one arena.

A tensor's space is free again after its last use, or that of a reshaped alias. What a loop or a
branch uses from outside lives until that op ends. A loop's values live in its results' space.
The function's own results are written straight to their arrays, and have the offset -1.
"""

from bisect import insort
from collections import defaultdict
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import DenseArrayBase, IntegerAttr, ModuleOp, i64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pd_op, pir
from xdsl_pir.dialects.kernel_regions import FusedOp, NativeOp
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import blocks_of, used_by

from .kinds import bytes_of

OFFSETS = "offsets"
ARENA_BYTES = "arena_bytes"
ELSEWHERE = -1
ALIGNMENT = 64


@dataclass(frozen=True)
class PlanBuffers(ModulePass):
    name = "plan-buffers"

    reuse: bool = True
    """Without it, each tensor has space of its own."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_in(op):
            block, arena = function.body.block, _Arena()
            self._plan(block, arena, {root_of(value) for value in yielded(block)})
            function.attributes[ARENA_BYTES] = IntegerAttr(arena.size, 64)

    def _plan(self, block: Block, arena: "_Arena", results: set[SSAValue]) -> None:
        last_use: dict[SSAValue, Operation] = {}
        for op in block.ops:
            used = op.operands if isinstance(op, FusedOp) else used_by(op)
            last_use.update(dict.fromkeys((*map(root_of, used), *op.results), op))
        dying: dict[Operation, list[tuple[int, int]]] = defaultdict(list)
        for op in block.ops:
            if op.results and not isinstance(op, pd_op.TableOp | pir.StackCreateOp):
                offsets = [ELSEWHERE] * len(op.results)
                for value in op.results:
                    if is_tensor(value.type) and value not in results:
                        size = aligned(bytes_of(value))
                        offsets[value.index] = arena.take(size)
                        dying[last_use[value]].append((offsets[value.index], size))
                op.attributes[OFFSETS] = DenseArrayBase.from_list(i64, offsets)
            if not isinstance(op, FusedOp):
                for nested in blocks_of(op):
                    self._plan(nested, arena, results)
            for offset, size in dying.pop(op, ()) if self.reuse else ():
                arena.give_back(offset, size)


def functions_in(op: Operation) -> list[NativeOp]:
    if isinstance(op, NativeOp):
        return [op]
    children = (child for block in blocks_of(op) for child in block.ops)
    return [found for child in children for found in functions_in(child)]


def aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def root_of(value: SSAValue) -> SSAValue:
    """Inside a function, the only ops of the table are reshapes."""
    while isinstance(value.owner, pd_op.TableOp):
        value = value.owner.operands[0]
    return value


class _Arena:
    """Best fit, growing at the end."""

    def __init__(self) -> None:
        self.size = 0
        self._gaps: list[tuple[int, int]] = []
        """Start and end, in order. No two touch."""

    def take(self, size: int) -> int:
        if fitting := [(end - start, start) for start, end in self._gaps if end - start >= size]:
            room, start = min(fitting)
            self._gaps.remove((start, start + room))
            if room > size:
                insort(self._gaps, (start + size, start + room))
            return start
        ends_free = self._gaps and self._gaps[-1][1] == self.size
        start = self._gaps.pop()[0] if ends_free else self.size
        self.size = start + size
        return start

    def give_back(self, start: int, size: int) -> None:
        end = start + size
        for gap in [gap for gap in self._gaps if gap[1] == start or gap[0] == end]:
            self._gaps.remove(gap)
            start, end = min(start, gap[0]), max(end, gap[1])
        insort(self._gaps, (start, end))
