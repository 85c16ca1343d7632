"""Summaries of a catalogue: what a search has come to, and what each rule has."""

import json
import math
import re
import sqlite3
from dataclasses import replace
from typing import Any

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.discovery.catalogue.entries import Report, RuleEntry, StageReport
from pondlife.discovery.catalogue.ledger import stored_proof
from pondlife.discovery.catalogue.names import SOUP_PREFIX, TRIAL_PREFIX, object_name
from pondlife.discovery.catalogue.queries import Selection
from pondlife.discovery.catalogue.storage.database import search_number
from pondlife.discovery.catalogue.storage.ranges import rule_condition
from pondlife.discovery.objects.identity import GLIDER
from pondlife.discovery.strategies.declaration import Verdict
from pondlife.discovery.strategies.plan import Plan
from pondlife.discovery.strategies.registry import all_verdicts

_TWO_STATES = re.compile(r"B[\d,]*/S[\d,]*[A-Z]?")


def map_verdicts() -> dict[str, Verdict]:
    """All that a rule can come to, from the least promising."""
    return all_verdicts() | {GLIDER: Verdict(GLIDER, "Glider", (255, 216, 110))}


def report(database: sqlite3.Connection, plan: Plan, rules: Any) -> Report:
    search = search_number(database, plan.key)

    def of(chosen: Any, seconds: dict[int, float] | None = None) -> Report:
        scope = f"search = {search:d} AND {rule_condition(chosen)}"
        stages = [
            _stage(database, plan, f"{scope} AND stage = {stage}", None if seconds is None else seconds.get(stage, 0.0))
            for stage in range(1, plan.stages + 1)
        ]
        return Report(plan, stages, Selection(scope=scope).entries(database, "sightings"))

    seconds = dict(map(tuple, database.execute("SELECT stage, seconds FROM stages WHERE search = ?", [search])))
    whole = of(rules, seconds if rules is None else None)
    if not plan.is_survey:
        return replace(whole, conclusion=plan.conclusion(stored_proof(database, search)))
    query = f"SELECT DISTINCT rule FROM tallies WHERE search = ? AND {rule_condition(rules)} ORDER BY 1"
    tried = [row[0] for row in database.execute(query, [search]).fetchall()]
    return replace(whole, rules={rule: whole if len(tried) == 1 else of(rule) for rule in tried})


def _stage(database: sqlite3.Connection, plan: Plan, condition: str, seconds: float | None) -> StageReport:
    sums = "sum(trials), sum(generations), sum(population), sum(squares)"
    rows = database.execute(f"SELECT verdict, {sums} FROM tallies WHERE {condition} GROUP BY 1").fetchall()
    trials, generations, population, squares = (sum(row[column] for row in rows) for column in range(1, 5))
    met = {row[0]: row[1] for row in rows}
    counts = {verdict: met.get(verdict, 0) for verdict in plan.verdicts}
    if not plan.is_survey or not trials:
        return StageReport(trials, generations, counts, seconds)
    mean = population / trials
    return StageReport(trials, generations, counts, seconds, mean, math.sqrt(max(0, squares / trials - mean**2)))


def rule_map(database: sqlite3.Connection) -> list[RuleEntry]:
    """Of the two-state rules of 3D Life, which are those that a map can place."""
    verdicts, life3d = all_verdicts(), PLAIN_AUTOMATA[3]
    plans = database.execute("SELECT id, plan FROM searches")
    searches = ", ".join(str(number) for number, key in plans if json.loads(key).get("automaton", life3d) == life3d)
    promise = " ".join(f"WHEN '{verdict}' THEN {rank}" for rank, verdict in enumerate(verdicts))
    of_gliders = f"+code IN (SELECT code FROM objects WHERE kind = '{GLIDER}' AND automaton = '{life3d}')"
    # In SQLite, the bare columns beside one max() or min() come from the row that has it.
    tried = f"SELECT rule, verdict, sum(trials), seed, max(CASE verdict {promise} ELSE -1 END) FROM tallies "
    tried += f"WHERE +search IN ({searches}) GROUP BY 1"
    seen = f"SELECT rule, count(DISTINCT code), min(code) FROM sightings WHERE {of_gliders} GROUP BY 1"
    # An origin at generation 0 is the bare object.
    soups = f"SELECT rule, min(code), generation FROM origins WHERE generation > 0 AND {of_gliders} GROUP BY 1"
    outcomes = {
        rule: (verdict, trials, TRIAL_PREFIX + seed if verdict in verdicts and verdicts[verdict].replayable else "")
        for rule, verdict, trials, seed, _ in database.execute(tried)
    }
    examples = {rule: (SOUP_PREFIX + object_name(code, rule), at) for rule, code, at in database.execute(soups)}
    gliders = {rule: (count, code) for rule, count, code in database.execute(seen)}
    entries = []
    for rule in sorted(filter(_TWO_STATES.fullmatch, {*outcomes, *gliders})):
        verdict, trials, soup = outcomes.get(rule, ("", 0, ""))
        if rule in gliders:
            count, code = gliders[rule]
            entries.append(RuleEntry(rule, GLIDER, count, trials, *examples.get(rule) or (object_name(code, rule), 0)))
        else:
            entries.append(RuleEntry(rule, verdict, 0, trials, soup))
    return entries


def glider_rules(database: sqlite3.Connection, automaton: str) -> list[str]:
    """Only trials that are random soups have a density. Those that explode or die add few generations."""
    gliders = f"SELECT code FROM objects WHERE kind = '{GLIDER}' AND automaton = ?"
    fruitful = f"SELECT search, rule FROM sightings WHERE +code IN ({gliders})"
    query = f"SELECT rule FROM tallies WHERE density > 0 AND (+search, +rule) IN ({fruitful}) GROUP BY 1"
    return [row[0] for row in database.execute(f"{query} ORDER BY sum(generations) DESC, 1", [automaton])]
