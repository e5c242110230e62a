"""Convolution and its filter's gradient as matrix products whose panels are packed from windows."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import prod

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.symbolic import divides, same

from ..geometry import slides_of
from ..tensors import shape_of
from .code import Index, Pointer, Variable
from .kernel import Kernel
from .products import STRETCH, Panel, Product, Stretch, even_share
from .windows import Taps


class _Windowed(Product):
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self.image, self.other = (kernel.strided(value).start for value in op.operands)
        self.samples, channels = shape_of(op.operands[0])[:2]
        self.groups: int = op.argument("groups")
        self.channels = int(channels) // self.groups
        self.down, self.across = slides_of(op)
        self.plane = self.down.size * self.across.size
        self.taps = self.down.window * self.across.window
        self.pixels = self.down.places * self.across.places
        self.is_pointwise = all(
            axis.window == axis.stride == 1 and same(axis.size, axis.places)
            for axis in (self.down, self.across)
        )

    @contextmanager
    def segments(self, first: Index, count: Index) -> Iterator[tuple[Index, Index, Index]]:
        """Cuts output pixels into vectors within a row: the offset, row and column of each."""
        code, width = self.code, self.across.places
        done = Variable(code.index(0))
        with code.again() as head, code.when((offset := done.get()) < count, head):
            row, column = (offset + first) // width, (offset + first) % width
            yield offset, row, column
            done.set(offset + code.least(width - column, self.lanes))

    def window_taps(self, row: Index, column: Index, tap: Index) -> tuple[Index, Taps]:
        """For one element of the window: its row's offset in a plane, and its columns."""
        down, window = self.down, self.across.window
        source = row * down.stride + tap // window * down.dilation - down.before
        inside = source.below(down.size)
        taps = Taps(self.code, self.across, column, tap % window, self.lanes, inside)
        return source * self.across.size, taps


class Convolution(_Windowed):
    """Filters by (channel, tap), times (channel, tap) by pixels."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self.batches, self.rows = self.samples * self.groups, self.domain[1] // self.groups
        self.depth, self.columns, self.split = self.channels * self.taps, self.pixels, 2
        self.left_strides = self.depth, 1
        self._stretch_channels = even_share(self.channels, max(STRETCH // self.taps, 1))
        self.most_stretch = self._stretch_channels * self.taps
        self.packs_past_rows = not self.is_pointwise and not divides(self.lanes, self.across.places)

    @contextmanager
    def stretches(self, batch: Index) -> Iterator[Stretch]:
        code = self.code
        filters = self.other + batch % self.groups * (self.rows * self.depth)
        with code.loop(0, self.channels, self._stretch_channels) as channel:
            count = code.least(self.channels - channel, self._stretch_channels)
            planes = self.image + (batch * self.channels + channel) * self.plane

            def pack(panel: Panel) -> Panel:
                if self.is_pointwise:
                    return self.pack_rows(panel, planes + panel.first, (self.plane, 1), count)
                self._pack_windows(panel, planes, count)
                return panel

            ends = self.ends(channel, self._stretch_channels, self.channels)
            yield Stretch(filters + channel * self.taps, count * self.taps, *ends, pack)

    def _pack_windows(self, panel: Panel, planes: Pointer, channels: Index) -> None:
        code = self.code
        with (
            self.segments(panel.first, panel.width) as (offset, row, column),
            code.loop(0, self.taps) as tap,
        ):
            start, taps = self.window_taps(row, column, tap)
            source, target = planes + start, panel.start + (offset + tap * panel.pitch)
            with code.loop(0, channels) as channel:
                loaded = taps.load(source + channel * self.plane)
                (target + channel * (self.taps * panel.pitch)).store(loaded)


class FilterAdjoint(_Windowed):
    """Filters by (sample, pixel), times (sample, pixel) by (channel, tap)."""

    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        super().__init__(kernel, op)
        self.batches, self.rows = self.groups, self.domain[0] // self.groups
        self.depth, self.columns, self.split = self.samples * self.pixels, prod(self.domain[1:]), 1
        self.left_strides = self.pixels, 1
        self.most_stretch = even_share(self.pixels, STRETCH, self.lanes)

    @contextmanager
    def stretches(self, batch: Index) -> Iterator[Stretch]:
        code, length = self.code, self.most_stretch
        with code.loop(0, self.samples) as sample, code.loop(0, self.pixels, length) as pixel:
            count, group = code.least(self.pixels - pixel, length), sample * self.groups + batch
            planes = self.image + group * (self.channels * self.plane)

            def pack(panel: Panel) -> Panel:
                if self.is_pointwise:
                    source, pitch = planes + (panel.first * self.plane + pixel), self.plane
                else:
                    pitch = length + self.lanes
                    source = self.kernel.allocate(self.element, panel.most_width * pitch)
                    self._lay_out(source, pitch, planes, panel, pixel, count)
                return self.pack_rows(panel, source, (1, pitch), count)

            left = self.other + (group * (self.rows * self.pixels) + pixel)
            ends = zip(self.ends(sample, 1, self.samples), self.ends(pixel, length, self.pixels))
            is_first, is_last = (of_samples & of_pixels for of_samples, of_pixels in ends)
            yield Stretch(left, count, is_first, is_last, pack)

    def _lay_out(
        self, target: Pointer, pitch: int, planes: Pointer, panel: Panel, pixel: Index, count: Index
    ) -> None:
        """A row of pixels for each of the panel's columns. Those of one tap share their masks."""
        code = self.code
        with (
            self.segments(pixel, count) as (offset, row, column),
            code.loop(0, code.least(panel.width, self.taps)) as lead,
        ):
            channel, tap = (panel.first + lead) // self.taps, (panel.first + lead) % self.taps
            start, taps = self.window_taps(row, column, tap)
            source = planes + (channel * self.plane + start)
            rows = target + (offset + lead * pitch)
            with code.loop(0, (panel.width - lead + (self.taps - 1)) // self.taps) as index:
                (rows + index * (self.taps * pitch)).store(taps.load(source + index * self.plane))
