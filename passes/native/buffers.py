"""Gives each tensor inside a `pd_kernel.native` an offset in the function's one arena.

A tensor's space is free again after its last use, or that of a reshaped alias. What a loop or a
branch uses from outside lives until that op ends. A loop's values live in its results' space.
The function's own results are written straight to their arrays, and have the offset -1. A loop's
next value is written over its last where that is safe (-2), and what is popped is read where it
lies if no push can follow (-3). A tensor that differs from a dying one only in some rows takes over
its space (-4), also through branches and loops, so that such a write costs only those rows. An
elementwise kernel writes over an operand that dies with it, which is then still in the cache.
The body of a parallel op has an arena of its own, of which each thread gets a copy.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, i64
from xdsl.ir import Block, Operation, OpResult, SSAValue
from xdsl.passes import ModulePass

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.interfaces import flow_of, is_loop
from xdsl_pir.dialects.kernel_regions import ARENA_BYTES, OFFSETS, FusedOp, ParallelOp, functions_in
from xdsl_pir.dialects.pd_op.literals import encode
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import stack_of, users_of
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.dialects.walking import ancestor_in, blocks_of, captured_by, home_of, used_by
from xdsl_pir.ops.buffers import ALIGNMENT
from xdsl_pir.ops.symbolic import has_symbols, same

from .arena import Arena, Space
from .kinds import LOOP_NESTS, Kind, kind_in_kernel
from .tensors import bytes_of, dtype_of, is_row_write, name_of, size_of

ELSEWHERE, CARRIED, ON_STACK, IN_PLACE = -1, -2, -3, -4

_IN_STEP_KINDS = {Kind.CONSTANT, Kind.VIEW, Kind.ELEMENTWISE, Kind.ANCHOR}

_Plans = dict[Operation, list[Space | int]]
"""For each result of an op: its space in the arena, or one of those marks."""


@dataclass(frozen=True)
class PlanBuffers(ModulePass):
    name = "plan-buffers"

    reuse: bool = True
    """Without it, each tensor has space of its own."""

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        for function in functions_in(op):
            if function.backend is not None and function.backend.data == "xla":
                continue  # XLA plans its own memory.
            plans = _Plans()
            for owner in (function, *(x for x in function.walk() if isinstance(x, ParallelOp))):
                block, arena = owner.body.block, Arena()
                self._plan(block, arena, plans, {root_of(value) for value in yielded(block)}, ())
                owner.attributes[ARENA_BYTES] = encode(arena.settle())
            for child, places in plans.items():
                offsets = [each.offset if isinstance(each, Space) else each for each in places]
                child.attributes[OFFSETS] = (
                    encode(tuple(offsets))
                    if has_symbols(offsets)
                    else DenseArrayBase.from_list(i64, offsets)
                )

    def _plan(
        self,
        block: Block,
        arena: Arena,
        plans: _Plans,
        results: set[SSAValue],
        given: Collection[SSAValue],
    ) -> None:
        """A linear scan. `results` are the function's, and take no space in the arena. The block
        may write over the values from outside that it is `given`."""
        # 1. Lifetimes. A use of an alias counts for its root, and one in a region for that op.
        last_use: dict[SSAValue, Operation] = {}
        for op in block.ops:
            used = op.operands if isinstance(op, FusedOp) else used_by(op)
            last_use.update(dict.fromkeys((*map(root_of, used), *op.results), op))
        dying: dict[Operation, list[Space]] = defaultdict(list)
        spaces: dict[SSAValue, Space] = {}
        # What is written over a value prolongs the life of that value's space.
        spent = _spent(block, last_use, given) if self.reuse else {}
        replaced = _replacements(spent, results)
        for new, old in reversed(replaced.items()):
            last_use[old] = last_use[new]
        carried = _written_in_place(block, last_use, replaced) if self.reuse else set[SSAValue]()
        for op in block.ops:
            # 2. The results take their space while the operands still hold theirs, so that no
            # kernel writes over what it has yet to read.
            if op.results and not isinstance(op, OpCall | pir.StackCreateOp):
                offsets = plans[op] = [ELSEWHERE] * len(op.results)
                for value in op.results:
                    if not is_tensor(value.type) or value in results:
                        continue
                    if value in replaced:
                        offsets[value.index] = IN_PLACE
                    elif value in carried:
                        offsets[value.index] = CARRIED
                    elif isinstance(op, pir.TuplePopOp) and self.reuse and _follows_pushes(op):
                        offsets[value.index] = ON_STACK
                    else:
                        olds = map(root_of, op.operands) if self.reuse and _is_map(op) else ()
                        dead = (x for x in olds if x in spaces and spaces[x] in dying[op])
                        if old := next((x for x in dead if replaces_in_step(x, value)), None):
                            dying[op].remove(space := spaces.pop(old))
                        else:
                            space = arena.take(aligned(bytes_of(value)))
                        offsets[value.index] = spaces[value] = space
                        dying[last_use[value]].append(space)
            # 3. A branch or a loop plans its blocks in the space that is free now.
            if not isinstance(op, FusedOp | ParallelOp):
                for nested in blocks_of(op):
                    handed = nested.args if is_loop(op) else spent.get(op, ())
                    self._plan(nested, arena, plans, results, handed)
            # 4. What the op was the last to use is free again.
            for space in dying.pop(op, ()) if self.reuse else ():
                arena.give_back(space)


def _spent(
    block: Block, last_use: dict[SSAValue, Operation], given: Collection[SSAValue]
) -> dict[Operation, set[SSAValue]]:
    """For each op, in order, the tensors that it may write over: it is the last to use them."""
    spent = {op: set[SSAValue]() for op in block.ops}
    for value, op in last_use.items():
        owner = value.owner
        is_own = isinstance(owner, Operation) and owner.parent is block and owner is not op
        if value in given or (is_own and not isinstance(owner, pir.TuplePopOp)):
            spent[op].add(value)
    return spent


def _replacements(
    spent: dict[Operation, set[SSAValue]], results: set[SSAValue]
) -> dict[SSAValue, SSAValue]:
    """Each value that takes over another's space, with that other, in the order of the block."""
    replaced: dict[SSAValue, SSAValue] = {}
    for op, values in spent.items():
        free = values - {root_of(each) for each in captured_by(op)} if is_loop(op) else set(values)
        for new in op.results if free else ():
            if new not in results and (old := predecessor_of(new)) is not None and old in free:
                replaced[new] = old
                free.remove(old)
    return replaced


