"""Rewritten and new Godot scenes."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

from formats.godot.made_up import (
    EMBEDDED,
    GRASS,
    SAND,
    WALL,
    cells_of,
    editor_tile,
    filled,
    inheriting,
    layer,
    make_project,
    node,
    random_scene,
    save,
    scene,
    scrambled,
    write_tileset,
)
from tileloom import Generator
from tileloom.errors import FileError
from tileloom.formats import read_source
from tileloom.formats.godot.layered import new_map, read
from tileloom.formats.layered import EMPTY, Layer

GROUND = layer("Ground", filled(8, 6))
EVERYWHERE = np.ones((6, 8), bool)


def without_cells(data):
    return re.sub(rb"Packed(Byte|Int32)Array\([^)]*\)", b"", data)


@pytest.mark.parametrize("seed", range(40))
def test_a_rewrite_has_the_new_cells_and_loses_nothing_else(project, seed):
    rng = np.random.default_rng(seed)
    path, _ = random_scene(project, "level", rng)
    before = path.read_bytes()
    [found] = read(path)
    assert found.rewritten(found.content, np.ones_like(found.fixed), path) == {path: before}

    content, drawn = scrambled(found, rng, [editor_tile(WALL)])
    [again] = read(save(found, content, drawn, path))
    assert cells_of(again.content, again.origin) == cells_of(content, found.origin)
    after = path.read_bytes()
    added = without_cells(after).removeprefix(without_cells(before).rstrip())
    assert re.fullmatch(rb'(\s*\[node name="[^"]*" parent="\."\]\s*tile_map_data = )*\s*', added)
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r" in before else 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_new_scene_has_the_layers_and_the_very_tile_sets(project, seed):
    rng = np.random.default_rng(seed)
    [found] = read(random_scene(project, "level", rng)[0])
    target = project / "deep/er/new.tscn"
    blank = new_map(json.loads(json.dumps(found.blank())), 7, 5, target)
    assert blank.content.solid.shape == (5, 7) and blank.content.tilesets == found.content.tilesets
    content, drawn = scrambled(blank, rng, found.content.tiles)
    [again] = read(save(blank, content, drawn, target))
    assert cells_of(again.content, again.origin) == cells_of(content)
    assert again.content.tilesets == found.content.tilesets


def test_cells_that_are_not_drawn_and_layers_that_are_not_chosen_stay(project):
    path = scene(project / "a.tscn", GROUND, layer("Walls", {(0, 0): WALL, (1, 0): WALL}))
    [found] = read(path, ["Walls"])
    drawn = np.zeros((6, 8), bool)
    drawn[0, 0] = True
    save(found, replace(found.content, layers=[Layer("Walls", np.full((6, 8), EMPTY))]), drawn, path)
    assert cells_of(read(path)[0].content) == {"Ground": filled(8, 6), "Walls": {(1, 0): WALL}}


def test_new_layers_keep_their_order_and_side_and_bring_their_tile_set(project):
    walls = layer("Walls", {(0, 0): WALL}, position="Vector2(32, 16)")
    [found] = read(scene(project / "a.tscn", GROUND, walls, node("Hero", "CharacterBody2D")))
    embedded = layer("Ground", filled(2, 2), tile_set='SubResource("set")')
    [other] = read(scene(project / "b.tscn", embedded, resources=EMBEDDED))
    ground, walls = found.content.layers
    sand = np.full((6, 8), len(found.content.tiles))
    new = {name: Layer(name, sand, above=name == "Sky") for name in ("Deep", "One", "Two", "Sky")}
    content = replace(
        found.content,
        layers=[new["Deep"], ground, new["One"], new["Two"], walls, new["Sky"]],
        tiles=[*found.content.tiles, editor_tile(SAND, 1)],
        tilesets=[*found.content.tilesets, *other.content.tilesets],
    )
    [again] = read(save(found, content, EVERYWHERE, found.path))
    assert [(each.name, each.above) for each in again.content.layers] == [(e.name, e.above) for e in content.layers]
    assert cells_of(again.content) == cells_of(content)
    assert again.takes(0, other.content.tilesets[0]) and not again.takes(1, other.content.tilesets[0])
    assert found.path.read_text().count('[sub_resource type="TileSet"') == 1


def test_a_collision_layer_follows_the_drawn_cells(project):
    fence = layer("Fence", {(0, 0): WALL, (7, 5): WALL}, visible="false")
    [found] = read(scene(project / "a.tscn", GROUND, fence))
    drawn, solid = EVERYWHERE.copy(), ~EVERYWHERE
    drawn[5] = False
    solid[2, 3] = True
    [again] = read(save(found, replace(found.content, solid=solid), drawn, found.path))
    assert cells_of(again.content)["Fence"] == {(3, 2): WALL, (7, 5): WALL}


def test_a_copy_never_takes_the_originals_uid_and_its_relative_paths_follow_it(project):
    resources = '[ext_resource type="TileSet" path="art/tiles.tres" id="set"]\n'
    [found] = read(scene(project / "a.tscn", GROUND, resources=resources, header='format=4 uid="uid://first"'))
    copy = save(found, found.content, EVERYWHERE, project / "sub/copy.tscn")
    assert copy.read_text().startswith("[gd_scene format=4]\n")
    assert read(copy)[0].content.tilesets == found.content.tilesets
    other = scene(project / "b.tscn", header='format=4 uid="uid://second"')
    assert (
        save(found, found.content, EVERYWHERE, other).read_text().startswith('[gd_scene format=4 uid="uid://second"]')
    )


def test_a_new_scene_keeps_the_layers_settings_and_script(project):
    (project / "board.gd").write_text("extends TileMapLayer\n")
    resources = write_tileset(project / "art/b.tres") + '[ext_resource type="Script" path="res://board.gd" id="s"]\n'
    roof = layer("Leaves", {(0, 0): GRASS}, "High", y_sort_origin=7, z_index=1, script='ExtResource("s")')
    [found] = read(scene(project / "a.tscn", GROUND, node("High", "Node2D", z_index=4), roof, resources=resources))
    blank = new_map(found.blank(), 8, 6, project / "new.tscn")
    assert [(each.name, each.above) for each in blank.content.layers] == [("Ground", False), ("Leaves", True)]
    text = save(blank, blank.content, EVERYWHERE, project / "new.tscn").read_text()
    assert all(line in text for line in ("z_index = 5", "y_sort_origin = 7", 'path="res://board.gd"'))


def test_a_scene_saved_outside_any_project_works_once_it_is_moved_in(project, tmp_path):
    [found] = read(scene(project / "a.tscn", GROUND))
    blank = new_map(found.blank(), 8, 6, tmp_path / "new.tscn")
    save(blank, found.content, EVERYWHERE, tmp_path / "new.tscn").rename(project / "new.tscn")
    assert cells_of(read(project / "new.tscn")[0].content) == {"Ground": filled(8, 6)}


def test_a_place_where_the_scene_cannot_work_is_refused(project, tmp_path):
    base = scene(project / "base.tscn", GROUND)
    [found] = read(inheriting(project / "a.tscn", "base.tscn"))
    with pytest.raises(FileError, match="inherits from it"):
        found.rewritten(found.content, EVERYWHERE, base)
    elsewhere = make_project(tmp_path / "other") / "new.tscn"
    (tmp_path / "other/art/tiles.tres").unlink()
    with pytest.raises(FileError, match=r"its project has no res://art/tiles\.tres"):
        found.rewritten(found.content, EVERYWHERE, elsewhere)
    with pytest.raises(FileError, match=r"its project has no res://art/tiles\.tres"):
        new_map(found.blank(), 8, 6, elsewhere)


def test_a_scene_is_redrawn_in_place_by_what_was_learned_from_it(project):
    rng = np.random.default_rng(0)
    path = scene(
        project / "level.tscn", layer("Ground", {cell: (GRASS, SAND, WALL)[rng.integers(3)] for cell in filled(9, 8)})
    )
    [new] = Generator.learn(path).generate(source=path, region=(1, 1, 6, 5), seed=0)
    new.save(path)
    assert (read_source(path, new.tileset).tiles == new.tiles).all() and (new.tiles != new.source.tiles).any()
