"""The extension in the real Tiled, with models that draw one layer."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

from plugins.own_models import tower_with_tile, tower_with_tiles
from plugins.tiled_editor import Tiled
from tileloom.formats import read_source
from tileloom_plugins.tiled.example import write_example

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)
EMPTY = -1
SELECTION = [3, 4, 6, 5]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiled")
    example = write_example(folder / "project")
    # Each copy of the map gets the tileset embedded, so that no test sees another's changes to it.
    tileset = example.with_name("tower.tsx").read_text().partition("<tileset")[2]
    example.write_text(example.read_text().replace('source="tower.tsx"/>', tileset))
    with Tiled(folder) as editor:
        editor.example = example
        yield editor


@pytest.fixture
def editor(running):
    start_on_a_new_map(running, running.example.read_text())
    return running


def start_on_a_new_map(editor, text):
    path = editor.example.with_name("copy.tmx")
    path.write_text(text)
    editor.start_on(path, name="tower")
    editor.evaluate("void (map.addLayer(new TileLayer('Other')), map.currentLayer = map.layerAt(0))")


def draw_all(editor):
    editor.select([0, 0, 13, 13])
    return editor.draw()


def tiles_of(editor):
    cells = editor.cells()
    return np.array([[cells[x, y][0] for x in range(13)] for y in range(13)])


def test_a_redraw_is_the_librarys_and_one_undo_takes_back_all_tries(editor, tower):
    before, source = editor.text(), tiles_of(editor)
    editor.select(SELECTION)
    editor.set_count(1, "resource", " 20 .. 30 ")
    for seed in 5, 2**53 - 1:
        editor.set_seed(str(seed))
        assert editor.draw().startswith(f"Seed {seed} changed")
        [expected] = tower.generate(seed=seed, source=source, region=SELECTION, counts={"resource": (20, 30)})
        assert (tiles_of(editor) == expected.tiles).all()
    editor.undo()
    assert editor.text() == before


def test_the_example_is_redrawn_with_no_model(editor):
    editor.use_model({})
    editor.select(SELECTION)
    before = editor.text()
    editor.draw()
    assert editor.text() != before


def test_an_empty_layer_is_filled_as_the_controls_and_the_brush_say(editor):
    editor.erase([0, 0, 13, 13])
    editor.set_condition("symmetry", "left-right")
    editor.set_count(3, "entrance", "2")
    editor.take_brush("tower", MONSTER)
    editor.choose("amount", "None of the tile in the brush")
    editor.draw("fill")
    tiles = tiles_of(editor)
    assert (tiles == tiles[:, ::-1]).all() and np.sum(tiles == ENTRANCE) == 2 and MONSTER not in tiles


def test_a_layer_can_say_what_its_empty_cells_are(editor):
    editor.name_empty("floor")
    editor.set_count(0, "floor", "50")
    editor.paint("Floor", [[x, y, WALL, 0] for x, y in editor.cells()])
    draw_all(editor)
    assert len(editor.cells()) == 169 - 50


def test_tiles_that_have_no_name_and_bad_counts_are_named(editor):
    editor.select(SELECTION)
    y, x = np.argwhere(tiles_of(editor) == DOOR)[0]
    editor.name_tile(DOOR, "gate")
    assert re.search(f"at {x},{y} is not mapped.*floor, wall, door", editor.refusal())
    editor.select()
    editor.paint("Floor", room())
    editor.select(SELECTION)
    assert 'stands for "door"' in editor.refusal()
    editor.set_count(0, "door", "<b>few</b>")
    assert 'must look like 2, 4..6, 3.. or ..5, not "<b>few</b>"' in editor.refusal()
    editor.set_count(0, "door", "0")
    editor.draw()


def test_a_model_file_shows_no_numbered_names(editor, tmp_path):
    model = tower_with_tile(tmp_path, ENTRANCE, name="tile-111", editor_ids=[ENTRANCE])
    editor.use_model({"file": str(tmp_path / "né pas là.onnx")})
    assert "né pas là.onnx" in editor.outcome()["message"]
    editor.use_model({"file": str(model)})
    assert not editor.outcome()["failed"]
    assert "tile-111" not in editor.evaluate("controller.choices.names.concat(Array.from(panel.conditions.keys()))")


def test_a_selection_of_any_shape_is_drawn_on_an_infinite_map(editor):
    start_on_a_new_map(editor, editor.example.read_text().replace('infinite="0"', 'infinite="1"'))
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


def test_the_property_outranks_the_class_and_case_does_not_matter(editor):
    editor.evaluate("map.tilesets[0].tile(2).setProperty('tileloom', 'Entrance')")
    editor.name_tile(5, "DOOR")
    editor.paint("Floor", [[x, y, -1, 0] for x, y in editor.cells()])
    editor.set_count(0, "entrance", "2")
    editor.set_count(1, "door", "7")
    draw_all(editor)
    tiles = [tile for tile, _ in editor.cells().values()]
    assert (tiles.count(2), tiles.count(5)) == (2, 7)


def test_cells_under_scenery_are_kept_as_the_command_line_keeps_them(editor, tower):
    objects = """<objectgroup name="Things">
        <object id="1" x="20" y="20" width="30" height="10"/> <object id="2" x="150" y="40"><point/></object>
        <object id="3" gid="1" x="32" y="128" width="16" height="32" rotation="90"/>
        <object id="4" x="160" y="160"><polyline points="0,0 -30,0 0,20"/></object></objectgroup></map>"""
    start_on_a_new_map(editor, editor.example.read_text().replace("</map>", objects))
    locked = read_source(editor.evaluate("map.fileName"), tower.tileset).locked
    covered = {(x, y) for y, x in np.argwhere(locked).tolist()} | {(6, 6)}
    editor.paint("Other", [[6, 6, 3, 0]])
    editor.paint("Floor", [[x, y, 4, 0] for x, y in editor.cells()])
    editor.set_count(0, "monster", str(len(covered)))
    editor.choose("connected", "May be cut off")
    assert f"had to keep {len(covered)}." in draw_all(editor)
    assert {cell for cell, (tile, _) in editor.cells().items() if tile == 4} == covered
    editor.select([6, 6, 1, 1])
    editor.set_count(0, "monster", str(len(covered) - 1))
    assert "redraw under objects" in editor.refusal()
    editor.evaluate("panel.unlock.checked = true")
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
    start_on_a_new_map(editor, editor.example.read_text().replace("orthogonal", orientation).replace("</map>", scenery))
    locked = read_source(editor.evaluate("map.fileName"), tower.tileset).locked
    editor.paint("Floor", [[x, y, 4, 0] for x, y in editor.cells()])
    editor.set_count(0, "monster", str(locked.sum()))
    editor.choose("connected", "May be cut off")
    assert f"had to keep {locked.sum()}." in draw_all(editor)
    assert {(y, x) for (x, y), (tile, _) in editor.cells().items() if tile == 4} == set(map(tuple, np.argwhere(locked)))


def room():
    """A walled room, with every combination of flips."""
    tiles = np.pad(np.full((11, 11), FLOOR), 1, constant_values=WALL)
    tiles[1, 1], tiles[11, 11] = ENTRANCE, MONSTER
    return [[x, y, int(tile), (x + 3 * y) % 8] for (y, x), tile in np.ndenumerate(tiles)]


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
    editor.paint("Floor", room())
    model = tower_with_tiles(tmp_path, changes)
    names = [renamed.get(tile, name) for tile, name in enumerate(tower.tileset.names)]
    for tile, name in renamed.items():
        editor.name_tile(tile, name)
    write_tmx(tmp_path / "before.tmx", editor.cells(), names)
    options = [f"--count={name}={count}" for name, count in counts.items()]
    options += ["--from", "before.tmx", "--region", ",".join(map(str, SELECTION)), "--seed", 1, "--device", "cpu"]
    done = cli("generate", "--model", model, *options, "-o", "expected.tmx")
    assert done.returncode == 0, done.stderr

    editor.use_model({"file": str(model)})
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

    editor.use_model({"file": str(model)})
    editor.outcome()
    editor.select([2, 2, 9, 9])
    editor.set_seed("1")
    editor.set_count(0, "monster", "0")
    message = editor.draw()
    write_tmx(tmp_path / "after.tmx", editor.cells(), names)
    assert gids_in(tmp_path / "after.tmx") == gids_in(tmp_path / "expected.tmx") != gids_in(tmp_path / "before.tmx")
    assert re.search(r"changed \d+ cell", done.stderr)[0] in message
