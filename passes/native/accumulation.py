"""For `native-primitives`: a loop adds a few rows to a sum without touching the other rows.

```mlir
%0 = pd_op.scatter_rows(%zeros, %i, %g, combine = "assign")
%next = pd_op.add(%sum, %0)      =>      %next = pd_op.scatter_rows(%sum, %i, %g, combine = "add")
```
The gradient of `xs[i]` has this form. The zeros may lie further off, behind more such rows, in both
sides of a branch, or ahead of an inner loop. The sum then takes their place there.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import prod

from xdsl.ir import Block, Operation, OpResult, Region, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter, Symbol
from xdsl_pir.dialects.interfaces import is_loop
from xdsl_pir.dialects.pd_op import ConstantOp
from xdsl_pir.dialects.pd_op.generated import (
    AddOp,
    FullOp,
    IotaOp,
    MultiplyOp,
    ReshapeOp,
    ScatterNdAddOp,
    ScatterRowsOp,
)
from xdsl_pir.dialects.pd_op.table_op import held_sizes
from xdsl_pir.dialects.walking import ancestor_in, blocks_of, home_of, replace_op, terminator_of
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api
from xdsl_pir.ops.lib.sizes import converted
from xdsl_pir.ops.symbolic import hint, same

from .kinds import kind_of
from .rewrites import reshaped
from .tensors import shape_of, size_of

_Operand = tuple[Operation, int]


@dataclass
class _Terms:
    """A tensor that is a start, plus rows."""

    starts: list[_Operand] = field(default_factory=list)
    """Where the start is used: once on each way through the branches."""
    writes: list[ScatterRowsOp | ScatterNdAddOp] = field(default_factory=list)

    def follow(self, user: Operation, index: int, is_start: Callable[[SSAValue], bool]) -> bool:
        """Walk back from an operand. False if some way does not end at a start."""
        while not is_start(value := user.operands[index]):
            if not (isinstance(value, OpResult) and value.has_one_use()):
                return False
            # What is computed outside of a loop or a branch must stay as it is for other runs.
            if value.op.parent is not user.parent:
                return False
            user, index = value.op, 0
            if isinstance(user, pir.IfOp):
                ends = map(terminator_of, blocks_of(user))
                return all(self.follow(end, value.index, is_start) for end in ends)
            if isinstance(user, pir.WhileOp):
                if not self._only_adds(user.body.block, value.index):
                    return False
                index = value.index + 1
            elif isinstance(user, ScatterRowsOp | ScatterNdAddOp) and _adds_rows(user):
                self.writes.append(user)
            elif not (isinstance(user, ReshapeOp) and kind_of(user)):
                return False
        self.starts.append((user, index))
        return True

    def _only_adds(self, body: Block, at: int) -> bool:
        trip, argument = _Terms(), body.args[at]
        adds = trip.follow(terminator_of(body), at + 1, lambda value: value is argument)
        self.writes += trip.writes
        return adds and len(trip.starts) == len(list(argument.uses))


def add_in_place(region: Region) -> bool:
    """Tells whether anything changed."""
    sums = [op for op in region.walk() if isinstance(op, AddOp) and kind_of(op) and _repeats(op)]
    merged = [op for op in sums if _merge(op, 0) or _merge(op, 1)]
    return bool(merged)


def _repeats(op: Operation) -> bool:
    while (parent := op.parent_op()) is not None:
        if is_loop(op := parent):
            return True
    return False


def _merge(add: AddOp, side: int) -> bool:
    total, terms = add.operands[1 - side], _Terms()
    if set(add.operand_types) != set(add.result_types) or not terms.follow(add, side, is_zeros):
        return False
    if not (terms.writes and all(_precedes(total, user) for user, _ in terms.starts)):
        return False
    for user, index in terms.starts:
        with (emitter := Emitter.ahead_of(user)).tracing():
            start = reshaped(Symbol(total), shape_of(user.operands[index]))
        user.operands[index] = emitter.unwrap(start)
    for write in terms.writes:
        _make_adding(write)
    replace_op(add, [add.operands[side]])
    return True


def is_zeros(value: SSAValue) -> bool:
    if isinstance(op := value.owner, ConstantOp):
        return not op.array.any()
    return isinstance(op, FullOp) and not op.operands and op.argument("value") == 0


def _adds_rows(op: ScatterRowsOp | ScatterNdAddOp) -> bool:
    base, index, rows = op.operands
    if kind_of(op) is None:
        return False
    if isinstance(op, ScatterNdAddOp):
        return hint(size_of(rows)) < hint(size_of(base))
    return op.argument("combine") == "add" or (is_zeros(base) and _has_no_repeats(index))


def _has_no_repeats(index: SSAValue) -> bool:
    if isinstance(op := index.owner, ConstantOp):
        return len(set(op.array.flat)) == op.array.size
    if isinstance(op, IotaOp) or same(size_of(index), 1):
        return True
    if isinstance(op, ReshapeOp):
        return _has_no_repeats(op.x)
    # Shifting all by one number keeps them apart, and so does stretching.
    if isinstance(op, AddOp):
        pairs = (op.x, op.y), (op.y, op.x)
        return any(same(size_of(shift), 1) and _has_no_repeats(rest) for shift, rest in pairs)
    if isinstance(op, MultiplyOp) and same(size_of(op.y), 1):
        (factor,) = held_sizes(op.y) or (0,)
        return factor != 0 and _has_no_repeats(op.x)
    return False


def _precedes(value: SSAValue, user: Operation) -> bool:
    home, owner = home_of(value), value.owner
    assert home is not None
    return isinstance(owner, Block) or owner.is_before_in_block(ancestor_in(home, user))


def _make_adding(write: ScatterRowsOp | ScatterNdAddOp) -> None:
    base, index, rows = map(Symbol, write.operands)
    with (emitter := Emitter.ahead_of(write)).tracing():
        if isinstance(write, ScatterNdAddOp):
            count, size = prod(index.dims), base.dims[0]
            index = converted(reshaped(index, (count,)), dtypes.int64)
            index = api.checked_index(api.where(index < 0, index + size, index), size, "index")
            rows = reshaped(rows, (count, *base.dims[1:]))
        added = api.scatter_rows(base, index, rows, "add")
    replace_op(write, [emitter.unwrap(added)])
