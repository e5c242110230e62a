"""Groups primitives into kernels, each of which is one loop nest. Run `native-primitives` first.

```mlir
%s = pd_op.add(%x, %b)        %y = pd_kernel.fused(%x, %b) {
%y = pd_op.tanh(%s)      =>   ^bb0(%0, %1):
                                %s = pd_op.add(%0, %1)
                                %t = pd_op.tanh(%s)
                                pir.yield %t
                              }
```
From the last op to the first, each sinks into the kernel that needs it first, if their loops
agree. So no op passes one of its users, and no cycle can arise. Views and constants cost
nothing, and are copied into each kernel that uses them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf, prod

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.emitter import Emitter
from xdsl_pir.dialects.interfaces import is_control_flow
from xdsl_pir.dialects.kernel_regions import FusedOp, ParallelOp
from xdsl_pir.dialects.pd_op.boundary import OutputOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.walking import ancestor_in, blocks_of, discard, used_by
from xdsl_pir.ops.meta import Shape
from xdsl_pir.ops.symbolic import has_symbols, hint, same

from ..pd_op_to_kernel import lift
from .geometry import reduction_split
from .kinds import LOOP_NESTS, Kind, kind_of
from .regions import outline
from .sibling_sums import gather_sums
from .tensors import (
    bytes_of,
    is_native_tensor,
    is_row_write,
    name_of,
    shape_of,
    size_of,
    tensors_of,
)
from .views import view_of

_MOST_OPS, _MOST_OPS_IF_SMALL, _LARGE_DOMAIN = 128, 48, 1 << 15
"""Where memory is no cost, short kernels are better: they repeat, and so compile only once."""
_LARGEST_STORED_CONSTANT = 1024
_LONGEST_VIEW_CHAIN = 12
"""Each kernel clones the chain that it reads through, so a long one is cut by a copy."""
_LARGE_BYTES = 1 << 16
"""From this size on, it matters how long a tensor lives."""

_COMPUTES = (Kind.ELEMENTWISE, Kind.REDUCTION)
_GLUE = pir.CombineOp | pir.NoneOp
"""They stand for a list of operands, or for an absent one."""

Kinds = dict[object, Kind | None]


@dataclass(frozen=True)
class FuseKernels(ModulePass):
    name = "fuse-kernels"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        lift(op, keeps_parallel=True)
        # 1. Put the ops in an order, and the tensors in a form, that fuse well.
        blocks = list(_open_blocks(op))
        kinds: Kinds = {child: kind_of(child) for block in blocks for child in block.ops}
        gather_sums(op.body.block)
        _postpone_outputs(op.body.block, kinds)
        for block in blocks[1:]:
            _postpone_writes(block)
        ops = [child for block in blocks for child in block.ops]
        _insert_copies(ops, kinds)

        def copied(value: SSAValue, user: Operation) -> bool:
            if kinds.get(value.owner) is Kind.CONSTANT:
                return kinds.get(user) in _COMPUTES
            return kinds.get(value.owner) is Kind.VIEW or isinstance(value.owner, _GLUE)

        # 2. Group the ops. Each group becomes a kernel, with clones of its views and constants.
        for members in [group for block in blocks for group in _Grouping(block, kinds).kernels()]:
            outline(FusedOp, members, copied)
        # 3. Drop the views and constants of which only those clones are still used.
        for child in reversed(ops):
            is_copied = kinds[child] in (Kind.CONSTANT, Kind.VIEW) or isinstance(child, _GLUE)
            if child.parent and is_copied and child.results[0].first_use is None:
                discard(child)


def _postpone_outputs(block: Block, kinds: Kinds) -> None:
    """Move the outputs to the end, with each small reduction that serves them alone.

    The last steps of a loss then no longer keep its kernel from joining its gradient's."""
    sinks = OutputOp | pir.UpdateOp  # Both move, for callers know them by their order.
    # Backwards: the outputs, and the small ops whose results only lead to them.
    movable: dict[Operation, None] = {}
    for op in reversed(block.ops):
        only_leads_out = all(use.operation in movable for x in op.results for use in x.uses)
        if isinstance(op, sinks) or (only_leads_out and _is_small(op, kinds)):
            movable[op] = None
    # Forwards: of those, move each reduction and what follows from it.
    moved: set[object] = set()
    for op in reversed(movable):
        starts = isinstance(op, sinks) or kinds[op] is Kind.REDUCTION
        if starts or any(value.owner in moved for value in op.operands):
            moved.add(op)
            op.detach()
            block.add_op(op)


