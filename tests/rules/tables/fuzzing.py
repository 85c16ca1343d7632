"""Damages rule files, long-range rules and grid suffixes. Each must give a world or a PondlifeError.

For a long run under caps on memory and time: python -m tests.rules.tables.fuzzing MINUTES [SEED]
"""

import faulthandler
import re
import sys
import time
import warnings
from pathlib import Path
from random import Random

import pondlife
from pondlife.rules import tables
from tests.rules.tables.test_rule_files import MINE, PATTERN, TREE

FILES = [MINE, TREE, *(path.read_text() for path in sorted(Path(tables.__file__).parent.glob("supplied/*.rule")))]
RULES = ["R5,C0,M1,S34..58,B34..45,NM", "R3,C4,S2,5-9,B3-4,NC:T30,20", "2,3,5,4,9", "g3r2b3t5s4t8", "WireWorld:S20"]
RULES += ["B3/S23:K30*+1,20", "B2/S34H:T30,20-2", "/2/3:C9,7", "R2,C2,S4-8,B3,NN:P0,40"]
PIECES = [
    *"0129,,{}=#:@*+-.\n\n \t\0ab²٣é!$",
    "255",
    "256",
    "500",
    "9" * 30,
    "9" * 5000,
    "var ",
    "any_a",
    "@TREE\n",
    "@TABLE\n",
]
PIECES += ["@RULE ", "@COLORS\n", "@NAMES\n", "permute", "Moore", "hexagonal", "n_states:", "\ud800", "\u2028", ".rule"]


def damaged(text, random):
    words = re.findall(r"\w+|\W", text)
    for _ in range(random.choice([1, 1, 1, 2, 5])):
        at, other = random.randrange(len(words) + 1), random.randrange(len(words) + 1)
        new = random.choice(
            [[], [random.choice(PIECES)], [str(random.randrange(12))], words[other:][: random.randrange(30)]]
        )
        words[at : at + random.choice([0, 1, 1, 1, 8])] = new
    return "".join(words)


def try_one(random):
    """Whether the input gave a world."""
    text = damaged(random.choice(random.choice([FILES, RULES])), random)
    try:
        with warnings.catch_warnings(action="ignore", category=pondlife.PondlifeWarning):
            if "@RULE" in text and random.random() < 0.5:
                world = pondlife.load((PATTERN + text).encode(errors="replace"))
            else:
                world = pondlife.create("life", rule=text, size=20, density=0.4)
    except pondlife.PondlifeError:
        return False
    except Exception as error:
        error.add_note(repr(text))
        raise
    assert world.explain(0, 0).next_state == world.copy().step().engine.states(world.space.frame)[0, 0], text
    assert pondlife.load(world.share()).digest() == world.digest(), text
    return True


if __name__ == "__main__":
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    source, end, outcomes = Random(" ".join(sys.argv[2:])), time.monotonic() + 60 * float(sys.argv[1]), []
    while time.monotonic() < end:
        faulthandler.dump_traceback_later(60, exit=True)
        outcomes.append(try_one(source))
    print(f"{len(outcomes):,} inputs, of which {sum(outcomes):,} gave a world")
