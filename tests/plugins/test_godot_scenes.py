"""The add-on in the real editor, on each form that a scene's layers can take."""

import numpy as np
import pytest

from formats.godot import made_up
from formats.godot.made_up import EMBEDDED, GRASS, SAND, WALL, WATER, H, layer
from plugins.editors import has_ended, launcher, wait_for
from plugins.godot_editor import PROJECT, SCENE, Godot, cells_of, differences

ROCK = (0, 0, 1, 1 + H)  # an alternative, flipped
SELECTION = [-3, -2, 6, 6]


def landscape(seed):
    """Ground with things on it, from -5,-4 to 6,7."""
    random = np.random.default_rng(seed)
    ground = {cell: [GRASS, SAND][random.integers(2)] for cell in made_up.filled(12, 12, left=-5, top=-4)}
    return ground, {cell: ROCK for cell in ground if random.random() < 0.3}


def write_scenes(project):
    ground, things = landscape(0)
    made_up.scene(project / "both.tscn", layer("Ground", ground), layer("Things", things))
    made_up.scene(project / "bare.tscn", layer("Ground", ground), made_up.node("Sign", "Label"))
    made_up.scene(project / "base.tscn", layer("Ground", {}), layer("Things", {}))
    made_up.inheriting(project / "heir.tscn", "both.tscn")
    made_up.scene(project / "old.tscn", made_up.tile_map("Map", {"Ground": ground, "Things": things}))
    made_up.scene(project / "old_bare.tscn", made_up.tile_map("Map", {"Ground": ground}))
    instance = '[node name="Room" parent="." instance=ExtResource("room")]\n'
    room = '[ext_resource type="PackedScene" path="res://both.tscn" id="room"]\n'
    made_up.scene(project / "editable.tscn", instance, '[editable path="Room"]\n', resources=room)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    launcher("TILELOOM_GODOT")
    folder = tmp_path_factory.mktemp("godot")
    project = made_up.make_project(folder / "project")
    write_scenes(project)
    with Godot(folder, project) as editor:
        editor.open("res://both.tscn", "Ground")
        yield editor


@pytest.fixture
def editor(running):
    running.use_model(SCENE)
    running.outcome()
    running.set_seed("1")
    running.set_number("variations", 2)
    yield running
    running.undo_all()


def redrawn(editor, scene, node, selection=SELECTION):
    """The layers before and after, once undo and redo are seen to lead from one to the other."""
    editor.open(f"res://{scene}.tscn", node)
    editor.select(selection)
    before = editor.layers()
    editor.draw("key")
    editor.try_variation(1)
    after = editor.layers()
    editor.undo()
    assert editor.layers() == before
    editor.redo()
    assert editor.layers() == after
    return before, after


def with_own_files(editor, name, *nodes, **options):
    """A scene that the project's maps do not include, since its folder is hidden."""
    made_up.scene(editor.project / f".own/{name}.tscn", *nodes, **options)
    return f".own/{name}"


@pytest.mark.parametrize(("scene", "node"), [("heir", "Things"), ("old", "Map"), ("editable", "Room/Ground")])
def test_inherited_instanced_and_old_layers_are_redrawn_like_plain_ones(editor, scene, node):
    before, expected = redrawn(editor, "both", "Ground")
    editor.undo()
    changed = differences(before, expected)
    assert changed and changed <= cells_of(*SELECTION) and set(expected["Things"].values()) == {ROCK}
    _, after = redrawn(editor, scene, node)
    assert list(after.values()) == list(expected.values())


@pytest.mark.parametrize(("scene", "node", "added"), [("bare", "Ground", "Things"), ("old_bare", "Map", "Things/0")])
def test_a_layer_that_the_scene_lacks_is_added_in_the_same_undo_step(editor, scene, node, added):
    editor.use_model(PROJECT)
    before, after = redrawn(editor, scene, node)
    assert after.keys() - before.keys() == {added} and set(after[added].values()) == {ROCK}
    editor.save()
    text = (editor.project / f"{scene}.tscn").read_text()
    editor.undo()
    editor.save()
    assert text.count('type="TileSet"') == 1 and '[node name="Things" type="TileMap' in text and "instance=" not in text


