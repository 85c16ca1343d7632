"""The lab's server, in a process of its own, with a client that takes frames as fast as they come."""

import gc
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from time import perf_counter
from typing import Any

import httpx
import psutil

import pondlife
from benchmarks.harness import PONDLIFE, Case, Peer, Plan, Sample, Side
from pondlife.automata import find_automaton
from tests.lab.harness import Client, http_client

SHARE_OF_LIBRARY_RATE = 0.7
ANSWER_SECONDS = 0.05

World = tuple[str, dict[str, Any]]

#: Each with the frames a second that it must reach.
WORLDS: dict[str, tuple[World, int]] = {
    "Pocket Life 160²": (("pocket", {"size": 160}), 60),
    "Nested Drift 160²": (("drift", {"size": 160}), 60),
    "Amoeba 1024²": (("amoeba", {"size": 1024, "layout": "battle"}), 60),
    "3D Life 200³, a chaotic soup": (
        ("life3d", {"size": 200, "topology": "torus", "rule": "B5,8/S4,5", "density": 0.2, "soup_size": 200}),
        30,
    ),
}


@contextmanager
def running_lab(plan: Plan, world: World) -> Iterator[tuple[Client, httpx.Client, psutil.Process]]:
    command = [*PONDLIFE, "lab", "--no-browser", "--port", "0"]
    environment = os.environ | {"PONDLIFE_DATA_DIR": str(plan.folder / "lab")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            url, token = re.search(r"(http://[\d.:]+)/\?token=(\w+)", server.stdout.readline()).groups()
            with closing(Client(url, token=token)) as client, http_client(url, token) as http:
                client.do("create", automaton=world[0], preset=find_automaton(world[0]).showcase)
                client.do("update", keywords=world[1])
                client.step()
                client.frame(1)
                yield client, http, psutil.Process(server.pid)
        finally:
            server.terminate()


def watch(client: Client, seconds: float) -> tuple[float, int, int]:
    """Take frames for a while. Returns the time from the first to the last, and the frames and steps in it."""

    def next_frame() -> tuple[float, int, int]:
        while (message := client.receive())["type"] != "frame":
            pass
        return perf_counter(), client.frames, message["steps"]

    first = last = next_frame()
    while last[0] - first[0] < seconds or last[2] == first[2]:
        last = next_frame()
    return last[0] - first[0], last[1] - first[1], last[2] - first[2]


def play(client: Client, rate: float | None) -> None:
    client.do("pace", rate=rate)
    client.do("play", playing=True)


def _frame_time(plan: Plan, world: World) -> Sample:
    with running_lab(plan, world) as (client, _, _):
        play(client, 120)
        seconds, frames, _ = watch(client, plan.pick(4, 0.2))
    return Sample(seconds / frames)


def _flat_out(plan: Plan, world: World) -> tuple[Side, Side]:
    """The time per step in the lab, and in the library over those same steps."""
    span = [1, 2]

    def in_lab() -> Sample:
        with running_lab(plan, world) as (client, _, _):
            play(client, None)
            seconds, _, steps = watch(client, plan.pick(4, 0.2))
            span[:] = client.latest["frame"]["steps"] - steps, steps
        return Sample(seconds / steps)

    def in_library() -> Sample:
        run = pondlife.create(world[0], preset=find_automaton(world[0]).showcase).update(**world[1]).step(span[0])
        start = perf_counter()
        run.step(span[1])
        return Sample((perf_counter() - start) / span[1])

    return Side("In the lab", in_lab), Side("In the library", in_library)


def _slowest_answer(plan: Plan, world: World) -> Sample:
    automaton = find_automaton(world[0])
    path = [[20] * automaton.dimensions, [60, 60, 20][: automaton.dimensions]]
    with running_lab(plan, world) as (client, http, _):
        asks: list[Callable[[], Any]] = [
            partial(client.do, "stroke", path=path, brush=automaton.brushes[0].name, side=3),
            partial(client.do, "play", playing=False),
        ]
        asks[0]()  # may compile
        before = http.post("/api/search", json={"plan": "deep"}).json()["trials"]
        play(client, None)
        while http.get("/api/search").json()["trials"] <= before:
            watch(client, 0.2)
        times = []
        gc.freeze()  # or a pass over this client's own objects would be timed as the lab's
        for _ in range(plan.pick(40, 2)):
            play(client, None)
            watch(client, 0.05)
            for ask in asks:
                start = perf_counter()
                ask()
                times.append(perf_counter() - start)
        gc.unfreeze()
    return Sample(max(times))


def cases(plan: Plan) -> Iterator[Case]:
    for title, (world, rate) in WORLDS.items():
        yield Case(f"{title}: time between frames", Side("Pondlife", partial(_frame_time, plan, world)), limit=1 / rate)
        in_lab, in_library = _flat_out(plan, world)
        yield Case(f"{title}: a step, flat out", in_lab, [Peer(in_library, SHARE_OF_LIBRARY_RATE, same_job=False)])
        answer = Side("Pondlife", partial(_slowest_answer, plan, world))
        yield Case(f"{title}: slowest pause or paint, flat out and searching", answer, limit=ANSWER_SECONDS)
