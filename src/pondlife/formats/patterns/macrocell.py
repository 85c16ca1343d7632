"""Macrocell (.mc), Golly's quadtree, and our own octree in the same manner. Neither is flattened unless it is small."""

import re
from dataclasses import replace
from typing import BinaryIO

from pondlife.automata import plain_automaton
from pondlife.core.cells.trees import CellTree
from pondlife.core.space import COORDINATE_LIMIT, UNBOUNDED
from pondlife.formats.limits import MOST_TEXT_BYTES
from pondlife.formats.patterns.coding.text import (
    encode_lines,
    fault_at,
    first_after,
    line_pattern,
    lines_after,
    read_generation,
    without_trailing_prose,
)
from pondlife.formats.patterns.coding.tree_lines import HIGHEST_LEVEL, LEAF_SHIFT, read_tree, spell_tree
from pondlife.formats.patterns.drawing import Drawing, golly_offset, known_rule
from pondlife.formats.patterns.rle import as_meant, for_golly, heading, own_keys, placed, read_keys
from pondlife.rules.family import RULE_FILE_MARK
from pondlife.rules.grids import with_rule
from pondlife.rules.rule import TwoStateRule
from pondlife.system.errors import PondlifeError

_NODES = {
    2: r"[.*$]++|\d{1,9}+(?:[ \t]++\d{1,9}+){4}",
    3: r"[.*$/]++|\d{1,9}+(?:[ \t]++\d{1,9}+){8}",
}
_COMMENT = r"#|\[M[23]\]"
_MIDDLES = {2: (0, 1), 3: (0, 0, 0)}  # where the root's last child starts
_KEYS_MARK, _RULE_FILE_LINE = "#Pondlife", "#T"
_MOST_FLATTENED_CELLS = 10_000


def read(text: str) -> Drawing:
    dimensions = 3 if first_after(r"(?=\[M[23]\])", text).startswith("[M3]") else 2
    text = without_trailing_prose(text, _NODES[dimensions], _COMMENT, "a macrocell node")
    comments = "\n".join(re.findall(r"(?m)#(?<![^ \t\n]#).*", text))

    def fault(line: int, what: str) -> PondlifeError:
        return fault_at(text, len(text) - len(text.split("\n", line)[-1].lstrip(" \t")), what)

    tree, many_states = read_tree(re.sub(rb"[#\[].*", b"", text.encode(errors="replace")) + b"\n", dimensions, fault)
    tree = tree.moved(_MIDDLES[dimensions])
    small = tree.population <= _MOST_FLATTENED_CELLS and tree.lies_within(COORDINATE_LIMIT)
    rule = first_after("#R", comments)
    if rule_file := "\n".join(line_pattern(rf"{_RULE_FILE_LINE}(?: |$)(.*)").findall(comments)):
        rule = with_rule(rule, rule_file) if RULE_FILE_MARK in rule_file else rule
    drawing = Drawing(
        tree.listed() if small else tree,
        rule=rule,
        generation=read_generation(first_after("#G", comments)),
        title=first_after("#N ", comments),
        comments="\n".join(lines_after("#[CDO]", comments)),
        many_states=many_states,
    )
    if keys := read_keys(first_after(_KEYS_MARK, comments)):
        corner = drawing.box.start
        drawing = replace(drawing, pattern=drawing.pattern.moved(tuple(-at for at in corner)))
        drawing = as_meant(placed(drawing, keys, corner, None), keys)
    return drawing


def write(drawing: Drawing, file: BinaryIO) -> list[str]:
    space, dimensions = drawing.grid, drawing.pattern.dimensions
    if dimensions == 2:
        drawing, spelling, keys, notes = for_golly(drawing)
    else:
        spelling, notes = drawing.rule or str(plain_automaton(3).defaults["rule"]), []
        keys = "" if space.topology == UNBOUNDED else own_keys(space, drawing.box.start)
    # Golly takes pictures for leaves only in the algorithm that runs its two-state rules of range 1.
    rule, highest = known_rule(drawing.rule or spelling, dimensions), drawing.pattern.highest_state
    many_states = drawing.many_states or highest > 1 or not isinstance(rule, TwoStateRule | None)
    if rule and rule.reach > 1:
        notes.append(f"Golly opens no macrocell under a {rule.family} rule. Pondlife opens the file.")
    tree = CellTree.from_cells(drawing.pattern, LEAF_SHIFT, max(1, highest.bit_length()))
    tree = tree.centred_on(tuple(map(int.__add__, _MIDDLES[dimensions], golly_offset(space))))
    if tree.height + LEAF_SHIFT > HIGHEST_LEVEL:
        raise PondlifeError(f"A macrocell is at most 2^{HIGHEST_LEVEL} cells wide. Save a .pond replay instead.")
    lines = [f"[M{dimensions}] (Pondlife)", f"#R {spelling}"]
    lines += [f"#G {drawing.generation}"] * bool(drawing.generation) + [_KEYS_MARK + keys] * bool(keys)
    if RULE_FILE_MARK in drawing.rule:
        lines += [f"{_RULE_FILE_LINE} {line}" for line in drawing.rule.splitlines()]
    size = 0
    for text in (encode_lines(lines + heading(drawing)), *spell_tree(tree, many_states)):
        file.write(text)
        size += len(text)
    if size > MOST_TEXT_BYTES:
        notes.append(f"Pondlife opens text of up to {MOST_TEXT_BYTES >> 20} MB. A .pond replay holds more.")
    return notes
