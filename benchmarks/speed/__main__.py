import json
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
import torch
from benchmarks.baseline import Baseline
from benchmarks.speed import data, interfaces, networks
from benchmarks.speed.timing import side_by_side

from benchmarks import world_speed
from tileloom import Generator
from tileloom.engine.devices import cores, onnxruntime
from tileloom.files import write_text


@click.command()
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu")
@click.option("--real", type=click.Path(exists=True, path_type=Path), help="Real floors, for quality against time.")
@click.option("--plot", type=Path, default="quality.png", show_default=True, help="Where that plot goes.")
@click.option("--compile/--no-compile", "compile_too", default=True, help="torch.compile takes minutes to start.")
@click.option("-o", "--output", help="Also write the figures to this JSON file.")
def main(device: str, real: Path | None, plot: Path, compile_too: bool, output: str | None) -> None:
    """Time Tileloom beside the baseline and PyTorch. Times are in milliseconds; run nothing else meanwhile."""
    generator, results = Generator.load("tower", device), {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = {
            "machine": lambda: _machine(device),
            "against the baseline": lambda: _against_baseline(generator),
            "interfaces": lambda: interfaces.through_interfaces(device, folder),
            "cold start": lambda: interfaces.cold_start(device),
            "scaling": lambda: interfaces.scaling(device, folder),
            "against PyTorch": lambda: networks.against_pytorch(device, folder, compile_too),
            "reading 256x256": lambda: data.reading(generator, folder),
            "training examples a second": lambda: data.training(generator, device, folder),
            "quality by steps": lambda: real and data.quality_by_steps(generator, real),
            "world model frame": lambda: {way: 1000 * s for way, s in world_speed.seconds_a_frame(repeats=1).items()},
        }
        for name, measure in parts.items():
            results[name] = json.loads(json.dumps(measure()), parse_float=lambda text: float(f"{float(text):.4g}"))
            click.echo(f"{name}: {json.dumps(results[name])}")
    if real:
        data.plot_quality(results["quality by steps"], plot)
    if output:
        write_text(output, json.dumps(results, indent=1) + "\n")


def _machine(device: str) -> dict[str, object]:
    return {
        "device": torch.cuda.get_device_name() if device == "cuda" else f"{cores()} {platform.machine()} cores",
        "load at the start": os.getloadavg()[0],
        "peak GFLOP/s": networks.peak_gflops(device),
        "versions": {"torch": version("torch"), "onnxruntime": onnxruntime.__version__},
    }


def _against_baseline(generator: Generator) -> dict[str, dict[str, float]]:
    """Milliseconds a map, and how many times faster that is than the baseline, which always runs on the CPU."""
    baseline, maps = Baseline(), {"baseline": 1}
    contenders = {"baseline": lambda _: baseline.draw()}
    for steps in (generator.profile.sampling.steps, 8):
        alone, batch = f"{steps} steps, alone", f"{steps} steps, batch of 64"
        maps |= {alone: 10, batch: 64}
        contenders[alone] = lambda seed, s=steps: [generator.generate(1, 10 * seed + i, steps=s) for i in range(10)]
        contenders[batch] = lambda seed, s=steps: generator.generate(64, seed, steps=s)
    each = {name: time / maps[name] for name, time in side_by_side(contenders, 5).items()}
    return {name: {"ms": time, "times faster": each["baseline"] / time} for name, time in each.items()}


main()
