"""One pool of threads for all kernels, written in LLVM IR so that no hand-over needs Python.

The caller takes tasks from the front of a job and the workers from its back, so that a thread
tends to meet the data that it wrote in the kernel before. A worker spins for a moment and then
sleeps. A caller that finds the pool busy, or its workers asleep, does the tasks itself.

There are three functions. `share` posts a job and waits for it, `work` is a worker's life, and both
call `take`, which claims tasks without a lock. A task is a range of a kernel's units.
"""

import ctypes
import os
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from xdsl_pir.ops.errors import PirError
from xdsl_pir.passes.native.codegen.code import (
    I8,
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    Module,
    Pointer,
    Register,
    Variable,
)
from xdsl_pir.passes.native.codegen.machine import host

from .compiler import Library, keep_for_ever, load
from .cores import usable_cores

_SPINS, _SPINS_PER_YIELD = 20_000, 256
_TASKS_PER_THREAD = 8
_MOST_THREADS = 256


class _Field(IntEnum):
    """The pool's words. Those that threads contend for have cache lines of their own."""

    SHARE = 0
    """The address of `share`, through which compiled code reaches the pool."""
    THREADS = 1
    FUNCTION = 2
    ARGUMENTS = 3
    UNITS = 4
    TASKS = 5
    LOCALS = 6
    """Each thread's local memory, one after another. The caller's is the first."""
    LOCAL_BYTES = 7
    BUSY = 8
    OPEN = 16
    """The tasks that no one has taken: the first in the low half, the end in the high half."""
    DONE = 24
    WORKERS = 32


class _Worker(IntEnum):
    POOL = 0
    LOCK = 1
    ASLEEP = 2
    NUMBER = 3
    WORDS = 8


def emit_share(
    pool: Register,
    function: Register,
    arguments: Register,
    units: int,
    tasks: int,
    locals_: Register,
    local_bytes: Register,
) -> None:
    """Call `function(arguments, begin, end, local)` on ranges that cover the units, and wait."""
    share = Pointer(pool, POINTER).load()
    pool.code.call(VOID, share, pool, function, arguments, units, tasks, locals_, local_bytes)


def thread_count() -> int:
    """`XDSL_PIR_THREADS`, or else `OMP_NUM_THREADS`, or else the cores that we may use."""
    if chosen := os.environ.get("XDSL_PIR_THREADS"):
        if not chosen.isdecimal() or not 0 < int(chosen) <= _MOST_THREADS:
            raise PirError(f"XDSL_PIR_THREADS must be from 1 to {_MOST_THREADS}, not {chosen!r}")
        return int(chosen)
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(usable_cores(), (limit.isdecimal() and int(limit)) or _MOST_THREADS)


class Pool(NamedTuple):
    address: int | None
    threads: int
    """The workers and the caller."""


NO_POOL = Pool(None, 1)


@cache
def started_pool() -> Pool:
    library, threads = _library(), thread_count()
    memory = keep_for_ever(np.zeros(_Field.WORKERS + (threads + 1) * _Worker.WORDS, np.int64))
    words = memory[-memory.ctypes.data % 64 // 8 :]
    words[_Field.SHARE], words[_Field.THREADS] = library["share"], threads
    new_lock = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))
    start = ctypes.PYFUNCTYPE(ctypes.c_ulong, ctypes.c_void_p, ctypes.c_void_p)(
        ("PyThread_start_new_thread", ctypes.pythonapi)
    )
    for number in range(threads - 1):
        worker = words[_Field.WORKERS + number * _Worker.WORDS :]
        worker[_Worker.POOL], worker[_Worker.LOCK] = words.ctypes.data, new_lock()
        worker[_Worker.NUMBER] = number + 1
        start(library["work"], worker.ctypes.data)
    return Pool(words.ctypes.data, threads)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=started_pool.cache_clear)


@cache
def _library() -> Library:
    module = Module(host())
    take = _define_take(module)
    _define_share(module, take)
    _define_work(module, take)
    return keep_for_ever(load(module, ("share", "work")))


def _read(word: Pointer) -> Register:
    return word.address.code.value(I64, f"load atomic i64, {word.address} acquire, align 8")


def _update(how: str, word: Pointer, value: Register | int) -> Register:
    """Gives the word's old value."""
    code = word.address.code
    return code.value(I64, f"atomicrmw {how} {word.address}, {code.index(value)} seq_cst")


def _pause(code: Function, waited: Register) -> None:
    """Now and then it offers the core, for on a busy machine the awaited thread may need it."""
    if code.module.machine.is_x86:
        code.call(VOID, "llvm.x86.sse2.pause")
    if os.name == "posix":
        with code.when((waited % _SPINS_PER_YIELD).equals(_SPINS_PER_YIELD - 1)):
            code.call_external(I32, "sched_yield")


