"""What holds on both transports."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from serve.servers import ENDLESS
from tileloom.engine.manifest import find_model
from tileloom.generate.request import OPTIONS
from tileloom.pictures.sheets import sheet
from tileloom.pictures.sprites import tile_art
from tileloom.serve.messages import GenerateParams
from tileloom.serve.wire import MAX_BYTES
from tileloom_plugins.python.client import ServerError

SMALL = {"seed": 3, "width": 7, "height": 6, "steps": 3}
ROOM = [[1] * 7, *[[1, 0, 0, 0, 0, 0, 1]] * 4, [1] * 7]
DIAGONAL = np.eye(6, 7, dtype=int).tolist()


def tiles_of(result):
    return [drawn["tiles"] for drawn in result["maps"]]


def picture_of(content):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(content))))


def test_every_option_of_the_library_is_offered_but_those_of_files_and_callbacks():
    assert set(OPTIONS) - set(GenerateParams.__struct_fields__) == {"layer", "accept", "on_step"}


def test_the_description_is_the_librarys_with_its_art(client, tower):
    served = client.call("describe")
    assert served["description"] == json.loads(json.dumps(tower.describe()))
    assert (picture_of(served["art"]["png"]) == np.hstack(list(tile_art(tower.tileset)))).all()
    assert client.call("models")["models"][0] == {"name": "tower", "kind": "generator"}


@pytest.mark.parametrize(
    "options",
    [
        {"n": 3, "start": 2, "conditions": {"monster": "high"}, "temperature": 0.8, "guidance": 2},
        {"counts": {"entrance": 2, "door": [1, None]}, "symmetry": "left-right", "entrance_distance": 2},
        {"source": ROOM, "region": [1, 1, 4, 3], "ban": ["door"], "connected": False},
        {"source": ROOM, "region": DIAGONAL, "like": ROOM},
        {"source": ROOM, "vary": 0.5, "keep": ["wall"], "neighbours": False},
        {"raw": True},
    ],
)
def test_maps_are_the_librarys(client, tower, options):
    served = client.call("generate", **SMALL, **options)["maps"]
    for drawn, expected in zip(served, tower.generate(**SMALL, **options), strict=True):
        assert (drawn["tiles"], drawn["seed"]) == (expected.tiles.tolist(), expected.seed)
        assert drawn["measurements"] == expected.measurements


def test_tiles_can_be_allowed_in_an_area(client):
    [tiles] = tiles_of(client.call("generate", **SMALL, allow=[{"tiles": ["door"], "area": [2, 1, 3, 2]}]))
    assert (np.array(tiles)[1:3, 2:5] == 2).all()


def test_whole_numbers_may_be_written_as_floats(client):
    params = {**SMALL, "seed": 2**53 - 1, "source": ROOM, "region": DIAGONAL, "counts": {"door": [0, 2]}}
    request = json.dumps({"id": 4, "protocol": 1, "method": "generate", "params": params})
    [reply] = client.exchange(json.dumps(json.loads(request, parse_int=float)).encode())
    assert repr(reply["id"]) == "4"
    assert reply["result"] == client.call("generate", **params)


def test_steps_and_maps_are_streamed_before_the_reply(client):
    *events, reply = client.stream("generate", **SMALL, n=2, watch=True, stream=True)
    maps = [event["map"] for event in events if "map" in event]
    assert reply["result"] == {"maps": []}
    assert maps == client.call("generate", **SMALL, n=2)["maps"]
    for drawn in maps:
        steps = [e["step"]["tiles"] for e in events if "step" in e and e["step"]["number"] == drawn["number"]]
        assert (np.array(steps[0]) == -1).any()
        assert steps[-1] == drawn["tiles"]


def test_a_client_that_walks_away_from_a_stream_can_go_on(client):
    endless = client.stream("generate", **ENDLESS)
    assert "map" in next(endless)
    endless.close()
    assert len(client.call("generate", **SMALL)["maps"]) == 1


@pytest.mark.parametrize("name", ["source", "like", "model"])
def test_a_path_is_never_opened(client, tower, tmp_path, name):
    tower.generate(**SMALL)[0].save(tmp_path / "real.txt")
    path = find_model("tower") if name == "model" else tmp_path / "real.txt"
    with pytest.raises(ServerError, match=r"must be a list|unknown model"):
        client.call("generate", **{name: str(path)}, **({"vary": 0.5} if name == "source" else {}))


@pytest.mark.parametrize(
    ("method", "params", "kind", "words"),
    [
        ("sculpt", {}, "protocol", "choose from hello"),
        ("generate", {"colour": 1}, "request", "colour"),
        ("generate", {"n": 1.5}, "request", "n must be a whole number"),
        ("generate", {"width": 2}, "request", "from 5 to 512"),
        ("generate", {"counts": {"dragon": 1}}, "request", "unknown tile 'dragon'"),
        ("generate", {"source": []}, "request", "rows of tile ids"),
        ("generate", {"source": [[2**70] * 5] * 5}, "request", "rows of tile ids"),
        ("generate", {"source": ROOM, "region": [1, [1]]}, "request", "x,y,width,height"),
        ("generate", {"ban": ["door"] * 65}, "request", "64"),
        ("generate", {"counts": {"door": 999}}, "rule", "999 door tiles"),
        ("generate", {"n": 10**6}, "limit", "set stream"),
        ("read", {"text": "#####\n" * 4 + "##Z##", "name": "a.txt"}, "request", "'Z'"),
        ("read", {"model": "sokoban", "text": "#####\n#@* #\n" + "#   #\n" * 2 + "#####"}, "request", "on a goal"),
        ("read", {"text": "", "name": "a.txt"}, "request", "a.txt holds no maps"),
        ("read", {"text": "###\n#.#\n###"}, "request", "from 5 to 512"),
        ("write", {"maps": [[[9] * 5] * 5]}, "request", "tile id 9"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(client, method, params, kind, words):
    with pytest.raises(ServerError) as caught:
        client.call(method, **params)
    assert caught.value.kind == kind
    assert words in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("line", "request_id", "kind"),
    [
        pytest.param(b'{"id": 1, "method": "hel', None, "protocol", id="cut short"),
        pytest.param(b'{"id": "\xff"}', None, "protocol", id="not UTF-8"),
        pytest.param(b"[1]", None, "protocol", id="no object"),
        pytest.param(b'{"id": 1, "method": "hello", "protocol": 2}', 1, "protocol", id="newer"),
        pytest.param(b'{"id": 1, "method": "generate", "params": {"vary": 1e999}}', 1, "request", id="infinite"),
        pytest.param(b'{"params":' * 50_000, None, "limit", id="deep"),
        pytest.param(b'{"method": "hello"}'.ljust(MAX_BYTES + 1), None, "limit", id="large"),
    ],
)
def test_a_malformed_request_is_refused_and_the_next_is_served(client, line, request_id, kind):
    [reply] = client.exchange(line)
    assert (reply["id"], reply["error"]["kind"]) == (request_id, kind)
    assert client.call("hello")["protocol"] == 1


def test_a_request_of_just_the_limit_is_served(client):
    [reply] = client.exchange(b'{"method": "hello"}'.ljust(MAX_BYTES))
    assert reply["result"]["limits"]["request_bytes"] == MAX_BYTES


def test_maps_go_to_text_and_back_and_to_a_picture(client, tower):
    maps = [ROOM, [[-1, 2, 3, 4, 5]] * 5]
    text = client.call("write", maps=maps)["content"]
    assert text.startswith("#######\n#.....#\n") and text.endswith("?D$ME\n")
    assert client.call("read", text="; a title\r\n" + text.replace("\n", "\r\n"))["maps"] == maps
    picture = picture_of(client.call("write", maps=[ROOM], format="png")["content"])
    assert (picture == np.asarray(sheet([np.array(ROOM)], tower.tileset))).all()
