import json
import shutil

import numpy as np
import pytest

from layered_game import BLOCK, BUSH, CLEAR, FLIPPED, GRASS, ROCK, SAND, TREE, TWIN, WATER, row
from tileloom.datasets.loading import load_dataset
from tileloom.datasets.report import describe
from tileloom.errors import FileError, RequestError
from tileloom.formats import read_maps, read_source
from tileloom.formats.stacks import collecting
from tileloom.formats.stacks.naming import _glyphs
from tileloom.maps.stacks import MAX_STACKS
from tileloom.maps.tileset import TileSet


def test_cells_that_look_the_same_are_one_stack(game):
    same = [(GRASS, 0), (0, GRASS), (GRASS + TWIN, 0), (SAND, GRASS), (BUSH, GRASS), (GRASS, CLEAR)]
    different = [(GRASS, BUSH), (SAND, BUSH), (GRASS, BUSH | FLIPPED), (TREE, GRASS), (GRASS, TREE), (0, 0)]
    ground, things = zip(*same, *different, strict=True)
    data = load_dataset([game.save("a", {"Ground": row(*ground), "Things": row(*things)})])
    ids = data.grids[0][0].tolist()
    assert ids[:6] == [0] * 6
    assert sorted(ids[6:]) == [1, 2, 3, 4, 5, 6]
    assert [data.tileset.names[stack] for stack in (ids[6], ids[8], ids[11])] == [
        "land:0+land:4",
        "land:0+land:4-h",
        "empty",
    ]
    assert data.tileset.stacks.stacks[ids[11]] == ()
    assert data.tileset.neighbours is None


def test_a_stack_is_solid_if_most_of_its_cells_are_in_the_maps_that_have_collision(game):
    ground = row(WATER, WATER, WATER, GRASS, GRASS, GRASS)
    game.save("a", {"Ground": ground, "Collision": row(BLOCK, BLOCK, 0, BLOCK, 0, 0)})
    game.save("silent", {"Ground": ground, "Things": 0 * ground})
    data = load_dataset([game.maps])
    assert {tile.name: tile.role for tile in data.tileset.tiles} == {"land:2": "wall", "land:0": "floor"}
    report = "\n".join(describe(data))
    assert "Ground" in report and "Things" in report and "'Collision' (in 1 map)" in report
    assert "nothing (in 1 map)" in report


def test_chosen_layers_narrow_the_stacks_and_are_remembered(game):
    path = game.save_random("a", 1)
    data = load_dataset([path], layer=["Ground", "Above Player"])
    assert "Things" not in data.layers
    assert len(data.tileset) < len(load_dataset([path]).tileset)
    assert np.array_equal(read_maps(path, data.tileset)[0], data.grids[0])


def test_one_layer_of_tiles_with_classes_is_not_read_as_stacks(game):
    path = game.save("a", {"Ground": row(GRASS, GRASS, ROCK)})
    assert load_dataset([path]).tileset.stacks
    tsx = game.folder / "land.tsx"
    tsx.write_text(tsx.read_text().replace("</t", '<tile id="0" type="floor"/><tile id="3" type="wall"/></t'))
    layered = game.save("b", {"Ground": row(GRASS, GRASS, ROCK), "Things": row(BUSH, 0, 0)})
    assert load_dataset([path]).tileset.names == ["floor", "wall"]
    assert load_dataset([layered], layer="Ground").tileset.names == ["floor", "wall"]
    assert load_dataset([layered]).tileset.stacks


def test_a_map_s_own_stacks_join_at_the_end_and_known_ids_stay(game):
    first = game.save("a", {"Ground": row(GRASS, SAND, SAND), "Things": row(0, 0, BUSH)})
    other = game.save("b", {"Other": row(SAND + TWIN, WATER, GRASS), "Collision": row(0, BLOCK, BLOCK)})
    tileset = load_dataset([first]).tileset
    assert read_source(first, tileset).tileset is tileset
    assert read_source(first, tileset).solid is None

    source = read_source(other, tileset)
    assert source.tileset.tiles[:3] == tileset.tiles
    assert source.tiles[0].tolist() == [tileset.id("land:1"), 3, tileset.id("land:0")]
    assert source.tileset.tiles[3].role == "wall"
    assert source.solid[0].tolist() == [False, True, True]
    assert load_dataset([other], tileset).tileset.tiles == source.tileset.tiles
    with pytest.raises(FileError, match=r"b\.tmx, cell 1,0: the stack land:2 is not in"):
        read_maps(other, tileset)


