"""Samples of the elementwise ops. An op's first is tried in each dtype."""

import cmath
import math
import operator
from statistics import NormalDist

import numpy as np
from op_harness import complex_normal, normal, positive, sample, unit


def each(function):
    """Applies a function of Python numbers."""
    return lambda *arrays: np.array(np.frompyfunc(function, len(arrays), 1)(*arrays), complex)


ANALYTIC = [
    "exp",
    "log",
    "log10",
    "sqrt",
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "asinh",
    "acosh",
    "atanh",
]
UNARY = {
    **{name: getattr(math, name) for name in ("expm1", "log1p", "log2", "erf", *ANALYTIC)},
    "rsqrt": lambda x: x**-0.5,
    "square": lambda x: x * x,
    "reciprocal": lambda x: 1 / x,
    "logit": lambda x: math.log(x / (1 - x)),
}
for name, function in UNARY.items():
    for shape in ((2, 3), (), (0, 2)):
        sample(name, np.asarray(unit(*shape) + (name == "acosh")), expect=each(function))
for name in ANALYTIC:
    sample(name, complex_normal(4), expect=each(getattr(cmath, name)))
for name in ("expm1", "log1p", "log2", "rsqrt", "square", "reciprocal", "abs", "angle", "conj"):
    sample(name, complex_normal(3))
for name, function in {
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": round,
    "angle": cmath.phase,
}.items():
    sample(name, normal(2, 3) * 3, expect=each(function))
    sample(name, normal(), expect=each(function))
for x in (np.array([0.3, 1.2, 2.0, 5.7, 8.5, 40.0]), np.array([-0.4, -2.3, -9.6]), normal()):
    sample("lgamma", x, expect=each(math.lgamma))
    sample("digamma", x)
sample("round", normal(4), decimals=2, expect=each(lambda x: round(x, 2)))

BINARY = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "elementwise_pow": operator.pow,
    "maximum": max,
    "minimum": min,
    "fmax": max,
    "fmin": min,
    "atan2": math.atan2,
    "copysign": math.copysign,
    "heaviside": lambda x, y: float(x > 0),
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less_than": operator.lt,
    "less_equal": operator.le,
    "greater_than": operator.gt,
    "greater_equal": operator.ge,
    "complex": complex,
}
for name, function in BINARY.items():
    for left, right in (((2, 1, 3), (2, 1)), ((), ()), ((0, 3), (3,))):
        x = positive(*left) if name == "elementwise_pow" else normal(*left)
        sample(name, x, normal(*right), expect=each(function))
for name in ("add", "subtract", "multiply", "divide", "elementwise_pow"):
    sample(name, complex_normal(2, 3), complex_normal(3), expect=each(BINARY[name]))
    sample(name, positive(3), complex_normal(3), expect=each(BINARY[name]))

DIVIDENDS, DIVISORS = np.array([7, -7, 7, -7, 0]), np.array([2, 2, -2, -2, 3])
sample("divide", DIVIDENDS, DIVISORS, expect=each(lambda x, y: int(x / y)))
sample(
    "elementwise_pow",
    np.array([2, 2, -1, 1]),
    np.array([3, -1, -3, -2]),
    expect=each(lambda x, y: int(x**y)),
)
for name in ("floor_divide", "remainder"):
    sample(name, DIVIDENDS, DIVISORS, expect=each(BINARY[name]))
for word in ("and", "or", "xor"):
    bits = getattr(operator, f"__{word}__")
    sample(f"bitwise_{word}", DIVIDENDS, DIVISORS, expect=each(bits))
    sample(
        f"logical_{word}",
        np.array([[0.0], [2]]),
        np.array([0.0, -1]),
        expect=each(lambda x, y, bits=bits: bits(x != 0, y != 0)),
    )
sample("bitwise_not", DIVIDENDS, expect=each(operator.invert))
sample("logical_not", np.array([0.0, 2]), expect=each(operator.not_))
sample("bitwise_left_shift", DIVIDENDS, abs(DIVISORS), expect=each(operator.lshift))
sample("bitwise_right_shift", DIVIDENDS, abs(DIVISORS), expect=each(operator.rshift))
sample(
    "bitwise_right_shift",
    np.array([-1], "int8"),
    np.array(1, "int8"),
    is_arithmetic=False,
    expect=lambda *_: np.array([127]),
)
SPECIAL = np.array([1, np.nan, np.inf, -np.inf])
for name in ("isnan", "isinf", "isfinite"):
    sample(name, normal(3))
    sample(name, SPECIAL, expect=each(getattr(math, name)))
for name in ("isclose", "allclose"):
    sample(
        name,
        normal(4),
        normal(4),
        rtol=1.0,
        expect=lambda x, y, name=name: getattr(np, name)(x, y, 1),
    )
    sample(name, SPECIAL, SPECIAL, expect=getattr(np, name))
sample("equal_all", np.ones(2), np.ones(2), expect=lambda *_: True)
sample("equal_all", np.ones(2), np.ones(1), expect=lambda *_: False)

MASK = np.array([[True], [False]])
sample("where", MASK, normal(3), normal(2, 3), expect=each(lambda c, x, y: x if c else y))
sample("masked_fill", normal(2, 3), MASK, normal(), expect=each(lambda x, c, y: y if c else x))
for exponent in (2.5, 2, 3, 0, -1):
    sample("pow", positive(3), y=exponent, expect=each(lambda x, y=exponent: x**y))
sample("scale", normal(3), scale=2.0, bias=1.0, expect=lambda x: 2 * x + 1)
sample("scale", normal(), scale=2.0, bias=1.0, bias_after_scale=False, expect=lambda x: 2 * x + 2)
sample("scale", np.array([1.5, -2.0]), scale=3.0, expect=lambda x: 3 * x)
sample("scale", np.array([2**60 + 1]), bias=1.0, expect=lambda x: x + 1)
sample("increment", normal(1), value=2.0, expect=lambda x: x + 2)
sample("clip", normal(8), min=-0.5, max=0.5, expect=each(lambda x: min(max(x, -0.5), 0.5)))
sample("clip", DIVIDENDS.astype("int8"), min=0.0, max=3e38, expect=each(lambda x: max(x, 0)))
sample("lerp", normal(2, 3), normal(3), unit(), expect=lambda x, y, w: (1 - w) * x + w * y)
sample("add_n", [normal(2), normal(2), normal(2)], expect=sum)
sample("real", complex_normal(3), expect=each(lambda z: z.real))
sample("imag", complex_normal(3), expect=each(lambda z: z.imag))
sample("as_real", complex_normal(3), expect=lambda z: z.view(float).reshape(3, 2))
sample("as_complex", normal(3, 2), expect=lambda x: x.view(complex)[:, 0])

sample(
    "erfinv",
    unit(2, 3) * 1.8 - 0.9,
    expect=each(lambda x: NormalDist().inv_cdf((x + 1) / 2) / 2**0.5),
)
sample("maxout", normal(2, 4, 1), groups=2, expect=lambda x: np.maximum(x[:, ::2], x[:, 1::2]))

sample("gcd", np.array([[12], [-9], [0]]), np.array([18, 0, -6, 7]), expect=np.vectorize(math.gcd))
