"""Samples of the factorizations, and of the special functions that scipy computes."""

import math

import numpy as np
from op_harness import complex_normal, normal, positive, sample

A = np.array

# These gradients hold only along Hermitian directions, or for losses that do not depend on phases.
# The table of calls checks them there.
SYMMETRIC = np.float32([[2, 9], [1, 2]])
sample("eigh", SYMMETRIC, expect=lambda x: A([1, 3]))
sample("eigvalsh", SYMMETRIC, uplo="U", expect=lambda x: A([-7, 11]))
sample("eig", normal(2, 3, 3))
sample("eig", complex_normal(2, 2))
sample("eigvals", A([[1.0, -4], [1, 1]]), expect=lambda x: A([1 + 2j, 1 - 2j]))
sample("svd", normal(2, 3, 2))
sample("svd", normal(2, 3), full_matrices=True)
sample("svdvals", A([[0.0, 2, 0], [-3, 0, 0]]), expect=lambda x: A([3, 2]))
sample("matrix_exp", A([[0.0, 2], [0, 0]]), expect=lambda x: np.eye(2) + x)
sample("matrix_exp", normal(2, 2, 2) * A([[[0.1]], [[4]]]))
sample("matrix_exp", complex_normal(2, 2, 2))

sample("qr", normal(3, 2), mode="complete")
sample("qr", complex_normal(2, 2, 3))
sample("qr", normal(3, 2), mode="r")
sample(
    "lu", A([[1.0, 2, 0], [2, 2, 4]]), expect=lambda x: (A([[2, 2, 4], [0.5, 1, -2]]), A([2, 2]))
)
sample("lu", complex_normal(2, 3, 2))
PIVOTS = np.int32([2, 2])
sample("lu_unpack", normal(2, 3), PIVOTS, expect=lambda x, y: np.eye(2)[::-1])
sample("lu_solve", normal(2, 1), normal(2, 2), PIVOTS, trans="N")
sample(
    "cholesky_solve",
    normal(2, 1),
    A([[2.0, 0], [1, 3]]),
    expect=lambda x, y: np.linalg.solve(y @ y.T, x),
)
sample(
    "cofactors_tangent",
    normal(2, 2),
    A([[1.0, 2], [3, 4]]),
    expect=lambda *_: A([[4, -3], [-2, 1]]),
)
sample("cofactors_tangent", complex_normal(3, 3), complex_normal(3, 3))
sample("slogdet", complex_normal(2, 2))
sample("multi_dot", [normal(2), normal(2, 3), normal(3, 2)], expect=np.linalg.multi_dot)

# The bound drops a singular value of the first matrix.
TRUNCATED = A([[[3.0, 1], [1, 0.5], [0, 0.3]], [[1, 0], [0, 1], [0, 0]]])
sample("pinv", TRUNCATED, A(0.3), expect=np.linalg.pinv)
sample(
    "lstsq",
    normal(3, 2),
    normal(3, 1),
    driver="gelsd",
    expect=lambda x, y: np.linalg.lstsq(x, y)[:2],
)
RANK_TWO = np.diag([4.0, -1, 0])
sample("matrix_rank", RANK_TWO, tol=0.0, expect=lambda x: A(2))
sample("matrix_rank_tol", RANK_TWO, A([0.5, 2]), use_default_tol=False, expect=lambda *_: A([2, 1]))
sample("matrix_rank_atol_rtol", RANK_TWO, A(0.0), A(0.3), hermitian=True, expect=lambda *_: A(1))

POINTS = A([-2.5, -0.3, 0.4, 1.5])
sample("gammaln", positive(3), expect=np.vectorize(math.lgamma))
sample("sinc", A([-2.5, 0, 1e-9, 0.2, 0.3]), expect=np.sinc)
sample("i0", POINTS, expect=np.i0)
sample("i0e", POINTS, expect=lambda x: np.i0(x) * np.exp(-abs(x)))
sample("i1", A([*POINTS, 0, 1e-9]))
sample("i1e", POINTS)
sample("polygamma", A([1.0, 0.5]), n=1, expect=lambda x: math.pi**2 / A([6, 2]))
sample("gammainc", A([1.0]), positive(3), expect=lambda x, y: -np.expm1(-y))
sample("gammaincc", A([2.0]), positive(3), expect=lambda x, y: (1 + y) * np.exp(-y))
sample("nextafter", normal(3), normal(1), expect=np.nextafter)
