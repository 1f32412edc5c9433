"""The kinds of value that an option can have, in Python, on the command line and in JSON."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from tileloom.errors import RequestError, counted
from tileloom.maps import MAX_SIDE, MIN_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.palette import NO_ID
from tileloom.maps.tileset import MAX_TILES, TileSet

Area = tuple[int, int, int, int] | Array | Sequence[Sequence[bool]] | None  # x, y, width, height; a mask; everywhere
Count = int | tuple[int | None, int | None]
TilesIn = str | tuple[str | Sequence[str], Area]  # one name, everywhere; or names and an area
JsonArea = list[int | list[int | bool]]
RANGE_PATTERN = r"(?:(\d{1,9})|(\d{1,9})?\.\.(\d{1,9})?)"


@dataclass(frozen=True)
class Kind:
    check: Callable[[str, Any], Any]  # takes the option's name and value, and returns a copy that shares nothing
    json: Any = None  # its type in the protocol, if it is offered there
    parse: Callable[[str], Any] | None = None  # from the command line, if it is offered there
    form: str | None = None  # how the command's help shows it
    repeats: bool = False  # `parse` gives a list or a dict, and those of a repeated flag are joined
    most_entries: int = MAX_TILES  # of that list or dict, in the protocol


def must_look_like(name: str, example: str, value: object) -> RequestError:
    return RequestError(f"{name} must look like {example}, not {repr(value)[:80]}")


def match(pattern: str, text: str, example: str) -> tuple[Any, ...]:
    found = re.fullmatch(pattern, text.strip())
    if found is None:
        raise ValueError(f"it must look like {example}, not {text!r}")
    return found.groups()


def check_number(name: str, value: Any, least: float, most: float, kind: type = int) -> Any:
    is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
    if not is_number or not least <= value <= most:
        noun = "a whole number" if kind is int else "a number"
        raise RequestError(f"{name} must be {noun} from {least} to {most}, not {value!r}")
    return kind(value)


def number(kind: type, least: float, most: float) -> Kind:
    return Kind(lambda name, value: check_number(name, value, least, most, kind), kind, kind)


def instance_of(kind: Any, example: str) -> Callable[[str, Any], Any]:
    def check(name: str, value: Any) -> Any:
        if not isinstance(value, kind):
            raise must_look_like(name, example, value)
        return value

    return check


def list_of(check: Callable[[str, Any], Any], example: str) -> Callable[[str, Any], tuple[Any, ...]]:
    is_list = instance_of(list | tuple, example)
    return lambda name, values: tuple(check(name, value) for value in is_list(name, values))


def _dict_of(check: Callable[[str, Any], Any], example: str) -> Callable[[str, Any], dict[str, Any]]:
    is_dict = instance_of(Mapping, example)
    return lambda name, values: {key: check(key, value) for key, value in is_dict(name, values).items()}


def check_names(name: str, names: Any) -> tuple[str, ...]:
    """One tile's name, or several."""
    return list_of(TEXT.check, '["door", "monster"]')(name, [names] if isinstance(names, str) else names)


def parse_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def parse_size(text: str) -> tuple[int, ...]:
    return tuple(map(int, match(r"(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})", text, "21x15 (width x height)")))


def to_grid(name: str, rows: object, tileset: TileSet) -> Grid:
    grid = _to_array(rows)
    if grid.ndim != 2 or grid.dtype.kind not in "iu":
        raise RequestError(f"{name} must be a map, a file's path, or rows of tile ids that are equally long")
    check_number(f"the width of {name}", grid.shape[1], MIN_SIDE, MAX_SIDE)
    check_number(f"the height of {name}", grid.shape[0], MIN_SIDE, MAX_SIDE)
    strange = np.argwhere((grid < UNDRAWN) | (grid >= len(tileset)))
    if len(strange):
        y, x = strange[0]
        raise RequestError(f"{name} has tile id {grid[y, x]} at {x},{y}; this model has 0 to {len(tileset) - 1}")
    return grid.astype(np.int64)


def to_mask(name: str, area: Area, height: int, width: int) -> Array:
    if area is None:
        return np.ones((height, width), bool)
    array = np.asarray(area)
    if array.shape == (height, width):
        return array != 0
    if array.shape != (4,):
        raise RequestError(f"{name} must be x,y,width,height, or a mask of {height} rows and {width} columns")
    x, y, across, down = array.tolist()
    if min(x, y) < 0 or min(across, down) < 1 or x + across > width or y + down > height:
        raise RequestError(f"{name} {x},{y},{across},{down} (x,y,width,height) is not inside the {width}x{height} map")
    mask = np.zeros((height, width), bool)
    mask[y : y + down, x : x + across] = True
    return mask


def to_range(count: Count) -> tuple[int, int | None]:
    least, most = count if isinstance(count, tuple) else (count, count)
    return least or 0, most


def spell_count(name: str, least: int, most: int | None) -> str:
    """As in "at least 400 wall tiles"."""
    noun = f"{name} tile"
    if most is None:
        return f"at least {counted(least, noun)}"
    if most == 0:
        return f"no {noun}s"
    if least == most:
        return f"exactly {counted(most, noun)}"
    if least == 0:
        return f"at most {counted(most, noun)}"
    return f"{least:,} to {counted(most, noun)}"


