"""Reading all the layers of a Tiled map: its art, its collision, and the cells that stay."""

import numpy as np
import pytest
from PIL import Image

from tiled_games import CELL, box, external, group, objects, outline, picture_of, prop, save, sheet, tiles
from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps
from tileloom.formats.layered import EMPTY
from tileloom.formats.tiled.layered import read

GROUND = tiles("Ground", np.ones((12, 16)))
H, V, D = 1 << 31, 1 << 30, 1 << 29


def cells(marked):
    return {(x, y) for y, x in np.argwhere(marked).tolist()}


def block(x, y, width, height):
    return {(x + across, y + down) for across in range(width) for down in range(height)}


def test_layers_come_from_groups_with_their_opacity_and_hidden_ones_are_left_out(path, art):
    trees = group("Trees", tiles("Trunks", [[0, 2 | H]], opacity=0.5), opacity=0.5)
    drafts = group("Drafts", tiles("Old", [[3, 3]]), visible=False)
    content = save(path, [art], [tiles("Ground", [[1, 1]]), trees, drafts]).content
    assert [(layer.name, layer.opacity) for layer in content.layers] == [("Ground", 1), ("Trees/Trunks", 0.25)]
    empty, trunk = content.layers[1].cells[0]
    assert empty == EMPTY
    assert content.tiles[trunk] == (0, "1", "h")


@pytest.mark.parametrize("name", ["Above Player", "Above_1", "over_player_2", "Over", "Foreground", "HouseRoof"])
def test_a_layer_is_above_the_player_by_its_name_and_so_is_all_over_it(path, art, name):
    names = ["Overworld", "Ground cover", "Fringe", name, "Birds"]
    layers = save(path, [art], [tiles(name, [[1]]) for name in names]).content.layers
    assert [layer.above for layer in layers] == [False, False, False, True, True]


def test_named_layers_narrow_the_map_and_keep_what_lies_under_the_others(path, art):
    save(path, [art], [tiles("Ground", [[1, 1]]), tiles("Road", [[2, 0]]), tiles("Houses", [[0, 3]])])
    found = read(path, ["road", "Ground", "in other maps only"])[0]
    assert [layer.name for layer in found.content.layers] == ["Ground", "Road"]
    assert found.fixed.tolist() == [[False, True]]
    with pytest.raises(FileError, match="no layer 'Sky'; choose from Ground, Road, Houses"):
        read(path, ["Sky"])


def test_an_infinite_map_is_the_rectangle_round_the_tiles_of_all_its_layers(path, art):
    layers = [tiles("A", [[1, 0, 0], [0, 0, 0]]), tiles("B", [[0, 0, 0], [0, 0, 2]]), tiles("C", np.zeros((2, 3)))]
    found = save(path, [art], [*layers, objects("Collision", box(-4, 7, 1, 1))], corner=(-5, 7))
    assert [cells(layer.cells != EMPTY) for layer in found.content.layers] == [{(0, 0)}, {(2, 1)}, set()]
    assert cells(found.content.solid) == {(1, 0)}


def test_a_tileset_is_the_same_from_maps_in_other_folders_and_at_other_ids(tmp_path, art):
    (tmp_path / "caves").mkdir()
    rocks = external(tmp_path, sheet(tmp_path, "rocks"))
    first = save(tmp_path / "a.tmx", [art, rocks], [tiles("A", [[1, 101]])])
    moved = [{"source": "../rocks.tsx"}, art | {"image": "../art.png"}]
    second = save(tmp_path / "caves/b.tmx", moved, [tiles("A", [[1, 101]])])
    assert first.content.tilesets == second.content.tilesets[::-1]


def test_facts_draw_a_map_as_tiled_does(tmp_path, path, art, as_tiled_draws):
    tall = sheet(tmp_path, "tall", (2 * CELL, 3 * CELL), tileoffset={"x": -3, "y": 2})
    keyed = sheet(tmp_path, "keyed", transparentcolor="#ff00ff")
    with Image.open(tmp_path / "keyed.png") as image:
        image.paste((255, 0, 255), (0, 0, 20, 5))
        image.save(tmp_path / "keyed.png")
    sheet(tmp_path, "barrel", (5, 11), 1)
    things = {"name": "things", "tilewidth": 5, "tileheight": 11, "tiles": [{"id": 7, "image": "barrel.png"}]}
    ground, top = np.ones((6, 8), np.int64), np.zeros((6, 8), np.int64)
    ground[0] = [2 | flips << 29 for flips in range(8)]
    top[3, 1], top[4, 4], top[5, 0], top[5, 7], top[2, 7] = 101, 102 | D | H, 201, 202 | V, 308
    found = save(path, [art, external(tmp_path, tall), keyed, things], [tiles("A", ground), tiles("B", top)])
    assert np.array_equal(picture_of(found), as_tiled_draws([path])[0])


