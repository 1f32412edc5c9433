"""Which tile of a tile set a file's value is: by name (property, then class), then by editor id or glyph."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from tileloom.errors import FileError
from tileloom.formats.contents import HOLE, MapFile, StoredMap
from tileloom.formats.legends import is_sokoban
from tileloom.formats.plain import PlainFile
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.glyphs import SOKOBAN_STACKS
from tileloom.maps.palette import NO_ID, Painted
from tileloom.maps.tileset import TileSet


def has_own_numbers(tileset: TileSet) -> bool:
    """Whether the editor ids alone tell all the tiles apart."""
    ids = [number for tile in tileset.tiles for number in tile.editor.ids]
    return all(tile.editor.ids for tile in tileset.tiles) and len(set(ids)) == len(ids)


def numbers_of(tileset: TileSet) -> Array:
    """The number that each tile has in CSV, JSON and .npy files."""
    if has_own_numbers(tileset):
        return np.array([tile.editor.ids[0] for tile in tileset.tiles])
    return np.arange(len(tileset))


def loosely(name: str) -> str:
    """A name without its letter case and punctuation, which editors change."""
    return re.sub(r"[\W_]+", "_", name.casefold())


def _expressible(new: Painted, brushes: Collection[tuple[int, int | None]]) -> Array:
    """The editor ids, without those that a file's glyphs or legend cannot tell from the others of their tile."""
    editor_ids = np.full(new.tiles.shape, NO_ID)
    for index, number in set(zip(new.tiles.ravel().tolist(), new.editor_ids.ravel().tolist(), strict=True)):
        if number != NO_ID and (index, number) in brushes:
            editor_ids[(new.tiles == index) & (new.editor_ids == number)] = number
    return editor_ids


