"""The methods of `Tensor` that give another dtype, or a new tensor like this one."""
# pyright: reportGeneralTypeIssues=false
# The class lends its members to `Tensor`, so `self` is one.

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.device import set_device
from ..framework.dtype import DTypeLike, as_dtype, is_dtype_name
from ._arguments import ShapeLike, converted, spreading
from .creation import full


def _as(dtype: dtypes.DType) -> Callable[[Tensor], Tensor]:
    def convert(self: Tensor) -> Tensor:
        return converted(self, dtype)

    convert.__doc__ = f"The tensor as {dtype.name}."
    return convert


class Conversions:
    def astype(self: Tensor, dtype: DTypeLike) -> Tensor:
        """The tensor in this dtype: itself, if it has that already."""
        return converted(self, as_dtype(dtype))

    def type_as(self: Tensor, other: Tensor) -> Tensor:
        """The tensor in the dtype of `other`."""
        return converted(self, other.dtype)

    def to(
        self: Tensor,
        device: Any = None,
        dtype: DTypeLike = None,
        blocking: builtins.bool | None = True,
        *,
        other: Tensor | None = None,
        non_blocking: builtins.bool = False,
        copy: builtins.bool = False,
    ) -> Tensor:
        """The first argument is the CPU, a dtype, or a tensor whose dtype to take."""
        device = device if other is None else other
        if isinstance(device, Tensor):
            dtype = device.dtype
        elif isinstance(device, np.dtype) or is_dtype_name(device):
            dtype = device
        else:
            set_device(device)
        return converted(_C_ops.assign(self) if copy else self, as_dtype(dtype, self.dtype))

    def cpu(self: Tensor) -> Tensor:
        """The tensor itself."""
        return self

    def new_full(
        self: Tensor, size: ShapeLike, fill_value: complex, *, dtype: DTypeLike = None
    ) -> Tensor:
        """A tensor of one number, by default in this one's dtype."""
        return full(size, fill_value, as_dtype(dtype, self.dtype))

    @spreading(1)
    def new_ones(self: Tensor, size: ShapeLike, *, dtype: DTypeLike = None) -> Tensor:
        """Ones, by default in this tensor's dtype."""
        return full(size, 1, as_dtype(dtype, self.dtype))

    @spreading(1)
    def new_zeros(self: Tensor, size: ShapeLike, *, dtype: DTypeLike = None) -> Tensor:
        """Zeros, by default in this tensor's dtype."""
        return full(size, 0, as_dtype(dtype, self.dtype))

    new_empty = new_zeros

    bfloat16 = _as(dtypes.bfloat16)
    bool = _as(dtypes.bool_)
    complex64 = cfloat = _as(dtypes.complex64)
    complex128 = cdouble = _as(dtypes.complex128)
    float16 = half = _as(dtypes.float16)
    float32 = float = _as(dtypes.float32)
    float64 = double = _as(dtypes.float64)
    int8 = char = _as(dtypes.int8)
    int16 = short = _as(dtypes.int16)
    int32 = int = _as(dtypes.int32)
    int64 = long = _as(dtypes.int64)
    uint8 = byte = _as(dtypes.uint8)
