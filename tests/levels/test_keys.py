from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, reject, settings
from hypothesis import strategies as st
from scipy import ndimage

from door_orders import stranding_order
from tileloom import Generator, Map, Request
from tileloom.errors import RequestError, RuleError
from tileloom.generate.finish import finish
from tileloom.generate.finish.keys import own_keys
from tileloom.generate.tries import Unfit
from tileloom.maps.rooms import Rooms

KEY_OF = {81: 21, 82: 22}
SMALL = {"width": 9, "height": 9, "steps": 6}


def stranding(level):
    return stranding_order(level.editor_ids.tolist(), level.arrival, level.exit, {1, 2}, KEY_OF)


def test_the_checker_finds_the_order_that_wastes_a_key():
    def order(*rows):
        return stranding_order(rows, (0, 0), (5, 0), "#", {"D": "k", "B": "b"})

    assert order("Sk.D.E", "#D####") == [(1, 1)]
    assert order("Sk.D.E", "#D####", "#k####") is None
    assert order("SkkD.E", "#DD###") in ([(1, 1), (2, 1)], [(2, 1), (1, 1)])
    assert order("Sk.D.E", "#B####") is None
    assert order("Sk.B.E") == []


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_no_order_strands_the_player_in_any_maze(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([0, 1, 81, 82], (6, 7), p=[0.58, 0.24, 0.12, 0.06])
    rows[0, :2], rows[1, 0], rows[-1, -1] = (88, 0), 1, 87
    locks = np.select([rows == 81, rows == 82], [0, 1], -1)
    offers = [(rows == 0) * rng.integers(1, 3, rows.shape)] * 2
    rooms = Rooms(rows != 1, locks, rows > 86, 0)
    assume(rooms.exits())
    try:
        keys = own_keys(rooms, locks >= 0, offers, rng)
    except Unfit:
        reject()
    assert all(rows.flat[cell] == 0 for cell in keys) and len(keys) <= (locks >= 0).sum()
    for cell, lock in keys.items():
        rows.flat[cell] = 21 + lock
    assert stranding_order(rows.tolist(), (0, 0), (6, 5), {1}, KEY_OF) is None


def test_a_chain_joins_its_stairs_and_has_one_key_for_each_door(game):
    floors = game.generate(8, 3, chain=True, arrival=(2, 3), counts={"door": (3, 8)}, **SMALL)
    assert [level.arrival for level in floors] == [(2, 3), *(level.exit for level in floors[:-1])]
    for level in floors:
        ids = level.editor_ids
        assert (ids[level.arrival[::-1]], ids[level.exit[::-1]], np.isin(ids, (87, 88)).sum()) == (88, 87, 2)
        assert all((ids == door).sum() == (ids == key).sum() for door, key in KEY_OF.items())
        assert stranding(level) is None
    again = game.generate(seed=floors[5].seed, **floors[5].settings)[0]
    assert np.array_equal(again.editor_ids, floors[5].editor_ids)
    assert game.generate(1, 3, start=2, **floors[0].settings)[0].exit == floors[2].exit


def test_without_placed_keys_the_player_is_stranded(game):
    assert any(stranding(level) is not None for level in game.generate(6, 0, keys=False, counts={"door": 6}, **SMALL))


def test_keys_break_no_other_rule(game):
    rules = {"counts": {"resource": 9, "door": 4}, "symmetry": "left-right", "ban": [("resource", (0, 0, 9, 3))]}
    for level in game.generate(5, 1, **rules, **SMALL):
        assert level.measurements["counts"]["resource"] == 9 and np.array_equal(level.tiles, level.tiles[:, ::-1])
        assert game.tileset.id("resource") not in level.tiles[:3]
        assert np.isin(level.editor_ids, (21, 22)).sum() == 4


def test_locks_may_name_the_models_own_tiles(tower, tmp_path):
    (tmp_path / "locks.toml").write_text('[[locks]]\ndoor = "door"\nkey = "resource"\n')
    named = tower.with_palette(tmp_path / "locks.toml")
    for level in named.generate(4, 0, chain=True, counts={"door": 6}, **SMALL):
        assert level.editor_ids is None
        assert stranding_order(str(level).splitlines(), level.arrival, level.exit, "#", {"D": "$"}) is None


def test_keys_that_cannot_be_placed_end_with_the_door(game):
    with pytest.raises(RuleError, match=r"4 tries .*--no-keys.* at \d,\d"):
        game.generate(1, 0, counts={"door": 4}, ban=["resource"], tries=4, **SMALL)


def finished(generator, rows):
    """The rows, as if the network had drawn them."""
    tiles = np.array([[".#D$ME".index(glyph) for glyph in row] for row in rows])
    job = generator.resolve(Request(width=len(rows[0]), height=len(rows)))
    return finish(Map(tiles, 0, job.request, job.profile), job.canvas)


def test_a_map_loses_doors_until_there_is_room_for_the_keys(game):
    rows = ["E." + "D." * 9 + "#", "#" + "D#" * 10, *["." * 21] * 18, "." * 18 + "$ME"]
    rows[5] = "D" * 21
    level = finished(game, rows)
    doors = np.isin(level.editor_ids, (81, 82)).sum()
    assert 30 <= doors < 40 and np.isin(level.editor_ids, (21, 22)).sum() == doors
    assert (level.tiles == game.tileset.id("door")).sum() == doors


def test_a_redraw_of_a_floor_whose_doors_all_have_keys_strands_nobody(game):
    for seed in range(8):
        [source] = game.generate(1, seed, counts={"door": (3, 7)}, **SMALL)
        [level] = game.generate(1, seed, source=source, region=(1, 1, 5, 6))
        assert stranding(level) is None and level.changed and not level.notes


def can_be_finished(ids, held=0):
    """With `held` more yellow keys, by some order of doors; a search of its own over the cells."""
    pending, seen = [frozenset()], set()
    while pending:
        opened = pending.pop()
        is_open = ~np.isin(ids, (1, 2, 81, 82))
        is_open.flat[list(opened)] = True
        pieces = ndimage.label(is_open)[0]
        reached = pieces == pieces[ids == 88][0]
        if reached[ids == 87].any():
            return True
        for door in np.flatnonzero(ndimage.binary_dilation(reached) & ~reached & np.isin(ids, (81, 82))):
            kind = ids.flat[door]
            keys = (ids[reached] == KEY_OF[kind]).sum() + held * (kind == 81)
            if keys > (ids[reached] == kind).sum() and opened | {door} not in seen:
                seen.add(opened | {door})
                pending.append(opened | {door})
    return False


SCARCE = np.array(
    [
        [1, 1, 1, 1, 1, 1, 1, 1, 1],
        [1, 88, 0, 21, 1, 0, 201, 0, 1],
        [1, 0, 0, 21, 81, 0, 0, 0, 1],
        [1, 81, 1, 82, 1, 1, 1, 81, 1],
        [1, 27, 1, 31, 1, 0, 0, 0, 1],
        [1, 27, 1, 31, 1, 0, 1, 82, 1],
        [1, 1, 1, 1, 1, 0, 1, 27, 1],
        [1, 87, 0, 0, 0, 0, 1, 27, 1],
        [1, 1, 1, 1, 1, 1, 1, 1, 1],
    ]
)


@pytest.mark.parametrize("region", [(1, 1, 4, 3), (4, 1, 4, 6), (2, 2, 5, 5)])
@pytest.mark.parametrize("brought", [0, 1])
def test_a_redraw_of_a_floor_with_scarce_keys_can_be_finished_as_the_source_could(game, region, brought):
    ids = SCARCE.copy()
    ids[1, 3] = 31 if brought else 21
    assert can_be_finished(ids, brought) and not can_be_finished(ids, brought - 1)
    tiles = np.vectorize(game.tileset.tile_of, otypes=[int])(ids.astype(object))
    for level in game.generate(6, 0, source=tiles, source_ids=ids, region=region):
        assert can_be_finished(level.editor_ids, brought)
        for door, key in KEY_OF.items():
            spare = [(floor == key).sum() - (floor == door).sum() for floor in (level.editor_ids, ids)]
            assert spare[0] >= spare[1]


def test_keys_change_only_the_cells_that_the_request_gave(game, tower):
    [source] = tower.generate(1, 0, width=24, height=19, counts={"door": 50, "entrance": 2}, steps=4)
    for level in game.generate(3, 0, source=source, keep=["resource"], vary=0.01):
        assert (level.tiles != source.tiles).sum() == level.changed <= 4


def test_a_redraw_says_when_it_does_not_know_the_kept_doors(game):
    source = game.generate(1, 0, counts={"door": 6}, **SMALL)[0].tiles
    assert "they got no keys" in game.generate(1, 0, source=source, region=(0, 0, 2, 2))[0].notes[0]


def test_stairs_stay_off_the_border_where_the_games_own_do(game):
    inside = Generator(
        replace(game.profile, tileset=replace(game.tileset, game=replace(game.tileset.game, stairs_inside=True))),
        game.network,
    )
    floors = inside.generate(8, 0, chain=True, arrival=(0, 4), **SMALL)
    assert floors[0].arrival == (0, 4) and all(0 < min(level.exit) <= max(level.exit) < 8 for level in floors)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keys": True}, "states no locks"),
        ({"arrival": (13, 0)}, "x of the arrival must be a whole number from 0 to 12"),
        ({"arrival": 3}, "arrival must look like"),
        ({"chain": True, "counts": {"entrance": 3}}, "a chain has 2 of 'entrance'"),
    ],
)
def test_mistakes_are_named(tower, options, message):
    with pytest.raises(RequestError, match=message):
        tower.generate(**options)
