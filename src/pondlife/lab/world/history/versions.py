"""A world's history as a value: the versions that its gestures made, and which of them is the present one.

A version is a whole run: an opening, a log of edits, the step on show and the furthest step reached. Undo and Redo only
choose another version, so nothing that a gesture replaced or cut off is lost.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple, Self

from pondlife.core.recipe import Recipe
from pondlife.core.runs.edits import Edit, Record
from pondlife.core.runs.run import Run
from pondlife.lab.limits import UNDO_STEPS
from pondlife.viewer.chart import Samples


@dataclass(frozen=True, eq=False)
class Version:
    """Its log is the first `kept` edits of the version before, then its own. So a gesture costs only what it adds."""

    recipe: Recipe
    kept: int
    edits: tuple[Edit, ...]
    steps: int
    end: int
    chart: Samples = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(record.recipe, 0, record.edits, record.steps, max(record.end, record.steps))


@dataclass(frozen=True)
class History:
    versions: tuple[Version, ...]
    index: int = 0  # of the present version; those after it were undone
    forgotten: int = 0  # versions before the first, so that each keeps its number for life

    @classmethod
    def of(cls, record: Record) -> Self:
        """The history of a world that begins as `record`, with its latest edits as one gesture each."""
        whole, edits = Version.of(record), record.edits
        first = max(0, len(edits) - UNDO_STEPS)
        ends = [edit.step for edit in edits[first:]]
        parts = [(0, edits[:first]), *((kept, edits[kept : kept + 1]) for kept in range(first, len(edits)))]
        versions = [Version(record.recipe, *part, end, end) for part, end in zip(parts, ends, strict=False)]
        return cls((*versions, replace(whole, kept=parts[-1][0], edits=parts[-1][1])), len(versions))

    @property
    def present(self) -> Version:
        return self.versions[self.index]

    @property
    def can_undo(self) -> bool:
        return self.index > 0

    @property
    def can_redo(self) -> bool:
        return self.index + 1 < len(self.versions)

    def log(self) -> list[Edit]:
        """All the edits of the present version, its future included."""
        log: list[Edit] = []
        for version in self.versions[: self.index + 1]:
            log[version.kept :] = version.edits
        return log

    def moved(self, by: int) -> Self:
        return replace(self, index=self.index + by)

    def revised(self, version: Version) -> Self:
        """With `version` in place of the present one."""
        return replace(self, versions=(*self.versions[: self.index], version, *self.versions[self.index + 1 :]))

    def extended(self, version: Version) -> Self:
        """With `version` after the present one. The oldest go in batches, as that rewrites the whole log."""
        history = replace(self, versions=(*self.versions[: self.index + 1], version), index=self.index + 1)
        if history.index < 2 * UNDO_STEPS:
            return history
        oldest = history.moved(-UNDO_STEPS)
        first = replace(oldest.present, kept=0, edits=tuple(oldest.log()))
        return type(self)((first, *history.versions[oldest.index + 1 :]), UNDO_STEPS, self.forgotten + oldest.index)


class Moment(NamedTuple):
    """A point in a run. Edits are never copied or reordered, so the latest one stands for all before it."""

    recipe: Recipe
    steps: int
    edits: int  # how many had been carried out
    latest: Edit | None

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(run.recipe, run.engine.steps, len(run.edits), run.edits[-1] if run.edits else None)

    def lies_on(self, recipe: Recipe, log: Sequence[Edit]) -> bool:
        """Whether the run with this opening and log passes through it."""
        if recipe is not self.recipe or len(log) < self.edits:
            return False
        same_past = not self.edits or log[self.edits - 1] is self.latest
        return same_past and (len(log) == self.edits or log[self.edits].step >= self.steps)


class Work(StrEnum):
    """What a world holds of its user's work."""

    NONE = "none"  # or only a copy of another world's
    OWN = "own"  # so it is listed in the Collection, and never pruned
    SET_ASIDE = "set aside"  # something else was opened over it, and the Collection has a copy from before that


@dataclass(frozen=True)
class SavedWorld:
    """All that a world is opened from."""

    history: History
    label: str = ""  # the name that its user gave it
    work: Work = Work.NONE
    state: Record | None = None  # a moment of the present version, which saves replaying up to there

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(History.of(record), state=None if record.snapshot is None else record)

    def nearest_run(self) -> Run:
        return Run.from_record(self.state) if self.state else Run(self.history.present.recipe)
