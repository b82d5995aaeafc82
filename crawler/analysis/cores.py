"""How many cores this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

# Where a control group keeps its quota and its period: version 2 in one file, version 1 in two.
_QUOTA_FILES = {"": ("cpu.max",), "cpu": ("cpu.cfs_quota_us", "cpu.cfs_period_us")}


def core_count(root: Path = Path("/")) -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([visible, *_quotas(root)])


def _quotas(root: Path) -> Iterator[int]:
    for group, names in _groups(root):
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
            if quota > 0:
                yield math.ceil(quota / period)


def _groups(root: Path) -> Iterator[tuple[Path, tuple[str, ...]]]:
    """The process's control groups and all above them. A container may see its own as the topmost."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            own = Path(path.lstrip("/"))
            for controller in _QUOTA_FILES.keys() & controllers.split(","):
                for group in (own, *own.parents):
                    yield root / "sys/fs/cgroup" / controller / group, _QUOTA_FILES[controller]
