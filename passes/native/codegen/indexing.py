"""Kernels that read or write by index. A bad index fails the run, and counts as 0 until then."""

from __future__ import annotations

from math import prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops import dtypes

from ..tensors import bytes_of, dtype_of, name_of, shape_of
from ..views import Runs
from .code import I64, Index, Pointer, Register, Variable
from .elementwise import convert
from .kernel import (
    Kernel,
    Launch,
    Row,
    Strided,
    from_memory,
    load_vector,
    offset_of,
    varies,
    widest_split,
)


def _checked(
    kernel: Kernel, op: OpCall, index: Register, size: int, mask: Register | None = None
) -> Register:
    index = convert(index, dtype_of(op.operands[1]), dtypes.int64)
    index = (index < 0).select(index + size, index)
    kernel.refuse(~(inside := index.below(size)), mask)
    return inside.select(index, 0)


def emit_gather(kernel: Kernel, op: OpCall) -> list[Launch]:
    """`index_select` and `take_along_axis`."""
    code, domain = kernel.code, shape_of(op.results[0])
    table, indices = map(kernel.strided, op.operands)
    axis = op.argument("axis") % len(domain)
    size, step = table.shape[axis], table.strides[axis]
    table = Strided(table.start, domain, (*table.strides[:axis], 0, *table.strides[axis + 1 :]))
    if name_of(op) == "index_select":
        strides = [indices.strides[0] if each == axis else 0 for each in range(len(domain))]
        indices = Strided(indices.start, domain, tuple(strides))
    split = widest_split(domain, [table, indices, *kernel.inputs.values()])
    rows, columns = prod(domain[:split]), prod(domain[split:])
    kernel.lanes = kernel.machine.vector_bytes // max(dtype_of(op.results[0]).itemsize, 4)
    kernel.narrow_to(columns)
    is_per_row = not varies(indices.runs(split))
    with code.loop(kernel.begin, kernel.end) as number:
        row = Row(kernel, domain, split, number)
        source, chosen = (x.start + offset_of(number, x.runs(0, split)) for x in (table, indices))
        if is_per_row:
            source += _checked(kernel, op, chosen.load(), size) * step

        def body(column: Index, mask: Register | None) -> None:
            if is_per_row:
                loaded = load_vector(source, table.runs(split), column, kernel.lanes, mask)
            else:
                index = load_vector(chosen, indices.runs(split), column, kernel.lanes, mask)
                places = code.vector("i64", range(kernel.lanes)) + column
                offsets = _checked(kernel, op, index, size, mask) * step
                loaded = source.gather(offsets + offset_of(places, table.runs(split)), mask)
            row.at(column, mask).finish_anchor(from_memory(loaded, op.results[0]))

        kernel.each_vector(0, columns, columns, body)
    cycles = kernel.cycles_per_vector + (3 if is_per_row else 50)
    return [kernel.finish("gather", rows, rows * -(-columns // kernel.lanes) * cycles)]


def emit_scatter(kernel: Kernel, op: OpCall) -> list[Launch]:
    """`put_along_axis` that adds, along the last axis. A row belongs to one thread."""
    code, result = kernel.code, kernel.outputs[op.results[0]]
    base, indices, values = map(kernel.strided, op.operands)
    rows, size, count = prod(result.shape[:-1]), result.shape[-1], indices.shape[-1]
    with code.loop(kernel.begin, kernel.end) as row:
        target, source, chosen, added = (
            each.start + offset_of(row, each.runs(0, -1))
            for each in (result, base, indices, values)
        )

        def copy(column: Index, mask: Register | None) -> None:
            loaded = load_vector(source, base.runs(-1), column, kernel.lanes, mask)
            (target + column).store(loaded, mask)

        kernel.each_vector(0, size, size, copy)
        with code.loop(0, count) as column:
            place = target + _checked(
                kernel, op, (chosen + column * indices.strides[-1]).load(), size
            )
            place.store(place.load() + (added + column * values.strides[-1]).load())
    return [kernel.finish("scatter", rows, rows * (size // 4 + 4 * count))]


def emit_row_scatter(kernel: Kernel, op: OpCall) -> list[Launch]:
    """`scatter_nd_add` along the first axis, as in the gradient of an embedding.

    Each thread reads all indices, and chains those of its own rows into one list for each row.
    So a row is written once, and its sum can be kept in float64, in the order of the indices.
    """
    code, result = kernel.code, kernel.outputs[op.results[0]]
    base, indices, values = map(kernel.strided, op.operands)
    rows, columns, split = result.shape[0], prod(result.shape[1:]), len(indices.shape) - 1
    count = prod(indices.shape)
    kernel.lanes = kernel.machine.vector_bytes // dtype_of(op.results[0]).itemsize
    kernel.narrow_to(columns)

    heads = kernel.scratch.to(I64)
    links = heads + rows
    with code.loop(kernel.begin, kernel.end) as row:
        (heads + row).store(count)  # The end of a list.
    with code.loop(0, count) as step:
        number = code.index(count - 1 - step)
        row = _checked(
            kernel, op, (indices.start + offset_of(number, indices.runs(0))).load(), rows
        )
        with code.when((row >= kernel.begin) & (row < kernel.end)):
            (links + number).store((heads + row).load())
            (heads + row).store(number)
    with code.loop(kernel.begin, kernel.end) as row:

        def body(column: Index, mask: Register | None) -> None:
            def wide(start: Pointer, runs: Runs) -> Register:
                return load_vector(start, runs, column, kernel.lanes, mask).cast("fpext", "double")

            total = Variable(wide(base.start + row * base.strides[0], base.runs(1)))
            link = Variable((heads + row).load())
            with code.again() as walk, code.when((number := link.get()) < count, walk):
                added = values.start + offset_of(number, values.runs(0, split))
                total.set(total.get() + wide(added, values.runs(split)))
                link.set((links + number).load())
            rounded = total.get().cast("fptrunc", result.start.element.element)
            (result.start + (row * columns + column)).store(rounded, mask)

        kernel.each_vector(0, columns, columns, body)
    cycles = (rows + count) * (2 + columns // 4)
    return [kernel.finish("scatter_rows", rows, cycles, scratch_bytes=8 * (rows + count))]


def emit_row_write(kernel: Kernel, op: OpCall) -> list[Launch]:
    """`scatter_rows`. Where the plan puts the result over its operand, the other rows stay."""
    code, result = kernel.code, kernel.outputs[op.results[0]]
    base, indices, values = map(kernel.strided, op.operands)
    columns, count = prod(result.shape[1:]), indices.shape[0]
    kernel.narrow_to(columns)
    with code.when(result.start.address.differs(base.start.address)):
        code.copy(result.start, base.start, bytes_of(op.results[0]))
    with code.loop(0, count) as number:
        row = _checked(kernel, op, (indices.start + number).load(), result.shape[0])
        target, source = result.start + row * columns, values.start + number * columns

        def add(column: Index, mask: Register | None) -> None:
            old, added = ((each + column).load(kernel.lanes, mask) for each in (target, source))
            (target + column).store(old + added, mask)

        if op.argument("combine") == "add":
            kernel.each_vector(0, columns, columns, add)
        else:
            code.copy(target, source, columns * dtype_of(op.results[0]).itemsize)
    return [kernel.finish("write_rows", 1, count * (4 + columns // 4))]
