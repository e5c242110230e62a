"""Other readings of a tensor's memory. Strides are those of a row-major tensor of its shape."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from xdsl_pir.ops.errors import OpError

from .. import _C_ops
from ..core.dispatch import InPlaceError
from ..core.state import refuse_if_recording
from ..core.tensor import Tensor, share_storage
from ..framework.dtype import DTypeLike, as_dtype
from ._arguments import (
    Name,
    ShapeLike,
    listed,
    row_major_strides,
    spreading,
)


@spreading(1)
def view(x: Tensor, shape_or_dtype: ShapeLike | DTypeLike, name: Name = None) -> Tensor:
    """The same elements in another shape, or the same bits as another dtype."""
    if not isinstance(shape_or_dtype, str | np.dtype | type):
        return _C_ops.reshape(x, listed(shape_or_dtype))
    dtype = as_dtype(shape_or_dtype)
    return x if dtype == x.dtype else _C_ops.view_dtype(x, dtype)


def view_as(x: Tensor, other: Tensor, name: Name = None) -> Tensor:
    """The same elements in the shape of `other`."""
    return _C_ops.reshape(x, other.shape)


def as_strided(
    x: Tensor, shape: Sequence[int], stride: Sequence[int], offset: int = 0, name: Name = None
) -> Tensor:
    """A view with these sizes and strides, which count elements. `offset` counts bytes."""
    if x._family is not None and x._data is not None and not x._data.flags.c_contiguous:
        raise OpError("as_strided: x is a view in another order than row-major; clone() it first")
    return _C_ops.as_strided(x, shape, stride, offset)


def unfold(x: Tensor, axis: int, size: int, step: int, name: Name = None) -> Tensor:
    """A view of windows that start `step` apart. A new last axis runs through a window."""
    return _C_ops.tensor_unfold(x, axis, size, step)


def set_(
    x: Tensor,
    source: Tensor | None = None,
    shape: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
    offset: int = 0,
    name: Name = None,
) -> Tensor:
    """Makes `x` a view of the memory of `source`, or with none an empty tensor."""
    refuse_if_recording("x.set_()", "make a new tensor")
    if not x.stop_gradient:
        raise InPlaceError("set_: a tensor that needs a gradient cannot take other memory")
    found = _C_ops.empty([0], x.dtype) if source is None else source.detach()
    if shape is not None or stride is not None or offset:
        shape = found.shape if shape is None else shape
        found = as_strided(
            found, shape, row_major_strides(shape) if stride is None else stride, offset
        )
    sharers = x._storage._sharers or []
    sharers[:] = [each for each in sharers if each() is not x]
    x._data, x._family = found._data, None
    share_storage(x, found, is_view=False)
    return x


def resize_(x: Tensor, shape: Sequence[int], fill_zero: bool = False, name: Name = None) -> Tensor:
    """Keeps as many leading elements as this shape holds. Any new ones are zero."""
    if (missing := math.prod(shape) - x.size) <= 0:
        return set_(x, x, shape)
    return set_(x, _C_ops.concat([x.flatten(), _C_ops.full([missing], 0, x.dtype)], 0), shape)
