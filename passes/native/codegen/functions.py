"""The code of a `pd_kernel.native`: it launches kernels, and runs branches, loops and stacks.

The function is `i32 (ptr objects, ptr arena, ptr pool)`, and gives a `Status`. `objects` has an
item for each operand, then for each result, and last for each stack. What an item is depends on who
calls, Python or C, and a `Caller` writes the code that knows. With symbolic sizes, the last operand
is their table.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import ARENA_BYTES, OFFSETS, FusedOp, NativeOp, ParallelOp
from xdsl_pir.dialects.pd_op.literals import decode
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.structure import structure_of
from xdsl_pir.dialects.types import is_tensor, tensor_meta
from xdsl_pir.ops.size_programs import SizeTable
from xdsl_pir.ops.symbolic import hint, is_symbolic, larger, same

from ..buffers import (
    ALIGNMENT,
    CARRIED,
    IN_PLACE,
    aligned,
    predecessor_of,
    root_of,
)
from ..donation import donations_of
from ..tensors import bytes_of, shape_of, size_of
from .code import (
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    Module,
    Pointer,
    Register,
    Variable,
)
from .dispatch import emit_kernel
from .kernel import Kernel, Launch
from .parallel import emit_parallel
from .pool import emit_share
from .status import Status
from .tuples import TupleLayout

_CYCLES_BETWEEN_SIGNAL_CHECKS = 50_000_000
_CYCLES_OF_OPEN_KERNEL = _CYCLES_BETWEEN_SIGNAL_CHECKS // 16
_FIRST_STACK_BYTES = 4096


@dataclass
class Signature:
    """What a caller must know."""

    symbol: str
    result_shapes: list[list[int] | None]
    """Here and in the next two fields, `~n` stands for entry n of the table of sizes."""
    arena_bytes: int
    local_bytes: int
    """The arena needs this much more for each thread."""
    stacks: list[pir.StackCreateOp]
    uses_threads: bool


@dataclass
class Stack:
    layout: TupleLayout
    owner: Register
    """The caller's object that holds the memory."""
    data: Variable
    height: Variable
    capacity: Variable


class Caller(ABC):
    """Writes the parts of a function that depend on who calls it."""

    is_exported: bool
    """False if the call comes from the same module."""

    def __init__(self, code: Function) -> None:
        self.code, self.objects = code, code.parameters[0]

    @abstractmethod
    def tensor(self, index: int, size: int | None) -> Register:
        """The address of this item's `size` elements. The table of sizes has any number."""

    @abstractmethod
    def stack(self, index: int) -> tuple[Register, Register, Register]:
        """This item as the owner of a stack, and the address and the size of its memory."""

    @abstractmethod
    def resize(self, owner: Register, size: Register) -> Register:
        """The new address of a stack's memory. The function fails if there is not enough."""

    def begin(self) -> None:
        """All items were read, and the work begins."""
        return

    def end(self, results: Sequence[Stack] = ()) -> None:
        """The work is over. These stacks are among the function's results."""
        return

    def check_signals(self) -> None:
        """A chance to stop a long run."""
        return


def emit_function(
    module: Module, op: NativeOp, name: str, caller: type[Caller], table: SizeTable | None = None
) -> Signature:
    return _Writer(module, op, caller, table).write(name)


