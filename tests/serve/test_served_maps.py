"""Opening, redrawing and downloading the maps that a server has learned from."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from serve.servers import http_server
from tileloom import Generator
from tileloom_plugins.python.client import HttpClient, ServerError, StdioClient
from village import HEIGHT, WIDTH, village_game

REGION = [4, 3, 9, 9]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return village_game(tmp_path_factory.mktemp("private"))


@pytest.fixture(scope="module")
def client(game):
    with http_server("--learn", game.maps) as server, HttpClient(server.url) as opened:
        yield opened


def test_maps_are_listed_without_their_folder(client):
    names = ["forest.tmx", "port.tmx", "town.tmx"]
    assert client.call("maps")["maps"] == [{"name": name, "width": WIDTH, "height": HEIGHT} for name in names]


def test_a_download_is_the_file_that_the_library_would_save(client, game, tmp_path):
    opened = client.call("open", map="town.tmx")
    assert np.argwhere(opened["locked"]).tolist() == [[7, 8]]
    [drawn] = client.call("generate", map="town.tmx", source=opened["tiles"], region=REGION, seed=4)["maps"]
    written = client.call("write", maps=[drawn["tiles"]], format="own", map="town.tmx")
    [expected] = Generator.learn(game.maps).generate(1, 4, source=game.maps / "town.tmx", region=REGION)
    expected.save(game.maps / ".expected.tmx")
    assert drawn["changed"] and written["name"] == "town.tmx"
    assert base64.b64decode(written["content"]) == (game.maps / ".expected.tmx").read_bytes()


def test_a_new_map_downloads_with_paths_for_the_maps_folder(client):
    [drawn] = client.call("generate", seed=1, width=9, height=9)["maps"]
    written = client.call("write", maps=[drawn["tiles"]], format="own")
    assert written["name"] == "new.tmx" and b'source="../land.tsx"' in base64.b64decode(written["content"])


def test_tiles_have_their_uses_and_words_and_maps_their_real_art(client):
    facts = client.call("tiles")
    assert sum(facts["uses"]) == 3 * WIDTH * HEIGHT and facts["uses"] == sorted(facts["uses"], reverse=True)
    assert facts["words"][0].split() == ["land:0", "walkable", "Ground"]
    picture = client.call("picture", tiles=client.call("open", map="town.tmx")["tiles"], most=4 * WIDTH)
    assert Image.open(io.BytesIO(base64.b64decode(picture["png"]))).size == (4 * WIDTH, 4 * HEIGHT)
    assert picture["cell_size"] == [4, 4]


def test_over_http_no_request_can_name_a_file(client, game):
    town = str(game.maps / "town.tmx")
    for name in (town, "../land.tsx", "../maps/town.tmx"):
        with pytest.raises(ServerError, match="unknown map"):
            client.call("open", map=name)
    requests = {"load": {"maps": [town]}, "redraw": {"file": town}, "train": {"maps": [town], "folder": "models"}}
    for method, params in requests.items():
        with pytest.raises(ServerError, match="names files"):
            client.call(method, **params)
    assert not requests.keys() & set(client.call("hello")["methods"])
    with pytest.raises(ServerError, match="movement"):
        client.call("generate", movement=town, path=["left:right"])


def test_one_of_a_text_files_maps_downloads_with_the_others_kept(tower, tmp_path):
    floors = [str(floor) for floor in tower.generate(2, 1)]
    (tmp_path / "floors.txt").write_text("\n\n".join(floors) + "\n")
    with StdioClient("--learn", str(tmp_path)) as client:
        assert "floors.txt#2" in json.dumps(client.call("maps"))
        first = client.call("open", map="floors.txt#1")["tiles"]
        written = client.call("write", maps=[first], format="own", map="floors.txt#2")
    assert base64.b64decode(written["content"]).decode() == f"{floors[0]}\n\n{floors[0]}\n"
