"""The methods for editors, without an editor. tests/plugins tries them in the real ones."""

import os

import pytest

from tileloom_plugins.python.client import ServerError, StdioClient
from village import village_game

SELECTION = [[3, 1, 12, 11]]


@pytest.fixture(scope="module")
def client():
    with StdioClient() as opened:
        yield opened


@pytest.fixture
def game(tmp_path):
    return village_game(tmp_path)


def load(client, game):
    return client.call("load", maps=[str(game.maps)])["model"]


def variations(client, game, **params):
    params = {"model": load(client, game), "file": str(game.maps / "town.tmx"), "seed": 1} | params
    *events, _ = client.stream("redraw", **params)
    return [event["variation"] for event in events]


def test_maps_are_learned_again_only_when_they_or_their_tilesets_change(client, game):
    first = load(client, game)
    assert load(client, game) == first
    (game.maps / "port.tmx").unlink()
    second = load(client, game)
    (game.folder / "land.tsx").write_text((game.folder / "land.tsx").read_text() + "\n")
    assert len({first, second, load(client, game)}) == 3


def test_a_variations_seed_draws_it_again_even_after_the_map_was_extended(client, game):
    drawn = variations(client, game, selection=SELECTION)
    assert [variation["seed"] for variation in drawn] == [1, 2, 3, 4]
    assert variations(client, game, task="extend", n=1)[0]["edits"]["resize"] == [0, 0, 8, 0]
    assert variations(client, game, selection=SELECTION, n=2) == drawn[:2]


def test_a_route_joins_the_start_to_the_goal(client, game):
    [drawn] = variations(client, game, selection=SELECTION, start=[0, 0], goal=[19, 15], n=1)
    assert (drawn["route"][0], drawn["route"][-1]) == ([0, 0], [19, 15])


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"n": 17}, "n must be at most 16"),
        ({"seed": 1.5}, "seed must be a whole number"),
        ({"side": "up"}, "side cannot be 'up'"),
        ({"start": [1]}, "start must have a length of 2"),
        ({"colour": 1}, "the params of redraw cannot have 'colour'"),
        ({"task": "extend", "by": 512}, "the map would be 532x16 cells, and the limit is 512 a side"),
        ({"selection": [[0, 0, 10**6, 10**6]]}, "too many cells are marked; a map has at most 512 a side"),
        ({"selection": SELECTION, "amount": "more", "brush": ["land:6"]}, "none of the maps that Tileloom has"),
    ],
)
def test_mistakes_are_named_in_plain_words(client, game, params, message):
    with pytest.raises(ServerError, match=f"^{message}"):
        variations(client, game, **params)


def test_training_without_its_extra_says_how_to_get_it(game, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ModuleNotFoundError(name='torch')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with StdioClient() as client, pytest.raises(ServerError, match=r"pip install '\.\[train\]'"):
        client.call("train", maps=[str(game.maps)], folder=str(tmp_path))
