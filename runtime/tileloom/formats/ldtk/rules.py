"""One auto-layer rule: where it fits, and which tiles it draws there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tileloom.formats.ldtk.chance import dice, noise
from tileloom.formats.ldtk.layers import Json
from tileloom.maps import Array

ANYTHING = 1_000_001  # in a pattern: any value but 0
GROUP_STEP = 1000  # in a pattern, (uid + 1) * GROUP_STEP is any value of that group
MAX_SIZE = 9
FLIP_X, FLIP_Y = 1, 2
OFFSETS = ("tileXOffset", "tileYOffset", "tileRandomXMin", "tileRandomXMax", "tileRandomYMin", "tileRandomYMax")


class Cells(NamedTuple):
    x: Array  # [cells]
    y: Array  # [cells]

    def where(self, chosen: Array) -> "Cells":
        return Cells(self.x[chosen], self.y[chosen])


class Atlas:
    """A tileset's picture, cut into tiles."""

    def __init__(self, tileset: Json) -> None:
        self.padding = tileset["padding"]
        self.step = tileset["tileGridSize"] + tileset["spacing"]
        self.columns = max(math.ceil((tileset["pxWid"] - 2 * self.padding) / self.step), 1)
        self._opaque = (tileset.get("cachedPixelData") or {}).get("opaqueTiles") or ""

    def corner(self, tile: int) -> list[int]:
        row, column = divmod(tile, self.columns)
        return [self.padding + column * self.step, self.padding + row * self.step]

    def is_opaque(self, tile: int) -> bool:
        return self._opaque[tile : tile + 1] == "1"


@dataclass(frozen=True)
class Canvas:
    """What the rules of one layer of one level share."""

    definition: Json
    atlas: Atlas
    seed: int
    width: int
    groups: dict[int, int]  # the group of each IntGrid value

    def numbers(self, cells: Cells) -> Array:
        """A stored tile names its cell by this number."""
        return cells.x + cells.y * self.width


