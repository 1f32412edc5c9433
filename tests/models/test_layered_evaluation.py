"""`tileloom evaluate` on maps of stacks."""

import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from layered_game import Game
from tileloom import Generator
from tileloom.cli import tileloom
from tileloom.datasets.loading import load_dataset
from tileloom.formats import read_source
from tileloom_models.evaluation.layered import evaluate_layered
from tileloom_models.evaluation.stack_figures import Yardstick

ALL_DIFFERENT = np.arange(400).reshape(20, 20)


@pytest.fixture
def game(tmp_path):
    """With four maps to learn from, and `other.tmx` and `real.tmx` beside their folder's."""
    game = Game(tmp_path)
    for seed in range(4):
        game.save_random(f"map{seed}", seed)
    (tmp_path / "held").mkdir()
    for seed, name in enumerate(["real", "other"], 10):
        game.save_random(name, seed).rename(tmp_path / "held" / f"{name}.tmx")
    return game


def run(*arguments):
    return CliRunner().invoke(tileloom, ["evaluate", *map(str, arguments)])


def test_one_strange_cell_spoils_just_the_patches_that_hold_it():
    changed = ALL_DIFFERENT.copy()
    changed[10, 10] = 30_000
    yardstick = Yardstick([ALL_DIFFERENT])
    assert yardstick.seams([changed]) == pytest.approx(2 / 380)
    assert yardstick.familiar([changed]) == pytest.approx(1 - 16 / 17**2)
    assert yardstick.copied([changed]) == pytest.approx(1 - 100 / 11**2)
    assert yardstick.variety([changed]) == 1


def test_bare_ground_is_neither_familiar_nor_a_copy_and_has_little_variety():
    bare = np.zeros((20, 20), int)
    yardstick = Yardstick([bare, ALL_DIFFERENT])
    assert (yardstick.seams([bare]), yardstick.familiar([bare]), yardstick.copied([bare])) == (0, 0, 0)
    assert yardstick.variety([bare]) == pytest.approx(1 / ((1 + 256) / 2))


def test_training_maps_smaller_than_a_patch_have_no_copies():
    assert Yardstick([ALL_DIFFERENT[:5, :5]]).copied([ALL_DIFFERENT]) == 0


def test_real_maps_may_have_stacks_that_the_model_lacks(game):
    sheet = game.folder / "sheet.png"
    for _ in range(2):  # the second takes the place of the first
        result = run(game.folder / "held", "--learn", game.maps, "-n", 3, "--json", "-o", sheet)
        assert result.exit_code == 0, result.output
    scores = json.loads(result.stdout)["scores"]
    assert list(scores) == ["drawn", "real"]
    assert scores["drawn"]["maps"] == 3 and scores["drawn"]["unknown_stacks"] == 0
    assert scores["real"]["unknown_stacks"] > 0 and scores["real"]["seams"] > scores["drawn"]["seams"]
    assert len(Image.open(sheet).getcolors(10**6)) > 300  # the art is noise


def test_training_maps_given_as_real_ones_are_pointed_out(game):
    table = run(game.maps, "--learn", game.maps, "-n", 1).stdout
    assert "4 of the real maps are training maps too" in table and "seams" in table and "AUC" not in table


def test_the_stacks_of_a_redrawn_file_are_not_taken_for_those_of_the_real_maps(game):
    generator, other = Generator.learn(game.maps), game.folder / "held/other.tmx"
    real = load_dataset([game.folder / "held/real.tmx"], generator.tileset)
    evaluation = evaluate_layered(generator, real.tileset, real.grids, n=1, source=other, region=(0, 0, 2, 2))
    [drawn], alone = evaluation.samples["drawn"], read_source(other, generator.tileset)
    assert (np.array(evaluation.tileset.names)[drawn] == np.array(alone.tileset.names)[alone.tiles])[2:].all()
    assert len(evaluation.tileset) > len(real.tileset)


def test_the_maps_to_learn_from_are_never_written_over(game):
    (game.maps / "notes.txt").write_text("mine")
    result = run(game.folder / "held", "--learn", game.maps, "-n", 1, "-o", game.maps / "notes.txt")
    assert result.exit_code != 0 and (game.maps / "notes.txt").read_text() == "mine"
