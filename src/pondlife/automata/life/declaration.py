"""What Life and 3D Life declare."""

from functools import partial
from typing import Any

from pondlife.automata.life.background import background_remarks
from pondlife.automata.life.presets_2d import PRESETS_2D
from pondlife.automata.life.presets_3d import PRESETS_3D
from pondlife.core.automaton import Automaton, Brush, Colour, Keywords, Kind
from pondlife.core.cells.symmetry import symmetries_of
from pondlife.core.parameters import Settings
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Space
from pondlife.rules import RuleParameter, parse_rule, split_grid
from pondlife.rules.rule import NEIGHBOURHOODS
from pondlife.system.words import listed

_DEFAULT_SIDES = {2: 256, 3: 64}


def _expand(dimensions: int, keywords: Keywords) -> Keywords:
    """A rule's grid suffix as `size` and `topology`, where those are not given."""
    if not isinstance(keywords.get("rule"), str):
        return keywords
    rule, grid = split_grid(keywords["rule"], dimensions)
    implied: dict[str, Any] = {}
    if grid:
        implied = {"size": tuple(side or _DEFAULT_SIDES[dimensions] for side in grid[0]), "topology": grid[1]}
    return {**implied, **keywords, "rule": rule}


def _review(settings: Settings, space: Space) -> list[str]:
    return background_remarks(parse_rule(settings["rule"], space.dimensions), space)


def _composition(settings: Settings, space: Space) -> list[str]:
    rule = parse_rule(settings["rule"], space.dimensions)
    title = NEIGHBOURHOODS[rule.dimensions][rule.neighbourhood].title
    birth, survival = rule.birth_counts, rule.survival_counts
    return [
        f"Every site counts the live cells among its {len(rule.offsets)} neighbours (the {title} neighbourhood).",
        f"An empty site comes alive if the count is {listed(birth, 'or')}." if birth else "No cell is ever born.",
        f"A live cell survives if the count is {listed(survival, 'or')}, and otherwise dies."
        if survival
        else "Every live cell dies.",
        "All sites change together.",
        *_review(settings, space),
    ]


def _declare(dimensions: int, colour: Colour, rule: dict[str, Any], **particulars: Any) -> Automaton:
    help_line = "The neighbour counts that give birth (B) and that let a cell survive (S)."
    return Automaton(
        engine="pondlife.automata.life.engine:LifeEngine",
        devices=("cpu", "cuda"),
        dimensions=dimensions,
        parameters=(
            RuleParameter(name="rule", label="Rule", help=help_line, group="rule", dimensions=dimensions, **rule),
        ),
        legend=(Kind("empty", "Empty", (0, 0, 0)), Kind("alive", "Live cell", colour)),
        brushes=(Brush("alive", "Live cell", (1,), 1), Brush("empty", "Erase", (0,), 0)),
        topologies=(TORUS, BOUNDED, UNBOUNDED),
        default_side=_DEFAULT_SIDES[dimensions],
        largest_side=2_000_000_000,
        composition=_composition,
        expand=partial(_expand, dimensions),
        review=_review,
        symmetric_under=lambda settings: symmetries_of(parse_rule(settings["rule"], dimensions).offsets),
        reach=lambda settings: 1,
        tracer=lambda settings: "pondlife.automata.life.objects.tracer:LifeTracer",
        **particulars,
    )


LIFE = _declare(
    2,
    (125, 240, 200),
    {
        "default": "B3/S23",
        "birth_chances": {3: 1.0, 4: 0.1, 5: 0.2, 6: 0.35, 7: 0.35, 8: 0.5},
        "survival_chances": {0: 0.25, 1: 0.2, 2: 0.7, 3: 0.6, 4: 0.35, 5: 0.3, 6: 0.3, 7: 0.4, 8: 0.5},
    },
    name="life",
    title="Life",
    summary="Conway's Game of Life, and every other birth/survival rule on the square grid.",
    credit="John Conway, 1970",
    presets=PRESETS_2D,
    offered_sides=(128, 256, 512, 1024, 2048),
)

LIFE3D = _declare(
    3,
    (120, 200, 255),
    {
        "default": "B5/S4,5",
        "birth_chances": {5: 0.5, 6: 0.5, 7: 0.25, 8: 0.25, 9: 0.3},
        "survival_chances": {4: 0.5, 5: 0.7, 6: 0.35, 7: 0.4, 8: 0.3, 9: 0.3, 10: 0.3},
    },
    name="life3d",
    title="3D Life",
    summary="Birth and survival among 26 neighbours, where gliders are rare and worth hunting.",
    credit="Carter Bays, 1987",
    presets=PRESETS_3D,
    showcase="soup",
    offered_sides=(32, 64, 128, 200),
)
