import json
import shutil

import numpy as np
import pytest

from formats.ldtk_projects import read_project, write_project
from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, write_maps

GRIDS = np.random.default_rng(0).integers(0, 6, (2, 5, 6))
ANYTHING = 1_000_001
WALLS, ART, THINGS, DECOR = 1, 2, 3, 4  # the uids of layers
NAMES = ["wall", "door", "resource", "monster", "entrance"]  # the values from 1, as the tower numbers its tiles


def rule(uid, pattern, tiles=((0,),), **fields):
    size = round(len(pattern) ** 0.5)
    usual = {"uid": uid, "active": True, "size": size, "chance": 1, "breakOnMatch": True}
    return usual | {"pattern": pattern, "tileRectsIds": tiles} | fields


def group(*rules, **fields):
    return {"uid": 50, "active": True, "rules": rules} | fields


def layer(uid, kind, shape, size=16, offset=(0, 0), **fields):
    height, width = shape
    usual = {"__identifier": f"Layer{uid}", "__type": kind, "layerDefUid": uid, "seed": 7, "optionalRules": []}
    geometry = {"__cWid": width, "__cHei": height, "__gridSize": size}
    offsets = {"__pxTotalOffsetX": offset[0], "__pxTotalOffsetY": offset[1]}
    return usual | geometry | offsets | {"autoLayerTiles": []} | fields


def entity(x, y, width=16, height=16, pivot=(0, 0), fields=()):
    return {"px": [x, y], "width": width, "height": height, "__pivot": pivot, "fieldInstances": fields}


