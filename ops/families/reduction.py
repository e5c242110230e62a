"""Reductions and norms. An empty list of axes means all of them."""

import math
from functools import lru_cache, partial

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched, batch_along
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib import summation
from ..lib.checks import check_broadcasts_to
from ..lib.network import in_float32
from ..lib.numbers import HALVES, conj, convert, kept, widened
from ..lib.primitives import WIDER, meta_of, reduced_axes, reshaped
from ..lib.sizes import as_tensor, axes_of, converted, is_static, product
from ..lowering import primitive
from ..meta import DYNAMIC, Ints, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import IntArray, Value, constant


def _axes(axis: IntArray, rank: int, reduce_all: bool = False) -> tuple[int, ...]:
    return tuple(range(rank)) if reduce_all or not len(axis) else axes_of(axis, rank)


def _reduced(x: TensorMeta, axis: Ints, keepdim: bool, dtype: DType | None = None) -> TensorMeta:
    dtype = x.dtype if dtype is None else dtype
    if x.dims is None and not keepdim and not len(axis):
        return TensorMeta((), dtype)
    if not is_static(axis):
        return TensorMeta((DYNAMIC,) * (x.ndim if keepdim else x.ndim - len(axis)), dtype)
    axes = _axes(axis, x.ndim)
    sizes = [1 if i in axes else size for i, size in enumerate(x.shape) if keepdim or i not in axes]
    return TensorMeta(tuple(sizes), dtype)


def _restored(reduced: Value, x: Value, axis: IntArray, keepdim: bool, reduce_all: bool) -> Value:
    """A reduction's result or its gradient, in a shape that broadcasts against `x`."""
    if keepdim or reduce_all or not len(axis) or reduced.ndim == 0:
        return reduced
    return op.unsqueeze(reduced, tuple(sorted(axes_of(axis, x.ndim))))


def _sum_dtype(given: DType, asked: DType | None) -> DType:
    if asked is not None:
        return asked
    return dtypes.int64 if given in (dtypes.bool_, dtypes.int32) else given


@type_rule("sum")
def sum_type(x: TensorMeta, axis: Ints, dtype: DType | None, keepdim: bool) -> TensorMeta:
    return _reduced(x, axis, keepdim, _sum_dtype(x.dtype, dtype))


def _total(x: Array, axes: tuple[int, ...], dtype: DType, keepdim: bool) -> Array:
    if dtype in HALVES:
        return _total(x, axes, dtypes.float32, keepdim).astype(dtype)
    return summation.total(convert(x, dtype), axes, keepdim)


@kernel("sum")
def sum_(x: Array, axis: Ints, dtype: DType | None, keepdim: bool) -> Array:
    return _total(x, _axes(axis, x.ndim), _sum_dtype(x.dtype, dtype), keepdim)


@gradient("sum", "x")
def sum_grad(x: Value, out_grad: Value, axis: IntArray, keepdim: bool, reduce_all: bool) -> Value:
    return op.expand_as(_restored(out_grad, x, axis, keepdim, reduce_all), x)


def _reduction(name: str, out: TensorMeta, x: Value, axis: IntArray, *_: object) -> Value:
    wide = TensorMeta(out.dims, WIDER.get(out.dtype, out.dtype))
    x = converted(x if out.dtype in dtypes.FLOATS else converted(x, out.dtype), wide.dtype)
    if meta_of(x).dims is None and out.dims == ():
        x = op.reshape(x, (-1,))
    if axes := reduced_axes(x, axis):
        keeps = out.ndim == x.ndim
        attributes = {"sum": (x.dtype, keeps), "prod": (keeps, False)}.get(name, (keeps,))
        x = primitive(name, wide, x, axes, *attributes)
    return converted(x, out.dtype)


for _name in ("sum", "max", "min"):
    lowering(_name)(partial(_reduction, _name))


