"""Limits read from imitations of /proc and /sys."""

import os
from types import SimpleNamespace

import psutil
import pytest

from pondlife.system import memory, threads
from pondlife.system.cgroups import cpu_quota, memory_left

V2 = "30 23 0:26 {} /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
V1 = (
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "31 25 0:27 {0} /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
    "32 25 0:28 {0} /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"
    "33 25 0:29 {0} /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n"
)


@pytest.fixture
def machine(tmp_path):
    def make(memberships, mounts, files):
        files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
        for name, text in {"proc/self/cgroup": memberships, "proc/self/mountinfo": mounts, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}".rstrip() + "\n")
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("own", "above", "cores"),
    [("max", "max", None), (200_000, "max", 2), (150_000, 800_000, 2), (800_000, 300_000, 3), (1000, "max", 1)],
)
def test_the_tightest_v2_quota_binds(machine, own, above, cores):
    files = {"jobs/7/cpu.max": f"{own} 100000", "jobs/cpu.max": f"{above} 100000", "other/cpu.max": "1 100000"}
    assert cpu_quota(machine("0::/jobs/7", V2.format("/"), files)) == cores


@pytest.mark.parametrize(("quota", "cores"), [(-1, None), (200_000, 4)])
@pytest.mark.parametrize(("top", "folder"), [("/", "docker/abc/"), ("/docker/abc", "")], ids=["host", "container"])
def test_a_v1_quota_is_found_wherever_the_group_is_mounted(machine, top, folder, quota, cores):
    files = {f"cpu,cpuacct/{folder}cpu.cfs_quota_us": quota, f"cpu,cpuacct/{folder}cpu.cfs_period_us": 50_000}
    assert cpu_quota(machine("4:cpu,cpuacct:/docker/abc\n3:cpuset:/\n0::/", V1.format(top), files)) == cores


def test_v2_memory_is_the_limit_less_what_cannot_be_given_up(machine):
    files = {"a/memory.max": "max", "memory.max": 1000, "memory.current": 900}
    files["memory.stat"] = "anon 400\nactive_file 200\ninactive_file 300"
    assert memory_left(machine("0::/a", V2.format("/"), files)) == 600


@pytest.mark.parametrize(("limit", "left"), [(1000, 300), (500, 0), (9223372036854771712, None)])
def test_v1_memory_likewise(machine, limit, left):
    files = {"memory/memory.limit_in_bytes": limit, "memory/memory.usage_in_bytes": 900}
    files["memory/memory.stat"] = "inactive_file 1\ntotal_inactive_file 200"
    assert memory_left(machine("5:memory:/docker/abc", V1.format("/docker/abc"), files)) == left


def test_a_system_without_groups_has_no_limits(tmp_path):
    assert (cpu_quota(tmp_path), memory_left(tmp_path)) == (None, None)


def test_the_limits_bound_threads_and_allowances_unless_the_user_says(monkeypatch):
    monkeypatch.delenv("PONDLIFE_THREADS", raising=False)
    monkeypatch.delenv("PONDLIFE_MEMORY_MB", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(64), raising=False)
    for quota, count in ((None, 64), (3, 3), (100, 64)):
        monkeypatch.setattr(threads, "_quota", lambda quota=quota: quota)
        assert threads.thread_count() == count
    monkeypatch.setenv("PONDLIFE_THREADS", "200")
    assert threads.thread_count() == 200
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1 << 40))
    monkeypatch.setattr(memory, "memory_left", lambda: 1000)
    assert memory.memory_allowance() == 500
