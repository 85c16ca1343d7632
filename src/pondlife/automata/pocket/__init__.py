"""Pocket Life: Life, in which cells swallow lone neighbours into eight pockets and put them out again."""

import numpy as np

from pondlife.automata.nesting.compass import FIRST_COMPASS_STATE
from pondlife.automata.nesting.declaration import BRUSHES, EVENTS, HEADINGS, SEED, legend
from pondlife.automata.nesting.trees import TreeLayout
from pondlife.automata.pocket.presets import PRESETS
from pondlife.core.automaton import Automaton, Soups
from pondlife.core.cells.symmetry import grid_rotations
from pondlife.core.parameters import Integer, Settings, Switch
from pondlife.core.space import Space
from pondlife.rules import RuleParameter, parse_rule
from pondlife.system.words import counted, listed

LONGEST_NEUTRALITY = 64

#: A parent is named by the offset to the visible cell that is or holds it, and by its place in that tree, from 1.
TREES = TreeLayout(
    {
        "compass": range(8),
        "slots": range(256),
        "timer": range(LONGEST_NEUTRALITY + 1),
        "marker": range(2),
        "parent": range(1 << 31),
        "parent_x": range(-(1 << 20), 1 << 20),
        "parent_y": range(-(1 << 20), 1 << 20),
    },
    np.bitwise_count,
    slice(5, 7),
)

_PARAMETERS = (
    RuleParameter(
        name="rule",
        label="Life rule",
        help="The counts of neighbours at which an empty site gives birth and a cell survives.",
        group="life",
        default="B3/S23",
        moore_only=True,
        birth_chances={2: 0.1, 3: 1.0, 4: 0.25, 5: 0.3, 6: 0.4, 7: 0.4, 8: 0.4},
        survival_chances={0: 0.7, 1: 0.75, 2: 0.95, 3: 0.85, 4: 0.15, 5: 0.15, 6: 0.2, 7: 0.3, 8: 0.3},
    ),
    Switch(
        name="neutral",
        label="Neutral deployments",
        help="Life does not count a deployed cell as a neighbour while its timer runs.",
        group="deployment",
        default=True,
    ),
    Switch(
        name="neutral_for_everyone",
        label="Neutral for everyone",
        help="On, every site overlooks a neutral cell. Off, only the cell that deployed it does.",
        group="deployment",
        default=True,
    ),
    Integer(
        name="neutral_turns",
        label="Neutral turns",
        help="The number of steps that a deployment sets the timer to. Running timers keep their time.",
        group="deployment",
        default=1,
        low=0,
        high=LONGEST_NEUTRALITY,
    ),
    Switch(
        name="immunity",
        label="Deployment grants immunity",
        help="A host that has just deployed survives the next Life decision, whatever its count.",
        group="deployment",
        default=True,
    ),
    SEED,
)


def _composition(settings: Settings, space: Space) -> list[str]:
    rule, turns = parse_rule(settings["rule"], 2), settings["neutral_turns"]
    birth, survival = (counts and listed(counts, "or") for counts in (rule.birth_counts, rule.survival_counts))
    if not settings["neutral"]:
        counting = "Every site counts all its visible neighbours, since neutrality is off."
    elif settings["neutral_for_everyone"]:
        counting = "Every site counts its visible neighbours, leaving out the neutral ones."
    else:
        counting = "Every site counts its visible neighbours, but a cell leaves out the neutral ones that it deployed."
    births = f"An empty site with a count of {birth} gives birth." if birth else "Nothing is born."
    deaths = f"A cell with a count of {survival} survives; any other" if survival else "Every cell"
    immunity = ", unless it deployed on the last step" if settings["immunity"] else ""
    if not turns:
        neutrality = "The released cell is not neutral."
    elif settings["neutral"]:
        neutrality = f"The released cell is neutral for {counted(turns, 'step')}."
    else:
        neutrality = f"The released cell's timer runs for {counted(turns, 'step')}, unheeded."
    return [
        counting,
        f"{births} {deaths} dies with all that it holds{immunity}.",
        "A cell with exactly one visible neighbour offers itself to that neighbour. Isolated pairs stay as they are.",
        "A host takes offers clockwise from its heading, each into the lowest empty one of its eight pockets.",
        "A host that held a cell before this step releases the lowest such cell along its heading, if that site is "
        f"empty and no other host claims it. {neutrality}",
    ]


POCKET = Automaton(
    name="pocket",
    title="Pocket Life",
    summary="Life, in which cells swallow lone neighbours into eight pockets and release them along a heading.",
    credit="After the published description of Pocket Life.",
    engine="pondlife.automata.pocket.engine:PocketEngine",
    legend=legend("neutral", "Neutral cell"),
    brushes=BRUSHES,
    presets=PRESETS,
    showcase="heather",
    composition=_composition,
    parameters=_PARAMETERS,
    opening_states=FIRST_COMPASS_STATE + 8,
    smallest_side=3,
    symmetric_under=grid_rotations(2),  # hosts take offers clockwise, so no mirror is a symmetry
    reach=lambda settings: 3,  # a birth, its offer to a neighbour, and that host's release
    details=TREES,
    traits=(HEADINGS,),
    events=EVENTS,
    facts=TREES.facts,
    soups=Soups(growers=False),
    tracer=lambda settings: "pondlife.automata.pocket.tracer:PocketTracer",
    hidden_state="stored cells, identities, headings and timers",
)
