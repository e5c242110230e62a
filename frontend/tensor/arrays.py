"""Tensor arrays: Python lists in eager mode, and values of their own in a program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from ..core.dispatch import call
from ..core.state import modes, state
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import converted, tensor_of


def _is_in_program(array: object) -> bool:
    if isinstance(array, Tensor) and array._is_list:
        return True
    if not isinstance(array, list):
        raise OpError(f"expected an array from create_array, not {type(array).__name__}")
    return False


def _position(i: Tensor | int) -> Tensor:
    return converted(tensor_of(i).reshape([1]), dtypes.int64)


def create_array(dtype: DTypeLike, initialized_list: Sequence[Tensor] | None = None) -> Any:
    """An array of tensors, which is empty or holds the given ones."""
    items = list(initialized_list or ())
    if not all(isinstance(item, Tensor) for item in items):
        raise TypeError("create_array: initialized_list must hold tensors")
    if state.recorder is None:
        return items
    array = call("create_array", as_dtype(dtype))
    for index, item in enumerate(items):
        array_write(item, index, array)
    return array


def array_length(array: Any) -> Any:
    """The number of tensors in an array. In a program it is a tensor of shape [1]."""
    return call("array_length", array) if _is_in_program(array) else len(array)


def array_read(array: Any, i: Tensor | int) -> Tensor:
    """The tensor at a position."""
    return call("array_read", array, _position(i)) if _is_in_program(array) else array[int(i)]


def array_write(x: Tensor, i: Tensor | int, array: Any = None) -> Any:
    """Put `x` at a position, or at the next free one. Gives the array, by default a new one."""
    array = create_array(x.dtype) if array is None else array
    if _is_in_program(array):
        recorder: Any = state.recorder
        item = converted(x if state.grad_enabled else x.detach(), array.dtype)
        with modes(grad_enabled=True, autocast=None):  # The other items keep their gradients.
            written = call("array_write", array, item, _position(i))
        recorder.rebind(array, recorder.value_of(written), recorder.stops(written))
    elif (index := int(i)) > len(array):
        raise OpError(f"array_write: the position {index} lies beyond {len(array)} tensors")
    elif index == len(array):
        array.append(x)
    else:
        array[index] = x
    return array
