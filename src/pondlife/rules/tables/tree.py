"""The @TREE section of a rule file: a decision diagram, listed from its leaves to its root."""

import re
from collections.abc import Sequence

from pondlife.core.space import Point
from pondlife.rules.tables.diagram import CENTRE, Builder, Diagram
from pondlife.rules.tables.table import read_states
from pondlife.system.errors import PondlifeError, quote

_CROSS = ((0, -1), (-1, 0), (1, 0), (0, 1), CENTRE)
#: By the number of neighbours, the order in which a tree looks at the sites.
_SITES: dict[str, tuple[Point, ...]] = {"4": _CROSS, "8": ((-1, -1), (1, -1), (-1, 1), (1, 1), *_CROSS)}
_HEADINGS = ("num_states", "num_neighbors", "num_nodes")


def read_tree(lines: Sequence[tuple[int, str]]) -> Diagram:
    """The tree in a section's numbered lines."""
    texts = [(number, text) for number, line in lines if (text := line.partition("#")[0].strip())]
    headings = dict(re.findall(r"^(\w+)\s*=\s*(.*)", "\n".join(text for _, text in texts[:3]), re.MULTILINE))
    if headings.keys() != set(_HEADINGS):
        raise PondlifeError("A tree starts with num_states=, num_neighbors= and num_nodes=.")
    builder, sites = Builder(read_states(headings["num_states"])), _SITES.get(headings["num_neighbors"])
    if sites is None:
        raise PondlifeError(f"A tree has 4 or 8 neighbours, not {quote(headings['num_neighbors'])}.")
    if headings["num_nodes"] != str(len(texts) - 3):
        raise PondlifeError(f"The tree promises {quote(headings['num_nodes'])} nodes, but lists {len(texts) - 3:,}.")
    # By height, the nodes so far under their numbers in the file. A state is a node of height 0.
    heights: list[dict[int, int]] = [{state: state for state in range(builder.states)}, *({} for _ in sites)]
    for index, (number, text) in enumerate(texts[3:]):
        try:
            height, *branches = map(int, text.split())
            if len(branches) != builder.states or not 1 <= height <= len(sites):
                raise ValueError
            heights[height][index] = builder.node(tuple(heights[height - 1][branch] for branch in branches))
        except (ValueError, KeyError):
            raise PondlifeError(
                f"Line {number}, {quote(text)}: A node is its height, from 1 to {len(sites)}, and then "
                f"{builder.states} earlier nodes that are one lower. At height 1 they are states."
            ) from None
    if len(texts) - 4 not in heights[-1]:
        raise PondlifeError(f"A tree's last node is its root, of height {len(sites)}.")
    return builder.diagram(heights[-1][len(texts) - 4], sites)
