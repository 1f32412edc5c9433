"""The `load` method: a generator from an editor's files, which is kept until one of them changes."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from tileloom.errors import FileError, RequestError, counted
from tileloom.files import read_bytes
from tileloom.formats.tiled.images import file_version
from tileloom.generate.conditions import offered_levels
from tileloom.generate.generator import Generator, palette_path
from tileloom.maps.stacks import paths_in
from tileloom.serve.catalogue import Catalogue
from tileloom.serve.editors.messages import Loaded, LoadParams

MOST_KEPT = 4
NUMBERED = re.compile(r"-\d+(-[hvd]+)?$")  # as in tile-111, for a tile that nobody has named


class Kept(NamedTuple):
    name: str
    summary: str
    versions: object  # of the files that it was made from
    tileset_versions: object


class Loader:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._lock, self._numbers = catalogue, Lock(), count(1)
        self._kept: dict[object, Kept] = {}  # from the one that was used longest ago

    def load(self, params: LoadParams) -> Loaded:
        if sum(map(bool, (params.maps, params.file, params.model))) > 1:
            raise RequestError("give only one of maps, file and model")
        if params.maps or params.file:
            with self._lock, calling(params.maps[0] if params.maps else None, params.name):
                name, summary, _, _ = self._fresh(params)
        else:
            name = self._catalogue.choose(params.model, "generator")
            summary = f"Drawing with {name}."
        generator = self._catalogue.generator(name)
        layered = generator.tileset.stacks is not None
        counts = [] if layered else [tile for tile in generator.tileset.names if not NUMBERED.search(tile)]
        levels = offered_levels(generator.profile)
        conditions = {condition: levels[condition] for condition in levels if not NUMBERED.search(condition)}
        return Loaded(name, layered, summary, conditions, counts)

    def _fresh(self, params: LoadParams) -> Kept:
        key, versions = params.file or tuple(params.maps), _versions(params)
        kept = self._kept.pop(key, None)
        if kept and (kept.versions, kept.tileset_versions) != (versions, self._tileset_versions(kept.name)):
            self._catalogue.forget(kept.name)
            kept = None
        if kept is None:
            generator, summary = self._make(params)
            name = f"loaded {next(self._numbers)}"
            self._catalogue.keep(name, generator)
            kept = Kept(name, summary, versions, self._tileset_versions(name))
        self._kept[key] = kept
        if len(self._kept) > MOST_KEPT:
            self._catalogue.forget(self._kept.pop(next(iter(self._kept))).name)
        return kept

    def _make(self, params: LoadParams) -> tuple[Generator, str]:
        from tileloom.datasets.loading import load_dataset

        if params.file:
            return Generator.load(params.file, self._catalogue.device), f"Drawing with {Path(params.file).name}."
        data = load_dataset(params.maps)
        skipped = f", and skipped {len(data.skipped):,}" if data.skipped else ""
        return Generator.of_maps(data), f"Learned from {counted(len(data.grids), 'map')}{skipped}."

    def _tileset_versions(self, name: str) -> object:
        stacks = self._catalogue.generator(name).tileset.stacks
        setups = stacks.tilesets if stacks else ()
        return [file_version(Path(path)) for setup in setups for path in paths_in(setup)]


@contextmanager
def calling(snapshot: str | None, name: str) -> Iterator[None]:
    """Errors name the map as the designer knows it, and not by the path of its snapshot."""
    try:
        yield
    except FileError as error:
        if not (snapshot and name):
            raise
        raise FileError(str(error).replace(str(Path(snapshot)), name)) from None


def _versions(params: LoadParams) -> object:
    """A map that is given by name goes by its content, since a plugin writes its snapshot anew each time."""
    from tileloom.formats.reading import find_files

    if params.file:
        return file_version(Path(params.file)), file_version(palette_path(params.file))
    return [
        (path, hashlib.blake2b(read_bytes(path)).digest() if is_named else file_version(path))
        for path, is_named in find_files(params.maps).items()
    ]
