"""Matrix products, with the elementwise ops that follow them.

A unit of work is a block of rows by a panel of columns, a few vectors wide. For each stretch of
the inner axis, the right side's panel is packed, and a micro-kernel adds its product with a few
rows at a time to a tile that stays in the cache. The left side is read where it lies, one number
at a time, so weights need no preparation. Each stretch is summed from zero, which keeps long sums
accurate. In the last stretch the fused ops finish each few rows at once, so that their stores
drain while the next rows are multiplied.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from math import prod
from typing import NamedTuple

from xdsl_pir.dialects.pd_op import TableOp
from xdsl_pir.passes.native.kinds import dtype_of, shape_of

from .code import (
    I64,
    POINTER,
    VOID,
    Function,
    Index,
    Module,
    Pointer,
    Register,
    Type,
    Variable,
    stored_type,
)
from .kernel import Kernel, Launch, Row, Strided, load_vector, offset_of

STRETCH = 256
"""Of the inner axis."""
_MOST_BLOCK_ROWS = 256
_LEAST_BLOCK_ROWS = 48
_ENOUGH_UNITS = 8
_SUMS_IN_FLIGHT = 8
"""Two multiply-adds start in a cycle, and each takes four."""
_WORTH_PREFETCHING, _LINE_BITS = 1 << 15, 512
_FEW_ROWS = 16
"""For so few, packing a panel costs more than it saves."""


class Panel(NamedTuple):
    """Some columns of the right side, over one stretch."""

    start: Pointer
    pitch: int
    first: Index
    width: Index
    most_width: int


class Stretch(NamedTuple):
    left: Pointer
    right: Pointer
    right_pitch: int
    depth: Index
    is_first: Register
    is_last: Register


class Product(ABC):
    """`batches` products of `rows` by `depth` by `columns`. Subclasses find the operands."""

    batches: int
    rows: int
    depth: int
    columns: int
    split: int
    """The first axis of the result that counts as columns."""
    left_strides: tuple[int, int]
    most_stretch = STRETCH
    packs_past_rows = False
    """Whether the packer needs a spare vector after each row of the panel."""

    def __init__(self, kernel: Kernel, op: TableOp) -> None:
        self.kernel, self.code = kernel, kernel.code
        self.domain = shape_of(op.results[0])
        self.element = stored_type(dtype_of(op.results[0]))
        kernel.lanes = self.lanes = kernel.machine.vector_bytes * 8 // self.element.bits

    @abstractmethod
    def stretches(self, batch: Index, panel: Panel) -> AbstractContextManager[Stretch]:
        """A loop over the inner axis, which packs the panel."""

    def ends(self, position: Index, length: int, total: int) -> tuple[Register, Register]:
        """Whether a stretch is the first, and whether it is the last."""
        return self.code.index(position).equals(0), self.code.index(position) >= total - length

    def _panel_vectors(self) -> int:
        """As wide as the registers allow, or one less if that leaves no narrow last panel."""
        vectors = -(-self.columns // self.lanes)
        most = 4 if self.kernel.machine.vector_registers == 32 else 2
        if vectors <= most:
            return vectors
        return 3 if most == 4 and vectors < 24 and vectors % 4 and vectors % 3 != 1 else most

    def _step(self, vectors: int) -> int:
        """The rows of a micro-kernel. One with few sums waits on them, so leave no such rest."""
        most = 6 if vectors == 4 or self.kernel.machine.vector_registers < 32 else 8

        def cost(rows: int) -> int:
            return max(rows * vectors, _SUMS_IN_FLIGHT) + 1 if rows else 0

        steps = range(most, 3, -1)
        return min(steps, key=lambda step: self.rows // step * cost(step) + cost(self.rows % step))

    def _block_rows(self, step: int, panels: int) -> int:
        blocks = -(-self.rows // _MOST_BLOCK_ROWS)
        is_large = self.rows * self.depth * self.columns > 1 << 20
        while is_large and self.rows >= 2 * blocks * _LEAST_BLOCK_ROWS:
            if (units := self.batches * panels * blocks) >= _ENOUGH_UNITS * (1 + units % 2):
                break
            blocks *= 2
        return -(-self.rows // (blocks * step)) * step

    def emit(self) -> list[Launch]:
        kernel, code, lanes = self.kernel, self.code, self.lanes
        vectors = self._panel_vectors()
        step = self._step(vectors)
        width = vectors * lanes
        panels = -(-self.columns // width)
        block_rows = self._block_rows(step, panels)
        blocks = -(-self.rows // block_rows)
        tile = code.allocate(self.element, block_rows * width)
        pitch = width + lanes * self.packs_past_rows
        packed = code.allocate(self.element, (min(self.depth, self.most_stretch) + lanes) * pitch)
        with code.loop(kernel.begin, kernel.end) as unit:
            batch = unit // (blocks * panels) if self.batches > 1 else 0
            top = unit // panels % blocks * block_rows if blocks > 1 else 0
            first = unit % panels * width if panels > 1 else 0
            height = code.least(self.rows - top, block_rows)
            used = code.least(self.columns - first, width) if self.columns % width else width
            with (
                self.stretches(batch, Panel(packed, pitch, first, used, width)) as stretch,
                code.loop(0, height, step) as row,
            ):
                rows = code.least(height - row, step) if self.rows % step else step
                index, sums = batch * self.rows + top + row, tile + row * width
                for strided in self._streamed():
                    with code.when(stretch.is_last), code.loop(0, rows) as each:
                        self._prefetch(strided, index + each, first, width)
                left = stretch.left + (top + row) * self.left_strides[0]
                multiply = self._micro_kernel(stretch, vectors, rows, used)
                addresses = left.address, stretch.right.address, sums.address
                is_first = stretch.is_first.cast("zext", "i64")
                code.call(VOID, multiply, *addresses, stretch.depth, is_first)
                with code.when(stretch.is_last), code.loop(0, rows) as each:
                    self._finish(index + each, sums + (each * width - first), first, used, width)
        outputs = self.batches * self.rows * -(-self.columns // lanes)
        cycles = outputs * (self.depth + kernel.cycles_per_vector)
        return [kernel.finish("product", self.batches * blocks * panels, cycles)]

    def _micro_kernel(self, stretch: Stretch, vectors: int, rows: Index, used: Index) -> Register:
        """The last rows and the last panel may need smaller ones."""
        code, vector, step = self.code, Type(self.element.element, self.lanes), self._step(vectors)
        strides = self.left_strides, stretch.right_pitch, vectors * self.lanes

        def of_size(rows: int, columns: int) -> Register:
            unrolled = 1 if (rows, columns) != (step, vectors) else 2 if rows * columns > 12 else 4
            micro = _Micro(vector, rows, columns, *strides, unrolled)
            return code.symbol(_define_micro_kernel(code.module, micro))

        def of_height(rows: int) -> Register:
            if narrow := -(-self.columns // self.lanes) % vectors:
                is_narrow = used < vectors * self.lanes
                return is_narrow.select(of_size(rows, narrow), of_size(rows, vectors))
            return of_size(rows, vectors)

        if self.rows < step or self.rows % step == 0:
            return of_height(min(self.rows, step))
        return (rows < step).select(of_height(self.rows % step), of_height(step))

    def _streamed(self) -> list[Strided]:
        """The large tensors that the fused ops read, row by row."""
        return [
            strided
            for strided in self.kernel.inputs.values()
            if strided.shape == self.domain
            and prod(self.domain) >= _WORTH_PREFETCHING
            and strided.runs(self.split) == [(self.columns, 1)]
        ]

    def _prefetch(self, strided: Strided, row: Index, first: Index, width: int) -> None:
        start = strided.start + offset_of(row, strided.runs(0, self.split))
        for column in range(0, width, _LINE_BITS // strided.start.element.bits):
            (start + (first + column)).prefetch()

    def _finish(self, row: Index, sums: Pointer, first: Index, used: Index, width: int) -> None:
        kernel = self.kernel
        if width % (2 * self.lanes) == 0:
            kernel.lanes = self.lanes * (2 if self.columns % (2 * self.lanes) == 0 else 1)
        result = Row(kernel, self.domain, self.split, row)

        def body(column: Index, mask: Register | None) -> None:
            result.at(column, mask).finish_anchor((sums + column).load(kernel.lanes))

        if self.columns % width:
            kernel.each_vector(first, first + used, self.columns, body)
        else:
            with self.code.loop(0, width, kernel.lanes) as column:
                body(first + column, None)

    def pack_rows(
        self, panel: Panel, source: Pointer, strides: tuple[int, int], depth: Index
    ) -> None:
        """From a matrix with these strides, where `source` is the panel's first element."""
        code, lanes = self.code, self.lanes
        if strides[0] == 1 and strides[1] not in (0, 1):
            transpose = _define_transpose(code.module, Type(self.element.element, lanes))
            with code.loop(0, panel.width, lanes) as column, code.loop(0, depth, lanes) as k:
                target = (panel.start + (k * panel.pitch + column)).address
                block = (source + (column * strides[1] + k)).address
                sizes = code.least(panel.width - column, lanes), code.least(depth - k, lanes)
                code.call(VOID, transpose, target, panel.pitch, block, strides[1], *sizes)
            return
        columns = range(0, panel.most_width, lanes)
        is_whole = self.columns % panel.most_width == 0
        masks = [None if is_whole else code.first_lanes(lanes, panel.width - at) for at in columns]
        with code.loop(0, depth) as k:
            row, runs = source + k * strides[0], [(self.columns, strides[1])]
            for column, mask in zip(columns, masks):
                loaded = load_vector(row, runs, column, lanes, mask)
                if strides[1] == 1 and self.columns > panel.most_width:
                    (row + (column + panel.most_width)).prefetch()  # For the next panel.
                (panel.start + (k * panel.pitch + column)).store(loaded)


