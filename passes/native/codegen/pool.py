"""One pool of threads for all kernels, written in LLVM IR so that no hand-over needs Python.

The caller takes tasks from the front of a job and the workers from its back, so that a thread
tends to meet the data that it wrote in the kernel before. A worker spins for a moment and then
sleeps. A caller that finds the pool busy, or its workers asleep, does the tasks itself.

Several callers need cores of their own, so for each but the first, one worker rests. Callers come
and go with each kernel, so the pool remembers its largest crowd until some work has passed.

There are three functions. `share` posts a job and waits for it, `work` is a worker's life, and both
call `take`, which claims tasks without a lock. A task is a range of a kernel's units.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from .code import (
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

_SPINS, _SPINS_PER_YIELD = 20_000, 256
_TASKS_PER_THREAD = 8
_CALM_TASKS, _LEAST_COUNTED_TASKS = 4096, 8
"""So much work by fewer callers ends a crowd. It takes some 20 ms."""
MOST_THREADS = 256


class PoolWord(IntEnum):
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
    CLOSED = 9
    """Once it is set, a worker that is woken ends."""
    CALLERS = 10
    """How many are in `share` now."""
    CALM = 11
    """The tasks of all jobs since the crowd was last seen."""
    OPEN = 16
    """The tasks that no one has taken: the first in the low half, the end in the high half."""
    RESTING = 17
    """So many workers, the last ones, leave their cores to the other callers of a crowd."""
    DONE = 24
    WORKERS = 32


class WorkerWord(IntEnum):
    POOL = 0
    LOCK = 1
    ASLEEP = 2
    NUMBER = 3
    THREAD = 4
    """The system's handle, for whoever will join it."""
    WORDS = 8


class Sleep(NamedTuple):
    """Each writes a call on a worker's `LOCK`, which is a semaphore."""

    wait: Callable[[Register], object]
    wake: Callable[[Register], object]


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


def define_pool(module: Module, sleep: Sleep, *, exported: bool) -> tuple[str, str]:
    """The symbols of `share` and `work`."""
    take = _define_take(module)
    share, work = _share(module, take, sleep), _work(module, take, sleep)
    return (
        module.define(share, "share", exported=exported),
        module.define(work, "work", exported=exported),
    )


def close_pool(pool: Pointer) -> None:
    _update("xchg", pool + PoolWord.CLOSED, 1)


def _read(word: Pointer) -> Register:
    return word.address.code.value(I64, f"load atomic i64, {word.address} acquire, align 8")


def _write(word: Pointer, value: Register | int) -> None:
    """For a word that guards no data, and so needs no order."""
    code = word.address.code
    code.emit(f"store atomic {code.index(value)}, {word.address} monotonic, align 8")


def _update(how: str, word: Pointer, value: Register | int) -> Register:
    """Gives the word's old value."""
    code = word.address.code
    return code.value(I64, f"atomicrmw {how} {word.address}, {code.index(value)} seq_cst")


def _pause(code: Function, waited: Register) -> None:
    """Now and then it offers the core, for on a busy machine the awaited thread may need it."""
    if code.module.machine.is_x86:
        code.call(VOID, "llvm.x86.sse2.pause")
    if "windows" not in code.module.machine.triple:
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
        open_ = _read(word := pool + PoolWord.OPEN)
        first, end = open_ & 0xFFFFFFFF, open_ >> 32
        with code.when(first < end, retry):
            rest = from_back.select(open_ - (1 << 32), open_ + 1)
            pair = code.value(I64, f"cmpxchg {word.address}, {open_}, {rest} seq_cst seq_cst")
            seen = code.value(I64, f"extractvalue {{i64, i1}} {pair.text}, 0")
            # The job cannot end, or change, before a task that was taken is done.
            with code.when(seen.equals(open_)):
                task = from_back.select(end - 1, first)
                units, tasks = (pool + PoolWord.UNITS).load(), (pool + PoolWord.TASKS).load()
                function, arguments, locals_ = (
                    (pool + field).to(POINTER).load()
                    for field in (PoolWord.FUNCTION, PoolWord.ARGUMENTS, PoolWord.LOCALS)
                )
                local = Pointer(locals_, I8) + thread * (pool + PoolWord.LOCAL_BYTES).load()
                bounds = task * units // tasks, (task + 1) * units // tasks
                code.call(VOID, function, arguments, *bounds, local.address)
                _update("add", pool + PoolWord.DONE, 1)
                taken.set(taken.get() + 1)
    code.leave(taken.get())
    return module.define(code, "take")


