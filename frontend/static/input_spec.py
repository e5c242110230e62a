"""`InputSpec`: the type of an input, with None for each dimension that may vary."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta

from .._lacking import RefusesUnknownNames
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype


class InputSpec(RefusesUnknownNames):
    """The type of an input. None or -1 is a size that may vary."""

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
        """The type of this tensor."""
        return cls(tensor._meta.shape, tensor.dtype, name)

    @classmethod
    def from_numpy(cls, ndarray: Any, name: str | None = None) -> InputSpec:
        """The type of this array."""
        return cls(ndarray.shape, ndarray.dtype, name)

    def batch(self, batch_size: int | Sequence[int]) -> InputSpec:
        """Put an axis of this size in front, in place."""
        sizes = batch_size if isinstance(batch_size, Sequence) else [batch_size]
        if len(sizes) != 1:
            raise OpError(f"a batch has one size, not {sizes}")
        self.shape = InputSpec([*sizes, *self.shape]).shape
        return self

    def unbatch(self) -> InputSpec:
        """Remove the first axis, in place."""
        if not self.shape:
            raise OpError("a 0-D input has no batch axis")
        self.shape = self.shape[1:]
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputSpec) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.shape, self.dtype))

    @property
    def _meta(self) -> TensorMeta:
        return TensorMeta(self.shape, self.dtype)

    def __repr__(self) -> str:
        return f"InputSpec(shape={self.shape}, dtype={self.dtype.name}, name={self.name})"
