"""`paddle.linalg`."""

import numpy as np

from calls import calls, normal, paddle, uniform

INF = float("inf")
X = normal(3, 3) + 2 * np.eye(3)
XS = normal(2, 2, 2) + 2 * np.eye(2)
TALL, WIDE, Y = normal(2, 3, 2), normal(2, 3), normal(3, 2)
NARROW = normal(4, 2)
V, W = normal(3), normal(3)
Z = normal(2, 2) + 1j * normal(2, 2)
ZTALL = normal(3, 2) + 1j * normal(3, 2)
TAU = uniform(2, 2)
SINGULAR = np.array([[1.0, 2, 3], [2, 4, 6], [1, 0, 1]])
RANK_ONE = np.outer([1.0, 2, 3], [1, -1, 2])
IDENTITY = np.eye(2)
PIVOTS = np.int32([3, 3, 3])
SINGLE = normal(2, 2, dtype="float32")


def hermitian(x):
    return x + x.mT.conj()


def definite(x):
    return x @ x.mT


def projector(columns):
    """It depends on no choice of a basis, nor of phases."""
    return columns @ columns.mT.conj()


def polar(u, s, vh):
    return u @ vh, s, projector(u[..., :1])


def singular_values_and_product(u, s, v):
    return s, (u * s) @ v.mT


def weights(*numbers):
    return paddle.to_tensor(numbers, "float64")


# Products and norms.
calls(
    lambda tall, wide: paddle.linalg.matmul(tall, wide),
    lambda wide, y: paddle.linalg.matmul(wide, y, True, True),
    lambda v, w: paddle.linalg.cross(v, w),
    lambda tall: paddle.linalg.cross(tall, tall.exp(), axis=1),
    lambda v, w: paddle.dot(v, w),
    lambda wide, v: paddle.linalg.vecdot(wide, v),
    lambda z: paddle.vecdot(z, z * z, axis=0),
    lambda tall: paddle.linalg.matrix_transpose(tall),
    lambda wide: paddle.matrix_transpose(wide),
    lambda tall: paddle.linalg.diagonal(tall, -1, 1, 2),
    lambda wide, x, y: paddle.linalg.multi_dot([wide, x, y]),
    lambda v, x, w: paddle.linalg.multi_dot([v, x, w]),
    lambda wide, v: paddle.Tensor.multi_dot([wide, v]),
    lambda tall: paddle.linalg.norm(tall),
    lambda tall: paddle.linalg.norm(tall, 3, 1, True),
    lambda tall: paddle.linalg.norm(tall, "fro", [0, 2]),
    lambda tall: paddle.linalg.norm(tall, 2, [1, 2]),
    lambda wide: paddle.linalg.norm(wide, "nuc"),
    lambda wide: paddle.linalg.norm(wide, INF),
    lambda tall: paddle.linalg.vector_norm(tall, 1.5, [0, 2], True),
    lambda wide: paddle.linalg.vector_norm(wide, -INF, 1),
    lambda z: paddle.linalg.vector_norm(z),
    lambda single: paddle.linalg.vector_norm(single, dtype="float64"),
    lambda tall: paddle.linalg.matrix_norm(tall),
    lambda tall: paddle.linalg.matrix_norm(tall, "nuc", [1, 0], True),
    lambda tall: [paddle.linalg.matrix_norm(tall, p) for p in (1, -1, INF, -INF, -2)],
    lambda xs: [paddle.linalg.cond(xs, p) for p in (None, -2, "fro", "nuc", 1, -INF)],
    lambda x: paddle.linalg.cond(x),
    lambda wide: paddle.linalg.cov(wide),
    lambda v: paddle.linalg.cov(v, ddof=False),
    lambda y: paddle.linalg.cov(y, False, True, weights(1, 3, 2), weights(0.5, 1, 2)),
    lambda wide: paddle.linalg.cov(wide, fweights=paddle.to_tensor([1, 3, 2])),
    lambda y: paddle.linalg.corrcoef(y, rowvar=False),
    lambda v: paddle.linalg.corrcoef(v),
)

