"""Files and codes that earlier releases made must open whole in every later one.

Never replace one. `python -m tests.formats.replays.test_stored v3` adds to stored/v3 the examples that it lacks.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import pondlife
from pondlife.formats.replays import pond, share
from tests.formats.helpers import AUTOMATA, edited_world

pytestmark = pytest.mark.filterwarnings("ignore:.*has B0")

STORED = Path(__file__).with_name("stored")

SPARKS = """@RULE Sparks
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:rotate4
var a={0,1,2}
var b={a}
var c={a}
var d={a}
0,1,0,0,0,1  # Empty ground beside one spark catches.
1,a,b,c,d,2
2,a,b,c,d,0
@NAMES
1 Spark
@COLORS
1 255 215 140
"""
PARITY = "@RULE Parity\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n" + (
    "1 0 0\n1 1 1\n2 0 1\n2 1 0\n3 2 3\n3 3 2\n4 4 5\n4 5 4\n5 6 7\n"
)
#: An automaton and its keywords, for each family of rules and each grid.
FAMILIES = {
    "generations": ("life", {"rule": "345/2/4"}),
    "generations-3d": ("life3d", {"rule": "4-7/6-8/10/M"}),
    "isotropic": ("life", {"rule": "B2-a/S12", "topology": "unbounded"}),
    "isotropic-hexagonal": ("life", {"rule": "B2o/S2m34/3H"}),
    "map": ("life", {"rule": "MAPQCGBQQ"}),
    "swapped": ("life", {"rule": "B013/S23 swapped"}),
    "history": ("life", {"rule": "B36/S23History"}),
    "larger": ("life", {"rule": "R2,C3,S5-9,B6-8,NC"}),
    "table": ("life", {"rule": SPARKS}),
    "tree": ("life", {"rule": PARITY}),
    "klein": ("life", {"topology": "klein-sides+1"}),
    "shifted": ("life", {"topology": "torus-3", "rule": "B34/S34"}),
    "cross-surface": ("life", {"topology": "cross-surface", "rule": "345/2/4"}),
    "sphere": ("life", {"topology": "sphere", "rule": SPARKS}),
}


def chain(levels, dimensions=2):
    """A macrocell of blocks, or cubes, 8 cells apart all over a root of side 2 ** levels."""
    nodes = (f"{node + 3}" + f" {node}" * 2**dimensions for node in range(1, levels - 2))
    return "\n".join([f"[M{dimensions}]", "/".join(["$.**$.**$"] * (dimensions - 1)), *nodes, ""])


def rewound(world, generation):
    """`world` as the lab saves it after going back, with its future."""
    past = world.copy().rewind(generation).to_record()
    return type(world).from_record(replace(past, edits=tuple(world.edits), end=world.engine.steps))


def family_world(name, keywords):
    """A soup, with the last state painted into the opening and again later."""
    world = pondlife.create(name, size=20 if name == "life" else 10, density=0.3, soup_seed=5, **keywords)
    stroke, last = [[3, 4, 5]] * world.automaton.dimensions, world.automaton.states - 1
    return world.paint(*stroke, last).step(3).paint(*stroke, last).step(2)


def facts(world):
    """What the stored state, the recipe and the log each lead to."""
    return {
        "generation": world.generation,
        "population": world.population,
        "digest": world.digest(),
        "opening": world.copy().rewind().digest(),
        "replayed": world.copy().rewind(world.generation).digest(),
        "later": world.copy().step(30).digest(),
    }


def stored():
    for index in sorted(STORED.glob("*/expected.json")):
        for name, expected in json.loads(index.read_text(encoding="utf-8")).items():
            source = expected.pop("code", index.with_name(name))
            yield pytest.param(source, expected, id=f"{index.parent.name}/{name}")


@pytest.mark.parametrize(("source", "expected"), list(stored()))
def test_what_was_stored_still_opens(source, expected):
    assert facts(pondlife.load(source)) == expected


def test_the_present_versions_are_among_them():
    assert (STORED / f"v{pond.VERSION}" / "tree-opening.pond").is_file()
    assert any(str(case.values[0]).startswith(f"pond{share.VERSION}-") for case in stored())


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_and_grid_is_among_them(name):
    expected = json.loads((STORED / "v2" / "expected.json").read_text(encoding="utf-8"))
    assert "code" in expected[name]
    assert expected[f"{name}.pond"]["digest"] == family_world(*FAMILIES[name]).digest()


def ordinary_examples():
    sparse = pondlife.load(f"#CXRLE Pos=-5,-{2**40} Gen={10**25}\n#N Far apart\n3o{2**41}$99999bbo$100001bo$99999b3o!")
    replays = {name: edited_world(name) for name in AUTOMATA} | {"sparse": sparse.step(5)}
    openings = {f"{name} drawing": replays[name].copy().make_opening() for name in AUTOMATA}
    openings |= replays | {"amoeba layout": pondlife.create("amoeba", preset="battle", soup_seed=3)}
    moved = pondlife.load("life/spaceship").step(420).update(rule="B3/S23:T64,48").step(4).paint([3, 4, 5], 7).step(2)
    replays |= {"moved": moved, "rewound": rewound(moved, 415)}
    for name in ("pocket", "drift"):
        nested = pondlife.pattern(replays[name])
        openings[f"{name} contents"] = pondlife.load(nested)
        replays[f"{name}-placed"] = pondlife.load(nested).step(2).place(nested.turned().moved(60, 20)).step(2)
    for name, settings in FAMILIES.items():
        replays[name] = openings[name] = family_world(*settings)
    replays["changing-family"] = changing = replays["generations"].copy()
    for rule in (SPARKS, "LifeHistory", "R2,C3,S5-9,B6-8,NC", "B2-a/S12:K20*,20"):
        changing.update(rule=rule).step(2)
    return replays, openings


def tree_examples():
    """What only version 3 holds."""
    history = "[M2]\n#R LifeHistory\n1 1 1 1 1\n1 0 0 0 6\n2 1 0 0 0\n2 2 0 0 0\n3 3 0 0 4\n"
    history += "".join(f"{node - 1} {node} {node} {node} 0\n" for node in range(5, 13))
    openings = {"tree-opening": pondlife.load(chain(9)), "tree-states": pondlife.load(history)}
    openings["tree-3d"] = pondlife.load(chain(7, 3), rule="B6/S5,6,7")
    replays = {name: world.copy().paint(*world.bounds.stop).step(3) for name, world in openings.items()}
    gun = pondlife.load("life/glider-gun", topology="unbounded").step(10**30).paint([-9, -8, -7], 0).step(10**20)
    replays |= {"far-gun": gun, "far-rewound": rewound(gun, 10**30 - 5)}
    replays["far-3d"] = pondlife.load("life3d/glider", topology="unbounded").step(10**40).update(rule="4,5/5/3/M")
    openings["far-gun"] = gun.copy().make_opening()
    return replays | {"tree-unstepped": openings["tree-opening"]}, openings


def store(folder):
    folder.mkdir(parents=True, exist_ok=True)
    replays, openings = ordinary_examples() if folder.name == "v2" else tree_examples()
    index = folder / "expected.json"
    expected = json.loads(index.read_text(encoding="utf-8")) if index.exists() else {}
    for name, world in replays.items():
        if f"{name}.pond" not in expected:
            world.save(folder / f"{name}.pond")
            expected[f"{name}.pond"] = facts(world)
    for name, world in openings.items():
        expected.setdefault(name, {"code": world.share(), **facts(world.copy().reset())})
    index.write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    store(STORED / sys.argv[1])
