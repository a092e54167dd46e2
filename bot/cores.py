"""How many cores this process may use. In a container, `os.cpu_count()` gives the host's."""

import math
import os
from contextlib import suppress
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
# The files that hold a quota and then its period, in each version of Linux's control groups.
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])


def cores() -> int:
    """The cores that the process may run on, or its container's quota if that is less."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = allowed or 1
    for names in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or a quota of "max"
            quota, period = (int(n) for name in names for n in (CGROUP / name).read_text().split())
            if quota > 0:
                count = min(count, math.ceil(quota / period))
    return count
