"""Cells in endless space as a root in a store: loading, painting and jumping it."""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.hashed import jumps
from pondlife.automata.life.hashed.jumps import LEAF_MARGIN, NODE_MARGIN
from pondlife.automata.life.hashed.leaves import Stepper
from pondlife.automata.life.hashed.pools import refit
from pondlife.automata.life.hashed.store import Store
from pondlife.core.cells.trees import CellTree
from pondlife.core.cells.trees.leaves import packed, unpacked
from pondlife.core.cells.trees.levels import distinct_rows
from pondlife.core.space import Point
from pondlife.system.arrays import Bytes, Ints

_NODES_PER_CALL = 1 << 15  # in 2D, and a quarter as many in 3D: some 5 ms
_LEAVES_AT_ONCE = 4096


class Root(NamedTuple):
    node: int
    height: int
    origin: Point


class Universe:
    """Roots are values. Any method here may collect all but its own arguments and the roots in `held`.

    There is one jump at a time, and loading or painting drops it.
    """

    def __init__(self, dimensions: int, leaf_shift: int, planes: int) -> None:
        self.store, self.leaf_shift = Store(dimensions, leaf_shift, planes), leaf_shift
        self.held: list[Root] = []
        self._fan = self.store.fan
        self._jumping: Root | None = None

    def tree(self, root: Root) -> CellTree:
        return self.store.tree(*root)

    def _make_room(self, nodes: int, leaves: int, *roots: Root) -> None:
        if not self.store.has_room(nodes, leaves):
            indexes = [root.node for root in (*self.held, *roots)]
            indexes += jumps.nodes_at_work(self.store.machine) if self._jumping else []
            self.store.make_room(nodes, leaves, indexes)

    def _refitted(self, root: Root, wanted: int) -> Root:
        """The same cells about the same middle, under a root of a height as near to `wanted` as holds them."""
        self._make_room((self._fan + 1) * abs(wanted - root.height), 0, root)
        machine = self.store.machine
        node, height = refit(machine.nodes, machine.axes, machine.keys, root.node, root.height, wanted)
        return self._about_middle(root, node, height)

    def _about_middle(self, root: Root, node: int, height: int) -> Root:
        shift = (1 << root.height) - (1 << height) << self.leaf_shift - 1
        return Root(node, height, tuple(at + shift for at in root.origin))

    def loaded(self, tree: CellTree) -> Root:
        """The tree has this store's leaves."""
        self._jumping = None
        leaves, children = tree.levels()
        self._make_room(sum(map(len, children)), len(leaves))
        indexes = self.store.leaves_for(leaves)
        for height, rows in enumerate(children, 1):
            indexes = self.store.nodes_for(indexes[rows], height)
        return self._refitted(Root(int(indexes[-1]), len(children), tree.origin), 1)

    def painted(self, root: Root, points: Ints, states: Bytes) -> Root:
        """With cells set, in order."""
        self._jumping = None
        if not len(points):
            return root
        middle = [low + (1 << self.leaf_shift + root.height - 1) for low in root.origin]
        ends = zip([*points.min(axis=0).tolist(), *(points.max(axis=0) + 1).tolist()], middle * 2, strict=True)
        half = max(abs(end - at) for end, at in ends)
        root = self._refitted(root, max(root.height, half.bit_length() + 1 - self.leaf_shift))
        shift, side = self.leaf_shift, 1 << self.leaf_shift
        within = points - np.array([low % side for low in root.origin], np.int64)
        places, owners = distinct_rows(within >> shift)
        # Each level's places are exact, but kept small: `first` is the place of the node that holds the cell 0.
        first, paths = [-(low >> shift) for low in root.origin], []
        for _ in range(root.height):
            places = places + [at & 1 for at in first]
            parents, above = distinct_rows(places >> 1)
            paths.append((above, (places & 1) @ (1 << np.arange(len(first)))))
            places, first = parents, [at >> 1 for at in first]
        self._make_room(sum(len(above) for above, _ in paths), len(paths[0][0]), root)
        tree, indexes, levels = self.tree(root), np.array([root.node]), []
        for above, child in reversed(paths):
            levels.append(tree.nodes[indexes, : self._fan])
            indexes = levels[-1][above, child]
        order = np.argsort(owners, kind="stable")
        cuts = np.searchsorted(owners[order], np.arange(0, len(indexes) + _LEAVES_AT_ONCE, _LEAVES_AT_ONCE))
        for start, chosen in zip(range(0, len(indexes), _LEAVES_AT_ONCE), np.split(order, cuts[1:-1]), strict=True):
            batch = indexes[start : start + _LEAVES_AT_ONCE]
            cells = unpacked(tree.leaves[batch], tree.shifts)
            cells[owners[chosen] - start, *(within[chosen] & side - 1).T[::-1]] = states[chosen]
            batch[:] = self.store.leaves_for(packed(cells, tree.planes))
        for height, (rows, (above, child)) in enumerate(zip(reversed(levels), paths, strict=True), 1):
            rows[above, child] = indexes
            indexes = self.store.nodes_for(rows, height)
        return self._refitted(root._replace(node=int(indexes[0])), 1)

    # Jumps

    def begin_jump(self, root: Root, exponent: int, parity: int) -> None:
        """Of 2 ** `exponent` steps. Only a single step may be odd."""
        self._jumping = None
        roomy = max(root.height + 2, exponent + 3 - self.leaf_shift)  # so that no cell can leave the middle
        root = self._refitted(root, roomy)
        jumps.begin(self.store.machine, root.node, root.height, exponent, parity)
        self._jumping = root

    @property
    def steps_covered(self) -> int:
        """Roughly how far the jump has come."""
        return jumps.steps_covered(self.store.machine)

    def go_on(self, stepper: Stepper) -> Root | None:
        """Work at the jump for a moment. Returns where it ends, if it does."""
        root = self._jumping
        assert root is not None
        self._make_room(NODE_MARGIN, LEAF_MARGIN)
        budget = min(self.store.tick(), _NODES_PER_CALL // (self._fan // 4) ** 2)
        if not jumps.work(self.store.machine, stepper, budget):
            return None
        self._jumping = None
        return self._refitted(self._about_middle(root, jumps.outcome(self.store.machine), root.height - 1), 1)
