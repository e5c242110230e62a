"""Matrix products, with the elementwise ops that follow them.

A unit of work is a block of rows by a group of panels, each a few vectors wide. For each stretch
of the inner axis, the group's panels of the right side are packed, and a micro-kernel adds their
products with a few rows at a time to a tile.
The left side is read one number at a time,
so weights need no preparation; it is copied only if it would not stay in the cache as it lies.
Each stretch is summed from zero, which keeps long sums accurate. In the last stretch the fused ops
finish each few rows at once, so that their stores drain while the next rows are multiplied.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from math import gcd, prod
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
from .machine import LINE_BITS
from .micro_kernels import MicroKernel, define_micro_kernel, define_transpose
from .subnormals import without_subnormals

STRETCH, _STREAMED_STRETCH = 256, 16
"""Of the inner axis."""
_LEAST_BLOCK_ROWS, _MOST_BLOCK_ROWS = 48, 512
_GROUP_BYTES, _MOST_GROUP_COLUMNS = 1 << 18, 256
"""A group's panels stay in the second-level cache."""
_CACHED, _LEAST_GROUP = 1 << 19, 4
"""A transposed left side with more elements is copied, if so many panels read the copy."""
_LINES_AHEAD = 4
_MOST_STEP = 8
_ENOUGH_UNITS, _WORTH_SHARING = 8, 1 << 18
_SUMS_IN_FLIGHT = 8
"""Two multiply-adds start in a cycle, and each takes four."""
_WORTH_PREFETCHING = 1 << 15
_FAR_BYTES = 1 << 22
_FEW_ROWS, _NEAR_BYTES = 16, 1 << 15
"""For so few rows, or so small a right side, packing a panel costs more than it saves."""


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


class _Blocking(NamedTuple):
    step: int
    """The rows of a micro-kernel."""
    height: int
    most_height: int
    """The rows of a block, and a bound on them that is no symbol."""
    width: int
    group: int
    """The columns of a panel, and the panels of a group."""


