"""Reads every common spelling of a two-state rule, and refuses other families by name."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from pondlife.core.space import BOUNDED, TORUS, UNBOUNDED, Point
from pondlife.rules.names import rival_spellings, spelling_named
from pondlife.rules.rule import MOORE, NEIGHBOURHOODS, SWAPPED, Rule, mask_of, reads_two_ways
from pondlife.system.errors import PondlifeError, quote

_LONGEST = 1000
_EXAMPLES = {2: "B3/S23, 23/3, B2/S34H or HighLife", 3: "B5/S4,5, 4555, 3D4,5/5 or 4/4/2/M"}

_GENERATIONS = "a Generations rule, whose cells fade through more than two states"
_OTHER_FAMILIES = [
    (r"@rule.*", "a rule table that the file itself defines"),
    (r"map.*", "a MAP rule, a lookup table"),
    (r"r\d+,c\d+,.*|\d+,\d+,\d+,\d+,\d+", "a Larger than Life rule"),
    (r".*(history|super|investigator)", "a History or Super rule, with more than two states"),
    (r"busyboxesw?", "Busy Boxes, a different kind of automaton"),
    (r"wireworld|jvn\d*|langtons.*", "a rule table with more than two states"),
    (r"w\d+", "a one-dimensional Wolfram rule"),
    (r"b[\dxyz]*/?s[\dxyz]*l[evio]?", "a rule for the triangular grid"),
    (r"(?=.*\d-?[aceijknqrtwyz])[bs]?(\d[-aceijknqrtwyz]*)*[/_]?[bs]?(\d[-aceijknqrtwyz]*)*", "an isotropic rule"),
    (r"(?=.*\d-?[omp])b[-\domp]*/?s[-\domp]*h", "an isotropic rule"),
]
_OTHER_GRIDS = {"k": "a Klein bottle", "c": "a cross-surface", "s": "a sphere"}

_LIST = r"[\d,.-]*"
_SPELLINGS = [
    # As in Golly, one letter is enough: the list without one is the other list.
    rf"b(?P<birth>{_LIST})/(?P<survival>{_LIST})(?:/[cg]?(?P<states>\d+))?(?P<letter>[vhfe]?)",
    rf"s(?P<survival>{_LIST})/(?P<birth>{_LIST})(?:/[cg]?(?P<states>\d+))?(?P<letter>[vhfe]?)",
    rf"(?P<survival>{_LIST})/b(?P<birth>{_LIST})(?P<letter>[a-z]?)",
    rf"(?P<birth>{_LIST})/s(?P<survival>{_LIST})(?P<letter>[a-z]?)",
    rf"b(?P<birth>{_LIST})(?:[/_]?s(?P<survival>{_LIST})|/)?(?:/[cg]?(?P<states>\d+))?/?(?P<letter>[a-z]?)",
    rf"s(?P<survival>{_LIST})(?:[/_]?b(?P<birth>{_LIST})|/)?(?:/[cg]?(?P<states>\d+))?/?(?P<letter>[a-z]?)",
    rf"g(?P<states>\d+)/?b(?P<birth>{_LIST})/?s(?P<survival>{_LIST})(?P<letter>[a-z]?)",
    rf"(?P<solid>3d)(?P<survival>{_LIST})/(?P<birth>{_LIST})(?P<letter>[a-z]?)",
    rf"(?P<survival>{_LIST})/(?P<birth>{_LIST})/(?P<states>\d+)(?P<solid>/)(?P<letter>m|moore|n|nn|vn|vonneumann)",
    rf"(?P<survival>{_LIST})/(?P<birth>{_LIST})(?:/(?P<states>\d+))?(?P<letter>[a-z]?)",
]
_LETTER_SYNONYMS = {
    2: {"M": MOORE, "N": "V"},
    3: {"M": MOORE, "MOORE": MOORE} | dict.fromkeys(("N", "NN", "V", "VN", "VONNEUMANN"), "F"),
}
# Catagolue follows a rule with its soups' symmetry or shape. C4 is a number of states, but C4_1 is a symmetry.
_CENSUS_NAME = re.compile(r"^(b\d*/?s\d*[hv]?)/i*(?:[cg]1|[cdgh]\d_[+xo]{0,2}\d?|\d+x\d+|(?<=sh/|\dh/)c6|d12)$")


def parse_rule(text: Any, dimensions: int) -> Rule:
    """The rule that `text` spells for a world of `dimensions`. A grid suffix is `split_grid`'s business."""
    if isinstance(text, Rule | int):
        text = str(text)
    if not isinstance(text, str) or len(text) > _LONGEST:
        raise _unreadable(text, dimensions)
    return _parse(text, dimensions)


