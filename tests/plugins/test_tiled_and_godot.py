"""What both editors' plugins promise, tried in the real editors against the real runtime."""

import json
import re
import shlex
from contextlib import ExitStack
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from plugins.editors import PATIENCE, START, has_ended, wait_for
from plugins.own_models import layered_model, tower_with_tile, tower_with_tiles, trained_on_tmx
from tileloom import Generator

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)
EMPTY = -1
SELECTION = [3, 4, 6, 5]


def cells_of(left, top, width, height):
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}


def room():
    """A walled room, with every combination of flips."""
    tiles = np.pad(np.full((11, 11), FLOOR), 1, constant_values=WALL)
    tiles[1, 1], tiles[11, 11] = ENTRANCE, MONSTER
    return [[x, y, int(tile), (x + 3 * y) % 8] for (y, x), tile in np.ndenumerate(tiles)]


def tally(cells, tile):
    return sum(found == tile for found, _ in cells.values())


@pytest.fixture(scope="module", params=START)
def running(request, tmp_path_factory):
    """A function that gives the editor. Tests share one, until one of them ends it."""
    started = []

    def get():
        if not started or started[-1].process.poll() is not None:
            started.append(stack.enter_context(START[request.param](tmp_path_factory.mktemp(request.param))))
        return started[-1]

    with ExitStack() as stack:
        yield get


@pytest.fixture
def editor(running):
    editor = running()
    editor.install()
    editor.start_on_a_new_map()
    if editor.model_file():
        editor.use_model("")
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


def test_a_fill_ignores_the_selection_and_obeys_the_controls(editor, tower):
    assert editor.controls() == {"conditions": list(tower.describe()["conditions"]), "tiles": len(tower.tileset)}
    before = editor.cells()
    editor.select(SELECTION)
    editor.set_condition("symmetry", "left-right")
    editor.set_count(0, "entrance", "2")
    editor.set_count(1, "door", " 4 .. 6 ")
    editor.set_count(2, "monster", "5..")
    editor.draw("fill")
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
    editor.draw("fill")
    assert len(editor.cells()) == 169 - 50


def test_a_tile_with_a_count_of_0_needs_no_mapping(editor):
    editor.name_tile(DOOR, "")
    assert 'stands for "door"' in editor.refusal("fill")
    editor.set_count(0, "door", "0")
    editor.draw("fill")
    assert tally(editor.cells(), DOOR) == 0


def test_an_unmapped_tile_is_named_with_its_place(editor):
    editor.name_tile(MONSTER, "ogre")
    editor.select(SELECTION)
    assert re.search("at 11,11, is not mapped.*floor, wall, door", editor.refusal())


def test_bad_and_impossible_requests_say_why(editor):
    assert "first, or use Fill Layer" in editor.refusal()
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
    editor.set_seed("")
    editor.lock()
    assert "locked" in editor.refusal()


def test_a_dead_server_is_reported_and_then_replaced(editor):
    server = editor.server()
    server.kill()
    wait_for(lambda: has_ended(server), "the server to end")
    assert "server stopped" in editor.refusal("fill")
    editor.draw("fill")


