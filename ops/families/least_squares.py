"""Pseudoinverses, least squares and ranks: all that counts small singular values as 0."""

import math

from .. import dtypes
from ..batches import Batch, Batched, aligned
from ..generated import api as op
from ..lib.checks import require_choice, same_dtype
from ..lib.matrices import (
    adjoint,
    as_column,
    as_row,
    epsilon,
    scaled_columns,
    sides_of,
    times_adjoint,
    transposed,
)
from ..lib.network import select, static
from ..lib.numbers import kept, real_part
from ..lib.sizes import as_tensor, converted, positions
from ..registry import batching, composite, gradient
from ..value import Scalar, Value, constant, zeros_like


def _largest(values: Value) -> Value:
    """Along the last axis, which stays. The values are not negative, and there may be none."""
    return op.max(op.pad(values, (0, 0) * (values.ndim - 1) + (0, 1)), (-1,), True)


def _counts(values: Value, rcond: Value) -> Value:
    """Which singular values are not taken for 0."""
    return values > _largest(values) * as_column(converted(rcond, values.dtype))


def _reciprocals(values: Value, counts: Value) -> Value:
    return kept(counts, 1 / select(counts, values, 1))


@composite("pinv")
def pinv(x: Value, rcond: Value) -> Value:
    u, s, vh = op.svd(x)
    return times_adjoint(scaled_columns(adjoint(vh), _reciprocals(s, _counts(s, rcond))), u)


@batching("pinv")
def pinv_batched(batch: Batch, x: Value, rcond: Value) -> Value:
    """As a whole, since the gradient of its parts is NaN at equal singular values."""
    rank = max(x.ndim - 2, rcond.ndim)
    x, rcond = Batched(batch.stacked(x)), Batched(batch.stacked(rcond))
    return batch.call(x=aligned(x, rank + 2), rcond=aligned(rcond, rank))


@gradient("pinv", "x")
def pinv_grad(x: Value, rcond: Value, out: Value, out_grad: Value) -> Value:
    """Golub and Pereyra's formula. Unlike the SVD's gradient, it holds at equal singular values."""
    inverse, grad = adjoint(out), adjoint(out_grad)
    within = op.matmul(inverse, op.matmul(out_grad, inverse))
    left = op.matmul(grad, op.matmul(out, inverse))
    right = op.matmul(inverse, op.matmul(out, grad))
    left, right = (
        left - op.matmul(x, op.matmul(out, left)),
        right - op.matmul(right, op.matmul(out, x)),
    )
    return left + right - within + _truncation_grad(x, rcond, out_grad)


def _truncation_grad(x: Value, rcond: Value, out_grad: Value) -> Value:
    """What that formula lacks where a singular value is dropped that is more than rounding noise.

    For other matrices it is 0. One with distinct singular values stands in for each of them, so
    that the next order of this term is 0 too, and not NaN.
    """
    values = op.svdvals(x)
    counts = _counts(values, rcond)
    ratio = _largest(kept(~counts, values)) * _largest(_reciprocals(values, counts))
    is_truncated = ratio > math.sqrt(epsilon(x)) / 16
    rows, columns = x.extents()[-2:]
    distinct = scaled_columns(op.eye(rows, columns, x.dtype), positions(columns) + 1)
    u, s, vh = op.svd(op.where(as_column(is_truncated), x, distinct))

    # Each pair of a value that counts, by row, and one that does not, by column.
    is_pair = as_column(counts & is_truncated) & as_row(~counts)
    large, small = select(is_pair, as_column(s), 1), kept(is_pair, as_row(s))
    direct = small / (large * (large - small) * (large + small))
    weights = (converted(w + transposed(w), x.dtype) for w in (direct, direct * small / large))
    turned = op.matmul(op.matmul(vh, out_grad), u)
    return op.matmul(op.matmul(u, next(weights) * turned + next(weights) * adjoint(turned)), vh)


@composite("lstsq")
def lstsq(x: Value, y: Value, rcond: Scalar, driver: str) -> tuple[Value, Value, Value, Value]:
    require_choice("driver", driver, ("gels", "gelsy", "gelsd", "gelss"))
    sides_of(y.dims)
    nothing = op.full((0,), 0, same_dtype([x, y]))
    bound = as_tensor(0 if driver == "gels" else rcond, x.dtype)  # `gels` assumes full rank.
    bound = select(bound < 0, epsilon(x), bound)
    inverse = op.pinv(x, bound)
    solution = op.matmul(inverse, y)
    # One step of refinement removes the residual that rounding the inverse has caused.
    solution = solution + op.matmul(inverse, y - op.matmul(x, solution))

    residuals = nothing
    if driver != "gelsy" and (sides := static(x.extents()[-2:]))[0] > sides[1]:
        residuals = op.sum(op.square(op.matmul(x, solution) - y), (-2,))
    if driver == "gels":
        return solution, residuals, op.full((0,), 0, dtypes.int32), op.assign(nothing)
    values = op.svdvals(x)
    rank = op.cast(op.sum(_counts(values, bound), (-1,)), dtypes.int32)
    return solution, residuals, rank, op.assign(nothing) if driver == "gelsy" else values


@composite("matrix_rank_atol_rtol")
def matrix_rank_atol_rtol(x: Value, atol: Value, rtol: Value | None, hermitian: bool) -> Value:
    values = op.abs(op.eigh(x)[0]) if hermitian else op.svdvals(x)
    atol = converted(atol, values.dtype)
    if rtol is None:
        longer = op.maximum(*(as_tensor(size, values.dtype) for size in x.extents()[-2:]))
        rtol = select(atol > 0, 0, longer * epsilon(x))
    return op.sum(_counts(values, rtol) & (values > as_column(atol)), (-1,))


@composite("matrix_rank_tol")
def matrix_rank_tol(x: Value, atol_tensor: Value, use_default_tol: bool, hermitian: bool) -> Value:
    zero = zeros_like(atol_tensor)
    if use_default_tol:
        return op.matrix_rank_atol_rtol(x, zero, None, hermitian)
    return op.matrix_rank_atol_rtol(x, atol_tensor, zero, hermitian)


@composite("matrix_rank")
def matrix_rank(x: Value, tol: float, use_default_tol: bool, hermitian: bool) -> Value:
    return op.matrix_rank_tol(x, constant(tol, real_part(x.dtype)), use_default_tol, hermitian)
