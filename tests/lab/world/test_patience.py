"""A world whose step is being compiled by another process, which is played here by a stand-in."""

from concurrent.futures import Future
from types import SimpleNamespace

from pondlife.automata.pocket.engine import PocketEngine
from pondlife.kernels.compiling import Postponed, is_postponing


def test_it_takes_commands_meanwhile_and_plays_even_if_that_process_fails(join, monkeypatch):
    succeeded, advance = Future(), PocketEngine.advance

    def uncompiled(engine, limit):
        if is_postponing.get():
            raise Postponed(None, ())
        advance(engine, limit)

    monkeypatch.setattr(PocketEngine, "advance", uncompiled)
    monkeypatch.setattr(
        "pondlife.lab.world.patience.compiler_of", lambda *_, **__: SimpleNamespace(succeeded=succeeded)
    )
    client = join()
    client.do("play", playing=True)
    client.until("busy", lambda busy: busy["compiling"])
    client.do("clear")
    assert client.until("frame", lambda frame: not any(frame["counts"]))["steps"] == 0

    client.do("create", automaton="amoeba")  # which has nothing to wait for, once it has stepped
    client.do("step", by=1)
    client.until("frame", lambda frame: frame["steps"] == 1)
    client.do("play", playing=True)
    client.until("frame", lambda frame: frame["steps"] > 1)

    client.do("create", automaton="pocket")
    client.do("play", playing=True)
    client.until("frame", lambda frame: frame["steps"] == 0)
    succeeded.set_result(False)
    client.until("frame", lambda frame: frame["steps"] > 0)
    client.until("busy", lambda busy: not busy["compiling"])