@type_rule("reduce_as")
def reduce_as_type(x: TensorMeta, target: TensorMeta) -> TensorMeta:
    if x.dims is not None and target.dims is not None:
        check_broadcasts_to(target.dims, x.dims)
    return TensorMeta(target.dims, x.dtype)


@kernel("reduce_as")
def reduce_as(x: Array, target: Array) -> Array:
    if x.shape == target.shape:
        return x
    axes = _stretched(target.shape, x.shape)
    total = _total(x, axes, x.dtype, True) if x.dtype in HALVES else summation.total(x, axes, True)
    return total.reshape(target.shape)


@lru_cache(maxsize=1024)
def _stretched(small: tuple[int, ...], large: tuple[int, ...]) -> tuple[int, ...]:
    check_broadcasts_to(small, large)
    extra = len(large) - len(small)
    return tuple(i for i in range(len(large)) if i < extra or small[i - extra] != large[i])


@gradient("reduce_as", "x")
def reduce_as_grad(x: Value, out_grad: Value) -> Value:
    return op.expand_as(out_grad, x)


@lowering("reduce_as", promotes=(0,))
def reduce_as_lowering(out: TensorMeta, x: Value, like: Value) -> Value:
    sizes = (1,) * (x.ndim - like.ndim) + tuple(map(int, like.extents()))
    axes = [axis for axis, size in enumerate(sizes) if size == 1 != x.dims[axis]]
    return reshaped(op.sum(x, axes, x.dtype, True) if axes else x, like.dims)


def _divided_by_count(total: Value, x: Value, axes: Ints) -> Value:
    """In float32 at least: a 16-bit float cannot hold a large count."""
    wide = widened(total)
    count = as_tensor(product(x.extent(axis) for axis in axes), wide.dtype)
    return converted(wide / count, total.dtype)


def _mean_dtype(dtype: DType) -> DType:
    if dtype in dtypes.DIFFERENTIABLE:
        return dtypes.float32 if dtype in HALVES else dtype
    return dtypes.float64


@type_rule("mean")
def mean_type(x: TensorMeta, axis: Ints, keepdim: bool) -> TensorMeta:
    return _reduced(x, axis, keepdim)


@composite("mean")
def mean(x: Value, axis: IntArray, keepdim: bool) -> Value:
    total = op.sum(x, axis, _mean_dtype(x.dtype), keepdim)
    return converted(_divided_by_count(total, x, _axes(axis, x.ndim)), x.dtype)


@kernel("mean")
def mean_kernel(x: Array, axis: Ints, keepdim: bool) -> Array:
    axes = _axes(axis, x.ndim)
    total = _total(x, axes, _mean_dtype(x.dtype), keepdim)
    return (total / math.prod(x.shape[i] for i in axes)).astype(x.dtype, copy=False)


@gradient("mean", "x")
def mean_grad(x: Value, out_grad: Value, axis: IntArray, keepdim: bool, reduce_all: bool) -> Value:
    share = _divided_by_count(out_grad, x, _axes(axis, x.ndim, reduce_all))
    return sum_grad(x, share, axis, keepdim, reduce_all)


@composite("mean_all")
def mean_all(x: Value) -> Value:
    return op.mean(x)


@gradient("mean_all", "x")
def mean_all_grad(x: Value, out_grad: Value) -> Value:
    return mean_grad(x, out_grad, (), False, True)


@type_rule("max", "min")
def extreme_type(x: TensorMeta, axis: Ints, keepdim: bool) -> TensorMeta:
    if x.dims is not None and is_static(axis):
        _check_not_empty(x.dims, _axes(axis, x.ndim))
    return _reduced(x, axis, keepdim)


def _check_not_empty(shape: Ints, axes: tuple[int, ...]) -> tuple[int, ...]:
    for axis in axes:
        if shape[axis] == 0:
            raise OpError(f"axis {axis} is empty, so it has no largest or smallest element")
    return axes


@kernel("max")
def max_(x: Array, axis: Ints, keepdim: bool) -> Array:
    return np.maximum.reduce(x, _check_not_empty(x.shape, _axes(axis, x.ndim)), keepdims=keepdim)


