"""Finds a rule file by its name."""

import os
import re
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import site_data_dir, user_data_path

from pondlife.rules.tables.sections import COLOURS, MOST_CHARACTERS, RULE, is_rule_file, join_sections, split_sections
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import user_path

FOLDERS_VARIABLE = "PONDLIFE_RULES"
SUFFIX = ".rule"
NAME = re.compile(r"\w[\w+.-]{0,199}")  # it cannot reach outside a folder

_OWN_RULES = Path(__file__).with_name("supplied")


def named_folders(given: object = None) -> list[Path]:
    """The folder `given` as the keyword `rules`, and then those in the environment."""
    if given is not None and not (isinstance(given, str | os.PathLike) and os.path.isdir(user_path(given))):  # noqa: PTH112
        raise PondlifeError(
            f"rules must name where your {SUFFIX} files are, but {quote(str(given), 200)} is not a folder."
        )
    return [user_path(folder) for folder in (given, *os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep)) if folder]


def usual_folders() -> list[Path]:
    """Those that the user names, then Pondlife's own, then those of any Golly that is installed."""
    homes = [user_path("~/.golly")]
    homes += [user_data_path(name, appauthor=False, roaming=True) for name in ("golly", "Golly")]
    homes += map(Path, site_data_dir("golly", appauthor=False, multipath=True).split(os.pathsep))
    for program in filter(None, map(shutil.which, ("golly", "bgolly"))):
        homes += [Path(program).resolve().parent, Path(program).resolve().parent.parent / "share" / "golly"]
    homes += sorted(Path("/Applications").glob("[Gg]olly*"))
    return [*named_folders(), _OWN_RULES, *(home / "Rules" for home in homes)]


def find_rule_file(name: str, folders: Iterable[Path]) -> str | None:
    """The text of the first `name`.rule in `folders`. Its letters may be of either case, as on Windows and macOS."""
    for folder in folders if NAME.fullmatch(name) else ():
        if path := _file_named(name, folder):
            return read_rule_file(path)
    return None


def read_rule_file(path: Path) -> str:
    """Its text. As in Golly, Worm-1.rule takes its colours from Worm-shared.rule if it has none."""
    text = _read(path)
    family, hyphen, _ = path.stem.rpartition("-")
    if hyphen and COLOURS not in text and (shared := _file_named(f"{family}-shared", path.parent)):
        text += "\n" + join_sections({COLOURS: split_sections(_read(shared)).get(COLOURS, [])})
    return text


def _file_named(name: str, folder: Path) -> Path | None:
    with suppress(OSError, ValueError):  # a folder that is missing or closed has no rules
        if (folder / (name + SUFFIX)).is_file():
            return folder / (name + SUFFIX)
        return min((path for path in folder.glob(f"*{SUFFIX}") if path.stem.lower() == name.lower()), default=None)
    return None


def _read(path: Path) -> str:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise ValueError("it is not a file")
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_CHARACTERS + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise PondlifeError(f"Cannot open {quote(str(path), 200)}: {cause}.") from None
    if not is_rule_file(text):
        raise PondlifeError(f"{quote(str(path), 200)} is not a rule file, since it does not start with {RULE}.")
    return text
