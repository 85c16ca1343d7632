"""Cells in endless space as a root in a store: loading, painting and jumping it."""

from typing import NamedTuple

import numpy as np

from pondlife.automata.life.hashed import jumps
from pondlife.automata.life.hashed.jumps import LEAF_MARGIN, NODE_MARGIN
from pondlife.automata.life.hashed.leaves import Stepper
from pondlife.automata.life.hashed.store import Store
from pondlife.core.cells.trees import CellTree
from pondlife.core.cells.trees.leaves import packed, unpacked
from pondlife.core.cells.trees.levels import distinct_rows
from pondlife.core.space import Point
from pondlife.system.arrays import Bytes, Ints

_FRAMES_PER_CALL = 1 << 18  # in 2D, and a quarter as many in 3D: some 10 ms
_LEAVES_AT_ONCE = 4096


class Root(NamedTuple):
    node: int
    height: int
    origin: Point


class Universe:
    """Roots are values. Any method here may collect all but its own arguments and the roots in `held`."""

    def __init__(self, dimensions: int, leaf_shift: int, planes: int) -> None:
        self.store, self.leaf_shift = Store(dimensions, leaf_shift, planes), leaf_shift
        self.held: list[Root] = []
        self._fan = self.store.fan
        self._inner = np.arange(self._fan), np.arange(self._fan)[::-1]  # each child, and its child at the middle
        self._jumping: Root | None = None

    def tree(self, root: Root) -> CellTree:
        return self.store.tree(*root)

    def _make_room(self, nodes: int, leaves: int, *roots: Root) -> None:
        if not self.store.has_room(nodes, leaves):
            indexes = [root.node for root in (*self.held, *roots)]
            indexes += jumps.nodes_at_work(self.store.machine) if self._jumping else []
            self.store.make_room(nodes, leaves, indexes, "This world's tree of cells")

    def _children(self, index: int) -> Ints:
        return np.asarray(self.store.machine.nodes.rows[index, : self._fan])

    def _shifted(self, origin: Point, height: int, sign: int) -> Point:
        """By half the side of a node of `height`."""
        return tuple(at + (sign << self.leaf_shift + height - 1) for at in origin)

    def padded(self, root: Root) -> Root:
        """The same cells in the middle of a root twice as wide."""
        self._make_room(self._fan + 1, 0, root)
        children = np.zeros((self._fan, self._fan), np.uint32)
        children[self._inner] = self._children(root.node)
        index = self.store.nodes_for(self.store.nodes_for(children, root.height)[None], root.height + 1).item()
        return Root(index, root.height + 1, self._shifted(root.origin, root.height, -1))

    def trimmed(self, root: Root) -> Root:
        """The same cells in the least root with the same middle."""
        while root.height > 1:
            grandchildren = self.store.machine.nodes.rows[self._children(root.node), : self._fan]
            if np.count_nonzero(middle := grandchildren[self._inner]) < np.count_nonzero(grandchildren):
                break
            self._make_room(1, 0, root)
            height = root.height - 1
            root = Root(
                self.store.nodes_for(middle[None], height).item(), height, self._shifted(root.origin, height, 1)
            )
        return root

    def loaded(self, tree: CellTree) -> Root:
        """The tree has this store's leaves."""
        leaves, children = tree.levels()
        self._make_room(sum(map(len, children)), len(leaves))
        indexes = self.store.leaves_for(leaves)
        for height, rows in enumerate(children, 1):
            indexes = self.store.nodes_for(indexes[rows], height)
        return self.trimmed(Root(int(indexes[-1]), len(children), tree.origin))

    def painted(self, root: Root, points: Ints, states: Bytes) -> Root:
        """With cells set, in order."""
        if not len(points):
            return root
        ends = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        while any(
            not 0 <= at - low < 1 << self.leaf_shift + root.height
            for end in ends
            for at, low in zip(end, root.origin, strict=True)
        ):
            root = self.padded(root)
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
        return self.trimmed(root._replace(node=int(indexes[0])))

    # Jumps

    def begin_jump(self, root: Root, exponent: int, parity: int) -> None:
        """Of 2 ** `exponent` steps. Only a single step may be odd."""
        self._jumping = None
        root = self.padded(self.padded(root))  # so that nothing can leave the middle
        while self.leaf_shift + root.height - 3 < exponent:
            root = self.padded(root)
        jumps.begin(self.store.machine, root.node, root.height, exponent, parity)
        self._jumping = root

    def drop_jump(self) -> None:
        self._jumping = None

    def go_on(self, stepper: Stepper) -> Root | None:
        """Work at the jump for some 10 ms. Returns where it ends, if it does."""
        root = self._jumping
        assert root is not None
        self._make_room(NODE_MARGIN, LEAF_MARGIN)
        if not jumps.work(
            self.store.machine, stepper, min(self.store.tick(), _FRAMES_PER_CALL // (self._fan // 4) ** 2)
        ):
            return None
        self._jumping, index = None, jumps.outcome(self.store.machine)
        return self.trimmed(Root(index, root.height - 1, self._shifted(root.origin, root.height - 1, 1)))
