"""The add-on in the real editor, on real projects as their makers left them. They are undone after each test."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner

from plugins.editors import launcher
from plugins.godot_editor import PROJECT, SCENE, Godot, cells_of, copy_of, differences, saved_layers
from tileloom.cli import tileloom
from tileloom.formats.godot.layered import read


class Case(NamedTuple):
    folder: str
    scene: str
    layer: str
    selection: list[int]  # in the layer's cells
    start: list[int]  # outside the selection, as is the goal
    goal: list[int]
    brush_layer: str
    brush: list[int]  # a cell of the selection
    has_air: bool = False  # it is seen from the side, so some of its cells should be empty


CASES = {
    "skeleton": Case(
        "demos/2d/skeleton",
        "level.tscn",
        "TileMapLayer",
        [-4, -8, 12, 12],
        [-8, 2],
        [14, 4],
        "TileMapLayer",
        [0, -6],
        True,
    ),
    "topdown": Case(
        "topdown",
        "scenes/levels/playground_01.tscn",
        "Layers/terrain",
        [6, 2, 12, 12],
        [5, 7],
        [30, 7],
        "Layers/terrain",
        [6, 2],
    ),
    "open-rpg": Case(
        "open-rpg",
        "src/main.tscn",
        "Field/Map/Town/Ground",
        [6, 3, 12, 12],
        [5, 7],
        [19, 8],
        "Field/Map/Town/Trees",
        [11, 6],
    ),
}


@pytest.fixture(scope="module", params=CASES)
def running(request, real_data, tmp_path_factory):
    launcher("TILELOOM_GODOT")
    case, folder = CASES[request.param], tmp_path_factory.mktemp("godot")
    with Godot(folder, copy_of(real_data / "godot" / case.folder, folder)) as editor:
        editor.case, editor.scene = case, editor.project / case.scene
        editor.untouched = editor.scene.with_name(".untouched.tscn")
        editor.untouched.write_bytes(editor.scene.read_bytes())
        editor.open(f"res://{case.scene}", case.layer)
        editor.original = editor.layers()
        assert editor.outcome()["model"] == SCENE
        yield editor


@pytest.fixture
def editor(running):
    running.choose_layer(running.case.layer)
    running.set_seed("1")
    running.set_number("variations", 1)
    running.select(running.case.selection)
    yield running
    for tool in "select", "lock", "start", "pick":
        running.unmark(tool, running.case.selection[:2])
    running.undo_all()
    assert running.layers() == running.original


def siblings(editor):
    """The paths of the layers beside the selected one, from the bottom up."""
    return [path for path in editor.original if path.rpartition("/")[0] == editor.case.layer.rpartition("/")[0]]


def drawn(editor, button="key"):
    """The layers after a drawing, which is then undone."""
    editor.draw(button)
    after = editor.layers()
    editor.undo()
    return after


def test_one_key_redraws_as_the_command_line_does_and_one_undo_restores_the_file(editor):
    [found, *_] = read(editor.untouched)
    left, top, width, height = editor.case.selection
    region = f"{left - found.origin[0]},{top - found.origin[1]},{width},{height}"
    expected = editor.scene.with_name(".expected.tscn")
    arguments = ["generate", "--learn", editor.untouched, "--from", f"{editor.untouched}#1", "--region", region]
    done = CliRunner().invoke(tileloom, list(map(str, [*arguments, "--seed", 1, "-o", expected])))
    assert done.exit_code == 0, done.output

    assert editor.draw("key").startswith("Seed 1 changed")
    changed = differences(editor.original, editor.layers())
    assert changed and changed <= cells_of(*editor.case.selection)
    under_nodes = {(x + found.origin[0], y + found.origin[1]) for y, x in np.argwhere(found.fixed).tolist()}
    assert under_nodes and not changed & under_nodes
    editor.save()
    assert saved_layers(editor.scene, editor.project) == saved_layers(expected, editor.project)
    editor.undo()
    editor.save()
    assert saved_layers(editor.scene, editor.project) == saved_layers(editor.untouched, editor.project)


def test_however_many_variations_are_tried_they_are_one_undo_step(editor):
    editor.set_number("variations", 3)
    editor.draw("key")
    assert editor.state()["pictures"] == 3
    tried = [editor.layers()]
    for number in 1, 2, 0:
        editor.try_variation(number)
        tried.append(editor.layers())
    assert tried[0] == tried[3] and tried[0] != tried[1] != tried[2]

    editor.set_seed("3")
    editor.draw("key")
    assert editor.layers() == tried[2]
    editor.undo()
    assert editor.layers() == editor.original
    editor.redo()
    assert editor.layers() == tried[2]
    editor.undo()


def test_locked_cells_stay(editor):
    left, top, _, height = editor.case.selection
    lock = [left, top, 6, height]
    assert differences(editor.original, drawn(editor)) & cells_of(*lock)
    editor.mark("lock", lock)
    changed = differences(editor.original, drawn(editor))
    assert changed and not changed & cells_of(*lock)


def test_a_start_and_a_goal_are_joined(editor):
    editor.mark("start", [*editor.case.start, 1, 1])
    editor.mark("goal", [*editor.case.goal, 1, 1])
    if editor.case.has_air:
        editor.set_movement("run and jump")
    editor.draw("key")
    route = editor.state()["route"]
    editor.save()
    [found, *_] = read(editor.scene)
    editor.undo()
    editor.save()
    assert (route[0], route[-1]) == (editor.case.start, editor.case.goal)
    assert all(max(abs(x - u), abs(y - v)) == 1 for (x, y), (u, v) in pairwise(route))
    assert not any(found.content.solid[int(y) - found.origin[1], int(x) - found.origin[0]] for x, y in route)


def test_the_picked_tile_comes_more_often_less_often_or_not_at_all(editor):
    case = editor.case
    tile = editor.original[case.brush_layer][tuple(case.brush)]
    editor.choose_layer(case.brush_layer)
    editor.mark("pick", [*case.brush, 1, 1])

    def uses(layers):
        """Only where no higher tile may hide it."""
        highest = {cell: found for path in siblings(editor) for cell, found in layers[path].items()}
        return sum(found[:3] == tile[:3] for found in highest.values())

    counts = {}
    for amount in "More of it", "Less of it", "None of it":
        editor.set_amount(amount)
        counts[amount] = uses(drawn(editor))
    assert counts["None of it"] <= counts["Less of it"] < uses(editor.original) < counts["More of it"]


def test_cells_that_were_erased_and_not_saved_are_filled(editor):
    left, top, _, _ = editor.case.selection
    hole = cells_of(left + 1, top + 1, 4, 4)
    layers = [
        path
        for path, cells in editor.original.items()
        if path.rpartition("/")[0] == editor.case.layer.rpartition("/")[0]
    ]
    for path in layers:
        editor.edit(path, [[x, y, -1, -1, -1, -1] for x, y in hole])
    editor.select([left + 1, top + 1, 4, 4])
    after = drawn(editor, "fill")
    filled = hole & {cell for path in layers for cell in after[path]}
    assert filled == hole or (filled and editor.case.has_air)


def test_the_map_is_extended_at_one_side(editor):
    [found, *_] = read(editor.untouched)
    (left, top), (height, _) = found.origin, found.fixed.shape
    changed = differences(editor.original, drawn(editor, "left"))
    assert len(changed & cells_of(left - 8, top, 8, height)) > (1 if editor.case.has_air else 7) * height
    assert changed <= cells_of(left - 8, top, 8 + 3, height)


def test_the_projects_scenes_can_be_learned_instead(editor):
    editor.use_model(PROJECT)
    try:
        assert re.match(r"Learned from \d+ map", editor.outcome()["message"])
        assert differences(editor.original, drawn(editor))
    finally:
        editor.use_model(SCENE)
        editor.outcome()


def test_a_rough_sketch_becomes_a_whole_map(editor):
    case = editor.case
    layers = siblings(editor)
    left, top, width, _ = case.selection
    stroke = cells_of(left, top + 2, width, 1)
    erased = [
        path for path in editor.original if editor.original[path] and path.startswith(case.layer.rpartition("/")[0])
    ]
    for path in erased:
        editor.edit(path, [[x, y, -1, -1, -1, -1] for x, y in editor.original[path].keys() - stroke])
    sketch = editor.layers()
    after = drawn(editor, "sketch")
    assert len(differences(sketch, after) & cells_of(*case.selection)) > 20
    assert any(after[path].get(cell) == tile for path in layers for cell, tile in sketch[path].items())
