"""When `auto` moves work to a GPU. Here the GPU is a session on the CPU under another name."""

import subprocess
import sys
import time

import numpy as np
import pytest

from tileloom import Generator, WorldModel
from tileloom.engine import model, network, race
from tileloom.engine.devices import open_session
from tileloom.errors import DeviceError


class FakeGpu:
    def __init__(self, graph):
        self.session, self.passes, self.fault = open_session(graph, "cpu", 1), 0, None

    def get_providers(self):
        return ["WebGpuExecutionProvider"]

    def run(self, outputs, feeds):
        self.passes += 1
        if self.fault:
            raise RuntimeError(self.fault)
        return self.session.run(outputs, feeds)

    def __getattr__(self, name):
        return getattr(self.session, name)


@pytest.fixture
def gpu(monkeypatch, tower):
    """It wins every race, and a batch of 4 maps counts as long."""
    fake = FakeGpu(tower.network.model.graph)
    monkeypatch.setattr(race, "faster_gpu", lambda graph, threads: "webgpu")
    monkeypatch.setattr(network, "LONG_WORK", 4 * 13 * 13 * 2)
    monkeypatch.setattr(
        model, "open_session", lambda graph, device, threads: fake if "gpu" in device else open_session(graph, "cpu", 1)
    )
    return fake


def tiles(generator, n):
    return [one.tiles for one in generator.generate(n, seed=0, steps=2)]


def test_only_long_work_moves_and_only_with_auto(gpu, tower):
    auto = Generator.load("tower", threads=1)
    tiles(auto, 3)
    on_cpu = tiles(Generator.load("tower", "cpu", threads=1), 4)
    assert gpu.passes == 0 and WorldModel.load().device == "cpu"
    assert np.array_equal(tiles(auto, 4), on_cpu)
    passes = gpu.passes
    tiles(auto, 1)
    assert gpu.passes == passes > 0


def test_if_the_gpu_fails_auto_finishes_on_the_cpu_and_gpu_says_so(gpu, tower):
    gpu.fault = "the device\nwas lost"
    assert np.array_equal(tiles(Generator.load("tower", threads=1), 4), tiles(tower, 4)) and gpu.passes
    with pytest.raises(DeviceError, match=r"the GPU failed \(the device was lost\); use --device cpu"):
        tiles(Generator.load("tower", "gpu"), 4)


@pytest.mark.parametrize(
    ("seconds", "error", "expected"), [(0, 0, "webgpu"), (10, 0, "cpu"), (0, 1, "cpu"), (0, np.nan, "cpu")]
)
def test_a_gpu_must_be_both_faster_and_right(monkeypatch, tower, seconds, error, expected):
    graph, timed = tower.network.model.graph, race._timed

    def timed_as_told(session, feeds):
        logits, taken = timed(session, feeds)
        return (logits + error, seconds) if isinstance(session, FakeGpu) else (logits, taken)

    monkeypatch.setattr(race, "MAPS_ON_GPU", race.MAPS_ON_CPU)
    monkeypatch.setattr(race, "_timed", timed_as_told)
    monkeypatch.setattr(race, "open_session", lambda graph, device, threads: _session(graph, device))
    assert race.winner(graph, 2) == expected


def _session(graph, device):
    return FakeGpu(graph) if device == "gpu" else open_session(graph, device, 1)


@pytest.mark.parametrize(
    ("driver", "expected"),
    [
        ("print('noise'); print('cuda')", "cuda"),
        ("print('cuda', flush=True); import os; os._exit(3)", None),
        ("import time; time.sleep(60)", None),
    ],
    ids=["prints", "crashes", "hangs"],
)
def test_a_bad_driver_does_no_harm(monkeypatch, capfd, driver, expected):
    run = subprocess.run
    monkeypatch.setattr(race, "may_have_gpu", lambda: True)
    monkeypatch.setattr(race, "TIME_LIMIT", 2)
    monkeypatch.setattr(subprocess, "run", lambda _, **options: run([sys.executable, "-Ic", driver], **options))
    start = time.monotonic()
    assert race.faster_gpu(b"graph", 1) == expected
    assert time.monotonic() - start < 30 and capfd.readouterr() == ("", "")
