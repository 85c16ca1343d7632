"""Two-state birth/survival rules, which Life, 3D Life and Pocket Life share."""

from pondlife.rules.notation import parse_rule, split_grid
from pondlife.rules.parameter import RuleParameter
from pondlife.rules.rule import MOORE, Rule

__all__ = ["MOORE", "Rule", "RuleParameter", "parse_rule", "split_grid"]