def test_a_tile_goes_by_its_number_class_and_terrain(tmp_path, art):
    terrain = {"colors": [{"name": "Sand"}, {"name": "Sea"}], "wangtiles": [{"tileid": 1, "wangid": [0, 2] * 4}]}
    named = art | {"tiles": [{"id": 1, "type": "water"}], "wangsets": [terrain]}
    found = save(tmp_path / "map.tmj", [named], [tiles("A", [[2]])])
    assert found.facts(found.content.tiles[0]).names == ("art:1", "water", "Sea")


def test_a_missing_picture_or_tileset_is_named(tmp_path, path, art):
    found = save(path, [external(tmp_path, art)], [GROUND])
    (tmp_path / "art.png").unlink()
    with pytest.raises(FileError, match=r"art\.png, which is missing"):
        found.facts(found.content.tiles[0])
    (tmp_path / "art.tsx").unlink()
    with pytest.raises(FileError, match=r"art\.tsx, which is missing"):
        read(path)


def test_maps_that_cannot_be_drawn_are_refused(path, art):
    with pytest.raises(FileError, match="hexagonal"):
        save(path, [art], [GROUND], orientation="hexagonal")
    with pytest.raises(NoMaps, match="hidden"):
        save(path, [art], [GROUND | {"visible": False}])
    for number in "nan", "inf", "left":
        with pytest.raises(FileError, match="not a valid Tiled map"):
            save(path, [art], [GROUND, objects("Collisions", {"x": number, "y": 0})])


def test_a_map_without_collision_says_so(path, art):
    found = save(path, [art], [GROUND, tiles("Walls", np.ones((12, 16))), tiles("No collision", np.ones((12, 16)))])
    assert found.collision == ""
    assert not found.content.solid.any()


@pytest.mark.parametrize(("name", "visible"), [("Collision", True), ("collisions", False), ("Blocked", False)])
def test_a_collision_layer_is_solid_and_not_shown(path, art, name, visible):
    found = save(path, [art], [tiles("Over", [[1, 1]]), tiles(name, [[0, 2]], visible=visible)])
    assert [(layer.visible, layer.above) for layer in found.content.layers] == [(True, True), (False, False)]
    assert found.content.solid.tolist() == [[False, True]]
    assert name in found.collision


def test_collision_objects_of_every_shape_are_solid_but_lines_and_events_are_not(path, art):
    walls = objects(
        "Collisions",
        box(-2, 0, 4, 1.05),
        outline("polygon", 4, 0, (0, 0), (2, 0), (0, 2)),
        box(8, 0, 8, 8, ellipse=True),
        box(1, 3, 2, 1, rotation=90),
        outline("polyline", 2, 10, (0, 0), (5, 0), (5, 1), type="collision-line"),
        box(0, 8, 1, 1, type="event"),
    )
    found = save(path, [art], [GROUND, walls, objects("Things", box(0, 0, 1, 1, type="Solid"), offsety=11 * CELL)])
    solid = cells(found.content.solid)
    ellipse = solid & block(8, 0, 8, 8)
    assert block(9, 1, 6, 6) | {(8, 3), (15, 4)} <= ellipse and not ellipse & {(8, 0), (15, 7)}
    assert solid - ellipse == {(0, 0), (1, 0), (4, 0), (5, 0), (4, 1), (0, 3), (0, 4), (0, 11)}
    assert cells(found.fixed) == {(0, 8)}
    assert found.collision == "the objects of 'Collisions', 'Things'"


def test_isometric_objects_count_a_cell_as_a_tiles_height(path, art):
    found = save(path, [art], [GROUND, objects("Collision", box(3, 1, 2, 1))], orientation="isometric", tilewidth=16)
    assert found.isometric
    assert cells(found.content.solid) == {(3, 1), (4, 1)}


def test_tiles_are_solid_by_their_shapes_and_properties(tmp_path, path, art):
    marked = [
        {"id": 1, "objectgroup": objects("", box(0, 0, 1, 0.2))},
        {"id": 2, "properties": [prop("collides", True)]},
        {"id": 3, "properties": [prop("collides", False)]},
    ]
    tree = sheet(tmp_path, "tree", (2 * CELL, 2 * CELL), tiles=[{"id": 0, "objectgroup": objects("", box(1, 1, 1, 1))}])
    found = save(path, [art | {"tiles": marked}, tree], [tiles("A", [[1, 2, 3, 4, 0], [101, 0, 0, 101 | H, 0]])])
    assert cells(found.content.solid) == {(1, 0), (2, 0), (1, 1), (3, 1)}
    assert "tiles" in found.collision


def test_doors_signs_and_tile_objects_are_fixed_but_large_areas_are_not(path, art):
    events = objects(
        "Events",
        box(3, 3, 1, 1),
        box(8.5, 2.5, 0, 0, point=True),
        box(0, 11, 16, 1, name="to the next map"),
        box(0, 6, 16, 1, name="a line that starts a scene"),
        box(2, 2, 9, 7, name="wild animals"),
        box(12, 9, 4, 5, gid=1),
    )
    expected = {(3, 3), (8, 2)} | block(0, 11, 16, 1) | block(12, 4, 4, 5)
    assert cells(save(path, [art], [GROUND, events]).fixed) == expected
