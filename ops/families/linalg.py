"""Products of vectors, matrices and tensors."""

import math
from itertools import pairwise

import numpy as np

from ..batches import Batch, Batched, aligned
from ..dtypes import Array
from ..errors import OpError
from ..generated import api as op
from ..lib import einsum as contraction
from ..lib.checks import require_rank, require_shape, same_shape
from ..lib.network import in_float32
from ..lib.numbers import HALVES, conj, promote, widened
from ..lib.sizes import agree, axis_of, broadcast, moved, product, text
from ..lowering import primitive
from ..meta import DYNAMIC, TensorMeta
from ..registry import batching, composite, gradient, kernel, lowering, type_rule
from ..symbolic import hint
from ..value import Value, zeros_like


@type_rule("matmul")
def matmul_type(x: TensorMeta, y: TensorMeta, transpose_x: bool, transpose_y: bool) -> TensorMeta:
    if x.ndim == 0 or y.ndim == 0:
        raise OpError("a 0-D tensor has no matrix product")
    *rows, inner = x.shape[-2:][:: -1 if transpose_x else 1]
    other_inner, *columns = y.shape[-2:][:: -1 if transpose_y else 1]
    if not agree(inner, other_inner):
        shapes = f"{text(x.shape)} by {text(y.shape)}"
        raise OpError(f"cannot multiply {shapes}: the inner sizes are {inner} and {other_inner}")
    batch = broadcast(x.shape[:-2], y.shape[:-2])
    return TensorMeta((*batch, *rows, *columns), promote(x.dtype, y.dtype))


@kernel("matmul")
def matmul(x: Array, y: Array, transpose_x: bool, transpose_y: bool) -> Array:
    if x.dtype in HALVES or y.dtype in HALVES:
        wide = matmul(widened(x), widened(y), transpose_x, transpose_y)
        return wide.astype(promote(x.dtype, y.dtype))
    if x.dtype is not y.dtype:
        common = promote(x.dtype, y.dtype)
        x, y = x.astype(common, copy=False), y.astype(common, copy=False)
    x, y = _for_blas(x), _for_blas(y)
    if transpose_x and x.ndim > 1:
        x = x.mT
    if transpose_y and y.ndim > 1:
        y = y.mT
    if x.ndim > 2 and y.ndim == 2 and x.flags.c_contiguous and x.shape[-1] == y.shape[0]:
        # One large product is faster than a batch of small ones.
        rows = x.reshape(math.prod(x.shape[:-1]), x.shape[-1])
        return (rows @ y).reshape(*x.shape[:-1], y.shape[1])
    return x @ y


def _for_blas(x: Array) -> Array:
    """numpy multiplies a broadcast view, such as the gradient of a sum, in a slow plain loop."""
    return np.ascontiguousarray(x) if 0 in x.strides[-2:] else x


def _as_matrices(x: Value, y: Value, out: Value) -> tuple[Value, Value, Value]:
    if y.ndim == 1:
        y, out = op.unsqueeze(y, (1,)), op.unsqueeze(out, (-1,))
    if x.ndim == 1:
        x, out = op.unsqueeze(x, (0,)), op.unsqueeze(out, (-2,))
    return x, y, out


def _fitted(gradient: Value, matrix: Value, original: Value) -> Value:
    if gradient.ndim > 2:
        gradient = op.reduce_as(gradient, matrix)
    return gradient if matrix is original else op.reshape_as(gradient, original)


def _rows(x: Value) -> Value:
    return op.flatten(x, 0, -2)


@gradient("matmul", "x")
def matmul_x_grad(
    x: Value, y: Value, out_grad: Value, transpose_x: bool, transpose_y: bool
) -> Value:
    a, b, grad = _as_matrices(x, conj(y), out_grad)
    transpose_y = transpose_y and y.ndim > 1
    if transpose_x and x.ndim > 1:
        return _fitted(op.matmul(b, grad, transpose_y, True), a, x)
    return _fitted(op.matmul(grad, b, False, not transpose_y), a, x)


