"""The models that a server offers. Clients choose among them by name, and can name nothing else."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import cast

from tileloom.engine.manifest import bundled_names, find_model
from tileloom.engine.model import Model
from tileloom.errors import ModelError, RequestError, unknown
from tileloom.generate.generator import Generator
from tileloom.maps.tileset import TileSet
from tileloom.play.world import WorldModel
from tileloom.serve.messages import Description, Kind, Models, Served
from tileloom.serve.previews import art_of
from tileloom.serve.served_maps import ServedMaps

FIRST = "tower"
LEARNED = "learned"


class Catalogue:
    def __init__(self, models: Sequence[str] = (), device: str = "auto", learned: ServedMaps | None = None) -> None:
        """Named models are loaded now, so that a bad one stops the start; the bundled ones, on first use.

        The generator of `learned` has no file. It comes first, and takes the place of the bundled ones.
        """
        self.device, self._lock = device, Lock()
        self._paths: dict[str, Path] = {}
        self._kinds: dict[str, Kind] = {}
        self._loaded: dict[str, Generator | WorldModel] = {}
        self._learned = learned
        if learned:
            self._kinds[LEARNED], self._loaded[LEARNED] = "generator", learned.generator
        bundled = [] if learned else sorted(bundled_names(), key=lambda name: name != FIRST)
        for model in models or bundled:
            path = find_model(model)
            if learned and path.stem == LEARNED:
                raise ModelError(f"{path} and the maps in --learn would both be named {LEARNED}; rename the model")
            if self._paths.setdefault(path.stem, path) != path:
                raise ModelError(f"{self._paths[path.stem]} and {path} would both be named {path.stem}; rename one")
        self._names = [*self._loaded, *self._paths]
        for name in self._paths if models else ():
            self._load(name)

    def models(self) -> Models:
        return Models([Served(name, self._kind(name)) for name in self._names])

    def generator(self, name: str | None) -> Generator:
        return cast(Generator, self._load(self.choose(name, "generator")))

    def maps(self, name: str | None) -> ServedMaps:
        name = self.choose(name, "generator")
        return self._learned if self._learned and name == LEARNED else ServedMaps(self.generator(name))

    def keep(self, name: str, generator: Generator) -> None:
        """It answers to that name, but is not listed."""
        self._kinds[name], self._loaded[name] = "generator", generator

    def forget(self, name: str) -> None:
        del self._loaded[name], self._kinds[name]

    def world(self, name: str | None) -> WorldModel:
        return cast(WorldModel, self._load(self.choose(name, "world")))

    def tileset(self, name: str | None) -> TileSet:
        if tileset := self._load(self.choose(name)).tileset:
            return tileset
        raise RequestError(f"{name} plays pixel frames and has no tiles; choose another model")

    def describe(self, name: str | None) -> Description:
        name = self.choose(name)
        model = self._load(name)
        return Description(name, self._kind(name), model.describe(), art_of(model.tileset) if model.tileset else None)

    def choose(self, name: str | None, kind: Kind | None = None) -> str:
        if name is None:
            kind = kind or "generator"
            name = next((name for name in self._names if self._kind(name) == kind), None)
            if name is None:
                raise RequestError(f"no {kind} model is served; start the server with one in --model")
        if name not in self._names and name not in self._loaded:
            raise unknown("model", name, self._names)
        if kind and self._kind(name) != kind:
            raise RequestError(f"{name} is a {self._kind(name)} model; this needs a {kind} model")
        return name

    def _kind(self, name: str) -> Kind:
        if name not in self._kinds:
            self._kinds[name] = Model(self._paths[name], device="cpu", threads=1).manifest["kind"]
        return self._kinds[name]

    def _load(self, name: str) -> Generator | WorldModel:
        if name not in self._loaded:
            with self._lock:
                if name not in self._loaded:
                    load = WorldModel.load if self._kind(name) == "world" else Generator.load
                    self._loaded[name] = load(self._paths[name], self.device)
        return self._loaded[name]
