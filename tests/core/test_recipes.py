import numpy as np
import pytest

from pondlife import PondlifeError
from pondlife.automata import all_automata, find_automaton
from pondlife.core.recipe import make_recipe, revise_recipe
from pondlife.core.space import Box


def recipe(name="life", **keywords):
    return make_recipe(find_automaton(name), keywords)


@pytest.mark.parametrize("size", [(16, 12), [16, 12], np.array([16, 12]), "16x12", "16 × 12", "16,12", "(16, 12)"])
def test_sizes_as_typed(size):
    assert recipe(size=size).space.size == (16, 12)


def test_cells_give_the_size_or_are_centred_and_are_copied():
    cells = np.ones((2, 4), np.uint8)
    own, centred = recipe(cells=cells), recipe(cells=cells, size=10)
    cells[:] = 0
    assert own.space.size == (4, 2)
    assert centred.opening.pattern.bounds == Box((3, 4), (7, 6))
    assert revise_recipe(centred, {"size": 20}).opening.pattern.bounds == Box((8, 9), (12, 11))


@pytest.mark.parametrize("automaton", all_automata(), ids=lambda automaton: automaton.name)
def test_every_preset_makes_a_recipe_and_the_first_is_the_default(automaton):
    made = [make_recipe(automaton, {"preset": preset.name}) for preset in automaton.presets]
    assert [each.title for each in made] == [preset.title for preset in automaton.presets]
    assert make_recipe(automaton, {}).title == made[0].title


def test_keywords_override_a_preset_and_keep_the_rest():
    made = recipe(preset="Day and_Night", density=0.1, size=9)
    assert (made.opening.density, made.space.size) == (0.1, (9, 9))
    assert made.settings == recipe(preset="day-and-night").settings != recipe().settings


def test_seed_is_the_soups_only_where_there_is_no_other():
    assert recipe(seed=2**64 - 1).opening.soup_seed == 2**64 - 1
    nesting = recipe("drift", density=0.3, seed=5)
    assert (nesting.settings["seed"], nesting.opening.soup_seed) == (5, 0)


@pytest.mark.parametrize(
    ("name", "keywords", "cause"),
    [
        ("life", {"densty": 0.1}, "Did you mean 'density'"),
        ("life", {"preset": "acron"}, "Did you mean 'acorn'"),
        ("life", {"size": 0}, "Each side of size"),
        ("life", {"size": (4, 4, 4)}, "one size or 2"),
        ("life", {"size": 8, "soup_size": 9}, "does not fit"),
        ("life", {"size": 2, "cells": np.ones((3, 3))}, "does not fit"),
        ("life", {"cells": [[0, 2]]}, r"cells\[0, 1\] is 2"),
        ("life", {"cells": [[0, -1]]}, r"cells\[0, 1\] is -1"),
        ("life", {"cells": [[0.5]]}, r"is 0\.5"),
        ("life", {"cells": [[0], [0, 1]]}, "equal length"),
        ("life", {"cells": [[1]], "density": 0.5}, "not both"),
        ("life", {"seed": 1, "soup_seed": 2}, "only one"),
        ("life", {"seed": 2**64}, "seed"),
        ("life3d", {"cells": [[1]]}, "3D array"),
        ("drift", {"topology": "unbounded"}, "torus, bounded"),
        ("drift", {"topology": ("torus", "bounded")}, "one topology"),
        ("amoeba", {"layout": "batle"}, "Did you mean 'battle'"),
    ],
)
def test_refusals_name_the_cause(name, keywords, cause):
    with pytest.raises(PondlifeError, match=cause):
        recipe(name, **keywords)
