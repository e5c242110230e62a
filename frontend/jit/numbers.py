"""A Python number whose value is only known at run time: a dynamic size, or a loop's counter.

A program computes it in 64 bits, and never raises. Where Python would give a longer integer, a
fraction or an exception, a check sends that run to eager mode.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from xdsl_pir.ops import dtypes

from .. import _C_ops
from ..core.sizes import Count
from ..core.state import state
from ..core.tensor import Tensor, wrap
from ..tensor._arguments import converted, dtype_with
from . import spans
from .spans import Span

DTYPES = {bool: dtypes.bool_, int: dtypes.int64, float: dtypes.float64}
_KINDS = {dtype: kind for kind, dtype in DTYPES.items()}
_ALMOST_2_TO_THE_63 = 2.0**63 * (1 - 1e-12)
"""Floats tell whether integers overflow, and their rounding must not hide that."""


def active_recorder() -> Any:
    """The `jit.Recorder`, which cannot be named here: its module builds on this one."""
    return state.recorder


class Number(Tensor):
    """A 0-D tensor that computes as Python does, and takes the dtype of a tensor that it meets."""

    _is_number = True
    _span: Span = spans.ANY
    _narrower: frozenset[type] = frozenset()
    """The other types that eager code may hold here, as after `total = 0` and a loop of floats."""

    def __hash__(self) -> int:
        what = "a number that depends on a tensor, as a key or a member of a set,"
        raise active_recorder().refuse(what, "compare it with ==, or index a tensor with it")

    __call__: Any = Count.__call__  # For one that is a tensor's `size`.

    def __neg__(self) -> Tensor:
        return self * -1

    def __pos__(self) -> Tensor:
        return self + 0

    def __invert__(self) -> Tensor:
        _require_integers("~", self)
        return -1 - self

    def __divmod__(self, other: object) -> tuple[Tensor, Tensor]:
        return self // other, self % other

    def __rdivmod__(self, other: object) -> tuple[Tensor, Tensor]:
        return other // self, other % self

    def __lshift__(self, other: object) -> Any:
        return self * _shifted_one(self, other) if is_number(other) else NotImplemented

    def __rlshift__(self, other: object) -> Any:
        return other * _shifted_one(other, self) if is_number(other) else NotImplemented

    def __rshift__(self, other: object) -> Any:
        return self // _shifted_one(self, other) if is_number(other) else NotImplemented

    def __rrshift__(self, other: object) -> Any:
        return other // _shifted_one(other, self) if is_number(other) else NotImplemented

    def __round__(self, ndigits: None = None) -> Tensor:
        if ndigits is not None:
            raise active_recorder().refuse(
                "round() to digits of a number that depends on a tensor", "scale it"
            )
        return to_integer(self, _C_ops.round)

    def __floor__(self) -> Tensor:
        return to_integer(self, _C_ops.floor)

    def __ceil__(self) -> Tensor:
        return to_integer(self, _C_ops.ceil)

    def __trunc__(self) -> Tensor:
        return to_integer(self)

    def __abs__(self) -> Tensor:
        low, high = span_of(self)
        size = Span(max(low, -high, 0), max(-low, high))
        return derived(_C_ops.abs(as_kind(self, widest(self, 0))), size, self)


def is_number(value: object) -> bool:
    return isinstance(value, Number) or kind_of(value) is not None


def kind_of(value: object) -> type | None:
    if isinstance(value, Number):
        return _KINDS[value.dtype]
    plain = value.item() if isinstance(value, np.generic) else value
    kind = int if type(plain) is Count else type(plain)
    return kind if kind in DTYPES else None


def kinds_of(value: object) -> frozenset[type]:
    """Each type that eager code may hold in its place."""
    return frozenset({widest(value), *(value._narrower if isinstance(value, Number) else ())})


def widest(*values: object) -> type:
    kinds = {kind_of(value) for value in values}
    return next(kind for kind in (float, int, bool) if kind in kinds)


def span_of(value: object) -> Span:
    if not isinstance(value, Number):
        return spans.point(value.item() if isinstance(value, np.generic) else value)
    limits = {bool: spans.BOOL, int: spans.INT64, float: spans.ANY}[widest(value)]
    return Span(max(value._span.low, limits.low), min(value._span.high, limits.high))


def _recast(tensor: Tensor, kind: type[Tensor]) -> Tensor:
    made = wrap(None, kind)
    made._symbol = tensor._symbol
    return made


def as_number(tensor: Tensor, span: Span = spans.ANY) -> Number:
    made = cast(Number, _recast(tensor, Number))
    made._span = span
    return made


def derived(tensor: Tensor, span: Span, *operands: object) -> Number:
    """A result that is an integer in eager mode if the operands all are."""
    made = as_number(tensor, span)
    if tensor.dtype == dtypes.float64 and all(kinds_of(each) - {float} for each in operands):
        made._narrower = frozenset({int})
    return made


def as_kind(value: object, kind: type) -> Tensor:
    """An ordinary 0-D tensor."""
    return as_tensor(value, DTYPES[kind])


def as_tensor(value: Any, dtype: dtypes.DType) -> Tensor:
    if isinstance(value, Number):
        return converted(_recast(value, Tensor), dtype)
    return _C_ops.full((), value, dtype)


def to_integer(value: Number, rounding: Callable[[Tensor], Tensor] | None = None) -> Number:
    span = spans.rounded(span_of(value))
    if kind_of(value) is not float:
        return as_number(as_kind(value, int), span)
    real = as_kind(value, float)
    if not span.is_within(spans.INT64):
        check_fits(lambda: real, warns=False)
    return as_number(converted(rounding(real) if rounding else real, dtypes.int64), span)


def check_fits(real: Callable[[], Tensor], *, warns: bool) -> None:
    """`real` gives an integer's true value, as a float."""
    active_recorder().checks.add(
        lambda: ~(real().abs() < _ALMOST_2_TO_THE_63),
        "an integer of more than 64 bits",
        warns=warns,
    )


