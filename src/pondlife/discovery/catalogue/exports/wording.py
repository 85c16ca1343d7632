"""An object in a few words, as the table, the gallery and the lab all give them."""

from pondlife.automata import PLAIN_AUTOMATA, find_automaton
from pondlife.discovery.catalogue.entries import Entry
from pondlife.discovery.objects.identity import GLIDER, GROWERS, OSCILLATOR, STILL, Identity
from pondlife.system.words import counted

#: Each kind, in the order in which they are shown.
NOUNS = {GLIDER: GLIDER, **{kind: kind for kind in GROWERS}, OSCILLATOR: OSCILLATOR, STILL: "still life"}


def motion(it: Identity) -> str:
    """Such as "c/4 diagonal", "c/2 orthogonal puffer" or "oscillator"."""
    return it.speed if it.kind == GLIDER else f"{it.speed} {it.kind}".strip()


def heading(it: Identity) -> str:
    if it.kind in (OSCILLATOR, STILL):
        return f"Period {it.period}" if it.period > 1 else "Still life"
    return motion(it) if it.speed else f"Period {it.period} {it.kind}"


def size(it: Identity) -> str:
    """What `heading` leaves out."""
    own = [f"{name}: {value}" for name, value in it.facts.items() if value]
    return " · ".join([f"Period {it.period}"] * bool(it.speed) + [counted(it.population, "cell"), *own])


def output(it: Identity) -> str:
    """What a grower gives off; empty for any other."""
    speeds = dict.fromkeys(each.speed for each in it.emits if each.speed)
    parts = [f"fires {', '.join(speeds)}"] * bool(speeds) + ["leaves debris"] * any(not e.speed for e in it.emits)
    return " and ".join(parts) or f"gains {it.growth:g} cells a period" * bool(it.growth)


def facts(entry: Entry) -> list[str]:
    """The lines under a card's heading."""
    lines = [size(entry), output(entry), f"a family of {entry.variants}" * ((entry.variants or 1) > 1)]
    return [line[0].upper() + line[1:] for line in lines if line]


def laws(it: Identity) -> str:
    """Its rule, and its automaton unless that is 3D Life."""
    title = "" if it.automaton == PLAIN_AUTOMATA[3] else find_automaton(it.automaton).title
    return " · ".join(filter(None, (title, rule_name(it, it.rule))))


def rule_name(it: Identity, rule: str) -> str:
    """A rule of its automaton, as shown: a table is spelt as its whole file."""
    automaton = find_automaton(it.automaton)
    return rule and str(automaton.shown({**automaton.defaults, "rule": rule})["rule"])
