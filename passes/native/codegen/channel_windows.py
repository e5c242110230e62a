"""Channels-last kernels in which each channel stays by itself: depthwise convolution and pooling.

A tile is one vector of channels for some neighbouring pixels of a row. Each input under it is
loaded once, for all the windows that cover it. Rows of padding are skipped. No tile reaches past
its row, so only its few outermost inputs can be padding, and only those are tested.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from math import inf, prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.windows import Slide

from ..geometry import slides_of
from ..tensors import dtype_of, shape_of
from .code import Index, Pointer, Register, Type, Variable
from .elementwise import add, maximum
from .kernel import Kernel, Launch, Row
from .nests import MOST_FLOAT32_TERMS
from .subnormals import without_subnormals
from .sweeps import (
    Block,
    Epilogue,
    Routine,
    Stream,
    Sweep,
    lanes_within,
    overlapping,
)
from .windows import counted_length

_MOST_BLOCK = 256
_USUAL_HEIGHT, _MOST_HEIGHT = 8, 14
_MOST_SUMMED_VECTORS = 4

_Take = Callable[[Register, Register, int], Register]
"""From a total, an input and its place in a row of the window, to the next total."""


def _padded_ends(slide: Slide) -> tuple[int, int]:
    """How far windows can reach out of the image, before it and after it."""
    span = (slide.window - 1) * slide.dilation + 1
    if not (isinstance(slide.before, int) and isinstance(slide.after, int)):
        return span, span
    overhang = (slide.places - 1) * slide.stride + span - slide.before - slide.size
    return slide.before, overhang if isinstance(overhang, int) else slide.after + slide.stride - 1


def _users_of_columns(slide: Slide, height: int) -> dict[int, list[tuple[int, int]]]:
    """For each input column under a tile: the pixels that it serves, and its place for each."""
    users: dict[int, list[tuple[int, int]]] = {}
    for pixel in range(height):
        for tap in range(slide.window):
            users.setdefault(pixel * slide.stride + tap * slide.dilation, []).append((pixel, tap))
    return users


class _Stencil(Sweep, ABC):
    padding: float

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op, least_split=2)
        self.down, self.across = slides_of(op)
        self.vector = Type(self.element.element, lanes_within(self.channels, self.most_lanes))

    @abstractmethod
    def starts(self, code: Routine, top: Register) -> Callable[[Index], Register]:
        """For the windows with this top row: from a channel to what its totals start as."""

    @abstractmethod
    def takes(self, code: Routine) -> Callable[[Index, Index], _Take]:
        """From a channel and a row of the window to what takes in that row."""

    def ends(self, code: Routine, top: Register) -> Callable[[Register, Register], Register]:
        """From a window's total and left column to its result."""
        return lambda total, left: total

    def rounding(self) -> AbstractContextManager[None]:
        return nullcontext()

    def emit(self) -> list[Launch]:
        kernel, down, across = self.kernel, self.down, self.across
        most = _MOST_HEIGHT if isinstance(self.length, int) else _USUAL_HEIGHT
        fitting = max(kernel.machine.vector_registers - across.window - 1, _USUAL_HEIGHT // 2)
        height = self.tile_height(min(most, fitting))
        size = self.block_size(height, _MOST_BLOCK)
        with self.rounding(), self.code.loop(kernel.begin, kernel.end) as unit:
            block = self.block(unit, size, height)
            self.by_height(height, lambda height: self._sweep(block, height))
        vectors = self.lines * self.length * -(-self.channels // self.vector.lanes)
        cycles = vectors * (down.window * across.window + kernel.cycles_per_vector)
        return [kernel.finish("stencil", self.lines * -(-self.length // size), cycles)]

    def _streams(
        self, corner: Pointer, width: Register, epilogue: Epilogue, height: int
    ) -> list[Stream]:
        """Tiles hop from pixel to pixel, which the processor cannot foresee. So the rows that are
        new to the next line are fetched in order, and so are the next tile's results."""
        if height == 1:
            return []
        down, last = self.down, (self.down.window - 1) * self.down.dilation
        rows = range(last + down.stride, last, -1)[: down.window]
        read = [Stream(corner + width * y * self.channels, self.across.stride) for y in rows]
        return read + [Stream(each + height * self.channels, 1, True) for each in epilogue.results]

    def _sweep(self, block: Block, height: int) -> None:
        down, across, channels = self.down, self.across, self.channels
        code, line, lanes = Routine(self.code), self.code.index(block.line), self.vector.lanes
        # The caller finds the window's rows that lie in the image.
        top = line % down.places * down.stride - down.before
        first, end = (
            code.passed(self.code.least(rows.apply("smax", 0) // down.dilation, down.window))
            for rows in (down.dilation - 1 - top, (0 - top) + (down.size + down.dilation - 1))
        )
        row = (line // down.places * down.size + top) * across.size
        image = code.pointer(self.operands[0] + row * channels)
        left = code.passed(self.code.index(block.first) * across.stride - across.before)
        width, size = code.passed(across.size), code.passed(block.size)
        start, take, end_of = self.starts(code, top), self.takes(code), self.ends(code, top)
        epilogue, padding = Epilogue(self, code, block), code.allocate(self.element, max(lanes, 2))
        padding.store(code.constant(self.vector, self.padding))
        users, (before, after) = _users_of_columns(across, height), _padded_ends(across)
        streams = self._streams(image + left * channels, width, epilogue, height)
        with overlapping(code, size, height) as pixel:
            corner = left + pixel * across.stride
            inside = {
                column: (corner + column).below(width)
                for column in users
                if not before <= column <= max(users) - after
            }
            with overlapping(code, channels, lanes) as channel:
                for stream in streams:
                    stream.after(pixel * channels + channel * height).prefetch(height * lanes)
                initial = start(channel)
                totals = [Variable(initial) for _ in range(height)]
                with code.loop(first, end) as y:
                    source = image + ((y * down.dilation * width + corner) * channels + channel)
                    taken = take(channel, y)
                    for column, served in sorted(users.items()):
                        place = (source + column * channels).address
                        if column in inside:
                            place = inside[column].select(place, padding.address)
                        loaded = Pointer(place, self.element).load(lanes)
                        for index, tap in served:
                            totals[index].set(taken(totals[index].get(), loaded, tap))
                tile = [
                    [end_of(total.get(), corner + index * across.stride)]
                    for index, total in enumerate(totals)
                ]
                epilogue.finish(pixel, channel, tile)
        code.invoke("sweep")


class Depthwise(_Stencil):
    padding = 0

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self._at_border = kernel.allocate(self.element, self.channels)

    def rounding(self) -> AbstractContextManager[None]:
        return without_subnormals(self.code)

    def starts(self, code: Routine, top: Register) -> Callable[[Index], Register]:
        """Zero times a weight that is not finite is NaN, so the skipped rows go into the bias."""
        outer, down, lanes, (_, filter, bias) = (
            self.code,
            self.down,
            self.vector.lanes,
            self.operands,
        )
        is_inside = (top >= 0) & (top + (down.window - 1) * down.dilation < down.size)
        with outer.when(~is_inside), overlapping(outer, self.channels, lanes) as channel:
            total = Variable((bias + channel).load(lanes))
            with (
                outer.loop(0, down.window) as y,
                outer.when(~(top + y * down.dilation).below(down.size)),
            ):
                zeros = [each * 0 for each in self._weights(filter, channel, y)]
                total.set(total.get() + sum(zeros[1:], zeros[0]))
            (self._at_border + channel).store(total.get())
        chosen = code.pointer(Pointer(is_inside.select(bias[0], self._at_border[0]), self.element))
        return lambda channel: (chosen + channel).load(lanes)

    def _weights(self, filter: Pointer, channel: Index, y: Index) -> list[Register]:
        row = filter + (y * (self.across.window * self.channels) + channel)
        taps = range(self.across.window)
        return [(row + tap * self.channels).load(self.vector.lanes) for tap in taps]

    def takes(self, code: Routine) -> Callable[[Index, Index], _Take]:
        filter = code.pointer(self.operands[1])

        def of_row(channel: Index, y: Index) -> _Take:
            weights = self._weights(filter, channel, y)
            return lambda total, x, tap: x.apply("fmuladd", weights[tap], total)

        return of_row


class Pool(_Stencil):
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self._combine, self.padding = (maximum, -inf) if op.argument("is_max") else (add, 0)

    def starts(self, code: Routine, top: Register) -> Callable[[Index], Register]:
        return lambda channel: code.constant(self.vector, self.padding)

    def takes(self, code: Routine) -> Callable[[Index, Index], _Take]:
        dtype = dtype_of(self.op.results[0])
        return lambda channel, y: lambda total, x, tap: self._combine(total, x, dtype)

    def ends(self, code: Routine, top: Register) -> Callable[[Register, Register], Register]:
        if self._combine is maximum:
            return super().ends(code, top)
        exclusive, element, across = self.op.argument("exclusive"), self.element[0], self.across
        height = code.passed(counted_length(self.down, top, exclusive, element))
        across = across._replace(size=code.passed(across.size), before=code.passed(across.before))
        return lambda total, left: (
            total / (counted_length(across, left, exclusive, element) * height)
        )


def emit_sum_of_pixels(kernel: Kernel, op: OpCall) -> list[Launch]:
    """A unit is a few vectors of one sample. The sums of short runs are added in float64."""
    code, domain, source = kernel.code, shape_of(op.results[0]), kernel.strided(op.operands[0])
    channels, pixels, element = (
        int(domain[-1]),
        prod(shape_of(op.operands[0])[1:-1]),
        source.start.element,
    )
    most = _MOST_SUMMED_VECTORS * kernel.machine.vector_bytes * 8 // element.bits
    kernel.lanes = lanes = lanes_within(channels, most)
    groups = -(-channels // lanes)
    with code.loop(kernel.begin, kernel.end) as unit:
        sample, channel = unit // groups, code.least(unit % groups * lanes, channels - lanes)
        start = source.start + (sample * pixels * channels + channel)
        total = Variable(code.constant(Type("double", lanes), 0))
        with code.loop(0, pixels, MOST_FLOAT32_TERMS) as first:
            part = Variable(code.constant(Type(element.element, lanes), 0))
            with code.loop(first, code.least(first + MOST_FLOAT32_TERMS, pixels)) as pixel:
                part.set(part.get() + (start + pixel * channels).load(lanes))
            total.set(total.get() + part.get().cast("fpext", "double"))
        result = total.get().cast("fptrunc", element.element)
        Row(kernel, domain, len(domain) - 1, sample).at(channel, None).finish_anchor(result)
    units = domain[0] * groups
    return [kernel.finish("sum_of_pixels", units, units * pixels * 2 * _MOST_SUMMED_VECTORS)]
