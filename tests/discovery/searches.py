"""Small searches, and a clock for them."""

from itertools import count

SMALL = {"birth": "5,6", "survival": "4-7", "cube": 80, "max_population": 8000, "generations": 240}
HUNT = {"plan": "deep", "birth": "5,8", "survival": "4,5,7,8"}
SURVEY = {"rule": "B5/S4,5, B5/S4,5,12", "density": 0.18, "soups": 6, "cube": 80, "generations": 240}


def ticking(seconds=1.0):
    """A clock that moves on whenever it is read, so that every result is committed at once."""
    return count(0.0, seconds).__next__


def contents(catalogue):
    """All that a search's results consist of."""
    stages = [(stage.trials, stage.generations, stage.verdicts) for stage in catalogue.report().stages]
    return stages, [entry.to_dict() for entry in catalogue], catalogue.trials(), catalogue.rule_map()
