"""How large a page may be, and whether a run will fit, judged from samples along a copy of it."""

import time
from typing import NamedTuple

from pondlife.core.runs.run import Run
from pondlife.core.space import Box
from pondlife.render.framing import around
from pondlife.system.errors import PondlifeError
from pondlife.viewer.recorded.coding import KEY_EVERY, Packer
from pondlife.viewer.recorded.recorder import GRID_VOLUME, Recorder, too_crowded

PAGE_BYTES = 25_000_000  # what mail commonly carries
MOST_FRAMES = 20_000
_FRAME_BYTES = PAGE_BYTES - 2_000_000  # the rest is for the player and the patterns
_UNPACKED_BYTES = 250_000_000  # which a phone must hold
_STRETCHES = 8
_SAMPLED_FRAMES = 3
_LOOKAHEAD_SECONDS = 2.0  # beyond this, the rest of the run is taken to be like the last sample
_SPARE = 0.75  # of the room, which is all that a suggestion fills


class TooLargeError(PondlifeError):
    def __init__(self, reason: str, settings: list[str]) -> None:
        fitting = f" It would fit with {', or with '.join(settings)}." if settings else ""
        super().__init__(f"{reason}{fitting} A video or a .pond replay has no such limit.")


class _Sample(NamedTuple):
    """Shares of a page, for each frame."""

    frame: int
    usual: float
    key: float


def share_taken(packer: Packer, exact: bool = False) -> float:
    return max(packer.characters(exact) / _FRAME_BYTES, packer.unpacked_bytes / _UNPACKED_BYTES)


def check_ahead(run: Run, steps: int, every: int, box: Box | None) -> None:
    """Refuse a run that would be too large, with settings that would fit. `run` stays where it is."""
    frames = -(-steps // every) + 1
    if run.space.finite and run.space.dimensions == 2 and too_crowded(run, box):
        sites = (box or run.window).volume
        reason = f"A page shows up to {GRID_VOLUME:,} sites of a crowded world, and this has {sites:,}."
        raise TooLargeError(reason, _smaller_box(run, box or run.window, frames))
    samples, foreseen = _samples(run.copy(), steps, every, box)
    total, fitting = 0.0, MOST_FRAMES
    for sample, after in zip(samples, [*samples[1:], samples[-1]._replace(frame=frames)], strict=True):
        cost = (sample.usual + after.usual) / 2
        if total <= _SPARE < total + cost * (after.frame - sample.frame):
            fitting = min(fitting, sample.frame + int((_SPARE - total) / max(sample.usual, after.usual)))
        total += cost * (after.frame - sample.frame)
    if total <= 1 and frames <= MOST_FRAMES:
        return
    settings = [f"steps={_rounded((fitting - 1) * every)}"] * (fitting > 1)
    # Frames that are far apart say little about each other, and are then all key frames.
    worst = max(max(sample.usual, sample.key) for sample in samples)
    if (foreseen or run.space.finite) and (spread := min(MOST_FRAMES, int(_SPARE / worst))) > 2:
        settings.append(f"every={max(every + 1, -(-steps // (spread - 2)))}")
    if frames > MOST_FRAMES:
        raise TooLargeError(f"A page holds up to {MOST_FRAMES:,} frames, and this one would have {frames:,}.", settings)
    if run.space.finite or box:
        settings += _smaller_box(run, box or run.window, frames)
    size = f"about {total * _FRAME_BYTES / 1e6:,.0f} MB"
    raise TooLargeError(f"A page holds up to {PAGE_BYTES // 10**6} MB, and this one would take {size}.", settings)


def outgrown(steps: int) -> TooLargeError:
    """For a run that has filled its page after `steps`, against the forecast."""
    reason = f"A page holds up to {PAGE_BYTES // 10**6} MB, and this one was full after {steps:,} steps."
    return TooLargeError(reason, [f"steps={_rounded(int(steps * _SPARE))}"])


def _samples(run: Run, steps: int, every: int, box: Box | None) -> tuple[list[_Sample], bool]:
    """Also whether they reach the end of the run."""
    start, last = run.engine.steps, steps // every
    samples: list[_Sample] = []
    deadline = float("inf")

    def reach(frame: int) -> bool:
        while (ahead := start + frame * every - run.engine.steps) > 0:
            if time.monotonic() > deadline:
                return False
            run.advance(ahead)
        return True

    for first in range(0, last + 1, max(_SAMPLED_FRAMES, (last - _SAMPLED_FRAMES) // _STRETCHES)):
        recorder, taken = Recorder(run, box), [0.0]
        for frame in range(first, min(first + _SAMPLED_FRAMES, last + 1)):
            if not reach(frame):
                break
            recorder.take(run)
            taken.append(share_taken(recorder.packer, exact=True))
            deadline = min(deadline, time.monotonic() + _LOOKAHEAD_SECONDS)
        if len(taken) == 1:
            return samples, False
        if len(taken) > _SAMPLED_FRAMES or not samples:
            key, later = taken[1], taken[-1] - taken[-2]
            samples.append(_Sample(first, (key + (KEY_EVERY - 1) * later) / KEY_EVERY, key))
    return samples, True


def _smaller_box(run: Run, box: Box, frames: int) -> list[str]:
    """A box in the middle, of which every frame could be a key frame."""
    while max(box.size) > 16:
        box = around(box, tuple(max(1, side // 2) for side in box.size))
        if box.volume > GRID_VOLUME:
            continue
        recorder = Recorder(run, box)
        recorder.take(run)
        if frames * share_taken(recorder.packer, exact=True) < _SPARE * _SPARE:
            return ["box=" + ":".join(",".join(map(str, corner)) for corner in box)]
    return []


def _rounded(number: int) -> int:
    """Down, to two figures."""
    return number - number % int(10 ** max(0, len(str(number)) - 2))
