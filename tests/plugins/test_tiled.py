"""The extension in the real Tiled, on a made-up game."""

import json
import re
import subprocess

import numpy as np
import pytest

from layered_game import BUSH, GRASS
from plugins.editors import PATIENCE, has_ended, launcher, scratch_environment, wait_for
from plugins.tiled_editor import Tiled
from tileloom import Generator
from tileloom.files import write_text
from tileloom_plugins import tiled
from tileloom_plugins.install import install
from village import HEIGHT, WIDTH, village_game

SELECTION = [3, 1, 12, 11]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Tiled(tmp_path_factory.mktemp("tiled")) as editor:
        yield editor


@pytest.fixture
def game(tmp_path):
    return village_game(tmp_path / "mon jeu é")


@pytest.fixture
def editor(running, game):
    running.start_on(game.maps / "town.tmx")
    running.select(SELECTION)
    return running


def reopen(editor, old, new):
    editor.path.write_text(editor.path.read_text().replace(old, new))
    editor.start_on(editor.path)


@pytest.mark.parametrize("kept", ["in a file", "in the map", "in a JSON map"])
def test_a_tileset_and_a_layer_that_the_map_lacks_are_added(editor, game, kept):
    forest = game.maps / "forest.tmx"
    if kept != "in a file":
        tileset = (game.folder / "tall.tsx").read_text().removeprefix("<tileset").replace("tall.png", "../tall.png")
        forest.write_text(forest.read_text().replace('source="../tall.tsx"/>', tileset))
    if kept == "in a JSON map":
        source, copy = json.dumps(str(forest)), json.dumps(str(forest.with_suffix(".tmj")))
        editor.evaluate(f"tiled.mapFormat('json').write(tiled.mapFormat('tmx').read({source}), {copy})")
        forest.unlink()
    bare = game.save(".bare", {"Ground": np.full((HEIGHT, WIDTH), GRASS)}, ["land"])
    bare.write_text(bare.read_text().replace("<map ", '<map nextlayerid="2" '))
    editor.start_on(bare, project=True)
    editor.select(SELECTION)
    before = editor.text()
    editor.evaluate("controller.choices.toParams = () => ({ seed: 1, counts: { 'tall:0': 3, 'land:3': 2 } })")
    editor.draw()
    request = {"source": bare, "region": SELECTION, "counts": {"tall:0": 3, "land:3": 2}}
    Generator.learn(game.maps).generate(1, 1, **request)[0].save(expected := game.maps / ".expected.tmx")
    after = editor.text()
    assert all(name in after for name in ("Things", "Above Player", "Collisions", "tall."))
    if kept != "in a JSON map":  # for which the command line writes a tileset file
        assert after == editor.text(expected)
    editor.try_variation(1)
    editor.undo()
    assert editor.text() == before and editor.evaluate("tiled.openAssets.length") == 1


SHAPES = """<object id="90" x="4" y="30"><polygon points="0,0 140,6 130,20 2,14"/></object>
    <object id="91" name="pond" x="8" y="64" width="40" height="50"><ellipse/>
        <properties><property name="depth" type="int" value="2"/></properties></object>
    <object id="92" x="0" y="24"><polyline points="0,0 152,0"/></object>
    <object id="93" x="100" y="60" width="50" height="20" rotation="30"/>"""


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_collision_objects_of_any_shape_are_cut_as_in_a_file(editor, orientation):
    reopen(editor, 'name="Collisions">', f'name="Collisions">{SHAPES}')
    reopen(editor, "orthogonal", orientation)
    editor.select(SELECTION)
    before = editor.text()
    editor.draw()
    [drawn] = Generator.learn(editor.path).generate(1, 1, source=editor.path, region=SELECTION)
    drawn.save(expected := editor.path.with_name(".expected.tmx"))
    assert editor.text() == editor.text(expected)
    editor.undo()
    assert editor.text() == before


