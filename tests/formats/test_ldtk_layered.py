"""Reading LDtk's levels with all their layers."""

import numpy as np
import pytest

from formats.ldtk_projects import (
    HEIGHT,
    WIDTH,
    art,
    art_layer,
    entities,
    int_grid,
    places,
    project,
    tile,
    tiles_layer,
)
from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps
from tileloom.formats.ldtk.layered import read


def test_a_level_is_its_painted_layers_from_the_bottom_up(save_ldtk):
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
    path = save_ldtk(project(layers, layers))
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


def test_a_cell_looks_like_its_pile_of_flipped_and_faded_tiles(save_ldtk):
    tiles = [tile(0, 0, 5, flips=1), tile(1, 0, 0), tile(1, 0, 5, flips=2, alpha=0.5)]
    [level] = read(save_ldtk(project([tiles_layer("Ground", tiles)], tags=[{"enumValueId": "Mud", "tileIds": [5]}])))
    single, pile = map(level.facts, level.content.tiles)
    zero, five = art("Summer")[1:9, 1:9], art("Summer")[11:19, 11:19]
    assert single.names == ("Summer:5", "Mud") and np.array_equal(single.picture, five[:, ::-1])
    assert pile.names == ("Summer:0", "Summer:5", "Mud")
    assert np.abs(pile.picture - (zero / 2 + five[::-1] / 2)).max() <= 2


def test_values_of_one_colour_look_different_and_hide_nothing(save_ldtk):
    cells = {(0, 0): 1, (1, 0): 2}
    [level] = read(save_ldtk(project([int_grid("Upper", cells), int_grid("Lower", cells, names=("wall", None))])))
    facts = list(map(level.facts, level.content.tiles))
    assert [item.names for item in facts] == [("Lower:1", "wall"), ("Lower:2",), ("Upper:1", "a"), ("Upper:2", "b")]
    assert len({item.picture.tobytes() for item in facts}) == 4
    assert all(0 < item.picture[..., 3].max() < 255 for item in facts)


def test_a_missing_picture_is_named_and_aseprite_tiles_get_their_average_colours(save_ldtk):
    data = project([tiles_layer("Ground", [tile(0, 0, 1)])])
    data["defs"]["tilesets"][0] |= {"relPath": "gone.png", "cachedPixelData": {"averageColors": "f000ff80"}}
    [level] = read(save_ldtk(data))
    with pytest.raises(FileError, match=r"gone\.png, which is missing"):
        level.facts(level.content.tiles[0])
    data["defs"]["tilesets"][0]["relPath"] = "art.aseprite"
    [level] = read(save_ldtk(data))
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
def test_names_say_which_values_are_solid(save_ldtk, name, values, solid, collision):
    [level] = read(save_ldtk(project([int_grid(name, {(0, 0): 1, (1, 0): 2, (2, 0): 3}, values)])))
    assert ({x for x, _ in places(level.content.solid)}, level.collision) == (solid, collision)


def test_a_tag_makes_a_pile_solid(save_ldtk):
    tags = [{"enumValueId": "Solid", "tileIds": [1]}, {"enumValueId": "Stone_surface", "tileIds": [2]}]
    [level] = read(save_ldtk(project([tiles_layer("Walls", [tile(0, 0, 1), tile(0, 0, 3), tile(1, 0, 2)])], tags=tags)))
    assert (places(level.content.solid), level.collision) == ({(0, 0)}, "tiles tagged Solid")


def test_things_and_their_points_are_fixed_but_not_large_areas(save_ldtk):
    door, ladder, zone = (8, 8, 8, 16), (64, 0, 8, 200), (0, 0, 48, 40)
    point = {"__type": "Point", "__value": {"cx": 3, "cy": 7}}
    [level] = read(save_ldtk(project([entities(door, ladder, zone, fields=[point]), tiles_layer("Ground")])))
    assert places(level.fixed) == {(1, 1), (1, 2), (3, 7), *((8, y) for y in range(HEIGHT))}


def test_layers_of_another_grid_stay_and_fix_the_cells_that_they_depend_on(save_ldtk):
    layers = [
        int_grid("Pickups", {(2, 2): 1}, size=4),
        tiles_layer("Ground", [tile(x, 0, 1) for x in range(WIDTH)]),
        int_grid("Collisions", {(9, 9): 1}, size=4),
        int_grid("Backdrop", {(3, 3): 1}, size=16),
    ]
    path = save_ldtk(project(layers))
    [level] = read(path)
    assert ([item.name for item in level.content.layers], places(level.fixed)) == (["Ground"], {(1, 1), (4, 4)})
    with pytest.raises(FileError, match=r"one grid size \(Pickups has 4, Ground has 8\)"):
        read(path, ["Ground", "Pickups"])


def test_projects_without_maps_and_damaged_tiles_are_named(save_ldtk):
    with pytest.raises(NoMaps, match="no IntGrid or Tiles layer"):
        read(save_ldtk(project([entities()])))
    with pytest.raises(FileError, match=r"Ground has a damaged tile at the pixel \[8, 0\]"):
        read(save_ldtk(project([tiles_layer("Ground", [tile(1, 0, 1, flips=7)])])))
