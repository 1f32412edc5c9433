"""Whatever is asked of the paths, a player who shares no code with the rule can do it."""

import numpy as np
import pytest

from player import Jumper, Walker, signs_of
from random_requests import broken_rules
from tileloom.errors import RuleError
from tileloom.maps.movement import Movement


def cells_with(result, name):
    return [(x, y) for y, x in np.argwhere(result.tileset.select(name)[result.tiles]).tolist()]


def jumper(result, table):
    movement = Movement.of(table)
    return Jumper(signs_of(result), movement.jumps, movement.drift, movement.height)


@pytest.mark.parametrize("seed", range(24))
def test_a_jumping_player_can_follow_the_route(caves, seed):
    rng = np.random.default_rng(seed)
    height, reach, tall = rng.integers(1, [5, 7, 3]).tolist()
    movement = {"jump_height": height, "jump_reach": reach, "height": tall}
    path = ["left:right", "right:left", "2,12:27,2", "bottom:top", "start:15,3", "top:left"][seed % 6]
    [result] = caves.generate(seed=seed, path=path, movement=movement)
    [route] = result.routes
    assert jumper(result, movement).can_follow(route)
    for end, (x, y) in zip(path.split(":"), (route[0], route[-1]), strict=True):
        is_there = {"left": x == 0, "right": x == 29, "top": y < 3, "bottom": y > 10}
        assert is_there.get(end) or end == f"{x},{y}" or (x, y) in cells_with(result, end)


@pytest.mark.parametrize("seed", range(10))
def test_all_gold_can_be_reached_from_every_start_and_nowhere_is_a_trap(caves, seed):
    no_traps = seed % 2 == 1
    [result] = caves.generate(seed=seed, reach=["items"], no_traps=no_traps, movement="ladders")
    player, starts, gold = jumper(result, "ladders"), cells_with(result, "start"), cells_with(result, "gold")
    assert starts and gold
    for start in starts:
        assert player.steps_from(start).keys() >= set(gold)
        assert not no_traps or player.traps(start, {starts[0]}) == []


def test_without_the_rule_most_of_those_levels_cannot_be_finished(caves):
    results = caves.generate(6, seed=0, counts={"start": 1})
    reached = [jumper(result, "ladders").steps_from(*cells_with(result, "start")) for result in results]
    assert sum(cells.keys() >= set(cells_with(r, "gold")) for cells, r in zip(reached, results, strict=True)) <= 2


@pytest.mark.parametrize("seed", range(10))
def test_a_walk_goes_round_hazards_and_over_ledges_one_way_and_never_gets_stuck(fields, seed):
    movement = ["walk", "walk8"][seed % 2]
    [result] = fields.generate(
        seed=seed, path=["0,0:29,13", "29,13:0,0"], reach=["gold"], no_traps=True, movement=movement
    )
    player = Walker(signs_of(result), diagonal=movement == "walk8")
    assert [(route[0], route[-1]) for route in result.routes] == [((0, 0), (29, 13)), ((29, 13), (0, 0))]
    assert all(map(player.can_follow, result.routes))
    assert player.steps_from((0, 0)).keys() >= set(cells_with(result, "gold"))
    assert player.traps((0, 0), {(29, 13)}) == []


@pytest.mark.parametrize("path", ["left:right@road", "top:right@road", "left:right=40@road"])
def test_a_confined_path_keeps_to_its_tiles(fields, path):
    for result in fields.generate(3, seed=0, path=path):
        [route] = result.routes
        assert set(route) <= set(cells_with(result, "road")) and Walker(signs_of(result)).can_follow(route)
        assert len(route) > (40 if "=" in path else 9)


@pytest.mark.parametrize("seed", range(8))
def test_no_way_is_shorter_than_the_least_length_and_the_other_rules_hold(tower, seed):
    others = [{"counts": {"door": 3}}, {"symmetry": "left-right"}, {"outer_wall": True}, {"width": 21}][seed % 4]
    [result] = tower.generate(seed=seed, path={"start": (1, 6), "goal": (11, 6), "least": 20}, **others)
    assert Walker(signs_of(result)).steps_from((1, 6))[11, 6] == len(result.routes[0]) - 1 >= 20
    assert broken_rules(result.tiles, others) == []


def test_a_path_between_two_of_one_tile_has_both(tower):
    for result in tower.generate(4, seed=0, path="entrance:entrance"):
        [route] = result.routes
        assert route[0] != route[-1] and {route[0], route[-1]} <= set(cells_with(result, "entrance"))


def test_a_side_starts_on_the_ground_and_not_on_a_roof(caves):
    for result in caves.generate(8, seed=0, path="left:right", movement="platformer"):
        player, (_, y) = jumper(result, "platformer"), result.routes[0][0]
        assert not [below for below in range(y + 1, 14) if player.at(0, below) not in "#!" and player.stands(0, below)]


def test_a_seed_gives_one_map_alone_and_among_others(tower):
    together = tower.generate(3, seed=5, path="left:right=18")
    for result in together:
        [alone] = tower.generate(seed=result.seed, **result.settings)
        assert np.array_equal(alone.tiles, result.tiles) and alone.routes == result.routes


def test_a_solid_tile_is_reached_from_beside_it_and_not_walked_through(learn):
    generator = learn([["@...#....", "....#....", "....#....", "....#..$.", "....#...."]])
    source = generator.profile.examples[0]
    request = {"seed": 0, "source": source, "movement": "walk", "connected": False}
    [result] = generator.generate(region=(0, 4, 2, 1), path="start:wall", **request)
    assert result.routes[0][-1] in cells_with(result, "wall")
    with pytest.raises(RuleError, match="no nearer to the item at 7,3"):
        generator.generate(region=(0, 4, 2, 1), reach=["wall", "gold"], **request)
