"""Forked processes that make a loader's batches. They take turns, so the order is fixed."""

from __future__ import annotations

import multiprocessing
import os
import random
import signal
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from xdsl_pir.ops.errors import PirError

from ..framework.seeding import seed

_END = object()


class WorkerError(PirError, RuntimeError):
    """A worker died, or took longer than the loader's `timeout`."""


class Source(Protocol):
    dataset: Any

    def restart(self) -> None: ...

    def batch(self, indices: Any) -> list[Any]:
        """The batch at these indices, or for None the next, in a list. At the end it is empty."""
        ...


@dataclass(frozen=True)
class WorkerInfo:
    id: int
    num_workers: int
    dataset: Any
    seed: int


_info: WorkerInfo | None = None
_source: Source
_init: Callable[[int], Any] | None = None


def get_worker_info() -> WorkerInfo | None:
    """In a loader's worker: its `id`, `num_workers`, `dataset` and `seed`. Elsewhere None."""
    return _info


def _start(info: WorkerInfo, source: Source, init: Callable[[int], Any] | None) -> None:
    global _info, _source, _init
    _info, _source, _init = info, source, init
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent reports it, and stops the workers.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    random.seed(info.seed + info.id)
    seed(info.seed + info.id)
    words = [info.id, info.seed % 2**32, info.seed >> 32, 0]
    np.random.seed(np.random.SeedSequence(words).generate_state(4))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _restart() -> None:
    """`worker_init_fn` runs here, from where its error reaches the loader's caller."""
    global _init
    init, _init = _init, None
    if init is not None and _info is not None:
        init(_info.id)
    _source.restart()


def _batch(indices: Any) -> Any:
    return _source.batch(indices)


def _stop(pools: list[ProcessPoolExecutor], pids: list[int], owner: int) -> None:
    if os.getpid() != owner:  # A later fork has copied the finalizer.
        return
    for pool, pid in zip(pools, pids):
        pool.shutdown(wait=False, cancel_futures=True)
        if any(child.pid == pid for child in multiprocessing.active_children()):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)


class Workers:
    """They end when this object does."""

    def __init__(self, source: Source, count: int, init: Callable[[int], Any] | None) -> None:
        base_seed, forking = np.random.randint(0, sys.maxsize), multiprocessing.get_context("fork")
        infos = [WorkerInfo(index, count, source.dataset, base_seed) for index in range(count)]
        self._pools = [ProcessPoolExecutor(1, forking, _start, (i, source, init)) for i in infos]
        pids = [pool.submit(os.getpid).result() for pool in self._pools]
        self.stop = weakref.finalize(self, _stop, self._pools, pids, os.getpid())

    def batches(self, requests: Iterator[Any], ahead: int, timeout: float | None) -> Iterator[Any]:
        """Each worker is kept `ahead` requests in advance. One that has no more is passed over."""
        pending: deque[Any] = deque()

        def ask(pool: ProcessPoolExecutor) -> None:
            if (request := next(requests, _END)) is not _END:
                pending.append((pool, pool.submit(_batch, request)))

        try:
            for started in [pool.submit(_restart) for pool in self._pools]:
                started.result()
            for pool in self._pools * ahead:
                ask(pool)
            while pending:
                pool, made = pending.popleft()
                if not wait([made], timeout).done:
                    raise WorkerError(f"a DataLoader's worker gave no batch in {timeout} s")
                if answer := made.result():
                    ask(pool)
                    yield from answer
        except BrokenExecutor:
            raise WorkerError("a DataLoader's worker died; try num_workers=0 to see why") from None
