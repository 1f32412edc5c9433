"""A redraw keeps the ways that its source had."""

import numpy as np

from player import Jumper, Walker, signs_of
from tileloom.maps.movement import Movement

MOVEMENT = Movement.of({"jump_height": 2, "jump_reach": 3})
CHASM = [
    "..............................",
    "..............................",
    "..............................",
    "..............................",
    ".......................#######",
    "..................###..#######",
    "..............##.......#######",
    ".........###...........#######",
    "#######................#######",
    "#######................#######",
]
REGION = (7, 0, 16, 10)


def crossings(results):
    players = [Jumper(signs_of(result), MOVEMENT.jumps, MOVEMENT.drift) for result in results]
    return [(29, 3) in player.steps_from((0, 7)) and (0, 7) in player.steps_from((29, 3)) for player in players]


def chasm(learn, movement):
    generator = learn([CHASM], movement)
    return generator, {"seed": 0, "source": generator.profile.examples[0], "region": REGION}


def test_a_chasm_that_could_be_crossed_both_ways_still_can(learn):
    generator, request = chasm(learn, MOVEMENT)
    results = generator.generate(8, **request)
    assert all(crossings(results)) and all(result.changed and not result.notes for result in results)
    assert len({result.tiles.tobytes() for result in results}) > 4
    assert not all(crossings(generator.generate(8, connected=False, **request)))


def test_the_requests_movement_does_as_well_as_the_tile_sets(learn):
    generator, request = chasm(learn, None)
    assert all(crossings(generator.generate(4, movement=MOVEMENT, **request)))


def test_a_level_that_is_varied_all_over_still_leads_from_side_to_side(learn):
    generator, request = chasm(learn, MOVEMENT)
    for result in generator.generate(4, **request | {"region": None, "vary": 1}):
        player = Jumper(signs_of(result), MOVEMENT.jumps, MOVEMENT.drift)
        starts = [(0, y) for y in range(10) if player.at(0, y) == "." and player.stands(0, y)]
        assert any(x == 29 and player.stands(x, y) for start in starts for x, y in player.steps_from(start))


def test_a_ban_that_leaves_no_way_is_kept_with_a_note(learn):
    generator, request = chasm(learn, MOVEMENT)
    [result] = generator.generate(ban=[("wall", REGION)], **request)
    assert "may cut the level in two" in result.notes[0]
    assert not np.any(result.tileset.having("wall")[result.tiles[:, 7:23]])


def test_a_map_that_was_drawn_with_a_movement_keeps_its_path_when_it_is_redrawn(caves):
    [source] = caves.generate(seed=1, path="1,12:28,3", movement=MOVEMENT)
    for result in caves.generate(4, seed=0, source=source, region=(8, 0, 14, 14)):
        assert (28, 3) in Jumper(signs_of(result), MOVEMENT.jumps, MOVEMENT.drift).steps_from((1, 12))


def test_a_walk_is_kept_with_no_movement_given(fields):
    wall = fields.tileset.id("wall")
    source = np.full((14, 30), fields.tileset.id("floor"))
    source[:6, 10:20] = source[8:, 10:20] = wall
    request = {"seed": 0, "source": source, "region": (12, 5, 6, 4), "counts": {"wall": (125, None)}}
    for connected, expected in (None, True), (False, False):
        results = fields.generate(6, connected=connected, **request)
        assert all((29, 6) in Walker(signs_of(result)).steps_from((0, 6)) for result in results) == expected
