"""What `x.get_tensor()` gives: Paddle's older way to read and set a tensor's data."""

from __future__ import annotations

from typing import Any

from xdsl_pir.ops.dtypes import Array, DType

from .._lacking import RefusesUnknownNames
from ..core.tensor import Tensor
from ..framework.device import PlaceLike, set_device
from .creation import to_tensor


class TensorHandle(RefusesUnknownNames):
    def __init__(self, tensor: Tensor) -> None:
        self._tensor = tensor

    def set(self, array: Any, place: PlaceLike = None) -> None:
        """Replaces the data, also by data of another shape or dtype."""
        set_device(place)
        self._tensor.data = to_tensor(array)

    def shape(self) -> list[int]:
        return self._tensor.shape

    def _dtype(self) -> DType:
        return self._tensor.dtype

    def _is_initialized(self) -> bool:
        return True

    def __array__(self, dtype: DType | None = None, copy: bool | None = None) -> Array:
        return self._tensor.__array__(dtype, copy)