class _Matrix(NamedTuple):
    start: Pointer
    strides: tuple[int, int]
    pitch: int
    """A step's rows begin at its first row's number times this."""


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
    groups_panels = False
    reads_in_place = False
    """Whether the right side needs no packing. `Stretch.pack` then only finds a panel."""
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

    def _blocking(self, step: int, width: int) -> _Blocking:
        """Threads need enough units to share."""
        panels, rows, depth = -(-self.columns // width), hint(self.rows), hint(self.depth)
        column_bytes = self.element.bits // 8 * width
        most = _GROUP_BYTES // (min(depth, self.most_stretch) * column_bytes)
        most = max(min(most, _MOST_GROUP_COLUMNS // width, hint(panels)), 1)
        group = even_share(panels, most) if self.groups_panels else 1
        blocks = -(-self.rows // _MOST_BLOCK_ROWS)
        if has_symbols((self.rows, self.depth, self.columns, self.batches)):
            most_blocks = hint(self.batches) * max(rows // _LEAST_BLOCK_ROWS, 1)
            while group > 1 and most_blocks * -(-hint(panels) // group) < _ENOUGH_UNITS:
                group = -(-group // 2)
            wanted = -(-2 * _ENOUGH_UNITS // (self.batches * -(-panels // group)))
            blocks = larger(blocks, smaller(wanted, self.rows // _LEAST_BLOCK_ROWS))
        else:
            while (
                self.kernel.has_threads and self.rows * self.depth * self.columns > _WORTH_SHARING
            ):
                units = self.batches * -(-panels // group) * blocks
                if units >= _ENOUGH_UNITS * (1 + units % 2):
                    break
                # A unit packs its columns and reads its rows, so its longer side is cut.
                is_tall = group == 1 or rows // blocks > 2 * group * width
                if is_tall and rows >= 2 * blocks * _LEAST_BLOCK_ROWS:
                    blocks *= 2
                elif group > 1:
                    group = -(-group // 2)
                else:
                    break
        height = -(-self.rows // (blocks * step)) * step
        most_height = _MOST_BLOCK_ROWS + _MOST_STEP if is_symbolic(height) else height
        return _Blocking(step, height, most_height, width, group)

    def _panel_size(self, width: int) -> int:
        depth = self.most_stretch if is_symbolic(self.depth) else min(self.depth, self.most_stretch)
        return (depth + self.lanes) * (width + self.lanes * self.packs_past_rows)

    def _panel(self, group: Pointer, start: Index, offset: Index, width: int) -> Panel:
        """Its room among those of a group whose columns begin at `start`."""
        place, first = group + offset // width * self._panel_size(width), start + offset
        pitch = width + self.lanes * self.packs_past_rows
        return Panel(place, pitch, first, self._columns_from(first, width), width)

    def _columns_from(self, first: Index, most: int) -> Index:
        return most if divides(most, self.columns) else self.code.least(self.columns - first, most)

    def emit(self) -> list[Launch]:
        kernel, code, vectors = self.kernel, self.code, self._panel_vectors()
        step, _, _, width, group = cuts = self._blocking(self._step(vectors), vectors * self.lanes)
        blocks, groups = -(-self.rows // cuts.height), -(-self.columns // (pitch := group * width))
        keeps_sums = not same(smaller(self.depth, self.most_stretch), self.depth)
        tiles = kernel.allocate(self.element, (cuts.most_height if keeps_sums else step) * pitch)
        packed = kernel.allocate(self.element, self._panel_size(width) * group)
        with code.loop(kernel.begin, kernel.end) as unit:
            batch = 0 if same(self.batches, 1) else unit // (blocks * groups)
            top = 0 if same(blocks, 1) else unit // groups % blocks * cuts.height
            start = 0 if same(groups, 1) else unit % groups * pitch
            height = code.least(self.rows - top, cuts.height)
            span = self._columns_from(start, pitch)
            reach = span if group > 1 else 1  # A loop of one trip is not written.
            with self.stretches(batch) as stretch:
                # 1. Bring both sides into the cache, in the order in which they are read.
                down, _ = self.left_strides
                left = _Matrix(stretch.left + top * down, self.left_strides, down)
                if group >= _LEAST_GROUP and self._is_scattered:
                    left = self._copied(left, height, cuts, stretch.depth)
                if not self.reads_in_place:
                    with code.loop(0, reach, width) as offset:
                        stretch.pack(self._panel(packed, start, offset, width))
                # 2. A few rows at a time go through all panels, and are then finished.
                with code.loop(0, height, step) as row:
                    rows = step if divides(step, self.rows) else code.least(height - row, step)
                    index = batch * self.rows + top + row
                    sums = tiles + row * pitch if keeps_sums else tiles
                    with without_subnormals(code), code.loop(0, reach, width) as offset:
                        panel = self._panel(packed, start, offset, width)
                        panel = stretch.pack(panel) if self.reads_in_place else panel
                        with code.when(stretch.is_last):
                            self._prefetch_streams(index, rows, panel)
                        if group > 1 and same(left.strides[1], 1) and self._has_large_left:
                            self._prefetch_rows(left, row + step, offset // width, cuts)
                        places = left.start + row * left.pitch, panel.start, sums + offset
                        multiply = self._micro_kernel(left, panel, rows, pitch)
                        is_first = stretch.is_first.cast("zext", "i64")
                        numbers = stretch.depth, is_first, rows, *left.strides
                        code.call(VOID, multiply, *(x.address for x in places), *numbers)
                    with code.when(stretch.is_last), code.loop(0, rows) as each:
                        line = sums + (each * pitch - start)
                        self._finish(index + each, line, start, span, pitch)
        outputs = self.batches * self.rows * -(-self.columns // self.lanes)
        cycles = outputs * (self.depth + kernel.cycles_per_vector)
        return [kernel.finish("product", self.batches * blocks * groups, cycles)]

    @property
    def _has_large_left(self) -> bool:
        return hint(self.batches * self.rows * self.depth) >= _WORTH_PREFETCHING

    @property
    def _is_scattered(self) -> bool:
        return same(self.left_strides[0], 1) and hint(self.depth * self.left_strides[1]) > _CACHED

    def _copied(self, left: _Matrix, height: Index, cuts: _Blocking, depth: Index) -> _Matrix:
        """A transposed left side, with each step's rows lying together."""
        code, stride, step = self.code, left.strides[1], cuts.step
        pitch = -(-(self.most_stretch + 2) * _MOST_STEP // step)
        copy = self.kernel.allocate(self.element, (cuts.most_height + step) * pitch)
        whole = code.index(height - (_MOST_STEP - step)).apply("smax", 0) // step * step
        with code.loop(0, depth) as k:
            source, target = left.start + k * stride, copy + k * _MOST_STEP
            with code.loop(0, whole, step) as at:
                (target + at * pitch).store((source + at).load(_MOST_STEP))
                (source + (at + _LINES_AHEAD * stride)).prefetch()
            with code.loop(whole, height, step) as at:
                mask = code.first_lanes(_MOST_STEP, height - at)
                (target + at * pitch).store((source + at).load(_MOST_STEP, mask))
        return _Matrix(copy, (1, _MOST_STEP), pitch)

    def _prefetch_rows(self, left: _Matrix, top: Index, part: Index, cuts: _Blocking) -> None:
        """Each panel of a group fetches a part of the next rows."""
        line = LINE_BITS // self.element.bits
        share = -(-min(hint(self.depth), self.most_stretch) // (line * cuts.group)) * line
        with self.code.loop(0, cuts.step) as row:
            for at in range(0, share, line):
                (left.start + ((top + row) * left.pitch + part * share + at)).prefetch()

    def _prefetch_streams(self, top: Index, rows: Index, panel: Panel) -> None:
        with self.code.loop(0, rows) as row:
            for strided in self._streamed():
                start = strided.start + offset_of(top + row, strided.runs(0, self.split))
                for at in range(0, panel.most_width, LINE_BITS // strided.start.element.bits):
                    (start + (panel.first + at)).prefetch()

    def _micro_kernel(self, left: _Matrix, panel: Panel, rows: Index, tile_pitch: int) -> Register:
        """The last rows and the last panel may need smaller ones."""
        code, vector = self.code, Type(self.element.element, self.lanes)
        step = self._step(vectors := panel.most_width // self.lanes)

        down, across = (None if is_symbolic(each) else each for each in left.strides)

        def of_size(rows: int | None, columns: int) -> Register:
            is_whole = (rows, columns) == (step, vectors)
            unrolled = 1 if not is_whole else 2 if step * columns > 12 else 4
            strides = (down, across), panel.pitch, tile_pitch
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
        """The large tensors that the fused ops read or write, row by row."""
        return [
            strided
            for strided in (*self.kernel.inputs.values(), *self.kernel.outputs.values())
            if same(strided.shape, self.domain)
            and hint(prod(self.domain)) >= _WORTH_PREFETCHING
            and same(strided.runs(self.split), [(self.columns, 1)])
        ]

    def _finish(self, row: Index, sums: Pointer, first: Index, used: Index, width: int) -> None:
        kernel = self.kernel
        # A long chain of arithmetic waits on itself, so it takes several registers at a time.
        most = 4 if kernel.has_long_chain else 2
        kernel.lanes = self.lanes * gcd(width // self.lanes, most)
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
                with code.loop(lanes, 2 * lanes) as ahead:
                    (source + ((column + ahead) * strides[1] + k)).prefetch()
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
    groups_panels = True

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
        down, across = self._right.strides[-2:]
        is_dense = same(across, 1) and divides(self.lanes, self.columns) and not is_symbolic(down)
        spanned = hint(self.depth * down) * self.element.bits // 8
        self.reads_in_place = is_dense and (spanned <= _NEAR_BYTES or hint(self.rows) <= _FEW_ROWS)
        self._is_streamed = self.reads_in_place and spanned >= _FAR_BYTES
        if self._is_streamed:  # Memory serves a few long rows faster than many short ones.
            self.most_stretch = _STREAMED_STRETCH

    @contextmanager
    def stretches(self, batch: Index) -> Iterator[Stretch]:
        left, right = (
            side.start + offset_of(batch, side.runs(0, -2)) for side in (self._left, self._right)
        )
        down, across = self._right.strides[-2:]
        length = even_share(self.depth, self.most_stretch, self.lanes)
        with self.code.loop(0, self.depth, length) as k:
            depth = self.code.least(self.depth - k, length)

            def pack(panel: Panel) -> Panel:
                source = right + (k * down + panel.first * across)
                if self._is_streamed:
                    with self.code.loop(length, 2 * length) as ahead:
                        for at in range(0, panel.most_width, LINE_BITS // self.element.bits):
                            (source + (ahead * down + at)).prefetch()
                if self.reads_in_place:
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
