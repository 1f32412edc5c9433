"""The sampler needs numpy and no file, so it can run wherever Python and numpy do."""

import json
import subprocess
import sys

PROGRAM = """
import json, sys

import numpy as np
import numpy.ma, numpy.random  # numpy would load these on first use

before = set(sys.modules)
from tileloom.generate.job import Job
from tileloom.generate.pipeline import Pipeline
from tileloom.generate.profile import Profile
from tileloom.generate.request import Request
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.game_rules import GameRules, Lock
from tileloom.maps.tileset import Tile, TileSet

ROLES = {"grass": "floor", "rock": "wall", "door": "gate", "key": "item", "stairs": "entrance"}
tiles = [Tile(name, name[0], role, editor=EditorTiles((10 + i,))) for i, (name, role) in enumerate(ROLES.items())]
tileset = TileSet(tuple(tiles), ("left-right",), game=GameRules(locks=(Lock(12, 13),)))


def network(feeds):
    return np.zeros((*feeds["tokens"].shape, len(tiles)), np.float32) + [2, 1, 0, -9, 0]


opened = []
sys.addaudithook(lambda event, details: event == "open" and opened.append(str(details[0])))
request = Request(counts={"door": 2, "rock": (15, 25)}, connected=True, entrance_distance=6)
drawing = Pipeline(Job(request, Profile(tileset, 9, 9), lambda grid, needed: None), 1, None).run()
try:
    feeds = next(drawing)
    while True:
        feeds = drawing.send(network(feeds))
except StopIteration as done:
    drawn = done.value

imported = sorted(set(sys.modules) - before)
print(json.dumps({"imported": imported, "opened": opened, "ids": drawn.editor_ids.tolist(), **drawn.measurements}))
"""


def test_a_map_is_drawn_with_numpy_alone_and_no_file_is_opened():
    found = json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], text=True))
    assert found["connected"] and (found["counts"]["door"], found["counts"]["key"]) == (2, 2)
    assert {number for row in found["ids"] for number in row} == {10, 11, 12, 13, 14}

    packages = {module.partition(".")[0] for module in found["imported"]}
    assert packages - sys.stdlib_module_names - {"numpy"} == {"tileloom"}
    parts = {module.split(".")[1] for module in found["imported"] if module.startswith("tileloom.")}
    assert parts == {"errors", "generate", "maps", "options"}
    assert found["opened"] == []
