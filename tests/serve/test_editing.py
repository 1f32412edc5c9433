"""`match` and `paint`, as an editor's plugin calls them."""

from dataclasses import replace

import msgspec
import pytest

from tileloom.formats.matching import Matcher
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.palette import PaletteEntry
from tileloom.maps.tileset import Tile, TileSet
from tileloom.serve import editing
from tileloom.serve.messages import EditorTile, MatchParams, PaintParams, Stroke
from tileloom_plugins.python.client import ServerError

FLOOR, WALL, DOOR = range(3)
EMPTY = UNDRAWN = -1
TOP_ROW = [0, 0, 5, 1]
NAMED = [{"number": 7, "names": ["Floor"]}, {"number": 8, "names": ["rock", "wall"]}]
TRAINED = TileSet(
    (Tile("grass", ".", editor=EditorTiles((7, 9))), Tile("rock", "#", "wall", editor=EditorTiles((8,)))),
    editor_tileset="outside",
)


def rows(top, rest):
    return [list(top), *[[rest] * 5] * 4]


def described(top=(0, 1, 2, EMPTY, EMPTY), empty="", **tileset):
    """Cells of 0 are tile 7, of 1 are tile 8, and of 2 are tile 8 flipped."""
    tiles = [{"tileset": 0, "number": number, "flips": flips} for number, flips in [(7, ""), (8, ""), (8, "h")]]
    tileset = {"names": ["mine"], "numbers": list(range(10)), "named": NAMED} | tileset
    return {"tilesets": [tileset], "tiles": tiles, "layers": [{"cells": rows(top, 0), "empty": empty}]}


def match(tileset, editor_map):
    return editing.match(tileset, msgspec.convert({"map": editor_map, "region": TOP_ROW}, MatchParams))


def paint(tileset, editor_map, **drawn):
    return editing.paint(tileset, msgspec.convert({"map": editor_map, "region": TOP_ROW, **drawn}, PaintParams)).strokes


def test_a_layer_goes_to_the_models_tiles_and_only_changed_cells_of_the_region_come_back(client):
    params = {"map": described(), "region": [0, 0, 4, 1]}
    assert client.call("match", **params) == {
        "source": rows([FLOOR, WALL, WALL, UNDRAWN, WALL], FLOOR),
        "source_ids": None,
        "unmapped": None,
        "missing": ["door", "resource", "monster", "entrance"],
    }
    strokes = client.call("paint", **params, tiles=rows([WALL] * 5, DOOR))["strokes"]
    assert strokes == [{"tile": {"tileset": 0, "number": 8, "alternative": 0, "flips": ""}, "cells": [[0, 0], [3, 0]]}]


def test_any_layer_of_a_map_can_be_matched(client):
    editor_map = described()
    editor_map["layers"].append({"cells": rows([1] * 5, 1)})
    assert client.call("match", map=editor_map, region=TOP_ROW, layer=1)["source"] == rows([WALL] * 5, WALL)


def test_what_a_layer_calls_its_empty_cells_is_painted_as_empty_though_a_tile_has_that_name(tower):
    assert match(tower.tileset, described(empty="FLOOR")).source[0] == [FLOOR, WALL, WALL, FLOOR, FLOOR]
    strokes = paint(tower.tileset, described(empty="FLOOR"), tiles=rows([FLOOR] * 5, FLOOR))
    assert strokes == [Stroke(None, [(1, 0), (2, 0)])]


@pytest.mark.parametrize(
    ("tileset", "unmapped"),
    [
        ({"names": ["atlas", "outside"]}, None),
        ({"names": [], "any_name": True}, None),
        ({"names": ["inside"]}, (0, 0)),
        ({"names": ["outside"], "numbers": [7]}, (1, 0)),
    ],
)
def test_numbers_count_only_in_the_tileset_that_the_model_was_trained_on(tileset, unmapped):
    assert match(TRAINED, described(named=[], **tileset)).unmapped == unmapped


def test_tilesets_of_one_name_are_told_apart_by_their_pictures_in_any_order():
    grass = Tile("grass", ".", editor=EditorTiles((7,), tileset="tiles (grass/tiles.png, 16x16, 0123abcd)"))
    rock = Tile("rock", "#", "wall", editor=EditorTiles((7,), tileset="tiles (cave/tiles.png, 16x16, 4567abcd)"))
    tilesets = [
        {"names": ["tiles"], "numbers": [7], "image": f"/game/{folder}/tiles.png", "tile_size": [16, 16]}
        for folder in ("cave", "grass")
    ]
    tiles = [{"tileset": 0, "number": 7}, {"tileset": 1, "number": 7}]
    editor_map = {"tilesets": tilesets, "tiles": tiles, "layers": [{"cells": rows([0] * 5, 1)}]}
    assert match(TileSet((grass, rock)), editor_map).source == rows([1] * 5, 0)


def test_a_palettes_picks_are_painted_in_the_region_and_a_tile_that_is_picked_again_keeps_its_flips():
    editor_map = described(names=["outside"], named=[])
    strokes = paint(TRAINED, editor_map, tiles=rows([0, 1, 1, 0, 0], 0), editor_ids=rows([9, 8, 8, 7, 9], 9))
    assert strokes == [Stroke(EditorTile(0, 9), [(0, 0), (4, 0)]), Stroke(EditorTile(0, 7), [(3, 0)])]


def test_thousands_of_tiles_that_mean_nothing_to_the_model_are_never_matched(monkeypatch):
    matched, tile = [], Matcher.tile
    monkeypatch.setattr(Matcher, "tile", lambda matcher, info: matched.append(info.number) or tile(matcher, info))
    editor_map = described(names=["outside"], numbers=list(range(50_000)))
    assert match(TRAINED, editor_map).missing == []
    assert paint(TRAINED, editor_map, tiles=rows([1] * 5, 0))
    assert set(matched) == {EMPTY, 7, 8, 9}


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"map": described(top=[0])}, "equally long"),
        ({"map": described(top=[3] * 5)}, "a place in the map's tiles"),
        ({"map": described(top=[2**70] * 5)}, "too large"),
        ({"map": described() | {"tilesets": []}}, "a place in the map's tilesets"),
        ({"map": described(empty="lava")}, "empty cells 'lava'; choose from floor"),
        ({"map": described(named=[])}, "tile 7 of the tileset 'mine'"),
        ({"layer": 1}, "no layer 1"),
        ({"region": [3, 3, 9, 9]}, "not inside"),
        ({"editor_ids": [[7]]}, "the size of the layer"),
        ({"editor_ids": rows([3] * 5, 3)}, "no tile 3 that is a 'wall'"),
        ({"tiles": rows([DOOR] * 5, DOOR)}, "no tile for 'door'"),
        ({"tiles": rows([UNDRAWN] * 5, WALL)}, "not drawn"),
    ],
)
def test_a_mistake_is_named(client, params, words):
    with pytest.raises(ServerError, match=words) as caught:
        client.call("paint", **{"map": described(), "region": TOP_ROW, "tiles": rows([WALL] * 5, WALL)} | params)
    assert caught.value.kind == "request"


def test_a_model_with_a_palette_is_told_each_cells_editor_id():
    grass, rock = TRAINED.tiles
    with_palette = replace(TRAINED, tiles=(replace(grass, palette=PaletteEntry((1, 1))), rock))
    matched = match(with_palette, described(names=["outside"], named=[]))
    assert matched.source_ids == rows([7, 8, 8, None, None], 7)
