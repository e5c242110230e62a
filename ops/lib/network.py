"""What the rules of the neural-network ops share: precision, layouts and small formulas."""

from __future__ import annotations

from functools import wraps
from typing import Any, cast

from .. import dtypes
from ..dtypes import DType
from ..errors import NotStaticError, OpError
from ..generated import api as op
from ..meta import DYNAMIC, UNKNOWN
from ..registry import Rule
from ..value import Scalar, Value, constant
from .checks import require_choice
from .numbers import HALVES
from .sizes import as_tensor, is_static

_CHANNELS_LAST = ("NLC", "NWC", "NHWC", "NDHWC")
_CHANNELS_FIRST = ("NC", "NCL", "NCW", "NCHW", "NCDHW", "AnyLayout")


def in_float32(rule: Rule) -> Rule:
    """Make a kernel or a composite widen its half-precision args, and round its results once."""

    @wraps(rule)
    def wrapper(*args: Any, **named: Any) -> Any:
        half = args[0].dtype
        if half not in HALVES:
            return rule(*args, **named)
        results = rule(*(_recast(arg, half, dtypes.float32) for arg in args), **named)
        return _recast(results, dtypes.float32, half)

    return cast(Rule, wrapper)


def _recast(item: Any, old: DType, new: DType) -> Any:
    if type(item) in (list, tuple):
        return type(item)(_recast(part, old, new) for part in item)
    if not hasattr(item, "dtype") or item.dtype != old:
        return item
    return op.cast(item, new) if isinstance(item, Value) else item.astype(new)


def static(numbers: Any) -> tuple[int, ...]:
    """An `IntArray` as plain numbers."""
    if not is_static(numbers):
        raise NotStaticError("a size is only known at run time")
    return tuple(numbers)


def known(size: int) -> int:
    """A size attribute, as a type rule sees it, as a dimension."""
    return DYNAMIC if size is UNKNOWN else size


def has_channels_last(data_format: str) -> bool:
    require_choice("data_format", data_format, _CHANNELS_FIRST + _CHANNELS_LAST)
    return data_format in _CHANNELS_LAST


def channel_axis(x: Value, data_format: str) -> int:
    if x.ndim < 2:
        raise OpError(f"the input needs a batch axis and a channel axis, but has {x.ndim} axes")
    return x.ndim - 1 if has_channels_last(data_format) else 1


def to_channels_first(x: Value, data_format: str) -> Value:
    if channel_axis(x, data_format) == 1:
        return x
    return op.transpose(x, (0, x.ndim - 1, *range(1, x.ndim - 1)))


def from_channels_first(x: Value, data_format: str) -> Value:
    return x if channel_axis(x, data_format) == 1 else op.transpose(x, (0, *range(2, x.ndim), 1))


def along(vector: Value, axis: int, rank: int) -> Value:
    """Shaped so that its first axis broadcasts as `axis` of a tensor of `rank` dimensions."""
    added = tuple(range(vector.ndim, rank - axis))
    return op.unsqueeze(vector, added) if added else vector


def select(condition: Value, chosen: Scalar, otherwise: Scalar) -> Value:
    """`where`, with a number for one of the alternatives if need be."""
    dtype = next(side.dtype for side in (chosen, otherwise) if isinstance(side, Value))
    a, b = (s if isinstance(s, Value) else constant(s, dtype) for s in (chosen, otherwise))
    return op.where(condition, a, b)


def at_least(x: Value, bound: Scalar) -> Value:
    return op.maximum(x, as_tensor(bound, x.dtype))


def at_most(x: Value, bound: Scalar) -> Value:
    return op.minimum(x, as_tensor(bound, x.dtype))


def equals(x: Value, number: Scalar) -> Value:
    return op.equal(x, as_tensor(number, x.dtype))


def round_half_away(x: Value) -> Value:
    """As C's `round`. Adding a half first would be wrong just below a tie."""
    even = op.round(x)
    return op.where(equals(op.abs(x - even), 0.5), x + op.sign(x) * 0.5, even)


def largest_or_zero(x: Value) -> Value:
    """Of all elements, of which there may be none."""
    return op.max(op.pad(op.flatten(x, 0, -1), (0, 1)))


def true_positions(mask: Value) -> Value:
    """A vector of the flat positions where it is true."""
    return op.reshape(op.nonzero(op.flatten(mask, 0, -1)), (-1,))
