"""Kernels that slide a window over each plane: depthwise convolution, pooling and fold.

They go down a strip of columns, one vector wide. Masks keep the loads inside the image, and are
worked out once for the strip.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

from xdsl_pir.dialects.pd_op.table_op import OpCall
from xdsl_pir.ops.lib.windows import Slide
from xdsl_pir.ops.symbolic import is_symbolic, larger, same, smaller

from ..geometry import slides_of
from ..tensors import dtype_of, name_of, shape_of
from .code import (
    Function,
    Index,
    Pointer,
    Register,
    Variable,
    stored_type,
)
from .elementwise import add, maximum
from .kernel import Kernel, Launch, Row

_SHUFFLED_STRIDES = (1, 2, 4)
_BAND_PIXELS, _LEAST_BAND_ROWS = 1024, 4
"""Wide planes go by bands of rows, so that the next strip finds its rows in the cache."""


class Taps:
    """The same element of each of `lanes` neighbouring windows in a row."""

    def __init__(
        self,
        code: Function,
        slide: Slide,
        place: Index,
        tap: Index,
        lanes: int,
        only_if: Register | None = None,
    ) -> None:
        self._start = code.index(place * slide.stride + tap * slide.dilation - slide.before)
        self._steps = range(0, lanes * slide.stride, slide.stride)
        self._is_gathered = slide.stride not in _SHUFFLED_STRIDES
        read = self._steps if self._is_gathered else range(lanes * slide.stride)
        self._read = code.vector("i32", read)
        size = code.index(slide.size) if only_if is None else only_if.select(slide.size, 0)
        self._mask = (self._read + self._start.cast("trunc", "i32")).below(
            size.cast("trunc", "i32")
        )

    @property
    def columns(self) -> Register:
        return self._start.code.vector("i32", self._steps) + self._start.cast("trunc", "i32")

    def load(self, row: Pointer, fill: float = 0) -> Register:
        if self._is_gathered:
            return (row + self._start).gather(self._read, self._mask, fill)
        loaded = (row + self._start).load(self._read.type.lanes, self._mask, fill)
        return loaded if self._steps.step == 1 else loaded.shuffle(self._steps)


class _Stencil:
    def __init__(self, kernel: Kernel, op: OpCall) -> None:
        self.kernel, self.code, self.op = kernel, kernel.code, op
        self.domain = shape_of(op.results[0])
        self.down, self.across = slides_of(op)
        self.image = kernel.strided(op.operands[0]).start
        self.dtype = dtype_of(op.operands[0])
        kernel.lanes = kernel.machine.vector_bytes // self.dtype.itemsize
        kernel.narrow_to(self.domain[3])
        self.zero = self.code.constant(stored_type(self.dtype, kernel.lanes), 0)

    def emit(self, strip: Callable[[Index, Index], Callable[[Index], Register]]) -> list[Launch]:
        """`strip(plane, column)` prepares a function that computes the vector in a given row."""
        kernel, code = self.kernel, self.code
        samples, channels, height, width = self.domain
        is_wide = is_symbolic(width) or width > 4 * kernel.lanes
        bands = -(-height * width // _BAND_PIXELS) if is_wide else 1
        band_rows = larger(-(-height // bands), smaller(height, _LEAST_BAND_ROWS))
        bands = -(-height // band_rows)
        with code.loop(kernel.begin, kernel.end) as unit, code.loop(0, width, kernel.lanes) as at:
            plane, top = unit // bands, 0 if same(bands, 1) else unit % bands * band_rows
            mask = code.tail(kernel.lanes, at, width)
            compute = strip(plane, at)
            with code.loop(top, code.least(top + band_rows, height)) as row:
                result = compute(row)
                Row(kernel, self.domain, 3, plane * height + row).at(at, mask).finish_anchor(result)
        vectors = samples * channels * height * -(-width // kernel.lanes)
        cycles = vectors * (2 * self.down.window * self.across.window + kernel.cycles_per_vector)
        return [kernel.finish("stencil", samples * channels * bands, cycles)]

    def taps(self, column: Index) -> list[Taps]:
        window = range(self.across.window)
        return [Taps(self.code, self.across, column, tap, self.kernel.lanes) for tap in window]

    def top_of(self, row: Index) -> Register:
        return self.code.index(row * self.down.stride - self.down.before)

    @contextmanager
    def rows_inside(self, plane: Index, row: Index) -> Iterator[tuple[Index, Pointer]]:
        """A loop over the window's rows that lie in the image: the number and start of each."""
        down, top = self.down, self.top_of(row)
        with self.code.loop(
            top.apply("smax", 0), self.code.least(top + down.window, down.size)
        ) as y:
            yield y, self.image + (plane * down.size + y) * self.across.size


