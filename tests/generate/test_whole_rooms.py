"""A game whose rooms lie on a grid gets whole rooms, whatever proposes the tiles."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from tileloom import Generator, Tile, TileSet
from tileloom.datasets.loading import load_dataset
from tileloom.engine.batching import Capacity
from tileloom.generate.priors import usual_profile
from tileloom.generate.profile import Profile

VOID, WALL, FLOOR, CHEST = range(4)
TILES = TileSet(
    (Tile("void", "-", "wall"), Tile("wall", "#", "wall"), Tile("floor", "."), Tile("chest", "c", "item")),
    flips=("left-right",),
)
ROWS, COLUMNS = 7, 9


class Clueless:
    device, capacity = "cpu", Capacity(1, 1000)

    def forward(self, feeds):
        return np.zeros((*feeds["tokens"].shape, len(TILES)), np.float32)

    forward_alone = forward

    def encode_style(self, tokens, needed):
        return None


def dungeon(rng):
    """Three by three rooms, of which some are missing. Their walls are two cells thick."""

    def room():
        inside = rng.choice([FLOOR, CHEST], (ROWS - 4, COLUMNS - 4), p=[0.9, 0.1])
        return np.pad(inside, 2, constant_values=WALL) * (rng.random() < 0.7)

    return np.block([[room() for _ in range(3)] for _ in range(3)])


def broken_rooms(tiles):
    rooms = tiles.reshape(-1, ROWS, tiles.shape[1] // COLUMNS, COLUMNS).swapaxes(1, 2).reshape(-1, ROWS, COLUMNS)
    whole = np.pad(np.full((ROWS - 4, COLUMNS - 4), FLOOR), 2, constant_values=WALL)
    return sum(room.any() and (np.minimum(room, FLOOR) != whole).any() for room in rooms)


@pytest.fixture(scope="module")
def dungeons():
    rng = np.random.default_rng(0)
    grids = [dungeon(rng) for _ in range(30)]
    grids[0][:ROWS, :COLUMNS] = VOID
    grids[0][0, 3] = WALL  # a slip of the designer's
    return grids


@pytest.fixture(scope="module")
def clueless(dungeons):
    manifest = json.loads(json.dumps(usual_profile(dungeons, TILES).to_manifest()))
    return Generator(replace(Profile.from_manifest(manifest), window=27), Clueless())


@pytest.mark.parametrize("symmetry", ["none", "left-right"])
def test_even_a_network_that_knows_nothing_draws_whole_rooms(clueless, symmetry):
    for result in clueless.generate(3, seed=0, symmetry=symmetry):
        assert broken_rooms(result.tiles) == 0 and not result.notes
    assert broken_rooms(clueless.generate(seed=0, neighbours=False)[0].tiles) == 9


def test_rooms_lie_side_by_side_and_take_the_share_that_the_network_gives_them(clueless):
    for result in clueless.generate(3, seed=0, width=8 * COLUMNS, height=2 * ROWS, steps=4):
        assert ndimage.label(result.tiles != VOID)[1] == 1
        assert 0.3 < (result.tiles != VOID).mean() < 0.8


def test_rooms_are_whole_with_no_training(dungeons, tmp_path):
    path = tmp_path / "dungeons.txt"
    path.write_text("\n\n".join("\n".join(map("".join, np.array(list("-#.c"))[grid])) for grid in dungeons) + "\n")
    for result in Generator.learn(path).generate(3, seed=0):
        tiles = np.array([["-#.c".index(glyph) for glyph in row] for row in str(result).splitlines()])
        assert broken_rooms(tiles) == 0 and tiles.any()


def test_a_room_that_the_border_would_cut_is_left_out(clueless):
    [result] = clueless.generate(seed=0, width=2 * COLUMNS + 5, height=ROWS + 4)
    assert broken_rooms(result.tiles[:ROWS, : 2 * COLUMNS]) == 0
    assert not result.tiles[ROWS:].any() and not result.tiles[:, 2 * COLUMNS :].any()


def test_one_painted_cell_of_floor_gets_a_room_round_it(clueless):
    sketch = np.full((2 * ROWS, 2 * COLUMNS), -1)
    sketch[3, 4] = FLOOR
    [result] = clueless.generate(seed=0, source=sketch)
    assert broken_rooms(result.tiles) == 0 and (result.tiles[:2, :COLUMNS] == WALL).all()


def test_a_redraw_that_cuts_rooms_leaves_them_whole(clueless, dungeons):
    [result] = clueless.generate(seed=0, source=dungeons[1], region=(4, 3, 18, 14))
    assert result.changed and broken_rooms(result.tiles) == 0


def test_a_map_that_is_off_the_grid_is_still_drawn_with_a_note(clueless, dungeons):
    for options in {"source": dungeons[1][3:, 4:], "region": (2, 2, 9, 9)}, {"width": 6, "height": 6}:
        [result] = clueless.generate(seed=0, **options)
        assert any("does not fit the game's grid of 9x7 rooms" in note for note in result.notes)


def test_rooms_that_lie_anywhere_and_too_few_rooms_make_no_grid(dungeons):
    rng = np.random.default_rng(0)
    shifted = [np.roll(grid, rng.integers(20, size=2), (0, 1)) for grid in dungeons]
    for grids in shifted, dungeons[1:2]:
        assert usual_profile(grids, TILES).room_grid is None


@pytest.mark.parametrize(
    ("maps", "room"),
    [("vglc/zelda", (16, 11)), ("vglc/lode-runner", None), ("vglc/mario", None), ("boxoban/valid/000.txt", None)],
)
def test_of_the_real_games_only_zelda_has_a_grid(real_data, maps, room):
    data = load_dataset([real_data / maps])
    grid = usual_profile(data.grids, data.tileset).room_grid
    assert (grid and grid.room) == room
