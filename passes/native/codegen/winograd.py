"""A 3x3 convolution by the methods of `ops/lib/winograd.py`.

The result is cut into square patches of pixels. For a block of patches, a unit of work
1. transforms the input under each patch, and then for each of its panels of filters
2. multiplies at each of the points, which is a matrix product over the channels,
3. transforms each patch back, and hands its pixels to the fused ops.
The transforms spread a number that is not finite over a whole patch. So a patch that has such a
result is computed again by the direct method. They spread rounding errors too, which would turn
the zeros of a blank region into noise, and open a ReLU there. So a result that reads only zeros is
set to zero.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from math import gcd, inf

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.winograd import POINTS, TAPS
from xdsl_pir.ops.meta import Ints
from xdsl_pir.ops.symbolic import hint

from ..tensors import dtype_of, name_of, shape_of
from .code import I1, I8, Index, Pointer, Register, Type, Variable, stored_type
from .kernel import Kernel, Launch, Row, load_vector
from .packed_products import accumulate, most_tile_height
from .patches import AREA, SKEW, Patches, Points, both_ways, store_square
from .subnormals import without_subnormals
from .sweeps import Routine, Stream
from .transposing import lane_starts, load_columns
from .winograd_methods import BY_STRIDE, PLAIN, SPREAD, Line, Method

_BLOCK, _CACHED_WEIGHTS = 12, 1 << 17
"""Patches. Weights that do not stay in the cache serve twice as many."""
_UNPACKED_BLOCK, _STRETCH = 32, 32
"""The patches that share the transform of a filter, and the channels that get it at a time."""
_ENOUGH_UNITS, _LEAST_FILTERS = 4, 64
"""Units that share a block each transform it, which so many filters make up for."""


class _Winograd(ABC):
    width: int
    """The filters in a panel."""
    height: int
    """The patches in a tile of registers."""
    size: int
    """The most patches in a block."""
    stretch: int
    """The channels that are summed at a time."""
    bias: Pointer | None = None

    def __init__(self, kernel: Kernel, op: OpCall, method: Method, before: Ints) -> None:
        self.method, self.area, self.pixels = method, method.points**2, method.results**2
        self.kernel, self.code, self.domain = kernel, kernel.code, shape_of(op.results[0])
        self.element = stored_type(dtype_of(op.results[0]))
        image, filter = map(kernel.strided, op.operands[:2])
        self.filter, self.channels = filter.start, int(image.shape[3])
        self.filters = int(self.domain[3])
        self.patches = Patches(kernel, image, self.domain, method, before)
        self.lanes = kernel.machine.vector_bytes * 8 // self.element.bits

    @abstractmethod
    def multiply(self, panel: Register, patches: Register, vectors: int) -> None:
        """Fills `products` for so many patches, and so many vectors of a panel."""

    @abstractmethod
    def weights_in(
        self, code: Routine, panel: Register
    ) -> Callable[[Index, Index, Index], Register]:
        """From a tap, a channel and a place in the panel to a vector of plain weights."""

    def emit(self) -> list[Launch]:
        kernel, code, height, count = self.kernel, self.code, self.height, self.patches.count
        kernel.lanes, self.vector = self.lanes, Type(self.element.element, self.lanes)
        self.points = Points.allocate(
            kernel, self.element, self.method.points, self.size, self.channels, self.stretch
        )
        self.products = kernel.allocate(self.element, self.size * self.area * self.width)
        self.patch = kernel.allocate(self.element, self.pixels * self.width)
        blanks = kernel.allocate(I8, self.size * (self.pixels + 1))
        panels = -(-self.filters // self.width)
        blocks, tiles = -(-count // self.size), -(-count // height)
        groups = min(-(-_ENOUGH_UNITS // hint(blocks)), max(self.filters // _LEAST_FILTERS, 1))
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            # The blocks share out whole tiles evenly. The last tile may reach past the last patch.
            block, group = unit // groups, unit % groups
            first, end = ((block + at) * tiles // blocks * height for at in (0, 1))
            with code.loop(first, end) as patch:
                self.patches.transform(patch, self.points, patch - first)
                self.patches.find_blanks(blanks + (patch - first) * (self.pixels + 1))
            with code.loop(*((group + at) * panels // groups for at in (0, 1))) as panel:
                self._multiply_panel(panel, end - first)
                used = code.least(self.filters - panel * self.width, self.width)
                with code.loop(first, code.least(end, count)) as patch:
                    products = self.products + (patch - first) * (self.area * self.width)
                    is_finite = self._transform_back(products, used)
                    self._clear(blanks + (patch - first) * (self.pixels + 1))
                    with code.when(~is_finite):
                        self._directly(patch, panel, used)
                    self._finish(patch, panel * self.width, used)
        vectors = count * -(-self.filters // self.lanes)
        cycles = vectors * (
            self.area * (self.channels + 8) + self.pixels * kernel.cycles_per_vector
        )
        return [kernel.finish("winograd", blocks * groups, cycles)]

    def _multiply_panel(self, panel: Register, patches: Register) -> None:
        """The last panel may be narrower."""
        vectors = self.width // self.lanes
        whole, last = divmod(-(-self.filters // self.lanes), vectors)
        if not last:
            return self.multiply(panel, patches, vectors)
        with self.code.when(is_whole := panel < whole):
            self.multiply(panel, patches, vectors)
        with self.code.when(~is_whole):
            return self.multiply(panel, patches, last)

    def multiply_point(
        self,
        code: Routine,
        places: tuple[Pointer, Pointer, Pointer],
        sizes: tuple[int, int],
        ahead: Sequence[Stream],
        adds: Register | None = None,
    ) -> None:
        """One tile: from its inputs and the weights to its products, over so many channels and
        vectors. If it `adds`, the products so far count too."""
        (top, rows, target), (depth, vectors), lanes = places, sizes, self.lanes
        zero = code.constant(self.vector, 0)
        sums = [[Variable(zero) for _ in range(vectors)] for _ in range(self.height)]
        sources = [top + row * self.stretch for row in range(self.height)]
        accumulate(code, sums, sources, 1, rows, self.width, depth, ahead)
        results = [
            (target + (row * self.area * self.width + index * lanes), total)
            for row, totals in enumerate(sums)
            for index, total in enumerate(totals)
        ]
        if adds is not None:
            with code.when(adds):
                for place, total in results:
                    total.set(total.get() + place.load(lanes))
        for place, total in results:
            place.store(total.get())

    def _transform_back(self, products: Pointer, used: Register) -> Register:
        """Tells whether all the results are finite."""
        code, width, lanes = Routine(self.code, I1), self.width, self.lanes
        products, patch = code.pointer(products), code.pointer(self.patch)
        total = Variable(code.constant(self.vector, 0))
        with code.loop(0, code.passed(used), lanes) as at:

            def store(row: Index, line: Line) -> None:
                store_square(patch + (row * (self.method.results * width) + at), width, [line])
                total.set(total.get() + sum(line[1:], line[0]))

            def load(point: Index) -> Register:
                return (products + (point * width + at)).load(lanes)

            both_ways(code, self.method.from_points, load, store, self.vector, self.method.points)
        code.leave(~(~(total.get().apply("fabs") < inf)).any())
        return code.invoke("from_points")

    def _clear(self, blanks: Pointer) -> None:
        code = self.code
        with (
            code.when(blanks.load().differs(0)),
            code.loop(0, self.pixels) as pixel,
            code.when((blanks + (pixel + 1)).load().differs(0)),
        ):
            zeros = code.constant(Type(self.element.element, self.width), 0)
            (self.patch + pixel * self.width).store(zeros)

    def _directly(self, patch: Register, panel: Register, used: Register) -> None:
        self.patches.find_window(patch)
        code = Routine(self.code)
        window, results = code.pointer(self.patches.window), code.pointer(self.patch)
        weights, pixels = self.weights_in(code, panel), self.pixels
        with code.loop(0, code.passed(used), self.lanes) as at:
            with code.loop(0, pixels) as pixel:
                (results + (pixel * self.width + at)).store(code.constant(self.vector, 0))
            with code.loop(0, TAPS) as tap, code.loop(0, self.channels) as channel:
                factor = weights(tap, channel, at)
                with code.loop(0, pixels) as pixel, self.patches.under_tap(window, pixel, tap) as x:
                    number = (x + channel).load()
                    total = results + (pixel * self.width + at)
                    total.store(factor.apply("fmuladd", number, total.load(self.lanes)))
        code.invoke("directly")

    def _finish(self, patch: Register, first: Register, used: Register) -> None:
        kernel, code, (_, height, width, _) = self.kernel, self.code, self.domain
        sample, top, left = self.patches.corner(patch, side := self.method.results)

        def finish(row: Row, sums: Pointer, channel: Index, mask: Register | None) -> None:
            result = (sums + channel).load(self.lanes, mask)
            if self.bias is not None:
                result += (self.bias + channel).load(self.lanes, mask)
            row.at(channel, mask).finish_anchor(result)

        with (
            code.loop(0, code.least(code.index(height) - top, side)) as y,
            code.loop(0, code.least(code.index(width) - left, side)) as x,
        ):
            row = Row(kernel, self.domain, 3, (sample * height + top + y) * width + left + x)
            sums = self.patch + ((y * side + x) * self.width - first)
            kernel.each_vector(first, first + used, self.filters, partial(finish, row, sums))


class PackedWinograd(_Winograd):
    """The filter was transformed beforehand."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op, PLAIN, op.argument("paddings")[::2])
        self.bias, self._transformed = (kernel.strided(value).start for value in op.operands[2:])
        self.width = int(shape_of(op.operands[1])[-1])
        self.stretch = -(-self.channels // self.lanes) * self.lanes
        self.lanes = gcd(self.width, self.lanes)
        fitting = most_tile_height(kernel.machine.vector_registers, self.width // self.lanes)
        self.height = min(fitting, _BLOCK)
        is_cached = AREA * self.channels * self.filters <= _CACHED_WEIGHTS
        self.size = -(-_BLOCK * (1 if is_cached else 2) // self.height) * self.height

    def multiply(self, panel: Register, patches: Register, vectors: int) -> None:
        code, depth, width = Routine(self.code), self.channels, self.width
        weights = code.pointer(self._transformed + panel * (AREA * depth * width))
        points, products = code.pointer(self.points.start), code.pointer(self.products)
        count = code.passed(patches)
        with code.loop(0, AREA) as point, code.loop(0, count, self.height) as patch:
            top = points + (point * self.points.pitch + patch * self.stretch)
            rows = weights + point * (depth * width)
            following = Stream(rows + depth * width, -(-width * self.height // self.size))
            places = top, rows, products + (patch * AREA + point) * width
            ahead = [following.after(patch // self.height * depth)]
            self.multiply_point(code, places, (depth, vectors), ahead)
        code.invoke("multiply_points")

    def weights_in(
        self, code: Routine, panel: Register
    ) -> Callable[[Index, Index, Index], Register]:
        depth, width = self.channels, self.width
        start = code.pointer(self.filter + panel * (TAPS * depth * width))
        return lambda tap, row, at: (start + ((tap * depth + row) * width + at)).load(self.lanes)


class UnpackedWinograd(_Winograd):
    """For a filter that changes from run to run. Its transform is four times as large, so it is
    made a stretch of channels at a time, where it is used, and never leaves the cache."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        if name_of(op) == "winograd_input_adjoint":
            method, before, self._is_mirrored = SPREAD, (0, 0), True
        else:
            method, before = BY_STRIDE[op.argument("stride")].forward, op.argument("paddings")[::2]
            self._is_mirrored = op.argument("mirrored")
        super().__init__(kernel, op, method, before)
        self._strides = (
            (TAPS, TAPS * self.filters) if self._is_mirrored else (TAPS * self.channels, TAPS)
        )
        """From one filter to the next, and from one channel to the next."""
        count, needed = hint(self.patches.count), -(-self.filters // self.lanes)
        self.height, vectors = _tile(kernel.machine.vector_registers, count, needed)
        self.width, self.stretch = vectors * self.lanes, _STRETCH
        blocks = -(-count // _UNPACKED_BLOCK)
        blocks += blocks % 2 if blocks > 1 else 0
        self.size = -(-count // (blocks * self.height)) * self.height
        self._pitch = self.stretch * self.width + SKEW
        self._transformed = kernel.allocate(self.element, AREA * self._pitch)

    def multiply(self, panel: Register, patches: Register, vectors: int) -> None:
        code, (whole, rest) = self.code, divmod(self.channels, self.stretch)
        for first, end, depth in ((0, whole, self.stretch), (whole, whole + (rest > 0), rest)):
            if first < end:
                with code.loop(first, end) as number:
                    self._transform_filter(panel, number, depth, vectors)
                    self._multiply_stretch(panel, number, patches, (depth, vectors))

    def _weights_at(self, panel: Index, stretch: Index) -> Pointer:
        down, across = self._strides
        return self.filter + (panel * (self.width * down) + stretch * (self.stretch * across))

    def _transform_filter(self, panel: Register, stretch: Index, depth: int, vectors: int) -> None:
        code, lanes, (down, across) = Routine(self.code), self.lanes, self._strides
        source = code.pointer(self._weights_at(panel, stretch))
        target = code.pointer(self._transformed)
        left = code.passed(self.filters - panel * self.width) if self.filters % lanes else None
        with code.loop(0, depth) as channel, code.loop(0, vectors * lanes, lanes) as at:
            start = source + (channel * across + at * down)
            taps = load_columns(lane_starts(start, down, lanes, left and left - at), TAPS)
            taps = taps[::-1] if self._is_mirrored else taps
            transform = self.method.filter_to_points
            rows = zip(*(transform(taps[column::3]) for column in range(3)))
            place = target + (channel * self.width + at)
            store_square(place, self._pitch, map(transform, rows))
        code.invoke("filter_to_points")

    def _multiply_stretch(
        self, panel: Register, stretch: Index, patches: Register, sizes: tuple[int, int]
    ) -> None:
        outer, code, width, pitch = self.code, Routine(self.code), self.width, self.points.pitch
        is_last = outer.index(stretch + 1) * self.stretch >= self.channels
        coming = self._weights_at(is_last.select(panel + 1, panel), is_last.select(0, stretch + 1))
        coming, weights = code.pointer(coming), code.pointer(self._transformed)
        points, products = code.pointer(self.points.panel(stretch)), code.pointer(self.products)
        count, adds = code.passed(patches), code.passed(stretch) > 0
        # The next weights lie in runs that are far apart, and each point fetches some of them.
        runs, length = (self.stretch, width) if self._is_mirrored else (width, self.stretch)
        share, side, apart = (
            -(-runs // self.area),
            self.method.points,
            code.passed(max(self._strides)),
        )
        with code.loop(0, self.area) as point:
            y, x = (code.least(each, POINTS - 1) for each in (point // side, point % side))
            rows = weights + (y * POINTS + x) * self._pitch
            with code.loop(point * share, code.least((point + 1) * share, runs)) as run:
                Stream(coming + run * apart, TAPS).prefetch_all(length)
            with code.loop(0, count, self.height) as patch:
                top = points + (point * pitch + patch * self.stretch)
                places = top, rows, products + (patch * self.area + point) * width
                self.multiply_point(code, places, sizes, [Stream(top + pitch, self.height)], adds)
        code.invoke("multiply_points")

    def weights_in(
        self, code: Routine, panel: Register
    ) -> Callable[[Index, Index, Index], Register]:
        start, (down, across) = code.pointer(self._weights_at(panel, 0)), self._strides
        left = code.passed(self.filters - panel * self.width)

        def weights(tap: Index, channel: Index, at: Index) -> Register:
            first = start + (channel * across + (TAPS - 1 - tap if self._is_mirrored else tap))
            mask = code.first_lanes(self.lanes, left - at)
            return load_vector(first, [(self.width, down)], at, self.lanes, mask)

        return weights


def _tile(registers: int, patches: int, vectors: int) -> tuple[int, int]:
    """The patches and the vectors of the tile that wastes least. Each of its steps costs about one
    product more than it has."""

    def cost(tile: tuple[int, int]) -> float:
        height, width = tile
        whole, rest = divmod(vectors, width)
        steps = whole * (max(height * width, 10) + 1) + (rest and max(height * rest, 10) + 1)
        return -(-patches // height) * steps

    widths = range(1, min(vectors, 4 if registers >= 32 else 3) + 1)
    tiles = [(h, w) for w in widths for h in range(min(most_tile_height(registers, w), 8), 0, -1)]
    return min(tiles, key=cost)
