"""A proof is only as good as the clauses, so these list every model and compare that with trying every pattern."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from pysat.solvers import Cadical195

import pondlife
from pondlife import PondlifeError
from pondlife.discovery.strategies.solving.encoding.encoding import VERSION, Encoding, memory_needed
from pondlife.discovery.strategies.solving.question import Question
from pondlife.discovery.strategies.solving.solver_main import split_clauses
from pondlife.discovery.strategies.solving.symmetries import _FORMS, keeps_box
from pondlife.rules import Rule, read_rule
from pondlife.rules.rule import NEIGHBOURHOODS, mask_of
from tests.reference import solving as brute
from tests.reference.families import map_spelling

LONGEST_PERIOD, MOST_SETS, MOST_SOLUTIONS = 6, 12, 150
GLIDER_RULES = {2: ("B3/S23", "B3678/S0235678"), 3: ("B6/S5,7", "B6,7,9/S5,6,7,8,9,10")}


def models(question):
    """The generations of each."""
    encoding = Encoding(question)
    with Cadical195(split_clauses(encoding.formula.clauses)) as solver:
        while solver.solve():
            true = set(solver.get_model())
            yield tuple(
                map(brute.cells_of, np.isin(encoding.sites.literals, list(true - {1})).reshape(encoding.sites.shape))
            )
            solver.add_clause(encoding.other_than(true) or [-1])


def shape(phases):
    corner = np.negative(min(phases[0]))
    return tuple(brute.moved(phase, corner) for phase in phases)


def variants(phases, question):
    """The same object in each phase and each orientation that has this move."""
    lap = [*phases, *(brute.moved(phase, question.move) for phase in phases)]
    for turn in question.rules.hull[1].symmetries:
        if keeps_box(turn, question.box) and tuple(np.array(question.move) @ turn) == question.move:
            turned = [frozenset(map(tuple, (np.array(list(phase)) @ turn).tolist())) for phase in lap]
            yield from (shape(turned[at : at + len(phases)]) for at in range(0, len(phases), question.rules.cycle))


def compare(question, expected):
    """Every model is a solution, and every solution is a model but for how it lies."""
    found = set(models(question))
    assert found <= expected, question
    if question.is_pinned:
        assert found == expected, question
    else:
        assert set(map(shape, expected)) <= {each for phases in found for each in variants(phases, question)}, question


def random_rules(random, dimensions, kind):
    """As typed, and listed. Few births keep patterns small enough to repeat."""
    letter = random.choice(list(NEIGHBOURHOODS[dimensions])) if random.random() < 0.4 else ""
    size = len(NEIGHBOURHOODS[dimensions][letter].offsets)
    low = random.choice([2, 2, 3] if size < 10 else [3, 4, 4, 4])
    birth = mask_of([low, *(count for count in range(low, size + 1) if random.random() < 0.3)])
    rule = Rule(dimensions, birth, mask_of(count for count in range(size + 1) if random.random() < 0.35), letter)
    if kind == "B0":  # whose even steps are like those of such a rule, or all of them if it survives crowding
        every = (2 << size) - 1
        if random.random() < 0.7:
            rule = replace(rule, birth=every ^ rule.birth, survival=(every >> 1) & ~rule.survival)
        else:
            flipped = [every ^ int(f"{mask:0{size + 1}b}"[::-1], 2) for mask in (rule.survival & ~1, rule.birth)]
            rule = replace(rule, birth=flipped[0], survival=flipped[1])
    elif kind == "lookup" and random.random() < 0.5:
        rule = read_rule(map_spelling([bits.bit_count() > 1 and random.random() < 0.3 for bits in range(512)]), 2)
    elif kind == "lookup":
        twos, threes = ("".join(random.sample(letters, 3)) for letters in ("aceikn", "aceijknqry"))
        rule = read_rule(f"B2{twos}3{threes}/S1{random.choice('ce')}2{twos[:2]}3-{threes}", 2)
    return relatives(random, rule) if kind == "range" else (str(rule), [rule])


def relatives(random, rule):
    """A range or a list of rules that differ from this in a count or two."""
    birth, survival = (1 << random.randint(least, min(len(rule.offsets), 6)) for least in (1, 0))
    births, survivals = (rule.birth & ~birth, rule.birth | birth), (rule.survival & ~survival, rule.survival | survival)
    rules = [replace(rule, birth=b, survival=s) for b, s in product(births, survivals)]
    return (f"{rules[0]} to {rules[3]}", rules) if random.random() < 0.5 else (rules[1:3], rules[1:3])


def random_setting(random, dimensions, kind):
    """A rule, a box and a symmetry that leave few enough patterns to try."""
    typed, rules = random_rules(random, dimensions, kind)
    while True:
        names = random.sample(list(_FORMS[dimensions]), random.choice([0, 0, 0, 1, 1, 2]))
        forms = [_FORMS[dimensions][name] for name in names]
        box = tuple(random.randint(2, 6 if dimensions == 2 else 4) for _ in range(dimensions))
        turns = [turn for form in forms for turn in form.turns]
        if all(keeps_box(turn, box) and turn in next(iter(rules)).symmetries for turn in turns):
            still = [turn for form in forms if form.parts == 1 for turn in form.turns]
            if np.prod(box) <= 8 * MOST_SETS and MOST_SETS - 5 < len(brute.classes(box, still)) <= MOST_SETS:
                return {"rule": typed, "box": box, "symmetry": names}, rules, still


def near_a_glider(random, dimensions, _):
    """Random rules have no slow, diagonal or gliding ship that fits. Those around Conway's, in one layer or two, do."""
    low, high = (read_rule(text, dimensions) for text in GLIDER_RULES[dimensions])
    birth, survival = (random.getrandbits(27) & random.getrandbits(27) for _ in range(2))
    rule = replace(low, birth=low.birth | birth & high.birth, survival=low.survival | survival & high.survival)
    if dimensions == 3:
        return {"rule": str(rule), "box": (2, 4, 4), "symmetry": ["mirror-x"]}, [rule], _FORMS[3]["mirror-x"].turns
    return {"rule": str(rule), "box": (4, 4), "symmetry": []}, [rule], ()


