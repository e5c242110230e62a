"""The logarithm of the gamma function, its derivative, and `sinc`. Integers give float32.

`lgamma` takes Stirling's series from 8 on. Below, a recurrence moves the argument to within 1/2
of 2, for a Taylor series; so the zeros at 1 and 2 are exact. `digamma` moves its argument up by
10, for the derivative of Stirling's series. Both reflect negative arguments, by Euler's formula.

With eps the dtype's precision, the error of `lgamma` is below 8 eps of the result for x > 0.
Terms cancel for x < 0, and in `digamma`: there it is below 16 eps of the larger of the result and
1 + log(1 + |x|).
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from .. import dtypes
from ..dtypes import Array
from ..generated import api as op
from ..lib.network import equals, select
from ..lib.numbers import floating, inexact, polynomial
from ..lib.sizes import converted
from ..meta import TensorMeta
from ..registry import composite, gradient, lowering
from ..value import Value

T = TypeVar("T", bound=Any)
"""An `Array` or a `Value`: both have the arithmetic operators."""

_BERNOULLI = (1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510)
"""The Bernoulli numbers B2, B4, ..."""
_STIRLING = [b / (2 * k * (2 * k - 1)) for k, b in enumerate(_BERNOULLI, 1)]
_STIRLING_SLOPE = [b / (2 * k) for k, b in enumerate(_BERNOULLI, 1)]
_SINE = [(-(math.pi**2)) ** k / math.factorial(2 * k + 1) for k in range(11)]
_STIRLING_FROM = 8
_DIGAMMA_SHIFT = 10
_TINY = 1e-18
"""Up to here lgamma(-x) rounds to lgamma(x), and the reflection's x * sin(pi x) may underflow."""


class _Functions(NamedTuple, Generic[T]):
    """What the formula needs beyond operators, so that the kernel and the lowering can share it."""

    round: Callable[[T], T]
    abs: Callable[[T], T]
    log: Callable[[T], T]
    where: Callable[..., T]


_ON_ARRAYS = _Functions[Array](np.rint, np.abs, np.log, np.where)
_ON_VALUES = _Functions[Value](op.round, op.abs, op.log, select)


def _zeta_minus_one(k: int, cut: int = 200) -> float:
    """The sum of 1 / n**k from n = 2 on. Euler and Maclaurin's formula gives the tail."""
    tail = cut / (k - 1) + 1 / 2 + k / (12 * cut) - k * (k + 1) * (k + 2) / (720 * cut**3)
    return math.fsum([*(n**-k for n in range(2, cut)), tail * cut**-k])


@cache
def _taylor(terms: int) -> list[float]:
    """The coefficients of lgamma(2 + t) / t. For |t| <= 1/2 each term gains two bits."""
    rest = ((-1) ** k * _zeta_minus_one(k) / k for k in range(2, terms + 1))
    return [1 - np.euler_gamma, *rest]


def _half_wave(t: T, is_double: bool) -> T:
    """sin(pi t) / pi for |t| <= 1/2, by its Taylor series: `sin` of float64 is not compiled."""
    return t * polynomial(t * t, _SINE if is_double else _SINE[:7])


def _log_gamma(x: T, f: _Functions[T], is_double: bool) -> T:
    size = f.abs(x)
    nearest = f.round(size)
    offset = size - nearest

    # Gamma(z + 1) = z Gamma(z), so Gamma(size) is Gamma(2 + offset) times or over `factors`.
    factors = f.where(nearest < 1, size * (size + 1), f.where(nearest < 2, size, 1.0))
    for step in range(2, _STIRLING_FROM):
        factors = f.where(nearest > step, factors * (offset + step), factors)
    is_small = size < _STIRLING_FROM
    log = f.log(f.where(is_small, factors, size))  # One logarithm serves both ranges.
    near_two = offset * polynomial(offset, _taylor(26 if is_double else 12))
    small = near_two + f.where(nearest < 2, -log, log)

    inverse: Any = 1 / size
    series = inverse * polynomial(inverse * inverse, _STIRLING if is_double else _STIRLING[:3])
    large = (size - 0.5) * (log - 1) + (series + (math.log(2 * math.pi) - 1) / 2)
    positive = f.where(is_small, small, large)

    # |Gamma(-z)| Gamma(z) = pi / |z sin(pi z)|. The exact offset keeps the sine accurate.
    distance = f.abs(offset)
    reflected = -f.log(size * _half_wave(distance, is_double)) - positive
    return f.where(x < -_TINY, f.where(distance > 0, reflected, math.inf), positive)


def _lgamma(x: Array, out: Array | None) -> Array:
    """Computes in float64, so a narrower result is rounded only once."""
    with np.errstate(all="ignore"):  # The alternatives that `where` drops may overflow.
        wide = _log_gamma(x.astype(dtypes.float64), _ON_ARRAYS, x.dtype == dtypes.float64)
        return wide.astype(x.dtype, copy=False)


floating("lgamma", _lgamma)


@lowering("lgamma", promotes=(0,))
def lgamma_lowering(out: TensorMeta, x: Value) -> Value:
    return _log_gamma(x, _ON_VALUES, x.dtype == dtypes.float64)


@gradient("lgamma", "x")
def lgamma_grad(x: Value, out_grad: Value) -> Value:
    return out_grad * op.digamma(x)


@composite("digamma")
def digamma(x: Value) -> Value:
    """Its gradient is that of these ops, so no alternative that is dropped may be infinite."""
    is_double = x.dtype == dtypes.float64
    wide = converted(x, x.dtype if is_double else dtypes.float32)
    is_reflected = wide <= 0

    # digamma(z) = digamma(z + 1) - 1 / z.
    z = op.where(is_reflected, 1 - wide, wide)
    inverse = 1 / (z + _DIGAMMA_SHIFT)
    square = inverse * inverse
    terms = _STIRLING_SLOPE if is_double else _STIRLING_SLOPE[:3]
    steps = inverse * 0.5 + square * polynomial(square, terms)
    for step in reversed(range(_DIGAMMA_SHIFT)):
        steps = steps + 1 / (z + step)
    positive = op.log(z + _DIGAMMA_SHIFT) - steps

    # digamma(x) = digamma(1 - x) - pi / tan(pi x).
    offset = select(is_reflected, wide - op.round(wide), 0.25)
    sine = select(equals(offset, 0), math.nan, _half_wave(offset, is_double))
    reflected = positive - _half_wave(0.5 - op.abs(offset), is_double) / sine * math.pi
    # At 0 it is the limit from the side of that zero's sign. The other poles have no side.
    reflected = op.where(equals(wide, 0), -1 / op.share_data(wide), reflected)
    return converted(op.where(is_reflected, reflected, positive), inexact(x.dtype))


@composite("gammaln")
def gammaln(x: Value) -> Value:
    return op.lgamma(x)


@composite("sinc")
def sinc(x: Value) -> Value:
    """Near 0 a Taylor series, for there the derivatives of the quotient cancel."""
    is_double = x.dtype == dtypes.float64
    wide = converted(x, x.dtype if is_double else dtypes.float32)
    is_near = op.abs(wide) < 0.25
    near, angle = select(is_near, wide, 0), select(is_near, 1, wide) * math.pi
    series = polynomial(near * near, _SINE if is_double else _SINE[:7])
    return converted(op.where(is_near, series, op.sin(angle) / angle), inexact(x.dtype))
