"""Sorting, searching and selecting."""

from __future__ import annotations

from collections.abc import Callable
from itertools import compress
from typing import Any, NamedTuple

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import Name, Operand, Size, common_dtype, converted, listed, named_like, promoted
from ._marks import not_a_method
from .in_place import changing


def _position_of(op: Callable[..., Tensor]):  # noqa: ANN202
    def function(
        x: Tensor,
        axis: int | None = None,
        keepdim: bool = False,
        dtype: DTypeLike = "int64",
        name: Name = None,
    ) -> Tensor:
        return op(x, 0 if axis is None else axis, keepdim, axis is None, as_dtype(dtype))

    return named_like(function, op)


argmax = _position_of(_C_ops.argmax)
argmin = _position_of(_C_ops.argmin)


def argsort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, name: Name = None
) -> Tensor:
    """The indices that put the elements in order along an axis."""
    return _C_ops.argsort(x, axis, descending, stable)[1]


def sort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, name: Name = None
) -> Tensor:
    """The elements in order along an axis."""
    return _C_ops.argsort(x, axis, descending, stable)[0]


class _Found(NamedTuple):
    values: Tensor
    indices: Tensor


def topk(
    x: Tensor,
    k: Size,
    axis: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    return _Found(*_C_ops.topk(x, k, -1 if axis is None else axis, largest, sorted))


def kthvalue(
    x: Tensor, k: int, axis: int | None = None, keepdim: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    return _C_ops.kthvalue(x, k, -1 if axis is None else axis, keepdim)


def nonzero(x: Tensor, as_tuple: bool = False) -> Any:
    found = _C_ops.nonzero(x)
    return tuple(_C_ops.unbind(found, 1)) if as_tuple else found


def where(
    condition: Tensor, x: Operand | None = None, y: Operand | None = None, name: Name = None
) -> Any:
    if x is None and y is None:
        return nonzero(condition, as_tuple=True)
    if x is None or y is None:
        raise OpError("where: give both x and y, or neither")
    return _C_ops.where(condition, *promoted(x, y))


def where_(condition: Tensor, x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    """`where`, written into `x`."""
    return _keep_where(x, condition, y)


@changing
def _keep_where(x: Tensor, condition: Tensor, y: Tensor) -> Tensor:
    return where(condition, x, y)


def argwhere(input: Tensor) -> Tensor:
    """A row of indices for each element that is not zero."""
    return _C_ops.nonzero(input)


def msort(input: Tensor) -> Tensor:
    """Sorts along the first axis."""
    return sort(input, 0)


def masked_select(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    return _C_ops.masked_select(x, mask)


@not_a_method
def searchsorted(
    sorted_sequence: Tensor,
    values: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
    *,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in the sequence, which `sorter` may first put in order."""
    if side not in (None, "right", None if right else "left"):
        raise OpError(f"searchsorted: side cannot be {side!r} with right={right}")
    if sorter is not None:
        sorted_sequence = _C_ops.take_along_axis(sorted_sequence, sorter, -1)
    common = common_dtype(sorted_sequence.dtype, values.dtype)
    both = converted(sorted_sequence, common), converted(values, common)
    return _C_ops.searchsorted(*both, out_int32, right or side == "right")


def bucketize(
    x: Tensor,
    sorted_sequence: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
) -> Tensor:
    """The bucket of each element, between the boundaries in a sorted vector."""
    return searchsorted(sorted_sequence, x, out_int32, right)


def unique(
    x: Tensor,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    sorted: bool = True,
    name: Name = None,
) -> Any:
    """The distinct elements, always sorted, as in Paddle. It has no gradient."""
    asked = (return_index, return_inverse, return_counts)
    values, *extras = _C_ops.unique(x, *asked, listed(axis), as_dtype(dtype), True)
    return (values, *compress(extras, asked)) if any(asked) else values


def unique_consecutive(
    x: Tensor,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    dtype: DTypeLike = "int64",
    name: Name = None,
) -> Any:
    """One of each run of equal elements or slices; the run of each input; the runs' lengths."""
    rows = x.detach().flatten() if axis is None else x.detach().moveaxis(axis, 0)
    differs = (rows != rows.roll(1, 0)).unsqueeze(-1).flatten(1).any(1)
    is_start = differs | (_C_ops.iota(rows.shape[0]) == 0)
    starts = nonzero(is_start)[:, 0]
    values = rows[starts] if axis is None else rows[starts].moveaxis(0, axis)
    extras = is_start.cumsum() - 1, starts.diff(append=_C_ops.numel(is_start)[None])
    asked = compress(extras, (return_inverse, return_counts))
    chosen = [converted(extra, as_dtype(dtype)) for extra in asked]
    return (values, *chosen) if chosen else values


def bincount(
    x: Tensor, weights: Tensor | None = None, minlength: int = 0, name: Name = None
) -> Tensor:
    if x.ndim != 1 or x.dtype not in dtypes.INTEGERS:
        raise OpError(f"bincount takes a vector of integers, not {x._meta}")
    length = _C_ops.concat([x + 1, _C_ops.full((1,), minlength, x.dtype)]).max()
    counts = _C_ops.full_like(x, 1, dtypes.int64) if weights is None else weights
    # A negative number is to be out of range, not to count from the end.
    places = _C_ops.where(x < 0, length.expand_as(x), x)
    return _C_ops.full([length], 0, counts.dtype).index_add(places, 0, counts)
