"""A 3x3 convolution with strides of 1, by the method of `ops/lib/winograd.py`.

The result is cut into patches of 4 by 4 pixels. For a block of patches, a unit of work
1. transforms the input under each patch, and then for each of its panels
2. multiplies at each of the 36 points, which is a matrix product over the channels,
3. transforms each patch back, and hands its pixels to the fused ops.
The transforms spread a number that is not finite over a whole patch. So a patch that has such a
result is computed again by the direct method.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import gcd, inf

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.winograd import FAR, NEAR, POINTS, RESULTS
from xdsl_pir.ops.symbolic import hint

from ..tensors import dtype_of, shape_of
from .code import I1, I64, POINTER, Function, Index, Pointer, Register, Type, Variable, stored_type
from .kernel import Kernel, Launch, Row
from .packed_products import accumulate, most_tile_height
from .subnormals import without_subnormals
from .sweeps import Routine, Stream, allocate_zeros, lanes_within, overlapping

_AREA = POINTS * POINTS
_BLOCK, _CACHED_WEIGHTS = 12, 1 << 17
"""Patches. Weights that do not stay in the cache serve twice as many."""
_ENOUGH_UNITS, _LEAST_FILTERS = 4, 64
"""Units that share a block each transform it, which so many filters make up for."""
_SKEW = 16
"""Between the points' matrices, which would otherwise evict each other from the cache."""

_Line = Sequence[Register]


def _times(factor: float, x: Register, plus: Register) -> Register:
    return x.apply("fmuladd", factor, plus)


def _to_points(d: _Line) -> _Line:
    def pair(point: float, other: float) -> tuple[Register, Register]:
        even, odd = _times(-(other**2), d[2], d[4]), _times(-(other**2), d[1], d[3])
        return _times(point, odd, even), _times(-point, odd, even)

    first, last = (
        _times((NEAR * FAR) ** 2, d[at], _times(-(NEAR**2 + FAR**2), d[at + 2], d[at + 4]))
        for at in (0, 1)
    )
    return first, *pair(NEAR, FAR), *pair(FAR, NEAR), last


def _from_points(m: _Line) -> _Line:
    near, far, near_odd, far_odd = m[1] + m[2], m[3] + m[4], m[1] - m[2], m[3] - m[4]
    return (
        m[0] + near + far,
        _times(NEAR, near_odd, far_odd * FAR),
        _times(NEAR**2, near, far * FAR**2),
        _times(NEAR**3, near_odd, _times(FAR**3, far_odd, m[5])),
    )


def _both_ways(
    code: Function,
    transform: Callable[[_Line], _Line],
    load: Callable[[Index], Register],
    use: Callable[[Index, _Line], None],
    vector: Type,
) -> None:
    """Down each column of a square of points, and then along each row."""
    lanes = vector.lanes
    between = code.allocate(Type(vector.element), _AREA * lanes)
    with code.loop(0, POINTS) as column:
        results = transform([load(column + row * POINTS) for row in range(POINTS)])
        for row, result in enumerate(results):
            (between + (column + row * POINTS) * lanes).store(result)
    with code.loop(0, len(results)) as row:
        start = between + row * (POINTS * lanes)
        use(row, transform([(start + at * lanes).load(lanes) for at in range(POINTS)]))


