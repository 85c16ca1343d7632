"""Routes of the Catalogue screen's table of rules. The page asks for one rule at a time, since each takes seconds."""

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.formats.replays import share
from pondlife.lab.server.responses import answer
from pondlife.rules import read_rule


class RuleList(BaseModel):
    rules: list[str]


class DensityRow(BaseModel):
    density: float
    soups: int
    settled: int
    exploded: int
    settling_time: int | None
    population: int | None
    gliders: int
    share: str  # opens the first of its soups


class Profile(BaseModel):
    rule: str
    summary: str
    likeness: float
    settles: float
    density: float | None
    settling_time: int | None
    gliders_per_soup: float
    critical_density: float | None
    densities: list[DensityRow]


def _rules(request: Request) -> Response:
    return answer(RuleList(rules=Catalogue(request.app.state.catalogue).rules_to_rank()))


def _profile(request: Request) -> Response:
    from pondlife.discovery.profiles.profile import profile_of  # with Numba, which the server starts without
    from pondlife.discovery.profiles.soups import soup_recipe

    rule = read_rule(request.query_params.get("rule", ""), 3)
    profile = profile_of(rule)
    rows = [
        DensityRow(**vars(it), share=share.encode(soup_recipe(rule, profile.side, it.density, 0)))
        for it in profile.densities
    ]
    return answer(Profile.model_validate(vars(profile) | {"densities": rows, "summary": str(profile)}))


ROUTES = [Route("/api/catalogue/rules", _rules), Route("/api/catalogue/profile", _profile)]
