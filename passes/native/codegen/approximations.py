"""Elementary functions as straight-line vector code. `docs/performance.md` gives their errors."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from .code import Operand, Register


class _Format(NamedTuple):
    fraction_bits: int
    bias: int
    ln2_high: float
    """Has trailing zeros, so that its product with an exponent is exact."""
    ln2_low: float
    log_terms: int
    tanh_is_one: float

    @property
    def overflow(self) -> float:
        return (self.bias + 1.25) * math.log(2)


_FORMATS = {
    32: _Format(23, 127, 355 / 512, math.log(2) - 355 / 512, 4, 10.0),
    64: _Format(52, 1023, 0.6931471803691238, 1.9082149292705877e-10, 10, 20.0),
}


def _fma(a: Register, b: Operand, c: Operand) -> Register:
    return a.apply("fmuladd", b, c)


def _polynomial(x: Register, coefficients: Sequence[float]) -> Register:
    """By Horner's rule. The constant term comes first."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = _fma(total, x, coefficient)
    return total


def _at_most(x: Register, bound: float) -> Register:
    """NaN stays, here and in `_at_least`."""
    return (x > bound).select(bound, x)


def _at_least(x: Register, bound: float) -> Register:
    return (x < bound).select(bound, x)


def _bits(x: Register) -> Register:
    return x.cast("bitcast", f"i{x.type.bits}")


def _rounder(model: Register) -> Register:
    """Adding it rounds to an integer, and leaves that in the low bits."""
    return model.like(1.5 * 2 ** _FORMATS[model.type.bits].fraction_bits)


def _reduce(x: Register) -> tuple[Register, Register]:
    """n and r, where x = n ln 2 + r and |r| <= ln 2 / 2. n comes with `_rounder` added."""
    form = _FORMATS[x.type.bits]
    rounded = _fma(x, 1 / math.log(2), _rounder(x))
    n = rounded - _rounder(x)
    return rounded, _fma(n, -form.ln2_low, _fma(n, -form.ln2_high, x))


def _exp_tail(r: float) -> float:
    return sum(r**k / math.factorial(k + 2) for k in range(12))


def _series(r: Register) -> Register:
    """(exp(r) - 1 - r) / r^2: a fit for float32, and the Taylor series for float64."""
    if r.type.bits == 32:
        return _polynomial(r, _fit(_exp_tail, 0.35, 4, start=-0.35))
    return _polynomial(r, [1 / math.factorial(k) for k in range(2, 14)])


def _reduce_expm1(x: Register, offset: int = 0) -> tuple[Register, Register]:
    """2^(n + offset) and expm1(r), as `_reduce` has them. The power must be a normal number."""
    rounded, r = _reduce(x)
    return _two_to(_bits(rounded), offset), _fma(r * r, _series(r), r)


def _two_to(n: Register, offset: int = 0) -> Register:
    """Of an integer's low bits."""
    form = _FORMATS[n.type.bits]
    power = (n + (form.bias + offset)) << form.fraction_bits
    return power.cast("bitcast", "float" if n.type.bits == 32 else "double")


def _scaled(x: Register, n: Register) -> Register:
    """x 2^n, by AVX-512's instruction for that."""
    lanes, half = x.type.lanes, x.type.lanes // 2
    if lanes * x.type.bits > 512:
        parts = (range(half), range(half, lanes))
        low, high = (_scaled(x.shuffle(part), n.shuffle(part)) for part in parts)
        return low.shuffle(range(lanes), high)
    name = f"llvm.x86.avx512.mask.scalef.{'ps' if lanes == 16 else 'pd'}.512"
    return x.code.call(x.type, name, x, n, x, f"i{lanes} -1", "i32 4")


def _exp_near_zero(r: Register) -> Register:
    return _fma(_fma(_series(r), r, 1), r, 1)


def _underflow(x: Register) -> float:
    form = _FORMATS[x.type.bits]
    return -(form.bias + form.fraction_bits + 1) * math.log(2)


def exp(x: Register) -> Register:
    rounded, r = _reduce(_at_least(_at_most(x, _FORMATS[x.type.bits].overflow), _underflow(x)))
    near_one = _exp_near_zero(r)
    if x.type.lanes * x.type.bits >= 512 and x.code.module.machine.has("avx512f"):
        return _scaled(near_one, rounded - _rounder(x))
    # In two steps, the scaling reaches the subnormal numbers and infinity by itself.
    half = (n := _bits(rounded)) >> 1
    return near_one * _two_to(half) * _two_to(n - half)


def vanishing_exponent(model: Register) -> float:
    """From here down, `exp_below_zero` gives 0."""
    if model.code.module.machine.flushes_subnormals:
        return -_FORMATS[model.type.bits].bias * math.log(2)
    return _underflow(model) - 1


def exp_below_zero(x: Register) -> Register:
    """For x <= 0, in a kernel without subnormal numbers. There one step of scaling is enough."""
    if not x.code.module.machine.flushes_subnormals:
        return exp(x)
    rounded, r = _reduce(_at_least(x, vanishing_exponent(x)))
    return _exp_near_zero(r) * _two_to(_bits(rounded))


