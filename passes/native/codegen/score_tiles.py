"""What attention's forward and backward share: the scores of a block of queries, tile by tile.

A tile has a row for each key and a lane for each query. So a softmax over the keys is arithmetic
on whole vectors, and a tile is a packed panel for the next product as it stands. Operands are
copied block by block into the thread's own memory, which makes their strides and ragged ends
no concern of the products.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.dialects.types import is_none
from xdsl_pir.ops.families.tiled_attention import Scoring, lowest
from xdsl_pir.ops.lib import splitmix
from xdsl_pir.ops.symbolic import hint, same

from ..tensors import dtype_of, shape_of
from .approximations import exp_below_zero, vanishing_exponent
from .code import I64, VOID, Index, Pointer, Register, Type, Variable, stored_type
from .kernel import Kernel, Strided, load_vector, offset_of
from .machine import LINE_BITS
from .micro_kernels import MicroKernel, define_micro_kernel, define_transpose

STEP = 6
"""The rows of a micro-kernel."""
KEYS, _MOST_QUERIES = 96, 128
"""In a block. `KEYS` is a multiple of `STEP` and of every vector's lanes."""
_ROWS_AHEAD = 16


class Matrix(NamedTuple):
    """In the thread's own memory. A row may be read, and written, up to a whole vector."""

    start: Pointer
    pitch: int

    def at(self, row: Index, column: Index = 0) -> Matrix:
        return self._replace(start=self.start + (row * self.pitch + column))


class Tile(NamedTuple):
    batch: Index
    query: Index
    """The first, as is `key`."""
    key: Index
    height: Index


