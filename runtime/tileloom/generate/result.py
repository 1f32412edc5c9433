"""A finished map."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

from tileloom.generate.profile import Profile
from tileloom.generate.request import Request
from tileloom.maps import Array, Cell, Grid, Routes
from tileloom.maps.conditions import labels_of
from tileloom.maps.glyphs import to_text
from tileloom.maps.measures import measure
from tileloom.maps.palette import Painted
from tileloom.maps.source import Source
from tileloom.maps.stacks import Redrawn
from tileloom.maps.symmetry import SYMMETRIES
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True, eq=False)
class Map:
    tiles: Grid  # [height, width]
    seed: int
    request: Request = field(repr=False)
    profile: Profile = field(repr=False)
    passes: int = 0  # through the network, retries included
    editor_ids: Array | None = field(default=None, repr=False)  # the game's own tiles, where there is a palette
    arrival: Cell | None = None
    exit: Cell | None = None
    notes: tuple[str, ...] = ()  # what the designer should know, such as a piece that could not be joined
    changed: int | None = None  # in a redraw, the cells that differ from the source
    kept: int | None = None  # and those of its region that locks, `keep` or the rules left no choice
    drawn: Array | None = field(default=None, repr=False)  # the cells that were drawn, changed or not
    routes: Routes = field(default=(), repr=False)
    pushes: int | None = None  # the fewest that solve a puzzle

    @property
    def settings(self) -> dict[str, Any]:
        """`generate(seed=map.seed, **map.settings)` draws it again."""
        stated = self.request.stated()
        return {name: value for name, value in stated.items() if name not in ("n", "seed", "start", "on_step")}

    @property
    def tileset(self) -> TileSet:
        return self.profile.tileset

    @property
    def source(self) -> Source | None:
        return self.request.source if isinstance(self.request.source, Source) else None

    @property
    def painted(self) -> Grid | Painted | Redrawn:
        """What `write_maps` takes."""
        if self.tileset.stacks and self.drawn is not None:
            return Redrawn(self.tiles, self.drawn)
        return self.tiles if self.editor_ids is None else Painted(self.tiles, self.editor_ids)

    @cached_property
    def measurements(self) -> dict[str, Any]:
        measures, conditions = measure([self.tiles], self.tileset), self.profile.conditions
        labels = labels_of(conditions, measures, self.tileset)[0]
        counts = measures.counts[0] + (self.source.hidden_counts if self.source else 0)
        return {
            "counts": dict(zip(self.tileset.names, counts.tolist(), strict=True)),
            "connected": bool(measures.pieces[0] <= 1),
            "pieces": int(measures.pieces[0]),
            "rooms": int(measures.rooms[0]),
            "branches": int(measures.branches[0]),
            "outer_wall": float(measures.outer_wall[0]),
            "symmetry": SYMMETRIES[measures.symmetry[0]],
            "levels": {c.name: c.levels[label] for c, label in zip(conditions, labels, strict=True)},
        }

    def as_source(self, tileset: TileSet) -> Source:
        """To redraw it, with its editor ids and the tiles beneath others."""
        source = Source.of(self.tiles, tileset)
        editor_ids = source.editor_ids if self.editor_ids is None else self.editor_ids.copy()
        solid = tileset.having("wall")[self.tiles] if tileset.stacks else None
        return replace(source, editor_ids=editor_ids, beneath=(self.source or source).beneath, solid=solid)

    def save(self, path: str | PathLike[str], force: bool = False, show_routes: bool = False) -> None:
        """The extension picks the format. A map redrawn from a file keeps the rest of that file.

        `show_routes` draws them into a .png.
        """
        from tileloom.formats import write_maps

        write_maps(
            path, [self.painted], self.tileset, self.source, force=force, routes=[self.routes] if show_routes else ()
        )

    def __str__(self) -> str:
        return to_text(self.tiles, self.tileset, self.source).removesuffix("\n")