def expm1(x: Register) -> Register:
    bounded = _at_least(_at_most(x, _FORMATS[x.type.bits].overflow), -50.0)
    half, rest = _reduce_expm1(bounded, -1)
    return (x.apply("fabs") < 1e-20).select(x, _fma(rest, half, half - 0.5) * 2)


def tanh(x: Register) -> Register:
    """m / (m + 2), where m = expm1(2 |x|)."""
    scale, rest = _reduce_expm1(_at_most(x.apply("fabs"), _FORMATS[x.type.bits].tanh_is_one) * 2)
    m = _fma(rest, scale, scale - 1)
    return (m / (m + 2)).apply("copysign", x)


def log(x: Register) -> Register:
    """With x = 2^n (1 + f) and s = f / (2 + f), log(1 + f) is the series of 2 atanh(s)."""
    form = _FORMATS[x.type.bits]
    is_subnormal = x < 2.0 ** (1 - form.bias)
    bits = _bits(is_subnormal.select(x * 2.0**form.fraction_bits, x))
    n = (bits - _bits(x.like(math.sqrt(0.5)))) >> form.fraction_bits
    f = (bits - (n << form.fraction_bits)).cast("bitcast", x.type.element) - 1
    n = n.cast("trunc", "i32").cast("sitofp", x.type.element)
    n = is_subnormal.select(n - form.fraction_bits, n)
    s, half_square = f / (f + 2), f * f * 0.5
    z = s * s
    series = z * _polynomial(z, [2 / (2 * k + 3) for k in range(form.log_terms)])
    small = half_square - _fma(s, half_square + series, n * form.ln2_low)
    result = _fma(n, form.ln2_high, f - small)
    special = x.equals(0).select(-math.inf, (x < 0).select(math.nan, x))
    return ((x > 0) & (x < math.inf)).select(result, special)


def log1p(x: Register) -> Register:
    """The second term makes up for the rounding of 1 + x."""
    u = x + 1
    plain = log(u)
    corrected = ((u > 0) & (u < math.inf)).select(plain + (x - (u - 1)) / u, plain)
    return u.equals(1).select(x, corrected)


@cache
def _fit(
    function: Callable[[float], float], end: float, degree: int, start: float = 0
) -> list[float]:
    """The polynomial through the function's values at the Chebyshev points up to `end`."""
    fitted = np.polynomial.Chebyshev.interpolate(np.vectorize(function), degree, [start, end])
    return fitted.convert(kind=np.polynomial.Polynomial).coef.tolist()


def _erf_near_zero(square: float) -> float:
    return math.erf(math.sqrt(square)) / math.sqrt(square) - 1


def _log_erfc_past_one(distance: float) -> float:
    return math.log(math.erfc(1 + distance))


def erf(x: Register) -> Register:
    """For float32. Past 4 the result rounds to 1."""
    size = _at_most(x.apply("fabs"), 4.0)
    near = _fma(size, _polynomial(size * size, _fit(_erf_near_zero, 1, 6)), size)
    scale, rest = _reduce_expm1(_polynomial(size - 1, _fit(_log_erfc_past_one, 3, 8)))
    return (size > 1).select(1 - _fma(rest, scale, scale), near).apply("copysign", x)


def elementwise_pow(x: Register, y: Register) -> Register:
    """For float32: exp(y log |x|) in float64, with the special cases of C's `pow`."""
    size = x.apply("fabs")
    power = exp(y.cast("fpext", "double") * log(size.cast("fpext", "double")))
    power = (y.equals(0) | size.equals(1) & y.equals(y)).select(1, power.cast("fptrunc", "float"))
    is_whole = y.apply("trunc").equals(y)
    is_odd = is_whole & (y * 0.5).apply("trunc").differs(y * 0.5)
    has_no_root = (x < 0) & (x > -math.inf) & ~is_whole
    signed = is_odd.select(power.apply("copysign", x), power)
    return x.equals(1).select(1, has_no_root.select(math.nan, signed))


LARGEST_ANGLE = 2.0**20
_PI_HIGH, _PI_LOW = 3.1415926534682512, 1.2154201013012384e-10
"""The first has 33 bits, so its products with the half-turns in an angle are exact."""


def _wave(x: Register, phase: float) -> Register:
    """sin(x + phase pi) for float32, in float64: a Taylor series about the nearest zero."""
    wide = x.cast("fpext", "double")
    shifted = _fma(wide, 1 / math.pi, phase) + _rounder(wide)
    turns = shifted - _rounder(wide) - phase
    r = _fma(turns, -_PI_LOW, _fma(turns, -_PI_HIGH, wide))
    result = r * _polynomial(r * r, [(-1) ** k / math.factorial(2 * k + 1) for k in range(7)])
    result = (_bits(result) ^ (_bits(shifted) << 63)).cast("bitcast", "double")
    return result.cast("fptrunc", "float")


def sin(x: Register) -> Register:
    """For float32 up to `LARGEST_ANGLE`, as is `cos`."""
    return x.equals(0).select(x, _wave(x, 0.0))


def cos(x: Register) -> Register:
    return _wave(x, 0.5)
