"""What only the Tiled extension does."""

import subprocess

import numpy as np
import pytest

from plugins.editors import PATIENCE, launcher, scratch_environment, start_tiled, wait_for
from tileloom.files import write_text
from tileloom.formats import read_source
from tileloom_plugins import tiled
from tileloom_plugins.install import install


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with start_tiled(tmp_path_factory.mktemp("tiled")) as editor:
        yield editor


def draw_again(editor):
    editor.evaluate("tiled.trigger('TileloomAgain')")
    return editor.outcome()


def test_a_selection_of_any_shape_is_drawn_on_an_infinite_map(editor):
    editor.start_on_a_new_map(editor.example.read_text().replace('infinite="0"', 'infinite="1"'))
    before = editor.cells()
    rects = [-3, -2, 3, 9], [-3, -2, 8, 2], [13, 4, 1, 1]
    editor.select(*rects)
    editor.draw()
    selected = {(x + i, y + j) for x, y, width, height in rects for i in range(width) for j in range(height)}
    after = editor.cells()
    assert after.keys() - before.keys() == selected and before.items() <= after.items()
    assert editor.evaluate("map.selectedArea.get().contains(13, 4) && !map.selectedArea.get().contains(12, 4)")
    editor.undo()
    assert editor.cells() == before


def test_the_shortcut_draws_again_with_a_new_seed_and_never_fills_unasked(editor):
    editor.start_on_a_new_map()
    before = editor.cells()
    editor.evaluate("panel.dialog.reject()")
    assert "Select the cells" in draw_again(editor)["message"] and editor.cells() == before
    editor.set_seed("5")
    editor.set_count(0, "door", "7")
    assert editor.draw("fill").startswith("Seed 5 ")
    filled = editor.cells()
    assert not draw_again(editor)["message"].startswith("Seed 5 ")
    assert editor.cells() != filled and [tile for tile, _ in editor.cells().values()].count(2) == 7


def test_the_property_outranks_the_class_and_case_does_not_matter(editor):
    editor.start_on_a_new_map()
    editor.evaluate("map.tilesets[0].tile(2).setProperty('tileloom', 'Entrance')")
    editor.name_tile(5, "DOOR")
    editor.paint("Floor", [[x, y, -1, 0] for x, y in editor.cells()])
    editor.set_count(0, "entrance", "2")
    editor.set_count(1, "door", "7")
    editor.draw("fill")
    tiles = [tile for tile, _ in editor.cells().values()]
    assert (tiles.count(2), tiles.count(5)) == (2, 7)


def test_cells_under_scenery_are_kept_as_the_command_line_keeps_them(editor, tower):
    objects = """<objectgroup name="Things">
        <object id="1" x="20" y="20" width="30" height="10"/> <object id="2" x="150" y="40"><point/></object>
        <object id="3" gid="1" x="32" y="128" width="16" height="32" rotation="90"/>
        <object id="4" x="160" y="160"><polyline points="0,0 -30,0 0,20"/></object></objectgroup></map>"""
    editor.start_on_a_new_map(editor.example.read_text().replace("</map>", objects))
    locked = read_source(editor.evaluate("map.fileName"), tower.tileset).locked
    covered = {(x, y) for y, x in np.argwhere(locked).tolist()} | {(6, 6)}
    editor.paint("Other", [[6, 6, 3, 0]])
    editor.paint("Floor", [[x, y, 4, 0] for x, y in editor.cells()])
    editor.set_count(0, "monster", str(len(covered)))
    editor.evaluate("panel.connected.checked = false")
    assert f"It kept {len(covered)} under scenery" in editor.draw("fill")
    assert {cell for cell, (tile, _) in editor.cells().items() if tile == 4} == covered
    editor.select([6, 6, 1, 1])
    editor.set_count(0, "monster", str(len(covered) - 1))
    assert "turn off Keep cells under scenery" in editor.refusal()
    editor.evaluate("panel.scenery.checked = false")
    assert "changed 1 cell" in editor.draw()


SCENERY = """
    <tileset firstgid="7" name="trees" tilewidth="32" tileheight="16"><tileoffset x="4" y="-6"/>
        <image source="tower.png"/></tileset>
    <group name="Moved" offsetx="16" offsety="-8">
        <layer name="Trees" width="13" height="13" offsetx="3"><data encoding="csv">{trees}</data></layer>
        <objectgroup name="Things" offsety="24">
            <object id="1" x="32" y="32"><point/></object> <object id="2" gid="7" x="100" y="40"/>
            <object id="3" gid="8" x="20" y="150" width="48" height="20" rotation="30"/>
            <object id="4" x="130" y="130" width="40" height="8" rotation="-45"/>
            <object id="5" x="160" y="16"><polyline points="0,0 0,40"/></object>
        </objectgroup>
    </group></map>"""


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_offsets_and_large_tiles_cover_the_same_cells_as_on_the_command_line(editor, tower, orientation):
    trees = np.zeros((13, 13), int)
    trees[6, 1], trees[8, 6] = 7, 8 | 1 << 29  # the second is turned
    scenery = SCENERY.format(trees=",".join(map(str, trees.flat)))
    editor.start_on_a_new_map(editor.example.read_text().replace("orthogonal", orientation).replace("</map>", scenery))
    locked = read_source(editor.evaluate("map.fileName"), tower.tileset).locked
    editor.paint("Floor", [[x, y, 4, 0] for x, y in editor.cells()])
    editor.set_count(0, "monster", str(locked.sum()))
    editor.set_connected(False)
    assert f"It kept {locked.sum()} under scenery" in editor.draw("fill")
    assert {(y, x) for (x, y), (tile, _) in editor.cells().items() if tile == 4} == set(map(tuple, np.argwhere(locked)))


def test_messages_are_plain_text(editor):
    editor.start_on_a_new_map()
    assert editor.evaluate("Number(panel.status.textFormat)") == 0  # Qt::PlainText


def test_a_map_that_closes_while_it_is_drawn_is_let_go(editor):
    editor.start_on_a_new_map()
    editor.server().suspend()
    editor.press("fill")
    editor.evaluate("tiled.close(map)")
    editor.server().resume()
    assert "was closed" in editor.outcome()["message"]


def test_the_command_line_loads_the_extension_without_errors(tmp_path):
    install(tiled.EXTENSION, tmp_path / "config/tiled/extensions/tileloom")
    write_text(tmp_path / "script.js", "tiled.log(tiled.actions.join())")
    command = [launcher("TILELOOM_TILED"), "--evaluate", tmp_path / "script.js"]
    run = subprocess.run(command, env=scratch_environment(tmp_path), capture_output=True, text=True, timeout=PATIENCE)
    assert "TileloomAgain" in run.stdout and "Error" not in run.stderr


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
