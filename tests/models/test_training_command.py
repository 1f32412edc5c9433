"""`tileloom train`, as users run it."""

import errno
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch

from tileloom import Generator
from tileloom.cli.train import command
from tileloom.errors import FileError, ModelError, RequestError
from tileloom.formats import open_maps, write_maps
from tileloom.maps.tileset import Tile, TileSet
from tileloom_models.checkpoints import BEST, LAST, load_checkpoint
from tileloom_models.training import Schedule, Task, train

QUICK = ["--batch", "4", "--device", "cpu"]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}


def run(*arguments):
    command.main([*QUICK, *map(str, arguments)], standalone_mode=False)


def saved_history(folder):
    return load_checkpoint(folder / LAST).manifest["history"]


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    """A folder of Tiled maps."""
    folder = tmp_path_factory.mktemp("levels")
    tileset = TileSet((Tile("sky", "."), Tile("rock", "#"), Tile("coin", "$")))
    write_maps(folder / "level.tmx", np.random.default_rng(0).choice(3, (40, 6, 10), p=[0.7, 0.2, 0.1]), tileset)
    return folder


@pytest.fixture(scope="module")
def trained(levels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    run(levels, "-o", folder, "--steps", 2, "--window", 8)
    return folder


def test_a_folder_of_tiled_maps_becomes_a_model_that_redraws_them(levels, tmp_path):
    run(levels, "-o", tmp_path, "--steps", 6, "--batch", 32, "--window", 8, "--export", tmp_path / "model.onnx")
    assert {"tiles.toml", "tileloom-tiles.png", "loss.png", "samples.png"} <= {path.name for path in tmp_path.iterdir()}
    generator = Generator.load(tmp_path / "model.onnx", device="cpu")
    assert generator.profile.window == 8 and generator.tileset.flips == ()
    source = levels / "level-1.tmx"
    generator.generate(1, 0, source=source, region=(0, 0, 6, 6))[0].save(tmp_path / "new.tmx")
    old, new = (open_maps(path).maps[0].values for path in (source, tmp_path / "new.tmx"))
    assert (old[:, 6:] == new[:, 6:]).all() and (old != new).any()


def test_fine_tuning_starts_from_the_checkpoints_weights(levels, trained, tmp_path):
    run(levels / "level-1.tmx", "-o", tmp_path, "--init", trained, "--steps", 1, "--rate", 1e-9, "--seed", 5)
    before, after = load_checkpoint(trained), load_checkpoint(tmp_path)
    assert after.manifest["conditions"] == before.manifest["conditions"]
    weights = [name for name in before.tensors if name.endswith("weight")]
    assert weights and all(torch.allclose(before.tensors[name], after.tensors[name], atol=1e-5) for name in weights)


def test_an_edited_tile_set_is_used_and_never_overwritten(levels, tmp_path, capsys):
    run(levels, "-o", tmp_path, "--dry-run")
    edited = (tmp_path / "tiles.toml").read_text().replace("flips = []", 'flips = ["left-right"]')
    (tmp_path / "tiles.toml").write_text(edited)
    run(levels, "-o", tmp_path, "--dry-run")
    assert "flips    left-right" in capsys.readouterr().out
    assert (tmp_path / "tiles.toml").read_text() == edited and not (tmp_path / BEST).exists()


def test_mistakes_are_refused_before_training(levels, trained, tmp_path):
    with pytest.raises(FileError, match="no maps were found in"):
        run(tmp_path, "-o", tmp_path / "run")
    with pytest.raises(FileError, match="already holds a run"):
        run(levels, "-o", trained)
    with pytest.raises(FileError, match="no run to resume"):
        run(levels, "-o", tmp_path, "--resume")
    with pytest.raises(ModelError, match="other data or settings"):
        run(levels / "level-1.tmx", "-o", trained, "--resume")
    with pytest.raises(RequestError, match=r"ends in \.onnx"):
        run(levels, "-o", tmp_path, "--export", "level.tmx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["samples.png", "loss.png"])
def test_a_users_picture_in_the_folder_is_replaced_only_by_force(levels, tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(FileError, match=f"{name} already exists"):
        run(levels, "-o", tmp_path, "--steps", 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
    run(levels, "-o", tmp_path, "--steps", 1, "--force")
    assert (tmp_path / name).read_bytes().startswith(b"\x89PNG")


def test_a_dry_run_needs_no_pytorch(levels, trained, tmp_path):
    code = "import sys; sys.modules['torch'] = None; from tileloom.cli import main; main()"
    for extra in [], ["--init", trained]:
        arguments = [sys.executable, "-c", code, "train", levels, "-o", tmp_path, "--dry-run", *extra]
        done = subprocess.run(arguments, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0 and "40 from 40 files" in done.stdout, done.stderr


def test_a_killed_run_leaves_whole_checkpoints_and_resumes(levels, tmp_path):
    arguments = [sys.executable, "-m", "tileloom", "train", levels, "-o", tmp_path, "--steps", "32", *QUICK]
    with subprocess.Popen(arguments, env=ONE_THREAD, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not ((tmp_path / BEST).exists() and list(tmp_path.glob(".*.part"))):
            time.sleep(0.001)
        process.kill()  # as a rule, in the middle of writing a checkpoint
    before = saved_history(tmp_path)
    assert 0 < before["step"] < 32 and load_checkpoint(tmp_path).tensors
    run(levels, "-o", tmp_path, "--steps", before["step"] + 1, "--resume")
    after = saved_history(tmp_path)
    assert after["step"] == before["step"] + 1 and after["losses"][:-1] == before["losses"]


def test_two_processes_train_one_model_under_torchrun(levels, trained, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launcher = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={port}"]
    arguments = ["-m", "tileloom", "train", levels, "-o", tmp_path, "--steps", "2", "--window", "8", *QUICK]
    done = subprocess.run(
        [sys.executable, *launcher, *arguments], env=ONE_THREAD, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("trained 2 steps") == done.stdout.count("sizes") == 1
    # The leader has the same seed and batches as the run of one process, so the other one's gradients did this.
    alone, together = (
        load_checkpoint(folder / LAST).under("optimiser.0.")["exp_avg"] for folder in (trained, tmp_path)
    )
    assert not torch.allclose(alone, together, rtol=0.01, atol=0)


class Memorising(Task):
    """Training pulls one weight from 0 to 2, while validation wants it at 0.5."""

    fingerprint = "memorising"

    def __init__(self):
        self.network = torch.nn.Linear(1, 1, bias=False)
        torch.nn.init.zeros_(self.network.weight)

    def batch(self, size, rng):
        return {"target": np.float32([2])}

    def validation_batches(self):
        return [{"target": np.float32([0.5])}]

    def loss(self, network, batch):
        return 0.1 + (network.weight - batch["target"]).square().sum()

    def manifest(self, network):
        return {"kind": "test"}

    def preview(self, network, folder):
        (folder / "weight.txt").write_text(str(network.weight.item()))


def test_an_overfitting_run_stops_early_and_keeps_its_best_weights(tmp_path):
    history = train(Memorising(), tmp_path, Schedule(steps=160, rate=0.02, device="cpu"))
    assert history.overfitting and history.step < 120
    assert load_checkpoint(tmp_path).tensors["weight"].item() == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("failing_write", range(4))
def test_a_run_goes_on_after_a_full_disk_at_any_checkpoint(tmp_path, monkeypatch, failing_write):
    writes, write = iter(range(100)), Path.write_bytes

    def fill_the_disk(path, data):
        if next(writes) == failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    schedule = Schedule(steps=2, rate=0.02, device="cpu")
    with pytest.raises(FileError, match="No space left") as failure:
        train(Memorising(), tmp_path, schedule)
    history = train(Memorising(), tmp_path, schedule, resume="--resume" in str(failure.value))
    best = load_checkpoint(tmp_path).manifest["training"]
    assert (history.step, best["step"], best["validation_loss"]) == (2, 2, history.best)


def test_a_model_without_its_state_is_never_trained_over(tmp_path):
    train(Memorising(), tmp_path, Schedule(steps=1, device="cpu"))
    (tmp_path / LAST).unlink()
    for resume in False, True:
        with pytest.raises(FileError, match="give --init"):
            train(Memorising(), tmp_path, Schedule(steps=1, device="cpu"), resume, force=True)


def test_the_average_follows_the_last_twentieth_of_the_steps_across_a_resume(tmp_path):
    train(Memorising(), tmp_path, Schedule(steps=39, rate=0.02, device="cpu"))
    before = load_checkpoint(tmp_path / LAST).tensors
    train(Memorising(), tmp_path, Schedule(steps=40, rate=0.02, device="cpu"), resume=True)
    after = load_checkpoint(tmp_path / LAST).tensors
    assert after["average.weight"] != after["network.weight"]
    assert torch.allclose(after["average.weight"], (before["average.weight"] + after["network.weight"]) / 2)
