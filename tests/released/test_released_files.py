"""What an earlier release wrote opens whole, and can be worked on."""

import json
import shutil
import tomllib
from pathlib import Path

import numpy as np
import onnx
import pytest

from tileloom import Generator, WorldModel
from tileloom.errors import ModelError
from tileloom.formats import read_maps
from tileloom.formats.palettes.file import read_palette
from tileloom.formats.tiles_toml import read_tileset, write_tileset
from tileloom.play.episodes import read_episodes
from tileloom_exporter import export_checkpoint
from tileloom_models.checkpoints import LAST, load_checkpoint
from tileloom_models.maskgit.config import NetworkConfig
from tileloom_models.maskgit.eager import restore
from tileloom_models.maskgit.priors import fit_profile
from tileloom_models.maskgit.task import MapTask
from tileloom_models.training import Schedule, train
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.task import task_for

HERE = Path(__file__).parent
FILE_KEYS = ("format", "weights", "parts", "network", "training")  # of the file, not of the model's profile


def assert_holds(opened, stored, place="it"):
    """Every stored field is there with its value. Later releases may add fields."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert key in opened, f"{place} lost {key}"
            assert_holds(opened[key], value, f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(opened) == len(stored), place
        for index, value in enumerate(stored):
            assert_holds(opened[index], value, f"{place}[{index}]")
    else:
        assert opened == stored, place


def manifest_of(path):
    return json.loads(onnx.load(path).metadata_props[0].value)


def profile_in(manifest):
    return {key: value for key, value in manifest.items() if key not in FILE_KEYS}


def map_task(count=12):
    manifest = load_checkpoint(HERE / "run").manifest
    tileset, config = restore(load_checkpoint(HERE / "run"))[1].tileset, NetworkConfig(**manifest["network"])
    grids = read_maps(HERE / "maps.txt", tileset)[:count]
    return MapTask(grids, fit_profile(grids, tileset, config), config)


def test_a_generator_opens_whole_and_draws():
    generator = Generator.load(HERE / "meadow.onnx", device="cpu")
    stored = profile_in(manifest_of(HERE / "meadow.onnx"))
    assert all(stored["tileset"][key] for key in ("locks", "neighbours", "arrival"))
    assert_holds(generator.profile.to_manifest(), stored)

    [first] = generator.generate(seed=0)
    [alike] = generator.generate(seed=1, like=first)
    allowed = {tuple(pair) for pair in stored["tileset"]["neighbours"]["right"]}
    for tiles in first.tiles, alike.tiles:
        assert tiles.shape == (8, 8)
        assert set(zip(tiles[:, :-1].flat, tiles[:, 1:].flat, strict=True)) <= allowed


def test_a_checkpoint_opens_whole_and_exports(tmp_path):
    checkpoint = load_checkpoint(HERE / "run")
    assert_holds(restore(checkpoint)[1].to_manifest(), profile_in(checkpoint.manifest))
    export_checkpoint(HERE / "run", tmp_path / "new.onnx")
    assert_holds(manifest_of(tmp_path / "new.onnx"), profile_in(manifest_of(HERE / "meadow.onnx")))
    assert Generator.load(tmp_path / "new.onnx", device="cpu").generate(seed=0)[0].tiles.shape == (8, 8)


def test_a_run_resumes_with_its_own_maps_only(tmp_path):
    folder = shutil.copytree(HERE / "run", tmp_path / "run")
    before = load_checkpoint(folder / LAST)
    schedule = Schedule(steps=5, batch=4, device="cpu")
    with pytest.raises(ModelError, match="other data or settings"):
        train(map_task(count=3), folder, schedule, resume=True)

    train(map_task(), folder, schedule, resume=True)
    after = load_checkpoint(folder / LAST)
    assert after.manifest["history"]["losses"][:-1] == before.manifest["history"]["losses"]
    assert after.tensors.keys() == before.tensors.keys() and after.tensors["optimiser.0.step"] == 5
    assert (after.tensors["average.head.weight"] - before.tensors["average.head.weight"]).abs().max() < 0.005


@pytest.mark.parametrize("name", ["tiles.toml", "run/tiles.toml"])
def test_a_tile_set_opens_whole_and_is_written_back_whole(tmp_path, name):
    stored, tileset = tomllib.loads((HERE / name).read_text()), read_tileset(HERE / name)
    assert_holds(tileset.to_dict(), stored)
    write_tileset(tmp_path / "tiles.toml", tileset)
    assert_holds(tomllib.loads((tmp_path / "tiles.toml").read_text()), stored)


def test_a_palette_opens_whole(tower):
    stored = tomllib.loads((HERE / "palette.toml").read_text())
    assert_holds(read_palette(HERE / "palette.toml", tower.tileset).to_dict(), stored)


def test_episodes_open_whole():
    episodes = read_episodes([HERE / "episodes.npz"])
    with np.load(HERE / "episodes.npz") as stored:
        for name in "frames", "actions", "lengths", "action_names":
            assert np.array_equal(getattr(episodes, name), stored[name])


def test_a_world_model_opens_whole_and_plays_as_a_new_export_does(tmp_path):
    export_checkpoint(HERE / "world-run", tmp_path / "new.onnx")
    plays = []
    for path in HERE / "world.onnx", tmp_path / "new.onnx":
        world = WorldModel.load(path, "cpu")
        assert_holds(world.game.to_manifest(), profile_in(manifest_of(HERE / "world.onnx")))
        world.reset(np.eye(3, dtype=int), seed=0, temperature=1)
        plays.append([world.step(action) for action in ("left", "right", "right")])
    assert np.array_equal(*plays)


def test_a_world_models_run_resumes(tmp_path):
    folder = shutil.copytree(HERE / "world-run", tmp_path / "run")
    config = WorldConfig(**load_checkpoint(folder).manifest["network"])
    schedule = Schedule(steps=3, batch=4, device="cpu")
    task = task_for([HERE / "episodes.npz"], None, folder, schedule, resume=True, config=config)
    assert [step for step, _, _ in train(task, folder, schedule, resume=True).losses] == [1, 2, 3]
