"""The factorizations of `linalg` that are methods too."""

from __future__ import annotations

from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ._arguments import Name, converted, tensor_of
from ._marks import not_a_method
from .random import randn


def _adjoint(x: Tensor) -> Tensor:
    return x.mT.conj()


def eig(x: Tensor, name: Name = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues of each matrix, and its eigenvectors as columns. Both are complex."""
    return _C_ops.eig(x)


def eigvals(x: Tensor, name: Name = None) -> Tensor:
    """The eigenvalues of each matrix, as complex numbers."""
    return _C_ops.eigvals(x)


@not_a_method
def eigh(x: Tensor, UPLO: str = "L", name: Name = None) -> tuple[Tensor, Tensor]:
    """The ascending eigenvalues and the eigenvectors of Hermitian matrices, from one triangle."""
    return _C_ops.eigh(x, UPLO)


@not_a_method
def svd(x: Tensor, full_matrices: bool = False, name: Name = None) -> tuple[Tensor, Tensor, Tensor]:
    """`u`, `s` and `vh`, such that each matrix is `u @ diag(s) @ vh`, with `s` descending."""
    return _C_ops.svd(x, full_matrices)


@not_a_method
def svdvals(x: Tensor, name: Name = None) -> Tensor:
    """The singular values of each matrix, descending."""
    return _C_ops.svdvals(x)


def qr(x: Tensor, mode: str = "reduced", name: Name = None) -> Any:
    """Orthonormal columns `q` and an upper triangle `r`. The mode "r" gives only that one."""
    q, r = _C_ops.qr(x, mode)
    return r if mode == "r" else (q, r)


def lu(
    x: Tensor, pivot: bool = True, get_infos: bool = False, name: Name = None
) -> tuple[Tensor, ...]:
    """Both triangular factors in one matrix, the swaps of rows, and if asked the first 0 pivot."""
    return tuple(_C_ops.lu(x, pivot)[: 3 if get_infos else 2])


def lu_unpack(
    x: Tensor, y: Tensor, unpack_ludata: bool = True, unpack_pivots: bool = True, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """From the results of `lu`, the permutation and the two triangles whose product it factored."""
    permutation, lower, upper = _C_ops.lu_unpack(x, y, unpack_ludata, unpack_pivots)
    return permutation.detach(), lower, upper


def householder_product(x: Tensor, tau: Tensor, name: Name = None) -> Tensor:
    """The first columns of a product of reflections, which `x` and `tau` hold as in LAPACK."""
    if x.ndim < 2 or tau.ndim != x.ndim - 1:
        raise OpError(f"householder_product: {tau._meta} are not the factors for {x._meta}")
    (rows, columns), count = x.shape[-2:], tau.shape[-1]
    if all(isinstance(n, int) for n in (rows, columns, count)) and not rows >= columns >= count:
        raise OpError(f"householder_product: {x._meta} is wide, or too narrow for {tau._meta}")
    # The product is I - V T adjoint(V), and the triangle T is the solution of a linear system.
    vectors = x[..., :count].tril(-1) + _C_ops.eye(rows, count, x.dtype)
    scaled = tau.unsqueeze(-1) * _adjoint(vectors)
    weights = _C_ops.triangular_solve(scaled @ vectors, scaled[..., :columns], True, False, True)
    return _C_ops.eye(rows, columns, x.dtype) - vectors @ weights


def ormqr(
    x: Tensor, tau: Tensor, y: Tensor, left: bool = True, transpose: bool = False, name: Name = None
) -> Tensor:
    """Multiplies `y` by `householder_product(x, tau)`, or by its transpose."""
    q = householder_product(x, tau)
    return _C_ops.matmul(q, y, transpose) if left else _C_ops.matmul(y, q, False, transpose)


def _sketch_size(x: Tensor, q: int | None) -> int | Tensor:
    sides = x.shape[-2:]
    if q is None and all(isinstance(side, int) for side in sides):
        return min(6, *sides)
    if q is None:
        return tensor_of([6, *sides], dtypes.int64).min()
    if q < 0 or any(isinstance(side, int) and 0 < side < q for side in sides):
        raise OpError(f"q must be from 0 to the shorter side of {x._meta}, not {q}")
    return q


def svd_lowrank(
    x: Tensor, q: int | None = None, niter: int = 2, M: Tensor | None = None, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`u`, `s` and `v` for about the `q` largest singular values of `x - M`, by a random sketch."""
    if niter < 0 or x.ndim < 2:
        raise OpError(f"svd_lowrank takes matrices and niter >= 0, not {x._meta} and {niter}")
    x = x if M is None else x - M
    probes = converted(randn([x.shape[-2], _sketch_size(x, q)]), x.dtype)
    basis = qr(_adjoint(x) @ probes)[0]
    for _ in range(niter):
        basis = qr(_adjoint(x) @ qr(x @ basis)[0])[0]
    u, s, vh = svd(x @ basis)
    return u, s, basis @ _adjoint(vh)


def pca_lowrank(
    x: Tensor, q: int | None = None, center: bool = True, niter: int = 2, name: Name = None
) -> tuple[Tensor, Tensor, Tensor]:
    """`svd_lowrank` of samples in rows, by default less their mean. `v` has the principal axes."""
    return svd_lowrank(x, q, niter, x.mean(-2, keepdim=True) if center else None)
