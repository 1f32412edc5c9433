import json
import random
import shutil

import numpy as np
import pytest

from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps, read_source, write_maps
from tileloom.formats.mota.project import Project
from tileloom.maps.glyphs import to_text

TABLE = """var maps_90f3 =
{
    "1": {"cls": "terrains", "id": "yellowWall", "trigger": "openDoor", "doorInfo": {"keys": {}}},
    "2": {"cls": "animates", "id": "net", "canPass": true}, // a comment
    "21": {"cls": "items", "id": "yellowKey"},
    "81": {"cls": "terrains", "id": "yellowDoor2"},
    "87": {"cls": "terrains", "id": "upFloor"},
    "88": {"cls": "terrains", "id": "downFloor"},
    "90": {"cls": "terrains", "id": "lift", "event": [{"type": "changeFloor", "floorId": ":before"}]},
    "201": {"cls": "enemys", "id": "slime"},
}"""
UP, DOWN = {"floorId": ":next"}, {"floorId": ":before"}
GO_DOWN = {"type": "changeFloor", **DOWN}


def floor_of(folder, content, name="MT1", table=TABLE):
    """`content` is the file's text, or the floor's fields."""
    if not isinstance(content, str):
        content = f"main.floors.{name}=\n{json.dumps({'floorId': name, 'map': [[0, 0, 0]]} | content)}"
    (folder / "floors").mkdir(parents=True, exist_ok=True)
    (folder / "maps.js").write_text(table)
    (folder / f"floors/{name}.js").write_bytes(content.encode())
    return folder / f"floors/{name}.js"


def game_of(folder, *floors):
    names = [floor_of(folder, floor, f"MT{number}").stem for number, floor in enumerate(floors, 1)]
    (folder / "data.js").write_text(f"var data = {json.dumps({'main': {'floorIds': names}})}")
    return Project(folder)


def glyphs(path, tiles):
    return to_text(read_source(path, tiles).tiles, tiles).strip()


def test_a_mota_floor_is_reduced_by_its_tile_table_and_its_events(tmp_path, tiles):
    floor = """\ufeff/* a = {} */\r\nmain.floors.MT1=\r\n{"title": "主塔", "events": {"0,1": {"noPass": false}},
    "changeFloor": {"1,1": {}, "2,1": {}}, "map": [[1, 2, 21, 81, 87], [1, 0, 201, 17, 10001],],};"""
    assert to_text(read_source(floor_of(tmp_path, floor), tiles).tiles, tiles) == "#.$DE\n.EM##\n"


def test_code_in_a_mota_floor_is_refused_with_its_line(tmp_path, tiles):
    with pytest.raises(FileError, match=r"MT1\.js is not plain data: line 3"):
        read_maps(floor_of(tmp_path, 'main.floors.MT1=\n{\n"map": build()}'), tiles)


def test_other_spellings_of_a_number_are_read_and_kept(tmp_path, tiles):
    path = floor_of(tmp_path, 'main.floors.MT1={"map": [["1", 1.0, 0x15, 1.0]]}')
    assert glyphs(path, tiles) == "##$#"
    write_maps(path, [np.array([[1, 1, 3, 0]])], tiles, path)
    assert path.read_text() == 'main.floors.MT1={"map": [["1", 1.0, 0x15,   0]]}'


@pytest.mark.parametrize("cell", ["1.5", "-1", "true", "null", '"wall"', "[1]"])
def test_a_cell_that_is_no_tile_number_is_named(tmp_path, tiles, cell):
    with pytest.raises(FileError, match="cell 1,0 of its map"):
        read_maps(floor_of(tmp_path, f'main.floors.MT1={{"map": [["1", {cell}]]}}'), tiles)


@pytest.mark.parametrize(
    "event",
    [
        ["Going down", GO_DOWN],
        {"trigger": "action", "enable": False, "data": [GO_DOWN]},
        [{"type": "if", "true": [], "false": [{"type": "choices", "choices": [{"action": [GO_DOWN]}]}]}],
        {"trigger": "changeFloor", "data": DOWN},
    ],
)
def test_an_event_that_changes_the_floor_is_a_stair(tmp_path, tiles, event):
    path = floor_of(tmp_path, {"events": {"0,0": "changeFloor", "1,0": event}})
    assert glyphs(path, tiles) == ".E."
    assert (open_maps(path).stairs_to(":before"), open_maps(path).stairs_to(":next")) == ([(1, 0)], [])


def test_a_tile_whose_own_event_changes_the_floor_is_a_stair_and_is_kept(tmp_path, tiles):
    path = floor_of(tmp_path, {"map": [[0, 90]]})
    assert glyphs(path, tiles) == ".E" and open_maps(path).stairs_to(":before") == [(1, 0)]
    assert read_source(path, tiles).locked.tolist() == [[False, True]]


