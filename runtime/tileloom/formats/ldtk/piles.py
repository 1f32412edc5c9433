"""The cells of a Tiles layer. LDtk lets a cell hold several tiles, and such a pile counts as one tile of the layer."""

from collections.abc import Mapping
from typing import NamedTuple

from tileloom.formats.ldtk.layers import Json
from tileloom.formats.ldtk.rules import Atlas

FLIPS = ("", "h", "v", "hv")  # by LDtk's flip bits
NO_SOURCE = [-1, -1]  # what LDtk writes where a layer has lost its tileset


class Piece(NamedTuple):
    tile: int
    flips: int = 0
    alpha: float = 1


Pile = tuple[Piece, ...]  # from the bottom up


def spell(pile: Pile) -> tuple[str, str]:
    """An `EditorTile`'s number and flips: ("7", "h") for one tile, and ("7h+12@0.5", "") for a pile."""
    if len(pile) == 1:
        return _spell_piece(pile[0]._replace(flips=0)), FLIPS[pile[0].flips]
    return "+".join(map(_spell_piece, pile)), ""


def parse(number: str, flips: str) -> Pile:
    pieces = []
    for text in number.split("+"):
        flipped_tile, _, alpha = text.partition("@")
        tile = flipped_tile.rstrip("hv")
        bits = FLIPS.index(flipped_tile.removeprefix(tile)) ^ FLIPS.index(flips)
        pieces.append(Piece(int(tile), bits, float(alpha) if alpha else 1))
    return tuple(pieces)


def read_piles(layer: Json) -> dict[int, Pile]:
    """By the cell's number, counted along the rows."""
    piles: dict[int, list[Piece]] = {}
    for entry in layer["gridTiles"]:
        piece = Piece(entry["t"], entry["f"], entry.get("a", 1))
        if {type(piece.tile), type(piece.flips)} != {int} or piece.flips not in range(4) or not 0 <= piece.alpha <= 1:
            raise ValueError(f"the layer {layer['__identifier']} has a damaged tile at the pixel {entry['px']}")
        piles.setdefault(_cell_of(entry, layer), []).append(piece)
    return {cell: tuple(pile) for cell, pile in piles.items() if cell >= 0}


def store_piles(layer: Json, piles: Mapping[int, Pile], tileset: Json | None) -> None:
    """Replace the tiles of those cells."""
    atlas, size = Atlas(tileset) if tileset else None, layer["__gridSize"]
    entries = [entry for entry in layer["gridTiles"] if _cell_of(entry, layer) not in piles]
    for cell, pile in piles.items():
        y, x = divmod(cell, layer["__cWid"])
        for tile, flips, alpha in pile:
            source = atlas.corner(tile) if atlas else NO_SOURCE
            entries.append({"px": [x * size, y * size], "src": source, "f": flips, "t": tile, "d": [cell], "a": alpha})
    layer["gridTiles"] = sorted(entries, key=lambda entry: _cell_of(entry, layer))


def _spell_piece(piece: Piece) -> str:
    alpha = "" if piece.alpha == 1 else f"@{piece.alpha}"
    return f"{piece.tile}{FLIPS[piece.flips]}{alpha}"


def _cell_of(entry: Json, layer: Json) -> int:
    """Or -1, if it lies outside the layer."""
    x, y = (int(pixels // layer["__gridSize"]) for pixels in entry["px"])
    return x + y * layer["__cWid"] if 0 <= x < layer["__cWid"] and 0 <= y < layer["__cHei"] else -1
