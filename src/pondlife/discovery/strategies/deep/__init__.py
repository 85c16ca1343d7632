"""The deep hunt: small symmetric soups, steered by what they give."""

from pondlife.discovery.strategies.declaration import RULE_OPTIONS, SEED_OPTION, Strategy, Verdict

HUNTED = Verdict("hunted", "No glider yet", (36, 70, 84), replayable=False)

DEEP = Strategy(
    name="deep",
    title="Deep hunt",
    summary="Small symmetric soups, with more given to the rules that keep yielding.",
    plan="pondlife.discovery.strategies.deep.plan:DeepPlan",
    options=(*RULE_OPTIONS, SEED_OPTION),
    verdicts=(HUNTED,),
    minutes=1,
)
