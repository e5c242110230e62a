"""The functions that the header declares, in LLVM IR.

They loop over one constant table, which has a row for each port of the plan. A row starts with the
header's `NAME_tensor`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

import numpy as np
from xdsl.ir import SSAValue

from xdsl_pir.dialects.types import is_tensor
from xdsl_pir.ops.size_programs import SizeTable
from xdsl_pir.ops.symbolic import hint
from xdsl_pir.passes.native.buffers import root_of
from xdsl_pir.passes.native.codegen.code import (
    I1,
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    Index,
    Module,
    Pointer,
    Register,
    Type,
)
from xdsl_pir.passes.native.codegen.functions import Signature, emit_function
from xdsl_pir.passes.native.codegen.pool import MOST_THREADS

from .context import CCaller, Context, Layout, StackWord, allocate, free, usable_cores
from .data import Data
from .plan import Plan, Port, Stage
from .processors import define_check, portable_function
from .sizes import define_measure
from .statuses import Code, messages_for

_NO_FUNCTION = Signature("", [], arena_bytes=0, local_bytes=0, stacks=[], uses_threads=False)


class _Column(IntEnum):
    NAME = 0
    DTYPE = 1
    SHAPE = 2
    RANK = 3
    BYTES = 4
    INITIAL = 5
    """Null if the port has no such value."""
    ALIGNMENT = 6
    IS_WRITTEN = 7
    SLOTS = 8
    """For an open shape, where the table of sizes has its bytes and then its sizes. Else -1."""
    WORDS = 9


def define_library(module: Module, plan: Plan, prefix: str, cpu: str) -> Data:
    """Defines all that is exported, and gives the data that belong to it."""
    writer = _Writer(module, plan, prefix)
    writer.describe(cpu)
    writer.create(writer.destroy())
    writer.run()
    if plan.table is not None:
        writer.output_shapes()
    writer.access("get_parameter", writer.get)
    writer.access("set_parameter", writer.set)
    return writer.data


def _fail_if(condition: Register, status: Code) -> None:
    with condition.code.when(condition):
        condition.code.leave(condition.code.constant(I32, status))


def _number(address: Register) -> Register:
    return address.cast("ptrtoint", "i64")


def _objects_of(stage: Stage) -> list[SSAValue]:
    """The function's operands, and then its results."""
    function = stage.function
    return [] if function is None else [*map(root_of, function.operands), *function.results]


