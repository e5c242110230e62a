"""From what Paddle's functions accept to what the ops take: numbers, axes, shapes, promotion."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, TypeAlias, TypeVar

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.dtypes import DType
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.lib.numbers import number_as, promote

from .. import _C_ops
from .._conventions import into as into
from ..core import nest
from ..core.state import state
from ..core.tensor import Tensor, from_array, wrap
from ..framework.dtype import as_dtype

Name: TypeAlias = str | None
Axes: TypeAlias = int | Sequence[int] | Tensor | None
Size: TypeAlias = int | Tensor
ShapeLike: TypeAlias = Sequence[int | Tensor] | Tensor | int
Operand: TypeAlias = Tensor | complex | np.ndarray

NUMBERS = (bool, int, float, complex)
_Function = TypeVar("_Function", bound=Callable[..., Any])


def listed(given: Any) -> Any:
    """Axes or sizes as an `IntArray`. None gives none, which to a reduction means all."""
    if isinstance(given, list | tuple | Tensor):
        return given
    if isinstance(given, np.ndarray | range):
        return np.ravel(given).tolist()
    return () if given is None else (given,)


def spread(given: Sequence[Any]) -> Any:
    """The sizes of both `f([2, 3])` and `f(2, 3)`."""
    return listed(given[0]) if len(given) == 1 else given


def is_size(given: object) -> bool:
    """Whether it is one integer. In a program, a size may be a 0-D tensor."""
    if isinstance(given, Tensor):
        return given.ndim == 0 and given.dtype in dtypes.INTEGERS
    return isinstance(given, int | np.integer) and not isinstance(given, bool)


def spreading(position: int) -> Callable[[_Function], _Function]:
    """Let the list of integers at this position be written out: `ones(2, 3)` for `ones([2, 3])`."""

    def spreads(args: Sequence[Any]) -> bool:
        return len(args) > position + 1 and all(map(is_size, args[position:]))

    def decorate(function: Any) -> Any:
        @wraps(function)
        def gathering(*args: Any, **kwargs: Any) -> Any:
            if len(args) > position + 1 and spreads(args):
                args = (*args[:position], args[position:])
            return function(*args, **kwargs)

        vars(gathering)["spreads"] = spreads  # Tells the check of `name` that there is none.
        return gathering

    return decorate


def row_major_strides(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def axis_in(axis: int, rank: int) -> int:
    if not -max(rank, 1) <= axis < max(rank, 1):
        raise OpError(f"axis {axis} is out of range for a tensor of rank {rank}")
    return axis % max(rank, 1)


def scalar(number: Any, dtype: DType) -> Tensor:
    """A 0-D tensor."""
    if state.recorder is not None:
        return _C_ops.full((), number, dtype)
    if dtype is dtypes.float32 and type(number) is not complex and -3e38 < number < 3e38:
        return wrap(np.array(number, dtype))
    with np.errstate(all="ignore"):
        return wrap(number_as(number, dtype))


def converted(x: Tensor, dtype: DType) -> Tensor:
    return x if x.dtype == dtype else _C_ops.cast(x, dtype)


def inexact(x: Tensor) -> Tensor:
    return x if x.dtype in dtypes.DIFFERENTIABLE else _C_ops.cast(x, dtypes.float32)


def tensor_of(data: Any, dtype: DType | None = None) -> Tensor:
    """A tensor as it is; else a new one from numbers, arrays, and lists of these or of tensors."""
    if isinstance(data, Tensor):
        return data if dtype is None else converted(data, dtype)
    if isinstance(data, list | tuple) and _holds_tensors(data):
        parts = [tensor_of(item, dtype) for item in data]
        common = parts[0].dtype
        for part in parts:
            common = common_dtype(common, part.dtype)
        return _C_ops.stack([converted(part, common) for part in parts])
    array = np.array(data, order="C")
    if array.dtype.kind in "OUSMm":
        raise TypeError(
            f"a tensor holds numbers, and cannot be made of {type(data).__name__} data like this"
        )
    if dtype is None and isinstance(data, np.ndarray | np.generic):
        dtype = as_dtype(array.dtype.newbyteorder("=") if not array.dtype.isnative else array.dtype)
    elif dtype is None:
        dtype = _default_for(array.dtype)
    if array.dtype is not dtype:
        with np.errstate(all="ignore"):
            array = array.astype(dtype)
    return wrap(array) if state.recorder is None else _constant(array)


def _constant(array: dtypes.Array) -> Tensor:
    return from_array(array) if array.ndim else _C_ops.full((), array.item(), array.dtype)


def _holds_tensors(items: Sequence[Any]) -> bool:
    kinds = set(map(type, items))
    return not kinds <= {*NUMBERS} and bool(nest.leaves(items, Tensor))


def _default_for(found: DType) -> DType:
    if found in dtypes.COMPLEXES:
        return promote(as_dtype(None), dtypes.complex64)
    return as_dtype(None if found in dtypes.FLOATS else found)


@cache
def _kind(dtype: DType) -> int:
    return next(rank for rank, group in enumerate(dtypes.GROUPS.values()) if dtype in group)


def common_dtype(a: DType, b: DType) -> DType:
    if _kind(a) == _kind(b) and a in dtypes.INTEGERS:
        return as_dtype(np.promote_types(a, b))
    if a in dtypes.DIFFERENTIABLE and b in dtypes.DIFFERENTIABLE:
        return promote(a, b)
    return max(a, b, key=_kind)


@cache
def dtype_with(dtype: DType, number: type) -> DType:
    """A Python number changes a tensor's dtype only if it is of a higher kind."""
    own = (dtypes.bool_, dtypes.int64, dtypes.float32, dtypes.complex64)[
        next(rank for rank, kind in enumerate(NUMBERS) if issubclass(number, kind))
    ]
    return dtype if _kind(own) <= _kind(dtype) else common_dtype(dtype, own)


def promoted(x: Any, y: Any) -> tuple[Tensor, Tensor]:
    """Two operands as tensors of one dtype."""
    if isinstance(x, Tensor) and isinstance(y, Tensor):
        if x.dtype is y.dtype:
            return x, y
        if x._is_number != y._is_number:
            tensor, number = (y, x) if x._is_number else (x, y)
            common = dtype_with(tensor.dtype, type(number.dtype.type().item()))
        elif _kind(x.dtype) == _kind(y.dtype) and (x.ndim == 0) != (y.ndim == 0):
            common = x.dtype if x.ndim else y.dtype  # A 0-D tensor gives way, as a number does.
        else:
            common = common_dtype(x.dtype, y.dtype)
        return converted(x, common), converted(y, common)
    if isinstance(y, Tensor):
        y, x = promoted(y, x)
        return x, y
    x, y = tensor_of(x), y.item() if isinstance(y, np.generic) else y
    if not isinstance(y, NUMBERS):
        return promoted(x, tensor_of(y))
    common = dtype_with(x.dtype, type(y))
    return converted(x, common), scalar(y, common)


def named(function: _Function, name: str) -> _Function:
    """For what a factory makes: messages and `help` go by the name."""
    function.__name__ = function.__qualname__ = name
    return function


def named_like(function: _Function, op: Callable[..., Any], suffix: str = "") -> _Function:
    function.__doc__ = op.__doc__
    return named(function, op.__name__ + suffix)


def unary(op: Callable[[Tensor], Tensor]):  # noqa: ANN202  A type checker infers the signature.
    """Paddle's function for an op of one tensor."""

    def function(x: Tensor, name: Name = None) -> Tensor:
        return op(x)

    return named_like(function, op)
