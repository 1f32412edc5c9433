"""A layer's blocks as one grid of ids, and that grid as changes to its blocks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import MAX_LAYER_CELLS, check_size
from tileloom.formats.tiled.cells import decode
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.outline import Block, Box, Outline
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.maps import Array

Document = XmlDocument | JsonDocument
CHUNK_SIZE = (16, 16)  # Tiled's own, for a layer that has no chunk yet


def check_orientation(path: Path, header: Outline) -> None:
    if (orientation := header.get("orientation", "orthogonal")) not in ("orthogonal", "isometric", "oblique"):
        raise FileError(f"{path} is a {orientation} map, whose cells do not neighbour as those of a square grid do")


def is_infinite(header: Outline) -> bool:
    return header.get("infinite") in (True, "1")


def read_blocks(path: Path, document: Document, layer: Outline) -> list[Block]:
    infinite = is_infinite(document.outline)
    blocks, cells = [], 0
    for block in layer["chunks"] if infinite else [layer]:
        left, top = (int(block["x"]), int(block["y"])) if infinite else (0, 0)
        width, height = int(block["width"]), int(block["height"])
        check_size(path, width, height)
        if (cells := cells + width * height) > MAX_LAYER_CELLS:
            raise FileError(f"{path} has a layer of more than the limit of {MAX_LAYER_CELLS:,} cells")
        gids = decode(document.cells(layer, block), layer.get("compression", ""), width, height)
        blocks.append(Block(block, (left, top, width, height), gids))
    return blocks


def filled_box(path: Path, blocks: Iterable[Block]) -> Box | None:
    """The smallest rectangle that holds their tiles, if they have any."""
    filled = [np.argwhere(gids)[:, ::-1] + box[:2] for _, box, gids in blocks if gids.any()]  # x, y
    if not filled:
        return None
    cells = np.concatenate(filled)
    (left, top), (width, height) = cells.min(0).tolist(), (np.ptp(cells, axis=0) + 1).tolist()
    check_size(path, width, height)
    return left, top, width, height


def assembled(blocks: Iterable[Block], box: Box) -> Array:
    values = np.zeros((box[3], box[2]), np.int64)
    for block in blocks:
        inside, outside = overlap(block.box, box)
        values[outside] = block.gids[inside]
    return values


def changes(blocks: Sequence[Block], box: Box, values: Array) -> list[tuple[Block, Array]]:
    """Each block that differs from the `values` of that box, with its new ids."""
    found = []
    for block in [*blocks, *_missing_chunks(blocks, box, values)]:
        inside, outside = overlap(block.box, box)
        if (block.gids[inside] != values[outside]).any():
            gids = block.gids.copy()
            gids[inside] = values[outside]
            found.append((block, gids))
    return found


def overlap(a: Box, b: Box) -> list[tuple[slice, slice]]:
    """The cells that two boxes share, as an index into each."""
    left, top = max(a[0], b[0]), max(a[1], b[1])
    right, bottom = max(left, min(a[0] + a[2], b[0] + b[2])), max(top, min(a[1] + a[3], b[1] + b[3]))
    return [np.s_[top - y : bottom - y, left - x : right - x] for x, y, _, _ in (a, b)]


def _missing_chunks(blocks: Sequence[Block], box: Box, values: Array) -> list[Block]:
    """New, empty chunks wherever `values` has tiles and the layer has no chunk."""
    uncovered = values != 0
    for block in blocks:
        uncovered[overlap(block.box, box)[1]] = False
    width, height = size = blocks[0].box[2:] if blocks else CHUNK_SIZE
    corners = np.unique((np.argwhere(uncovered)[:, ::-1] + box[:2]) // size * size, axis=0)
    empty = np.zeros((height, width), np.int64)
    return [Block(None, (left, top, width, height), empty) for left, top in corners.tolist()]
