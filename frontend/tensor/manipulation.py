"""Functions that change a tensor's shape or dtype, or move its elements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._conventions import check_name
from ..core.dispatch import call
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import (
    Axes,
    Name,
    ShapeLike,
    Size,
    axis_in,
    converted,
    into,
    listed,
    scalar,
    spreading,
    tensor_of,
)
from ._marks import also_in_place, also_in_place_retyping, not_a_method


@also_in_place_retyping
def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    return _C_ops.cast(x, as_dtype(dtype))


@not_a_method
def shape(input: Tensor) -> Tensor:
    return _C_ops.shape64(input)


def rank(input: Tensor) -> Tensor:
    return scalar(input.ndim, dtypes.int32)


@spreading(1)
@also_in_place_retyping
@not_a_method  # `Members.reshape` takes the sizes in more ways.
def reshape(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """A size of -1 is worked out, and 0 copies that of `x`."""
    return _C_ops.reshape(x, listed(shape))


@also_in_place_retyping
def transpose(
    x: Tensor, perm: Sequence[int] | int, *other: int | Name, name: Name = None
) -> Tensor:
    """`perm` orders all axes. `transpose(x, a, b)` swaps two."""
    if len(other) == 1 and isinstance(perm, int) and isinstance(other[0], int):
        return swapaxes(x, perm, other[0])
    check_name("transpose", other[0] if len(other) == 1 else other or None)
    return _C_ops.transpose(x, listed(perm))


def t(input: Tensor, name: Name = None) -> Tensor:
    return _C_ops.transpose(input, (1, 0)) if input.ndim > 1 else input


def moveaxis(
    x: Tensor, source: int | Sequence[int], destination: int | Sequence[int], name: Name = None
) -> Tensor:
    sources, places = ([axis_in(a, x.ndim) for a in listed(axes)] for axes in (source, destination))
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
    return _C_ops.transpose(x, order)


def swapaxes(x: Tensor, axis0: int, axis1: int) -> Tensor:
    order, a, b = list(range(x.ndim)), axis_in(axis0, x.ndim), axis_in(axis1, x.ndim)
    order[a], order[b] = b, a
    return _C_ops.transpose(x, order)


@also_in_place_retyping
def squeeze(x: Tensor, axis: Axes = None, name: Name = None) -> Tensor:
    return _C_ops.squeeze(x, listed(axis))


@also_in_place_retyping
def unsqueeze(x: Tensor, axis: Axes, name: Name = None) -> Tensor:
    return _C_ops.unsqueeze(x, listed(axis))


@also_in_place_retyping
def flatten(x: Tensor, start_axis: int = 0, stop_axis: int = -1, name: Name = None) -> Tensor:
    return _C_ops.flatten(x, start_axis, stop_axis)


def unflatten(x: Tensor, axis: int, shape: Sequence[Size], name: Name = None) -> Tensor:
    axis, sizes = axis_in(axis, x.ndim), x.shape
    return _C_ops.reshape(x, [*sizes[:axis], *shape, *sizes[axis + 1 :]])


@spreading(1)
def expand(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    return _C_ops.expand(x, listed(shape))


broadcast_to = expand


def expand_as(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return _C_ops.expand_as(x, y)


def broadcast_tensors(input: Sequence[Tensor], name: Name = None) -> list[Tensor]:
    return _C_ops.broadcast_tensors(list(input))


def broadcast_shape(x_shape: Sequence[int], y_shape: Sequence[int]) -> list[int]:
    return list(np.broadcast_shapes(tuple(x_shape), tuple(y_shape)))


def tile(x: Tensor, repeat_times: ShapeLike, name: Name = None) -> Tensor:
    return _C_ops.tile(x, listed(repeat_times))


def repeat_interleave(
    x: Tensor, repeats: Size, axis: int | None = None, name: Name = None
) -> Tensor:
    x, axis = (flatten(x), 0) if axis is None else (x, axis)
    if isinstance(repeats, Tensor):
        each = _C_ops.expand(repeats, [x.shape[axis]])
        return _C_ops.repeat_interleave_with_tensor_index(x, each, axis)
    return _C_ops.repeat_interleave(x, repeats, axis)


def flip(x: Tensor, axis: int | Sequence[int], name: Name = None) -> Tensor:
    return _C_ops.flip(x, listed(axis))


def roll(x: Tensor, shifts: ShapeLike, axis: Axes = None, name: Name = None) -> Tensor:
    return _C_ops.roll(x, listed(shifts), listed(axis))


def _joinable(tensors: Iterable[Size]) -> list[Tensor]:
    """A tensor's size is a number in eager mode and may be a tensor in a program: both join."""
    return [tensor_of(tensor) for tensor in tensors]


