import csv
import json
import shutil

import pytest

import pondlife
from pondlife.cli import execute


def test_exports(funnel, tmp_path, capsys):
    outs = [tmp_path / name for name in ("a.json", "a.csv", "patterns")]
    arguments = ["catalog", "--db", str(funnel.path), "--kind", "gliders", "--html", str(tmp_path / "site"), "--json"]
    assert execute([*arguments, *(f"--out={path}" for path in outs)]) == 0
    listed, gliders = json.loads(capsys.readouterr().out), funnel.gliders()
    assert listed == json.loads(outs[0].read_text())
    assert listed[0]["cells"] == gliders[0].cells.tolist()
    with outs[1].open(newline="") as file:
        assert [row["code"] for row in csv.DictReader(file)] == [entry.code for entry in gliders]
    page = (tmp_path / "site" / "index.html").read_text()
    assert page.count("<rect") == len(funnel.rule_map())
    for entry in gliders:
        assert pondlife.identify(outs[2] / f"{entry.code}.rle3").code == entry.code
        assert f"objects/{entry.code}.webp" in page
        assert (tmp_path / "site" / "objects" / f"{entry.code}.webp").stat().st_size
    assert execute(["catalog", "--db", str(funnel.path), "--trials"]) == 0
    assert funnel.trials()[0].name in capsys.readouterr().out


def test_a_gallery_does_not_overwrite_somebodys_page(funnel, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(pondlife.PondlifeError, match="not a Pondlife gallery"):
        funnel.write_html(tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_no_export_overwrites_a_catalogue_or_another_input(funnel, name, tmp_path, capsys):
    path, db = tmp_path / name, tmp_path / "new.db"
    before = shutil.copy(funnel.path, path).read_bytes()
    (link := tmp_path / "link.json").hardlink_to(path)
    for out in (path, link):
        assert execute(["catalog", "--db", str(path), "--out", str(out)]) == 1
        assert execute(["catalog", "--db", str(db), "--merge", str(path), "--out", str(out)]) == 1
        assert capsys.readouterr().err.count("own input") == 2
        for catalogue in (funnel, pondlife.Catalogue(path)):
            with pytest.raises(pondlife.PondlifeError, match="is a catalogue"):
                catalogue.export(out)
    assert (path.read_bytes(), db.exists()) == (before, False)
