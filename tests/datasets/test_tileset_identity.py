"""A tile is an id in one tileset, whatever the tileset's name and place in a map."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image

from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.tileset import Tile, TileSet

PATTERN = np.eye(3, dtype=int)


def tileset(image, name="tiles", side=8, tiles=""):
    return f'name="{name}" tilewidth="{side}" tileheight="{side}"><image source="{image}"/>{tiles}'


def write_map(path, tilesets, places):
    """Each cell has the first tile of the tileset at that place in the map."""
    entries = "".join(f'<tileset firstgid="{10 * place + 1}" {text}</tileset>' for place, text in enumerate(tilesets))
    cells = ",".join(map(str, 10 * np.ravel(places) + 1))
    layer = f'<layer width="3" height="3"><data encoding="csv">{cells}</data></layer>'
    path.write_text(f'<map tilewidth="8" tileheight="8">{entries}{layer}</map>')
    return path


def paint(path, colour):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (32, 16), colour).save(path)


GRASS, STONE = tileset("grass/tiles.png"), tileset("stone/tiles.png")


@pytest.fixture
def game(tmp_path):
    """Two maps that look the same, and have their tilesets in different orders."""
    folder = tmp_path / "game"
    paint(folder / "grass/tiles.png", "green")
    paint(folder / "stone/tiles.png", "grey")
    write_map(folder / "a.tmx", [GRASS, STONE], PATTERN)
    write_map(folder / "b.tmx", [STONE, GRASS], 1 - PATTERN)
    return folder


@pytest.mark.parametrize("images", ["there", "missing"])
def test_tilesets_of_one_name_are_told_apart_within_and_across_maps(game, images):
    for image in list(game.glob("*/tiles.png")) if images == "missing" else []:
        image.unlink()
    lone = write_map(game / "c.tmx", [STONE, tileset("other.png", "other")], PATTERN)
    data = load_dataset([game / "a.tmx", game / "b.tmx", lone], one_layer=True)
    a, b, c = data.grids
    assert (a == b).all() and len(data.tileset) == 3
    assert c[0, 1] == a[0, 0] != a[0, 1]


def test_one_layer_maps_whose_picture_is_missing_are_read_as_numbers_and_it_is_named(game):
    for image in list(game.glob("*/tiles.png")):
        image.unlink()
    data = load_dataset([game / "a.tmx", game / "b.tmx"])
    assert data.tileset.stacks is None and (data.grids[0] == data.grids[1]).all()
    assert "tiles.png, which is missing" in data.skipped[0]


@pytest.mark.parametrize("change", ["none", "repainted", "images moved"])
def test_a_tile_set_finds_its_tilesets_again_after_the_project_has_moved(game, tmp_path, change):
    data = load_dataset([game], one_layer=True)
    moved = game.rename(tmp_path / "moved (2)")
    grass, stone = GRASS, STONE
    if change == "repainted":
        paint(moved / "grass/tiles.png", "lime")
        paint(moved / "stone/tiles.png", "white")
    if change == "images moved":
        shutil.move(moved / "grass/tiles.png", moved / "g.png")
        shutil.move(moved / "stone/tiles.png", moved / "s.png")
        grass, stone = tileset("g.png", "lawn"), tileset("s.png")
    path = write_map(moved / "b.tmx", [stone, grass], 1 - PATTERN)
    assert (load_dataset([path], data.tileset).grids[0] == data.grids[0]).all()
    assert (read_maps(path, data.tileset)[0] == data.grids[0]).all()
    assert str(tmp_path.name) not in json.dumps(data.tileset.to_dict())


def test_a_third_tileset_of_that_name_is_not_taken_for_either(game):
    known = load_dataset([game], one_layer=True).tileset
    paint(game / "sand/tiles.png", "yellow")
    with pytest.raises(FileError, match="not in the tile set"):
        load_dataset([write_map(game / "c.tmx", [tileset("sand/tiles.png"), GRASS], PATTERN)], known)


@pytest.mark.parametrize(
    ("second", "tiles"),
    [
        (GRASS, 1),
        (tileset("grass/../grass/tiles.png", "lawn"), 1),
        (tileset("copy.png"), 1),
        (tileset("grass/tiles.png", side=16), 2),
        (tileset("grass/tiles.png", "secret", tiles='<tile id="0" type="wall"/>'), 2),
    ],
    ids=["twice", "renamed", "copied", "cut otherwise", "meaning otherwise"],
)
def test_one_tileset_that_appears_twice_is_one(game, second, tiles):
    shutil.copy(game / "grass/tiles.png", game / "copy.png")
    path = write_map(game / "c.tmx", [GRASS, second, tileset("stone/tiles.png", "stone")], [[0, 1, 2]] * 3)
    data = load_dataset([path], one_layer=True)
    assert len(data.tileset) == tiles + 1
    assert (load_dataset([path], data.tileset).grids[0] == data.grids[0]).all()


def test_a_tileset_whose_name_tells_it_apart_goes_by_its_name(game):
    path = write_map(game / "c.tmx", [GRASS, tileset("stone/tiles.png", "stone")], PATTERN)
    found = load_dataset([path], one_layer=True).tileset
    assert (found.editor_tileset, found.tiles[1].editor.tileset) == ("tiles", "stone")


@pytest.mark.parametrize("second", [STONE, GRASS])
def test_tile_sets_that_number_tilesets_by_their_place_still_match(game, second):
    tiles = Tile("a", "a", editor=EditorTiles((0,))), Tile("b", "b", editor=EditorTiles((0,), tileset="tiles 2"))
    path = write_map(game / "c.tmx", [GRASS, second], PATTERN)
    known = TileSet(tiles, editor_tileset="tiles")
    assert (load_dataset([path], known).grids[0] == PATTERN).all() and (read_maps(path, known)[0] == PATTERN).all()


def test_older_json_keeps_its_classes_properties_and_shapes(tmp_path):
    tiles = {"0": {"type": "door"}, "2": {"objectgroup": {"objects": [{"x": 0}]}}}
    old = {"firstgid": 1, "name": "art", "tiles": tiles, "tileproperties": {"1": {"tileloom": "gem"}}}
    layer = {"type": "tilelayer", "width": 3, "height": 3, "data": [1, 2, 3] * 3}
    (tmp_path / "a.json").write_text(json.dumps({"tilewidth": 8, "tilesets": [old], "layers": [layer]}))
    found = [(tile.name, tile.role) for tile in load_dataset([tmp_path], one_layer=True).tileset.tiles]
    assert found == [("door", "gate"), ("gem", "item"), ("tile-2", "wall")]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (GRASS, 8),
        ('margin="1" spacing="2" ' + GRASS, 3),
        ('tilewidth="8" tileheight="8"><image source="gone.png" width="24" height="17"/>', 6),
        ('tilewidth="8" tileheight="8"><image source="grass/tiles.png" width="8" height="8"/>', 8),
    ],
)
def test_a_tileset_with_no_count_has_as_many_tiles_as_its_image_holds(game, text, count):
    assert open_maps(write_map(game / "c.tmx", [text], 0 * PATTERN)).values() == list(range(count + 1))
