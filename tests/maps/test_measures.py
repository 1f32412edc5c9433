import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from tileloom.maps.conditions import Condition, labels_of
from tileloom.maps.connectivity import components
from tileloom.maps.measures import measure
from tileloom.maps.symmetry import SYMMETRIES
from tileloom_models.maskgit.levels import THIRDS, fit_conditions
from tileloom_models.turns import turn, turns


def parse(text):
    return np.array([[".#D$ME".index(glyph) for glyph in row] for row in text.split()])


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=12), fill=st.nothing()), st.booleans())
def test_components_agree_with_scipy(inside, diagonal):
    ours = components(inside, diagonal)
    theirs, count = ndimage.label(inside, np.ones((3, 3)) if diagonal else None)
    assert ((ours >= 0) == inside).all()
    assert len(set(ours[inside])) == count == len(set(zip(ours[inside], theirs[inside], strict=True)))


def test_rooms_branches_and_the_outer_wall_follow_their_definitions(tower):
    # Two rooms. The corridor is one cell tall, the L has three cells, and the sealed square touches no gate.
    floor = parse("""
        ###E#######
        #..$#..#..#
        #...M..#..#
        ####D######
        #....D..###
        ######.####
        ###########
    """)
    measures = measure([floor], tower.tileset)
    assert (measures.rooms[0], measures.branches[0], measures.pieces[0], measures.outer_wall[0]) == (2, 1, 2, 1)


@pytest.mark.parametrize(
    ("text", "symmetry"),
    [
        ("#.# $M$", "left-right"),
        ("#.$ #.$", "top-bottom"),
        ("#.# #.#", "both"),
        ("#.$ $.#", "rotate"),
        ("#.. ...", "none"),
    ],
)
def test_symmetry_is_named(tower, text, symmetry):
    assert SYMMETRIES[measure([parse(text)], tower.tileset).symmetry[0]] == symmetry


def test_measures_ignore_turns_and_neighbours_in_the_list(tower):
    rng = np.random.default_rng(0)
    grid = rng.choice(6, (9, 12), p=[0.4, 0.35, 0.05, 0.1, 0.08, 0.02])
    measures = measure([turn(grid, how) for how in turns(tower.tileset.flips)], tower.tileset)
    for values in measures.rooms, measures.branches, measures.pieces, measures.outer_wall:
        assert len(values) == 8 and len(set(values)) == 1


def test_levels_are_thirds_of_the_maps(tower):
    rng = np.random.default_rng(0)
    grids = [rng.choice(6, rng.integers(9, 16, 2), p=rng.dirichlet([4] * 6)) for _ in range(300)]
    measures = measure(grids, tower.tileset)
    densities = [condition for condition in fit_conditions(measures, tower.tileset) if condition.is_density]
    assert [condition.name for condition in densities] == ["door", "resource", "monster"]
    for labels in labels_of(densities, measures, tower.tileset).T:
        assert np.abs(np.bincount(labels) - 100).max() <= 3


@given(st.integers(100, 5000), st.integers(0, 2))
def test_a_level_is_just_the_counts_that_have_its_label(area, label):
    condition = Condition("door", THIRDS, (0.03711, 0.05813))
    least, most = condition.count_range(label, area)
    assert np.flatnonzero(condition.label_of(np.arange(area + 1) / area) == label).tolist() == [*range(least, most + 1)]
