"""The code of a `pd_kernel.native`: it launches kernels, and runs branches, loops and stacks.

The function is `i32 (ptr objects, ptr arena, ptr pool)`, and is called with Python's lock held.
`objects` is a list: an array for each operand and then for each result, and last a byte array
for each stack. What stands there for a None or for a stack's handle is not looked at, nor is the
content of the byte array of a stack that starts empty.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from xdsl.dialects.builtin import DenseArrayBase
from xdsl.ir import Block, Operation, SSAValue

from xdsl_pir.dialects import pir
from xdsl_pir.dialects.kernel_regions import ARENA_BYTES, OFFSETS, FusedOp, NativeOp
from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.pir.control import yielded
from xdsl_pir.dialects.pir.stacks import held_by, stack_of
from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.passes.native.buffers import (
    ALIGNMENT,
    CARRIED,
    aligned,
    root_of,
)
from xdsl_pir.passes.native.codegen.code import (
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
from xdsl_pir.passes.native.tensors import bytes_of, size_of

from .compiler import ARRAY_TYPE
from .dispatch import emit_kernel
from .kernel import Kernel
from .stacks import TupleLayout
from .threads import emit_share

_CYCLES_BETWEEN_SIGNAL_CHECKS = 50_000_000
_FIRST_STACK_BYTES = 4096

# The fields of numpy's array object, in words after Python's header. They are part of its C ABI.
_DATA, _RANK, _SHAPE, _FLAGS = 0, 1, 2, 6
_CONTIGUOUS_AND_ALIGNED = 0x101


class Status(IntEnum):
    DONE = 0
    REFUSED = 1
    """An op refused its data, or Python has an exception to raise."""
    UNFIT = 2
    """An operand is no contiguous array of its size. Nothing has run."""


@dataclass
class Signature:
    """What a caller must know."""

    symbol: str
    arena_bytes: int
    local_bytes: int
    """The arena needs this much more for each thread."""
    stacks: list[pir.StackCreateOp]
    uses_threads: bool


@dataclass
class _Stack:
    layout: TupleLayout
    array: Register
    data: Variable
    height: Variable
    capacity: Variable


def emit_function(module: Module, op: NativeOp, symbol: str) -> Signature:
    return _Writer(module, op).write(symbol)


class _Writer:
    def __init__(self, module: Module, op: NativeOp) -> None:
        self._module, self._op = module, op
        self._code = code = Function(module, (POINTER, POINTER, POINTER), I32)
        if not any(isinstance(child, pir.WhileOp) for child in op.body.block.ops):
            code.attributes = "nounwind noinline optnone"  # It is long, and only calls.
        self._objects, arena, self._pool = code.parameters
        self._arena = Pointer(arena, I8)
        self._planned: int = op.attributes[ARENA_BYTES].value.data  # type: ignore[attr-defined]
        self._workspace = self._arena + self._planned
        """A byte that a kernel sets to refuse its data, and then space for temporary use."""
        self._scratch_bytes = self._local_bytes = 0
        self._locals_offset, self._local_stride = code.placeholder(), code.placeholder()
        self._locals = (self._arena + self._locals_offset).address
        kernels = [child for child in op.walk() if isinstance(child, FusedOp)]
        most = max((len(each.operands) + len(each.results) for each in kernels), default=1)
        self._arguments = code.allocate(POINTER, most + 1)
        self._places: dict[SSAValue, Pointer] = {}
        self._stacks: dict[SSAValue, _Stack] = {}
        self._uses_threads = False
        self._cycles = 0
        """A rough count of the work that has been written so far."""
        self._unchecked_cycles = 0
        """The most work that can have run since the last look for signals, loops aside."""

    def write(self, symbol: str) -> Signature:
        code, block = self._code, self._op.body.block
        ports = [*block.args, *yielded(block)]
        # 1. With Python's lock: find the memory of each array and each stack.
        arrays = {
            index: self._array(index, value)
            for index, value in enumerate(ports)
            if is_tensor(value.type)
        }
        for index, place in arrays.items():
            self._places.setdefault(root_of(ports[index]), place)
        creates = [op for op in block.ops if isinstance(op, pir.StackCreateOp)]
        for index, op in enumerate(creates, len(ports)):
            self._open_stack(op, index)
        self._workspace.store(0)
        self._budget = Variable(code.index(_CYCLES_BETWEEN_SIGNAL_CHECKS))
        # 2. Without it: run the body, and copy the results that were not written in place.
        self._thread = code.call_external(POINTER, "PyEval_SaveThread")
        self._block(block)
        for index, place in arrays.items():
            if self._place(ports[index]) is not place:
                code.copy(place, self._place(ports[index]), bytes_of(ports[index]))
        # 3. With it again: cut each stack that is a result to its height.
        code.call_external(VOID, "PyEval_RestoreThread", self._thread)
        for op in creates:
            if op.stack in ports:
                stack = self._stacks[op.stack]
                code.call_external(I32, "PyByteArray_Resize", stack.array, stack.height.get())
        code.leave(self._workspace.load().cast("zext", "i32"))
        size = aligned(self._planned + ALIGNMENT + self._scratch_bytes)
        code.settle(self._locals_offset, size)
        code.settle(self._local_stride, self._local_bytes)
        self._module.define(code, symbol, exported=True)
        return Signature(symbol, size, self._local_bytes, creates, self._uses_threads)

    def _array(self, index: int, value: SSAValue) -> Pointer:
        code = self._code
        address = code.call(POINTER, self._data, self._objects, index, size_of(value))
        with code.when(code.value(I8.of("i1"), f"icmp eq {address}, null")):
            code.leave(code.constant(I32, Status.UNFIT))
        return Pointer(address, I8)

    @cached_property
    def _data(self) -> str:
        return _define_data(self._module)

    def _place(self, value: SSAValue) -> Pointer:
        return self._places[root_of(value)]

    def _fail_if(self, condition: Register, *, holds_lock: bool = False) -> None:
        with self._code.when(condition):
            if not holds_lock:
                self._code.call_external(VOID, "PyEval_RestoreThread", self._thread)
            self._code.leave(self._code.constant(I32, Status.REFUSED))

    @contextmanager
    def _in_python(self) -> Iterator[None]:
        self._code.call_external(VOID, "PyEval_RestoreThread", self._thread)
        yield
        self._code.call_external(POINTER, "PyEval_SaveThread")

    def _block(self, block: Block) -> None:
        for op in block.ops:
            planned = op.attributes.get(OFFSETS)
            offsets = planned.get_values() if isinstance(planned, DenseArrayBase) else ()
            for result, offset in zip(op.results, offsets):
                if offset == CARRIED:
                    old = block.args[yielded(block)[1:].index(result)]
                    self._places[result] = self._places[old]
                elif offset >= 0:
                    self._places[result] = self._arena + offset
            self._write_op(op)

    def _write_op(self, op: Operation) -> None:
        match op:
            case FusedOp():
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
            case pir.TuplePushOp():
                self._push(self._stacks[stack_of(op.inlet)], op.operands[1:])
            case pir.TuplePopOp():
                self._pop(self._stacks[stack_of(op.outlet)], op.results)
            case pir.HasElementsOp():
                height = self._stacks[stack_of(op.handle)].height.get()
                self._place(op.answer).store((height > 0).cast("zext", "i8"))
            case _:
                assert isinstance(op, OpCall | pir.StackCreateOp | pir.YieldOp)

    def _kernel(self, op: FusedOp) -> None:
        code, table = self._code, self._arguments
        places = [*map(self._place, (*op.operands, *op.results)), self._workspace]
        for index, place in enumerate(places):
            (table + index).store(place.address)
        for launch in emit_kernel(Kernel(self._module, op)):
            self._scratch_bytes = max(self._scratch_bytes, launch.scratch_bytes)
            self._local_bytes = max(self._local_bytes, launch.local_bytes)
            if self._unchecked_cycles > _CYCLES_BETWEEN_SIGNAL_CHECKS:
                self._check_signals()
                self._unchecked_cycles = 0
            self._cycles += launch.cycles
            self._unchecked_cycles += launch.cycles
            if launch.tasks > 1:
                self._uses_threads = True
                job = code.symbol(launch.function), table.address, launch.units, launch.tasks
                emit_share(self._pool, *job, self._locals, self._local_stride)
            else:
                code.call(VOID, launch.function, table.address, 0, launch.units, self._locals)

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
        self._scratch_bytes = max(self._scratch_bytes, used)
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
                self._check_signals()

    def _check_signals(self) -> None:
        """Run Python's handlers, and leave if one raises, as that of Ctrl-C does."""
        with self._in_python():
            raised = self._code.call_external(I32, "PyErr_CheckSignals") < 0
            self._fail_if(raised, holds_lock=True)

    def _open_stack(self, op: pir.StackCreateOp, index: int) -> None:
        code = self._code
        array = code.call_external(POINTER, "PyList_GetItem", self._objects, index)
        data = code.call_external(POINTER, "PyByteArray_AsString", array)
        size = code.call_external(I64, "PyByteArray_Size", array)
        height = Variable(code.index(0) if op.source is None else size)
        layout = TupleLayout(held_by(op.stack))
        self._stacks[op.stack] = _Stack(layout, array, Variable(data), height, Variable(size))

    def _push(self, stack: _Stack, values: Sequence[SSAValue]) -> None:
        code, height = self._code, stack.height.get()
        stack.height.set(needed := height + stack.layout.size)
        with code.when(needed > stack.capacity.get()), self._in_python():
            stack.capacity.set(capacity := needed + (height >> 1) + _FIRST_STACK_BYTES)
            failed = code.call_external(I32, "PyByteArray_Resize", stack.array, capacity) < 0
            self._fail_if(failed, holds_lock=True)
            stack.data.set(code.call_external(POINTER, "PyByteArray_AsString", stack.array))
        top = Pointer(stack.data.get(), I8) + height
        for value, offset in zip(values, stack.layout.offsets):
            if is_tensor(value.type):
                code.copy(top + offset, self._place(value), bytes_of(value))
        self._cycles += stack.layout.size // 8

    def _pop(self, stack: _Stack, values: Sequence[SSAValue]) -> None:
        stack.height.set(height := stack.height.get() - stack.layout.size)
        self._fail_if(height < 0)
        top = Pointer(stack.data.get(), I8) + height
        for value, offset in zip(values, stack.layout.offsets):
            if value in self._places:
                self._code.copy(self._place(value), top + offset, bytes_of(value))
            elif is_tensor(value.type):
                self._places[value] = top + offset


def _define_data(module: Module) -> str:
    """`data(list, index, size)`: where the elements of that array lie, or null if it is unfit."""
    code = Function(module, (POINTER, I64, I64), POINTER)
    objects, index, size = code.parameters
    null = Register(code, POINTER, "null")
    item = code.call_external(POINTER, "PyList_GetItem", objects, index)
    fields = (Pointer(item, I8) + object.__basicsize__).to(POINTER)
    module.declared[ARRAY_TYPE] = f"@{ARRAY_TYPE} = external global i8"
    with code.when((fields + -1).load().differs(code.symbol(ARRAY_TYPE))):
        code.leave(null)
    count, shape = Variable(code.index(1)), Pointer((fields + _SHAPE).load(), I64)
    with code.loop(0, (fields + _RANK).to(I32).load().cast("sext", "i64")) as axis:
        count.set(count.get() * (shape + axis).load())
    flags = (fields + _FLAGS).to(I32).load() & _CONTIGUOUS_AND_ALIGNED
    fit = flags.equals(_CONTIGUOUS_AND_ALIGNED) & count.get().equals(size)
    code.leave(fit.select((fields + _DATA).load(), null))
    return module.define(code, "data")