def _define_take(module: Module) -> str:
    """`take(pool, thread)` does tasks until none is open, and tells how many it did."""
    code = Function(module, (POINTER, I64), I64)
    pool, thread = Pointer(code.parameters[0], I64), code.parameters[1]
    from_back = thread.differs(0)
    taken = Variable(code.index(0))
    with code.again() as retry:
        # Both ends of the open range lie in one word, so one compare-and-swap claims a task from
        # either. A thread that loses the race reads the word again.
        open_ = _read(word := pool + _Field.OPEN)
        first, end = open_ & 0xFFFFFFFF, open_ >> 32
        with code.when(first < end, retry):
            rest = from_back.select(open_ - (1 << 32), open_ + 1)
            pair = code.value(I64, f"cmpxchg {word.address}, {open_}, {rest} seq_cst seq_cst")
            seen = code.value(I64, f"extractvalue {{i64, i1}} {pair.text}, 0")
            # The job cannot end, or change, before a task that was taken is done.
            with code.when(seen.equals(open_)):
                task = from_back.select(end - 1, first)
                units, tasks = (pool + _Field.UNITS).load(), (pool + _Field.TASKS).load()
                function, arguments, locals_ = (
                    (pool + field).to(POINTER).load()
                    for field in (_Field.FUNCTION, _Field.ARGUMENTS, _Field.LOCALS)
                )
                local = Pointer(locals_, I8) + thread * (pool + _Field.LOCAL_BYTES).load()
                bounds = task * units // tasks, (task + 1) * units // tasks
                code.call(VOID, function, arguments, *bounds, local.address)
                _update("add", pool + _Field.DONE, 1)
                taken.set(taken.get() + 1)
    code.leave(taken.get())
    return module.define(code, "take")


def _define_share(module: Module, take: str) -> None:
    code = Function(module, (POINTER, POINTER, POINTER, I64, I64, POINTER, I64))
    address, function, arguments, units, tasks, locals_, local_bytes = code.parameters
    pool = Pointer(address, I64)
    threads = (pool + _Field.THREADS).load()
    # 1. Claim the pool. If another caller has it, do the whole job here.
    with code.when(threads.equals(1) | _update("xchg", pool + _Field.BUSY, 1).differs(0)):
        code.call(VOID, function, arguments, 0, units, locals_)
        code.leave()
    # 2. Write the job, with an equal number of tasks for each thread. Opening them publishes it.
    tasks = code.least(tasks, threads * _TASKS_PER_THREAD)
    tasks = (tasks > threads).select(tasks - tasks % threads, tasks)
    job = function, arguments, units, tasks, locals_, local_bytes  # As `_Field` orders them.
    for field, value in zip(range(_Field.FUNCTION, _Field.BUSY), job):
        (pool + field).store(value)
    (pool + _Field.DONE).store(0)
    _update("xchg", pool + _Field.OPEN, tasks << 32)
    # 3. Wake the sleepers that it needs. One that is just falling asleep misses this job, which
    # costs time but loses no task.
    with code.loop(0, code.least(threads, tasks) - 1) as number:
        worker = pool + (number * _Worker.WORDS + _Field.WORKERS)
        with code.when(_read(worker + _Worker.ASLEEP).differs(0)):
            _update("xchg", worker + _Worker.ASLEEP, 0)
            lock = (worker + _Worker.LOCK).to(POINTER).load()
            code.call_external(VOID, "PyThread_release_lock", lock)
    # 4. Join in, then wait for the tasks that others took, and release the pool.
    code.call(I64, take, address, 0)
    waited = Variable(code.index(0))
    with code.again() as wait, code.when(_read(pool + _Field.DONE) < tasks, wait):
        _pause(code, waited.get())
        waited.set(waited.get() + 1)
    _update("xchg", pool + _Field.BUSY, 0)
    module.define(code, "share", exported=True)


def _define_work(module: Module, take: str) -> None:
    code = Function(module, (POINTER,))
    worker = Pointer(code.parameters[0], I64)
    pool, lock = ((worker + field).to(POINTER).load() for field in (_Worker.POOL, _Worker.LOCK))
    number, idle = (worker + _Worker.NUMBER).load(), Variable(code.index(0))
    with code.again() as forever, code.when(idle.get() >= 0, forever):
        # The lock starts open. From then on, only `share` opens it.
        code.call_external(I32, "PyThread_acquire_lock", lock, code.constant(I32, 1))
        idle.set(code.index(0))
        # Waking takes longer than a small kernel, so poll until there has long been no task.
        with code.again() as spin, code.when(idle.get() < _SPINS, spin):
            idle.set((code.call(I64, take, pool, number) > 0).select(0, idle.get() + 1))
            _pause(code, idle.get())
        _update("xchg", worker + _Worker.ASLEEP, 1)
    module.define(code, "work", exported=True)
