"""Time per kind of op, and peak memory."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from .scope import Instruction, Scope


class Profile:
    """Adds up over the runs of the interpreter that it was given to."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.calls: Counter[str] = Counter()
        self.peak_bytes = 0
        """The most that a run held at once, beyond its inputs and weights."""

    def timed(self, label: str, run: Instruction) -> Instruction:
        def run_timed(scope: Scope) -> None:
            start = time.perf_counter()
            run(scope)
            self.seconds[label] += time.perf_counter() - start
            self.calls[label] += 1

        return run_timed

    @contextmanager
    def watching_memory(self) -> Iterator[None]:
        import tracemalloc  # Slow to import, and most runs have no profile.

        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        try:
            yield
        finally:
            self.peak_bytes = max(self.peak_bytes, tracemalloc.get_traced_memory()[1] - before)
            if not was_tracing:
                tracemalloc.stop()

    def __str__(self) -> str:
        total = sum(self.seconds.values())
        width = max(map(len, ["op", *self.seconds]))
        rows = [f"{'op':{width}}  {'calls':>7}  {'time (ms)':>10}  {'share':>6}"]
        for label, seconds in sorted(self.seconds.items(), key=lambda pair: -pair[1]):
            share = seconds / total if total else 0
            rows.append(
                f"{label:{width}}  {self.calls[label]:7}  {seconds * 1e3:10.3f}  {share:6.1%}"
            )
        rows.append(f"total {total * 1e3:.3f} ms, peak memory {self.peak_bytes / 2**20:.2f} MiB")
        return "\n".join(rows)
