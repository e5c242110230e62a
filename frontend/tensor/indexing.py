"""`x[index]` and `x[index] = value`.

Integers, slices and None apply first, and give a view. Index arrays then pick from that view.
"""

from __future__ import annotations

import operator
from collections.abc import Collection
from typing import Any, SupportsIndex

import numpy as np

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.errors import PirError
from xdsl_pir.ops.meta import DYNAMIC

from .. import _C_ops
from ..core.state import state
from ..core.tensor import Tensor
from ._arguments import Size, converted, scalar, tensor_of
from .manipulation import moveaxis

_END = 2**63 - 1


class IndexingError(PirError, IndexError):
    pass


def _number(given: SupportsIndex) -> Size:
    """An integer, which stays a tensor while a program is recorded."""
    if isinstance(given, Tensor) and state.recorder is not None and given.dtype in dtypes.INTEGERS:
        return converted(_C_ops.reshape(given, ()) if given.ndim else given, dtypes.int64)
    return max(-_END, min(operator.index(given), _END))


def _choose(condition: bool | Tensor, if_true: Size, if_false: Size) -> Size:
    if not isinstance(condition, Tensor):
        return if_true if condition else if_false
    return _C_ops.where(condition, *(tensor_of(x, dtypes.int64) for x in (if_true, if_false)))


def _normalized(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, slice):
        return item
    if isinstance(item, int | np.integer) and not isinstance(item, bool):
        return _number(item)
    if isinstance(item, list | tuple | range) and not len(item):
        return tensor_of(item, dtypes.int64)
    if isinstance(item, Tensor | list | tuple | range | np.ndarray | bool | np.bool_):
        array = tensor_of(item)
        if array.dtype == dtypes.bool_:
            return array
        if array.dtype in dtypes.INTEGERS:
            return converted(array, dtypes.int64) if array.ndim else _number(array)
    found = item._meta if isinstance(item, Tensor) else type(item).__name__
    raise IndexingError(
        f"an index is made of integers, slices, None, ... and masks, not of {found}"
    )


def _axes_taken(item: object) -> int:
    if isinstance(item, Tensor) and item.dtype == dtypes.bool_:
        return item.ndim
    return 0 if item is None or item is ... else 1


class _Index:
    def __init__(self, x: Tensor, index: Any) -> None:
        self.axes: list[int] = []
        self.starts: list[Size] = []
        self.ends: list[Size] = []
        self.steps: list[Size] = []
        self.dropped: list[int] = []
        self.added: list[int] = []
        """Where None stands, among the axes of `x` and the other Nones."""
        self.arrays: dict[int, Tensor] = {}
        """By axis of the view."""
        self.new_axes: list[int] = []
        """Where None stands in the view."""
        self.sizes = x._meta.shape
        items = [_normalized(item) for item in (index if isinstance(index, tuple) else (index,))]
        spare = len(self.sizes) - sum(map(_axes_taken, items))
        if spare < 0:
            raise IndexingError(f"too many indices for a tensor of {x._meta}")
        if sum(item is ... for item in items) > 1:
            raise IndexingError("an index may have only one ellipsis")
        axis = 0
        for item in items:
            self._add(item, axis)
            axis += spare if item is ... else _axes_taken(item)

    def _add(self, item: Any, axis: int) -> None:
        in_view = axis + len(self.added) - len(self.dropped)
        if isinstance(item, slice):
            self._add_slice(item, axis)
        elif item is None or (isinstance(item, Tensor) and not _axes_taken(item)):
            self.added.append(axis + len(self.added))
            self.new_axes.append(in_view)
            if item is not None:
                self.arrays[in_view] = _C_ops.nonzero(_C_ops.reshape(item, (1,)))[:, 0]
        elif isinstance(item, Tensor) and item.dtype == dtypes.bool_:
            for own, size in zip(item._meta.shape, self.sizes[axis:]):
                if own != size and DYNAMIC not in (own, size):
                    raise IndexingError(
                        f"a mask of {item._meta} does not fit {list(self.sizes)} at axis {axis}"
                    )
            self.arrays.update(enumerate(_C_ops.unbind(_C_ops.nonzero(item), 1), in_view))
        elif isinstance(item, Tensor) and item.ndim:
            self.arrays[in_view] = item
        elif item is not ...:
            size = self.sizes[axis]
            if isinstance(item, int) and size != DYNAMIC and not -size <= item < size:
                raise IndexingError(f"index {item} is out of range for axis {axis} of size {size}")
            self._add_range(axis, item, _choose(item == -1, _END, item + 1), 1)
            self.dropped.append(axis)

    def _add_slice(self, item: slice, axis: int) -> None:
        if item.start is None and item.stop is None and item.step is None:
            return
        step = 1 if item.step is None else _number(item.step)
        start = _choose(step > 0, 0, _END) if item.start is None else _number(item.start)
        end = _choose(step > 0, _END, -_END) if item.stop is None else _number(item.stop)
        self._add_range(axis, start, end, step)

    def _add_range(self, axis: int, start: Size, end: Size, step: Size) -> None:
        self.axes.append(axis)
        self.starts.append(start)
        self.ends.append(end)
        self.steps.append(step)

    def view(self, x: Tensor) -> Tensor:
        if any(isinstance(step, Tensor) or step != 1 for step in self.steps):
            x = _C_ops.strided_slice(x, self.axes, self.starts, self.ends, self.steps)
            if count := len(self.dropped):
                x = _C_ops.slice(x, self.dropped, [0] * count, [1] * count, (), self.dropped)
        elif self.axes:
            x = _C_ops.slice(x, self.axes, self.starts, self.ends, (), self.dropped)
        return _C_ops.unsqueeze(x, self.new_axes) if self.new_axes else x

    def picked_at(self) -> int:
        """Where the index arrays' own axes go: in their place if they are adjacent, else first."""
        axes = list(self.arrays)
        return axes[0] if axes[-1] - axes[0] == len(axes) - 1 else 0


