import json

import numpy as np
import pytest

from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, write_maps
from tileloom.formats.text import to_text

GRIDS = np.random.default_rng(0).integers(0, 6, (2, 5, 6))
TABLE = """var maps_90f3 =
{
    "1": {"cls": "terrains", "id": "yellowWall", "trigger": "openDoor", "doorInfo": {"keys": {}}},
    "2": {"cls": "animates", "id": "net", "canPass": true}, // a comment
    "21": {"cls": "items", "id": "yellowKey"},
    "81": {"cls": "terrains", "id": "yellowDoor2"},
    "87": {"cls": "terrains", "id": "upFloor"},
    "201": {"cls": "enemys", "id": "slime"},
}"""


@pytest.fixture
def project(tmp_path, tiles):
    """Two external levels, each with an auto-layer that draws from the IntGrid and one that does not."""
    write_maps(path := tmp_path / "world.ldtk", GRIDS, tiles)
    data = json.loads(path.read_text()) | {"externalLevels": True, "unknown": [1.5, "é"]}
    data["defs"]["layers"] += [
        {"__type": "AutoLayer", "uid": uid, "autoSourceLayerDefUid": source} for uid, source in ((7, 0), (8, 99))
    ]
    (tmp_path / "world").mkdir()
    for level in data["levels"]:
        level["layerInstances"] += [{"layerDefUid": uid, "autoLayerTiles": [{"t": 1}]} for uid in (7, 8)]
        name = f"world/{level['identifier']}.ldtkl"
        (tmp_path / name).write_text(json.dumps(level))
        level |= {"layerInstances": None, "externalRelPath": name}
    path.write_text(json.dumps(data))
    return path


def test_a_new_project_has_a_level_for_each_map(tmp_path, tiles):
    write_maps(tmp_path / "a.ldtk", iter(GRIDS), tiles)
    assert np.array_equal(read_maps(tmp_path / "a.ldtk", tiles), GRIDS)
    with pytest.raises(FileError, match=r"choose one, as in .*a.ldtk#Level_1"):
        read_source(tmp_path / "a.ldtk", tiles)


@pytest.mark.parametrize("name", ["world.ldtk", "copy.ldtk", "elsewhere/world.ldtk"])
def test_a_redraw_changes_one_level_and_clears_only_its_stale_art(tmp_path, tiles, project, name):
    target = tmp_path / name
    write_maps(target, [GRIDS[1][::-1]], tiles, f"{project}#Level_2")
    assert np.array_equal(read_maps(target, tiles), [GRIDS[0], GRIDS[1][::-1]])
    assert np.array_equal(read_maps(project, tiles), GRIDS) == (target != project)
    levels = [json.loads(path.read_text()) for path in sorted(target.with_suffix("").iterdir())]
    art = [[layer["autoLayerTiles"] for layer in level["layerInstances"][1:]] for level in levels]
    assert art == [[[{"t": 1}], [{"t": 1}]], [None, [{"t": 1}]]]
    assert json.loads(target.read_text())["unknown"] == [1.5, "é"]


def test_a_missing_level_or_layer_is_named(tmp_path, tiles, project):
    with pytest.raises(FileError, match="no layer 'Walls'; choose from Tiles"):
        read_maps(project, tiles, "Walls")
    (tmp_path / "world/Level_2.ldtkl").unlink()
    with pytest.raises(FileError, match=r"Level_2\.ldtkl, which is missing"):
        read_maps(project, tiles)


def floor_of(folder, text):
    (folder / "floors").mkdir()
    (folder / "maps.js").write_text(TABLE)
    (folder / "floors/MT1.js").write_text(text, encoding="utf-8")
    return folder / "floors/MT1.js"


def test_a_mota_floor_is_reduced_by_its_tile_table_and_its_events(tmp_path, tiles):
    floor = """\ufeff/* a = {} */\r\nmain.floors.MT1=\r\n{"title": "主塔", "events": {"0,1": {"noPass": false}},
    "changeFloor": {"1,1": {}, "2,1": {}}, "map": [[1, 2, 21, 81, 87], [1, 0, 201, 17, 10001],],};"""
    assert to_text(read_source(floor_of(tmp_path, floor), tiles).tiles, tiles) == "#.$DE\n.EM##\n"


def test_code_in_a_mota_floor_is_refused_with_its_line(tmp_path, tiles):
    with pytest.raises(FileError, match=r"MT1\.js is not plain data: line 3"):
        read_maps(floor_of(tmp_path, 'main.floors.MT1=\n{\n"map": build()}'), tiles)
