"""Asks a SAT solver whether an object exists within a box. Unlike soups, it can prove that there is none."""

from pondlife.discovery.strategies.declaration import Extra, Option, Strategy


def _symmetries() -> tuple[str, ...]:
    from pondlife.discovery.strategies.solving.symmetries import NAMES  # with NumPy, which `--help` does without

    return NAMES


_DRAWING = "o is alive, . dead and ? open; / ends a row and // a layer"

SOLVING = Strategy(
    name="solve",
    title="Solver",
    summary="Finds an object of a given period and move within a box, or proves that there is none.",
    plan="pondlife.discovery.strategies.solving.plan:SolvingPlan",
    options=(
        Option(
            "rule",
            "Rule or range",
            "RULES",
            "The solver takes one, several, or a range such as 'B5/S4 to B5,9/S4,5,9'.",
            "B5/S4,5",
            repeatable=True,
            prefilled=True,
        ),
        Option("birth", "Or births among", "COUNTS", "The solver chooses a rule with births among these."),
        Option("survival", "And survivals among", "COUNTS", "The solver chooses one with survivals among these."),
        Option("box", "Box", "SIZE", "That holds every generation, such as 5x5x5 or 7x16.", "4x3x3", prefilled=True),
        Option("period", "Period", "N", "Of the object, exactly. Default: 1, a still life.", "4", prefilled=True),
        Option("move", "Move in a period", "X,Y[,Z]", "How far it goes in a period.", "0,1,1", prefilled=True),
        Option(
            "symmetry",
            "Symmetry of the object",
            "NAME",
            "The solver's are such as mirror, diagonal, half-turn, square or glide; join several with +.",
            choices=_symmetries,
        ),
        Option("max_population", "Most cells", "N", "The solver allows so many in the lightest phase."),
        Option("lightest", "The lightest", "", "Go on until nothing lighter can exist.", choices=("no", "yes")),
        Option("solutions", "Solutions", "N", "Find up to so many distinct ones. Default: 1.", "1"),
        Option("fixed", "Fixed cells", "DRAWING", f"Of generation 0, from the box's corner: {_DRAWING}."),
        Option("predecessor", "Or a predecessor of", "DRAWING", "Find what becomes this in --period generations."),
    ),
    verdicts=(),
    minutes=10,
    trial="case",
    extra=Extra("solver", "pysat"),
)
