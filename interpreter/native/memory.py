"""Memory that outlives a call, because fresh pages cost more than most kernels that fill them."""

from __future__ import annotations

import sys
import threading
import weakref
from collections.abc import Callable
from functools import partial
from math import prod
from typing import ClassVar

import numpy as np

from xdsl_pir.ops.dtypes import Array
from xdsl_pir.ops.meta import TensorMeta
from xdsl_pir.passes.native.buffers import ALIGNMENT

_SMALLEST_RECYCLED_BYTES = 1 << 14


def _aligned_bytes(size: int) -> tuple[Array, int]:
    """A buffer, and the offset from which `size` aligned bytes lie in it."""
    buffer = np.empty(size + ALIGNMENT, np.uint8)
    return buffer, -buffer.ctypes.data % ALIGNMENT


class Arena:
    """Holds the temporary tensors of one call at a time. Functions share the largest one."""

    _largest: ClassVar[weakref.ref[Arena] | None] = None

    def __init__(self, size: int) -> None:
        self._buffer, offset = _aligned_bytes(size)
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


def _references(buffers: list[Array]) -> int:
    return sys.getrefcount(buffers[0])


_HELD_BY_LIST_ALONE = _references([np.empty(0)])


def result_maker(meta: TensorMeta) -> Callable[[], Array]:
    """Makes arrays for one result. A large one reuses an earlier one that nothing refers to."""
    size = prod(meta.shape) * meta.dtype.itemsize
    if size < _SMALLEST_RECYCLED_BYTES:
        return partial(np.empty, meta.shape, meta.dtype)
    # Two, since a caller often holds the last result while it asks for the next.
    earlier: list[tuple[list[Array], int]] = []
    lock = threading.Lock()

    def make() -> Array:
        if not lock.acquire(False):
            return np.empty(meta.shape, meta.dtype)
        try:
            found = next((x for x in earlier if _references(x[0]) == _HELD_BY_LIST_ALONE), None)
            if found is None:
                buffer, offset = _aligned_bytes(size)
                earlier[:] = [*earlier[-1:], found := ([buffer], offset)]
            return np.ndarray(meta.shape, meta.dtype, found[0][0], found[1])
        finally:
            lock.release()

    return make
