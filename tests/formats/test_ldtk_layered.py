"""LDtk's levels with all their layers, in made-up projects."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import read_source, write_maps
from tileloom.formats.contents import NoMaps
from tileloom.formats.layered import EMPTY, EditorTile, Layer
from tileloom.formats.ldtk.layered import new_map, read

SUMMER, WINTER = 100, 101  # the uids of tilesets, each of 4x2 tiles of 8 pixels
WIDTH, HEIGHT = 9, 8
ALL = np.ones((HEIGHT, WIDTH), bool)


def layer(name, kind, size=8, definition=(), **fields):
    """A level's layer, with its definition under "definition"."""
    shape = {"__cWid": -(-WIDTH * 8 // size), "__cHei": -(-HEIGHT * 8 // size), "__gridSize": size}
    usual = {"__identifier": name, "__type": kind, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "visible": True}
    usual |= {"pxOffsetX": 0, "pxOffsetY": 0, "seed": 3, "optionalRules": [], "iid": name, "levelId": 0}
    usual |= {"intGridCsv": [], "gridTiles": [], "autoLayerTiles": [], "entityInstances": []}
    about = {"__type": kind, "identifier": name, "gridSize": size, "intGridValues": [], "autoRuleGroups": []}
    return usual | shape | fields | {"definition": about | dict(definition)}


def int_grid(name, cells, names=("a", "b"), size=8, **fields):
    """`cells` has values by x and y."""
    values = [{"value": value, "identifier": name, "color": "#000000"} for value, name in enumerate(names, 1)]
    made = layer(name, "IntGrid", size, {"intGridValues": values}, **fields)
    made["intGridCsv"] = [cells.get((x, y), 0) for y in range(made["__cHei"]) for x in range(made["__cWid"])]
    return made


def tile(x, y, number, flips=0, alpha=1, size=8):
    source = [1 + number % 4 * 10, 1 + number // 4 * 10]
    return {"px": [x * size, y * size], "src": source, "f": flips, "t": number, "d": [x + y * WIDTH], "a": alpha}


def tiles_layer(name, tiles=(), definition=(), **fields):
    return layer(name, "Tiles", definition={"tilesetDefUid": SUMMER, **dict(definition)}, gridTiles=tiles, **fields)


def art_layer(source, killer=None):
    """It draws tile 5 right of each value 1, and tile 6 in every other empty cell."""
    usual = {"active": True, "chance": 1, "breakOnMatch": True}
    rules = [
        usual | {"uid": 70, "size": 3, "pattern": [0, 0, 0, 1, 0, 0, 0, 0, 0], "tileRectsIds": [[5]]},
        usual | {"uid": 71, "size": 1, "pattern": [-1_000_001], "tileRectsIds": [[6]]},
    ]
    definition = {"autoSourceLayerDefUid": source, "autoTilesKilledByOtherLayerUid": killer}
    definition["autoRuleGroups"] = [{"uid": 72, "active": True, "rules": rules}]
    return layer("Art", "AutoLayer", definition=definition, autoLayerTiles=None, **{"__tilesetDefUid": SUMMER})


def entities(*boxes, name="Things", fields=()):
    placed = [
        {"px": [x, y], "width": w, "height": h, "__pivot": [0, 0], "fieldInstances": fields} for x, y, w, h in boxes
    ]
    return layer(name, "Entities", entityInstances=placed)


def project(*levels, tags=()):
    """Each level is a list of layers from the top down, whose uids count from 1."""
    geometry = {"pxWid": 40, "pxHei": 20, "tileGridSize": 8, "spacing": 2, "padding": 1}
    tilesets = [
        {"uid": uid, "identifier": name, "relPath": f"{name}.png", "enumTags": tags} | geometry
        for uid, name in [(SUMMER, "Summer"), (WINTER, "Winter")]
    ]
    definitions = [item["definition"] | {"uid": uid} for uid, item in enumerate(levels[0], 1)]
    entries = []
    for number, layers in enumerate(map(copy.deepcopy, levels), 1):
        for uid, item in enumerate(layers, 1):
            item["layerDefUid"] = uid
            del item["definition"]
        entries.append({"identifier": f"Level_{number}", "iid": f"level {number}", "layerInstances": layers})
    data = {"iid": "game", "nextUid": 200, "defs": {"layers": definitions, "tilesets": tilesets}, "levels": entries}
    return json.loads(json.dumps(data))


def art(name):
    pixels = np.random.default_rng(len(name) + ord(name[0])).integers(0, 256, (20, 40, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


@pytest.fixture
def save(tmp_path):
    def run(data, name="game/world.ldtk", external=False):
        path, data = tmp_path / name, copy.deepcopy(data) | {"externalLevels": external}
        path.with_suffix("").mkdir(parents=True, exist_ok=True)
        for tileset in ("Summer", "Winter"):
            Image.fromarray(art(tileset)).save(path.parent / f"{tileset}.png")
        for level in data["levels"] if external else ():
            file = f"{path.stem}/{level['identifier']}.ldtkl"
            (path.parent / file).write_text(json.dumps(level))
            level |= {"layerInstances": None, "externalRelPath": file}
        path.write_text(json.dumps(data))
        return path

    return run


def write(files):
    """Gives the project, with its external levels put back in."""
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return load(next(iter(files)))


def load(path):
    data = json.loads(path.read_bytes())
    del data["externalLevels"]
    for index, level in enumerate(data["levels"]):
        if level["layerInstances"] is None:
            data["levels"][index] = json.loads((path.parent / level["externalRelPath"]).read_bytes())
    return data


def named(data, name, level=0):
    return next(item for item in data["levels"][level]["layerInstances"] if item["__identifier"] == name)


def places(mask):
    return {(x, y) for y, x in np.argwhere(mask).tolist()}


def spelled(content):
    """[layers, height, width]: each cell's tile in words, which do not depend on the order of `tiles`."""
    words = [f"{content.tilesets[tileset]['name']} {number} {flips}" for tileset, number, flips in content.tiles]
    return np.array([*words, ""], object)[np.stack([item.cells for item in content.layers])]


def with_tile(content, name, x, y, tileset, number, above=False):
    """On a new top layer, if none has that name."""
    layers = [replace(item, cells=item.cells.copy()) for item in content.layers]
    if name not in [item.name for item in layers]:
        layers.append(Layer(name, np.full(content.solid.shape, EMPTY), above))
    next(item for item in layers if item.name == name).cells[y, x] = len(content.tiles)
    tiles = [*content.tiles, EditorTile(len(content.tilesets), number)]
    return replace(content, layers=layers, tiles=tiles, tilesets=[*content.tilesets, tileset])


def test_a_level_is_its_painted_layers_from_the_bottom_up(save):
    layers = [
        tiles_layer("Treetops"),
        entities((0, 0, 8, 8)),
        tiles_layer("Foreground", **{"__opacity": 0.5}),
        tiles_layer("Sketch", visible=False),
        int_grid("Zones", {}, visible=False),
        art_layer(5),
        tiles_layer("Collision", visible=False),
        tiles_layer("Ground"),
        entities(name="Triggers"),
        tiles_layer("Sky", definition={"parallaxFactorX": 0.5}),
    ]
    path = save(project(layers, layers))
    first, second = read(path)
    assert (first.name, second.name, first.cell_size) == ("Level_1", "Level_2", (8, 8))
    assert [(item.name, item.above, item.visible, item.opacity) for item in first.content.layers] == [
        ("Ground", False, True, 1),
        ("Collision", False, False, 1),
        ("Zones", False, True, 1),
        ("Foreground", True, True, 0.5),
        ("Treetops", True, True, 1),
    ]
    assert [item.name for item in read(path, ["sketch", "Sky"])[0].content.layers] == ["Sky", "Sketch"]


def test_a_cell_looks_like_its_pile_of_flipped_and_faded_tiles(save):
    tiles = [tile(0, 0, 5, flips=1), tile(1, 0, 0), tile(1, 0, 5, flips=2, alpha=0.5)]
    [level] = read(save(project([tiles_layer("Ground", tiles)], tags=[{"enumValueId": "Mud", "tileIds": [5]}])))
    single, pile = map(level.facts, level.content.tiles)
    zero, five = art("Summer")[1:9, 1:9], art("Summer")[11:19, 11:19]
    assert single.names == ("Summer:5", "Mud") and np.array_equal(single.picture, five[:, ::-1])
    assert pile.names == ("Summer:0", "Summer:5", "Mud")
    assert np.abs(pile.picture - (zero / 2 + five[::-1] / 2)).max() <= 2


def test_values_of_one_colour_look_different_and_hide_nothing(save):
    cells = {(0, 0): 1, (1, 0): 2}
    [level] = read(save(project([int_grid("Upper", cells), int_grid("Lower", cells, names=("wall", None))])))
    facts = list(map(level.facts, level.content.tiles))
    assert [item.names for item in facts] == [("Lower:1", "wall"), ("Lower:2",), ("Upper:1", "a"), ("Upper:2", "b")]
    assert len({item.picture.tobytes() for item in facts}) == 4
    assert all(0 < item.picture[..., 3].max() < 255 for item in facts)


def test_a_missing_picture_is_named_and_aseprite_tiles_get_their_average_colours(save):
    data = project([tiles_layer("Ground", [tile(0, 0, 1)])])
    data["defs"]["tilesets"][0] |= {"relPath": "gone.png", "cachedPixelData": {"averageColors": "f000ff80"}}
    [level] = read(save(data))
    with pytest.raises(FileError, match=r"gone\.png, which is missing"):
        level.facts(level.content.tiles[0])
    data["defs"]["tilesets"][0]["relPath"] = "art.aseprite"
    [level] = read(save(data))
    assert level.facts(level.content.tiles[0]).picture[-1, -1, :3].tolist() == [255, 0x88, 0]


@pytest.mark.parametrize(
    ("name", "values", "solid", "collision"),
    [
        ("Collisions", ("dirt", "ladder", None), {0, 2}, "dirt and 3 in the layer Collisions"),
        ("Walls", ("NotSolid", "door", "stone"), {2}, "stone in the layer Walls"),
        ("Terrain", ("stone", "StoneWalls", "bg_wall"), {1}, "StoneWalls in the layer Terrain"),
        ("Wall_shadows", ("dark", "light", None), set(), ""),
    ],
)
def test_names_say_which_values_are_solid(save, name, values, solid, collision):
    [level] = read(save(project([int_grid(name, {(0, 0): 1, (1, 0): 2, (2, 0): 3}, values)])))
    assert ({x for x, _ in places(level.content.solid)}, level.collision) == (solid, collision)


def test_a_tag_makes_a_pile_solid(save):
    tags = [{"enumValueId": "Solid", "tileIds": [1]}, {"enumValueId": "Stone_surface", "tileIds": [2]}]
    [level] = read(save(project([tiles_layer("Walls", [tile(0, 0, 1), tile(0, 0, 3), tile(1, 0, 2)])], tags=tags)))
    assert (places(level.content.solid), level.collision) == ({(0, 0)}, "tiles tagged Solid")


def test_things_and_their_points_are_fixed_but_not_large_areas(save):
    door, ladder, zone = (8, 8, 8, 16), (64, 0, 8, 200), (0, 0, 48, 40)
    point = {"__type": "Point", "__value": {"cx": 3, "cy": 7}}
    [level] = read(save(project([entities(door, ladder, zone, fields=[point]), tiles_layer("Ground")])))
    assert places(level.fixed) == {(1, 1), (1, 2), (3, 7), *((8, y) for y in range(HEIGHT))}


def test_layers_of_another_grid_stay_and_fix_the_cells_that_they_depend_on(save):
    layers = [
        int_grid("Pickups", {(2, 2): 1}, size=4),
        tiles_layer("Ground", [tile(x, 0, 1) for x in range(WIDTH)]),
        int_grid("Collisions", {(9, 9): 1}, size=4),
        int_grid("Backdrop", {(3, 3): 1}, size=16),
    ]
    path = save(project(layers))
    [level] = read(path)
    assert ([item.name for item in level.content.layers], places(level.fixed)) == (["Ground"], {(1, 1), (4, 4)})
    with pytest.raises(FileError, match=r"one grid size \(Pickups has 4, Ground has 8\)"):
        read(path, ["Ground", "Pickups"])


def test_projects_without_maps_and_damaged_tiles_are_named(save):
    with pytest.raises(NoMaps, match="no IntGrid or Tiles layer"):
        read(save(project([entities()])))
    with pytest.raises(FileError, match=r"Ground has a damaged tile at the pixel \[8, 0\]"):
        read(save(project([tiles_layer("Ground", [tile(1, 0, 1, flips=7)])])))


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


def with_art(save, data):
    path = save(data, "scratch/world.ldtk")
    level = read(path)[0]
    return write(level.rewritten(level.content, ~ALL, path))


@pytest.mark.parametrize("seed", range(20))
def test_drawn_cells_are_written_with_the_art_of_a_fresh_start_and_all_else_stays(save, tmp_path, seed):
    rng = np.random.default_rng(seed)
    data = with_art(save, project(random_level(rng), random_level(rng)))
    path = save(data, external=seed % 2 == 1)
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
    assert json.dumps(written) == json.dumps(with_art(save, expected))

    # Drawing the old cells again gives the very JSON, and so does the map that was first read.
    redrawn = read(target)[0]
    old = [replace(item, cells=item.cells.copy()) for item in level.content.layers]
    for item in old:
        item.cells[item.cells != EMPTY] += len(again.tiles)
    back = replace(again, layers=old, tiles=again.tiles + level.content.tiles)
    assert json.dumps(write(redrawn.rewritten(back, ALL, target))) == json.dumps(data)
    assert write(level.rewritten(level.content, ALL, target)) == data


@pytest.mark.parametrize("external", [False, True])
def test_tiles_of_another_tileset_get_a_layer_of_their_own_in_every_level(save, external):
    levels = [[entities(), tiles_layer("Ground", [tile(0, 0, 1)], overrideTilesetUid=uid)] for uid in (None, WINTER)]
    path = save(project(*levels), external=external)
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


def test_a_tileset_of_another_project_is_added_but_its_values_are_refused(save):
    data = project([int_grid("Zones", {}), tiles_layer("Ground")])
    [other] = read(save(data, "other/world.ldtk"))
    data = project([int_grid("Level", {})])
    data["defs"]["tilesets"] = []
    path = save(data)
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
def test_a_new_map_is_a_project_of_the_games_definitions_with_one_empty_level(save, tmp_path, external):
    data = project(random_level(np.random.default_rng(0)))
    data["levels"][0]["fieldInstances"] = [
        {"defUid": 80, "__type": "String", "__value": "file:song"},
        {"defUid": 81, "__type": "Array<Point>", "__value": [{"cx": 8, "cy": 7}], "realEditorValues": [{}]},
    ]
    [example] = read(save(data, external=external))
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


def test_a_new_map_keeps_only_its_own_world(save, tmp_path):
    data = project([tiles_layer("Ground")], [tiles_layer("Ground")])
    worlds = [{"identifier": f"World_{number}", "levels": [level]} for number, level in enumerate(data["levels"])]
    example = read(save(data | {"levels": [], "worlds": worlds}))[1]
    made = new_map(example.blank(), WIDTH, HEIGHT, tmp_path / "new.ldtk")
    written = write(made.rewritten(made.content, ALL, tmp_path / "new.ldtk"))
    assert [(world["identifier"], len(world["levels"])) for world in written["worlds"]] == [("World_1", 1)]


def test_stacks_of_one_level_can_be_written_into_another_and_into_a_new_project(save, tmp_path):
    rng = np.random.default_rng(0)
    path = save(project(random_level(rng), random_level(rng)))
    dataset = load_dataset([path])
    source = read_source(f"{path}#Level_1", dataset.tileset)
    write_maps(path, [dataset.grids[1]], dataset.tileset, source)
    write_maps(tmp_path / "new.ldtk", [dataset.grids[1]], dataset.tileset)
    for written in (f"{path}#Level_1", tmp_path / "new.ldtk"):
        assert np.array_equal(read_source(written, dataset.tileset).tiles, dataset.grids[1])


def ruled_level(seed):
    values = np.random.default_rng(seed).integers(0, 3, (HEIGHT, WIDTH))
    return [art_layer(2), int_grid("Zones", {(x, y): int(value) for (y, x), value in np.ndenumerate(values)})]


def test_a_picture_of_a_new_map_shows_the_art_of_the_rules(save, tmp_path):
    data = project(ruled_level(0))
    data["levels"][0]["layerInstances"][1]["visible"] = False
    [new] = Generator.learn(save(data)).generate(width=7, height=6, seed=0)
    new.save(tmp_path / "new.png")
    new.save(tmp_path / "new.ldtk")
    picture, tiles = np.array(Image.open(tmp_path / "new.png")), named(load(tmp_path / "new.ldtk"), "Art")
    assert picture.shape == (48, 56, 3) and tiles["autoLayerTiles"]
    for placed in tiles["autoLayerTiles"]:
        (x, y), (left, top) = placed["px"], placed["src"]
        assert (picture[y : y + 8, x : x + 8] == art("Summer")[top : top + 8, left : left + 8, :3]).all()


def test_a_level_is_redrawn_in_place_by_the_name_that_it_was_read_by(save):
    path = save(project(ruled_level(0), ruled_level(1)))
    level, first = f"{path}#Level_2", named(load(path), "Zones")
    [new] = Generator.learn(path).generate(source=level, region=(1, 1, 6, 5), seed=0)
    new.save(level)
    assert (read_source(level, new.tileset).tiles == new.tiles).all() and (new.tiles != new.source.tiles).any()
    assert named(load(path), "Zones") == first
