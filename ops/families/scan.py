"""Running sums, products and extremes along an axis."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from .. import dtypes
from ..batches import batch_along
from ..dtypes import Array, DType
from ..generated import api as op
from ..lib.network import along, at_least, select
from ..lib.numbers import conj, widened
from ..lib.primitives import integer, take
from ..lib.sizes import axis_of, converted, index_dtype, positions, size_of
from ..lib.summation import accumulator
from ..lowering import loop
from ..meta import DYNAMIC, UNKNOWN, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Scalar, Size, Value, apply, zeros_like


def _scan(function: np.ufunc, x: Array, axis: int, exclusive: bool, reverse: bool) -> Array:
    axis = axis_of(axis, x.ndim)
    items = np.atleast_1d(x)
    if function is np.add:
        items = items.astype(accumulator(x.dtype, items.shape[axis]), copy=False)
    items = widened(items)
    result = np.empty(items.shape, items.dtype)
    source, target = (a.swapaxes(0, axis)[:: -1 if reverse else 1] for a in (items, result))
    if exclusive:
        target[:1] = function.identity
        source, target = source[:-1], target[1:]
    function.accumulate(source, 0, items.dtype, target)
    return result.astype(x.dtype, copy=False).reshape(x.shape)


@type_rule("cumsum")
def cumsum_type(x: TensorMeta, axis: int, flatten: bool, *_: bool) -> TensorMeta:
    if flatten:
        return TensorMeta((DYNAMIC if x.dims is None else size_of(x.dims),), x.dtype)
    if axis is not UNKNOWN:
        axis_of(axis, x.ndim)
    return x


@kernel("cumsum")
def cumsum(x: Array, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> Array:
    return _scan(np.add, x.ravel() if flatten else x, 0 if flatten else axis, exclusive, reverse)


@gradient("cumsum", "x")
def cumsum_grad(
    x: Value, out_grad: Value, axis: Scalar, flatten: bool, exclusive: bool, reverse: bool
) -> Value:
    sums = op.cumsum(out_grad, axis, flatten, exclusive, not reverse)
    return op.reshape_as(sums, x) if flatten else sums


@type_rule("cumprod")
def cumprod_type(x: TensorMeta, dim: int, *_: bool) -> TensorMeta:
    return cumsum_type(x, dim, False)


@kernel("cumprod")
def cumprod(x: Array, dim: int, exclusive: bool, reverse: bool) -> Array:
    return _scan(np.multiply, x, dim, exclusive, reverse)


@gradient("cumprod", "x")
def cumprod_grad(x: Value, out_grad: Value, dim: int, exclusive: bool, reverse: bool) -> Value:
    """Divides by nothing, so it is exact to any order where elements are 0.

    An element's gradient is the product before it, times r[i] = g[i] + x[i + 1] * r[i + 1].
    That recurrence is solved by doubling its reach, in log2(n) steps.
    """
    if x.ndim == 0:
        return zeros_like(x) if exclusive else out_grad
    length = int(x.extent(dim))

    def ahead(value: Value, steps: int) -> Value:
        near, far = ((0,), (steps,)), ((steps,), (length,))
        if reverse:
            near, far = ((-steps,), (length,)), ((0,), (-steps,))
        parts = [op.slice(value, (dim,), *far), zeros_like(op.slice(value, (dim,), *near))]
        return op.concat(parts[:: -1 if reverse else 1], dim)

    x = conj(x)
    total, factor, reach = ahead(out_grad, 1) if exclusive else out_grad, ahead(x, 1), 1
    while reach < length:
        total, factor = total + factor * ahead(total, reach), factor * ahead(factor, reach)
        reach *= 2
    return op.cumprod(x, dim, True, reverse) * total


type_rule("logcumsumexp")(cumsum_type)


@composite("logcumsumexp")
def logcumsumexp(x: Value, axis: int, flatten: bool, exclusive: bool, reverse: bool) -> Value:
    """Each step doubles the number of elements that an entry sums."""
    sums, axis = (op.reshape(x, (-1,)), 0) if flatten or x.ndim == 0 else (x, axis)
    sums = op.flip(sums, (axis,)) if reverse else sums
    length, reach = int(sums.extent(axis)), 1

    def part(start: int, end: int) -> Value:
        return op.slice(sums, (axis,), (start,), (end,))

    while reach < length:
        pairs = op.stack([part(reach, length), part(0, -reach)])
        sums, reach = op.concat([part(0, reach), op.logsumexp(pairs, (0,))], axis), reach * 2
    if exclusive:
        sums = op.concat([op.full_like(part(0, 1), -np.inf), part(0, -1)], axis)
    sums = op.flip(sums, (axis,)) if reverse else sums
    return sums if flatten else op.reshape_as(sums, x)


@type_rule("cummax", "cummin")
def running_extreme_type(x: TensorMeta, axis: int, dtype: DType) -> tuple[TensorMeta, TensorMeta]:
    return cumsum_type(x, axis, False), TensorMeta(x.dims, index_dtype(dtype))


def _running_extreme(function: np.ufunc) -> Callable[..., tuple[Array, Array]]:
    def compute(x: Array, axis: int, dtype: DType) -> tuple[Array, Array]:
        out = _scan(function, x, axis, False, False)
        count = _scan(np.add, np.ones(x.shape, dtypes.int64), axis, True, False)
        attained = np.where((x == out) | (x != x), count, 0)
        return out, _scan(np.maximum, attained, axis, False, False).astype(index_dtype(dtype))

    return compute


kernel("cummax")(_running_extreme(np.maximum))
kernel("cummin")(_running_extreme(np.minimum))


def _by_doubling(combine: Callable[[Value, Value], Value], x: Value, axis: int) -> Value:
    """Each step doubles the reach."""
    size = integer(x.extent(axis))
    places = positions(size)

    def step(x: Value, reach: Value) -> tuple[Value, tuple[Value, Value]]:
        earlier = take(x, at_least(places - reach, 0), axis)
        x = op.where(along(places >= reach, axis, x.ndim), combine(earlier, x), x)
        return reach * 2 < size, (x, reach * 2)

    return loop(size > 1, (x, integer(1)), step)[0]


def _running(name: str, x: Value, axis: Size, exclusive: bool, reverse: bool) -> Value:
    combine, start = (operator.add, 0) if name == "cumsum" else (operator.mul, 1)
    if not x.ndim:
        return op.full_like(x, start) if exclusive else x
    axis = axis_of(int(axis), x.ndim)
    x = op.flip(x, (axis,)) if reverse else x
    if exclusive:
        places = positions(x.extent(axis))
        x = select(along(places > 0, axis, x.ndim), take(x, at_least(places - 1, 0), axis), start)
    x = _by_doubling(combine, x, axis)
    return op.flip(x, (axis,)) if reverse else x


@lowering("cumsum", promotes=(0,))
def cumsum_lowering(
    out: TensorMeta, x: Value, axis: Size, flatten: bool, exclusive: bool, reverse: bool
) -> Value:
    if flatten:
        return op.cumsum(op.reshape(x, (-1,)), 0, False, exclusive, reverse)
    return _running("cumsum", x, axis, exclusive, reverse)


@lowering("cumprod", promotes=(0,))
def cumprod_lowering(out: TensorMeta, x: Value, axis: int, exclusive: bool, reverse: bool) -> Value:
    return _running("cumprod", x, axis, exclusive, reverse)


def _running_extreme_lowering(
    name: str, out: Sequence[TensorMeta], x: Value, *, axis: int
) -> tuple[Value, Value]:
    if not x.ndim:
        return x, op.full((), 0, out[1].dtype)
    axis = axis_of(axis, x.ndim)
    extremes = _by_doubling(partial(apply, name), x, axis)
    places = along(positions(x.extent(axis)), axis, x.ndim)
    attained = select(op.equal(x, extremes) | op.isnan(x), places, 0)
    return extremes, converted(_by_doubling(op.maximum, attained, axis), out[1].dtype)


lowering("cummax", promotes=(0,))(partial(_running_extreme_lowering, "maximum"))
lowering("cummin", promotes=(0,))(partial(_running_extreme_lowering, "minimum"))


batch_along("axis", "cumsum", "logcumsumexp", flat="flatten")
batch_along("dim", "cumprod")
batch_along("axis", "cummax", "cummin")