class Matmul(Product):
    def __init__(self, kernel: Kernel, op: TableOp) -> None:
        super().__init__(kernel, op)
        *batch, self.rows, self.columns = self.domain
        self._left, self._right = (
            _as_batch(kernel.strided(value), tuple(batch), op.argument(flag))
            for value, flag in zip(op.operands, ("transpose_x", "transpose_y"))
        )
        self.batches, self.depth, self.split = prod(batch), self._left.shape[-1], len(batch) + 1
        self.left_strides = self._left.strides[-2], self._left.strides[-1]
        if not any(self._right.strides[:-2]) and len(runs := self._left.runs(0, -1)) == 1:
            self.batches, self.rows = 1, self.batches * self.rows
            self.left_strides = runs[0][1], self._left.strides[-1]

    @contextmanager
    def stretches(self, batch: Index, panel: Panel) -> Iterator[Stretch]:
        left, right = (
            side.start + offset_of(batch, side.runs(0, -2)) for side in (self._left, self._right)
        )
        down, across = self._right.strides[-2:]
        length = even_share(self.depth, STRETCH, self.lanes)
        with self.code.loop(0, self.depth, length) as k:
            depth = self.code.least(self.depth - k, length)
            source = right + (k * down + panel.first * across)
            if across == 1 and self.rows <= _FEW_ROWS and self.columns % self.lanes == 0:
                packed = source, down
            else:
                self.pack_rows(panel, source, (down, across), depth)
                packed = panel.start, panel.pitch
            ends = self.ends(k, length, self.depth)
            yield Stretch(left + k * self.left_strides[1], *packed, depth, *ends)


