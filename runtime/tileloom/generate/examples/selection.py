"""The few hundred tiles that one map is drawn with, numbered anew so that the rules' sets stay small."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tileloom.generate.examples.library import Library
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True, kw_only=True)
class Selection(TileSet):
    """Some tiles of a tile set. They may touch as in the library's maps, and answer to the names of the whole."""

    whole: TileSet = field(repr=False)
    ids: Array = field(repr=False)  # of its tiles in the whole
    places: Array = field(repr=False)  # the other way round; UNDRAWN's is last
    borders: tuple[Array, ...] = field(repr=False)  # for each side of a map, which tiles may lie there

    def __post_init__(self) -> None:
        """The whole has been checked."""

    @classmethod
    def of(
        cls, whole: TileSet, chosen: Array, in_things: Array, library: Library, groups: Sequence[Array]
    ) -> "Selection":
        """`chosen`, `in_things` and each of `groups` say for each tile whether it belongs.

        A tile that is not chosen may lie far from the cells to draw. It gets a stand-in that is in the same groups.
        """
        _, first_alike, alike = np.unique(np.packbits(groups, axis=0), axis=1, return_index=True, return_inverse=True)
        stand_ins = np.where(chosen, np.arange(len(whole)), first_alike[alike.ravel()])
        ids, places = np.unique(stand_ins, return_inverse=True)

        neighbours, borders = {}, []
        for side, pairs, ends in (
            ("below", library.below, library.borders[:2]),
            ("right", library.right, library.borders[2:]),
        ):
            inside = places[pairs[chosen[pairs].all(1)]]
            neighbours[side] = tuple(map(tuple, inside.tolist()))
            # A border may cut a tile that goes on for ever, such as a road's side, but no part of a house.
            for end in ends:
                borders.append(np.zeros(len(ids), bool))
                borders[-1][places[end[chosen[end]]]] = True
                borders[-1][inside[(inside[:, 0] == inside[:, 1]) & ~in_things[ids[inside[:, 0]]], 0]] = True
        return cls(
            tiles=tuple(whole.tiles[tile] for tile in ids.tolist()),
            flips=whole.flips,
            neighbours=neighbours,
            game=whole.game,
            whole=whole,
            ids=ids,
            places=np.append(places, UNDRAWN),
            borders=tuple(borders),
        )

    def select(self, names: str | Iterable[str]) -> Array:
        return self.whole.select(names)[self.ids]

    def narrowed(self, source: Source) -> Source:
        return replace(source, tileset=self, tiles=self.places[source.tiles], beneath=self.places[source.beneath])

    def widened(self, tiles: Grid) -> Grid:
        """In the ids of the whole."""
        return np.where(tiles == UNDRAWN, UNDRAWN, self.ids[tiles])
