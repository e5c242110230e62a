"""Products and norms."""

from __future__ import annotations

import math
from collections.abc import Sequence
from math import inf
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import Name, axis_in, converted, into, listed
from ._marks import also_in_place, not_a_method
from .creation import triu_indices
from .manipulation import moveaxis


def matmul(
    x: Tensor, y: Tensor, transpose_x: bool = False, transpose_y: bool = False, name: Name = None
) -> Tensor:
    """The matrix product. Leading axes broadcast, and either side may be a vector."""
    return _C_ops.matmul(x, y, transpose_x, transpose_y)


def mm(input: Tensor, mat2: Tensor, name: Name = None) -> Tensor:
    """The matrix product, as `matmul`."""
    return _C_ops.matmul(input, mat2)


def mv(x: Tensor, vec: Tensor, name: Name = None) -> Tensor:
    """The product of a matrix and a vector."""
    return _C_ops.mv(x, vec)


@also_in_place
def addmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    """Gives `beta * input + alpha * (x @ y)`."""
    return _C_ops.addmm(input, x, y, beta, alpha)


def outer(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The matrix of the products of each element of `x` with each of `y`."""
    return _C_ops.reshape(x, (-1, 1)) * _C_ops.reshape(y, (1, -1))


def cross(x: Tensor, y: Tensor, axis: int | None = 9, name: Name = None) -> Tensor:
    """The cross product along an axis of size 3, by default the first such."""
    return _C_ops.cross(x, y, 9 if axis is None else axis)


@not_a_method
def vecdot(x: Tensor, y: Tensor, axis: int = -1, name: Name = None) -> Tensor:
    """The inner products along an axis, with `x` conjugated."""
    return (x.conj() * y).sum(axis)


def matrix_transpose(x: Tensor, name: Name = None) -> Tensor:
    """Swaps the last two axes."""
    return x.mT


def eigvalsh(x: Tensor, UPLO: str = "L", name: Name = None) -> Tensor:
    """The eigenvalues of each Hermitian matrix, ascending, from one triangle."""
    return _C_ops.eigh(x, UPLO)[0]  # The op `eigvalsh` has no second derivative.


def trace(x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None) -> Tensor:
    """The sum of a diagonal."""
    return _C_ops.trace(x, offset, axis1, axis2)


def einsum(equation: str, *operands: Tensor) -> Tensor:
    """A sum of products, in Einstein's notation."""
    return _C_ops.einsum(list(operands), equation)[0]


@not_a_method
def vector_norm(
    x: Tensor,
    p: float = 2.0,
    axis: int | Sequence[int] | None = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    dtype: DTypeLike = None,
) -> Tensor:
    """The `p`-norm of all elements along the axes. For 0, the count of those that are not 0."""
    x = converted(x, as_dtype(dtype, x.dtype))
    x = _C_ops.abs(x) if x.dtype in dtypes.COMPLEXES else x
    axes = [axis_in(each, x.ndim) for each in listed(axis)]
    if not axes:
        return _C_ops.p_norm(x, p, -1, 1e-12, keepdim, True)
    for each in axes:
        x, p = _C_ops.p_norm(x, p, each, 1e-12, True), p or 1  # Counts of nonzeros add up.
    return x if keepdim else _C_ops.squeeze(x, axes)


@not_a_method
def matrix_norm(
    x: Tensor,
    p: float | str = "fro",
    axis: Sequence[int] = (-2, -1),
    keepdim: bool = False,
    name: Name = None,
) -> Tensor:
    """A norm over two axes: "fro", "nuc", or the one that the vector norm 1, 2 or inf induces.

    -1, -2 and -inf take the least where those take the greatest.
    """
    if len(listed(axis)) != 2:
        raise OpError(f"a matrix norm takes two axes, not {axis}")
    if p == "fro":
        return vector_norm(x, 2, axis, keepdim)
    if p in ("nuc", 2, -2):
        values = _C_ops.svdvals(moveaxis(x, list(axis), [-2, -1]))
        result = values.sum(-1) if p == "nuc" else values.max(-1) if p == 2 else values.min(-1)
        return result.unsqueeze(sorted(each % x.ndim for each in axis)) if keepdim else result
    if isinstance(p, str) or abs(p) not in (1, inf):
        raise OpError(f"there is no matrix norm {p!r}, but 'fro', 'nuc', 1, 2, inf and negatives")
    sums = _C_ops.sum(_C_ops.abs(x), (axis[abs(p) == inf],), None, True)
    return (_C_ops.max if p > 0 else _C_ops.min)(sums, axis, keepdim)


def norm(
    x: Tensor,
    p: float | str | None = None,
    axis: int | Sequence[int] | None = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    """A matrix norm over two axes, and else a vector norm."""
    x = converted(x, as_dtype(dtype, x.dtype))
    if p is None or p == "fro":
        return into(out, vector_norm(x, 2, axis, keepdim))
    if isinstance(p, str) or len(listed(axis)) == 2:
        return into(out, matrix_norm(x, p, listed(axis) or range(x.ndim), keepdim))
    return into(out, vector_norm(x, p, axis, keepdim))


def dist(x: Tensor, y: Tensor, p: float = 2, name: Name = None) -> Tensor:
    """The `p`-norm of `x - y`."""
    return vector_norm(x - y, p)


def tensordot(x: Tensor, y: Tensor, axes: Any = 2, name: Name = None) -> Tensor:
    """`axes` counts the last of x and first of y, or lists those of both, or of each."""
    if isinstance(axes, int):
        axes = [range(x.ndim - axes, x.ndim), range(axes)]
    of_x, of_y = (axes, axes) if isinstance(axes[0], int) else (axes[0], axes[-1])
    # The shorter list goes on as the longer one does.
    of_x, of_y = [*of_x, *of_y[len(of_x) :]], [*of_y, *of_x[len(of_y) :]]
    front, count = list(range(len(of_x))), len(of_x)
    x, y = moveaxis(x, list(of_x), front), moveaxis(y, list(of_y), front)
    a, b = (t.reshape([math.prod(t.shape[:count]), math.prod(t.shape[count:])]) for t in (x, y))
    return _C_ops.matmul(a, b, True).reshape([*x.shape[count:], *y.shape[count:]])


def inner(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """The inner products of the last axes, for each pair of leading positions."""
    return tensordot(x, y, [[-1], [-1]]) if x.ndim and y.ndim else x * y


def cdist(
    x: Tensor,
    y: Tensor,
    p: float = 2.0,
    compute_mode: str = "use_mm_for_euclid_dist_if_necessary",
    name: Name = None,
) -> Tensor:
    """Every `compute_mode` takes the differences, which is the accurate way."""
    return vector_norm(x.unsqueeze(-2) - y.unsqueeze(-3), p, -1)


@also_in_place
def baddbmm(
    input: Tensor, x: Tensor, y: Tensor, beta: float = 1.0, alpha: float = 1.0, name: Name = None
) -> Tensor:
    """beta input + alpha x y, for batches of matrices."""
    product = _C_ops.bmm(x, y) * alpha
    return product + input * beta if beta else product


@not_a_method
def pdist(x: Tensor, p: float = 2.0, name: Name = None) -> Tensor:
    """The distance between each two rows, in the order of the upper triangle."""
    first, second = triu_indices(len(x), len(x), 1)
    return vector_norm(x[first] - x[second], p, -1)
