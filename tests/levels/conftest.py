import json

import pytest

TABLE = {
    1: {"cls": "terrains", "id": "yellowWall"},
    4: {"cls": "animates", "id": "star"},
    7: {"cls": "terrains", "id": "blueShop-left"},
    11: {"cls": "animates", "id": "lavaNet", "noPass": False, "trigger": "passNet"},
    21: {"cls": "items", "id": "yellowKey"},
    22: {"cls": "items", "id": "blueKey"},
    27: {"cls": "items", "id": "redJewel"},
    31: {"cls": "items", "id": "redPotion"},
    35: {"cls": "items", "id": "sword1"},
    81: {"cls": "terrains", "id": "yellowDoor", "trigger": "openDoor"},
    82: {"cls": "animates", "id": "gate", "trigger": "openDoor", "doorInfo": {"keys": {"blueKey": 1}}},
    85: {"cls": "terrains", "id": "specialDoor", "trigger": "openDoor"},
    187: {"cls": "terrains", "id": "upFloor"},
    188: {"cls": "terrains", "id": "downFloor"},
    121: {"cls": "npcs", "id": "man"},
    201: {"cls": "enemys", "id": "greenSlime"},
    208: {"cls": "enemys", "id": "vampire"},
}
FIRST_FLOOR = """// the first floor = {
main.floors.MT1=
{
    "floorId": "MT1", "title": "主塔 // 1 ]", "defaultGround": "grass", "notes": {"map": [[1]]},
    "changeFloor": {"7,1": {"floorId": ":next", "stair": "downFloor"}},
    "events": {"1,7": ["Hello"], "2,7": null},
    "afterBattle": {"4,4": [{"type": "hide", "loc": [[5, 5]]}], "4,5": ["Won"]},
    "map": [
    [  4,  1,  1,  1,  1,  1,  1,  1,  1],
    [  1,  0, 31, 31,  1,  0,  0,187,  1],
    [  1,  0, 31, 27, 81,  0,201,  0,  1],  /* ] */
    [  1, 81,  1,  1,  1, 82,  1, 85,  1],
    [  1,  0,  0, 11,208,  0,  1, 35,  1],
    [  1,201,  1,  0,208,  0,  1,  1,  1],
    [  1,  0,  1,  7,  0, 27,  0,121,  1],
    [  1,  0,  0, 31,  0,  0,  0,  0,  1],
    [  1,  1,  1,  1,  1,  1,  1,  1,  1],
],
} // }
"""
PALETTE = """
arrival = 88
exit = 87
locks = [{door = 81, key = 21}, {door = 82, key = 22}]
tiles = [
    {name = "floor", editor_ids = [0]},
    {name = "wall", editor_ids = [1, 2], weights = [1, 1], one_per_map = true},
    {name = "door", editor_ids = [81, 82], weights = [2, 1]},
    {name = "resource", editor_ids = [21, 22, 27, 31, 35], weights = [1, 1, 1, 3, 0]},
    {name = "monster", editor_ids = [201, 202], weights = [1, 1]},
    {name = "entrance", editor_ids = [87, 88]},
]
"""


@pytest.fixture(scope="session")
def palette(tmp_path_factory):
    path = tmp_path_factory.mktemp("palette") / "tiles.toml"
    path.write_text(PALETTE)
    return path


@pytest.fixture(scope="session")
def game(tower, palette):
    return tower.with_palette(palette)


@pytest.fixture
def project(tmp_path):
    """A small mota-js project: one floor with events and scripted tiles, then a blank one."""
    folder = tmp_path / "game/project"
    (folder / "floors").mkdir(parents=True)
    (folder / "maps.js").write_text(f"var maps_1 = \n{json.dumps(TABLE)}")
    listing = (
        '{\n\t"floorIds": ["decoy"],\n\t"main": {\n\t\t"floorIds": [\n\t\t\t"MT1", // ]\n\t\t\t"MT2",\n\t\t],\n\t},\n}'
    )
    (folder / "data.js").write_bytes(f"\ufeffvar data_1 = \n{listing}".replace("\n", "\r\n").encode())
    (folder / "floors/MT1.js").write_text(FIRST_FLOOR, encoding="utf-8")
    (folder / "floors/MT2.js").write_text(f"main.floors.MT2={json.dumps({'map': [[0] * 9] * 9})}")
    return folder