def concat(x: Sequence[Tensor], axis: Size = 0, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and x._is_list:
        return call("array_to_tensor", x, axis, False)[0]
    return _C_ops.concat(_joinable(x), axis)


def stack(x: Sequence[Tensor], axis: int = 0, name: Name = None) -> Tensor:
    if isinstance(x, Tensor) and x._is_list:
        return call("array_to_tensor", x, axis, True)[0]
    return _C_ops.stack(_joinable(x), axis)


def hstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    parts = [part if part.ndim else unsqueeze(part, 0) for part in x]
    return _C_ops.concat(parts, 0 if parts[0].ndim == 1 else 1)


def vstack(x: Sequence[Tensor], name: Name = None) -> Tensor:
    return _C_ops.concat([part if part.ndim > 1 else reshape(part, (1, -1)) for part in x], 0)


def split(
    x: Tensor, num_or_sections: int | Sequence[Size], axis: Size = 0, name: Name = None
) -> list[Tensor]:
    if isinstance(num_or_sections, int | np.integer):
        return _C_ops.split_with_num(x, num_or_sections, axis)
    return _C_ops.split(x, listed(num_or_sections), axis)


def chunk(x: Tensor, chunks: int, axis: Size = 0, name: Name = None) -> list[Tensor]:
    return _C_ops.split_with_num(x, chunks, axis)


def unbind(input: Tensor, axis: int = 0) -> list[Tensor]:
    return _C_ops.unbind(input, axis)


def unstack(x: Tensor, axis: int = 0, num: int | None = None) -> list[Tensor]:
    return _C_ops.unstack(x, axis, num or 0)


def slice(input: Tensor, axes: Sequence[int], starts: ShapeLike, ends: ShapeLike) -> Tensor:
    return _C_ops.slice(input, axes, listed(starts), listed(ends))


def strided_slice(
    x: Tensor,
    axes: Sequence[int],
    starts: ShapeLike,
    ends: ShapeLike,
    strides: ShapeLike,
    name: Name = None,
) -> Tensor:
    return _C_ops.strided_slice(x, axes, listed(starts), listed(ends), listed(strides))


def diagonal(
    x: Tensor, offset: int = 0, axis1: int = 0, axis2: int = 1, name: Name = None
) -> Tensor:
    return _C_ops.diagonal(x, offset, axis1, axis2)


def gather(
    x: Tensor, index: Any, axis: Size | None = None, name: Name = None, out: Tensor | None = None
) -> Tensor:
    """Slices along an axis. With the axis before the index, single elements, as in PyTorch."""
    if isinstance(index, int):
        return into(out, take_along_axis(x, *_index_and_axis(index, axis), broadcast=False))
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


@also_in_place
def scatter(
    x: Tensor,
    index: Tensor,
    updates: Tensor,
    overwrite: bool = True,
    name: Name = None,
    out: Tensor | None = None,
) -> Tensor:
    if isinstance(index, int):
        raise OpError("xdsl_pir lacks scatter(x, dim, index, src); use put_along_axis")
    return into(out, _C_ops.scatter(x, index, updates, overwrite))


def scatter_nd_add(x: Tensor, index: Tensor, updates: Tensor, name: Name = None) -> Tensor:
    return _C_ops.scatter_nd_add(x, index, updates)


@not_a_method
def scatter_nd(index: Tensor, updates: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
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
    return _C_ops.put_along_axis(arr, indices, values, axis, reduce, include_self)


@also_in_place
def masked_fill(x: Tensor, mask: Tensor, value: float | Tensor, name: Name = None) -> Tensor:
    return _C_ops.masked_fill(x, converted(mask, dtypes.bool_), tensor_of(value, x.dtype))


def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    start = start + input.shape[dim] if start < 0 else start
    return _C_ops.slice(input, (dim,), (start,), (start + length,))


def take(x: Tensor, index: Tensor, mode: str = "raise", name: Name = None) -> Tensor:
    """Elements by their positions in the flattened tensor."""
    if mode not in ("raise", "wrap", "clip"):
        raise OpError(f"mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode != "raise":
        index = index % x.size if mode == "wrap" else index.clip(0, x.size - 1)
    return x.flatten()[index]


def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = (0, 1), name: Name = None) -> Tensor:
    for _ in range(k % 4):
        x = x.flip([axes[1]]).swapaxes(axes[0], axes[1])
    return x.clone()
