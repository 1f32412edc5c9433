"""NumPy's .npy: whole numbers, [height, width] or [maps, height, width]. No pickle is ever loaded."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tokenize import TokenError

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, read_bytes, replacing
from tileloom.formats.contents import HOLE, MapFile, StoredMap
from tileloom.formats.matching import numbers_of
from tileloom.formats.plain import PlainFile
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.tileset import TileSet

HEADER_BYTES = 128  # what NumPy's header for three axes is padded to


@dataclass
class NpyFile(PlainFile):
    suffixes = (".npy",)
    data: bytes = field(default=b"", repr=False)

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        """The header, the type of the numbers and their order stay."""
        data = bytearray(self.data)
        array = _array_in(self.path, data)
        cells = array[stored.position] if array.ndim == 3 else array
        changed = values != stored.values
        numbers = np.where(values == HOLE, UNDRAWN, values)[changed]
        with np.errstate(over="ignore"):
            converted = numbers.astype(array.dtype)
        if (converted != numbers).any():
            number = numbers[converted != numbers][0]
            raise FileError(f"{self.path} holds {array.dtype}, which has no {number}; save it with a wider type")
        cells[changed] = converted
        return {target: bytes(data)}


def read(path: Path) -> MapFile:
    data = read_bytes(path)
    array = _array_in(path, data)
    if not (np.abs(array, dtype=float) < 2**32).all() or (array % 1).any():
        raise FileError(f"{path} must hold tiles' numbers, which are whole and under 2^32")
    maps = np.array(array, np.int64).reshape(-1, *array.shape[-2:])
    return NpyFile(path, [StoredMap(values, position=index) for index, values in enumerate(maps)], data=data)


def _array_in(path: Path, data: bytes | bytearray) -> Array:
    """A view of the file's bytes."""
    stream = io.BytesIO(data)
    try:
        major, _ = np.lib.format.read_magic(stream)
        read_header = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        shape, by_columns, dtype = read_header(stream)
        if dtype.kind not in "biuf":
            raise FileError(f"{path} is not a .npy file of numbers: it holds {dtype.name}")
        array = np.ndarray(shape, dtype, data, stream.tell(), order="F" if by_columns else "C")
    except (ValueError, TypeError, EOFError, OverflowError, SyntaxError, TokenError):
        raise FileError(f"{path} is not a whole .npy file of numbers; save it with numpy.save") from None
    if array.ndim not in (2, 3) or not array.size:
        raise FileError(f"{path} has the shape {array.shape}; it must be [height, width] or [maps, height, width]")
    return array


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    """The header comes last, when the number of maps is known."""
    numbers = np.append(numbers_of(tileset), UNDRAWN)
    numbers = numbers.astype("<i4" if np.abs(numbers).max() < 2**31 else "<i8")
    count, shape = 0, None
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.seek(HEADER_BYTES)
        for grid in grids:
            if grid.shape != (shape := shape or grid.shape):
                raise FileError(f"the maps in {path} must all be one size; write text or JSON instead")
            file.write(numbers[grid].tobytes())
            count += 1
        file.seek(0)
        shape = shape if count == 1 else (count, *(shape or (0, 0)))
        np.lib.format.write_array_header_1_0(file, {"descr": numbers.dtype.str, "fortran_order": False, "shape": shape})
