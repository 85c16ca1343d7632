"""The map of rule space, as the page draws it."""

from pondlife.discovery.catalogue.catalogue import Catalogue
from pondlife.discovery.catalogue.entries import RuleEntry
from pondlife.discovery.catalogue.names import SOUP_PREFIX, TRIAL_PREFIX
from pondlife.discovery.catalogue.reports import map_verdicts
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.lab.search.messages import MapVerdict, RuleMap, Square
from pondlife.rules import parse_rule


def rule_map(catalogue: Catalogue, space: RuleSpace) -> RuleMap:
    """The rules of `space`, as all searches in the catalogue have found them."""
    verdicts = map_verdicts()
    ranks = {name: rank for rank, name in enumerate(verdicts)}
    squares = []
    for entry in catalogue.rule_map():
        if (rule := parse_rule(entry.rule, 3)) in space:
            row, column = space.place(rule)
            what = {"verdict": ranks.get(entry.verdict, 0), "gliders": entry.gliders}
            squares.append(
                Square(rule=entry.rule, row=row, column=column, opens=entry.soup, action=_action(entry), **what)
            )
    return RuleMap(
        rows=space.shape[0],
        columns=space.shape[1],
        untried=str(len(space) - len(squares)),
        verdicts=[MapVerdict(label=verdict.label, colour=verdict.colour) for verdict in verdicts.values()],
        squares=squares,
    )


def _action(entry: RuleEntry) -> str:
    if entry.soup.startswith(SOUP_PREFIX):
        return f"Open a soup that has one at step {entry.generation:,}"
    if entry.soup.startswith(TRIAL_PREFIX):
        return "Open such a soup"
    return "Fly one" if entry.soup else ""
