"""Products and convolutions with weights that are packed in panels, and channels-last results.

A unit of work is a block of pixels by one panel. A tile of sums starts as the bias, stays in
registers over the whole inner axis, and goes from there through the fused ops. Each step multiplies
a row of the panel by one number of each pixel, so the input is read where it lies. The subclasses
differ only in how they find those numbers.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import reduce
from math import gcd, prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import hint

from ..geometry import slides_of
from ..tensors import shape_of
from .code import I64, POINTER, Function, Index, Pointer, Register, Type, Variable
from .kernel import Kernel, Launch
from .subnormals import without_subnormals
from .sweeps import (
    Block,
    Epilogue,
    Routine,
    Stream,
    Sweep,
    allocate_zeros,
    overlapping,
)

_BLOCK_ELEMENTS, _LEAST_BLOCK, _MOST_BLOCK = 4096, 48, 192
"""A block's input should stay in the first-level cache while the panels pass."""
_UNROLLED = 4
_WORTH_PREFETCHING = 1 << 14
_FAR_APART = 64
"""With so many channels, the processor does not foresee the hop from one pixel to the next."""

_Taps = Callable[[Index, int], AbstractContextManager[tuple[Index, list[Pointer]]]]
"""From a tile's first pixel and height to a loop over the window: each element's number, and
where it lies for each pixel."""


