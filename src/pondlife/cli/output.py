"""All that commands print. Results go to standard output; notes, errors and progress to standard error.

Nothing here reads text as markup, and control characters are shown rather than obeyed, so any text is safe to pass.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, BinaryIO

from pondlife.system.errors import PondlifeError

if TYPE_CHECKING:
    from rich.console import Console

_LONGEST_NAME = 32
STANDARD_STREAM = "-"  # as a source, standard input; as an output, standard output

# Control characters but for the newline, and those that reverse the direction of text.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: object = "") -> None:
    """Print a result."""
    print(printable(text), flush=True)


def note(text: object) -> None:
    """Print a remark on standard error. If nobody is reading that any more, the work goes on."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


def print_json(document: object) -> None:
    """Print the one document that a command gives with --json."""
    print(json.dumps(document, indent=2 if sys.stdout.isatty() else None), flush=True)


@contextmanager
def standard_output() -> Iterator[BinaryIO]:
    """Standard output, to write a file's bytes to."""
    if not hasattr(sys.stdout, "buffer"):
        raise PondlifeError("Cannot write to standard output: it is closed.")
    try:
        with suppress(BrokenPipeError):  # a reader such as `head` has had all that it wants
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    except OSError as error:
        raise PondlifeError(f"Cannot write to standard output: {error.strerror or error}.") from None


@cache
def console(*, stderr: bool = False) -> "Console":
    """A Rich console that prints strings as they are. Rich loads slowly, so `say` and `note` do without it."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_heading(text: str) -> None:
    console().print(printable(text), style="bold")


def print_paragraph(text: str) -> None:
    """Print prose, wrapped between words."""
    console().print(printable(text))


def print_table(headings: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    """Print rows under any headings. Columns of numbers are set to the right, and whole numbers get commas."""
    from rich.table import Table

    cells = [tuple(row) for row in rows]
    table = Table(box=None, show_header=bool(headings), header_style="dim", pad_edge=False)
    for index, heading in enumerate(headings or [""] * len(cells[0])):
        numeric = all(isinstance(row[index], int | float) for row in cells)
        style = None if index else "cyan"
        # A name in the first column is there to be copied, so the others give way to it.
        whole = not index and all(len(str(row[0])) <= _LONGEST_NAME for row in cells)
        table.add_column(heading, style=style, justify="right" if numeric else "left", overflow="fold", no_wrap=whole)
    for row in cells:
        table.add_row(*(f"{cell:,}" if type(cell) is int else printable(cell) for cell in row))
    console().print(table)
