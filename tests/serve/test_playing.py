import json

import numpy as np
import pytest

from tileloom.play.world import WorldModel
from tileloom.serve.playing import MAX_SESSIONS
from tileloom_plugins.python.client import ServerError


@pytest.fixture(scope="module")
def world():
    return WorldModel.load("sokoban-world", "cpu")


@pytest.fixture(scope="module")
def frame(world):
    return np.random.default_rng(0).integers(len(world.tileset), size=world.game.frame_shape).tolist()


def test_a_world_model_is_listed_and_described(client, world):
    assert {"name": "sokoban-world", "kind": "world"} in client.call("models")["models"]
    assert client.call("describe", model="sokoban-world")["description"] == json.loads(json.dumps(world.describe()))


def test_games_side_by_side_each_follow_the_library(client, world, frame):
    games = []
    for seed in 1, 2:
        player = world.fork()
        player.reset(frame, seed, 5)
        games.append((player, client.call("play_start", frame=frame, seed=seed, temperature=5)["session"]))
    for action in [*world.actions, 0]:
        for player, session in games:
            assert client.call("play_step", session=session, action=action)["frame"] == player.step(action).tolist()


def test_the_game_idle_longest_makes_room_and_a_stopped_one_is_gone(client, frame):
    used, idle, *_ = (client.call("play_start", frame=frame)["session"] for _ in range(MAX_SESSIONS))
    client.call("play_step", session=used, action=0)
    client.call("play_start", frame=frame)
    assert [client.call("play_stop", session=session)["stopped"] for session in (idle, used)] == [False, True]
    with pytest.raises(ServerError, match="has ended"):
        client.call("play_step", session=used, action=0)


def test_mistakes_are_named_and_leave_the_game_going(client, frame):
    session = client.call("play_start", frame=frame)["session"]
    for method, params, words in (
        ("play_start", {"frame": frame[1:]}, "plays frames of"),
        ("play_start", {"frame": frame, "model": "tower"}, "tower is a generator model"),
        ("generate", {"model": "sokoban-world"}, "this needs a generator model"),
        ("play_step", {"session": session, "action": "jump"}, "unknown action 'jump'"),
    ):
        with pytest.raises(ServerError, match=words):
            client.call(method, **params)
    assert np.shape(client.call("play_step", session=session, action=0)["frame"]) == np.shape(frame)
