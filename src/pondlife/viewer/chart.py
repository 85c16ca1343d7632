"""The population chart: counts at a bounded number of steps, and where they are too far apart to be joined."""

from collections.abc import Mapping

from pondlife.viewer.updates import Trend

CHART_SAMPLES = 240
SAMPLES_PER_RUN = 48  # at least, however fast it plays
_WIDEST_JOIN = 1 / 40  # of the run

Samples = Mapping[int, list[int]]  # counts by tally and then by event, for each of some steps


def next_sample(steps: int) -> int:
    """The step from which another sample is wanted."""
    return steps + 1 + steps // SAMPLES_PER_RUN


def next_stop(steps: int, horizon: int) -> int:
    """Where to break off for a sample on the way to `horizon`. Hashing jumps best between multiples of a power of 2."""
    spacing = 1 << max(0, (horizon // SAMPLES_PER_RUN).bit_length() - 1)
    return steps + spacing - steps % spacing


class Chart:
    """The samples spread out as the run grows."""

    def __init__(self, samples: Samples) -> None:
        self.samples = dict(samples)

    def add(self, steps: int, counts: list[int]) -> None:
        self.samples[steps] = counts
        if len(self.samples) > CHART_SAMPLES:
            taken = sorted(self.samples)
            crowded = min(range(1, len(taken) - 1), key=lambda index: taken[index + 1] - taken[index - 1])
            del self.samples[taken[crowded]]

    def before(self, steps: int) -> Samples:
        return {step: counts for step, counts in self.samples.items() if step < steps}

    def trend(self, end: int, tallies: int | None = None) -> Trend:
        """A sample's figures after the first `tallies` are events."""
        steps = sorted(self.samples)
        gaps = [index for index in range(1, len(steps)) if steps[index] - steps[index - 1] > 1 + end * _WIDEST_JOIN]
        counts = [self.samples[step][:tallies] for step in steps]
        events = [self.samples[step][len(own) :] for step, own in zip(steps, counts, strict=True)]
        return Trend(steps=steps, counts=counts, events=events, gaps=gaps)
