"""Chooses the deep plan's next piece of work, steering effort toward rules and gliders that keep giving new ones."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from random import Random

from pondlife.discovery.objects.identity import Identity
from pondlife.discovery.strategies.deep.tasks import HuntTask
from pondlife.discovery.strategies.results import Results
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.rules import Rule, parse_rule
from pondlife.rules.rule import counts_of

_SHARE_FOR_ANY_RULE = 0.3
_SHARE_FOR_GOOD_RULES = 0.3  # the rest varies gliders
_RIVALS = 6  # each choice is the best of this many drawn at random, so it costs the same however much is known
HEAVIEST_PARENT = 64
_PARENTS_PER_FAMILY = 40

Velocity = tuple[Fraction, ...]


def _velocity(glider: Identity) -> Velocity:
    return tuple(sorted(Fraction(abs(step), glider.period) for step in glider.displacement))


def _fewest_births(rule: Rule) -> int:
    return (rule.birth & -rule.birth).bit_length()


class Steering:
    """Light-speed ships come in endless variety, so a find is worth most if light and of a rare velocity."""

    def __init__(self, rules: RuleSpace, seed: str, known: Iterable[Identity]) -> None:
        self._rules, self._random = rules, Random(seed)
        self._codes: set[str] = set()
        self._good_rules: list[Rule] = []
        self._families: dict[Velocity, dict[int, list[Identity]]] = {}  # the lightest parents, by velocity and period
        self._finds: Counter[Velocity] = Counter()
        self._tasks: Counter[object] = Counter()  # spent on each good rule, lowest birth count, velocity and parent
        self._rewards: defaultdict[object, float] = defaultdict(float)
        for glider in known:
            self._admit(glider)

    def __iter__(self) -> Iterator[HuntTask]:
        return iter(self._next_task, None)

    def _next_task(self) -> HuntTask:
        random = self._random
        share, seed = random.random(), random.getrandbits(61)
        if share < _SHARE_FOR_ANY_RULE or not self._families:
            rules = [self._rules[random.randrange(len(self._rules))] for _ in range(random.randint(1, _RIVALS))]
            return HuntTask(max(rules, key=self._first_impression), seed)
        if share < _SHARE_FOR_ANY_RULE + _SHARE_FOR_GOOD_RULES:
            rule = max(random.choices(self._good_rules, k=_RIVALS), key=self._promise)
            return HuntTask(self._neighbour(rule) if random.random() < 0.3 else rule, seed)
        families = self._families[max(random.choices(list(self._families), k=3), key=self._promise)]
        family = random.choice(list(families.values()))
        # Light gliders first: heavy ones mostly beget still heavier ones with the same engine.
        parent = max(random.choices(family, k=_RIVALS), key=lambda one: self._promise(one.code) / one.population**2)
        rule = self._rule_for(parent)
        mates = [random.choice(others) for others in random.choices(list(families.values()), k=_RIVALS)]
        return HuntTask(rule, seed, (parent, *[mate for mate in mates if _flies_in(mate, rule)][:2]))

    def learn(self, task: HuntTask, results: Results) -> None:
        reward = sum(self._admit(find.identity) for find in results.finds.values())
        if results.finds:
            self._note_good_rule(task.rule)
        arms: list[object] = [_fewest_births(task.rule), *[task.rule] * (task.rule in self._rewards)]
        for arm in [task.parents[0].code, _velocity(task.parents[0])] if task.parents else arms:
            self._tasks[arm] += 1
            self._rewards[arm] += reward

    def _note_good_rule(self, rule: Rule) -> None:
        if rule not in self._rewards:
            self._rewards[rule] = 0
            self._good_rules.append(rule)

    def _admit(self, glider: Identity) -> float:
        """Take in a find, and say what it is worth."""
        if glider.population > HEAVIEST_PARENT or glider.code in self._codes:
            return 0
        self._codes.add(glider.code)
        rule, velocity = parse_rule(glider.rule, 3), _velocity(glider)
        if rule not in self._rules:
            return 0
        for home in (rule, parse_rule(glider.rule_min, 3)):
            if home in self._rules:
                self._note_good_rule(home)
        family = self._families.setdefault(velocity, {}).setdefault(glider.period, [])
        insort(family, glider, key=lambda one: one.population)
        del family[_PARENTS_PER_FAMILY:]
        self._finds[velocity] += 1
        return float((20 / glider.population) ** 2 / self._finds[velocity] ** 0.5)

    def _promise(self, arm: object) -> float:
        return (self._rewards.get(arm, 0) + 0.5) / (self._tasks[arm] + 1)

    def _first_impression(self, rule: Rule) -> float:
        """The lowest birth count says most about a rule, and with fewer counts its soups explode less."""
        return float(
            self._promise(_fewest_births(rule)) ** 0.5 / 2 ** (rule.birth.bit_count() + rule.survival.bit_count())
        )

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
