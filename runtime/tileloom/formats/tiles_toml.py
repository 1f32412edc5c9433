"""tiles.toml: a tile set as people edit it."""

import tomllib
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
# role        floor, wall, gate, item or entrance. Every role but wall can be walked on.
# density     true gives the tile a low/medium/high condition.
# editor_ids  the editor's tiles that read as this one. To merge tiles, list their ids in one and delete the rest.
# weights     how often each of editor_ids is written. Without them, it is always the first.
# neighbours_from  for art tiles, which may touch: "terrain" by Tiled's terrain sets where the tiles are in one,
#             and else as in the maps; "pairs" only as in the maps. Without it, any tile may touch any other.

"""
ALWAYS_WRITTEN = ("name", "glyph", "role", "colour")


def read_tileset(path: PathLike) -> TileSet:
    try:
        data = tomllib.loads(read_text(path))
        _check_keys(data, TileSet, "the file")
        for number, tile in enumerate(data["tiles"], 1):
            _check_keys(tile, Tile, f"tile {number}")
        for number, lock in enumerate(data.get("locks", ()), 1):
            _check_keys(lock, Lock, f"lock {number}")
        tileset = TileSet.from_dict(data)
        _check_ids(tileset)
    except (ValueError, RequestError, TypeError, AttributeError, RecursionError) as error:
        raise FileError(f"{path} is not a valid tile set: {error}") from None
    return tileset


def write_tileset(path: PathLike, tileset: TileSet) -> None:
    """Art and learned neighbours are left out: training takes them from the maps and their tilesets each time."""
    import tomli_w

    def lines(table: dict[str, Any]) -> str:
        return "".join(
            f"{key} = {list(value)}\n" if key in ("editor_ids", "weights") else tomli_w.dumps({key: value})
            for key, value in table.items()
            if key in (*ALWAYS_WRITTEN, "flips", "arrival", "exit", "door", "key") or (value and key != "art")
        )

    data = tileset.to_dict()
    lists = [f"[[{name}]]\n" + lines(table) for name in ("tiles", "locks") for table in data.pop(name)]
    neighbours = data.pop("neighbours", None)
    tables = [lines(data), *lists, "" if tileset.neighbours_from else lines({"neighbours": neighbours})]
    write_text(path, HEADER + "\n".join(table for table in tables if table))


def _check_keys(table: dict[str, Any], kind: type[Tile | TileSet | Lock], where: str) -> None:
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
