"""Real maps and frames, computed through WebGPU: on a software adapter if one is named, and else on the GPU."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import onnx
import pytest
import torch

import gpu_work
from layered_game import Game
from own_module import PROFILE, OwnModule
from tileloom.datasets.loading import load_dataset
from tileloom.engine.devices import may_have_gpu
from tileloom.engine.manifest import BUNDLED
from tileloom.engine.race import faster_gpu
from tileloom.generate.profile import Profile
from tileloom_exporter import export_checkpoint, export_generator
from tileloom_exporter.graphs import HALF_TOLERANCE, to_half
from tileloom_models.layered.config import LayeredConfig
from tileloom_models.layered.task import LayeredTask
from tileloom_models.training import Schedule, train

TOLERANCE = 1e-3


@pytest.fixture(scope="module")
def on_gpu():
    """Calls a function in a process that has the adapter, whose libraries must be named before it starts."""
    folder = os.environ.get("TILELOOM_SOFTWARE_GPU")
    if not folder and not may_have_gpu():
        pytest.skip("set TILELOOM_SOFTWARE_GPU; see docs/reference/platforms.md")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.MonkeyPatch.context() as patch:
            if folder:
                patch.setenv("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1")
                patch.setenv("VK_DRIVER_FILES", f"{folder}/share/vulkan/icd.d")
                patch.setenv("LD_LIBRARY_PATH", f"{folder}/lib")
            pool.submit(os.getpid).result()
        yield lambda function, *values, **keywords: pool.submit(function, *values, **keywords).result()


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("game"))
    for seed in range(4):
        game.save_random(f"map{seed}", seed)
    data = load_dataset([game.maps])
    profile = Profile(data.tileset, 8, 8, 8, examples=tuple(data.grids))
    task = LayeredTask(profile, LayeredConfig(width=16, feed_forward=32, layers=1, coarse_layers=1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LayeredTask, "preview", lambda *_: None)
        train(task, game.folder / "run", Schedule(steps=10, batch=2, rate=0.05, device="cpu"))
    export_checkpoint(game.folder / "run", game.folder / "game.onnx")
    return game.folder / "game.onnx"


def halved(model, path):
    onnx.save(to_half(onnx.load(model)), path)
    return path


@pytest.mark.parametrize("asked", [{"n": 1}, {"n": 7}, {"width": 24, "height": 9}], ids=["one", "batch", "windows"])
def test_a_generator_draws_the_maps_of_the_cpu(on_gpu, asked):
    same, difference = on_gpu(gpu_work.draw, "tower", "gpu", seed=0, steps=3, **asked)
    assert all(same) and difference < TOLERANCE


def test_a_layered_model_draws_the_maps_of_the_cpu(on_gpu, layered):
    same, difference = on_gpu(gpu_work.draw, layered, "webgpu", seed=0, steps=3)
    assert all(same) and difference < TOLERANCE


def test_half_precision_draws_maps(on_gpu, layered, tmp_path):
    for model in halved(BUNDLED / "tower.onnx", tmp_path / "half.onnx"), halved(layered, layered.with_stem("half")):
        same, difference = on_gpu(gpu_work.draw, model, "webgpu", seed=0, steps=3)
        assert len(same) == 1 and difference < HALF_TOLERANCE
        assert on_gpu(gpu_work.left_to_the_cpu, model, tmp_path / "placed.onnx") == []


def test_the_world_model_plays_the_frames_of_the_cpu(on_gpu):
    level = np.pad([[0, 2, 0], [2, 4, 2], [3, 2, 0]], ((3, 4), (3, 4)))
    same, difference = on_gpu(gpu_work.play, "sokoban-world", "webgpu", level, [0, 1, 2, 3])
    assert all(same) and difference < TOLERANCE


def test_no_computing_is_left_to_the_cpu(on_gpu, layered, tmp_path):
    for model in "tower", "sokoban", "sokoban-world", layered:
        assert on_gpu(gpu_work.left_to_the_cpu, model, tmp_path / "placed.onnx") == [], model


def test_remainders_of_either_sign_are_computed_on_the_gpu(on_gpu, tmp_path):
    class Periodic(OwnModule):
        def forward(self, inputs):
            places = inputs["origin"][:, 1, None] + torch.arange(inputs["tokens"].shape[2]) - 50
            return super().forward(inputs) + self.tiles(places % 3)[:, None]

    export_generator(Periodic(), PROFILE, tmp_path / "own.onnx", inputs=["origin"])
    same, difference = on_gpu(gpu_work.draw, tmp_path / "own.onnx", "webgpu", seed=0)
    assert all(same) and difference < TOLERANCE
    assert on_gpu(gpu_work.left_to_the_cpu, tmp_path / "own.onnx", tmp_path / "placed.onnx") == []


@pytest.mark.skipif(may_have_gpu(), reason="needs a machine without a GPU")
def test_auto_never_takes_a_software_adapter(on_gpu):
    assert on_gpu(may_have_gpu)
    assert on_gpu(faster_gpu, (BUNDLED / "tower.onnx").read_bytes(), 1) is None
