"""A rule table from its text, its path or its name."""

import os
from functools import lru_cache

from pondlife.rules.tables.folders import SUFFIX, find_rule_file, read_rule_file, usual_folders
from pondlife.rules.tables.rule import TableRule
from pondlife.rules.tables.sections import is_rule_file
from pondlife.system.files import user_path

_parse = lru_cache(maxsize=16)(TableRule.parse)  # by text, so a file that has been edited is read again


def read_table_rule(source: str | os.PathLike[str], dimensions: int) -> TableRule | None:
    if not isinstance(source, str):
        return _parse(read_rule_file(user_path(source)), dimensions)
    if is_rule_file(source):
        return _parse(source, dimensions)
    found = find_rule_file(source.strip().removesuffix(SUFFIX), usual_folders())
    return _parse(found, dimensions) if found else None
