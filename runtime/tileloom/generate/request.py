"""What a caller asks for. Every field is a keyword of `Generator.generate`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.files import PathLike
from tileloom.generate.result import Map
from tileloom.maps import MAX_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.tileset import TileSet

MIN_SIDE = 5
MAX_STEPS = 1024
MAX_TRIES = 10_000

MapLike = Map | Grid | Sequence[Sequence[int]] | PathLike
Area = tuple[int, int, int, int] | Array | Sequence[Sequence[bool]] | None  # x, y, width, height; a mask; everywhere
Count = int | tuple[int | None, int | None]
TilesIn = str | tuple[str | Sequence[str], Area]  # one name, everywhere; or names and an area


@dataclass(frozen=True)
class Request:
    width: int | None = None
    height: int | None = None
    conditions: Mapping[str, str] = field(default_factory=dict)
    like: MapLike | None = None

    source: MapLike | None = None  # its cells of -1 are drawn, and so is the region
    layer: str | None = None  # of an editor's file
    region: Area = None
    keep: Sequence[str] = ()  # tiles that stay just where the source has them
    vary: float | None = None  # the share of the region to redraw, chosen anew for each map
    unlock: bool = False  # also redraw the cells that an editor's file has objects, events or other tiles on

    counts: Mapping[str, Count] = field(default_factory=dict)
    allow: Sequence[TilesIn] = ()
    ban: Sequence[TilesIn] = ()
    symmetry: str | None = None
    connected: bool | None = None  # None: as the model's training maps suggest
    neighbours: bool = True  # the tile set's allowed neighbours, if it has any
    entrance_distance: int = 0
    accept: Callable[[Map], bool] | None = None
    tries: int = 50  # for `accept`

    steps: int | None = None
    temperature: float | None = None
    guidance: float | None = None
    raw: bool = False

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Request":
        names = [option.name for option in fields(cls)]
        for name in options:
            if name not in names:
                raise unknown("option", name, names)
        return cls(**{name: value for name, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        for name, kind, least, most in (
            ("width", Integral, MIN_SIDE, MAX_SIDE),
            ("height", Integral, MIN_SIDE, MAX_SIDE),
            ("vary", Real, 0.01, 1),
            ("entrance_distance", Integral, 0, MAX_SIDE**2),
            ("tries", Integral, 1, MAX_TRIES),
            ("steps", Integral, 1, MAX_STEPS),
            ("temperature", Real, 0.01, 10),
            ("guidance", Real, 0, 10),
        ):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), least, most, kind)
        for name, shape, example in (
            ("conditions", Mapping, '{"monster": "high"}'),
            ("counts", Mapping, '{"door": (4, 6)}'),
            ("keep", list | tuple, '["wall"]'),
            ("allow", list | tuple, '[("walkable", (3, 3, 2, 2))]'),
            ("ban", list | tuple, '["monster"]'),
            ("connected", bool | None, "True"),
        ):
            if not isinstance(getattr(self, name), shape):
                raise RequestError(f"{name} must look like {example}, not {getattr(self, name)!r}")
        if self.accept is not None and not callable(self.accept):
            raise RequestError("accept must be a function that takes a map and returns True or False")
        if self.source is None:
            for name, given in ("region", self.region is not None), ("keep", self.keep), ("vary", self.vary):
                if given:
                    raise RequestError(f"{name} needs a map to start from; give one with --from (source=)")
        if self.raw:
            for name in ("counts", "allow", "ban", "keep", "connected", "entrance_distance"):
                if getattr(self, name):
                    raise RequestError(f"raw turns the rules off, so {name} would not hold; leave out one of the two")


def check_number(name: str, value: Any, least: float, most: float, kind: type = Integral) -> None:
    if isinstance(value, bool) or not isinstance(value, kind) or not least <= value <= most:  # type: ignore[operator]
        noun = "a whole number" if kind is Integral else "a number"
        raise RequestError(f"{name} must be {noun} from {least} to {most}, not {value!r}")


def to_grid(name: str, value: MapLike, tileset: TileSet, layer: str | None = None) -> tuple[Grid, Array]:
    """The tile ids of a map given in any form, and which of its cells an editor's file locks."""
    locked = None
    if isinstance(value, str | os.PathLike):
        from tileloom.formats import read_source

        source = read_source(value, tileset, layer)
        value, locked = source.tiles, source.locked
    grid = _to_array(value.tiles if isinstance(value, Map) else value)
    if grid.ndim != 2 or grid.dtype.kind not in "iu":
        raise RequestError(f"{name} must be a map, a file's path, or rows of tile ids that are equally long")
    check_number(f"the width of {name}", grid.shape[1], MIN_SIDE, MAX_SIDE)
    check_number(f"the height of {name}", grid.shape[0], MIN_SIDE, MAX_SIDE)
    for y, x in np.argwhere((grid < UNDRAWN) | (grid >= len(tileset)))[:1]:
        raise RequestError(f"{name} has tile id {grid[y, x]} at {x},{y}; this model has 0 to {len(tileset) - 1}")
    return grid.astype(np.int64), np.zeros(grid.shape, bool) if locked is None else locked


def to_mask(name: str, area: Area, height: int, width: int) -> Array:
    if area is None:
        return np.ones((height, width), bool)
    array = _to_array(area)
    if array.shape == (height, width) and array.dtype.kind in "biu":
        return array != 0
    if array.shape != (4,) or array.dtype.kind not in "iu":
        raise RequestError(f"{name} must be x,y,width,height, or a mask of {height} rows and {width} columns")
    x, y, across, down = array.tolist()
    if min(x, y) < 0 or min(across, down) < 1 or x + across > width or y + down > height:
        raise RequestError(f"{name} {x},{y},{across},{down} (x,y,width,height) is not inside the {width}x{height} map")
    mask = np.zeros((height, width), bool)
    mask[y : y + down, x : x + across] = True
    return mask


def to_range(name: str, count: Count) -> tuple[int, int | None]:
    least, most = count if isinstance(count, list | tuple) and len(count) == 2 else (count, count)
    for bound in (least, most):
        if bound is not None:
            check_number(f"the count of {name}", bound, 0, 2**31)
    if most is not None and (least or 0) > most:
        raise RequestError(f"the count of {name} runs from {least} down to {most}; put the smaller number first")
    return int(least or 0), None if most is None else int(most)


def _to_array(value: object) -> Array:
    try:
        return np.asarray(value)
    except ValueError:  # ragged rows
        return np.zeros(0)
