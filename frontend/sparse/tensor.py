"""`SparseTensor`: fixed coordinates, and a dense tensor of values that carries the gradient."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._lacking import RefusesUnknownNames
from ..core.state import refuse_if_recording
from ..core.tensor import Tensor, wrap
from ..framework.device import PlaceLike
from ..framework.dtype import DTypeLike
from ..tensor.creation import to_tensor
from ..tensor.selection import scatter_nd


def _refuse_if_recording() -> None:
    refuse_if_recording("a sparse tensor", "use a dense one in the compiled function")


class SparseTensor(RefusesUnknownNames):
    """Its coordinates, a column for each value, are sorted and distinct."""

    def __init__(
        self, coordinates: Array, values: Tensor, shape: Sequence[int], is_csr: bool
    ) -> None:
        _refuse_if_recording()
        if is_csr and (len(shape), len(coordinates)) != (2, 2):
            raise OpError(f"a CSR tensor is a matrix, not of shape {list(shape)}")
        self._coordinates, self._values, self._is_csr = coordinates, values, is_csr
        self.shape = list(shape)

    def _with(self, values: Tensor) -> SparseTensor:
        return SparseTensor(self._coordinates, values, self.shape, self._is_csr)

    @property
    def dtype(self) -> DType:
        return self._values.dtype

    @property
    def stop_gradient(self) -> bool:
        return self._values.stop_gradient

    @stop_gradient.setter
    def stop_gradient(self, stops: bool) -> None:
        self._values.stop_gradient = stops

    @property
    def grad(self) -> SparseTensor | None:
        """The gradient at the stored positions."""
        return None if self._values.grad is None else self._with(self._values.grad)

    def backward(self, grad_tensor: SparseTensor | None = None, retain_graph: bool = False) -> None:
        seed = (
            None if grad_tensor is None else _C_ops.gather_nd(grad_tensor.to_dense(), self._rows())
        )
        self._values.backward(seed, retain_graph)

    def clear_gradient(self, set_to_zero: bool = True) -> None:
        self._values.clear_gradient(set_to_zero)

    def retain_grads(self) -> None:
        self._values.retain_grads()

    def detach(self) -> SparseTensor:
        return self._with(self._values.detach())

    def is_sparse(self) -> bool:
        return True

    def is_sparse_coo(self) -> bool:
        return not self._is_csr

    def is_sparse_csr(self) -> bool:
        return self._is_csr

    def coalesce(self, name: str | None = None) -> SparseTensor:
        """The tensor itself, as each is coalesced when it is made."""
        return self

    def is_coalesced(self) -> bool:
        return True

    def is_same_shape(self, y: Tensor | SparseTensor) -> bool:
        return list(self.shape) == y.shape

    def dense_dim(self) -> int:
        return self.values().ndim - 1

    def sparse_dim(self) -> int:
        return len(self.shape) - self.dense_dim()

    def nnz(self) -> int:
        return self._coordinates.shape[1]

    def values(self) -> Tensor:
        return self._values

    def indices(self) -> Tensor:
        return to_tensor(self._coordinates)

    def crows(self) -> Tensor:
        return to_tensor(np.searchsorted(self._coordinates[0], np.arange(self.shape[0] + 1)))

    def cols(self) -> Tensor:
        return to_tensor(self._coordinates[1])

    def _rows(self) -> Tensor:
        return wrap(self._coordinates.T)

    def to_dense(self) -> Tensor:
        _refuse_if_recording()
        return scatter_nd(self._rows(), self._values, self.shape)

    def to_sparse_coo(self, sparse_dim: int | None = None) -> SparseTensor:
        if sparse_dim not in (None, len(self._coordinates)):
            return from_dense(self.to_dense(), sparse_dim)
        return SparseTensor(self._coordinates, self._values.clone(), self.shape, False)

    def to_sparse_csr(self) -> SparseTensor:
        return SparseTensor(self._coordinates, self._values.clone(), self.shape, True)

    def numpy(self) -> Array:
        return self.to_dense().numpy()

    def __repr__(self) -> str:
        return (
            f"SparseTensor({'CSR' if self._is_csr else 'COO'}, shape={self.shape}, "
            f"dtype={self.dtype.name}, stop_gradient={self.stop_gradient},\n"
            f"indices={self._coordinates},\nvalues={self._values.numpy()})"
        )


def coalesced(
    coordinates: Array, values: Tensor, shape: Sequence[int], is_csr: bool
) -> SparseTensor:
    """Values at the same coordinates add up."""
    _refuse_if_recording()
    distinct, places = np.unique(coordinates, axis=1, return_inverse=True)
    sums = scatter_nd(wrap(places.reshape(-1, 1)), values, [distinct.shape[1], *values.shape[1:]])
    return SparseTensor(distinct, sums, shape, is_csr)


def from_dense(x: Tensor, sparse_dim: int) -> SparseTensor:
    _refuse_if_recording()
    if not 1 <= sparse_dim <= x.ndim:
        raise OpError(f"sparse_dim must be from 1 to {x.ndim}, not {sparse_dim}")
    rows = np.argwhere((x._data != 0).any(tuple(range(sparse_dim, x.ndim))))
    return SparseTensor(rows.T, _C_ops.gather_nd(x, wrap(rows)), x.shape, False)


def _made(
    coordinates: Array,
    values: Any,
    shape: Sequence[int] | None,
    dtype: DTypeLike,
    stops: bool,
    is_csr: bool,
) -> SparseTensor:
    """The result is a leaf, unless the values need a gradient themselves."""
    has_history = isinstance(values, Tensor) and not values.stop_gradient
    values = values.astype(dtype or values.dtype) if has_history else to_tensor(values, dtype)
    if coordinates.ndim != 2 or list(coordinates.shape[1:]) != values.shape[:1]:
        raise OpError(
            f"indices of shape {list(coordinates.shape)} do not suit values of {values._meta}"
        )
    least: list[int] = (coordinates.max(1, initial=-1) + 1).tolist()
    shape = [*least, *values.shape[1:]] if shape is None else [*shape]
    if shape[len(least) :] != values.shape[1:] or len(shape) < len(least):
        raise OpError(f"values of {values._meta} do not suit the shape {shape}")
    if (coordinates < 0).any() or any(map(int.__gt__, least, shape)):
        raise OpError(f"an index is out of range for the shape {shape}")
    made = coalesced(coordinates, values, shape, is_csr)
    made.stop_gradient = stops and not has_history
    return made


def _integers(given: Any) -> Array:
    _refuse_if_recording()
    array = to_tensor(given).numpy()
    if array.size and array.dtype not in dtypes.INTEGERS:
        raise OpError(f"indices must be integers, not {array.dtype.name}")
    return array.astype(np.int64)


def sparse_coo_tensor(
    indices: Any,
    values: Any,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike = None,
    place: PlaceLike = None,
    stop_gradient: bool = True,
) -> SparseTensor:
    return _made(_integers(indices), values, shape, dtype, stop_gradient, is_csr=False)


def sparse_csr_tensor(
    crows: Any,
    cols: Any,
    values: Any,
    shape: Sequence[int],
    dtype: DTypeLike = None,
    place: PlaceLike = None,
    stop_gradient: bool = True,
) -> SparseTensor:
    starts, columns = _integers(crows), _integers(cols)
    if (
        starts.shape != (shape[0] + 1,)
        or (starts[0], starts[-1]) != (0, columns.size)
        or (np.diff(starts) < 0).any()
    ):
        raise OpError(f"crows must be {shape[0] + 1} numbers that rise from 0 to {columns.size}")
    coordinates = np.stack([np.repeat(np.arange(shape[0]), np.diff(starts)), columns])
    return _made(coordinates, values, shape, dtype, stop_gradient, is_csr=True)
