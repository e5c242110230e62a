"""A context: the memory, the parameters and the threads of a run. A library has no other state.

The pool of threads comes first, and then the words that `Layout` names. The arena lies apart, for
open sizes make it grow. The C library's types are given more room than they take on any 64-bit
Linux.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import accumulate

from xdsl_pir.ops.buffers import ALIGNMENT
from xdsl_pir.passes.native.buffers import aligned
from xdsl_pir.passes.native.codegen.code import (
    I32,
    I64,
    POINTER,
    VOID,
    Function,
    Index,
    Pointer,
    Register,
    Variable,
)
from xdsl_pir.passes.native.codegen.functions import Caller
from xdsl_pir.passes.native.codegen.pool import (
    MOST_THREADS,
    PoolWord,
    Sleep,
    WorkerWord,
    close_pool,
    define_pool,
)
from xdsl_pir.passes.native.codegen.status import Status

_MUTEX_WORDS = _SEMAPHORE_WORDS = 8
_SET_WORDS = 16
"""Of a `sigset_t`, and of a `cpu_set_t`."""
_SIG_SETMASK = 2


class StackWord(IntEnum):
    DATA = 0
    CAPACITY = 1
    WORDS = 2


class CCaller(Caller):
    """`objects` is an array of addresses: of a tensor's elements, or of a stack's words."""

    is_exported = False

    def tensor(self, index: int, size: int | None) -> Register:
        return (Pointer(self.objects, POINTER) + index).load()

    def stack(self, index: int) -> tuple[Register, Register, Register]:
        words = Pointer(self.tensor(index, StackWord.WORDS), POINTER)
        capacity = (words + StackWord.CAPACITY).to(I64).load()
        return words.address, (words + StackWord.DATA).load(), capacity

    def resize(self, owner: Register, size: Register) -> Register:
        code, words = self.code, Pointer(owner, POINTER)
        data = code.call_external(POINTER, "realloc", (words + StackWord.DATA).load(), size)
        with code.when(data.is_null()):
            code.leave(code.constant(I32, Status.NO_MEMORY))
        (words + StackWord.DATA).store(data)
        (words + StackWord.CAPACITY).store(size)
        return data


class Layout:
    """Where the parts of a context start, in words."""

    def __init__(self, ports: int, objects: int, stacks: int, sizes: int) -> None:
        words = (
            PoolWord.WORKERS + MOST_THREADS * WorkerWord.WORDS,
            MOST_THREADS * _SEMAPHORE_WORDS,
            _MUTEX_WORDS,
            1,
            ports,
            ports,
            objects,
            stacks * StackWord.WORDS,
            sizes,
            2,
            1,
        )
        (
            self.semaphores,
            self.mutex,  # Calls on one context take turns.
            self.process,  # The id of the one that has the threads.
            self.addresses,  # Where each port's elements lie.
            self.spares,  # Where a parameter's next value goes, if it is updated.
            self.objects,  # The compiled function's first argument.
            self.stacks,
            self.sizes,  # The table for the shapes of the current call.
            self.arena,  # Its address, and its size.
            self.is_prepared,  # Whether the prepared weights are those of the parameters.
            end,
        ) = accumulate(words)
        self.bytes = aligned(8 * end)


class Context:
    """Writes the code that works on a context."""

    def __init__(self, address: Register, layout: Layout) -> None:
        self.address, self._code, self._layout = address, address.code, layout
        self._words = Pointer(address, I64)
        self.addresses, self.spares, self.objects, self.stacks = (
            (self._words + start).to(POINTER)
            for start in (layout.addresses, layout.spares, layout.objects, layout.stacks)
        )
        self.mutex = (self._words + layout.mutex).address
        self.sizes, self.is_prepared = self._words + layout.sizes, self._words + layout.is_prepared
        self.arena = (self._words + layout.arena).to(POINTER)

    def reserve(self, arena_bytes: Index, local_bytes: Index) -> Register:
        """Make the arena large enough. Tells whether there was the memory."""
        code, capacity = self._code, (self.arena + 1).to(I64)
        threads = (self._words + PoolWord.THREADS).load()
        with code.when((size := threads * local_bytes + arena_bytes) > capacity.load()):
            free(self.arena.load())
            self.arena.store(address := allocate(code, size))
            capacity.store(address.is_null().select(0, size))
        return capacity.load() >= size

    @contextmanager
    def locked(self) -> Iterator[None]:
        self._code.call_external(I32, "pthread_mutex_lock", self.mutex)
        yield
        self._code.call_external(I32, "pthread_mutex_unlock", self.mutex)

    def _worker(self, number: Index) -> Pointer:
        return self._words + (number * WorkerWord.WORDS + PoolWord.WORKERS)

    def start_threads(self, threads: Register) -> None:
        """If the system refuses a thread, the others do its work."""
        code, pool = self._code, self._words
        sleep = Sleep(
            lambda lock: lock.code.call_external(I32, "sem_wait", lock),
            lambda lock: lock.code.call_external(I32, "sem_post", lock),
        )
        share, work = define_pool(code.module, sleep, exported=False)
        (pool + PoolWord.SHARE).store(code.symbol(share))
        (pool + self._layout.process).store(_process_id(code))
        # Workers inherit a mask that blocks all signals, which are for the program's own threads.
        every, usual = (code.allocate(I64, _SET_WORDS).address for _ in range(2))
        how, zero, one = (code.constant(I32, number) for number in (_SIG_SETMASK, 0, 1))
        code.call_external(I32, "sigfillset", every)
        code.call_external(I32, "pthread_sigmask", how, every, usual)
        started = Variable(code.index(0))
        with code.loop(1, threads):
            worker = self._worker(number := started.get())
            lock = (pool + (number * _SEMAPHORE_WORDS + self._layout.semaphores)).address
            code.call_external(I32, "sem_init", lock, zero, one)
            (worker + WorkerWord.POOL).store(self.address)
            (worker + WorkerWord.LOCK).store(lock)
            (worker + WorkerWord.NUMBER).store(number + 1)
            handle = (worker + WorkerWord.THREAD).address
            arguments = handle, code.null, code.symbol(work), worker.address
            with code.when(code.call_external(I32, "pthread_create", *arguments).equals(0)):
                started.set(number + 1)
        code.call_external(I32, "pthread_sigmask", how, usual, code.null)
        (pool + PoolWord.THREADS).store(started.get() + 1)

    def stop_threads(self) -> None:
        """The child of a fork has none to wait for."""
        code, pool = self._code, self._words
        with code.when((pool + self._layout.process).load().equals(_process_id(code))):
            close_pool(pool)
            with code.loop(0, (pool + PoolWord.THREADS).load() - 1) as number:
                worker = self._worker(number)
                code.call_external(I32, "sem_post", (worker + WorkerWord.LOCK).to(POINTER).load())
                code.call_external(
                    I32, "pthread_join", (worker + WorkerWord.THREAD).load(), code.null
                )


def _process_id(code: Function) -> Register:
    return code.call_external(I32, "getpid").cast("sext", "i64")


def usable_cores(code: Function) -> Register:
    """Those that the process may run on, up to `MOST_THREADS`."""
    mask, count = code.allocate(I64, _SET_WORDS), Variable(code.index(0))
    asked = code.constant(I32, 0), 8 * _SET_WORDS, mask.address
    is_known = code.call_external(I32, "sched_getaffinity", *asked).equals(0)
    with code.when(is_known), code.loop(0, _SET_WORDS) as word:
        count.set(count.get() + (mask + word).load().apply("ctpop"))
    return code.least(count.get(), MOST_THREADS).apply("smax", 1)


def allocate(code: Function, size: Register) -> Register:
    """Aligned as kernels like it, and never empty. Null if there is no memory."""
    return code.call_external(POINTER, "aligned_alloc", ALIGNMENT, (size | ALIGNMENT - 1) + 1)


def free(address: Register) -> None:
    address.code.call_external(VOID, "free", address)
