"""The soup search: a census of what small random soups leave, in any automaton."""

from pondlife.discovery.strategies.declaration import SEED_OPTION, Option, Strategy


def _automata() -> tuple[str, ...]:
    from pondlife.automata import PLAIN_AUTOMATA, REGISTRY  # with NumPy, which `--help` does without

    return tuple(dict.fromkeys([PLAIN_AUTOMATA[2], *REGISTRY]))


def _kinds() -> tuple[str, ...]:
    from pondlife.discovery.objects.identity import KINDS

    return ("every kind", *KINDS)


def _symmetries() -> tuple[str, ...]:
    from pondlife.discovery.strategies.soups.symmetries import ASYMMETRIC, SYMMETRIES

    return (ASYMMETRIC, *SYMMETRIES)


SOUPS = Strategy(
    name="soups",
    title="Soup search",
    summary="A census of what small soups leave, in any automaton.",
    plan="pondlife.discovery.strategies.soups.plan:SoupPlan",
    options=(
        Option("automaton", "Automaton", "NAME", "Search the soups of this automaton.", choices=_automata),
        Option("preset", "Settings of the preset", "NAME", "Take the settings of this preset."),
        Option(
            "set",
            "Other settings",
            "NAME=VALUE",
            "A parameter, or the soups' soup_size, density, size or topology. May be repeated.",
            "density=0.4 soup_size=12",
            repeatable=True,
        ),
        Option("rule", "Rule, if it has one", "RULES", "A soup search takes one.", "B3/S23", repeatable=True),
        Option("density", "", "D", "A soup search takes one.", repeatable=True),
        Option("soup_size", "", "N", "In a soup search, each automaton has its own default."),
        Option("kind", "Keep", "KIND", "A soup search keeps every kind by default.", repeatable=True, choices=_kinds),
        Option(
            "symmetry",
            "Symmetry",
            "NAME",
            "Of the soups, such as C2_4, D2_+1 or D8_1. Default: C1, none.",
            choices=_symmetries,
        ),
        Option("soups", "", "N", "A soup search ends after this many, if given."),
        Option("generations", "", "N", "In a soup search, each automaton has its own default."),
        SEED_OPTION,
    ),
    verdicts=(),  # it has no place on the map of 3D rules
    minutes=1,
)
