"""What an automaton declares about itself. A declaration imports no kernels, so listing it is quick."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from pondlife.core.cells.details import DetailLayout, Details
from pondlife.core.cells.symmetry import Group, grid_symmetries
from pondlife.core.palette import Brush, Colour, Kind, Palette
from pondlife.core.parameters import Parameter, Settings, Value
from pondlife.core.space import BOUNDED, TORUS, Point, Space
from pondlife.core.surfaces import SURFACES, surface_named
from pondlife.core.traits import Trait
from pondlife.system.arrays import Bytes
from pondlife.system.errors import PondlifeError, quote, unknown

Keywords = Mapping[str, Any]

EVERY_RULE = "all"
AUTO, TILED, HASHED = METHODS = ("auto", "tiled", "hashed")
NAME = r"[a-z][a-z0-9_-]*"  # of an automaton, so that it is never taken for a path or a pattern


@dataclass(frozen=True)
class Preset:
    name: str
    title: str
    summary: str
    keywords: Keywords  # as `create` takes them; a Pattern given as `cells` is centred
    credit: str = ""


class Soups(NamedTuple):
    """What a soup search runs unless it is told otherwise."""

    side: int = 16
    density: float = 0.5
    margin: int = 24  # of empty sites on each side, in a finite world
    generations: int = 256  # for which it runs in a finite world, and at most in an unbounded one
    preset: str = ""  # whose settings it takes if no parameter is given
    growers: bool = True  # whether to look for guns and the like; what draws on a seed as it grows is never proved one


@dataclass(frozen=True, kw_only=True, eq=False)
class Automaton:
    name: str
    title: str
    summary: str  # one sentence
    credit: str
    engine: str  # "module:Class" of its Engine, imported on first use
    legend: tuple[Kind, ...]
    brushes: tuple[Brush, ...]  # the first is the default
    presets: tuple[Preset, ...]  # the first is the default, so it sets an opening and leaves the rules alone
    composition: Callable[[Settings, Space], list[str]]  # the settings as plain sentences, in update order
    parameters: tuple[Parameter, ...] = ()
    showcase: str = ""  # the preset that the lab opens on; by default the first
    devices: tuple[str, ...] = ("cpu",)  # that its engine runs on
    methods: tuple[str, ...] = (AUTO,)  # of stepping, among which its engine can be told to choose
    dimensions: int = 2
    states: int = 2  # of `to_numpy`, `cells=` and `paint`
    opening_states: int = 0  # if more than `states`: what a preset's or stored opening's Pattern may hold
    topologies: tuple[str, ...] = (TORUS, BOUNDED)  # the first is the default
    default_side: int = 160
    offered_sides: tuple[int, ...] = (80, 120, 160)  # at hand in the lab
    smallest_side: int = 1
    largest_side: int = 1 << 15
    layouts: tuple[str, ...] = ()  # seeded openings that its engine lays out, besides soups and drawings
    image_colours: tuple[Colour, ...] = ()  # if given, an image with one pixel per cell in these colours is a stage
    hidden_state: str = ""  # what a pattern file cannot hold, such as "stored cells, headings and timers"
    #: Rewrites `create`'s keywords before they are checked, for instance to read a grid from the end of a rule.
    expand: Callable[[Keywords], Keywords] = field(default=dict)
    #: Refuses settings that cannot run in a space, or returns remarks on how they will.
    review: Callable[[Settings, Space], list[str]] = field(default=lambda settings, space: [])
    #: The turns and mirrors that commute with a step, or how settings decide them. By default there are none.
    symmetric_under: Group | Callable[[Settings], Group] = ()
    #: Other exchanges of states that commute with a step, such as of two teams: each lists what every state becomes.
    recolourings: tuple[tuple[int, ...], ...] = ()
    #: What is worth saying of an object with these states and details, such as how many of its cells are hidden.
    facts: Callable[[Bytes, Details | None], dict[str, int | str]] = field(default=lambda states, details: {})
    soups: Soups = field(default=Soups())
    #: How far along an axis a cell can act in one step; None where that has no bound, or is not known.
    reach: Callable[[Settings], int | None] = field(default=lambda settings: None)
    #: "module:Class" of a Tracer that is quicker than the plain one under these settings, if there is any.
    tracer: Callable[[Settings], str] = field(default=lambda settings: "")
    details: DetailLayout | None = None  # what its cells hold besides their states
    traits: tuple[Trait, ...] = ()  # those of the details that can be painted
    events: tuple[Kind, ...] = ()  # what its engine counts in a step, with a colour for each in the lab's chart
    #: Where the settings decide the states: what takes the place of `states`, `legend` and `brushes` under them.
    palette_for: Callable[[Settings], Palette] | None = None
    #: Its rule as the text of a rule table, if it can be exported as one.
    rule_file: Callable[[Settings], str] | None = None
    live_states: tuple[int, ...] = (1,)  # as in Palette
    declared: "Automaton | None" = field(default=None, repr=False)  # the one that `under` made this from

    def __post_init__(self) -> None:
        if not re.fullmatch(NAME, self.name):
            raise PondlifeError(f"An automaton's name is a lower-case word, such as my-rule, not {quote(self.name)}.")
        for first in self.presets[:1]:
            if rules := sorted(first.keywords.keys() & {*self.defaults, "topology"}):
                raise PondlifeError(
                    f"The first preset of {self.name} sets {', '.join(rules)}, so choosing another opening would "
                    "change the rules. Make those values the defaults, or put another preset first."
                )
            object.__setattr__(self, "showcase", self.preset(self.showcase or first.name).name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Automaton) and (self.declared or self) is (other.declared or other)

    def __hash__(self) -> int:
        return hash(self.name)

    def under(self, settings: Settings) -> "Automaton":
        """This automaton with the states, legend and brushes that `settings` give it. The two are equal."""
        if self.palette_for is None:
            return self
        declared, palette = self.declared or self, self.palette_for(settings)
        return declared if palette.legend == declared.legend else _with_palette(declared, palette)

    @property
    def palette(self) -> Palette:
        return Palette(self.legend, self.brushes, self.live_states)

    @property
    def default_size(self) -> Point:
        return (self.default_side,) * self.dimensions

    @property
    def defaults(self) -> dict[str, Value]:
        return {parameter.name: parameter.default for parameter in self.parameters}

    @property
    def scopes(self) -> tuple[str, ...]:
        """The randomisers of its rules; empty if it has nothing to randomise."""
        named = dict.fromkeys(scope for parameter in self.parameters for scope in parameter.randomisers)
        return (EVERY_RULE, *named) if named else ()

    def shown(self, settings: Settings) -> dict[str, bool | str]:
        """Each setting in a few words. A rule table's value is a whole file."""
        return {parameter.name: parameter.shown(settings[parameter.name]) for parameter in self.parameters}

    def has_edge(self, word: str) -> bool:
        """One that runs on the twisted grids takes them with any shift, on either pair of edges."""
        return word in self.topologies or (SURFACES[0] in self.topologies and surface_named(word) is not None)

    def room_for(self, size: Point) -> Point:
        """The size of a world in which a pattern of `size` has room to spare."""
        return tuple(min(max(self.default_side, 2 * length), self.largest_side) for length in size)

    def symmetries(self, settings: Settings) -> Group:
        declared = self.symmetric_under
        return declared(settings) if callable(declared) else declared or grid_symmetries(self.dimensions)[:1]

    def preset(self, name: str) -> Preset:
        presets = {preset.name: preset for preset in self.presets}
        wanted = "-".join(str(name).lower().replace("_", " ").split())
        if wanted not in presets:
            raise unknown(f"{self.name} preset", name, presets)
        return presets[wanted]

    def randomised(self, settings: Settings, scope: str, random: Random) -> dict[str, Value]:
        """New values for the parameters in `scope`."""
        drawn: dict[str, Value] = {}
        for parameter in self.parameters:
            for name, draw in parameter.randomisers.items():
                if scope in (name, EVERY_RULE):
                    drawn[parameter.name] = draw(random, drawn.get(parameter.name, settings[parameter.name]))
        return drawn


@lru_cache(maxsize=64)
def _with_palette(declared: Automaton, palette: Palette) -> Automaton:
    legend, brushes, live = palette.legend, palette.brushes, palette.live
    return replace(declared, states=len(legend), legend=legend, brushes=brushes, live_states=live, declared=declared)
