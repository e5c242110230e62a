"""Random draws. Each is a pure function of its key, or of its `seed` if that is not 0."""

from __future__ import annotations

import math

import numpy as np

from .. import dtypes
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib import splitmix
from ..lib.checks import require_choice, require_rank, require_shape
from ..lib.network import at_least, in_float32, known, select
from ..lib.numbers import widened
from ..lib.primitives import integer, numbers, plain
from ..lib.sizes import as_tensor, converted, is_static
from ..lib.splitmix import SplitMix, fraction, generator_of, random_bits
from ..lowering import UnsupportedError, literal, require
from ..meta import UNKNOWN, Ints, Shaped, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Scalar, Size, Value, constant


@type_rule("random_advance")
def random_advance_type(key: TensorMeta) -> TensorMeta:
    require_rank("key", key, 0)
    return key


@kernel("random_advance")
def random_advance(key: Array) -> Array:
    return np.array(splitmix.next_key(key.item()), np.int64)


@lowering("random_advance")
def random_advance_lowering(out: TensorMeta, key: Value) -> Value:
    return splitmix.advanced(key)


def _drawn(shape: Ints, dtype: DType | None, default: DType = dtypes.float32) -> TensorMeta:
    dtype = default if dtype is None else dtype
    if shape is UNKNOWN:
        return TensorMeta(None, dtype)
    if any(size is not UNKNOWN and size < 0 for size in shape):
        raise OpError(f"a shape cannot have negative sizes: {list(map(known, shape))}")
    return TensorMeta(tuple(map(known, shape)), dtype)


def _precision(dtype: DType) -> type[np.floating]:
    return np.float64 if dtype == dtypes.float64 else np.float32


@type_rule("uniform", "gaussian")
def drawn_type(*, shape: Ints, dtype: DType | None) -> TensorMeta:
    return _drawn(shape, dtype)


@kernel("uniform")
def uniform(
    key: Array, shape: Ints, dtype: DType | None, low: float, high: float, seed: int, place: str
) -> Array:
    dtype = _drawn(shape, dtype).dtype
    if not low <= high:
        raise OpError(f"'min' must not exceed 'max', but they are {low} and {high}")
    unit = generator_of(key, seed).random(shape, _precision(dtype))
    if (low, high) == (0, 1) and dtype == _precision(dtype):
        return np.asarray(unit)
    drawn = np.asarray(unit * (high - low) + low).astype(dtype, copy=False)
    # Rounding may reach the upper end, which is excluded.
    lowest, highest = np.array(low, dtype), np.array(high, dtype)
    return np.minimum(drawn, np.nextafter(highest, lowest))


@lowering("uniform")
def uniform_lowering(
    out: TensorMeta, key: Value, shape: IntArray, *, min: Scalar, max: Scalar, seed: int
) -> Value:
    unit = fraction(random_bits(key, seed, numbers(shape)), out.dtype)
    if is_static(min, max) and (min, max) == (0, 1) and unit.dtype == out.dtype:
        return unit
    start, end = as_tensor(min, unit.dtype), as_tensor(max, unit.dtype)
    require(lambda: start <= end)
    drawn, start, end = (
        converted(x, out.dtype) for x in (unit * (end - start) + start, start, end)
    )
    if start.data is None or end.data is None:
        return op.where(drawn < end, drawn, start)
    return op.minimum(drawn, literal(np.nextafter(end.data, start.data)))


@kernel("gaussian")
def gaussian(
    key: Array, shape: Ints, mean: float, std: float, seed: int, dtype: DType | None, place: str
) -> Array:
    dtype = _drawn(shape, dtype).dtype
    unit = generator_of(key, seed).standard_normal(shape, _precision(dtype))
    return np.asarray(unit * std + mean).astype(dtype, copy=False)


@lowering("gaussian")
def gaussian_lowering(
    out: TensorMeta, key: Value, shape: IntArray, *, mean: float, std: float, seed: int
) -> Value:
    a, b = (fraction(random_bits(key, seed, numbers(shape), n), out.dtype) for n in (1, 2))
    unit = op.sqrt(op.log(1 - a) * -2) * op.cos(b * (2 * math.pi))
    return converted(unit * std + mean, out.dtype)


@type_rule("truncated_gaussian_random")
def truncated_gaussian_type(
    *, shape: Ints, std: float, a: float, b: float, dtype: DType | None
) -> TensorMeta:
    if not (std > 0 and a < b):
        raise OpError(f"need std > 0 and a < b, but std is {std}, a is {a} and b is {b}")
    return _drawn(shape, dtype)


@kernel("truncated_gaussian_random")
def truncated_gaussian(
    key: Array, shape: Ints, mean: float, std: float, seed: int, a: float, b: float, *, dtype: DType
) -> Array:
    result = truncated_gaussian_type(shape=shape, std=std, a=a, b=b, dtype=dtype)
    generator, low, high = generator_of(key, seed), (a - mean) / std, (b - mean) / std
    unit, missing = np.empty(math.prod(shape)), np.arange(math.prod(shape))
    while missing.size:
        proposed, accepted = _propose_normal(generator, low, high, missing.size)
        unit[missing], missing = proposed, missing[~accepted]
    return np.clip(unit * std + mean, a, b).astype(result.dtype).reshape(shape)


