"""Paths through the library, the command and the protocol, and what each says of a mistake."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from tileloom import Generator, Request
from tileloom.errors import FileError, RequestError, RuleError
from tileloom_plugins.python.client import ServerError, StdioClient

LEAPS = {"jump_height": 16, "jump_reach": 16}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("LEFT : right", ("left", "right", 0, ())),
        ("2,14:37, 3=40", ((2, 14), (37, 3), 40, ())),
        ("start:37,3@road,bridge", ("start", (37, 3), 0, ("road", "bridge"))),
        ("town:12:town:40=9@town:7", ("town:12", "town:40", 9, ("town:7",))),
        ("left:Tiles:0/3/1", ("left", "Tiles:0/3/1", 0, ())),
        ("left pipe:top-left pipe", ("left pipe", "top-left pipe", 0, ())),
    ],
)
def test_a_path_is_read_as_it_is_typed(text, path):
    assert Request(path=text).paths == [path]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": "left"}, "must look like left:right"),
        ({"path": "left:left"}, "goes nowhere"),
        ({"path": [{"start": "left"}]}, "path must look like"),
        ({"path": "left:20,3"}, "20,3 is not inside the 13x13 map"),
        ({"path": "left:dragon"}, "unknown tile 'dragon'"),
        ({"path": ["left:right"] * 17}, "16 paths, not 17"),
        ({"path": "left:right", "movement": {"jump_height": 3}}, "both `jump_height` and `jump_reach`"),
        ({"path": "left:right", "movement": {"jumps": [[[0, -2]]]}}, "list each cell on its way"),
        ({"path": "left:right", "movement": {"hazard": ["lava"]}}, "unknown tile 'lava'"),
        ({"path": "left:right", "movement": LEAPS, "width": 300, "height": 300}, "paths need a map of under"),
        ({"path": "left:right", "raw": True}, "raw turns the rules off"),
    ],
)
def test_mistakes_are_named(tower, options, message):
    with pytest.raises(RequestError, match=re.escape(message)):
        tower.generate(**options)


def test_a_game_with_ladders_or_with_ground_under_a_sky_is_not_taken_for_a_walk(caves, tmp_path):
    (tmp_path / "level.txt").write_text("..........\n" * 5 + "...##.....\n" + "######..##\n")
    for generator in caves, Generator.learn(tmp_path / "level.txt"):
        with pytest.raises(RequestError, match="seen from the side, so choose a movement"):
            generator.generate(path="left:right")
        assert generator.generate(seed=0, path="left:right", movement="walk")[0].routes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"path": "0,6:12,6", "allow": [("wall", (6, 0, 1, 13))], "connected": False}, "no nearer to 12,6 than 5,6"),
        ({"path": "2,11:2,1", "movement": "ladders"}, "whatever is drawn"),
        ({"path": "left:right=500"}, "no room for a way of 500 steps"),
        ({"path": "entrance:entrance", "counts": {"entrance": 1}}, "it needs 2"),
        ({"path": "3,3:9,9", "allow": [("wall", (3, 3, 1, 1))]}, "no tile fits the cell at 3,3"),
    ],
)
def test_a_path_that_plainly_cannot_exist_is_refused_before_drawing(tower, options, message):
    with pytest.raises(RuleError, match=message):
        tower.resolve(Request(**options))


def test_any_other_failure_is_bounded_and_names_the_gap(tower):
    with pytest.raises(RuleError, match=r"in 5 tries.*the shortest way has \d+ steps, not 150 or more"):
        tower.generate(seed=0, path="0,0:0,2=150", tries=5)


def test_the_command_and_the_protocol_give_the_librarys_map_and_routes(tower, cli, tmp_path):
    (tmp_path / "moves.toml").write_text('directions = 8\nhazard = ["monster"]\n')
    table = {"directions": 8, "hazard": ["monster"]}
    [expected] = tower.generate(seed=1, path=["1,1:11,11=16", "left:right"], reach=["resource"], movement=table)
    routes = [[list(cell) for cell in route] for route in expected.routes]

    options = "--seed 1 --path 1,1:11,11=16 --path left:right --reach resource --movement moves.toml --report r.json"
    assert cli("generate", *options.split()).stdout == f"{expected}\n"
    assert json.loads((tmp_path / "r.json").read_text())["routes"] == routes

    paths = [{"start": [1, 1], "goal": [11, 11], "least": 16}, "left:right"]
    with StdioClient("--device", "cpu") as client:
        [drawn] = client.call("generate", seed=1, path=paths, reach=["resource"], movement=table)["maps"]
        with pytest.raises(ServerError, match="movement"):
            client.call("generate", path=paths, movement=str(tmp_path / "moves.toml"))
    assert drawn["tiles"] == expected.tiles.tolist() and drawn["routes"] == routes


def test_a_picture_shows_the_route_in_its_cells_alone(tower, cli, tmp_path):
    [result] = tower.generate(seed=2, path="left:right")
    result.save(tmp_path / "plain.png")
    assert cli("generate", "--seed", 2, "--path", "left:right", "--show-routes", "-o", "route.png").returncode == 0
    plain, marked = (np.asarray(Image.open(tmp_path / name)) for name in ("plain.png", "route.png"))
    side = len(plain) // 13
    rows, columns = np.nonzero((plain != marked).any(2))
    assert set(zip((columns // side).tolist(), (rows // side).tolist(), strict=True)) == set(result.routes[0])
    with pytest.raises(FileError, match=r"only in a \.png"):
        result.save(tmp_path / "route.txt", show_routes=True)
