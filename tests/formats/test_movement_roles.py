"""Ladders, ropes, one-way platforms, hazards and ledges, in each editor's terms."""

import numpy as np
import pytest

from formats import ldtk_projects as ldtk
from formats.godot import made_up as godot
from tiled_games import box, objects, prop, save, sheet, tiles
from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.datasets.report import summary
from tileloom.formats import read_source, write_maps
from tileloom.formats.movement_roles import role_named, role_stated

SHAPE = objects("", box(0, 0, 1, 1))


def roles_in(tileset, grid):
    return np.array([tile.role for tile in tileset.tiles])[grid]


def first_row(path):
    data = load_dataset([path])
    return roles_in(data.tileset, data.grids[0])[0].tolist()


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("ladder", ["Ladders 2", "WoodenLadder", "ladder_top", "World/Climbable"]),
        ("platform", ["OneWay", "one-way platforms", "jump_through"]),
        ("hazard", ["Spikes", "spike trap", "lava", "deep water"]),
        ("ledge-down", ["ledge_south", "LedgeDown"]),
        ("", ["Platforms", "ledge", "rope bridge", "lava rock", "bg ladder", "no ladder", "Over lava", "water"]),
    ],
)
def test_only_a_plain_name_gives_a_role(role, names):
    assert {role_named(name) for name in names} == {role}


@pytest.mark.parametrize(
    ("properties", "role"),
    [
        ({"isLadder": True}, "ladder"),
        ({"ladder": "false", "damage": 0}, ""),
        ({"damage": "2.5"}, "hazard"),
        ({"damage": 2, "type": "enemy"}, ""),
        ({"Role": "Platform"}, "platform"),
        ({"enter_from": "up", "exit_from": "down"}, "ledge-down"),
        ({"enter_from": "up,down", "exit_from": "up,down"}, "hazard"),
        ({"enter_from": "up,down,left,right"}, ""),
        ({"enter_from": ""}, "hazard"),
        ({"surfable": "0"}, "hazard"),
    ],
)
def test_properties_give_a_role(properties, role):
    assert role_stated(properties) == role


@pytest.fixture
def described(tmp_path):
    """Ground, a ladder, a one-way shape, spikes with a shape, a wall, and a plain tile."""
    one_way = objects("", box(0, 0, 1, 1, properties=[prop("oneWay", True)]))
    about = [{"type": "ladder"}, {"objectgroup": one_way}, {"type": "spikes", "objectgroup": SHAPE}]
    about.append({"objectgroup": SHAPE})
    return sheet(tmp_path, "art", count=6, tiles=[{"id": number, **tile} for number, tile in enumerate(about, 1)])


def test_tiled_tiles_and_layers_give_roles_and_the_report_names_them(path, described):
    things, ropes = tiles("Things", [[0, 2, 3, 4, 5, 0]] * 3), tiles("Ropes", [[0, 0, 0, 0, 0, 6]] * 3)
    save(path, [described], [tiles("Ground", np.ones((3, 6))), things, ropes])
    assert first_row(path) == ["floor", "ladder", "platform", "hazard", "wall", "rope"]
    assert "role     ladder: 1 stack, with art:1" in summary(load_dataset([path]))


def test_one_layer_of_tiled_tiles_has_the_same_roles(path, described):
    save(path, [described], [tiles("Things", [[1, 2, 3, 4, 5]] * 3)])
    data = load_dataset([path], one_layer=True)
    assert roles_in(data.tileset, data.grids[0])[0].tolist() == ["floor", "ladder", "platform", "hazard", "wall"]
    assert data.tileset.walkable[data.grids[0][0]].tolist() == [True, True, True, False, False]


