import errno

import pytest

from pondlife import PondlifeError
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
