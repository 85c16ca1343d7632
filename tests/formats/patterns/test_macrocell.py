"""Macrocell in 2D and 3D, and the replays and share codes of the trees that it opens as."""

import io
import json
import zipfile
from random import Random

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError, formats
from pondlife.core.cells.forms import CellList
from pondlife.core.cells.trees import CellTree
from pondlife.core.space import Box
from tests.formats.helpers import saved
from tests.formats.replays.test_stored import FAMILIES, SPARKS, chain, family_world

pytestmark = pytest.mark.filterwarnings("ignore::pondlife.PondlifeWarning")


def model_of(text):
    """The cells of a macrocell, read a line at a time."""
    header, *lines = text.splitlines()
    dimensions, nodes = int(header[2]), [({}, 0)]
    for line in (line for line in lines if line[0] != "#"):
        if line[0] in ".*$/":
            rows = [(row, y, z) for z, plane in enumerate(line.split("/")) for y, row in enumerate(plane.split("$"))]
            live = [(x, y, z)[:dimensions] for row, y, z in rows for x, mark in enumerate(row) if mark == "*"]
            nodes.append((dict.fromkeys(live, 1), 3))
            continue
        (level, *children), cells = map(int, line.split()), {}
        for index, child in enumerate(children):
            part = nodes[child][0] if level > 1 else {(0,) * dimensions: child} if child else {}
            for point, state in part.items():
                cells[tuple(at + ((index >> axis & 1) << level - 1) for axis, at in enumerate(point))] = state
        nodes.append((cells, level))
    cells, level = nodes[-1]
    middle = (0, 1) if dimensions == 2 else (0, 0, 0)
    return {
        tuple(at + shift - 2 ** (level - 1) for at, shift in zip(p, middle, strict=True)): s for p, s in cells.items()
    }


def as_model(cells):
    listed = cells.listed()
    return dict(zip(map(tuple, listed.points.tolist()), listed.states.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(24))
def test_what_is_written_reads_back_and_means_what_the_format_says(seed):
    random = Random(seed)
    dimensions, states, reach = 2 + seed % 2, random.choice([2, 2, 3, 256]), random.choice([1, 6, 20, 1 << 50])
    points = [
        tuple(random.randint(-reach, reach) for _ in range(dimensions)) for _ in range(random.choice([0, 3, 300]))
    ]
    model = {point: random.randrange(1, states) for point in points}
    cells = CellList(np.array(list(model), np.int64).reshape(-1, dimensions), np.array(list(model.values()), np.uint8))
    text = formats.to_text(formats.Drawing(cells, generation=10**30, title="A title", comments="Two\nlines"), "mc")
    drawing = formats.read_drawing(text.replace("\n", " \r\n\n\t"))
    assert model_of(text) == model == as_model(drawing.pattern)
    assert (drawing.generation, drawing.title, drawing.comments) == (10**30, "A title", "Two\nlines")


@pytest.mark.parametrize(
    "text",
    ["[M2]\n.*$$**", "[M2]\n1 0 7 0 1", "[M2]\n1 1 0 0 2\n2 0 1 1 0", "[M3]\n*$.*//$$..*", "[M3]\n1 0 1 0 0 0 0 2 0"],
)
def test_a_root_may_be_as_small_as_a_leaf(text):
    assert as_model(formats.read_drawing(text).pattern) == model_of(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[M2]\n" + "$" * 8 + "*", "Line 2"),
        ("[M2]\n#C\n\n*$\n" + "$" * 9, "Line 5"),
        ("[M2]\n*/*", "Line 2"),
        ("[M3]\n" + "/" * 8 + "*", "Line 2"),
        ("[M3]\n*\n4 0 0 0 1", "Line 3"),
        ("[M2]\n1 0 0 0 256", "Line 2"),
        ("[M2]\n0 0 0 0 0", "Line 2"),
        ("[M2]\n*$\n1 0 0 0 1", "Line 2"),
        ("[M2]\n3 0 0 0 0", "Line 2"),
        ("[M2]\n4 0 0 0 1", "Line 2"),
        (chain(341), "Line 340.*wider than 2\\^340"),
    ],
    ids=range(11),
)
def test_refusals_give_the_line(text, cause):
    with pytest.raises(PondlifeError, match=cause):
        formats.read_drawing(text)


WORLDS = {
    **FAMILIES,
    "b0": ("life", {"rule": "B013/S23"}),
    "mixed": ("life", {"topology": "torus,bounded"}),
    "tube": ("life", {"topology": "unbounded,torus"}),
    "slab": ("life3d", {"topology": "unbounded,torus,bounded"}),
    "open-3d": ("life3d", {"topology": "unbounded"}),
    "open-table": ("life", {"rule": SPARKS, "topology": "unbounded"}),
}


@pytest.mark.parametrize("name", WORLDS)
def test_every_family_and_grid_opens_as_it_was_saved(name):
    world = family_world(*WORLDS[name])
    assert pondlife.load(saved(world, "mc")).digest() == world.digest()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_chain_stays_a_tree_in_files_and_codes(dimensions):
    recipe = formats.read(chain(340, dimensions).encode()).recipe
    tree = recipe.opening.pattern
    assert isinstance(tree, CellTree)
    assert tree.population == 2**dimensions << dimensions * 337
    again = formats.read_drawing(formats.to_text(formats.Drawing(tree), "mc")).pattern
    code = formats.replays.share.encode(recipe)
    assert code.startswith("pond3-")
    assert len(code) < 400
    box = Box.at(tree.bounds.start, (20,) * dimensions)
    for other in (again, formats.read(code.encode()).recipe.opening.pattern):
        assert (other.population, other.bounds) == (tree.population, tree.bounds)
        assert np.array_equal(other.to_grid(box), tree.to_grid(box))


@pytest.mark.parametrize(
    ("levels", "keywords", "cause"),
    [
        (24, {"method": "tiled"}, "memory"),
        (24, {"size": 1 << 25, "method": "tiled"}, "memory"),
        (24, {"size": 100}, "does not fit"),
        (24, {"rule": "R2,C0,S5-9,B6-8"}, "memory"),
        (24, {"automaton": "pocket"}, "does not fit"),
        (200, {"method": "tiled"}, "from the origin"),
        (200, {"rule": "R2,C0,S5-9,B6-8"}, "from the origin"),
        (200, {"topology": "torus"}, "does not fit"),
    ],
)
def test_a_huge_tree_is_refused_where_it_would_have_to_be_flattened(levels, keywords, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(chain(levels), **keywords)


def test_a_tree_is_cut_to_its_files_grid():
    with pytest.warns(pondlife.PondlifeWarning, match="left out"):
        world = pondlife.load(chain(200).replace("\n", "\n#R B3/S23:P64,64\n", 1))
    assert world.population == 4 * 8 * 8


def test_only_a_replay_with_a_tree_is_of_version_3():
    def version(world):
        return json.loads(zipfile.ZipFile(io.BytesIO(saved(world, "pond"))).read("replay.json"))["version"]

    small, large = pondlife.load(chain(5)), pondlife.load(chain(9))
    assert (version(small), version(large)) == (2, 3)
    assert pondlife.load(saved(large, "pond")).digest() == large.digest()