class _Writer:
    def __init__(
        self, module: Module, op: NativeOp, caller: type[Caller], table: SizeTable | None
    ) -> None:
        self._module, self._op, self._table = module, op, table
        self._code = code = Function(module, (POINTER, POINTER, POINTER), I32)
        self._caller = caller(code)
        if not any(isinstance(child, pir.WhileOp) for child in op.body.block.ops):
            code.attributes = "nounwind noinline optnone"  # It is long, and only calls.
        _, arena, self._pool = code.parameters
        self._arena = Pointer(arena, I8)
        if table is not None:
            self._sizes = Pointer(self._caller.tensor(len(op.operands) - 1, None), I64)
            code.find_size = lambda size: (self._sizes + table.slot(size)).load()
        code.end_prologue()
        self._planned: int = decode(op.attributes[ARENA_BYTES])
        self._workspace = self._arena + self._planned
        """A byte that a kernel sets to refuse its data, and then space for temporary use."""
        self._scratch_bytes = self._local_bytes = 0
        self._locals_offset, self._local_stride = code.placeholder(), code.placeholder()
        self._locals = (self._arena + self._locals_offset).address
        kernels = [child for child in op.walk() if isinstance(child, FusedOp | ParallelOp)]
        most = max((len(each.operands) + len(each.results) for each in kernels), default=1)
        self._arguments = code.allocate(POINTER, most + 3)
        self._places: dict[SSAValue, Pointer] = {}
        self._stacks: dict[SSAValue, Stack] = {}
        self._launches: dict[str, list[Launch]] = {}
        self._uses_threads = False
        self._cycles = 0
        """A rough count of the work that has been written so far."""
        self._unchecked_cycles = 0
        """The most work that can have run since the last look for signals, loops aside."""
        results = yielded(op.body.block)
        self._overwriting = {root_of(results[index]).owner for index, _ in donations_of(op)}
        self._is_committed = False
        """Once an operand may have been written over, the function must run to its end."""

    def write(self, name: str) -> Signature:
        code, block = self._code, self._op.body.block
        ports = [*block.args, *yielded(block)]
        # 1. Find the memory of each array and each stack.
        arrays = {
            index: Pointer(self._caller.tensor(index, size_of(value)), I8)
            for index, value in enumerate(ports)
            if is_tensor(value.type) and tensor_meta(value.type).is_static
        }
        for index, place in arrays.items():
            self._places.setdefault(root_of(ports[index]), place)
        creates = [op for op in block.walk() if isinstance(op, pir.StackCreateOp)]
        for index, op in enumerate(creates, len(ports)):
            self._open_stack(op, index)
        self._workspace.store(0)
        self._budget = Variable(code.index(_CYCLES_BETWEEN_SIGNAL_CHECKS))
        # 2. Run the body, and copy the results that were not written in place.
        self._caller.begin()
        self._block(block)
        for index, place in arrays.items():
            if self._place(ports[index]) is not place:
                code.copy(place, self._place(ports[index]), bytes_of(ports[index]))
        self._caller.end([self._stacks[op.stack] for op in creates if op.stack in ports])
        code.leave(self._workspace.load().cast("zext", "i32"))
        size = aligned(self._planned + ALIGNMENT + self._scratch_bytes)
        code.settle(self._locals_offset, size)
        code.settle(self._local_stride, self._local_bytes)
        symbol = self._module.define(code, name, exported=self._caller.is_exported)
        shapes = [
            [*map(self._reference, shape_of(value))] if is_tensor(value.type) else None
            for value in yielded(block)
        ]
        sizes = self._reference(size), self._reference(self._local_bytes)
        return Signature(symbol, shapes, *sizes, creates, self._uses_threads)

    def _reference(self, size: int) -> int:
        return size if self._table is None else self._table.reference(size)

    def _place(self, value: SSAValue) -> Pointer:
        return self._places[root_of(value)]

    def _fail_if(self, condition: Register) -> None:
        with self._code.when(condition):
            self._caller.end()
            self._code.leave(self._code.constant(I32, Status.REFUSED))

    def _block(self, block: Block) -> None:
        for op in block.ops:
            offsets = decode(op.attributes[OFFSETS]) if OFFSETS in op.attributes else ()
            for result, offset in zip(op.results, offsets):
                if same(offset, CARRIED):
                    old = block.args[yielded(block)[1:].index(result)]
                    self._places[result] = self._places[old]
                elif same(offset, IN_PLACE) and (old := predecessor_of(result)) is not None:
                    self._places[result] = self._places[old]
                elif hint(offset) >= 0:
                    self._places[result] = self._arena + offset
            self._write_op(op)

    def _write_op(self, op: Operation) -> None:
        match op:
            case FusedOp() | ParallelOp():
                self._kernel(op)
            case pir.IfOp():
                holds = self._holds(op.condition)
                before, after = self._unchecked_cycles, 0
                for region, taken in zip(op.regions, (holds, ~holds)):
                    self._unchecked_cycles = before
                    with self._code.when(taken):
                        self._block(region.block)
                        self._assign(op.results, yielded(region.block))
                    after = max(after, self._unchecked_cycles)
                self._unchecked_cycles = after
            case pir.WhileOp():
                self._loop(op)
            case pir.StackCreateOp() if op.source is not None and op.source in self._stacks:
                self._copy_stack(self._stacks[op.stack], self._stacks[op.source])
            case pir.StackCreateOp() if op.source is None:
                self._stacks[op.stack].height.set(self._code.index(0))  # It may be in a loop.
            case pir.TuplePushOp():
                self._push(self._stacks[stack_of(op.inlet)], op.operands[1:])
            case pir.TuplePopOp():
                self._pop(self._stacks[stack_of(op.outlet)], op.results)
            case pir.HasElementsOp():
                height = self._stacks[stack_of(op.handle)].height.get()
                self._place(op.answer).store((height > 0).cast("zext", "i8"))
            case _:
                assert isinstance(op, OpCall | pir.StackCreateOp | pir.YieldOp)

    def _kernel(self, op: FusedOp | ParallelOp) -> None:
        code, table = self._code, self._arguments
        if op in self._overwriting and not self._is_committed:
            self._fail_if(self._workspace.load().differs(0))
            self._is_committed = True
        places = [*map(self._place, (*op.operands, *op.results)), self._workspace]
        for index, place in enumerate(places):
            (table + index).store(place.address)
        for launch in self._launches_of(op):
            self._scratch_bytes = larger(self._scratch_bytes, launch.scratch_bytes)
            self._local_bytes = larger(self._local_bytes, launch.local_bytes)
            if self._unchecked_cycles > _CYCLES_BETWEEN_SIGNAL_CHECKS and not self._is_committed:
                self._caller.check_signals()
                self._unchecked_cycles = 0
            self._cycles += launch.cycles
            # Open sizes may be far larger than their hints, and so get a look every few kernels.
            is_open = is_symbolic(launch.cycles)
            self._unchecked_cycles += _CYCLES_OF_OPEN_KERNEL if is_open else launch.cycles
            if launch.sizes:
                (table + len(places)).store(self._sizes.address)
                (table + (len(places) + 1)).store(self._slots_of(launch.sizes))
            if is_symbolic(tasks := launch.tasks) or tasks > 1:
                self._uses_threads = True
                job = code.symbol(launch.function), table.address, launch.units, larger(tasks, 1)
                emit_share(self._pool, *job, self._locals, self._local_stride)
            else:
                code.call(VOID, launch.function, table.address, 0, launch.units, self._locals)

    def _launches_of(self, op: FusedOp | ParallelOp) -> list[Launch]:
        """A network's layers repeat, so each distinct kernel is generated once."""
        if isinstance(op, ParallelOp):
            return emit_parallel(self._module, op, self._launches_of)
        if self._table is not None:  # To compare symbolic sizes would add guards.
            return emit_kernel(Kernel(self._module, op))
        if (key := structure_of(op.body.block)) not in self._launches:
            self._launches[key] = emit_kernel(Kernel(self._module, op))
        return self._launches[key]

    def _slots_of(self, sizes: Sequence[int]) -> Register:
        assert self._table is not None
        listed = ", ".join(f"i64 {self._table.slot(size)}" for size in sizes)
        return self._code.symbol(self._module.define_constant(f"[{len(sizes)} x i64] [{listed}]"))

    def _holds(self, condition: SSAValue) -> Register:
        return self._place(condition).load().differs(0)

    def _assign(self, targets: Sequence[SSAValue], sources: Sequence[SSAValue]) -> None:
        """All at once: a source that is another target goes by way of the workspace."""
        moves = [
            (self._place(target), self._place(source), bytes_of(target))
            for target, source in zip(targets, sources)
            if is_tensor(target.type) and self._place(target) is not self._place(source)
        ]
        written, used = {id(target) for target, _, _ in moves}, 0
        for index, (target, source, size) in enumerate(moves):
            if id(source) in written:
                spare = self._workspace + (ALIGNMENT + used)
                self._code.copy(spare, source, size)
                moves[index], used = (target, spare, size), used + aligned(size)
        self._scratch_bytes = larger(self._scratch_bytes, used)
        for target, source, size in moves:
            self._code.copy(target, source, size)
            self._cycles += size // 8

    def _loop(self, op: pir.WhileOp) -> None:
        code, body = self._code, op.body.block
        for argument, result in zip(body.args, op.results):
            if is_tensor(result.type):
                self._places[argument] = self._places[result]
        going = Variable(self._holds(op.condition))
        self._assign(body.args, op.operands[1:])
        with code.again() as head, code.when(going.get(), head):
            before = self._cycles
            self._block(body)
            going.set(self._holds(yielded(body)[0]))
            self._assign(body.args, yielded(body)[1:])
            self._fail_if(self._workspace.load().differs(0))
            self._budget.set(left := self._budget.get() - (self._cycles - before + 50))
            with code.when(left < 0):
                self._budget.set(code.index(_CYCLES_BETWEEN_SIGNAL_CHECKS))
                self._caller.check_signals()

    def _open_stack(self, op: pir.StackCreateOp, index: int) -> None:
        owner, data, size = self._caller.stack(index)
        height = Variable(size if op.source in self._op.body.block.args else self._code.index(0))
        layout = TupleLayout(held_by(op.stack))
        self._stacks[op.stack] = Stack(layout, owner, Variable(data), height, Variable(size))

    def _raise_to(self, stack: Stack, height: Register) -> None:
        stack.height.set(height)
        with self._code.when(height > stack.capacity.get()):
            stack.capacity.set(capacity := height + (height >> 1) + _FIRST_STACK_BYTES)
            stack.data.set(self._caller.resize(stack.owner, capacity))

    def _copy_stack(self, copy: Stack, source: Stack) -> None:
        self._raise_to(copy, height := source.height.get())
        self._code.copy(Pointer(copy.data.get(), I8), Pointer(source.data.get(), I8), height)

    def _push(self, stack: Stack, values: Sequence[SSAValue]) -> None:
        code, height = self._code, stack.height.get()
        self._raise_to(stack, height + stack.layout.size)
        top = Pointer(stack.data.get(), I8) + height
        for value, offset in zip(values, stack.layout.offsets):
            if is_tensor(value.type):
                code.copy(top + offset, self._place(value), bytes_of(value))
        self._cycles += stack.layout.size // 8

    def _pop(self, stack: Stack, values: Sequence[SSAValue]) -> None:
        stack.height.set(height := stack.height.get() - stack.layout.size)
        self._fail_if(height < 0)
        top = Pointer(stack.data.get(), I8) + height
        for value, offset in zip(values, stack.layout.offsets):
            if value in self._places:
                self._code.copy(self._place(value), top + offset, bytes_of(value))
            elif is_tensor(value.type):
                self._places[value] = top + offset