def _propose_normal(
    generator: SplitMix | np.random.Generator, low: float, high: float, count: int
) -> tuple[Array, Array]:
    """A round of rejection sampling, which accepts a good share whatever the bounds are."""
    if high <= 0:
        proposed, accepted = _propose_normal(generator, -high, -low, count)
        return -proposed, accepted
    nearest = max(low, 0.0)
    if (high - low) * max(nearest, 1.0) <= 2:
        proposed = generator.uniform(low, high, count)
        log_odds = (nearest - proposed) * (nearest + proposed) / 2
    elif low < 0:
        proposed, log_odds = generator.standard_normal(count), 0.0
    else:
        rate = (low + math.hypot(low, 2)) / 2
        proposed = low + generator.exponential(1 / rate, count)
        log_odds = -((proposed - rate) ** 2) / 2
    lucky = generator.random(count) < np.exp(log_odds)
    return proposed, lucky & (low <= proposed) & (proposed <= high)


@type_rule("randint")
def randint_type(
    key: Shaped, low: int, high: int, shape: Ints, dtype: DType | None, place: str
) -> TensorMeta:
    result = _drawn(shape, dtype, dtypes.int64)
    if low >= high:
        raise OpError(f"'low' must be below 'high', but they are {low} and {high}")
    if result.dtype in dtypes.INTEGERS:
        limits = np.iinfo(result.dtype)
        if low < limits.min or high - 1 > limits.max:
            raise OpError(f"{result.dtype.name} does not hold all of [{low}, {high})")
    return result


@kernel("randint")
def randint(key: Array, low: int, high: int, shape: Ints, dtype: DType | None, place: str) -> Array:
    dtype = randint_type(key, low, high, shape, dtype, place).dtype
    return np.asarray(generator_of(key).integers(low, high, shape, dtype))


@lowering("randint")
def randint_lowering(out: TensorMeta, key: Value, *, low: int, high: int, shape: IntArray) -> Value:
    if high - low > splitmix.WIDEST_RANGE:
        raise UnsupportedError("the range must hold at most 2**48 numbers")
    bits = splitmix.top_bits(random_bits(key, 0, numbers(shape)), 63)
    return converted(bits % (high - low) + low, out.dtype)


@type_rule("randperm")
def randperm_type(key: Shaped, n: int, dtype: DType | None, place: str) -> TensorMeta:
    return _drawn((n,), dtype, dtypes.int64)


@kernel("randperm")
def randperm(key: Array, n: int, dtype: DType | None, place: str) -> Array:
    dtype = randperm_type(key, n, dtype, place).dtype
    return generator_of(key).permutation(n).astype(dtype)


@lowering("randperm")
def randperm_lowering(out: TensorMeta, key: Value, *, n: int) -> Value:
    return converted(op.argsort(random_bits(key, 0, (n,)))[1], out.dtype)


@type_rule("bernoulli")
def bernoulli_type(x: TensorMeta, key: TensorMeta) -> TensorMeta:
    return x


@kernel("bernoulli")
@in_float32
def bernoulli(x: Array, key: Array) -> Array:
    if not ((x >= 0) & (x <= 1)).all():
        raise OpError("probabilities must be from 0 to 1")
    return np.asarray(generator_of(key).random(x.shape) < x).astype(x.dtype)


@lowering("bernoulli", promotes=(0,))
def bernoulli_lowering(out: TensorMeta, x: Value, key: Value) -> Value:
    require(lambda: (x >= 0) & (x <= 1))
    unit = fraction(random_bits(key, 0, x.extents()), dtypes.float64)
    return op.cast(unit < converted(x, dtypes.float64), x.dtype)


@type_rule("multinomial")
def multinomial_type(x: Shaped, key: Shaped, count: int, replacement: bool) -> TensorMeta:
    require_rank("x", x, 1, 2)
    if count is not UNKNOWN and count < 1:
        raise OpError(f"'num_samples' must be positive, not {count}")
    return TensorMeta((*x.shape[:-1], known(count)), dtypes.int64)


@kernel("multinomial")
def multinomial(x: Array, key: Array, count: int, replacement: bool) -> Array:
    shape = multinomial_type(x, key, count, replacement).shape
    weights, generator = np.atleast_2d(x).astype(np.float64), generator_of(key)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise OpError("weights must be finite and not negative")
    needed = 1 if replacement else count
    if ((weights > 0).sum(1) < needed).any():
        raise OpError(f"each row needs at least {needed} positive weights")
    if replacement:
        totals = (weights / weights.sum(1, keepdims=True)).cumsum(1)
        rows = zip(totals / totals[:, -1:], generator.random((len(weights), count)))
        drawn = [total.searchsorted(unit, "right") for total, unit in rows]
    else:  # The first to ring of exponential clocks, each running at the rate of its weight.
        drawn = np.argsort(generator.exponential(size=weights.shape) / weights, 1)[:, :count]
    return np.asarray(drawn, np.int64).reshape(shape)


