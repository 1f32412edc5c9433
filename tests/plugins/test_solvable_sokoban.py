from dataclasses import replace

import numpy as np
import pytest

from tileloom import Generator
from tileloom_plugins.python.solvable_sokoban import fewest_pushes, solvable_levels


@pytest.mark.parametrize(
    ("rows", "pushes"),
    [("#######|#@$  .#|#######", 3), ("#######|#$@  .#|#######", None), ("######|#  . #|# $@ #|#    #|######", 2)],
)
def test_the_solver_finds_the_fewest_pushes(rows, pushes):
    [level] = Generator.load("sokoban").generate(seed=0, steps=1)
    tiles = np.array([[" #$.@".index(glyph) for glyph in row] for row in rows.split("|")])
    assert fewest_pushes(replace(level, tiles=tiles)) == pushes


def test_accepted_levels_are_solvable_and_have_one_player_and_a_goal_for_each_box():
    levels = list(solvable_levels(2, least_pushes=8, seed=0))
    assert len(levels) == 2
    for level in levels:
        assert fewest_pushes(level) >= 8
        assert [level.measurements["counts"][name] for name in ("player", "box", "goal")] == [1, 4, 4]
