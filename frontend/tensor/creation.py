"""Functions that make tensors."""

from __future__ import annotations

from types import SimpleNamespace
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.dispatch import write
from ..core.state import modes
from ..core.tensor import Tensor, from_array
from ..framework.device import PlaceLike, set_device
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import (
    Name,
    ShapeLike,
    Size,
    converted,
    listed,
    spread,
    spreading,
    tensor_of,
)
from ._marks import also_in_place, not_a_method


def to_tensor(
    data: Any, dtype: DTypeLike = None, place: PlaceLike = None, stop_gradient: bool = True
) -> Tensor:
    """A copy of `data`, with no history. Python floats get the default dtype."""
    set_device(place)
    with modes(grad_enabled=False):
        tensor = tensor_of(data, None if dtype is None else as_dtype(dtype))
        if tensor is data:
            tensor = _C_ops.assign(tensor)
    tensor.stop_gradient = stop_gradient
    return tensor


def from_numpy(ndarray: dtypes.Array) -> Tensor:
    """A tensor over the array's own memory."""
    as_dtype(ndarray.dtype)
    return from_array(np.asarray(ndarray).view())


def from_dlpack(dlpack: Any) -> Tensor:
    """A tensor over the memory of a capsule, or of anything that has `__dlpack__`."""
    if not hasattr(dlpack, "__dlpack__"):
        capsule = dlpack
        dlpack = SimpleNamespace(__dlpack__=lambda **_: capsule)
    return from_numpy(np.from_dlpack(dlpack))


def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy that passes the gradient on, written into `output` if there is one."""
    copy = _C_ops.assign(tensor_of(x))
    return copy if output is None else write(output, copy, "assign")


def clone(x: Tensor, name: Name = None) -> Tensor:
    return _C_ops.assign(x)


def full(
    shape: ShapeLike, fill_value: complex | Tensor, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    if isinstance(fill_value, Tensor):
        return _C_ops.full_with_tensor(fill_value, listed(shape), as_dtype(dtype))
    if dtype is None and isinstance(fill_value, bool | np.bool_ | complex):
        dtype = np.asarray(fill_value).dtype
    return _C_ops.full(listed(shape), fill_value, as_dtype(dtype))


@spreading(0)
def zeros(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.full(listed(shape), 0, as_dtype(dtype))


@spreading(0)
def ones(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.full(listed(shape), 1, as_dtype(dtype))


@spreading(0)
def empty(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return _C_ops.empty(listed(shape), as_dtype(dtype))


@not_a_method
def full_like(
    x: Tensor, fill_value: complex | Tensor, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return _C_ops.full_like(x, fill_value, None if dtype is None else as_dtype(dtype))


@not_a_method
def zeros_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return full_like(x, 0, dtype)


@not_a_method
def ones_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return full_like(x, 1, dtype)


@not_a_method
def empty_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    return full_like(x, 0, dtype)


def _is_float(number: object) -> bool:
    if isinstance(number, Tensor):
        return number.dtype in dtypes.FLOATS
    return isinstance(number, float | np.floating)


def arange(
    start: float | Tensor = 0,
    end: float | Tensor | None = None,
    step: float | Tensor = 1,
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    bounds = (0, start, step) if end is None else (start, end, step)
    has_floats = any(map(_is_float, bounds))
    exact = dtypes.float64 if has_floats else dtypes.int64
    wanted = as_dtype(dtype, None if has_floats else exact)
    has_tensors = any(isinstance(bound, Tensor) for bound in bounds)
    if has_floats and has_tensors and wanted == dtypes.float32:
        exact = wanted  # Paddle then counts the steps in float32.
    first, last, stride = (tensor_of(bound, exact) for bound in bounds)
    made = _C_ops.arange(first, last, stride, wanted)
    if made._data is not None or has_tensors:
        return made
    with modes(recorder=None):  # The op's type rule sees no values, so it cannot tell the length.
        shape = arange(*bounds, dtype).shape
    return _C_ops.reshape(made, shape)


def linspace(
    start: float | Tensor,
    stop: float | Tensor,
    num: Size,
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    first, last = (tensor_of(bound, dtypes.float64) for bound in (start, stop))
    made = _C_ops.linspace(first, last, tensor_of(num), as_dtype(dtype))
    return (
        made if made._data is not None or isinstance(num, Tensor) else _C_ops.reshape(made, [num])
    )


def logspace(
    start: float | Tensor,
    stop: float | Tensor,
    num: Size,
    base: float | Tensor = 10.0,
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    return converted(base ** linspace(start, stop, num, dtypes.float64), as_dtype(dtype))


def eye(
    num_rows: Size, num_columns: Size | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return _C_ops.eye(num_rows, num_rows if num_columns is None else num_columns, as_dtype(dtype))


def meshgrid(*args: Any, name: Name = None) -> list[Tensor]:
    return _C_ops.meshgrid(list(args if isinstance(args[0], Tensor) else spread(args)))


@also_in_place
def tril(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _C_ops.tril(x, diagonal)


@also_in_place
def triu(x: Tensor, diagonal: int = 0, name: Name = None) -> Tensor:
    return _C_ops.triu(x, diagonal)


def diag(x: Tensor, offset: int = 0, padding_value: float = 0, name: Name = None) -> Tensor:
    return _C_ops.diag(x, offset, padding_value)


def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    return _C_ops.diag_embed(input, offset, dim1, dim2)


def diagflat(x: Tensor, offset: int = 0, name: Name = None) -> Tensor:
    return diag(x.flatten(), offset)


def fill_(x: Tensor, value: float) -> Tensor:
    return write(x, _C_ops.full_like(x, value), "fill_")


def zero_(x: Tensor) -> Tensor:
    return fill_(x, 0)
