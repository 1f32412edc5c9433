"""What the runtime knows about a generator besides its graph: the typed form of its manifest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.maps import MAX_SIDE, Array, Grid
from tileloom.maps.conditions import Condition, labels_of
from tileloom.maps.connectivity import border
from tileloom.maps.measures import count_values, measure, stacks
from tileloom.maps.room_grid import RoomGrid
from tileloom.maps.tileset import TileSet
from tileloom.options import COUNTS, SWITCH, check_number, number

KIND = "generator"
MAPS_FOR_COUNT_RULES = 10  # with fewer, what all of them have may be chance
SAMPLING = {"steps": number(int, 1, 1024), "temperature": number(float, 0.01, 10), "guidance": number(float, 0, 10)}


@dataclass(frozen=True)
class Summaries:
    """Of training maps, one row each. A new map borrows whatever its request leaves open from one."""

    labels: Array  # [maps, conditions]
    counts: Array  # [maps, 2, tiles]: on the border and inside it, since the two scale differently with size
    styles: Array  # [maps, style slots]

    @classmethod
    def of(cls, grids: Sequence[Grid], styles: Array, profile: "Profile") -> "Summaries":
        tileset = profile.tileset
        counts = np.zeros((len(grids), 2, len(tileset)), np.int64)
        for places, stack in stacks(grids):
            ring = border(*stack.shape[1:])
            counts[places] = np.stack([count_values(stack[:, part], len(tileset)) for part in (ring, ~ring)], axis=1)
        return cls(labels_of(profile.conditions, measure(grids, tileset), tileset), counts, styles)


@dataclass(frozen=True)
class Sampling:
    """The defaults of the unmasking loop."""

    steps: int = 16
    temperature: float = 0.7
    guidance: float = 1.0
    gap: int = 0  # in a drawing by example, the cells between patches; a trained network joins them better than counts

    def __post_init__(self) -> None:
        for name, kind in SAMPLING.items():
            kind.check(name, getattr(self, name))


@dataclass(frozen=True)
class Profile:
    tileset: TileSet
    width: int  # the default size
    height: int
    window: int = 20  # larger maps are drawn in windows with sides of this length
    fixed_size: bool = False  # the graph takes the default size only, which is then the window too
    period: tuple[int, int] | None = None  # rows and columns, where maps are laid out on a grid of screens or rooms
    room_grid: RoomGrid | None = field(default=None, repr=False, kw_only=True)
    side_view: bool = field(default=False, kw_only=True)  # a guess, so that a path is not taken for a walk in the air
    conditions: tuple[Condition, ...] = ()
    style_slots: int = 0
    style_codes: int = 0  # the size of each style slot's codebook; this value itself means "unspecified"
    summaries: Summaries | None = None
    # Whole maps. A profile with them draws by their pairs of neighbours and their patches; see selection.py.
    examples: tuple[Grid, ...] = field(default=(), repr=False)
    connected: bool = False  # whether the connectivity rule is on by default
    counts: dict[str, tuple[int, int | None]] = field(default_factory=dict)  # count rules that are on by default
    sampling: Sampling = Sampling()

    def __post_init__(self) -> None:
        for name in ("width", "height", "window"):
            check_number(name, getattr(self, name), 2, MAX_SIDE)
        for name in ("style_slots", "style_codes"):
            check_number(name, getattr(self, name), 0, 2**16)
        for name in ("fixed_size", "side_view", "connected"):
            SWITCH.check(name, getattr(self, name))
        for name in [*COUNTS.check("counts", self.counts), *(c.name for c in self.conditions if c.is_density)]:
            self.tileset.id(name)
        if self.summaries:
            maps, tiles = len(self.summaries.counts), len(self.tileset)
            for name, shape, most in (
                ("labels", (maps, len(self.conditions)), [condition.unspecified for condition in self.conditions]),
                ("counts", (maps, 2, tiles), 2**32),
                ("styles", (maps, self.style_slots), self.style_codes),
            ):
                rows = getattr(self.summaries, name)
                if rows.shape != shape or (rows < 0).any() or (rows > most).any():
                    raise RequestError(f"the {name} of the training maps do not fit the model")

    @cached_property
    def equally_many(self) -> list[list[int]]:
        """Groups of tiles whose counts are equal in every training map, as those of boxes and goals are."""
        if self.summaries is None or len(self.summaries.counts) < MAPS_FOR_COUNT_RULES:
            return []
        groups = defaultdict(list)
        for tile, counts in enumerate(self.summaries.counts.sum(1).T):
            if counts.all():
                groups[counts.tobytes()].append(tile)
        return [group for group in groups.values() if len(group) > 1]

    def condition(self, name: str) -> Condition:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        raise unknown("condition", name, (condition.name for condition in self.conditions))

    def to_manifest(self) -> dict[str, Any]:
        manifest = {"kind": KIND, **asdict(self), "tileset": self.tileset.to_dict()}
        summaries = manifest.pop("summaries")
        manifest["examples"] = [grid.tolist() for grid in self.examples]
        manifest["room_grid"] = self.room_grid and self.room_grid.to_dict()
        return manifest | {"records": summaries and {name: rows.tolist() for name, rows in summaries.items()}}

    @classmethod
    def from_manifest(cls, manifest: dict[str, Any]) -> "Profile":
        plain = ("width", "height", "window", "fixed_size", "style_slots", "style_codes", "connected")
        records, period, sampling = manifest["records"], manifest.get("period"), manifest["sampling"]
        tileset, room_grid = TileSet.from_dict(manifest["tileset"]), manifest.get("room_grid")
        return cls(
            tileset=tileset,
            side_view=manifest.get("side_view", False),
            room_grid=room_grid and RoomGrid.from_dict(room_grid, len(tileset)),
            conditions=tuple(
                Condition(c["name"], tuple(c["levels"]), tuple(c["cuts"])) for c in manifest["conditions"]
            ),
            summaries=records and Summaries(**{name: np.array(rows, np.int64) for name, rows in records.items()}),
            counts={name: (least, most) for name, (least, most) in manifest["counts"].items()},
            sampling=Sampling(**{key: sampling[key] for key in SAMPLING}, gap=int(sampling.get("gap", 0))),
            examples=tuple(np.array(rows, np.int64) for rows in manifest.get("examples", ())),
            period=period and (period[0], period[1]),
            **{key: manifest[key] for key in plain},
        )
