"""tiles.toml: a tile set as people edit it."""

import tomllib
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from tileloom.errors import FileError, RequestError, unknown
from tileloom.files import PathLike, read_text, write_text
from tileloom.maps.tileset import Lock, Tile, TileSet

HEADER = """\
# The tiles that Tileloom learns; tileloom-tiles.png shows them. Edit this file before training.
#
# flips       which of "left-right", "top-bottom" and "diagonal" turn a good map into another good map.
#             Each doubles the data. None suits art that faces one way, and a platformer allows only the first.
# stairs_inside  true keeps entrances off a map's outer ring.
# role        floor, wall, gate, item or entrance. Every role but wall can be walked on.
# density     true gives the tile a low/medium/high condition.
# editor_ids  the editor's tiles that read as this one. To merge tiles, list their ids in one and delete the rest.
# weights     how often each of editor_ids is written. Without them, it is always the first.
# neighbours_from  for art tiles, which may touch: "terrain" by Tiled's terrain sets where the tiles are in one,
#             and else as in the maps; "pairs" only as in the maps. Without it, any tile may touch any other.

"""
PALETTE_HEADER = """\
# A palette: the game's own tiles for each of the model's.
#
# weights      how often each of editor_ids is written; 0 is never.
# one_per_map  true picks one for the whole map, rather than one for each cell.
# locks        each door uses up one key. Doors, keys, arrival and exit are editor ids, or the names of tiles.
# stairs_inside  true keeps entrances off a map's outer ring.

"""
ALWAYS_WRITTEN = ("name", "glyph", "role", "colour", "flips", "arrival", "exit", "stairs_inside", "door", "key")
PALETTE_KEYS = (
    *("editor_tileset", "arrival", "exit", "stairs_inside", "locks", "tiles"),
    *("name", "editor_ids", "weights", "one_per_map"),
)
CHOICES = ("role", "sprite", "editor_flips", "neighbours_from")
Table = dict[str, Any]


def read_tileset(path: PathLike) -> TileSet:
    return _read(path, lambda data: data)


def read_palette(path: PathLike, tileset: TileSet) -> TileSet:
    """`tileset`, with what the file says laid over it. The file names only the tiles that it has something on."""

    def laid_over(data: Table) -> Table:
        merged = tileset.to_dict()
        if not data:
            raise RequestError("it is empty")
        for number, given in enumerate(data.pop("tiles", ()), 1):
            if "name" not in given:
                raise RequestError(f"tile {number} has no name")
            if ids := given.get("editor_ids"):
                given = {"weights": [1] + [0] * (len(ids) - 1)} | given
            merged["tiles"][tileset.id(given["name"])].update(given)
        return merged | data

    return _read(path, laid_over)


def write_tileset(path: PathLike, tileset: TileSet) -> None:
    """Art and learned neighbours are left out: training takes them from the maps and their tilesets each time."""
    data = tileset.to_dict()
    neighbours = data.pop("neighbours", None)
    pairs = "" if tileset.neighbours_from or not neighbours else "\n" + _lines({"neighbours": neighbours})
    write_text(path, HEADER + _tables(data) + pairs)


def write_palette(path: PathLike, tileset: TileSet) -> None:
    def chosen(table: Table) -> Table:
        return {key: value for key, value in table.items() if key in PALETTE_KEYS}

    data = chosen(tileset.to_dict())
    write_text(path, PALETTE_HEADER + _tables(data | {"tiles": list(map(chosen, data["tiles"]))}))


def _read(path: PathLike, complete: Callable[[Table], Table]) -> TileSet:
    try:
        data = complete(tomllib.loads(read_text(path)))
        _check_keys(data, TileSet, "the file")
        for name, kind in ("tile", Tile), ("lock", Lock):
            for number, table in enumerate(data.get(f"{name}s", ()), 1):
                _check_keys(table, kind, f"{name} {number}")
        tileset = TileSet.from_dict(_in_lower_case(data))
        _check_ids(tileset)
    except (ValueError, RequestError, TypeError, AttributeError, RecursionError) as error:
        raise FileError(f"{path} is not a valid tile set: {error}") from None
    return tileset


def _in_lower_case(data: Table) -> Table:
    """The values that come from a fixed list may be typed in any letter case."""

    def lowered(table: Table) -> Table:
        return table | {key: table[key].lower() for key in CHOICES if key in table}

    flips = data.get("flips", [])
    if not isinstance(flips, list | tuple) or not all(isinstance(flip, str) for flip in flips):
        raise RequestError('flips must be a list of words, such as ["left-right"]')
    return lowered(data) | {"tiles": list(map(lowered, data["tiles"])), "flips": [flip.lower() for flip in flips]}


def _tables(data: Table) -> str:
    lists = [f"[[{name}]]\n" + _lines(table) for name in ("tiles", "locks") for table in data.pop(name)]
    return "\n".join(filter(None, [_lines(data), *lists]))


def _lines(table: Table) -> str:
    import tomli_w

    return "".join(
        f"{key} = {list(value)}\n" if key in ("editor_ids", "weights") else tomli_w.dumps({key: value})
        for key, value in table.items()
        if key in ALWAYS_WRITTEN or (value and key != "art")
    )


def _check_keys(table: Table, kind: type[Tile | TileSet | Lock], where: str) -> None:
    known = {field.name: field.default for field in fields(kind)}
    for key, value in table.items():
        if key not in known:
            raise unknown(f"key in {where}:", key, known)
        if isinstance(known[key], str | bool) and type(value) is not type(known[key]):
            raise RequestError(f"{key} in {where} must be {'text' if known[key] is not False else 'true or false'}")
    for key, default in known.items():
        if default is MISSING and key not in table:
            raise RequestError(f"{where} has no {key}")


def _check_ids(tileset: TileSet) -> None:
    owners: dict[tuple[str, int, str], str] = {}
    for tile in tileset.tiles:
        for number in tile.editor_ids:
            owner = owners.setdefault((tile.editor_tileset, number, tile.editor_flips), tile.name)
            if owner != tile.name:
                raise RequestError(f"both {owner!r} and {tile.name!r} have the editor id {number}; keep it in one")
