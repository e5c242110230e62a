"""The gradient of a convolution's filter, from a channels-last gradient of its result.

Each weight is a sum over all pixels. A small filter is too little to share among threads, so the
pixels are cut into parts, whose sums a last function adds up. The parts depend on the shapes alone.
Within a part, short blocks of pixels are each summed from zero, which keeps the long sum accurate.
"""

from __future__ import annotations

from math import prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import hint

from ..buffers import aligned
from ..geometry import slides_of
from ..tensors import dtype_of, shape_of
from .code import I64, Index, Pointer, Register, Type, Variable, stored_type
from .kernel import Kernel, Launch
from .packed_products import accumulate, most_tile_height
from .products import even_share
from .subnormals import without_subnormals
from .sweeps import Routine, Stream, overlapping
from .transposing import lane_starts, store_columns

_ENOUGH_UNITS, _MOST_PARTS = 4, 16
_CHUNK = 4096
"""The weights whose parts are added in one unit of work."""
_BLOCK_PIXELS, _MOST_ROWS, MOST_TILE_HEIGHT = 256, 576, 8


def even_length(total: int, most: int, multiple: int = 1) -> int:
    """As `even_share`, but a multiple even if it is then longer than `total`."""
    return -(-even_share(total, most, multiple) // multiple) * multiple


class Adjoint:
    """What all the kernels share: the parts."""

    parts: int
    reserved = 0
    """The bytes at the start of the scratch space that are not for the parts' sums."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        self.kernel, self.code, self.op = kernel, kernel.code, op
        self.image, self.gradient = map(kernel.strided, op.operands)
        self.filters, self.channels, *window = map(int, shape_of(op.results[0]))
        self.taps, self.element = prod(window), stored_type(dtype_of(op.results[0]))
        self.weights = self.filters * self.channels * self.taps
        self.lanes = kernel.machine.vector_bytes * 8 // self.element.bits
        self.zero = self.code.constant(Type(self.element.element, self.lanes), 0)

    def panel_width(self, columns: int) -> int:
        most = 4 if self.kernel.machine.vector_registers >= 32 else 2
        return even_length(columns, most * self.lanes, self.lanes)

    def share_out(self, blocks: int, others: int) -> None:
        """Chooses the parts, for so many blocks, and so many units of work in each part."""
        most = _MOST_PARTS if others < _ENOUGH_UNITS else 1 + others % 2
        self.parts = min(-(-most // others) if most > 2 else most, hint(blocks))
        self.parts -= self.parts % 2 if self.parts > 2 else 0

    def blocks_of(self, part: Index, blocks: int) -> tuple[Register, Register]:
        """With open sizes there may be fewer blocks than parts. Such a part gets an empty one."""
        count = self.code.index(blocks).apply("smax", self.parts)
        return part * count // self.parts, (part + 1) * count // self.parts

    def sums_of(self, kernel: Kernel, part: Index) -> Pointer:
        if self.parts == 1:
            return kernel.outputs[self.op.results[0]].start
        return (kernel.scratch + self.reserved).to(self.element) + part * self.weights

    def finish(self, name: str, units: int, cycles: int) -> list[Launch]:
        if self.parts == 1:
            return [self.kernel.finish(name, units, cycles, self.reserved)]
        scratch = self.reserved + self.parts * self.weights * self.element.bits // 8
        return [self.kernel.finish(name, units, cycles, scratch), self._add_parts()]

    def _add_parts(self) -> Launch:
        kernel = Kernel(self.code.module, self.kernel.op)
        code, result = kernel.code, kernel.outputs[self.op.results[0]].start

        def add(at: Index, mask: Register | None) -> None:
            total = Variable((self.sums_of(kernel, 0) + at).load(kernel.lanes, mask))
            with code.loop(1, self.parts) as part:
                total.set(total.get() + (self.sums_of(kernel, part) + at).load(kernel.lanes, mask))
            (result + at).store(total.get(), mask)

        with code.loop(kernel.begin, kernel.end) as unit:
            end = code.least((unit + 1) * _CHUNK, self.weights)
            kernel.each_vector(unit * _CHUNK, end, self.weights, add)
        cycles = 2 * self.parts * self.weights // kernel.lanes
        return kernel.finish("add_parts", -(-self.weights // _CHUNK), cycles)


class DirectAdjoint(Adjoint):
    """A product of (channel, tap) by pixels, times pixels by filters, with filters in the lanes.

    The input is first copied into padded planes. A number's address is then the sum of two offsets,
    its row's and its pixel's, so a tile needs no test for borders, and a block may span samples.
    """

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self.down, self.across = slides_of(op)
        self.groups: int = op.argument("groups")
        self.samples, self.pixels = self.image.shape[0], prod(self.gradient.shape[:3])
        self.plane = self.down.padded_size * self.across.padded_size
        # The planes of one channel lie together, an odd number of cache lines from the next ones.
        self.pitch = (self.samples * self.plane // 32 * 2 + 3) * 16
        self.table_bytes = aligned(self.pixels * 8)
        planes = self.groups * self.channels * self.pitch
        self.reserved = self.table_bytes + aligned(planes * self.element.bits // 8)
        self.rows, self.width = (
            self.channels * self.taps,
            self.panel_width(self.filters // self.groups),
        )
        fitting = most_tile_height(kernel.machine.vector_registers, self.width // self.lanes)
        most = min(fitting, MOST_TILE_HEIGHT)
        self.height = min(range(most, most // 2, -1), key=lambda h: -(-self.rows // h) * (h + 1))
        self.span = min(even_length(self.rows, _MOST_ROWS, self.height), self.rows)

    def _scratch_of(self, kernel: Kernel) -> tuple[Pointer, Pointer]:
        """Each pixel's offset, and the planes."""
        return kernel.scratch.to(I64), (kernel.scratch + self.table_bytes).to(self.element)

    def _lay_out(self) -> Launch:
        """A unit is one padded row of one sample."""
        kernel = Kernel(self.code.module, self.kernel.op)
        code, down, across, (table, planes) = (
            kernel.code,
            self.down,
            self.across,
            self._scratch_of(kernel),
        )
        image, channels = kernel.strided(self.op.operands[0]), self.groups * self.channels
        order = (0, 1, 2, 3) if self.op.argument("planar") else (0, 3, 1, 2)
        by_sample, by_channel, by_row, by_column = (image.strides[axis] for axis in order)
        with code.loop(kernel.begin, kernel.end) as unit:
            sample, row = unit // down.padded_size, unit % down.padded_size
            with code.when(row < down.places), code.loop(0, across.places) as column:
                corner = sample * self.plane + row * (down.stride * across.padded_size)
                place = table + ((sample * down.places + row) * across.places + column)
                place.store(corner + column * across.stride)
            y = row - down.before
            length = y.below(down.size).select(across.size, 0)
            with code.loop(0, channels) as channel:
                source = image.start + (sample * by_sample + channel * by_channel + y * by_row)
                target = planes + (channel * self.pitch + unit * across.padded_size)
                with code.loop(0, across.padded_size) as column:
                    x = code.index(column) - across.before
                    with code.when(is_inside := x.below(length)):
                        (target + column).store((source + x * by_column).load())
                    with code.when(~is_inside):
                        (target + column).store(0)
        units = self.samples * down.padded_size
        return kernel.finish("lay_out", units, 2 * self.samples * channels * self.plane)

    def emit(self) -> list[Launch]:
        kernel, code, width, lanes, span = self.kernel, self.code, self.width, self.lanes, self.span
        own, blocks = self.filters // self.groups, -(-self.pixels // _BLOCK_PIXELS)
        panels, spans = -(-own // width), -(-self.rows // span)
        self.share_out(blocks, others := self.groups * panels * spans)
        table, planes = self._scratch_of(kernel)
        packed = kernel.allocate(self.element, _BLOCK_PIXELS * width)
        totals = kernel.allocate(self.element, (span + self.height) * width)
        offsets = kernel.allocate(I64, span + self.height)
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            part, place = unit // others, unit % others
            group, panel = place // (panels * spans), place % panels
            top = place // panels % spans * span
            height, used = code.least(self.rows - top, span), code.least(own - panel * width, width)
            filter = group * own + panel * width
            with code.loop(0, span + self.height) as row:
                (offsets + row).store(self._offset_of(group, code.least(top + row, self.rows - 1)))
                for at in range(0, width, lanes):
                    (totals + (row * width + at)).store(self.zero)
            with code.loop(*self.blocks_of(part, blocks)) as block:
                first = block * _BLOCK_PIXELS
                count = code.least(self.pixels - first, _BLOCK_PIXELS)
                source = self.gradient.start + (first * self.filters + filter)
                with code.loop(0, count) as pixel:
                    for at in range(0, width, lanes):
                        mask = code.vector("i64", range(at, at + lanes)) < used
                        start = source + (pixel * self.filters + at)
                        loaded = start.load(lanes, mask if own % width else None)
                        (packed + (pixel * width + at)).store(loaded)
                places = planes, offsets, table + first, packed, totals
                self._multiply(places, height, count, source + _BLOCK_PIXELS * self.filters)
            self._store(
                self.sums_of(kernel, part) + (filter * self.rows + top), totals, height, used
            )
        cycles = self.pixels * self.rows * self.groups * panels * (width // lanes)
        return [self._lay_out(), *self.finish("filter_adjoint", self.parts * others, cycles)]

    def _offset_of(self, group: Index, row: Register) -> Register:
        down, across, tap = self.down, self.across, row % self.taps
        y, x = tap // across.window * down.dilation, tap % across.window * across.dilation
        return (group * self.channels + row // self.taps) * self.pitch + y * across.padded_size + x

    def _multiply(
        self, places: tuple[Pointer, ...], height: Index, count: Index, coming: Pointer
    ) -> None:
        """Adds a block's sums to the totals, and fetches the gradients that are `coming`."""
        code, width, lanes = Routine(self.code), self.width, self.lanes
        planes, offsets, table, packed, totals = map(code.pointer, places)
        count, coming, columns = code.passed(count), code.pointer(coming), range(0, width, lanes)
        share = -(-_BLOCK_PIXELS * self.height // self.span)
        with code.loop(0, code.passed(height), self.height) as top:
            first = top // self.height * share
            with code.loop(first, code.least(first + share, _BLOCK_PIXELS)) as pixel:
                Stream(coming + pixel * self.filters, 1).prefetch(width)
            sources = [planes + (offsets + (top + row)).load() for row in range(self.height)]
            sums = [[Variable(code.constant(self.zero.type, 0)) for _ in columns] for _ in sources]
            with code.loop(0, count) as pixel:
                offset = (table + pixel).load()
                numbers = [source + offset for source in sources]
                accumulate(code, sums, numbers, 1, packed + pixel * width, width, 1, is_rare=True)
            for row, line in enumerate(sums):
                for at, total in zip(columns, line):
                    place = totals + ((top + row) * width + at)
                    place.store(place.load(lanes) + total.get())
        code.invoke("multiply_pixels")

    def _store(self, target: Pointer, totals: Pointer, height: Index, used: Index) -> None:
        code, lanes, step = self.code, self.lanes, min(self.rows % self.span or self.span, 4)
        with code.loop(0, used, lanes) as at, overlapping(code, code.index(height), step) as row:
            start = totals + (row * self.width + at)
            columns = [(start + each * self.width).load(lanes) for each in range(step)]
            count = used - at if self.filters // self.groups % lanes else None
            starts = lane_starts(target + (at * self.rows + row), self.rows, lanes, count)
            store_columns(starts, columns)


class DepthwiseAdjoint(Adjoint):
    """Each channel by itself, with channels in the lanes. A block is one row of the gradient, which
    stays in the cache for all taps."""

    def emit(self) -> list[Launch]:
        kernel, code, lanes, (down, across) = self.kernel, self.code, self.lanes, slides_of(self.op)
        channels, lines = self.filters, self.image.shape[0] * down.places
        self.share_out(lines, 1)
        vectors = -(-channels // lanes)
        totals = kernel.allocate(self.element, vectors * self.taps * lanes)
        padding = kernel.allocate(self.element, lanes)
        padding.store(self.zero)
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as part:
            with code.loop(0, vectors * self.taps * lanes, lanes) as at:
                (totals + at).store(self.zero)
            first, end = self.blocks_of(part, lines)
            with (
                code.loop(first, code.least(end, lines)) as line,
                code.loop(0, channels, lanes) as channel,
                code.loop(0, down.window) as tap,
            ):
                mask = code.first_lanes(lanes, channels - channel) if channels % lanes else None
                y = line % down.places * down.stride + tap * down.dilation - down.before
                row = (line // down.places * down.size + y) * across.size
                image = self.image.start + (row * channels + channel)
                given = self.gradient.start + (line * across.places * channels + channel)
                limit = y.below(down.size).select(across.size, 0)
                sums = [Variable(self.zero) for _ in range(across.window)]
                with code.loop(0, across.places) as column:
                    factor = (given + column * channels).load(lanes, mask)
                    for index, total in enumerate(sums):
                        x = code.index(column) * across.stride + index * across.dilation
                        x -= across.before
                        place = x.below(limit).select((image + x * channels)[0], padding[0])
                        loaded = Pointer(place, self.element).load(lanes, mask)
                        total.set(loaded.apply("fmuladd", factor, total.get()))
                for index, total in enumerate(sums):
                    place = totals + (channel * self.taps + (tap * across.window + index) * lanes)
                    place.store(place.load(lanes) + total.get())
            with code.loop(0, channels, lanes) as channel:
                start = totals + channel * self.taps
                columns = [(start + tap * lanes).load(lanes) for tap in range(self.taps)]
                target = self.sums_of(kernel, part) + channel * self.taps
                store_columns(lane_starts(target, self.taps, lanes, channels - channel), columns)
        cycles = lines * across.places * vectors * self.taps * 2
        return self.finish("depthwise_adjoint", self.parts, cycles)


def emit_filter_adjoint(kernel: Kernel, op: OpCall) -> list[Launch]:
    filters, channels = shape_of(op.results[0])[:2]
    is_depthwise = channels == 1 and filters == op.argument("groups") and not op.argument("planar")
    return (DepthwiseAdjoint if is_depthwise else DirectAdjoint)(kernel, op).emit()
