"""Sorting, and finding positions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import batch_along
from ..dtypes import Array, DType
from ..errors import OpError
from ..generated import api as op
from ..lib.checks import same_dtype, same_shape
from ..lib.network import along
from ..lib.numbers import widened
from ..lib.primitives import NO_INDEX, added_at, integer, is_before, reshaped
from ..lib.sizes import axis_of, converted, index_dtype, is_static, moved, positions, replaced
from ..lowering import loop, try_primitive
from ..meta import DYNAMIC, UNKNOWN, Ints, Meta, Shaped, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Size, Value, zeros_like


@type_rule("argmax", "argmin")
def position_type(
    x: TensorMeta, axis: int, keepdims: bool, flatten: bool, dtype: DType | None
) -> TensorMeta:
    if flatten or x.ndim == 0:
        searched, shape = x.dims or (), (1,) * x.ndim if keepdims else ()
    elif axis is UNKNOWN:
        searched, shape = (), (DYNAMIC,) * (x.ndim - (not keepdims))
    else:
        axis = axis_of(axis, x.ndim)
        searched, shape = (x.shape[axis],), replaced(x.shape, axis, *[1] * keepdims)
    if 0 in searched:
        raise OpError(f"there is no element to choose in {x}")
    return TensorMeta(shape, index_dtype(dtype))


def _position(function: Callable[..., Array]) -> Callable[..., Array]:
    def compute(x: Array, axis: int, keepdims: bool, flatten: bool, dtype: DType | None) -> Array:
        along = None if flatten or x.ndim == 0 else axis_of(axis, x.ndim)
        return function(widened(x), along, keepdims=keepdims).astype(index_dtype(dtype))

    return compute


kernel("argmax")(_position(np.argmax))
kernel("argmin")(_position(np.argmin))


@type_rule("argsort")
def argsort_type(x: TensorMeta, axis: int, *_: bool) -> tuple[TensorMeta, TensorMeta]:
    axis_of(axis, x.ndim)
    return x, TensorMeta(x.dims, dtypes.int64)


@kernel("argsort")
def argsort(x: Array, axis: int, descending: bool, stable: bool) -> tuple[Array, Array]:
    if x.ndim == 0:
        return x, np.zeros((), dtypes.int64)
    if descending:
        backward = np.argsort(np.flip(widened(x), axis), axis, stable=True)
        order = x.shape[axis] - 1 - np.flip(backward, axis)
    else:
        order = np.argsort(widened(x), axis, stable=True)
    return np.take_along_axis(x, order, axis), order


@gradient("argsort", "x")
@gradient("topk", "x")
@gradient("cummax", "x")
@gradient("cummin", "x")
def chosen_grad(x: Value, indices: Value, out_grad: Value, axis: int) -> Value:
    if x.ndim == 0:
        return out_grad
    return op.put_along_axis(zeros_like(x), indices, out_grad, axis, "add")


@lowering("argsort", promotes=(0,))
def argsort_lowering(
    out: Sequence[TensorMeta], x: Value, *, axis: int, descending: bool
) -> tuple[Value, Value]:
    if not x.ndim or 0 in x.dims:
        return x, op.full_like(x, 0, dtypes.int64)
    axis = axis_of(axis, x.ndim)
    if (whole := try_primitive("argsort", out, x, axis, descending, True)) is not None:
        return whole
    order = moved(_order_by_counting(moved(x, axis, x.ndim - 1), descending), x.ndim - 1, axis)
    return op.take_along_axis(x, order, axis), order


def _check_k(k: Size, least: int, dims: tuple[int, ...], axis: int) -> None:
    size = dims[axis_of(axis, len(dims))] if dims else 1
    if is_static(k) and (k < least or (size != DYNAMIC and k > size)):
        raise OpError(f"'k' is {k}, which is out of range for the size of axis {axis}")


@type_rule("topk")
def topk_type(x: TensorMeta, k: int, axis: int, *_: bool) -> tuple[TensorMeta, TensorMeta]:
    _check_k(k, 0, x.shape, axis)
    size = DYNAMIC if k is UNKNOWN else int(k)
    shape = x.shape and replaced(x.shape, axis_of(axis, x.ndim), size)
    return TensorMeta(shape, x.dtype), TensorMeta(shape, dtypes.int64)


@composite("topk")
def topk(x: Value, k: Size, axis: int, largest: bool, sorted: bool) -> tuple[Value, ...]:
    _check_k(k, 0, x.dims, axis)
    ordered = op.argsort(x, axis, largest)
    if x.ndim == 0:
        return ordered
    return tuple(op.slice(part, (axis,), (0,), (int(k),)) for part in ordered)


@composite("kthvalue")
def kthvalue(x: Value, k: int, axis: int, keepdim: bool) -> tuple[Value, ...]:
    _check_k(k, 1, x.dims, axis)
    ordered = op.argsort(x, axis)
    if x.ndim == 0:
        return ordered
    found = (op.slice(part, (axis,), (k - 1,), (k,), (), (axis,)) for part in ordered)
    return tuple(op.unsqueeze(part, (axis,)) if keepdim else part for part in found)


@gradient("kthvalue", "x")
def kthvalue_grad(x: Value, indices: Value, out_grad: Value, axis: int, keepdim: bool) -> Value:
    if x.ndim and not keepdim:
        indices, out_grad = op.unsqueeze(indices, (axis,)), op.unsqueeze(out_grad, (axis,))
    return chosen_grad(x, indices, out_grad, axis)


@type_rule("nonzero")
def nonzero_type(condition: TensorMeta) -> TensorMeta:
    rank = DYNAMIC if condition.dims is None else condition.ndim
    return TensorMeta((DYNAMIC, rank), dtypes.int64)


kernel("nonzero")(np.argwhere)


@type_rule("searchsorted")
def searchsorted_type(
    sorted_sequence: TensorMeta, values: TensorMeta, out_int32: bool, right: bool
) -> TensorMeta:
    same_dtype([sorted_sequence, values])
    if sorted_sequence.ndim == 0:
        raise OpError("a 0-D tensor is no sequence")
    if sorted_sequence.ndim > 1:
        same_shape([sorted_sequence.shape[:-1], values.shape[:-1]], "the leading sizes")
    return TensorMeta(values.dims, dtypes.int32 if out_int32 else dtypes.int64)


@kernel("searchsorted")
def searchsorted(sorted_sequence: Array, values: Array, out_int32: bool, right: bool) -> Array:
    found = np.empty(values.shape, dtypes.int32 if out_int32 else dtypes.int64)
    sequences, sought = widened(sorted_sequence), widened(values)
    for row in np.ndindex(sequences.shape[:-1]):
        found[row] = sequences[row].searchsorted(sought[row], "right" if right else "left")
    return found


@lowering("searchsorted", promotes=(0, 1))
def searchsorted_lowering(
    out: TensorMeta, ordered: Value, values: Value, out_int32: bool, right: bool
) -> Value:
    """Halves the range for all values at once."""
    if ordered.dims[-1] == 0:
        return op.full_like(values, 0, out.dtype)
    size = integer(ordered.extent(-1))
    sought = values if ordered.ndim > 1 else op.reshape(values, (-1,))

    def halved(found: Value, step: Value) -> tuple[Value, tuple[Value, Value]]:
        tried = op.take_along_axis(ordered, op.minimum(found + step, size) - 1, -1)
        is_below = is_before(tried, sought) if not right else ~is_before(sought, tried)
        found = op.where(is_below & (found + step <= size), found + step, found)
        return step > 1, (found, step / 2)

    (step,) = loop(size > 1, (integer(1),), lambda step: (step * 4 <= size, (step * 2,)))
    found, _ = loop(size > 0, (op.full_like(sought, 0, dtypes.int64), step), halved)
    return converted(op.reshape_as(found, values), out.dtype)


class _Asked(NamedTuple):
    """Which of its optional results `unique` gives."""

    return_index: bool
    return_inverse: bool
    return_counts: bool


@type_rule("unique")
def unique_type(x: TensorMeta, asked: _Asked, axis: Ints, dtype: DType | None) -> tuple[Meta, ...]:
    if len(axis) > 1:
        raise OpError(f"expected one axis or none, found {list(axis)}")
    dims = replaced(x.shape, axis_of(axis[0], x.ndim), DYNAMIC) if axis else (DYNAMIC,)
    vector = TensorMeta((DYNAMIC,), index_dtype(dtype))
    return TensorMeta(dims, x.dtype), *(vector if is_asked else None for is_asked in asked)


@kernel("unique")
def unique(x: Array, asked: _Asked, axis: Ints, dtype: DType | None) -> tuple[Array | None, ...]:
    """Without `is_sorted` any order will do, so it always sorts."""
    along = axis_of(axis[0], x.ndim) if axis else None
    out, *counted = np.unique(np.atleast_1d(x), True, True, True, along, equal_nan=False)
    vectors = (array.reshape(-1).astype(index_dtype(dtype)) for array in counted)
    return out, *(vector if is_asked else None for vector, is_asked in zip(vectors, asked))


def _sums_dtype(weights: Shaped | None) -> DType:
    if weights is None:
        return dtypes.int64
    return dtypes.float32 if weights.dtype == dtypes.float32 else dtypes.float64


@type_rule("bincount")
def bincount_type(x: TensorMeta, weights: TensorMeta | None, minlength: int) -> TensorMeta:
    if minlength is not UNKNOWN and minlength < 0:
        raise OpError(f"'minlength' must not be negative, but is {minlength}")
    shapes = (each.dims for each in (x, weights) if each is not None and each.dims is not None)
    same_shape([(DYNAMIC,), *shapes], "the shapes of a vector, 'x' and 'weights'")
    return TensorMeta((DYNAMIC,), _sums_dtype(weights))


@kernel("bincount")
def bincount(x: Array, weights: Array | None, minlength: int) -> Array:
    if x.ndim != 1 or (x < 0).any() or (weights is not None and weights.shape != x.shape):
        raise OpError("'x' must be a vector of numbers from 0 on, and 'weights' must be as long")
    return np.bincount(x, weights, minlength).astype(_sums_dtype(weights), copy=False)


@lowering("bincount")
def bincount_lowering(out: TensorMeta, x: Value, weights: Value | None, minlength: Size) -> Value:
    x = converted(x, dtypes.int64)
    length = op.max(op.concat([x + 1, op.reshape(integer(minlength), (1,))], 0))
    parts = op.full_like(x, 1) if weights is None else converted(weights, out.dtype)
    return added_at(x, parts, 0, length)


class Search(NamedTuple):
    """The attributes of `argmax` and `argmin`."""

    axis: int
    keepdims: bool
    flatten: bool


def _first_extreme(extreme: Callable[..., Value], out: TensorMeta, x: Value, how: Search) -> Value:
    if how.flatten or not x.ndim:
        flat = _first_extreme(extreme, out, op.reshape(x, (-1,)), Search(0, False, False))
        return reshaped(flat, out.shape)
    axis = axis_of(int(how.axis), x.ndim)
    attains = op.equal(x, extreme(x, (axis,), True)) | op.isnan(x)
    places = op.where(attains, along(positions(x.extent(axis)), axis, x.ndim), integer(NO_INDEX))
    return converted(op.min(places, (axis,), how.keepdims), out.dtype)


lowering("argmax", promotes=(0,))(partial(_first_extreme, op.max))
lowering("argmin", promotes=(0,))(partial(_first_extreme, op.min))


def _order_by_counting(x: Value, descending: bool) -> Value:
    """An element's rank is the number of those that come before it."""
    own, other, places = op.unsqueeze(x, (-1,)), op.unsqueeze(x, (-2,)), positions(x.extent(-1))
    own, other = (other, own) if descending else (own, other)
    is_earlier = places < op.unsqueeze(places, (-1,))
    ranks = op.sum(op.where(is_earlier, ~is_before(own, other), is_before(other, own)), (-1,))
    return op.put_along_axis(ranks, ranks, places, -1)


batch_along("axis", "argmax", "argmin", flat="flatten")
batch_along("axis", "argsort", "topk", "kthvalue")
