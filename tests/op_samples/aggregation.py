"""Samples of the reductions, scans, searches and products."""

import numpy as np
from op_harness import complex_normal, normal, sample

A = np.array

REDUCTIONS = {
    name: getattr(np, name)
    for name in ["sum", "mean", "max", "min", "amax", "amin", "prod", "all", "any"]
}
REDUCTIONS["logsumexp"] = np.logaddexp.reduce
for name, function in REDUCTIONS.items():
    sample(name, normal(2, 3, 2), axis=(-1, 0), expect=lambda x, f=function: f(x, (0, 2)))
    sample(
        name, normal(2, 3), axis=(1,), keepdim=True, expect=lambda x, f=function: f(x, 1)[:, None]
    )
    sample(name, normal(2, 3), expect=lambda x, f=function: f(x, None))
    sample(name, normal(), axis=(0,), expect=lambda x, f=function: f(x[None]))
    sample(name, normal(0, 3), axis=(1,), expect=lambda x: A([]))
for name in ("sum", "mean", "prod"):
    sample(name, complex_normal(3), expect=REDUCTIONS[name])
WITH_ZEROS = A([[2.0, 0, 3, 0, 5], [1, 2, 0, 3, 4]])
sample("prod", WITH_ZEROS, axis=(1,))
sample("reduce_as", normal(2, 3, 2), normal(3, 1), expect=lambda x, _: x.sum((0, 2))[:, None])
sample("mean_all", normal(2, 3), expect=np.mean)
for order in (2.0, 1.0, 0.0, 3.5, -1.0, np.inf, -np.inf):
    sample(
        "p_norm",
        normal(3, 2),
        porder=order,
        axis=0,
        expect=lambda x, p=order: np.linalg.norm(x, p, 0),
    )
sample("p_norm", normal(3, 2), asvector=True, expect=np.linalg.norm)
sample(
    "frobenius_norm",
    normal(3, 2),
    axis=(0, 1),
    keep_dim=False,
    reduce_all=False,
    expect=np.linalg.norm,
)
sample("squared_l2_norm", normal(3), expect=lambda x: A([x @ x]))

sample("cumsum", normal(2, 3), axis=0, expect=lambda x: np.tri(2) @ x)
sample(
    "cumsum",
    normal(2, 2),
    flatten=True,
    exclusive=True,
    reverse=True,
    expect=lambda x: x.ravel() @ np.tri(4, k=-1),
)
sample("cumsum", normal(), expect=lambda x: x)
sample("cumprod", complex_normal(3, 2), dim=0, expect=lambda x: x.cumprod(0))
sample(
    "cumprod",
    normal(3),
    dim=0,
    exclusive=True,
    reverse=True,
    expect=lambda x: A([x[1] * x[2], x[2], 1]),
)
for flag in ("exclusive", "reverse"):
    sample("cumprod", WITH_ZEROS, dim=-1, **{flag: True})
VALUES = A([3.0, 1, 4, 2])
sample("cummax", VALUES, expect=lambda x: (A([3, 3, 4, 4]), A([0, 0, 2, 2])))
sample("cummin", VALUES, expect=lambda x: (A([3, 1, 1, 1]), A([0, 1, 1, 1])))
sample("argmax", VALUES, axis=0, keepdims=True, expect=lambda x: A([2]))
sample("argmin", VALUES.reshape(2, 2), axis=0, flatten=True, expect=lambda x: 1)
sample("argsort", normal(3, 2), axis=0, expect=lambda x: np.sort(x, 0))
sample(
    "argsort", A([1, 2, 1, 2]), descending=True, expect=lambda x: (A([2, 2, 1, 1]), A([1, 3, 0, 2]))
)
sample("topk", VALUES, k=2, expect=lambda x: (A([4, 3]), A([2, 0])))
sample("topk", normal(), expect=lambda x: (x, 0))
sample("kthvalue", VALUES, k=2, expect=lambda x: (2, 3))
sample("nonzero", A([[0.0, 1], [2, 0]]), expect=lambda x: A([[0, 1], [1, 0]]))
sample(
    "searchsorted",
    A([[1.0, 2, 3], [2, 4, 6]]),
    A([[2.0], [2]]),
    right=True,
    expect=lambda *_: A([[2], [1]]),
)

for left, right in (
    ((2, 2, 3), (3, 2)),
    ((2, 3), (2, 3, 1)),
    ((3,), (3,)),
    ((3,), (2, 3, 2)),
    ((2, 2, 3), (3,)),
    ((2, 0), (0, 2)),
):
    sample("matmul", normal(*left), normal(*right), expect=np.matmul)
