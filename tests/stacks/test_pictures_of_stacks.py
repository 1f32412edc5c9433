import numpy as np
import pytest
from PIL import Image

from layered_game import BUSH, GRASS, SAND, SIDE, TREE, row
from tileloom.datasets.loading import load_dataset
from tileloom.pictures import sheets
from tileloom.pictures.sheets import BACKGROUND, sheet
from tileloom.pictures.sprites import SIZE, tile_art, tile_atlas, tile_pictures


def art_of(game, gid):
    if gid == TREE:
        return Image.open(game.folder / "tall.png")
    return Image.open(game.folder / "land.png").crop(((gid - 1) * SIDE, 0, gid * SIDE, SIDE))


@pytest.mark.parametrize("isometric", [False, True])
def test_a_picture_has_each_layer_over_the_last_and_near_tiles_over_far_ones(game, isometric):
    random = np.random.default_rng(3)
    choices = {"Ground": [GRASS, SAND, 0], "Things": [0, TREE], "Top": [0, 0, BUSH]}
    layers = {name: random.choice(gids, (5, 7)) for name, gids in choices.items()}
    cell = (SIDE, SIDE // 2) if isometric else (SIDE, SIDE)
    data = load_dataset([game.save("a", layers, orientation="isometric" if isometric else "orthogonal", cell=cell)])

    expected = Image.new("RGBA", (48, 24) if isometric else (56, 40), BACKGROUND)
    for gids in layers.values():
        for y, x in sorted(np.argwhere(gids).tolist(), key=lambda at: (sum(at), at[1]) if isometric else at):
            left, bottom = ((x - y + 4) * 4, (x + y + 2) * 2) if isometric else (x * SIDE, (y + 1) * SIDE)
            art = art_of(game, gids[y, x])
            expected.paste(art, (left, bottom - art.height), art)
    assert np.array_equal(sheet(data.grids, data.tileset), expected.convert("RGB"))


def test_a_sheet_shrinks_only_to_keep_within_its_limit(game, monkeypatch):
    data = load_dataset([game.save("a", {"Ground": row(GRASS, SAND, SAND, SAND, SAND), "Things": row(*[BUSH] * 5)})])
    assert sheet(data.grids * 4, data.tileset, 2).size == (88, 88)
    monkeypatch.setattr(sheets, "MAX_PIXELS", 50 * 50)
    assert sheet(data.grids * 4, data.tileset, 2).size == (44, 44)


def test_the_pictures_of_stacks_show_all_their_layers(game):
    tileset = load_dataset([game.save("a", {"Ground": row(GRASS, GRASS, 0), "Things": row(0, BUSH, BUSH)})]).tileset
    pictures = dict(zip(tileset.names, tile_pictures(tileset, SIDE), strict=True))
    assert np.array_equal(pictures["land:0+land:4"], Image.alpha_composite(art_of(game, GRASS), art_of(game, BUSH)))
    assert np.array_equal(pictures["land:4"].getchannel("A"), art_of(game, BUSH).getchannel("A"))

    atlas, columns = tile_atlas(tileset, 2)
    assert (atlas.size, columns) == ((2 * SIZE, 2 * SIZE), 2)
    assert np.array_equal(np.asarray(atlas)[SIZE:, :SIZE], tile_art(tileset)[2])
