"""`InputSpec`: the type of an input, with None for each dimension that may vary."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype


class InputSpec:
    def __init__(
        self,
        shape: Sequence[int | None],
        dtype: DTypeLike = "float32",
        name: str | None = None,
        stop_gradient: bool = False,
    ) -> None:
        self.shape = tuple(DYNAMIC if size is None or size < 0 else int(size) for size in shape)
        self.dtype = as_dtype(dtype)
        self.name = name
        self.stop_gradient = stop_gradient

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> InputSpec:
        return cls(tensor._meta.shape, tensor.dtype, name)

    @classmethod
    def from_numpy(cls, ndarray: Any, name: str | None = None) -> InputSpec:
        return cls(ndarray.shape, ndarray.dtype, name)

    @property
    def _meta(self) -> TensorMeta:
        return TensorMeta(self.shape, self.dtype)

    def __repr__(self) -> str:
        return f"InputSpec(shape={self.shape}, dtype={self.dtype.name}, name={self.name})"
