import numpy as np
import pytest

import pondlife
from pondlife.core.palette import Kind
from pondlife.viewer import frames
from pondlife.viewer.tallies import tallied, tallies


def test_kinds_are_tallied_by_name_and_all_together_if_there_are_many():
    legend = pondlife.create("life", rule="B2/S/5").automaton.legend
    assert [tally.label for tally in tallies(legend)] == ["Live cell", "Fading"]
    assert tallied(legend, [1, 20, 300, 4000]) == [1, 4320]
    many = tuple(Kind(f"state_{state}", "", (0, 0, 0)) for state in range(30))
    assert (tallies(many)[0].label, tallied(many, [1] * 29)) == ("Cells in 29 states", [29])


@pytest.mark.parametrize("states", [3, 16, 17, 256])
def test_points_and_volumes_give_each_cell_the_shade_of_its_state_or_a_near_one(states):
    cells = np.random.default_rng(0).integers(0, states, (8, 8, 24))
    world = pondlife.create("life3d", rule=f"B4/S4/{states}", cells=cells)
    picture, points = frames.solid_picture(world, world.population)
    _, planes = frames.solid_picture(world, frames.MOST_POINTS + 1)
    shades = sum(np.unpackbits(planes[..., bit], axis=2, bitorder="little") << bit for bit in range(4))
    assert points.tolist() == np.c_[np.argwhere(shades)[:, ::-1], shades[shades > 0]].tolist()
    shown = np.array(picture.shades)[shades]
    assert np.array_equal(shown[cells < 2], cells[cells < 2])
    assert 0 <= (cells - shown).min() <= (cells - shown).max() <= (states - 3) // 14
