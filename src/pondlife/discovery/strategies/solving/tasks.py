"""Settles a question case by case, on any number of solvers.

A *case* is a string of 0s and 1s: the values of the first variables, which are those of the sites at the front. One
that a solver cannot settle within its budget is split into four. The cases that are still open and those that have no
further solution always make up the whole question.
"""

import threading
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from pondlife.discovery.strategies.plan import Task
from pondlife.discovery.strategies.results import Find, Origin, Proof, Results
from pondlife.discovery.strategies.solving.encoding.encoding import VERSION, Encoding, memory_needed
from pondlife.discovery.strategies.solving.question import Question
from pondlife.discovery.strategies.solving.solutions import Confirmed, Solution, confirm
from pondlife.discovery.strategies.solving.solvers import Reply, Solver, borrowed_solver
from pondlife.system.memory import memory_allowance
from pondlife.system.threads import delays_fork

_BRANCHES = ["".join(bits) for bits in product("10", repeat=2)]
# The budget grows with the cases that are open: splitting early fills the cores, and splitting late keeps cases few.
_FEWEST_CONFLICTS, _CONFLICTS_PER_OPEN_CASE, _MOST_CONFLICTS = 3000, 100, 20_000
_ALL_BUT_SETTLED = 0.9999
_SOLVER_BYTES = 64 << 20  # its interpreter, and what it learns


class _Shared:
    """What the threads of one process share of a job."""

    def __init__(self, question: Question) -> None:
        self.lock = threading.Lock()
        self.encoding: Encoding | None = None
        self.room = threading.Semaphore(max(1, memory_allowance() // (memory_needed(question, False) + _SOLVER_BYTES)))


_jobs: "WeakValueDictionary[str, _Shared]" = WeakValueDictionary()
_jobs_lock = delays_fork(threading.Lock())


@dataclass
class Attempt(Results):
    refuted: bool = False
    model: frozenset[int] | None = None  # the sites' variables that are true in it
    found: Confirmed | None = None


@dataclass(frozen=True)
class CaseTask:
    question: Question
    job: str  # solvers keep a job's exclusions, so no other may share them
    case: str
    conflicts: int
    most_cells: int | None
    exclusions: Sequence[frozenset[int]] = field(repr=False)

    def __call__(self) -> Attempt:
        with _jobs_lock:
            shared = _jobs.get(self.job) or _jobs.setdefault(self.job, _Shared(self.question))
        with shared.room, borrowed_solver(self.job) as solver:  # which starts while the clauses are made
            encoding, reply = self._ask(solver, shared)
        if not isinstance(reply, list):
            return Attempt(1, refuted=reply is False)
        true = set(reply)
        model = frozenset(true.intersection(encoding.sites.variables.tolist()))
        found = confirm(encoding.sites, encoding.rule.chosen(true.__contains__), encoding.cells(model))
        return Attempt(1, model=model, found=found)

    def _ask(self, solver: Solver, shared: _Shared) -> tuple[Encoding, Reply]:
        if afresh := solver.job != self.job:
            solver.job, solver.kept, solver.literals_sent, solver.exclusions_sent = self.job, shared, 0, 0
        with shared.lock:
            shared.encoding = encoding = shared.encoding or Encoding(self.question)
            bound = [] if self.most_cells is None else [encoding.at_most(self.most_cells)]
            clauses = encoding.formula.clauses[solver.literals_sent :]
        solver.literals_sent += len(clauses)
        for model in self.exclusions[solver.exclusions_sent :]:
            clauses += array("i", [*encoding.other_than(model), 0])
            solver.exclusions_sent += 1
        return encoding, solver.solve(clauses, bound + encoding.case(self.case), self.conflicts, afresh=afresh)


class Cases:
    """The work on a question, from where `proof` left it. It wants `wanted` solutions: any, or the lightest."""

    def __init__(self, question: Question, wanted: int, lightest: bool, proof: Proof | None) -> None:
        self._question, self._wanted, self._lightest, self._job = question, wanted, lightest, uuid4().hex
        state = proof.state if proof else {}
        self._solutions = {it.key: it for it in map(Solution.restore, state.get("solutions", ()))}
        self._waiting: list[str] = list(state["open"]) if state.get("encoding") == VERSION else [""]
        self._open = set(self._waiting)
        self._exclusions: list[frozenset[int]] = []

    def __iter__(self) -> Iterator[Task | None]:
        while not self._is_finished:
            if not self._waiting:
                yield None
                continue
            conflicts = min(_FEWEST_CONFLICTS + _CONFLICTS_PER_OPEN_CASE * len(self._open), _MOST_CONFLICTS)
            most_cells = self._best()[-1].population - 1 if len(self._solutions) >= self._wanted else None
            case = self._waiting.pop()
            yield CaseTask(self._question, self._job, case, conflicts, most_cells, tuple(self._exclusions))

    @property
    def _is_finished(self) -> bool:
        return not self._open or (len(self._solutions) >= self._wanted and not self._lightest)

    def _best(self) -> list[Solution]:
        return sorted(self._solutions.values(), key=lambda each: each.population)[: self._wanted]

    def learn(self, task: CaseTask, results: Any) -> None:
        """Also adds to `results` the finds that are new, and the proof as it now stands."""
        if results.model is not None:
            self._exclusions.append(results.model)
            self._waiting.append(task.case)
            if results.found and not self._is_finished:
                self._keep(results.found, results)
        else:
            parts = [] if results.refuted else [task.case + bits for bits in _BRANCHES]
            self._open.remove(task.case)
            self._open.update(parts)
            self._waiting += parts
        share = min(1 - sum(0.5 ** len(case) for case in self._open), _ALL_BUT_SETTLED)
        state = {"solutions": list(map(vars, self._best())), "open": sorted(self._open, key=len), "encoding": VERSION}
        results.proof = Proof(1 if self._is_finished else share, state)

    def _keep(self, found: Confirmed, results: Results) -> None:
        solution, objects = found
        known = self._solutions.get(solution.key)
        if known is None or solution.population < known.population:
            self._solutions[solution.key] = solution
            question = self._question
            details = {"box": question.box, "period": question.period, "move": question.move}
            for identity in objects:
                results.sight(Find(identity, Origin(0, details | {"symmetry": question.symmetry}, identity.cells)), 1)


class Implied:
    """The work on a question that a wider one has already answered with "none"."""

    def __iter__(self) -> Iterator[Task]:
        yield partial(Results, 1, proof=Proof(1, {"solutions": [], "open": [], "encoding": VERSION}))

    def learn(self, task: Task, results: Results) -> None:
        pass
