"""Redrawn and new LDtk levels with all their layers."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from formats.ldtk_projects import (
    ALL,
    HEIGHT,
    WIDTH,
    WINTER,
    art,
    art_layer,
    entities,
    int_grid,
    project,
    read_project,
    spelled,
    tile,
    tiles_layer,
)
from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import read_source, write_maps
from tileloom.formats.layered import EMPTY, EditorTile, Layer
from tileloom.formats.ldtk.layered import new_map, read


def write(files):
    """Gives the project, with its external levels put back in."""
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return read_project(next(iter(files)))


def named(data, name, level=0):
    return next(item for item in data["levels"][level]["layerInstances"] if item["__identifier"] == name)


def with_tile(content, name, x, y, tileset, number, above=False):
    """On a new top layer, if none has that name."""
    layers = [replace(item, cells=item.cells.copy()) for item in content.layers]
    if name not in [item.name for item in layers]:
        layers.append(Layer(name, np.full(content.solid.shape, EMPTY), above))
    next(item for item in layers if item.name == name).cells[y, x] = len(content.tiles)
    tiles = [*content.tiles, EditorTile(len(content.tilesets), number)]
    return replace(content, layers=layers, tiles=tiles, tilesets=[*content.tilesets, tileset])


def random_level(rng):
    def piles(share):
        cells = [(x, y) for y in range(HEIGHT) for x in range(WIDTH) if rng.random() < share]
        return [
            tile(x, y, int(rng.integers(8)), int(rng.integers(4)), [1, 1, 0.25][rng.integers(3)])
            for x, y in cells
            for _ in range(rng.integers(1, 4))
        ]

    walls = {(x, y): int(rng.integers(3)) for y in range(HEIGHT) for x in range(WIDTH)}
    return [
        tiles_layer("Roofs", piles(0.3), overrideTilesetUid=WINTER),
        entities((8, 8, 8, 8)) | {"unknown": {"kept": [1.5, "é"]}},
        int_grid("Fine", {(1, 1): 1}, size=4),
        art_layer(source=5, killer=1),
        int_grid("Level", walls, names=("wall", "ladder")),
        tiles_layer("Ground", piles(0.9)),
    ]


def with_art(save_ldtk, data):
    path = save_ldtk(data, "scratch/world.ldtk")
    level = read(path)[0]
    return write(level.rewritten(level.content, ~ALL, path))


@pytest.mark.parametrize("seed", range(20))
def test_drawn_cells_are_written_with_the_art_of_a_fresh_start_and_all_else_stays(save_ldtk, tmp_path, seed):
    rng = np.random.default_rng(seed)
    data = with_art(save_ldtk, project(random_level(rng), random_level(rng)))
    path = save_ldtk(data, external=seed % 2 == 1)
    level = read(path)[0]
    target, drawn = path.parent / rng.choice(["world.ldtk", "copy.ldtk"]), rng.random(ALL.shape) < 0.3
    layers = [replace(item, cells=rng.permuted(item.cells)) for item in level.content.layers]
    content = replace(level.content, layers=layers)

    written = write(level.rewritten(content, drawn, target))

    again = read(target)[0].content
    assert np.array_equal(spelled(again), np.where(drawn, spelled(content), spelled(level.content)))
    assert np.array_equal(again.solid, spelled(again)[1] == "Level 1 ")
    expected = copy.deepcopy(data)
    for name, key in [("Roofs", "gridTiles"), ("Ground", "gridTiles"), ("Level", "intGridCsv")]:
        named(expected, name)[key] = named(written, name)[key]
    named(expected, "Art")["autoLayerTiles"] = None
    assert json.dumps(written) == json.dumps(with_art(save_ldtk, expected))

    # Drawing the old cells again gives the very JSON, and so does the map that was first read.
    redrawn = read(target)[0]
    old = [replace(item, cells=item.cells.copy()) for item in level.content.layers]
    for item in old:
        item.cells[item.cells != EMPTY] += len(again.tiles)
    back = replace(again, layers=old, tiles=again.tiles + level.content.tiles)
    assert json.dumps(write(redrawn.rewritten(back, ALL, target))) == json.dumps(data)
    assert write(level.rewritten(level.content, ALL, target)) == data


@pytest.mark.parametrize("external", [False, True])
def test_tiles_of_another_tileset_get_a_layer_of_their_own_in_every_level(save_ldtk, external):
    levels = [[entities(), tiles_layer("Ground", [tile(0, 0, 1)], overrideTilesetUid=uid)] for uid in (None, WINTER)]
    path = save_ldtk(project(*levels), external=external)
    summer, winter = read(path)
    [snow] = winter.content.tilesets
    assert winter.takes(0, snow) and not summer.takes(0, snow)

    content = with_tile(with_tile(summer.content, "Ground", 0, 0, snow, "2"), "Tree tops", 3, 1, snow, "7", above=True)
    written = write(summer.rewritten(content, ALL, path))

    names = ["Tree_tops", "Things", "Ground_2", "Ground"]
    assert [item["identifier"] for item in written["defs"]["layers"]] == names
    assert all([item["__identifier"] for item in level["layerInstances"]] == names for level in written["levels"])
    assert [named(written, name)["gridTiles"] for name in names] == [[tile(3, 1, 7)], [], [tile(0, 0, 2)], []]
    assert (named(written, "Ground_2")["__tilesetDefUid"], written["nextUid"]) == (WINTER, 202)


def test_a_tileset_of_another_project_is_added_but_its_values_are_refused(save_ldtk):
    data = project([int_grid("Zones", {}), tiles_layer("Ground")])
    [other] = read(save_ldtk(data, "other/world.ldtk"))
    data = project([int_grid("Level", {})])
    data["defs"]["tilesets"] = []
    path = save_ldtk(data)
    [level] = read(path)
    summer, zones = other.content.tilesets
    with pytest.raises(FileError, match="values of the IntGrid layer Zones, which was not read"):
        level.rewritten(with_tile(level.content, "Zones", 0, 0, zones, "1"), ALL, path)
    with pytest.raises(FileError, match=r"Level of .* has no value 3"):
        level.rewritten(with_tile(level.content, "Level", 0, 0, level.content.tilesets[0], "3"), ALL, path)
    written = write(level.rewritten(with_tile(level.content, "Ground", 0, 0, summer, "5"), ALL, path))
    assert [tileset["relPath"] for tileset in written["defs"]["tilesets"]] == ["../other/Summer.png"]
    assert named(written, "Ground")["gridTiles"] == [tile(0, 0, 5)]


@pytest.mark.parametrize("external", [False, True])
def test_a_new_map_is_a_project_of_the_games_definitions_with_one_empty_level(save_ldtk, tmp_path, external):
    data = project(random_level(np.random.default_rng(0)))
    data["levels"][0]["fieldInstances"] = [
        {"defUid": 80, "__type": "String", "__value": "file:song"},
        {"defUid": 81, "__type": "Array<Point>", "__value": [{"cx": 8, "cy": 7}], "realEditorValues": [{}]},
    ]
    [example] = read(save_ldtk(data, external=external))
    target = tmp_path / "out/new.ldtk"
    made = new_map(json.loads(json.dumps(example.blank())), 5, 3, target)
    assert made.content.tilesets == example.content.tilesets and not made.content.tiles and not made.fixed.any()

    files = made.rewritten(made.content, np.ones((3, 5), bool), target)
    written = write(files)

    assert list(files) == [target, tmp_path / "out/new/Level_0.ldtkl"][: 1 + external]
    assert written["defs"]["layers"] == data["defs"]["layers"]
    assert written["defs"]["tilesets"][0]["relPath"] == "../game/Summer.png"
    [level] = written["levels"]
    assert (level["pxWid"], level["pxHei"], level["uid"], written["nextUid"]) == (40, 24, 200, 201)
    assert [field["__value"] for field in level["fieldInstances"]] == ["file:song", []]
    assert named(written, "Fine")["intGridCsv"] == [0] * 60
    assert [item["t"] for item in named(written, "Art")["autoLayerTiles"]] == [6] * 15
    assert len({owner["iid"] for owner in (data, written, level, *level["layerInstances"])}) == 9


def test_a_new_map_keeps_only_its_own_world(save_ldtk, tmp_path):
    data = project([tiles_layer("Ground")], [tiles_layer("Ground")])
    worlds = [{"identifier": f"World_{number}", "levels": [level]} for number, level in enumerate(data["levels"])]
    example = read(save_ldtk(data | {"levels": [], "worlds": worlds}))[1]
    made = new_map(example.blank(), WIDTH, HEIGHT, tmp_path / "new.ldtk")
    written = write(made.rewritten(made.content, ALL, tmp_path / "new.ldtk"))
    assert [(world["identifier"], len(world["levels"])) for world in written["worlds"]] == [("World_1", 1)]


def test_stacks_of_one_level_can_be_written_into_another_and_into_a_new_project(save_ldtk, tmp_path):
    rng = np.random.default_rng(0)
    path = save_ldtk(project(random_level(rng), random_level(rng)))
    dataset = load_dataset([path])
    source = read_source(f"{path}#Level_1", dataset.tileset)
    write_maps(path, [dataset.grids[1]], dataset.tileset, source)
    write_maps(tmp_path / "new.ldtk", [dataset.grids[1]], dataset.tileset)
    for written in (f"{path}#Level_1", tmp_path / "new.ldtk"):
        assert np.array_equal(read_source(written, dataset.tileset).tiles, dataset.grids[1])


def ruled_level(seed):
    values = np.random.default_rng(seed).integers(0, 3, (HEIGHT, WIDTH))
    return [art_layer(2), int_grid("Zones", {(x, y): int(value) for (y, x), value in np.ndenumerate(values)})]


def test_a_picture_of_a_new_map_shows_the_art_of_the_rules(save_ldtk, tmp_path):
    data = project(ruled_level(0))
    data["levels"][0]["layerInstances"][1]["visible"] = False
    [new] = Generator.learn(save_ldtk(data)).generate(width=7, height=6, seed=0)
    new.save(tmp_path / "new.png")
    new.save(tmp_path / "new.ldtk")
    picture, tiles = np.array(Image.open(tmp_path / "new.png")), named(read_project(tmp_path / "new.ldtk"), "Art")
    assert picture.shape == (48, 56, 3) and tiles["autoLayerTiles"]
    for placed in tiles["autoLayerTiles"]:
        (x, y), (left, top) = placed["px"], placed["src"]
        assert (picture[y : y + 8, x : x + 8] == art("Summer")[top : top + 8, left : left + 8, :3]).all()


def test_a_level_is_redrawn_in_place_by_the_name_that_it_was_read_by(save_ldtk):
    path = save_ldtk(project(ruled_level(0), ruled_level(1)))
    level, first = f"{path}#Level_2", named(read_project(path), "Zones")
    [new] = Generator.learn(path).generate(source=level, region=(1, 1, 6, 5), seed=0)
    new.save(level)
    assert (read_source(level, new.tileset).tiles == new.tiles).all() and (new.tiles != new.source.tiles).any()
    assert named(read_project(path), "Zones") == first