def emit_depthwise(kernel: Kernel, op: OpCall) -> list[Launch]:
    stencil, code = _Stencil(kernel, op), kernel.code
    down, across, filters = stencil.down, stencil.across, stencil.domain[1]
    multiplier = filters // shape_of(op.operands[0])[1]
    weights = kernel.strided(op.operands[1]).start

    def strip(plane: Index, column: Index) -> Callable[[Index], Register]:
        taps = stencil.taps(column)
        own = weights + plane % filters * (down.window * across.window)
        image = stencil.image + plane // multiplier * (down.size * across.size)

        def compute(row: Index) -> Register:
            totals = [Variable(stencil.zero) for _ in taps]
            with code.loop(0, down.window) as tap:
                y = stencil.top_of(row) + tap * down.dilation
                factors = [
                    (own + (tap * across.window + index)).load().splat(kernel.lanes)
                    for index in range(across.window)
                ]
                with code.when(inside := y.below(down.size)):
                    for each, factor, total in zip(taps, factors, totals):
                        loaded = each.load(image + y * across.size)
                        total.set(loaded.apply("fmuladd", factor, total.get()))
                with code.when(~inside):  # Zero times a weight that is not finite is NaN.
                    for factor, total in zip(factors, totals):
                        total.set(stencil.zero.apply("fmuladd", factor, total.get()))
            return sum((total.get() for total in totals[1:]), totals[0].get())

        return compute

    return stencil.emit(strip)


