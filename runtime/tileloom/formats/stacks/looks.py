"""When two tiles, or two cells, look the same."""

import hashlib
from collections.abc import Sequence

import numpy as np

from tileloom.formats.layered import EditorTile, TileFacts
from tileloom.maps.stacks import NO_PICTURE, Part, Picture, Placed, picture_of

NEARLY_OPAQUE = 0.95  # a layer's opacity, from which what is under its tiles makes no difference to the eye


def look_of(tile: EditorTile, facts: TileFacts, cell_size: tuple[int, int]) -> Picture | None:
    """None for a tile whose art is all clear. One with no art at all goes by its name."""
    if facts.picture is None:
        name = facts.names[0] if facts.names else tile.number
        return picture_of(_digest(f"{name} {tile.flips}".encode()), np.zeros((0, 0, 4), np.uint8), (0, 0), cell_size)
    pixels = facts.picture.copy()
    alpha = pixels[..., 3]
    seen = np.count_nonzero(alpha)
    if not seen:
        return None
    if seen < alpha.size:
        pixels.view(np.uint32)[alpha == 0] = 0
    left, top = map(int, facts.corner)
    digest = _digest(f"{pixels.shape} {left} {top}".encode() + pixels.tobytes())
    return picture_of(digest, pixels, (left, top), cell_size)


def in_sight(form: Sequence[Placed], parts: Sequence[Part], pictures: Sequence[Picture]) -> list[Placed]:
    """From the topmost opaque tile up. Tiles that have no art, or reach out of the cell, count wherever they are."""
    seen, covered = [], False
    for placed in reversed(form):
        number = parts[placed.part].picture
        if not placed.visible or number == NO_PICTURE:
            continue
        picture = pictures[number]
        if not (covered and picture.fits):
            seen.append(placed)
        covered = covered or (picture.covers and placed.opacity >= NEARLY_OPAQUE)
    return seen[::-1]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
