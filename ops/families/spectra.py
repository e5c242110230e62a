"""Eigenvalues, singular values, their vectors, and the matrix exponential.

The derivative of a vector divides by the distances between the values. So where two values are
equal, the vectors' gradient is NaN, and so is the second derivative of the values.
"""

import math
from functools import reduce

import numpy as np

from .. import dtypes
from ..batches import batch_by_leading_axis
from ..dtypes import Array
from ..generated import api as op
from ..lib.bases import nan_unless_invariant, without_completion
from ..lib.checks import require_choice
from ..lib.matrices import (
    adjoint,
    adjoint_times,
    as_column,
    as_row,
    epsilon,
    factored,
    largest,
    on_diagonal,
    order_of,
    scaled_columns,
    sides_of,
    times_adjoint,
    transposed,
)
from ..lib.network import at_least, equals, select
from ..lib.numbers import conj, kept, promote, real_part
from ..lib.primitives import counted_loop
from ..lib.sizes import as_tensor, converted, positions
from ..meta import DYNAMIC, Shaped, TensorMeta
from ..registry import composite, gradient, kernel, lowering, type_rule
from ..value import Value, accumulate, constant, zeros_like


def _or_zeros(grad: Value | None, like: Value) -> Value:
    return zeros_like(like) if grad is None else grad


def _over_gaps(x: Value, values: Value) -> Value:
    """`x[i, j] / (values[j] - values[i])`, and 0 on the diagonal."""
    is_off = ~on_diagonal(x)
    gaps = select(is_off, as_row(values) - as_column(values), 1)
    rounding = op.abs(as_row(values)) * (8 * epsilon(x))
    is_noise = (op.abs(gaps) <= rounding) & (op.abs(x) > 0) & is_off
    return kept(is_off, x / converted(select(is_noise, math.nan, gaps), x.dtype))


def _diagonal_matrix(values: Value, like: Value) -> Value:
    """Of the dtype of `like`, which has as many columns."""
    size = like.extent(-1)
    return scaled_columns(op.eye(size, size, like.dtype), values)


@type_rule("eigh")
def eigh_type(x: Shaped, triangle: str) -> tuple[TensorMeta, TensorMeta]:
    require_choice("UPLO", triangle, ("L", "U"))
    rows = (*x.shape[:-2], order_of(x.shape))
    return TensorMeta(rows, real_part(x.dtype)), TensorMeta((*rows, rows[-1]), x.dtype)


@kernel("eigh")
def eigh(x: Array, triangle: str) -> tuple[Array, Array]:
    eigh_type(x, triangle)
    return tuple(factored(np.linalg.eigh, np.triu(x) if triangle == "U" else np.tril(x), triangle))


@gradient("eigh", "x")
def eigh_grad(
    out_w: Value, out_v: Value, out_w_grad: Value | None, out_v_grad: Value | None
) -> Value:
    inner = _diagonal_matrix(_or_zeros(out_w_grad, out_w), out_v)
    if out_v_grad is not None:
        turning = adjoint_times(out_v, out_v_grad)
        turning = (turning - adjoint(turning)) * 0.5
        inner = inner + _over_gaps(turning, out_w)
        if out_v.dtype in dtypes.COMPLEXES:
            inner = nan_unless_invariant(inner, kept(on_diagonal(turning), turning), out_v_grad)
    return times_adjoint(op.matmul(out_v, inner), out_v)


@composite("eigvalsh")
def eigvalsh(x: Value, uplo: str, is_test: bool) -> tuple[Value, Value]:
    return op.eigh(x, uplo)


@gradient("eigvalsh", "x")
def eigvalsh_grad(
    eigenvalues: Value,
    eigenvectors: Value,
    eigenvalues_grad: Value,
    eigenvectors_grad: Value | None,
) -> Value:
    if eigenvectors_grad is not None:  # Never in Paddle's entry, which lacks the eigenvalues too.
        return eigh_grad(eigenvalues, eigenvectors, eigenvalues_grad, eigenvectors_grad)
    return times_adjoint(scaled_columns(eigenvectors, eigenvalues_grad), eigenvectors)