def _join_crowd(pool: Pointer, tasks: Register) -> Register:
    """Tells how many workers rest. Callers may race here, which only makes that less exact."""
    code, others = pool.address.code, _update("add", pool + PoolWord.CALLERS, 1)
    resting = _read(pool + PoolWord.RESTING)
    calm = _read(pool + PoolWord.CALM) + tasks.apply("smax", _LEAST_COUNTED_TASKS)
    is_news = (others >= resting) | (calm > _CALM_TASKS)
    _write(pool + PoolWord.CALM, is_news.select(0, calm))
    with code.when(is_news & others.differs(resting)):
        _write(pool + PoolWord.RESTING, others)
    return is_news.select(others, resting)


def _share(module: Module, take: str, sleep: Sleep) -> Function:
    code = Function(module, (POINTER, POINTER, POINTER, I64, I64, POINTER, I64))
    address, function, arguments, units, tasks, locals_, local_bytes = code.parameters
    pool = Pointer(address, I64)
    threads = (pool + PoolWord.THREADS).load() - _join_crowd(pool, tasks)

    def work_alone() -> None:
        code.call(VOID, function, arguments, 0, units, locals_)
        _update("sub", pool + PoolWord.CALLERS, 1)
        code.leave()

    # 1. Claim the pool. If no worker can help, or another caller has it, do the whole job here.
    with code.when((threads <= 1) | (tasks <= 1)):
        work_alone()
    with code.when(_update("xchg", pool + PoolWord.BUSY, 1).differs(0)):
        work_alone()
    # 2. Write the job, with an equal number of tasks for each thread. Opening them publishes it.
    tasks = code.least(tasks, threads * _TASKS_PER_THREAD)
    tasks = (tasks > threads).select(tasks - tasks % threads, tasks)
    job = function, arguments, units, tasks, locals_, local_bytes  # As `PoolWord` orders them.
    for field, value in zip(range(PoolWord.FUNCTION, PoolWord.BUSY), job):
        (pool + field).store(value)
    (pool + PoolWord.DONE).store(0)
    _update("xchg", pool + PoolWord.OPEN, tasks << 32)
    # 3. Wake the sleepers that it needs. One that is just falling asleep misses this job, which
    # costs time but loses no task.
    with code.loop(0, code.least(threads, tasks) - 1) as number:
        worker = pool + (number * WorkerWord.WORDS + PoolWord.WORKERS)
        with code.when(_read(worker + WorkerWord.ASLEEP).differs(0)):
            _update("xchg", worker + WorkerWord.ASLEEP, 0)
            sleep.wake((worker + WorkerWord.LOCK).to(POINTER).load())
    # 4. Join in, then wait for the tasks that others took, and release the pool.
    code.call(I64, take, address, 0)
    waited = Variable(code.index(0))
    with code.again() as wait, code.when(_read(pool + PoolWord.DONE) < tasks, wait):
        _pause(code, waited.get())
        waited.set(waited.get() + 1)
    _update("xchg", pool + PoolWord.BUSY, 0)
    _update("sub", pool + PoolWord.CALLERS, 1)
    return code


def _work(module: Module, take: str, sleep: Sleep) -> Function:
    code = Function(module, (POINTER,))
    worker = Pointer(code.parameters[0], I64)
    pool, lock = (
        (worker + field).to(POINTER).load() for field in (WorkerWord.POOL, WorkerWord.LOCK)
    )
    number, idle = (worker + WorkerWord.NUMBER).load(), Variable(code.index(0))

    def has_core() -> Register:
        words = Pointer(pool, I64)
        return number + _read(words + PoolWord.RESTING) < _read(words + PoolWord.THREADS)

    with code.again() as forever, code.when(idle.get() >= 0, forever):
        # The lock starts open. From then on, `share` opens it, or who closes the pool.
        sleep.wait(lock)
        with code.when(_read(Pointer(pool, I64) + PoolWord.CLOSED).differs(0)):
            code.leave()
        idle.set(code.index(0))
        # Waking takes longer than a small kernel, so poll until there has long been no task.
        with code.again() as spin, code.when((idle.get() < _SPINS) & has_core(), spin):
            idle.set((code.call(I64, take, pool, number) > 0).select(0, idle.get() + 1))
            _pause(code, idle.get())
        _update("xchg", worker + WorkerWord.ASLEEP, 1)
    return code
