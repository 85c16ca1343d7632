"""A rule that looks up its 3 × 3 sites, as a binary decision diagram: data that one kernel follows for any such rule.

The kernel keeps its values in numbered slots: none, all, the nine sites in reading order, and then the nodes. A node
chooses between two earlier slots by one site. Nodes come in nine levels, one for each site.
"""

import numpy as np

from pondlife.automata.life.logic import entry
from pondlife.automata.life.tiled.sweep import Changes, band_sites
from pondlife.automata.life.tiled.tiles import ROWS, TILE_WORDS, Tiles
from pondlife.kernels.bitwise import choose
from pondlife.kernels.jit import inline_kernel
from pondlife.kernels.scratch import scratch_words
from pondlife.kernels.vectors import LANES, load, nonzero_lanes, splat, store
from pondlife.system.arrays import Array, Words

_SITES = 9
_FIRST_SITE, _FIRST_NODE = 2, 2 + _SITES
_MOST_NODES = 141  # a level has no more than there are ways to reach it, or functions of the sites that are left
_SLOT_WORDS = 2 * LANES  # two bands at once, which halves the cost of following the diagram

#: The result's slot; then for each level its site's slot, the place where the level ends, and each node's two slots.
DIAGRAM_WORDS = 1 + 2 * _SITES + 2 * _MOST_NODES

# The size of a diagram depends on the order of its sites. One of these is near the best for most rules.
_ORDERS = ("012345678", "012587634", "401258763", "026813574", "135702684", "413570268", "402681357", "130427586")

_slots = scratch_words((_FIRST_NODE + _MOST_NODES) * _SLOT_WORDS)


def smallest_diagram(table: Array) -> Words:
    """The diagram for a table of next states, which has an axis for each site."""
    words = min((_diagram(table, [int(site) for site in order]) for order in _ORDERS), key=len)
    return np.array(words + [0] * (DIAGRAM_WORDS - len(words)), np.uint64)


def _diagram(table: Array, order: list[int]) -> list[int]:
    """The last site in `order` is decided first."""
    slots, words, next_slot = table.transpose(order).ravel().tolist(), [0], _FIRST_NODE
    for site in reversed(order):
        pairs = list(zip(slots[::2], slots[1::2], strict=True))
        nodes = [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1] and pair != (0, 1)]
        slot_of = {(0, 1): _FIRST_SITE + site} | {pair: slot for slot, pair in enumerate(nodes, next_slot)}
        slots, next_slot = [slot_of.get(pair, pair[0]) for pair in pairs], next_slot + len(nodes)
        words += [(_FIRST_SITE + site) * _SLOT_WORDS, len(words) + 2 + 2 * len(nodes)]
        words += [slot * _SLOT_WORDS for pair in nodes for slot in pair]
    return [slots[0] * _SLOT_WORDS, *words[1:]]


@inline_kernel
def _follow(table: Words, start: int, slots: Words) -> int:
    """Work out every node of the diagram at `start`, and return where the result lies."""
    at, target = start + 1, _FIRST_NODE * _SLOT_WORDS
    for _ in range(_SITES):
        site, end = entry(table, at), start + np.int64(entry(table, at + 1))
        first, second = load(slots, site), load(slots, np.int64(site) + LANES)
        at += 2
        while at < end:
            low, high = np.int64(entry(table, at)), np.int64(entry(table, at + 1))
            store(slots, target, choose(first, load(slots, low), load(slots, high)))
            store(slots, target + LANES, choose(second, load(slots, low + LANES), load(slots, high + LANES)))
            at, target = at + 2, target + _SLOT_WORDS
    return int(np.int64(entry(table, start)))


@inline_kernel
def sweep_by_diagram(tiles: Tiles, tile: int, parity: int, first: int, last: int, start: int) -> Changes:
    """Step a 2D tile's bands from `first` to `last`, by the diagram at `start` in its rule's table."""
    slots, changes = _slots(), (0, splat(0))
    for at in range(0, _SLOT_WORDS, LANES):
        store(slots, at, splat(0))
        store(slots, _SLOT_WORDS + at, splat(-1))
    for pair in range(first, last + 1, 2):
        inside = splat(0), splat(0)
        for half in range(2):
            rows, cells = band_sites(tiles, tile, parity, min(pair + half, last))
            inside = inside[1], cells
            for y in range(3):
                for x in range(3):
                    store(slots, (_FIRST_SITE + 3 * y + x) * _SLOT_WORDS + half * LANES, rows[y][x])
        result = _follow(tiles.rule, start, slots)
        for half in range(min(2, last + 1 - pair)):
            row = LANES * (pair + half)
            at = tile * TILE_WORDS + (1 - parity) * ROWS + row
            cells = load(slots, result + half * LANES) & (inside[1] if half else inside[0])
            changed = cells ^ load(tiles.words, at)
            store(tiles.words, at, cells)
            changes = changes[0] | nonzero_lanes(changed) << row, changes[1] | changed
    return changes
