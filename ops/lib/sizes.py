"""Axes, sizes and shapes, for type rules, kernels and composite ops alike."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from .. import dtypes
from ..errors import OpError
from ..generated import api as op
from ..meta import DYNAMIC, UNKNOWN, Shape, TensorMeta
from ..symbolic import has_symbols, hint, is_symbolic, same
from ..value import Scalar, Size, Value

Item = TypeVar("Item")


def axis_of(axis: Size, rank: int) -> int:
    """Counted from the front. A 0-D tensor accepts the axes of a vector."""
    bound = max(rank, 1)
    if not -bound <= axis < bound:
        raise OpError(f"axis {int(axis)} is out of range for a tensor of rank {rank}")
    return int(axis) % bound


def axes_of(axes: Iterable[Size], rank: int) -> tuple[int, ...]:
    found = tuple(axis_of(axis, rank) for axis in axes)
    if len(set(found)) != len(found):
        raise OpError(f"an axis is repeated in {list(found)}")
    return found if rank else ()


def is_static(*attributes: object) -> bool:
    """Whether these attributes are numbers now, as seen by a type rule or a composite."""
    return not any(
        item is UNKNOWN
        or isinstance(item, Value)
        or (isinstance(item, tuple | list) and not is_static(*item))
        for item in attributes
    )


def size_of(shape: Sequence[int]) -> int:
    return DYNAMIC if DYNAMIC in shape and 0 not in shape else math.prod(shape)


def product(extents: Iterable[int | Value]) -> int | Value:
    total: Size = 1
    for extent in extents:
        total = extent if isinstance(total, int) and total == 1 else total * extent
    return total


def text(shape: Sequence[int]) -> str:
    return f"[{', '.join('?' if s is UNKNOWN or s == DYNAMIC else str(s) for s in shape)}]"


def agree(a: int, b: int) -> bool:
    return a == b or DYNAMIC in (a, b)


def broadcast(*shapes: Shape) -> Shape:
    rank = max(map(len, shapes))
    result = [1] * rank
    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if same(size, 1) or same(size, result[axis]):
                continue
            if same(result[axis], 1):
                result[axis] = size
            elif DYNAMIC in map(hint, (size, result[axis])) and has_symbols((size, result[axis])):
                result[axis] = DYNAMIC  # The symbolic one may be 1.
            elif hint(size) == hint(result[axis]) and size == result[axis]:
                continue  # Symbolic sizes that agree now must do so always, but may be 1.
            elif result[axis] == 1 or (result[axis] == DYNAMIC and size != 1):
                result[axis] = size
            elif size not in (1, DYNAMIC, result[axis]):
                raise OpError(f"the shapes {' and '.join(map(text, shapes))} do not broadcast")
    return tuple(result)


def replaced(items: Sequence[Item], index: int, *new: Item) -> tuple[Item, ...]:
    """`items` with any number of others in place of the one at `index`."""
    return (*items[:index], *new, *items[index + 1 :])


def as_tensor(number: Scalar, dtype: dtypes.DType) -> Value:
    """A `Scalar` attribute, whether a number or computed at run time, as a 0-D tensor."""
    if not isinstance(number, Value):
        return op.full((), number, dtype)
    return converted(
        number if number.meta == TensorMeta((), number.dtype) else op.reshape(number, ()), dtype
    )


def converted(x: Value, dtype: dtypes.DType) -> Value:
    return x if x.dtype == dtype else op.cast(x, dtype)


def positions(count: int | Value) -> Value:
    """The int64 vector 0, 1, ..., count - 1."""
    if is_symbolic(count):
        return op.iota(count)
    start, end, step = (as_tensor(n, dtypes.int64) for n in (0, count, 1))
    found = op.arange(start, end, step, dtypes.int64)
    return found if isinstance(count, Value) else op.reshape(found, (count,))


def moved(x: Value, source: int, destination: int) -> Value:
    """`x` with one axis in another place. Both count from the front."""
    order = [axis for axis in range(x.ndim) if axis != source]
    order.insert(destination, source)
    return x if source == destination else op.transpose(x, tuple(order))


def index_dtype(dtype: dtypes.DType | None) -> dtypes.DType:
    if dtype is not None and dtype not in (dtypes.int32, dtypes.int64):
        raise OpError(f"'dtype' must be int32 or int64, not {dtype.name}")
    return dtypes.int64 if dtype is None else dtype


def within(index: dtypes.Array, size: int) -> dtypes.Array:
    """Indices into an axis of this size, checked, and counted from the front."""
    index = index.astype(np.intp, copy=False)
    low, high = (index.min(), index.max()) if index.size else (0, -1)
    if low < -size or high >= size:
        worst = low if low < -size else high
        raise OpError(f"the index {worst} is out of range for an axis of size {size}")
    return np.where(index < 0, index + size, index) if low < 0 else index


def interleaved(first: Iterable[Item], second: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(item for pair in zip(first, second) for item in pair)
