"""The deep hunt: small symmetric soups, each run in many rules at once, and steered by what they give."""

from pondlife.discovery.strategies.declaration import RULE_OPTIONS, SEED_OPTION, Option, Strategy, Verdict

HUNTED = Verdict("hunted", "No glider yet", (36, 70, 84), replayable=False)

HUNTED_KINDS = ("glider", "gun", "rake", "puffer", "stretcher", "oscillator", "still")

_KIND_HELP = f"What a deep hunt is after: {', '.join(HUNTED_KINDS)}. May be repeated. Default: glider."
_KIND_OPTION = Option("kind", "Hunt for", "KIND", _KIND_HELP, repeatable=True, choices=HUNTED_KINDS)

DEEP = Strategy(
    name="deep",
    title="Deep hunt",
    summary="Small symmetric soups, each run in many rules at once, with more given to what keeps yielding.",
    plan="pondlife.discovery.strategies.deep.plan:DeepPlan",
    options=(_KIND_OPTION, *RULE_OPTIONS, SEED_OPTION),
    verdicts=(HUNTED,),
    minutes=1,
)