def every_object(random, dimensions, kind):
    options, rules, turns = (near_a_glider if kind == "glider" else random_setting)(random, dimensions, kind)
    found = {}
    for rule in rules:
        for key, solutions in brute.objects(rule, options["box"], LONGEST_PERIOD, turns).items():
            found.setdefault(key, set()).update(solutions)
    return options, found


def questions(random, options, period, move, solutions):
    """The plain one, the same with more symmetry, with a bound, and with fixed cells."""
    box, plain = options["box"], options | {"period": period, "move": move}
    more = [plain | {"symmetry": [*options["symmetry"], name]} for name in _FORMS[len(box)]]
    asked = [plain, *random.sample(more, len(more))]
    for example in random.sample(sorted(solutions, key=lambda phases: list(map(sorted, phases))), bool(solutions)):
        sites = random.sample(list(product(np.ndindex(*box), range(period))), 3)
        fixed = {(*cell, time): (cell in example[time]) ^ (random.random() < 0.1) for cell, time in sites}
        most = max(1, min(map(len, example)) - random.randint(0, 1))
        asked[1:1] = plain | {"fixed": fixed}, plain | {"max_population": most}
    for each in asked:
        with suppress(PondlifeError):  # most symmetries do not suit the box or the move
            yield Question.read(each)


def meets(phases, question):
    return (
        all(brute.glides(phases, question.box, question.move, motion) for motion in question.motions)
        and min(map(len, phases[:: question.rules.cycle])) <= (question.max_population or np.inf)
        and all(at[:-1] in phases[at[-1]] for at in question.alive)
        and not any(at[:-1] in phases[at[-1]] for at in question.dead)
    )


def check_objects(dimensions, kind, seed):
    """Returns the traits of the questions that had solutions."""
    random, traits = Random(f"{dimensions} {kind} {seed}"), set()
    options, found = every_object(random, dimensions, kind)
    unlikely = random.randint(1, 4), tuple(random.choice([0, 0, 1, -1, 2]) for _ in range(dimensions))
    few = [
        (key, solutions) for key, solutions in ({unlikely: set()} | found).items() if len(solutions) <= MOST_SOLUTIONS
    ]
    random.shuffle(few)
    for (period, move), solutions in {(key[0], *sorted(map(abs, key[1]))): (key, it) for key, it in few}.values():
        asked = 0
        for question in questions(random, options, period, move, solutions):
            expected = {phases for phases in solutions if meets(phases, question)}
            glides = any(motion.lag for motion in question.motions)
            if (asked := asked + 1) <= (4 if solutions else 1) or (expected and glides):
                compare(question, expected)
                held = {"glide": glides, "symmetry": question.symmetry, "bound": question.max_population}
                held |= {"fixed": question.is_pinned, "diagonal": np.count_nonzero(move) > 1, "any": True}
                traits.update(f"{question.kind} {name}" for name in held if held[name] and expected)
    return traits


# Few random rules have a glider in so small a box, so these seeds are the ones, of several hundred, that test most.
SEEDS = {
    (2, "one"): (91, 112),
    (3, "one"): (14,),
    (2, "B0"): (14, 15, 70, 85),
    (2, "lookup"): (3, 11, 55),
    (2, "range"): (18,),
    (3, "range"): (11, 27, 31),
}


