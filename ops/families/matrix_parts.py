"""Triangles and diagonals."""

from ..errors import OpError
from ..generated import api as op
from ..lib.network import at_least, static
from ..lib.numbers import kept
from ..lib.primitives import integer, take
from ..lib.sizes import axes_of, positions
from ..meta import DYNAMIC, Shape, TensorMeta
from ..registry import composite, lowering, type_rule
from ..value import Value, constant


def _two_axes(first: int, second: int, rank: int) -> tuple[int, ...]:
    """All axes, with these two last."""
    if rank < 2:
        raise OpError(f"expected a rank of at least 2, found {rank}")
    pair = axes_of((first, second), rank)
    return (*(axis for axis in range(rank) if axis not in pair), *pair)


def _offsets(x: Value) -> Value:
    """The diagonal on which each element of a matrix lies."""
    *_, rows, columns = _two_axes(-2, -1, x.ndim)
    return positions(x.extent(columns)) - op.unsqueeze(positions(x.extent(rows)), (1,))


@composite("tril")
def tril(x: Value, diagonal: int) -> Value:
    return kept(_offsets(x) <= diagonal, x)


@composite("triu")
def triu(x: Value, diagonal: int) -> Value:
    return kept(_offsets(x) >= diagonal, x)


def _length(rows: int, columns: int, offset: int) -> int:
    return max(min(rows + min(offset, 0), columns - max(offset, 0)), 0)


def _flat_range(rows: int, columns: int, offset: int) -> tuple[Shape, Shape, Shape]:
    """The start, end and step of a diagonal in a flattened matrix."""
    start, step = offset if offset >= 0 else -offset * columns, columns + 1
    return (start,), (start + _length(rows, columns, offset) * step,), (step,)


@type_rule("diagonal")
def diagonal_type(x: TensorMeta, offset: int, axis1: int, axis2: int) -> TensorMeta:
    *rest, rows, columns = (x.shape[axis] for axis in _two_axes(axis1, axis2, x.ndim))
    length = DYNAMIC if DYNAMIC in (rows, columns) else _length(rows, columns, offset)
    return TensorMeta((*rest, length), x.dtype)


@composite("diagonal")
def diagonal(x: Value, offset: int, axis1: int, axis2: int) -> Value:
    matrices = op.transpose(x, _two_axes(axis1, axis2, x.ndim))
    rows, columns = static(matrices.extents()[-2:])
    bounds = _flat_range(rows, columns, offset)
    return op.strided_slice(op.flatten(matrices, -2, -1), (-1,), *bounds)


@lowering("diagonal")
def diagonal_lowering(out: TensorMeta, x: Value, offset: int, first: int, second: int) -> Value:
    x = op.transpose(x, _two_axes(first, second, x.ndim))
    rows, columns = map(integer, x.extents()[-2:])
    steps = positions(at_least(op.minimum(rows + min(offset, 0), columns - max(offset, 0)), 0))
    places = (steps - min(offset, 0)) * columns + steps + max(offset, 0)
    return take(op.flatten(x, -2, -1), places, x.ndim - 2)


@composite("trace")
def trace(x: Value, offset: int, axis1: int, axis2: int) -> Value:
    return op.sum(op.diagonal(x, offset, axis1, axis2), (-1,), x.dtype)


@composite("diag_embed")
def diag_embed(input: Value, offset: int, dim1: int, dim2: int) -> Value:
    order = _two_axes(dim1, dim2, input.ndim + 1)
    *rest, length = input.extents()
    side = int(length) + abs(offset)
    zeros = op.full((*rest, side * side), 0, input.dtype)
    flat = op.set_value_with_tensor(zeros, input, *_flat_range(side, side, offset), (-1,))
    matrices = op.reshape(flat, (*rest, side, side))
    return op.transpose(matrices, tuple(map(order.index, range(len(order)))))


@composite("diag")
def diag(x: Value, offset: int, padding_value: float) -> Value:
    if x.ndim > 2:
        raise OpError(f"expected a vector or a matrix, found {x.meta}")
    if x.ndim == 2:
        return op.diagonal(x, offset)
    matrix = op.diag_embed(op.flatten(x, 0, -1), offset)
    offsets = _offsets(matrix)
    on_diagonal = op.equal(offsets, constant(offset, offsets.dtype))
    return op.where(on_diagonal, matrix, constant(padding_value, x.dtype))
