"""Functions that read or replace the elements that indices or masks select."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core.dispatch import write
from ..core.tensor import Tensor
from ._arguments import (
    Name,
    ShapeLike,
    Size,
    axis_in,
    converted,
    into,
    listed,
    scalar,
    tensor_of,
)
from ._marks import also_a_method, also_in_place


def gather(
    x: Tensor,
    index: Any,
    axis: Size | None = None,
    name: Name = None,
    out: Tensor | None = None,
    *,
    dim: int | None = None,
) -> Tensor:
    """Slices along an axis. With `dim`, or the axis before the index, elements, as in PyTorch."""
    if isinstance(index, int) or dim is not None:
        index, axis = _index_and_axis(index, axis if dim is None else dim)
        return into(out, take_along_axis(x, index, axis, broadcast=False))
    return into(out, _C_ops.gather(x, index, 0 if axis is None else axis))


def gather_nd(x: Tensor, index: Tensor, name: Name = None) -> Tensor:
    return _C_ops.gather_nd(x, index)


def _index_and_axis(first: Any, second: Any) -> tuple[Tensor, int]:
    """Paddle takes them in either order."""
    return (second, first) if isinstance(first, int) else (first, second)


def index_select(x: Tensor, index: Tensor, axis: int = 0, name: Name = None) -> Tensor:
    index, axis = _index_and_axis(index, axis)
    return _C_ops.index_select(x, index, axis)


def index_sample(x: Tensor, index: Tensor) -> Tensor:
    return _C_ops.index_sample(x, index)


@also_in_place
def index_add(
    x: Tensor, index: Tensor, axis: int, value: Tensor, alpha: float = 1, name: Name = None
) -> Tensor:
    index, axis = _index_and_axis(index, axis)
    if isinstance(alpha, Tensor) or alpha != 1:
        value = value * alpha
    return _C_ops.index_add(x, index, value, axis)


@also_in_place
def index_put(
    x: Tensor, indices: Sequence[Tensor], value: Tensor, accumulate: bool = False, name: Name = None
) -> Tensor:
    return _C_ops.index_put(x, list(indices), value, accumulate)


def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
    return _C_ops.scatter_nd_add(x, index, updates)


def scatter_nd(index: Tensor, updates: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """Zeros, with `updates` added at the coordinates in `index`."""
    return _C_ops.scatter_nd_add(_C_ops.full(listed(shape), 0, updates.dtype), index, updates)


def _across(arr: Tensor, indices: Tensor, axis: int) -> Tensor:
    """The indices, broadcast against `arr` on every other axis."""
    sizes = list(arr.shape)
    sizes[axis] = 1
    return (
        indices + _C_ops.full(sizes, 0, indices.dtype)
        if _stretches(arr, indices, axis)
        else indices
    )


def _stretches(arr: Tensor, indices: Tensor, axis: int) -> bool:
    pairs = enumerate(zip(arr._meta.shape, indices._meta.shape))
    return any(own != size for i, (size, own) in pairs if i != axis_in(axis, arr.ndim))


def take_along_axis(arr: Tensor, indices: Tensor, axis: int, broadcast: bool = True) -> Tensor:
    return _C_ops.take_along_axis(arr, _across(arr, indices, axis) if broadcast else indices, axis)


@also_in_place
def put_along_axis(
    arr: Tensor,
    indices: Tensor,
    values: float | Tensor,
    axis: int,
    reduce: str = "assign",
    include_self: bool = True,
    broadcast: bool = True,
) -> Tensor:
    indices, values = (
        _across(arr, indices, axis) if broadcast else indices,
        tensor_of(values, arr.dtype),
    )
    if broadcast or not values.ndim:
        values = _C_ops.expand_as(values, indices)
    elif values._meta.shape != indices._meta.shape:  # There may be more values than places.
        values = _C_ops.slice(values, [*range(values.ndim)], [0] * values.ndim, indices.shape)
    return _C_ops.put_along_axis(arr, indices, values, axis, reduce, include_self)


@also_in_place
def masked_fill(x: Tensor, mask: Tensor, value: float | Tensor, name: Name = None) -> Tensor:
    return _C_ops.masked_fill(x, converted(mask, dtypes.bool_), tensor_of(value, x.dtype))


def take(x: Tensor, index: Tensor, mode: str = "raise", name: Name = None) -> Tensor:
    """Elements by their positions in the flattened tensor."""
    if mode not in ("raise", "wrap", "clip"):
        raise OpError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode != "raise":
        index = index % x.size if mode == "wrap" else index.clip(0, x.size - 1)
    return x.flatten()[index]


@also_in_place
def scatter(
    x: Tensor,
    index: Any = None,
    updates: Any = None,
    overwrite: Any = True,
    name: Name = None,
    out: Tensor | None = None,
    *,
    dim: int | None = None,
    src: Tensor | None = None,
    value: float | None = None,
    reduce: str | None = None,
) -> Tensor:
    """Replaces or sums rows. `scatter(x, dim, index, src)` writes elements, as in PyTorch."""
    if dim is None and not isinstance(index, int):
        return into(out, _C_ops.scatter(x, index, updates, overwrite))
    by_position = (index, updates, None if overwrite is True else overwrite)
    given: list[Any] = [each for each in (dim, *by_position, src, value) if each is not None]
    if len(given) != 3:
        raise OpError("scatter: with an axis, give the axis, an index, and src or value")
    axis, places, values = given
    return into(out, put_along_axis(x, places, values, axis, reduce or "assign", broadcast=False))


@also_in_place
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """Adds each element of `src` at the place along `dim` that `index` gives."""
    return scatter_reduce(input, dim, index, src, "sum")


def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """As `scatter_add`, by sum, prod, mean, amax or amin."""
    reduce = {"sum": "add", "prod": "multiply"}.get(reduce, reduce)
    return put_along_axis(input, index, src, dim, reduce, include_self, broadcast=False)


@also_in_place
def index_fill(
    x: Tensor, index: Tensor, axis: int, value: float | Tensor, name: Name = None
) -> Tensor:
    """Sets the slices at these positions along an axis to one number."""
    index, axis = _index_and_axis(index, axis)
    axis = axis_in(axis, x.ndim)
    is_chosen = _C_ops.full([x.shape[axis]], False, dtypes.bool_)
    is_chosen[index] = True
    mask = is_chosen.reshape([-1, *[1] * (x.ndim - axis - 1)])
    return _C_ops.where(mask, tensor_of(value, x.dtype), x)


@also_in_place
def masked_scatter(x: Tensor, mask: Tensor, value: Tensor, name: Name = None) -> Tensor:
    """Replaces the elements where `mask` holds by those of `value`, in order."""
    chosen = _C_ops.expand_as(mask, x).flatten()
    # Place 0 is a stand-in, which the elements that stay read.
    supply = _C_ops.concat([_C_ops.full([1], 0, value.dtype), value.flatten()], 0)
    places = _C_ops.checked_index(chosen.cumsum() * chosen, supply.shape[0], "a masked element")
    return _C_ops.where(chosen, supply[places], x.flatten()).reshape(x.shape)


def slice_scatter(
    x: Tensor,
    value: Tensor,
    axes: Sequence[int],
    starts: Sequence[Size],
    ends: Sequence[Size],
    strides: Sequence[Size],
    name: Name = None,
) -> Tensor:
    """A copy in which `value` replaces a strided slice."""
    value = converted(value, x.dtype)
    return _C_ops.set_value_with_tensor(x, value, starts, ends, strides, axes)


def select_scatter(x: Tensor, values: Tensor, axis: int, index: int, name: Name = None) -> Tensor:
    """A copy in which `values` replaces the slice at one position of an axis."""
    copy = _C_ops.assign(x)
    copy[*(slice(None),) * axis_in(axis, x.ndim), index] = converted(values, x.dtype)
    return copy


@also_in_place
def fill_diagonal_tensor(
    x: Tensor, y: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1, name: Name = None
) -> Tensor:
    """A copy in which `y` replaces a diagonal."""
    places = _C_ops.diagonal(_places_in(x), offset, dim1, dim2)
    values = _C_ops.expand_as(converted(y, x.dtype), places)
    return _C_ops.scatter(x.flatten(), places.flatten(), values.flatten(), True).reshape(x.shape)


def _places_in(x: Tensor) -> Tensor:
    return _C_ops.iota(x.size).reshape(x.shape)


def diagonal_scatter(
    x: Tensor, y: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    """A copy in which `y` replaces a diagonal."""
    return fill_diagonal_tensor(x, y, offset, axis1, axis2)


def fill_diagonal_(
    x: Tensor, value: float, offset: int = 0, wrap: bool = False, name: Name = None
) -> Tensor:
    """Sets the diagonal. With `wrap`, that of a tall matrix starts anew after a row's gap."""
    if x.ndim < 2 or (x.ndim > 2 and len(set(x._meta.shape) - {DYNAMIC}) > 1):
        raise OpError(f"fill_diagonal_ takes a matrix, or axes of one size, not {x._meta}")
    *others, last = _C_ops.meshgrid([_C_ops.iota(size) for size in x.shape])
    first = others[0] % (x.shape[1] + 1) if wrap and x.ndim == 2 else others[0]
    is_on = (last == first + offset) & (first < x.shape[-1])
    for other in others[1:]:
        is_on = is_on & (other == first)
    return write(x, masked_fill(x, is_on, value), "fill_diagonal_")


