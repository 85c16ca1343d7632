"""Rules with B0 by Golly's convention, in which the background is always shown dead.

It holds wherever 2D space is unbounded, and in a finite world if the rule is `swapped`, as those from files are.
"""

from dataclasses import replace

from pondlife.core.space import Space
from pondlife.rules import Rule
from pondlife.rules.rule import mask_of
from pondlife.system.errors import PondlifeError


def _runs_as_written(rule: Rule, space: Space) -> bool:
    return not rule.birth & 1 or (space.finite and not rule.swapped)


def shown_rule(rule: Rule, space: Space, generation: int) -> Rule:
    """The rule that takes the cells as shown from `generation` to the next."""
    if _runs_as_written(rule, space):
        return rule
    most = len(rule.offsets)
    birth, survival = rule.birth, rule.survival
    if rule.swaps_at(generation):  # n live neighbours are then `most - n`, and birth trades places with survival
        birth, survival = (
            mask_of(most - count for count in counts) for counts in (rule.survival_counts, rule.birth_counts)
        )
    every = (2 << most) - 1 if rule.swaps_at(generation + 1) else 0
    return replace(rule, birth=birth ^ every, survival=survival ^ every, swapped=False)


def background_remarks(rule: Rule, space: Space) -> list[str]:
    if _runs_as_written(rule, space):
        return []
    if rule.dimensions == 3:
        raise PondlifeError(
            f"{rule} has B0, which would fill unbounded 3D space at once. Use a torus or bounded world."
        )
    shown = "every generation is" if rule.survives_crowding else "odd generations are"
    written = replace(rule, swapped=False)
    return [f"{written} has B0, which fills empty space. As in Golly, {shown} shown with live and dead swapped."]
