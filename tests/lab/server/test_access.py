"""The file that keeps the owner's token."""

import os
import stat

import pytest

from pondlife.lab.server.access import owner_token, token_file
from pondlife.system.errors import PondlifeWarning

posix = pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")


def test_the_token_lasts_until_its_file_is_deleted_or_damaged():
    tokens = [owner_token()]
    assert owner_token() == tokens[0]
    token_file().unlink()
    tokens.append(owner_token())
    for damage in (b"", b"short", b"\xff" * 48):
        token_file().write_bytes(damage)
        tokens.append(owner_token())
        assert owner_token() == tokens[-1]
    assert len(set(tokens)) == 5
    assert {len(token) for token in tokens} == {48}


@posix
def test_only_the_owner_can_read_it_whatever_the_umask():
    former = os.umask(0)
    try:
        owner_token()
    finally:
        os.umask(former)
    assert stat.S_IMODE(token_file().stat().st_mode) == 0o600
    assert list(token_file().parent.iterdir()) == [token_file()]


@posix
def test_a_token_that_others_could_read_is_replaced():
    exposed = owner_token()
    token_file().chmod(0o644)
    assert owner_token() != exposed
    assert stat.S_IMODE(token_file().stat().st_mode) == 0o600


def test_with_nowhere_to_keep_it_there_is_still_a_token():
    token_file().parent.write_text("a file where the folder should be")
    with pytest.warns(PondlifeWarning, match="lasts until the lab stops"):
        assert len(owner_token()) == 48