def _postpone_writes(block: Block) -> None:
    """Move each write of rows down to its first use. It can be done in place only once all that
    reads the old tensor has run."""
    if not any(map(is_row_write, block.ops)):
        return
    waiting: dict[object, int] = {}
    for position, op in enumerate(list(block.ops)):
        if (is_row_write(op) or name_of(op) == "reshape") and op.results[0].first_use:
            waiting[op] = position
            continue
        due, users = dict[int, Operation](), [op]
        for user in users:
            for owner in (value.owner for value in used_by(user)):
                if isinstance(owner, Operation) and owner in waiting:
                    users.append(due.setdefault(waiting.pop(owner), owner))
        for _, each in sorted(due.items()):
            each.detach()
            block.insert_op_before(each, op)


def _is_small(op: Operation, kinds: Kinds) -> bool:
    return kinds[op] is not None and all(
        hint(bytes_of(value)) < _LARGE_BYTES or kinds.get(value.owner) is Kind.REDUCTION
        for value in tensors_of(op)
    )


def _open_blocks(op: Operation) -> Iterator[Block]:
    for block in blocks_of(op):
        yield block
        for child in block.ops:
            if is_control_flow(child) or isinstance(child, ParallelOp):
                yield from _open_blocks(child)


def _insert_copies(ops: list[Operation], kinds: Kinds) -> None:
    """Put into memory each view and large constant that its user cannot read as it is."""
    copies: dict[SSAValue, SSAValue] = {}
    depth: dict[object, int] = {}

    def copy(value: SSAValue) -> SSAValue:
        owner = value.owner
        assert isinstance(owner, Operation) and owner.parent is not None
        emitter = Emitter(owner.parent, owner.next_op)
        emitter.location = owner.location
        made = emitter.call("assign", (value,))
        kinds[made] = kind_of(made)
        return made.results[0]

    for op in ops:
        kind = kinds[op]
        # A list is read as its users read it. Only `concat` takes strided items.
        if isinstance(op, pir.CombineOp):
            joined = all(kinds.get(use.operation) is Kind.UNFUSED for use in op.combined.uses)
            kind = Kind.UNFUSED if joined else None
        nest = LOOP_NESTS.get(name_of(op))
        takes_strides = kind is Kind.UNFUSED if nest is None else nest.reads_strides
        # Elementwise ops and reductions read any view, and any constant.
        for index, value in enumerate(() if kind in _COMPUTES else op.operands):
            source = kinds.get(value.owner)
            if source is Kind.CONSTANT:
                is_stored = not (
                    isinstance(full := value.owner, OpCall) and has_symbols(full.arguments())
                )
                readable = is_stored and size_of(value) <= _LARGEST_STORED_CONSTANT
            elif source is not Kind.VIEW:
                continue
            elif kind is Kind.VIEW:
                depth[op] = depth.get(value.owner, 1) + 1
                readable = depth[op] % _LONGEST_VIEW_CHAIN and view_of(op.results[0]) is not None
            else:
                readable = bool(kind and takes_strides) or _is_reshaped(value, kinds)
            if not readable:
                if value not in copies:
                    copies[value] = copy(value)
                op.operands[index] = copies[value]


def _is_reshaped(value: SSAValue, kinds: Kinds) -> bool:
    while isinstance(op := value.owner, Operation) and kinds.get(op) is Kind.VIEW:
        if name_of(op) != "reshape":
            return False
        value = op.operands[0]
    return True


@dataclass(eq=False)
class _Group:
    """A kernel in the making, or a single op that is in none."""

    position: int
    """That of its last op, where the kernel will stand."""
    ops: list[Operation]
    domain: Shape | None = None
    """The shape that the loops run over. None if nothing can join."""
    rows: int | None = None
    """How its reductions cut the domain into rows and columns."""
    has_anchor: bool = False
    users: list[tuple[Operation, bool]] = field(default_factory=list)
    """Who uses its results, and whether that use could be served from a register."""
    deadline: float = inf
    """The position of the first write over a tensor that it reads. It stays ahead of that."""

    def spans(self, other: _Group) -> bool:
        """Whether its loops can do the other's work too."""
        if self.domain is None or other.domain is None:
            return False
        if same(other.domain, self.domain):
            is_plain = other.rows is None and not other.has_anchor
            return is_plain or (self.rows is not None and same(self.rows, other.rows))
        if self.rows is None or other.rows is not None or other.has_anchor:
            return False
        # The other group has one element for each row.
        rank = len(self.domain)
        return same(prod(other.domain), self.rows) and any(
            same(other.domain, self.domain[:split] + (1,) * (rank - split)) for split in range(rank)
        )


