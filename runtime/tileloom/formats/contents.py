"""What every reader returns: a file's maps in the file's own values, before any tile set is involved."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tileloom.errors import FileError
from tileloom.files import read_text
from tileloom.formats.tile_info import TileInfo, Uses
from tileloom.maps import Array
from tileloom.maps.tileset import TileSet

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_LAYER_CELLS = 2048**2
MAX_MAP_CELLS = 8 * MAX_LAYER_CELLS  # of all layers together
MAX_NESTING = 100
HOLE = -(2**40)  # the value of a cell written as `?` or `null` among numbers


class NoMaps(FileError):
    """The file is sound, but it is something other than a map."""


class StoredMap(NamedTuple):
    """One map of a file."""

    values: Array  # [height, width]
    name: str = ""
    line: int = 0  # of the first row, where each row is a line
    position: int = 0  # what else its reader needs to find it again


@dataclass
class MapFile:
    """It may hold more than its maps, so a redraw goes into a copy of it."""

    path: Path
    maps: list[StoredMap] = field(default_factory=list)
    layer: str = ""  # the one that was read, in formats with layers
    suffixes: tuple[str, ...] = field(init=False, repr=False)  # the names that a copy can be saved under

    def tile_info(self, value: int) -> TileInfo:
        return TileInfo("number", number=value)

    def picture(self, value: int) -> "Image | None":
        """The editor's art for a value."""
        return None

    def locked(self, stored: StoredMap) -> Array | None:
        """The cells that a redraw keeps by default."""
        return None

    def place(self, stored: StoredMap, y: int, x: int) -> str:
        if stored.line:
            return f"{self.path}, line {stored.line + y}, column {x + 1}"
        return f"{self.path}{'#' + stored.name if stored.name else ''}, cell {x},{y}"

    def values(self) -> Sequence[int]:
        """Every value that the file defines and a cell could be given."""
        raise NotImplementedError

    def unlisted(self, number: int) -> list[int]:
        """The value for an editor id that the file may use without defining it."""
        return []

    def flipped(self, value: int, flips: str) -> int:
        """The value of the same tile with these flips, in a format that has them."""
        return value

    def rewritten(self, stored: StoredMap, values: Array, target: Path) -> dict[Path, bytes]:
        """The files that make a copy at `target` with new values in one map. Call it once for each opening."""
        raise NotImplementedError

    def palette_cells(self, stored: StoredMap, is_open: Array) -> Array:
        """The cells that show how the game uses its tiles. `is_open` are those that can be walked on."""
        return np.ones(stored.values.shape, bool)

    def game_palette(self, tileset: TileSet, uses: Uses) -> TileSet | None:
        """The palette for these uses, where the file's game says more about it than how often each tile is used."""
        return None


@contextmanager
def understanding(path: Path, what: str) -> Iterator[None]:
    """Inside, a field that is missing or of the wrong type is the file's fault."""
    try:
        yield
    except KeyError as error:
        raise FileError(f"{path} is not a valid {what}: it lacks {error}") from None
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError) as error:
        raise FileError(f"{path} is not a valid {what}: {str(error)[:120]}") from None


def too_deep(path: Path) -> FileError:
    return FileError(f"{path} is nested deeper than the limit of {MAX_NESTING} levels")


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def parse_json(text: str, path: Path) -> Any:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(f"{path}, line {error.lineno}: this is not valid JSON ({error.msg})") from None
    except RecursionError:
        raise too_deep(path) from None
    except ValueError:
        raise FileError(f"{path} holds a number with too many digits") from None
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        level = [member for group in members for member in group if type(member) in (dict, list)]
    if level:
        raise too_deep(path)
    return data


def dump_json(data: Any, minified: bool = False) -> bytes:
    """Indented, with each list of numbers on one line, since a layer has thousands."""
    import msgspec

    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    text = packed.encode(errors="backslashreplace")
    if minified:
        return text
    spaced = msgspec.json.format(text, indent=1)
    return re.sub(rb"\[\n[-\d,.\s]+\]", lambda numbers: b"".join(numbers[0].split()), spaced) + b"\n"


def objects_in(data: Any) -> Iterator[dict[str, Any]]:
    """Every JSON object in `data`, at any depth."""
    pending = [data]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
        pending += [item for item in (node.values() if isinstance(node, dict) else node) if type(item) in (dict, list)]


def check_size(path: Path, width: int, height: int) -> None:
    if min(width, height) < 0 or width * height > MAX_LAYER_CELLS:
        raise FileError(f"{path} has a {width}x{height} map; the limit is {MAX_LAYER_CELLS:,} cells")


def choose_layer(path: Path, names: Sequence[str], wanted: str | None) -> int:
    """The index of a layer, given its name, its `group/name` or its number from 1. The default is the first."""
    if wanted is None:
        return 0
    for same in (str, lambda name: name.rpartition("/")[2], str.casefold, lambda name: name.rpartition("/")[2].lower()):
        found = [index for index, name in enumerate(names) if same(name) in (wanted, wanted.casefold())]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " or ".join(str(index + 1) for index in found)
            raise FileError(f"{path} has several layers named {wanted!r}; give --layer the number {numbers}")
    if wanted in map(str, range(1, len(names) + 1)):
        return int(wanted) - 1
    raise FileError(f"{path} has no layer {wanted!r}; choose from {', '.join(names[:24])}")
