"""Chooses the deep plan's next piece of work, steering effort toward rules and gliders that keep giving new ones."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from pondlife.automata.rules import Rule, parse_rule
from pondlife.automata.rules.rule import counts_of
from pondlife.discovery.hunting import HuntTask
from pondlife.discovery.identity import GLIDER, Identity
from pondlife.discovery.plans import RuleSpace
from pondlife.discovery.results import Results
from pondlife.discovery.sowing import LARGEST_PARENT

_SHARE_FOR_ANY_RULE = 0.2
_SHARE_FOR_GOOD_RULES = 0.3  # the rest varies gliders
_RIVALS = 6  # each choice is the best of this many drawn at random, so it costs the same however much is known

Velocity = tuple[Fraction, ...]


def _velocity(glider: Identity) -> Velocity:
    return tuple(sorted(Fraction(abs(step), glider.period) for step in glider.displacement))


class Steering:
    def __init__(self, rules: RuleSpace, seed: str, known: Iterable[Identity]) -> None:
        self._rules, self._random = rules, Random(seed)
        self._codes: set[str] = set()
        self._good_rules: list[Rule] = []
        self._families: dict[tuple[int, Velocity], list[Identity]] = {}  # parents, by period and velocity
        self._family_names: list[tuple[int, Velocity]] = []
        self._tasks: Counter[object] = Counter()  # spent on each rule, family and glider
        self._rewards: defaultdict[object, float] = defaultdict(float)
        for glider in known:
            self._admit(glider)

    def next_task(self) -> HuntTask:
        random = self._random
        share, seed = random.random(), random.getrandbits(61)
        if share < _SHARE_FOR_ANY_RULE or not self._families:
            return HuntTask(self._rules[random.randrange(len(self._rules))], seed)
        if share < _SHARE_FOR_ANY_RULE + _SHARE_FOR_GOOD_RULES:
            rule = max(random.choices(self._good_rules, k=_RIVALS), key=self._promise)
            return HuntTask(self._neighbour(rule) if random.random() < 0.3 else rule, seed)
        name = max(random.choices(self._family_names, k=2), key=self._promise)
        family = self._families[name]
        # Light gliders first: heavy ones mostly beget still heavier ones with the same engine.
        parent = max(random.choices(family, k=_RIVALS), key=lambda one: self._promise(one.code) / one.population**2)
        rule = self._rule_for(parent)
        mates = [mate for mate in random.choices(family, k=_RIVALS) if mate is not parent and _flies_in(mate, rule)]
        return HuntTask(rule, seed, (parent, *mates[:2]))

    def learn(self, task: HuntTask, results: Results) -> None:
        reward = sum(self._admit(find.identity) for find in results.finds.values())
        arms: Sequence[object] = [task.rule]
        if task.parents:
            arms = [task.parents[0].code, (task.parents[0].period, _velocity(task.parents[0]))]
        elif results.finds and task.rule not in self._rewards:
            self._good_rules.append(task.rule)
        for arm in arms if task.parents or results.finds or task.rule in self._rewards else ():
            self._tasks[arm] += 1
            self._rewards[arm] += reward

    def _admit(self, glider: Identity) -> float:
        """Take in a find, and say what it is worth: nothing if known, and most if light and of a rare family."""
        if glider.kind != GLIDER or glider.code in self._codes:
            return 0
        self._codes.add(glider.code)
        rule = parse_rule(glider.rule, 3)
        if glider.population > LARGEST_PARENT // 2 or rule not in self._rules:
            return 0
        if rule not in self._rewards:
            self._rewards[rule] = 0
            self._good_rules.append(rule)
        name = glider.period, _velocity(glider)
        if name not in self._families:
            self._family_names.append(name)
        family = self._families.setdefault(name, [])
        family.append(glider)
        return float(30 / glider.population / len(family) ** 0.3)

    def _promise(self, arm: object) -> float:
        return (self._rewards.get(arm, 0) + 0.5) / (self._tasks[arm] + 1)

    def _neighbour(self, rule: Rule) -> Rule:
        """`rule` with one count of the ranges switched, if that is a rule of the search."""
        changes = [replace(rule, birth=rule.birth ^ 1 << count) for count in counts_of(self._rules.birth)]
        changes += [replace(rule, survival=rule.survival ^ 1 << count) for count in counts_of(self._rules.survival)]
        return self._random.choice([other for other in changes if other in self._rules] or [rule])

    def _rule_for(self, glider: Identity) -> Rule:
        """A few random moves from the glider's rule, through rules in which it flies, and at times one beyond."""
        rule = parse_rule(glider.rule, 3)
        for _ in range(self._random.randrange(12)):
            other = self._neighbour(rule)
            rule = other if _flies_in(glider, other) else rule
        return self._neighbour(rule) if self._random.random() < 0.15 else rule


def _flies_in(glider: Identity, rule: Rule) -> bool:
    return rule.lies_between(parse_rule(glider.rule_min, 3), parse_rule(glider.rule_max, 3))
