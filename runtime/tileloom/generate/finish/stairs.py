"""Where the player arrives on a map, and where they leave it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.request import Request
from tileloom.generate.tries import Unfit
from tileloom.maps import UNDRAWN, Array, Cell, Piece
from tileloom.maps.connectivity import count_pieces
from tileloom.maps.palette import NO_ID, Painted
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import check_number


def with_stairs(request: Request, source: Source) -> Request:
    """The request, with one arrival and one exit; or, in a redraw, with as many as the map has."""
    tileset, (height, width) = source.tileset, source.tiles.shape
    comes, goes = (tileset.names[tileset.tile_of(piece)] for piece in _pieces(tileset))
    counts = dict(request.counts)
    for name, usual in Counter([comes, goes]).items():
        had = int(np.sum(source.tiles == tileset.id(name)))
        if request.chain and counts.setdefault(name, usual) != usual:
            raise RequestError(f"a floor of a chain has {usual} of {name!r}; leave out that count")
        counts.setdefault(name, max(had, usual) if UNDRAWN in source.tiles else had)

    allow, distance = list(request.allow), request.entrance_distance
    if request.arrival is not None:
        x = check_number("the x of the arrival", request.arrival[0], 0, width - 1)
        y = check_number("the y of the arrival", request.arrival[1], 0, height - 1)
        allow.append((comes, (x, y, 1, 1)))
    if request.chain and not distance:
        distance = (width + height) // 4  # from the middle, no cell is much farther
    return replace(request, counts=counts, allow=allow, entrance_distance=distance)


def mark_stairs(level: Painted, request: Request, source: Source) -> tuple[Cell | None, Cell | None]:
    """Give the new stairs their editor ids, and return the arrival and the exit."""
    tileset, tiles = source.tileset, level.tiles
    if request.chain and count_pieces(tileset.walkable[tiles] & ~tileset.having("entrance")[tiles]) > 1:
        raise Unfit("the chain", "a stair stands in the only way to a part of the floor")
    is_new = (tiles != source.tiles) | (source.editor_ids == NO_ID)
    known = Painted(tiles, np.where(is_new, NO_ID, level.editor_ids))
    arrival = request.arrival or arrival_of(known, tileset)
    comes, goes = _pieces(tileset)
    here = np.zeros(tiles.shape, bool)
    if arrival:
        here[arrival[1], arrival[0]] = True
    exits = (tiles == tileset.tile_of(goes)) & ~here
    for piece, cells in (comes, here), (goes, exits):
        if isinstance(piece, int):
            level.editor_ids[cells & is_new] = piece
    return arrival, _first(exits & known.showing(goes, tileset)) or _first(exits)


def arrival_of(level: Painted, tileset: TileSet) -> Cell | None:
    """The first stair that has the arrival's editor id, or else the first that could be given it."""
    comes, goes = _pieces(tileset)
    could_be = (level.tiles == tileset.tile_of(comes)) & (level.editor_ids != goes)
    return _first(level.showing(comes, tileset)) or _first(could_be)


def _pieces(tileset: TileSet) -> tuple[Piece, Piece]:
    """Where the tile set names no arrival and exit, its first entrance is both."""
    if tileset.game.arrival is not None and tileset.game.exit is not None:
        return tileset.game.arrival, tileset.game.exit
    entrances = tileset.having("entrance")
    if not entrances.any():
        raise RequestError("keys and chains need a tile with the role `entrance`, and this model has none")
    first = tileset.names[entrances.argmax()]
    return first, first


def _first(cells: Array) -> Cell | None:
    y, x = np.unravel_index(cells.argmax(), cells.shape)
    return (int(x), int(y)) if cells.any() else None