MARKS = [[0, 2, 2, 6, 0, 0]] * 4
WAYS = {
    "a marker on the collision layer": [tiles("Collision", MARKS)],
    "a hidden layer": [
        tiles("Ladders", np.equal(MARKS, 2), visible=False),
        tiles("Collision", np.equal(MARKS, 6)),
    ],
    "a layer of objects": [objects("Ladders", box(1, 0, 2, 4)), objects("Collisions", box(3, 0, 1, 4))],
    "objects among the collision": [objects("Collisions", box(1, 0, 2, 4, type="ladder"), box(3, 0, 1, 4))],
    "a property": [objects("Collisions", box(1, 0, 2, 4, properties=[prop("climbable", True)]), box(3, 0, 1, 4))],
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("is_redraw", [False, True])
def test_a_written_tiled_map_has_the_roles_of_its_stacks(path, described, way, is_redraw):
    save(path, [described], [tiles("Sky", np.ones((4, 6))), tiles("Rock", np.equal(MARKS, 6) * 6), *WAYS[way]])
    assert first_row(path) == ["floor", "ladder", "ladder", "wall", "floor", "floor"]
    data, target = load_dataset([path]), path.with_stem("new")
    shuffled = np.random.default_rng(0).permutation(data.grids[0].ravel()).reshape(4, 6)
    write_maps(target, [shuffled], data.tileset, path if is_redraw else None)
    written = read_source(target, data.tileset)
    assert (written.tiles == shuffled).all() and (written.solid == data.tileset.having("wall")[shuffled]).all()


def test_a_map_with_no_such_objects_is_given_them(path, described):
    sky, other = tiles("Sky", np.ones((4, 6))), path.with_stem("other")
    save(path, [described], [sky, tiles("Rock", np.equal(MARKS, 6) * 6), *WAYS["a layer of objects"]])
    save(other, [described], [sky])
    data = load_dataset([path])
    write_maps(other, data.grids, data.tileset, read_source(other, data.tileset))
    written = read_source(other, data.tileset)
    assert (written.tiles == data.grids[0]).all() and written.solid[:, 3].all()


def test_a_source_brings_its_own_roles(tmp_path, described):
    ground = tiles("Ground", np.ones((3, 3)))
    save(tmp_path / "learned.tmx", [described], [ground, tiles("Things", [[0, 5, 0]] * 3)])
    save(tmp_path / "other.tmx", [described], [ground, tiles("Things", [[0, 2, 4]] * 3)])
    source = read_source(tmp_path / "other.tmx", Generator.learn(tmp_path / "learned.tmx").tileset)
    assert roles_in(source.tileset, source.tiles)[0].tolist() == ["floor", "ladder", "hazard"]


def test_godots_one_way_polygons_and_custom_data_give_roles(tmp_path):
    project = godot.make_project(tmp_path / "game")
    polygon = "physics_layer_0/polygon_0"
    more = f"""1:0/1 = 1
1:0/1/{polygon}/points = {godot.SQUARE}
1:0/1/{polygon}/one_way = true
1:0/2 = 2
1:0/2/{polygon}/points = {godot.SQUARE}
1:0/2/custom_data_1 = "spikes"
0:0/1 = 1
0:0/1/custom_data_1 = "ladder"
2:0/0 = 0"""
    tileset = project / "art/tiles.tres"
    tileset.write_text(tileset.read_text().replace("2:0/0 = 0", more))
    row = [godot.GRASS, godot.WALL, (0, 1, 0, 1), (0, 1, 0, 2), (0, 0, 0, 1)]
    cells = {(x, y): tile for y in range(3) for x, tile in enumerate(row)}
    path = godot.scene(project / "level.tscn", godot.layer("Ground", cells))
    assert first_row(path) == ["floor", "wall", "platform", "hazard", "ladder"]


def test_ldtks_values_and_tags_give_roles(save_ldtk):
    values = ldtk.int_grid("Collisions", {(0, 0): 1, (1, 0): 2, (2, 0): 3}, ("dirt", "ladder", "oneWay"))
    art = ldtk.tiles_layer("Art", [ldtk.tile(3, 0, 1)])
    path = save_ldtk(ldtk.project([values, art], tags=[{"enumValueId": "Lava", "tileIds": [1]}]))
    assert first_row(path)[:5] == ["wall", "ladder", "platform", "hazard", "floor"]
