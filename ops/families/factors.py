"""The QR and LU factorizations, and solving with triangular factors.

The gradients of the factorizations solve with a factor, so they refuse a matrix of deficient rank.
"""

from typing import Any

import numpy as np

from .. import dtypes
from ..batches import batch_by_leading_axis
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib.bases import columns, without_completion
from ..lib.checks import check_integers, require_choice, sizes_agree
from ..lib.matrices import (
    adjoint,
    adjoint_times,
    on_diagonal,
    order_of,
    sides_of,
    times_adjoint,
)
from ..lib.numbers import conj, kept
from ..lib.sizes import text, within
from ..meta import DYNAMIC, Shaped, TensorMeta
from ..registry import composite, gradient, kernel, type_rule
from ..value import Value, accumulate, zeros_like


@type_rule("qr")
def qr_type(x: Shaped, mode: str) -> tuple[TensorMeta, TensorMeta]:
    require_choice("mode", mode, ("reduced", "complete", "r"))
    batch, rows, width, count = sides_of(x.shape)
    inner = rows if mode == "complete" else count
    q = TensorMeta((0,) if mode == "r" else (*batch, rows, inner), x.dtype)
    return q, TensorMeta((*batch, inner, width), x.dtype)


@kernel("qr")
def qr(x: Array, mode: Any) -> tuple[Array, Array]:
    qr_type(x, mode)
    factors: Any = np.linalg.qr(x, mode)
    return (np.empty(0, x.dtype), factors) if mode == "r" else tuple(factors)


def _over_adjoint(x: Value, upper: Value) -> Value:
    """`x @ inverse(adjoint(upper))`."""
    return adjoint(op.triangular_solve(upper, adjoint(x)))


def _square_qr_grad(q: Value, r: Value, q_grad: Value | None, r_grad: Value) -> Value:
    """For a square `r`."""
    inner = times_adjoint(r, r_grad)
    if q_grad is not None:
        inner = inner - adjoint_times(q_grad, q)
    lower = op.tril(inner, -1) + kept(on_diagonal(inner), inner) * 0.5
    return _over_adjoint(accumulate(op.matmul(q, lower + adjoint(lower)), q_grad), r)


@gradient("qr", "x")
def qr_grad(x: Value, q: Value, r: Value, q_grad: Value | None, r_grad: Value, mode: str) -> Value:
    height, width = x.extents()[-2:]
    if mode == "r":
        q, q_grad = op.qr(x)[0], None
    elif mode == "complete":
        q, q_grad = without_completion(q, q_grad, width)
        r, r_grad = (op.slice(each, (x.ndim - 2,), (0,), (width,)) for each in (r, r_grad))
    if DYNAMIC not in x.dims[-2:] and height >= width:
        return _square_qr_grad(q, r, q_grad, r_grad)

    # The first columns of a wide matrix decide q. The rest of r is `adjoint(q)` times the others.
    count = q.extent(-1)
    of_rest = columns(r_grad, count, width)
    q_grad = accumulate(q_grad, times_adjoint(columns(x, count, width), of_rest))
    first = _square_qr_grad(q, columns(r, 0, count), q_grad, columns(r_grad, 0, count))
    return op.reshape_as(op.concat([first, op.matmul(q, of_rest)], -1), x)


@type_rule("lu")
def lu_type(x: Shaped, pivot: bool) -> tuple[TensorMeta, TensorMeta, TensorMeta]:
    if not pivot:
        raise OpError("there is no factorization without pivoting, as in Paddle on the CPU")
    batch, _, _, count = sides_of(x.shape)
    pivots, infos = TensorMeta((*batch, count), dtypes.int32), TensorMeta(batch, dtypes.int32)
    return TensorMeta(x.shape, x.dtype), pivots, infos


@kernel("lu")
def lu(x: Array, pivot: bool) -> tuple[Array, Array, Array]:
    from scipy.linalg import get_lapack_funcs

    out, pivots, infos = (np.zeros(meta.shape, meta.dtype) for meta in lu_type(x, pivot))
    factor: Any = get_lapack_funcs("getrf", dtype=x.dtype)
    for index in np.ndindex(infos.shape) if x.size else ():
        out[index], pivots[index], infos[index] = factor(x[index])
    return out, pivots + 1, infos