# Inverses, linear systems and determinants.
calls(
    lambda xs: paddle.linalg.inv(xs),
    lambda x: x.inverse(),
    lambda x: paddle.linalg.matrix_power(x, -2),
    lambda x, y: paddle.linalg.solve(x, y),
    lambda x, wide: paddle.linalg.solve(x, wide, left=False),
    lambda x, y: paddle.linalg.triangular_solve(x, y, False, True),
    lambda x: paddle.linalg.cholesky(definite(x), upper=True),
    lambda y, x: paddle.linalg.cholesky_solve(y, x.tril()),
    lambda tall, x: paddle.linalg.cholesky_solve(tall, x.triu(), True),
    lambda x: paddle.linalg.cholesky_inverse(x.tril()),
    lambda x: paddle.linalg.cholesky_inverse(x.triu(), True),
    lambda xs: paddle.linalg.det(xs),
    lambda xs: paddle.linalg.slogdet(xs),
    lambda x: paddle.linalg.pinv(x),
    lambda tall: paddle.linalg.pinv(tall),
    lambda x: paddle.linalg.pinv(x, 0.6),
    lambda x: paddle.linalg.pinv(hermitian(x), hermitian=True),
    lambda xs: paddle.linalg.matrix_rank(xs),
    lambda singular: paddle.linalg.matrix_rank(singular),
    lambda singular: paddle.linalg.matrix_rank(singular, weights(0.1, 2)),
    lambda singular: paddle.linalg.matrix_rank(singular, atol=0.1, rtol=0.5),
    lambda singular: paddle.linalg.matrix_rank(singular, 0.5, hermitian=True),
)
calls(
    lambda singular: paddle.linalg.det(singular),
    lambda rank_one: paddle.linalg.det(rank_one),
    lambda z: paddle.linalg.slogdet(z),
    lambda identity: paddle.linalg.pinv(identity),
    lambda narrow, wide: paddle.linalg.pinv(narrow @ wide, 1e-10),
    lambda x: paddle.linalg.matrix_exp(x),
    lambda identity: paddle.linalg.matrix_exp(identity),
    lambda x, y: paddle.linalg.lstsq(x, y)[0],
    lambda tall: paddle.linalg.lstsq(tall, tall.exp(), driver="gelsd"),
    lambda tall: paddle.linalg.lstsq(tall, tall.exp(), driver="gels")[:2],
    lambda wide, identity: paddle.linalg.lstsq(wide, identity)[::2],
    lambda y, x, pivots: paddle.linalg.lu_solve(y, x, pivots),
    lambda tall, x, pivots: paddle.linalg.lu_solve(tall, x, pivots, "T"),
    gradient="ours",
    tolerance=1e-6,
)

# Factorizations.
calls(
    lambda x: paddle.linalg.svd(x),
    lambda tall: paddle.linalg.svd(tall),
    lambda wide: paddle.linalg.svd(wide),
    lambda single: paddle.linalg.svd(single),
    lambda tall: paddle.linalg.svdvals(tall),
    lambda tall: paddle.linalg.qr(tall),
    lambda wide: paddle.linalg.qr(wide),
    lambda x: paddle.linalg.eigh(hermitian(x)),
    lambda x: paddle.linalg.eigh(hermitian(x), "U"),
    lambda x: paddle.linalg.eigvalsh(hermitian(x)),
    lambda z: paddle.eigvalsh(hermitian(z), "U"),
    lambda x: paddle.linalg.lu(x, get_infos=True),
    lambda tall: paddle.linalg.lu(tall),
    lambda wide: paddle.linalg.lu(wide),
    lambda x, pivots: paddle.linalg.lu_unpack(x, pivots)[1:],
    lambda tall: paddle.linalg.lu_unpack(*paddle.linalg.lu(tall))[1:],
)
calls(lambda single: paddle.eigvalsh(single))
calls(
    lambda wide: paddle.linalg.svd(wide, True),
    lambda narrow: projector(paddle.linalg.svd(narrow, True)[0][:, 2:]),
    lambda ztall: polar(*paddle.linalg.svd(ztall)),
    lambda ztall: polar(*paddle.linalg.svd(ztall.mT)),
    lambda tall: paddle.linalg.qr(tall, "complete"),
    lambda tall: paddle.linalg.qr(tall, "r"),
    lambda ztall: paddle.linalg.qr(ztall),
    lambda z: projector(paddle.linalg.eigh(hermitian(z))[1][:, :1]),
    lambda xs: paddle.linalg.eigh(hermitian(xs)),
    lambda xs: paddle.linalg.eig(xs),
    lambda z: paddle.linalg.eig(z),
    lambda x: paddle.linalg.eigvals(x),
    lambda ztall: paddle.linalg.lu(ztall),
    lambda x, pivots: paddle.linalg.lu_unpack(x, pivots),
    lambda tall, tau: paddle.linalg.householder_product(tall + 0, tau),
    lambda ztall, z: paddle.linalg.householder_product(ztall + 0, z[0, :1]),
    lambda tall, tau, xs: paddle.linalg.ormqr(tall + 0, tau, xs),
    lambda xs, tau, tall: paddle.linalg.ormqr(xs + 0, tau, tall, False, True),
    gradient="ours",
)
# The sketch is random, but of full rank here.
calls(
    lambda narrow: singular_values_and_product(*paddle.linalg.svd_lowrank(narrow)),
    lambda wide, v: singular_values_and_product(*paddle.linalg.svd_lowrank(wide, 2, 1, v)),
    lambda narrow: singular_values_and_product(*paddle.linalg.pca_lowrank(narrow)),
    gradient="ours",
)
calls(
    lambda narrow: paddle.linalg.svd_lowrank(narrow, 1),
    lambda narrow: paddle.linalg.pca_lowrank(narrow, 1, False),
    gradient=False,
    random=True,
)
