"""Which of the article's rules have a glider of period 2, 3 or 4 within a box, and which provably have none.

`python -m benchmarks.studies.glider_map FOLDER [--minutes M] [--map PERIOD,BOX,SYMMETRY] [--soups FILE] [--picture F]`

The symmetry is none, for gliders of any shape and velocity; or square, about a line of flight along z. The solver
chooses the rule. Each find settles every rule that it flies in, and the solver is asked again about the rest. It runs
on one core, for up to M minutes of processor time a map. FOLDER keeps each map's result, so that only missing ones are
worked out. FILE is the catalogue of a hunt to compare with.
"""

import argparse
import json
import time
from collections import Counter, deque
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from pysat.solvers import Cadical195

import pondlife
from pondlife.core.cells.forms import CellList
from pondlife.core.cells.symmetry import grid_symmetries, turn_point
from pondlife.discovery.strategies.rule_space import RuleSpace
from pondlife.discovery.strategies.solving.encoding.encoding import Encoding
from pondlife.discovery.strategies.solving.question import Question, read_box
from pondlife.discovery.strategies.solving.solutions import confirm
from pondlife.discovery.strategies.solving.solver_main import split_clauses
from pondlife.discovery.strategies.solving.symmetries import keeps_box
from pondlife.rules import Rule, parse_rule
from tests.reference.objects import is_confirmed

MAPS = ("2,4x4x3,none", "2,7x7x5,square", "3,6x6x5,square", "4,5x5x4,square")
SPACE = RuleSpace()
MASKS = np.array([(rule.birth, rule.survival) for rule in SPACE])
CONFLICTS = 10_000
COLOURS = {"both": (255, 216, 110), "solver": (235, 90, 80), "none": (38, 48, 66), "unknown": (150, 150, 150)}


def between(low, high):
    """A mask over the article's rules."""
    return ((MASKS & (low.birth, low.survival) == (low.birth, low.survival)).all(axis=1)) & (
        MASKS & ~np.array((high.birth, high.survival)) == 0
    ).all(axis=1)


def span_of(glider):
    return parse_rule(glider["rule_min"], 3), parse_rule(glider["rule_max"], 3)


def questions(box, period, symmetry):
    """For every move up to the speed of light, but those that are another one in the box turned."""
    if symmetry == "square":  # about cells, or between them
        sizes = [(box[0] - narrower, box[1] - narrower, box[2]) for narrower in (1, 0)]
        moves = [(0, 0, step) for step in range(1, period + 1)]
    else:
        turns, steps = [turn for turn in grid_symmetries(3) if keeps_box(turn, box)], range(period + 1)
        distinct = {max(turn_point(move, turn) for turn in turns) for move in product(steps, repeat=3)}
        sizes, moves = [box], sorted(distinct, key=lambda move: (sum(move), move))[1:]
    for size, move in product(sizes, moves):
        yield Question.read({"birth": "5-9", "box": size, "period": period, "move": move, "symmetry": symmetry})


class Asker:
    """One question, in all of the rules at once."""

    def __init__(self, question):
        self.encoding = Encoding(question)
        self.solver, self.blocked = Cadical195(split_clauses(self.encoding.formula.clauses)), 0

    def ask(self, low, high, gliders):
        """A glider in a rule of this span that has none yet; False if there is none; None if that is too hard."""
        encoding = self.encoding
        for glider in gliders[self.blocked :]:
            self.solver.add_clause(encoding.rule.outside(*span_of(glider)))
        self.blocked = len(gliders)
        self.solver.conf_budget(CONFLICTS)
        if not (outcome := self.solver.solve_limited([-literal for literal in encoding.rule.outside(low, high)])):
            return outcome
        cells = encoding.cells(true := set(self.solver.get_model()))
        _, (glider, *others) = confirm(encoding.sites, rule := encoding.rule.chosen(true.__contains__), cells)
        assert is_confirmed(glider)
        # Gliders side by side have the symmetry only together, and may do so in fewer rules than each flies in.
        low, high = glider.tracer.rule_range(CellList.alive(cells), glider.period)
        assert rule.lies_between(parse_rule(low, 3), parse_rule(high, 3))
        facts = {name: getattr(glider, name) for name in ("code", "population", "speed")}
        return facts | {"rule_min": low, "rule_max": high, "objects": 1 + len(others), "cells": cells.tolist()}


def halves(low, high):
    """By the lowest count that is still open, births first. A single rule stays as it is."""
    birth, survival = high.birth & ~low.birth, high.survival & ~low.survival
    birth, survival = birth & -birth, 0 if birth else survival & -survival
    with_it = Rule(3, low.birth | birth, low.survival | survival)
    return list(dict.fromkeys([(with_it, high), (low, Rule(3, high.birth & ~birth, high.survival & ~survival))]))


def survey(box, period, symmetry, seconds):
    """Breadth first, so that what is easy to find spares the hard proofs of other moves."""
    began, gliders, covered = time.process_time(), [], np.zeros(len(SPACE), bool)
    whole = Rule(3, 0, 0), Rule(3, SPACE.birth, SPACE.survival)
    waiting = deque((Asker(question), *whole) for question in questions(box, period, symmetry))
    while waiting and time.process_time() - began < seconds:
        asker, low, high = case = waiting.popleft()
        if covered[between(low, high)].all():
            continue
        if glider := asker.ask(low, high, gliders):
            gliders.append(glider)
            covered |= between(*span_of(glider))
            waiting.appendleft(case)
        elif glider is None:
            waiting.extend((asker, *half) for half in halves(low, high))
    unknown = np.zeros(len(SPACE), bool)
    for _, low, high in waiting:
        unknown |= between(low, high) & ~covered
    spent = round(time.process_time() - began)
    return {"box": box, "seconds": spent, "gliders": gliders, "unknown": np.flatnonzero(unknown).tolist()}


