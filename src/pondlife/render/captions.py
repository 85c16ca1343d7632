"""The line of text below a picture."""

import re
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pondlife.core.palette import Colour
from pondlife.core.runs.run import Run
from pondlife.system.errors import PondlifeError, quote
from pondlife.system.files import user_path

LETTER_SHARE = 0.54  # of a caption's height
WIDTH_SHARE = 0.94  # of a picture's width, that text may take

_PALETTE_ENTRIES = 256
_SHADES = 7  # between paper and ink, in a paletted picture
_NO_SUCH_LETTER = "\uffff"


def caption_height(pixels: tuple[int, int]) -> int:
    return max(22, max(pixels) // 18)


def caption_for(template: str, run: Run) -> str:
    """One line, with the known names in braces filled in. Everything else stays as it is."""

    def filled(found: re.Match[str]) -> str:
        if found[1] == "rule":
            return str(run.automaton.shown(run.parameters).get("rule", run.automaton.title))
        if found[1] == "title":
            return run.recipe.title or run.automaton.title
        return f"{run.generation if found[1] == 'step' else run.population:,}"

    text = re.sub(r"\{(step|population|rule|title)\}", filled, template)
    return "".join(filter(str.isprintable, " ".join(text.split())))[:1000]


def check_letters(text: str, font: str | None) -> None:
    face = _font(font, 24)
    missing = bytes(face.getmask(_NO_SUCH_LETTER))
    if lacking := [letter for letter in sorted(set(text) - {" "}) if bytes(face.getmask(letter)) == missing]:
        raise PondlifeError(
            f"The caption's font has no {quote(''.join(lacking))}. Give font a file that has, or write an SVG."
        )


def write_caption(image: Image.Image, text: str, height: int, ink: Colour, font: str | None) -> None:
    """Centre `text` in the last `height` rows. A paletted picture gains the shades that it has room for."""
    size = max(1, round(height * LETTER_SHARE))
    if (length := _font(font, size).getlength(text)) > (room := image.width * WIDTH_SHARE):
        size = max(1, int(size * room / length))
    mask, place = Image.new("L", (image.width, height)), (0, image.height - height)
    ImageDraw.Draw(mask).text((image.width / 2, height * 0.48), text, 255, _font(font, size), "mm")
    if image.mode == "RGB":
        return image.paste(ink, place, mask)
    if image.mode == "RGBA":
        letters = Image.new("RGBA", mask.size, ink)
        letters.putalpha(mask)
        return image.alpha_composite(letters, place)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    palette, full = np.array(image.getpalette(mode)).reshape(-1, len(mode)), np.array([*ink, 255][: len(mode)])
    if len(palette) + _SHADES <= _PALETTE_ENTRIES:
        paper = palette[0] if mode == "RGB" else np.array([*ink, 0])
        entries = [0, *range(len(palette), len(palette) + _SHADES)]
        shades = np.linspace(paper, full, _SHADES + 1)[1:].round()
        image.putpalette(np.vstack([palette, shades]).astype(np.uint8).tobytes(), mode)
    else:
        entries = [0, int(np.abs(palette - full).sum(axis=1).argmin())]
    return image.paste(mask.point([entries[level * len(entries) >> 8] for level in range(256)]), place)


@lru_cache(maxsize=16)
def _font(path: str | None, size: int) -> ImageFont.FreeTypeFont:
    try:
        font = ImageFont.truetype(user_path(path), size) if path else ImageFont.load_default(size)
    except (OSError, ValueError) as error:
        raise PondlifeError(f"Cannot use the font {quote(path, 200)}: {error}.") from None
    assert isinstance(font, ImageFont.FreeTypeFont)
    return font