@type_rule("eig")
def eig_type(x: Shaped) -> tuple[TensorMeta, TensorMeta]:
    rows, dtype = (*x.shape[:-2], order_of(x.shape)), promote(x.dtype, dtypes.complex64)
    return TensorMeta(rows, dtype), TensorMeta((*rows, rows[-1]), dtype)


@kernel("eig")
def eig(x: Array) -> tuple[Array, Array]:
    """numpy would compute in double precision, and so give other signs than Paddle."""
    from scipy import linalg

    values, vectors = (np.zeros(meta.shape, meta.dtype) for meta in eig_type(x))
    for index in np.ndindex(x.shape[:-2]) if x.size else ():
        values[index], vectors[index] = factored(linalg.eig, x[index])
    return values, vectors


def _without_normalization(vectors: Value, grad: Value) -> Value:
    """The cotangent before LAPACK gave each column length 1, and made its largest element real."""
    along = op.sum(conj(vectors) * grad, (-2,), None, True)
    sizes = kept(equals(op.imag(vectors), 0), op.abs(vectors))
    is_pivot = op.equal(as_column(positions(vectors.extent(-2))), op.argmax(sizes, -2, True))
    stretch = converted(op.real(along), along.dtype)
    return (
        grad - vectors * stretch - kept(is_pivot, (along - stretch) / select(is_pivot, vectors, 1))
    )


@gradient("eig", "x")
def eig_grad(
    x: Value, out_w: Value, out_v: Value, out_w_grad: Value | None, out_v_grad: Value | None
) -> Value:
    inner = _diagonal_matrix(_or_zeros(out_w_grad, out_w), out_v)
    if out_v_grad is not None and out_v.dims[-1] != 0:
        turning = adjoint_times(out_v, _without_normalization(out_v, out_v_grad))
        inner = inner + _over_gaps(turning, conj(out_w))
    result = op.solve(adjoint(out_v), times_adjoint(inner, out_v))
    return result if x.dtype in dtypes.COMPLEXES else op.real(result)


@composite("eigvals")
def eigvals(x: Value) -> Value:
    """Those of the transpose, which come in Paddle's order."""
    order_of(x.dims)
    return op.eig(transposed(x))[0]


@type_rule("svd")
def svd_type(x: Shaped, full_matrices: bool) -> tuple[TensorMeta, TensorMeta, TensorMeta]:
    batch, rows, columns, count = sides_of(x.shape)
    return (
        TensorMeta((*batch, rows, rows if full_matrices else count), x.dtype),
        TensorMeta((*batch, count), real_part(x.dtype)),
        TensorMeta((*batch, columns if full_matrices else count, columns), x.dtype),
    )


@kernel("svd")
def svd(x: Array, full_matrices: bool) -> tuple[Array, Array, Array]:
    sides_of(x.shape)
    return tuple(factored(np.linalg.svd, x, full_matrices))


def _leaving_span(basis: Value, grad: Value, s: Value) -> Value | None:
    """The part of a cotangent that is orthogonal to all columns, over their singular values."""
    rows, count = basis.dims[-2:]
    if rows == count != DYNAMIC:
        return None
    outside = grad - op.matmul(basis, adjoint_times(basis, grad))
    if DYNAMIC not in (rows, count):
        return scaled_columns(outside, 1 / s)
    is_tall = as_tensor(basis.extent(-2), dtypes.int64) > basis.extent(-1)
    return scaled_columns(outside, kept(is_tall, 1 / select(is_tall, s, 1)))