class ScoreTiles:
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        self.kernel, self.code, self.op = kernel, kernel.code, op
        self.how = Scoring._make(map(op.argument, Scoring._fields))
        self.batch = shape_of(op.results[0])[:-2]
        self.batches = math.prod(self.batch)
        self.queries, self.features = shape_of(op.argument("q"))[-2:]
        self.keys, self.value_features = shape_of(op.argument("v"))[-2:]
        self.lowest = lowest(dtype := dtype_of(op.results[0]))
        self.element = stored_type(dtype)
        self.lanes = lanes = kernel.machine.vector_bytes // dtype.itemsize
        self._most_vectors = 4 if kernel.machine.vector_registers == 32 else 2
        self.width = lanes * min(
            self._most_vectors, 1 << (-(-hint(self.queries) // lanes) - 1).bit_length()
        )
        """The queries in a tile."""
        self.block = min(_MOST_QUERIES, -(-hint(self.queries) // self.width) * self.width)
        self.blocks = -(-self.queries // self.block)
        self._masks = {
            name: (self.allocate(self.width, KEYS), self.allocate(KEYS, self.width))
            for name in ("visible", "bias")
            if not is_none(op.argument(name).type)
        }
        self._first_counter = self._find_first_counter() if self.how.drops else None

    def allocate(self, rows: Index, columns: int) -> Matrix:
        """Long rows lie an odd number of cache lines apart, so that none evicts another."""
        line = LINE_BITS // self.element.bits
        pitch = columns if columns == self.width else (-(-columns // line) | 1) * line
        return Matrix(self.kernel.allocate(self.element, (rows + line + STEP) * pitch), pitch)

    def vector(self, number: float) -> Register:
        return self.code.constant(Type(self.element.element, self.width), number)

    def part_of(self, tensor: Strided, batch: Index, row: Index = 0, column: Index = 0) -> Strided:
        """One matrix of the batch, from this place on."""
        tensor = tensor.broadcast((*self.batch, *tensor.shape[-2:]))
        down, across = tensor.strides[-2:]
        start = tensor.start + offset_of(batch, tensor.runs(0, -2)) + (row * down + column * across)
        return Strided(start, tensor.shape[-2:], (down, across))

    def operand(self, name: str, batch: Index, row: Index) -> Strided:
        return self.part_of(self.kernel.strided(self.op.argument(name)), batch, row)

    def each_vector(self, columns: int, body: Callable[[Index, Register | None], None]) -> None:
        with self.code.loop(0, whole := columns - columns % self.lanes, self.lanes) as column:
            body(column, None)
        if whole < columns:
            body(whole, self.code.tail(self.lanes, whole, columns))

    def copy_in(self, target: Matrix, source: Strided, rows: Index, factor: float = 1) -> None:
        (_, columns), (down, across) = source.shape, source.strides
        with self.code.loop(0, rows) as row:
            start = source.start + row * down

            def copy(column: Index, mask: Register | None) -> None:
                x = load_vector(start, [(columns, across)], column, self.lanes, mask)
                (start + (_ROWS_AHEAD * down + column * across)).prefetch()
                target.at(row, column).start.store(x if factor == 1 else x * factor)

            self.each_vector(columns, copy)

    def copy_out(self, target: Strided, source: Matrix, rows: Index) -> None:
        with self.code.loop(0, rows) as row:
            start = target.start + row * target.strides[0]

            def copy(column: Index, mask: Register | None) -> None:
                (start + column).store(source.at(row, column).start.load(self.lanes), mask)

            self.each_vector(target.shape[1], copy)

    def transpose(
        self, target: Matrix, source: Matrix, size: tuple[Index, Index], height: Index
    ) -> None:
        """`size` is the source's. Its rows from `height` on are copies of the last before that."""
        code, lanes = self.code, self.lanes
        square = define_transpose(code.module, Type(self.element.element, lanes))
        with code.loop(0, size[0], lanes) as row, code.loop(0, size[1], lanes) as column:
            top = code.least(row, height - 1)
            places = target.at(column, row).start.address, source.at(top, column).start.address
            rows = code.least(height - top, lanes)
            code.call(VOID, square, places[0], target.pitch, places[1], source.pitch, rows, lanes)

    def multiply(
        self,
        result: Matrix,
        left: Matrix,
        right: Matrix,
        size: tuple[Index, Index, int],
        *,
        adds: bool,
        turns_left: bool = False,
        first_term: Callable[[Index], Index] | None = None,
    ) -> None:
        """`size` is rows, depth and columns. The result may get up to `STEP - 1` rows too many.
        From a row on, the terms ahead of `first_term(row)` are known to be zero."""
        code, (rows, depth, columns) = self.code, size
        down, across = (1, left.pitch) if turns_left else (left.pitch, 1)
        vector, panel = Type(self.element.element, self.lanes), self._most_vectors * self.lanes

        def call(row: Index, height: int, column: Index, vectors: int) -> None:
            unrolled = 2 if height * vectors > 12 else 4
            strides = (down, across), right.pitch, result.pitch
            micro = MicroKernel(vector, height, vectors, *strides, unrolled)
            first = 0 if first_term is None else code.least(first_term(row), depth)
            starts = left.start + (row * down + first * across), right.at(first, column).start
            places = (each.address for each in (*starts, result.at(row, column).start))
            numbers = depth - first, int(not adds), height, down, across
            code.call(VOID, define_micro_kernel(code.module, micro), *places, *numbers)

        def sweep(column: Index, vectors: int) -> None:
            rest = rows % STEP if isinstance(rows, int) else 0
            with code.loop(0, rows - rest, STEP) as row:
                call(row, STEP, column, vectors)
            if rest:
                call(rows - rest, rest, column, vectors)

        with code.loop(0, whole := columns - columns % panel, panel) as column:
            sweep(column, self._most_vectors)
        if whole < columns:
            sweep(whole, -(-(columns - whole) // self.lanes))

    def keys_seen(self, queries: Index, first: Index, count: Index) -> Index:
        """Of `count` keys from `first` on, how many so many queries see, in whole steps."""
        if not self.how.causal:
            return count
        seen = self.code.index(queries - first).apply("smax", 0)
        return self.code.least((seen + (STEP - 1)) // STEP * STEP, count)

    def tile_at(self, batch: Index, query: Index, key: Index, keys: Index) -> Tile:
        """Of the `keys` in a block, those that its queries see, which may be none."""
        return Tile(batch, query, key, self.keys_seen(query + self.width, key, keys))

    @contextmanager
    def scored(
        self, tile: Tile, scores: Matrix, keys: Matrix, queries: Matrix, peak: Register
    ) -> Iterator[None]:
        """Fills the tile and runs the body, unless no score in it counts beside the peak.

        What the masks hide whatever the products are is found ahead of those."""
        code, width = self.code, self.width
        with code.when(code.index(tile.height) > 0):
            self._load_masks(tile)
            largest = self.vector(-self.lowest)
            with self._if_any_counts(tile, peak, lambda row: self._masked(row, largest)):
                self.multiply(
                    scores, keys, queries, (tile.height, self.features, width), adds=False
                )

                def masked(row: Index) -> Register:
                    place = scores.at(row).start
                    place.store(score := self._masked(row, place.load(width)))
                    return score

                with self._if_any_counts(tile, peak, masked):
                    if self.how.causal:
                        self._hide_future(tile, scores)
                    yield

    @contextmanager
    def _if_any_counts(
        self, tile: Tile, peak: Register, score: Callable[[Index], Register]
    ) -> Iterator[None]:
        if not self._masks:
            yield
            return
        counts = Variable(self.code.constant(Type("i1", self.width), 0))
        with self.code.loop(0, tile.height) as row:
            counts.set(counts.get() | ~(score(row) - peak <= vanishing_exponent(peak)))
        with self.code.when(counts.get().any()):
            yield

    def _load_masks(self, tile: Tile) -> None:
        """As floats, laid out like the scores."""
        code, lanes = self.code, self.lanes
        for name, (straight, turned) in self._masks.items():
            whole = self.kernel.strided(self.op.argument(name))
            whole = whole.broadcast((*self.batch, self.queries, self.keys))
            start, _, (down, across) = self.part_of(whole, tile.batch, tile.query, tile.key)

            def as_float(x: Register) -> Register:
                return x if x.type.is_float else x.cast("uitofp", self.element.element)

            if same(down, 0):
                with code.loop(0, tile.height) as row:
                    number = as_float((start + row * across).load())
                    turned.at(row).start.store(number.splat(self.width))
                continue
            rows = code.least(self.queries - tile.query, self.width)
            with code.loop(0, rows) as row:
                line, runs = start + row * down, [(self.keys, across)]
                filled = tile.height - tile.height % lanes
                with code.loop(0, filled, lanes) as column:
                    x = load_vector(line, runs, column, lanes, None)
                    straight.at(row, column).start.store(as_float(x))
                with code.loop(filled, tile.height) as column:
                    straight.at(row, column).start.store(as_float((line + column * across).load()))
            self.transpose(turned, straight, (self.width, tile.height), rows)

    def _mask(self, name: str, row: Index) -> Register:
        return self._masks[name][1].at(row).start.load(self.width)

    def where_visible(self, row: Index, x: Register, otherwise: float) -> Register:
        if "visible" not in self._masks:
            return x
        return (self._mask("visible", row) > 0).select(x, otherwise)

    def _masked(self, row: Index, score: Register) -> Register:
        score = self.where_visible(row, score, self.how.fill)
        return score + self._mask("bias", row) if "bias" in self._masks else score

    def _hide_future(self, tile: Tile, scores: Matrix) -> None:
        code = self.code
        ahead = code.index(tile.query - tile.key)
        with code.loop((ahead + 1).apply("smax", 0), tile.height) as row:
            sees = code.vector("i32", range(self.width)) >= (row - ahead).cast("trunc", "i32")
            place = scores.at(row).start
            place.store(sees.select(place.load(self.width), -math.inf))

    def each_row_of_odds(
        self, tile: Tile, scores: Matrix, peak: Register, body: Callable[[Index, Register], None]
    ) -> None:
        """The exponential waits on itself, so it takes two rows at a time if they are short."""
        code, width = self.code, self.width

        def shifted(row: Index) -> Register:
            return scores.at(row).start.load(width) - peak

        paired = 0
        if width <= 2 * self.lanes:
            with code.loop(0, paired := tile.height - tile.height % 2, 2) as row:
                both = exp_below_zero(shifted(row).shuffle(range(2 * width), shifted(row + 1)))
                body(row, both.shuffle(range(width)))
                body(row + 1, both.shuffle(range(width, 2 * width)))
        with code.loop(paired, tile.height) as row:
            body(row, exp_below_zero(shifted(row)))

    def _find_first_counter(self) -> Register:
        key = self.kernel.strided(self.op.argument("key")).start.to(I64).load()
        return _mixed(_mixed(key) + 1)

    def dropout(self, tile: Tile) -> Callable[[Index], Callable[[Register], Register]]:
        """For each row of the tile, what drops from it as `pd_op.dropout` would from the whole."""
        if (first := self._first_counter) is None:
            return lambda row: lambda x: x
        code, share = self.code, float(np.float32(self.how.dropout))
        queries = code.vector("i64", range(self.width)) + (tile.batch * self.queries + tile.query)
        counters = (queries * code.index(self.keys) + tile.key) * splitmix.GOLDEN + first
        bits = splitmix.fraction_bits(np.float32)

        def of_row(row: Index) -> Callable[[Register], Register]:
            drawn = _top_bits(_mixed(counters + code.index(row) * splitmix.GOLDEN), bits)
            is_kept = drawn.cast("trunc", "i32") >= math.ceil(share * 2**bits)
            return lambda x: is_kept.select(x * (1 / (1 - self.how.dropout)), 0)

        return of_row

    def cycles(self, products: int) -> int:
        """For so many products of the size of the scores' own."""
        scores = self.batches * self.queries * self.keys // (2 if self.how.causal else 1)
        return scores // self.lanes * (products * self.features + 20)


def _top_bits(state: Register, count: int) -> Register:
    return state.code.binary("lshr", state, state.like(64 - count))


def _mixed(state: Register) -> Register:
    for shift, factor in splitmix.ROUNDS:
        state = (state ^ _top_bits(state, 64 - shift)) * factor
    return state
