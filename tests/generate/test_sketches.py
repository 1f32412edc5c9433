import numpy as np
import pytest

from random_requests import ENTRANCE, FLOOR, MONSTER, RESOURCE, WALL, pieces
from tileloom import Generator


def corridor(side=13):
    sketch = np.full((side, side), -1)
    sketch[6] = FLOOR
    sketch[6, [0, -1]] = ENTRANCE
    return sketch


def wall_across(side=13):
    sketch = np.full((side, side), -1)
    sketch[side // 2] = WALL
    return sketch


@pytest.mark.parametrize("is_walled", [False, True])
def test_a_painted_corridor_lies_in_a_floor_like_any_other(tower, is_walled):
    sketch = corridor()
    if is_walled:  # so that half of its cells are painted
        sketch[[0, 5, 7, 12], :] = sketch[:6, [0, 12]] = sketch[7:, [0, 12]] = WALL
        sketch[[5, 7], 6] = -1
    floors = np.array([result.tiles for result in tower.generate(12, seed=0, source=sketch)])
    assert (floors == FLOOR).mean() < 0.25 and (floors == RESOURCE).mean() > 0.11 and (floors == MONSTER).mean() > 0.06


@pytest.mark.parametrize("side", [13, 21])
def test_a_sketch_with_the_usual_entrances_gets_no_more(tower, side):
    for result in tower.generate(6, seed=0, source=corridor(side), steps=4):
        assert (result.tiles == ENTRANCE).sum() == 2


def test_a_sketch_gets_the_entrances_that_are_asked_for(tower):
    [result] = tower.generate(seed=0, source=corridor(), counts={"entrance": 4}, steps=4)
    assert (result.tiles == ENTRANCE).sum() == 4


def test_both_sides_of_a_wall_across_the_map_are_drawn_and_a_note_says_that_it_parts_them(tower):
    for result in tower.generate(6, seed=0, source=wall_across()):
        assert pieces(result.tiles) == 2 and min((half != WALL).sum() for half in np.split(result.tiles, [6])) > 10
        assert "kept walls seal off 1 piece of the map (at 0,7)" in result.notes[0]


def test_a_redraw_of_one_side_of_the_wall_does_not_fill_it_in(tower):
    [before] = tower.generate(seed=0, source=wall_across())
    [after] = tower.generate(seed=1, source=before, region=(0, 7, 13, 6))
    assert pieces(after.tiles) == 2 and (after.tiles[7:] != WALL).sum() > 10


def test_a_map_that_must_be_connected_has_one_side_filled_in_with_a_note(tower):
    [result] = tower.generate(seed=0, source=wall_across(), connected=True, steps=4)
    assert pieces(result.tiles) == 1 and "(at 0,7), now filled in" in result.notes[0]


def test_a_game_with_one_player_has_nothing_drawn_out_of_its_reach():
    [result] = Generator.load("sokoban").generate(seed=0, source=wall_across(10), steps=4)
    assert pieces(result.tiles) == 1 and "filled in" in result.notes[0]
