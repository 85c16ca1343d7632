"""Files with more states and other families of rules: round trips, MCell, and Golly as the reference."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from random import Random

import numpy as np
import pytest

import pondlife
from pondlife import PondlifeError, PondlifeWarning
from pondlife.rules.conditions import conditions_of
from tests.conftest import require
from tests.formats.helpers import GLIDER, cells_of, notes_of, quietly, saved
from tests.reference.families import map_spelling
from tests.rules.test_families import mutated

GOLLY = Path("/usr/share/golly")
COLLECTION_PARTS = 8  # so that workers share it
MCELL = "#MCell 4.20\n#GAME Generations\n#RULE 345/2/60\n#BOARD 9x8\n#WRAP 1\n#D Two rows\n#L A.2B$\n#L aAbJ\n"


@pytest.fixture
def golly(tmp_path):
    """The states, from their corner, that bgolly takes an RLE to."""
    require(shutil.which("bgolly"), "bgolly, from the golly package, is not installed")

    def run(text, steps, algorithm, suffix=".rle"):
        (given := tmp_path / "given.rle").write_bytes(text)
        out = tmp_path / f"out{suffix}"
        options = ["-q", "-q", "-s", f"{GOLLY}/Rules/", "-a", algorithm, "-m", str(steps), "-i", "1"]
        subprocess.run(["bgolly", *options, "-o", out, given], check=True, capture_output=True)
        return pondlife.pattern(quietly(out)).to_numpy().tolist()

    return run


def random_lists(random, neighbourhood, *, letters):
    def some(counts):
        chosen = [it for count in counts for it in (count if letters else count[:1]) if random.random() < 0.35]
        return "".join(str(it) if letters else str(it.neighbours) for it in chosen)

    counts = conditions_of(neighbourhood)
    return f"B2{some(counts[3:])}/S{some(counts)}" if not letters else f"B{some(counts[1:])}/S{some(counts)}"


@pytest.mark.parametrize("grid", ["", ":T23,19", ":P19,23"])
@pytest.mark.parametrize("neighbourhood", ["", "V", "H"])
@pytest.mark.parametrize("kind", ["counts", "letters", "map"])
def test_random_rules_agree_with_golly_cell_for_cell(golly, kind, neighbourhood, grid):
    for seed, states in enumerate([2, 2, 3, 5, 40, 256]):
        random = np.random.default_rng([seed, len(kind), len(grid)])
        if kind == "map":
            table = random.integers(0, 2, 1 << len(conditions_of(neighbourhood)), np.uint8)
            table[0] = 0
            rule = f"{map_spelling(table)}/{states}"
        else:
            rule = f"{random_lists(random, neighbourhood, letters=kind == 'letters')}/{states}{neighbourhood}"
        cells = random.integers(0, 2, (15, 15)) * np.where(random.random((15, 15)) < 0.8, 1, random.integers(states))
        world = pondlife.create("life", rule=rule + grid, cells=cells, **({} if grid else {"topology": "unbounded"}))
        text, algorithm = saved(world, "rle"), "QuickLife" if states == 2 else "Generations"
        if (kind, neighbourhood, states) == ("map", "H", 2):  # which QuickLife 3.3 reads in another order than its help
            text, algorithm = re.sub(rb"MAP.{22}", rb"\g<0>/2", text), "Generations"
        theirs = golly(text, 9, algorithm)
        assert pondlife.pattern(world.step(9)).to_numpy().tolist() == theirs, rule


def test_each_of_hensels_letters_means_what_it_does_in_golly(golly):
    arrangements = np.zeros((256, 9), np.uint8)
    arrangements[:, [0, 1, 2, 3, 5, 6, 7, 8]] = np.arange(256)[:, None] >> np.arange(8) & 1
    cells = np.hstack(np.pad(arrangements.reshape(-1, 3, 3), [(0, 0), (1, 1), (1, 1)]))
    body = saved(pondlife.create("life", cells=cells, topology="unbounded"), "rle").decode()
    for condition in (it for count in conditions_of("")[1:8] for it in count):
        text = body.replace("B3/S23", f"B{condition}/S")
        assert pondlife.pattern(text).after(1).to_numpy().tolist() == golly(text.encode(), 1, "QuickLife"), condition


@pytest.mark.parametrize("grid", ["", ":T23,19"])
@pytest.mark.parametrize("rule", ["B0124-k/S1c25", "B01c2-a3/S3i4q78"])
def test_isotropic_rules_with_b0_run_as_in_golly(golly, rule, grid):
    soup = pondlife.pattern(pondlife.create("life", size=12, density=0.4)).text()
    text = soup.replace("B3/S23", rule + grid).partition("\n")[2]
    for steps in (4, 7):
        assert pondlife.pattern(quietly(text).step(steps)).to_numpy().tolist() == golly(
            text.encode(), steps, "QuickLife"
        )


def test_life_history_agrees_with_gollys_table(golly):
    for seed in range(5):
        cells = np.random.default_rng(seed).choice(7, (30, 30), p=[0.45, 0.2, 0.1, 0.08, 0.08, 0.07, 0.02])
        world = pondlife.create("life", rule="LifeHistory", cells=cells, topology="unbounded")
        theirs = golly(saved(world, "rle"), 1 + 9 * seed, "RuleLoader")
        assert pondlife.pattern(world.step(1 + 9 * seed)).to_numpy().tolist() == theirs


def test_all_256_states_pass_through_rle_and_gollys_macrocell(golly):
    cells = np.arange(256).reshape(8, 32)
    text = saved(pondlife.create("life", rule="345/2/256", cells=cells, topology="unbounded"), "rle")
    assert pondlife.pattern(cells, rule="345/2/256").to_numpy().tolist() == cells.tolist()
    assert max(map(len, text.splitlines())) <= 70
    assert golly(text, 0, "Generations") == golly(text, 0, "Generations", ".mc") == cells.tolist()


@pytest.mark.parametrize(
    ("name", "rule", "format"),
    [
        *(("life", rule, "rle") for rule in ("B2/S345/200", "B2-p/S2m34H", "B2-a/S12History", "MAPQCGBQQ/4")),
        *(("life3d", rule, "rle3") for rule in ("445", "B1/S1/100F", "B2/S2/30E", "B5/S4,5History")),
    ],
)
def test_worlds_come_back_whole_from_their_files(name, rule, format):
    world = pondlife.create(name, rule=rule, size=20, density=0.2).step(30)
    assert world.population
    for kind in (format, "pond"):
        assert pondlife.load(saved(world, kind)).digest() == world.digest()
    assert pondlife.load(world.make_opening().share()).digest() == world.digest()
    assert np.array_equal(pondlife.load(saved(world, "npy"), rule=rule).to_numpy(), world.to_numpy())
    assert "drops" not in notes_of(world, format)


def test_a_history_pattern_goes_into_plain_life_as_its_live_cells():
    text = "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!"
    with pytest.warns(PondlifeWarning, match="live cells are kept"):
        assert cells_of(pondlife.load(text, rule="Life")) == GLIDER
    history, blank = pondlife.pattern(text), pondlife.create("life", size=9, density=0)
    glider = pondlife.pattern("bo$2bo$3o!")
    assert cells_of(blank.place(history)) == cells_of(pondlife.load(history, rule="Life")) == GLIDER
    assert (glider.moved(9, 0) | history) == glider.moved(9, 0) | glider


def test_mcell_gives_its_board_states_and_comments():
    world = pondlife.load(MCELL)
    assert (str(world.space), world.parameters["rule"]) == ("9 × 8 torus", "B2/S345/60")
    assert world.recipe.comments == "Two rows"
    assert world.to_numpy()[3:5, 3:7].tolist() == [[1, 0, 2, 2], [25, 58, 0, 0]]


def test_mcells_ages_are_live_cells():
    assert cells_of(pondlife.load("#MCell 4.20\r\n#GAME Life\r\n#RULE 23/3\r\n#L .B$2.C$3A\r\n")) == GLIDER


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Generations", "Vote for Life", "Vote for Life"),
        ("9x8", "9", "#BOARD"),
        ("2B", "2z", "'z'"),
        ("#L", "#D", "no #L"),
    ],
)
def test_mcell_refusals_name_the_cause(old, new, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(MCELL.replace(old, new))


def fuzz_files(seed, count):
    random = Random(seed)
    texts = [MCELL, "x = 4, y = 2, rule = 345/2/256\n2pA.yO$AB!"]
    texts += ["3D version=1 size=9\nx=2 y=1 z=2 rule=4/4/50/M\nApB/CD!", "[M2]\n#R LifeHistory\n1 0 1 6 3\n2 1 0 0 1\n"]
    for _ in range(count):
        text = mutated(random, random.choice(texts), [*"#LGRx$./\n0123456789ABXajpyO:-", "#L ", "#GOLLY ", "99999"])
        try:
            world = quietly(text.encode())
        except PondlifeError:
            continue
        assert world.population > 100_000 or world.step().population >= 0


def test_damaged_files_give_a_world_or_a_refusal(monkeypatch):
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "64")
    fuzz_files(0, 400)


def check_populations(path, facts):
    world = quietly(path)
    assert [world.population, world.step(64).population] == [facts["population_0"], facts["population_64"]], path.name


@pytest.mark.parametrize(
    "name",
    [
        "five-margolus-media.rle",
        "isotropic-rule-wire-construction-gun.rle",
        "pure-nonfiller-LifeHistory.rle",
        "single-cell-slow-ship.rle",
        "bosco.rle",
        "gnarl.rle",
        "modern-art.rle",
        "r100-neumann-bug.rle",
    ],
)
def test_newer_notations_give_their_populations(shared, name):
    folder = shared / "formats" / "families"
    check_populations(folder / name, json.loads((folder / "expected.json").read_text())[name])


@pytest.mark.parametrize("part", range(COLLECTION_PARTS))
def test_gollys_collection_gives_its_populations(shared, part):
    require((GOLLY / "Patterns").is_dir(), "the patterns of the golly package are not installed")
    expected = json.loads((shared / "formats" / "golly-collection.json").read_text())
    assert len(expected) >= 322
    for name, facts in list(expected.items())[part::COLLECTION_PARTS]:
        check_populations(GOLLY / "Patterns" / name, facts)