def test_a_project_gives_the_folders_to_learn_from(game, tmp_path):
    project = game.folder / "game.tiled-project"
    project.write_text(json.dumps({"folders": ["maps"]}))
    (game.folder / "elsewhere").mkdir()
    town = (game.maps / "town.tmx").rename(game.folder / "elsewhere/town.tmx")
    with Tiled(tmp_path, project) as editor:
        editor.start_on(town, project=True)
        editor.select(SELECTION)
        editor.draw()
        [drawn] = Generator.learn(game.maps).generate(1, 1, source=town, region=SELECTION)
        drawn.save(expected := town.with_name(".expected.tmx"))
        assert editor.text() == editor.text(expected)


def test_an_infinite_map_grows_to_hold_a_selection_and_messages_use_its_cells(editor):
    editor.select()
    editor.evaluate("(map.resize(Qt.size(80, 80), Qt.point(40, 30), false), map.infinite = true)")
    before = editor.cells("Ground")
    editor.select([34, 30, 6, HEIGHT])
    editor.draw()
    added = editor.cells("Ground").keys() - before.keys()
    assert added == {(x, y) for x in range(34, 40) for y in range(30, 30 + HEIGHT)}
    (x, y), _ = next(item for item in editor.cells("Above Player").items() if item[0][0] > 40)
    for button, cell in ("start", [48, 37]), ("goal", [x, y + 1]), ("lock", [x, y + 1]):
        editor.select([*cell, 1, 1])
        editor.press(button)
    editor.select([50, 31, 4, 4])
    assert f"48,37 to {x},{y + 1}" in editor.refusal()


def test_objects_and_marks_move_when_the_map_is_extended_at_the_left(editor):
    sign = "Array.from(map.layers).find(layer => layer.name === 'Events').objects[0].x"
    editor.press("lock")
    things, before = editor.cells("Things"), editor.text()
    editor.choose("side", "to the left")
    editor.draw("extend")
    editor.try_variation(2)
    assert editor.evaluate(f"[map.width, {sign}]") == [WIDTH + 8, 64 + 64]
    assert {(x + 8, y): tile for (x, y), tile in things.items()}.items() <= editor.cells("Things").items()
    assert len(editor.cells("Ground")) == (WIDTH + 8) * HEIGHT
    assert editor.evaluate("panel.marked.text") == "Locked: 12x11 at 11,1."
    editor.undo()
    assert editor.text() == before and editor.evaluate("String(controller.marks)") == "Locked: 12x11 at 3,1."


def test_a_blank_map_is_drawn_like_the_projects_maps(editor, game):
    editor.start_on(game.save(".blank", {"Ground": np.zeros((HEIGHT, WIDTH), int)}, []))
    editor.select(SELECTION)
    editor.draw()
    assert len(editor.cells("Ground")) == 12 * 11 and len(editor.cells("Things")) > 3


def test_a_variation_is_tried_after_selecting_or_undoing_but_never_over_an_edit(editor):
    before = editor.text()
    editor.draw()
    first = editor.cells("Things")
    editor.select([0, 0, 2, 2])
    editor.try_variation(1)
    assert editor.text() != before and editor.cells("Things") != first
    editor.undo()
    editor.try_variation(0)
    assert editor.cells("Things") == first
    editor.select()
    editor.paint("Things", [[0, 0, BUSH - 1, 0]])
    edited = editor.text()
    editor.try_variation(1)
    assert "has changed" in editor.outcome()["message"] and editor.text() == edited


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
def test_maps_with_other_neighbours_are_refused_by_name(editor, orientation):
    reopen(editor, "orthogonal", orientation)
    editor.select(SELECTION)
    assert editor.refusal().startswith(f"town.tmx is a {orientation} map")
    editor.use_model({"name": "tower"})
    editor.outcome()
    editor.evaluate("void (map.currentLayer = map.layerAt(0))")
    assert f"is a {orientation} map" in editor.refusal()


def test_what_cannot_be_done_is_said_in_plain_text(editor):
    assert editor.evaluate("Number(panel.status.textFormat)") == 0  # Qt::PlainText
    assert "no empty cells" in editor.refusal("fill") and "needs empty cells" in editor.refusal("sketch")
    editor.set_seed("1.5")
    assert "The seed must be" in editor.refusal()
    editor.set_seed("1")
    editor.press("start")
    assert "Mark the goal too" in editor.refusal()
    editor.press("clearMarks")
    editor.press("lock")
    assert "are locked" in editor.refusal()
    editor.press("clearMarks")
    editor.evaluate("map.layerAt(1).locked = true")
    assert 'The layer "Things" is locked' in editor.refusal()
    editor.select()
    assert "Select the cells" in editor.refusal()


