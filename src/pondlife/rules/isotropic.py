"""Two-state rules that heed where a cell's live neighbours are: isotropic ones, and MAP rules, which may be any."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from pondlife.core.cells.symmetry import Group
from pondlife.rules.conditions import Condition, conditions_of, picture_of, turned_arrangements
from pondlife.rules.notation import packed, read_states, tidy, unquoted
from pondlife.rules.rule import MOORE, NEIGHBOURHOODS, Rule, TwoStateRule, counts_of, mask_of
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.words import listed

_LIST = r"(?:\d-?+[aceijkmnopqrtwyz]*+,?+)*+"
_STATES = r"(?:/[cg]?(?P<states>\d++))?"
_SPELLINGS = [
    rf"(?:g(?P<states>\d++)/?)?b(?P<birth>{_LIST})[/_]?s(?P<survival>{_LIST})",
    rf"b(?P<birth>{_LIST})(?:(?:[/_]?s|[/_])(?P<survival>{_LIST}))?{_STATES}",
    rf"s(?P<survival>{_LIST})(?:(?:[/_]?b|[/_])(?P<birth>{_LIST}))?{_STATES}",
    rf"(?P<birth>{_LIST})[/_]s(?P<survival>{_LIST})",
    rf"(?P<survival>{_LIST})[/_]b?(?P<birth>{_LIST}){_STATES}",
]
_MAP_LENGTHS = {86: MOORE, 22: "H", 6: "V"}


@dataclass(frozen=True)
class LookupRule(TwoStateRule):
    """Its cases are arrangements of live neighbours. Make one with `lookup_rule`."""

    family = "Isotropic and MAP"

    @property
    def cases(self) -> int:
        return 1 << len(self.offsets)

    def case_of(self, around: Sequence[int]) -> int:
        return mask_of(index for index, alive in enumerate(around) if alive)

    @cached_property
    def isotropic(self) -> bool:
        conditions = [condition for count in conditions_of(self.neighbourhood) for condition in count]
        return all(mask & it.mask in (0, it.mask) for mask in (self.birth, self.survival) for it in conditions)

    @cached_property
    def symmetries(self) -> Group:
        def keeps(turned: list[int]) -> bool:
            return all(mask_of(turned[case] for case in counts_of(it)) == it for it in (self.birth, self.survival))

        upright = super().symmetries
        return (
            upright if self.isotropic else tuple(it for it in upright if keeps(turned_arrangements(self.offsets, it)))
        )

    def spelling(self, states: int = 2) -> str:
        return super().spelling(states) if self.isotropic else self._map(states)

    def gollys_spelling(self, states: int = 2) -> str:
        """Golly has letters for the Moore neighbourhood alone."""
        return super().gollys_spelling(states) if self.isotropic and self.neighbourhood == MOORE else self._map(states)

    def lists(self) -> tuple[str, str]:
        return self._list(self.birth), self._list(self.survival)

    def _list(self, mask: int) -> str:
        """The shortest way to write each count, as in Golly."""
        text = ""
        for count, conditions in enumerate(conditions_of(self.neighbourhood)):
            held = "".join(it.letter or " " for it in conditions if mask & it.mask)
            lacking = "".join(it.letter for it in conditions if not mask & it.mask)
            if held:
                text += f"{count}{min(held, '-' + lacking, key=len) if lacking else ''}"
        return text

    def _map(self, states: int) -> str:
        bits = (self.lives(*_map_entry(entry, len(self.offsets))) for entry in range(2 * self.cases))
        table = int("".join("01"[bit] for bit in bits), 2).to_bytes(self.cases // 4)
        return f"MAP{base64.b64encode(table).decode().rstrip('=')}" + (f"/{states}" if states > 2 else "")

    def _condition(self, case: int) -> Condition:
        return next(it for it in conditions_of(self.neighbourhood)[case.bit_count()] if it.mask >> case & 1)

    def grounds(self, alive: bool, case: int) -> tuple[str, str, dict[str, object]]:
        clause, mask = ("survival", self.survival) if alive else ("birth", self.birth)
        if not self.isotropic:
            picture = "/".join(picture_of(self.neighbourhood, case, ".O"[alive]))
            gives = "gives" if mask >> case & 1 else "does not give"
            return f", lying as {picture}", f"In this MAP rule, that arrangement {gives} {clause}", {"picture": picture}
        own = self._condition(case)
        held = [it for it in conditions_of(self.neighbourhood)[own.neighbours] if mask & it.mask]
        needs = f"needs {listed(held, 'or')}" if held else "never happens"
        lying = f", arranged as {own}" if own.letter else ""
        return lying, f"In {self}, {clause} on a count of {own.neighbours} {needs}", {"condition": str(own)}

    def clauses(self) -> list[str]:
        title = NEIGHBOURHOODS[2][self.neighbourhood].title
        looks = f"Every site sees which of its {len(self.offsets)} neighbours are alive (the {title} neighbourhood)."
        if self.isotropic:
            birth, survival = (re.findall(r"\d\D*", counts) for counts in self.lists())
            key = " A letter names an arrangement of that many, however it is turned; a minus means all but these."
            return [looks + key, *self.outcomes(birth, survival, "on")]
        birth, survival = ([f"{it.bit_count()} of the {self.cases} arrangements"] for it in (self.birth, self.survival))
        return [looks, *self.outcomes(birth * bool(self.birth), survival * bool(self.survival), "on")]

    def redrawn(self, part: str, counts: Sequence[int], random: Random) -> TwoStateRule:
        """Half of the counts lose some of their letters."""
        mask = 0
        for count in counts:
            conditions = conditions_of(self.neighbourhood)[min(count, len(self.offsets))]
            lost = random.randrange(len(conditions)) // 2 if random.random() < 0.5 else 0
            mask |= sum(it.mask for it in random.sample(conditions, len(conditions) - lost))
        redrawn = replace(self, birth=mask) if part == "birth" else replace(self, survival=mask)
        return lookup_rule(redrawn.birth, redrawn.survival, self.neighbourhood)


def lookup_rule(birth: int, survival: int, neighbourhood: str) -> TwoStateRule:
    """The rule for these masks of arrangements, which is a plain `Rule` if only their counts matter."""
    whole = [sum(it.mask for it in conditions) for conditions in conditions_of(neighbourhood)]
    if any(mask & count not in (0, count) for mask in (birth, survival) for count in whole):
        return LookupRule(2, birth, survival, neighbourhood)
    birth, survival = (
        mask_of(count for count, cases in enumerate(whole) if mask & cases) for mask in (birth, survival)
    )
    return Rule(2, birth, survival, neighbourhood)


def read_isotropic(text: str, dimensions: int) -> TwoStateRule | None:
    found = read_lookup(text, dimensions)
    return found[0] if found and found[1] == 2 else None


def read_lookup(text: str, dimensions: int) -> tuple[TwoStateRule, int] | None:
    """The two-state rule in Hensel's or the MAP notation, and the number of states that goes with it."""
    found = _read_map(text) or _read_letters(text)
    if found and dimensions != 2:
        raise PondlifeError(f"{quote(text)} is an isotropic or MAP rule. Those are 2D, but the world is 3D.")
    return found


