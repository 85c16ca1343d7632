"""The deep hunt's plan: one endless stage."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pondlife.discovery.objects.identity import GLIDER
from pondlife.discovery.strategies.deep import DEEP, HUNTED_KINDS
from pondlife.discovery.strategies.deep.steering import Steering
from pondlife.discovery.strategies.deep.stock import HEAVIEST_PARENT
from pondlife.discovery.strategies.plan import Plan, Records, Work, read_kinds, read_seed
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.system.words import listed

# They mean nothing to a hunt, but stored hunts have them in their keys.
_RELEASED_FIELDS = {
    "densities": (0.03, 0.06, 0.12, 0.24),
    "soups": 1,
    "factors": (0.75, 0.9, 1.1, 1.3),
    "repeats": 2,
    "procedure": {
        "cube": 200,
        "soup_size": 100,
        "margin": 10,
        "interval": 60,
        "generations": 1200,
        "max_population": 100_000,
        "max_changes": 50_000,
    },
}


@dataclass(frozen=True)
class DeepPlan(Plan):
    strategy = DEEP

    kinds: tuple[str, ...] = (GLIDER,)

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        return cls(read_seed(options), RuleSpace.read(options), read_kinds(options, HUNTED_KINDS) or (GLIDER,))

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        return cls(fields["seed"], RuleSpace.restore(fields["rules"]), tuple(fields.get("kinds", (GLIDER,))))

    def key_fields(self) -> dict[str, Any]:
        return _RELEASED_FIELDS | ({} if self.kinds == (GLIDER,) else {"kinds": self.kinds})

    @property
    def sought(self) -> tuple[str, ...]:
        return self.kinds

    @property
    def title(self) -> str:
        return super().title + f" for {listed([f'{kind}s' for kind in self.kinds])}" * (self.kinds != (GLIDER,))

    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        return Steering(self.rules, self.kinds, f"{self.first_seed(stage)} {done}", records.gliders(HEAVIEST_PARENT))
