"""Redrawn and new Tiled maps with all their layers: what changes, what stays, and the collision that they get."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from tiled_games import (
    CELL,
    box,
    external,
    group,
    objects,
    outline,
    painted,
    picture_of,
    prop,
    redrawn,
    region,
    save,
    sheet,
    tiles,
    with_layer,
)
from tileloom.formats.layered import EMPTY
from tileloom.formats.tiled.layered import new_map, read

SIZE = (12, 16)
GROUND = tiles("Ground", np.ones(SIZE))
ALL = np.ones(SIZE, bool)


def saved_objects(path):
    """Each with its id, class, properties, and its box or its points in cells."""
    if path.suffix == ".tmj":
        items = [item for layer in json.loads(path.read_text())["layers"] for item in layer.get("objects", ())]
    else:
        items = []
        for element in ElementTree.parse(path).iter("object"):
            items.append(element.attrib | {"properties": [item.attrib for item in element.iter("property")]})
            for line in element.iter("polyline"):
                points = (point.split(",") for point in line.get("points").split())
                items[-1]["polyline"] = [{"x": x, "y": y} for x, y in points]
    found = []
    for item in items:
        x, y, width, height = (float(item.get(key, 0)) / CELL for key in ("x", "y", "width", "height"))
        line = [(x + float(point["x"]) / CELL, y + float(point["y"]) / CELL) for point in item.get("polyline", ())]
        properties = {entry["name"]: entry["value"] for entry in item.get("properties", ())}
        found.append((int(item["id"]), item.get("type", ""), properties, line or (x, y, width, height)))
    return found


def header(path):
    return json.loads(path.read_text()) if path.suffix == ".tmj" else ElementTree.parse(path).getroot().attrib


def repainted(found, drawn, solid):
    """With another tile in the drawn cells, which are solid where `solid` is."""
    content = painted(found.content, 0, drawn, found.content.tilesets[0], 3)
    return replace(content, solid=np.where(drawn, solid, content.solid))


def test_only_the_bytes_of_changed_cells_change(path, art):
    found = save(path, [art], [GROUND, tiles("Over", np.zeros(SIZE)), objects("Collision", box(0, 0, 3, 3))])
    before = path.read_bytes()
    assert found.rewritten(found.content, ALL, path) == {path: before}
    content = painted(
        painted(found.content, 0, ALL, found.content.tilesets[0], 1), 1, ALL, found.content.tilesets[0], 2
    )
    after = found.rewritten(content, region(found, 5, 5, 2, 1), path)[path]
    assert [chr(new) for old, new in zip(before, after, strict=True) if old != new] == ["2", "2", "3", "3"]


@pytest.mark.parametrize("lender", ["other.tmx", "other.tmj"])
@pytest.mark.parametrize("corner", [None, (-5, 3)])
def test_tilesets_and_layers_are_added_as_needed(tmp_path, path, art, lender, corner, as_tiled_draws):
    lent = [external(tmp_path, sheet(tmp_path, "rocks")), sheet(tmp_path, "trees"), sheet(tmp_path, "unused")]
    rocks, trees, unused = save(tmp_path / lender, lent, [tiles("A", [[1, 101, 201]])]).content.tilesets
    layers = [GROUND, group("Town", tiles("Houses", np.zeros(SIZE))), tiles("Over", np.zeros(SIZE))]
    found = save(path, [art], layers, corner, packed=True)
    content = with_layer(with_layer(with_layer(found.content, 2, "Birds"), 2, "Town/Signs"), 0, "Deep")
    content = painted(content, 2, region(found, 0, 0, 9, 2), rocks, 3, "hd")
    content = painted(content, 3, region(found, 3, 1, 2, 9), trees, 0)
    content = painted(content, 4, region(found, 15, 11, 1, 1), unused, 0)
    target = tmp_path / "elsewhere" / path.name
    copy = redrawn(found, content, region(found, 1, 1, 8, 8), target)

    assert [layer.name for layer in copy.content.layers] == [layer.name for layer in content.layers]
    assert int(header(target)["nextlayerid"]) == 8
    names = [copy.facts(tile).names[0] for tile in copy.content.tiles]
    assert sorted(names) == ["art:0", "rocks:3", "trees:0"]
    assert np.array_equal(copy.content.layers[3].cells == names.index("trees:0"), region(found, 3, 1, 2, 8))
    assert "../rocks.tsx" in target.read_text()
    assert "unused" not in target.read_text()
    seen = as_tiled_draws([target])[0]
    rows, columns = np.nonzero(seen[..., 3])
    assert np.array_equal(seen[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], picture_of(copy))


def test_a_map_does_not_get_a_second_copy_of_a_tileset_that_it_embeds(tmp_path, path, art):
    shared = save(tmp_path / "other.tmx", [external(tmp_path, art)], [GROUND]).content.tilesets[0]
    found = save(path, [art], [GROUND])
    copy = redrawn(found, painted(found.content, 0, ALL, shared, 2), region(found, 0, 0, 1, 1), path)
    assert copy.content.tiles == [(0, "0", ""), (0, "2", "")]


def test_collision_rectangles_are_trimmed_and_new_ones_are_few_and_like_them(path, art):
    gate = box(0, 4, 8, 1, type="wall", properties=[prop("key", "gold")])
    walls = [box(5, 5, 1, 1, type="wall"), gate, box(0, 0, 16, 1, type="wall"), box(6, 7, 20, 2, type="wall")]
    found = save(path, [art], [GROUND, objects("Collisions", *walls)])
    drawn = region(found, 4, 2, 6, 8)
    redrawn(found, repainted(found, drawn, region(found, 0, 2, 7, 2)), drawn, path)
    assert saved_objects(path) == [
        (2, "wall", {"key": "gold"}, (0, 4, 4, 1)),
        (3, "wall", {}, (0, 0, 16, 1)),
        (4, "wall", {}, (10, 7, 16, 2)),
        (5, "wall", {}, (4, 2, 3, 2)),
    ]
    assert int(header(path)["nextobjectid"]) == 6


def test_a_collision_line_is_cut_only_where_it_runs_through_new_ground(path, art):
    ledge = outline("polyline", 0, 4, (0, 0), (12, 0), (12, 3), type="collision-line")
    border = outline("polyline", 4, 2, (0, 0), (0, 5), type="collision-line")
    found = save(path, [art], [GROUND, objects("Collisions", ledge, border)])
    drawn = region(found, 4, 2, 4, 5)
    redrawn(found, repainted(found, drawn, False), drawn, path)
    lines = [(number, points) for number, _, _, points in saved_objects(path)]
    assert lines == [(1, [(0, 4), (4, 4)]), (3, [(8, 4), (12, 4), (12, 7)]), (2, [(4, 2), (4, 7)])]


def test_a_trimmed_object_keeps_its_template_and_its_paths_in_another_folder(tmp_path, path, art):
    pond = '<object type="collision" width="64" height="64" rotation="10"><ellipse/></object>'
    (tmp_path / "pond.tx").write_text(f"<template>{pond}</template>")
    item = {"template": "pond.tx", "x": 16, "y": 0, "properties": [prop("sound", "splash.ogg", "file")]}
    found = save(path, [art], [GROUND, objects("Things", item)])
    drawn, target = region(found, 0, 0, 5, 12), tmp_path / "elsewhere" / path.name
    copy = redrawn(found, repainted(found, drawn, False), drawn, target)
    assert copy.content.solid.any()
    assert np.array_equal(copy.content.solid, found.content.solid & ~drawn)
    assert {properties["sound"] for _, _, properties, _ in saved_objects(target)} == {"../splash.ogg"}


def test_tiles_that_carry_their_own_collision_get_nothing_else(path, art):
    found = save(path, [art | {"tiles": [{"id": 3, "properties": [prop("solid", True)]}]}], [GROUND])
    drawn = region(found, 2, 2, 3, 3)
    assert np.array_equal(redrawn(found, repainted(found, drawn, True), drawn, path).content.solid, drawn)
    assert saved_objects(path) == []


def random_shape(random):
    x, y, width, height = (random.integers(-2, 16, 4) if random.random() < 0.5 else random.uniform(-2, 16, 4)).tolist()
    width, height = abs(width) / 2, abs(height) / 2
    points = random.integers(-6, 7, (random.integers(3, 7), 2)).tolist()
    shapes = [
        box(x, y, width, height),
        box(x, y, width, height, properties=[prop("key", "gold")]),
        box(x, y, width, height, ellipse=True),
        box(x, y, width, height, rotation=int(random.integers(360))),
        outline("polygon", x, y, *points),
        outline("polyline", x, y, *points),
    ]
    return shapes[random.integers(len(shapes))]


@pytest.mark.parametrize("seed", range(30))
def test_written_collision_is_the_contents_in_drawn_cells_and_the_old_elsewhere(path, art, seed):
    random = np.random.default_rng(seed)
    corner = (-3, 2) if random.random() < 0.3 else None
    layers = [GROUND]
    if random.random() < 0.3:
        layers.append(tiles("Collision", 2 * (random.random(SIZE) < random.choice([0, 0.3])), visible=False))
    if random.random() < 0.8:
        shapes = [random_shape(random) for _ in range(random.integers(8))]
        layers.append(objects("Collisions", *shapes, offsetx=int(random.choice([0, 0, 3, -16]))))
    view = {"orientation": "isometric", "tilewidth": 2 * CELL} if random.random() < 0.3 else {}
    found = save(path, [art], layers, corner, **view)
    if path.suffix == ".tmx" and random.random() < 0.3:
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
        found = read(path)[0]
    for _ in range(3):
        drawn = region(found, *random.integers(0, 8, 2), *random.integers(1, 12, 2)) & (random.random(SIZE) < 0.95)
        wanted = np.kron(random.random((6, 8)) < 0.4, np.ones((2, 2), bool))
        content = repainted(found, drawn & (random.random(SIZE) < 0.7), wanted)
        expected = np.where(drawn, wanted, found.content.solid)
        found = redrawn(found, replace(content, solid=wanted), drawn, path)
        assert np.array_equal(found.content.solid, expected)
        ids = [number for number, *_ in saved_objects(path)]
        assert len(set(ids)) == len(ids)
        assert max(ids, default=0) < int(header(path)["nextobjectid"])


@pytest.mark.parametrize("name", ["new.tmx", "new.tmj"])
def test_a_new_map_has_the_games_layers_and_settings_but_nothing_of_one_map(tmp_path, path, art, name, as_tiled_sees):
    kept = [prop("edges", "clamped"), prop("inside", True), prop("depth", 3), prop("music", "town.ogg", "file")]
    own = [prop("slug", "town"), prop("north", "route"), prop("after_death", "map"), prop("boss", 2, "object")]
    layers = [
        GROUND,
        tiles("Notes", np.ones(SIZE), visible=False),
        group("Top", tiles("Roof", np.full(SIZE, 101), opacity=0.5, offsety=-4)),
        objects("Events", box(1, 1, 1, 1, type="door")),
        objects("Collisions", box(0, 0, 2, 2, type="block")),
    ]
    tilesets = [external(tmp_path, art), sheet(tmp_path, "roofs")]
    model = save(path, tilesets, layers, properties=kept + own, orientation="isometric", tilewidth=16)
    target = tmp_path / "made" / name
    empty = new_map(json.loads(json.dumps(model.blank())), 5, 4, target)
    assert not empty.fixed.any()
    content = painted(empty.content, 0, np.ones((4, 5), bool), model.content.tilesets[0], 2)
    redrawn(empty, replace(content, solid=region(empty, 1, 1, 3, 2)), np.ones((4, 5), bool), target)

    (seen,) = as_tiled_sees([target])
    assert [seen.get(key) for key in ("orientation", "width", "height", "tilewidth")] == ["isometric", "5", "4", "16"]
    properties = {item.get("name"): item.get("value").rpartition("/")[2] for item in seen.iter("property")}
    assert properties == {"edges": "clamped", "inside": "true", "depth": "3", "music": "town.ogg"}
    assert "../town.ogg" in target.read_text()
    assert [item.get("source").rpartition("/")[2] for item in seen.iter("tileset")] == ["art.tsx"]
    assert [item.get("name") for item in seen.iter() if item.get("id") and item.tag != "object"] == [
        *("Ground", "Notes", "Top", "Roof", "Events", "Collisions")
    ]
    assert [seen.find("group/layer").get(key) for key in ("opacity", "offsety")] == ["0.5", "-4"]
    assert seen.find("layer/data").text.replace(",", " ").split() == ["3"] * 20
    assert saved_objects(target) == [(1, "block", {}, (1, 1, 3, 2))]


def test_a_new_map_marks_collision_with_the_games_own_tile(tmp_path, path, art):
    marks = external(tmp_path, sheet(tmp_path, "marks"))
    model = save(path, [art, marks], [tiles("Ground", [[1, 1, 1]]), tiles("Collision", [[101, 103, 103]])])
    empty = new_map(model.blank(), 2, 1, tmp_path / "new.tmx")
    content = replace(empty.content, solid=np.array([[False, True]]))
    made = redrawn(empty, content, np.ones((1, 2), bool), tmp_path / "new.tmx")
    assert made.content.layers[1].cells.tolist() == [[EMPTY, 0]]
    assert made.facts(made.content.tiles[0]).names == ("marks:2",)


@pytest.mark.parametrize("game", ["tuxemon", "source-of-mana"])
def test_every_map_of_a_real_game_is_rewritten_byte_for_byte(real_data, game):
    paths = sorted((real_data / game).rglob("*.tmx"))
    assert paths
    for path in paths:
        (found,) = read(path)
        assert found.rewritten(found.content, np.ones_like(found.fixed), path) == {path: path.read_bytes()}
