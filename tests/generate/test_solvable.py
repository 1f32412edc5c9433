from dataclasses import replace

import numpy as np
import pytest

from sokoban_oracle import fewest_pushes
from tileloom import Generator
from tileloom.errors import RequestError, RuleError
from tileloom.generate.profile import Profile
from tileloom.maps.game_rules import GameRules
from tileloom.maps.tileset import TileSet

FAST = {"seed": 0, "steps": 4}  # in so few steps, the network draws many levels that cannot be solved
SMALL = {"width": 8, "height": 7, "counts": {"box": 2}}
ON_GOALS = """\
#########
#    #  #
# $   $ #
#  *  # #
#   +   #
# .     #
#########
"""
LEVELS = ON_GOALS + "\n#########\n#  .#   #\n# $$  # #\n#  .#@* #\n#   #   #\n#########\n"


@pytest.fixture(scope="module")
def sokoban():
    return Generator.load("sokoban", "cpu")


def saved(tmp_path, text):
    (tmp_path / "levels.xsb").write_text(text)
    return tmp_path / "levels.xsb"


def with_tileset(generator, **changes):
    return Generator(replace(generator.profile, tileset=replace(generator.tileset, **changes)), generator.network)


def test_every_level_can_be_solved_and_knows_its_fewest_pushes(sokoban):
    unchecked = sokoban.generate(20, solvable=False, **FAST, **SMALL)
    assert any(fewest_pushes(str(level)) is None for level in unchecked)
    assert {level.pushes for level in unchecked} == {None}
    for level in sokoban.generate(20, **FAST, **SMALL):
        assert level.pushes == fewest_pushes(str(level)) > 0


@pytest.mark.parametrize(("pushes", "least", "most"), [(3, 3, 3), ((8, 9), 8, 9), ((12, None), 12, 99)])
def test_the_fewest_pushes_are_in_the_range(sokoban, pushes, least, most):
    for level in sokoban.generate(4, pushes=pushes, tries=10, **FAST, **SMALL):
        assert least <= level.pushes == fewest_pushes(str(level)) <= most


def test_a_range_of_boxes_gives_way_to_few_pushes(sokoban):
    [level] = sokoban.generate(counts={"box": (2, 6)}, pushes=3, **FAST)
    assert level.measurements["counts"]["box"] <= fewest_pushes(str(level)) == 3


def test_a_crowded_room_is_mended_in_a_few_tries_and_is_walled_in(sokoban):
    for level in sokoban.generate(3, width=7, height=6, counts={"box": 5}, tries=6, **FAST):
        assert level.measurements["counts"]["box"] == 5 and level.measurements["outer_wall"] == 1
        assert level.pushes == fewest_pushes(str(level))


def test_a_level_too_large_to_search_is_still_drawn_and_claims_no_count(sokoban):
    [level] = sokoban.generate(width=24, height=20, counts={"box": 30}, tries=4, **FAST)
    assert level.measurements["counts"]["box"] == 30 and level.pushes is None


def test_a_mended_level_is_solvable_though_the_solver_gives_up_at_once(sokoban, monkeypatch):
    monkeypatch.setattr("tileloom.puzzles.sokoban.solver.EFFORT", 0)
    for level in sokoban.generate(8, **FAST, **SMALL):
        assert level.pushes in (None, pushes := fewest_pushes(str(level))) and pushes


def test_the_other_rules_hold_in_a_mended_level(sokoban):
    rules = {"ban": [("box", (0, 0, 4, 7))], "allow": [("floor", (3, 3, 2, 1))], "pushes": (9, 12)}
    for level in sokoban.generate(4, **rules, **FAST, **SMALL):
        rows = str(level).splitlines()
        assert "$" not in "".join(row[:4] for row in rows) and rows[3][3:5] == "  "
        assert 9 <= fewest_pushes(str(level)) <= 12


def test_a_symmetric_level_can_be_solved(sokoban):
    for level in sokoban.generate(3, width=9, height=6, counts={"box": 2}, symmetry="left-right", **FAST):
        assert (level.tiles == level.tiles[:, ::-1]).all() and level.pushes == fewest_pushes(str(level))


