import pytest

import pondlife
from pondlife.discovery.objects.worlds import identify_at

GRIDS = ["klein", "klein+1", "klein-sides", "torus+5", "torus-sides-3", "cross-surface", "sphere"]


@pytest.mark.parametrize("topology", GRIDS)
def test_a_glider_is_one_glider_as_it_crosses_every_edge(topology):
    glider = pondlife.pattern("bo$2bo$3o!").moved(28, 20)
    world = pondlife.create("life", size=32, topology=topology, cells=glider)
    crossings = 0
    for _ in range(18):
        census = pondlife.census(world.step(3))
        assert (census.counts, census.unsettled) == ({"xq4_153": 1}, 0)
        assert pondlife.identify(world).code == identify_at(world, tuple(world.cells()[0]))[0].code == "xq4_153"
        crossings += max(world.bounds.size) > 3
    assert crossings >= 3


@pytest.mark.parametrize("topology", GRIDS[:5])
def test_settled_ash_has_no_unsettled_cell(topology):
    world = pondlife.create("life", size=48, topology=topology, density=0.35, seed=2).step(6000)
    census = pondlife.census(world)
    assert census.unsettled == 0
    assert sum(len(each.cells) for each in census.objects) == world.population > 0


def test_the_cells_of_an_object_across_a_twisted_seam_are_the_worlds_own():
    world = pondlife.create("life", size=32, topology="klein", cells=pondlife.pattern("bo$2bo$3o!").moved(10, 27))
    for _ in range(6):
        cells = world.step(3).cells()
        assert sorted(identify_at(world, tuple(cells[0]))[1].tolist()) == sorted(cells.tolist())