def test_maps_that_do_not_belong_are_skipped_in_a_folder_and_refused_by_name(game):
    usual = [game.save_random(f"usual{seed}", seed) for seed in range(2)]
    wide = game.save("wide", {"Ground": row(GRASS, SAND, SAND), "Things": row(0, 0, BUSH)}, cell=(16, 8))
    (game.maps / "notes.txt").write_text("abc\ndef\nghi\n")
    data = load_dataset([game.maps])
    assert len(data.grids) == 2
    assert "notes.txt is not a map of Tiled" in data.skipped[0] and "wide.tmx has 16x8 cells" in data.skipped[1]
    with pytest.raises(FileError, match=r"wide\.tmx has 16x8 cells, but the tiles are for 8x8"):
        load_dataset([*usual, wide])


def test_a_missing_picture_is_named(game):
    path = game.save_random("a", 1)
    (game.folder / "tall.png").unlink()
    with pytest.raises(FileError, match=r"tall\.png"):
        load_dataset([path])


def test_too_many_stacks_are_refused_even_in_a_folder(game, monkeypatch):
    game.save_random("a", 1)
    monkeypatch.setattr(collecting, "MAX_STACKS", 5)
    with pytest.raises(FileError, match="limit of 5 different cells"):
        load_dataset([game.maps])


def test_each_of_the_most_stacks_gets_a_glyph_of_its_own():
    glyphs = _glyphs()[:MAX_STACKS]
    assert len(set(glyphs)) == MAX_STACKS and glyphs.isalnum()


def test_a_stored_tile_set_has_no_absolute_path_and_moves_with_its_game(game, tmp_path):
    tileset = load_dataset([game.save_random("a", 1)]).tileset
    text = json.dumps(tileset.relative_to(game.folder / "models").to_dict())
    assert tmp_path.name not in text

    moved = shutil.move(game.folder, tmp_path / "moved")
    again = TileSet.from_dict(json.loads(text)).resolved_from(moved / "models")
    assert again.tiles == tileset.tiles
    assert (again.stacks.stacks, again.stacks.parts) == (tileset.stacks.stacks, tileset.stacks.parts)
    assert np.array_equal(again.stacks.looks, tileset.stacks.looks)
    for picture, before in zip(again.stacks.pictures, tileset.stacks.pictures, strict=True):
        assert np.array_equal(picture.pixels, before.pixels) and picture[2:] == before[2:]
    assert read_source(moved / "maps/a.tmx", again).tileset is again


@pytest.mark.parametrize(
    ("key", "damage"),
    [
        ("pixels", lambda packed: packed[:-8]),
        ("looks", lambda packed: "?"),
        ("pictures", lambda pictures: pictures[1:]),
        ("pictures", lambda pictures: [["huge", 16000, 16000, 0, 0]] * 9),
        ("parts", lambda parts: parts[:1]),
        ("tilesets", lambda tilesets: []),
        ("stacks", lambda stacks: [[-1, 0], *stacks[1:]]),
        ("stacks", lambda stacks: [[0], *stacks[1:]]),
        ("shown", lambda shown: [[999], *shown[1:]]),
        ("shown", lambda shown: shown[1:]),
        ("project", lambda project: project | {"editor": "mota"}),
        ("project", lambda project: project | {"cell_size": [0, 8]}),
        ("layers", lambda layers: None),
    ],
)
def test_damaged_stacks_are_refused(game, key, damage):
    data = json.loads(json.dumps(load_dataset([game.save_random("a", 1)]).tileset.to_dict()))
    data["stacks"][key] = damage(data["stacks"][key])
    with pytest.raises(RequestError, match="the stacks are damaged"):
        TileSet.from_dict(data)


def test_one_layer_of_tiles_without_art_is_not_read_as_stacks(game):
    (game.folder / "land.tsx").write_text('<tileset name="land" tilewidth="8" tileheight="8" tilecount="8"/>')
    tileset = load_dataset([game.save("a", {"Ground": row(GRASS, GRASS, ROCK)})]).tileset
    assert [tile.editor.ids for tile in tileset.tiles] == [(0,), (3,)]


def test_an_unknown_name_says_how_tiles_are_named(game):
    tileset = load_dataset([game.save_random("a", 1)]).tileset
    with pytest.raises(RequestError, match=r"unknown tile 'lava'; write TILESET:NUMBER, as in \w+:\d+") as error:
        tileset.select("lava")
    assert len(str(error.value)) < 200
