"""Kernels of elementwise ops and reductions, and the one that concatenates.

A row that is reduced and then used, as in softmax, is passed over once for each level of
reductions. Columns are reduced into partial results for blocks of rows, which a second function
combines. The blocks depend on the shape alone, so results do not depend on the threads.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import inf, prod

import numpy as np
from xdsl.ir import BlockArgument, SSAValue

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops import dtypes
from xdsl_pir.ops.symbolic import hint, is_symbolic, larger, same, smaller

from ..buffers import aligned
from ..geometry import reduction_split
from ..kinds import Kind
from ..tensors import dtype_of, name_of, shape_of, tensors_of
from ..views import View, view_of
from .code import Index, Pointer, Register, Variable, stored_type
from .elementwise import add, convert, maximum, minimum, register_type
from .kernel import (
    Kernel,
    Launch,
    Row,
    Strided,
    cycles_of,
    from_memory,
    load_vector,
    offset_of,
    to_memory,
    widest_split,
)

_CHUNK = 4096
"""The columns in one unit of work, where rows are long and not reduced."""
_TURNED_CHUNK, _CACHED_ELEMENTS = 128, 1 << 16
MOST_FLOAT32_TERMS = 128
"""Longer sums are accumulated in float64."""
_MOST_BLOCKS = 16
_LONGEST_KEPT_ROW = 1 << 15
_WORTH_KEEPING = 8
"""An op of this many cycles is kept for a later pass over its row. Others are computed again."""


class _Reduction:
    def __init__(self, kernel: Kernel, op: OpCall, terms: int) -> None:
        self.source, self.result = op.operands[0], op.results[0]
        self._kernel = kernel
        self._combine = {"sum": add, "max": maximum, "min": minimum}[name_of(op)]
        self.dtype = dtype_of(self.result)
        is_long = self._combine is add and (is_symbolic(terms) or terms > MOST_FLOAT32_TERMS)
        self.wide = dtypes.float64 if is_long and self.dtype == dtypes.float32 else self.dtype

    def identity(self) -> Register:
        if self.wide.kind in "iu":
            least, most = np.iinfo(self.wide).min, np.iinfo(self.wide).max
        else:
            least, most = (-inf, inf) if self.wide.kind == "f" else (0, 1)
        number = {add: 0, maximum: least, minimum: most}[self._combine]
        return self._kernel.code.constant(register_type(self.wide, self._kernel.lanes), number)

    def merge(self, a: Register, b: Register) -> Register:
        return self._combine(a, b, self.wide)

    def take(self, total: Register, x: Register) -> Register:
        return self.merge(total, convert(x, self.dtype, self.wide))

    def across_lanes(self, total: Register) -> Register:
        return convert(total.across_lanes(self.merge), self.wide, self.dtype).splat(
            total.type.lanes
        )


def emit_nest(kernel: Kernel) -> list[Launch]:
    reductions = kernel.ops_of(Kind.REDUCTION)
    if reductions:
        return _Reducing(kernel, reductions).emit()
    domain = shape_of(next(iter(kernel.outputs)))
    split = widest_split(domain, list(kernel.inputs.values()))
    rows, columns = prod(domain[:split]), prod(domain[split:])
    kernel.fit_to(columns)
    # Where an operand is transposed, the rows share its cache lines. So all take a short chunk.
    strides = (x.broadcast(domain).runs(split) for x in kernel.inputs.values())
    reach = max((hint(size * step) for runs in strides for size, step in runs), default=0)
    is_turned = reach > max(hint(columns) * 2, _CACHED_ELEMENTS)
    length = _TURNED_CHUNK if is_turned else _CHUNK
    chunks = -(-columns // length)
    with kernel.code.loop(kernel.begin, kernel.end) as unit:
        row = Row(kernel, domain, split, unit % rows if is_turned else unit // chunks)

        def body(column: Index, mask: Register | None) -> None:
            vector = row.at(column, mask)
            for value in kernel.outputs:
                vector.store(value)

        start = 0 if same(chunks, 1) else (unit // rows if is_turned else unit % chunks) * length
        kernel.each_vector(start, kernel.code.least(start + length, columns), columns, body)
    vectors = rows * -(-columns // kernel.lanes)
    return [kernel.finish("map", rows * chunks, vectors * kernel.cycles_per_vector)]


def emit_iota(kernel: Kernel, op: OpCall) -> list[Launch]:
    (count,), code = shape_of(op.results[0]), kernel.code
    row = Row(kernel, (count,), 0, 0)

    def body(column: Index, mask: Register | None) -> None:
        row.at(column, mask).finish_anchor(code.vector("i64", range(kernel.lanes)) + column)

    with code.loop(kernel.begin, kernel.end) as chunk:
        kernel.each_vector(chunk * _CHUNK, code.least((chunk + 1) * _CHUNK, count), count, body)
    cycles = count // kernel.lanes * kernel.cycles_per_vector
    return [kernel.finish("iota", -(-count // _CHUNK), cycles)]


class _Reducing:
    def __init__(self, kernel: Kernel, ops: list[OpCall]) -> None:
        self._kernel = kernel
        self._domain = domain = shape_of(ops[0].operands[0])
        splits = {op: reduction_split(op) or (1, True) for op in ops}
        self._rows = splits[ops[0]][0]
        self._split = next(i for i in range(len(domain)) if same(prod(domain[:i]), self._rows))
        self._columns = prod(domain[self._split :])
        kernel.fit_to(self._columns)
        self._vectors = -(-self._columns // kernel.lanes)
        self._cycles = self._rows * (self._vectors * kernel.cycles_per_vector + 20)
        blocks = larger(smaller(smaller(_MOST_BLOCKS, self._rows // 4), self._cycles // 20_000), 1)
        self._block_rows = -(-self._rows // blocks)
        self._blocks = -(-self._rows // self._block_rows)
        self._of_rows = [_Reduction(kernel, op, self._vectors) for op in ops if splits[op][1]]
        self._of_columns = [
            _Reduction(kernel, op, self._block_rows) for op in ops if not splits[op][1]
        ]
        self._level: dict[SSAValue, int] = {}
        """How many passes over the row come before a value is known."""
        for step in kernel.steps:
            level = max(self._level.get(operand, 0) for operand in step.operands)
            self._level[step.results[0]] = level + (step in splits and splits[step][1])

    def emit(self) -> list[Launch]:
        kernel, code = self._kernel, self._kernel.code
        if not self._of_columns:
            with code.loop(kernel.begin, kernel.end) as index:
                self._row(index, {})
            return [kernel.finish("reduce_rows", self._rows, self._cycles)]
        with code.loop(kernel.begin, kernel.end) as block:
            partials = {each: self._partial(kernel, each, block) for each in self._of_columns}
            with code.loop(0, self._columns, kernel.lanes) as column:
                for each, place in partials.items():
                    (place + column).store(to_memory(each.identity()))
            first = block * self._block_rows
            with code.loop(first, code.least(first + self._block_rows, self._rows)) as index:
                self._row(index, partials)
        scratch = len(self._of_columns) * self._blocks * self._partial_bytes
        launch = kernel.finish("reduce_columns", self._blocks, self._cycles, scratch)
        return [launch, self._combine_blocks()]

    @property
    def _partial_bytes(self) -> int:
        widest = max(each.wide.itemsize for each in self._of_columns)
        return aligned(self._vectors * self._kernel.lanes * widest)

    def _partial(self, kernel: Kernel, reduction: _Reduction, block: Index) -> Pointer:
        slot = block * len(self._of_columns) + self._of_columns.index(reduction)
        return (kernel.scratch + slot * self._partial_bytes).to(stored_type(reduction.wide))

    def _combine_blocks(self) -> Launch:
        first = self._kernel
        kernel = Kernel(first.code.module, first.op)
        code, lanes = kernel.code, first.lanes
        with code.loop(kernel.begin, kernel.end) as unit:
            column = unit * lanes
            mask = code.tail(lanes, column, self._columns)
            for each in self._of_columns:

                def load(block: Index, each: _Reduction = each) -> Register:
                    place = self._partial(kernel, each, block) + column
                    return from_memory(place.load(lanes), each.result)

                total = Variable(load(0))
                with code.loop(1, self._blocks) as block:
                    total.set(each.merge(total.get(), load(block)))
                result = to_memory(convert(total.get(), each.wide, each.dtype))
                place = kernel.outputs[each.result].start + column
                place.store(result, mask)
        return kernel.finish("combine_blocks", self._vectors, self._vectors * self._blocks * 4)

    def _row(self, index: Index, partials: dict[_Reduction, Pointer]) -> None:
        kernel = self._kernel
        row = Row(kernel, self._domain, self._split, index)
        of_columns = {each.result for each in partials}
        for level in range(max(self._level.values()) + 1):
            due = [v for v, at in self._level.items() if at == level and v not in of_columns]
            for value in due:
                if not same(shape_of(value), self._domain):
                    row.uniform[value] = row.at(0, None)[value]
                    if value in kernel.outputs:
                        place = kernel.outputs[value].start + index
                        place.store(to_memory(row.uniform[value].first()))
            self._pass(row, level, [value for value in due if value not in row.uniform], partials)

    def _worth_keeping(self, level: int, due: list[SSAValue]) -> list[SSAValue]:
        """The values of this pass that a later one reads, and that are costly to recompute."""
        if hint(self._columns) > _LONGEST_KEPT_ROW:
            return []
        reduced = {each.result for each in self._of_rows if self._level[each.result] == level + 1}
        kept, read = [], set[SSAValue]()
        for step in reversed(self._kernel.steps):
            value = step.results[0]
            if value in read and value in due and cycles_of(step) >= _WORTH_KEEPING:  # type: ignore[arg-type]
                kept.append(value)
            elif value not in reduced and (value in read or self._level[value] > level):
                read.update(step.operands)
        return kept[::-1]

    def _pass(
        self, row: Row, level: int, due: list[SSAValue], partials: dict[_Reduction, Pointer]
    ) -> None:
        kernel, lanes = self._kernel, self._kernel.lanes
        totals = {
            each: Variable(each.identity())
            for each in self._of_rows
            if self._level[each.result] == level + 1
        }
        partials = {each: p for each, p in partials.items() if self._level[each.result] == level}
        stored = [value for value in due if value in kernel.outputs]
        kept = {
            value: kernel.allocate(stored_type(dtype_of(value)), self._vectors * lanes)
            for value in self._worth_keeping(level, due)
        }

        def body(column: Index, mask: Register | None) -> None:
            vector = row.at(column, mask)
            for value in stored:
                vector.store(value)
            for value, place in kept.items():
                (place + column).store(vector[value])
            for each, total in totals.items():
                taken = each.take(before := total.get(), vector[each.source])
                total.set(taken if mask is None else mask.select(taken, before))
            for each, place in partials.items():
                before = from_memory((place + column).load(lanes), each.result)
                (place + column).store(to_memory(each.take(before, vector[each.source])))

        if stored or totals or partials:
            kernel.each_vector(0, self._columns, self._columns, body)
        row.places.update({value: (place, [(self._columns, 1)]) for value, place in kept.items()})
        for each, total in totals.items():
            row.uniform[each.result] = each.across_lanes(total.get())


def emit_concat(first: Kernel, op: OpCall) -> list[Launch]:
    """Copies each part into a view of the result. Parts that are alike share a loop."""
    axis, launches, position = int(op.argument("axis")) % len(shape_of(op.results[0])), [], 0
    for views, step, hop in _even_runs([*map(view_of, tensors_of(op))]):  # type: ignore[arg-type]
        kernel = Kernel(first.code.module, first.op, only_copies=True)
        result, (root, _, shape, strides) = kernel.outputs[op.results[0]], views[0]
        source = Strided(result.start, shape, strides)
        target = Strided(result.start, shape, result.strides)
        split = max(widest_split(source.shape, [source, target]), axis)
        rows, columns = prod(source.shape[:split]), prod(source.shape[split:])
        kernel.narrow_to(columns)
        with kernel.code.loop(kernel.begin, kernel.end) as unit:
            # Row by row, so that a thread copies the pixels that it made and will read.
            part, row = (unit % len(views), unit // len(views)) if views[1:] else (0, unit)
            address = (kernel.arguments + (part * step + _index_of(root))).load()
            read = Pointer(address, result.start.element) + (part * hop + views[0].offset)
            write = result.start + (part * source.shape[axis] + position) * result.strides[axis]
            read += offset_of(row, source.runs(0, split))
            write += offset_of(row, target.runs(0, split))
            copy = partial(_copy_vector, read, source.runs(split), write, kernel.lanes)
            kernel.each_vector(0, columns, columns, copy)
        position += len(views) * source.shape[axis]
        launches.append(kernel.finish("copy", len(views) * rows, len(views) * rows * columns // 2))
    return launches


def _index_of(argument: SSAValue) -> int:
    assert isinstance(argument, BlockArgument)
    return argument.index


def _even_runs(views: Sequence[View]) -> list[tuple[list[View], int, int]]:
    """Neighbours with one layout, whose operands' numbers and whose offsets advance evenly."""
    runs: list[tuple[list[View], int, int]] = []
    for view in views:
        if runs:
            run, *steps = runs[-1]
            a, b = run[-1], view
            found = [_index_of(view.root) - _index_of(run[-1].root), view.offset - run[-1].offset]
            if same((a.shape, a.strides), (b.shape, b.strides)) and (
                len(run) == 1 or same(found, steps)
            ):
                run.append(view)
                runs[-1] = run, found[0], found[1]
                continue
        runs.append(([view], 0, 0))
    return runs


def _copy_vector(
    read: Pointer,
    runs: list[tuple[int, int]],
    write: Pointer,
    lanes: int,
    column: Index,
    mask: Register | None,
) -> None:
    (write + column).store(load_vector(read, runs, column, lanes, mask), mask)
