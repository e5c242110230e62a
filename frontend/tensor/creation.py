"""Functions that make tensors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._lacking import refuse_options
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
from ._marks import also_a_method, also_in_place, not_a_method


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


def as_tensor(
    data: Any,
    dtype: DTypeLike = None,
    device: PlaceLike = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor` with PyTorch's parameters, and also what `paddle.tensor(...)` calls."""
    refuse_options("as_tensor", pin_memory=pin_memory)
    return to_tensor(data, dtype, device, not requires_grad)


def asarray(obj: Any, *, dtype: DTypeLike = None, copy: bool | None = None) -> Tensor:
    """`to_tensor` by its name in the array API. It always copies."""
    refuse_options("asarray", copy=copy is False)
    return to_tensor(obj, dtype)


@also_a_method
def create_tensor(dtype: DTypeLike, name: Name = None, persistable: bool = False) -> Tensor:
    """A tensor for `assign` to fill, with data of any shape."""
    tensor = zeros([], dtype)
    tensor.persistable = persistable
    if name is not None:
        tensor.name = name
    return tensor


def _typed(dtype: dtypes.DType) -> Callable[..., Tensor]:
    def make(*data_or_sizes: Any, device: PlaceLike = None) -> Tensor:
        """A tensor of this dtype: a copy of some data, or zeros of the sizes given."""
        set_device(device)
        if all(isinstance(size, int) for size in data_or_sizes):
            return zeros(data_or_sizes or [0], dtype)
        return to_tensor(*data_or_sizes, dtype=dtype)

    return make


BFloat16Tensor = _typed(dtypes.bfloat16)
BoolTensor = _typed(dtypes.bool_)
ByteTensor = _typed(dtypes.uint8)
CharTensor = _typed(dtypes.int8)
DoubleTensor = _typed(dtypes.float64)
FloatTensor = _typed(dtypes.float32)
HalfTensor = _typed(dtypes.float16)
IntTensor = _typed(dtypes.int32)
LongTensor = _typed(dtypes.int64)
ShortTensor = _typed(dtypes.int16)


def assign(x: Any, output: Tensor | None = None) -> Tensor:
    """A copy that passes the gradient on, written into `output` if there is one."""
    copy = _C_ops.assign(tensor_of(x))
    return copy if output is None else write(output, copy, "assign")


def clone(x: Tensor, name: Name = None) -> Tensor:
    """A copy that passes the gradient on."""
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
    """A tensor of zeros."""
    return _C_ops.full(listed(shape), 0, as_dtype(dtype))


@spreading(0)
def ones(shape: ShapeLike, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """A tensor of ones."""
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
    """Zeros in the shape of a tensor, and by default in its dtype."""
    return full_like(x, 0, dtype)


@not_a_method
def ones_like(x: Tensor, dtype: DTypeLike = None, name: Name = None) -> Tensor:
    """Ones in the shape of a tensor, and by default in its dtype."""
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


def range(
    start: float | Tensor = 0,
    end: float | Tensor | None = None,
    step: float | Tensor = 1,
    dtype: DTypeLike = None,
    name: Name = None,
) -> Tensor:
    """As `arange`, but `end` is included, and the default dtype is the float one."""
    start, end = (0, start) if end is None else (start, end)
    steps = (end - start) / step
    count = steps.floor().astype("int64") if isinstance(steps, Tensor) else math.floor(steps)
    return converted(start + arange(0, count + 1, 1, dtypes.float64) * step, as_dtype(dtype))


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
    """`base` to the powers that `linspace` gives."""
    return converted(base ** linspace(start, stop, num, dtypes.float64), as_dtype(dtype))


def eye(
    num_rows: Size, num_columns: Size | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return _C_ops.eye(num_rows, num_rows if num_columns is None else num_columns, as_dtype(dtype))


def meshgrid(*args: Any, name: Name = None, indexing: str | None = "ij") -> list[Tensor]:
    """Each vector, spread over the grid of all. With "xy" the first two axes change places."""
    if indexing not in (None, "ij", "xy"):
        raise OpError(f"meshgrid: indexing must be 'ij' or 'xy', not {indexing!r}")
    grids = _C_ops.meshgrid(list(args if isinstance(args[0], Tensor) else spread(args)))
    return [grid.transpose(0, 1) for grid in grids] if indexing == "xy" and grids[1:] else grids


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
    """A matrix with all the elements on one diagonal."""
    return diag(x.flatten(), offset)


def _triangle_indices(is_in: dtypes.Array, dtype: DTypeLike) -> Tensor:
    return tensor_of(np.stack(np.nonzero(is_in)), as_dtype(dtype))


def tril_indices(row: int, col: int, offset: int = 0, dtype: DTypeLike = "int64") -> Tensor:
    """The rows, and the columns, of a matrix's elements on and below a diagonal."""
    return _triangle_indices(np.tri(row, col, offset, bool), dtype)


def triu_indices(
    row: int, col: int | None = None, offset: int = 0, dtype: DTypeLike = "int64"
) -> Tensor:
    """The rows, and the columns, of a matrix's elements on and above a diagonal."""
    return _triangle_indices(~np.tri(row, col, offset - 1, bool), dtype)


def vander(x: Tensor, n: int | None = None, increasing: bool = False, name: Name = None) -> Tensor:
    """A row of `n` powers for each element of a vector, from the highest unless `increasing`."""
    if x.ndim != 1:
        raise OpError(f"vander takes a vector, not {x._meta}")
    count = len(x) if n is None else n
    powers = [ones_like(x)]
    while len(powers) < count:
        powers.append(powers[-1] * x)
    return _C_ops.stack(powers if increasing else powers[::-1], 1)[:, :count]


def fill_(x: Tensor, value: float) -> Tensor:
    """Sets each element to one number."""
    return write(x, _C_ops.full_like(x, value), "fill_")


def zero_(x: Tensor) -> Tensor:
    """Sets each element to zero."""
    return fill_(x, 0)


def check_shape(
    shape: object,
    op_name: str,
    expected_shape_type: Any = None,
    expected_element_type: Any = None,
    expected_tensor_dtype: Sequence[str] = ("int32", "int64"),
) -> None:
    """Refuses what is not a shape: a list of integers or integer tensors, or such a tensor."""

    def check(given: object, kinds: Any) -> None:
        is_wrong = isinstance(given, Tensor) and given.dtype.name not in expected_tensor_dtype
        if is_wrong or not isinstance(given, kinds):
            raise TypeError(f"{op_name}: {given!r} cannot be a shape, or a size in one")

    check(shape, expected_shape_type or (list, tuple, Tensor))
    for size in shape if isinstance(shape, list | tuple) else ():
        check(size, expected_element_type or (int, Tensor))
