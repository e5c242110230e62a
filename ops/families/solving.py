"""Inverses, linear systems, factors and determinants of square matrices."""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from ..batches import Batch, Batched, aligned, batch_by_leading_axis
from ..dtypes import Array
from ..errors import NotStaticError, OpError
from ..generated import api as op
from ..lib.checks import same_dtype
from ..lib.network import select
from ..lib.numbers import conj
from ..lib.primitives import counted_loop, integer, take
from ..lib.sizes import agree, broadcast, moved, positions, text
from ..lowering import require
from ..meta import DYNAMIC, Shape, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..value import Value


def _order(dims: Shape) -> int:
    if len(dims) < 2 or not agree(*dims[-2:]):
        raise OpError(f"expected square matrices, found the shape {text(dims)}")
    return max(dims[-2:])


def _checked(solver: Callable[..., Any], *arrays: Array, fault: str = "singular") -> Array:
    try:
        return solver(*arrays)
    except np.linalg.LinAlgError:
        raise OpError(f"a matrix is {fault}") from None


def _transposed(x: Value) -> Value:
    return op.transpose(x, (*range(x.ndim - 2), x.ndim - 1, x.ndim - 2))


def _adjoint(x: Value) -> Value:
    return _transposed(conj(x))


@type_rule("inverse", "cholesky", "cofactors")
def square_type(x: TensorMeta, *_: object) -> TensorMeta:
    _order(x.shape)
    return x


@kernel("inverse")
def inverse(x: Array) -> Array:
    return _checked(np.linalg.inv, x)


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
    order, right = _order(x.shape), (*y.shape, 1) if has_vectors else y.shape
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
        return _checked(np.linalg.solve, x, y[..., None])[..., 0]
    return _checked(np.linalg.solve, x, y)


@gradient("solve", "x", "y")
def solve_grad(x: Value, y: Value, out: Value, out_grad: Value) -> tuple[Value, Value]:
    if has_vectors := out.ndim < x.ndim:
        out, out_grad = op.unsqueeze(out, (-1,)), op.unsqueeze(out_grad, (-1,))
    right = op.solve(_adjoint(x), out_grad)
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
    return _checked(np.linalg.solve, x.mT if transpose else x, y)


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
    of_x = part.of(_transposed(full) if part.transpose else full)
    return op.reduce_as(of_x, x), op.reduce_as(right, y)


@lowering("triangular_solve")
def triangular_solve_lowering(out: TensorMeta, x: Value, y: Value, part: _Triangle) -> Value:
    x = part.of(x)
    if part.unitriangular:
        x = x + op.eye(x.extent(-1), x.extent(-1), x.dtype)
    return op.matmul(op.inverse(x), y, part.transpose)


@kernel("cholesky")
def cholesky(x: Array, upper: bool) -> Array:
    lower = _checked(np.linalg.cholesky, x.mT if upper else x, fault="not positive definite")
    return lower.mT if upper else lower


@gradient("cholesky", "x")
def cholesky_grad(out: Value, out_grad: Value, upper: bool) -> Value:
    """Gives `inv(L).T @ S @ inv(L) / 2`, where S mirrors the lower triangle of `L.T @ grad`."""
    lower, grad = (_transposed(out), _transposed(out_grad)) if upper else (out, out_grad)
    inner = op.matmul(lower, grad, True)
    mirrored = op.tril(inner) + _transposed(op.tril(inner, -1))
    half = op.triangular_solve(lower, mirrored, False, True)
    return op.triangular_solve(lower, _transposed(half), False, True) * 0.5


@type_rule("det")
def det_type(x: TensorMeta) -> TensorMeta:
    _order(x.shape)
    return TensorMeta(x.shape[:-2], x.dtype)


@kernel("det")
def det(x: Array) -> Array:
    return np.asarray(_checked(np.linalg.det, x, fault="not square"))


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


def _cofactors_without_division(x: Array) -> Array:
    """Cofactors multiply as their matrices do, and those of an SVD's factors are plain."""
    u, values, vh = np.linalg.svd(x)
    others = np.where(np.eye(x.shape[-1], dtype=bool), 1, values[..., None, :]).prod(-1)
    return (det(u) * det(vh))[..., None, None] * ((u * others[..., None, :]) @ vh).conj()


def cofactors_by_inverse(x: Value) -> Value:
    """For a format that lacks the op. It fails on a singular matrix."""
    return op.unsqueeze(op.det(x), (-1, -1)) * _transposed(op.inverse(x))


@gradient("cofactors", "x")
def cofactors_grad(x: Value, out: Value, out_grad: Value) -> Value:
    inverted = _adjoint(op.inverse(x))
    along = op.sum(out_grad * conj(out), (-2, -1), None, True)
    return along * inverted - op.matmul(op.matmul(conj(out), out_grad, False, True), inverted)


@type_rule("slogdet")
def slogdet_type(x: TensorMeta) -> TensorMeta:
    return TensorMeta((2, *det_type(x).shape), x.dtype)


@kernel("slogdet")
def slogdet(x: Array) -> Array:
    return np.array(_checked(np.linalg.slogdet, x, fault="not square"))


@gradient("slogdet", "x")
def slogdet_grad(x: Value, out_grad: Value) -> Value:
    of_logarithm = op.slice(out_grad, (0,), (1,), (2,), (1,), (0,))
    return op.unsqueeze(of_logarithm, (-1, -1)) * _transposed(op.inverse(x))


@composite("matrix_power")
def matrix_power(x: Value, n: int) -> Value:
    _order(x.dims)
    if n == 0:
        return op.expand_as(op.eye(x.extent(-1), x.extent(-1), x.dtype), x)
    squares = [op.inverse(x) if n < 0 else op.assign(x)]
    for _ in range(abs(n).bit_length() - 1):
        squares.append(op.matmul(squares[-1], squares[-1]))
    return reduce(op.matmul, (square for bit, square in enumerate(squares) if abs(n) >> bit & 1))


batch_by_leading_axis("inverse", "cholesky", "det", "cofactors")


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
