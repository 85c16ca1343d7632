import re
import shutil
import sqlite3
from contextlib import closing

import pytest

import pondlife
from pondlife.discovery.strategies.rule_space import RuleSpace
from tests.discovery.catalogue.storage.test_stored import STORED
from tests.discovery.searches import SMALL, SURVEY, contents


def test_other_files_are_refused_and_left_alone(tmp_path):
    (text := tmp_path / "notes.txt").write_text("Not a database, but long enough to have a header. " * 9)
    with closing(sqlite3.connect(foreign := tmp_path / "other.db")) as database:
        database.execute("CREATE TABLE things (name)")
    newer = pondlife.search(db=tmp_path / "newer.db", rule="B9/S", cube=40).path
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 99")
    for path, message in ((text, "not a database"), (foreign, "not a Pondlife catalogue"), (newer, "version 99")):
        before = path.read_bytes()
        with pytest.raises(pondlife.PondlifeError, match=message):
            pondlife.search(db=path, **SMALL)
        assert path.read_bytes() == before


def test_sqlites_special_name_is_an_ordinary_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pondlife.search(rule="B9/S", soups=1, cube=40, db=":memory:").report().stages[0].trials == 4


def test_no_statement_needs_an_sqlite_newer_than_3_24(funnel, tmp_path, monkeypatch):
    statements, connect = set(), sqlite3.connect

    def traced(*arguments, **options):
        database = connect(*arguments, **options)
        database.set_trace_callback(statements.add)
        database.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        return database

    monkeypatch.setattr(sqlite3, "connect", traced)
    catalogue = pondlife.search(db=shutil.copy(STORED / "v1.sqlite", tmp_path), minutes=1e6, **SURVEY)
    catalogue.merge(funnel)
    contents(catalogue)
    assert catalogue.objects(rule=list(RuleSpace()), order="rule", after=catalogue.objects()[0].code)
    newer = (
        r"ON CONFLICT\s+DO|RETURNING|(DROP|RENAME) COLUMN|STRICT|MATERIALIZED|NULLS |OVER ?\(|FILTER ?\(|->|json_|iif"
    )
    newer += r"|(RIGHT|FULL) JOIN|DISTINCT FROM|sqlite_schema|\b(concat|format|unixepoch|sqrt|pow|floor|ceil)\("
    assert any("ON CONFLICT" in statement for statement in statements)
    assert [statement for statement in statements if re.search(newer, statement, re.IGNORECASE)] == []
