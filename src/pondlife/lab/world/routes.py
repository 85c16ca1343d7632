"""A page's conversation with its world: the socket, and files in and out."""

import asyncio
from contextlib import suppress

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from pondlife import formats
from pondlife.core.runs.run import Run
from pondlife.lab.limits import UPLOAD_BYTES
from pondlife.lab.server.responses import answer, attachment, read_body, reason
from pondlife.lab.world import commands
from pondlife.lab.world.exports import Order, export
from pondlife.lab.world.outbox import Outbox
from pondlife.lab.world.player import Player
from pondlife.lab.world.selection import clipboard
from pondlife.lab.world.selection import routes as selection_routes
from pondlife.lab.world.session import Session
from pondlife.lab.world.stored import routes as stored_routes
from pondlife.lab.world.worlds import Worlds
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands as viewing
from pondlife.viewer.updates import Reply

_MOST_WAITING = 256  # commands; a page that sends faster than its world can take them is made to wait


async def converse(socket: WebSocket) -> None:
    worlds: Worlds = socket.app.state.worlds
    await socket.accept()
    query = socket.query_params
    outbox = Outbox(query.get("page", ""))
    try:
        session = worlds.join(query.get("world", ""), query.get("latest", ""), outbox)
    except PondlifeError as error:
        await socket.send_text(Reply(error=str(error)).model_dump_json())
        return await socket.close()
    speaker = asyncio.create_task(_speak(socket, outbox))
    try:
        await _listen(socket, session, outbox)
    finally:
        speaker.cancel()
        session.detach(outbox)


async def _speak(socket: WebSocket, outbox: Outbox) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):  # the page has gone, which the listener deals with
        while (data := await outbox.take()) is not None:
            await (socket.send_bytes(data) if isinstance(data, bytes) else socket.send_text(data))
        await socket.close()


async def _listen(socket: WebSocket, session: Session, outbox: Outbox) -> None:
    while (message := await socket.receive())["type"] == "websocket.receive":
        text = message.get("text") or ""
        try:
            session.submit(commands.COMMANDS.validate_json(text))
        except ValidationError as error:
            outbox.post(Reply(id=_id_in(text), error=reason(error)))
        while session.waiting > _MOST_WAITING:
            await asyncio.sleep(0.01)


def _id_in(text: str) -> int | None:
    with suppress(ValidationError):
        return viewing.Request.model_validate_json(text).id
    return None


async def open_file(request: Request) -> Response:
    """The body is the file. Its name is only ever quoted in messages."""
    session: Session = request.app.state.worlds[request.path_params["world"]]
    data, name = await read_body(request, UPLOAD_BYTES), request.query_params.get("name", "")
    notes: list[str] = []
    data = await run_in_threadpool(clipboard.as_world, data, notes.append)
    await asyncio.wrap_future(session.call(lambda player: player.open(formats.read(data, name, note=notes.append))))
    return answer(Reply(notes=notes))


async def export_file(request: Request) -> Response:
    """Made from a copy, so the world plays on meanwhile."""
    session: Session = request.app.state.worlds[request.path_params["world"]]
    format, order = request.query_params.get("format", ""), Order.model_validate(dict(request.query_params))
    run = await asyncio.wrap_future(session.call(_copy_selection if "selection" in request.query_params else _copy_run))
    return attachment(await run_in_threadpool(export, run, format, order, lambda: session.outbox is not None))


async def rule_text(request: Request) -> Response:
    """The rule in full. A state has only its name, since a table may be long."""
    session: Session = request.app.state.worlds[request.path_params["world"]]
    settings = await asyncio.wrap_future(session.call(lambda player: player.run.parameters))
    return Response(settings.get("rule", "").encode(errors="replace"), media_type="text/plain")


def _copy_run(player: Player) -> Run:
    player.arrive()
    return player.run.copy()


def _copy_selection(player: Player) -> Run:
    return Run(player.selector.alone())


ROUTES = [
    WebSocketRoute("/api/socket", converse),
    Route("/api/worlds/{world}/open", open_file, methods=["POST"]),
    Route("/api/worlds/{world}/export", export_file),
    Route("/api/worlds/{world}/rule", rule_text),
    *selection_routes.ROUTES,
    *stored_routes.ROUTES,
]
