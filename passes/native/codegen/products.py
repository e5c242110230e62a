"""Matrix products, with the elementwise ops that follow them.

A unit of work is a block of rows by a group of panels, each a few vectors wide. For each stretch
of the inner axis, each panel of the right side is packed, and a micro-kernel adds its product with
a few rows at a time to a tile that stays in the cache. The left side is read one number at a time,
so weights need no preparation; it is copied only if it would not stay in the cache as it lies.
Each stretch is summed from zero, which keeps long sums accurate. In the last stretch the fused ops
finish each few rows at once, so that their stores drain while the next rows are multiplied.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from math import prod
from typing import NamedTuple

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import divides, has_symbols, hint, is_symbolic, larger, same, smaller

from ..tensors import dtype_of, shape_of
from .code import (
    VOID,
    Index,
    Pointer,
    Register,
    Type,
    stored_type,
)
from .kernel import Kernel, Launch, Row, Strided, load_vector, offset_of, varies
from .micro_kernels import MicroKernel, define_micro_kernel, define_transpose
from .subnormals import without_subnormals

STRETCH = 256
"""Of the inner axis."""
_MOST_BLOCK_ROWS = 256
_CACHED = 1 << 19
"""A transposed left side with more elements is copied, once for a group of panels."""
_LEAST_GROUP, _MOST_GROUP_COLUMNS = 4, 128
_LINES_AHEAD = 4
_LEAST_BLOCK_ROWS = 48
_MOST_STEP = 8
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
    depth: Index
    is_first: Register
    is_last: Register
    pack: Callable[[Panel], Panel]
    """Fills a panel, or gives one that needs no filling."""


class _Matrix(NamedTuple):
    start: Pointer
    strides: tuple[int, int]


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

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        self.kernel, self.code = kernel, kernel.code
        self.domain = shape_of(op.results[0])
        self.element = stored_type(dtype_of(op.results[0]))
        kernel.lanes = self.lanes = kernel.machine.vector_bytes * 8 // self.element.bits

    @abstractmethod
    def stretches(self, batch: Index) -> AbstractContextManager[Stretch]:
        """A loop over the inner axis."""

    def ends(self, position: Index, length: int, total: int) -> tuple[Register, Register]:
        """Whether a stretch is the first, and whether it is the last."""
        return self.code.index(position).equals(0), self.code.index(position) >= total - length

    def _panel_vectors(self) -> int:
        """As wide as the registers allow, or one less if that leaves no narrow last panel."""
        vectors = -(-self.columns // self.lanes)
        most = 4 if self.kernel.machine.vector_registers == 32 else 2
        if is_symbolic(vectors):
            return most
        if vectors <= most:
            return vectors
        return 3 if most == 4 and vectors < 24 and vectors % 4 and vectors % 3 != 1 else most

    def _step(self, vectors: int) -> int:
        """The rows of a micro-kernel. One with few sums waits on them, so leave no such rest."""
        most = 6 if vectors == 4 or self.kernel.machine.vector_registers < 32 else _MOST_STEP
        if is_symbolic(self.rows):
            return most

        def cost(rows: int) -> int:
            return max(rows * vectors, _SUMS_IN_FLIGHT) + 1 if rows else 0

        steps = range(most, 3, -1)
        return min(steps, key=lambda step: self.rows // step * cost(step) + cost(self.rows % step))

    def _blocking(self, step: int, width: int) -> tuple[int, int]:
        """The rows in a block and the panels in a group. Threads need enough units to share."""
        panels = -(-self.columns // width)
        spanned = hint(self.depth * self.left_strides[1])
        is_scattered = same(self.left_strides[0], 1) and spanned > _CACHED
        is_grouped = is_scattered and hint(panels) >= _LEAST_GROUP and hint(self.rows) > _FEW_ROWS
        group = even_share(panels, _MOST_GROUP_COLUMNS // width) if is_grouped else 1
        blocks = -(-self.rows // _MOST_BLOCK_ROWS)
        if has_symbols((self.rows, self.depth, self.columns, self.batches)):
            wanted = -(-2 * _ENOUGH_UNITS // (self.batches * -(-panels // group)))
            blocks = larger(blocks, smaller(wanted, self.rows // _LEAST_BLOCK_ROWS))
            return -(-self.rows // (blocks * step)) * step, group
        while self.rows * self.depth * self.columns > 1 << 20:
            units = self.batches * -(-panels // group) * blocks
            if units >= _ENOUGH_UNITS * (1 + units % 2):
                break
            if self.rows >= 2 * blocks * _LEAST_BLOCK_ROWS:
                blocks *= 2
            elif group > 1:
                group = -(-group // 2)
            else:
                break
        return -(-self.rows // (blocks * step)) * step, group

    def emit(self) -> list[Launch]:
        kernel, code, lanes = self.kernel, self.code, self.lanes
        vectors = self._panel_vectors()
        width = vectors * lanes
        block_rows, group = self._blocking(self._step(vectors), width)
        blocks, groups = -(-self.rows // block_rows), -(-self.columns // (group * width))
        keeps_sums = group > 1 and not same(smaller(self.depth, self.most_stretch), self.depth)
        most_rows = _MOST_BLOCK_ROWS + _MOST_STEP if is_symbolic(block_rows) else block_rows
        tiles = kernel.allocate(self.element, most_rows * width * (group if keeps_sums else 1))
        pitch = width + lanes * self.packs_past_rows
        packed = kernel.allocate(self.element, (self.most_stretch + lanes) * pitch)
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            batch = 0 if same(self.batches, 1) else unit // (blocks * groups)
            top = 0 if same(blocks, 1) else unit // groups % blocks * block_rows
            start = 0 if same(groups, 1) else unit % groups * (group * width)
            height = code.least(self.rows - top, block_rows)
            span = code.least(self.columns - start, group * width) if group > 1 else 1
            with self.stretches(batch) as stretch:
                left = _Matrix(stretch.left + top * self.left_strides[0], self.left_strides)
                if group >= _LEAST_GROUP:
                    left = self._copied(left, height, most_rows, stretch.depth)
                with code.loop(0, span, width) as offset:
                    first = start + offset
                    used = (
                        width
                        if divides(width, self.columns)
                        else code.least(self.columns - first, width)
                    )
                    panel = stretch.pack(Panel(packed, pitch, first, used, width))
                    tile = tiles + offset * most_rows if keeps_sums else tiles
                    self._multiply(stretch, left, panel, tile, batch * self.rows + top, height)
        outputs = self.batches * self.rows * -(-self.columns // lanes)
        cycles = outputs * (self.depth + kernel.cycles_per_vector)
        return [kernel.finish("product", self.batches * blocks * groups, cycles)]

    def _copied(self, left: _Matrix, height: Index, most_height: int, depth: Index) -> _Matrix:
        """With its lines an odd number of cache lines apart, so that none evicts another."""
        code, lanes, stride = self.code, self.lanes, left.strides[1]
        line = _LINE_BITS // self.element.bits
        pitch = (-(-most_height // line) | 1) * line
        copy = self.kernel.allocate(self.element, self.most_stretch * pitch)
        with code.loop(0, depth) as k:
            source, target = left.start + k * stride, copy + k * pitch
            with code.loop(0, whole := height - height % lanes, lanes) as at:
                (target + at).store((source + at).load(lanes))
                (source + (at + _LINES_AHEAD * stride)).prefetch()
            with code.when(code.index(whole) < height):
                mask = code.first_lanes(lanes, height - whole)
                (target + whole).store((source + whole).load(lanes, mask))
        return _Matrix(copy, (1, pitch))

    def _multiply(
        self,
        stretch: Stretch,
        left: _Matrix,
        panel: Panel,
        tile: Pointer,
        top: Index,
        height: Index,
    ) -> None:
        code, width = self.code, panel.most_width
        step = self._step(width // self.lanes)
        with code.loop(0, height, step) as row:
            rows = step if divides(step, self.rows) else code.least(height - row, step)
            index, sums = top + row, tile + row * width
            for strided in self._streamed():
                with code.when(stretch.is_last), code.loop(0, rows) as each:
                    self._prefetch(strided, index + each, panel.first, width)
            places = left.start + row * left.strides[0], panel.start, sums
            multiply = self._micro_kernel(left, panel, rows)
            is_first = stretch.is_first.cast("zext", "i64")
            numbers = stretch.depth, is_first, rows, *left.strides
            code.call(VOID, multiply, *(x.address for x in places), *numbers)
            with code.when(stretch.is_last), code.loop(0, rows) as each:
                self._finish(index + each, sums + (each * width - panel.first), panel)

    def _micro_kernel(self, left: _Matrix, panel: Panel, rows: Index) -> Register:
        """The last rows and the last panel may need smaller ones."""
        code, vector = self.code, Type(self.element.element, self.lanes)
        step = self._step(vectors := panel.most_width // self.lanes)

        down, across = (None if is_symbolic(each) else each for each in left.strides)

        def of_size(rows: int | None, columns: int) -> Register:
            is_whole = (rows, columns) == (step, vectors)
            unrolled = 1 if not is_whole else 2 if step * columns > 12 else 4
            strides = (down, across), panel.pitch, panel.most_width
            micro = MicroKernel(vector, rows or step, columns, *strides, unrolled, rows is None)
            return code.symbol(define_micro_kernel(code.module, micro))

        def of_height(rows: int | None) -> Register:
            if not is_symbolic(narrow := -(-self.columns // self.lanes) % vectors) and narrow:
                is_narrow = code.index(panel.width) < panel.most_width
                return is_narrow.select(of_size(rows, narrow), of_size(rows, vectors))
            return of_size(rows, vectors)

        if is_symbolic(self.rows):
            return (code.index(rows) < step).select(of_height(None), of_height(step))
        if self.rows < step or self.rows % step == 0:
            return of_height(min(self.rows, step))
        return (rows < step).select(of_height(self.rows % step), of_height(step))

    def _streamed(self) -> list[Strided]:
        """The large tensors that the fused ops read, row by row."""
        return [
            strided
            for strided in self.kernel.inputs.values()
            if same(strided.shape, self.domain)
            and hint(prod(self.domain)) >= _WORTH_PREFETCHING
            and same(strided.runs(self.split), [(self.columns, 1)])
        ]

    def _prefetch(self, strided: Strided, row: Index, first: Index, width: int) -> None:
        start = strided.start + offset_of(row, strided.runs(0, self.split))
        for column in range(0, width, _LINE_BITS // strided.start.element.bits):
            (start + (first + column)).prefetch()

    def _finish(self, row: Index, sums: Pointer, panel: Panel) -> None:
        kernel, (_, _, first, used, width) = self.kernel, panel
        kernel.lanes = self.lanes * (1 if width % (2 * self.lanes) else 2)
        result = Row(kernel, self.domain, self.split, row)

        def body(column: Index, mask: Register | None) -> None:
            result.at(column, mask).finish_anchor((sums + column).load(kernel.lanes))

        if not divides(width, self.columns):
            kernel.each_vector(first, first + used, self.columns, body)
        else:
            with self.code.loop(0, width, kernel.lanes) as column:
                body(first + column, None)

    def pack_rows(
        self, panel: Panel, source: Pointer, strides: tuple[int, int], depth: Index
    ) -> Panel:
        """From a matrix with these strides, where `source` is the panel's first element."""
        code, lanes = self.code, self.lanes
        if same(strides[0], 1) and not (same(strides[1], 0) or same(strides[1], 1)):
            transpose = define_transpose(code.module, Type(self.element.element, lanes))
            with code.loop(0, panel.width, lanes) as column, code.loop(0, depth, lanes) as k:
                target = (panel.start + (k * panel.pitch + column)).address
                block = (source + (column * strides[1] + k)).address
                sizes = code.least(panel.width - column, lanes), code.least(depth - k, lanes)
                code.call(VOID, transpose, target, panel.pitch, block, strides[1], *sizes)
            return panel
        columns = range(0, panel.most_width, lanes)
        is_whole = divides(panel.most_width, self.columns)
        masks = [None if is_whole else code.first_lanes(lanes, panel.width - at) for at in columns]
        with code.loop(0, depth) as k:
            row, runs = source + k * strides[0], [(self.columns, strides[1])]
            for column, mask in zip(columns, masks):
                loaded = load_vector(row, runs, column, lanes, mask)
                if same(strides[1], 1) and hint(self.columns) > panel.most_width:
                    (row + (column + panel.most_width)).prefetch()  # For the next panel.
                (panel.start + (k * panel.pitch + column)).store(loaded)
        return panel


