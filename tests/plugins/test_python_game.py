from collections import deque

import pygame
import pytest

from serve.servers import http_server
from tileloom_plugins.python import climb
from tileloom_plugins.python.client import HttpClient, ServerError, StdioClient


@pytest.fixture(scope="module")
def client():
    with StdioClient("--device", "cpu") as opened:
        yield opened


@pytest.fixture(autouse=True)
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.init()
    yield
    pygame.quit()


def way_to_the_stairs(game):
    ways, waiting = {game.hero: []}, deque([game.hero])
    while game.stairs not in ways:
        x, y = here = waiting.popleft()
        for across, down in climb.MOVES.values():
            there = x + across, y + down
            if there not in ways and game.floor.get(there, "wall") != "wall":
                ways[there] = [*ways[here], (across, down)]
                waiting.append(there)
    return ways[game.stairs]


def test_the_stairs_lead_to_floor_after_floor(client):
    game = climb.Climb(client)
    with game.background:
        for number in range(1, 7):
            way, game.health = way_to_the_stairs(game), 1000
            assert game.number == number
            assert len(way) >= 10
            for move in way:
                game.move(*move)


def test_keys_move_the_hero_until_the_window_closes(client, monkeypatch):
    moves = []
    monkeypatch.setattr(climb.Climb, "move", lambda game, *move: moves.append(move))
    for key in pygame.K_LEFT, pygame.K_q, pygame.K_DOWN:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    x, y = climb.play(client).hero
    assert moves == [(-1, 0), (0, 1)]
    middle = x * climb.CELL + climb.CELL // 2, climb.BAR + y * climb.CELL + climb.CELL // 2
    assert pygame.display.get_surface().get_at(middle) == pygame.Color("white")


def test_a_missing_or_dead_server_is_a_clear_error(tmp_path):
    with pytest.raises(ServerError, match="cannot start"):
        StdioClient(python=str(tmp_path / "python"))
    with StdioClient() as client:
        client.process.kill()
        for _ in range(2):
            with pytest.raises(ServerError, match="the server ended"):
                client.call("hello")
    with http_server() as server, HttpClient(server.url) as client:
        client.call("hello")
        server.kill()
        server.wait()
        with pytest.raises(ServerError, match="no answer from"):
            client.call("hello")
