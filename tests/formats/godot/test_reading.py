"""What is read from a Godot scene, and what is refused."""

import numpy as np
import pytest
from PIL import Image

from formats.godot.made_up import (
    CHEST,
    EXTERNAL,
    GRASS,
    SAND,
    TREE,
    WALL,
    WATER,
    cells_of,
    editor_tile,
    filled,
    inheriting,
    layer,
    node,
    packed,
    random_scene,
    scene,
    tile_map,
    write_tileset,
)
from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps
from tileloom.formats.godot.layered import read

GROUND = layer("Ground", filled(8, 6))


def places(mask):
    return {(x, y) for y, x in np.argwhere(mask).tolist()}


def layer_names(found):
    return [each.name for each in found.content.layers]


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("seed", range(24))
def test_every_form_of_scene_gives_its_cells(project, seed):
    path, layers = random_scene(project, "level", np.random.default_rng(seed))
    [found] = read(path)
    assert cells_of(found.content, found.origin) == layers


def test_a_map_is_the_smallest_rectangle_round_all_layers_wherever_their_nodes_are(project):
    walls = layer("Walls", {(0, 0): WALL}, position="Vector2(48, -64)")
    [found] = read(scene(project / "a.tscn", layer("Ground", filled(3, 2, left=-2, top=-1)), walls))
    assert (found.origin, found.content.solid.shape) == ((-2, -4), (5, 6))
    assert cells_of(found.content)["Walls"] == {(5, 0): WALL}


def test_layers_off_the_grid_or_in_another_area_are_maps_of_their_own(project):
    path = scene(
        project / "a.tscn",
        *(node(name, "Node2D") for name in ("Town", "Cave", "Props")),
        layer("Ground", filled(8, 6), "Town"),
        layer("Ground", filled(4, 4, left=20), "Cave"),
        layer("Ground", {(1, 1): TREE}, "Props"),
        layer("Askew", filled(2, 2), position="Vector2(8, 0)"),
        layer("Large", filled(2, 2), scale="Vector2(2, 2)"),
    )
    assert {found.name: layer_names(found) for found in read(path)} == {
        "Ground": ["Town/Ground", "Props/Ground"],
        "Cave": ["Ground"],
        "Askew": ["Askew"],
        "Large": ["Large"],
    }
    assert [found.name for found in read(path, ["cave"])] == ["Cave"]


def test_choosing_layers_keeps_the_rectangle(project):
    path = scene(project / "a.tscn", GROUND, layer("Walls", {(2, 3): WALL}))
    [found] = read(path, ["walls"])
    assert (cells_of(found.content), found.content.solid.shape) == ({"Walls": {(2, 3): WALL}}, (6, 8))
    with pytest.raises(FileError, match=r"no layer 'Roof'.*choose from Ground, Walls"):
        read(path, ["Roof"])


def test_layers_are_in_the_order_of_drawing_and_above_by_depth_or_name(project):
    one = {(0, 0): SAND}
    path = scene(
        project / "a.tscn",
        layer("Clouds", one, z_index=9, modulate="Color(1, 1, 1, 0.5)"),
        layer("Decor", one, z_index=2),
        GROUND,
        layer("TreeTops", one, z_index=2),
        node("Hero", "CharacterBody2D", z_index=2),
    )
    assert [(each.name, each.above, each.opacity) for each in read(path)[0].content.layers] == [
        ("Ground", False, 1),
        ("Decor", False, 1),
        ("TreeTops", True, 1),
        ("Clouds", True, 0.5),
    ]


def test_collision_comes_from_polygons_and_custom_data(project):
    things = layer("Things", {(0, 0): WALL, (2, 0): WATER, (4, 3): TREE, (6, 0): SAND})
    ghosts = layer("Ghosts", {(7, 5): WALL}, collision_enabled="false")
    [found] = read(scene(project / "a.tscn", GROUND, things, ghosts))
    assert places(found.content.solid) == {(0, 0), (2, 0), (4, 3), (4, 2)}
    assert found.collision == "the custom data IsBlocked and the tiles' physics polygons"


@pytest.mark.parametrize(("name", "solid"), [("walkable", {(0, 0)}), ("solid", {(1, 0)}), ("blocks_light", set())])
def test_a_flag_means_what_its_name_says(project, name, solid):
    replace_in(project / "art/tiles.tres", "IsBlocked", name)
    [found] = read(scene(project / "a.tscn", layer("Ground", {(0, 0): GRASS, (1, 0): WATER})))
    assert places(found.content.solid) == solid


