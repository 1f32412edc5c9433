"""Changes to a map's file, gathered one by one and made together. All its other bytes stay."""

import hashlib
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import AnyStr

from tileloom.formats.relocation import relocated
from tileloom.formats.splicing import Edit
from tileloom.formats.tiled.blocks import is_infinite
from tileloom.formats.tiled.outline import Block, Layer, Outline
from tileloom.formats.tiled.setups import tileset_file, written_path
from tileloom.maps import Array
from tileloom.maps.stacks import Setup

GEOMETRY = ("width", "height", "ellipse", "polygon", "polyline")  # what a piece does not take from its object


class Changes(ABC):
    """What can be done to a map. New layers and objects are outlines as composing.py takes them."""

    def __init__(self, header: Outline) -> None:
        self.header = header
        self.counters: dict[str, int] = {}  # the new nextlayerid and nextobjectid

    def add_layer(self, layer: Outline, neighbour: Outline, parent: Outline, over: bool) -> None:
        """Next to one of the layers of `parent`, which is a group or the map."""
        unused = max(_layer_ids(self.header), default=0) + 1
        number = self.counters.get("nextlayerid", max(int(self.header.get("nextlayerid", 1)), unused))
        self.counters["nextlayerid"] = number + 1
        self._insert_layer({"id": number} | layer, neighbour, parent, over)

    def add_top_layer(self, layer: Outline) -> None:
        self.add_layer(layer, self.header["layers"][-1], self.header, over=True)

    @abstractmethod
    def add_tileset(self, setup: Setup, first: int) -> None: ...

    @abstractmethod
    def set_cells(self, layer: Layer, changes: Sequence[tuple[Block, Array]]) -> None: ...

    @abstractmethod
    def replace_object(self, group: Layer, item: Outline, pieces: Sequence[Outline]) -> None:
        """Each piece is a copy of it with those fields, and with no other shape than theirs."""

    @abstractmethod
    def add_objects(self, group: Layer, items: Sequence[Outline]) -> None:
        """Once, after any are replaced."""

    @abstractmethod
    def _insert_layer(self, layer: Outline, neighbour: Outline, parent: Outline, over: bool) -> None: ...


class Editing(Changes):
    """Changes to a file."""

    embeds: str  # the kind of embedded tileset that this form can hold

    def __init__(self, header: Outline, origin: Path, target: Path) -> None:
        super().__init__(header)
        self.origin, self.target = origin, target
        self.infinite = is_infinite(header)
        self._tileset_files: dict[Path, bytes] = {}

    def files(self) -> dict[Path, bytes]:
        return {self.target: self._map()} | self._tileset_files

    def add_tileset(self, setup: Setup, first: int) -> None:
        """One that was embedded in a map of the other form becomes a file beside the target."""
        if self.embeds in setup:
            self._embed(setup, first)
        elif "source" in setup:
            self._refer_to(self.spell(setup["source"]), first)
        else:
            suffix, content = tileset_file(setup, self.target)
            # Named by its content, so that it never takes the place of another.
            path = self.target.with_name(f"tileloom-{hashlib.sha256(content).hexdigest()[:8]}{suffix}")
            if not path.exists():
                self._tileset_files[path] = content
            self._refer_to(path.name, first)

    def move(self, reference: str) -> str:
        return relocated(reference, self.origin, self.target)

    def spell(self, stored: str) -> str:
        return written_path(stored, self.target)

    @abstractmethod
    def _embed(self, setup: Setup, first: int) -> None: ...

    @abstractmethod
    def _refer_to(self, source: str, first: int) -> None: ...

    @abstractmethod
    def _map(self) -> bytes: ...


def outside(edits: Iterable[Edit[AnyStr]], replaced: Sequence[Edit[AnyStr]]) -> list[Edit[AnyStr]]:
    """The edits that are not within a part that is replaced whole."""
    spans = sorted((part.start, part.end) for part in replaced)
    kept = []
    for edit in edits:
        before = bisect_right(spans, edit.start, key=lambda span: span[0])
        if not before or spans[before - 1][1] <= edit.start:
            kept.append(edit)
    return kept


def _layer_ids(parent: Outline) -> Iterator[int]:
    for layer in parent.get("layers", ()):
        yield int(layer.get("id", 0))
        yield from _layer_ids(layer)
