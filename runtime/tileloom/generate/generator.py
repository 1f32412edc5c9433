"""The generator that programs call. It opens the files that a request names, and runs the sampler on the network."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from tileloom.engine.batching import run_alone, run_together
from tileloom.engine.manifest import reading
from tileloom.engine.network import Network, OnnxNetwork
from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.generate.conditions import offered_levels
from tileloom.generate.job import Job
from tileloom.generate.pipeline import Pipeline
from tileloom.generate.profile import Profile
from tileloom.generate.request import MAX_SEED, Request
from tileloom.generate.result import Map
from tileloom.maps import MAX_SIDE, MIN_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import to_grid

P = ParamSpec("P")
R = TypeVar("R")


def takes_fields_of(
    request_type: Callable[P, Request],
) -> Callable[[Callable[["Generator", Request], R]], Callable[Concatenate["Generator", P], R]]:
    """Callers give the method a request's fields as its arguments, which their type checkers then know."""

    def decorate(method: Callable[["Generator", Request], R]) -> Callable[Concatenate["Generator", P], R]:
        def with_fields(self: "Generator", /, *values: P.args, **keywords: P.kwargs) -> R:
            return method(self, Request.of(*values, **keywords))

        with_fields.__doc__ = method.__doc__
        return with_fields

    return decorate


class Generator:
    """Draws maps with one model. Several threads may share it."""

    def __init__(self, profile: Profile, network: Network) -> None:
        self.profile, self.network = profile, network

    @classmethod
    def load(
        cls, model: PathLike = "tower", device: str = "auto", threads: int | None = None, cuda_graphs: bool = False
    ) -> "Generator":
        """`model` is a bundled name or the path of an exported model; `device` is auto, cpu or cuda.

        A palette beside the model, in NAME.palette.toml, is loaded with it.
        """
        network = OnnxNetwork(model, device, threads, cuda_graphs)
        with reading(network.model.path):
            generator = cls(Profile.from_manifest(network.model.manifest), network)
        beside = palette_path(network.model.path)
        return generator.with_palette(beside) if beside.is_file() else generator

    def with_palette(self, palette: PathLike | Sequence[PathLike], layer: str | None = None) -> "Generator":
        """`palette` is a tiles.toml, or else the maps or folders to learn one from."""
        from tileloom.formats.palettes.learning import load_palette

        paths = [palette] if isinstance(palette, str | os.PathLike) else palette
        return Generator(replace(self.profile, tileset=load_palette(paths, self.tileset, layer)), self.network)

    @property
    def tileset(self) -> TileSet:
        return self.profile.tileset

    @property
    def device(self) -> str:
        """The device really in use."""
        return self.network.device

    @takes_fields_of(Request)
    def generate(self, request: Request) -> list[Map]:
        """A list of maps. The arguments are the fields of `tileloom.Request`."""
        return list(self.draw(self.resolve(request)))

    @takes_fields_of(Request)
    def stream(self, request: Request) -> Iterator[Map]:
        """As `generate`, but each map comes as it is finished, in flat memory."""
        return self.draw(self.resolve(request))

    def resolve(self, request: Request) -> Job:
        """Read the maps that the request names, and raise its mistakes."""
        source, like, layer = request.source, request.like, request.layer
        if source is None and like is None:
            return Job(request, self.profile, self._style_of)
        if isinstance(source, str | os.PathLike) and not self.tileset.has_palette:
            from tileloom.formats.reading import maps_of_its_game

            if paths := maps_of_its_game(source):
                return self.with_palette(paths).resolve(request)
        source, like = self._read("the source", source, layer), self._read("like", like, layer)
        profile = replace(self.profile, tileset=source.tileset) if source else self.profile  # it may have a palette
        return Job(replace(request, source=source, like=like), profile, self._style_of)

    def draw(self, job: Job, on_pass: Callable[[], None] = lambda: None) -> Iterator[Map]:
        """The job's maps. Raising from `on_pass` stops even a huge one soon."""
        request = job.request
        seed = int.from_bytes(os.urandom(4), "little") if request.seed is None else request.seed
        wanted = range(request.start, request.start + request.n)
        if not request.chain:
            yield from self._run(job, seed, wanted, on_pass)
            return
        for number in range(wanted.stop):  # the floors before the wanted ones settle where those start
            [floor] = self._run(job, seed, range(number, number + 1), on_pass)
            if number in wanted:
                yield floor
            if number + 1 < wanted.stop:
                job = self.resolve(replace(request, arrival=floor.exit))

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

    def _run(self, job: Job, seed: int, numbers: range, on_pass: Callable[[], None]) -> Iterator[Map]:
        on_step = job.request.on_step
        drawings = (Pipeline(job, map_seed(seed, i), on_step and partial(on_step, i)).run() for i in numbers)
        if len(numbers) == 1 and job.is_whole:
            return (run_alone(drawing, self.network.forward_alone) for drawing in drawings)
        capacity = self.network.capacity
        per_lane = max(1, min(capacity.cells // job.region.size, len(numbers) // (capacity.workers + 1)))
        return run_together(drawings, self.network.forward, capacity, per_lane, on_pass)

    def _read(self, name: str, given: object, layer: str | None) -> Source | None:
        if isinstance(given, str | os.PathLike):
            from tileloom.formats import read_source

            given = read_source(given, self.tileset, layer)
        if isinstance(given, Map):
            source = Source.of(to_grid(name, given.tiles, self.tileset), self.tileset)
            editor_ids = source.editor_ids if given.editor_ids is None else given.editor_ids.copy()
            return replace(source, editor_ids=editor_ids, beneath=(given.source or source).beneath)
        if isinstance(given, Source):
            to_grid(name, given.tiles, self.tileset)  # checks its size
            if given.tileset.names != self.tileset.names:
                raise RequestError(f"{name} was read with another model's tiles; read it with this one's")
            return given
        return None if given is None else Source.of(to_grid(name, given, self.tileset), self.tileset)

    def _style_of(self, grid: Grid, needed: bool) -> Array | None:
        codes = self.network.encode_style(np.where(grid == UNDRAWN, len(self.tileset), grid)[None], needed)
        return None if codes is None else codes[0]


def palette_path(model: PathLike) -> Path:
    return Path(model).with_suffix(".palette.toml")


def map_seed(seed: int, number: int) -> int:
    """The first map has the call's seed, and the others a hash, so that neighbouring seeds share no maps."""
    if number == 0:
        return seed
    return int.from_bytes(hashlib.blake2b(f"{seed}/{number}".encode(), digest_size=8).digest(), "little") & MAX_SEED
