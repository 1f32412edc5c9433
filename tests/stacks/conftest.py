import pytest

from layered_game import Game


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "game")
