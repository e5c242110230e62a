"""Reductions and running totals."""

from __future__ import annotations

from collections.abc import Callable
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
    into,
    listed,
    named_like,
    scalar,
)
from ._marks import also_in_place_retyping
from .manipulation import ravel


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
min = _reduction(_C_ops.min)


def mean(
    x: Tensor,
    axis: Axes = None,
    keepdim: bool = False,
    name: Name = None,
    *,
    dtype: DTypeLike = None,
) -> Tensor:
    return _C_ops.mean(x if dtype is None else converted(x, as_dtype(dtype)), listed(axis), keepdim)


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
    """The sum of the elements that are not NaN."""
    return sum(_C_ops.where(_C_ops.isnan(x), scalar(0, x.dtype), x), axis, dtype, keepdim)


def nanmean(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    """The mean of the elements that are not NaN."""
    return nansum(x, axis, None, keepdim) / sum(~_C_ops.isnan(x), axis, None, keepdim)


def count_nonzero(x: Tensor, axis: Axes = None, keepdim: bool = False, name: Name = None) -> Tensor:
    """How many elements are not zero."""
    return sum(converted(x, dtypes.bool_), axis, None, keepdim)


@also_in_place_retyping
def cumsum(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    own = x.dtype if x.dtype in dtypes.DIFFERENTIABLE else dtypes.int64
    x = converted(x, as_dtype(dtype, own))
    return _C_ops.cumsum(ravel(x), 0) if axis is None else _C_ops.cumsum(x, axis)


@also_in_place_retyping
def cumprod(
    x: Tensor, dim: int | None = None, dtype: DTypeLike = None, name: Name = None
) -> Tensor:
    x = converted(x, as_dtype(dtype, x.dtype))
    return _C_ops.cumprod(ravel(x) if dim is None else x, dim or 0)


def cummax(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _C_ops.cummax(ravel(x) if axis is None else x, axis or 0, as_dtype(dtype))


def cummin(
    x: Tensor, axis: int | None = None, dtype: DTypeLike = "int64", name: Name = None
) -> tuple[Tensor, Tensor]:
    return _C_ops.cummin(ravel(x) if axis is None else x, axis or 0, as_dtype(dtype))


def diff(
    x: Tensor,
    n: int = 1,
    axis: int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    name: Name = None,
) -> Tensor:
    """The differences of neighbours along an axis, taken `n` times."""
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


def reduce_as(x: Tensor, target: Tensor, name: Name = None) -> Tensor:
    return _C_ops.reduce_as(x, target)


def _trapezoids(y: Tensor, x: Tensor | None, dx: float | Tensor | None, axis: int) -> Tensor:
    """The area over each interval."""
    if x is not None and dx is not None:
        raise OpError("give the positions x or their spacing dx, not both")
    axis = axis_in(axis, y.ndim)
    if x is not None:
        dx = (
            diff(x.reshape([-1, *[1] * (y.ndim - axis - 1)]), 1, 0)
            if x.ndim == 1
            else diff(x, 1, axis)
        )
    before = (slice(None),) * axis
    return (y[*before, 1:] + y[*before, :-1]) * (1 if dx is None else dx) / 2


def trapezoid(
    y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None
) -> Tensor:
    """The integral by the trapezoid rule, of samples at `x`, or `dx` apart."""
    return sum(_trapezoids(y, x, dx, axis), axis)


def cumulative_trapezoid(
    y: Tensor, x: Tensor | None = None, dx: float | None = None, axis: int = -1, name: Name = None
) -> Tensor:
    """As `trapezoid`, up to each sample after the first."""
    return cumsum(_trapezoids(y, x, dx, axis), axis)
