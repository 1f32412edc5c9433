import click
import numpy as np
import pytest

from tileloom.cli.terminal import to_ansi, watcher
from tileloom.datasets.loading import load_dataset


@pytest.fixture
def tileset(game):
    return load_dataset([game.save_random("map", 0)]).tileset


@pytest.mark.parametrize(("side", "columns", "lines"), [(40, 80, 40), (41, 41, 21), (80, 80, 40), (200, 67, 34)])
def test_a_map_fits_the_width_and_keeps_its_shape(tileset, side, columns, lines):
    grid = np.arange(side * side).reshape(side, side) % len(tileset)
    shown = to_ansi(grid, tileset, columns=80)
    assert [len(line) for line in click.unstyle(shown).splitlines()] == [columns] * lines
    assert not any(letter.isalnum() for letter in click.unstyle(shown))
    assert "8;2;{};{};{}m".format(*tileset.tiles[0].look.rgb) in shown


def test_watching_a_redraw_survives_stacks_that_only_its_source_has(tileset, capsys):
    watcher(tileset, 0)(0, np.array([[0, len(tileset)]]))
    assert capsys.readouterr().err == "a?\n\n"