class Rule:
    """A field that older versions of LDtk lack has the value that changes nothing."""

    def __init__(self, data: Json, canvas: Canvas) -> None:
        self.data, self.canvas = data, canvas
        self.uid, self.seed = data["uid"], canvas.seed + data["uid"]
        size = data["size"]
        if size > MAX_SIZE or size % 2 == 0:
            raise ValueError(f"the size of rule {self.uid} must be odd, and at most {MAX_SIZE}")
        self.radius = size // 2
        self.pattern = np.array(data["pattern"], np.int64).reshape(size, size)
        self.breaks = data.get("breakOnMatch", False)
        self.has_noise = data.get("perlinActive", False)
        self.is_stamp = data.get("tileMode") == "Stamp"
        self.choices: list[list[int]]  # the rule draws all the tiles of one of these
        if data.get("tileIds") is None:
            self.choices = data["tileRectsIds"]
        elif self.is_stamp:
            self.choices = [data["tileIds"]]
        else:
            self.choices = [[tile] for tile in data["tileIds"]]

    def fits(self, values: Array, cells: Cells) -> dict[int, Array]:
        """For each of the rule's flips, whether it draws in each of the cells, if the noise lets it."""
        allowed = self._on_lattice(cells) & (dice(self.seed, *cells, 100) < self.data["chance"] * 100)
        fits = {}
        for flips in self._flips():
            fits[flips] = allowed & self._matches(values, cells, flips)
            if self.breaks:
                allowed = allowed & ~fits[flips]
        return fits

    def noise(self, cells: Cells) -> Array:
        scale = self.data["perlinScale"]
        seed = self.canvas.seed + int(self.data["perlinSeed"])
        return noise(seed, cells.x * scale, cells.y * scale, int(self.data["perlinOctaves"]))

    def tiles(self, cells: Cells, flips: int) -> Iterator[Json]:
        """What the rule draws in the cells, as entries of `autoLayerTiles`."""
        grid_size = self.canvas.definition["gridSize"]
        chosen = dice(self.seed + flips, *cells, len(self.choices))
        left = cells.x * grid_size + _direction(flips, FLIP_X) * self._offset("X", self.seed + flips, cells)
        top = cells.y * grid_size + _direction(flips, FLIP_Y) * self._offset("Y", self.seed + 1, cells)
        layouts = [self._layout(tiles, flips) for tiles in self.choices]
        alpha = {"a": self.data["alpha"]} if "alpha" in self.data else {}
        for x, y, choice, number in np.column_stack([left, top, chosen, self.canvas.numbers(cells)]).tolist():
            for tile, dx, dy in layouts[choice]:
                source = self.canvas.atlas.corner(tile)
                yield {"px": [x + dx, y + dy], "src": source, "f": flips, "t": tile, "d": [self.uid, number], **alpha}

    def ends_cell(self, tile: Json) -> bool:
        """Whether no later rule draws in the cell where this rule drew the tile."""
        if self.breaks:
            return True
        if self.data.get("alpha", 1) < 1 or any(self.data.get(name) for name in OFFSETS):
            return False
        return self.canvas.atlas.is_opaque(tile["t"])

    def _flips(self) -> list[int]:
        flips = [0, FLIP_X] if self.data.get("flipX") else [0]
        if self.data.get("flipY"):
            flips += [bits | FLIP_Y for bits in flips]
        return flips

    def _on_lattice(self, cells: Cells) -> Array:
        """A checker shifts every second row or column by one cell, and replaces the offset in that direction."""
        x_step, y_step = max(self.data.get("xModulo", 1), 1), max(self.data.get("yModulo", 1), 1)
        x, y = cells.x - self.data.get("xOffset", 0), cells.y - self.data.get("yOffset", 0)
        if self.data.get("checker") == "Horizontal":
            x = cells.x + cells.y // y_step % 2
        if self.data.get("checker") == "Vertical":
            y = cells.y + cells.x // x_step % 2
        return (x % x_step == 0) & (y % y_step == 0)

    def _matches(self, values: Array, cells: Cells, flips: int) -> Array:
        height, width = values.shape
        beyond = self.data.get("outOfBoundsValue")
        matches = np.ones(len(cells.x), bool)
        for row, column in np.argwhere(self.pattern).tolist():
            x = cells.x + _direction(flips, FLIP_X) * (column - self.radius)
            y = cells.y + _direction(flips, FLIP_Y) * (row - self.radius)
            inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
            seen = values[y.clip(0, height - 1), x.clip(0, width - 1)]
            if beyond is None:
                matches &= inside
            else:
                seen = np.where(inside, seen, beyond)
            wanted = int(self.pattern[row, column])
            found = self._is(seen, abs(wanted))
            matches &= found if wanted > 0 else ~found
        return matches

    def _is(self, seen: Array, wanted: int) -> Array:
        if wanted == ANYTHING:
            return seen != 0
        if wanted >= GROUP_STEP:
            group = wanted // GROUP_STEP - 1
            return np.isin(seen, [value for value, uid in self.canvas.groups.items() if uid == group])
        return seen == wanted

    def _offset(self, axis: str, seed: int, cells: Cells) -> Array:
        least, most = sorted(self.data.get(f"tileRandom{axis}{end}", 0) for end in ("Min", "Max"))
        return self.data.get(f"tile{axis}Offset", 0) + least + dice(seed, *cells, most - least + 1)

    def _layout(self, tiles: list[int], flips: int) -> list[tuple[int, int, int]]:
        """Each tile, with its distance in pixels from the cell. A stamp's tiles lie as they do in the atlas."""
        if not (self.is_stamp and tiles):
            return [(tile, 0, 0) for tile in tiles]
        rows, columns = np.divmod(tiles, self.canvas.atlas.columns)
        dx = self._from_pivot("X", columns) * _direction(flips, FLIP_X)
        dy = self._from_pivot("Y", rows) * _direction(flips, FLIP_Y)
        return list(zip(tiles, dx.tolist(), dy.tolist(), strict=True))

    def _from_pivot(self, axis: str, places: Array) -> Array:
        layer = self.canvas.definition
        pivot = self.data.get(f"pivot{axis}", 0) * np.ptp(places)
        in_cells = places - places.min() - pivot + layer.get(f"tilePivot{axis}", 0)
        return (in_cells * layer["gridSize"]).astype(np.int64)


def _direction(flips: int, bit: int) -> int:
    return -1 if flips & bit else 1
