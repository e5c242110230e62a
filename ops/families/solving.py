"""Inverses, linear systems, factors and determinants of square matrices."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from .. import dtypes
from ..batches import Batch, Batched, aligned, batch_by_leading_axis
from ..dtypes import Array
from ..errors import NotStaticError, OpError
from ..generated import api as op
from ..lib.checks import same_dtype
from ..lib.matrices import adjoint, checked, on_diagonal, order_of, transposed
from ..lib.network import select
from ..lib.numbers import conj, kept
from ..lib.primitives import counted_loop, integer, take
from ..lib.sizes import agree, broadcast, moved, positions, text
from ..lowering import require
from ..meta import DYNAMIC, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import Value


@type_rule("inverse", "cholesky", "cofactors", "cofactors_tangent")
def square_type(x: TensorMeta, *_: object) -> TensorMeta:
    order_of(x.shape)
    return x


@kernel("inverse")
def inverse(x: Array) -> Array:
    return checked(np.linalg.inv, x)


@gradient("inverse", "x")
def inverse_grad(out: Value, out_grad: Value) -> Value:
    return -op.matmul(op.matmul(conj(out), out_grad, True), conj(out), False, True)


@lowering("inverse")
def inverse_lowering(out: TensorMeta, x: Value) -> Value:
    """Gauss-Jordan elimination, with the largest element of each column for its pivot."""
    size = integer(x.extent(-1))
    places, rows = positions(size), x.ndim - 2
    numbered = op.unsqueeze(places, (1,))

    def eliminated(column: Value, both: Value) -> tuple[Value]:
        at = op.reshape(column, (1,))
        sizes = select(numbered >= column, op.abs(take(both, at, rows + 1)), -1)
        best = op.argmax(sizes, rows, True)
        pivot = op.take_along_axis(both, op.expand_as(best, current := take(both, at, rows)), rows)
        both = op.where(op.equal(numbered, best), current, both)
        require(lambda: op.abs(take(pivot, at, rows + 1)) > 0)
        pivot = pivot / take(pivot, at, rows + 1)
        both = op.where(op.equal(numbered, column), pivot, both - take(both, at, rows + 1) * pivot)
        return (both,)

    identity = op.expand_as(op.cast(op.equal(numbered, places), x.dtype), x)
    whole = op.concat([x, identity], -1)
    return take(counted_loop(size, eliminated, whole)[0], places + size, rows + 1)


def _holds_vectors(x: Shape, y: Shape) -> bool:
    """Whether the right side is one vector, or one for each matrix."""
    if len(y) == 1 or len(y) != len(x) - 1 or not all(map(agree, y, x)):
        return len(y) == 1
    if DYNAMIC in (*x[:-1], *y):
        raise NotStaticError("only the sizes tell a batch of vectors from a matrix")
    return True


def _solution(x: TensorMeta, y: TensorMeta, has_vectors: bool) -> TensorMeta:
    order, right = order_of(x.shape), (*y.shape, 1) if has_vectors else y.shape
    if len(right) < 2 or not agree(order, right[-2]):
        raise OpError(f"the right side {text(y.shape)} does not fit the matrices {text(x.shape)}")
    rows = (*broadcast(x.shape[:-2], right[:-2]), max(order, right[-2]))
    return TensorMeta(rows if has_vectors else (*rows, right[-1]), same_dtype([x, y]))


@type_rule("solve")
def solve_type(x: TensorMeta, y: TensorMeta) -> TensorMeta:
    try:
        return _solution(x, y, _holds_vectors(x.shape, y.shape))
    except NotStaticError:
        return TensorMeta(None, x.dtype)


@kernel("solve")
def solve(x: Array, y: Array) -> Array:
    if _holds_vectors(x.shape, y.shape):
        return checked(np.linalg.solve, x, y[..., None])[..., 0]
    return checked(np.linalg.solve, x, y)


@gradient("solve", "x", "y")
def solve_grad(x: Value, y: Value, out: Value, out_grad: Value) -> tuple[Value, Value]:
    if has_vectors := out.ndim < x.ndim:
        out, out_grad = op.unsqueeze(out, (-1,)), op.unsqueeze(out_grad, (-1,))
    right = op.solve(adjoint(x), out_grad)
    of_x = op.reduce_as(-op.matmul(right, conj(out), False, True), x)
    return of_x, op.reduce_as(op.squeeze(right, (-1,)) if has_vectors else right, y)


@lowering("solve")
def solve_lowering(out: TensorMeta, x: Value, y: Value) -> Value:
    if out.ndim < x.ndim:
        return op.squeeze(op.matmul(op.inverse(x), op.unsqueeze(y, (-1,))), (-1,))
    return op.matmul(op.inverse(x), y)


@type_rule("triangular_solve")
def triangular_solve_type(x: TensorMeta, y: TensorMeta, *_: object) -> TensorMeta:
    return _solution(x, y, has_vectors=False)


@kernel("triangular_solve")
def triangular_solve(x: Array, y: Array, upper: bool, transpose: bool, unit: bool) -> Array:
    triangular_solve_type(TensorMeta(x.shape, x.dtype), TensorMeta(y.shape, y.dtype))
    x = np.triu(x, int(unit)) if upper else np.tril(x, -int(unit))
    if unit:
        x = x + np.eye(x.shape[-1], dtype=x.dtype)
    return checked(np.linalg.solve, x.mT if transpose else x, y)


class _Triangle(NamedTuple):
    upper: bool
    transpose: bool
    unitriangular: bool

    def of(self, x: Value) -> Value:
        """The elements that the solver reads."""
        skipped = int(self.unitriangular)
        return op.triu(x, skipped) if self.upper else op.tril(x, -skipped)


@gradient("triangular_solve", "x", "y")
def triangular_solve_grad(
    x: Value, y: Value, out: Value, out_grad: Value, part: _Triangle
) -> tuple[Value, Value]:
    right = op.triangular_solve(conj(x), out_grad, *part._replace(transpose=not part.transpose))
    full = -op.matmul(right, conj(out), False, True)
    of_x = part.of(transposed(full) if part.transpose else full)
    return op.reduce_as(of_x, x), op.reduce_as(right, y)


@lowering("triangular_solve")
def triangular_solve_lowering(out: TensorMeta, x: Value, y: Value, part: _Triangle) -> Value:
    x = part.of(x)
    if part.unitriangular:
        x = x + op.eye(x.extent(-1), x.extent(-1), x.dtype)
    return op.matmul(op.inverse(x), y, part.transpose)


@kernel("cholesky")
def cholesky(x: Array, upper: bool) -> Array:
    lower = checked(np.linalg.cholesky, x.mT if upper else x, fault="not positive definite")
    return lower.mT if upper else lower


@gradient("cholesky", "x")
def cholesky_grad(out: Value, out_grad: Value, upper: bool) -> Value:
    """Gives `inv(L).T @ S @ inv(L) / 2`, where S mirrors the lower triangle of `L.T @ grad`."""
    lower, grad = (transposed(out), transposed(out_grad)) if upper else (out, out_grad)
    inner = op.matmul(lower, grad, True)
    mirrored = op.tril(inner) + transposed(op.tril(inner, -1))
    half = op.triangular_solve(lower, mirrored, False, True)
    return op.triangular_solve(lower, transposed(half), False, True) * 0.5


@type_rule("det")
def det_type(x: TensorMeta) -> TensorMeta:
    order_of(x.shape)
    return TensorMeta(x.shape[:-2], x.dtype)


@kernel("det")
def det(x: Array) -> Array:
    return np.asarray(checked(np.linalg.det, x, fault="not square"))


@gradient("det", "x")
def det_grad(x: Value, out_grad: Value) -> Value:
    return op.unsqueeze(out_grad, (-1, -1)) * conj(op.cofactors(x))


@kernel("cofactors")
def cofactors(x: Array) -> Array:
    """`det(x) * inverse(x).T`, unless the determinant is 0 or so small that this overflows."""
    determinant = det(x)[..., None, None]
    is_singular = determinant == 0
    regular = np.where(is_singular, np.eye(x.shape[-1], dtype=x.dtype), x)
    result = determinant * inverse(regular).mT
    is_lost = (is_singular | ~np.isfinite(result)).any((-2, -1)) & np.isfinite(x).all((-2, -1))
    result[is_lost] = _cofactors_without_division(x[is_lost])
    return result


def _products_of_others(x: Array) -> Array:
    """For each element, the product of the others along the last axis."""
    before, after = np.ones_like(x), np.ones_like(x)
    before[..., 1:], after[..., :-1] = x[..., :-1].cumprod(-1), x[..., :0:-1].cumprod(-1)[..., ::-1]
    return before * after


def _cofactors_without_division(x: Array) -> Array:
    """Cofactors multiply as their matrices do, and those of an SVD's factors are plain."""
    u, values, vh = np.linalg.svd(x)
    others = _products_of_others(values)
    return (det(u) * det(vh))[..., None, None] * ((u * others[..., None, :]) @ vh).conj()


