from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import Image

from tileloom.errors import FileError, RequestError
from tileloom.play.episodes import Episodes
from tileloom.play.script import read_level, write_frames
from tileloom.play.world import WorldModel
from tileloom_exporter import export_checkpoint
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.training import Schedule, train
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.eager import EagerNetwork, restore
from tileloom_models.world.evaluation import evaluate_world
from tileloom_models.world.task import task_for

PRETRAINED = Path(__file__).parents[2] / "models" / "pretrained" / "sokoban-world" / "checkpoint.safetensors"
# A lamp at one of three places, in a picture whose sides are no multiple of a patch.
LAMPS = np.full((3, 10, 21, 3), 40, np.uint8)
for place in range(3):
    LAMPS[place, 2:6, 8 * place + 1 : 8 * place + 5] = 250, 200, 0


@pytest.fixture(scope="module")
def lamp(tmp_path_factory):
    """A folder with episodes of pixel frames, a run on them, and its export."""
    folder, rng = tmp_path_factory.mktemp("lamp"), np.random.default_rng(0)
    plays = [(LAMPS[np.cumsum(moves) % 3], moves[1:] % 2) for moves in rng.integers(2, size=(60, 9))]
    Episodes.of(plays, ["stay", "move"]).save(folder / "lamp.npz")
    schedule = Schedule(steps=450, batch=16, device="cpu")
    config = WorldConfig(width=32, heads=2, feed_forward=32, layers=1, context=3)
    task = task_for([folder / "lamp.npz"], None, folder / "run", schedule, config=config)
    train(task, folder / "run", task.schedule)
    assert export_checkpoint(folder / "run", folder / "lamp.onnx") < 1e-4
    return folder


def assert_same_play(exported, checkpoint, first, temperature):
    network = restore(load_checkpoint(checkpoint))
    players = [WorldModel(exported.game, exported.network, way) for way in ("drafted", "cached", "plain")]
    players.append(WorldModel(network.game, EagerNetwork(network), "plain"))
    moves = np.random.default_rng(0).integers(len(exported.actions), size=network.config.context + 2)
    plays = np.array([[player.reset(first, 5, temperature), *map(player.step, moves)] for player in players], int)
    assert np.abs(plays - plays[-1]).max() <= (0 if exported.tileset else 1)
    assert (plays[0] != plays[0, 0]).any()


def test_pixel_frames_are_played_from_the_exported_files(lamp):
    world = WorldModel.load(lamp / "lamp.onnx", "cpu")
    assert world.tileset is None
    world.reset(LAMPS[0])
    frames = np.array([world.step(action) for action in ("move", "stay", "move", "move")])
    assert frames.dtype == np.uint8
    assert np.array_equal(frames > 120, LAMPS[[1, 1, 2, 0]] > 120)
    figures = evaluate_world(lamp / "lamp.onnx", [lamp / "lamp.npz"], "cpu")
    assert figures["exact_rollouts"] == 1
    assert figures["tokenizer_error_of_255"] < 3
    with pytest.raises(RequestError, match="frames of 21x10 RGB pixels, not 20x10"):
        world.reset(LAMPS[0, :, :20])


def test_the_tokenizer_keeps_no_more_codes_than_there_are_patches(lamp):
    assert WorldModel.load(lamp / "lamp.onnx", "cpu").game.vocabulary <= 6


def test_a_picture_starts_a_game_and_a_gif_records_it(lamp, tmp_path):
    game = WorldModel.load(lamp / "lamp.onnx", "cpu").game
    Image.fromarray(LAMPS[1]).convert("RGBA").save(tmp_path / "start.png")
    assert np.array_equal(read_level(str(tmp_path / "start.png"), game), LAMPS[1])
    write_frames(str(tmp_path / "play.gif"), list(LAMPS), game)
    with Image.open(tmp_path / "play.gif") as film:
        assert film.n_frames == 3
    with pytest.raises(RequestError, match="not 21x10"):
        read_level(str(tmp_path / "start.png"), replace(game, width=22))
    with pytest.raises(FileError, match="not a picture"):
        read_level(str(lamp / "lamp.onnx"), game)


@pytest.mark.parametrize("temperature", [0, 5])
def test_an_export_plays_like_pytorch_in_every_decoding(lamp, temperature):
    assert_same_play(WorldModel.load(lamp / "lamp.onnx", "cpu"), lamp / "run", LAMPS[0], temperature)


@pytest.mark.parametrize("temperature", [0, 3])
def test_the_bundled_model_plays_like_its_checkpoint_in_every_decoding(temperature):
    level = np.pad([[0, 2, 0], [2, 4, 2], [3, 2, 0]], ((3, 4), (3, 4)))
    assert_same_play(WorldModel.load("sokoban-world", "cpu"), PRETRAINED, level, temperature)


def test_the_bundled_model_has_the_manifest_of_its_checkpoint():
    model = WorldModel.load("sokoban-world", "cpu").network.model
    assert load_checkpoint(PRETRAINED).manifest.items() <= model.manifest.items()
    onnx.checker.check_model(model.path)
    assert model.path.stat().st_size < 2 * 2**20


def test_half_precision_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(RequestError, match="leave out --half"):
        export_checkpoint(PRETRAINED, tmp_path / "half.onnx", half=True)
    assert not list(tmp_path.iterdir())