@kernel("min")
def min_(x: Array, axis: Ints, keepdim: bool) -> Array:
    return np.minimum.reduce(x, _check_not_empty(x.shape, _axes(axis, x.ndim)), keepdims=keepdim)


composite("amax")(op.max)
composite("amin")(op.min)


@gradient("max", "x")
@gradient("min", "x")
@gradient("amax", "x")
@gradient("amin", "x")
def extreme_grad(
    x: Value, out: Value, out_grad: Value, axis: IntArray, keepdim: bool, reduce_all: bool
) -> Value:
    attains = op.equal(x, _restored(out, x, axis, keepdim, reduce_all)) | op.isnan(x)
    ties = op.sum(attains, () if reduce_all else axis, out_grad.dtype, keepdim)
    return kept(attains, _restored(out_grad / ties, x, axis, keepdim, reduce_all))


@type_rule("prod")
def prod_type(x: TensorMeta, axis: Ints, keepdim: bool, reduce_all: bool) -> TensorMeta:
    return _reduced(x, () if reduce_all else axis, keepdim)


@kernel("prod")
def prod(x: Array, axis: Ints, keepdim: bool, reduce_all: bool) -> Array:
    axes = _axes(axis, x.ndim, reduce_all)
    return np.multiply.reduce(widened(x), axes, keepdims=keepdim).astype(x.dtype, copy=False)


@gradient("prod", "x")
def prod_grad(x: Value, out_grad: Value, axis: IntArray, keepdim: bool, reduce_all: bool) -> Value:
    """The product of all the other elements, found without dividing, since some may be 0."""
    gradient, factors = _restored(out_grad, x, axis, keepdim, reduce_all), x
    for dim in _axes(axis, x.ndim, reduce_all):
        others = op.cumprod(factors, dim, True, False) * op.cumprod(factors, dim, True, True)
        gradient = gradient * conj(others)
        factors = op.prod(factors, (dim,), True)
    return gradient


@lowering("prod")
def prod_lowering(out: TensorMeta, x: Value, axis: IntArray, *, reduce_all: bool) -> Value:
    return _reduction("prod", out, x, () if reduce_all else axis)


@type_rule("all", "any")
def truth_type(x: TensorMeta, axis: Ints, keepdim: bool) -> TensorMeta:
    return _reduced(x, axis, keepdim, dtypes.bool_)


@kernel("all")
def all_(x: Array, axis: Ints, keepdim: bool) -> Array:
    return np.logical_and.reduce(convert(x, dtypes.bool_), _axes(axis, x.ndim), keepdims=keepdim)


@lowering("all")
def all_lowering(out: TensorMeta, x: Value, axis: Ints, keepdim: bool) -> Value:
    truth = converted(x, dtypes.bool_)
    return truth if meta_of(x).dims == () else ~op.any(~truth, axis, keepdim)


@kernel("any")
def any_(x: Array, axis: Ints, keepdim: bool) -> Array:
    return np.logical_or.reduce(convert(x, dtypes.bool_), _axes(axis, x.ndim), keepdims=keepdim)


@lowering("any")
def any_lowering(out: TensorMeta, x: Value, axis: Ints, keepdim: bool) -> Value:
    return op.sum(converted(x, dtypes.bool_), axis, dtypes.int64, keepdim) > 0


def _is_reduced_empty(x: Value, axis: IntArray) -> bool:
    return any(x.dims[dim] == 0 for dim in _axes(axis, x.ndim))


@composite("logsumexp")
def logsumexp(x: Value, axis: Ints, keepdim: bool, reduce_all: bool) -> Value:
    axis = () if reduce_all else axis
    if _is_reduced_empty(x, axis):
        return op.log(op.sum(x, axis, None, keepdim))
    largest = op.max(op.share_data(x), axis, keepdim)
    shift = kept(op.isfinite(largest), largest)
    shifted = x - _restored(shift, x, axis, keepdim, False)
    return op.log(op.sum(op.exp(shifted), axis, None, keepdim)) + shift


