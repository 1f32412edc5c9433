from dataclasses import replace

import numpy as np
import pytest

from tileloom import Generator
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request
from tileloom.maps.conditions import Condition
from tileloom.maps.tileset import FLIPS, Tile, TileSet
from tileloom_models.evaluation import diversity
from tileloom_models.evaluation.nearest import nearest_matches
from tileloom_models.evaluation.patterns import divergence
from tileloom_models.evaluation.pieces import pieces_of
from tileloom_models.evaluation.response import Response, response
from tileloom_models.evaluation.satisfaction import satisfaction
from tileloom_models.evaluation.tell_apart import tell_apart
from tileloom_models.maskgit.levels import THIRDS
from tileloom_models.turns import turn, turns

TILES = TileSet((Tile("floor", "."), Tile("wall", "#", "wall"), Tile("door", "E", "entrance")), FLIPS)
MANY = TileSet(tuple(Tile(f"tile-{index}", chr(0x4E00 + index)) for index in range(600)))


def noise(seed, n, height, width, tiles=3):
    return list(np.random.default_rng(seed).integers(tiles, size=(n, height, width)))


class Unstyled:
    def encode_style(self, tokens, needed):
        return None


def drawn(rows):
    return np.array([[".#E".index(glyph) for glyph in row] for row in rows.split()])


def test_divergence_runs_from_the_same_patterns_to_none_in_common():
    floor, wall = np.zeros((4, 4), int), np.ones((4, 4), int)
    assert divergence([floor, wall], [wall, floor, wall, floor], 2) == 0
    assert divergence([floor], [wall], 3) == pytest.approx(1)
    assert divergence([floor, wall], [floor, wall + 1], 2) == pytest.approx(0.5)


def test_patterns_of_a_large_tile_set_that_differ_in_one_cell_are_kept_apart():
    grid = np.full((3, 3), 1023)
    others = [np.where(np.arange(9).reshape(3, 3) == cell, 511, grid) for cell in range(9)]
    assert divergence([grid], others, 3) == pytest.approx(1)


def test_pieces_never_overlap_and_reach_both_ends():
    grid = np.arange(20 * 70).reshape(20, 70)
    pieces = pieces_of(grid)
    assert [piece.shape for piece in pieces] == [(20, 16)] * 4
    assert len(np.unique(pieces)) == 4 * 20 * 16
    assert (pieces[0][0, 0], pieces[-1][-1, -1]) == (0, grid.size - 1)


def test_the_nearest_map_is_the_one_that_a_plain_search_finds():
    corpus, grids = noise(0, 3, 7, 9) + noise(1, 2, 8, 6) + noise(2, 1, 4, 4), noise(3, 4, 5, 7) + noise(4, 2, 6, 6)
    expected = [
        min(
            (turned != original[y : y + turned.shape[0], x : x + turned.shape[1]]).mean()
            for turned in (turn(grid, how) for how in turns(FLIPS))
            for original in corpus
            for y, x in np.ndindex(*(np.subtract(original.shape, turned.shape) + 1).clip(0))
        )
        for grid in grids
    ]
    matches = nearest_matches(grids, corpus, TILES)
    assert [match.difference for match in matches] == pytest.approx(sorted(expected))
    assert all((match.piece != match.original).mean() == pytest.approx(match.difference) for match in matches)


def test_a_flipped_copy_is_found_only_if_the_tile_set_allows_that_flip():
    corpus = noise(0, 5, 20, 20)
    assert nearest_matches([corpus[3].T], corpus, TILES)[0].difference == 0
    assert nearest_matches([corpus[3].T], corpus, replace(TILES, flips=()))[0].difference > 0.5


def test_a_copied_part_of_a_long_level_is_found_and_empty_sky_is_no_copy():
    (level,), (new,) = noise(0, 1, 20, 200, len(MANY)), noise(1, 1, 14, 48, len(MANY))
    level[:, :30] = new[:, :16] = 0
    new[:, 16:32] = level[3:17, 101:117]
    assert [round(match.difference) for match in nearest_matches([new], [level], MANY)] == [0, 1]


