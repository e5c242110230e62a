"""`Tensor`'s operators and conversions. `x += y` makes a new tensor, as in Paddle."""
# pyright: reportGeneralTypeIssues=false
# The class lends its members to `Tensor`, so `self` is one.

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core.dispatch import call, call_on_two
from ..core.sizes import Count
from ..core.state import state
from ..core.tensor import Tensor, array_of
from . import exchange, indexing, logic, math, printing
from ._arguments import NUMBERS, Operand, converted, dtype_with, promoted, tensor_of
from .generated import functions

_OPERANDS: tuple[Any, ...] = (Tensor, *NUMBERS, np.ndarray, np.generic, list, tuple)


def _operator(function: Callable[..., Tensor], *, reflected: bool = False):  # noqa: ANN202
    def method(self: Tensor, other: Any) -> Tensor:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return function(other, self) if reflected else function(self, other)

    return method


def _both_ways(function: Callable[..., Tensor]):  # noqa: ANN202
    return _operator(function), _operator(function, reflected=True)


def _affine(  # noqa: ANN202
    op: str, scale_and_bias: Callable[[float], tuple[float, float]], *, reflected: bool = False
):
    """With a real number, the operator is one `scale`."""

    def method(self: Tensor, other: Any) -> Tensor:
        if issubclass(kind := type(other), Tensor) and not reflected:
            x, y = self._data, other._data
            if x is not None and y is not None and x.dtype is y.dtype:
                return call_on_two(op, self, other)
        elif kind is float or kind is int or kind is Count:
            dtype = self.dtype
            x = self if dtype in dtypes.DIFFERENTIABLE else converted(self, dtype_with(dtype, kind))
            scale, bias = scale_and_bias(other)
            return call("scale", x, scale, bias, True)
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return call(op, *(promoted(other, self) if reflected else promoted(self, other)))

    return method


def _matmul(x: Operand, y: Operand) -> Tensor:
    return _C_ops.matmul(tensor_of(x), tensor_of(y))


def only_element(x: Tensor, use: str) -> Any:
    data = array_of(x, use)
    if data.size != 1:
        raise OpError(f"{use} needs a tensor of one element, not {x._meta}")
    return data.item()


class Operators:
    __array_priority__ = 100  # So that `array * tensor` is a tensor.

    __add__ = __radd__ = _affine("add", lambda number: (1, number))
    __sub__ = _affine("subtract", lambda number: (1, -number))
    __mul__ = __rmul__ = _affine("multiply", lambda number: (number, 0))
    __rsub__ = _affine("subtract", lambda number: (-1, number), reflected=True)
    __truediv__, __rtruediv__ = _both_ways(math.divide)
    __floordiv__, __rfloordiv__ = _both_ways(functions.floor_divide)
    __mod__, __rmod__ = _both_ways(functions.remainder)
    __pow__, __rpow__ = _both_ways(math.pow)
    __matmul__, __rmatmul__ = _both_ways(_matmul)
    __and__, __rand__ = _both_ways(logic.bitwise_and)
    __or__, __ror__ = _both_ways(logic.bitwise_or)
    __xor__, __rxor__ = _both_ways(logic.bitwise_xor)
    __lshift__, __rlshift__ = _both_ways(logic.bitwise_left_shift)
    __rshift__, __rrshift__ = _both_ways(logic.bitwise_right_shift)
    __lt__ = _operator(functions.less_than)
    __le__ = _operator(functions.less_equal)
    __gt__ = _operator(functions.greater_than)
    __ge__ = _operator(functions.greater_equal)
    __neg__ = math.neg
    __abs__ = functions.abs
    __invert__ = logic.bitwise_not
    __getitem__ = indexing.get_item
    __setitem__ = indexing.set_item
    __hash__ = object.__hash__

    def __eq__(self: Tensor, other: Any) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        return functions.equal(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __ne__(self: Tensor, other: Any) -> Tensor:  # pyright: ignore[reportIncompatibleMethodOverride]
        return functions.not_equal(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __pos__(self: Tensor) -> Tensor:
        return self

    def __repr__(self: Tensor) -> str:
        if state.recorder is not None and not state.recorder.is_static_mode:
            return state.recorder.text_of(self, None)
        return printing.describe(self)

    def __format__(self: Tensor, spec: str) -> str:
        if state.recorder is not None and not state.recorder.is_static_mode:
            return state.recorder.text_of(self, spec)
        if spec or (self._data is not None and not self.ndim):
            return format(only_element(self, "format(x)"), spec)
        return str(self)

    def __bool__(self: Tensor) -> bool:
        return bool(only_element(self, "bool(x)"))

    def __int__(self: Tensor) -> int:
        return int(only_element(self, "int(x)"))

    def __float__(self: Tensor) -> float:
        return float(only_element(self, "float(x)"))

    def __complex__(self: Tensor) -> complex:
        return complex(only_element(self, "complex(x)"))

    def __index__(self: Tensor) -> int:
        if self.dtype not in dtypes.INTEGERS or any(size != 1 for size in self._meta.shape):
            raise TypeError(f"only a tensor of one integer is an index, not {self._meta}")
        return operator.index(only_element(self, "using a tensor as a Python integer"))

    def __len__(self: Tensor) -> int:
        if not self.ndim:
            raise TypeError("a 0-D tensor has no length")
        size = self._meta.shape[0]
        return len(array_of(self, "len(x) of a dynamic size")) if size == DYNAMIC else size

    def __iter__(self: Tensor) -> Iterator[Tensor]:
        return (self[index] for index in range(len(self)))

    def __contains__(self: Tensor, element: Any) -> bool:
        return bool(_C_ops.any(self == element))

    def __array__(
        self: Tensor, dtype: dtypes.DType | None = None, copy: bool | None = None
    ) -> dtypes.Array:
        return np.array(array_of(self, "converting a tensor to numpy").view(), dtype, copy=copy)

    __dlpack__ = exchange._capsule_of

    def __dlpack_device__(self: Tensor) -> tuple[int, int]:
        return array_of(self, "x.__dlpack_device__()").__dlpack_device__()
