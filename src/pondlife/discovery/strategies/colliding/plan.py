"""What a catalogue records of two objects' collisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.colliding import COLLIDING
from pondlife.discovery.strategies.plan import Plan, Records, Work
from pondlife.discovery.strategies.results import Find, Origin, Results
from pondlife.system.errors import PondlifeError

if TYPE_CHECKING:
    from pondlife.discovery.collisions.outcomes import Outcome


@dataclass(frozen=True, kw_only=True)
class CollisionPlan(Plan):
    strategy = COLLIDING

    codes: tuple[str, ...]
    automaton: str
    settings: dict[str, Any] = field(hash=False)
    generations: int

    @classmethod
    def of(cls, first: Identity, second: Identity, generations: int) -> Self:
        codes = tuple(sorted((first.code, second.code)))
        return cls(codes=codes, automaton=first.automaton, settings=first.parameters, generations=generations)

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        facts = {name: options[name] for name in ("automaton", "settings", "generations")}
        return cls(codes=tuple(options["codes"]), **facts)

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        return cls.read(fields)

    def key_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("codes", "automaton", "settings", "generations")}

    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        raise PondlifeError("Collisions are not a search. Use `pondlife collide`.")

    def results(self, outcomes: "Sequence[Outcome]") -> Results:
        """A product's origin is the collision that makes it with the least else."""
        results = Results(sum(outcome.count for outcome in outcomes))
        for outcome in sorted(outcomes, key=lambda each: len(each.products)):
            for identity in outcome.objects:
                origin = Origin(outcome.generation, {"collision": self.codes}, outcome.drawing)
                results.sight(Find(identity, origin), outcome.count)
        return results

    def __str__(self) -> str:
        return f"collisions of {' with '.join(self.codes)}"