def _read_letters(text: str) -> tuple[TwoStateRule, int] | None:
    spelling = packed(tidy(text))
    if not re.search(r"\d-?[aceijkmnopqrtwyz]", spelling):
        return None
    neighbourhood = spelling[-1].upper() if spelling.endswith(("h", "v")) else MOORE
    for pattern in _SPELLINGS:
        if match := re.fullmatch(pattern, spelling.removesuffix(neighbourhood.lower()), re.ASCII):
            parts = match.groupdict(default="")
            birth, survival = (_read_list(text, parts[name], neighbourhood) for name in ("birth", "survival"))
            return lookup_rule(birth, survival, neighbourhood), read_states(text, parts.get("states", ""))
    return None


def _read_list(text: str, items: str, neighbourhood: str) -> int:
    mask, counts = 0, conditions_of(neighbourhood)
    for count, minus, letters in re.findall(r"(\d)(-?)([a-z]*)", items):
        if int(count) >= len(counts):
            fault = f"{count} is outside 0–{len(counts) - 1}, the number of neighbours"
            raise PondlifeError(f"In the rule {quote(text)}, {fault}.")
        masks = {it.letter: it.mask for it in counts[int(count)]}
        if wrong := [letter for letter in letters if letter not in masks]:
            takes = f"the letters {listed(masks)}" if len(masks) > 1 else "no letters"
            raise PondlifeError(f"In the rule {quote(text)}, {count}{wrong[0]} is no condition: {count} takes {takes}.")
        named = sum(masks[letter] for letter in set(letters))
        mask |= named if letters and not minus else sum(masks.values()) - named
    return mask


def _read_map(text: str) -> tuple[TwoStateRule, int] | None:
    spelling = "".join(unquoted(text).split())
    if spelling[:3].upper() != "MAP" or (spelling[:3] != "MAP" and len(spelling) < 25):  # a name may begin so
        return None
    for length, neighbourhood in _MAP_LENGTHS.items():
        if match := re.fullmatch(rf"([A-Za-z\d+/]{{{length}}})(?:==)?(?:/[CG]?(\d{{1,9}}))?", spelling[3:], re.ASCII):
            table, most = base64.b64decode(match[1] + "=="), len(NEIGHBOURHOODS[2][neighbourhood].offsets)
            lives = [_map_entry(entry, most) for entry in range(2 << most) if table[entry // 8] << entry % 8 & 128]
            birth, survival = (mask_of(case for own, case in lives if own == alive) for alive in (False, True))
            return lookup_rule(birth, survival, neighbourhood), read_states(text, match[2] or "")
    raise PondlifeError(
        f"{quote(text)} is not a MAP rule, which has 86, 22 or 6 letters of base64 after MAP, "
        "for the Moore, hexagonal or von Neumann neighbourhood."
    )


def _map_entry(entry: int, neighbours: int) -> tuple[bool, int]:
    """The cell and arrangement that an entry of a MAP stands for: its binary digits are the sites in reading order."""
    sites = f"{entry:0{neighbours + 1}b}"
    middle = neighbours // 2
    return sites[middle] == "1", int((sites[:middle] + sites[middle + 1 :])[::-1], 2)
