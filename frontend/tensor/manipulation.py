"""Functions that change a tensor's shape or dtype, or move its elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from .._conventions import check_name
from ..core.tensor import Tensor
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import (
    Axes,
    Name,
    ShapeLike,
    Size,
    axis_in,
    is_size,
    listed,
    scalar,
    spreading,
)
from ._marks import also_a_method, also_in_place_retyping, not_a_method


@also_in_place_retyping
def cast(x: Tensor, dtype: DTypeLike) -> Tensor:
    return _C_ops.cast(x, as_dtype(dtype))


@not_a_method
def shape(input: Tensor) -> Tensor:
    return _C_ops.shape64(input)


def rank(input: Tensor) -> Tensor:
    """The number of axes, as a tensor."""
    return scalar(input.ndim, dtypes.int32)


@spreading(1)
@also_in_place_retyping
@not_a_method  # `Members.reshape` takes the sizes in more ways.
def reshape(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    """A size of -1 is worked out, and 0 copies that of `x`."""
    return _C_ops.reshape(x, listed(shape))


@also_in_place_retyping
def transpose(
    x: Tensor,
    perm: Sequence[int] | int | None = None,
    *other: int | Name,
    name: Name = None,
    dim0: int | None = None,
    dim1: int | None = None,
) -> Tensor:
    """`perm` orders all axes. `transpose(x, a, b)` swaps two."""
    pair: list[Any] = [each for each in (perm, *other, dim0, dim1) if each is not None]
    if len(pair) == 2 and all(map(is_size, pair)):
        order, (a, b) = list(range(x.ndim)), (axis_in(each, x.ndim) for each in pair)
        order[a], order[b] = b, a
        return _C_ops.transpose(x, order)
    check_name("transpose", other[0] if len(other) == 1 else other or None)
    return _C_ops.transpose(x, listed(perm))


@spreading(1)
def permute(input: Tensor, dims: Sequence[int]) -> Tensor:
    """The axes in this order."""
    return _C_ops.transpose(input, listed(dims))


@also_in_place_retyping
def t(input: Tensor, name: Name = None) -> Tensor:
    """The transpose of a matrix. A vector stays as it is."""
    return _C_ops.transpose(input, (1, 0)) if input.ndim > 1 else input


def moveaxis(
    x: Tensor, source: int | Sequence[int], destination: int | Sequence[int], name: Name = None
) -> Tensor:
    """Moves some axes to new places. The others keep their order."""
    sources, places = ([axis_in(a, x.ndim) for a in listed(axes)] for axes in (source, destination))
    order = [axis for axis in range(x.ndim) if axis not in sources]
    for place, axis in sorted(zip(places, sources, strict=True)):
        order.insert(place, axis)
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
    """Splits one axis into several."""
    axis, sizes = axis_in(axis, x.ndim), x.shape
    return _C_ops.reshape(x, [*sizes[:axis], *shape, *sizes[axis + 1 :]])


@spreading(1)
def expand(x: Tensor, shape: ShapeLike, name: Name = None) -> Tensor:
    return _C_ops.expand(x, listed(shape))


def expand_as(x: Tensor, y: Tensor, name: Name = None) -> Tensor:
    return _C_ops.expand_as(x, y)


@also_a_method
def broadcast_tensors(input: Sequence[Tensor], name: Name = None) -> list[Tensor]:
    return _C_ops.broadcast_tensors(list(input))


@also_a_method
def broadcast_shape(x_shape: Sequence[int], y_shape: Sequence[int]) -> list[int]:
    """The shape to which two shapes broadcast."""
    return broadcast_shapes(x_shape, y_shape)


@also_a_method
def broadcast_shapes(*shapes: Sequence[int]) -> list[int]:
    """The shape to which all of these broadcast."""
    return list(np.broadcast_shapes(*map(tuple, shapes)))


def tile(x: Tensor, repeat_times: ShapeLike, name: Name = None) -> Tensor:
    return _C_ops.tile(x, listed(repeat_times))


def repeat_interleave(
    x: Tensor,
    repeats: Size,
    axis: int | None = None,
    name: Name = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeats each slice along an axis. `output_size`, if given, is the length that results."""
    if output_size is not None:
        repeated = repeat_interleave(x, repeats, axis)
        sizes = repeated.shape
        sizes[axis or 0] = output_size
        return _C_ops.reshape(repeated, sizes)
    x, axis = (flatten(x), 0) if axis is None else (x, axis)
    if isinstance(repeats, Tensor):
        each = _C_ops.expand(repeats, [x.shape[axis]])
        return _C_ops.repeat_interleave_with_tensor_index(x, each, axis)
    return _C_ops.repeat_interleave(x, repeats, axis)


def flip(x: Tensor, axis: int | Sequence[int], name: Name = None) -> Tensor:
    return _C_ops.flip(x, listed(axis))


def roll(x: Tensor, shifts: ShapeLike, axis: Axes = None, name: Name = None) -> Tensor:
    return _C_ops.roll(x, listed(shifts), listed(axis))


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


def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """A view of `length` slices along an axis, from `start` on."""
    start = start + input.shape[dim] if start < 0 else start
    return _C_ops.slice(input, (dim,), (start,), (start + length,))


def rot90(x: Tensor, k: int = 1, axes: Sequence[int] = (0, 1), name: Name = None) -> Tensor:
    """Turns `k` quarters, from the first of two axes towards the second."""
    for _ in range(k % 4):
        x = x.flip([axes[1]]).swapaxes(axes[0], axes[1])
    return x.clone()


def ravel(input: Tensor) -> Tensor:
    """All elements as a vector."""
    return _C_ops.reshape(input, (-1,))


@spreading(1)
def repeat(input: Tensor, repeats: ShapeLike) -> Tensor:
    """So many copies along each axis, as `tile` makes."""
    return tile(input, repeats)


def crop(
    x: Tensor, shape: ShapeLike | None = None, offsets: ShapeLike | None = None, name: Name = None
) -> Tensor:
    """A block of this shape that starts at `offsets`. A size of -1 takes the rest of its axis."""
    starts = [0] * x.ndim if offsets is None else list(listed(offsets))
    sizes = [-1] * x.ndim if shape is None else list(listed(shape))
    if not len(starts) == len(sizes) == x.ndim:
        raise OpError(f"crop: need a size and an offset for each axis of {x._meta}")
    ends = [
        start + size + (size == -1) * (length - start + 1)
        for start, size, length in zip(starts, sizes, x.shape)
    ]
    if any(isinstance(beyond := a > b, bool) and beyond for a, b in zip(ends, x.shape)):
        raise OpError(f"crop: a block that ends at {ends} does not lie in {x._meta}")
    return _C_ops.assign(_C_ops.slice(x, [*range(x.ndim)], starts, ends))


@not_a_method  # `Members.tolist` is the method.
def tolist(x: Tensor) -> Any:
    """The elements as nested lists of Python numbers."""
    return x.tolist()
