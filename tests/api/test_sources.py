"""`load` and `save` as a user calls them."""

import gzip
import io
import os
import sys
from pathlib import Path

import pytest

import pondlife
from pondlife import PondlifeError, PondlifeWarning
from tests.formats.helpers import GLIDER, cells_of, saved

RLE = "x = 3, y = 3\nbo$2bo$3o!"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_kind_of_source(tmp_path, monkeypatch):
    (path := tmp_path / "my $ glider!.CELLS").write_text(RLE)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved(pondlife.load(RLE), "pond"))))
    with path.open() as file:
        for source in (path, str(path), path.name, RLE, RLE.encode(), io.BytesIO(RLE.encode()), file, "-"):
            assert cells_of(pondlife.load(source)) == GLIDER


def test_a_name_may_start_with_a_tilde(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("~draft.rle", "~$draft.rle", "xq4_6frc.rle", "home.rle"):
        (tmp_path / name).write_text(RLE)
    for source in ("~draft.rle", Path("~draft.rle"), "~$draft.rle", "xq4_6frc.rle", "~/home.rle"):
        assert cells_of(pondlife.load(source)) == GLIDER
    for name in ("~lost.rle", "xq4_153.rle"):
        with pytest.raises(PondlifeError, match="No such file"):
            pondlife.load(name)


def test_closed_standard_input_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(PondlifeError, match="closed"):
        pondlife.load("-")


@pytest.mark.parametrize("source", ["life/glider", "life3d/conway-glider"])
def test_an_identity_opens_alone_under_its_rule(source):
    identity = pondlife.identify(source)
    world = pondlife.load(identity)
    assert (world.topology, world.parameters["rule"]) == ("unbounded", identity.rule)
    assert pondlife.identify(world) == identity
    assert pondlife.load(identity, size=20).population == identity.population


@pytest.mark.parametrize(
    ("name", "suffix"),
    [("life", "rle"), ("life", "cells"), ("life3d", "rle3"), ("life3d", "npy"), ("amoeba", "png"), ("amoeba", "webp")],
)
@pytest.mark.filterwarnings("ignore:.*drops")
def test_gz_compresses_to_the_same_bytes_every_time(tmp_path, name, suffix):
    world = pondlife.create(name, size=16, density=0.4)
    world.save(f"a.{suffix}.gz")
    world.save("B.GZ", format=suffix)
    data = (tmp_path / f"a.{suffix}.gz").read_bytes()
    assert (gzip.decompress(data), data[3:8]) == (saved(world, suffix), bytes(5))  # the header has no name or time
    assert (tmp_path / "B.GZ").read_bytes() == data
    assert pondlife.load(f"a.{suffix}.gz").population == world.population


def test_only_patterns_are_compressed():
    for name, cause in (("a.pond.gz", "Only pattern files"), ("a.gz", "without a suffix")):
        with pytest.raises(PondlifeError, match=cause):
            pondlife.load(RLE).save(name)


def test_names_and_presets(tmp_path):
    (tmp_path / "life").mkdir()
    (tmp_path / "life" / "mine").write_text(RLE)
    assert pondlife.load("Life", size=300).digest() == pondlife.create("life", size=300).digest()
    assert pondlife.load("amoeba/solo", preset=None).digest() == pondlife.create("amoeba", preset="solo").digest()
    assert cells_of(pondlife.load("life/mine")) == GLIDER


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("missing.rle", "'missing.rle': No such file"),
        ("life/missing.rle", "No such file"),
        ("amoeb", "Did you mean 'amoeba'"),
        ("amoeba/sollo", "Did you mean 'solo'"),
        (".", "Cannot open '.'"),
        ("a.\0", "Cannot open"),
        ("a." * 5000, "Cannot open"),
        ("", "empty"),
        ([[1]], "not list"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(PondlifeError, match=cause):
        pondlife.load(source)


def test_a_catalogue_name_is_looked_up_in_the_catalogue_given(monkeypatch):
    recipes = {("trial-7", "mine.db"): pondlife.create("life3d", size=8, density=0.5).recipe}
    monkeypatch.setattr("pondlife.api.sources.recipe_for", lambda text, db: recipes[text, db])
    world = pondlife.load("trial-7", db="mine.db", rule="5766")
    assert world.digest() == pondlife.create("life3d", size=8, density=0.5, rule="5766").digest()


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "bad.rle").write_text("x = 3, y = 3\nbo?")
    with pytest.raises(PondlifeError, match=r"'bad\.rle'\. Line 2"):
        pondlife.load("bad.rle")


def test_the_suffix_picks_the_format_unless_one_is_given(tmp_path):
    world = pondlife.load(RLE)
    world.save("A.RLE")
    world.save("b.dat", format="cells")
    assert (tmp_path / "A.RLE").read_text().endswith("bo$2bo$3o!\n")
    assert (tmp_path / "b.dat").read_text().endswith(".O.\n..O\nOOO\n")
    for name in ("c.xyz", "c", "c.rle3", "c.stl"):
        with pytest.raises(PondlifeError, match=r"cannot be saved.*\.pond, \.rle"):
            world.save(name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["A.RLE", "b.dat"]


def test_a_failed_save_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    pondlife.load(RLE).save("run.pond")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(PondlifeError, match="No space"):
        pondlife.load(RLE).step(4).save("run.pond")
    assert [path.name for path in tmp_path.iterdir()] == ["run.pond"]
    assert pondlife.load("run.pond").generation == 0


def test_notes_and_remarks_are_warnings_at_the_users_line(recwarn):
    world = pondlife.create("life", rule="B0/S", topology="unbounded", density=0.1, soup_size=4)
    world.update(rule="B0/S").update(rule="B01/S").save("a.cells")
    assert [str(warning.message)[:5] for warning in recwarn] == ["B0/S ", "B01/S", "A .ce"]
    assert {(warning.category, warning.filename) for warning in recwarn} == {(PondlifeWarning, __file__)}


def test_an_animation_steps_the_world(tmp_path):
    world = pondlife.load(RLE)
    with pytest.raises(PondlifeError, match="animate"):
        world.save("a.gif")
    assert world.animate("a.gif", 4, side=64).generation == 4
    assert (tmp_path / "a.gif").read_bytes().startswith(b"GIF8")


def test_pictures_for_scripts_and_notebooks():
    assert pondlife.create("life", size=(8, 6), density=0.5).picture(scale=3).size == (24, 18)
    assert pondlife.load(RLE)._repr_png_().startswith(b"\x89PNG")
