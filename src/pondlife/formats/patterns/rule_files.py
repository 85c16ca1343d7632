"""Rule files that come with a pattern, in its text or in a folder, and rule files opened or saved by themselves."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pondlife.automata import PLAIN_AUTOMATA
from pondlife.core.automaton import Keywords
from pondlife.core.recipe import Recipe, make_recipe, revise_recipe
from pondlife.core.runs.run import Run
from pondlife.core.streams import soup
from pondlife.formats.pasted import unquoted
from pondlife.formats.patterns import rle
from pondlife.formats.patterns.drawing import Drawing, choose_automaton, known_rule
from pondlife.rules import read_rule
from pondlife.rules.family import RULE_FILE_MARK
from pondlife.rules.grids import with_rule, without_grid
from pondlife.rules.tables.folders import find_rule_file, named_folders

_START = re.compile(r"(?:(?<=(?i:code)[]>])|(?<=```)|^)[ \t]*+@RULE\b[ \t]*+(\S*+)", re.MULTILINE)
_DEFINITION = re.compile(r"^[ \t]*+@(?:TABLE|TREE)\b", re.MULTILINE)
_END = re.compile(
    r"\[/(?i:code)\]|```|</(?:pre|code)>|^[ \t]*+(?:@RULE\b|@PATTERN\b|\[M[23]\]|#CXRLE|x ?= ?\d++ ?, ?y ?=)",
    re.MULTILINE,
)
_MOST_FILES = 100
_MOST_SAVED_CELLS = 1 << 18  # which keeps a saved rule file well within the size that opens
_SAMPLE_SIDE = 64


def take_rule_files(text: str) -> tuple[str, dict[str, str]]:
    """`text` with empty lines in place of its rule files, and those files under their names in lower case."""
    files: dict[str, str] = {}
    kept: list[str] = []
    at = 0
    if RULE_FILE_MARK in text and not _START.search(text):  # else a ">" may be part of a file's own words
        text = unquoted(text)
    while len(kept) < _MOST_FILES and RULE_FILE_MARK in text and (start := _START.search(text, at)):
        definition = _DEFINITION.search(text, start.end())
        end = _END.search(text, (definition or start).end())
        stop = end.start() if end else len(text)
        files.setdefault(start[1].lower(), text[start.start() : stop])
        kept.append(text[at : start.start()] + "\n" * text.count("\n", start.start(), stop))
        at = stop
    return "".join(kept) + text[at:], files


def with_rule_file(
    drawing: Drawing, files: Mapping[str, str], beside: Path | None = None, folder: object = None
) -> Drawing:
    """`drawing` with the text of its rule, if that is among `files`, `beside` it, or in a folder of the user's.

    A file outranks a nickname such as Amoeba but, as in Golly, not a rule's own spelling.
    """
    name, folders = without_grid(drawing.rule), [*filter(None, [beside]), *named_folders(folder)]
    if not (found := files.get(name.lower()) or find_rule_file(name, folders)):
        return drawing
    known = known_rule(name, drawing.pattern.dimensions)
    return drawing if known and str(known) == name else replace(drawing, rule=with_rule(drawing.rule, found))


def open_alone(rule_file: str, keywords: Keywords) -> Recipe:
    """A world for a rule file without a pattern. Unless `keywords` give an opening, it has a patch of every state."""
    automaton, keywords = choose_automaton(keywords, PLAIN_AUTOMATA[2])
    digits = [soup((_SAMPLE_SIDE,) * 2, 0.5, place).astype(np.int64) << place for place in range(12)]
    sample = {"cells": sum(digits) % read_rule(rule_file, 2).states, "size": automaton.default_side}
    return revise_recipe(make_recipe(automaton, {"rule": rule_file, **sample}), keywords)


def write(run: Run, file: BinaryIO) -> list[str]:
    """The automaton's rule, and then its cells in a section that Golly skips, so that the file opens as this world."""
    assert run.automaton.rule_file
    text = run.automaton.rule_file(run.parameters)
    file.write(text.encode())
    if run.space.frame.volume > _MOST_SAVED_CELLS:
        return ["The world is too large to go in a rule file. Save its cells as RLE, and open that with this rule."]
    file.write(b"\n@PATTERN\n")
    return rle.write(replace(Drawing.of(run), rule=text.split()[1]), file)
