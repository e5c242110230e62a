"""Random draws: element i of a draw is SplitMix64's output for its key and i.

The numpy kernels use PCG64, so the distributions agree with theirs, but the numbers do not.
"""

import math
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.sizes import as_tensor, converted, positions, product
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.ops.value import Value

from ..target import Unsupported, target
from .table import integer, numbers, plain, reshaped, rule

_GOLDEN, _FIRST, _SECOND = (
    n - 2**64 for n in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
)


def _top(bits: Value, count: int) -> Value:
    return op.bitwise_right_shift(bits, integer(64 - count), False)


def _mixed(state: Value) -> Value:
    state = op.bitwise_xor(state, _top(state, 34)) * _FIRST
    state = op.bitwise_xor(state, _top(state, 37)) * _SECOND
    return op.bitwise_xor(state, _top(state, 33))


@rule("random_advance")
def _advance(out: TensorMeta, key: Value) -> Value:
    return _mixed(key + _GOLDEN)


def _bits(key: Value, seed: int, sizes: Any, stream: int = 1) -> Value:
    start = _mixed(_mixed(integer(seed or key)) + stream)
    return reshaped(_mixed(positions(product(sizes)) * _GOLDEN + start), sizes)


def _unit(bits: Value, dtype: DType) -> Value:
    """From 0 up to, but below, 1."""
    wide, count = (dtype, 53) if dtype == dtypes.float64 else (dtypes.float32, 24)
    return op.cast(_top(bits, count), wide) * 2.0**-count


@rule("uniform")
def _uniform(out: TensorMeta, key: Value, shape: Any, _: Any, *rest: Any) -> Value:
    low, high, seed, _ = rest
    unit = _unit(_bits(key, seed, numbers(shape)), out.dtype)
    low, high = as_tensor(low, unit.dtype), as_tensor(high, unit.dtype)
    target().require(lambda: low <= high)
    drawn, low, high = (converted(x, out.dtype) for x in (unit * (high - low) + low, low, high))
    return op.where(drawn < high, drawn, low)  # Rounding may reach the end, which is excluded.


@rule("gaussian")
def _gaussian(
    out: TensorMeta, key: Value, shape: Any, mean: float, std: float, *rest: Any
) -> Value:
    """By the method of Box and Muller."""
    a, b = (_unit(_bits(key, rest[0], numbers(shape), n), out.dtype) for n in (1, 2))
    unit = op.sqrt(op.log(1 - a) * -2) * op.cos(b * (2 * math.pi))
    return converted(unit * std + mean, out.dtype)


@rule("randint")
def _randint(out: TensorMeta, key: Value, low: int, high: int, shape: Any, *_: Any) -> Value:
    if high - low > 2**48:
        raise Unsupported("the range must hold at most 2**48 numbers")
    return converted(_top(_bits(key, 0, numbers(shape)), 63) % (high - low) + low, out.dtype)


@rule("randperm")
def _randperm(out: TensorMeta, key: Value, count: int, *_: Any) -> Value:
    return converted(op.argsort(_bits(key, 0, (count,)))[1], out.dtype)


@rule("bernoulli", computes=(0,))
def _bernoulli(out: TensorMeta, x: Value, key: Value) -> Value:
    target().require(lambda: (x >= 0) & (x <= 1))
    return op.cast(_unit(_bits(key, 0, x.extents()), x.dtype) < x, x.dtype)


@rule("multinomial")
def _multinomial(out: TensorMeta, x: Value, key: Value, count: Any, replacement: bool) -> Value:
    weights = converted(x, dtypes.float64)
    needed = 1 if replacement else integer(count)
    target().require(lambda: op.isfinite(weights) & (weights >= 0))
    target().require(lambda: op.sum(weights > 0, (-1,)) >= needed)
    if replacement:
        unit = _unit(_bits(key, 0, (*x.extents()[:-1], plain(count))), weights.dtype)
        totals = op.cumsum(weights, -1)
        return op.searchsorted(totals, unit * op.max(totals, (-1,), True), False, True)
    # The first to ring of exponential clocks, each running at the rate of its weight.
    times = op.abs(op.log(1 - _unit(_bits(key, 0, x.extents()), weights.dtype))) / weights
    return op.slice(op.argsort(times, -1)[1], (-1,), (0,), (count,))