def predecessor_of(value: SSAValue) -> SSAValue | None:
    """The tensor that this one starts from, and may differ from only in part."""
    if not (isinstance(value, OpResult) and is_tensor(value.type)):
        return None
    match op := value.op:
        case pir.WhileOp():
            return root_of(op.initial[value.index])
        case pir.IfOp():
            for branch in blocks_of(op):
                start: SSAValue | None = root_of(yielded(branch)[value.index])
                while start is not None and home_of(start) is branch:
                    start = predecessor_of(start)
                if start is not None:
                    return start
        case FusedOp() if is_row_write(write := yielded(op.body.block)[0].owner):
            outer = dict(zip(op.body.block.args, map(root_of, op.operands)))
            base, *others = (outer[root_of(each)] for each in write.operands)  # type: ignore
            return None if base in others else base
    return None


def _written_in_place(
    block: Block, last_use: dict[SSAValue, Operation], replaced: dict[SSAValue, SSAValue]
) -> set[SSAValue]:
    """The next values of a loop whose kernels come after, or are, the last use of the old ones."""
    flow = (parent := block.parent_op()) and flow_of(parent)
    if not (flow and flow.is_plain_loop):
        return set()
    position = {op: index for index, op in enumerate(block.ops)}
    following, written = flow.routes[0].senders[1].values, set(replaced.values())
    return {
        new
        for old, new in zip(block.args, following)
        if isinstance(kernel := new.owner, FusedOp)
        and kernel in position
        and following.count(new) == 1
        and new not in replaced
        and (
            old not in last_use
            or position[last_use[old]] < position[kernel]
            or (last_use[old] is kernel and old not in written and replaces_in_step(old, new))
        )
    }


def replaces_in_step(old: SSAValue, new: SSAValue) -> bool:
    """Whether the kernel of `new` loads each element of `old` once, before it stores that of
    `new`. It loads an element when a result first needs it, so `new` must depend on `old`."""
    if not isinstance(kernel := new.owner, FusedOp) or dtype_of(old) != dtype_of(new):
        return False
    body = kernel.body.block
    kinds = {op: kind_in_kernel(op) for op in body.ops if op is not body.last_op}
    if not same(size_of(old), size_of(new)) or not set(kinds.values()) <= _IN_STEP_KINDS:
        return False
    if any(nest.repeats for op in kinds if (nest := LOOP_NESTS.get(name_of(op)))):
        return False
    # Each form in which the kernel sees `old` is loaded apart, so there must be just one.
    pairs = zip(kernel.operands, body.args)
    forms: list[SSAValue] = [inner for outer, inner in pairs if root_of(outer) is old]
    loaded = set[SSAValue]()
    for form in forms:
        for use in form.uses:
            if name_of(use.operation) == "reshape":
                forms.append(use.operation.results[0])
            elif kinds.get(use.operation) is Kind.ELEMENTWISE:
                loaded.add(form)
            else:
                return False
    if len(loaded) != 1:
        return False
    for op in kinds:
        if not loaded.isdisjoint(op.operands):
            loaded.update(op.results)
    return yielded(body)[kernel.results.index(new)] in loaded


def _is_map(op: Operation) -> bool:
    return isinstance(op, FusedOp) and not any(name_of(x) in LOOP_NESTS for x in op.body.block.ops)


def _follows_pushes(pop: pir.TuplePopOp) -> bool:
    """Whether every push on its stack is over before the outermost op that holds it begins."""
    home = (stack := stack_of(pop.outlet)).owner.parent
    assert isinstance(home, Block)
    outermost = ancestor_in(home, pop)
    return all(
        ancestor_in(home, user).is_before_in_block(outermost)
        for user in users_of(stack)
        if isinstance(user, pir.TuplePushOp)
    )


def aligned(size: int) -> int:
    return -(-size // ALIGNMENT) * ALIGNMENT


def root_of(value: SSAValue) -> SSAValue:
    """Inside a function, the only ops of the table are reshapes."""
    while isinstance(value.owner, OpCall):
        value = value.owner.operands[0]
    return value