@also_a_method
def multiplex(inputs: Sequence[Tensor], index: Tensor, name: Name = None) -> Tensor:
    """Takes each row from the input that `index` names for it."""
    chosen = index.flatten().astype("int64")
    return _C_ops.stack(list(inputs))[chosen, _C_ops.iota(chosen.shape[0])]


def combinations(
    x: Tensor, r: int = 2, with_replacement: bool = False, name: Name = None
) -> Tensor:
    """A row for each choice of `r` of a vector's elements."""
    if x.ndim != 1 or r < 0:
        raise OpError(f"combinations takes a vector and a count, not {x._meta} and {r}")
    choose = itertools.combinations_with_replacement if with_replacement else itertools.combinations
    choices = np.array(list(choose(range(len(x)), r)), np.int64)
    return x[tensor_of(choices.reshape(-1, r) if r else choices.ravel())]


def shard_index(
    input: Tensor, index_num: int, nshards: int, shard_id: int, ignore_value: int = -1
) -> Tensor:
    """Each index relative to the start of this shard, or `ignore_value` if it lies in another."""
    if not 0 <= shard_id < nshards:
        raise OpError(f"shard_index: there is no shard {shard_id} of {nshards}")
    index, size = _C_ops.checked_index(input, index_num, "an index"), -(-index_num // nshards)
    found = _C_ops.where(index // size == shard_id, index % size, scalar(ignore_value, index.dtype))
    return converted(found, input.dtype)