def test_a_blank_scene_is_drawn_like_the_projects_others(editor):
    _, after = redrawn(editor, "base", "Things", [20, -9, 7, 6])
    assert after["Ground"].keys() == cells_of(20, -9, 7, 6) > after["Things"].keys()


def test_a_tile_set_inside_the_scene_and_a_shifted_layer_are_followed(editor):
    ground, things = landscape(1)
    things = {(x - 2, y): tile for (x, y), tile in things.items()}
    own = {"tile_set": 'SubResource("set")'}
    nodes = layer("Ground", ground, **own), layer("Things", things, position="Vector2(32, 0)", **own)
    before, after = redrawn(editor, with_own_files(editor, "embedded", *nodes, resources=EMBEDDED), "Things")
    on_ground = differences({"": before["Ground"]}, {"": after["Ground"]})
    on_things = differences({"": before["Things"]}, {"": after["Things"]})
    assert on_things and on_things <= cells_of(*SELECTION) >= {(x - 2, y) for x, y in on_ground}


def test_an_isometric_scene_changes_only_in_the_selected_cells(editor):
    resources = made_up.write_tileset(editor.project / "art/diamonds.tres", "tile_shape = 1\n")
    scene = with_own_files(editor, "isometric", layer("Ground", landscape(2)[0]), resources=resources)
    changed = differences(*redrawn(editor, scene, "Ground"))
    assert changed and changed <= cells_of(*SELECTION)


@pytest.mark.parametrize(("shape", "kind"), [(2, "half-offset"), (3, "hexagonal")])
def test_grids_with_six_neighbours_are_refused_by_name(editor, shape, kind):
    resources = made_up.write_tileset(editor.project / f"art/{kind}.tres", f"tile_shape = {shape}\n")
    scene = with_own_files(editor, kind, layer("Ground", landscape(0)[0]), resources=resources)
    editor.open(f"res://{scene}.tscn", "Ground")
    assert f"has {kind} tiles" in editor.refusal()


def test_a_clash_is_told_in_the_layers_own_cells(editor):
    cells = made_up.filled(9, 9, left=-20, top=30) | {(-16, 34): WALL, (-15, 34): WATER}
    editor.open(f"res://{with_own_files(editor, 'clash', layer('Ground', cells))}.tscn", "Ground")
    editor.select([-16, 34, 1, 1])
    editor.mark("pick", [-16, 34, 1, 1])
    editor.set_amount("None of it")
    assert "-16,34" in editor.refusal()


def test_variations_go_once_the_scene_is_edited_and_nothing_is_overwritten(editor):
    editor.open("res://both.tscn", "Ground")
    editor.select(SELECTION)
    editor.draw("key")
    editor.edit("Ground", [[0, 0, *WALL]])
    assert editor.state()["pictures"] == 0

    editor.server().suspend()
    editor.press("key")
    editor.edit("Ground", [[1, 0, *WALL]])
    edited = editor.layers()
    editor.server().resume()
    assert "The scene changed" in editor.outcome()["message"] and editor.layers() == edited


def test_a_model_is_trained_in_the_background_and_then_offered(editor):
    pytest.importorskip("torch")
    editor.open("res://both.tscn", "Ground")
    editor.select(SELECTION)
    editor.press("start")
    [trainer] = wait_for(editor.server().children, "training to start")
    editor.draw("key")
    editor.press("stop")
    assert editor.training() == {"running": False, "share": 0, "text": "Cancelled."}
    wait_for(lambda: has_ended(trainer), "training to end")

    editor.set_number("minutes", 0.02)
    editor.press("start")
    wait_for(lambda: not editor.training()["running"], "training to finish")
    assert editor.training()["text"] == "res://tileloom/tileloom.onnx is ready." and editor.training()["share"] > 0
    editor.press("use")
    assert editor.outcome()["model"] == "tileloom.onnx"
    before = editor.layers()
    editor.draw("key")
    assert differences(before, editor.layers())