def test_tiles_whose_ids_are_256_apart_are_different_tiles():
    assert nearest_matches([np.full((5, 5), 300)], [np.full((5, 5), 44)], MANY)[0].difference == 1


def test_diversity_sees_repeats_and_copes_with_mixed_sizes():
    first, second = noise(0, 2, 9, 9)
    assert diversity.distinct_share([first, first.copy(), second, first.reshape(3, 27)]) == 0.75
    assert diversity.cell_difference([first, second[:5], second]) == (first != second).mean()
    assert diversity.cell_difference([first, second[:5]]) is None
    assert diversity.pattern_distance([first, first]) == pytest.approx(0, abs=1e-6)
    assert diversity.pattern_distance([first, first + 3]) == 1
    assert diversity.pattern_distance([first]) is None


def test_the_classifier_guesses_between_maps_of_one_source():
    assert tell_apart(noise(0, 150, 8, 8), noise(1, 100, 8, 8), TILES) == pytest.approx(0.5, abs=0.12)


def test_the_classifier_sees_order_where_the_counts_are_equal_even_in_one_large_level():
    level = noise(0, 1, 32, 32, len(MANY))[0].repeat(2, 0).repeat(2, 1)
    shuffled = np.random.default_rng(0).permutation(level.ravel()).reshape(level.shape)
    assert tell_apart([shuffled], [level], MANY) > 0.95


def test_the_classifier_gains_nothing_from_recognising_a_level_by_its_other_pieces():
    levels = [grid + 3 * index for index, grid in enumerate(noise(0, 40, 16, 64))]  # each with tiles of its own
    assert tell_apart(levels[::2], levels[1::2], MANY) < 0.7


def test_too_few_maps_give_no_auc():
    assert tell_apart(noise(0, 50, 8, 8), noise(1, 9, 8, 8), TILES) is None


GOOD = "E...E .###. .#.#. ..... ....."


@pytest.mark.parametrize(
    ("rule", "options", "bad"),
    [
        ("connected", {"connected": True}, "E...E .###. .#.#. ..#.. ....."),
        ("count of door", {"counts": {"door": (1, 2)}}, "E.E.E .###. .#.#. ..... ....."),
        ("symmetry", {"symmetry": "left-right"}, "E...E .###. .#.#. #.... ....."),
        ("allowed tiles", {"ban": [("wall", (0, 4, 5, 1))]}, "E...E .###. .#.#. ..... ....#"),
        ("allowed tiles", {"source": drawn(GOOD), "region": (0, 1, 5, 4)}, "E.... .###. .#.#. ..... ....."),
        ("entrance distance", {"entrance_distance": 4}, "E..E. .###. .#.#. ..... ....."),
    ],
)
def test_each_rule_is_seen_kept_and_broken(rule, options, bad):
    shares = satisfaction(
        [drawn(GOOD)] * 3 + [drawn(bad)], Request(**options), Generator(Profile(TILES, 5, 5), Unstyled())
    )
    assert shares == {rule: 0.75, "all rules": 0.75}


def test_entrance_distance_is_walked_round_walls():
    grid = drawn("E#E.. .#... ..... ..... .....")
    kept = [
        satisfaction([grid], Request(entrance_distance=far), Generator(Profile(TILES, 5, 5), Unstyled()))
        for far in (1, 6, 7)
    ]
    assert [shares["all rules"] for shares in kept] == [1, 1, 0]


def test_allowed_neighbours_have_a_direction():
    tiles = replace(TILES, neighbours={"right": ((0, 0), (0, 1), (1, 1)), "below": ((0, 0), (1, 1))})
    grid = drawn("...## " * 5)
    shares = satisfaction(
        [grid, grid[:, ::-1], grid.T, grid[:, 1:].repeat(2, 1)], Request(), Generator(Profile(tiles, 5, 5), Unstyled())
    )
    assert shares["allowed neighbours"] == 0.5


def test_a_response_is_the_share_in_the_level_and_the_mean_count():
    walls = Condition("wall", THIRDS, (0.1, 0.3))
    assert response(walls, "medium", [drawn(GOOD), np.zeros((5, 5), int)], TILES) == Response(0.5, 2.5)
