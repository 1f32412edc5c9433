"""Games without art get hard neighbours where their maps show that some tiles keep apart."""

from itertools import combinations

import numpy as np
import pytest

from tileloom.datasets.loading import load_dataset
from tileloom.formats.tiles_toml import write_tileset
from tileloom.maps.tileset import FLIPS


def save(path, maps):
    path.write_text("\n\n".join("\n".join(map("".join, rows)) for rows in maps) + "\n")
    return path


def dungeons(count=60):
    """A walled room in the void, with a chest that is always in its top left corner."""
    random, maps = np.random.default_rng(0), []
    for _ in range(count):
        rows = np.full((14, 14), "v")
        top, left = random.integers(0, 4, 2)
        rows[top : top + 10, left : left + 10] = "#"
        rows[top + 1 : top + 9, left + 1 : left + 9] = "."
        rows[top + 1, left + 1] = "c"
        maps.append(rows)
    return maps


def allowed(tileset, side):
    return {tileset.tiles[a].glyph + tileset.tiles[b].glyph for a, b in tileset.neighbours[side]}


def test_floor_never_touches_the_void_even_if_one_room_is_broken(tmp_path):
    maps = dungeons()
    maps[0][13, 13] = "."
    tileset = load_dataset([save(tmp_path / "rooms.txt", maps)]).tileset
    assert tileset.neighbours_from == "pairs"
    assert allowed(tileset, "right") == {"vv", "v#", "#v", "##", "#.", ".#", "..", "#c", "c."}


def test_mixed_tiles_and_a_few_maps_get_no_hard_neighbours(tmp_path):
    mixed = np.random.default_rng(0).choice(list("#.v"), (60, 14, 14))
    for maps in mixed, dungeons(1):
        assert load_dataset([save(tmp_path / "maps.txt", maps)]).tileset.neighbours is None


@pytest.mark.parametrize("flips", [flips for size in range(4) for flips in combinations(FLIPS, size)])
def test_flips_allow_exactly_the_pairs_of_the_flipped_maps(tmp_path, flips):
    maps, toml = dungeons(), tmp_path / "tiles.toml"
    path = save(tmp_path / "rooms.txt", maps)
    write_tileset(toml, load_dataset([path]).tileset)
    toml.write_text(toml.read_text().replace("flips = []", f"flips = {list(flips)}"))
    tileset = load_dataset([path], toml).tileset

    turn = dict(zip(FLIPS, (np.fliplr, np.flipud, np.transpose), strict=True))
    images = maps[:8]
    for flip in flips * 2:
        images = images + [turn[flip](rows) for rows in images]
    for side, grids in ("right", images), ("below", [rows.T for rows in images]):
        pairs = {pair for rows in grids for pair in np.char.add(rows[:, :-1], rows[:, 1:]).flat}
        assert allowed(tileset, side) == pairs


@pytest.mark.parametrize(
    ("maps", "origin"), [("vglc/zelda", "pairs"), ("towers/valid", ""), ("boxoban/valid/000.txt", "")]
)
def test_of_the_real_games_only_dungeons_in_a_void_get_them(real_data, maps, origin):
    assert load_dataset([real_data / maps]).tileset.neighbours_from == origin
