import numpy as np
import pytest
from scipy import ndimage

from random_requests import ENTRANCE, FLOOR, MONSTER, WALL, broken_rules, entrance_distance, pieces, random_request
from tileloom import Generator, Request
from tileloom.errors import RequestError, RuleError
from tileloom.maps.walls import Walls


def test_no_map_breaks_a_rule_of_a_random_request(tower):
    returned = 0
    for number in range(120):
        request = random_request(np.random.default_rng([99, number]))
        try:
            [result] = tower.generate(seed=number, steps=4, **request)
        except RuleError as error:
            assert str(error).startswith("no map was found"), "a request that can be met was refused"
            continue
        returned += 1
        assert broken_rules(result.tiles, request) == []
    assert returned >= 118


def test_default_maps_are_connected_have_an_entrance_and_differ(tower):
    maps = tower.generate(60, seed=1)
    assert all(broken_rules(result.tiles, {}) == [] for result in maps)
    assert len({str(result) for result in maps}) == 60


@pytest.mark.parametrize("seed", range(5))
def test_a_wall_is_refused_exactly_when_it_would_cut(seed):
    solid = np.pad(np.zeros((7, 9), bool), 1, constant_values=True)
    walls = Walls(solid)
    for cell in np.random.default_rng(seed).permutation(np.flatnonzero(~solid)).tolist():
        after = solid.copy()
        after.flat[cell] = True
        assert walls.close(cell, cause=cell) == (ndimage.label(~after)[1] <= 1)
        if cell % 3:
            solid.flat[cell] = walls.solid[cell]
        else:
            walls.undo(cause=cell)


@pytest.mark.parametrize("tile", ["door", "monster", "resource"])
@pytest.mark.parametrize("level", ["low", "medium", "high"])
def test_a_density_level_is_a_range_that_holds(tower, tile, level):
    for result in tower.generate(3, seed=0, steps=4, conditions={tile: level}):
        assert result.measurements["levels"][tile] == level


def test_a_count_overrides_a_level_and_a_default(tower):
    [result] = tower.generate(seed=0, conditions={"monster": "high"}, counts={"monster": 1, "entrance": 0})
    assert (result.tiles == MONSTER).sum() == 1 and not (result.tiles == ENTRANCE).any()


def test_a_default_gives_way_to_a_ban(tower):
    assert not (tower.generate(seed=0, ban=["entrance"])[0].tiles == ENTRANCE).any()


@pytest.mark.parametrize("distance", [10, 20, 26])
def test_entrances_keep_their_distance(tower, distance):
    for result in tower.generate(3, seed=0, counts={"entrance": 2}, entrance_distance=distance):
        assert distance <= entrance_distance(result.tiles) < np.inf


def test_walls_go_up_between_kept_entrances_that_lie_near(tower):
    sketch = np.full((13, 13), -1)
    sketch[6, [4, 8]] = ENTRANCE
    for result in tower.generate(3, seed=0, source=sketch, counts={"entrance": 2}, entrance_distance=10):
        assert entrance_distance(result.tiles) >= 10 and pieces(result.tiles) == 1


