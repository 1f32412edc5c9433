"""The generator that programs call."""

import hashlib
import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from tileloom.engine.manifest import reading
from tileloom.files import PathLike
from tileloom.generate.batching import run_alone, run_together
from tileloom.generate.job import Job
from tileloom.generate.network import Network, OnnxNetwork
from tileloom.generate.profile import Profile
from tileloom.generate.request import MIN_SIDE, check_number
from tileloom.generate.result import Map
from tileloom.generate.rules import offered_levels
from tileloom.maps import MAX_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.tileset import TileSet

MAX_SEED = 2**53 - 1  # JSON and GDScript hold it exactly
MAX_MAPS = 10**9
OnStep = Callable[[int, Grid], None]


class Generator:
    """Draws maps with one model. Several threads may share it."""

    def __init__(self, profile: Profile, network: Network) -> None:
        self.profile, self.network = profile, network

    @classmethod
    def load(
        cls, model: PathLike = "tower", device: str = "auto", threads: int | None = None, cuda_graphs: bool = False
    ) -> "Generator":
        """`model` is a bundled name or the path of an exported model; `device` is auto, cpu or cuda."""
        network = OnnxNetwork(model, device, threads, cuda_graphs)
        with reading(network.model.path):
            return cls(Profile.from_manifest(network.model.manifest), network)

    @property
    def tileset(self) -> TileSet:
        return self.profile.tileset

    @property
    def device(self) -> str:
        """The device really in use."""
        return self.network.device

    def generate(self, n: int = 1, seed: int | None = None, **options: Any) -> list[Map]:
        """`n` maps. The options are those of `stream`, and the fields of `tileloom.generate.request.Request`."""
        return list(self.stream(n, seed, **options))

    def stream(
        self, n: int = 1, seed: int | None = None, *, start: int = 0, on_step: OnStep | None = None, **options: Any
    ) -> Iterator[Map]:
        """The maps numbered `start` to `start + n - 1` of this seed, each as it is finished, in flat memory.

        `on_step(number, tiles)` sees each step of each map, with -1 in undrawn cells. Raising from it cancels.
        """
        seed = int.from_bytes(os.urandom(4), "little") if seed is None else seed
        check_number("n", n, 1, MAX_MAPS)
        check_number("seed", seed, 0, MAX_SEED)
        check_number("start", start, 0, MAX_MAPS)
        job = Job(options, self.profile, self._style_of)
        drawings = (job.draw(map_seed(seed, i), on_step and partial(on_step, i)) for i in range(start, start + n))
        if n == 1 and job.whole:
            return (run_alone(drawing, self.network.forward_alone) for drawing in drawings)
        capacity = self.network.capacity
        per_lane = max(1, min(capacity.cells // job.kept.size, n // (capacity.workers + 1)))
        return run_together(drawings, self.network.forward, capacity, per_lane)

    def describe(self) -> dict[str, Any]:
        """What a caller can ask of this model, as plain JSON values."""
        profile = self.profile
        return {
            "device": self.device,
            "tileset": self.tileset.to_dict(),
            "conditions": offered_levels(profile),
            "size": {"width": profile.width, "height": profile.height, "least": MIN_SIDE, "most": MAX_SIDE},
            "defaults": {
                "connected": profile.connected,
                "counts": {name: list(bounds) for name, bounds in profile.counts.items()},
                "steps": profile.sampling.steps,
                "temperature": profile.sampling.temperature,
                "guidance": profile.sampling.guidance,
            },
        }

    def _style_of(self, grid: Grid, needed: bool) -> Array | None:
        codes = self.network.encode_style(np.where(grid == UNDRAWN, len(self.tileset), grid)[None], needed)
        return None if codes is None else codes[0]


def map_seed(seed: int, number: int) -> int:
    """The first map has the call's seed, and the others a hash, so that neighbouring seeds share no maps."""
    if number == 0:
        return int(seed)
    return int.from_bytes(hashlib.blake2b(f"{seed}/{number}".encode(), digest_size=8).digest(), "little") & MAX_SEED
