"""What Life and 3D Life declare."""

from functools import partial
from typing import Any

from pondlife.automata.life.presets_2d import PRESETS_2D
from pondlife.automata.life.presets_3d import PRESETS_3D
from pondlife.automata.life.presets_families import FAMILY_PRESETS_2D, FAMILY_PRESETS_3D
from pondlife.automata.life.presets_far import FAR_PRESETS_2D, FAR_PRESETS_3D
from pondlife.automata.life.presets_tables import PRESETS_TABLES
from pondlife.core.automaton import METHODS, Automaton, Keywords, Soups
from pondlife.core.parameters import Settings
from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Space
from pondlife.core.surfaces import SURFACES
from pondlife.rules import AnyRule, Rule, RuleParameter, read_rule, split_grid
from pondlife.rules.family import TWO_STATES

_DEFAULT_SIDES = {2: 256, 3: 64}
_TRACER = "pondlife.automata.life.objects.tracer:LifeTracer"


def _expand(dimensions: int, keywords: Keywords) -> Keywords:
    """A rule's grid suffix as `size` and `topology`, unless those are given, and its file from the folder `rules`."""
    keywords = dict(keywords)
    folder = keywords.pop("rules", None)
    if not isinstance(keywords.get("rule"), str):
        return keywords
    rule, grid = split_grid(keywords["rule"], dimensions)
    if folder is not None:
        from pondlife.rules.tables.folders import find_rule_file, named_folders

        rule = find_rule_file(rule.strip(), named_folders(folder)) or rule
    implied: dict[str, Any] = {}
    if grid:
        implied = {"size": tuple(side or _DEFAULT_SIDES[dimensions] for side in grid[0]), "topology": grid[1]}
    return {**implied, **keywords, "rule": rule}


def _review(settings: Settings, space: Space) -> list[str]:
    return read_rule(settings["rule"], space.dimensions).review(space)


def _composition(settings: Settings, space: Space) -> list[str]:
    return [*read_rule(settings["rule"], space.dimensions).composition(), *_review(settings, space)]


def _declare(dimensions: int, rule: dict[str, Any], **particulars: Any) -> Automaton:
    def rule_of(settings: Settings) -> AnyRule:
        return read_rule(settings["rule"], dimensions)

    help_line = "The neighbour counts that give birth (B) and that let a cell survive (S). Names work too."
    return Automaton(
        engine="pondlife.automata.life.engine:LifeEngine",
        devices=("cpu", "cuda"),
        methods=METHODS,
        dimensions=dimensions,
        parameters=(
            RuleParameter(
                name="rule", label="Rule", help=help_line, group="rule", dimensions=dimensions, any_family=True, **rule
            ),
        ),
        legend=TWO_STATES[dimensions].legend,
        brushes=TWO_STATES[dimensions].brushes,
        palette_for=lambda settings: rule_of(settings).palette,
        topologies=(TORUS, BOUNDED, UNBOUNDED, *(SURFACES if dimensions == 2 else ())),
        default_side=_DEFAULT_SIDES[dimensions],
        largest_side=2_000_000_000,
        composition=_composition,
        expand=partial(_expand, dimensions),
        review=_review,
        symmetric_under=lambda settings: rule_of(settings).symmetries,
        reach=lambda settings: rule_of(settings).reach,
        tracer=lambda settings: _TRACER if isinstance(rule_of(settings), Rule) else "",
        **particulars,
    )


LIFE = _declare(
    2,
    {
        "default": "B3/S23",
        "birth_chances": {3: 1.0, 4: 0.1, 5: 0.2, 6: 0.35, 7: 0.35, 8: 0.5},
        "survival_chances": {0: 0.25, 1: 0.2, 2: 0.7, 3: 0.6, 4: 0.35, 5: 0.3, 6: 0.3, 7: 0.4, 8: 0.5},
    },
    name="life",
    title="Life",
    summary="Conway's Game of Life, and the other families of rules on the square grid.",
    credit="John Conway, 1970",
    presets=PRESETS_2D + FAMILY_PRESETS_2D + PRESETS_TABLES + FAR_PRESETS_2D,
    soups=Soups(generations=24_000),
    offered_sides=(128, 256, 512, 1024, 2048),
)

LIFE3D = _declare(
    3,
    {
        "default": "B5/S4,5",
        "birth_chances": {5: 0.5, 6: 0.5, 7: 0.25, 8: 0.25, 9: 0.3},
        "survival_chances": {4: 0.5, 5: 0.7, 6: 0.35, 7: 0.4, 8: 0.3, 9: 0.3, 10: 0.3},
    },
    name="life3d",
    title="3D Life",
    summary="Birth and survival among 26 neighbours, where gliders are rare and worth hunting.",
    credit="Carter Bays, 1987",
    presets=PRESETS_3D + FAMILY_PRESETS_3D + FAR_PRESETS_3D,
    soups=Soups(density=0.2, generations=1200),
    showcase="soup",
    offered_sides=(32, 64, 128, 200),
)
