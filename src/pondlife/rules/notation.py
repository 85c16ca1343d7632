"""Reads every common spelling of a rule that counts its neighbours, and tidies any rule as it was typed."""

import re
import unicodedata

from pondlife.rules.family import MOST_STATES
from pondlife.rules.rule import MOORE, NEIGHBOURHOODS, Rule, mask_of, reads_two_ways
from pondlife.system.errors import PondlifeError, quote

EXAMPLES = {2: "B3/S23, 23/3, B2-a/S12, 345/2/4 or HighLife", 3: "B5/S4,5, 4555, 3D4,5/5 or 4/4/5/M"}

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
_CENSUS_NAME = re.compile(
    r"^((?:g\d++)?b[-\dac-rt-z]*+/?s[-\da-z]*+)/i*(?:[cg]1|[cdgh]\d_[+xo]{0,2}\d?|\d+x\d+|(?<=h/)c6|d12)$"
)


def read_birth_survival(text: str, dimensions: int) -> Rule | None:
    found = read_counting(text, dimensions)
    return found[0] if found and found[1] == 2 else None


def read_counting(text: str, dimensions: int) -> tuple[Rule, int] | None:
    """The birth/survival rule in `text`, and the number of states that goes with it."""
    spelling = packed(tidy(text))
    # Bays' numbers leave the grid unsaid. His only one for the square grid is Conway's.
    if bays := re.fullmatch(r"(?:life)?\(?(\d)(\d)(\d)(\d)\)?", spelling, re.ASCII):
        if dimensions == 2 and spelling != "2333":
            raise wrong_dimensions(text, dimensions)
        spelling = "{}-{}/{}-{}".format(*bays.groups())
    letters = {letter: letter for letter in NEIGHBOURHOODS[dimensions]} | _LETTER_SYNONYMS[dimensions]
    for pattern in _SPELLINGS:
        if match := re.fullmatch(pattern, spelling, re.ASCII):
            parts = match.groupdict(default="")
            if parts.get("solid") and dimensions == 2:
                raise wrong_dimensions(text, dimensions)
            if dimensions == 2 and not parts.get("states") and re.search(r"\d-?n$", spelling):  # a Hensel letter
                return None
            if (letter := parts["letter"].upper()) in letters:
                rule = _read_lists(text, Rule(dimensions, 0, 0, letters[letter]), parts)
                return rule, read_states(text, parts.get("states", ""))
    return None


def read_states(text: str, digits: str) -> int:
    if not 2 <= int(digits or 2) <= MOST_STATES:
        raise PondlifeError(f"A Generations rule has 2 to {MOST_STATES} states, but {quote(text)} has another number.")
    return int(digits or 2)


def unquoted(text: str) -> str:
    """Without quotes, and with the dashes and slashes that word processors put in undone."""
    words = unicodedata.normalize("NFKC", text).strip().strip("\"'“”‘’\ufeff")
    return re.sub(r"(?i)^rule\s*=", "", re.sub(r"[‐-―−]", "-", words.replace("\\", "/"))).strip()


def tidy(text: str) -> str:
    return unquoted(text).lower()


def packed(words: str) -> str:
    """Without spaces, which between numbers stand for commas, and without what Catagolue says of its soups."""
    spelling = _CENSUS_NAME.sub(r"\1", "".join(re.sub(r"(?<=\d)\s+(?=\d)", ",", words).split()))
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


def wrong_dimensions(text: str, dimensions: int) -> PondlifeError:
    return PondlifeError(
        f"{quote(text)} is a {5 - dimensions}D rule, but the world is {dimensions}D. "
        f"Write one like {EXAMPLES[dimensions]}."
    )