@pytest.mark.parametrize(
    "middle",
    [
        {"events": {"0,0": [GO_DOWN]}},
        {"changeFloor": {"0,0": {"floorId": "MT3"}}},
        {"afterBattle": {"1,0": [{"type": "win"}]}},
        {"firstArrive": ["The stair falls in behind you"]},
    ],
)
def test_new_floors_never_go_into_the_middle_of_a_finished_game(tmp_path, middle):
    assert game_of(tmp_path, {"changeFloor": {"2,0": UP}}, middle, {}).after == "MT3"


def test_new_floors_follow_an_event_stair_that_leads_to_a_spare_floor(tmp_path):
    game = game_of(tmp_path, {"events": {"2,0": [{"type": "changeFloor", **UP}]}}, {"events": {"0,0": None}}, {})
    assert (game.after, game.way_up) == ("MT1", (2, 0))


@pytest.mark.parametrize(
    ("tile", "event", "glyph"),
    [
        ({"noPass": "false"}, {}, "."),
        ({"noPass": "true", "canPass": True}, {}, "#"),
        ({"noPass": "null", "canPass": True}, {}, "."),
        ({"noPass": "null"}, {}, "#"),
        ({"canPass": "true"}, {}, "."),
        ({"canPass": "false"}, {}, "#"),
        ({"noPass": True}, {"noPass": "false"}, "."),
        ({"noPass": False}, {"noPass": "null"}, "."),
        ({"trigger": "changeFloor"}, {"trigger": "null"}, "E"),
    ],
)
def test_a_setting_in_quotes_means_what_it_says(tmp_path, tiles, tile, event, glyph):
    table = f"var maps = {json.dumps({'5': {'cls': 'terrains', 'id': 'grass', **tile}})}"
    assert glyphs(floor_of(tmp_path, {"map": [[5]], "events": {"0,0": event}}, table=table), tiles) == glyph


def test_the_cells_where_the_hero_lands_are_kept(tmp_path, tiles):
    portals = {"0,0": {"floorId": ":now", "loc": [1, 0]}, "2,0": {"floorId": "MT9", "loc": [3, 0]}}
    path = floor_of(tmp_path, {"map": [[0] * 6], "changeFloor": portals, "upFloor": [4, 0], "flyPoint": [70, 0]})
    assert np.flatnonzero(read_source(path, tiles).locked).tolist() == [0, 1, 2, 4]


def test_a_floor_is_saved_after_its_project_has_gone(tmp_path, tiles):
    source = read_source(floor_of(tmp_path / "game", '\ufeffmain.floors.MT1={"map": [[0, 1]]}'), tiles)
    shutil.rmtree(tmp_path / "game")
    (tmp_path / "MT1.js").touch()
    write_maps(tmp_path / "MT1.js", [source.tiles[:, ::-1]], tiles, source, force=True)
    assert (tmp_path / "MT1.js").read_text(encoding="utf-8") == '\ufeffmain.floors.MT1={"map": [[1, 0]]}'


def random_script(rng):
    """A floor's text as a function of its numbers, with comments and decoys all around them."""
    extras = [
        '"title": "主塔 \\" // ] map: ["',
        '"notes": {"map": [[1, 2]]}',
        "'bgmap': [[1, 0], [0, 1]]",
        '/* "map": [[9]], */ ratio: 1.50',
        '"events": {"9,9": ["}", {"type": "function", "function": "function(){ a = {map: [1]} }"}]}',
    ]
    fields = rng.sample(extras, rng.randrange(len(extras) + 1))
    place, key = rng.randint(0, len(fields)), rng.choice(['"map"', "'map'", "map"])
    remarks = [rng.choice(["", " ", " // 3 keys, [sic]\n", " /* 81 */"]) for _ in range(5)]
    head = rng.choice(["", "\ufeff"]) + rng.choice(["", "// a = {1}\n"])
    tail, newline = rng.choice(["", ";", "\n// }\n"]), rng.choice(["\n", "\r\n"])

    def script(numbers):
        rows = [",".join(f"{number:3}" for number in row) for row in numbers.tolist()]
        grid = "".join(f"\n\t[{row}],{remark}" for row, remark in zip(rows, remarks, strict=True))
        body = ",\n".join([*fields[:place], f"{key}: [{grid}]", *fields[place:]])
        return f"{head}main.floors.MT1=\n{{{body}}}{tail}".replace("\n", newline)

    return script


@pytest.mark.parametrize("seed", range(25))
def test_a_redraw_changes_no_byte_but_the_numbers_of_the_drawn_cells(tmp_path, tiles, seed):
    script, rng = random_script(random.Random(seed)), np.random.default_rng(seed)
    numbers = rng.choice([0, 1, 2, 17, 21, 81, 201], (5, 6))
    path = floor_of(tmp_path, script(numbers))
    source = read_source(path, tiles)
    drawn = (rng.random(numbers.shape) < 0.4) & (source.tiles != tiles.id("monster"))
    write_maps(path, [np.where(drawn, tiles.id("monster"), source.tiles)], tiles, source)
    assert path.read_bytes().decode() == script(np.where(drawn, 201, numbers))
