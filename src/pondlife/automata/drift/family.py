"""Nested Drift's records and rules as the kernels see them, and the links between a host and its children."""

import numpy as np

from pondlife.automata.nesting.board import CELL_FIELDS
from pondlife.kernels.jit import inline_kernel
from pondlife.system.arrays import Array

#: A cell's `stamp` is the step at which it was made or last swallowed, and gives both its clocks: its age is the
#: number of steps since, and while it is hidden it has been trapped for one step more than that.
CELL = np.dtype(
    [
        *CELL_FIELDS,
        ("oldest", "i8"),  # no descendant has an earlier stamp
        ("last", "u4"),
        ("previous", "u4"),
        ("host", "u4"),
        ("children", "u4"),
        ("contents", "u4"),
        ("unsettled", "u1"),  # during a wave: what must be added to its contents before they pass to its host
        ("compass", "u1"),  # while hidden
    ],
    align=True,
)
RULES = np.dtype(
    [
        (name, "i8")
        for name in (
            "host_minimum",
            "intake",
            "capacity",
            "wave_limit",
            "distance",
            "parent_compass",
            "directions",
            "releases",
            "newest_first",
            "aging",
            "trapped_timeout",
            "birth_delay",
            "stride",
        )
    ]
)
LISTS = 7


@inline_kernel
def adopt(cells: Array, host: int, child: int) -> None:
    """Make `child` the host's newest."""
    last = cells[host].last
    cells[child].host, cells[child].previous, cells[child].next = host, last, 0
    if last:
        cells[last].next = child
    else:
        cells[host].first = child
    cells[host].last = child
    cells[host].children += 1


@inline_kernel
def disown(cells: Array, child: int) -> None:
    host, previous, following = cells[cells[child].host], cells[child].previous, cells[child].next
    if previous:
        cells[previous].next = following
    else:
        host.first = following
    if following:
        cells[following].previous = previous
    else:
        host.last = previous
    host.children -= 1
    cells[child].host = 0


@inline_kernel
def include(cells: Array, host: int, child: int) -> None:
    """Add a child's tree to what the host knows of its contents."""
    holder, held = cells[host], cells[child]
    oldest = min(held.stamp, held.oldest) if held.contents else held.stamp
    holder.oldest = min(holder.oldest, oldest) if holder.contents else oldest
    holder.contents += held.contents + 1
