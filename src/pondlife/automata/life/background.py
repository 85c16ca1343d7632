"""Rules with B0 in unbounded 2D space, by Golly's convention: the endless background is always shown dead."""

from dataclasses import replace

from pondlife.core.space import Space
from pondlife.rules import Rule
from pondlife.rules.rule import mask_of
from pondlife.system.errors import PondlifeError


def shown_rule(rule: Rule, space: Space, generation: int) -> Rule:
    """The rule that takes the cells as shown from `generation` to the next."""
    if space.finite or not rule.birth & 1:
        return rule
    most = len(rule.offsets)
    every = (2 << most) - 1
    # With colours swapped, n live neighbours are `most - n`, and birth trades places with survival.
    birth, survival = (
        mask_of(most - count for count in counts) for counts in (rule.survival_counts, rule.birth_counts)
    )
    if rule.survival >> most:
        return replace(rule, birth=birth ^ every, survival=survival ^ every)
    if generation % 2:
        return replace(rule, birth=birth, survival=survival)
    return replace(rule, birth=rule.birth ^ every, survival=rule.survival ^ every)


def background_remarks(rule: Rule, space: Space) -> list[str]:
    if space.finite or not rule.birth & 1:
        return []
    if rule.dimensions == 3:
        raise PondlifeError(
            f"{rule} has B0, which would fill unbounded 3D space at once. Use a torus or bounded world."
        )
    shown = "every generation is" if rule.survival >> len(rule.offsets) else "odd generations are"
    return [f"{rule} has B0, which fills the endless plane. As in Golly, {shown} shown with live and dead swapped."]
