"""Special values, the errors of the approximated functions, and long sums."""

import itertools
import math
import platform

import numpy as np
import pytest
from native.building import assert_close, compare, traced

import xdsl_pir as pir
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.registry import lookup

pytestmark = pytest.mark.usefixtures("no_fallback")

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float32", "float64"]
UNARY = ["abs", "sign", "bitwise_not", "logical_not", "isnan", "isinf", "isfinite"]
ON_FLOATS = ["sqrt", "floor", "ceil", "trunc", "round"]
BINARY = """add subtract multiply divide maximum minimum equal not_equal less_than less_equal
    greater_than greater_equal bitwise_and bitwise_or bitwise_xor copysign""".split()  # noqa: SIM905
MOST_ULP = {"exp": 1.5, "expm1": 2.5, "log": 1, "log1p": 2, "tanh": 3}
MOST_ULP_IN_FLOAT32 = MOST_ULP | {"erf": 2, "sin": 1, "cos": 1}


def special_values(dtype):
    if dtype.kind == "f":
        info = np.finfo(dtype)
        sizes = [0, info.smallest_subnormal, info.tiny, 1e-10, 0.5, 1, 1.5, 2.5, 88, 100, 800]
        sizes = np.array([*sizes, info.max, np.inf], dtype)
        return np.array([*sizes, *-sizes, np.nan], dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    info = np.iinfo(dtype)
    return np.array([info.min, info.max, 0, 1, -1, 2, 7, -7, 100]).astype(dtype)


@pytest.mark.parametrize("dtype", [*map(np.dtype, DTYPES)], ids=DTYPES)
def test_arithmetic_is_numpys_on_special_values(dtype):
    x, y = np.array(list(itertools.product(special_values(dtype), repeat=2)), dtype).T
    names = UNARY + BINARY + (ON_FLOATS if dtype.kind == "f" else ["floor_divide", "remainder"])
    names = [name for name in names if dtype in lookup(name).dtypes]

    def function(x, y, divisor):
        results = [op.cast(x, np.dtype(target)) for target in ("bool", "float32", "float64")]
        if dtype.kind != "f":
            results += [op.cast(x, np.dtype(target)) for target in DTYPES]
        for name in names:
            second = divisor if name in ("divide", "floor_divide", "remainder") else y
            result = getattr(op, name)(*(x, second)[: len(lookup(name).spec.inputs)])
            # Of two zeros, numpy picks by the processor.
            results.append(result + 0 if name in ("maximum", "minimum") else result)
        return results

    compare(*traced(function, x, y, y if dtype.kind == "f" else y + (y == 0)), 0)


@pytest.mark.parametrize("dtype", DTYPES[1:6])
def test_shifts_are_numpys_also_out_of_range(dtype):
    values = special_values(np.dtype(dtype))
    amounts = [*values, *np.arange(-2, 67).astype(dtype)]
    x, y = np.array(list(itertools.product(values, amounts)), dtype).T

    def function(x, y):
        shifts = op.bitwise_left_shift, op.bitwise_right_shift
        return [shift(x, y, is_arithmetic) for shift in shifts for is_arithmetic in (True, False)]

    compare(*traced(function, x, y), 0)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_approximations_keep_special_values(dtype):
    x = special_values(np.dtype(dtype))
    program, feeds = traced(lambda x: [getattr(op, name)(x) for name in MOST_ULP_IN_FLOAT32], x)
    expected = pir.Interpreter(program, "numpy").run(feeds)
    for name, got in pir.Interpreter(program).run(feeds).items():
        np.testing.assert_allclose(got, expected[name], 1e-6, np.finfo(dtype).smallest_subnormal)
        assert (np.signbit(got) == np.signbit(expected[name]))[~np.isnan(got)].all()


def worst_ulp(name, dtype, count):
    """Over arguments of every magnitude, and evenly spread ones, against a wider type."""
    generator = np.random.default_rng(0)
    anything = np.frombuffer(generator.bytes(count * np.dtype(dtype).itemsize), dtype)
    spread = [generator.uniform(-end, end, count).astype(dtype) for end in (1, 5, 110, 750)]
    program, feeds = traced(getattr(op, name), np.concatenate([anything, *spread]))
    got = pir.Interpreter(program).run(feeds)["y0"]
    with np.errstate(all="ignore"):
        wide = feeds["x0"].astype(np.float64 if dtype == "float32" else np.longdouble)
        exact = (np.vectorize(math.erf) if name == "erf" else getattr(np, name))(wide)
        rounded = exact.astype(dtype)
        finite = np.isfinite(rounded)
        np.testing.assert_array_equal(got[~finite], rounded[~finite])
        return float((np.abs(got - exact) / np.spacing(np.abs(rounded)))[finite].max())


@pytest.mark.parametrize(
    ("dtype", "bounds"), [("float32", MOST_ULP_IN_FLOAT32), ("float64", MOST_ULP)]
)
@pytest.mark.parametrize("bits", ["256", "512"])
def test_error_bounds(dtype, bounds, bits, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_VECTOR_BITS", bits)
    for name, bound in bounds.items():
        assert worst_ulp(name, dtype, 50_000) <= bound, name


def test_powers_are_rounded_once_and_keep_the_special_cases():
    special = special_values(np.dtype("float32"))
    pairs = np.array(list(itertools.product([*special, 3, -3, 2], repeat=2)), np.float32)
    x, y = np.concatenate([pairs, np.random.default_rng(0).uniform(0, 30, (9999, 2))], dtype="f").T
    program, feeds = traced(op.elementwise_pow, x, y)
    with np.errstate(all="ignore"):
        expected = np.array([a**b for a, b in zip(x.astype(float), y.astype(float))], np.float32)
    assert_close(pir.Interpreter(program).run(feeds)["y0"], expected, 0)


def test_long_sums_stay_accurate():
    x = np.full((1 << 20, 4), 0.1, np.float32)

    def function(x):
        flat = op.reshape(x, (-1,))
        return op.sum(x) / 4, op.sum(flat) / 4, op.sum(x, (0,)), op.matmul(x, x, True) * 10

    program, feeds = traced(function, x)
    *sums, product = pir.Interpreter(program).run(feeds).values()
    for total in sums:
        np.testing.assert_allclose(total, 0.1 * 2**20, 1e-6)
    np.testing.assert_allclose(product, 0.1 * 2**20, 1e-4)


def test_reductions_and_windows_keep_nan_and_infinity():
    generator = np.random.default_rng(0)
    x = generator.standard_normal((2, 3, 6, 21), np.float32)
    x[0, 0, 0, 0], x[0, 1, 3, 20], x[1, 2, 5, 7] = np.nan, np.inf, -np.inf
    filter = generator.standard_normal((3, 1, 3, 3), np.float32)
    filter[1, 0, 0, 1] = np.inf

    def function(x, filter):
        reduced = [f(x, (axis,)) for f in (op.sum, op.max, op.min) for axis in (0, 3)]
        convolved = op.convolution(x, filter, (1, 1), (1, 1, 1, 1), (1, 1), 3, False)
        return *reduced, convolved, op.softmax(x), op.matmul(x, x, False, True)

    compare(*traced(function, x, filter))


def test_many_additions_to_one_row_lose_one_rounding():
    indices, updates = np.zeros((50_000, 1), np.int64), np.full((50_000, 2), 0.1, np.float32)
    found = compare(*traced(op.scatter_nd_add, np.zeros((3, 2), np.float32), indices, updates))
    assert found["y0"][0, 0] == np.float32(updates[:, 0].sum(dtype=np.float64))


@pytest.mark.parametrize("setting", ["flush", "keep"])
def test_only_products_flush_subnormals_and_only_if_allowed(setting, monkeypatch):
    monkeypatch.setenv("XDSL_PIR_SUBNORMALS", setting)
    x, one = np.full((300, 300), 2.0**-140, np.float32), np.eye(300, dtype=np.float32)
    program, feeds = traced(lambda x, one: (y := op.matmul(x, one), y * 0 + x * 2), x, one)
    product, doubled = pir.Interpreter(program).run(feeds).values()
    is_flushed = setting == "flush" and platform.machine() in ("x86_64", "AMD64")
    assert (product == (0 if is_flushed else x)).all()
    assert (doubled.view(np.int32) == 1024).all()
    assert (x * 2).view(np.int32).all()  # This thread has its own mode back.


def test_an_unknown_setting_for_subnormals_is_refused(monkeypatch):
    monkeypatch.setenv("XDSL_PIR_SUBNORMALS", "strict")
    program, feeds = traced(op.tanh, np.ones(2, np.float32))
    with pytest.raises(pir.PirError, match="XDSL_PIR_SUBNORMALS must be flush or keep"):
        pir.Interpreter(program).run(feeds)
