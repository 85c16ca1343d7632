"""How far a file may expand, and how other libraries' complaints about one become refusals."""

from collections.abc import Iterator
from contextlib import contextmanager

from pondlife.system.errors import PondlifeError, quote

MOST_TEXT_BYTES = 128 << 20  # of a text format, and of anything once gzip is undone
MOST_CELLS = 100_000_000  # live ones, in a text format other than macrocell
MOST_GENERATION_DIGITS = 1000
LARGEST_WEBP_SIDE = 16383  # the format's own limit
MOST_WEBP_PIXELS = 178_000_000  # Pillow decodes no more


def check_population(population: int) -> None:
    if population > MOST_CELLS:
        raise PondlifeError(f"The pattern has more than {MOST_CELLS:,} live cells, the limit for a pattern file.")


def check_text_size(size: int) -> None:
    if size > MOST_TEXT_BYTES:
        raise PondlifeError(f"The pattern takes more than {MOST_TEXT_BYTES >> 20} MB, the limit for text and gzip.")


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Guard a call to another library's decoder. None of them lists all that damaged input can make it raise."""
    try:
        yield
    except (PondlifeError, MemoryError):
        raise
    except Exception as error:
        raise PondlifeError(f"The {what} is damaged or cut short: {quote(str(error), 120)}.") from None