def test_tiled_stays_in_use_while_the_server_works(editor):
    editor.draw()
    server = editor.server()
    server.suspend()
    editor.press("redraw")
    editor.paint("Things", [[5, 6, BUSH - 1, 1]])
    edited = editor.text()
    server.resume()
    assert "has changed" in editor.outcome()["message"] and editor.text() == edited

    server.suspend()
    editor.press("redraw")
    editor.press("cancel")
    assert editor.outcome()["message"] == "Cancelled." and editor.text() == edited and has_ended(server)
    editor.draw()
    editor.server().suspend()
    editor.press("redraw")
    editor.evaluate("tiled.close(map)")
    editor.server().resume()
    assert "was closed" in editor.outcome()["message"]


def test_a_dead_server_is_replaced_and_a_missing_one_says_how_to_get_it(editor, tmp_path):
    editor.draw()
    editor.server().kill()
    assert "server stopped" in editor.refusal()
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{editor.python.resolve()}" -I -S "$@"\n')
    bare.chmod(0o755)
    for python, cause in (tmp_path / "gone", "is missing"), (bare, "No module named tileloom"), ("", "not set up"):
        editor.receipt.write_text(json.dumps({"python": str(python)}))
        assert re.search(f"{cause}.*tileloom plugin install", editor.refusal())
    editor.install()
    editor.draw()


@pytest.mark.parametrize("ending", ["cancelled", "Tiled crashes"])
def test_training_ends_with_its_button_or_with_tiled(game, tmp_path, ending):
    with Tiled(tmp_path) as editor:
        editor.start_on(game.maps / "town.tmx")
        editor.press("train")
        [trainer] = wait_for(lambda: editor.server().children(), "the training to start")
        server = editor.server()
        if ending == "cancelled":
            editor.press("train")
        else:
            editor.process.kill()
            wait_for(lambda: has_ended(server), "the server to end")
        wait_for(lambda: has_ended(trainer), "the training to end")
    assert not list(game.folder.rglob("*.onnx"))


def test_the_command_line_loads_the_extension_without_errors(tmp_path):
    install(tiled.EXTENSION, tmp_path / "config/tiled/extensions/tileloom")
    write_text(tmp_path / "script.js", "tiled.log(tiled.actions.join())")
    command = [launcher("TILELOOM_TILED"), "--evaluate", tmp_path / "script.js"]
    run = subprocess.run(command, env=scratch_environment(tmp_path), capture_output=True, text=True, timeout=PATIENCE)
    assert "TileloomRedraw" in run.stdout and "Error" not in run.stderr


def test_an_old_tiled_is_told_which_version_it_needs(tmp_path):
    command, extensions = [launcher("TILELOOM_OLD_TILED"), "--new-instance"], tmp_path / "config/tiled/extensions"
    install(tiled.EXTENSION, extensions / "tileloom")
    # The alert would wait for a click, so this script stands between the extension and Tiled to hear it.
    listener = """
        var real = tiled, said = [];
        tiled = {
            version: real.version, menus: real.menus, error: real.error, extendMenu: real.extendMenu,
            registerAction: real.registerAction, alert: function (text) { said.push(text); },
        };"""
    reporter = """
        real.actions.filter(id => id.startsWith("Tileloom")).forEach(id => real.trigger(id));
        var file = new TextFile("said.txt", TextFile.WriteOnly);
        file.write(said.join());
        file.commit();"""
    write_text(extensions / "listener.js", listener)
    write_text(extensions / "~reporter/reporter.js", reporter)
    with subprocess.Popen(command, env=scratch_environment(tmp_path), cwd=tmp_path) as process:
        try:
            wait_for((tmp_path / "said.txt").exists, "the message")
        finally:
            process.kill()
    assert "Tileloom needs Tiled 1.11 or newer, and this is 1." in (tmp_path / "said.txt").read_text()
