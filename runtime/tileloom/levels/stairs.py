"""Where the player arrives on a map, and where they leave it."""

from collections import Counter
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.request import Request, check_number
from tileloom.levels.keys import Unfit
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.connectivity import count_pieces
from tileloom.maps.palette import Painted
from tileloom.maps.tileset import Piece, TileSet

Cell = tuple[int, int]  # x, y


class Stairs:
    def __init__(self, tileset: TileSet, arrival: Cell | None, chain: bool) -> None:
        """Where the tile set names no arrival and exit, its first entrance is both."""
        self.tileset, self.arrival, self.chain = tileset, arrival, chain
        self.entrances = tileset.having("entrance")
        if not self.entrances.any():
            raise RequestError("keys and chains need a tile with the role `entrance`, and this model has none")
        usual = tileset.names[self.entrances.argmax()]
        self.pieces: list[Piece] = [usual if piece is None else piece for piece in (tileset.arrival, tileset.exit)]
        self.tiles = [tileset.tile_of(piece) for piece in self.pieces]

    def rules(self, request: Request, source: Grid, kept: Grid) -> dict[str, Any]:
        """Options for one arrival and one exit; or, in a redraw, for as many as the map has."""
        names, (height, width) = self.tileset.names, kept.shape
        counts: dict[str, Any] = {}
        for tile, usual in Counter(self.tiles).items():
            had = int(np.sum(source == tile))
            counts[names[tile]] = usual if self.chain else max(had, usual) if (source == UNDRAWN).any() else had
            if self.chain and request.counts.get(names[tile], usual) != usual:
                raise RequestError(f"a floor of a chain has {usual} of {names[tile]!r}; leave out that count")
        options: dict[str, Any] = {"counts": counts | dict(request.counts)}
        if self.arrival is not None:
            if not isinstance(self.arrival, list | tuple) or len(self.arrival) != 2:
                raise RequestError(f"arrival must look like (3, 5), which is x and y, not {self.arrival!r}")
            for name, value, length in zip("xy", self.arrival, (width, height), strict=True):
                check_number(f"the {name} of the arrival", value, 0, length - 1)
            options["allow"] = [*request.allow, (names[self.tiles[0]], (*self.arrival, 1, 1))]
        if self.chain and not request.entrance_distance:
            options["entrance_distance"] = (width + height) // 4  # from the middle, no cell is much farther
        return options

    def mark(self, level: Painted, unchanged: Array) -> tuple[Cell | None, Cell | None]:
        """Give the new stairs their editor ids. Unless something says otherwise, the first is the arrival."""
        tiles, stairs = level.tiles, self.entrances[level.tiles]
        if self.chain and count_pieces(self.tileset.walkable[tiles] & ~stairs) > 1:
            raise Unfit("a stair stands in the only way to a part of the floor")
        comes, goes = (level.showing(piece, self.tileset) & unchanged for piece in self.pieces)
        arrival = _first(comes, (tiles == self.tiles[0]) & ~goes) if self.arrival is None else self.arrival
        here = np.zeros(tiles.shape, bool)
        if arrival is not None:
            arrival = int(arrival[0]), int(arrival[1])
            here[arrival[::-1]] = True
        exits = (tiles == self.tiles[1]) & ~here
        for piece, cells in zip(self.pieces, (here, exits), strict=True):
            if isinstance(piece, int):
                level.editor_ids[cells & ~unchanged] = piece
        return arrival, _first(exits & goes, exits)


def _first(*choices: Array) -> Cell | None:
    """The first cell of the first mask that has one."""
    return next(((int(x), int(y)) for cells in choices for y, x in np.argwhere(cells)), None)
