"""Arithmetic on sparse tensors. Gradients pass through the ops on their values."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..autograd import PyLayer, PyLayerContext
from ..core.tensor import Tensor, wrap
from ..tensor._arguments import Name
from .tensor import SparseTensor, _refuse_if_recording, coalesced


def _matrix(values: Array, coordinates: Array, shape: Sequence[int]) -> Any:
    scipy_sparse = importlib.import_module("scipy.sparse")
    return scipy_sparse.csr_array((values, tuple(coordinates)), shape=tuple(shape))


def relu(x: SparseTensor, name: Name = None) -> SparseTensor:
    return x._with(_C_ops.relu(x._values))


def add(x: SparseTensor, y: SparseTensor | Tensor, name: Name = None) -> Any:
    """Sparse if both are."""
    if isinstance(y, Tensor):
        return x.to_dense() + y
    if x.shape != y.shape or len(x._coordinates) != len(y._coordinates):
        raise OpError(
            f"sparse.add: the shapes {x.shape} and {y.shape}, or their sparse axes, differ"
        )
    coordinates = np.concatenate([x._coordinates, y._coordinates], 1)
    return coalesced(coordinates, _C_ops.concat([x._values, y._values]), x.shape, x._is_csr)


def subtract(x: SparseTensor, y: SparseTensor | Tensor, name: Name = None) -> Any:
    return add(x, -y if isinstance(y, Tensor) else y._with(-y._values))


class _TimesDense(PyLayer):
    @staticmethod
    def forward(
        ctx: PyLayerContext, values: Tensor, dense: Tensor, coordinates: Array, rows: int
    ) -> Tensor:
        ctx.save_for_backward(values, dense)
        ctx.coordinates = coordinates
        product = _matrix(values._data, coordinates, (rows, dense.shape[0])) @ dense._data
        return wrap(product.astype(dense.dtype, copy=False))

    @staticmethod
    def backward(ctx: PyLayerContext, gradient: Tensor) -> tuple[Tensor | None, Tensor | None]:  # pyright: ignore[reportIncompatibleMethodOverride]
        (values, dense), (rows, columns) = ctx.saved_tensor(), ctx.coordinates
        of_values = of_dense = None
        if not values.stop_gradient:
            of_values = (gradient[rows] * dense[columns].conj()).sum(1)
        if not dense.stop_gradient:
            of_dense = _TimesDense.apply(values.conj(), gradient, ctx.coordinates[::-1], len(dense))
        return of_values, of_dense


def matmul(x: SparseTensor, y: SparseTensor | Tensor, name: Name = None) -> Any:
    """The product of two matrices, which is sparse if both are."""
    _refuse_if_recording()
    if not isinstance(x, SparseTensor):
        raise OpError(f"sparse.matmul: x must be a SparseTensor, not {type(x).__name__}")
    has_rows = any(isinstance(each, SparseTensor) and each._values.ndim > 1 for each in (x, y))
    if (
        has_rows
        or (len(x.shape), len(y.shape)) != (2, 2)
        or (x.shape[1], x.dtype) != (y.shape[0], y.dtype)
    ):
        raise OpError(
            "sparse.matmul takes two matrices that fit, of one dtype, "
            f"not {x.dtype.name}{x.shape} and {y.dtype.name}{y.shape}"
        )
    if isinstance(y, Tensor):
        return _TimesDense.apply(x._values, y, x._coordinates, x.shape[0])
    # Each entry of x meets each entry in one row of y. A matrix of their numbers lists the pairs.
    pairs = _matrix(np.arange(1, y.nnz() + 1), y._coordinates, y.shape)[x._coordinates[1]].tocoo()
    left, right = pairs.row.astype(np.int64), pairs.data - 1
    coordinates = np.stack([x._coordinates[0][left], pairs.col])
    products = x._values[left] * y._values[right]
    return coalesced(coordinates, products, [x.shape[0], y.shape[1]], x._is_csr)