def sketch_with(*cells):
    sketch = np.full((9, 9), -1)
    for where, tile in cells:
        sketch[where] = tile
    return sketch


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({"counts": {"door": 100, "monster": 100}}, ["exactly 100 door tiles", "exactly 100 monster tiles"]),
        ({"counts": {"wall": (400, None)}}, ["at least 400 wall tiles", "13x13", "231 cells"]),
        ({"counts": {"door": (170, 180)}}, ["170 to 180 door tiles"]),
        ({"counts": {"door": (None, 4)}, "allow": ["door"]}, ["at most 4 door tiles"]),
        (
            {"source": sketch_with((np.s_[1, 1:3], ENTRANCE)), "counts": {"entrance": 1}},
            ["exactly 1 entrance tile", "kept cells"],
        ),
        (
            {"source": sketch_with(((0, 0), WALL), ((0, 8), FLOOR)), "symmetry": "left-right"},
            ["symmetry", "kept", "0,0"],
        ),
        ({"width": 12, "symmetry": "left-right", "counts": {"door": 3}}, ["3 door tiles", "symmetry (left-right)"]),
        (
            {"symmetry": "rotate", "counts": {"door": 3, "entrance": 1}},
            ["3 door tiles", "exactly 1 entrance tile", "symmetry (rotate)"],
        ),
        ({"ban": ["door"], "counts": {"door": 2}}, ["2 door tiles", "ban door"]),
        ({"allow": [("wall", (0, 0, 2, 2)), ("walkable", (1, 1, 2, 2))]}, ["allow wall", "allow walkable", "1,1"]),
        ({"source": sketch_with(((0, 3), FLOOR)), "conditions": {"outer-wall": "yes"}}, ["outer wall", "3,0"]),
        (
            {"allow": [("wall", (6, 0, 1, 13)), ("floor", (0, 0, 1, 1)), ("floor", (12, 0, 1, 1))]},
            ["connectivity", "allow wall"],
        ),
        ({"source": sketch_with((np.s_[1, 1:3], ENTRANCE)), "entrance_distance": 5}, ["entrance distance 5", "1,1"]),
        ({"width": 513}, ["width", "512"]),
        ({"conditions": {"dragons": "high"}}, ["dragons", "monster"]),
        ({"conditions": {"monster": "many"}}, ["many", "low, medium, high"]),
        ({"counts": {"door": (5, 2)}}, ["door", "smaller number first"]),
        ({"counts": {"door": 1.5}}, ["door", "whole number"]),
        ({"region": (1, 1, 2, 2)}, ["region", "--from"]),
        ({"source": sketch_with(), "region": (5, 5, 9, 2)}, ["5,5,9,2", "9x9"]),
        ({"source": [[0, 1], [0]]}, ["equally long"]),
        ({"source": sketch_with(((2, 3), 17))}, ["17", "3,2"]),
        ({"raw": True, "counts": {"door": 1}}, ["raw", "counts"]),
        ({"raw": True, "symmetry": "left-right"}, ["raw", "symmetry"]),
        ({"raw": True, "outer_wall": True}, ["raw", "outer_wall"]),
        ({"raw": "no"}, ["raw", "True or False"]),
        ({"keep": "wall", "source": sketch_with()}, ["keep", "must look like"]),
        (
            {"counts": {"entrance": 1}, "entrance_distance": 4},
            ["entrance distance 4", "exactly 1 entrance tile", "two entrances"],
        ),
        ({"ban": ["entrance"], "entrance_distance": 4}, ["entrance distance 4", "ban entrance"]),
        ({"width": 6, "height": 5, "conditions": {"door": "medium"}}, ["a medium number of door tiles", "30 cells"]),
        (
            {"source": sketch_with((np.s_[:, 4], WALL), (np.s_[0, ::8], ENTRANCE)), "connected": True},
            ["connectivity", "0,0 and 8,0"],
        ),
        ({"colour": "red"}, ["colour"]),
    ],
)
def test_a_plainly_impossible_request_is_refused_by_name_before_the_network_runs(tower, options, names):
    without_a_network = Generator(tower.profile, None)
    with pytest.raises((RuleError, RequestError)) as refusal:
        without_a_network.stream(**options)
    assert all(name in str(refusal.value) for name in names), refusal.value


def test_a_failure_that_shows_only_while_drawing_ends_soon_and_names_its_rule(tower):
    steps = []
    with pytest.raises(RuleError, match="entrance distance 24"):
        options = {"width": 5, "height": 5, "counts": {"entrance": 2}, "entrance_distance": 24}
        tower.generate(seed=0, on_step=lambda *step: steps.append(step), **options)
    assert len(steps) < 6 * Request().tries
