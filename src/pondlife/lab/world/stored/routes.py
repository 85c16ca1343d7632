"""The Collection's list of edited worlds: their pictures, naming and deleting. A page reopens one by its socket."""

import asyncio
import io

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.core.runs.run import Run
from pondlife.lab.limits import LABEL_LENGTH, MESSAGE_BYTES
from pondlife.lab.server.responses import answer, read_body
from pondlife.lab.world.history.versions import Work
from pondlife.lab.world.updates import StoredWorld, StoredWorlds
from pondlife.lab.world.worlds import Worlds
from pondlife.system.errors import PondlifeError
from pondlife.viewer.updates import Reply

_PICTURE_SIDE = 320


async def _list(request: Request) -> Response:
    worlds: Worlds = request.app.state.worlds
    found = await run_in_threadpool(worlds.store.summaries)
    rows = [
        StoredWorld.model_validate(
            summary._asdict() | {"world": name, "changed": changed, "shown": worlds.is_shown(name)}
        )
        for name, (changed, summary) in found.items()
        if summary.work == Work.OWN
    ]
    return answer(StoredWorlds(worlds=sorted(rows, key=lambda row: -row.changed), label_length=LABEL_LENGTH))


async def _picture(request: Request) -> Response:
    worlds: Worlds = request.app.state.worlds
    if session := worlds.find(name := request.path_params["world"]):
        run = await asyncio.wrap_future(session.call(lambda player: player.run.copy()))
    else:
        run = await run_in_threadpool(lambda: worlds.store.load(name).nearest_run())
    return Response(await run_in_threadpool(_draw, run), media_type="image/png")


def _draw(run: Run) -> bytes:
    from pondlife.render import picture

    picture(run, side=_PICTURE_SIDE).save(file := io.BytesIO(), "png")
    return file.getvalue()


async def _label(request: Request) -> Response:
    """The body is the name, as text."""
    label = " ".join((await read_body(request, MESSAGE_BYTES)).decode(errors="replace").split())
    if len(label) > LABEL_LENGTH:
        raise PondlifeError(f"A world's name has up to {LABEL_LENGTH} characters.")
    await request.app.state.worlds.relabel(request.path_params["world"], label)
    return answer(Reply(text=label))


async def _delete(request: Request) -> Response:
    await request.app.state.worlds.delete(request.path_params["world"])
    return answer(Reply())


ROUTES = [
    Route("/api/worlds", _list),
    Route("/api/worlds/{world}/picture", _picture),
    Route("/api/worlds/{world}/label", _label, methods=["POST"]),
    Route("/api/worlds/{world}/delete", _delete, methods=["POST"]),
]