class Matmul(Product):
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        *batch, self.rows, self.columns = self.domain
        self._left, self._right = (
            _as_batch(kernel.strided(value), tuple(batch), op.argument(flag))
            for value, flag in zip(op.operands, ("transpose_x", "transpose_y"))
        )
        self.batches, self.depth, self.split = prod(batch), self._left.shape[-1], len(batch) + 1
        self.left_strides = self._left.strides[-2], self._left.strides[-1]
        if not varies(self._right.runs(0, -2)) and len(runs := self._left.runs(0, -1)) == 1:
            self.batches, self.rows = 1, self.batches * self.rows
            self.left_strides = runs[0][1], self._left.strides[-1]

    @contextmanager
    def stretches(self, batch: Index) -> Iterator[Stretch]:
        left, right = (
            side.start + offset_of(batch, side.runs(0, -2)) for side in (self._left, self._right)
        )
        down, across = self._right.strides[-2:]
        length = even_share(self.depth, STRETCH, self.lanes)
        with self.code.loop(0, self.depth, length) as k:
            depth = self.code.least(self.depth - k, length)

            def pack(panel: Panel) -> Panel:
                source = right + (k * down + panel.first * across)
                is_dense = same(across, 1) and divides(self.lanes, self.columns)
                if is_dense and hint(self.rows) <= _FEW_ROWS and not is_symbolic(down):
                    return panel._replace(start=source, pitch=down)
                return self.pack_rows(panel, source, (down, across), depth)

            ends = self.ends(k, length, self.depth)
            yield Stretch(left + k * self.left_strides[1], depth, *ends, pack)


def even_share(total: int, most: int, multiple: int = 1) -> int:
    """A length that cuts `total` into the fewest parts, and leaves no short last one."""
    if is_symbolic(total):
        return most
    parts = -(-total // most)
    return min(-(-total // (parts * multiple)) * multiple, total)


def _as_batch(matrix: Strided, batch: tuple[int, ...], transposed: bool) -> Strided:
    start, shape, strides = matrix.broadcast((*batch, *matrix.shape[-2:]))
    if transposed:
        shape, strides = ((*each[:-2], each[-1], each[-2]) for each in (shape, strides))
    return Strided(start, shape, strides)
