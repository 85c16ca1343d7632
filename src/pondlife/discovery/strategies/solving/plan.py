"""A question as a plan that the runner drives, and the answer that its proof amounts to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from pondlife.core.space import Point, times
from pondlife.discovery.strategies.plan import Conclusion, Plan, Records, Work
from pondlife.discovery.strategies.results import Proof
from pondlife.discovery.strategies.solving import SOLVING
from pondlife.discovery.strategies.solving.encoding.encoding import memory_needed
from pondlife.discovery.strategies.solving.question import Question
from pondlife.discovery.strategies.solving.solutions import Solution
from pondlife.discovery.strategies.solving.tasks import Cases, Implied
from pondlife.discovery.tabular.listing import Listing
from pondlife.discovery.tabular.table import Table, Tabular
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.memory import reserving
from pondlife.system.numbers import whole_number
from pondlife.system.words import counted, listed

if TYPE_CHECKING:
    from pondlife.discovery.objects.identity import Identity

FOUND, NONE, UNKNOWN = "found", "none", "unknown"
_MOST_SOLUTIONS = 10_000
_SWITCH = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


@dataclass(frozen=True, repr=False)
class Answer(Conclusion, Tabular):
    """`cells`, `rule`, `code`, `population`, `share` and `identity` are those of the first solution, or None."""

    question: Question
    solutions: tuple[Solution, ...]  # the lightest first
    settled: float  # the share of its cases that are ruled out; 1 once nothing more is asked
    exhaustive: bool  # whether it is proved that there is no other solution or, if that was asked, no lighter one

    @property
    def cells(self) -> list[Point] | None:
        return list(self.solutions[0].cells) if self.solutions else None

    @property
    def rule(self) -> str | None:
        return self.solutions[0].rule if self.solutions else None

    @property
    def code(self) -> str | None:
        return self.solutions[0].code if self.solutions else None

    @property
    def population(self) -> int | None:
        return self.solutions[0].population if self.solutions else None

    @property
    def share(self) -> str | None:
        return self.solutions[0].share if self.solutions else None

    @property
    def identity(self) -> "Identity | None":
        return self.solutions[0].identity if self.solutions else None

    def listing(self, limit: int | None) -> Listing:
        return Table(self.solutions).listing(limit)._replace(caption=self.sentence)

    def __repr__(self) -> str:
        return f"<{self.answer}: {self.sentence}>"

    def to_dict(self) -> dict[str, Any]:
        names = ("cells", "rule", "code", "codes", "population", "summary", "share")
        solutions = [{name: getattr(each, name) for name in names} for each in self.solutions]
        facts = {"settled": self.settled, "exhaustive": self.exhaustive, "question": self.question.key_fields()}
        return super().to_dict() | (solutions[0] if solutions else {}) | {"solutions": solutions} | facts


@dataclass(frozen=True, kw_only=True)
class SolvingPlan(Plan):
    strategy = SOLVING

    question: Question
    solutions: int = 1
    lightest: bool = False

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> Self:
        question = Question.read(options)
        if (lightest := _SWITCH.get(str(options.get("lightest", False)).strip().lower())) is None:
            raise PondlifeError(f"lightest is yes or no, not {quote(options['lightest'])}.")
        solutions = whole_number("solutions", options.get("solutions", 1), 1, _MOST_SOLUTIONS)
        what = f"A box of {times(question.box)} over {counted(question.period, 'generation')}"
        with reserving(memory_needed(question, lightest), what):
            return cls(question=question, solutions=solutions, lightest=lightest)

    @classmethod
    def restore(cls, fields: Mapping[str, Any]) -> Self:
        question = Question.restore(fields["question"])
        return cls(question=question, solutions=fields["solutions"], lightest=fields["lightest"])

    def key_fields(self) -> dict[str, Any]:
        return {"question": self.question.key_fields(), "solutions": self.solutions, "lightest": self.lightest}

    def work(self, stage: int, done: int, records: Records, device: str) -> Work:
        for fields, proof in records.finished_proofs(self.name):
            if not proof.state["solutions"] and Question.restore(fields["question"]).includes(self.question):
                return Implied()
        return Cases(self.question, self.solutions, self.lightest, records.proof())

    @property
    def sought(self) -> tuple[str, ...]:
        return (self.question.kind,)

    def conclusion(self, proof: Proof | None) -> Answer:
        settled, state = proof or Proof(0, {"solutions": [], "open": [""]})
        solutions, exhaustive = tuple(map(Solution.restore, state["solutions"])), not state["open"]
        answer = FOUND if solutions else NONE if exhaustive else UNKNOWN
        ruled = not self.question.rules.is_single
        examples = tuple((each.summary + f", in {each.rule}" * ruled, each.share) for each in solutions)
        sentence = self._sentence(len(solutions), exhaustive, settled)
        return Answer(answer, sentence, examples, self.question, solutions, settled, exhaustive)

    def _sentence(self, found: int, exhaustive: bool, settled: float) -> str:
        noun, terms = self.question.noun, self.question.terms
        if not found and exhaustive:
            beyond = ["a larger box", "another period", "less symmetry"][: 2 + bool(self.question.symmetry)]
            return f"There is no {noun} {terms}. That is a proof, and says nothing of {listed(beyond, 'or')}."
        if not found:
            progress = f"{int(100 * settled)}% of the cases are ruled out, and asking again goes on from there"
            return f"It is not known whether there is {self._sought}: {progress}."
        sentence = f"There is {self._sought}." if found == 1 else f"There are {counted(found, noun)} {terms}."
        if exhaustive:
            proved = "there is no other" if found < self.solutions else "no other is lighter"
            return f"{sentence} It is proved that {proved}."
        more = "a lighter one" if found == self.solutions else "more"
        return sentence if settled == 1 else f"{sentence} There may be {more}: asking again goes on from here."

    @property
    def _sought(self) -> str:
        noun = self.question.noun
        return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun} {self.question.terms}"

    def __str__(self) -> str:
        return f"search for {self._sought}"
