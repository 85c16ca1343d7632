import hashlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pondlife.core.streams import soup

WORD = (1 << 64) - 1
GOLDEN = 0x9E3779B97F4A7C15


def mix(word):
    word = (word + GOLDEN) & WORD
    word = ((word ^ word >> 30) * 0xBF58476D1CE4E5B9) & WORD
    word = ((word ^ word >> 27) * 0x94D049BB133111EB) & WORD
    return word ^ word >> 31


def plain_cell(seed, density, x, y, z):
    """A cell lives if a 16-bit number, made of one bit from each of 16 words, is below the density."""
    first = 16 * (z << 40 | y << 20 | x // 64)
    bits = [1 - (mix(mix(seed) + (first + digit) * GOLDEN) >> x % 64 & 1) for digit in range(16)]
    return sum(bit << digit for digit, bit in enumerate(bits)) < round(density * 65536)


def test_the_plain_model_is_splitmix64():
    assert [mix(step * GOLDEN) for step in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@given(st.integers(0, WORD), st.floats(0, 1), st.tuples(st.integers(1, 140), st.integers(1, 2), st.integers(1, 2)))
def test_a_soup_is_the_plain_model(seed, density, size):
    expected = [plain_cell(seed, density, x, y, z) for z, y, x in np.ndindex(size[::-1])]
    assert soup(size, density, seed).ravel().tolist() == expected


@pytest.mark.parametrize(
    ("size", "density", "seed", "digest"),
    [((100, 70), 0.35, 0, "eeb3266a563a363d"), ((70, 9, 5), 0.18, WORD, "3683aea3b252e3fd")],
)
def test_stored_seeds_keep_their_meaning(size, density, seed, digest):
    assert hashlib.sha256(soup(size, density, seed).tobytes()).hexdigest()[:16] == digest


@pytest.mark.parametrize("density", [0, 0.01, 0.18, 0.5, 1])
def test_a_soup_has_its_density_and_independent_neighbours(density):
    cells = soup((128, 64, 64), density, 1)
    assert cells.mean() == pytest.approx(density, abs=0.003)
    for axis in range(3):
        assert (cells & np.roll(cells, 1, axis)).mean() == pytest.approx(density**2, abs=0.003)