def test_a_hidden_layer_is_kept_only_if_it_collides(project):
    path = scene(
        project / "a.tscn",
        GROUND,
        layer("Notes", {(0, 0): SAND}, visible="false"),
        layer("Fence", {(1, 1): WALL}, visible="false"),
        layer("Off", {(2, 2): WALL}, enabled="false"),
        layer("Collision", {(3, 3): SAND}, tile_set="null", visible="false"),
    )
    [found] = read(path)
    shown = {each.name: each.visible for each in found.content.layers}
    assert shown == {"Ground": True, "Fence": False, "Collision": False}
    assert places(found.content.solid) == {(1, 1), (3, 3)}


def test_what_stands_on_the_map_is_fixed_but_cameras_and_zones_are_not(project):
    resources = EXTERNAL + '[ext_resource type="PackedScene" path="res://chest.tscn" id="chest"]\n'
    for name, size in ("door", "32, 16"), ("zone", "96, 80"):
        resources += f'[sub_resource type="RectangleShape2D" id="{name}"]\nsize = Vector2({size})\n'
    path = scene(
        project / "a.tscn",
        GROUND,
        '[node name="Chest" parent="." instance=ExtResource("chest")]\nposition = Vector2(24, 8)\n',
        '[node name="Manager" parent="." instance=ExtResource("chest")]\n',
        '[node name="Background" parent="." instance=ExtResource("chest")]\nposition = Vector2(72, 8)\n',
        node("Spawns", "Node2D", position="Vector2(16, 16)"),
        node("Start", "Marker2D", "Spawns", position="Vector2(40, 8)"),
        node("Far", "Marker2D", position="Vector2(-40, 8)"),
        node("Eye", "Camera2D", position="Vector2(100, 40)"),
        node("Door", "Area2D", position="Vector2(96, 88)"),
        node("Shape", "CollisionShape2D", "Door", shape='SubResource("door")'),
        node("Zone", "Area2D", position="Vector2(64, 48)"),
        node("Shape", "CollisionShape2D", "Zone", shape='SubResource("zone")'),
        resources=resources,
    )
    assert places(read(path)[0].fixed) == {(1, 0), (3, 1), (5, 5), (6, 5)}


def test_an_instanced_scenes_layers_count_only_where_they_are_painted(project):
    scene(project / "hut.tscn", root=layer("Hut", {(0, 0): WALL}, parent=""))
    resources = EXTERNAL + '[ext_resource type="PackedScene" path="res://hut.tscn" id="hut"]\n'
    placed = '[node name="Hut" parent="." instance=ExtResource("hut")]\nposition = Vector2(16, 16)\n'
    painted = f'[node name="Yard" parent="." instance=ExtResource("hut")]\ntile_map_data = {packed({(3, 3): SAND})}\n'
    [found] = read(scene(project / "a.tscn", GROUND, placed, painted, resources=resources))
    assert (layer_names(found), places(found.fixed)) == (["Ground", "Yard"], {(1, 1)})


def test_a_tile_has_its_terrain_and_other_names_and_its_part_of_the_atlas(project):
    [found] = read(scene(project / "a.tscn", GROUND))
    facts = {tile: found.facts(editor_tile(tile)) for tile in (GRASS, WATER, SAND, CHEST, TREE, (0, 9, 9, 0))}
    assert facts[GRASS].names == ("tiles:0/0/0", "Meadow")
    assert facts[WATER].names == ("tiles:0/2/0", "IsBlocked", "water")
    assert facts[SAND].names == ("tiles:3/0/0", "sand")
    assert facts[CHEST][:2] == (("tiles:5/0/0/1", "chest"), None)
    assert facts[0, 9, 9, 0].picture is None
    atlas = np.asarray(Image.open(project / "art/land.png"))
    assert (facts[TREE].picture[..., :3] == atlas[25:81, 3:37]).all() and facts[TREE].corner == (-12, -29)


