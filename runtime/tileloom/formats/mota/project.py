"""Adding floors to a mota-js project: all of them, or none."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tileloom.errors import FileError, RequestError, unknown
from tileloom.files import PathLike, check_writable, read_bytes, write_bytes
from tileloom.formats.contents import understanding
from tileloom.formats.mota import floors
from tileloom.formats.mota.scripts import Json, Script, grid_source, literal
from tileloom.formats.mota.table import STAIRS
from tileloom.maps import Array

UP, DOWN = {"floorId": ":next", "stair": "downFloor"}, {"floorId": ":before", "stair": "upFloor"}
# A new floor has these settings of the floor that it follows. Engine versions differ in which of them they have.
INHERITED = (
    "canFlyTo",
    "canFlyFrom",
    "canUseQuickShop",
    "cannotViewMap",
    "item_ratio",
    "ratio",
    "defaultGround",
    "bgm",
)


class NewFloor(NamedTuple):
    numbers: Array  # the project's own, [height, width]
    arrival: tuple[int, int]
    exit: tuple[int, int]


class Project:
    def __init__(self, path: PathLike, after: str | None = None) -> None:
        """New floors will follow the floor `after`; by default, the last whose up stair leads to no used floor."""
        self.folder = Path(path, "project") if Path(path, "project").is_dir() else Path(path)
        for name in ("data.js", "maps.js", "floors"):
            if not (self.folder / name).exists():
                raise FileError(f"{path} is not a mota-js project: there is no {self.folder / name}")
        self._data = Script(self.folder / "data.js")
        with understanding(self._data.path, "mota-js data.js"):
            self.floor_ids = ids = self._data.data["main"]["floorIds"]
            if not (isinstance(ids, list) and ids and all(isinstance(name, str) for name in ids)):
                raise ValueError("main.floorIds must list the names of one floor or more")
        if after is not None and after not in ids:
            raise unknown("floor", after, ids)
        loose = (place for place in reversed(range(len(ids))) if self._is_loose_end(place))
        self._place = next(loose, len(ids) - 1) if after is None else ids.index(after)
        self.after, self.below = ids[self._place], self._floor(self._place)
        for name in STAIRS:
            if name not in self.below.table.numbers:
                raise FileError(f"{self.folder / 'maps.js'} has no tile with the id {name}, which stairs need")

    @property
    def way_up(self) -> tuple[int, int] | None:
        """The stair that will lead to the first new floor."""
        return next(iter(self.below.stairs_to(":next")), None)

    def loose_ends(self, new_ids: Sequence[str]) -> list[str]:
        """What the author still has to join up."""
        notes = []
        if not self.way_up:
            notes.append(f'no stair leads to {new_ids[0]} yet; give {self.after} an up stair to ":next"')
        above = self._floor_above(self._place)
        if not (above and above.stairs_to(":before")):
            notes.append(f"no floor above {new_ids[-1]} has a stair back down yet, so its up stair is a loose end")
        return notes

    def free_ids(self, prefix: str, count: int) -> list[str]:
        """Numbered on from the highest in use, whether listed or not, in any letter case."""
        if not re.fullmatch(r"[A-Za-z_]\w{0,40}", prefix, re.ASCII):
            raise RequestError(f"a floor's id takes only letters, digits and _, with no digit first; not {prefix!r}")
        used = [*self.floor_ids, *(path.stem for path in (self.folder / "floors").iterdir())]
        found = (re.fullmatch(prefix + "([0-9]{1,9})", name, re.IGNORECASE) for name in used)
        last = max((int(match[1]) for match in found if match), default=0)
        return [f"{prefix}{last + number}" for number in range(1, count + 1)]

    def check_writable(self, new_ids: Sequence[str]) -> None:
        """Refuse a project that `add` could not write to, before the floors are drawn."""
        check_writable(self._data.path)
        for floor_id in new_ids:
            check_writable(self.floor_path(floor_id))

    def floor_path(self, floor_id: str) -> Path:
        return self.folder / "floors" / f"{floor_id}.js"

    def add(self, new: Sequence[NewFloor], prefix: str = "MT", title: str | None = None) -> list[str]:
        """Returns the new floors' ids. `{n}` in the title is the number in the id."""
        ids = self.free_ids(prefix, len(new))
        sources = [
            self._source(floor, id_, id_.removeprefix(prefix), title) for floor, id_ in zip(new, ids, strict=True)
        ]
        if read_bytes(self._data.path) != self._data.text.encode():
            raise FileError(f"{self._data.path} changed while the floors were drawn, so nothing was added; try again")
        listing = self._data.with_items(["main", "floorIds"], self._place, ids)
        created: list[Path] = []
        try:
            for floor_id, source in zip(ids, sources, strict=True):
                created.append(_claim(self.floor_path(floor_id)))
                write_bytes(created[-1], source.replace("\n", self.below.script.newline).encode())
            write_bytes(self._data.path, listing)  # last, since the game loads only the floors listed here
        except BaseException:
            for path in created:
                path.unlink()
            raise
        return ids

    def _source(self, floor: NewFloor, floor_id: str, number: str, title: str | None) -> str:
        table, numbers = self.below.table, floor.numbers.copy()
        for (x, y), name in zip((floor.arrival, floor.exit), STAIRS, strict=True):
            numbers[y, x] = table.numbers[name]
        for tile in np.unique(numbers).tolist():
            if tile and tile not in table.tiles and not self.below.unlisted(tile):
                raise FileError(f"the palette has the tile number {tile}, and {self.folder / 'maps.js'} does not")
        inherited = {name: self.below.data[name] for name in INHERITED if name in self.below.data}
        fields: Json = {
            "floorId": floor_id,
            "title": (title or floor_id).replace("{n}", number),
            "name": number,
            "width": numbers.shape[1],
            "height": numbers.shape[0],
            **inherited,
            "images": [],
            "firstArrive": [],
            "eachArrive": [],
            "parallelDo": "",
            **{name: {} for name in floors.CELL_FIELDS},
            "changeFloor": {"{},{}".format(*floor.arrival): DOWN, "{},{}".format(*floor.exit): UP},
            "bgmap": [],
            "fgmap": [],
        }
        lines = "".join(f'    "{name}": {literal(value)},\n' for name, value in fields.items())
        return f'main.floors.{floor_id}=\n{{\n{lines}    "map": {grid_source(numbers)}\n}}\n'

    def _floor(self, place: int) -> floors.Floor:
        return floors.read(self.floor_path(self.floor_ids[place]))

    def _floor_above(self, place: int) -> floors.Floor | None:
        return self._floor(place + 1) if place + 1 < len(self.floor_ids) else None

    def _is_loose_end(self, place: int) -> bool:
        """A stair may be one-way on purpose, so it is loose only if nothing happens on the floor that it reaches."""
        if not self._floor(place).stairs_to(":next"):
            return False
        above = self._floor_above(place)
        return above is None or not above.has_story


def _claim(path: Path) -> Path:
    """An empty file, made only if there is none."""
    try:
        path.touch(exist_ok=False)
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None
    return path
