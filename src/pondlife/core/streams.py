"""Counter-based random words. Stored seeds depend on every bit of this, so it never changes."""

from typing import Any

import numpy as np

from pondlife.core.cells.forms import CellGrid, Cells
from pondlife.core.recipe import Recipe
from pondlife.core.space import Point, times
from pondlife.kernels.jit import inline_kernel, kernel
from pondlife.system.arrays import Bytes, Words
from pondlife.system.memory import reserving

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)

DENSITY_BITS = 16


@inline_kernel
def mix(word: Any) -> Any:
    """One SplitMix64 step (Steele, Lea and Flood, 2014) on a uint64."""
    word = word + GOLDEN
    word = (word ^ (word >> np.uint64(30))) * _FIRST_FACTOR
    word = (word ^ (word >> np.uint64(27))) * _SECOND_FACTOR
    return word ^ (word >> np.uint64(31))


def density_level(density: float) -> int:
    """`density` in 65,536ths."""
    return round(density * (1 << DENSITY_BITS))


@inline_kernel
def soup_word(seed: Any, level: int, column: int, y: int, z: int) -> Any:
    """Cells 64 × `column` onward of a soup's row, lowest bit first, each alive with chance `level` / 65,536.

    Each binary digit of the level, lowest first, ORs (1) or ANDs (0) one more random word into the result.
    """
    counter = mix(seed) + np.uint64(((z << 20 | y) << 20) | column) * np.uint64(DENSITY_BITS) * GOLDEN
    word = np.uint64(0)
    for digit in range(DENSITY_BITS):
        random = mix(counter + np.uint64(digit) * GOLDEN)
        word = (word & random) | ((word | random) & np.uint64(-(level >> digit & 1)))
    return word | np.uint64(-(level >> DENSITY_BITS))


@kernel
def fill_soup(words: Words, seed: Any, level: int, width: int) -> None:
    """Fill `words`, indexed [z, column, y], with a soup `width` cells wide."""
    depth, columns, height = words.shape
    for z in range(depth):
        for column in range(columns):
            inside = ~np.uint64(0) >> np.uint64(max(0, 64 * column + 64 - width))
            for y in range(height):
                words[z, column, y] = soup_word(seed, level, column, y, z) & inside


def soup_words(size: Point, density: float, seed: int) -> Words:
    """A soup as packed words, [z, column, y]. A smaller soup is a corner of a larger one with the same seed."""
    width, height, depth = (*size, 1)[:3]
    shape = (depth, -(-width // 64), height)
    with reserving(8 * shape[0] * shape[1] * shape[2], f"A soup of {times(size)} cells"):
        words = np.empty(shape, np.uint64)
    fill_soup(words, np.uint64(seed), density_level(density), width)
    return words


def soup(size: Point, density: float, seed: int) -> Bytes:
    """A soup as zeros and ones, [y, x] or [z, y, x]."""
    words = soup_words(size, density, seed)
    with reserving(72 * words.size, f"A soup of {times(size)} cells"):
        rows = np.ascontiguousarray(words.transpose(0, 2, 1), "<u8").view(np.uint8)
        return np.unpackbits(rows, axis=2, count=size[0], bitorder="little").reshape(size[::-1])


def opening_pattern(recipe: Recipe) -> Cells:
    """The recipe's drawing, or else its two-state soup."""
    opening, box = recipe.opening, recipe.soup_box
    return opening.pattern or CellGrid(soup(box.size, opening.density, opening.soup_seed), box.start)
