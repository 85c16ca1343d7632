import json
from typing import NamedTuple

import pytest

from pondlife.cli import execute


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. The first argument is split at spaces; the others go as they are."""

    def run(line, *more):
        return Outcome(execute([*line.split(), *more]), *capsys.readouterr())

    return run