@pytest.mark.parametrize(("dimensions", "kind"), SEEDS)
def test_the_models_are_the_objects_that_brute_force_finds(dimensions, kind):
    traits = set().union(*(check_objects(dimensions, kind, seed) for seed in (*SEEDS[dimensions, kind], 1, 2, 4)))
    assert traits >= {"glider symmetry", "glider fixed", "oscillator glide"}


@pytest.mark.parametrize("dimensions", [2, 3])
def test_so_they_are_where_gliders_are_slow_and_diagonal(dimensions):
    assert check_objects(dimensions, "glider", 0) >= {"glider glide", "glider diagonal", "oscillator any"}


def check_predecessors(random, dimensions, kind):
    options, (rule,), turns = random_setting(random, dimensions, kind)
    generations, box = random.randint(1, 2), options["box"]
    *_, (_, grown) = brute.histories(rule, box, generations, turns)
    if not grown.any() or any(_FORMS[dimensions][name].parts > 1 for name in options["symmetry"]):
        return False
    target = brute.cells_of(grown[..., random.randrange(grown.shape[-1])], -1) or {(0,) * dimensions}
    question = Question.read(options | {"period": generations, "predecessor": dict.fromkeys(target, True)})
    question = replace(question, target=tuple(target))  # where it really arose, not centred
    expected = brute.predecessors(rule, box, generations, target, turns)
    if len(expected) <= MOST_SOLUTIONS:
        compare(question, expected)
    return 0 < len(expected) <= MOST_SOLUTIONS


@pytest.mark.parametrize(("dimensions", "kind"), [(2, "one"), (3, "one"), (2, "B0"), (2, "lookup")])
def test_the_models_are_the_predecessors_that_brute_force_finds(dimensions, kind):
    random = Random(f"{dimensions}{kind}")
    assert sum(check_predecessors(random, dimensions, kind) for _ in range(6))


def is_kept(glider, spare):
    """Whether some way for it to lie in its own box, with `spare` sites more, is a model."""
    phases = [frozenset(map(tuple, phase.tolist())) for phase in glider.phases()]
    box = (np.ptp(np.concatenate(glider.phases()), axis=0) + 1 + spare).tolist()
    question = Question.read({"rule": glider.rule, "box": box, "period": glider.period, "move": glider.displacement})
    encoding = Encoding(question)
    literals = encoding.sites.literals.reshape(encoding.sites.shape)[0]
    with Cadical195(split_clauses(encoding.formula.clauses)) as solver:
        for variant in set(variants(phases, question)):
            cells = np.array([cell for phase in variant for cell in phase])
            for corner in np.ndindex(*np.maximum(box - np.ptp(cells, axis=0), 0)):
                signs = np.full(box, -1)
                signs[tuple((list(variant[0]) - cells.min(axis=0) + corner).T)] = 1
                if solver.solve((signs * literals).ravel().tolist()):
                    return True
    return False


def test_published_gliders_are_models_in_their_own_boxes_and_in_roomier_ones(shared):
    random, items = Random(0), json.loads((shared / "life3d" / "known-objects.json").read_text())
    small = [item for item in items if item["kind"] == "glider" and item["population"] * item["period"] <= 40]
    assert len(small) > 10
    for item in small:
        glider = pondlife.identify(pondlife.pattern(item["cells"], automaton="life3d", rule=item["rule"]))
        assert is_kept(glider, random.choices([0, 0, 1, 2], k=3)), item["name"]


def variables(**options):
    return len(Encoding(Question.read(options)).sites.variables)


def test_only_one_fundamental_region_within_the_light_cone_has_variables():
    assert variables(rule="B2/S0", box="4x4x3", period=2) == 96
    assert variables(rule="B2/S0", box="4x4x3", period=2, symmetry="square") == 18
    assert variables(rule="B2/S0", box="4x4", period=2, symmetry="glide") == 16
    assert variables(rule="B1/S0", box="4x4", period=2, move="0,2") == 28
    assert variables(rule="B1/S0", box="9x9", period=2, move="0,3") == 0


def test_the_memory_estimate_covers_the_clauses():
    for options in ({"box": "6x6x6"}, {"box": "6x6x6", "birth": "5-9"}, {"box": "20x20", "max_population": 40}):
        question = Question.read(options | {"period": 2})
        assert 0.2 < 190 * Encoding(question).formula.clauses.count(0) / memory_needed(question, False) < 1


def test_the_version_rises_with_any_change_to_what_stored_cases_mean():
    digest = hashlib.sha256()
    for options in ({"move": "0,0,1"}, {"symmetry": "mirror"}, {"move": "0,1,1", "symmetry": "glide"}):
        encoding = Encoding(Question.read(options | {"box": "4x4x4", "period": 4}))
        digest.update(repr((encoding.sites.literals.tolist(), encoding.formula.clauses.tolist())).encode())
    assert (VERSION, digest.hexdigest()[:12]) == (1, "f5d31349741e")