class Winograd:
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        self.kernel, self.code, self.domain = kernel, kernel.code, shape_of(op.results[0])
        self.element = element = stored_type(dtype_of(op.results[0]))
        starts = (kernel.strided(value).start for value in op.operands)
        self.image, self.filter, self.bias, self.transformed = starts
        self.sizes, self.before = shape_of(op.operands[0])[1:3], op.argument("paddings")[::2]
        self.panels, _, _, self.channels, self.width = map(int, shape_of(op.operands[1]))
        self.filters = int(self.domain[3])
        self.most_lanes = kernel.machine.vector_bytes * 8 // element.bits
        kernel.lanes = self.lanes = gcd(self.width, self.most_lanes)
        self.down, self.across = (-(-size // RESULTS) for size in self.domain[1:3])
        self.patches = self.domain[0] * self.down * self.across
        fitting = most_tile_height(kernel.machine.vector_registers, self.width // self.lanes)
        self.height = min(fitting, _BLOCK)
        is_cached = _AREA * self.channels * self.filters <= _CACHED_WEIGHTS
        self.size = -(-_BLOCK * (1 if is_cached else 2) // self.height) * self.height
        self.pitch = self.size * self.channels + _SKEW
        self.points = kernel.allocate(element, _AREA * self.pitch)
        self.products = kernel.allocate(element, self.size * _AREA * self.width)
        self.patch = kernel.allocate(element, RESULTS * RESULTS * self.width)
        self.window = kernel.allocate(I64, _AREA).to(POINTER)
        self.zeros = allocate_zeros(kernel, element, self.channels)

    def emit(self) -> list[Launch]:
        kernel, code, height = self.kernel, self.code, self.height
        blocks, tiles = -(-self.patches // self.size), -(-self.patches // height)
        groups = min(-(-_ENOUGH_UNITS // hint(blocks)), max(self.filters // _LEAST_FILTERS, 1))
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            # The blocks share out whole tiles evenly. The last tile may repeat the last patch.
            block, group = unit // groups, unit % groups
            first, end = ((block + at) * tiles // blocks * height for at in (0, 1))
            with code.loop(first, end) as patch:
                self._find_window(code.least(patch, self.patches - 1))
                self._transform_input(self.points + (patch - first) * self.channels)
            with code.loop(*((group + at) * self.panels // groups for at in (0, 1))) as panel:
                self._multiply_panel(panel, end - first)
                used = code.least(self.filters - panel * self.width, self.width)
                with code.loop(first, code.least(end, self.patches)) as patch:
                    products = self.products + (patch - first) * (_AREA * self.width)
                    with code.when(~self._transform_back(products, used)):
                        self._directly(patch, panel)
                    self._finish(patch, panel * self.width, used)
        vectors = self.patches * -(-self.filters // self.lanes)
        cycles = vectors * (_AREA * (self.channels + 8) + RESULTS**2 * kernel.cycles_per_vector)
        return [kernel.finish("winograd", blocks * groups, cycles)]

    def _corner(self, patch: Index) -> tuple[Register, Register, Register]:
        """A patch's sample, and its first row and column in the result."""
        line, column = patch // self.across, patch % self.across
        return line // self.down, line % self.down * RESULTS, column * RESULTS

    def _find_window(self, patch: Index) -> None:
        """The address of each pixel under a patch, or that of zeros."""
        (sample, top, left), (height, width) = self._corner(patch), self.sizes
        left -= self.before[1]
        with self.code.loop(0, POINTS) as row:
            y = top + row - self.before[0]
            start = self.image + ((sample * height + y) * width + left) * self.channels
            limit = y.below(height).select(width, 0)
            for column in range(POINTS):
                place = (start + column * self.channels).address
                chosen = (left + column).below(limit).select(place, self.zeros.address)
                (self.window + (row * POINTS + column)).store(chosen)

    def _transform_input(self, target: Pointer) -> None:
        code, lanes = Routine(self.code), lanes_within(self.channels, self.most_lanes)
        window, target = code.pointer(self.window), code.pointer(target)
        with overlapping(code, self.channels, lanes) as channel:

            def load(point: Index) -> Register:
                return (Pointer((window + point).load(), self.element) + channel).load(lanes)

            def store(row: Index, line: _Line) -> None:
                start = target + (row * (POINTS * self.pitch) + channel)
                for column, value in enumerate(line):
                    (start + column * self.pitch).store(value)

            _both_ways(code, _to_points, load, store, Type(self.element.element, lanes))
        code.invoke("to_points")

    def _multiply_panel(self, panel: Register, patches: Register) -> None:
        """The last panel may be narrower."""
        vectors = self.width // self.lanes
        last = -(-self.filters // self.lanes) - (self.panels - 1) * vectors
        if last == vectors:
            return self._multiply(panel, patches, vectors)
        with self.code.when(is_whole := panel < self.panels - 1):
            self._multiply(panel, patches, vectors)
        with self.code.when(~is_whole):
            return self._multiply(panel, patches, last)

    def _multiply(self, panel: Register, patches: Register, vectors: int) -> None:
        code, depth, width, lanes = Routine(self.code), self.channels, self.width, self.lanes
        weights = code.pointer(self.transformed + panel * (_AREA * depth * width))
        points, products = code.pointer(self.points), code.pointer(self.products)
        zero, count = code.constant(Type(self.element.element, lanes), 0), code.passed(patches)
        with code.loop(0, _AREA) as point, code.loop(0, count, self.height) as patch:
            sums = [[Variable(zero) for _ in range(vectors)] for _ in range(self.height)]
            top = points + (point * self.pitch + patch * depth)
            sources = [top + row * depth for row in range(self.height)]
            rows = weights + point * (depth * width)
            following = Stream(rows + depth * width, -(-width * self.height // self.size))
            ahead = [following.after(patch // self.height * depth)]
            accumulate(code, sums, sources, 1, rows, width, depth, ahead)
            target = products + (patch * _AREA + point) * width
            for row, totals in enumerate(sums):
                for index, total in enumerate(totals):
                    (target + (row * _AREA * width + index * lanes)).store(total.get())
        code.invoke("multiply_points")

    def _transform_back(self, products: Pointer, used: Register) -> Register:
        """Tells whether all the results are finite."""
        code, width, lanes = Routine(self.code, I1), self.width, self.lanes
        products, patch = code.pointer(products), code.pointer(self.patch)
        total = Variable(code.constant(vector := Type(self.element.element, lanes), 0))
        with code.loop(0, code.passed(used), lanes) as at:

            def store(row: Index, line: _Line) -> None:
                for column, value in enumerate(line):
                    (patch + ((row * RESULTS + column) * width + at)).store(value)
                total.set(total.get() + sum(line[1:], line[0]))

            def load(point: Index) -> Register:
                return (products + (point * width + at)).load(lanes)

            _both_ways(code, _from_points, load, store, vector)
        code.leave(~(~(total.get().apply("fabs") < inf)).any())
        return code.invoke("from_points")

    def _directly(self, patch: Register, panel: Register) -> None:
        self._find_window(patch)
        code, depth, width, lanes = Routine(self.code), self.channels, self.width, self.lanes
        filter = code.pointer(self.filter + panel * (9 * depth * width))
        window, results = code.pointer(self.window), code.pointer(self.patch)
        with code.loop(0, RESULTS * RESULTS) as pixel, code.loop(0, width, lanes) as at:
            total = Variable(code.constant(Type(self.element.element, lanes), 0))
            with code.loop(0, 9) as tap:
                point = (pixel // RESULTS + tap // 3) * POINTS + pixel % RESULTS + tap % 3
                source = Pointer((window + point).load(), self.element)
                accumulate(
                    code,
                    [[total]],
                    [source],
                    1,
                    filter + (tap * (depth * width) + at),
                    width,
                    depth,
                )
            (results + (pixel * width + at)).store(total.get())
        code.invoke("directly")

    def _finish(self, patch: Register, first: Register, used: Register) -> None:
        kernel, code, (_, height, width, _) = self.kernel, self.code, self.domain
        sample, top, left = self._corner(patch)

        def finish(row: Row, sums: Pointer, channel: Index, mask: Register | None) -> None:
            result, bias = ((each + channel).load(self.lanes, mask) for each in (sums, self.bias))
            row.at(channel, mask).finish_anchor(result + bias)

        with (
            code.loop(0, code.least(code.index(height) - top, RESULTS)) as y,
            code.loop(0, code.least(code.index(width) - left, RESULTS)) as x,
        ):
            row = Row(kernel, self.domain, 3, (sample * height + top + y) * width + left + x)
            sums = self.patch + ((y * RESULTS + x) * self.width - first)
            kernel.each_vector(first, first + used, self.filters, partial(finish, row, sums))
