"""Runs a scalar body for all the trips of its loops at once: each scalar becomes a tensor.

It has an axis for each loop, of size 1 where it does not depend on that loop. Both sides of a
branch run, each under a mask that keeps the other side's lanes from failing.
"""

from collections.abc import Sequence

from xdsl.dialects import arith, scf, tensor
from xdsl.dialects.linalg import ops as linalg
from xdsl.ir import Attribute, Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Symbol
from xdsl_pir.dialects.pir.stacks import stack_of, users_of
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.network import select
from xdsl_pir.ops.value import Sizes, Value, constant

from .scalars import DIVISIONS, ELEMENTWISE, computed
from .tensors import gathered, grid
from .walk import Raiser

_PLAIN = (
    arith.ConstantOp
    | linalg.IndexOp
    | linalg.YieldOp
    | tensor.ExtractOp
    | tensor.YieldOp
    | scf.IfOp
    | scf.YieldOp
    | pir.NoneOp
)
_ON_STACKS = pir.TuplePushOp | pir.TuplePopOp | pir.HasElementsOp


def runs_in_lanes(body: Block) -> bool:
    return all(_runs_in_lanes(each, body) for each in body.walk())


def _runs_in_lanes(found: Operation, body: Block) -> bool:
    if isinstance(found, _ON_STACKS):
        return body.is_ancestor(found.operands[0].owner)
    if isinstance(found, pir.StackCreateOp):
        # As autodiff makes them for a branch: each lane holds one tuple at most.
        kinds = [type(user) for user in users_of(found.stack)]
        is_simple = kinds.count(pir.TuplePushOp) == 1 and kinds.count(pir.TuplePopOp) <= 1
        return is_simple and found.source is None and found.stack.first_use is None
    if any(map(is_tensor, found.result_types)):
        return False
    if isinstance(found, tensor.DimOp):
        return isinstance(found.index.owner, arith.ConstantOp)
    return isinstance(found, _PLAIN) or found.name in ELEMENTWISE


class Lanes(Raiser):
    def __init__(self, outer: Raiser, sizes: Sizes) -> None:
        super().__init__(outer.emitter, outer.values)
        self.indices = grid(sizes)
        self._mask: Value | None = None
        """The lanes that take the branch that is being translated."""
        self._tuples: dict[SSAValue, Sequence[Value]] = {}
        self._held: dict[SSAValue, Value] = {}
        """For each stack, the lanes in which it holds its tuple."""

    def typed(self, value: SSAValue, declared: Attribute) -> SSAValue:
        return value

    def _guarded(self, x: Value, harmless: int) -> Value:
        return x if self._mask is None else select(self._mask, x, harmless)

    def translate(self, op: Operation) -> Sequence[SSAValue | Value] | Value:
        match op:
            case linalg.IndexOp():
                return self.indices[op.dim.value.data]
            case tensor.ExtractOp():
                indices = [self._guarded(index, 0) for index in self.all(op.indices)]
                return gathered(self[op.tensor], indices)
            case scf.IfOp():
                return self._both_sides(op)
            case _ if op.name in DIVISIONS:
                x, y = self.all(op.operands)
                return computed(op, x, self._guarded(y, 1))
            case pir.StackCreateOp():
                self._held[op.stack] = constant(False, dtypes.bool_)
                return [self.emitter.unwrap(None)] * len(op.results)
            case _ if isinstance(op, _ON_STACKS):
                return self._on_stack(op)
            case _:
                return super().translate(op)

    def _both_sides(self, branch: scf.IfOp) -> Sequence[Value]:
        outer, condition, sides = self._mask, self[branch.cond], []
        for region, taken in zip(branch.regions, (condition, ~condition)):
            self._mask = taken if outer is None else outer & taken
            sides.append(self.run(region.block, ()) if region.blocks else [])
        self._mask = outer
        return [op.where(condition, Symbol(a), Symbol(b)) for a, b in zip(*sides)]

    def _on_stack(self, user: Operation) -> Sequence[Value]:
        stack = stack_of(user.operands[0])
        lanes = constant(True, dtypes.bool_) if self._mask is None else self._mask
        if isinstance(user, pir.TuplePushOp):
            self._tuples[stack], self._held[stack] = self.all(user.values), lanes
            return []
        if isinstance(user, pir.HasElementsOp):
            return [self._held[stack]]
        self._held[stack] = self._held[stack] & ~lanes
        return self._tuples[stack]
