"""A tensor of changing shape, held in the first corner of a buffer of fixed shape."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from xdsl_pir.ops import dtypes
from xdsl_pir.ops.generated import api as op
from xdsl_pir.ops.lib.primitives import integer
from xdsl_pir.ops.lib.sizes import replaced
from xdsl_pir.ops.lowering import UnsupportedError
from xdsl_pir.ops.meta import DYNAMIC, TensorMeta
from xdsl_pir.ops.value import Size, Value

from .evaluator import lowerer

LARGEST = "largest"
"""The key, in the evaluator's state, of the largest size that had to fit the capacity."""

_SIZE = TensorMeta((), dtypes.int64)


@dataclass(frozen=True)
class Padded(Value):
    buffer: Any
    sizes: tuple[Any, ...]
    """For each axis, a 0-D tensor, or None if the tensor fills it."""
    has_zeros: bool = False
    """Whether the rest of the buffer is zero. If not, it may hold anything."""

    @property
    def meta(self) -> TensorMeta:
        whole = getattr(self.buffer, "meta", self.buffer)
        dims = (n if size is None else DYNAMIC for n, size in zip(whole.shape, self.sizes))
        return TensorMeta(tuple(dims), whole.dtype)

    type = meta

    def extent(self, axis: int) -> Size:
        return self.buffer.dims[axis] if self.sizes[axis] is None else self.sizes[axis]


def as_padded(x: Any) -> Padded:
    """Of a tensor or its type."""
    return x if isinstance(x, Padded) else Padded(x, (None,) * x.ndim, has_zeros=True)


def simplest(x: Padded) -> Value:
    return x if any(size is not None for size in x.sizes) else x.buffer


def capacity_for(size: Value) -> int:
    """The length of a buffer for this size. A run in which it is too short fails."""
    state, capacity = lowerer().state, lowerer().target.capacity
    assert capacity is not None
    state[LARGEST] = op.maximum(state[LARGEST], size)
    return capacity


def resized(buffer: Value, axis: int, length: int) -> Value:
    """Cut off, or continued with zeros."""
    if (more := length - buffer.dims[axis]) <= 0:
        return op.strided_slice(buffer, (axis,), (0,), (length,), (1,)) if more else buffer
    zeros = op.full(replaced(buffer.dims, axis, more), 0, buffer.dtype)
    return op.concat([buffer, zeros], axis) if buffer.dims[axis] else zeros


def joined_padded(a: Any, b: Any) -> Padded:
    """The layout that holds both. Only one size may change: the room for two is quadratic."""
    a, b, capacity = as_padded(a), as_padded(b), lowerer().target.capacity
    pairs = enumerate(zip(a.dims, b.dims))
    axes = [axis for axis, (m, n) in pairs if m != n or m == DYNAMIC]
    if a.ndim != b.ndim or a.dtype != b.dtype or len(axes) != 1 or capacity is None:
        raise UnsupportedError(f"a value is {a.meta} or {b.meta}, which differ in more than a size")
    buffer = TensorMeta(replaced(a.dims, axes[0], capacity), a.dtype)
    return Padded(buffer, replaced((None,) * a.ndim, axes[0], _SIZE), a.has_zeros and b.has_zeros)


def conformed_padded(value: Any, layout: Padded) -> Padded:
    """This runs at a region's border, where the evaluator's state must stay as it is."""
    padded = as_padded(value)
    (axis,) = (axis for axis, size in enumerate(layout.sizes) if size is not None)
    if padded.buffer.dims[axis] > (length := layout.buffer.shape[axis]):
        raise UnsupportedError(f"{padded.meta} may not fit the capacity")
    sizes = replaced(padded.sizes, axis, integer(padded.extent(axis)))
    return Padded(resized(padded.buffer, axis, length), sizes, layout.has_zeros)
