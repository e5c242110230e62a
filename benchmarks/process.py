"""What the benchmarks read off a process. Memory is read as Linux reports it."""

import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

THREADS = len(os.sched_getaffinity(0))
# Or a steady figure could be numpy's, from while a child process compiles.
os.environ.setdefault("XDSL_PIR_COMPILE", "wait")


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


def report_of(command):
    """The JSON on the last line that a command prints, run on all cores. None if it fails."""
    env = os.environ | {"OMP_NUM_THREADS": str(THREADS)}
    done = subprocess.run(command, capture_output=True, text=True, env=env)
    return None if done.returncode else json.loads(done.stdout.splitlines()[-1])