class Matcher:
    def __init__(self, tileset: TileSet) -> None:
        self.tileset = tileset
        tiles = list(enumerate(tileset.tiles))[::-1]  # so that the first of two rivals wins
        self.names = {loosely(tile.name): index for index, tile in tiles} | {tile.name: index for index, tile in tiles}
        self.glyphs = {"?": UNDRAWN} | {tile.glyph: index for index, tile in tiles}
        self.stacks: dict[str, tuple[int, int]] = {}  # for a glyph of two tiles, the top one and the one beneath
        if is_sokoban(tile.glyph for tile in tileset.tiles):
            for glyph, (top, beneath) in SOKOBAN_STACKS.items():
                if glyph not in self.glyphs and top in self.glyphs and beneath in self.glyphs:
                    self.stacks[glyph] = self.glyphs[top], self.glyphs[beneath]
        self.ids = {
            ("" if number < 0 else tile.editor.tileset or tileset.editor_tileset, number, tile.editor.flips): index
            for index, tile in tiles
            for number in tile.editor.ids
        }
        self.numbers = {index: index for index, _ in tiles}
        self.own_numbers = has_own_numbers(tileset)
        if self.own_numbers:
            self.numbers = {number: index for (_, number, _), index in self.ids.items()}
        self.numbers = {HOLE: UNDRAWN, -1: UNDRAWN} | self.numbers

    def tile(self, info: TileInfo) -> int | None:
        if info.kind == "glyph":
            if info.group and (named := self._by_name(info)) is not None:
                return named
            return self.stacks[info.glyph][0] if info.glyph in self.stacks else self.glyphs.get(info.glyph)
        if info.flips and (flipped := self._by_id(info, info.flips)) is not None:
            return flipped
        if (named := self._by_name(info)) is not None:
            return named
        if info.kind == "number":  # one that a legend names is not just a place in the tile set
            return self.numbers.get(info.number or 0) if self.own_numbers or not info.names else None
        if (found := self._by_id(info, "")) is not None:
            return found
        if (info.kind, info.number) == ("ldtk", 0):
            return int(self.tileset.having("floor").argmax())
        return UNDRAWN if (info.kind, info.number) == ("tiled", -1) else None

    def _by_name(self, info: TileInfo) -> int | None:
        for name in info.names:
            if (named := self.names.get(name, self.names.get(loosely(name)))) is not None:
                return named
        return None

    def _by_id(self, info: TileInfo, flips: str) -> int | None:
        number = info.number or 0
        return self.ids.get((info.tileset, number, flips), self.ids.get(("", number, flips)))

    def grids(self, file: MapFile, stored_maps: Sequence[StoredMap]) -> list[Grid]:
        """All maps are looked up at once, since a file may hold many thousands of small ones."""
        if not stored_maps:
            return []
        flat = np.concatenate([stored.values.ravel() for stored in stored_maps])
        values = np.unique(flat)
        tiles = [self.tile(file.tile_info(value)) for value in values.tolist()]
        if None in tiles:
            strange = values[[tile is None for tile in tiles]]
            stored = next(stored for stored in stored_maps if np.isin(stored.values, strange).any())
            y, x = np.argwhere(np.isin(stored.values, strange))[0].tolist()
            raise FileError(f"{file.place(stored, y, x)}: {self._complaint(file.tile_info(int(stored.values[y, x])))}")
        cells, ends = np.array(tiles)[np.searchsorted(values, flat)], np.cumsum([d.values.size for d in stored_maps])
        return [
            cells[end - d.values.size : end].reshape(d.values.shape) for d, end in zip(stored_maps, ends, strict=True)
        ]

    def whole_grids(self, file: MapFile) -> list[Grid]:
        """The file's maps, for a use that has room for one tile a cell, and so would lose one beneath another."""
        grids = self.grids(file, file.maps)
        stacked = self._stacked_values(file)
        if stacked and np.isin(np.concatenate([stored.values.ravel() for stored in file.maps]), list(stacked)).any():
            stored = next(stored for stored in file.maps if np.isin(stored.values, list(stacked)).any())
            y, x = np.argwhere(np.isin(stored.values, list(stacked)))[0].tolist()
            glyph = chr(stored.values[y, x])
            top, beneath = (self.tileset.names[tile] for tile in self.stacks[glyph])
            raise FileError(
                f"{file.place(stored, y, x)}: {glyph!r} is a {top} on a {beneath}, and no tile is both, so the"
                f" {beneath} would be lost; move the {top}, or use a tile set that has the glyph {glyph!r}"
            )
        return grids

    def editor_ids(self, file: MapFile, stored: StoredMap) -> Array:
        """A plain number counts as one only if its tile lists it, since it may be just the tile's place in the set."""
        is_editors = not isinstance(file, PlainFile)

        def of(info: TileInfo) -> int:
            listed = is_editors or self._by_id(info, "") == self.tile(info)
            return info.number if listed and info.number is not None else NO_ID

        values, inverse = np.unique(stored.values, return_inverse=True)
        return np.array([of(file.tile_info(value)) for value in values.tolist()])[inverse]

    def beneath(self, file: MapFile, stored: StoredMap) -> Grid:
        """The second tile of each cell that has two, and UNDRAWN elsewhere."""
        beneath = np.full(stored.values.shape, UNDRAWN)
        for value, tile in self._stacked_values(file).items():
            beneath[stored.values == value] = tile
        return beneath

    def _stacked_values(self, file: MapFile) -> dict[int, int]:
        """The file's values that stand for two tiles, each with the one beneath."""
        if not (isinstance(file, PlainFile) and file.of_glyphs):
            return {}
        return {
            ord(glyph): beneath
            for glyph, (top, beneath) in self.stacks.items()
            if self.tile(file.tile_info(ord(glyph))) == top
        }

    def redrawn_values(self, file: MapFile, stored: StoredMap, new: Grid | Painted) -> Array:
        """`new` in the file's values. A cell that is unchanged keeps its very value, flags and all."""
        grid, editor_ids = new if isinstance(new, Painted) else (new, np.full(new.shape, NO_ID))
        if grid.shape != stored.values.shape:
            raise FileError(f"the new map is not the size of the one in {file.path}, so it cannot take its place")
        brushes = self._brushes(file, stored, np.unique(editor_ids).tolist())
        if isinstance(file, PlainFile):
            editor_ids = _expressible(Painted(grid, editor_ids), brushes)
        changed = grid != self.grids(file, [stored])[0]
        changed |= (editor_ids != NO_ID) & (editor_ids != self.editor_ids(file, stored))
        values = stored.values.copy()
        for index, number in sorted(set(zip(grid[changed].tolist(), editor_ids[changed].tolist(), strict=True))):
            name = self.tileset.names[index]
            if (index, NO_ID) not in brushes and number == NO_ID:
                fix = "give one that name (in Tiled, as its class)"
                if isinstance(file, PlainFile):
                    fix = "add it to the file's legend, or write another format"
                raise FileError(f"{file.path} has no tile for {name!r}; {fix}")
            if (index, number) not in brushes:
                raise FileError(f"{file.path} has no tile {number} that is a {name!r}; take it out of the palette")
            values[changed & (grid == index) & (editor_ids == number)] = brushes[index, number]
        return values

    def _brushes(self, file: MapFile, stored: StoredMap, editor_ids: list[int]) -> dict[tuple[int, int | None], int]:
        """The best value for each tile and editor id, where NO_ID stands for any."""
        used, counts = np.unique(stored.values, return_counts=True)
        uses = dict(zip(used.tolist(), counts.tolist(), strict=True))
        defined = [*file.values(), *(value for number in editor_ids for value in file.unlisted(number))]
        if isinstance(file, PlainFile):
            defined = [*defined, ord("?") if file.of_glyphs else HOLE] if defined else self._all_values(file)
        flips = {tile.editor.flips for tile in self.tileset.tiles} - {""}
        best: dict[tuple[int, int | None], tuple[tuple[int, ...], int]] = {}
        for value in [*defined, *(file.flipped(value, how) for how in sorted(flips) for value in defined), *uses]:
            info = file.tile_info(value)
            if (index := self.tile(info)) is not None and (info.group or info.glyph not in self.stacks):
                tile = self.tileset.tiles[index]
                rank = (
                    *(not info.scripted, info.flips == tile.editor.flips, info.number in tile.editor.ids[:1]),
                    *(info.tileset == (tile.editor.tileset or self.tileset.editor_tileset), uses.get(value, 0)),
                )
                for key in (index, NO_ID), (index, info.number):
                    if key not in best or rank > best[key][0]:
                        best[key] = rank, value
        return {key: value for key, (_, value) in best.items()}

    def _all_values(self, file: PlainFile) -> list[int]:
        return list(map(ord, self.glyphs)) if file.of_glyphs else list(self.numbers)

    def _complaint(self, info: TileInfo) -> str:
        if info.kind == "glyph":
            return f"no tile has the glyph {info.glyph!r}; the glyphs are {''.join(list(self.glyphs)[:0:-1][:60])!r}"
        if info.kind == "number" and info.names:
            names = ", ".join(self.tileset.names[:12])
            return f"the legend calls {info.number} {info.names[0][:40]!r}, which no tile is; call it one of {names}"
        if info.kind == "number":
            return f"no tile has the number {info.number}; correct it, or add it to a tile's editor_ids"
        what = f"tile {info.number} of the tileset {info.tileset!r}" if info.tileset else f"the value {info.number}"
        how = "class or `tileloom` property" if info.kind == "tiled" else "name"
        return f"{what} is not in the tile set; give it the {how} of one of {', '.join(self.tileset.names[:12])}"