def test_a_missing_runtime_says_how_to_get_one(editor, tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec "{editor.python.resolve()}" -I -S "$@"\n')
    bare.chmod(0o755)
    for python, cause in (tmp_path / "gone", "is missing"), (bare, "No module named tileloom"), ("", "not set up"):
        editor.receipt.write_text(json.dumps({"python": str(python)}))
        for button in "reload", "fill":
            assert re.search(f"{cause}.*tileloom plugin install", editor.refusal(button))
    editor.install()
    editor.draw("fill")


def test_the_editor_works_on_while_the_server_hangs(editor):
    before, server = editor.cells(), editor.server()
    server.suspend()
    editor.press("fill")
    assert editor.cells() == before and editor.state()["busy"]
    editor.press("cancel")
    assert editor.outcome()["message"] == "Cancelled." and editor.cells() == before and has_ended(server)
    editor.draw("fill")


def test_an_edit_made_while_drawing_is_not_overwritten(editor):
    editor.server().suspend()
    editor.press("fill")
    editor.paint("Floor", [[5, 5, DOOR, 0]])
    edited = editor.cells()
    editor.server().resume()
    assert "The layer changed" in editor.outcome()["message"] and editor.cells() == edited


@pytest.fixture(scope="session")
def own_model(tmp_path_factory):
    return trained_on_tmx(tmp_path_factory.mktemp("own model é"), [EMPTY, RESOURCE, ENTRANCE])


def test_a_model_trained_on_the_tileset_needs_no_set_up(editor, request, tmp_path):
    own_model = request.getfixturevalue("own_model")  # only now, so that a missing editor skips the training too
    names = {tile.editor.ids[0]: tile.name for tile in Generator.load(own_model, "cpu").tileset.tiles}
    for tile in range(6):
        editor.name_tile(tile, "")
    editor.paint("Floor", [[x, y, RESOURCE, flips] for x, y, _, flips in room()])
    before = editor.cells()
    editor.select(SELECTION)
    editor.use_model(str(tmp_path / "né pas là.onnx"))
    assert "né pas là.onnx" in editor.outcome()["message"]
    editor.use_model(str(own_model))
    assert not editor.outcome()["failed"] and editor.controls()["tiles"] == 3
    editor.set_seed("1")
    editor.set_count(0, names[ENTRANCE], "4")
    editor.draw()
    after = editor.cells()
    assert tally(after, ENTRANCE) == 4 and {tile for tile, _ in after.values()} == {RESOURCE, ENTRANCE}
    assert all(after[cell] == before[cell] for cell in before.keys() - cells_of(*SELECTION))
    editor.set_count(0, names[EMPTY], "5")
    editor.draw()
    assert len(editor.cells()) == 169 - 5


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
    editor.draw("fill")
    expected = Generator.load(model, "cpu").generate(seed=1, source=np.full((13, 13), -1), counts={"resource": 20})
    after = editor.cells()
    assert [[after.get((x, y), [EMPTY])[0] for x in range(13)] for y in range(13)] == expected[0].editor_ids.tolist()
    assert tally(after, RESOURCE) > 2 and tally(after, MONSTER) > 2


def write_tmx(path, cells, names):
    """The same map as a file, for the command line."""
    flags = [0, 1 << 31, 1 << 30, 3 << 30]
    gids = [tile + 1 + flags[flips & 3] + (flips >> 2 << 29) for tile, flips in in_rows(cells)]
    tiles = "".join(f'<tile id="{tile}" type="{name}"/>' for tile, name in enumerate(names))
    path.write_text(
        '<map orientation="orthogonal" width="13" height="13" tilewidth="16" tileheight="16">'
        f'<tileset firstgid="1" name="tower" tilewidth="16" tileheight="16" tilecount="6">{tiles}</tileset>'
        f'<layer name="Floor" width="13" height="13"><data encoding="csv">{",".join(map(str, gids))}</data></layer>'
        "</map>",
        encoding="utf-8",
    )


def in_rows(cells):
    return [cells[x, y] for y in range(13) for x in range(13)]


def gids_in(path):
    return [int(gid) for gid in ElementTree.parse(path).find("layer/data").text.split(",")]


# Each has the model's changed tiles, the editor's renamed tiles, and the counts.
MATCHING = {
    "names in another case and with other punctuation": (
        {ENTRANCE: {"name": "große_tür"}},
        {ENTRANCE: "GROSSE\N{EM DASH}TÜR", DOOR: "Door"},
        {"große_tür": 3, "door": 2},
    ),
    "the most used of two tiles with one name": (
        {RESOURCE: {"editor_ids": []}},
        {MONSTER: "resource"},
        {"resource": 4, "monster": 0},
    ),
    "the model's first editor id before the first name": (
        {DOOR: {"editor_ids": [RESOURCE]}},
        {RESOURCE: "door"},
        {"door": 3, "resource": 0},
    ),
    "two of the model's tiles with one editor id": (
        {RESOURCE: {"editor_ids": [MONSTER]}, MONSTER: {"editor_ids": [MONSTER]}},
        {MONSTER: ""},
        {"resource": 4, "monster": 0},
    ),
    "a named tile that the model has only flipped": (
        {DOOR: {"editor_ids": [RESOURCE], "editor_flips": "v"}},
        {},
        {"door": 3, "resource": 2},
    ),
}


@pytest.mark.parametrize("case", MATCHING)
def test_tiles_are_read_and_painted_as_the_command_line_does(editor, tower, cli, tmp_path, case):
    changes, renamed, counts = MATCHING[case]
    model = tower_with_tiles(tmp_path, changes)
    names = [renamed.get(tile, name) for tile, name in enumerate(tower.tileset.names)]
    for tile, name in renamed.items():
        editor.name_tile(tile, name)
    write_tmx(tmp_path / "before.tmx", editor.cells(), names)
    options = [f"--count={name}={count}" for name, count in counts.items()]
    options += ["--from", "before.tmx", "--region", ",".join(map(str, SELECTION)), "--seed", 1, "--device", "cpu"]
    done = cli("generate", "--model", model, *options, "-o", "expected.tmx")
    assert done.returncode == 0, done.stderr

    editor.use_model(str(model))
    editor.outcome()
    editor.select(SELECTION)
    editor.set_seed("1")
    for row, (name, count) in enumerate(counts.items()):
        editor.set_count(row, name, str(count))
    editor.draw()
    write_tmx(tmp_path / "after.tmx", editor.cells(), names)
    assert gids_in(tmp_path / "after.tmx") == gids_in(tmp_path / "expected.tmx") != gids_in(tmp_path / "before.tmx")


# The editor's monster becomes a second kind of resource, or of wall.
PALETTES = {
    "a cell that is drawn as it was keeps its variant": ("resource", "weights = [1, 0]", ""),
    "the map's own wall is gone on with": ("wall", "weights = [1, 0]\none_per_map = true", ""),
    "doors that are kept get their keys": ("resource", "weights = [0, 1]", f"locks = [{{door = {DOOR}, key = 3}}]"),
}


@pytest.mark.parametrize("case", PALETTES)
def test_a_redraw_with_a_palette_or_locks_is_that_of_the_command_line(editor, tower, cli, tmp_path, case):
    doubled, entry, rules = PALETTES[case]
    model, names = tower_with_tile(tmp_path, MONSTER, editor_ids=[EMPTY]), list(tower.tileset.names)
    tables = [rules]
    for tile, name in enumerate(names):
        if name == doubled:
            tables.append(f'[[tiles]]\nname = "{name}"\neditor_ids = {[tile, MONSTER]}\n{entry}')
        elif tile != MONSTER:
            tables.append(f'[[tiles]]\nname = "{name}"\neditor_ids = [{tile}]')
    model.with_suffix(".palette.toml").write_text("\n".join(tables))
    names[MONSTER] = doubled
    editor.name_tile(MONSTER, doubled)
    [level] = tower.generate(seed=3, counts={"monster": 0, "door": 4, "resource": 30, "entrance": 2})
    tiles = np.where(level.tiles == tower.tileset.id(doubled), MONSTER, level.tiles)
    if rules:
        tiles.flat[np.flatnonzero(tiles == MONSTER)[::2]] = RESOURCE  # the keys
    editor.paint("Floor", [[x, y, int(tile), 0] for (y, x), tile in np.ndenumerate(tiles)])
    write_tmx(tmp_path / "before.tmx", editor.cells(), names)
    options = ["--from", "before.tmx", "--region", "2,2,9,9", "--seed", 1, "--count", "monster=0", "--device", "cpu"]
    done = cli("generate", "--model", model, *options, "-o", "expected.tmx")
    assert done.returncode == 0, done.stderr

    editor.use_model(str(model))
    editor.outcome()
    editor.select([2, 2, 9, 9])
    editor.set_seed("1")
    editor.set_count(0, "monster", "0")
    message = editor.draw()
    write_tmx(tmp_path / "after.tmx", editor.cells(), names)
    assert gids_in(tmp_path / "after.tmx") == gids_in(tmp_path / "expected.tmx") != gids_in(tmp_path / "before.tmx")
    assert re.search(r"changed \d+ cell", done.stderr)[0] in message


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


def test_only_what_the_designer_chose_is_sent_and_kept_cells_are_told(editor, tmp_path):
    # The real server, with its requests written down and `kept` set to 7 in its maps.
    requests, spy = tmp_path / "requests", tmp_path / "python"
    serve = f'tee -a {shlex.quote(str(requests))} | {shlex.quote(str(editor.python))} "$@"'
    spy.write_text(f"""#!/bin/sh\n{serve} | sed -u 's/,"kept":[0-9]*//; s/"passes":/"kept":7,&/'\n""")
    spy.chmod(0o755)
    editor.receipt.write_text(json.dumps({"python": str(spy)}))
    editor.press("reload")
    editor.outcome()
    try:
        editor.select(SELECTION)
        assert re.match(r"Seed 1 changed \d+ cells? and had to keep 7\.", editor.draw())
        editor.set_connected(False)
        editor.draw()
    finally:
        editor.quit()  # so that no other test gets this server
        editor.process.wait(PATIENCE)
    sent = map(json.loads, requests.read_text().splitlines())
    usual, unconnected = (request["params"] for request in sent if request["method"] == "generate")
    assert {name for name, value in usual.items() if value not in ({}, None)} == {"model", "source", "region", "seed"}
    assert unconnected["connected"] is False


def test_even_a_hanging_server_ends_when_the_editor_quits(editor):
    server = editor.server()
    server.suspend()
    editor.press("fill")
    editor.quit()
    assert editor.process.wait(PATIENCE) == 0 and "SCRIPT ERROR" not in editor.log.read_text()
    wait_for(lambda: has_ended(server), "the server to end")


def test_the_server_ends_when_the_editor_crashes(editor):
    server = editor.server()
    editor.process.kill()
    editor.process.wait()
    wait_for(lambda: has_ended(server), "the server to end")


def test_a_layered_model_is_refused_with_what_to_do_instead(editor, tmp_path):
    editor.use_model(str(layered_model(tmp_path)))
    assert "tileloom train --one-layer" in editor.outcome()["message"]
    assert "tileloom generate --from" in editor.refusal("fill")
