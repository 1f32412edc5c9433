"""A layer's cells as Godot stores them: six 16-bit numbers each, in a packed array."""

import base64
import re

import numpy as np

from tileloom.formats.contents import MAX_LAYER_CELLS
from tileloom.maps import Array

# A tile's code is its source, atlas column, atlas row and alternative, from the lowest bits up.
RECORD = np.dtype([("x", "<i2"), ("y", "<i2"), ("code", "<u8")])
NO_TILE = np.uint64(2**64 - 1)
FLIP_BITS = {"h": 1 << 12, "v": 1 << 13, "d": 1 << 14}  # of the alternative
VERSION = b"\0\0"  # what a TileMapLayer's bytes start with
PACKED = re.compile(r'Packed(Byte|Int32)Array\s*\(\s*+(?:"([^"]*+)"\s*|([-0-9,\s]*+))\)')


def decode(text: str) -> Array:
    """The records of a TileMapLayer's `tile_map_data`, or of a TileMap's `tile_data`. Raises ValueError."""
    packed = PACKED.fullmatch(text)
    if not packed:
        raise ValueError("it is not a packed array of cells")
    kind, encoded, listed = packed.groups()
    if encoded is not None:
        data = base64.b64decode(encoded, validate=True)
    else:
        data = _listed_bytes(listed, "u1" if kind == "Byte" else "<i4")
    if kind == "Byte" and data:
        if not data.startswith(VERSION):
            raise ValueError("its cells are in a format newer than that of Godot 4.6")
        data = data[len(VERSION) :]
    if len(data) % RECORD.itemsize:
        raise ValueError("its last cell is cut short")
    if len(data) > MAX_LAYER_CELLS * RECORD.itemsize:
        raise ValueError(f"it has more than the limit of {MAX_LAYER_CELLS:,} cells")
    return np.frombuffer(data, RECORD)


def _listed_bytes(listed: str, dtype: str) -> bytes:
    numbers = (int(number[0]) for number in re.finditer(r"[^,\s]+", listed))
    try:
        return np.fromiter(numbers, dtype).tobytes()
    except OverflowError:
        raise ValueError("a number is out of range") from None


def as_integers(records: Array) -> str:
    return f"PackedInt32Array({', '.join(map(str, np.frombuffer(records.tobytes(), '<i4').tolist()))})"


def as_bytes(records: Array, in_base64: bool) -> str:
    if not len(records):
        return "PackedByteArray()"
    data = VERSION + records.tobytes()
    if in_base64:
        return f'PackedByteArray("{base64.b64encode(data).decode()}")'
    return f"PackedByteArray({', '.join(map(str, data))})"


def spelled(code: int) -> tuple[str, str]:
    """A tile's number, SOURCE/COLUMN/ROW with /ALTERNATIVE unless that is 0, and its flips."""
    source, column, row, alternative = ((code >> shift) & 0xFFFF for shift in (0, 16, 32, 48))
    flips = "".join(flip for flip, bit in FLIP_BITS.items() if alternative & bit)
    alternative &= ~sum(FLIP_BITS.values())
    number = f"{source}/{column}/{row}"
    return f"{number}/{alternative}" if alternative else number, flips


def parts_of(number: str) -> tuple[int, int, int, int]:
    """Source, column, row and alternative."""
    source, column, row, *alternative = map(int, number.split("/"))
    return source, column, row, alternative[0] if alternative else 0


def code_of(number: str, flips: str) -> int:
    source, column, row, alternative = parts_of(number)
    alternative |= sum(FLIP_BITS[flip] for flip in flips)
    return source | column << 16 | row << 32 | alternative << 48
