"""A layer's cells: global tile ids with flip flags, in every encoding and compression."""

import base64
import gzip
import io
import zlib
from typing import Any

import numpy as np

from tileloom.maps import Array

FLAGS = {"h": 1 << 31, "v": 1 << 30, "d": 1 << 29}
ID_BITS = (1 << 28) - 1  # the fourth flag turns hexagons, and Tiled ignores it on other maps


def decode(data: Any, compression: str, width: int, height: int) -> Array:
    """`data` is a list of ids, or base64. No more is unpacked than the layer's size calls for."""
    cells = width * height
    if isinstance(data, str):
        packed = _unpack(base64.b64decode(data), compression, 4 * cells + 4)
        gids = np.frombuffer(packed, "<u4").astype(np.int64)
    else:
        gids = np.array(data, np.int64)
    if gids.shape != (cells,):
        raise ValueError(f"a {width}x{height} layer holds {'more' if gids.size > cells else 'fewer'} cells than that")
    if ((gids < 0) | (gids >= 2**32)).any():
        raise ValueError("a tile id is out of range")
    return gids.reshape(height, width)


def to_csv(gids: Array) -> str:
    return ",\n".join(",".join(map(str, row)) for row in gids.tolist())


def flips_of(gid: int) -> str:
    return "".join(letter for letter, bit in FLAGS.items() if gid & bit)


def to_base64(gids: Array, compression: str) -> str:
    packed = gids.astype("<u4").tobytes()
    if compression == "zstd":
        import zstandard

        packed = zstandard.compress(packed)
    elif compression:
        packed = gzip.compress(packed, mtime=0) if compression == "gzip" else zlib.compress(packed)
    return base64.b64encode(packed).decode()


def _unpack(packed: bytes, compression: str, limit: int) -> bytes:
    import zstandard

    try:
        if compression in ("zlib", "gzip"):
            return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, limit)
        if compression == "zstd":
            return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed)).read(limit)
    except (zlib.error, zstandard.ZstdError):
        raise ValueError(f"a layer's {compression} data is damaged") from None
    if compression:
        raise ValueError(f"the compression {compression!r} is not zlib, gzip or zstd")
    return packed
