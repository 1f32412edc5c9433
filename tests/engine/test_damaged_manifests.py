"""Whatever a manifest's field is changed to, the file works or gives one of Tileloom's own errors."""

import copy
import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
import pytest
from safetensors.torch import save_file

from tileloom import Generator, TileloomError, WorldModel
from tileloom.errors import ModelError
from tileloom_models.checkpoints import LAST, load_checkpoint
from tileloom_models.maskgit import eager as maskgit
from tileloom_models.training import Schedule, train
from tileloom_models.world import eager as world
from tileloom_models.world.config import WorldConfig
from tileloom_models.world.task import task_for

RELEASED = Path(__file__).parents[1] / "released"
WRONG = (None, "13", -1, 0, 3, 10**9, 10**400, 0.5, float("nan"), [], [7], {"a": 1})


def damaged(manifest, *parents):
    """Copies of `manifest` with one wrong field each, among those under `parents`."""
    fields = manifest
    for parent in parents:
        fields = fields[parent]
    for key, right in list(fields.items()):
        for wrong in WRONG:
            fields[key] = wrong
            yield copy.deepcopy(manifest)
        fields[key] = right


def damaged_models(path):
    model = onnx.load(path)
    for manifest in damaged(json.loads(model.metadata_props[0].value)):
        onnx.helper.set_model_props(model, {"tileloom": json.dumps(manifest)})
        onnx.save(model, path)
        yield path


def test_a_world_model_plays_or_is_refused(tmp_path):
    refused = 0
    for path in damaged_models(shutil.copy(RELEASED / "world.onnx", tmp_path)):
        try:
            model = WorldModel.load(path, "cpu")
        except ModelError:
            refused += 1
            continue
        with suppress(TileloomError):
            model.reset(np.eye(3, dtype=int), temperature=1)
            assert model.step(0).shape == (3, 3)
    assert refused > 50


def test_a_part_is_used_or_refused(tmp_path):
    model, refused = shutil.copy(RELEASED / "meadow.onnx", tmp_path), 0
    [first] = Generator.load(model, "cpu").generate(seed=0)
    for _ in damaged_models(shutil.copy(RELEASED / "meadow.style.onnx", tmp_path)):
        try:
            Generator.load(model, "cpu").generate(seed=0, like=first)
        except ModelError:
            refused += 1
    assert refused >= 2 * len(WRONG)


@pytest.mark.parametrize(("run", "restore"), [("run", maskgit.restore), ("world-run", world.restore)])
def test_a_network_is_built_only_at_the_size_of_its_weights(tmp_path, run, restore):
    checkpoint, path = load_checkpoint(RELEASED / run), tmp_path / "bad.safetensors"
    right = dict(checkpoint.manifest["network"])
    for manifest in damaged(checkpoint.manifest, "network"):
        save_file(checkpoint.tensors, path, {"tileloom": json.dumps(manifest)})
        changed = {key for key, value in manifest["network"].items() if value != right[key]}
        if changed - {"dropout", "attention_every"}:
            with pytest.raises(ModelError):
                restore(load_checkpoint(path))


def test_a_damaged_history_is_refused(tmp_path):
    folder = shutil.copytree(RELEASED / "world-run", tmp_path / "run")
    last, schedule = load_checkpoint(folder / LAST), Schedule(steps=3, batch=4, device="cpu")
    config = WorldConfig(**load_checkpoint(folder).manifest["network"])
    task = task_for([RELEASED / "episodes.npz"], None, folder, schedule, resume=True, config=config)
    for wrong in {"step": "2"}, {"step": -1}, {"seconds": None}, {"losses": []}, {"losses": [[1, "a"]]}:
        manifest = last.manifest | {"history": last.manifest["history"] | wrong}
        save_file(last.tensors, folder / LAST, {"tileloom": json.dumps(manifest)})
        with pytest.raises(ModelError, match="damaged"):
            train(task, folder, schedule, resume=True)
