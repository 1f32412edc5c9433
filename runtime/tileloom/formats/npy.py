"""NumPy's .npy: whole numbers, [height, width] or [maps, height, width]. No pickle is ever loaded."""

from collections.abc import Iterable
from pathlib import Path
from tokenize import TokenError

import numpy as np

from tileloom.errors import FileError
from tileloom.files import MAX_FILE_BYTES, PathLike, replacing
from tileloom.formats.contents import Draft, MapFile
from tileloom.formats.matching import numbers_of
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.tileset import TileSet

HEADER_BYTES = 128  # what NumPy's header for three axes is padded to


def read(path: Path) -> MapFile:
    try:
        array = np.lib.format.open_memmap(path, "r")
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, EOFError, OverflowError, TokenError):
        raise FileError(f"{path} is not a whole .npy file of numbers; save it with numpy.save") from None
    if array.nbytes > MAX_FILE_BYTES:
        raise FileError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB; split it")
    if array.ndim not in (2, 3) or not array.size:
        raise FileError(f"{path} has the shape {array.shape}; it must be [height, width] or [maps, height, width]")
    if array.dtype.kind not in "biuf" or not (np.abs(array, dtype=float) < 2**32).all() or (array % 1).any():
        raise FileError(f"{path} must hold tiles' numbers, which are whole and under 2^32")
    return MapFile(path, [Draft(values) for values in np.array(array, np.int64).reshape(-1, *array.shape[-2:])])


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