def emit_depthwise_filter_adjoint(kernel: Kernel, op: OpCall) -> list[Launch]:
    """Each filter by itself. A sample's sums are added to the totals, which keeps them accurate."""
    code, domain, dtype = kernel.code, shape_of(op.results[0]), dtype_of(op.results[0])
    (samples, channels, *_), (down, across) = shape_of(op.operands[0]), slides_of(op)
    image, gradient = (kernel.strided(value).start for value in op.operands)
    kernel.lanes = lanes = kernel.machine.vector_bytes // dtype.itemsize
    zero, area = code.constant(stored_type(dtype, lanes), 0), down.window * across.window
    sums = kernel.allocate(stored_type(dtype), area + lanes)
    with code.loop(kernel.begin, kernel.end) as filter_:
        with code.loop(0, down.window) as tap:
            totals = [Variable(zero) for _ in range(across.window)]
            with code.loop(0, samples) as sample, code.loop(0, across.places, lanes) as column:
                plane = sample * channels + filter_ // (domain[0] // channels)
                source = image + plane * (down.size * across.size)
                given = gradient + (sample * domain[0] + filter_) * (down.places * across.places)
                mask = code.first_lanes(lanes, across.places - column)
                parts = [Variable(zero) for _ in totals]
                with code.loop(0, down.places) as row:
                    y = code.index(row * down.stride + tap * down.dilation - down.before)
                    factor = (given + (row * across.places + column)).load(lanes, mask)
                    for index, part in enumerate(parts):
                        taps = Taps(code, across, column, index, lanes, y.below(down.size))
                        loaded = taps.load(source + y * across.size)
                        part.set(loaded.apply("fmuladd", factor, part.get()))
                for total, part in zip(totals, parts):
                    total.set(total.get() + mask.select(part.get(), 0))
            for index, total in enumerate(totals):
                number = total.get().across_lanes(lambda a, b: a + b)
                (sums + (tap * across.window + index)).store(number)
        result = Row(kernel, domain, 1, filter_)

        def finish(column: Index, mask: Register | None) -> None:
            result.at(column, mask).finish_anchor((sums + column).load(lanes))

        kernel.each_vector(0, area, area, finish)
    vectors = samples * domain[0] * down.places * -(-across.places // lanes)
    return [kernel.finish("depthwise_adjoint", domain[0], vectors * area * 3)]


def counted_length(slide: Slide, start: Register, exclusive: bool, element: str) -> Register:
    """Of a window that is averaged, as `pooling.py` counts it."""
    if exclusive:
        found = (start + slide.window).apply("smin", slide.size) - start.apply("smax", 0)
    else:
        found = (start + slide.window).apply("smin", slide.size + slide.before) - start
    return found.apply("smax", 1).cast("sitofp", element)


def emit_pool(kernel: Kernel, op: OpCall) -> list[Launch]:
    stencil, is_average = _Stencil(kernel, op), name_of(op) == "average_pool"
    combine, identity = (add, 0) if is_average else (maximum, -inf)

    def length(slide: Slide, start: Register) -> Register:
        return counted_length(slide, start, op.argument("exclusive"), stencil.zero.type.element)

    def strip(plane: Index, column: Index) -> Callable[[Index], Register]:
        taps = stencil.taps(column)

        def compute(row: Index) -> Register:
            total = Variable(stencil.zero.like(identity))
            with stencil.rows_inside(plane, row) as (_, start):
                for each in taps:
                    loaded = each.load(start, identity)
                    total.set(combine(total.get(), loaded, stencil.dtype))
            if not is_average:
                return total.get()
            widths = length(stencil.across, taps[0].columns)
            return total.get() / (widths * length(stencil.down, stencil.top_of(row)))

        return compute

    return stencil.emit(strip)


def emit_pool_index(kernel: Kernel, op: OpCall) -> list[Launch]:
    """The first of the largest elements, or of the NaNs."""
    stencil = _Stencil(kernel, op)

    def strip(plane: Index, column: Index) -> Callable[[Index], Register]:
        taps = stencil.taps(column)

        def compute(row: Index) -> Register:
            peak, found = Variable(stencil.zero), Variable(taps[0].columns.like(-1))
            with stencil.rows_inside(plane, row) as (y, start):
                line = kernel.code.index(y * stencil.across.size).cast("trunc", "i32")
                for each in taps:
                    x, best, index = each.load(start), peak.get(), found.get()
                    beats = (index < 0) | (x > best) | (x.differs(x) & best.equals(best))
                    beats &= each.columns.below(stencil.across.size)
                    peak.set(beats.select(x, best))
                    found.set(beats.select(each.columns + line, index))
            return found.get().cast("sext", "i64")

        return compute

    return stencil.emit(strip)


def emit_fold(kernel: Kernel, op: OpCall) -> list[Launch]:
    """Each pixel collects from the windows that cover it, so no two threads add to one place."""
    stencil, code = _Stencil(kernel, op), kernel.code
    down, across, lanes = stencil.down, stencil.across, kernel.lanes

    def spreader(column: Index, tap: int) -> Callable[[Pointer], Register]:
        shift, stride = int(across.before) - tap * across.dilation, across.stride
        if lanes % stride:
            reached = code.vector("i64", range(lanes)) + (column + shift)
            mask = (reached % stride).equals(0) & reached.below(across.places * stride)
            return lambda row: row.gather(reached // stride, mask)
        skipped, count = -shift % stride, lanes // stride
        first = code.index(column // stride + (skipped + shift) // stride)
        mask = (code.vector("i32", range(count)) + first.cast("trunc", "i32")).below(across.places)
        picks = [lane // stride if lane % stride == skipped else count for lane in range(lanes)]

        def spread(row: Pointer) -> Register:
            loaded = (row + first).load(count, mask)
            return loaded.shuffle(picks, loaded.like(0))

        return spread

    def strip(plane: Index, column: Index) -> Callable[[Index], Register]:
        spreaders = [spreader(column, tap) for tap in range(across.window)]
        places = down.places * across.places

        def compute(row: Index) -> Register:
            total = Variable(stencil.zero)
            with code.loop(0, down.window) as tap:
                reached = code.index(row + down.before - tap * down.dilation)
                covered = (reached % down.stride).equals(0)
                with code.when(covered & reached.below(down.places * down.stride)):
                    start = stencil.image + (plane * down.window + tap) * (across.window * places)
                    start += reached // down.stride * across.places
                    parts = [each(start + index * places) for index, each in enumerate(spreaders)]
                    total.set(total.get() + sum(parts[1:], parts[0]))
            return total.get()

        return compute

    return stencil.emit(strip)
