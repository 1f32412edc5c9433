"""What a caller asks for. The library's keywords, the command's options and the protocol all come from `Request`."""

# ruff: noqa: RUF009  (`option` makes a dataclass field)

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from tileloom import options as kinds
from tileloom.errors import RequestError, unknown
from tileloom.generate.paths.stated import MOVEMENT, PATHS, MovementLike, Path, PathLikeEntry, check_path
from tileloom.generate.profile import SAMPLING
from tileloom.generate.rules import Rule
from tileloom.generate.rules.allowed_tiles import AllowedTiles
from tileloom.generate.rules.apart import SPACINGS, Apart, Spacing
from tileloom.generate.rules.connectivity import Connectivity
from tileloom.generate.rules.counts import Counts
from tileloom.generate.rules.entrance_distance import EntranceDistance
from tileloom.generate.rules.group_counts import GroupCounts
from tileloom.generate.rules.mirrored_counts import MirroredCounts
from tileloom.generate.rules.neighbours import Neighbours
from tileloom.generate.rules.paths import Paths
from tileloom.generate.rules.solvable import Solvable
from tileloom.generate.rules.symmetry import Symmetry
from tileloom.generate.rules.whole_at_border import WholeAtBorder
from tileloom.generate.rules.whole_rooms import WholeRooms
from tileloom.maps import MAX_SIDE, MIN_SIDE, Array, Cell, Grid
from tileloom.maps.source import Source
from tileloom.options import Area, Count, Kind, TilesIn, number

if TYPE_CHECKING:
    from tileloom.generate.result import Map

    MapLike = Map | Source | Grid | Sequence[Sequence[int]] | str | PathLike[str]

MAX_SEED = 2**53 - 1  # JSON and GDScript hold it exactly
MAX_MAPS = 10**9
SIDE = replace(number(int, MIN_SIDE, MAX_SIDE), parse=None)  # the command line gives both as --size
FILE_SWITCH = replace(kinds.SWITCH, json=None)  # the protocol names no files


@dataclass(frozen=True)
class Option:
    kind: Kind
    help: str
    default: Any = None
    rules: tuple[type[Rule], ...] = ()  # those that make it hold
    flag: str = ""  # on the command line, where that is not the field's name


def option(kind: Kind, help: str, default: Any = None, *rules: type[Rule], flag: str = "") -> Any:
    return field(default_factory=lambda: copy(default), metadata={Option: Option(kind, help, default, rules, flag)})


