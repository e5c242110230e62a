"""A Python number whose value is only known at run time: a dynamic size, or a loop's counter."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.tensor import Tensor, wrap
from ..tensor._arguments import converted, dtype_with

DTYPES = {bool: dtypes.bool_, int: dtypes.int64, float: dtypes.float64}
_KINDS = {dtype: kind for kind, dtype in DTYPES.items()}


class Number(Tensor):
    """A 0-D tensor that computes as Python does, and takes the dtype of a tensor that it meets."""

    _is_number = True

    def __neg__(self) -> Tensor:
        return self * -1

    def __divmod__(self, other: Any) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __round__(self) -> Tensor:
        return as_number(converted(_C_ops.round(as_kind(self, float)), dtypes.int64))

    def __abs__(self) -> Tensor:
        return as_number(_C_ops.abs(as_kind(self, widest(self, 0))))


def is_number(value: Any) -> bool:
    return isinstance(value, Number) or kind_of(value) is not None


def kind_of(value: Any) -> type | None:
    if isinstance(value, Number):
        return _KINDS[value.dtype]
    plain = value.item() if isinstance(value, np.generic) else value
    return type(plain) if type(plain) in DTYPES else None


def widest(*values: Any) -> type:
    kinds = {kind_of(value) for value in values}
    return next(kind for kind in (float, int, bool) if kind in kinds)


def _recast(tensor: Tensor, kind: type[Tensor]) -> Tensor:
    made = wrap(None, kind)
    made._symbol = tensor._symbol
    return made


def as_number(tensor: Tensor) -> Number:
    return cast(Number, _recast(tensor, Number))


def as_kind(value: Any, kind: type) -> Tensor:
    """An ordinary 0-D tensor."""
    return as_tensor(value, DTYPES[kind])


def as_tensor(value: Any, dtype: dtypes.DType) -> Tensor:
    if isinstance(value, Number):
        return converted(_recast(value, Tensor), dtype)
    return _C_ops.full((), value, dtype)


def _operator(name: str, least: type, *, reflected: bool) -> Callable[[Number, Any], Any]:
    apply = getattr(operator, f"__{name}__")

    def method(self: Number, other: Any) -> Any:
        if is_number(other):
            kind = widest(self, other, least())
            pair = [as_kind(self, kind), as_kind(other, kind)]
            return as_number(apply(*(pair[::-1] if reflected else pair)))
        if not isinstance(other, Tensor):
            return NotImplemented
        own = as_tensor(self, dtype_with(other.dtype, _KINDS[self.dtype]))
        return apply(other, own) if reflected else apply(own, other)

    return method


for _name, _least in {
    **dict.fromkeys(("add", "sub", "mul", "floordiv", "mod", "pow"), int),
    **dict.fromkeys(("and", "or", "xor"), bool),
    "truediv": float,
}.items():
    setattr(Number, f"__{_name}__", _operator(_name, _least, reflected=False))
    setattr(Number, f"__r{_name}__", _operator(_name, _least, reflected=True))
for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Number, f"__{_name}__", _operator(_name, bool, reflected=False))