def world(grids, groups=(), above=(), below=(), **art):
    """An IntGrid layer, and an auto-layer that reads it and has no art yet. In its atlas, only tile 7 is opaque."""
    values = [{"value": value, "identifier": name, "groupUid": value // 3} for value, name in enumerate(NAMES, 1)]
    walls = {"__type": "IntGrid", "uid": WALLS, "identifier": "Walls", "intGridValues": values}
    rules = {"__type": "AutoLayer", "uid": ART, "autoSourceLayerDefUid": WALLS, "autoRuleGroups": groups}
    tileset = {"uid": 9, "pxWid": 74, "tileGridSize": 16, "spacing": 2, "padding": 2}
    tileset["cachedPixelData"] = {"opaqueTiles": "00000001"}
    levels = []
    for number, grid in enumerate(map(np.array, grids), 1):
        cells = layer(WALLS, "IntGrid", grid.shape, intGridCsv=grid.ravel().tolist())
        drawn = layer(ART, "AutoLayer", grid.shape, __tilesetDefUid=9, autoLayerTiles=None)
        levels.append({"identifier": f"Level_{number}", "layerInstances": [*above, cells, drawn, *below]})
    definitions = {"layers": [walls, rules | {"gridSize": 16} | art], "tilesets": [tileset]}
    return json.loads(json.dumps({"defs": definitions, "levels": levels}))


def layer_in(data, uid, level=0):
    return next(item for item in data["levels"][level]["layerInstances"] if item["layerDefUid"] == uid)


@pytest.fixture
def redraw(tmp_path, tiles):
    """A project after its first level is given new cells. With none, only its missing art is drawn."""

    def run(data, grid=None):
        path = write_project(tmp_path / "scratch.ldtk", data)
        source = read_source(f"{path}#1", tiles)
        write_maps(path, [source.tiles if grid is None else np.array(grid)], tiles, source)
        return read_project(path)

    return run


def picture(data):
    """The first level's art: for each cell, its lowest tile's number, or a dot."""
    art = layer_in(data, ART)
    cells = np.full((art["__cHei"], art["__cWid"]), ".")
    for tile in reversed(art["autoLayerTiles"]):
        cells.flat[tile["d"][1]] = tile["t"]
    return " ".join(map("".join, cells))


def test_a_new_project_has_a_level_for_each_map(tmp_path, tiles):
    write_maps(tmp_path / "a.ldtk", iter(GRIDS), tiles)
    assert np.array_equal(read_maps(tmp_path / "a.ldtk", tiles), GRIDS)
    with pytest.raises(FileError, match=r"choose one, as in .*a.ldtk#Level_1"):
        read_source(tmp_path / "a.ldtk", tiles)


def test_a_missing_level_or_layer_is_named(tmp_path, tiles):
    path = write_project(tmp_path / "world.ldtk", world(GRIDS), external=True)
    with pytest.raises(FileError, match="no layer 'Floors'; choose from Walls"):
        read_maps(path, tiles, "Floors")
    (tmp_path / "world/Level_2.ldtkl").unlink()
    with pytest.raises(FileError, match=r"Level_2\.ldtkl, which is missing"):
        read_maps(path, tiles)


@pytest.mark.parametrize(("cells", "message"), [([1, 1.5], "as an integer"), ([1], "is 2x1, but has 1 cells")])
def test_a_damaged_layer_is_named(tmp_path, tiles, cells, message):
    data = world([[[0, 0]]])
    layer_in(data, WALLS)["intGridCsv"] = cells
    with pytest.raises(FileError, match=message):
        read_maps(write_project(tmp_path / "a.ldtk", data), tiles)


@pytest.mark.parametrize(
    ("pattern", "fields", "expected"),
    [
        ([1], {}, "0... .0.."),
        ([-1], {}, ".000 0.00"),
        ([ANYTHING], {}, "0.0. .000"),
        ([-ANYTHING], {}, ".0.0 0..."),
        ([2000], {}, ".... ..00"),  # the group of the values 3 to 5
        ([-2000], {}, "0000 00.."),
        ([0, 0, 0, 1, 0, 0, 0, 0, 0], {}, ".0.. ..0."),
        ([0, 0, 0, -1, 0, 0, 0, 0, 0], {}, "..00 .0.0"),
        ([0, 0, 0, 1, 0, 0, 0, 0, 0], {"outOfBoundsValue": 1}, "00.. 0.0."),
        ([0, 0, 0, 1, 0, 0, 0, 0, 0], {"flipX": True}, ".0.. 0.0."),
        ([0, 1, 0, 0, 0, 0, 0, 0, 0], {"flipY": True}, ".0.. 0..."),
        ([0], {"xModulo": 3, "xOffset": 1, "yModulo": 2}, ".0.. ...."),
        ([0], {"xModulo": 2, "checker": "Horizontal"}, "0.0. .0.0"),
        ([0], {"xModulo": 2, "yModulo": 2, "checker": "Vertical"}, "0... ..0."),
        ([0], {"chance": 0}, ".... ...."),
        ([0], {"active": False}, ".... ...."),
        ([1], {"tileIds": [3], "tileRectsIds": None}, "3... .3.."),  # before LDtk 1.5
    ],
)
def test_a_rule_draws_where_it_fits(redraw, pattern, fields, expected):
    data = world([[[1, 0, 2, 0], [0, 1, 3, 5]]], [group(rule(20, pattern, **fields))])
    assert picture(redraw(data)) == expected


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ({"tiles": [[1]]}, [1]),
        ({"tiles": [[1]], "breakOnMatch": False}, [2, 1]),
        ({"tiles": [[7]], "breakOnMatch": False}, [7]),
        ({"tiles": [[7]], "breakOnMatch": False, "alpha": 0.5}, [2, 7]),
        ({"tiles": [[7]], "breakOnMatch": False, "tileYOffset": 3}, [2, 7]),
        ({"tiles": []}, [2]),
    ],
)
def test_an_earlier_rule_lies_on_top_and_may_end_the_cell(redraw, first, expected):
    data = world([[[1]]], [group(rule(20, [1], **first)), group(rule(21, [1], [[2]]))])
    assert [tile["t"] for tile in layer_in(redraw(data), ART)["autoLayerTiles"]] == expected


