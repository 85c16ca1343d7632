"""Files and codes: one module per format, each imported only when it is needed."""

from pondlife.formats.patterns.drawing import Drawing
from pondlife.formats.reading import read, read_drawing
from pondlife.formats.writing import Format, format_for, formats_for, to_text, write

__all__ = ["Drawing", "Format", "format_for", "formats_for", "read", "read_drawing", "to_text", "write"]