def cofactors_by_inverse(x: Value) -> Value:
    """For a format that lacks the op. It fails on a singular matrix."""
    return _times_det(x, op.inverse(x))


@gradient("cofactors", "x")
def cofactors_grad(x: Value, out_grad: Value) -> Value:
    return op.cofactors_tangent(conj(x), out_grad)  # The Hessian of `det` is symmetric.


@kernel("cofactors_tangent")
def cofactors_tangent(x: Array, y: Array) -> Array:
    """Between the factors of an SVD the matrix is diagonal, and its minors need no division."""
    is_finite = np.isfinite(x).all((-2, -1), keepdims=True)
    u, values, vh = np.linalg.svd(np.where(is_finite, x, 0))
    is_diagonal = np.eye(x.shape[-1], dtype=bool)
    minors = _products_of_others(np.where(is_diagonal, 1, values[..., None, :])) * ~is_diagonal
    turned = u.conj().mT @ y @ vh.conj().mT
    inner = is_diagonal * (minors @ turned.diagonal(0, -2, -1)[..., None]) - minors * turned.mT
    result = (det(u) * det(vh))[..., None, None] * (u.conj() @ inner @ vh.conj())
    return np.where(is_finite, result, np.nan)


def cofactors_tangent_by_inverse(x: Value, y: Value) -> Value:
    """For a format that lacks the op. It fails on a singular matrix."""
    inverted = op.inverse(x)
    step = op.matmul(inverted, y)
    return _times_det(x, _trace(step) * inverted - op.matmul(step, inverted))