class _Writer:
    def __init__(self, module: Module, plan: Plan, prefix: str) -> None:
        self._module, self._plan, self._prefix, self.data = module, plan, prefix, Data(module)
        self._row_of = {port: row for row, port in enumerate(plan.ports)}
        self._inputs = range(len(plan.inputs))
        self._outputs = range(self._inputs.stop, self._inputs.stop + len(plan.outputs))
        self._parameters = range(self._outputs.stop, self._outputs.stop + len(plan.parameters))
        self._prepared = range(len(plan.ports) - len(plan.prepared), len(plan.ports))
        rows = [word for port in plan.ports for word in self._row(port)]
        self._table = self._words(rows)
        self._signature = self._emit(plan.main, plan.table)
        self._preparing = self._emit(plan.preparation, None)
        self._measure, sizes = None, 0
        if plan.table is not None:
            sizes = len((program := plan.table.program()).table)
            self._measure = define_measure(module, program, plan.symbols)
        objects = max(len(_objects_of(stage)) for stage in (plan.main, plan.preparation))
        stacks = len(self._signature.stacks)
        self._layout = Layout(len(plan.ports), objects + stacks, stacks, sizes)

    def _emit(self, stage: Stage, table: SizeTable | None) -> Signature:
        if stage.function is None:
            return _NO_FUNCTION
        return emit_function(self._module, stage.function, "program", CCaller, table)

    def _row(self, port: Port) -> tuple[str, ...]:
        data, meta, table = self.data, port.meta, self._plan.table
        slots = table.slots_in_a_row([port.bytes, *meta.shape]) if table and port.is_open else -1
        return (
            data.string(port.name),
            data.string(meta.dtype.name),
            data.address_of(np.array(port.declared_shape, np.int64)),
            f"i64 {len(meta.shape)}",
            f"i64 {0 if port.is_open else port.bytes}",
            "ptr null" if port.initial is None else data.address_of(port.initial),
            f"i64 {meta.dtype.alignment}",
            f"i64 {int(port in self._plan.main.sinks)}",
            f"i64 {slots}",
        )

    def _words(self, words: Sequence[str]) -> str:
        types = ", ".join(word.partition(" ")[0] for word in words)
        return self._module.define_constant(f"{{{types}}} {{{', '.join(words)}}}, align 8")

    def _cell(self, code: Function, row: Index, column: _Column, type_: Type = I64) -> Register:
        return (Pointer(code.symbol(self._table), type_) + (row * _Column.WORDS + column)).load()

    def _bytes(self, context: Context, row: Index) -> Register:
        code = context.address.code
        found = (context.sizes + (slots := self._cell(code, row, _Column.SLOTS))).load()
        return (slots < 0).select(self._cell(code, row, _Column.BYTES), found)

    def _sizes(self, context: Context, row: Index) -> Pointer:
        """A port's shape in the current call."""
        code = context.address.code
        slots, fixed = (
            self._cell(code, row, _Column.SLOTS),
            self._cell(code, row, _Column.SHAPE, POINTER),
        )
        return Pointer((slots < 0).select(fixed, (context.sizes + (slots + 1)).address), I64)

    @contextmanager
    def _exported(self, name: str, result: Type, *parameters: Type) -> Iterator[Function]:
        yield (code := portable_function(self._module, parameters, result))
        self._module.define(code, f"{self._prefix}_{name}", exported=True)

    @contextmanager
    def _in_turn(self, name: str, *parameters: Type) -> Iterator[tuple[Function, Context]]:
        """An exported function whose first parameter is a context, which is locked while it runs.

        The body is a function of its own, so that it may fail anywhere."""
        body = portable_function(self._module, (POINTER, *parameters), I32)
        yield body, Context(body.parameters[0], self._layout)
        body.leave(body.constant(I32, Code.DONE))
        with self._exported(name, I32, POINTER, *parameters) as code:
            _fail_if(code.parameters[0].is_null(), Code.BAD_ARGUMENT)
            with Context(code.parameters[0], self._layout).locked():
                status = code.call(I32, self._module.define(body, name), *code.parameters)
            code.leave(status)

    def describe(self, cpu: str) -> None:
        """The functions that need no context."""
        kinds = {"input": self._inputs, "output": self._outputs, "parameter": self._parameters}
        for kind, rows in kinds.items():
            with self._exported(kind, POINTER, I32) as code:
                index = code.parameters[0].cast("sext", "i64")
                row = Pointer(code.symbol(self._table), I64) + (index + rows.start) * _Column.WORDS
                code.leave(index.below(len(rows)).select(row.address, code.null))
        texts = [*map(messages_for(cpu).__getitem__, Code), "an unknown status"]
        messages = self._words([self.data.string(text) for text in texts])
        with self._exported("message", POINTER, I32) as code:
            index = code.parameters[0].cast("sext", "i64").apply("umin", len(Code))
            code.leave((Pointer(code.symbol(messages), POINTER) + index).load())

    def destroy(self) -> str:
        """It also takes a context that `create` could not finish, whose other words are 0."""
        with self._exported("destroy_context", VOID, POINTER) as code:
            with code.when(code.parameters[0].is_null()):
                code.leave()
            context = Context(code.parameters[0], self._layout)
            context.stop_threads()
            with code.loop(self._parameters.start, self._parameters.stop) as row:
                free((context.spares + row).load())
                with code.when(~self._is_initial(context, row)):
                    free((context.addresses + row).load())
            with code.loop(self._prepared.start, self._prepared.stop) as row:
                free((context.addresses + row).load())
            free(context.arena.load())
            with code.loop(0, len(self._signature.stacks)) as number:
                free((context.stacks + (number * StackWord.WORDS + StackWord.DATA)).load())
            code.call_external(I32, "pthread_mutex_destroy", context.mutex)
            free(context.address)
        return f"{self._prefix}_destroy_context"

    def _is_initial(self, context: Context, row: Index) -> Register:
        """Whether a parameter still lies in the library's data, which all contexts share."""
        initial = self._cell(context.address.code, row, _Column.INITIAL, POINTER)
        return (context.addresses + row).load().equals(initial)

    def create(self, destroy: str) -> None:
        layout = self._layout
        with self._exported("create_context", I32, POINTER, I32) as code:
            # 1. Check the arguments and the processor.
            result = Pointer(code.parameters[0], POINTER)
            asked = code.parameters[1].cast("sext", "i64")
            _fail_if(result.address.is_null(), Code.BAD_ARGUMENT)
            result.store(code.null)
            _fail_if(~asked.below(MOST_THREADS + 1), Code.BAD_ARGUMENT)
            _fail_if(~code.call(I1, define_check(self._module)), Code.WRONG_CPU)
            threads = code.index(1)
            if self._signature.uses_threads or self._preparing.uses_threads:
                threads = asked.equals(0).select(usable_cores(code), asked)
            # 2. Take all memory whose size is known, so that a run need not.
            _fail_if(
                (address := allocate(code, code.index(layout.bytes))).is_null(), Code.NO_MEMORY
            )
            code.call(VOID, "llvm.memset", address, "i8 0", layout.bytes, "i1 false")
            context = Context(address, layout)
            code.call_external(I32, "pthread_mutex_init", context.mutex, code.null)

            def give_up_if(condition: Register) -> None:
                with code.when(condition):
                    code.call(VOID, destroy, address)
                    code.leave(code.constant(I32, Code.NO_MEMORY))

            with code.loop(self._parameters.start, self._prepared.start) as row:
                (context.addresses + row).store(self._cell(code, row, _Column.INITIAL, POINTER))
                # 3. A parameter that is updated has two buffers, which trade places at each run.
                with code.when(self._cell(code, row, _Column.IS_WRITTEN).differs(0)):
                    size = self._cell(code, row, _Column.BYTES)
                    initial = (context.addresses + row).load()
                    (context.addresses + row).store(own := allocate(code, size))
                    (context.spares + row).store(spare := allocate(code, size))
                    give_up_if(own.is_null() | spare.is_null())
                    code.copy(Pointer(own, I8), Pointer(initial, I8), size)
            with code.loop(self._prepared.start, self._prepared.stop) as row:
                (context.addresses + row).store(own := allocate(code, self._bytes(context, row)))
                give_up_if(own.is_null())
            context.start_threads(threads)
            for signature in (self._preparing, *([] if self._measure else [self._signature])):
                give_up_if(~context.reserve(signature.arena_bytes, signature.local_bytes))
            result.store(address)
            code.leave(code.constant(I32, Code.DONE))

    def run(self) -> None:
        """With open sizes, it has another name and takes the inputs' shapes first."""
        name, count = ("run_with_shapes", 3) if self._measure else ("run", 2)
        with self._in_turn(name, *[POINTER] * count) as (code, context):
            code.attributes += " optnone"  # It is long, and only moves addresses.
            if self._measure:
                self._take_shapes(context, code.parameters[1])
            self._take(context, code.parameters[-2], self._inputs)
            self._take(context, code.parameters[-1], self._outputs)
            self._check_overlap(context)
            with code.when(context.is_prepared.load().equals(0)):
                self._compute(context, self._plan.preparation, self._preparing)
                context.is_prepared.store(1)
            self._compute(context, self._plan.main, self._signature)
            with code.loop(self._parameters.start, self._parameters.stop) as row:
                spare = (context.spares + row).load()
                with code.when(~spare.is_null()):
                    (context.spares + row).store((context.addresses + row).load())
                    (context.addresses + row).store(spare)

    def output_shapes(self) -> None:
        with self._in_turn("output_shapes", POINTER, POINTER) as (code, context):
            self._take_shapes(context, code.parameters[1])
            _fail_if(code.parameters[2].is_null(), Code.BAD_ARGUMENT)
            with code.loop(self._outputs.start, self._outputs.stop) as row:
                target = (Pointer(code.parameters[2], POINTER) + (row - self._outputs.start)).load()
                with code.when(~target.is_null()):
                    size = self._cell(code, row, _Column.RANK) * 8
                    code.copy(Pointer(target, I64), self._sizes(context, row), size)

    def _take_shapes(self, context: Context, shapes: Register) -> None:
        """Fill the table from the symbols. Then every size that was given must be the table's."""
        code = shapes.code
        _fail_if(shapes.is_null(), Code.BAD_ARGUMENT)
        _fail_if(~code.call(I1, str(self._measure), shapes, context.sizes.address), Code.BAD_SHAPE)
        with code.loop(self._inputs.start, self._inputs.stop) as row:
            given, expected = (Pointer(shapes, POINTER) + row).load(), self._sizes(context, row)
            rank = given.is_null().select(0, self._cell(code, row, _Column.RANK))
            with code.loop(0, rank) as axis:
                size = (Pointer(given, I64) + axis).load()
                _fail_if(size.differs((expected + axis).load()), Code.BAD_SHAPE)

    def _take(self, context: Context, arrays: Register, rows: range) -> None:
        code = arrays.code
        with code.loop(rows.start, rows.stop) as row:
            _fail_if(arrays.is_null(), Code.BAD_ARGUMENT)
            given = (Pointer(arrays, POINTER) + (row - rows.start)).load()
            address = given.is_null().select(self._cell(code, row, _Column.INITIAL, POINTER), given)
            is_absent = address.is_null() & self._bytes(context, row).differs(0)
            skew = _number(address) & (self._cell(code, row, _Column.ALIGNMENT) - 1)
            _fail_if(is_absent | skew.differs(0), Code.BAD_ARGUMENT)
            (context.addresses + row).store(address)

    def _check_overlap(self, context: Context) -> None:
        """Kernels write an output while they still read the inputs, and earlier outputs."""
        code = context.address.code

        def bounds(row: Index) -> tuple[Register, Register]:
            start = _number((context.addresses + row).load())
            return start, start + self._bytes(context, row)

        with code.loop(self._outputs.start, self._outputs.stop) as row:
            start, end = bounds(row)
            with code.loop(0, row) as earlier:
                other_start, other_end = bounds(earlier)
                shared = end.apply("umin", other_end) - start.apply("umax", other_start)
                _fail_if(shared > 0, Code.BAD_ARGUMENT)

    def _compute(self, context: Context, stage: Stage, signature: Signature) -> None:
        """A result is written where its first sink lies. Each other sink gets a copy."""
        code, values = context.address.code, _objects_of(stage)

        def target(port: Port) -> Register:
            row = self._row_of[port]
            return ((context.spares if row in self._parameters else context.addresses) + row).load()

        first = {value: port for port, value in reversed(stage.sinks.items())}

        def place(value: SSAValue) -> Register:
            if value in stage.sources:
                return (context.addresses + self._row_of[stage.sources[value]]).load()
            return target(first[value]) if value in first else context.sizes.address

        def size(reference: int) -> Index:
            return reference if reference >= 0 else (context.sizes + ~reference).load()

        if stage.function is not None:
            has_memory = context.reserve(size(signature.arena_bytes), size(signature.local_bytes))
            _fail_if(~has_memory, Code.NO_MEMORY)
            for index, value in enumerate(values):
                if is_tensor(value.type):
                    (context.objects + index).store(place(value))
            for number in range(len(signature.stacks)):
                words = context.stacks + number * StackWord.WORDS
                (context.objects + (len(values) + number)).store(words.address)
            arguments = context.objects.address, context.arena.load(), context.address
            status = code.call(I32, signature.symbol, *arguments)
            with code.when(status.differs(Code.DONE)):
                code.leave(status)
        for port, value in stage.sinks.items():
            if hint(port.bytes) and (value in stage.sources or first[value] is not port):
                count = self._bytes(context, self._row_of[port])
                code.copy(Pointer(target(port), I8), Pointer(place(value), I8), count)

    def access(self, name: str, act: Callable[[Context, Index, Pointer, Register], None]) -> None:
        """`name(context, parameter's name, data, bytes)` finds the row, and acts on it."""
        with self._in_turn(name, POINTER, POINTER, I64) as (code, context):
            _, wanted, data, size = code.parameters
            _fail_if(wanted.is_null() | data.is_null(), Code.BAD_ARGUMENT)
            with code.loop(self._parameters.start, self._parameters.stop) as row:
                own = self._cell(code, row, _Column.NAME, POINTER)
                with code.when(code.call_external(I32, "strcmp", own, wanted).equals(0)):
                    _fail_if(size.differs(self._cell(code, row, _Column.BYTES)), Code.WRONG_SIZE)
                    act(context, row, Pointer(data, I8), size)
                    code.leave(code.constant(I32, Code.DONE))
            code.leave(code.constant(I32, Code.NO_SUCH_PARAMETER))

    def get(self, context: Context, row: Index, data: Pointer, size: Register) -> None:
        size.code.copy(data, Pointer((context.addresses + row).load(), I8), size)

    def set(self, context: Context, row: Index, data: Pointer, size: Register) -> None:
        code = size.code
        with code.when(self._is_initial(context, row)):
            _fail_if((own := allocate(code, size)).is_null(), Code.NO_MEMORY)
            (context.addresses + row).store(own)
        code.copy(Pointer((context.addresses + row).load(), I8), data, size)
        context.is_prepared.store(0)