def _to_array(value: object) -> Array:
    try:
        return np.array(value)
    except ValueError:  # ragged rows
        return np.zeros(0)


def _check_area(name: str, area: Any) -> Area:
    array = _to_array(area)
    if array.shape == (4,) and array.dtype.kind in "iu":
        return tuple(array.tolist())
    if array.ndim != 2 or array.dtype.kind not in "biu":
        raise RequestError(f"{name} must be x,y,width,height, or a mask with the map's rows and columns")
    return array


def _check_ids(name: str, rows: Any) -> Array:
    """None stands for a cell that has no editor id."""
    cells = np.array(rows, object)
    ids = _to_array(np.where(np.equal(cells, None), NO_ID, cells).tolist())  # type: ignore[call-overload]
    if ids.ndim != 2 or ids.dtype.kind != "i":
        raise RequestError(f"{name} must be rows of whole numbers that are equally long")
    return ids


def _parse_area(text: str) -> tuple[int, ...]:
    return tuple(map(int, match(",".join([r"\s*(-?\d{1,9})\s*"] * 4), text, "3,3,7,5 (x,y,width,height)")))


def _check_cell(name: str, cell: Any) -> tuple[int, int]:
    if not isinstance(cell, list | tuple) or len(cell) != 2:
        raise must_look_like(name, "(3, 5), which is x and y", cell)
    x = check_number(f"the x of the {name}", cell[0], 0, MAX_SIDE)
    y = check_number(f"the y of the {name}", cell[1], 0, MAX_SIDE)
    return x, y


def _parse_cell(text: str) -> tuple[int, ...]:
    return tuple(map(int, match(r"(\d{1,9})\s*,\s*(\d{1,9})", text, "3,5 (x,y)")))


def _check_range(name: str, count: Any) -> Count:
    if not isinstance(count, list | tuple) or len(count) != 2:
        return check_number(name, count, 0, 2**31)
    least, most = (None if bound is None else check_number(name, bound, 0, 2**31) for bound in count)
    if least is not None and most is not None and least > most:
        raise RequestError(f"{name} runs from {least} down to {most}; put the smaller number first")
    return least, most


def _check_count(tile: str, count: Any) -> Count:
    return _check_range(f"the count of {tile}", count)


def _read_range(exact: Any, least: Any, most: Any) -> Count:
    return int(exact) if exact else (least and int(least), most and int(most))


def _parse_range(text: str) -> Count:
    return _read_range(*match(RANGE_PATTERN, text, "20, 15..25, 15.. or ..25"))


def _parse_count(text: str) -> dict[str, Count]:
    tile, *bounds = match(r"(.+?)\s*=" + RANGE_PATTERN, text, "door=4, door=4..6, door=4.. or door=..6")
    return {tile: _read_range(*bounds)}


def _parse_level(text: str) -> dict[str, str]:
    name, level = match(r"(.+?)\s*=\s*([^=]+)", text, "monster=high")
    return {name: level.lower()}


def check_tiles_in(name: str, entry: Any) -> tuple[tuple[str, ...], Area]:
    if isinstance(entry, str):
        entry = entry, None
    elif isinstance(entry, Mapping) and entry.keys() <= {"tiles", "area"}:
        entry = entry.get("tiles"), entry.get("area")
    if not isinstance(entry, list | tuple) or len(entry) != 2:
        raise RequestError(f"each entry of {name} is a tile's name, or a pair of names and an area; not {entry!r}")
    names, area = entry
    return check_names(name, names), None if area is None else _check_area(f"the area of {name}", area)


def _parse_tiles_in(text: str) -> list[Any]:
    names, area = match(r"(.+?)(?:@(.+))?", text, "door,monster or walkable@3,3,7,5")
    return [(parse_names(names), area and _parse_area(area))]


SWITCH = Kind(instance_of(bool | np.bool_, "True or False"), bool, bool)
TEXT = Kind(instance_of(str, '"a name"'), str, str)
FUNCTION = Kind(instance_of(Callable, "a function"))
MAP = Kind(lambda name, value: value, list[list[int]], str, "MAP")  # checked, and copied, when it is read
IDS = Kind(_check_ids, list[list[int | None]])
AREA = Kind(_check_area, JsonArea, _parse_area, "X,Y,W,H")
CELL = Kind(_check_cell, tuple[int, int], _parse_cell, "X,Y")
LAYERS = Kind(check_names, None, lambda text: [text], "NAME", repeats=True)
NAMES = Kind(list_of(TEXT.check, '["wall"]'), list[str], parse_names, "TILES", repeats=True)
LEVELS = Kind(_dict_of(TEXT.check, '{"monster": "high"}'), dict[str, str], _parse_level, "NAME=LEVEL", repeats=True)
RANGE = Kind(_check_range, Count, _parse_range, "N[..M]")
COUNTS = Kind(_dict_of(_check_count, '{"door": (4, 6)}'), dict[str, Count], _parse_count, "TILE=N[..M]", repeats=True)
TILES_IN = Kind(
    list_of(check_tiles_in, '["monster", ("walkable", (3, 3, 2, 2))]'),
    list[str | dict[Literal["tiles", "area"], list[str | int | list[int | bool]] | None]],
    _parse_tiles_in,
    "TILES[@X,Y,W,H]",
    repeats=True,
    most_entries=64,
)
