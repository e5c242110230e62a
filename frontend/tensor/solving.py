"""The solvers, determinants and matrix functions of `linalg`, of which most are methods too."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.numbers import real_part

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, tensor_of, unary
from ._marks import also_a_method, not_a_method
from .decompositions import _adjoint
from .linalg import matrix_norm

slogdet = unary(_C_ops.slogdet)


@not_a_method
def det(x: Tensor, name: Name = None) -> Tensor:
    """The determinant of each matrix."""
    return _C_ops.det(x)


def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None) -> Tensor:
    """Solves `x @ out = y`, or without `left`, `out @ x = y`."""
    return _C_ops.solve(x, y) if left else _C_ops.solve(x.mT, y.mT).mT


@not_a_method
def triangular_solve(
    x: Tensor,
    y: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    name: Name = None,
) -> Tensor:
    """Solves `x @ out = y`, reading one triangle of `x`."""
    return _C_ops.triangular_solve(x, y, upper, transpose, unitriangular)


def cholesky_solve(x: Tensor, y: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """Solves `a @ out = x`, given the Cholesky factor `y` of `a`."""
    return _C_ops.cholesky_solve(x, y, upper)


def cholesky_inverse(x: Tensor, upper: bool = False, name: Name = None) -> Tensor:
    """The inverse of the matrix whose Cholesky factor is `x`."""
    inverse = _C_ops.inverse(x)
    return inverse @ _adjoint(inverse) if upper else _adjoint(inverse) @ inverse


@not_a_method
def lu_solve(b: Tensor, lu: Tensor, pivots: Tensor, trans: str = "N", name: Name = None) -> Tensor:
    """Solves `a @ out = b` from `lu(a)`. `trans` "T" takes the transpose, and "C" the adjoint."""
    return _C_ops.lu_solve(b, lu, pivots, trans)


def _from_lower_triangle(x: Tensor) -> Tensor:
    """The Hermitian matrix that `eigh` reads, and with a Hermitian gradient as there."""
    mean, lower = (x + _adjoint(x)) / 2, x.tril(-1)
    exact = (lower + _adjoint(lower) + mean.tril().triu()).detach()
    return exact + (mean - mean.detach())


def pinv(
    x: Tensor, rcond: float | Tensor = 1e-15, hermitian: bool = False, name: Name = None
) -> Tensor:
    """The pseudoinverse. Singular values of up to `rcond` times the largest count as 0."""
    x = _from_lower_triangle(x) if hermitian else x
    bound = tensor_of(rcond, real_part(x.dtype)).detach()
    # Paddle compares it with the singular values, so a last axis of size 1 stands for those.
    return _C_ops.pinv(x, bound.squeeze(-1) if bound.ndim else bound)


def lstsq(
    x: Tensor, y: Tensor, rcond: float | None = None, driver: str | None = None, name: Name = None
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The least-squares solution of `x @ out = y`, its residuals, and x's rank and singular values.

    The residuals are empty unless `x` is tall and a `driver` other than "gelsy" is named. The rank
    is empty for "gels". Only "gelsd" and "gelss" give the singular values.
    """
    bound = rcond
    if bound is None:
        sides = x.shape[-2:]
        is_known = all(isinstance(side, int) for side in sides)
        longer = max(sides, default=0) if is_known else tensor_of(sides, x.dtype).max()
        bound = longer * (1e-15 if x.dtype == dtypes.float64 else 1e-7)
    solution, residuals, rank, values = _C_ops.lstsq(x, y, bound, driver or "gelsy")
    return solution, residuals, rank.astype(dtypes.int64) if driver == "gels" else rank, values


@not_a_method
def matrix_rank(
    x: Tensor,
    tol: float | Tensor | None = None,
    hermitian: bool = False,
    atol: float | Tensor | None = None,
    rtol: float | Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """How many singular values exceed `tol`, or both `atol` and `rtol` times the largest."""
    if tol is not None:
        if atol is not None or rtol is not None:
            raise OpError("matrix_rank takes either tol, or atol and rtol")
        atol, rtol = tol, 0
    dtype = real_part(x.dtype)
    relative = None if rtol is None else tensor_of(rtol, dtype)
    absolute = tensor_of(0 if atol is None else atol, dtype)
    return _C_ops.matrix_rank_atol_rtol(x, absolute, relative, hermitian)


def cond(x: Tensor, p: float | str | None = None, name: Name = None) -> Tensor:
    """The condition number of each matrix, in the `matrix_norm` `p`, by default 2."""
    if p not in (None, 2, -2, "fro", "nuc", 1, -1, inf, -inf):
        raise OpError(f"cond: there is no matrix norm {p!r}")
    if 0 in x._meta.shape[-2:]:
        return x.abs().sum([-2, -1])
    if p is None or p in (2, -2):
        values = _C_ops.svdvals(x)
        largest, least = values[..., 0], values[..., -1]
        return least / largest if p == -2 else largest / least
    return matrix_norm(x, p) * matrix_norm(_C_ops.inverse(x), p)


@not_a_method
def matrix_exp(x: Tensor, name: Name = None) -> Tensor:
    """The exponential of each square matrix."""
    x = tensor_of(x)
    return _C_ops.matrix_exp(x) if x.ndim else x.exp()


@also_a_method
def multi_dot(x: Sequence[Tensor], name: Name = None) -> Tensor:
    """The product of a chain of matrices, in a cheap order. The ends may be vectors."""
    return _C_ops.multi_dot(list(x))
