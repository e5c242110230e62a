"""Attention and its adjoint, in memory that is linear in the length.

The forward keeps a running peak and total for each query, and rescales what it has summed when the
peak rises. The adjoint computes each tile's weights again from the final peak and total. Both
skip the tiles that a mask hides. `score_tiles.py` tells how a tile is laid out.
"""

from __future__ import annotations

from typing import NamedTuple

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import hint

from .approximations import exp_below_zero
from .code import I8, VOID, Index, Pointer, Register, Variable
from .kernel import Kernel, Launch, Strided, load_vector
from .score_tiles import KEYS, Matrix, ScoreTiles, Tile
from .subnormals import without_subnormals

_ENOUGH_UNITS = 8


class _Panels(NamedTuple):
    """A matrix for each tile of a block's queries, with a lane for each of those."""

    whole: Matrix
    rows: int

    def at(self, offset: Index) -> Matrix:
        return self.whole._replace(start=self.whole.start + offset * self.rows)


class _Attention(ScoreTiles):
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self.key_rows = self.allocate(KEYS, self.features)
        self.value_rows = self.allocate(KEYS, self.value_features)
        self.query_rows = self.allocate(self.block, self.features)
        self.query_panels = self.panels(self.features)

    def panels(self, rows: int) -> _Panels:
        rows = -(-rows // self.lanes) * self.lanes
        return _Panels(self.allocate(rows * self.block // self.width, self.width), rows)

    def clear(self, start: Pointer, count: Index) -> None:
        size = count * (self.element.bits // 8)
        self.code.call(
            VOID, "llvm.memset", start.address, self.code.constant(I8, 0), size, "i1 false"
        )

    def pack(
        self, panels: _Panels, rows: Matrix, source: Strided, height: Index, factor: float = 1
    ) -> None:
        self.copy_in(rows, source, height, factor)
        with self.code.loop(0, height, self.width) as offset:
            size = self.width, source.shape[1]
            self.transpose(panels.at(offset), rows.at(offset), size, height - offset)

    def unpack(self, target: Strided, rows: Matrix, panels: _Panels, height: Index) -> None:
        with self.code.loop(0, height, self.width) as offset:
            size = target.shape[1], self.width
            self.transpose(rows.at(offset), panels.at(offset), size, target.shape[1])
        self.copy_out(target, rows, height)

    def scale_rows(self, panel: Matrix, rows: int, factor: Register | float) -> None:
        with self.code.loop(0, rows) as row:
            place = panel.at(row).start
            place.store(place.load(self.width) * factor)

    def load_keys(self, batch: Index, key: Index, end: Index) -> Index:
        """Tells how many there are."""
        count = self.code.least(end - key, KEYS)
        self.copy_in(self.key_rows, self.operand("k", batch, key), count)
        self.copy_in(self.value_rows, self.operand("v", batch, key), count)
        return count

    def result(self, number: int, batch: Index, row: Index = 0) -> Strided | None:
        """None if nothing uses it."""
        whole = self.kernel.outputs.get(self.op.results[number])
        return whole and self.part_of(whole, batch, row)


class Forward(_Attention):
    """A unit of work is a block of queries."""

    def emit(self) -> list[Launch]:
        kernel, code, width = self.kernel, self.code, self.width
        sums, rows = (
            self.panels(self.value_features),
            self.allocate(self.block, self.value_features),
        )
        peaks, totals = (kernel.allocate(self.element, self.block) for _ in range(2))
        scores = self.allocate(KEYS, width)
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            # Early and late blocks take turns, so that under a causal mask all tasks are as long.
            batch, turn = unit // self.blocks, unit % self.blocks
            number = (turn % 2).equals(0).select(turn // 2, self.blocks - 1 - turn // 2)
            height = code.least(self.queries - (top := number * self.block), self.block)
            queries = self.operand("q", batch, top)
            self.pack(self.query_panels, self.query_rows, queries, height, self.how.scale)
            self.clear(sums.whole.start, sums.rows * self.block)
            with code.loop(0, height, width) as offset:
                (peaks + offset).store(self.vector(self.lowest))
                (totals + offset).store(self.vector(0))
            with code.loop(0, end := self.keys_seen(top + height, 0, self.keys), KEYS) as key:
                count = self.load_keys(batch, key, end)
                with code.loop(0, height, width) as offset:
                    tile = self.tile_at(batch, top + offset, key, count)
                    peak, panel = (peaks + offset).load(width), self.query_panels.at(offset)
                    with self.scored(tile, scores, self.key_rows, panel, peak):
                        self._add(tile, scores, sums.at(offset), peaks + offset, totals + offset)
            with code.loop(0, height, width) as offset:
                share = 1 / (totals + offset).load(width)
                self.scale_rows(sums.at(offset), self.value_features, share)
            if out := self.result(0, batch, top):
                self.unpack(out, rows, sums, height)
            for number, statistics in enumerate((peaks, totals), 1):
                if result := self.result(number, batch, top):
                    code.copy(result.start, statistics, height * (self.element.bits // 8))
        return [kernel.finish("attention", self.batches * self.blocks, self.cycles(2))]

    def _add(self, tile: Tile, scores: Matrix, sums: Matrix, peak: Pointer, total: Pointer) -> None:
        code, width = self.code, self.width
        highest = Variable(before := peak.load(width))
        with code.loop(0, tile.height) as row:
            score = scores.at(row).start.load(width)
            highest.set((score > highest.get()).select(score, highest.get()))
        peak.store(after := highest.get())
        added, dropout = Variable(self.vector(0)), self.dropout(tile)

        def take(row: Index, odds: Register) -> None:
            added.set(added.get() + odds)
            scores.at(row).start.store(dropout(row)(odds))

        self.each_row_of_odds(tile, scores, after, take)
        total.store(total.load(width) * (shrinking := exp_below_zero(before - after)) + added.get())
        with code.when(before.differs(after).any()):
            self.scale_rows(sums, self.value_features, shrinking)
        size = self.value_features, tile.height, width
        self.multiply(sums, self.value_rows, scores, size, adds=True, turns_left=True)


class Adjoint(_Attention):
    """A unit of work is a head, and sums the gradients of all its keys and values.

    Where heads are few, each is shared out in parts, and a second function adds those up.
    """

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self._parts = min(-(-_ENOUGH_UNITS // hint(self.batches)), -(-hint(self.blocks) // 2))
        self._weights, self._of_scores = (self.allocate(KEYS, self.block) for _ in range(2))
        self._y_rows = self.allocate(self.block, self.value_features)
        self._y_panels, self._of_queries = map(self.panels, (self.value_features, self.features))
        self._peaks, self._shares, self._offsets = (
            kernel.allocate(self.element, self.block) for _ in range(3)
        )
        self._pitches = self.key_rows.pitch, self.value_rows.pitch
        self._rows_of_sums = self.keys + KEYS
        self._size_of_sums = self._rows_of_sums * sum(self._pitches)

    def _sums(self, start: Pointer) -> tuple[Matrix, Matrix]:
        """The gradients of the keys and of the values."""
        first, second = self._pitches
        return Matrix(start, first), Matrix(start + self._rows_of_sums * first, second)

    def _part(self, number: Index) -> Pointer:
        return self.kernel.scratch.to(self.element) + number * self._size_of_sums

    def emit(self) -> list[Launch]:
        kernel, code, parts = self.kernel, self.code, self._parts
        own = kernel.allocate(self.element, self._size_of_sums) if parts == 1 else None
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            batch, start = unit // parts, own or self._part(unit)
            self.clear(start, self._size_of_sums)
            with code.loop(unit % parts, self.blocks, parts) as number:
                self._block(batch, number * self.block, *self._sums(start))
            if own is not None:
                self._write_sums(batch, own)
        units = self.batches * parts
        scratch = 0 if own else units * self._size_of_sums * (self.element.bits // 8)
        launch = kernel.finish("attention_adjoint", units, self.cycles(5), scratch)
        if own is not None:
            return [launch]
        return [launch, Adjoint(Kernel(code.module, kernel.op), self.op).emit_total()]

    def emit_total(self) -> Launch:
        kernel, code, lanes = self.kernel, self.code, self.lanes
        with code.loop(kernel.begin, kernel.end) as batch:
            first = self._part(batch * self._parts)
            with code.loop(1, self._parts) as part, code.loop(0, self._size_of_sums, lanes) as at:
                other = self._part(batch * self._parts + part) + at
                (first + at).store((first + at).load(lanes) + other.load(lanes))
            self._write_sums(batch, first)
        cycles = self.batches * self._parts * self._size_of_sums // 2
        return kernel.finish("add_parts", self.batches, cycles)

    def _write_sums(self, batch: Index, start: Pointer) -> None:
        for number, sums in enumerate(self._sums(start), 1):
            if result := self.result(number, batch):
                self.copy_out(result, sums, self.keys)

    def _block(self, batch: Index, top: Index, of_keys: Matrix, of_values: Matrix) -> None:
        code, width = self.code, self.width
        height = code.least(self.queries - top, self.block)
        queries, y = (self.operand(name, batch, top) for name in ("q", "y"))
        self.pack(self.query_panels, self.query_rows, queries, height, self.how.scale)
        self.pack(self._y_panels, self._y_rows, y, height)
        self._load_statistics(batch, top, height)
        self.clear(self._of_queries.whole.start, self._of_queries.rows * self.block)
        if whole := self.result(3, batch):
            with code.loop(0, self.keys) as key:
                self.clear(whole.start + (key * self.queries + top), height)
        with code.loop(0, end := self.keys_seen(top + height, 0, self.keys), KEYS) as key:
            count = self.load_keys(batch, key, end)
            # 1. Each tile gives its weights, its scores' gradient, and its part of the queries'.
            first, last = Variable(code.index(height)), Variable(code.index(0))
            with code.loop(0, height, width) as offset:
                tile = self.tile_at(batch, top + offset, key, count)
                peak, panel = (self._peaks + offset).load(width), self.query_panels.at(offset)
                with self.scored(tile, self._weights.at(0, offset), self.key_rows, panel, peak):
                    self._pull_back(tile, offset, code.least(height - offset, width))
                    with code.loop(last.get().apply("smax", first.get()), offset, width) as gap:
                        self._clear_tile(gap, count)
                    first.set(first.get().apply("smin", offset))
                    last.set(code.index(offset + width))
            # 2. The tiles from the first that counted to the last give the keys' and the values'.
            with code.when((start := first.get()) < (stop := last.get())):
                depth = code.least(stop, height) - start

                def first_term(row: Index) -> Index:
                    return code.index(key + row - top - start).apply("smax", 0)

                for sums, tiles, rows, columns in (
                    (of_keys, self._of_scores, self.query_rows, self.features),
                    (of_values, self._weights, self._y_rows, self.value_features),
                ):
                    sides, size = (tiles.at(0, start), rows.at(start)), (count, depth, columns)
                    skip = first_term if self.how.causal else None
                    self.multiply(sums.at(key), *sides, size, adds=True, first_term=skip)
        if of_q := self.result(0, batch, top):
            rows = self._of_queries.rows * self.block // width
            self.scale_rows(self._of_queries.whole, rows, self.how.scale)
            self.unpack(of_q, self.query_rows, self._of_queries, height)

    def _clear_tile(self, offset: Index, rows: Index) -> None:
        with self.code.loop(0, rows) as row:
            for tiles in (self._weights, self._of_scores):
                tiles.at(row, offset).start.store(self.vector(0))

    def _load_statistics(self, batch: Index, top: Index, height: Index) -> None:
        """A query's offset is the mean of its weights' gradients, which is y times the result."""
        code, lanes = self.code, self.lanes
        peak, total, out = (self.operand(name, batch, top) for name in ("peak", "total", "out"))
        with code.loop(0, self.block) as lane:
            row = code.least(lane, height - 1)
            (self._peaks + lane).store((peak.start + row * peak.strides[0]).load())
            (self._shares + lane).store(1 / (total.start + row * total.strides[0]).load())
            products = Variable(self.vector(0).shuffle(range(lanes)))
            start, runs = out.start + row * out.strides[0], [(out.shape[1], out.strides[1])]

            def add(column: Index, mask: Register | None) -> None:
                y = self._y_rows.at(row, column).start.load(lanes)
                product = y * load_vector(start, runs, column, lanes, mask)
                products.set(products.get() + (mask.select(product, 0) if mask else product))

            self.each_vector(self.value_features, add)
            (self._offsets + lane).store(products.get().across_lanes(Register.__add__))

    def _pull_back(self, tile: Tile, offset: Index, queries: Index) -> None:
        """The tile holds its scores, and has so many queries."""
        code, width = self.code, self.width
        weights, of_scores = self._weights.at(0, offset), self._of_scores.at(0, offset)
        size = tile.height, self.value_features, width
        self.multiply(of_scores, self.value_rows, self._y_panels.at(offset), size, adds=False)
        peak, share, mean = (
            (each + offset).load(width) for each in (self._peaks, self._shares, self._offsets)
        )
        dropout, whole = self.dropout(tile), self.result(3, tile.batch, tile.key)

        def take(row: Index, odds: Register) -> None:
            slope, weight, drop = of_scores.at(row).start, odds * share, dropout(row)
            weights.at(row).start.store(drop(weight))
            slope.store(gradient := (drop(slope.load(width)) - mean) * weight)
            if whole is not None:
                target = whole.start + (row * self.queries + tile.query)
                code.copy(target, slope, queries * (self.element.bits // 8))
            slope.store(self.where_visible(row, gradient, 0))

        self.each_row_of_odds(tile, weights, peak, take)
        size = self.features, tile.height, width
        of_queries = self._of_queries.at(offset)
        self.multiply(of_queries, self.key_rows, of_scores, size, adds=True, turns_left=True)