def test_a_flipped_stamp_is_mirrored_about_its_pivot(redraw):
    fields = {"tileMode": "Stamp", "pivotY": 1, "flipX": True, "tileXOffset": 3, "alpha": 0.5}
    data = world([[[0, 1]]], [group(rule(20, [0, 0, 0, 1, 0, 0, 0, 0, 0], [[1, 6]], **fields))])
    assert layer_in(redraw(data), ART)["autoLayerTiles"] == [
        {"px": [-3, -16], "src": [20, 2], "f": 1, "t": 1, "d": [20, 0], "a": 0.5},
        {"px": [-19, 0], "src": [38, 20], "f": 1, "t": 6, "d": [20, 0], "a": 0.5},
    ]


@pytest.mark.parametrize(
    ("fields", "applies"),
    [
        ({"active": False}, False),
        ({"isOptional": True}, False),
        ({"isOptional": True, "uid": 51}, True),
        ({"requiredBiomeValues": ["Ice", "Cave"], "biomeRequirementMode": 0}, True),
        ({"requiredBiomeValues": ["Ice", "Cave"], "biomeRequirementMode": 1}, False),
        ({"requiredBiomeValues": ["Ice", "Wood"], "biomeRequirementMode": 1}, True),
        ({"requiredBiomeValues": ["Cave"], "biomeRequirementMode": 0}, False),
    ],
)
def test_a_level_chooses_its_groups_of_rules(redraw, fields, applies):
    data = world([[[1]]], [group(rule(20, [1]), **fields)], biomeFieldUid=60)
    data["levels"][0]["fieldInstances"] = [{"defUid": 60, "__type": "Array<LocalEnum.B>", "__value": ["Ice", "Wood"]}]
    layer_in(data, ART)["optionalRules"] = [51]
    assert picture(redraw(data)) == ("0" if applies else ".")


def test_placed_tiles_that_stand_in_for_art_get_none_and_are_kept(tmp_path, tiles, redraw):
    decor = layer(DECOR, "Tiles", (1, 3), gridTiles=[{"px": [16, 0]}])
    data = world([[[1, 1, 1]]], [group(rule(20, [1]))], below=[decor], autoTilesKilledByOtherLayerUid=DECOR)
    assert picture(redraw(data)) == "0.0"
    assert read_source(write_project(tmp_path / "a.ldtk", data), tiles).locked.tolist() == [[False, True, False]]


def test_a_rule_with_noise_keeps_its_stored_patches_beside_a_change(redraw):
    noisy = rule(20, [0, 0, 0, 0, 1, 0, 0, 0, 0], perlinActive=True, perlinSeed=1, perlinScale=0.2, perlinOctaves=2)
    grid = np.ones((20, 20), int)
    data = redraw(world([grid], [group(noisy, rule(21, [1], [[1]]))]))
    stored = picture(data)
    assert 100 < stored.count("0") < 300
    assert stored.count("01") < 65  # in patches: a coin for each cell would give 95

    data["defs"]["layers"][1]["autoRuleGroups"][0]["rules"][0]["perlinSeed"] = 2  # as LDtk's noise is not ours
    grid[::2, ::2] = 0
    after = picture(redraw(data, grid))
    assert after.count(".") == 100 and all(new in (old, ".") for old, new in zip(stored, after, strict=True))


def test_the_old_form_of_the_cells_is_kept_true(redraw):
    data = world([[[1, 0]]])
    layer_in(data, WALLS)["intGrid"] = [{"coordId": 0, "v": 0}]
    assert layer_in(redraw(data, [[0, 3]]), WALLS)["intGrid"] == [{"coordId": 1, "v": 2}]