def _trace(x: Value) -> Value:
    return op.sum(kept(on_diagonal(x), x), (-2, -1), None, True)


def _times_det(x: Value, matrices: Value) -> Value:
    return op.unsqueeze(op.det(x), (-1, -1)) * transposed(matrices)


@gradient("cofactors_tangent", "x")
def cofactors_tangent_x_grad(x: Value, y: Value, out_grad: Value) -> Value:
    """The third derivative of `det`, by Jacobi's formula. It refuses a singular matrix."""
    inverted = op.inverse(conj(x))
    a, b = op.matmul(inverted, conj(y)), op.matmul(inverted, out_grad)
    both = op.matmul(a, b)
    factor = both + op.matmul(b, a) - _trace(a) * b - _trace(b) * a
    scale = _trace(a) * _trace(b) - _trace(both)
    return _times_det(conj(x), scale * inverted + op.matmul(factor, inverted))


@gradient("cofactors_tangent", "y")
def cofactors_tangent_y_grad(x: Value, out_grad: Value) -> Value:
    return cofactors_grad(x, out_grad)


@type_rule("slogdet")
def slogdet_type(x: TensorMeta) -> TensorMeta:
    return TensorMeta((2, *det_type(x).shape), x.dtype)


@kernel("slogdet")
def slogdet(x: Array) -> Array:
    return np.array(checked(np.linalg.slogdet, x, fault="not square"), x.dtype)


@gradient("slogdet", "x")
def slogdet_grad(x: Value, out: Value, out_grad: Value) -> Value:
    of_sign, factor = op.unstack(out_grad, 0, 2)
    if x.dtype in dtypes.COMPLEXES:  # The sign then turns with the determinant.
        factor = op.complex(op.real(factor), op.imag(of_sign * conj(op.unstack(out, 0, 2)[0])))
    return op.unsqueeze(factor, (-1, -1)) * adjoint(op.inverse(x))


@composite("matrix_power")
def matrix_power(x: Value, n: int) -> Value:
    order_of(x.dims)
    if n == 0:
        return op.expand_as(op.eye(x.extent(-1), x.extent(-1), x.dtype), x)
    squares = [op.inverse(x) if n < 0 else op.assign(x)]
    for _ in range(abs(n).bit_length() - 1):
        squares.append(op.matmul(squares[-1], squares[-1]))
    return reduce(op.matmul, (square for bit, square in enumerate(squares) if abs(n) >> bit & 1))


batch_by_leading_axis("inverse", "cholesky", "det", "cofactors", "cofactors_tangent")


@batching("slogdet")
def slogdet_batching(batch: Batch, x: Value) -> Value:
    return moved(batch.call(), 1, 0)


@batching("solve", "triangular_solve")
def solve_batching(batch: Batch, x: Value, y: Value, *_: bool) -> Value:
    (out,) = batch.out
    has_vectors = out.ndim < x.ndim
    right = Batched(op.unsqueeze(batch.stacked(y), (-1,)) if has_vectors else batch.stacked(y))
    rank = out.ndim + has_vectors
    # With equal ranks, the right side is never taken for a batch of vectors.
    solution = batch.call(x=aligned(Batched(batch.stacked(x)), rank), y=aligned(right, rank))
    return batch.reshaped(solution, solution.extents()[1:-1]) if has_vectors else solution
