"""A plain backend that has the protocol's members and no others gives the same worlds, and files, as the tiled one."""

import copy
import io

import numpy as np
import pytest

import pondlife
from pondlife.automata.life import engine
from pondlife.automata.life.backend import Backend
from pondlife.core.cells.forms import CellList
from pondlife.core.space import TORUS, Box
from tests.reference.life import step_grid

BLOCKS = {2: (64, 64), 3: (64, 8, 8)}


class PlainBackend:
    """A finite world as a byte for each cell."""

    def __init__(self, space, steps=0):
        self.space, self.steps, self._cells = space, steps, np.zeros(space.size[::-1], np.uint8)

    def set_rules(self, even, odd):
        self._rules = even, odd

    def advance(self, limit):
        rule, wraps = self._rules[self.steps % 2], [edge == TORUS for edge in self.space.edges]
        self._cells = step_grid(self._cells, rule.birth_counts, rule.survival_counts, wraps)
        self.steps += 1

    def copy(self):
        return copy.deepcopy(self)

    def reserve(self, box):
        pass

    def put_points(self, points, states):
        self._cells[tuple(points.T[::-1])] = states

    def put_pattern(self, pattern):
        self._cells = pattern.to_grid(self.space.frame)

    def put_rows(self, rows, box):
        bits = np.unpackbits(rows.swapaxes(1, 2).astype("<u8", order="C").view(np.uint8), axis=2, bitorder="little")
        self.put_points(np.argwhere(bits[..., : box.size[0]].reshape(box.size[::-1]))[:, ::-1] + box.start, 1)

    def put_blocks(self, places, words):
        sides = BLOCKS[self.space.dimensions]
        for place, block in zip(places, words, strict=True):
            bits = np.unpackbits(block.astype("<u8").view(np.uint8), bitorder="little").reshape(sides[::-1])
            self.put_points(np.argwhere(bits)[:, ::-1] + place * sides, 1)

    def blocks(self):
        sides = BLOCKS[self.space.dimensions]
        places = np.unique((self.points() // sides)[:, ::-1], axis=0)[:, ::-1]
        cells = [self.grid(Box.at(tuple((place * sides).tolist()), sides)) for place in places]
        return places, np.packbits(np.array(cells, np.uint8), bitorder="little").view("<u8").reshape(-1, 64)

    def points(self):
        return np.argwhere(self._cells)[:, ::-1]

    def listed(self):
        return CellList.alive(self.points())

    def state_counts(self):
        return [self.population]

    def grid(self, box, shrink=1):
        points = self.points()
        inside = points[((points >= box.start) & (points < box.stop)).all(axis=1)]
        grid = np.zeros([-(-side // shrink) for side in box.size[::-1]], np.uint8)
        grid[tuple(((inside - box.start) // shrink).T[::-1])] = 1
        return grid

    @property
    def population(self):
        return len(self.points())

    @property
    def bounds(self):
        points = self.points()
        return (
            Box(tuple(points.min(axis=0).tolist()), tuple((points.max(axis=0) + 1).tolist())) if len(points) else None
        )


def story(name, size, rule, seed):
    """All that can be seen of a world along a run of edits."""
    random, site = np.random.default_rng(seed), (1,) * len(size)
    world = pondlife.create(name, size=size, density=0.3, soup_size=[side - 1 for side in size], seed=seed)
    actions = [
        lambda: world.step(int(random.integers(1, 4))),
        lambda: world.paint(*(int(random.integers(side)) for side in size), 1),
        lambda: world.update(rule=rule, topology=random.choice(["torus", "bounded"])),
        lambda: world.copy().step(2),
        lambda: world.copy().make_opening().step(),
        lambda: world.rewind(world.generation // 2),
        lambda: pondlife.load(seen[-1][0]).step(),
        lambda: world.copy().clear(),
    ]
    seen = []
    for number in [0, *random.permutation(2 * len(actions)) % len(actions)]:
        world.step()
        result = actions[number]()
        result.save(file := io.BytesIO(), "pond")
        pictures = result.picture(side=16).tobytes(), result.engine.field.points().tolist()
        seen.append(
            (file.getvalue(), result.digest(), result.stats(), result.bounds, str(result.explain(*site)), pictures)
        )
    return type(world.engine.backend), seen


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "size", "rule"), [("life", (70, 66), "B36/S23"), ("life3d", (66, 9, 10), "B4/S4,5")])
def test_nothing_can_tell_backends_apart(monkeypatch, name, size, rule, seed):
    _, tiled = story(name, size, rule, seed)
    monkeypatch.setattr(engine, "backend_for", lambda rule, space, device, hashed: PlainBackend)
    assert story(name, size, rule, seed) == (PlainBackend, tiled)


def test_the_plain_backend_is_the_protocol_and_no_more():
    members = {name for name in (*vars(Backend), *Backend.__annotations__) if not name.startswith("_")}
    plain = PlainBackend(pondlife.create("life").space)
    assert {name for name in dir(plain) if not name.startswith("_")} == members
