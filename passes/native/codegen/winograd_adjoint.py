"""The adjoint of `winograd.py` in its filter, with channels in the lanes.

A unit of work is a group of filters by a group of channels. For each block of its part it
1. transforms the input and the gradient of each patch, and then for each two of their panels
2. multiplies at each of the points, which is a matrix product over the patches,
3. transforms those products to the 9 taps, and adds them to the totals.
A total that is not finite is computed again by the direct method.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.winograd import POINTS, RESULTS, TAPS
from xdsl_pir.ops.symbolic import hint

from .code import I1, Index, Pointer, Register, Variable
from .filter_adjoints import MOST_TILE_HEIGHT, Adjoint, even_length
from .kernel import Kernel, Launch
from .packed_products import accumulate, most_tile_height
from .patches import AREA, Patches, Points, both_ways
from .subnormals import without_subnormals
from .sweeps import Routine, Stream
from .transposing import lane_starts, store_columns
from .winograd_methods import BY_STRIDE, Line

_BLOCK_PATCHES, _GROUP, _PANEL_FILTERS = 32, 128, 16


class WinogradAdjoint(Adjoint):
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        result, before = self.gradient.shape, op.argument("paddings")[::2]
        method, to_points, self.from_points = BY_STRIDE[op.argument("stride")]
        self.inputs, self.side = Patches(kernel, self.image, result, method, before), method.points
        backward = method._replace(inputs=RESULTS, step=RESULTS, to_points=to_points)
        self.results = Patches(kernel, self.gradient, result, backward)
        self.size = even_length(hint(self.inputs.count), _BLOCK_PATCHES)
        self.width = self.panel_width(self.channels)
        self.spans = (
            even_length(self.filters, _GROUP, _PANEL_FILTERS),
            even_length(self.channels, _GROUP, self.width),
        )
        """The filters and the channels of a group."""
        self.left, self.right = (
            Points.allocate(kernel, self.element, self.side, self.size, span, width)
            for span, width in zip(self.spans, (_PANEL_FILTERS, self.width))
        )
        self.pitch = _PANEL_FILTERS * self.width + self.lanes
        self.products = kernel.allocate(self.element, AREA * self.pitch)

    def emit(self) -> list[Launch]:
        kernel, code, size, width = self.kernel, self.code, self.size, self.width
        (tall, wide), blocks = self.spans, -(-self.inputs.count // size)
        across = -(-self.channels // wide)
        self.share_out(blocks, others := -(-self.filters // tall) * across)
        keeps_totals = not isinstance(blocks, int) or blocks > self.parts
        pair = _PANEL_FILTERS * width * TAPS
        totals = kernel.allocate(self.element, tall * wide * TAPS if keeps_totals else pair)
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            part, top, left = unit // others, unit % others // across * tall, unit % across * wide
            filters = code.least(self.filters - top, tall)
            channels = code.least(self.channels - left, wide)
            first, end = self.blocks_of(part, blocks)
            with code.loop(first, end) as block:
                with code.loop(0, size) as at:
                    self.results.transform(block * size + at, self.left, at, top, filters)
                    self.inputs.transform(block * size + at, self.right, at, left, channels)
                with (
                    code.loop(0, filters, _PANEL_FILTERS) as row,
                    code.loop(0, channels, width) as at,
                ):
                    own = totals + (row * wide + at * _PANEL_FILTERS) * (TAPS * keeps_totals)
                    sizes = (
                        code.least(filters - row, _PANEL_FILTERS),
                        code.least(channels - at, width),
                    )
                    target = self.sums_of(kernel, part)
                    target += ((top + row) * self.channels + left + at) * TAPS
                    self._multiply(row // _PANEL_FILTERS, at // width, target)
                    self._transform_back(own, sizes, block > first)
                    with (
                        code.when(block.equals(end - 1)),
                        code.when(~self._store(target, own, sizes)),
                    ):
                        self._directly(own, (top + row, left + at), sizes, first * size, end * size)
                        self._store(target, own, sizes)
        cycles = blocks * size * self.side**2 * self.filters * -(-self.channels // self.lanes)
        return self.finish("winograd_adjoint", self.parts * others, cycles)

    def _multiply(self, row: Index, column: Index, target: Pointer) -> None:
        """Also fetches the memory of the `target`, which will be written next."""
        code, width, lanes = Routine(self.code), self.width, self.lanes
        left, right = code.pointer(self.left.panel(row)), code.pointer(self.right.panel(column))
        products, target = code.pointer(self.products), code.pointer(target)
        columns, step = range(0, width, lanes), code.passed(self.channels * TAPS)
        most = most_tile_height(self.kernel.machine.vector_registers, len(columns))
        tiles = -(-_PANEL_FILTERS // min(most, MOST_TILE_HEIGHT))
        with code.loop(0, AREA) as point:
            with code.when(point < _PANEL_FILTERS):
                Stream(target + point * step, TAPS, True).prefetch_all(width)
            for tile in range(tiles):
                rows = range(*((tile + at) * _PANEL_FILTERS // tiles for at in (0, 1)))
                sums = [[Variable(code.constant(self.zero.type, 0)) for _ in columns] for _ in rows]
                with self._served_by(point) as served:
                    numbers, panel = (
                        left + served * self.left.pitch,
                        right + served * self.right.pitch,
                    )
                    sources = [numbers + each for each in rows]
                    ahead = [Stream(panel + self.right.pitch, width)] if tile == tiles - 1 else []
                    accumulate(code, sums, sources, _PANEL_FILTERS, panel, width, self.size, ahead)
                for each, line in zip(rows, sums):
                    for at, total in zip(columns, line):
                        (products + (point * self.pitch + (each * width + at))).store(total.get())
        code.invoke("multiply_patches")

    @contextmanager
    def _served_by(self, point: Register) -> Iterator[Register]:
        """A loop over the patches' points that go with one of the filter."""
        if self.side == POINTS:
            yield point
            return
        rows, columns = (
            (at, (at < POINTS - 1).select(at + 1, self.side))
            for at in (point // POINTS, point % POINTS)
        )
        with point.code.loop(*rows) as y, point.code.loop(*columns) as x:
            yield y * self.side + x

    def _transform_back(self, totals: Pointer, sizes: tuple[Index, Index], adds: Register) -> None:
        """The totals are [filter, vector of channels, tap, lane]."""
        code, width, lanes = Routine(self.code), self.width, self.lanes
        products, totals = code.pointer(self.products), code.pointer(totals)
        (filters, channels), adds = map(code.passed, sizes), code.passed(adds)
        with code.loop(0, filters) as row, code.loop(0, channels, lanes) as at:
            source, target = products + (row * width + at), totals + (row * width + at) * TAPS

            def add(y: Index, line: Line) -> None:
                for x, value in enumerate(line):
                    place = target + (y * 3 + x) * lanes
                    place.store(adds.select(place.load(lanes) + value, value))

            def load(point: Index) -> Register:
                return (source + point * self.pitch).load(lanes)

            both_ways(code, self.from_points, load, add, self.zero.type, POINTS)
        code.invoke("filter_from_points")

    def _store(self, target: Pointer, totals: Pointer, sizes: tuple[Index, Index]) -> Register:
        """Tells whether all are finite."""
        code, lanes = Routine(self.code, I1), self.lanes
        target, totals = code.pointer(target), code.pointer(totals)
        (filters, channels), step = map(code.passed, sizes), code.passed(self.channels * TAPS)
        check = Variable(code.constant(self.zero.type, 0))
        with code.loop(0, filters) as row, code.loop(0, channels, lanes) as at:
            source = totals + (row * self.width + at) * TAPS
            taps = [(source + tap * lanes).load(lanes) for tap in range(TAPS)]
            count = channels - at if self.channels % lanes else None
            store_columns(lane_starts(target + (row * step + at * TAPS), TAPS, lanes, count), taps)
            check.set(check.get() + sum(taps[1:], taps[0]))
        code.leave(~(~(check.get().apply("fabs") < inf)).any())
        return code.invoke("store_taps")

    def _directly(
        self,
        totals: Pointer,
        corner: tuple[Index, Index],
        sizes: tuple[Index, Index],
        first: Index,
        end: Index,
    ) -> None:
        outer, lanes, element = self.code, self.lanes, self.element
        with outer.loop(0, _PANEL_FILTERS * self.width * TAPS, lanes) as at:
            (totals + at).store(self.zero)
        with outer.loop(first, end) as patch:
            for each in (self.inputs, self.results):
                each.find_window(patch)
            code = Routine(outer)
            places = self.inputs.window, self.results.window, self.results.zeros, totals
            inputs, results, zeros, sums = map(code.pointer, places)
            top, left, filters, channels = map(code.passed, (*corner, *sizes))
            with (
                code.loop(0, RESULTS * RESULTS) as pixel,
                code.when((given := (results + pixel).load()).differs(zeros.address)),
                code.loop(0, TAPS) as tap,
                self.inputs.under_tap(inputs, pixel, tap) as source,
                code.loop(0, channels, lanes) as at,
            ):
                x = (source + (left + at)).load(lanes, code.first_lanes(lanes, channels - at))
                with code.loop(0, filters) as row:
                    number = (Pointer(given, element) + (top + row)).load()
                    place = sums + ((row * self.width + at) * TAPS + tap * lanes)
                    place.store(x.apply("fmuladd", number, place.load(lanes)))
            code.invoke("directly")