@gradient("logsumexp", "x")
def logsumexp_grad(
    x: Value, out: Value, out_grad: Value, axis: Ints, keepdim: bool, reduce_all: bool
) -> Value:
    out, out_grad = (_restored(v, x, axis, keepdim, reduce_all) for v in (out, out_grad))
    return out_grad * op.exp(x - out)


def _norm(x: Value, order: float, axis: IntArray, keepdim: bool) -> Value:
    if order == 0:
        return op.sum(op.cast(x, dtypes.bool_), axis, x.dtype, keepdim)
    if order == 1 or (order == math.inf and _is_reduced_empty(x, axis)):
        return op.sum(op.abs(x), axis, None, keepdim)
    if math.isinf(order):
        return (op.max if order > 0 else op.min)(op.abs(x), axis, keepdim)
    wide = converted(x, _mean_dtype(x.dtype))
    total = op.sum(op.pow(wide if order == 2 else op.abs(wide), order), axis, None, keepdim)
    return converted(op.sqrt(total) if order == 2 else op.pow(total, 1 / order), x.dtype)


def _norm_grad(
    x: Value, out: Value, out_grad: Value, order: float, axis: IntArray, keepdim: bool
) -> Value | None:
    """Where the norm is 0 and has no derivative, this gives 0."""
    if order == 0:
        return None
    if math.isinf(order):
        return op.sign(x) * extreme_grad(op.abs(x), out, out_grad, axis, keepdim, False)
    out, out_grad = (_restored(v, x, axis, keepdim, False) for v in (out, out_grad))
    one = constant(1, x.dtype)
    ratio = x / op.where(out > 0, out, one)
    if order == 2:
        return out_grad * ratio
    size = op.where(op.cast(x, dtypes.bool_), op.abs(ratio), one)
    return out_grad * op.sign(x) * op.pow(size, order - 1)


@composite("p_norm")
def p_norm(
    x: Value, porder: float, axis: int, epsilon: float, keepdim: bool, asvector: bool
) -> Value:
    """`epsilon` only guards Paddle's gradient against a zero norm, which ours handles exactly."""
    return _norm(x, porder, () if asvector else (axis,), keepdim)


@gradient("p_norm", "x")
def p_norm_grad(
    x: Value, out: Value, out_grad: Value, porder: float, axis: int, keepdim: bool, asvector: bool
) -> Value | None:
    return _norm_grad(x, out, out_grad, porder, () if asvector else (axis,), keepdim)


@composite("frobenius_norm")
def frobenius_norm(x: Value, axis: IntArray, keep_dim: bool, reduce_all: bool) -> Value:
    return _norm(x, 2, () if reduce_all else axis, keep_dim)


@gradient("frobenius_norm", "x")
def frobenius_norm_grad(
    x: Value, out: Value, out_grad: Value, axis: IntArray, keep_dim: bool, reduce_all: bool
) -> Value | None:
    return _norm_grad(x, out, out_grad, 2, () if reduce_all else axis, keep_dim)


@composite("squared_l2_norm")
def squared_l2_norm(x: Value) -> Value:
    return op.reshape(op.sum(x * x), (1,))


@composite("dist")
@in_float32
def dist(x: Value, y: Value, p: float) -> Value:
    return op.p_norm(op.flatten(x - y, 0, -1), p, 0)


batch_along("axis", "sum", "mean", "max", "min", "amax", "amin", "all", "any")
batch_along("axis", "prod", "logsumexp", "frobenius_norm", flat="reduce_all")
batch_along("axis", "p_norm", flat="asvector")


@batching("reduce_as")
def reduce_as_batching(batch: Batch, x: Batched, target: Value) -> Value:
    like = op.expand(target, (batch.size, *[1] * (x.ndim - target.ndim), *target.extents()))
    return batch.reshaped(op.reduce_as(x.whole, like), target.extents())