POINTS = [
    {"__type": "Point", "__value": {"cx": 7, "cy": 1}},
    {"__type": "Point", "__value": None},
    {"__type": "Array<Point>", "__value": [None, {"cx": 2, "cy": 6}]},
]


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        ({"entityInstances": [entity(16, 32)]}, {(1, 2)}),
        ({"entityInstances": [entity(24, 48, 16, 32, (0.5, 1))]}, {(1, 1), (1, 2)}),
        ({"entityInstances": [entity(16, 16)], "offset": (8, -16)}, {(1, 0), (2, 0)}),
        ({"entityInstances": [entity(-8, -8), entity(-64, 0), entity(900, 0)]}, {(0, 0)}),
        ({"entityInstances": [entity(32, 32, 0, 0)]}, {(2, 2)}),
        ({"entityInstances": [entity(0, 0, 8, 8, fields=POINTS)], "size": 8}, {(0, 0), (3, 0), (1, 3)}),
    ],
)
@pytest.mark.parametrize("side", ["above", "below"])
def test_cells_under_entities_and_their_points_are_kept(tmp_path, tiles, things, expected, side):
    data = world(GRIDS[:1], **{side: [layer(THINGS, "Entities", (5, 6), **things)]})
    locked = read_source(write_project(tmp_path / "a.ldtk", data), tiles).locked
    assert {(x, y) for y, x in np.argwhere(locked)} == expected


def test_cells_under_higher_layers_are_kept_and_a_backdrop_keeps_none(tmp_path, tiles):
    above = [
        layer(5, "Tiles", (3, 3), size=32, gridTiles=[{"px": [32, 0]}]),
        layer(6, "IntGrid", (1, 2), size=8, offset=(0, 64), intGridCsv=[0, 1]),
    ]
    data = world(GRIDS[:1], above=above, below=[layer(7, "Tiles", (5, 6), gridTiles=[{"px": [0, 0]}])])
    layer_in(data, WALLS)["__pxTotalOffsetX"] = -16
    locked = read_source(write_project(tmp_path / "a.ldtk", data), tiles).locked
    assert {(x, y) for y, x in np.argwhere(locked)} == {(3, 0), (4, 0), (3, 1), (4, 1), (1, 4)}


def world_with_paths(path):
    stored = {"id": "V_String", "params": [path]}
    fields = [
        {"__type": "FilePath", "__value": path, "realEditorValues": [stored]},
        {"__type": "Array<FilePath>", "__value": [None, path], "realEditorValues": [None, stored]},
        {"__type": "String", "__value": "art/a.png", "realEditorValues": []},
    ]
    things = layer(THINGS, "Entities", (5, 6), entityInstances=[entity(0, 0, fields=fields)])
    data = world(GRIDS, above=[things]) | {"backupRelPath": path}
    definitions = [
        {"identifier": "song", "__type": "FilePath", "defaultOverride": stored},
        {"identifier": "relPath", "__type": "String"},
    ]
    data["defs"]["entities"] = [{"identifier": "Radio", "fieldDefs": definitions}]
    data["defs"] |= {"levelFields": definitions, "externalEnums": [{"externalRelPath": path}]}
    data["defs"]["tilesets"][0]["relPath"] = path
    data["toc"] = [{"identifier": "Radio", "instancesData": [{"fields": {"song": path, "relPath": "art/a.png"}}]}]
    for index, level in enumerate(data["levels"]):
        level |= {"bgRelPath": path, "fieldInstances": [field | {"defUid": 0} for field in fields]}
        layer_in(data, ART, index).update(__tilesetRelPath=path, autoLayerTiles=[])
    return json.loads(json.dumps(data))


@pytest.mark.parametrize("external", [False, True])
def test_every_path_of_a_moved_project_names_the_same_file(tmp_path, tiles, external):
    path = write_project(tmp_path / "game/world.ldtk", world_with_paths("art/a.png"), external)
    write_maps(tmp_path / "out/new.ldtk", GRIDS[:1], tiles, f"{path}#1")
    assert read_project(tmp_path / "out/new.ldtk") == world_with_paths("../game/art/a.png")


