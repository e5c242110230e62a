"""How many cores this process can keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_HIERARCHIES = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Those that it may run on, or fewer if a cgroup rations its time, as in a container.

    Threads beyond the quota would use it up while they spin, and then all would be stopped.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In cores, of the process's cgroups and of all above them.

    A container sees its own cgroup at the top of the hierarchy, whatever path it is told.
    """
    try:
        memberships = os.fsdecode(_MEMBERSHIPS.read_bytes()).splitlines()
    except OSError:
        return
    for line in memberships:
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers:  # Version 2 has one hierarchy for all.
            tops, files = [_HIERARCHIES], ["cpu.max"]
        elif "cpu" in controllers.split(","):
            tops = [_HIERARCHIES / controllers, _HIERARCHIES / "cpu"]
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = PurePosixPath(path.lstrip("/"))
        for group in (top / part for top in tops for part in (own, *own.parents)):
            with suppress(OSError, ValueError):  # Without a quota, it reads "max" or -1.
                text = " ".join((group / file).read_text() for file in files)
                quota, period = map(int, text.split())
                if quota > 0 and period > 0:
                    yield quota / period
