"""The deep hunt: small symmetric soups, each run in many rules at once, and steered by what they give."""

from pondlife.discovery.strategies.declaration import RULE_OPTIONS, SEED_OPTION, Option, Strategy, Verdict

HUNTED = Verdict("hunted", "No glider yet", (36, 70, 84), replayable=False)

_KIND_OPTION = Option(
    "kind",
    "Hunt for",
    "KIND",
    "What a deep hunt looks for: glider (the default), gun, rake, puffer, stretcher, oscillator or still. "
    "May be repeated.",
    "glider",
    repeatable=True,
)

DEEP = Strategy(
    name="deep",
    title="Deep hunt",
    summary="Small symmetric soups, with more given to the rules that keep yielding.",
    plan="pondlife.discovery.strategies.deep.plan:DeepPlan",
    options=(_KIND_OPTION, *RULE_OPTIONS, SEED_OPTION),
    verdicts=(HUNTED,),
    minutes=1,
)