def test_a_texture_that_only_godot_can_draw_gives_no_picture(project):
    (project / "art/land.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    replace_in(project / "art/tiles.tres", "land.png", "land.svg")
    [found] = read(scene(project / "a.tscn", GROUND))
    assert found.facts(editor_tile(GRASS)).picture is None


def test_a_tile_set_that_has_moved_is_found_by_its_uid(project):
    (project / "art/tiles.tres").rename(project / "moved.tres")
    [found] = read(scene(project / "a.tscn", GROUND))
    assert found.facts(editor_tile(GRASS)).names[0] == "moved:0/0/0"


def test_what_is_missing_is_named(project, tmp_path):
    path = scene(project / "a.tscn", GROUND)
    (project / "art/land.png").unlink()
    with pytest.raises(FileError, match=r"needs the picture res://art/land\.png"):
        read(path)[0].facts(editor_tile(GRASS))
    (project / "art/tiles.tres").unlink()
    with pytest.raises(FileError, match=r"needs the tile set res://art/tiles\.tres"):
        read(path)
    with pytest.raises(FileError, match=r"needs the scene res://gone\.tscn"):
        read(inheriting(project / "b.tscn", "gone.tscn", node("Ground", "", tile_map_data=packed(filled(2, 2)))))
    with pytest.raises(FileError, match=r"no project\.godot"):
        read(scene(tmp_path / "outside.tscn", GROUND))


@pytest.mark.parametrize(("shape", "name"), [(2, "half-offset"), (3, "hexagonal")])
def test_grids_with_six_neighbours_are_refused_by_name(project, shape, name):
    resources = write_tileset(project / "art/six.tres", f"tile_shape = {shape}\n")
    with pytest.raises(FileError, match=f"has {name} tiles"):
        read(scene(project / "a.tscn", GROUND, resources=resources))


def test_binary_files_are_refused_by_name(project):
    (project / "a.scn").write_bytes(b"RSCC\0\0")
    (project / "art/tiles.res").write_bytes(b"RSRC\0\0")
    resources = '[ext_resource type="TileSet" path="res://art/tiles.res" id="set"]\n'
    for path in project / "a.scn", scene(project / "a.tscn", GROUND, resources=resources):
        with pytest.raises(FileError, match="is a binary Godot file"):
            read(path)


@pytest.mark.parametrize(
    ("nodes", "header", "message"),
    [
        (GROUND, "format=2", "from Godot 3"),
        (tile_map("Map", {"a": filled(2, 2)}).replace("format = 2", "format = 1"), "format=3", "cells of Godot 3"),
        (GROUND + "<<<<<<< HEAD\n", "format=4", "line 10: this is not valid"),
        (GROUND + 'text = "open\n', "format=4", "never closed"),
        (GROUND + GROUND, "format=4", "a second node is named 'Ground'"),
        (GROUND + "position = Vector2(1)\n", "format=4", "line 10: position is not valid"),
        (GROUND + "z_index = " + "[" * 500 + "]" * 500, "format=4", "limit of 100 levels"),
        (node("A", "TileMapLayer", tile_map_data="PackedByteArray(0, 0, 1)"), "format=4", "cut short"),
        (node("A", "TileMapLayer", tile_map_data="PackedByteArray(1, 0)"), "format=4", "format newer"),
        (layer("A", {(-30000, -30000): GRASS, (30000, 30000): GRASS}), "format=4", "60001x60001 map; the limit"),
        (layer("A", filled(2, 2), "/".join("x" * 200)), "format=4", "limit of 100 levels"),
        (layer("A", filled(2, 2), tile_set='SubResource("x")'), "format=4", "does not declare"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_scene_is_refused_with_its_cause(project, nodes, header, message):
    with pytest.raises(FileError, match=message):
        read(scene(project / "a.tscn", nodes, header=header))


def test_a_scene_that_inherits_from_itself_is_refused(project):
    with pytest.raises(FileError, match="contains itself"):
        read(inheriting(project / "a.tscn", "a.tscn"))


def test_a_scene_without_cells_has_no_maps(project):
    for path in project / "chest.tscn", scene(project / "a.tscn", layer("Ground", {})), project / "art/tiles.tres":
        with pytest.raises(NoMaps):
            read(path)


def test_damage_anywhere_gives_a_map_or_a_clear_error(project):
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(300):
        path, _ = random_scene(project, "level", rng)
        data = bytearray(path.read_bytes())
        start = rng.integers(len(data))
        data[start : start + rng.integers(12)] = rng.choice([b"", b"[", b'"', b"-9", b"\n", b"1e99", b"null", b"\xff"])
        path.write_bytes(data)
        try:
            for found in read(path):
                assert all(found.facts(tile).names for tile in found.content.tiles) and found.blank()
            outcomes.add("read")
        except FileError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
