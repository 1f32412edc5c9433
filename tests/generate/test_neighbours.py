from dataclasses import replace

import numpy as np
import pytest

from tileloom import Generator, Tile, TileSet
from tileloom.engine.batching import Capacity
from tileloom.errors import RuleError
from tileloom.generate.profile import Profile

# Five heights of ground: a cell may differ from its neighbours by one step.
STEPS = tuple((a, b) for a in range(5) for b in range(5) if abs(a - b) <= 1)
TERRAIN = TileSet(tuple(Tile(f"h{n}", str(n)) for n in range(5)), neighbours={"right": STEPS, "below": STEPS})


class Indifferent:
    """A network that knows nothing, so that the rule does all the work."""

    device, capacity = "cpu", Capacity(1, 1000)

    def forward(self, feeds):
        return np.zeros((*feeds["tokens"].shape, 5), np.float32)

    forward_alone = forward

    def encode_style(self, tokens, needed):
        return None


def generator(tileset=TERRAIN):
    return Generator(Profile(tileset, width=12, height=9), Indifferent())


def steepest(tiles):
    return max(np.abs(np.diff(tiles, axis=axis)).max() for axis in (0, 1))


def test_neighbours_hold_together_with_counts_and_allowed_tiles():
    options = {"counts": {"h4": (8, 10)}, "allow": [("h0", (0, 0, 2, 2))]}
    for result in generator().generate(10, seed=0, **options):
        assert steepest(result.tiles) == 1 and 8 <= (result.tiles == 4).sum() <= 10 and not result.tiles[:2, :2].any()


def test_neighbours_hold_across_the_edge_of_a_region():
    [source] = generator().generate(seed=0, width=45, height=40)
    assert all(steepest(m.tiles) == 1 for m in generator().generate(5, seed=1, source=source, region=(3, 2, 9, 7)))


def test_the_rule_can_be_turned_off():
    assert steepest(generator().generate(seed=0, neighbours=False)[0].tiles) > 1


def test_a_broken_edge_between_kept_cells_does_not_stop_a_redraw():
    source = np.zeros((9, 9), int)
    source[0, 0] = 4
    [result] = generator().generate(seed=0, source=source, region=(3, 3, 4, 4))
    assert result.tiles[0, 0] == 4 and steepest(result.tiles[1:, 1:]) <= 1


def test_a_cell_that_its_neighbours_leave_no_tile_is_named():
    source = np.zeros((9, 9), int)
    source[:, 5:], source[4, 4] = 4, -1
    with pytest.raises(RuleError, match=r"allowed neighbours.*4,4"):
        generator().generate(seed=0, source=source)


def test_rules_that_no_map_can_meet_end_and_name_a_cell():
    # Any one pair can be met, but going right and then down never gives the tile that down and then right does.
    cycle, swap = tuple((a, (a + 1) % 5) for a in range(5)), tuple((a, 4 - a) for a in range(5))
    with pytest.raises(RuleError, match=r"allowed neighbours.*cell at \d+,\d+"):
        generator(replace(TERRAIN, neighbours={"right": cycle, "below": swap})).generate(seed=0)


def test_a_refusal_that_spreads_over_the_whole_map_is_not_repeated_for_every_cell():
    alike, steps = tuple((a, a) for a in range(5)), []
    with pytest.raises(RuleError, match="exactly 5 h0 tiles"):
        generator(replace(TERRAIN, neighbours={"right": alike, "below": alike})).generate(
            seed=0, width=20, height=20, counts={"h0": 5}, on_step=lambda *step: steps.append(step)
        )
    assert len(steps) < 100  # of 400 cells, in all its tries together


def test_symmetry_is_refused_for_tiles_that_may_not_be_flipped():
    with pytest.raises(RuleError, match="may not be flipped left-right"):
        generator().generate(symmetry="left-right")
