"""The families of rules that Life and 3D Life run. Pocket Life shares the two-state birth/survival ones."""

from pondlife.rules.families import parse_rule, read_rule
from pondlife.rules.family import AnyRule
from pondlife.rules.grids import split_grid
from pondlife.rules.parameter import RuleParameter
from pondlife.rules.rule import MOORE, Rule

__all__ = ["MOORE", "AnyRule", "Rule", "RuleParameter", "parse_rule", "read_rule", "split_grid"]
