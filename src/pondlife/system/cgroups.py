"""The limits that a container, a batch job or a systemd unit sets through Linux's control groups, v1 or v2.

Neither the count of cores nor that of free memory shows them. A limit on any group above the process binds it too.
"""

import math
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

_UNLIMITED = 1 << 60  # v1 writes "no limit" as a number near 2**63

# The limit, the usage, and what prefixes the figures in memory.stat that count the groups below too.
_MEMORY_FILES = (("memory.max", "memory.current", ""), ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"))
_CPU_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def cpu_quota(root: Path = Path("/")) -> int | None:
    """How many cores' worth of time this process may use, rounded up; None if there is no limit."""
    quotas = []
    for group in _groups("cpu", root):
        for names in _CPU_FILES:
            with suppress(OSError, ValueError):  # the other version's files, or the word "max"
                quota, period = (int(word) for name in names for word in (group / name).read_text().split())
                if quota > 0:
                    quotas.append(math.ceil(quota / period))
    return min(quotas, default=None)


def memory_left(root: Path = Path("/")) -> int | None:
    """How many more bytes this process may take before it is killed; None if there is no limit."""
    amounts = []
    for group in _groups("memory", root):
        for limit_file, usage_file, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                if (limit := int((group / limit_file).read_text())) < _UNLIMITED:
                    amounts.append(max(0, limit - _memory_held(group, usage_file, prefix)))
    return min(amounts, default=None)


def _memory_held(group: Path, usage_file: str, prefix: str) -> int:
    """The group's usage without its cache of files, which the system gives up on demand; 0 if it does not say."""
    try:
        figures = dict(line.split() for line in (group / "memory.stat").read_text().splitlines())
        cached = sum(int(figures.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
        return max(0, int((group / usage_file).read_text()) - cached)
    except OSError:
        return 0


@cache
def _groups(controller: str, root: Path) -> list[Path]:
    """The folders of this process's group for `controller` and of those above it, as far as they are mounted."""
    try:
        memberships, mounts = (
            (root / "proc/self" / name).read_text(errors="surrogateescape").splitlines()
            for name in ("cgroup", "mountinfo")
        )
    except OSError:
        return []
    groups: list[Path] = []
    paths = {}  # by the type of file system
    for line in memberships:
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(",") or not controllers:
            paths["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in mounts:
        place, _, details = line.partition(" - ")
        kind, *_, options = details.split(" ")
        if kind in paths and (kind == "cgroup2" or controller in options.split(",")):
            top, mount_point = place.split(" ")[3:5]  # a container sees only its own group, at the mount point
            below = paths[kind].relative_to(top) if paths[kind].is_relative_to(top) else PurePosixPath()
            groups += [root / mount_point.lstrip("/") / folder for folder in (below, *below.parents)]
    return groups
