"""Times each eager op, forward and backward, and prints a table or writes a Chrome trace."""

from __future__ import annotations

import enum
import json
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import ContextDecorator
from pathlib import Path
from typing import NamedTuple, Self

from xdsl_pir.formats.files import PathLike, explaining, write_atomically
from xdsl_pir.ops.errors import OpError

from ._lacking import refuse_unknown_names
from .core.state import settings

refuse_unknown_names(__name__)

_NANOSECONDS = {"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1.0}
_events: list[_Event] | None = None
"""Those of the profiler that is recording."""


class ProfilerTarget(enum.Enum):
    CPU = 0


class SortedKeys(enum.Enum):
    """The column that orders the table."""

    CPUTotal = 0
    CPUAvg = 1
    CPUMax = 2
    CPUMin = 3


class _Event(NamedTuple):
    name: str
    start: int
    duration: int
    thread: int


class RecordEvent(ContextDecorator):
    """Times a stretch of code under a name of one's own."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._starts: list[int] = []

    def begin(self) -> None:
        self._starts.append(time.perf_counter_ns())

    def end(self) -> None:
        now, start = time.perf_counter_ns(), self._starts.pop()
        if _events is not None:
            _events.append(_Event(self.name, start, now - start, threading.get_native_id()))

    def __enter__(self) -> Self:
        self.begin()
        return self

    def __exit__(self, *_: object) -> None:
        self.end()


class Profiler:
    """`scheduler` is the range of steps to record, as (first, end). By default all are."""

    def __init__(
        self,
        *,
        targets: Iterable[ProfilerTarget] | None = None,
        scheduler: tuple[int, int] | None = None,
        on_trace_ready: Callable[[Profiler], object] | None = None,
        timer_only: bool = False,
    ) -> None:
        self._steps = range(0) if timer_only else range(*(scheduler or (2**62,)))
        self._on_trace_ready = on_trace_ready
        self._events: list[_Event] = []
        self._marks: list[int] = []
        """When each step began."""

    def _switch(self, records: bool) -> None:
        global _events
        if _events is not None and _events is not self._events:
            raise RuntimeError("another profiler is recording")
        _events, settings.profiler = (self._events, RecordEvent) if records else (None, None)

    def start(self) -> None:
        self._events.clear()
        self._marks.clear()
        self.step()

    def step(self, num_samples: int | None = None) -> None:
        self._switch(len(self._marks) in self._steps)
        self._marks.append(time.perf_counter_ns())

    def stop(self) -> None:
        self._switch(False)
        if self._on_trace_ready is not None:
            self._on_trace_ready(self)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def step_info(self, unit: str | None = None) -> str:
        steps = len(self._marks) - 1
        return (
            f"batch_cost: {(self._marks[-1] - self._marks[0]) / steps / 1e9:.5f} s"
            if steps > 0
            else ""
        )

    def summary(
        self,
        sorted_by: SortedKeys = SortedKeys.CPUTotal,
        op_detail: bool = True,
        thread_sep: bool = False,
        time_unit: str = "ms",
    ) -> None:
        """Print a row for each name. An event's time includes that of the events inside it."""
        if time_unit not in _NANOSECONDS:
            raise OpError(f"time_unit must be one of {', '.join(_NANOSECONDS)}, not {time_unit!r}")
        by_name = defaultdict(list)
        for event in self._events:
            by_name[event.name].append(event.duration / _NANOSECONDS[time_unit])
        rows = {name: (sum(t), sum(t) / len(t), max(t), min(t)) for name, t in by_name.items()}
        width = max(map(len, ["event", *rows]))
        titles = (f"{title} ({time_unit})" for title in ("total", "mean", "max", "min"))
        print(f"{'event':{width}} {'calls':>7}", *(f"{title:>12}" for title in titles))
        for name in sorted(rows, key=lambda name: -rows[name][sorted_by.value]):
            print(
                f"{name:{width}} {len(by_name[name]):7}", *(f"{each:12.3f}" for each in rows[name])
            )

    def export(self, path: PathLike, format: str = "json") -> None:
        """Write a trace that Perfetto and chrome://tracing show."""
        if format != "json":
            raise OpError(f"the format must be 'json', not {format!r}")
        events = [
            {
                "name": name,
                "ph": "X",
                "ts": (start - self._marks[0]) / 1e3,
                "dur": duration / 1e3,
                "pid": os.getpid(),
                "tid": thread,
            }
            for name, start, duration, thread in self._events
        ]
        text = json.dumps({"traceEvents": events, "displayTimeUnit": "ms"})
        write_atomically(path, lambda stream: stream.write(text.encode()))


def export_chrome_tracing(
    dir_name: PathLike, worker_name: str | None = None
) -> Callable[[Profiler], None]:
    """An `on_trace_ready` that writes the trace into a folder."""

    def export(profiler: Profiler) -> None:
        with explaining(dir_name, "write"):
            Path(dir_name).mkdir(parents=True, exist_ok=True)
        worker = worker_name or f"pid_{os.getpid()}"
        profiler.export(Path(dir_name, f"{worker}_{time.time_ns()}.paddle_trace.json"))

    return export