def check_finite(result: Tensor, what: str) -> None:
    """Python raises where a program gives infinity or NaN."""
    active_recorder().checks.add(
        lambda: ~_C_ops.isfinite(result), f"{what} without a finite result"
    )


def _require_integers(name: str, *values: object) -> None:
    if widest(*values) is float:
        raise TypeError(f"{name} takes integers, not floats")


def _shifted_one(value: object, places: Any) -> Any:
    _require_integers("a shift", value, places)
    return (
        _arithmetic("pow", 2, places, int, is_shift=True)
        if isinstance(places, Number)
        else 1 << places
    )


def _arithmetic(name: str, a: object, b: object, least: type, *, is_shift: bool = False) -> Number:
    apply, checks = getattr(operator, f"__{name}__"), active_recorder().checks
    kind, left, right = widest(a, b, least()), span_of(a), span_of(b)
    span = spans.OF_OPERATORS[name](left, right)
    if name == "pow" and kind is int and right.low < 0:
        if is_shift or (right.high > 0 and checks.are_possible):
            checks.add(lambda: as_kind(b, int) < 0, "a negative power of an integer")
            span = spans.OF_OPERATORS[name](left, Span(0, right.high))
        else:
            kind = float
    x, y = as_kind(a, kind), as_kind(b, kind)
    if name in ("truediv", "floordiv", "mod") and 0 in right:
        checks.add(lambda: y == 0, "a division by zero")
        if name == "floordiv" and kind is int:
            span = Span(min(left.low, -left.high), max(-left.low, left.high))
    result = apply(x, y)
    if kind is int and name in ("add", "sub", "mul", "pow") and not span.is_within(spans.INT64):
        # Sums and products of sizes overflow only in theory. Powers and running products do.
        has_grown = spans.INT64.high in left or spans.INT64.high in right
        warns = name == "pow" or (name == "mul" and has_grown)
        check_fits(lambda: apply(as_kind(a, float), as_kind(b, float)), warns=warns)
    if kind is float and name == "pow" and (left.low < 0 or not math.isfinite(span.high)):
        check_finite(result, "a power")
    return as_number(result, span) if name == "truediv" else derived(result, span, a, b)


def _operator(name: str, least: type, *, reflected: bool) -> Callable[[Number, Any], Any]:
    apply = getattr(operator, f"__{name}__")

    def method(self: Number, other: Any) -> Any:
        if is_number(other):
            a, b = (other, self) if reflected else (self, other)
            if name in spans.OF_OPERATORS:
                return _arithmetic(name, a, b, least)
            kind = widest(a, b)
            return as_number(apply(as_kind(a, kind), as_kind(b, kind)))
        if not isinstance(other, Tensor):
            if isinstance(other, int | float):  # Such as a member of an IntEnum.
                return method(self, int(other) if isinstance(other, int) else float(other))
            if name in ("eq", "ne") and hasattr(type(other), "__complex__"):
                what = f"comparing a number that depends on a tensor with a {type(other).__name__}"
                raise active_recorder().refuse(what, "convert that to a float")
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
