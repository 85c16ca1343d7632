"""What is marked over a flat world's cells: which way they point, and the one that is followed."""

import base64

from pondlife.core.recipe import Recipe
from pondlife.core.runs.run import Run
from pondlife.core.space import Box, Point
from pondlife.system.errors import PondlifeError
from pondlife.viewer import commands
from pondlife.viewer.updates import Followed, Markings, Pointers, Reply

_MOST_POINTERS = 1 << 18
_TOLD_STEPS = 100
_TOLD_SITES = 1 << 24  # times steps, so that a large world is not kept waiting


class Marker:
    def __init__(self) -> None:
        self._region: Box | None = None
        self._followed: tuple[Recipe, int] | None = None  # an identity means nothing under another opening

    def handle(self, command: commands.PointOut | commands.Track, run: Run, selected: Point | None) -> Reply:
        match command:
            case commands.PointOut():
                region = Box.at(command.region.start, command.region.size) if command.region else None
                commands.check_reach(*region or ())
                if region and region.volume > _MOST_POINTERS:
                    raise PondlifeError(f"Compasses are shown for at most {_MOST_POINTERS:,} sites.")
                self._region = region
            case commands.Track(type="follow_cell"):
                self._followed = run.recipe, _identity(run, selected)
            case commands.Track(type="leave_cell"):
                self._followed = None
            case commands.Track():
                cell_id = self._followed_in(run) or _identity(run, selected)
                steps = max(1, min(_TOLD_STEPS, _TOLD_SITES // run.space.frame.volume))
                return Reply(notes=run.trace(cell_id, steps).sentences())
        return Reply()

    def _followed_in(self, run: Run) -> int | None:
        return self._followed[1] if self._followed and self._followed[0] is run.recipe else None

    def markings(self, run: Run) -> Markings:
        markings, region = Markings(), self._region
        if region and run.automaton.traits and len(region.start) == len(region.stop) == run.space.dimensions:
            ways = base64.b64encode(run.engine.pointers(region).tobytes()).decode()
            markings.pointers = Pointers(start=region.start, size=region.size, ways=ways)
        if cell_id := self._followed_in(run):
            place = run.engine.whereabouts(cell_id)
            words = place or ("gone" if cell_id <= run.engine.last_id else "not born yet")
            markings.followed = Followed(
                cell=str(cell_id),
                sentence=f"Cell {cell_id} is {words}.",
                site=place.position if place else None,
                hidden=bool(place and place.depth),
            )
        return markings


def _identity(run: Run, site: Point | None) -> int:
    inside = site and len(site) == run.space.dimensions and run.space.holds(Box.at(site, (1,) * len(site)))
    if site and inside and (cell_id := run.engine.identity_at(site)):
        return cell_id
    raise PondlifeError("Select a cell first.")
