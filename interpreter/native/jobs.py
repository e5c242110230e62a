"""Compiles in another process, while this one goes on with its runs.

A thread would take Python's lock from the runs, and a fork would copy locks that other threads
hold. So a new interpreter is started, which `child` serves, and whose memory goes when it ends. It
reads and writes nameless files and no pipes, so it never waits for us, nor a reader of our output
for it. A thread of ours starts it and reaps it.
"""

from __future__ import annotations

import atexit
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import xdsl_pir
from xdsl_pir.formats import cache
from xdsl_pir.formats.original import Text
from xdsl_pir.formats.plain_data import decode, encode
from xdsl_pir.ops.errors import PirError

from ..scope import Run
from .cores import usable_cores
from .variant import RECORDS, Compiled, Request, Variant

_LONGEST_WAIT_AT_EXIT_SECONDS = 10


class Order(NamedTuple):
    """What the child reads. It answers with a variant, or with None if it cannot do the job."""

    text: Text
    request: Request
    eager_deletion: bool
    fixed: tuple[int, ...]
    installation: str
    """The child must have the same source and settings."""
    niceness: int


ORDER_RECORDS = (*RECORDS, Order, Text)


def can_start() -> bool:
    """In a frozen or an embedding application, `sys.executable` is no Python."""
    name = os.path.basename(sys.executable or "").lower()
    return name.startswith("python") and not getattr(sys, "frozen", False)


class Job:
    def __init__(self, order: Order, link: Callable[[Compiled], Run] | None = None) -> None:
        """A job with `link` only betters code that works. No run waits for it, not even for the
        linking, and nor does the end of the process."""
        self.request, self.link = order.request, link
        self.run: Run | None = None
        self.is_over = False
        self.variant: Variant | None = None
        """It stays None if no child could do the job, or if a fork has left the child behind."""
        self.is_left_behind = False
        self._process: subprocess.Popen[bytes] | None = None
        self._is_cancelled = False
        self._ended = threading.Event()
        _running.add(self)
        try:
            threading.Thread(target=self._do, args=[order], name="compiler", daemon=True).start()
        except RuntimeError:  # No thread can start while Python shuts down.
            self._end()

    def wait(self, seconds: float | None = None) -> bool:
        return self.is_over or self._ended.wait(seconds)

    def cancel(self) -> None:
        self._is_cancelled = True
        if self._process is not None and not self.is_over:
            self._process.kill()

    def _do(self, order: Order) -> None:
        try:
            with _children, suppress(OSError, RuntimeError):
                self.variant = None if self._is_cancelled else self._ask_child(order)
            if self.link and self.variant and self.variant.compiled and not self._is_cancelled:
                with suppress(MemoryError, PirError):  # The next run meets it again, and warns.
                    self.run = self.link(self.variant.compiled)
        finally:
            self._end()

    def _ask_child(self, order: Order) -> Variant | None:
        with TemporaryFile() as given, TemporaryFile() as answer, TemporaryFile() as errors:
            given.write(encode(order, ORDER_RECORDS))
            given.seek(0)
            self._process = _start_child(given, answer, errors)
            if self._is_cancelled:
                self._process.kill()
            status = self._process.wait()
            answer.seek(0)
            with suppress(ValueError):
                return decode(answer.read(), RECORDS)
            errors.seek(0)
            last_words = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        failure = f"the compiler's process {how}" + (last_words and f" ({last_words})")
        return None if self._is_cancelled else Variant(None, [], failure)

    def _end(self) -> None:
        self.is_over = True
        _running.discard(self)
        self._ended.set()


_running: set[Job] = set()
_children = threading.Semaphore(usable_cores())


def _start_child(given: IO[bytes], answer: IO[bytes], errors: IO[bytes]) -> subprocess.Popen[bytes]:
    """In a group of its own, so that a Ctrl-C which the application survives spares it too."""
    # The empty entry is the current folder, which may have been another when we were imported.
    path = [*filter(None, sys.path), os.path.dirname(xdsl_pir.__path__[0])]
    settings = {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, path)),
        "PYTHONWARNINGS": "ignore",
        "PYTHONINSPECT": "",
        "OPENBLAS_NUM_THREADS": "1",
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.child"],
        stdin=given,
        stdout=answer,
        stderr=errors,
        env=os.environ | settings,
        process_group=0,
    )


def cancel_all() -> None:
    for job in list(_running):
        job.cancel()


@atexit.register
def _finish() -> None:
    """Leave the cache warm for the next process. A child that takes too long finishes alone."""
    is_interrupted = isinstance(getattr(sys, "last_value", None), KeyboardInterrupt)
    for job in list(_running):
        if is_interrupted or job.link is not None or cache.folder() is None:
            job.cancel()
    deadline = time.monotonic() + _LONGEST_WAIT_AT_EXIT_SECONDS
    try:
        for job in list(_running):
            job.wait(max(0, deadline - time.monotonic()))
    except KeyboardInterrupt:
        cancel_all()


def _forget_jobs() -> None:
    """Their threads and children stay with the parent."""
    global _children
    _children = threading.Semaphore(usable_cores())
    while _running:
        job = _running.pop()
        job.is_over = job.is_left_behind = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_jobs)
