"""Routes of the Search and Catalogue screens."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.core.run import Run
from pondlife.discovery.catalogue.queries import Catalogue
from pondlife.lab.limits import MESSAGE_BYTES
from pondlife.lab.search.listings import rule_map, specimens
from pondlife.lab.search.messages import SearchOptions, Shelf
from pondlife.lab.search.searcher import Searcher
from pondlife.lab.server.responses import answer, attachment, read_body
from pondlife.lab.world.exports import export


def _catalogue(request: Request) -> Catalogue:
    return Catalogue(request.app.state.catalogue)


def _searcher(request: Request) -> Searcher:
    searcher: Searcher = request.app.state.searcher
    return searcher


def _status(request: Request) -> Response:
    return answer(_searcher(request).status.model_copy(update={"gliders": _catalogue(request).count(kind="glider")}))


async def _start(request: Request) -> Response:
    options = SearchOptions.model_validate_json(await read_body(request, MESSAGE_BYTES))
    await run_in_threadpool(_searcher(request).start, options)
    return await run_in_threadpool(_status, request)


def _pause(request: Request) -> Response:
    _searcher(request).pause()
    return _status(request)


def _map(request: Request) -> Response:
    return answer(rule_map(_catalogue(request), _searcher(request).status.options))


def _objects(request: Request) -> Response:
    return answer(specimens(_catalogue(request), Shelf.model_validate(dict(request.query_params))))


def _file(request: Request) -> Response:
    catalogue = _catalogue(request)
    code = catalogue[request.query_params.get("code", "")].code
    return attachment(export(Run(catalogue.recipe(code)), "rle3")._replace(name=f"{code}.rle3"))


ROUTES = [
    Route("/api/search", _status),
    Route("/api/search", _start, methods=["POST"]),
    Route("/api/search/pause", _pause, methods=["POST"]),
    Route("/api/search/map", _map),
    Route("/api/catalogue", _objects),
    Route("/api/catalogue/file", _file),
]
