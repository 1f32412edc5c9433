"""A movement, in a file of its own, in tiles.toml and in a run."""

import json
from dataclasses import replace

import pytest

from tileloom.datasets.loading import load_dataset
from tileloom.errors import TileloomError
from tileloom.formats.movement_file import read_movement
from tileloom.formats.tiles_toml import read_tileset, write_tileset
from tileloom.maps.movement import PRESETS, Movement, platformer

ARCS = {"jumps": [[[0, -1], [1, -2]], [[1, -1]]], "solid": ["#"]}


@pytest.mark.parametrize(
    ("name", "text", "movement"),
    [
        ("jumps.JSON", "\ufeff" + json.dumps(ARCS), Movement.of(ARCS)),
        ("hero.toml", "jump_height = 3\r\njump_reach = 2\r\n", platformer(3, 2)),
        ("tiles.toml", 'movement = "Ladders"\n[[tiles]]\nname = "air"', PRESETS["ladders"]),
    ],
)
def test_a_movement_is_read_from_json_or_toml(tmp_path, name, text, movement):
    (tmp_path / name).write_bytes(text.encode())
    assert read_movement(tmp_path / name) == movement


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("platform", "", "choose from walk, walk8, platformer, ladders, or a .json"),
        ("legend.json", '{"tiles": {}}', "legend.json holds no movement"),
        ("a.json", '{"jumps": [[[0, -1.5]]]}', "a.json is not a valid movement: jump 1 .* whole numbers"),
        ("a.toml", "jump_hight = 3", "unknown key in the movement: 'jump_hight'"),
    ],
)
def test_what_is_no_movement_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(TileloomError, match=message):
        read_movement(tmp_path / name)


@pytest.mark.parametrize("puzzle", ["sokoban", ""])
def test_tiles_toml_keeps_a_puzzle_on_or_off(tmp_path, puzzle):
    (tmp_path / "level.xsb").write_text("#######\n#@ $ .#\n#######\n")
    tiles = load_dataset([tmp_path / "level.xsb"]).tileset
    write_tileset(tmp_path / "tiles.toml", replace(tiles, game=replace(tiles.game, puzzle=puzzle)))
    assert read_tileset(tmp_path / "tiles.toml").game.puzzle == puzzle


@pytest.mark.parametrize(
    ("movement", "line"),
    [
        (PRESETS["platformer"], 'movement = "platformer"'),
        (replace(platformer(2, 6), height=2), "jump_reach = 6"),
        (replace(platformer(2, 6), drift=0), "drift = 0"),
        (Movement.of(ARCS), "    [[0, -1], [1, -2]],"),
    ],
)
def test_tiles_toml_keeps_a_movement_in_its_plainest_form(tmp_path, tiles, movement, line):
    path = tmp_path / "tiles.toml"
    write_tileset(path, tiles.with_movement(movement))
    assert line in path.read_text().splitlines()
    assert read_tileset(path) == tiles.with_movement(movement)