@lowering("multinomial")
def multinomial_lowering(
    out: TensorMeta, x: Value, key: Value, count: Size, replacement: bool
) -> Value:
    weights = converted(x, dtypes.float64)
    needed = 1 if replacement else integer(count)
    require(lambda: op.isfinite(weights) & (weights >= 0))
    require(lambda: op.sum(weights > 0, (-1,)) >= needed)
    if replacement:
        unit = fraction(random_bits(key, 0, (*x.extents()[:-1], plain(count))), weights.dtype)
        totals = op.cumsum(weights, -1)
        return op.searchsorted(totals, unit * op.max(totals, (-1,), True), False, True)
    times = op.abs(op.log(1 - fraction(random_bits(key, 0, x.extents()), weights.dtype))) / weights
    return op.slice(op.argsort(times, -1)[1], (-1,), (0,), (plain(count),))


def _draw_for_each(x: Value, row_seeds: Value | None, key: Value, seed: int) -> Value:
    """A column of float64 numbers from 0 up to 1, one for each row of x."""
    if row_seeds is None:
        key = key if seed < 0 else integer(seed)
        return op.uniform(key, (x.extent(0), 1), dtypes.float64, 0.0, 1.0)
    keys = op.reshape(converted(row_seeds, dtypes.int64), (-1, 1))
    return fraction(splitmix.advanced(keys), dtypes.float64)


@composite("top_p_sampling")
def top_p_sampling(
    x: Value, ps: Value, threshold: Value | None, row_seeds: Value | None, key: Value, seed: int,
    k: int, mode: str,
) -> tuple[Value, ...]:  # fmt: skip
    """The nucleus is the fewest classes that reach `ps`. In the mode `truncated` the last of them
    counts only as far as it is needed for that."""
    require_rank("x", x, 2)
    if k < 0 or x.dims[1] == 0:
        raise OpError("'k' must not be negative, and there must be classes")

    def column(name: str, numbers: Value) -> Value:
        require_shape(name, flat := op.flatten(numbers, 0, -1), x.dims[:1])
        return op.unsqueeze(op.cast(flat, dtypes.float64), (1,))

    ordered, classes = op.argsort(x, 1, True)
    weights, reach = converted(ordered, dtypes.float64), column("ps", ps)
    totals = op.cumsum(weights, 1)
    is_allowed = (totals - weights < reach) & (weights > 0)
    if threshold is not None:
        is_allowed = is_allowed & (weights >= column("threshold", threshold))
    if mode != "truncated":
        reach = op.sum(select(is_allowed, weights, 0), (1,), keepdim=True)
    # A draw that falls beyond the allowed classes takes the last of them, or else the likeliest.
    passed = op.sum(totals <= _draw_for_each(x, row_seeds, key, seed) * reach, (1,), None, True)
    rank = at_least(op.minimum(passed, op.sum(is_allowed, (1,), None, True) - 1), 0)
    drawn = (op.take_along_axis(each, rank, 1) for each in (ordered, classes))
    return *drawn, *(op.slice(each, (1,), (0,), (k,)) for each in (ordered, classes))


def _dropped(x: Value, kept: Value | None, p: Scalar, mode: str) -> Value:
    """Dropout for a given mask, or in test mode without one. Linear, so its own gradient."""
    require_choice("mode", mode, ("upscale_in_train", "downgrade_in_infer"))
    if isinstance(p, int | float) and not 0 <= p <= 1:
        raise OpError(f"'p' must be from 0 to 1, not {p}")
    if (kept is None) == (mode == "upscale_in_train"):
        return op.assign(x) if kept is None else select(kept, x, 0)
    wide = widened(x)
    share = 1 - as_tensor(p, wide.dtype)
    if kept is None:
        return converted(wide * share, x.dtype)
    return converted(select(kept, wide, 0) / select(share > 0, share, 1), x.dtype)


@composite("dropout")
def dropout(
    x: Value,
    seed_tensor: Value | None,
    key: Value | None,
    p: Scalar,
    is_test: bool,
    mode: str,
    seed: int,
    fix_seed: bool,
) -> tuple[Value, Value]:
    if is_test or p == 0:
        return _dropped(x, None, p, mode), op.full_like(x, 1, dtypes.uint8)
    if seed_tensor is not None:
        key = integer(seed_tensor)
    elif fix_seed:
        key = constant(seed, dtypes.int64)
    elif key is None:
        raise OpError("dropout in training needs a key")
    kept = op.uniform(key, x.extents(), dtypes.float32, 0.0, 1.0) >= as_tensor(p, dtypes.float32)
    return _dropped(x, kept, p, mode), converted(kept, dtypes.uint8)


@gradient("dropout", "x")
def dropout_grad(mask: Value, out_grad: Value, p: Scalar, is_test: bool, mode: str) -> Value:
    return _dropped(out_grad, None if is_test else converted(mask, dtypes.bool_), p, mode)
