"""An object as a recording that the viewer plays for ever."""

import numpy as np

from pondlife.core.runs.run import Run
from pondlife.core.space import UNBOUNDED
from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.catalogue.exports import wording
from pondlife.discovery.catalogue.exports.animations import Loop
from pondlife.formats.media.page import pattern_keepsakes
from pondlife.render.framing import union
from pondlife.viewer.declarations import describe
from pondlife.viewer.recorded.coding import Packer
from pondlife.viewer.recorded.messages import Aim, Recording, Still
from pondlife.viewer.recorded.recorder import add_cells, picture_of, region, state_of
from pondlife.viewer.tallies import tallied

_FPS = 6
_LONG_PERIOD = 24  # longer ones play twice as fast


def recording_of(entry: Entry, loop: Loop) -> Recording:
    run, packer = Run(entry.recipe()), Packer()
    legend, moves = run.automaton.legend, any(entry.displacement)
    frames = [*loop.frames, loop.frames[0].moved(entry.displacement)]
    whole = frames[0].bounds or run.space.frame
    for number, cells in enumerate(frames):
        box, steps = cells.bounds or whole, number * entry.period // len(loop.frames)
        whole = whole if moves else union(whole, box)
        counts = tallied(legend, np.bincount(cells.states, minlength=len(legend))[1:].tolist())
        still = Still(
            steps=steps,
            generation=str(steps),
            state=0,
            picture=picture_of(box, 1, len(legend), few=True),
            window=region(box),
            counts=list(map(str, counts)),
            events=[],
            figures={},
        )
        add_cells(packer, still, cells, box, len(legend))
    state = state_of(run)
    state.title, state.window = entry.name or wording.heading(entry), region(whole)
    state.comments = "\n".join(filter(None, [*wording.facts(entry), wording.laws(entry), entry.code, entry.credit]))
    state.edges = (UNBOUNDED,) * len(state.edges)
    return Recording(
        automaton=describe(run.automaton).model_copy(update={"events": ()}),
        states=[state],
        streams=packer.finish(),
        fps=_FPS * (1 + (entry.period > _LONG_PERIOD)),
        lap=entry.displacement,
        aim=Aim(follow=moves),
        notes=["Only the cells near its core are shown and counted."] * bool(entry.growth),
        share=entry.share,
        keepsakes=pattern_keepsakes(run),
    )
