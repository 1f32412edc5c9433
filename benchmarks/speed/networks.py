"""The same weights, sampler and steps under onnxruntime, eager PyTorch and torch.compile."""

from pathlib import Path

import numpy as np
import torch
from benchmarks.speed.timing import side_by_side
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from tileloom import Generator
from tileloom_exporter import export_generator
from tileloom_exporter.generator import random_inputs
from tileloom_models.checkpoints import load_checkpoint
from tileloom_models.maskgit.config import PRESETS
from tileloom_models.maskgit.eager import EagerNetwork, restore
from tileloom_models.maskgit.network import MaskGIT

TOWER = Path(__file__).parents[2] / "models" / "pretrained" / "tower" / "checkpoint.safetensors"


def against_pytorch(device: str, folder: Path, compile_too: bool) -> dict[str, dict[str, float]]:
    """Milliseconds for one map, and the GFLOP of one pass. `reference` has random weights, so it runs without rules."""
    profile = Generator.load("tower", "cpu").profile
    reference = MaskGIT(PRESETS["reference"], profile).eval()
    export_generator(reference, profile, folder / "reference.onnx", inputs=("edges", "style", "budget"))
    table = {}
    for name, network, model, raw in (
        ("tower", restore(load_checkpoint(TOWER))[0], "tower", False),
        ("reference", reference, folder / "reference.onnx", True),
    ):
        with torch.no_grad(), sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
            network(random_inputs(profile, 1, 13, 13, torch.Generator()))
        ways = {"runtime": Generator.load(model, device), "eager": Generator(profile, EagerNetwork(network.to(device)))}
        if compile_too:
            ways["compiled"] = Generator(profile, EagerNetwork(torch.compile(network, dynamic=False)))
        calls = {way: lambda seed, g=g, raw=raw: g.generate(seed=seed, raw=raw) for way, g in ways.items()}
        table[name] = side_by_side(calls, 11) | {"GFLOP a pass": counter.get_total_flops() / 1e9}
    return table


def peak_gflops(device: str) -> float:
    """The best rate of a large 32-bit matrix product."""
    side = 2048 if device == "cpu" else 8192
    a, b = np.ones((side, side), np.float32), torch.ones(side, side, device=device)
    products = {"PyTorch": lambda _: (b @ b)[0, 0].item()} | ({"numpy": lambda _: a @ a} if device == "cpu" else {})
    return 2 * side**3 / min(side_by_side(products, 3).values()) / 1e6