@pytest.mark.parametrize("pushes", [None, (9, 12)])
def test_a_redraw_keeps_its_cells_and_what_stands_on_goals(sokoban, tmp_path, pushes):
    for level in sokoban.generate(3, source=saved(tmp_path, ON_GOALS), region=(1, 1, 4, 5), pushes=pushes, **FAST):
        rows = str(level).splitlines()
        assert [row[5:] for row in rows] == [row[5:] for row in ON_GOALS.splitlines()]
        assert (rows[3][3], rows[4][4]) == ("*", "+") and level.pushes == fewest_pushes(str(level))
        assert pushes is None or 9 <= level.pushes <= 12


def test_levels_learned_from_a_few_can_be_solved(tmp_path):
    for level in Generator.learn(saved(tmp_path, LEVELS)).generate(4, seed=0, counts={"box": 2}):
        assert level.pushes == fewest_pushes(str(level)) > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pushes": (None, 3)}, "4 boxes to push"),
        ({"pushes": 0}, "0 pushes cannot be drawn"),
        ({"pushes": 5000}, "the limit is 256"),
        ({"counts": {"box": 2, "goal": 5}}, "5 goals and only 2 boxes; add --no-solvable"),
        ({"width": 40, "height": 40, "counts": {"box": 201}}, "limit is 200 boxes"),
        ({"counts": {"player": 2}}, "needs one player"),
        ({"counts": {"box": 0}}, "needs a box"),
        ({"allow": [("box", (1, 1, 1, 1))], "ban": [("goal", (0, 0, 2, 2))]}, "box at 1,1 can never"),
        ({"allow": [("goal", (1, 1, 1, 1)), ("wall", (0, 2, 10, 1)), ("wall", (3, 1, 1, 1))]}, "goal at 1,1"),
    ],
)
def test_what_plainly_cannot_be_met_is_refused_before_drawing(sokoban, options, words):
    with pytest.raises(RuleError, match=words):
        sokoban.stream(connected=False, **options)


def test_a_range_that_is_never_reached_fails_in_its_tries_and_says_so(sokoban):
    with pytest.raises(RuleError, match=r"3 tries .* 55 or more pushes: the last one"):
        sokoban.generate(pushes=(55, None), tries=3, **FAST, **SMALL)


def test_pushes_need_a_puzzle_and_its_check(sokoban, tower):
    with pytest.raises(RequestError, match="names its puzzle"):
        tower.stream(pushes=10)
    with pytest.raises(RequestError, match="solvable is off"):
        sokoban.stream(pushes=10, solvable=False)
    with pytest.raises(RequestError, match="unknown puzzle 'chess'; choose from sokoban"):
        with_tileset(sokoban, game=GameRules(puzzle="chess")).stream()
    with pytest.raises(RequestError, match="named box, goal and player"):
        with_tileset(tower, game=GameRules(puzzle="sokoban")).stream()


def test_the_pieces_are_found_by_their_names_or_by_their_glyphs(sokoban):
    tiles = sokoban.tileset.tiles
    other_glyphs = with_tileset(sokoban, tiles=tuple(replace(tile, glyph=tile.name[0]) for tile in tiles))
    other_names = TileSet(tuple(replace(tile, name=f"my {tile.name}") for tile in tiles), game=sokoban.tileset.game)
    renamed = Generator(Profile(other_names, 10, 10, style_slots=6, style_codes=8), sokoban.network)
    [level] = other_glyphs.generate(**FAST, **SMALL)
    assert np.array_equal(level.tiles, sokoban.generate(**FAST, **SMALL)[0].tiles)
    [level] = renamed.generate(width=8, height=7, counts={"my box": 2, "my goal": 2}, **FAST)
    assert level.pushes == fewest_pushes(str(level))


def test_a_tile_set_that_does_not_say_is_sokoban_only_by_names_and_glyphs_both(sokoban, tower):
    def puzzle(tileset, **stated):
        silent = {key: value for key, value in tileset.to_dict().items() if key != "puzzle"}
        return TileSet.from_dict(silent | stated).game.puzzle

    coins = tuple(replace(tile, name="coin") if tile.name == "box" else tile for tile in sokoban.tileset.tiles)
    assert puzzle(sokoban.tileset) == "sokoban"
    assert puzzle(sokoban.tileset, puzzle="") == puzzle(tower.tileset) == puzzle(TileSet(coins)) == ""
