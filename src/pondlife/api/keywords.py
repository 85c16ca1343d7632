"""Keywords as the user gave them to a public function."""

from pathlib import Path
from typing import Any

from pondlife.core.automaton import Keywords


def users_keywords(keywords: Keywords) -> dict[str, Any]:
    """Those that have a value. Only here may text name a rule file: in a pattern or a link it comes from a stranger."""
    given = {key: value for key, value in keywords.items() if value is not None}
    if isinstance(rule := given.get("rule"), str) and "\n" not in rule and rule.lower().endswith(".rule"):
        given["rule"] = Path(rule)
    return given
