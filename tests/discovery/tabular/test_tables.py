import copy
import json
import pickle
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from IPython.lib.pretty import pretty
from PIL import Image

import pondlife
from pondlife.discovery.catalogue import queries
from pondlife.discovery.objects.identity import Identity
from tests.discovery.catalogue.filling import catalogue_of, one_of_each_sort

GLIDER = "bo$2bo$3o!"


class Shown(HTMLParser):
    """A result's table, as a browser reads it."""

    def __init__(self, result):
        super().__init__()
        self.tags, self.cells, self.pictures, self.text, self.within = set(), [], [], "", ""
        self.feed(result._repr_html_())
        self.rows = [dict(zip(self.cells[0], row, strict=True)) for row in self.cells[1:]]

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *dict(attributes)}
        self.within = tag
        if tag == "tr":
            self.cells.append([])
        elif tag in ("td", "th"):
            self.cells[-1].append("")
        elif tag == "img":
            self.pictures.append(Image.open(BytesIO(b64decode(dict(attributes)["src"].split(",")[1]))).convert("RGB"))

    def handle_data(self, data):
        if self.within == "p":
            self.text += data
        else:
            self.cells[-1][-1] += data


def colours(picture):
    return {colour for _, colour in picture.getcolors(1 << 16)}


def test_a_census_counts_each_object_beside_its_picture():
    block = pondlife.pattern("2o$2o!")
    census = pondlife.census(block | block.moved(10, 0) | pondlife.pattern(GLIDER).moved(30, 30))
    shown = Shown(census)
    assert [(row["count"], row["name"], row["code"]) for row in shown.rows] == [
        ("2", "block", "xs4_33"),
        ("1", "glider", "xq4_153"),
    ]
    assert shown.text == "3 objects."
    cells = [(np.asarray(picture)[..., 1] > 200).sum() for picture in shown.pictures]
    assert cells[0] / cells[1] == 4 / 5
    frame = pd.DataFrame(census.rows())
    assert (frame["count"] * frame["population"]).sum() == 13
    assert pd.DataFrame(census.objects.rows())[["x", "y"]].to_numpy().tolist() == [[0, 0], [10, 0], [30, 30]]


def test_every_sort_of_object_has_a_row_of_plain_values_and_a_thumbnail():
    identities = one_of_each_sort()
    catalogue = catalogue_of(identities)
    for result in (pondlife.Table(identities), catalogue, catalogue.objects(), catalogue.report()):
        rows, shown = result.rows(), Shown(result)
        assert json.loads(json.dumps(rows)) == rows
        assert sorted(pd.DataFrame(rows)["code"]) == sorted(each.code for each in identities)
        assert len({picture.tobytes() for picture in shown.pictures}) == len(identities)
    for each in identities:
        assert [row["kind"] for row in Shown(each).rows] == [each.kind]
    assert identities[-1].rows()[0]["emits"] == "c/4 diagonal"
    brain = identities[2]
    assert {kind.colour for kind in pondlife.load(brain).automaton.legend[1:]} <= colours(Shown(brain).pictures[0])


def test_what_is_no_object_says_why_however_far_it_spreads():
    assert "Not one object" in Shown(pondlife.identify("o!")).text
    assert Shown(pondlife.identify(np.zeros((3, 3), int))).pictures == []
    wide = replace(one_of_each_sort()[1], cells=np.array([[0, 0, 0], [4000, 4000, 4000]]))
    assert len(Shown(wide).pictures) == 1
    assert Shown(pondlife.census(np.zeros((3, 3), int))).text == "0 objects."
    assert Shown(pondlife.Catalogue()).text == "No rows."


def test_collisions_show_their_products_and_open_from_their_rows():
    outcomes = pondlife.collide(GLIDER, "2o$2o!", save=False)
    frame = pd.DataFrame(outcomes.rows())
    assert frame["count"].tolist() == [each.count for each in outcomes]
    assert Shown(outcomes).rows[0]["outcome"] == "nothing"
    row = frame[frame["products"] != ""].iloc[0]
    ended = pondlife.census(pondlife.load(row["share"]).step(int(row["generation"])))
    assert sorted(ended.counts.elements()) == row["products"].split()
    assert len(Shown(outcomes[int(row.name)]).pictures) == 1 + len(ended.counts)


def test_a_survey_shows_how_each_soup_ended_and_stays_a_list_of_dicts():
    survey = pondlife.survey("life", {"rule": ["B/S", "B3/S012345678"]}, steps=100, size=16, soup_seed=2**64 - 1)
    for each in (survey, pickle.loads(pickle.dumps(survey)), copy.deepcopy(survey)):
        shown = Shown(each)
        assert [row["verdict"] for row in shown.rows] == ["dying", "freezing"]
        assert shown.rows[0]["soup_seed"] == str(2**64 - 1)
        assert len(shown.pictures) == 1
    assert pd.DataFrame(survey).equals(pd.DataFrame(survey.rows()))
    assert json.loads(json.dumps(survey)) == survey


def test_an_answer_shows_its_sentence_and_its_solutions():
    found = pondlife.solve("B3/S23", "3x3", solutions=2)
    shown = Shown(found)
    assert [row["summary"] for row in shown.rows] == [each.summary for each in found.solutions] != []
    assert (shown.text, len(shown.pictures)) == (found.sentence, 2)
    assert pd.DataFrame(found.rows())["share"][0] == found.share
    none = pondlife.solve("B3/S23", "2x1")
    assert (Shown(none).text, none.rows()) == (none.sentence, [])


def test_text_stays_text():
    text = '<img src=x onerror="alert(1)"> & $x$'
    long = f'{"x" * 40}"onclick="alert(1)'
    shown = Shown(pondlife.Table([{text: text, "long": long}]))
    assert shown.rows == [{text: text, "long": "x" * 40 + "…"}]
    assert not {"img", "onerror", "onclick"} & shown.tags
    assert text in Shown(replace(pondlife.identify("o!"), note=text)).text


def test_a_wide_table_gives_once_what_its_rows_share():
    shown = Shown(pondlife.Table({"n": n, "big": 2**70 + n, **dict.fromkeys("abcdefghijkl", True)} for n in range(2)))
    assert shown.rows == [{"n": str(n), "big": f"{2**70 + n:,}"} for n in range(2)]
    assert "a yes, b yes" in shown.text


def test_a_long_table_costs_only_what_is_shown(monkeypatch):
    made, line = [], Identity.line
    monkeypatch.setattr(Identity, "line", lambda self: made.append(self) or line(self))
    table = pondlife.Table([pondlife.identify(GLIDER)] * 20_000)
    assert "The first 20 of 20,000 rows" in Shown(table).text
    assert len(made) == 20
    assert pretty(table).count("Identity(") == 20
    assert len(pretty(replace(pondlife.Catalogue.atlas().report(), objects=table))) < 100
    assert len(Shown(table[5:8]).rows) == 3
    read, fields_in = [], queries.fields_in
    monkeypatch.setattr(queries, "fields_in", lambda *given: read.append(given) or fields_in(*given))
    assert f"of {len(pondlife.Catalogue.atlas())} rows" in Shown(pondlife.Catalogue.atlas()).text
    assert len(read) == 20


def test_other_results_give_their_plain_fields():
    atlas = pondlife.Catalogue.atlas()
    assert pd.DataFrame(atlas.rule_map().rows())["rule"].tolist() == [each.rule for each in atlas.rule_map()]
    with pytest.raises(pondlife.PondlifeError, match="lists dicts"):
        pondlife.Table([3]).rows()
