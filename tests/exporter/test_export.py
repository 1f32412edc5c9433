import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import onnx
import pytest
import torch

from own_module import PROFILE, OwnModule
from tileloom import Generator
from tileloom.engine.manifest import BUNDLED
from tileloom.errors import ModelError, RequestError
from tileloom_exporter import export_checkpoint, export_generator
from tileloom_exporter.generator import random_inputs
from tileloom_exporter.graphs import compare
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.maskgit.eager import EagerNetwork, restore

PRETRAINED = Path(__file__).parents[2] / "models" / "pretrained"


def test_train_export_and_generate_where_torch_cannot_be_imported(cli, tmp_path):
    assert cli("generate", "-n", 12, "--steps", 4, "-o", "maps/a.txt").returncode == 0
    assert cli("generate", "-n", 6, "--steps", 4, "--size", "9x16", "-o", "maps/b.txt").returncode == 0
    tiles = PRETRAINED / "tower" / "tiles.toml"
    for command in (
        ("train", "maps", "--tiles", tiles, "-o", "run", "--steps", 3, "--batch", 4),
        ("export", "run", "-o", "mine.onnx"),
    ):
        done = cli(*command)
        assert done.returncode == 0, done.stderr
    code = """
import sys
sys.modules["torch"] = sys.modules["onnx"] = None
from tileloom import Generator
generator = Generator.load("mine.onnx", "cpu")
[first] = generator.generate(seed=0)
[second] = generator.generate(seed=0, like=first, width=21, height=7)
print(second.tiles.shape, second.measurements["connected"], {"PIL", "click", "scipy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "(7, 21) True set()\n"
    assert str(PRETRAINED.parent).encode() not in (tmp_path / "mine.onnx").read_bytes()


@pytest.mark.parametrize("name", ["tower", "sokoban"])
def test_a_bundled_model_matches_its_checkpoint(name):
    network, profile = restore(load_checkpoint(PRETRAINED / name / "checkpoint.safetensors"))
    random = torch.Generator().manual_seed(1)
    cases = [random_inputs(profile, *shape, random) for shape in [(1, 13, 13), (3, 10, 10), (8, 6, 17)]]
    assert compare(onnx.load(BUNDLED / f"{name}.onnx"), network, cases) < 1e-4

    bundled = Generator.load(name, "cpu")
    assert bundled.profile.to_manifest() == replace(profile, sampling=bundled.profile.sampling).to_manifest()
    tokens = cases[-1]["tokens"].numpy()
    assert (bundled.network.encode_style(tokens, True) == EagerNetwork(network).encode_style(tokens)).all()
    assert (BUNDLED / f"{name}.onnx").stat().st_size < 5e6


def test_a_half_export_is_smaller_and_still_draws(tmp_path):
    assert 1e-4 < export_checkpoint(PRETRAINED / "tower" / "checkpoint.safetensors", tmp_path / "half.onnx", True) < 0.1
    assert (tmp_path / "half.onnx").stat().st_size < 0.7 * (BUNDLED / "tower.onnx").stat().st_size
    assert Generator.load(tmp_path / "half.onnx", "cpu").generate(seed=0)[0].measurements["connected"]


def test_a_users_own_module_gets_conditions_and_rules(own_model):
    generator = Generator.load(own_model, "cpu")
    few, many = (generator.generate(seed=0, raw=True, conditions={"coin": level})[0] for level in ("few", "many"))
    assert few.measurements["counts"]["coin"] < 10 < 30 < many.measurements["counts"]["coin"]
    [ruled] = generator.generate(seed=0, width=40, height=7, symmetry="left-right", counts={"rock": 60})
    assert ruled.measurements["connected"] and ruled.measurements["counts"]["rock"] == 60


def test_a_module_of_fixed_size_draws_larger_maps_in_windows(tmp_path):
    class Fixed(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.places = torch.nn.Parameter(torch.zeros(6, 8, 3))

        def forward(self, inputs):
            return self.places + (inputs["tokens"] == 3)[..., None]

    export_generator(Fixed(), replace(PROFILE, conditions=(), fixed_size=True), tmp_path / "fixed.onnx")
    generator = Generator.load(tmp_path / "fixed.onnx", "cpu")
    assert generator.generate(seed=0, width=19, height=11)[0].measurements["connected"]
    with pytest.raises(RequestError, match="8x6 or more"):
        generator.generate(width=5)


def test_a_graph_that_differs_from_pytorch_leaves_no_file(tmp_path):
    class Drifting(OwnModule):
        def forward(self, inputs):
            return super().forward(inputs) + (0.001 if torch.compiler.is_exporting() else 0)

    (tmp_path / "mine.onnx").write_text("earlier")
    with pytest.raises(ModelError, match="differs from PyTorch"):
        export_generator(Drifting(), PROFILE, tmp_path / "mine.onnx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_checkpoint_that_is_cut_short_or_a_pickle_is_refused(tmp_path):
    (tmp_path / "cut").write_bytes((PRETRAINED / "tower" / "checkpoint.safetensors").read_bytes()[:-100])
    torch.save({"weight": torch.zeros(3)}, tmp_path / "pickle")
    for name in ("cut", "pickle"):
        with pytest.raises(ModelError, match="not a whole safetensors checkpoint"):
            export_checkpoint(tmp_path / name, tmp_path / "out.onnx")