def most_tile_height(registers: int, vectors: int) -> int:
    """A quarter of the registers stay free, for a row of the panel and the numbers in flight."""
    return max(registers * 3 // 4 // vectors, 1)


def _multiply_add(number: Register, factor: Register, total: Register) -> Register:
    """An integer is four bytes: unsigned ones in `number`, and signed ones in `factor`."""
    if total.type.is_float:
        return number.apply("fmuladd", factor, total)
    code, bits = total.code, total.type.lanes * total.type.bits
    if code.module.machine.multiplies_bytes and bits >= 128:
        bytes_ = Type("i8", bits // 8)
        pair = (code.value(bytes_, f"bitcast {each} to {bytes_}") for each in (number, factor))
        return code.call(total.type, f"llvm.x86.avx512.vpdpbusd.{bits}", total, *pair)
    for shift in range(0, 32, 8):
        total += ((number >> shift) & 0xFF) * ((factor << 24 - shift) >> 24)
    return total


def accumulate(
    code: Function,
    sums: Sequence[Sequence[Variable]],
    sources: Sequence[Pointer],
    step: int,
    panel: Pointer,
    width: int,
    depth: int,
    streams: Sequence[Stream] = (),
    is_rare: bool = False,
) -> None:
    """Add `depth` rows of a panel, each times one number from each source. Those are `step` apart.

    With more lists of sums than sources, the steps take turns among them."""
    lanes, turns = sums[0][0].get().type.lanes, len(sums) // len(sources)

    def steps(k: Index, count: int) -> None:
        rows, columns = panel + k * width, [source + k * step for source in sources]
        for index in range(count):
            factors = [
                (rows + (index * width + i * lanes)).load(lanes) for i in range(len(sums[0]))
            ]
            for column, totals in zip(columns, sums[index % turns * len(sources) :]):
                number = (column + index * step).load().splat(lanes)
                for factor, total in zip(factors, totals):
                    total.set(_multiply_add(number, factor, total.get()))

    unrolled = 1 if is_rare else _UNROLLED if len(sums) * len(sums[0]) <= 12 else _UNROLLED // 2
    if whole := depth - depth % unrolled:
        with code.loop(0, whole, unrolled) as k:
            for stream in streams:
                stream.after(k).prefetch(unrolled)
            steps(k, unrolled)
    steps(whole, depth - whole)


class _PackedProduct(Sweep, ABC):
    most_height = 12
    step = 1
    """From one channel of a pixel to the next."""

    def __init__(self, kernel: Kernel, op: OpCall, groups: int = 1, least_split: int = 0) -> None:
        super().__init__(kernel, op, least_split)
        self.groups, self.filters = groups, self.channels // groups
        shape = shape_of(op.operands[1])
        if not self.element.is_float:  # Four bytes count as one number, of the result's type.
            shape, self.operands = shape[:-1], [each.to(self.element) for each in self.operands]
        self.panels, *window, self.depth, self.width = map(int, shape)
        self.taps, self.lanes = prod(window), gcd(self.width, self.most_lanes)
        fitting = most_tile_height(kernel.machine.vector_registers, self.width // self.lanes)
        self.height = self.tile_height(min(fitting, self.most_height))
        pixels = min(max(_BLOCK_ELEMENTS // self.depth, _LEAST_BLOCK), _MOST_BLOCK)
        self.size = self.block_size(self.height, pixels)

    def prepare(self, block: Block) -> None:
        """What all panels need for a block."""
        return

    @abstractmethod
    def taps_in(self, code: Routine, block: Block, group: Index) -> _Taps: ...

    def streams(self, block: Block, panel: Register, weights: Pointer) -> list[Stream]:
        """The next panel. Its first tile would otherwise have to wait for memory."""
        elements = self.taps * self.depth * self.width
        if self.panels * elements < _WORTH_PREFETCHING:
            return []
        tiles = -(-min(self.size, hint(self.length)) // self.height)
        return [Stream(weights + elements, -(-self.width // tiles))]

    def emit(self) -> list[Launch]:
        kernel, code = self.kernel, self.code
        blocks = self.lines * -(-self.length // self.size)
        # Threads take the ends of the range. So they share out what is larger: pixels or weights.
        by_panels = hint(self.lines * self.length) < self.filters
        prepared = Variable(code.index(-1))
        with without_subnormals(code), code.loop(kernel.begin, kernel.end) as unit:
            if by_panels:
                panel, number = unit // blocks, unit % blocks
            else:
                number, panel = unit // self.panels, unit % self.panels
            block = self.block(number, self.size, self.height)
            with code.when(number.differs(prepared.get())):
                prepared.set(number)
                self.prepare(block)
            self.by_height(self.height, lambda height: self._panel(block, panel, height))
        vectors = self.lines * self.length * self.groups * -(-self.filters // self.lanes)
        weights = self.panels * self.taps * self.depth * self.width // self.lanes
        cycles = vectors * (self.taps * self.depth + kernel.cycles_per_vector) + 3 * weights
        return [kernel.finish("packed_product", blocks * self.panels, cycles)]

    def _panel(self, block: Block, panel: Register, height: int) -> None:
        """The last panel of a group may be narrower."""
        whole, rest = divmod(self.filters, self.width)
        if not (whole and rest):
            return self._sweep(block, panel, height, rest or self.width)
        with self.code.when(is_whole := panel % (whole + 1) < whole):
            self._sweep(block, panel, height, self.width)
        with self.code.when(~is_whole):
            return self._sweep(block, panel, height, rest)

    def _sweep(self, block: Block, panel: Register, height: int, filters: int) -> None:
        code, lanes, each = Routine(self.code), self.lanes, self.panels // self.groups
        group, place = (panel // each, panel % each) if self.groups > 1 else (0, panel)
        channel = place * self.width + group * self.filters
        weights = self.operands[1] + panel * (self.taps * self.depth * self.width)
        streams = self.streams(block, panel, weights) if height > 1 else []
        streams = [each._replace(start=code.pointer(each.start)) for each in streams]
        weights = code.pointer(weights)
        bias, size = code.pointer(self.operands[2] + channel), code.passed(block.size)
        taps, epilogue = self.taps_in(code, block, group), Epilogue(self, code, block, channel)
        *starts, last = range(0, filters, lanes)
        mask, zero = code.tail(lanes, last, filters), code.constant(Type(self.element[0], lanes), 0)
        # A few sums would wait on themselves, so those of a lone pixel are split in parts. But
        # where lines are usually long, its code had better be short.
        is_rare = height < self.height <= hint(self.length)
        parts = 1 if height > 1 or is_rare else 4 if len(starts) < 2 else 2
        with overlapping(code, size, height) as pixel:
            if self.channels >= _FAR_APART and not is_rare:
                epilogue.prefetch(pixel, height, filters)
            first = [*((bias + at).load(lanes) for at in starts), (bias + last).load(lanes, mask)]
            sums = [[*map(Variable, first)] for _ in range(height)]
            sums += [[Variable(zero) for _ in first] for _ in range(parts - 1)]
            with taps(pixel, height) as (tap, sources):
                rows = weights + tap * (self.depth * self.width)
                done = (pixel // height * self.taps + tap) * self.depth
                ahead = [stream.after(done) for stream in streams]
                sizes = self.width, self.depth
                accumulate(code, sums, sources, self.step, rows, *sizes, ahead, is_rare)
            tile = [[total.get() for total in totals] for totals in sums]
            if parts > 1:
                tile = [[reduce(Register.__add__, each) for each in zip(*tile)]]
            epilogue.finish(pixel, 0, tile, mask)
        code.invoke("sweep")


class PackedMatmul(_PackedProduct):
    """The pixels are the rows of a matrix."""

    def _start(self, block: Block) -> Pointer:
        first = self.code.index(block.line) * self.length + block.first
        return self.operands[0] + first * self.depth

    def streams(self, block: Block, panel: Register, weights: Pointer) -> list[Stream]:
        """Each panel also fetches its share of the next block."""
        elements = self.size * self.depth
        share = self._start(block) + (panel * (elements // self.panels) + elements)
        own = [Stream(share, -(-self.height // self.panels))] if self.width > self.lanes else []
        return super().streams(block, panel, weights) + own

    def taps_in(self, code: Routine, block: Block, group: Index) -> _Taps:
        start = code.pointer(self._start(block))

        def taps(pixel: Index, height: int) -> AbstractContextManager[tuple[Index, list[Pointer]]]:
            top = start + pixel * self.depth
            return nullcontext((0, [top + row * self.depth for row in range(height)]))

        return taps


class IndirectConvolution(_PackedProduct):
    """A table has the address of each element of each pixel's window, or that of some zeros.

    So a tile needs no test for borders, and may span rows."""

    most_height = 8
    """Each pixel's address takes a register."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op, op.argument("groups"))
        self._channels = self.depth * self.groups
        self._table = kernel.allocate(I64, self.size * self.taps).to(POINTER)
        self._zeros = allocate_zeros(kernel, self.element, self._channels)

    def prepare(self, block: Block) -> None:
        code, (down, across) = self.code, slides_of(self.op)
        first = code.index(block.line) * self.length + block.first
        line = first // across.places
        sample, row = Variable(line // down.places), Variable(line % down.places)
        column = Variable(first % across.places)
        with code.loop(0, block.size) as pixel:
            left = column.get() * across.stride - across.before
            columns = [left + tap * across.dilation for tap in range(across.window)]
            with code.loop(0, down.window) as tap:
                y = row.get() * down.stride + tap * down.dilation - down.before
                limit = y.below(down.size).select(across.size, 0)
                corner = (sample.get() * down.size + y) * across.size + left
                start = self.operands[0] + corner * self._channels
                entries = self._table + (pixel * self.taps + tap * across.window)
                for index, x in enumerate(columns):
                    place = start + index * across.dilation * self._channels
                    (entries + index).store(x.below(limit).select(place[0], self._zeros.address))
            column.set(column.get() + 1)
            for counter, end, outer in ((column, across.places, row), (row, down.places, sample)):
                with code.when(counter.get().equals(end)):
                    counter.set(code.index(0))
                    outer.set(outer.get() + 1)

    def taps_in(self, code: Routine, block: Block, group: Index) -> _Taps:
        table = code.pointer(self._table)
        channel = code.passed(group * self.depth) if self.groups > 1 else 0

        @contextmanager
        def taps(pixel: Index, height: int) -> Iterator[tuple[Index, list[Pointer]]]:
            with code.loop(0, self.taps) as tap:
                entries = table + (pixel * self.taps + tap)
                places = ((entries + row * self.taps).load() for row in range(height))
                yield tap, [Pointer(place, self.element) + channel for place in places]

        return taps


class PlanarConvolution(_PackedProduct):
    """For an image of a few planes. The rows that a block reads are copied, and so padded."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op, least_split=2)
        self._down, self._across = down, across = slides_of(op)
        reach = (self.size - 1) * across.stride + (across.window - 1) * across.dilation + 1
        self.step = reach + -reach % self.most_lanes
        self._rows = kernel.allocate(self.element, down.window * self.depth * self.step)

    def prepare(self, block: Block) -> None:
        code, down, across, lanes = self.code, self._down, self._across, self.most_lanes
        line = code.index(block.line)
        sample, top = line // down.places, line % down.places * down.stride - down.before
        left = code.index(block.first) * across.stride - across.before
        reach = (block.size - 1) * across.stride + (across.window - 1) * across.dilation + 1

        def copy(source: Pointer, target: Pointer, mask: Register | None) -> None:
            for channel in range(self.depth):
                loaded = (source + channel * down.size * across.size).load(lanes, mask)
                (target + channel * self.step).store(loaded)

        with code.loop(0, down.window) as tap, code.loop(0, reach, lanes) as at:
            y = top + tap * down.dilation
            limit, x = y.below(down.size).select(across.size, 0), left + at
            source = self.operands[0] + ((sample * self.depth * down.size + y) * across.size + x)
            target = self._rows + (tap * (self.depth * self.step) + at)
            # A masked load can be slow, so only a vector that meets the padding has one.
            with code.when(is_inside := (x >= 0) & (x + lanes <= limit)):
                copy(source, target, None)
            with code.when(~is_inside):
                columns = code.vector("i32", range(lanes)) + x.cast("trunc", "i32")
                copy(source, target, columns.below(limit.cast("trunc", "i32")))

    def taps_in(self, code: Routine, block: Block, group: Index) -> _Taps:
        rows, down, across = code.pointer(self._rows), self._down, self._across

        @contextmanager
        def taps(pixel: Index, height: int) -> Iterator[tuple[Index, list[Pointer]]]:
            with code.loop(0, down.window) as y, code.loop(0, across.window) as x:
                offset = y * (self.depth * self.step) + x * across.dilation
                start = rows + (pixel * across.stride + offset)
                yield y * across.window + x, [start + row * across.stride for row in range(height)]

        return taps
