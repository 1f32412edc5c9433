"""The add-on in the real editor, on the example project: models of one layer, and a server that fails."""

import json
import re
from contextlib import ExitStack
from itertools import count

import numpy as np
import pytest
from PIL import Image

from plugins.editors import PATIENCE, has_ended, launcher, wait_for
from plugins.godot_editor import TOWER, Godot, cells_of
from plugins.own_models import tower_with_tile
from tileloom import Generator
from tileloom_plugins.godot.example import write_example

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)
EMPTY = -1
SELECTION = [3, 4, 6, 5]
COPIES = count()


def room():
    """A walled room, with every combination of flips."""
    tiles = np.pad(np.full((11, 11), FLOOR), 1, constant_values=WALL)
    tiles[1, 1], tiles[11, 11] = ENTRANCE, MONSTER
    return [[x, y, int(tile), (x + 3 * y) % 8] for (y, x), tile in np.ndenumerate(tiles)]


def tally(cells, tile):
    return sum(found == tile for found, _ in cells.values())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A function that gives the editor. Tests share one, until one of them ends it."""
    started = []

    def get():
        if not started or started[-1].process.poll() is not None:
            launcher("TILELOOM_GODOT")
            folder = tmp_path_factory.mktemp("godot")
            started.append(stack.enter_context(Godot(folder, write_example(folder / "project").parent)))
            started[-1].open("res://tower.tscn", "Floor")
            assert started[-1].outcome()["model"] == TOWER
        return started[-1]

    with ExitStack() as stack:
        yield get


@pytest.fixture
def editor(running):
    editor = running()
    editor.install()
    copy = editor.project / f"copy{next(COPIES)}.tscn"
    copy.write_text((editor.project / "tower.tscn").read_text())
    editor.open(f"res://{copy.name}", "Floor")
    editor.start_afresh()
    editor.use_model(TOWER)
    editor.outcome()
    editor.set_seed("1")
    editor.paint("Floor", room())
    return editor


def test_a_redraw_changes_only_the_selection_and_one_undo_restores_the_map(editor, tower):
    editor.paint("Other", [[x, 1, DOOR, x % 8] for x in range(13)])
    before, other = editor.cells(), editor.cells("Other")
    editor.select(SELECTION)
    editor.set_count(0, "resource", "3")
    editor.set_seed("9007199254740991")
    assert editor.draw().startswith("Seed 9007199254740991 changed")

    after = editor.cells()
    source = [[before[x, y][0] for x in range(13)] for y in range(13)]
    expected = tower.generate(seed=2**53 - 1, source=source, region=SELECTION, counts={"resource": 3})[0].tiles
    assert [[after[x, y][0] for x in range(13)] for y in range(13)] == expected.tolist()
    changed = {cell for cell in before if after[cell] != before[cell]}
    assert len(changed) >= 3 and changed <= cells_of(*SELECTION)
    assert all(after[cell][0] != before[cell][0] and after[cell][1] == 0 for cell in changed)
    assert editor.cells("Other") == other

    editor.undo()
    assert editor.cells() == before
    editor.redo()
    assert editor.cells() == after


def test_with_no_selection_the_whole_layer_is_redrawn_as_the_controls_say(editor, tower):
    assert editor.controls() == {"conditions": list(tower.describe()["conditions"]), "tiles": len(tower.tileset)}
    before = editor.cells()
    editor.set_condition("symmetry", "left-right")
    editor.set_count(0, "entrance", "2")
    editor.set_count(1, "door", " 4 .. 6 ")
    editor.set_count(2, "monster", "5..")
    editor.draw()
    after = editor.cells()
    assert after.keys() == before.keys() and all(after[x, y][0] == after[12 - x, y][0] for x, y in after)
    assert tally(after, ENTRANCE) == 2 and 4 <= tally(after, DOOR) <= 6 and tally(after, MONSTER) >= 5
    editor.undo()
    assert editor.cells() == before


def test_a_selection_on_an_empty_layer_becomes_a_whole_map(editor):
    editor.paint("Floor", [[x, y, EMPTY, 0] for x, y, _, _ in room()])
    editor.select([2, 1, 9, 8])
    editor.set_count(0, "entrance", "2")
    editor.draw()
    assert editor.cells().keys() == cells_of(2, 1, 9, 8) and tally(editor.cells(), ENTRANCE) == 2
    editor.undo()
    assert editor.cells() == {}


def test_a_layer_can_say_what_its_empty_cells_are(editor):
    editor.name_empty("floor")
    editor.name_tile(FLOOR, "")
    editor.paint("Floor", [[x, y, EMPTY, 0] for x, y, tile, _ in room() if tile == FLOOR])
    editor.set_count(0, "floor", "50")
    editor.draw()
    assert len(editor.cells()) == 169 - 50


def test_a_tile_with_a_count_of_0_needs_no_mapping(editor):
    editor.name_tile(DOOR, "")
    assert 'stands for "door"' in editor.refusal()
    editor.set_count(0, "door", "0")
    editor.draw()
    assert tally(editor.cells(), DOOR) == 0


def test_an_unmapped_tile_is_named_with_its_place(editor):
    editor.name_tile(MONSTER, "ogre")
    editor.select(SELECTION)
    assert re.search("at 11,11 is not mapped.*floor, wall, door", editor.refusal())


def test_bad_and_impossible_requests_say_why(editor):
    editor.select(SELECTION)
    editor.set_count(0, "door", "100")
    assert "door" in editor.refusal()
    editor.set_count(0, "door", "<b>few</b>")
    assert 'must look like 2, 4..6, 3.. or ..5, not "<b>few</b>"' in editor.refusal()
    editor.set_count(0, "door", "1")
    editor.set_count(1, "door", "2")
    assert "two counts" in editor.refusal()
    editor.set_count(1, "door", "")
    for seed in "-1", "1.5", "9007199254740992":
        editor.set_seed(seed)
        assert "The seed must be" in editor.refusal()


def test_a_dead_server_is_reported_and_then_replaced(editor):
    server = editor.server()
    server.suspend()
    editor.press("redraw")
    server.kill()
    assert "server stopped" in editor.outcome()["message"]
    editor.draw()


def test_a_missing_runtime_says_how_to_get_one(editor, tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{editor.python.resolve()}" -I -S "$@"\n')
    bare.chmod(0o755)
    server = editor.server()
    server.kill()
    wait_for(lambda: not server.is_running(), "the editor to notice")
    for python, cause in (tmp_path / "gone", "is missing"), (bare, "No module named tileloom"), ("", "not set up"):
        editor.receipt.write_text(json.dumps({"python": str(python)}))
        assert re.search(f"{cause}.*tileloom plugin install", editor.refusal())
    editor.install()
    editor.draw()


def test_the_editor_works_on_while_the_server_hangs(editor):
    before, server = editor.cells(), editor.server()
    server.suspend()
    editor.press("redraw")
    assert editor.cells() == before and editor.state()["busy"]
    editor.press("cancel")
    assert editor.outcome()["message"] == "Cancelled." and editor.cells() == before
    wait_for(lambda: not server.is_running(), "the server to be replaced")
    editor.draw()


def test_a_model_may_tell_flipped_tiles_apart_and_name_them_anything(editor, tmp_path):
    name = '<b>[b]"世界" & __proto__'
    editor.use_model(str(tower_with_tile(tmp_path, ENTRANCE, name=name, editor_ids=[WALL], editor_flips="hd")))
    assert not editor.outcome()["failed"]
    editor.paint("Floor", [[x, y, WALL if tile == ENTRANCE else tile, 0] for x, y, tile, _ in room()])
    editor.paint("Floor", [[1, 1, WALL, 0b101]])
    editor.select(SELECTION)
    editor.set_seed("1")
    editor.set_count(0, name, "100")
    assert name in editor.refusal()
    editor.set_count(0, name, "3")
    editor.draw()
    assert list(editor.cells().values()).count((WALL, 0b101)) == 3


def test_a_palette_beside_the_model_picks_among_the_tiles_of_one_name(editor, tmp_path):
    model = tower_with_tile(tmp_path, MONSTER, editor_ids=[-1])
    ids = {"floor": [FLOOR], "wall": [WALL], "door": [DOOR], "resource": [RESOURCE, MONSTER], "entrance": [ENTRANCE]}
    tables = (
        f'[[tiles]]\nname = "{name}"\neditor_ids = {own}\nweights = {[1] * len(own)}\n' for name, own in ids.items()
    )
    model.with_suffix(".palette.toml").write_text("".join(tables))
    editor.name_tile(MONSTER, "resource")
    editor.use_model(str(model))
    assert not editor.outcome()["failed"]
    editor.set_seed("1")
    editor.set_count(0, "resource", "20")
    editor.draw()
    expected = Generator.load(model, "cpu").generate(seed=1, source=np.full((13, 13), -1), counts={"resource": 20})
    after = editor.cells()
    assert [[after.get((x, y), [EMPTY])[0] for x in range(13)] for y in range(13)] == expected[0].editor_ids.tolist()
    assert tally(after, RESOURCE) > 2 and tally(after, MONSTER) > 2


def test_a_tile_is_found_among_thousands_in_another_tileset(editor, tmp_path):
    Image.new("RGBA", (1024, 1024), "red").save(tmp_path / "large.png")
    editor.name_tile(DOOR, "")
    editor.add_large_tileset(str(tmp_path / "large.png"), "door")
    editor.select(SELECTION)
    editor.set_count(0, "door", "3")
    editor.draw()
    assert tally(editor.cells(), 4095) == 3
    editor.set_count(0, "door", "0")
    editor.draw()
    assert tally(editor.cells(), 4095) == 0


def test_a_tileset_that_the_model_knows_by_its_picture_needs_no_names(editor, tmp_path):
    Image.new("RGBA", (1024, 1024), "red").save(tmp_path / "large.png")
    label = "tower (large.png, 16x16, 0123abcd)"
    editor.use_model(str(tower_with_tile(tmp_path, DOOR, editor_ids=[2000], editor_tileset=label)))
    editor.outcome()
    editor.name_tile(DOOR, "")
    editor.add_large_tileset(str(tmp_path / "large.png"), "")
    editor.select(SELECTION)
    editor.set_seed("1")
    editor.set_count(0, "door", "3")
    editor.draw()
    assert tally(editor.cells(), 2000) == 3


def test_an_alternative_tile_has_its_own_name_or_else_its_base_tiles(editor):
    editor.paint("Floor", [[x, y, FLOOR, 0] for x, y in editor.cells()])
    editor.name_tile(DOOR, "")
    door = editor.add_alternative(WALL, "door", [0, 0])
    monster = editor.add_alternative(MONSTER, "", [1, 0])
    editor.select([3, 4, 6, 5])
    editor.set_count(0, "door", "3")
    editor.set_count(1, "monster", "1")
    editor.draw()
    assert editor.count_alternative(WALL, door) == 3
    assert (editor.count_alternative(MONSTER, monster), editor.count_alternative(MONSTER, 0)) == (1, 0)


def test_a_scene_tile_is_refused_at_its_place_in_the_scene(editor):
    editor.add_scene_tile([-2, 3])
    assert "at -2,3 is not mapped" in editor.refusal()


def test_an_unnamed_alternative_counts_with_its_own_flip(editor, tmp_path):
    editor.use_model(str(tower_with_tile(tmp_path, ENTRANCE, name="mirrored", editor_ids=[WALL], editor_flips="h")))
    editor.outcome()
    editor.paint("Floor", [[x, y, WALL if tile == ENTRANCE else tile, 0] for x, y, tile, _ in room()])
    mirrored = editor.add_alternative(WALL, "", [1, 1])
    editor.flip_alternative(WALL, mirrored, "flip_h")
    editor.select(SELECTION)
    editor.set_count(0, "mirrored", "3")
    editor.draw()
    assert editor.count_alternative(WALL, mirrored) == 3
    assert (WALL, 1) not in editor.cells().values()


def test_even_a_hanging_server_ends_when_the_editor_quits(editor):
    server = editor.server()
    server.suspend()
    editor.press("redraw")
    editor.quit()
    assert editor.process.wait(PATIENCE) == 0 and "SCRIPT ERROR" not in editor.log.read_text()
    wait_for(lambda: has_ended(server), "the server to end")
