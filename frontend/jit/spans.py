"""Interval arithmetic on the Python numbers of a recording.

Most of them are sizes and loop counters, which cannot overflow or be zero where it matters. Their
intervals prove that, and spare the program the checks.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple


class Span(NamedTuple):
    low: float
    high: float

    def __contains__(self, number: Any) -> bool:
        return self.low <= number <= self.high

    def is_within(self, other: Span) -> bool:
        return other.low <= self.low and self.high <= other.high


ANY = Span(-math.inf, math.inf)
INT64 = Span(-(2**63), 2**63 - 1)
BOOL = Span(0, 1)
SIZE = Span(0, 2**31)
"""Two larger sizes do not fit in memory, so a product of two sizes needs no check."""
_STEP, _FAR = 2**8, 2**48
COUNT = Span(0, _FAR)
"""No loop lives long enough to get further in steps of `_STEP`."""


def point(number: Any) -> Span:
    return ANY if number != number else Span(number, number)


def hull(a: Span, b: Span) -> Span:
    return Span(min(a.low, b.low), max(a.high, b.high))


def widened(old: Span, new: Span) -> Span:
    """An interval for a loop's variable, which was in `old` before a trip and in `new` after it.

    A bound that moves goes to a counter's limit or to infinity, so a loop settles in few passes.
    """

    def bound(before: float, after: float) -> float:
        if after <= before:
            return before
        return max(before, _FAR) if after - before <= _STEP else math.inf

    return Span(-bound(-old.low, -new.low), bound(old.high, new.high))


def _at_corners(apply: Callable[[Any, Any], Any], a: Span, b: Span) -> Span:
    corners = [apply(x, y) for x in a for y in b]
    return ANY if any(x != x for x in corners) else Span(min(corners), max(corners))


def _quotient(a: Span, b: Span) -> Span:
    return ANY if 0 in b else _at_corners(operator.truediv, a, b)


def _floor_quotient(a: Span, b: Span) -> Span:
    return rounded(_quotient(a, b))


def _power(a: Span, b: Span) -> Span:
    if a.low < 0 or (a.low == 0 and b.low < 0):
        largest = _power(Span(0, max(-a.low, a.high)), b).high if b.low >= 0 else math.inf
        return Span(-largest, largest)
    try:
        return _at_corners(math.pow, a, b)
    except (OverflowError, ValueError):
        return Span(0, math.inf)


def rounded(span: Span) -> Span:
    low, high = span
    return Span(
        math.floor(low) if math.isfinite(low) else low,
        math.ceil(high) if math.isfinite(high) else high,
    )


def _bits(a: Span, b: Span) -> Span:
    return Span(0, a.high + b.high) if min(a.low, b.low) >= 0 else INT64


OF_OPERATORS: dict[str, Callable[[Span, Span], Span]] = {
    "add": lambda a, b: _at_corners(operator.add, a, b),
    "sub": lambda a, b: _at_corners(operator.sub, a, b),
    "mul": lambda a, b: _at_corners(operator.mul, a, b),
    "truediv": _quotient,
    "floordiv": _floor_quotient,
    "mod": lambda _, b: hull(b, point(0)),
    "pow": _power,
    **dict.fromkeys(("and", "or", "xor"), _bits),
}
