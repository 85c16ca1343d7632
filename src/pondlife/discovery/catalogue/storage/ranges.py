"""Rules as the catalogue's queries take them. A range of rules is two bit masks, which SQLite compares by itself."""

from functools import lru_cache
from typing import Any

from pondlife.discovery.strategies.rule_lists import read_any_rules
from pondlife.rules import AnyRule, Rule, read_rule

_COUNTS = 27
#: Each has a bit, above those of the counts. Catalogues store them, so they never change.
_LATTICES = ((3, ""), (3, "F"), (3, "C"), (3, "E"), (3, "H"), (2, ""), (2, "V"), (2, "H"))


def rule_mask(rule: AnyRule) -> int | None:
    """None for a family whose rules have no ranges."""
    if not isinstance(rule, Rule):
        return None
    lattice = _LATTICES.index((rule.dimensions, rule.neighbourhood))
    return rule.birth | rule.survival << _COUNTS | 1 << 2 * _COUNTS + lattice


@lru_cache(maxsize=1024)
def range_masks(smallest: str, largest: str, dimensions: int) -> tuple[int | None, int | None]:
    """What a rule needs and what it may have, to lie in the range."""
    if not smallest:
        return None, None
    return rule_mask(read_rule(smallest, dimensions)), rule_mask(read_rule(largest, dimensions))


def among(rules: list[AnyRule]) -> str:
    """An SQL condition on a row's `rule`."""
    return "rule IN ('" + "', '".join(str(rule).replace("'", "''") for rule in rules) + "')"


def rule_condition(rules: Any) -> str:
    """For rows of these rules, or of any for None."""
    return "1" if rules is None else among(read_any_rules(rules))


def works_in(rules: Any) -> str:
    """For objects that work in any of these rules: those whose range has one, and those that were seen in one."""
    chosen = read_any_rules(rules)
    seen = f"code IN (SELECT code FROM sightings WHERE {among(chosen)})"
    masks = ", ".join(f"({mask})" for mask in map(rule_mask, chosen) if mask is not None)
    in_range = f"EXISTS (SELECT 1 FROM (VALUES {masks}) WHERE needs & ~column1 = 0 AND column1 & ~allows = 0)"
    return f"({seen} OR {in_range})" if masks else seen