@gradient("matmul", "y")
def matmul_y_grad(
    x: Value, y: Value, out_grad: Value, transpose_x: bool, transpose_y: bool
) -> Value:
    a, b, grad = _as_matrices(conj(x), y, out_grad)
    transpose_x = transpose_x and x.ndim > 1
    if a.ndim > 2 and b.ndim == 2 and not transpose_x:
        a, grad = _rows(a), _rows(grad)  # The product then sums over the batch too.
    if transpose_y and y.ndim > 1:
        return _fitted(op.matmul(grad, a, True, transpose_x), b, y)
    return _fitted(op.matmul(a, grad, not transpose_x, False), b, y)


@lowering("matmul", promotes=(0, 1))
def matmul_lowering(out: TensorMeta, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value:
    if x.ndim == 1:
        axis = -1 if y.ndim == 1 else -2
        return op.squeeze(op.matmul(op.unsqueeze(x, (0,)), y, False, turn_y), (axis,))
    if y.ndim == 1:
        return op.squeeze(op.matmul(x, op.unsqueeze(y, (1,)), turn_x, False), (-1,))
    x, y = (moved(v, v.ndim - 1, v.ndim - 1 - turn) for v, turn in ((x, turn_x), (y, turn_y)))
    if x.dims[-1] == 0 and out.is_static:
        return op.full(out.shape, 0, out.dtype)
    return primitive("matmul", out, x, y, False, False)


def _check_ranks(x: Value, y: Value, ranks: tuple[int, int]) -> None:
    if (x.ndim, y.ndim) != ranks:
        raise OpError(f"expected ranks {ranks[0]} and {ranks[1]}, found {x.meta} and {y.meta}")


@composite("bmm")
def bmm(x: Value, y: Value) -> Value:
    _check_ranks(x, y, (3, 3))
    same_shape([x.dims[:1], y.dims[:1]], "the batch sizes")
    return op.matmul(x, y)


@composite("mv")
def mv(x: Value, vec: Value) -> Value:
    _check_ranks(x, vec, (2, 1))
    return op.matmul(x, vec)


@gradient("bmm", "x")
def bmm_x_grad(y: Value, out_grad: Value) -> Value:
    return op.matmul(out_grad, conj(y), False, True)


@gradient("bmm", "y")
def bmm_y_grad(x: Value, out_grad: Value) -> Value:
    return op.matmul(conj(x), out_grad, True, False)


@composite("dot")
def dot(x: Value, y: Value) -> Value:
    if len(same_shape([x.dims, y.dims], "the shapes")) not in (1, 2):
        raise OpError(f"expected vectors or matrices, found {x.meta}")
    products = x * y
    return op.sum(products, (-1,), products.dtype)


@composite("addmm")
def addmm(input: Value, x: Value, y: Value, beta: float, alpha: float) -> Value:
    _check_ranks(x, y, (2, 2))
    result = op.scale(op.matmul(x, y), alpha)
    offset = zeros_like(input) if beta == 0 else op.scale(input, beta)  # 0 * NaN would be NaN.
    return result + op.expand_as(offset, result)


@composite("multi_dot")
def multi_dot(x: list[Value]) -> Value:
    """Sums over the longest inner axis first, which keeps the products on the way small."""
    if len(x) < 2:
        raise OpError(f"expected at least two tensors, found {len(x)}")
    for place, item in enumerate(x):
        require_rank(f"x[{place}]", item, *((2,) if 0 < place < len(x) - 1 else (1, 2)))
    chain = list(x)
    while len(chain) > 1:
        # A vector at an end goes first: each of its products is a vector again.
        costs = [(min(a.ndim, b.ndim) == 1, hint(a.dims[-1])) for a, b in pairwise(chain)]
        at = costs.index(max(costs))
        chain[at : at + 2] = [op.matmul(chain[at], chain[at + 1])]
    return chain[0]


@composite("einsum")
def einsum(x: list[Value], equation: str) -> tuple[Value, list[Value], list[Value]]:
    result = contraction.contract(equation, x)
    return result, [op.full((0,), 0, item.dtype) for item in x], list(map(op.share_data, x))


@composite("kron")
def kron(x: Value, y: Value) -> Value:
    rank = max(x.ndim, y.ndim)
    outer, inner = ((1,) * (rank - v.ndim) + v.extents() for v in (x, y))
    left = op.reshape(x, tuple(n for size in outer for n in (size, 1)))
    right = op.reshape(y, tuple(n for size in inner for n in (1, size)))
    return op.reshape(left * right, tuple(map(product, zip(outer, inner))))


_FIRST_OF_SIZE_3 = 9


@type_rule("cross")
def cross_type(x: TensorMeta, y: TensorMeta, axis: int) -> TensorMeta:
    shape = same_shape([x.shape, y.shape], "the shapes")
    sizes = shape if axis == _FIRST_OF_SIZE_3 else shape[axis_of(axis, x.ndim) :][:1]
    if not any(agree(size, 3) for size in sizes):
        raise OpError(f"expected an axis of size 3, found the shape {text(shape)}")
    return TensorMeta(shape, promote(x.dtype, y.dtype))


@composite("cross")
def cross(x: Value, y: Value, axis: int) -> Value:
    cross_type(TensorMeta(x.dims, x.dtype), TensorMeta(y.dims, y.dtype), axis)
    if axis == _FIRST_OF_SIZE_3:
        axis = next((i for i in range(x.ndim) if int(x.extent(i)) == 3), 0)

    def rolled(value: Value, shift: int) -> Value:
        return op.roll(value, (shift,), (axis,))

    return rolled(x, -1) * rolled(y, 1) - rolled(x, 1) * rolled(y, -1)


@composite("bilinear")
@in_float32
def bilinear(x: Value, y: Value, weight: Value, bias: Value | None) -> Value:
    require_rank("weight", weight, 3)
    require_shape("x", x, (DYNAMIC, weight.dims[1]))
    require_shape("y", y, (x.dims[0], weight.dims[2]))
    out = op.transpose(op.sum(op.matmul(x, weight) * y, (2,)), (1, 0))
    return out if bias is None else out + bias


@gradient("bilinear", "x", "y", "weight", "bias")
def bilinear_grad(x: Value, y: Value, weight: Value, out_grad: Value) -> tuple[Value, ...]:
    """Spelled out, since the backward entry does not get the bias, which has shape [1, k]."""
    grad = op.unsqueeze(op.transpose(out_grad, (1, 0)), (2,))
    return (
        op.sum(op.matmul(grad * y, weight, False, True), (0,)),
        op.sum(op.matmul(grad * x, weight), (0,)),
        op.matmul(x, grad * y, True),
        op.sum(out_grad, (0,), None, True),
    )


@batching("matmul")
def matmul_batching(batch: Batch, x: Value, y: Value, turn_x: bool, turn_y: bool) -> Value:
    turn_x, turn_y = turn_x and x.ndim > 1, turn_y and y.ndim > 1
    rows = [x.extent(-1 if turn_x else -2)] if x.ndim > 1 else []
    columns = [y.extent(-2 if turn_y else -1)] if y.ndim > 1 else []
    # Against a matrix that all samples share, theirs become the rows of one large product.
    if isinstance(x, Batched) and not isinstance(y, Batched) and y.ndim <= 2:
        merged = op.matmul(_all_rows(x, turn_x), y, False, turn_y)
        return batch.reshaped(merged, (*x.extents()[:-2], *rows, *columns))
    if isinstance(y, Batched) and not isinstance(x, Batched) and x.ndim <= 2:
        merged = op.matmul(_all_rows(y, not turn_y), x, False, not turn_x)
        turned = batch.reshaped(merged, (*y.extents()[:-2], *columns, *rows))
        return moved(turned, turned.ndim - 1, turned.ndim - 2) if rows and columns else turned
    rank = max(x.ndim, y.ndim, 2)
    left, right = aligned(_as_matrix(x, -2), rank), aligned(_as_matrix(y, -1), rank)
    full = op.matmul(left, right, turn_x, turn_y)
    return batch.reshaped(full, (*full.extents()[1:-2], *rows, *columns))


def _all_rows(x: Batched, is_turned: bool) -> Value:
    whole = moved(x.whole, x.ndim, x.ndim - 1) if is_turned and x.ndim > 1 else x.whole
    return _rows(whole) if whole.ndim > 2 else whole


def _as_matrix(x: Value, axis: int) -> Value:
    if x.ndim > 1:
        return x
    if isinstance(x, Batched):
        return Batched(op.unsqueeze(x.whole, (axis,)))
    return op.unsqueeze(x, (axis,))
