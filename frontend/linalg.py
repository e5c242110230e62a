"""Products, norms, linear systems and determinants."""

from . import _C_ops
from ._conventions import check_names_in
from ._lacking import refuse_unknown_names
from .core.tensor import Tensor
from .tensor._arguments import Name, unary
from .tensor.generated.functions import cholesky, dot, matrix_power
from .tensor.generated.functions import inverse as inv
from .tensor.linalg import (
    cross,
    matmul,
    matrix_norm,
    norm,
    vector_norm,
)

__all__ = [
    "cholesky", "cross", "det", "dot", "inv", "matmul", "matrix_norm", "matrix_power", "norm",
    "slogdet", "solve", "triangular_solve", "vector_norm",
]  # fmt: skip

det = unary(_C_ops.det)
slogdet = unary(_C_ops.slogdet)


def solve(x: Tensor, y: Tensor, left: bool = True, name: Name = None) -> Tensor:
    """Solves `x @ out = y`, or without `left`, `out @ x = y`."""
    return _C_ops.solve(x, y) if left else _C_ops.solve(x.mT, y.mT).mT


def triangular_solve(
    x: Tensor,
    y: Tensor,
    upper: bool = True,
    transpose: bool = False,
    unitriangular: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.triangular_solve(x, y, upper, transpose, unitriangular)


refuse_unknown_names(__name__)
check_names_in(__name__)
