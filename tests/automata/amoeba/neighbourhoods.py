"""Puts chosen neighbourhoods through the real kernel."""

import numpy as np

import pondlife


def kernel_outcomes(centres, counts):
    """The next state of each centre among its counted neighbours, which are placed at random."""
    mixes = np.repeat(np.tile(np.arange(9, dtype=np.uint8), len(counts)), np.ravel(counts)).reshape(-1, 8)
    patches = np.insert(np.random.default_rng(1).permuted(mixes, axis=1), 4, centres, axis=1)
    across = 341
    patches = np.pad(patches, ((0, -len(patches) % across), (0, 0)))
    grid = patches.reshape(-1, across, 3, 3).transpose(0, 2, 1, 3).reshape(-1, 3 * across)
    return pondlife.create("amoeba", cells=grid).step().to_numpy()[1::3, 1::3].ravel()[: len(counts)]
