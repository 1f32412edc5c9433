"""Serving a generator that draws all layers at once."""

import base64
import io
import json
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from layered_game import Game, layers_in
from serve.servers import ENDLESS, http_server
from tileloom import Generator
from tileloom.errors import ModelError
from tileloom.pictures.sheets import sheet
from tileloom.pictures.sprites import tile_art
from tileloom.serve.catalogue import Catalogue
from tileloom.serve.served_maps import ServedMaps
from tileloom_plugins.python.client import HttpClient, ServerError, StdioClient

SIZE = {"width": 7, "height": 6}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("private"))
    for seed in range(24):
        game.save_random(f"map{seed}", seed, ("Ground", "Things", "More", "Yet More", "Above Player"))
    return game


@pytest.fixture(scope="module")
def learned(game):
    return Generator.learn(game.maps)


@pytest.fixture(scope="module", params=["stdio", "http"])
def client(request, game):
    if request.param == "stdio":
        with StdioClient("--learn", str(game.maps)) as opened:
            yield opened
    else:
        with http_server("--learn", game.maps) as server, HttpClient(server.url) as opened:
            yield opened


def picture_of(png):
    return np.array(Image.open(io.BytesIO(base64.b64decode(png))))


def test_learned_maps_are_the_only_model_and_no_folder_is_named(client, game):
    assert client.call("models")["models"] == [{"name": "learned", "kind": "generator"}]
    description = client.call("describe")["description"]
    assert game.folder.name not in json.dumps(description) and "/" not in json.dumps(description)
    assert {"files": ["land.tsx"]} in description["stacks"]["tilesets"]


def test_models_are_served_beside_learned_maps_under_other_names(learned, tmp_path):
    assert [model.name for model in Catalogue(["tower"], "cpu", ServedMaps(learned)).models().models] == [
        "learned",
        "tower",
    ]
    (tmp_path / "learned.onnx").touch()
    with pytest.raises(ModelError, match="both be named learned"):
        Catalogue([str(tmp_path / "learned.onnx")], "cpu", ServedMaps(learned))


def test_the_art_of_many_stacks_comes_in_rows(client, learned):
    art = client.call("describe")["art"]
    atlas, side = picture_of(art["png"]), art["size"]
    assert art["columns"] < len(learned.tileset)
    for tile, pixels in enumerate(tile_art(learned.tileset)):
        top, left = np.multiply(divmod(tile, art["columns"]), side)
        assert (atlas[top : top + side, left : left + side] == pixels).all()


def test_a_game_can_paint_a_drawn_map_from_the_description(client, learned, game):
    stacks = client.call("describe")["description"]["stacks"]
    [drawn] = client.call("generate", seed=3, **SIZE)["maps"]
    learned.generate(1, 3, **SIZE)[0].save(game.folder / "drawn.tmx", force=True)
    saved = layers_in(game.folder / "drawn.tmx")
    for (y, x), tile in np.ndenumerate(drawn["tiles"]):
        painted = {}
        for layer, part in stacks["made_of"][tile]:
            painted[stacks["layers"][layer]["name"]] = stacks["parts"][part]["names"][0]
        in_file = {name: without_flips(cells[y, x]) for name, cells in saved.items() if cells[y, x]}
        assert {name: part for name, part in in_file.items() if name != "Collision"} == {
            name: part for name, part in painted.items() if name != "Collision"
        }
    assert [layer["name"] for layer in stacks["layers"] if layer["above"]] == ["Above Player"]
    assert sum(drawn["measurements"]["counts"].values()) == 42 and all(drawn["measurements"]["counts"].values())


def without_flips(cell):
    tileset, number = cell.split(":")
    return f"{tileset}:{int(number) % 2**28}"


def test_a_ban_takes_the_name_of_a_part(client):
    stacks = client.call("describe")["description"]["stacks"]
    [drawn] = client.call("generate", seed=1, ban=["tall:0"], neighbours=False, **SIZE)["maps"]
    parts = {part for tile in np.ravel(drawn["tiles"]) for _, part in stacks["made_of"][tile]}
    assert parts and all("tall:0" not in stacks["parts"][part]["names"] for part in parts)


def test_maps_are_written_in_the_real_art_and_as_text_that_reads_back(client, learned):
    grid = learned.profile.examples[0]
    png = client.call("write", maps=[grid.tolist()], format="png")["content"]
    assert (picture_of(png) == np.array(sheet([grid], learned.tileset))).all()
    assert client.call("read", text=client.call("write", maps=[grid.tolist()])["content"])["maps"] == [grid.tolist()]


def test_a_drawing_can_be_cancelled(client):
    with closing(client.stream("generate", **ENDLESS)) as messages:
        assert "map" in next(messages)
    assert len(client.call("generate", seed=1, **SIZE)["maps"]) == 1


@pytest.mark.parametrize("name", ["like", "source"])
def test_a_request_cannot_name_one_of_the_games_files(client, game, name):
    with pytest.raises(ServerError, match="must be a list"):
        client.call("generate", **{name: str(game.maps / "map0.tmx")})


def test_editors_are_told_what_to_do_instead(client):
    layer = {"map": {"tilesets": [], "tiles": [], "layers": [{"cells": [[-1] * 5] * 5}]}, "region": [0, 0, 5, 5]}
    for method, more in ("match", {}), ("paint", {"tiles": [[0] * 5] * 5}):
        with pytest.raises(ServerError, match="tileloom plugin install"):
            client.call(method, **layer, **more)
