import pytest

from formats.godot.made_up import make_project


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "game")
