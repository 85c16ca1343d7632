"""Nested Drift: cells fold into their neighbours, drift as clusters, and unfold."""

from collections.abc import Mapping

from pondlife.automata.drift.composition import composition
from pondlife.automata.drift.presets import PINWHEEL, PRESETS
from pondlife.automata.nesting.compass import FIRST_COMPASS_STATE
from pondlife.automata.nesting.declaration import BRUSHES, EVENTS, HEADINGS, SEED, SENSES, legend
from pondlife.automata.nesting.trees import TreeLayout
from pondlife.core.automaton import Automaton, Soups
from pondlife.core.cells.symmetry import grid_rotations
from pondlife.core.parameters import Choice, Integer, Randomiser, Switch

_LARGE = 1_000_000_000

TREES = TreeLayout({"compass": range(16), "children": range(1 << 31), "age": range(_LARGE + 1)})


class _RareSwitch(Switch):
    """With turning compasses, births nearly always flood the world, so randomisers seldom switch aging on."""

    @property
    def randomisers(self) -> Mapping[str, Randomiser]:
        return {self.group: lambda random, _: random.random() < 0.25}


_PARAMETERS = (
    Integer(
        name="host_minimum",
        label="Host minimum neighbours",
        group="ingestion",
        default=2,
        low=2,
        high=6,
        random_range=(2, 4),
        help="How many neighbours a host needs to swallow a cell that has no other. Contents waves ignore it.",
    ),
    Integer(
        name="intake",
        label="Intake per host per wave",
        group="ingestion",
        default=8,
        low=1,
        high=8,
        help="The most cells that a host takes in one wave, starting at its heading and turning in its sense.",
    ),
    Integer(
        name="capacity",
        label="Direct-child capacity",
        group="ingestion",
        default=0,
        low=0,
        high=_LARGE,
        random_range=(2, 8),
        zero_means="unlimited",
        help="The most children that a host may take. Their own contents do not count, and lowering it evicts none.",
    ),
    Integer(
        name="wave_limit",
        label="Ingestion wave limit",
        group="ingestion",
        default=0,
        low=0,
        high=_LARGE,
        random_range=(3, 16),
        zero_means="unlimited",
        help="The most waves of ingestion in one step.",
    ),
    Integer(
        name="distance",
        label="Movement distance",
        group="movement",
        default=1,
        low=0,
        high=1024,
        random_range=(1, 4),
        zero_means="no movement",
        help="How many sites a cluster moves in one step, unless something stops it.",
    ),
    Switch(
        name="parent_compass",
        label="Use topmost parent's compass",
        group="deployment",
        default=False,
        help="On, a tree unfolds in a spiral that its outermost host starts. Off, each host follows its own compass.",
    ),
    Integer(
        name="directions",
        label="Deployment directions",
        group="deployment",
        default=8,
        low=1,
        high=8,
        random_range=(2, 8),
        help="How many directions a host tries for each release, starting at its guide and turning in its sense.",
    ),
    Integer(
        name="releases",
        label="Releases per host",
        group="deployment",
        default=0,
        low=0,
        high=_LARGE,
        random_range=(1, 4),
        zero_means="all",
        help="The most children that a host releases in one step.",
    ),
    Choice(
        name="release_order",
        label="Release order",
        group="deployment",
        default="oldest",
        options=("oldest", "newest"),
        help="Which child a host releases first: the one that it took first, or last.",
    ),
    _RareSwitch(
        name="aging",
        label="Aging births and deaths",
        group="aging",
        default=False,
        help="Cells trapped for too long die, and old visible cells give birth. The clocks run even while it is off.",
    ),
    Integer(
        name="trapped_timeout",
        label="Trapped-cell timeout",
        group="aging",
        default=8,
        low=0,
        high=_LARGE,
        random_range=(8, 40),
        help="A cell dies, with all that it holds, when it has ended more than this many steps in a row hidden.",
    ),
    Integer(
        name="birth_delay",
        label="Birth delay",
        group="aging",
        default=8,
        low=0,
        high=_LARGE,
        random_range=(1, 16),
        help="From this many steps after it was made or last swallowed, a visible cell tries to give birth each step.",
    ),
    Integer(
        name="stride",
        label="Compass stride",
        group="compass",
        default=1,
        low=0,
        high=1,
        help="1 turns every compass by 45° in its own sense after each step. 0 holds it.",
    ),
    SEED,
)

DRIFT = Automaton(
    name="drift",
    title="Nested Drift",
    summary="Cells fold into their neighbours, drift as clusters along their compasses, and unfold again.",
    credit="After the published description of Game of Life: Nested Drift.",
    engine="pondlife.automata.drift.engine:DriftEngine",
    legend=legend("newborn", "Newborn cell"),
    brushes=BRUSHES,
    presets=PRESETS,
    showcase="kaleidoscope",
    composition=composition,
    parameters=_PARAMETERS,
    opening_states=FIRST_COMPASS_STATE + 16,
    smallest_side=3,
    symmetric_under=grid_rotations(2),  # a tied vote goes clockwise, so no mirror is a symmetry
    details=TREES,
    traits=(HEADINGS, SENSES),
    events=EVENTS,
    facts=TREES.facts,
    # Under the parameters' own defaults, no soup has been seen to leave a traveller.
    soups=Soups(side=5, margin=29, generations=96, preset="kaleidoscope", growers=False),
    tracer=lambda settings: "pondlife.automata.drift.tracer:DriftTracer",
    layouts=(PINWHEEL,),
    hidden_state="stored cells, identities, compasses and clocks",
)
