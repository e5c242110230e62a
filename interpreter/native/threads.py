"""Starts this process's pool of threads, with Python's portable locks and threads."""

import ctypes
import os
from functools import cache
from typing import NamedTuple

import numpy as np

from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.codegen.code import I32, VOID, Module
from xdsl_pir.passes.native.codegen.machine import host
from xdsl_pir.passes.native.codegen.pool import (
    MOST_THREADS,
    PoolWord,
    Sleep,
    WorkerWord,
    define_pool,
)

from ..thread_limits import thread_limit
from .compiler import Library, keep_for_ever, load
from .cores import usable_cores


def thread_count() -> int:
    """`XDSL_PIR_THREADS`, or else `OMP_NUM_THREADS`, or else the cores that we may use."""
    if chosen := os.environ.get("XDSL_PIR_THREADS"):
        if not chosen.isdecimal() or not 0 < int(chosen) <= MOST_THREADS:
            raise PirError(f"XDSL_PIR_THREADS must be from 1 to {MOST_THREADS}, not {chosen!r}")
        return int(chosen)
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(usable_cores(), (limit.isdecimal() and int(limit)) or MOST_THREADS)


class Pool(NamedTuple):
    address: int | None
    threads: int
    """The workers and the caller."""


NO_POOL = Pool(None, 1)


def started_pool() -> Pool:
    """Calls under a lower limit share a smaller pool."""
    return _pool_within(thread_limit.get())


@cache
def _pool_within(limit: int | None) -> Pool:
    library, threads = _library(), min(thread_count(), limit or MOST_THREADS)
    if limit is not None and threads == thread_count():
        return _pool_within(None)
    memory = keep_for_ever(np.zeros(PoolWord.WORKERS + (threads + 1) * WorkerWord.WORDS, np.int64))
    words = memory[-memory.ctypes.data % 64 // 8 :]
    words[PoolWord.SHARE], words[PoolWord.THREADS] = library["share"], threads
    new_lock = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))
    start = ctypes.PYFUNCTYPE(ctypes.c_ulong, ctypes.c_void_p, ctypes.c_void_p)(
        ("PyThread_start_new_thread", ctypes.pythonapi)
    )
    for number in range(threads - 1):
        worker = words[PoolWord.WORKERS + number * WorkerWord.WORDS :]
        worker[WorkerWord.POOL], worker[WorkerWord.LOCK] = words.ctypes.data, new_lock()
        worker[WorkerWord.NUMBER] = number + 1
        start(library["work"], worker.ctypes.data)
    return Pool(words.ctypes.data, threads)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool_within.cache_clear)


@cache
def _library() -> Library:
    module = Module(host())
    sleep = Sleep(
        lambda lock: lock.code.call_external(
            I32, "PyThread_acquire_lock", lock, lock.code.constant(I32, 1)
        ),
        lambda lock: lock.code.call_external(VOID, "PyThread_release_lock", lock),
    )
    return keep_for_ever(load(module, define_pool(module, sleep, exported=True)))
