"""Runs ops on numpy arrays: by their kernel, or else by their decomposition."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from .dtypes import Array, DType
from .errors import OpError
from .gradients import decompose
from .meta import ArrayMeta, Shape, TensorMeta
from .registry import OpDef, lookup
from .spec import Arg
from .symbolic import is_symbolic
from .tensor_array import TensorArray
from .value import Value, evaluator


class Concrete(Value):
    __slots__ = ("data",)

    def __init__(self, data: Any) -> None:
        self.data = data

    @property
    def meta(self) -> TensorMeta | ArrayMeta:
        data = self.data
        return data.meta if isinstance(data, TensorArray) else TensorMeta(data.shape, data.dtype)

    @property
    def dims(self) -> Shape:
        return self.data.shape

    @property
    def dtype(self) -> DType:
        return self.data.dtype


def kernel_of(op: OpDef, wanted: Sequence[bool] | None = None) -> Callable[..., Any]:
    """A function from arrays and plain attributes to the op's result, or a tuple of several.

    Pass each result through `as_data`, and run it with numpy's floating-point warnings off.
    """
    if op.kernel is not None:
        return op.kernel
    count = len(op.spec.inputs)

    def decomposed(*args: Any) -> Any:
        token = evaluator.set(evaluate)
        try:
            return _unwrap(decompose(op, [*map(_wrap, args[:count]), *args[count:]], wanted))
        finally:
            evaluator.reset(token)

    return decomposed


@cache
def takes_out(op: OpDef) -> bool:
    """Whether the op's kernel can write its result over a dead input."""
    if op.kernel is None or "elementwise" not in op.spec.traits:
        return False
    return isinstance(op.kernel, np.ufunc) or "out" in inspect.signature(op.kernel).parameters


def as_data(result: Any) -> Any:
    """numpy gives scalars for 0-D results; values are always arrays."""
    if type(result) is np.ndarray:
        return result
    if isinstance(result, list | tuple):
        return [as_data(item) for item in result]
    return np.asarray(result) if isinstance(result, np.generic) else result


def attribute_value(declared: Arg, given: Any) -> Any:
    """The plain value of a `Scalar` or `IntArray` that may hold arrays."""
    if declared.is_scalar:
        return _number(declared, given) if isinstance(given, np.ndarray) else given
    if isinstance(given, np.ndarray):
        return tuple(map(_size, given.reshape(-1).tolist()))
    return tuple(_size(_number(declared, x)) if isinstance(x, np.ndarray) else x for x in given)


def _size(number: Any) -> int:
    return number if is_symbolic(number) else int(number)


def _number(declared: Arg, array: Array) -> Any:
    if array.size != 1:
        raise OpError(f"'{declared.name}' takes one number, not shape {list(array.shape)}")
    return array.item()


def evaluate(name: str, args: Sequence[Any]) -> Any:
    """The evaluator of `Concrete` values."""
    op = lookup(name)
    plain = [
        attribute_value(declared, _unwrap(arg)) if declared.may_be_operand else _unwrap(arg)
        for declared, arg in zip(op.spec.args, args)
    ]
    results = kernel_of(op)(*plain)
    return _wrap(results) if len(op.spec.outputs) == 1 else tuple(map(_wrap, results))


def _wrap(data: Any) -> Any:
    if isinstance(data, list | tuple):
        return [_wrap(item) for item in data]
    return None if data is None else Concrete(as_data(data))


def _unwrap(value: Any) -> Any:
    if isinstance(value, Concrete):
        return value.data
    if isinstance(value, list):
        return [_unwrap(item) for item in value]
    return tuple(map(_unwrap, value)) if isinstance(value, tuple) else value