@gradient("svd", "x")
def svd_grad(
    u: Value,
    vh: Value,
    s: Value,
    u_grad: Value | None,
    vh_grad: Value | None,
    s_grad: Value | None,
    full_matrices: bool,
) -> Value:
    v, v_grad = adjoint(vh), None if vh_grad is None else adjoint(vh_grad)
    if full_matrices:
        u, u_grad = without_completion(u, u_grad, s.extent(-1))
        v, v_grad = without_completion(v, v_grad, s.extent(-1))
    if u_grad is None and v_grad is None:
        return times_adjoint(scaled_columns(u, _or_zeros(s_grad, s)), v)

    u_grad, v_grad = _or_zeros(u_grad, u), _or_zeros(v_grad, v)
    of_u, of_v = (t - adjoint(t) for t in (adjoint_times(u, u_grad), adjoint_times(v, v_grad)))
    values, is_diagonal = converted(s, u.dtype), on_diagonal(of_u)
    sums = select(is_diagonal, 1, as_row(values) + as_column(values))
    inner = _over_gaps((of_u * as_row(values) + as_column(values) * of_v) / sums, s)
    if s_grad is not None:
        inner = inner + _diagonal_matrix(s_grad, u)
    if u.dtype in dtypes.COMPLEXES:
        # The phases of a left and a right vector are free together, but not against each other.
        inner = inner + scaled_columns(kept(is_diagonal, of_u - of_v), 0.25 / s)
        inner = nan_unless_invariant(inner, kept(is_diagonal, of_u + of_v), u_grad, v_grad)

    terms = [times_adjoint(accumulate(op.matmul(u, inner), _leaving_span(u, u_grad, s)), v)]
    if (leaving := _leaving_span(v, v_grad, s)) is not None:
        terms.append(times_adjoint(u, leaving))
    return reduce(op.add, terms)


@type_rule("svdvals")
def svdvals_type(x: Shaped) -> TensorMeta:
    return svd_type(x, False)[1]


@kernel("svdvals")
def svdvals(x: Array) -> Array:
    sides_of(x.shape)
    return factored(np.linalg.svdvals, x)


@gradient("svdvals", "x")
def svdvals_grad(x: Value, s_grad: Value) -> Value:
    u, _, vh = op.svd(x)
    return op.matmul(scaled_columns(u, s_grad), vh)


@type_rule("matrix_exp")
def matrix_exp_type(x: TensorMeta) -> TensorMeta:
    order_of(x.shape)
    return x


@kernel("matrix_exp")
def matrix_exp(x: Array) -> Array:
    from scipy.linalg import expm

    order_of(x.shape)
    is_finite = np.isfinite(x).all((-2, -1), keepdims=True)
    return np.where(is_finite, expm(np.where(is_finite, x, 0)), np.nan).astype(x.dtype, copy=False)


@lowering("matrix_exp")
def matrix_exp_lowering(out: TensorMeta, x: Value, most_squarings: int | None = None) -> Value:
    """For the exports. Halved until its norm is at most 1, a Taylor series, and squared back.

    A format without loops gives `most_squarings`. A matrix that needs more then gives NaN.
    """
    size = x.extent(-1)
    norms = op.max(op.sum(op.abs(x), (-2,), None, True), (-1,), True)
    halvings = op.ceil(op.log2(at_least(kept(op.isfinite(norms), norms), 1)))
    small = x * converted(op.elementwise_pow(constant(0.5, norms.dtype), halvings), x.dtype)
    series = identity = op.expand_as(op.eye(size, size, x.dtype), x)
    for order in range(18 if norms.dtype == dtypes.float64 else 10, 0, -1):
        series = identity + op.matmul(small, series) / order

    def squared(step: Value, power: Value) -> tuple[Value]:
        is_due = converted(step, halvings.dtype) < halvings
        return (op.where(op.expand_as(is_due, power), op.matmul(power, power), power),)

    if most_squarings is None:
        return counted_loop(op.cast(op.max(halvings), dtypes.int64), squared, series)[0]
    for step in range(most_squarings):
        (series,) = squared(constant(step, halvings.dtype), series)
    return select(op.expand_as(halvings > most_squarings, series), math.nan, series)


@gradient("matrix_exp", "x")
def matrix_exp_grad(x: Value, out_grad: Value) -> Value:
    """The upper right block of exp([[A, E], [0, A]]) is the derivative of exp at A along E."""
    point, size = adjoint(x), x.extent(-1)
    # A large E would cost accuracy. The block is linear in it, so any constant factor will do.
    factor = converted(op.ceil(at_least(largest(out_grad), 1)), x.dtype)
    upper, lower = op.concat([point, out_grad / factor], -1), op.concat([zeros_like(x), point], -1)
    whole = op.matrix_exp(op.concat([upper, lower], -2))
    return op.slice(whole, (x.ndim - 2, x.ndim - 1), (0, size), (size, size * 2)) * factor


batch_by_leading_axis("eigh", "eig", "svd", "svdvals", "matrix_exp")