@pytest.mark.parametrize("name", ["game/world.ldtk", "copy.ldtk"])
@pytest.mark.parametrize("gone", ["game", "game/world.ldtk", "game/world"])
def test_a_project_is_saved_whole_after_its_files_have_gone(tmp_path, tiles, name, gone):
    source = read_source(f"{write_project(tmp_path / 'game/world.ldtk', world(GRIDS), external=True)}#2", tiles)
    if gone.endswith(".ldtk"):
        (tmp_path / gone).unlink()
    else:
        shutil.rmtree(tmp_path / gone)
    write_maps(tmp_path / name, [GRIDS[1][::-1]], tiles, source, force=True)
    assert np.array_equal(read_maps(tmp_path / name, tiles), [GRIDS[0], GRIDS[1][::-1]])


def test_a_redraw_in_place_leaves_the_files_of_other_levels_alone(tmp_path, tiles, redraw):
    path = write_project(tmp_path / "world.ldtk", redraw(world(GRIDS)), external=True)
    source = read_source(f"{path}#2", tiles)
    (tmp_path / "world/Level_1.ldtkl").write_text("edited since")
    write_maps(path, [GRIDS[0]], tiles, source)
    assert (tmp_path / "world/Level_1.ldtkl").read_text() == "edited since"


def random_json(rng, depth=2):
    if depth == 0:
        return [None, True, -3, 0.1, 1e21, 2**53, 'é塔 "[\n1, 2]\\', ""][rng.integers(8)]
    items = [random_json(rng, depth - 1) for _ in range(rng.integers(4))]
    return items if rng.random() < 0.5 else {f"key {index}": item for index, item in enumerate(items)}


def random_rule(rng, uid):
    size = rng.choice([1, 3, 5])
    pattern = rng.choice([1, -1, ANYTHING, -2000], size**2) * (rng.random(size**2) < 2 / size**2)
    switches = {name: bool(rng.integers(2)) for name in ("flipX", "flipY", "breakOnMatch")}
    return rule(uid, pattern.tolist(), [[1], [7]], chance=0.8, tileRandomXMax=int(rng.integers(2)), **switches)


@pytest.mark.parametrize("seed", range(20))
def test_a_redraw_changes_only_the_drawn_cells_and_gives_the_art_of_a_fresh_start(tmp_path, tiles, redraw, seed):
    rng = np.random.default_rng(seed)
    grids = rng.integers(0, 6, (2, 9, 12))
    things = layer(THINGS, "Entities", (9, 12), entityInstances=[entity(16, 16) | {"extra": random_json(rng)}])
    data = redraw(world(grids, [group(*(random_rule(rng, uid) for uid in range(20, 25)))], [things]))
    for owner in (data, data["defs"], *data["levels"], layer_in(data, WALLS), layer_in(data, ART)):
        owner["extra"] = random_json(rng)
    data["minifyJson"] = bool(rng.integers(2))
    far_tile = {"px": [1, 2], "d": [99, 107], "extra": random_json(rng)}  # which no rule would draw again
    layer_in(data, ART)["autoLayerTiles"].insert(0, far_tile)
    path = write_project(tmp_path / "world.ldtk", data, external=seed % 2 == 1)
    target = tmp_path / rng.choice(["world.ldtk", "copy.ldtk", "elsewhere/world.ldtk"])

    grids[0, 1:5, 2:7] = rng.integers(0, 6, (4, 5))
    write_maps(target, grids[:1], tiles, f"{path}#Level_1")

    assert (read_project(path) == data) == (target != path)
    layer_in(data, WALLS)["intGridCsv"] = grids[0].ravel().tolist()
    layer_in(data, ART)["autoLayerTiles"] = None
    expected = redraw(data)
    layer_in(expected, ART)["autoLayerTiles"].insert(0, far_tile)
    assert json.dumps(read_project(target)) == json.dumps(expected)
