import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from door_orders import stranding_order
from tileloom.errors import RequestError, RuleError
from tileloom.generate.result import Map
from tileloom.levels.furnishing import Furnisher
from tileloom.levels.keys import Unfit, place_keys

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
    try:
        keys = place_keys(rows != 1, locks, rows > 86, 0, offers, rng)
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


def test_locks_may_name_the_models_own_tiles(plain, tmp_path):
    (tmp_path / "locks.toml").write_text('[[locks]]\ndoor = "door"\nkey = "resource"\n')
    named = plain.with_palette(tmp_path / "locks.toml")
    for level in named.generate(4, 0, chain=True, counts={"door": 6}, **SMALL):
        assert level.editor_ids is None
        assert stranding_order(str(level).splitlines(), level.arrival, level.exit, "#", {"D": "$"}) is None


def test_keys_that_cannot_be_placed_end_with_the_door(game):
    with pytest.raises(RuleError, match=r"none of 4 maps made a level; in the last, .* at \d,\d.*--no-keys"):
        game.generate(1, 0, counts={"door": 4}, ban=["resource"], tries=4, **SMALL)


def test_a_large_map_loses_doors_until_there_is_room_for_the_keys(game):
    rows = ["E." + "D." * 9 + "#", "#" + "D#" * 10, *["." * 21] * 18, "." * 18 + "$ME"]
    rows[5] = "D" * 21
    tiles = np.array([[".#D$ME".index(glyph) for glyph in row] for row in rows])
    furnisher = Furnisher(game.profile, {"width": 21, "height": 21}, chain=False, arrival=None, keys=None)
    level = furnisher.furnish(Map(tiles, 0, {}, game.profile))
    doors = level.measurements["counts"]["door"]
    assert 30 <= doors < 40 and np.isin(level.editor_ids, (21, 22)).sum() == doors
    assert np.isin(level.editor_ids, (81, 82)).sum() == doors


def test_a_redraw_that_keeps_doors_says_that_it_places_no_keys(game):
    source = game.generate(1, 0, counts={"door": 6}, **SMALL)[0]
    assert "no keys were placed" in game.generate(1, 0, source=source, region=(0, 0, 2, 2))[0].notes[-1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keys": True}, "states no locks"),
        ({"arrival": (13, 0)}, "x of the arrival must be a whole number from 0 to 12"),
        ({"arrival": 3}, "arrival must look like"),
        ({"chain": True, "counts": {"entrance": 3}}, "a chain has 2 of 'entrance'"),
    ],
)
def test_mistakes_are_named(plain, options, message):
    with pytest.raises(RequestError, match=message):
        plain.generate(**options)
