"""For Winograd's method: the patches of an image, and their transforms along both axes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from xdsl_pir.ops.lib.winograd import POINTS, TAPS
from xdsl_pir.ops.meta import Ints, Shape

from .code import I8, I64, POINTER, Function, Index, Pointer, Register, Type, Variable
from .kernel import Kernel, Strided
from .sweeps import Routine, allocate_zeros
from .winograd_methods import Line, Method, Transform

AREA = POINTS * POINTS
"""The points of a filter."""
_MOST_POINTS = 9
SKEW = 16
"""Between the points' matrices, which would otherwise evict each other from the cache."""


def both_ways(
    code: Function,
    transform: Transform,
    load: Callable[[Index], Register],
    use: Callable[[Index, Line], None],
    vector: Type,
    side: int,
) -> None:
    """Down each column of a square, and then along each row."""
    lanes = vector.lanes
    between = code.allocate(Type(vector.element), _MOST_POINTS * side * lanes)
    with code.loop(0, side) as column:
        results = transform([load(column + row * side) for row in range(side)])
        for row, result in enumerate(results):
            (between + (column + row * side) * lanes).store(result)
    with code.loop(0, len(results)) as row:
        start = between + row * (side * lanes)
        use(row, transform([(start + at * lanes).load(lanes) for at in range(side)]))


def store_square(target: Pointer, pitch: int, rows: Iterable[Iterable[Register]]) -> None:
    for number, value in enumerate(value for row in rows for value in row):
        (target + number * pitch).store(value)


class Points(NamedTuple):
    """Transformed patches, as [panel of channels, point, patch, channel in the panel]."""

    start: Pointer
    width: int
    pitch: int
    """From one point to the next."""
    side: int
    """The points along one axis."""

    @classmethod
    def allocate(
        cls, kernel: Kernel, element: Type, side: int, patches: int, channels: int, width: int
    ) -> Points:
        pitch = patches * width + SKEW
        start = kernel.allocate(element, -(-channels // width) * side * side * pitch)
        return cls(start, width, pitch, side)

    def panel(self, number: Index) -> Pointer:
        return self.start + number * (self.side * self.side * self.pitch)


class Patches:
    """A result's squares of pixels, and the squares of an image that go with them."""

    def __init__(
        self, kernel: Kernel, image: Strided, result: Shape, method: Method, before: Ints = (0, 0)
    ) -> None:
        self._code, self._image, self._method, self._before = kernel.code, image, method, before
        self._channels, self._element = int(image.shape[3]), image.start.element
        self._lanes = kernel.machine.vector_bytes * 8 // self._element.bits
        self._down, self._across = (-(-size // method.results) for size in result[1:3])
        self.count = result[0] * self._down * self._across
        self.window = kernel.allocate(I64, method.inputs**2).to(POINTER)
        self.zeros = allocate_zeros(kernel, self._element, self._channels)

    def corner(self, patch: Index, step: int) -> tuple[Register, Register, Register]:
        """A patch's sample, first row and first column, where patches are `step` pixels apart."""
        patch = self._code.index(patch)
        line, column = patch // self._across, patch % self._across
        return line // self._down, line % self._down * step, column * step

    def find_window(self, patch: Index) -> None:
        """The address of each of a patch's pixels, or that of zeros. Later patches are zeros."""
        side, (samples, height, width, _) = self._method.inputs, self._image.shape
        sample, top, left = self.corner(patch, self._method.step)
        left -= self._before[1]
        with self._code.loop(0, side) as row:
            y = top + row - self._before[0]
            start = self._image.start + ((sample * height + y) * width + left) * self._channels
            limit = (y.below(height) & (sample < samples)).select(width, 0)
            for column in range(side):
                place = (start + column * self._channels).address
                chosen = (left + column).below(limit).select(place, self.zeros.address)
                (self.window + (row * side + column)).store(chosen)

    @contextmanager
    def under_tap(self, window: Pointer, pixel: Register, tap: Register) -> Iterator[Pointer]:
        """For the direct method: the input that a tap takes to a pixel of the patch, if any."""
        with self._input_of(pixel, tap) as number:
            yield Pointer((window + number).load(), self._element)

    @contextmanager
    def _input_of(self, pixel: Register, tap: Register) -> Iterator[Register]:
        method = self._method
        y = method.reads(pixel // method.results, tap // 3)
        x = method.reads(pixel % method.results, tap % 3)
        with pixel.code.when((y | x) >= 0):
            yield y * method.inputs + x

    def find_blanks(self, flags: Pointer) -> None:
        """For the patch whose window was found last, a byte for each result that tells whether it
        reads only zeros. Ahead of those is one that is 0 if none does."""
        code, lanes, method = Routine(self._code), self._lanes, self._method
        window, zeros, flags = map(code.pointer, (self.window, self.zeros, flags))
        channels, blank = code.passed(self._channels), code.allocate(I8, method.inputs**2)
        flags.store(0)
        with code.loop(0, method.inputs**2) as pixel:
            # Most pixels show a number in their first vector.
            start, at = Pointer((window + pixel).load(), self._element), Variable(code.index(0))
            with code.again() as scan, code.when(at.get() < channels):
                mask = code.first_lanes(lanes, channels - at.get())
                with code.when(~(start + at.get()).load(lanes, mask).differs(0).any(), scan):
                    at.set(at.get() + lanes)
            (blank + pixel).store((is_blank := at.get() >= channels).cast("zext", "i8"))
            with code.when(is_blank & start.address.differs(zeros.address)):
                flags.store(1)
        with code.when(flags.load().differs(0)), code.loop(0, method.results**2) as result:
            (flag := flags + (result + 1)).store(1)
            with code.loop(0, TAPS) as tap, self._input_of(result, tap) as pixel:
                flag.store(flag.load() & (blank + pixel).load())
        code.invoke("find_blanks")

    def transform(
        self, patch: Index, points: Points, place: Index, first: Index = 0, count: Index = None
    ) -> None:
        """`count` channels from `first`, or else all, to this place among the patches."""
        self.find_window(patch)
        code, lanes, (_, width, pitch, side) = Routine(self._code), self._lanes, points
        window, target = code.pointer(self.window), code.pointer(points.start + place * width)
        first, count = code.passed(first), code.passed(self._channels if count is None else count)
        with code.loop(0, count, lanes) as at:
            mask = code.first_lanes(lanes, count - at) if self._channels % lanes else None
            channel, panel = first + at, target + (at // width * (side * side * pitch) + at % width)

            def load(point: Index) -> Register:
                return (Pointer((window + point).load(), self._element) + channel).load(lanes, mask)

            def store(row: Index, line: Line) -> None:
                store_square(panel + row * (side * pitch), pitch, [line])

            vector = Type(self._element.element, lanes)
            both_ways(code, self._method.to_points, load, store, vector, self._method.inputs)
        code.invoke("to_points")