sample(
    "matmul",
    normal(2, 3, 2),
    normal(4, 3),
    transpose_x=True,
    transpose_y=True,
    expect=lambda x, y: x.mT @ y.T,
)
sample(
    "matmul",
    complex_normal(2, 1, 3),
    complex_normal(2, 3),
    transpose_y=True,
    expect=lambda x, y: x @ y.T,
)
sample(
    "matmul", normal(3, 2), normal(3), transpose_x=True, transpose_y=True, expect=lambda x, y: y @ x
)
sample("bmm", normal(2, 2, 3), normal(2, 3, 1), expect=np.matmul)
sample("mv", normal(2, 3), normal(3), expect=np.matmul)
sample("dot", normal(2, 3), normal(2, 3), expect=np.vecdot)
sample(
    "addmm",
    normal(2),
    normal(2, 3),
    normal(3, 2),
    beta=2.0,
    alpha=3.0,
    expect=lambda c, x, y: 2 * c + 3 * x @ y,
)
for equation, shapes in {
    "bij,bjk->bik": [(2, 2, 3), (2, 3, 2)],
    "iij->j": [(2, 2, 3)],
    "...j,...j": [(2, 1, 3), (2, 3)],
    "ab,bc,ca": [(2, 3), (3, 2), (2, 2)],
    "i,j->ji": [(2,), (3,)],
}.items():
    sample(
        "einsum",
        [normal(*shape) for shape in shapes],
        equation=equation,
        expect=lambda xs, e=equation: np.einsum(e, *xs),
    )
sample("kron", normal(2, 3), normal(2), expect=np.kron)
sample("cross", normal(2, 3), normal(2, 3), expect=np.cross)
sample("inverse", A([[2.0, 1], [1, 1]]), expect=lambda x: A([[1, -1], [-1, 2]]))
sample("inverse", complex_normal(2, 2, 2))
sample("logcumsumexp", normal(2, 5), expect=lambda x: np.logaddexp.accumulate(x, 1))
sample(
    "logcumsumexp",
    normal(2, 2),
    flatten=True,
    reverse=True,
    expect=lambda x: np.logaddexp.accumulate(x.ravel()[::-1])[::-1],
)

SQUARES = normal(2, 2, 2) + 3 * np.eye(2)
sample("solve", SQUARES, normal(2, 3), expect=lambda x, y: np.linalg.inv(x) @ y)
sample("solve", complex_normal(2, 2), complex_normal(2), expect=lambda x, y: np.linalg.inv(x) @ y)
sample(
    "solve", SQUARES, normal(2, 2), expect=lambda x, y: np.einsum("bij,bj->bi", np.linalg.inv(x), y)
)
sample(
    "triangular_solve",
    SQUARES[0],
    normal(2, 2, 1),
    expect=lambda x, y: np.linalg.inv(np.triu(x)) @ y,
)
sample(
    "triangular_solve",
    complex_normal(2, 3, 3),
    complex_normal(3, 2),
    upper=False,
    transpose=True,
    unitriangular=True,
    expect=lambda x, y: np.linalg.inv(np.tril(x, -1) + np.eye(3)).mT @ y,
)
# Its gradient holds only along symmetric directions, so test_edges.py checks that.
sample("cholesky", np.float32([[4, 9], [2, 10]]), expect=lambda x: A([[2, 0], [1, 3]]))
sample("det", SQUARES, expect=lambda x: x[:, 0, 0] * x[:, 1, 1] - x[:, 0, 1] * x[:, 1, 0])
sample("det", complex_normal(2, 2))
sample("cofactors", A([[1.0, 2], [3, 4]]), expect=lambda x: A([[4.0, -3], [-2, 1]]))
sample("slogdet", A([[1.0, 2], [3, 4]]), expect=lambda x: A([-1, np.log(2)]))
for n in (5, 0, -2):
    sample("matrix_power", SQUARES, n=n, expect=lambda x, n=n: np.linalg.matrix_power(x, n))
sample(
    "dist", normal(2, 3), normal(3), p=3.0, expect=lambda x, y: (abs(x - y) ** 3).sum() ** (1 / 3)
)
sample(
    "unique",
    A([[3.0, 1], [3, 2]]),
    return_index=True,
    return_inverse=True,
    return_counts=True,
    expect=lambda x: (A([1, 2, 3]), A([1, 3, 0]), A([2, 0, 2, 1]), A([1, 1, 2])),
)
