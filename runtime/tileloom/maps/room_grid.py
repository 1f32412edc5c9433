"""The grid that some games lay their rooms out on, and which tiles touch at each place in a room.

Pairs of neighbours alone cannot say that a wall is two cells thick, or that it goes all round. Pairs by place can.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps import Array, Grid
from tileloom.maps.beside import ACCIDENT, Beside
from tileloom.maps.tileset import TileSet

Pairs = tuple[tuple[int, int], ...]

MOST_CELLS = 200_000  # that are looked at
MAX_ROOM_SIDE = 32
MIN_EXPECTED = 10  # sightings that chance would give a pair at a place, for its absence to mean something
MIN_RULED_OUT = 0.15  # of the seams of shuffled rooms; games without a grid stay under 0.01
NEARLY_AS_GOOD = 0.9  # two rooms side by side also repeat, and by chance rule out a little more
COMMON = 0.02  # of the seams at a place
TURNS: dict[str, Callable[[Grid], Grid]] = {"left-right": np.fliplr, "top-bottom": np.flipud, "diagonal": np.transpose}


@dataclass(frozen=True, eq=False)
class RoomGrid:
    """A seam lies between a cell and the one to its right or below it. The first room is in the top left corner."""

    kinds: Array  # [2, room height, room width]: the kind of each cell's two seams
    pairs: tuple[Pairs, ...]  # that each kind allows
    tiles: int

    def __post_init__(self) -> None:
        has_kinds = self.kinds.ndim == 3 and len(self.kinds) == 2 and np.isin(self.kinds, range(len(self.pairs))).all()
        if not has_kinds or not np.isin(np.concatenate(self.pairs), range(self.tiles)).all():
            raise RequestError("the grid of rooms does not fit the model")

    @property
    def room(self) -> tuple[int, int]:
        """Rows and columns."""
        return self.kinds.shape[1], self.kinds.shape[2]

    @cached_property
    def beside(self) -> list[Beside]:
        """For each kind. Only right and left are set, which stand for below and above too."""
        return [Beside({"right": pairs, "below": ()}, self.tiles) for pairs in self.pairs]

    @cached_property
    def allowed(self) -> Array:
        """[kinds, tiles, tiles]"""
        allowed = np.zeros((len(self.pairs), self.tiles, self.tiles), bool)
        for kind, pairs in enumerate(self.pairs):
            allowed[kind, *np.transpose(pairs)] = True
        return allowed

    @property
    def is_void(self) -> Array:
        """For each tile, whether it can fill a whole room, as what lies where no room is does."""
        return np.diagonal(self.allowed.all(0))

    def kinds_over(self, height: int, width: int) -> Array:
        """[2, height, width]"""
        rows, columns = self.room
        return self.kinds[:, np.arange(height)[:, None] % rows, np.arange(width) % columns]

    def to_dict(self) -> dict[str, Any]:
        return {"kinds": self.kinds.tolist(), "pairs": self.pairs}

    @classmethod
    def from_dict(cls, data: dict[str, Any], tiles: int) -> "RoomGrid":
        pairs = tuple(tuple((first, second) for first, second in kind) for kind in data["pairs"])
        return cls(np.array(data["kinds"], np.int64), pairs, tiles)


def find_room_grid(grids: Sequence[Grid], tileset: TileSet) -> RoomGrid | None:
    """The grid of a game without art, if its maps show one beyond doubt."""
    if tileset.has_art:
        return None
    tiles = len(tileset)
    cells = np.cumsum([grid.size for grid in grids]) * 2 ** len(tileset.flips)
    sample = list(grids[: int(np.searchsorted(cells, MOST_CELLS)) + 1])
    for flip in tileset.flips:
        sample += [TURNS[flip](grid) for grid in sample]
    heights, widths = np.transpose([grid.shape for grid in sample])
    sizes = product(_room_sides(heights), _room_sides(widths))
    shares = {room: _share_ruled_out(_seams(sample, room, tiles)) for room in sizes}
    best = max(shares.values(), default=0)
    if best < MIN_RULED_OUT:
        return None
    room = min((room for room, share in shares.items() if share >= NEARLY_AS_GOOD * best), key=np.prod)
    return _pooled(_seams(sample, room, tiles), room, tiles)


def _room_sides(lengths: Array) -> list[int]:
    """Those that every map is a whole number of, and that the longest has two of."""
    longest = min(lengths.max() // 2, MAX_ROOM_SIDE)
    return [side for side in range(3, longest + 1) if not (lengths % side).any()]


def _seams(grids: Sequence[Grid], room: tuple[int, int], tiles: int) -> Array:
    """[places, rooms]: the two tiles at each seam as one number, or -1 at a map's border."""
    rooms = []
    for grid in grids:
        seams = np.full((2, *grid.shape), -1)
        seams[0, :, :-1] = grid[:, :-1].astype(int) * tiles + grid[:, 1:]
        seams[1, :-1] = grid[:-1].astype(int) * tiles + grid[1:]
        cut = seams.reshape(2, len(grid) // room[0], room[0], -1, room[1])
        rooms.append(cut.transpose(0, 2, 4, 1, 3).reshape(2 * room[0] * room[1], -1))
    return np.concatenate(rooms, axis=1)


def _share_ruled_out(seams: Array) -> float:
    """How many seams would be out of place in shuffled rooms, going by the pairs that are plainly missing."""
    counts = np.bincount(seams[seams >= 0])
    shares, sightings = counts / counts.sum(), (seams >= 0).sum(1)
    ruled_out = 0.0
    for pair in np.flatnonzero(shares >= COMMON):
        expected = shares[pair] * sightings
        is_missing = (expected >= MIN_EXPECTED) & ((seams == pair).sum(1) <= ACCIDENT * expected)
        ruled_out += shares[pair] * is_missing.mean()
    return ruled_out


def _pooled(seams: Array, room: tuple[int, int], tiles: int) -> RoomGrid:
    """Places with the same common pairs are of one kind. So a rare tile may lie wherever its like has lain."""
    seen = [row[row >= 0] for row in seams]
    kind_of: dict[bytes, int] = {}
    kinds = []
    for row in seen:
        pairs, counts = np.unique(row, return_counts=True)
        kinds.append(kind_of.setdefault(pairs[counts >= COMMON * len(row)].tobytes(), len(kind_of)))
    pools = [[row for row, kind in zip(seen, kinds, strict=True) if kind == pool] for pool in kind_of.values()]
    allowed = tuple(_usual_pairs(np.concatenate(pool), tiles) for pool in pools)
    return RoomGrid(np.reshape(kinds, (2, *room)), allowed, tiles)


def _usual_pairs(seams: Array, tiles: int) -> Pairs:
    """Without accidents: one broken room in a whole game must not allow a gap in every wall."""
    counts = np.bincount(seams, minlength=tiles**2).reshape(tiles, tiles)
    expected = np.outer(counts.sum(1), counts.sum(0)) / len(seams)
    return tuple((first, second) for first, second in np.argwhere(counts > ACCIDENT * expected).tolist())
