"""The article's funnel, and the survey of chosen rules."""

from pondlife.discovery.strategies.declaration import RULE_OPTIONS, SEED_OPTION, Option, Strategy, Verdict

_DENSITIES = "3%, 6%, 12%, 24%"

FUNNEL = Strategy(
    name="funnel",
    title="Funnel",
    summary="Large random soups in every rule at four densities, then a second round for the promising ones.",
    plan="pondlife.discovery.strategies.funnel.plan:FunnelPlan",
    options=(
        *RULE_OPTIONS,
        Option("density", "Densities", "D", f"Of stage 1. May be repeated. Default: {_DENSITIES}.", _DENSITIES, True),
        Option("soups", "", "N", "Run a single stage, of N soups per rule and density."),
        SEED_OPTION,
        Option("cube", "", "N", "The side of a trial's cube. Default: 200."),
        Option("soup_size", "", "N", "The side of its soup. Default: half the cube's."),
        Option("margin", "", "N", "How near the cube's faces is the border. Default: 10."),
        Option("interval", "", "N", "Generations between judgements. Default: 60."),
        Option("generations", "", "N", "When a trial is unsettled. Default: 1200."),
        Option("max_population", "", "N", "More live cells are chaos. Default: 100,000."),
        Option("max_changes", "", "N", "More changed cells are chaos. Default: 50,000."),
        Option("repeats", "", "N", "Soups per density in stage 2. Default: 2."),
        Option("shortcut", "", "", "Call chaos as soon as it is all but certain. On by default."),
    ),
    verdicts=(
        Verdict("chaos", "Chaos", (74, 42, 64)),
        Verdict("dead", "Died out", (38, 54, 60)),
        Verdict("still", "Still", (40, 88, 120)),
        Verdict("periodic", "Periodic", (52, 146, 176)),
        Verdict("border", "Reached the border", (176, 140, 255)),
        Verdict("unsettled", "Unsettled", (140, 232, 180)),
    ),
    cuda=True,
)