@dataclass(frozen=True, eq=False)
class Request:
    """None stands for an option's default. Rules start in the order of their fields."""

    n: int = option(number(int, 1, MAX_MAPS), "How many maps.", 1, flag="-n")
    seed: int | None = option(number(int, 0, MAX_SEED), "Repeats the same maps.")
    _: KW_ONLY
    start: int = option(number(int, 0, MAX_MAPS), "The number of the first map, to split a job across machines.", 0)
    on_step: Callable[[int, Grid], None] | None = option(kinds.FUNCTION, "Sees each step of each map. Raising cancels.")

    width: int | None = option(SIDE, "In cells.")
    height: int | None = option(SIDE, "In cells.")
    conditions: Mapping[str, str] = option(kinds.LEVELS, "A condition's level; see `tileloom info`.", {}, flag="--set")
    like: "MapLike | None" = option(kinds.MAP, "Take the style and the densities from this map.")

    source: "MapLike | None" = option(kinds.MAP, "The map to redraw. Its ? cells (-1) are always drawn.", flag="--from")
    source_ids: Array | Sequence[Sequence[int]] | None = option(kinds.IDS, "The source's editor ids, for a palette.")
    layer: str | Sequence[str] | None = option(kinds.LAYERS, "Only this layer of an editor's file; repeat it for more.")
    region: Area = option(kinds.AREA, "The cells to redraw.")
    lock: Area = option(kinds.AREA, "Cells that never change, even in the region or its mirror image.")
    vary: float | None = option(number(float, 0.01, 1), "Redraw this share of the map or region, such as 0.3.")
    unlock: bool = option(FILE_SWITCH, "Also redraw cells under objects, events and other layers.", False)

    keep: Sequence[str] = option(kinds.NAMES, "Keep these tiles just where they are.", (), AllowedTiles)
    allow: Sequence[TilesIn] = option(kinds.TILES_IN, "Only these tiles; also `walkable` or `solid`.", (), AllowedTiles)
    ban: Sequence[TilesIn] = option(kinds.TILES_IN, "None of these tiles.", (), AllowedTiles)
    outer_wall: bool = option(kinds.SWITCH, "Only walls and entrances on the border.", False, AllowedTiles)
    apart: Sequence[Spacing] = option(SPACINGS, "The least distance between these tiles and those.", (), Apart)
    symmetry: str | None = option(kinds.TEXT, "left-right, top-bottom, both, rotate or none.", None, Symmetry)
    counts: Mapping[str, Count] = option(
        kinds.COUNTS, "A tile's count over the whole map.", {}, Counts, GroupCounts, MirroredCounts, flag="--count"
    )
    neighbours: bool | None = option(
        kinds.SWITCH, "Tiles touch only as the tile set allows.", None, Neighbours, WholeAtBorder, WholeRooms
    )
    connected: bool | None = option(kinds.SWITCH, "Every walkable cell can be reached.", None, Connectivity)
    entrance_distance: int = option(
        number(int, 0, MAX_SIDE**2), "Two entrances or more, at least this walk apart.", 0, EntranceDistance
    )
    solvable: bool | None = option(
        kinds.SWITCH, "It can be solved. On where the tile set names a puzzle.", None, Solvable
    )
    pushes: Count | None = option(
        kinds.RANGE, "The fewest pushes that solve the puzzle, such as 15..25.", None, Solvable
    )

    path: PathLikeEntry | Sequence[PathLikeEntry] = option(
        PATHS, "The player can get from one end to the other. An end is X,Y, a side or a tile.", (), Paths
    )
    reach: Sequence[str] = option(kinds.NAMES, "The player can get to all of these tiles; also `items`.", (), Paths)
    no_traps: bool = option(kinds.SWITCH, "The player can get stuck nowhere.", False, Paths)
    movement: MovementLike | None = option(MOVEMENT, "The player's: walk, walk8, platformer, ladders, or a file.")

    keys: bool | None = option(kinds.SWITCH, "Place a key for each door. On where the tile set has locks.")
    arrival: Cell | None = option(kinds.CELL, "The entrance that the player starts on.")
    chain: bool = option(kinds.SWITCH, "Each map's arrival is where the last one's exit was.", False)
    accept: "Callable[[Map], bool] | None" = option(kinds.FUNCTION, "Says whether to keep a finished map.")
    tries: int = option(number(int, 1, 10_000), "How often a map may be drawn again, whole or in part.", 100)

    steps: int | None = option(SAMPLING["steps"], "Fewer are faster, and more look better.")
    temperature: float | None = option(SAMPLING["temperature"], "Lower is tidier, and higher more varied.")
    guidance: float | None = option(SAMPLING["guidance"], "How hard to push towards a level of rooms or branches.")
    raw: bool = option(kinds.SWITCH, "No rules, budget or guidance: what the network does alone.", False)

    @classmethod
    def of(cls, *values: Any, **keywords: Any) -> "Request":
        """As the constructor, but a misspelt keyword is a RequestError that lists the right ones."""
        for name in keywords:
            if name not in OPTIONS:
                raise unknown("option", name, OPTIONS)
        return cls(*values, **keywords)

    def __post_init__(self) -> None:
        for name, declared in OPTIONS.items():
            value = getattr(self, name)
            checked = copy(declared.default) if value is None else declared.kind.check(name, value)
            object.__setattr__(self, name, checked)
        stated = self.stated()
        for name in ("region", "lock", "keep", "vary", "source_ids"):
            if name in stated and self.source is None:
                raise RequestError(f"{name} needs a map to start from; give one with --from (source=)")
        if self.raw and (names := self.rule_options()):
            raise RequestError(f"raw turns the rules off, so {names[0]} would not hold; leave out one of the two")

    def stated(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        values = {name: getattr(self, name) for name in OPTIONS if getattr(self, name) is not None}
        return {
            name: copy(value)
            for name, value in values.items()
            if OPTIONS[name].default is None or value != OPTIONS[name].default
        }

    @property
    def paths(self) -> list[Path]:
        return [check_path("path", entry) for entry in self.path]

    def needed_tiles(self) -> list[tuple[str, ...]]:
        """For the paths, a map must be able to have one tile of each of these."""
        needed = [(name,) for path in self.paths for name in path.named_ends]
        return needed + [path.on for path in self.paths if path.on]

    def rule_options(self) -> list[str]:
        """The options that turn a rule on."""
        return [name for name in RULE_OPTIONS if getattr(self, name)]

    def rules(self) -> list[type[Rule]]:
        """Every rule that may apply, stated or by default."""
        return [] if self.raw else list(dict.fromkeys(rule for each in OPTIONS.values() for rule in each.rules))


OPTIONS: dict[str, Option] = {declared.name: declared.metadata[Option] for declared in fields(Request)}
RULE_OPTIONS = (*(name for name in OPTIONS if OPTIONS[name].rules), "keys", "arrival", "chain")