@gradient("lu", "x")
def lu_grad(out: Value, pivots: Value, out_grad: Value) -> Value:
    """With both factors extended to square ones by the identity, one formula fits all shapes."""
    rows, width = out.extents()[-2:]
    fitting = op.eye(width, rows, out.dtype)
    lower = op.matmul(op.tril(out, -1), fitting) + op.eye(rows, rows, out.dtype)
    extension = op.eye(width, width, out.dtype) - times_adjoint(fitting, fitting)
    upper = op.matmul(fitting, op.triu(out)) + extension
    inner = op.tril(adjoint_times(lower, op.tril(out_grad, -1)), -1)
    inner = inner + op.triu(times_adjoint(op.triu(out_grad), upper))
    permuted = _over_adjoint(op.triangular_solve(adjoint(lower), inner), upper)
    return op.matmul(op.lu_unpack(out, pivots, False)[0], permuted)


@type_rule("lu_unpack")
def lu_unpack_type(
    x: Shaped, y: TensorMeta, unpack_ludata: bool, unpack_pivots: bool
) -> tuple[TensorMeta, ...]:
    batch, rows, width, count = sides_of(x.shape)
    check_integers(y, "pivots")
    if not sizes_agree(y.shape, (*batch, count)):
        raise OpError(f"the pivots {text(y.shape)} do not fit the factors {text(x.shape)}")
    sides = ((rows, rows), (rows, count), (count, width))
    wanted = (unpack_pivots, unpack_ludata, unpack_ludata)
    return tuple(TensorMeta((*batch, *s) if w else (0,), x.dtype) for s, w in zip(sides, wanted))


def _permutations(pivots: Array, rows: int) -> Array:
    """The matrices that undo these swaps of rows."""
    if pivots.size and pivots.min() < 1:
        raise OpError("the pivots count from 1")
    places = within(pivots - 1, rows)
    order = np.broadcast_to(np.arange(rows), (*pivots.shape[:-1], rows)).copy()
    for row in range(pivots.shape[-1]):
        other, current = places[..., row, None], order[..., row, None].copy()
        order[..., row, None] = np.take_along_axis(order, other, -1)
        np.put_along_axis(order, other, current, -1)
    return np.arange(rows)[:, None] == order[..., None, :]


@kernel("lu_unpack")
def lu_unpack(x: Array, y: Array, unpack_ludata: bool, unpack_pivots: bool) -> tuple[Array, ...]:
    lu_unpack_type(x, TensorMeta(y.shape, y.dtype), unpack_ludata, unpack_pivots)
    _, rows, _, count = sides_of(x.shape)
    permutation = lower = upper = np.empty(0, x.dtype)
    if unpack_pivots:
        permutation = _permutations(y, rows).astype(x.dtype)
    if unpack_ludata:
        lower = np.tril(x[..., :count], -1) + np.eye(rows, count, dtype=x.dtype)
        upper = np.triu(x[..., :count, :])
    return permutation, lower, upper


@gradient("lu_unpack", "x")
def lu_unpack_grad(x: Value, l_grad: Value, u_grad: Value, unpack_ludata: bool) -> Value:
    if not unpack_ludata:
        return zeros_like(x)
    (rows, width), count = x.extents()[-2:], l_grad.extent(-1)
    of_lower = op.matmul(op.tril(l_grad, -1), op.eye(count, width, x.dtype))
    return of_lower + op.matmul(op.eye(rows, count, x.dtype), op.triu(u_grad))


@composite("lu_solve")
def lu_solve(b: Value, lu: Value, pivots: Value, trans: str) -> Value:
    require_choice("trans", trans, ("N", "T", "C"))
    order_of(lu.dims)
    # `lu_unpack` reads only the shape of the factors here, which must have the pivots' batch.
    like = op.full((*pivots.extents(), lu.extent(-1)), 0, lu.dtype)
    permutation = op.lu_unpack(like, pivots, False)[0]
    if trans == "N":
        half = op.triangular_solve(lu, op.matmul(permutation, b, True), False, False, True)
        return op.triangular_solve(lu, half)
    lu = conj(lu) if trans == "C" else lu
    half = op.triangular_solve(lu, b, True, True)
    return op.matmul(permutation, op.triangular_solve(lu, half, False, True, True))


@composite("cholesky_solve")
def cholesky_solve(x: Value, y: Value, upper: bool) -> Value:
    order_of(y.dims)
    lower = adjoint(y) if upper else y
    return op.triangular_solve(adjoint(lower), op.triangular_solve(lower, x, False))


batch_by_leading_axis("lu")
