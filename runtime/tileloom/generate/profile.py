"""What the runtime knows about a generator besides its graph: the typed form of its manifest."""

from dataclasses import asdict, dataclass, field

import numpy as np

from tileloom.engine.manifest import Manifest
from tileloom.errors import unknown
from tileloom.maps import Array
from tileloom.maps.conditions import Condition
from tileloom.maps.tileset import TileSet

KIND = "generator"


@dataclass(frozen=True)
class Records:
    """Summaries of training maps, one row each. A new map borrows whatever its request leaves open from one."""

    labels: Array  # [records, conditions]
    counts: Array  # [records, 2, tiles]: on the border and inside it, since the two scale differently with size
    styles: Array  # [records, style slots]


@dataclass(frozen=True)
class Sampling:
    """The defaults of the unmasking loop."""

    steps: int = 16
    temperature: float = 0.7
    guidance: float = 1.0


@dataclass(frozen=True)
class Profile:
    tileset: TileSet
    width: int  # the default size
    height: int
    window: int = 20  # larger maps are drawn in windows with sides of this length
    fixed_size: bool = False  # the graph takes the default size only, which is then the window too
    period: tuple[int, int] | None = None  # rows and columns, where maps are laid out on a grid of screens or rooms
    conditions: tuple[Condition, ...] = ()
    style_slots: int = 0
    style_codes: int = 0  # the size of each style slot's codebook; this value itself means "unspecified"
    records: Records | None = None
    connected: bool = False  # whether the connectivity rule is on by default
    counts: dict[str, tuple[int, int | None]] = field(default_factory=dict)  # count rules that are on by default
    sampling: Sampling = Sampling()

    def condition(self, name: str) -> Condition:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        raise unknown("condition", name, (condition.name for condition in self.conditions))

    def to_manifest(self) -> Manifest:
        records = self.records and {name: rows.tolist() for name, rows in asdict(self.records).items()}
        return {"kind": KIND, **asdict(self), "tileset": self.tileset.to_dict(), "records": records}

    @classmethod
    def from_manifest(cls, manifest: Manifest) -> "Profile":
        plain = ("width", "height", "window", "fixed_size", "style_slots", "style_codes", "connected")
        records, period = manifest["records"], manifest.get("period")
        return cls(
            tileset=TileSet.from_dict(manifest["tileset"]),
            conditions=tuple(
                Condition(c["name"], tuple(c["levels"]), tuple(c["cuts"])) for c in manifest["conditions"]
            ),
            records=records and Records(**{name: np.array(rows, np.int64) for name, rows in records.items()}),
            counts={name: (least, most) for name, (least, most) in manifest["counts"].items()},
            sampling=Sampling(**{key: manifest["sampling"][key] for key in asdict(Sampling())}),
            period=period and (period[0], period[1]),
            **{key: manifest[key] for key in plain},
        )
