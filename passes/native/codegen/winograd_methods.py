"""The transforms of `ops/lib/winograd.py` along one axis, on registers.

A convolution takes its input and its filter to the points, multiplies there, and returns. The
filter's gradient takes the adjoints of the filter's way there, and of the way back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.lib.winograd import FAR, NEAR, POINTS, RESULTS, line_transform, pair_transforms

from .code import Register

Line = Sequence[Register]
Transform = Callable[[Line], Line]


class Method(NamedTuple):
    """A filter has 6 points in each. If the inputs have more, the last serves all the others."""

    inputs: int
    """Under a patch."""
    step: int
    """In inputs, from one patch to the next."""
    points: int
    results: int
    to_points: Transform
    filter_to_points: Callable[[Line], Iterable[Register]]
    from_points: Transform
    reads: Callable[[Register, Register], Register]
    """From a result and a tap to the input between them. Negative if there is none."""


class AdjointMethod(NamedTuple):
    forward: Method
    results_to_points: Transform
    filter_from_points: Transform


_AT_ZERO, _AT_NEAR, _, _AT_FAR, *_ = line_transform().tolist()
"""What the three taps count for at a point. At its negative, the middle one changes its sign."""


def _times(factor: float, x: Register, plus: Register) -> Register:
    return x.apply("fmuladd", factor, plus)


def _to_points(d: Line) -> Line:
    def pair(point: float, other: float) -> tuple[Register, Register]:
        even, odd = _times(-(other**2), d[2], d[4]), _times(-(other**2), d[1], d[3])
        return _times(point, odd, even), _times(-point, odd, even)

    first, last = (
        _times((NEAR * FAR) ** 2, d[at], _times(-(NEAR**2 + FAR**2), d[at + 2], d[at + 4]))
        for at in (0, 1)
    )
    return first, *pair(NEAR, FAR), *pair(FAR, NEAR), last


def _from_points(m: Line) -> Line:
    near, far, near_odd, far_odd = m[1] + m[2], m[3] + m[4], m[1] - m[2], m[3] - m[4]
    return (
        m[0] + near + far,
        _times(NEAR, near_odd, far_odd * FAR),
        _times(NEAR**2, near, far * FAR**2),
        _times(NEAR**3, near_odd, _times(FAR**3, far_odd, m[5])),
    )


def _results_to_points(y: Line) -> Line:
    """The adjoint of `_from_points`."""

    def pair(point: float) -> tuple[Register, Register]:
        even, odd = _times(point**2, y[2], y[0]), _times(point**2, y[3], y[1])
        return _times(point, odd, even), _times(-point, odd, even)

    return y[0], *pair(NEAR), *pair(FAR), y[3]


def _filter_to_points(g: Line) -> Iterator[Register]:
    """One at a time, so that few are in registers at once."""
    yield g[0] * _AT_ZERO[0]
    for first, middle, last in (_AT_NEAR, _AT_FAR):
        even = _times(last, g[2], g[0] * first)
        yield _times(middle, g[1], even)
        yield _times(-middle, g[1], even)
    yield g[2]


def _filter_from_points(m: Line) -> Line:
    """The adjoint of `_filter_to_points`."""
    near, far, near_odd, far_odd = m[1] + m[2], m[3] + m[4], m[1] - m[2], m[3] - m[4]
    return (
        _times(_AT_NEAR[0], near, _times(_AT_FAR[0], far, m[0] * _AT_ZERO[0])),
        _times(_AT_NEAR[1], near_odd, far_odd * _AT_FAR[1]),
        _times(_AT_NEAR[2], near, _times(_AT_FAR[2], far, m[5])),
    )


def _product(matrix: Array, line: Line) -> Line:
    def combined(factors: list[float]) -> Register:
        terms = sorted(zip(factors, line), key=lambda term: term[0] != 1)
        (factor, first), *rest = (term for term in terms if term[0])
        total = first if factor == 1 else first * factor
        for factor, x in rest:
            total = total + x if factor == 1 else _times(factor, x, total)
        return total

    return [*map(combined, matrix.tolist())]


_PAIR_INPUTS, _PAIR_TAPS, _PAIR_RESULTS = pair_transforms()
_pair_to_points, _pair_from_points = (
    partial(_product, _PAIR_INPUTS),
    partial(_product, _PAIR_RESULTS),
)


def _strided_filter_to_points(g: Line) -> Line:
    return *_product(_PAIR_TAPS, g[::2]), g[1]


def _strided_filter_from_points(m: Line) -> Line:
    first, last = _product(_PAIR_TAPS.T, m[:5])
    return first, m[5], last


PLAIN = Method(
    POINTS, RESULTS, POINTS, RESULTS, _to_points, _filter_to_points, _from_points, Register.__add__
)
STRIDED = Method(
    inputs=9,
    step=8,
    points=9,
    results=RESULTS,
    to_points=lambda d: (*_pair_to_points(d[::2]), *d[1::2]),
    filter_to_points=_strided_filter_to_points,
    from_points=lambda m: [
        outer + middle for outer, middle in zip(_pair_from_points(m[:5]), m[5:])
    ],
    reads=lambda result, tap: result * 2 + tap,
)
SPREAD = Method(
    inputs=5,
    step=4,
    points=9,
    results=8,
    to_points=lambda d: (*_pair_to_points(d), *d[:4]),
    filter_to_points=_strided_filter_to_points,
    from_points=lambda m: [x for pair in zip(m[5:], _pair_from_points(m[:5])) for x in pair],
    reads=lambda result, tap: ((result + tap) & 1).equals(1).select((result + tap) // 2, -1),
)
"""For the input's gradient under a stride of 2 and a padding of 1, by the mirrored filter. The even
results take the middle tap, and the odd ones the outer taps."""

BY_STRIDE = {
    1: AdjointMethod(PLAIN, _results_to_points, _filter_from_points),
    2: AdjointMethod(
        STRIDED, lambda y: (*_product(_PAIR_RESULTS.T, y), *y), _strided_filter_from_points
    ),
}