@lru_cache(maxsize=8192)
def _parse(text: str, dimensions: int) -> Rule:
    words = _tidy(text)
    if dimensions == 2 and words.endswith(SWAPPED) and not (rest := words.removesuffix(SWAPPED)).endswith(SWAPPED):
        return _parse(rest, dimensions).in_gollys_convention()
    if spelling := spelling_named(words, dimensions):
        return _read_spelling(text, _packed(spelling.lower()), dimensions)
    spelling = _packed(words)
    # Bays' numbers leave the grid unsaid. His only one for the square grid is Conway's.
    if (bays := re.fullmatch(r"(?:life)?\(?(\d)(\d)(\d)(\d)\)?", spelling, re.ASCII)) and dimensions == 3:
        spelling = "{}-{}/{}-{}".format(*bays.groups())
    elif spelling == "2333":
        spelling = "23/3"
    elif bays or spelling_named(words, 5 - dimensions):
        raise _wrong_dimensions(text, dimensions)
    elif rivals := rival_spellings(words):
        raise PondlifeError(f"Published lists give the name {quote(text)} to {' and to '.join(rivals)}. Write one out.")
    return _read_spelling(text, _CENSUS_NAME.sub(r"\1", spelling), dimensions)


def _read_spelling(text: str, spelling: str, dimensions: int) -> Rule:
    letters = {letter: letter for letter in NEIGHBOURHOODS[dimensions]} | _LETTER_SYNONYMS[dimensions]
    for pattern in _SPELLINGS:
        if match := re.fullmatch(pattern, spelling, re.ASCII):
            parts = match.groupdict(default="")
            if parts.get("states", "") not in ("", "2"):
                raise _other_family(text, _GENERATIONS)
            if parts.get("solid") and dimensions == 2:
                raise _wrong_dimensions(text, dimensions)
            if (letter := parts["letter"].upper()) in letters:
                return _read_lists(text, Rule(dimensions, 0, 0, letters[letter]), parts)
    for pattern, family in _OTHER_FAMILIES:
        if re.fullmatch(pattern, spelling):
            raise _other_family(text, family)
    if re.search(r"[a-z]{3}", spelling):
        raise PondlifeError(
            f"Pondlife knows no {dimensions}D birth/survival rule by the name {quote(text)}. "
            f"Write one like {_EXAMPLES[dimensions]}."
        )
    raise _unreadable(text, dimensions)


def _tidy(text: str) -> str:
    """In lower case, without quotes, and with the dashes and slashes that word processors put in undone."""
    words = unicodedata.normalize("NFKC", text).lower().strip().strip("\"'“”‘’\ufeff")
    return re.sub(r"^rule\s*=", "", re.sub(r"[‐-―−]", "-", words.replace("\\", "/"))).strip()


def _packed(words: str) -> str:
    """Without spaces, which between numbers stand for commas."""
    spelling = "".join(re.sub(r"(?<=\d)\s+(?=\d)", ",", words).split())
    return re.sub(r",(?=[bs])", "/", spelling) if spelling.startswith(("b", "s")) else spelling


