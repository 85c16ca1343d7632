"""A map of the settings, and a lively world on request."""

import asyncio
import base64
import time
from dataclasses import replace
from itertools import islice, product

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.core.parameters import Settings
from pondlife.discovery.behaviour.trials import Trial, first_lively, random_soups, run_trial, soup_recipe
from pondlife.formats.replays import share
from pondlife.lab.server.responses import answer, read_body
from pondlife.lab.survey.axes import axes_of, blank_axis, worded
from pondlife.lab.survey.messages import AxisInfo, MapPiece, MapRequest, SurveyRequest, Tile
from pondlife.lab.world.player import Player
from pondlife.system.errors import unknown
from pondlife.viewer.updates import Reply

_REQUEST_BYTES = 4 << 20  # a rule may be a whole table
_LIVELY_SECONDS = 1.5
_PIECE_SECONDS = 0.2
_RANDOM_SHEET = (8, 6)


def _origin(player: Player) -> Reply:
    run = player.run
    least = soup_recipe(run.automaton, run.parameters).space.size
    recipe = soup_recipe(run.automaton, {**run.parameters, "size": tuple(map(max, run.size, least))})
    return Reply(text=share.encode(recipe))


def find_lively(request: SurveyRequest) -> Reply:
    """Small soups are judged, and the choice then fills a world of the origin's size."""
    origin = share.decode(request.origin)
    soups = random_soups(origin.automaton, origin.settings, request.seed)
    found = first_lively((soup_recipe(origin.automaton, keywords) for keywords in soups), _LIVELY_SECONDS)
    return Reply(text=share.encode(replace(found, space=origin.space)))


def map_piece(request: MapRequest) -> MapPiece:
    origin = share.decode(request.origin)
    automaton, settings = origin.automaton, origin.settings
    axes, chosen = axes_of(automaton, settings), (request.across, request.down)
    for name in set(chosen) - {"", *axes}:
        raise unknown("axis", name, axes)
    if any(chosen):
        across, down = (axes.get(name, blank_axis(1)) for name in chosen)
        start = {**settings, "soup_seed": request.seed}
        soups = (row(column(start)) for row, column in product(down.changes, across.changes))
    else:
        across, down = map(blank_axis, _RANDOM_SHEET)
        soups = (keywords for keywords in random_soups(automaton, settings, request.seed))
    total, tiles = len(across.changes) * len(down.changes), []
    deadline = time.monotonic() + _PIECE_SECONDS
    for keywords in islice(soups, min(request.start, total), total):
        tiles.append(_tile(run_trial(soup_recipe(automaton, keywords)), settings))
        if time.monotonic() >= deadline:
            break
    names = [AxisInfo(name=name, label=axis.label) for name, axis in axes.items()]
    return MapPiece(axes=names, columns=across.headings, rows=down.headings, tiles=tiles)


def _tile(trial: Trial, present: Settings) -> Tile:
    recipe = trial.recipe
    picture = trial.picture[len(trial.picture) // 2] if trial.picture.ndim == 3 else trial.picture
    changed = [
        f"{parameter.label} {worded(parameter, value)}"
        for parameter in recipe.automaton.parameters
        if (value := recipe.settings[parameter.name]) != present[parameter.name]
    ]
    return Tile(
        verdict=trial.measures.verdict,
        caption=" · ".join([*changed, f"Soup density {recipe.opening.density:.0%}"]),
        share=share.encode(recipe),
        shape=picture.shape[::-1],
        picture=base64.b64encode(picture.tobytes()).decode(),
        colours=[kind.colour for kind in recipe.automaton.legend],
    )


async def _lively(request: Request) -> Response:
    asked = SurveyRequest.model_validate_json(await read_body(request, _REQUEST_BYTES))
    return answer(await run_in_threadpool(find_lively, asked))


async def _map(request: Request) -> Response:
    asked = MapRequest.model_validate_json(await read_body(request, _REQUEST_BYTES))
    return answer(await run_in_threadpool(map_piece, asked))


async def _world_origin(request: Request) -> Response:
    session = request.app.state.worlds[request.path_params["world"]]
    return answer(await asyncio.wrap_future(session.call(_origin)))


ROUTES = [
    Route("/api/worlds/{world}/origin", _world_origin),
    Route("/api/survey/lively", _lively, methods=["POST"]),
    Route("/api/survey/map", _map, methods=["POST"]),
]
