"""Memory that outlives a call, because fresh pages cost more than most kernels that fill them."""

from __future__ import annotations

import ctypes
import platform
import sys
import threading
import weakref
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from functools import partial
from math import prod
from typing import ClassVar

import numpy as np

from xdsl_pir.ops.buffers import ALIGNMENT, LentBuffer
from xdsl_pir.ops.dtypes import Array, DType
from xdsl_pir.ops.meta import Shape, TensorMeta

_SMALLEST_RECYCLED_BYTES = 1 << 14
_SLACK = 1.2
_LONGEST_IDLE_LOANS, _LOANS_BETWEEN_TRIMS = 1 << 14, 1 << 8
_MOST_SIZES = 1024


def aligned_bytes(size: int) -> tuple[Array, int]:
    """A buffer, and the offset from which `size` aligned bytes lie in it."""
    buffer = LentBuffer(size + ALIGNMENT, np.uint8)
    return buffer, -buffer.ctypes.data % ALIGNMENT


def release_free_memory() -> None:
    """glibc keeps what was freed in the middle of its heap until it is asked for it."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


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


class _Loan(weakref.ref[Array]):
    """Tells when an array, and so each view of it, is gone."""

    __slots__ = ("buffer", "offset", "size", "time")

    buffer: Array | None
    """None if the pool does not take the memory back."""
    offset: int
    size: int
    time: int


class Results:
    """Makes the arrays that compiled functions return. All functions share one such pool.

    A large array lies in a buffer that is lent again once the array is gone, the last one first,
    as that is still in the cache. The pool keeps only as many buffers of a size as were given up
    and then needed again, so results that were hoarded once go back to the system.
    """

    _shared: ClassVar[weakref.ref[Results] | None] = None

    def __init__(self) -> None:
        self._lent: dict[int, _Loan] = {}
        self._ended: deque[_Loan] = deque()
        """A loan's callback only appends here, for it may run in any thread and at any time."""
        self._spares: dict[int, deque[_Loan]] = {}
        self._by_age: OrderedDict[int, _Loan] = OrderedDict()
        self._given_up: Counter[int] = Counter()
        self._lent_bytes = self._spare_bytes = self._peak_bytes = self._time = 0
        self._lock = threading.Lock()

    @classmethod
    def shared(cls) -> Results:
        """It lives on while a function keeps it."""
        if (pool := cls._shared and cls._shared()) is None:
            cls._shared = weakref.ref(pool := cls())
        return pool

    def maker(self, meta: TensorMeta) -> Callable[[], Array]:
        size = prod(meta.shape) * meta.dtype.itemsize
        if size < _SMALLEST_RECYCLED_BYTES:
            return partial(np.empty, meta.shape, meta.dtype)
        return partial(self._recycled, meta.shape, meta.dtype, size)

    def of_any_size(self, dtype: DType, shape: Shape) -> Array:
        """Buffers come in powers of two, so that they recur."""
        if (size := prod(shape) * dtype.itemsize) < _SMALLEST_RECYCLED_BYTES:
            return np.empty(shape, dtype)
        return self._recycled(shape, dtype, 1 << (size - 1).bit_length())

    def _recycled(self, shape: Shape, dtype: DType, size: int) -> Array:
        if not self._lock.acquire(False):
            return np.empty(shape, dtype)
        try:
            while self._ended:
                self._take_back(self._ended.popleft())
            self._time += 1
            self._lent_bytes += size
            if spares := self._spares.get(size):
                spare = spares.pop()
                self._by_age.pop(id(spare), None)
                self._spare_bytes -= size
                kept, buffer, offset = True, spare.buffer, spare.offset
            else:
                self._peak_bytes = max(self._peak_bytes, self._lent_bytes)
                self._trim()
                buffer, offset = aligned_bytes(size)
                if kept := self._given_up[size] > 0:
                    self._given_up[size] -= 1
            if self._time % _LOANS_BETWEEN_TRIMS == 0:
                self._trim()
            loan = _Loan(array := np.ndarray(shape, dtype, buffer, offset), self._ended.append)
            loan.buffer, loan.offset, loan.size = buffer if kept else None, offset, size
            self._lent[id(loan)] = loan
            return array
        finally:
            self._lock.release()

    def _take_back(self, loan: _Loan) -> None:
        self._lent.pop(id(loan), None)
        self._lent_bytes -= loan.size
        if loan.buffer is None or _references(loan) > _UNUSED:  # Someone holds the array's `base`.
            self._note_given_up(loan.size)
            return
        loan.time = self._time
        self._spares.setdefault(loan.size, deque()).append(loan)
        self._by_age[id(loan)] = loan
        self._spare_bytes += loan.size

    def _note_given_up(self, size: int) -> None:
        if len(self._given_up) >= _MOST_SIZES:
            self._given_up.clear()
        self._given_up[size] += 1

    def _trim(self) -> None:
        """The oldest spares go, if they are stale or the pool is well above its peak of use."""
        while self._by_age:
            oldest = next(iter(self._by_age.values()))
            is_stale = self._time - oldest.time > _LONGEST_IDLE_LOANS
            if not is_stale and self._lent_bytes + self._spare_bytes <= self._peak_bytes * _SLACK:
                return
            del self._by_age[id(oldest)]
            self._spare_bytes -= oldest.size
            if spares := self._spares.get(oldest.size):
                spares.popleft()
            if not spares:
                self._spares.pop(oldest.size, None)
            if not is_stale:
                self._note_given_up(oldest.size)


def _references(loan: _Loan) -> int:
    return sys.getrefcount(loan.buffer)


def _references_if_unused() -> int:
    loan = _Loan(np.empty(0))
    loan.buffer = np.empty(0)
    return _references(loan)


_UNUSED = _references_if_unused()
