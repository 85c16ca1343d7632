"""A rule table from its text, its path or its name."""

from functools import lru_cache

from pondlife.rules.tables.folders import SUFFIX, find_rule_file, read_rule_file, usual_folders
from pondlife.rules.tables.rule import TableRule
from pondlife.rules.tables.sections import is_rule_file
from pondlife.system.files import user_path

_parse = lru_cache(maxsize=16)(TableRule.parse)  # by text, so a file that has been edited is read again


def read_table_rule(text: str, dimensions: int) -> TableRule | None:
    if is_rule_file(text):
        return _parse(text, dimensions)
    if text.lower().endswith(SUFFIX):
        return _parse(read_rule_file(user_path(text)), dimensions)
    found = find_rule_file(text.strip(), usual_folders())
    return _parse(found, dimensions) if found else None