class _Grouping:
    def __init__(self, block: Block, kinds: Kinds) -> None:
        self._block, self._kinds = block, kinds
        self._position = {op: position for position, op in enumerate(block.ops)}
        self._group: dict[Operation, _Group] = {}
        self._written_at: dict[SSAValue, int] = {}
        """For each tensor, the position of the next op that may write over it."""

    def kernels(self) -> list[list[Operation]]:
        """The members of each kernel. Later kernels come first."""
        for op in reversed(self._block.ops):
            # Each op starts as a group of its own. All its users have their groups by now.
            group = self._group[op] = self._single(op)
            self._note_writes(op, group)
            if group.domain is not None:
                # It sinks into its earliest user (producer-consumer fusion). That group then sinks
                # into each later user in turn (sibling fusion), until one does not take it.
                for user in sorted({self._group[u] for u, _ in group.users}, key=_position_of):
                    if self._raises_peak(op, user) or not self._sink(self._group[op], user):
                        break
        groups = sorted(set(self._group.values()), key=_position_of, reverse=True)
        return [
            sorted(group.ops, key=self._position.__getitem__)
            for group in groups
            if group.domain is not None or self._kinds.get(group.ops[0]) is Kind.UNFUSED
        ]

    def _note_writes(self, op: Operation, group: _Group) -> None:
        if self._written_at and group.domain is not None:
            reads = map(self._viewed, op.operands)
            group.deadline = min((self._written_at.get(each, inf) for each in reads), default=inf)
        if any(map(is_row_write, op.walk())):
            for value in used_by(op) if op.regions else op.operands[:1]:
                if value in op.operands[:1] or any(value.type == x for x in op.result_types):
                    self._written_at[self._viewed(value)] = group.position

    def _viewed(self, value: SSAValue) -> SSAValue:
        while isinstance(op := value.owner, Operation) and self._kinds.get(op) is Kind.VIEW:
            value = op.operands[0]
        return value

    def _single(self, op: Operation) -> _Group:
        group, kind = _Group(self._position[op], [op]), self._kinds.get(op)
        if kind not in (*_COMPUTES, Kind.ANCHOR):
            return group
        group.domain, group.has_anchor = shape_of(op.results[0]), kind is Kind.ANCHOR
        in_register = True
        if kind is Kind.REDUCTION and (split := reduction_split(op)):
            group.domain, (group.rows, in_register) = shape_of(op.operands[0]), split
        # Find the users, through views and lists. A use by way of one needs the value in memory,
        # and so does that of a column reduction, which is complete only when the loops end.
        pending = [(op.results[0], in_register)]
        for value, direct in pending:
            for use in value.uses:
                user, role = use.operation, self._kinds.get(use.operation)
                if role is Kind.VIEW or isinstance(user, pir.CombineOp):
                    pending.append((user.results[0], False))
                outer = user if user.parent is self._block else ancestor_in(self._block, user)
                group.users.append((outer, direct and role in _COMPUTES))
        return group

    def _raises_peak(self, op: Operation, late: _Group) -> bool:
        """Whether sinking would keep two large tensors alive, for one, while a third is made.

        A running total would otherwise sink to its last term, and all the terms wait for it."""
        size = hint(bytes_of(op.results[0]))
        held = {x for x in op.operands if hint(bytes_of(x)) >= size and x.owner in self._position}
        computed = [x for x in held if isinstance(x.owner, Operation) and x.owner.operands]
        if size < _LARGE_BYTES or len(computed) < 2:
            return False
        other = op
        while (other := other.next_op) and self._position[other] < late.position:
            is_apart = self._group[other] not in (late, self._group[op])
            is_large = any(
                is_native_tensor(x.type) and hint(bytes_of(x)) >= size for x in other.results
            )
            if is_apart and is_large and self._kinds[other] not in (Kind.CONSTANT, Kind.VIEW):
                return True
        return False

    def _sink(self, early: _Group, late: _Group) -> bool:
        """Merge `early` into `late`, if one's loops can do the work of both."""
        outer = late if late.spans(early) else early if early.spans(late) else None
        if outer is None or late.position > early.deadline:
            return False
        is_small = hint(prod(outer.domain or ())) < _LARGE_DOMAIN
        if len(early.ops) + len(late.ops) > (_MOST_OPS_IF_SMALL if is_small else _MOST_OPS):
            return False
        # No user may be left ahead of the merged kernel, and one inside it must read a register.
        for user, direct in early.users:
            group = self._group[user]
            if group.position < late.position or (group is late and not direct):
                return False
        late.domain, late.rows, late.has_anchor = outer.domain, outer.rows, outer.has_anchor
        late.ops += early.ops
        late.deadline = min(late.deadline, early.deadline)
        late.users += [pair for pair in early.users if self._group[pair[0]] is not late]
        self._group.update(dict.fromkeys(early.ops, late))
        return True


def _position_of(group: _Group) -> int:
    return group.position
