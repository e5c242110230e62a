"""A predictor's inputs and outputs, which arrays are copied into and out of."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops.dtypes import Array, DType

from .kinds import DataType, InferenceError, data_type_of


class Tensor:
    """A handle. An input keeps its data from run to run, and an output has that of the last."""

    def __init__(self, name: str, dtype: DType) -> None:
        self._name, self._dtype = name, dtype
        self._data: Any = None
        self._shape = [0]

    def _hold(self, data: Any) -> None:
        self._data = data
        if isinstance(data, np.ndarray):
            self._shape, self._dtype = list(data.shape), data.dtype

    def reshape(self, shape: Sequence[int]) -> None:
        """`copy_from_cpu` takes the shape of its array, so this need not come first."""
        shape, data = [int(size) for size in shape], self._data
        if shape != self._shape:
            keeps_data = isinstance(data, np.ndarray) and data.size == np.prod(shape)
            self._shape, self._data = shape, data.reshape(shape) if keeps_data else None

    def copy_from_cpu(self, data: Array) -> None:
        if not isinstance(data, np.ndarray):
            raise TypeError(f"copy_from_cpu takes a numpy array, not {type(data).__name__}")
        self._hold(np.array(data, order="C"))

    def share_external_data(self, data: object) -> None:
        """Runs read this tensor's own memory."""
        self._hold(_array_in(data))

    def copy_to_cpu(self) -> Any:
        if self._data is None:
            raise InferenceError(f"{self._name!r} holds no data yet")
        return self._data.copy()

    def shape(self) -> list[int]:
        return list(self._shape)

    def type(self) -> DataType:
        return data_type_of(self._dtype)

    def lod(self) -> list[list[int]]:
        return []

    def set_lod(self, lod: Sequence[Sequence[int]]) -> None:
        if len(lod):
            raise InferenceError("xdsl_pir has no LoD tensors: pad the sequences to one length")


def _array_in(data: object) -> Array:
    """The memory of a numpy array or a `paddle.Tensor`."""
    if isinstance(data, np.ndarray):
        return data
    from ..core import tensor  # Most applications never load eager mode.

    if not isinstance(data, tensor.Tensor):
        raise TypeError(f"expected a tensor or a numpy array, not {type(data).__name__}")
    return tensor.array_of(data, "paddle.inference")