def _moved(x: Tensor, sources: Collection[int], places: Collection[int]) -> Tensor:
    return x if list(sources) == list(places) else moveaxis(x, list(sources), list(places))


def get_item(x: Tensor, index: Any) -> Tensor:
    parsed = _Index(x, index)
    view = parsed.view(x)
    if not parsed.arrays:
        return _C_ops.reshape_as(x, x) if view is x else view
    arrays = list(parsed.arrays.values())
    coordinates = _C_ops.stack(_C_ops.broadcast_tensors(arrays) if arrays[1:] else arrays, -1)
    picked = _C_ops.gather_nd(_moved(view, parsed.arrays, range(len(arrays))), coordinates)
    rank, at = coordinates.ndim - 1, parsed.picked_at()
    return _moved(picked, range(rank), range(at, at + rank))


def set_item(x: Tensor, index: Any, value: Any) -> None:
    value = scalar(value, x.dtype) if isinstance(value, int | float) else tensor_of(value, x.dtype)
    is_mask = isinstance(index, Tensor) and index.dtype == dtypes.bool_
    if is_mask and not value.ndim and index._meta.shape == x._meta.shape:
        # A choice has a fixed shape, where the mask's positions have none.
        index, value = ..., _C_ops.masked_fill(x, index, value)
    parsed = _Index(x, index)
    if parsed.arrays:
        # A copy, as the gradient may read it after `x` has changed.
        value = _with_picked_replaced(parsed, _C_ops.assign(parsed.view(x)), value)
    _C_ops.set_value_with_tensor_(
        x,
        value,
        parsed.starts,
        parsed.ends,
        parsed.steps,
        parsed.axes,
        parsed.dropped,
        parsed.added,
    )


def _with_picked_replaced(parsed: _Index, view: Tensor, value: Tensor) -> Tensor:
    arrays, at = list(parsed.arrays.values()), parsed.picked_at()
    front, rank = range(len(arrays)), max(array.ndim for array in arrays)
    if at and value.ndim:
        if (missing := view.ndim - len(arrays) + rank - value.ndim) > 0:
            value = _C_ops.unsqueeze(value, [0] * missing)
        value = _moved(value, range(at, at + rank), range(rank))
    changed = _C_ops.index_put(_moved(view, parsed.arrays, front), arrays, value)
    return _moved(changed, front, parsed.arrays)
