"""Products, norms, linear systems, determinants and factorizations."""

from ._conventions import apply_conventions
from ._lacking import refuse_unknown_names
from .tensor.covariance import corrcoef, cov
from .tensor.decompositions import (
    eig,
    eigh,
    eigvals,
    householder_product,
    lu,
    lu_unpack,
    ormqr,
    pca_lowrank,
    qr,
    svd,
    svd_lowrank,
    svdvals,
)
from .tensor.generated.functions import cholesky, dot, matrix_power
from .tensor.generated.functions import inverse as inv
from .tensor.linalg import (
    cross,
    eigvalsh,
    matmul,
    matrix_norm,
    matrix_transpose,
    norm,
    vecdot,
    vector_norm,
)
from .tensor.manipulation import diagonal
from .tensor.solving import (
    cholesky_inverse,
    cholesky_solve,
    cond,
    det,
    lstsq,
    lu_solve,
    matrix_exp,
    matrix_rank,
    multi_dot,
    pinv,
    slogdet,
    solve,
    triangular_solve,
)

__all__ = [
    "cholesky", "cholesky_inverse", "cholesky_solve", "cond", "corrcoef", "cov", "cross", "det",
    "diagonal", "dot", "eig", "eigh", "eigvals", "eigvalsh", "householder_product", "inv", "lstsq",
    "lu", "lu_solve", "lu_unpack", "matmul", "matrix_exp", "matrix_norm", "matrix_power",
    "matrix_rank", "matrix_transpose", "multi_dot", "norm", "ormqr", "pca_lowrank", "pinv", "qr",
    "slogdet", "solve", "svd", "svd_lowrank", "svdvals", "triangular_solve", "vecdot",
    "vector_norm",
]  # fmt: skip

refuse_unknown_names(__name__)
apply_conventions(__name__)
