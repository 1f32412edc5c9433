"""The generator that programs call. It opens the files that a request names, and runs the sampler on the network."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np

from tileloom.engine.batching import run_alone, run_together
from tileloom.engine.manifest import reading
from tileloom.engine.network import Network, OnnxNetwork
from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.generate.conditions import offered_levels
from tileloom.generate.examples.library import Library
from tileloom.generate.job import Job
from tileloom.generate.pipeline import Pipeline
from tileloom.generate.priors import usual_profile
from tileloom.generate.profile import Profile, Sampling, Summaries
from tileloom.generate.request import MAX_SEED, Request
from tileloom.generate.result import Map
from tileloom.maps import MAX_SIDE, MIN_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import to_grid

if TYPE_CHECKING:
    from tileloom.datasets.loading import DataSet

COUNTED_SAMPLING = Sampling(steps=12, temperature=0.8)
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
        """`model` is a bundled name or the path of an exported model; `device` is auto, cpu, gpu, cuda or webgpu.

        A palette beside the model, in NAME.palette.toml, is loaded with it.
        """
        network = OnnxNetwork(model, device, threads, cuda_graphs)
        with reading(network.model.path):
            generator = cls(Profile.from_manifest(network.model.manifest), network)
        beside = palette_path(network.model.path)
        return generator.with_palette(beside) if beside.is_file() else generator

    @classmethod
    def learn(cls, maps: PathLike | Sequence[PathLike], layer: str | Sequence[str] | None = None) -> "Generator":
        """A generator that draws like these maps or folders, with no training. `layer` narrows it to some layers."""
        from tileloom.datasets.loading import load_dataset

        return cls.of_maps(load_dataset([maps] if isinstance(maps, str | os.PathLike) else maps, layer=layer))

    @classmethod
    def of_maps(cls, data: "DataSet") -> "Generator":
        """As `learn`, from maps that have been loaded."""
        from tileloom.engine.counted import Counted

        profile = replace(
            usual_profile(data.grids, data.tileset), examples=tuple(data.grids), sampling=COUNTED_SAMPLING
        )
        if not data.tileset.stacks:  # for the counts that are always equal
            summaries = Summaries.of(data.grids, np.zeros((len(data.grids), 0), np.int64), profile)
            profile = replace(profile, summaries=summaries)
        return cls(profile, Counted())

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
        """The device really in use. With `auto` it is the CPU, though a long job may move to a GPU."""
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
        if isinstance(request.movement, str | os.PathLike):
            from tileloom.formats.movement_file import read_movement

            request = replace(request, movement=read_movement(request.movement))
        if isinstance(request.source, Map) and request.movement is None:  # so that its ways are kept
            request = replace(request, movement=request.source.request.movement)
        source, like, layer = request.source, request.like, request.layer
        if source is None and like is None:
            return self._job(request, self.profile)
        if isinstance(source, str | os.PathLike) and not self.tileset.has_palette:
            from tileloom.formats.reading import maps_of_its_game

            if paths := maps_of_its_game(source):
                return self.with_palette(paths).resolve(request)
        # Each may bring stacks that the model lacks, and a source its game's palette.
        like = _read("like", like, self.tileset, layer)
        source = _read("the source", source, like.tileset if like else self.tileset, layer)
        tileset = (source or like or self).tileset
        if like and not source and tileset.stacks:
            from tileloom.formats.stacks.file import LayeredFile

            tileset = like.file.for_maps_like_it(tileset) if isinstance(like.file, LayeredFile) else tileset
        profile = replace(self.profile, tileset=tileset)
        return self._job(replace(request, source=source, like=like), profile)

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
        from tileloom.maps.described_stacks import described

        profile = self.profile
        return {
            "device": self.device,
            **described(self.tileset),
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
        if job.profile.examples or (len(numbers) == 1 and job.is_whole):
            return (run_alone(drawing, self.network.forward_alone) for drawing in drawings)
        network = self.network
        if isinstance(network, OnnxNetwork):
            network = network.for_work(len(numbers) * int(job.region.sum()) * job.sampling.steps)
        capacity = network.capacity
        per_lane = max(1, min(capacity.cells // job.region.size, len(numbers) // (capacity.workers + 1)))
        return run_together(drawings, network.forward, capacity, per_lane, on_pass)

    def _job(self, request: Request, profile: Profile) -> Job:
        if not profile.examples:
            return Job(request, profile, self._style_of)
        from tileloom.generate.examples.job import ExampleJob

        return ExampleJob(request, profile, self._library, len(self.tileset))

    @cached_property
    def _library(self) -> Library:
        """A tile set that says which tiles may touch knows better than its maps, which have slips."""
        library, pairs = Library.of(self.profile.examples), self.tileset.neighbours
        return replace(library, right=np.array(pairs["right"]), below=np.array(pairs["below"])) if pairs else library

    def _style_of(self, grid: Grid, needed: bool) -> Array | None:
        codes = self.network.encode_style(np.where(grid == UNDRAWN, len(self.tileset), grid)[None], needed)
        return None if codes is None else codes[0]


def _read(name: str, given: object, tileset: TileSet, layer: str | Sequence[str] | None) -> Source | None:
    """A map in any form. Its tile set is `tileset`, or one that starts with the same tiles."""
    if given is None:
        return None
    if isinstance(given, str | os.PathLike):
        from tileloom.formats import read_source

        source = read_source(given, tileset, layer)
    elif isinstance(given, Source):
        source = given
    elif isinstance(given, Map):
        source = given.as_source(given.tileset if given.tileset.stacks else tileset)
    else:
        return Source.of(to_grid(name, given, tileset), tileset)
    known = min(len(tileset), len(source.tileset))
    if source.tileset.names[:known] != tileset.names[:known]:
        raise RequestError(f"{name} has another model's tiles; save it, and give the file")
    if len(source.tileset) < len(tileset):
        source = replace(source, tileset=tileset)
    return replace(source, tiles=to_grid(name, source.tiles, source.tileset))


def palette_path(model: PathLike) -> Path:
    return Path(model).with_suffix(".palette.toml")


def map_seed(seed: int, number: int) -> int:
    """The first map has the call's seed, and the others a hash, so that neighbouring seeds share no maps."""
    if number == 0:
        return seed
    return int.from_bytes(hashlib.blake2b(f"{seed}/{number}".encode(), digest_size=8).digest(), "little") & MAX_SEED
