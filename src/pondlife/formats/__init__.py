"""Files and codes: one module per format, each imported only when it is needed."""

from pondlife.formats.reading import read
from pondlife.formats.writing import Format, format_for, formats_for, write

__all__ = ["Format", "format_for", "formats_for", "read", "write"]
