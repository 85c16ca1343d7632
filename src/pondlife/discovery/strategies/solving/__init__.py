"""Asks a SAT solver whether an object exists within a box. Unlike soups, it can prove that there is none."""

from pondlife.discovery.strategies.declaration import Extra, Option, Strategy


def _symmetries() -> tuple[str, ...]:
    from pondlife.discovery.strategies.solving.symmetries import NAMES  # with NumPy, which `--help` does without

    return NAMES


_RULES = "To solve in: one, several, or a range such as 'B5/S4 to B5,9/S4,5,9'."
_SYMMETRY = "Of a solution: mirror, diagonal, half-turn, square, glide and more. Join several with +."
_FIXED = (
    "A drawing of generation 0 from the box's corner, or a file with one: o is alive, . dead and ? open, and / ends a "
    "row and // a layer. Or any pattern, whose cells are alive in the middle of the box."
)
_PREDECESSOR = "Find what becomes this drawing or pattern in --period generations."

SOLVING = Strategy(
    name="solve",
    title="Solver",
    summary="Finds an object of a given period and move within a box, or proves that there is none.",
    plan="pondlife.discovery.strategies.solving.plan:SolvingPlan",
    options=(
        Option("rule", "Rule or range", "RULES", _RULES, "B5/S4,5", repeatable=True, prefilled=True),
        Option("birth", "Or births among", "COUNTS", "Let the solver choose the rule, with births among these.", "5-9"),
        Option("survival", "And survivals", "COUNTS", "And let it choose survivals among these.", "4-10"),
        Option("box", "Box", "SIZE", "Where every generation lies, such as 5x5x5 or 7x16.", "4x3x3", prefilled=True),
        Option("period", "Period", "N", "The object's exact period. Default: 1, a still life.", "4", prefilled=True),
        Option("move", "Move", "X,Y[,Z]", "How far it goes in a period. Default: nowhere.", "0,1,1", prefilled=True),
        Option("symmetry", "Its symmetry", "NAME", _SYMMETRY, choices=_symmetries),
        Option("max_population", "Most cells", "N", "Of a solution, in its lightest phase."),
        Option("lightest", "The lightest", "", "Go on until no lighter solution can exist.", choices=("no", "yes")),
        Option("solutions", "Solutions", "N", "Find up to so many distinct ones. Default: 1.", "1"),
        Option("fixed", "Fixed cells", "CELLS", _FIXED, "such as .o?/?oo"),
        Option("predecessor", "Predecessor of", "CELLS", _PREDECESSOR, "such as .o/..o/ooo"),
    ),
    verdicts=(),
    minutes=10,
    trial="case",
    extra=Extra("solver", "pysat"),
)
