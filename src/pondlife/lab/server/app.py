"""The lab's routes, and the life of what they share."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from pondlife.automata import find_automaton
from pondlife.core.runs.edits import Record
from pondlife.lab.search import routes as search_routes
from pondlife.lab.search.searcher import Searcher
from pondlife.lab.server.declarations import declarations
from pondlife.lab.server.guard import Guard
from pondlife.lab.server.responses import answer, refuse
from pondlife.lab.server.thumbnails import automaton_animation
from pondlife.lab.server.warming import Warmer
from pondlife.lab.survey import routes as survey_routes
from pondlife.lab.world import routes as world_routes
from pondlife.lab.world.player import default_record
from pondlife.lab.world.stored.store import Store
from pondlife.lab.world.worlds import Worlds
from pondlife.system.errors import PondlifeError
from pondlife.system.folders import data_folder
from pondlife.viewer.bundle import STATIC as VIEWER_STATIC

_STATIC = Path(__file__).parents[1] / "static"
_SCREENS = ("/", "/collection", "/search", "/catalogue")
_SWEEP_SECONDS = 10
# Python otherwise asks the system, and a browser refuses a script or a style sheet of the wrong type.
_MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}


def make_app(
    *, token: str, first: Record | None = None, catalogue: Path | None = None, any_host: bool = False
) -> Starlette:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    routes = [
        *(Route(path, _page) for path in _SCREENS),
        Mount("/static", StaticFiles(directory=_STATIC)),
        Mount("/viewer/static", StaticFiles(directory=VIEWER_STATIC)),  # where the relative imports of /static lead
        Route("/api/declarations", _declarations),
        Route("/api/animations/{automaton}", _animation),
        *world_routes.ROUTES,
        *search_routes.ROUTES,
        *survey_routes.ROUTES,
    ]
    app = Starlette(
        routes=routes,
        middleware=[Middleware(Guard, token=token, any_host=any_host, is_public=_is_public)],
        exception_handlers={PondlifeError: refuse, ValidationError: refuse},
        lifespan=_lifespan,
    )
    app.state.worlds = Worlds(Store(data_folder() / "lab"), first, catalogue)
    app.state.catalogue, app.state.searcher = catalogue, Searcher(catalogue)
    app.state.warmer = Warmer((first or default_record()).recipe.automaton.name)
    return app


def _is_public(path: str) -> bool:
    return path in _SCREENS or path.startswith(("/static/", "/viewer/static/"))


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            app.state.worlds.sweep()

    sweeper = asyncio.create_task(sweep())
    yield
    sweeper.cancel()
    app.state.worlds.close()
    app.state.searcher.close()


async def _page(request: Request) -> Response:
    return FileResponse(_STATIC / "index.html")


def _declarations(request: Request) -> Response:
    return answer(declarations())


def _animation(request: Request) -> Response:
    name = find_automaton(request.path_params["automaton"]).name
    return answer(request.app.state.warmer.once_warm(lambda: automaton_animation(name)))