def flown(gliders):
    return np.any([np.zeros(len(SPACE), bool), *(between(*span_of(glider)) for glider in gliders)], axis=0)


def report(period, symmetry, result, soups):
    """Prints one map's figures, and returns what each rule has come to."""
    gliders, found = result["gliders"], flown(result["gliders"])
    verdicts = np.where(found, "both", "none").astype(object)
    verdicts[result["unknown"]] = "unknown"
    counts, distinct = Counter(verdicts), {glider["code"]: glider for glider in gliders}.values()
    print(f"Period {period} within {result['box']}, symmetry {symmetry}, in {result['seconds']} s:")
    print(f"    {counts['both']:,} rules have a glider, {counts['none']:,} have none, {counts['unknown']:,} unknown")
    print(
        f"    {len(distinct):,} gliders show it:", dict(Counter(glider["speed"] for glider in distinct).most_common())
    )
    if soups:
        hunted = soups.gliders(period=period)
        by_soups = flown([vars(entry) for entry in hunted])
        missed = [glider for glider in distinct if glider["code"] not in soups]
        verdicts[found & ~by_soups] = "solver"
        print(f"    Soups missed {len(missed):,} of those gliders, and {(found & ~by_soups).sum():,} of those rules")
        print(f"    They have other gliders of this period in {(by_soups & (verdicts == 'none')).sum():,} with none")
        fitting = flown([vars(entry) for entry in hunted if fits(entry, result["box"], symmetry)])
        assert not (fitting & (verdicts == "none")).any(), "a glider from a soup contradicts a proof"
        print(f"    No proof is contradicted by their gliders that fit the box, which fly in {fitting.sum():,} rules")
        for glider in sorted(missed, key=lambda each: each["population"])[:3]:
            print("    Missed:", *(glider[name] for name in glider if name != "cells"))
    return verdicts


def fits(glider, box, symmetry):
    """Whether it is among those asked about."""
    axes = np.argsort(np.abs(glider.displacement))
    phases = [phase[:, axes] for phase in glider.phases()]
    phases += [phase + np.array(glider.displacement)[axes] for phase in phases]
    spans = [np.ptp(np.concatenate(phases[start : start + glider.period]), axis=0) for start in range(glider.period)]
    if symmetry != "square":
        return any((np.sort(span) < sorted(box)).all() for span in spans)
    middle = (phases[0].min(axis=0) + phases[0].max(axis=0)) * (1, 1, 0)
    cells = {(x, y, z) for x, y, z in (2 * phases[0] - middle).tolist()}
    square = cells == {(-x, y, z) for x, y, z in cells} == {(y, x, z) for x, y, z in cells}
    return square and any((span < box).all() for span in spans)


def draw(maps, path):
    """A panel for each map, laid out as the lab's map: birth sets down, survival sets across."""
    (rows, columns), scale, gap = SPACE.shape, 6, 28
    picture = Image.new("RGB", (columns * scale + 2 * gap, len(maps) * (rows * scale + gap) + 2 * gap), (14, 18, 26))
    pen = ImageDraw.Draw(picture)
    for number, (title, verdicts) in enumerate(maps.items()):
        top = gap + number * (rows * scale + gap)
        pen.text((gap, top - 20), title, (220, 226, 236), font_size=14)
        for (row, column), verdict in np.ndenumerate(verdicts.reshape(rows, columns)):
            x, y = gap + column * scale, top + row * scale
            pen.rectangle((x, y, x + scale - 2, y + scale - 2), COLOURS[verdict])
    labels = "A glider", "A glider, but none from soups", "Proved to have none", "Unknown"
    x, y = gap, picture.height - gap - 8
    for (verdict, colour), label in zip(COLOURS.items(), labels, strict=True):
        if any(verdict in verdicts for verdicts in maps.values()):
            pen.rectangle((x, y + 3, x + 11, y + 14), colour)
            pen.text((x + 18, y), label, (220, 226, 236), font_size=14)
            x += 44 + pen.textlength(label, font_size=14)
    picture.save(path, lossless=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--map", action="append", help=f"may be repeated; default: {' '.join(MAPS)}")
    parser.add_argument("--soups", type=pondlife.Catalogue)
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    maps, codes = {}, set()
    for period, size, symmetry in (each.split(",") for each in options.map or MAPS):
        if not (path := options.folder / f"{period}-{size}-{symmetry}.json").exists():
            path.write_text(json.dumps(survey(read_box(size), int(period), symmetry, 60 * options.minutes)))
        title = f"Period {period}, within {size}, {'square symmetry' if symmetry == 'square' else 'any shape'}"
        maps[title] = report(int(period), symmetry, result := json.loads(path.read_text()), options.soups)
        codes.update(glider["code"] for glider in result["gliders"])
    verdicts = np.array(list(maps.values()))
    found = np.isin(verdicts, ("both", "solver")).any(axis=0)
    print(f"In all, {found.sum():,} rules have one of these, and {(verdicts == 'none').all(axis=0).sum():,} have none.")
    if options.soups:
        print(f"Soups missed {sum(code not in options.soups for code in codes):,} of {len(codes):,} distinct gliders.")
        missed = found & ~flown([vars(entry) for entry in options.soups.gliders()])
        print(f"In {missed.sum():,} of the former, no glider from the soups flies, of any period:")
        print(*(SPACE[index] for index in np.flatnonzero(missed)[:20]))
    if options.picture:
        draw(maps, options.picture)


if __name__ == "__main__":
    main()
