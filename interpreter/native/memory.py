"""Memory that outlives a call, because fresh pages cost more than most kernels that fill them."""

from __future__ import annotations

import sys
import threading
import weakref
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from functools import partial
from math import prod
from typing import ClassVar, NamedTuple

import numpy as np

from xdsl_pir.ops.buffers import ALIGNMENT, LentBuffer
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.meta import Shape, TensorMeta

_SMALLEST_RECYCLED_BYTES = 1 << 14


def aligned_bytes(size: int) -> tuple[Array, int]:
    """A buffer, and the offset from which `size` aligned bytes lie in it."""
    buffer = LentBuffer(size + ALIGNMENT, np.uint8)
    return buffer, -buffer.ctypes.data % ALIGNMENT


class Arena:
    """Holds the temporary tensors of one call at a time. Functions share the largest one."""

    _largest: ClassVar[weakref.ref[Arena] | None] = None

    def __init__(self, size: int) -> None:
        self._buffer, offset = aligned_bytes(size)
        self.size, self.address = size, self._buffer.ctypes.data + offset
        self.lock = threading.Lock()

    @classmethod
    def locked(cls, size: int) -> Arena:
        """It lives on while a function that needs most of it keeps it."""
        arena = cls._largest and cls._largest()
        if arena is not None and arena.size >= size and arena.lock.acquire(False):
            return arena
        fresh = cls(size)
        fresh.lock.acquire()
        if arena is None or arena.size <= size:
            cls._largest = weakref.ref(fresh)
        return fresh


class _Spare(NamedTuple):
    buffer: Array
    offset: int

    @property
    def references(self) -> int:
        return sys.getrefcount(self.buffer)


_UNUSED = _Spare(np.empty(0), 0).references


class Results:
    """Makes the arrays that a module's functions return.

    A large one is a view of a buffer that is used again once no view of it is left.
    """

    def __init__(self) -> None:
        self._spares: defaultdict[int, deque[_Spare]] = defaultdict(deque)
        self._most: Counter[int] = Counter()
        self._open = 0
        """So many buffers are kept of each size, for results whose shapes change."""
        self._lock = threading.Lock()

    def maker(self, meta: TensorMeta) -> Callable[[], Array]:
        size = prod(meta.shape) * meta.dtype.itemsize
        if size < _SMALLEST_RECYCLED_BYTES:
            return partial(np.empty, meta.shape, meta.dtype)
        self._most[size] += 2  # A caller often holds the last results while it asks for the next.
        return partial(self._recycled, meta, size)

    def open_maker(self, dtype: DType) -> Callable[[Shape], Array]:
        self._open += 2
        return partial(self._of_any_size, dtype)

    def _of_any_size(self, dtype: DType, shape: Shape) -> Array:
        """Buffers come in powers of two, so that they recur."""
        if (size := prod(shape) * dtype.itemsize) < _SMALLEST_RECYCLED_BYTES:
            return np.empty(shape, dtype)
        size = 1 << (size - 1).bit_length()
        self._most[size] = max(self._most[size], self._open)
        return self._recycled(TensorMeta(shape, dtype), size)

    def _recycled(self, meta: TensorMeta, size: int) -> Array:
        if not self._lock.acquire(False):
            return np.empty(meta.shape, meta.dtype)
        try:
            spares = self._spares[size]
            for _ in range(len(spares)):
                spares.rotate(-1)
                if spares[-1].references == _UNUSED:
                    break
            else:
                spares.append(_Spare(*aligned_bytes(size)))
                if len(spares) > self._most[size]:
                    spares.popleft()
            return np.ndarray(meta.shape, meta.dtype, *spares[-1])
        finally:
            self._lock.release()
