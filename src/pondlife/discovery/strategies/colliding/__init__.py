"""Collisions, as a source of the catalogue's objects. `pondlife collide` runs them, so no search offers them."""

from pondlife.discovery.strategies.declaration import Strategy

COLLIDING = Strategy(
    name="collide",
    title="Collisions",
    summary="Tries every way for two objects to meet.",
    plan="pondlife.discovery.strategies.colliding.plan:CollisionPlan",
    options=(),
    verdicts=(),
)
