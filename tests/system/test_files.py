import errno
import re
import shutil
from pathlib import Path

import pytest

from pondlife import PondlifeError
from pondlife.system import folders
from pondlife.system.files import replacing
from pondlife.system.memory import reserving


def write(path, failure=None):
    with replacing(path) as file:
        file.write(b"new")
        if failure:
            raise failure


@pytest.mark.parametrize(
    ("failure", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "Full"), PondlifeError)]
)
def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, failure, raised):
    (path := tmp_path / "a").write_bytes(b"old")
    with pytest.raises(raised):
        write(path, failure)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    mode = path.stat().st_mode
    write(path)
    assert (path.read_bytes(), path.stat().st_mode) == (b"new", mode)


@pytest.mark.parametrize("name", [".", "missing/a"])
def test_what_cannot_be_a_file_is_refused(tmp_path, name):
    with pytest.raises(PondlifeError, match="Cannot write"):
        write(tmp_path / name)


def test_memory_is_refused_by_the_limit_or_by_the_system(monkeypatch):
    with pytest.raises(PondlifeError, match="It needs 1,073,741,824 MB"), reserving(1 << 50, "It"):
        pass
    with pytest.raises(PondlifeError, match="the system refused"), reserving(1, "It"):
        raise MemoryError
    monkeypatch.setenv("PONDLIFE_MEMORY_MB", "lots")
    with pytest.raises(PondlifeError, match="PONDLIFE_MEMORY_MB must be"), reserving(1 << 30, "It"):
        pass


@pytest.fixture
def renames_fail(monkeypatch):
    def refuse(*paths):
        raise PermissionError(errno.EACCES, "The file is open in another program")

    monkeypatch.setattr(Path, "replace", refuse)


def test_a_failed_rename_keeps_the_finished_output_and_names_it(tmp_path, renames_fail):
    (path := tmp_path / "a").write_bytes(b"old")
    with pytest.raises(PondlifeError, match="open in another program") as refusal:
        write(path)
    kept = Path(re.search("kept as (.*); rename it", str(refusal.value))[1])
    assert (path.read_bytes(), kept.read_bytes()) == (b"old", b"new")


def test_a_writer_that_will_try_again_leaves_no_draft(tmp_path, renames_fail):
    with pytest.raises(PondlifeError, match=r"program\.$"), replacing(tmp_path / "a", keep_draft=False):
        pass
    assert not list(tmp_path.iterdir())


def test_a_disk_without_permissions_can_be_saved_to(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    (path := tmp_path / "a").touch()
    monkeypatch.setattr(shutil, "copymode", refuse)
    write(path)
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("name", ["池" * 80 + ".rle", "🐸" * 62 + ".rle", "a" * 255, "~draft.rle"], ids=range(4))
def test_any_legal_name_can_be_written(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write(name)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [(name, b"new")]


def test_a_folder_may_be_named_with_a_tilde_and_must_be_named_without_a_home(tmp_path, monkeypatch):
    def homeless(*names, **options):
        raise RuntimeError

    monkeypatch.setenv("PONDLIFE_DATA_DIR", "~/pond")
    assert folders.data_folder() == Path.home() / "pond"
    monkeypatch.delenv("PONDLIFE_DATA_DIR")
    monkeypatch.setattr(folders, "user_data_path", homeless)
    with pytest.raises(PondlifeError, match=r"no home folder\. Set PONDLIFE_DATA_DIR"):
        folders.data_folder()
