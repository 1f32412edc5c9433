"""The palette of a mota-js project, with the stairs, doors and keys that its tile table names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from tileloom.formats.matching import Matcher
from tileloom.formats.mota.table import STAIRS, Table
from tileloom.formats.palettes.learning import weighted
from tileloom.formats.tile_info import TileInfo, Uses
from tileloom.maps.game_rules import Lock
from tileloom.maps.tileset import Tile, TileSet


def project_palette(tileset: TileSet, uses: Uses, table: Table, defined: Iterable[TileInfo]) -> TileSet:
    """`defined` are all the table's tiles, whether or not a floor uses them."""
    matcher = Matcher(tileset)
    placeable: dict[int | None, tuple[int, TileInfo]] = {}  # by tile number, with the model's tile id
    for info in defined:
        if not info.scripted and (index := matcher.tile(info)) is not None:
            placeable[info.number] = index, info

    uses = [_without_rarities(tile, counts, table) for tile, counts in zip(tileset.tiles, uses, strict=True)]
    for index, info in placeable.values():
        if not uses[index]:
            uses[index][info] = 1

    used = {info.number for counts in uses for info in counts}
    keys = {door: key for door, key in table.keys.items() if door in used and key in placeable}
    stairs = [table.numbers[name] for name in STAIRS if table.numbers.get(name) in placeable]
    for number in *stairs, *keys.values():  # the rules place these, so they are listed even with no weight
        index, info = placeable[number]
        uses[index].setdefault(info, 0)

    tileset = weighted(tileset, uses)
    tiles = [replace(tile, palette=replace(tile.palette, one_per_map=tile.role == "wall")) for tile in tileset.tiles]
    locks = tuple(Lock(door, key) for door, key in keys.items())
    arrival, exit_ = stairs if len(stairs) == len(STAIRS) else (None, None)
    return replace(tileset, tiles=tuple(tiles), game=replace(tileset.game, locks=locks, arrival=arrival, exit=exit_))


def _without_rarities(tile: Tile, counts: Counter[TileInfo], table: Table) -> Counter[TileInfo]:
    """A boss, or a treasure that the game has once, does not belong on new floors."""
    if tile.role not in ("gate", "item") or max(counts.values(), default=0) <= 1:
        return counts.copy()
    return Counter({info: cells for info, cells in counts.items() if cells > 1 or info.number in table.keys})
