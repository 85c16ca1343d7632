"""Files and codes that earlier releases made must open whole in every later one.

Never replace one. For a new version of a format, `python -m tests.formats.replays.test_stored v3` adds stored/v3.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import pondlife
from pondlife.formats.replays import pond, share
from tests.formats.helpers import AUTOMATA, edited_world

STORED = Path(__file__).with_name("stored")


def rewound(world, generation):
    """`world` as the lab saves it after going back, with its future."""
    past = world.copy().rewind(generation).to_record()
    return type(world).from_record(replace(past, edits=tuple(world.edits), end=world.engine.steps))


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
    assert (STORED / f"v{pond.VERSION}" / "life.pond").is_file()
    assert any(str(case.values[0]).startswith(f"pond{share.VERSION}-") for case in stored())


def store(folder):
    folder.mkdir(parents=True)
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
    expected = {}
    for name, world in replays.items():
        world.save(folder / f"{name}.pond")
        expected[f"{name}.pond"] = facts(world)
    for name, world in openings.items():
        expected[name] = {"code": world.share(), **facts(world.copy().reset())}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    store(STORED / sys.argv[1])
