"""A path and a movement as a request states them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NamedTuple

from tileloom.errors import RequestError
from tileloom.maps import MAX_SIDE, Cell
from tileloom.maps.movement import PRESETS, Movement
from tileloom.options import CELL, Kind, check_names, check_number, list_of, match, must_look_like, parse_names

SIDES = ("left", "right", "top", "bottom")
FORM = "left:right, 2,14:37,3 or start:goal, and then =LEAST or @TILES if you like"
EXAMPLE = '["left:right", {"start": (2, 14), "goal": "flag", "least": 40, "on": ["road"]}]'
KEYS = ("start", "goal", "least", "on")
MAX_PATHS = 16
MAX_TEXT = 500


class Path(NamedTuple):
    start: Cell | str  # a cell, a side or a tile's name
    goal: Cell | str
    least: int = 0  # cells of the shortest way
    on: tuple[str, ...] = ()  # the tiles that it keeps to

    def __str__(self) -> str:
        return f"the path from {spell(self.start)} to {spell(self.goal)}"

    @property
    def named_ends(self) -> list[str]:
        return [end for end in (self.start, self.goal) if isinstance(end, str) and end not in SIDES]


def spell(end: Cell | str) -> str:
    return end if isinstance(end, str) else f"{end[0]},{end[1]}"


PathLikeEntry = str | Path | Mapping[str, Any] | Sequence[Any]
MovementLike = Movement | Mapping[str, Any] | str | PathLike[str]


def check_path(name: str, entry: Any) -> Path:
    if isinstance(entry, str):
        try:
            entry = _parse(entry)
        except ValueError as error:
            raise RequestError(f"a path is wrong: {error}") from None
    elif isinstance(entry, Mapping) and {"start", "goal"} <= entry.keys() <= set(KEYS):
        entry = Path(**{key: value for key, value in entry.items() if value is not None or key in KEYS[:2]})
    elif isinstance(entry, list | tuple) and 2 <= len(entry) <= len(KEYS):
        entry = Path(*entry)
    else:
        raise must_look_like(name, EXAMPLE, [entry])
    least = check_number("a path's least length", entry.least, 0, MAX_SIDE**2)
    path = Path(_check_end("start", entry.start), _check_end("goal", entry.goal), least, check_names("on", entry.on))
    if path.start == path.goal and not path.named_ends:
        raise RequestError(f"{path} goes nowhere; give two different ends")
    return path


def _check_paths(name: str, entries: Any) -> tuple[Path, ...]:
    is_one = isinstance(entries, str | Path | Mapping)
    paths = list_of(check_path, EXAMPLE)(name, [entries] if is_one else entries)
    if len(paths) > MAX_PATHS:
        raise RequestError(f"a map can have {MAX_PATHS} paths, not {len(paths)}")
    return paths


def _check_end(name: str, end: Any) -> Cell | str:
    if not isinstance(end, str):
        cell: Cell = CELL.check(f"path's {name}", end)
        return cell
    return end.lower() if end.lower() in SIDES else end


# A cell or a side; or else a name, which in a layered map may end in a colon and the tile's place in its tileset.
END = rf"\s*(?:(\d{{1,9}})\s*,\s*(\d{{1,9}})|((?i:{'|'.join(SIDES)})|[^:=@]+?(?::\d+(?:/\d+)*(?:-\w+)?)??))\s*"


def _parse(text: str) -> Path:
    if len(text) > MAX_TEXT:
        raise ValueError(f"it must have {MAX_TEXT} characters or fewer")
    *ends, least, on = match(rf"{END}:{END}(?:=\s*(\d{{1,9}})\s*)?(?:@(.+))?", text, FORM)
    start, goal = (name or (int(x), int(y)) for x, y, name in (ends[:3], ends[3:]))
    return Path(start, goal, int(least or 0), tuple(parse_names(on)) if on else ())


def _check_movement(name: str, value: Any) -> Any:
    """A file is read when the request is resolved."""
    is_file = isinstance(value, PathLike) or (isinstance(value, str) and value.lower() not in PRESETS)
    return value if is_file else Movement.of(value)


PATHS = Kind(
    _check_paths,
    list[str | dict[Literal["start", "goal", "least", "on"], str | int | list[int | str] | None]],
    lambda text: [_parse(text)],
    "START:GOAL[=LEAST][@TILES]",
    repeats=True,
    most_entries=MAX_PATHS,
)
# The protocol names no files.
MOVEMENT = Kind(_check_movement, Literal["walk", "walk8", "platformer", "ladders"] | dict[str, Any], str, "NAME|FILE")
