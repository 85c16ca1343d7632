"""Routes of the Search and Catalogue screens."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.core.runs.run import Run
from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.exports.files import file_name, whole_format
from pondlife.lab.limits import MESSAGE_BYTES
from pondlife.lab.search import profiles
from pondlife.lab.search.forms import plan_forms
from pondlife.lab.search.listings import list_file, object_page
from pondlife.lab.search.messages import SEARCH_OPTIONS, Filters, PageRequest
from pondlife.lab.search.rule_map import rule_map
from pondlife.lab.search.searcher import Searcher
from pondlife.lab.server.responses import answer, attachment, read_body
from pondlife.lab.world.exports import export


def _catalogue(request: Request) -> Catalogue:
    return Catalogue(request.app.state.catalogue)


def _searcher(request: Request) -> Searcher:
    searcher: Searcher = request.app.state.searcher
    return searcher


def _plans(request: Request) -> Response:
    return answer(plan_forms())


def _status(request: Request) -> Response:
    status = _searcher(request).status()
    return answer(status.model_copy(update={"found": _catalogue(request).count(kind=status.kind)}))


async def _start(request: Request) -> Response:
    options = SEARCH_OPTIONS.validate_json(await read_body(request, MESSAGE_BYTES))
    await run_in_threadpool(_searcher(request).start, options)
    return await run_in_threadpool(_status, request)


def _pause(request: Request) -> Response:
    _searcher(request).pause()
    return _status(request)


def _map(request: Request) -> Response:
    return answer(rule_map(_catalogue(request), _searcher(request).rules))


def _objects(request: Request) -> Response:
    return answer(object_page(_catalogue(request), PageRequest.model_validate(dict(request.query_params))))


def _object_file(request: Request) -> Response:
    recipe = _catalogue(request).recipe(request.query_params.get("name", ""))
    format = whole_format(run := Run(recipe))
    return attachment(export(run, format.name)._replace(name=file_name(recipe.title) + format.suffix))


def _list_file(request: Request) -> Response:
    filters = Filters.model_validate(dict(request.query_params))
    return attachment(list_file(_catalogue(request), filters, request.query_params.get("format", "")))


ROUTES = [
    Route("/api/search", _status),
    Route("/api/search", _start, methods=["POST"]),
    Route("/api/search/pause", _pause, methods=["POST"]),
    Route("/api/search/plans", _plans),
    Route("/api/search/map", _map),
    Route("/api/catalogue", _objects),
    Route("/api/catalogue/file", _object_file),
    Route("/api/catalogue/list", _list_file),
    *profiles.ROUTES,
]