def even_share(total: int, most: int, multiple: int = 1) -> int:
    """A length that cuts `total` into the fewest parts, and leaves no short last one."""
    parts = -(-total // most)
    return min(-(-total // (parts * multiple)) * multiple, total)


def _as_batch(matrix: Strided, batch: tuple[int, ...], transposed: bool) -> Strided:
    start, shape, strides = matrix.broadcast((*batch, *matrix.shape[-2:]))
    if transposed:
        shape, strides = ((*each[:-2], each[-1], each[-2]) for each in (shape, strides))
    return Strided(start, shape, strides)


class _Micro(NamedTuple):
    """A micro-kernel's sizes. The strides are part of its code, which saves it most addressing."""

    vector: Type
    rows: int
    vectors: int
    left_strides: tuple[int, int]
    right_pitch: int
    tile_pitch: int
    unrolled: int


def _define_micro_kernel(module: Module, micro: _Micro) -> str:
    """Adds a product to a tile, or for a first stretch stores it. The sums stay in registers."""
    if micro in module.shared:
        return module.shared[micro]
    vector, rows, vectors, (down, across), right_pitch, tile_pitch, *_ = micro
    code = Function(module, (POINTER, POINTER, POINTER, I64, I64))
    *addresses, depth, is_first = code.parameters
    left, right, tile = (Pointer(each, Type(vector.element)) for each in addresses)
    lanes = vector.lanes
    sums = [[Variable(code.constant(vector, 0)) for _ in range(vectors)] for _ in range(rows)]

    def steps(k: Index, count: int) -> None:
        column, line = left + k * across, right + k * right_pitch
        for step in range(count):
            factors = [
                (line + (step * right_pitch + i * lanes)).load(lanes) for i in range(vectors)
            ]
            for row, totals in enumerate(sums):
                number = (column + (row * down + step * across)).load().splat(lanes)
                for factor, total in zip(factors, totals):
                    total.set(number.apply("fmuladd", factor, total.get()))

    whole = depth - depth % micro.unrolled
    with code.loop(0, whole, micro.unrolled) as k:
        steps(k, micro.unrolled)
    if micro.unrolled > 1:
        with code.loop(whole, depth) as k:
            steps(k, 1)
    places = [
        (tile + tile_pitch * row + index * lanes, total)
        for row, totals in enumerate(sums)
        for index, total in enumerate(totals)
    ]
    with code.when(is_first.equals(0)):
        for place, total in places:
            total.set(total.get() + place.load(lanes))
    for place, total in places:
        place.store(total.get())
    return module.shared.setdefault(micro, module.define(code, "multiply"))


def _define_transpose(module: Module, vector: Type) -> str:
    """Transposes up to a square of vectors by perfect shuffles. It writes the whole square."""
    if (key := ("transpose", vector)) in module.shared:
        return module.shared[key]
    code = Function(module, (POINTER, I64, POINTER, I64, I64, I64))
    target, target_pitch, source, source_pitch, height, width = code.parameters
    target, source = (Pointer(each, Type(vector.element)) for each in (target, source))
    lanes, half = vector.lanes, vector.lanes // 2
    mask = code.first_lanes(lanes, width)
    starts = (source + code.least(height - 1, row) * source_pitch for row in range(lanes))
    rows = [start.load(lanes, mask) for start in starts]
    low = [lane // 2 + lane % 2 * lanes for lane in range(lanes)]
    for _ in range(lanes.bit_length() - 1):
        rows = [
            rows[index].shuffle([lane + offset for lane in low], rows[index + half])
            for index in range(half)
            for offset in (0, half)
        ]
    for index, row in enumerate(rows):
        (target + target_pitch * index).store(row)
    return module.shared.setdefault(key, module.define(code, "transpose"))
