"""What the benchmarks read off their own process. Memory is read as Linux reports it."""

import re
import statistics
import time
from pathlib import Path


def resident_mib(field="VmRSS"):
    """`VmHWM` is the peak."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def steady_seconds(step):
    """The best of five medians, each over a fifth of a second or three calls."""
    medians = []
    for _ in range(5):
        times, end = [], time.perf_counter() + 0.2
        while (start := time.perf_counter()) < end or len(times) < 3:
            step()
            times.append(time.perf_counter() - start)
        medians.append(statistics.median(times))
    return min(medians)
