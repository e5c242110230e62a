"""Sorting, searching and selecting."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.tensor import Tensor, array_of, wrap
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import Name, Operand, Size, named_like, promoted
from ._marks import not_a_method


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
    return _C_ops.argsort(x, axis, descending, stable)[1]


def sort(
    x: Tensor, axis: int = -1, descending: bool = False, stable: bool = False, name: Name = None
) -> Tensor:
    return _C_ops.argsort(x, axis, descending, stable)[0]


def topk(
    x: Tensor,
    k: Size,
    axis: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    name: Name = None,
) -> tuple[Tensor, Tensor]:
    return _C_ops.topk(x, k, -1 if axis is None else axis, largest, sorted)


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


def masked_select(x: Tensor, mask: Tensor, name: Name = None) -> Tensor:
    return _C_ops.masked_select(x, mask)


@not_a_method
def searchsorted(
    sorted_sequence: Tensor,
    values: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.searchsorted(sorted_sequence, values, out_int32, right)


def bucketize(
    x: Tensor,
    sorted_sequence: Tensor,
    out_int32: bool = False,
    right: bool = False,
    name: Name = None,
) -> Tensor:
    return _C_ops.searchsorted(sorted_sequence, x, out_int32, right)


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
    """The distinct elements, always sorted, as in Paddle. It has no gradient, and is eager only."""
    values, *extras = np.unique(array_of(x, "unique()"), True, True, True, axis)
    asked = (return_index, return_inverse, return_counts)
    chosen = [wrap(e.ravel().astype(as_dtype(dtype))) for e, want in zip(extras, asked) if want]
    return (wrap(values), *chosen) if chosen else wrap(values)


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
