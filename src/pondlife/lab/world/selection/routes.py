"""What is too large for the socket, or too slow for the world's thread: a paste, and naming what is selected."""

import asyncio
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.core.recipe import Recipe
from pondlife.core.runs.run import Run
from pondlife.discovery.objects.identity import NONE
from pondlife.discovery.objects.worlds import census_of, identify_world
from pondlife.lab.limits import IDENTIFIED_CELLS, UPLOAD_BYTES
from pondlife.lab.server.responses import answer, read_body
from pondlife.lab.world import naming
from pondlife.lab.world.selection import clipboard, incoming
from pondlife.lab.world.session import Session
from pondlife.system.errors import PondlifeError
from pondlife.system.words import counted
from pondlife.viewer.updates import Reply

_MOST_KINDS = 12


async def _paste(request: Request) -> Response:
    session: Session = request.app.state.worlds[request.path_params["world"]]
    data = await read_body(request, UPLOAD_BYTES)
    notes: list[str] = []
    pasted = await run_in_threadpool(clipboard.read, data, notes.append)
    await asyncio.wrap_future(session.call(partial(incoming.paste, data, pasted, notes.append)))
    return answer(Reply(notes=list(dict.fromkeys(notes))))


async def _identify(request: Request) -> Response:
    session: Session = request.app.state.worlds[request.path_params["world"]]
    recipe = await asyncio.wrap_future(session.call(lambda player: player.selector.alone()))
    return answer(await run_in_threadpool(_name, recipe))


def _name(recipe: Recipe) -> Reply:
    """Several objects are counted, and anything else is named as one."""
    run = Run(recipe)
    if run.population > IDENTIFIED_CELLS:
        raise PondlifeError(f"The lab identifies up to {IDENTIFIED_CELLS:,} cells, and this is {run.population:,}.")
    census = census_of(run)
    total = census.counts.total()
    if total < 2 or census.unsettled:
        found = identify_world(run)
        if found.kind != NONE or not total:
            return naming.describe(found)
    kinds = [f"{count:,} × {identity.summary(direction=False)}" for identity, count in census]
    more = [f"And {counted(len(kinds) - _MOST_KINDS, 'other kind')}."] * (len(kinds) > _MOST_KINDS)
    rest = [f"{counted(census.unsettled, 'cell')} in no object."] * (census.unsettled > 0)
    return Reply(text=counted(total, "object"), notes=[*kinds[:_MOST_KINDS], *more, *rest])


ROUTES = [
    Route("/api/worlds/{world}/paste", _paste, methods=["POST"]),
    Route("/api/worlds/{world}/identity", _identify),
]
