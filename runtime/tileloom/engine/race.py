"""Whether a GPU draws faster than the CPU, found by timing both.

They race in a process of their own, so that a driver which crashes, hangs or prints costs only the time limit.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from time import perf_counter

import numpy as np
from onnxruntime import InferenceSession

from tileloom.engine.devices import blank_feeds, device_of, may_have_gpu, open_session
from tileloom.engine.gpus import GPUS
from tileloom.maps import Array

TIME_LIMIT = 6  # seconds
SOFTWARE_ADAPTER = "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"
MAPS_ON_CPU, MAPS_ON_GPU, SIDE = 4, 64, 13  # of a pass
LEAD = 2  # a GPU must be this many times as fast as all the cores, to win back its start
TOLERANCE = 0.1  # of a logit: wide enough for 16-bit models


def faster_gpu(graph: bytes, threads: int) -> str | None:
    """The device that beats so many cores at this generator's graph, if there is one."""
    if not may_have_gpu() or getattr(sys, "frozen", False):  # a frozen program's `executable` is not Python
        return None
    command = [sys.executable, "-P", "-m", __name__, str(threads)]
    environment = os.environ | {SOFTWARE_ADAPTER: "0"}
    try:
        done = subprocess.run(
            command, input=graph, env=environment, capture_output=True, timeout=TIME_LIMIT, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return next((name for name in GPUS if name.encode() in done.stdout.splitlines()), None)


def winner(graph: bytes, threads: int) -> str:
    """A GPU that gives other logits than the CPU loses."""
    gpu, cpu = open_session(graph, "gpu", 1), open_session(graph, "cpu", 1)
    feeds = blank_feeds(cpu, {"batch": MAPS_ON_GPU, "height": SIDE, "width": SIDE})
    on_gpu, gpu_seconds = _timed(gpu, feeds)
    on_cpu, cpu_seconds = _timed(cpu, {name: rows[:MAPS_ON_CPU] for name, rows in feeds.items()})
    is_right = np.allclose(on_gpu[:MAPS_ON_CPU], on_cpu, rtol=0, atol=TOLERANCE)
    is_faster = LEAD * gpu_seconds / MAPS_ON_GPU < cpu_seconds / MAPS_ON_CPU / threads
    return device_of(gpu) if is_right and is_faster else "cpu"


def _timed(session: InferenceSession, feeds: Mapping[str, Array]) -> tuple[Array, float]:
    """The best of three passes, since the first one compiles."""
    seconds = []
    for _ in range(3):
        start = perf_counter()
        [logits] = session.run(None, feeds)
        seconds.append(perf_counter() - start)
    return logits, min(seconds)


if __name__ == "__main__":
    print(winner(sys.stdin.buffer.read(), int(sys.argv[1])))
