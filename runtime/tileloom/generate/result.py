"""A finished map."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tileloom.files import PathLike
from tileloom.generate.profile import Profile
from tileloom.maps import Array, Grid
from tileloom.maps.conditions import labels_of
from tileloom.maps.measures import measure
from tileloom.maps.palette import Painted
from tileloom.maps.symmetry import SYMMETRIES
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True, eq=False)
class Map:
    """`generate(seed=map.seed, **map.settings)` draws it again."""

    tiles: Grid  # [height, width]
    seed: int
    settings: Mapping[str, Any] = field(repr=False)
    profile: Profile = field(repr=False)
    passes: int = 0  # through the network, retries included
    notes: tuple[str, ...] = ()  # what the designer should know, such as a piece that could not be joined
    # A `LevelGenerator` fills these in:
    editor_ids: Array | None = field(default=None, repr=False)  # the game's own tiles, where there is a palette
    arrival: tuple[int, int] | None = None  # x, y
    exit: tuple[int, int] | None = None

    @property
    def tileset(self) -> TileSet:
        return self.profile.tileset

    @property
    def painted(self) -> Grid | Painted:
        """What `write_maps` takes."""
        return self.tiles if self.editor_ids is None else Painted(self.tiles, self.editor_ids)

    @cached_property
    def measurements(self) -> dict[str, Any]:
        measures, conditions = measure([self.tiles], self.tileset), self.profile.conditions
        labels = labels_of(conditions, measures, self.tileset)[0]
        return {
            "counts": dict(zip(self.tileset.names, measures.counts[0].tolist(), strict=True)),
            "connected": bool(measures.pieces[0] <= 1),
            "pieces": int(measures.pieces[0]),
            "rooms": int(measures.rooms[0]),
            "branches": int(measures.branches[0]),
            "outer_wall": float(measures.outer_wall[0]),
            "symmetry": SYMMETRIES[measures.symmetry[0]],
            "levels": {c.name: c.levels[label] for c, label in zip(conditions, labels, strict=True)},
        }

    def save(self, path: PathLike) -> None:
        """The extension picks the format. A map redrawn from an editor's file keeps the rest of that file."""
        from tileloom.formats import write_maps

        write_maps(path, [self.painted], self.tileset, self.settings.get("source"), self.settings.get("layer"))

    def __str__(self) -> str:
        from tileloom.formats.text import to_text

        return to_text(self.tiles, self.tileset).removesuffix("\n")
