"""Pastes and stamps: whether they can float over a world, and what the user should know if they do."""

from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pondlife import formats
from pondlife.automata import find_automaton
from pondlife.core.cells.forms import Cells
from pondlife.core.keywords import read_settings
from pondlife.core.parameters import Settings
from pondlife.core.recipe import make_recipe
from pondlife.core.runs.edits import Record
from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED, times
from pondlife.discovery.catalogue.names import recipe_for
from pondlife.formats.patterns.drawing import Note, known_rule
from pondlife.lab.limits import SELECTED_CELLS, check_size
from pondlife.lab.world import commands
from pondlife.lab.world.selection.clipboard import Pasted
from pondlife.lab.world.selection.selector import Host, Selector
from pondlife.system.errors import PondlifeError
from pondlife.viewer.updates import Reply


class SelectingHost(Host, Protocol):
    selector: Selector


def paste(data: bytes, pasted: Pasted | None, note: Note, host: SelectingHost) -> None:
    """A pattern floats. A whole world is opened, and so is a pattern that could not be part of this one."""
    run, world = host.timeline.run, pasted.world if pasted else data
    if pasted is None or (obstacle := _obstacle(cells := _suited(pasted.cells, pasted.rule, run), run)):
        host.open(formats.read(world, note=note))
        if pasted:
            note(f"It {obstacle}, so it was opened as a new world. Undo goes back.")
        return
    host.selector.lift(cells, pasted.title or "Pasted pattern", lambda: formats.read(world))
    for line in _remarks(cells, pasted.rule, run):
        note(line)


def stamp(command: commands.Stamp, catalogue: Path | None, host: SelectingHost) -> Reply:
    if command.automaton is None:
        recipe = recipe_for(command.name, catalogue)
    else:
        recipe = make_recipe(find_automaton(command.automaton), {"preset": command.name})
    check_size(recipe.space)
    run, rule = host.timeline.run, str(recipe.settings.get("rule", ""))
    cells = _suited(Run(recipe).engine.capture(), rule, run)
    if obstacle := _obstacle(cells, run):
        raise PondlifeError(f"That cannot be stamped here: it {obstacle}.")
    host.selector.lift(cells, recipe.title, lambda: Record(recipe), stamp=True)
    return Reply(notes=_remarks(cells, rule, run))


def _suited(cells: Cells, rule: str, run: Run) -> Cells:
    """Cells of another rule family as a change of rule would leave them. So History's trails go, for instance."""
    if (settings := _settings_with(rule, run)) is None:
        return cells
    own = run.automaton.under(settings)
    return cells.carried(own, run.automaton) if cells.highest_state < own.states else cells


def _obstacle(cells: Cells, run: Run) -> str:
    if cells.dimensions != run.space.dimensions:
        return f"is {cells.dimensions}D"
    if cells.highest_state >= run.automaton.states:
        return "has states that this world lacks"
    if cells.population > SELECTED_CELLS:
        return f"has more than {SELECTED_CELLS:,} cells"
    return "" if cells.population else "has no cells"


def _remarks(cells: Cells, rule: str, run: Run) -> list[str]:
    remarks = []
    if rule and rule.lower() != run.automaton.name and _settings_with(rule, run) != run.engine.settings:
        known = known_rule(rule, cells.dimensions)  # a table's text is no name for it
        remarks.append(f"Its own rule is {(known.name if known else rule)[:80]}. Placed here, it follows this world's.")
    size = cells.bounds.size if cells.bounds else run.size
    if any(
        edge != UNBOUNDED and length > side for length, side, edge in zip(size, run.size, run.space.edges, strict=True)
    ):
        remarks.append(f"At {times(size)}, it is larger than this world. Only the part inside can be placed.")
    return remarks


def _settings_with(rule: str, run: Run) -> Settings | None:
    """The world's settings under a rule in any spelling; None if its automaton cannot run that."""
    with suppress(PondlifeError):
        if rule and "rule" in run.engine.settings:
            return read_settings(run.automaton, run.engine.settings, {"rule": rule})
    return None
