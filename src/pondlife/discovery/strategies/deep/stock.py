"""The objects that a hunt builds on, and what each new one is worth."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction

from pondlife.discovery.objects.identity import GLIDER, OSCILLATOR, Identity
from pondlife.discovery.strategies.deep.regions import FEW_COUNTS
from pondlife.rules import parse_rule

HEAVIEST_PARENT = 64
_PARENTS_PER_CLASS = 60
_HEAVIEST_BAIT = 28  # heavier gliders are too rare to be fired


def velocity_of(found: Identity) -> tuple[Fraction, ...]:
    return tuple(sorted(Fraction(abs(step), found.period) for step in found.displacement))


def is_slow(found: Identity) -> bool:
    return 0 < max(map(abs, found.displacement)) < found.period


def _count_of_counts(found: Identity) -> int:
    """How many births and survivals it needs."""
    rule = parse_rule(found.rule_min, 3)
    return rule.birth.bit_count() + rule.survival.bit_count()


def _class_of(found: Identity) -> Hashable:
    """Objects are alike if they have one velocity and give off things that do; oscillators, if they have one period."""
    emitted = frozenset(map(velocity_of, found.emits))
    return found.kind, velocity_of(found), emitted, found.period * (found.kind == OSCILLATOR)


class Stock:
    def __init__(self) -> None:
        self.classes: defaultdict[str, list[Hashable]] = defaultdict(list)  # by kind
        self.members: dict[Hashable, list[Identity]] = {}  # the lightest of each class
        self.slow_gliders: list[Identity] = []
        #: The first glider of each velocity in each rule with few counts; several times if the rule has fewer still.
        self.simplest: list[Identity] = []
        self._simple_classes: set[tuple[str, Hashable]] = set()
        self._codes: set[str] = set()
        self._finds: Counter[Hashable] = Counter()  # in each class

    def like(self, found: Identity) -> list[Identity]:
        return self.members[_class_of(found)]

    def admit(self, found: Identity) -> float:
        """Take in a find, and say what it is worth: most if it is light, slow or oblique, and rare in its class."""
        if found.code in self._codes:
            return 0
        self._codes.add(found.code)
        self._finds[name := _class_of(found)] += 1
        if found.population <= HEAVIEST_PARENT:
            if name not in self.members:
                self.classes[found.kind].append(name)
            members = self.members.setdefault(name, [])
            insort(members, found, key=lambda one: one.population)
            del members[_PARENTS_PER_CLASS:]
        worth = float(self._finds[name] ** -0.5)
        if found.kind != GLIDER:
            return worth**2 * (20 if any(map(is_slow, found.emits)) else 5)
        if is_slow(found) and found.population <= _HEAVIEST_BAIT:
            self.slow_gliders.append(found)
        spare = FEW_COUNTS - _count_of_counts(found)
        if spare >= 0 and found.population <= HEAVIEST_PARENT and (found.rule_min, name) not in self._simple_classes:
            self._simple_classes.add((found.rule_min, name))
            self.simplest += [found] * 3 ** min(spare, 1)
            worth += 1
        oblique = len({abs(step) for step in found.displacement} - {0}) > 1
        return worth * (20 / found.population) ** 2 * (1 if is_slow(found) else 0.3) * (2 if oblique else 1)
