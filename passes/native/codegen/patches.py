"""The transforms of `ops/lib/winograd.py`, and the patches of an image that they apply to.

A convolution takes its input by `to_points` and its filter by `filter_to_points`, multiplies, and
returns by `from_points`. The filter's gradient takes the adjoints of the last two.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from xdsl_pir.ops.lib.winograd import FAR, NEAR, POINTS, RESULTS, line_transform
from xdsl_pir.ops.meta import Ints, Shape

from .code import I64, POINTER, Function, Index, Pointer, Register, Type
from .kernel import Kernel, Strided
from .sweeps import Routine, allocate_zeros

AREA = POINTS * POINTS
SKEW = 16
"""Between the points' matrices, which would otherwise evict each other from the cache."""

Line = Sequence[Register]
_Transform = Callable[[Line], Line]

_AT_ZERO, _AT_NEAR, _, _AT_FAR, *_ = line_transform().tolist()
"""What the three taps count for at a point. At its negative, the middle one changes its sign."""


def _times(factor: float, x: Register, plus: Register) -> Register:
    return x.apply("fmuladd", factor, plus)


def to_points(d: Line) -> Line:
    def pair(point: float, other: float) -> tuple[Register, Register]:
        even, odd = _times(-(other**2), d[2], d[4]), _times(-(other**2), d[1], d[3])
        return _times(point, odd, even), _times(-point, odd, even)

    first, last = (
        _times((NEAR * FAR) ** 2, d[at], _times(-(NEAR**2 + FAR**2), d[at + 2], d[at + 4]))
        for at in (0, 1)
    )
    return first, *pair(NEAR, FAR), *pair(FAR, NEAR), last


def from_points(m: Line) -> Line:
    near, far, near_odd, far_odd = m[1] + m[2], m[3] + m[4], m[1] - m[2], m[3] - m[4]
    return (
        m[0] + near + far,
        _times(NEAR, near_odd, far_odd * FAR),
        _times(NEAR**2, near, far * FAR**2),
        _times(NEAR**3, near_odd, _times(FAR**3, far_odd, m[5])),
    )


def results_to_points(y: Line) -> Line:
    """The adjoint of `from_points`."""

    def pair(point: float) -> tuple[Register, Register]:
        even, odd = _times(point**2, y[2], y[0]), _times(point**2, y[3], y[1])
        return _times(point, odd, even), _times(-point, odd, even)

    return y[0], *pair(NEAR), *pair(FAR), y[3]


def filter_to_points(g: Line) -> Iterator[Register]:
    """One at a time, so that few are in registers at once."""
    yield g[0] * _AT_ZERO[0]
    for first, middle, last in (_AT_NEAR, _AT_FAR):
        even = _times(last, g[2], g[0] * first)
        yield _times(middle, g[1], even)
        yield _times(-middle, g[1], even)
    yield g[2]


def filter_from_points(m: Line) -> Line:
    """The adjoint of `filter_to_points`."""
    near, far, near_odd, far_odd = m[1] + m[2], m[3] + m[4], m[1] - m[2], m[3] - m[4]
    return (
        _times(_AT_NEAR[0], near, _times(_AT_FAR[0], far, m[0] * _AT_ZERO[0])),
        _times(_AT_NEAR[1], near_odd, far_odd * _AT_FAR[1]),
        _times(_AT_NEAR[2], near, _times(_AT_FAR[2], far, m[5])),
    )


def both_ways(
    code: Function,
    transform: _Transform,
    load: Callable[[Index], Register],
    use: Callable[[Index, Line], None],
    vector: Type,
    side: int = POINTS,
) -> None:
    """Down each column of a square, and then along each row."""
    lanes = vector.lanes
    between = code.allocate(Type(vector.element), POINTS * side * lanes)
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

    @classmethod
    def allocate(
        cls, kernel: Kernel, element: Type, patches: int, channels: int, width: int
    ) -> Points:
        pitch = patches * width + SKEW
        return cls(kernel.allocate(element, -(-channels // width) * AREA * pitch), width, pitch)

    def panel(self, number: Index) -> Pointer:
        return self.start + number * (AREA * self.pitch)


class Patches:
    """A result's squares of 4 by 4 pixels, and the squares of an image that go with them."""

    def __init__(
        self, kernel: Kernel, image: Strided, result: Shape, side: int, before: Ints = (0, 0)
    ) -> None:
        self._code, self._image, self._side, self._before = kernel.code, image, side, before
        self._channels, self._element = int(image.shape[3]), image.start.element
        self._lanes = kernel.machine.vector_bytes * 8 // self._element.bits
        self._down, self._across = (-(-size // RESULTS) for size in result[1:3])
        self.count = result[0] * self._down * self._across
        self.window = kernel.allocate(I64, side * side).to(POINTER)
        self.zeros = allocate_zeros(kernel, self._element, self._channels)

    def corner(self, patch: Index) -> tuple[Register, Register, Register]:
        """A patch's sample, and its first row and column in the result."""
        patch = self._code.index(patch)
        line, column = patch // self._across, patch % self._across
        return line // self._down, line % self._down * RESULTS, column * RESULTS

    def find_window(self, patch: Index) -> None:
        """The address of each of a patch's pixels, or that of zeros. Later patches are zeros."""
        (sample, top, left), (samples, height, width, _) = self.corner(patch), self._image.shape
        left -= self._before[1]
        with self._code.loop(0, self._side) as row:
            y = top + row - self._before[0]
            start = self._image.start + ((sample * height + y) * width + left) * self._channels
            limit = (y.below(height) & (sample < samples)).select(width, 0)
            for column in range(self._side):
                place = (start + column * self._channels).address
                chosen = (left + column).below(limit).select(place, self.zeros.address)
                (self.window + (row * self._side + column)).store(chosen)

    def transform(
        self, patch: Index, points: Points, place: Index, first: Index = 0, count: Index = None
    ) -> None:
        """`count` channels from `first`, or else all, to this place among the patches."""
        self.find_window(patch)
        code, lanes, (_, width, pitch) = Routine(self._code), self._lanes, points
        window, target = code.pointer(self.window), code.pointer(points.start + place * width)
        first, count = code.passed(first), code.passed(self._channels if count is None else count)
        with code.loop(0, count, lanes) as at:
            mask = code.first_lanes(lanes, count - at) if self._channels % lanes else None
            channel, panel = first + at, target + (at // width * (AREA * pitch) + at % width)

            def load(point: Index) -> Register:
                return (Pointer((window + point).load(), self._element) + channel).load(lanes, mask)

            def store(row: Index, line: Line) -> None:
                store_square(panel + row * (POINTS * pitch), pitch, [line])

            how = to_points if self._side == POINTS else results_to_points
            both_ways(code, how, load, store, Type(self._element.element, lanes), self._side)
        code.invoke("to_points")