def _read_lists(text: str, empty: Rule, parts: dict[str, str]) -> Rule:
    lists = [parts["birth"], parts["survival"]]
    largest = len(empty.offsets)

    def read(packed: bool) -> Rule:
        birth, survival = (_read_counts(text, counts, largest, packed) for counts in lists)
        return Rule(empty.dimensions, birth, survival, empty.neighbourhood)

    if empty.dimensions == 2:
        return read(packed=True)
    if parts.get("solid") or not all(counts.isdigit() for counts in lists if counts):
        return read(packed=False)
    if any(len(counts) > 1 and (counts[0] == "0" or int(counts) > largest) for counts in lists):
        return read(packed=True)
    if any(reads_two_ways(counts, largest) for counts in lists):
        raise PondlifeError(
            f"The 3D rule {quote(text)} reads two ways. With one digit per count it is {read(packed=True)}; "
            f"with whole numbers it is written {read(packed=False)} (the comma says so). Give one of those."
        )
    return read(packed=False)


def _read_counts(text: str, counts: str, largest: int, packed: bool) -> int:
    number = r"\d" if packed else r"\d+"
    item = rf"({number})(?:(?:-|\.\.)({number}))?"
    if re.sub(item, "", counts).strip(","):
        raise PondlifeError(f"In the rule {quote(text)}, {quote(counts)} is not a list of counts such as 4,5 or 5-7.")
    mask = 0
    for first, last in re.findall(item, counts):
        low, high = int(first), int(last or first)
        if not low <= high <= largest:
            fault = "runs backwards" if low > high else f"is outside 0–{largest}, the number of neighbours"
            raise PondlifeError(f"In the rule {quote(text)}, {quote(f'{first}-{last}'.rstrip('-'))} {fault}.")
        mask |= mask_of(range(low, high + 1))
    return mask


def split_grid(text: str, dimensions: int) -> tuple[str, tuple[Point, tuple[str, ...]] | None]:
    """A rule without its suffix such as ":T80,60", and that grid's sides and edges. A side of 0 is unbounded."""
    rule, _, suffix = text.partition(":")
    suffix = "".join(suffix.lower().split())
    if not suffix:
        return rule, None
    if suffix[0] in _OTHER_GRIDS or re.fullmatch(r"t[\d,]*[+-][\d,+-]*", suffix):
        shape = _OTHER_GRIDS.get(suffix[0], "a shifted torus")
        raise PondlifeError(
            f"{quote(text)} asks for {shape}, which Pondlife does not run. Use :T (torus) or :P (plane)."
        )
    match = re.fullmatch(r"([tp])(\d{1,18}(?:,\d{1,18})*)", suffix, re.ASCII)
    sides = tuple(map(int, match[2].split(","))) if match else ()
    if not match or len(sides) not in (1, dimensions):
        raise PondlifeError(f"The grid in {quote(text)} must be :T (torus) or :P (plane) with 1 or {dimensions} sides.")
    sides *= dimensions // len(sides)
    return rule, (sides, tuple({"t": TORUS, "p": BOUNDED}[match[1]] if side else UNBOUNDED for side in sides))


def _unreadable(text: Any, dimensions: int) -> PondlifeError:
    letters = ", ".join(letter for letter in NEIGHBOURHOODS[dimensions] if letter)
    return PondlifeError(
        f"{quote(text)} is not a {dimensions}D birth/survival rule. Write one like {_EXAMPLES[dimensions]}; "
        f"the neighbourhood letters are {letters}."
    )


def _wrong_dimensions(text: str, dimensions: int) -> PondlifeError:
    return PondlifeError(
        f"{quote(text)} is a {5 - dimensions}D rule, but the world is {dimensions}D. "
        f"Write one like {_EXAMPLES[dimensions]}."
    )


def _other_family(text: str, family: str) -> PondlifeError:
    return PondlifeError(f"{quote(text)} is {family}. Pondlife runs two-state birth/survival rules only.")
