import importlib.metadata
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tileloom import Generator
from tileloom.engine.devices import may_have_gpu
from tileloom.engine.gpus import wheel_clash
from tileloom.engine.manifest import BUNDLED
from tileloom.engine.model import Model
from tileloom.errors import DeviceError


def has_cuda():
    try:
        return Model("tower", device="cuda").device == "cuda"
    except DeviceError:
        return False


needs_gpu = pytest.mark.skipif(not has_cuda(), reason="needs a real GPU that CUDA can use")
needs_no_gpu = pytest.mark.skipif(may_have_gpu(), reason="needs a machine without a GPU")
needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="the CUDA stand-in is compiled with nvcc")


@pytest.fixture
def stand_in():
    """Runs Python with onnxruntime's real CUDA provider over CUDA libraries that do nothing."""
    tool = os.environ.get("TILELOOM_CUDA_STAND_IN")
    if not tool:
        pytest.skip("set TILELOOM_CUDA_STAND_IN; see docs/development.md")
    return lambda *words: subprocess.run([sys.executable, tool, *map(str, words)], capture_output=True, text=True)


@needs_no_gpu
def test_auto_is_quiet_and_a_gpu_never_falls_back(cli):
    quiet = cli("generate", "--seed", 0)
    assert (quiet.stderr, quiet.stdout.count("\n")) == ("", 13)
    assert "cpu (CPUExecutionProvider)" in cli("info").stdout
    refused = cli("generate", "--device", "gpu")
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert all(words in refused.stderr for words in ("CUDA: ", "WebGPU: ", "--device cpu"))
    for device in "cuda", "webgpu":
        with pytest.raises(DeviceError, match="--device cpu"):
            Generator.load("tower", device)


def test_telemetry_is_off_before_onnxruntime_is_imported():
    code = """
import os, sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == "onnxruntime"
                 and print(os.environ.get("ORT_DISABLE_TELEMETRY")))
from tileloom import Generator
"""
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "1\n"


def test_clashing_wheels_are_spotted(monkeypatch):
    assert wheel_clash() is None
    both = {"onnxruntime": ["onnxruntime", "onnxruntime-gpu"]}
    monkeypatch.setattr(importlib.metadata, "packages_distributions", lambda: both)
    assert "pip uninstall -y onnxruntime onnxruntime-gpu" in wheel_clash()


@pytest.mark.parametrize("name", ["tower", "sokoban", "sokoban-world"])
@needs_nvcc
def test_cuda_leaves_no_node_to_the_cpu(stand_in, name):
    assert stand_in("--placement", BUNDLED / f"{name}.onnx").stdout.endswith(": none\n")


@needs_nvcc
def test_gpu_takes_cuda_and_draws_with_and_without_cuda_graphs(stand_in, own_model):
    code = f"""
from tileloom import Generator
for graphs in (False, True):
    generator = Generator.load({str(own_model)!r}, "gpu", cuda_graphs=graphs)
    maps = [m for width in range(5, 20) for m in generator.generate(1 + width % 5, width=width, steps=3)]
    print(generator.device, len(maps))
print(len(generator.network.model._replays.replays))
"""
    done = stand_in(sys.executable, "-c", code)
    assert done.stdout == "cuda 45\ncuda 45\n12\n", done.stderr


@needs_nvcc
def test_cuda_without_cudnn_is_refused_at_load(stand_in):
    refused = stand_in(sys.executable, "-m", "tileloom", "info", "--device", "cuda").stderr
    assert refused.count("\n") == 1 and "cuDNN" in refused and "`cuda` extra" in refused


@needs_gpu
@pytest.mark.parametrize("cuda_graphs", [False, True])
def test_a_real_gpu_gives_the_logits_of_the_cpu(cuda_graphs):
    cpu, gpu = Model("tower", device="cpu"), Model("tower", device="cuda", cuda_graphs=cuda_graphs)
    rng = np.random.default_rng(0)
    for batch, height, width in [(1, 13, 13), (8, 9, 21)] * 3:  # again, so that buffers and graphs are reused
        sizes = {"batch": batch, "height": height, "width": width}
        feeds = {name: rng.integers(2, size=[sizes.get(n, n) for n in shape]) for name, shape in cpu.inputs.items()}
        feeds |= {name: feeds[name].astype(np.float32) for name in ("edges", "budget")}
        np.testing.assert_allclose(gpu.run(feeds)[0], cpu.run(feeds)[0], atol=1e-3)


@needs_gpu
def test_a_real_gpu_draws_maps_that_keep_the_rules():
    maps = Generator.load("tower", "cuda").generate(100, seed=0, counts={"entrance": 2})
    assert all(m.measurements["connected"] and m.measurements["counts"]["entrance"] == 2 for m in maps)
