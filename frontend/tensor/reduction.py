"""Reductions, statistics and running totals."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import (
    Axes,
    Name,
    axis_in,
    converted,
    inexact,
    into,
    listed,
    named_like,
    scalar,
    tensor_of,
)
from ._marks import also_in_place
from .manipulation import moveaxis


def _reduction(op: Callable[..., Tensor]):  # noqa: ANN202
    def function(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
        return op(x, listed(axis), keepdim)

    return named_like(function, op)


all = _reduction(_C_ops.all)
amax = _reduction(_C_ops.amax)
amin = _reduction(_C_ops.amin)
any = _reduction(_C_ops.any)
logsumexp = _reduction(_C_ops.logsumexp)
max = _reduction(_C_ops.max)
mean = _reduction(_C_ops.mean)
min = _reduction(_C_ops.min)


def sum(
    x: Tensor,
    axis: Axes = None,
    dtype: DTypeLike | bool = None,
    keepdim: Any = False,
    name: Name = None,
) -> Tensor:
    if isinstance(dtype, bool):  # Paddle takes `dtype` and `keepdim` in either order.
        dtype, keepdim = None if keepdim is False else keepdim, dtype
    return _C_ops.sum(x, listed(axis), None if dtype is None else as_dtype(dtype), keepdim)


def prod(
    x: Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    dtype: DTypeLike = None,
    out: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    return into(out, _C_ops.prod(converted(x, as_dtype(dtype, x.dtype)), listed(axis), keepdim))


def nansum(
    x: Tensor, axis: Axes = None, dtype: DTypeLike = None, keepdim: bool = False, name: Name = None
) -> Tensor:
    return sum(_C_ops.where(_C_ops.isnan(x), scalar(0, x.dtype), x), axis, dtype, keepdim)


def nanmean(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return nansum(x, axis, None, keepdim) / sum(~_C_ops.isnan(x), axis, None, keepdim)


def count_nonzero(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    return sum(converted(x, dtypes.bool_), axis, None, keepdim)


def var(
    x: Tensor, axis: Axes = None, unbiased: bool = True, keepdim: bool = False, name: Name = None
) -> Tensor:
    squares = sum(_C_ops.square(x - mean(x, axis, True)), axis, None, keepdim)
    count = _C_ops.numel(x) // _C_ops.clip(_C_ops.numel(squares), 1, 2**62)
    return squares / (count - 1 if unbiased else count)


def std(
    x: Tensor, axis: Axes = None, unbiased: bool = True, keepdim: bool = False, name: Name = None
) -> Tensor:
    return _C_ops.sqrt(var(x, axis, unbiased, keepdim))


def median(
    x: Tensor, axis: int | None = None, keepdim: bool = False, mode: str = "avg", name: Name = None
) -> Any:
    """The middle element, or NaN if any element is.

    Of two in the middle, "avg" gives the mean and "min" the lower. Along an axis, "min" gives the
    element's index too.
    """
    if mode not in ("avg", "min"):
        raise OpError(f"median: mode must be 'avg' or 'min', not {mode!r}")
    rank, x = x.ndim, inexact(x) if mode == "avg" else x
    along = 0 if axis is None else axis_in(axis, rank)
    ordered, places = _C_ops.argsort(_flat(x) if axis is None else x, along, False, True)
    count, before = ordered.shape[along], (slice(None),) * along
    low, high, last = (ordered[*before, i] for i in ((count - 1) // 2, count // 2, -1))
    has_nan = last != last  # NaN sorts last.

    def shaped(found: Tensor) -> Tensor:
        if not keepdim:
            return found
        return found.reshape([1] * rank) if axis is None else found.unsqueeze(along)

    middle = shaped(_C_ops.where(has_nan, last, low / 2 + high / 2 if mode == "avg" else low))
    if mode == "avg" or axis is None:
        return middle
    first_nan = (x != x).astype("int32").argmax(along)
    return middle, shaped(_C_ops.where(has_nan, first_nan, places[*before, (count - 1) // 2]))


def _flat(x: Tensor) -> Tensor:
    return _C_ops.reshape(x, (-1,))


@also_in_place
def cumsum(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    own = x.dtype if x.dtype in dtypes.DIFFERENTIABLE else dtypes.int64
    x = converted(x, as_dtype(dtype, own))
    return _C_ops.cumsum(_flat(x), 0) if axis is None else _C_ops.cumsum(x, axis)


@also_in_place
def cumprod(
    x: Tensor, dim: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    x = converted(x, as_dtype(dtype, x.dtype))
    return _C_ops.cumprod(_flat(x) if dim is None else x, dim or 0)


def cummax(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _C_ops.cummax(_flat(x) if axis is None else x, axis or 0, as_dtype(dtype))


def cummin(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _C_ops.cummin(_flat(x) if axis is None else x, axis or 0, as_dtype(dtype))


def diff(
    x: Tensor,
    n: int = 1,
    axis: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    x = _C_ops.concat([part for part in (prepend, x, append) if part is not None], axis)
    before = (slice(None),) * axis_in(axis, x.ndim)
    for _ in range(n):
        later, earlier = x[*before, 1:], x[*before, :-1]
        x = later != earlier if x.dtype == dtypes.bool_ else later - earlier
    return x


def logcumsumexp(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    return _C_ops.logcumsumexp(converted(x, as_dtype(dtype, x.dtype)), axis or 0, axis is None)


def quantile(
    x: Tensor,
    q: float | Sequence[float] | Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    interpolation: str = "linear",
    name: Name = None,
) -> Tensor:
    if interpolation not in ("linear", "lower", "higher", "nearest", "midpoint"):
        raise OpError(f"there is no interpolation {interpolation!r}")
    if not isinstance(q, Tensor) and not builtins.all(0 <= each <= 1 for each in listed(q)):
        raise OpError(f"q must be from 0 to 1, not {q}")
    axes = [axis_in(each, x.ndim) for each in listed(axis)] or list(range(x.ndim))
    ordered = moveaxis(x, axes, list(range(len(axes)))).flatten(0, len(axes) - 1).sort(0)
    place = tensor_of(q, dtypes.float64) * (ordered.shape[0] - 1)
    place = place.reshape([]) if place.shape == [1] else place
    share = {
        "linear": place.frac(),
        "lower": place * 0,
        "higher": place.ceil() - place.floor(),
        "nearest": place.round() - place.floor(),
        "midpoint": place * 0 + 0.5,
    }[interpolation]
    low, high = (ordered[end.astype("int64")] for end in (place.floor(), place.ceil()))
    found = low.lerp(high, share.reshape([*share.shape, *[1] * (ordered.ndim - 1)]))
    found = _C_ops.where(ordered[-1].isnan(), ordered[-1], found)
    return found.unsqueeze([place.ndim + each for each in sorted(axes)]) if keepdim else found
