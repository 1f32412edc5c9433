"""The same requests through Python, stdio, HTTP and the command line."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks.speed.timing import peak_megabytes, python, side_by_side

from tileloom import Generator
from tileloom_plugins.python.client import HttpClient, StdioClient

HARD = {
    "symmetry": "left-right",
    "counts": {"entrance": 2, "door": 5, "monster": 18, "wall": 80},
    "conditions": {"outer-wall": "yes"},
    "entrance_distance": 10,
}
HARD_WORDS = "--symmetry left-right --outer-wall --entrance-distance 10 " + " ".join(
    f"--count {tile}={count}" for tile, count in HARD["counts"].items()
)


def requests(generator: Generator, folder: Path) -> dict[str, tuple[dict, list, int]]:
    """Each request's options, the same as words of a command, and how many rounds it gets."""
    [floor] = generator.generate(seed=0)
    floor.save(folder / "floor.txt")
    redraw = {"source": floor.tiles.tolist(), "region": [4, 4, 4, 4]}
    return {
        "one map": ({}, [], 41),
        "one map, 8 steps": ({"steps": 8}, ["--steps", 8], 41),
        "64 maps": ({"n": 64}, ["-n", 64], 3),
        "64 maps, 8 steps": ({"n": 64, "steps": 8}, ["-n", 64, "--steps", 8], 3),
        "4x4 redraw": (redraw, ["--from", folder / "floor.txt", "--region", "4,4,4,4"], 41),
        "hard rules": (HARD, HARD_WORDS.split(), 21),
        "rooms=high": ({"conditions": {"rooms": "high"}}, ["--set", "rooms=high"], 11),
        "64x64": ({"width": 64, "height": 64}, ["--size", "64x64"], 3),
    }


def through_interfaces(device: str, folder: Path) -> dict[str, dict[str, float]]:
    generator = Generator.load("tower", device)
    command = [sys.executable, "-m", "tileloom", "serve", "--port", "0", "--no-browser", "--device", device]
    table = {}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.findall(r"http\S+", server.stderr.readline())[0]
            with StdioClient("--device", device) as stdio, HttpClient(url) as http:
                ways = {
                    "Python": generator.generate,
                    "stdio": partial(stdio.call, "generate"),
                    "HTTP": partial(http.call, "generate"),
                }
                for name, (options, words, rounds) in requests(generator, folder).items():
                    calls = {way: partial(_seeded, call, options) for way, call in ways.items()}
                    draw = partial(python, "-m", "tileloom", "generate", "--device", device, *words, "--seed")
                    table[name] = side_by_side(calls, rounds) | side_by_side(
                        {"command": draw}, min(rounds // 2, 5), False
                    )
        finally:
            server.terminate()
    return table


def cold_start(device: str) -> dict[str, float]:
    words = ("-m", "tileloom", "generate", "--device", device)
    contenders = {
        "import onnxruntime": lambda _: python("-c", "import onnxruntime"),
        "tileloom generate": lambda _: python(*words),
    }
    return side_by_side(contenders, 21) | {"MB": peak_megabytes(*words)}


def scaling(device: str, folder: Path) -> dict[str, float]:
    """Ten times the maps, ten times the cells, and the memory of the largest jobs."""
    generator = Generator.load("tower", device)
    jobs = {"64 maps": {"n": 64}, "640 maps": {"n": 640}}
    jobs |= {f"{side}x{side}": {"width": side, "height": side} for side in (64, 202, 256)}
    generator.generate(8, 0)
    times = side_by_side({name: partial(_seeded, generator.generate, job) for name, job in jobs.items()}, 1, False)
    words = ("-m", "tileloom", "generate", "--device", device, "--steps", 2, "-o", folder / "out.txt")
    large = {"256x256 MB": ("--size", "256x256"), "100 maps MB": ("-n", 100), "2,000 maps MB": ("-n", 2000)}
    return times | {name: peak_megabytes(*words, *more) for name, more in large.items()}


def _seeded(call, options: dict, seed: int) -> None:
    call(seed=seed, **options)
