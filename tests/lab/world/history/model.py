"""A plain model of a world's history: a stack of whole runs, each replayed from its opening whenever it is needed."""

from collections import namedtuple

from pondlife.core.runs.run import Run
from pondlife.formats.replays import share

Whole = namedtuple("Whole", "recipe log steps end")


def replayed(whole):
    run = Run(whole.recipe)
    for edit in whole.log:
        if edit.step <= whole.steps:
            run.step(edit.step - run.engine.steps).apply(edit)
    return run.step(whole.steps - run.engine.steps)


def on_show(run):
    return run.cells().tobytes(), run.to_numpy().tobytes(), run.parameters, run.space


def opening_of(run):
    return run.digest(), run.recipe.title, share.encode(run.present_recipe())


class PlainHistory:
    def __init__(self, recipe, kept=None):
        """Once twice `kept` Undo steps have gathered, the older half go."""
        self.done, self.now, self.undone, self.kept = (), Whole(recipe, (), 0, 0), (), kept

    @property
    def steps(self):
        return self.now.steps

    @property
    def end(self):
        return self.now.end

    def facts(self):
        return replayed(self.now).digest(), self.end, bool(self.done), bool(self.undone)

    def seek(self, steps):
        self.now = self.now._replace(steps=steps, end=max(steps, self.end))

    def perform(self, action):
        run = replayed(self.now)
        before = on_show(run)
        action(run)
        if run.recipe is not self.now.recipe:
            return self.open(Whole(run.recipe, (), 0, 0))
        return on_show(run) != before and self._push(Whole(run.recipe, tuple(run.edits), self.steps, self.steps))

    def open(self, whole):
        same = self.end == whole.end == 0 and opening_of(replayed(whole)) == opening_of(replayed(self.now))
        return not same and self._push(whole)

    def undo(self):
        if self.done:
            self.done, self.now, self.undone = self.done[:-1], self.done[-1], (*self.undone, self.now)

    def redo(self):
        if self.undone:
            self.done, self.now, self.undone = (*self.done, self.now), self.undone[-1], self.undone[:-1]

    def _push(self, whole):
        self.done, self.now, self.undone = (*self.done, self.now), whole, ()
        if self.kept and len(self.done) == 2 * self.kept:
            self.done = self.done[self.kept :]
        return True
