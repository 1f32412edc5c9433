"""tiles.toml: a tile set as people edit it."""

import tomllib
from collections.abc import Callable
from typing import Any

from tileloom.errors import FileError, RequestError, unknown
from tileloom.files import PathLike, read_text, write_text
from tileloom.maps.tileset import Tile, TileSet

HEADER = """\
# The tiles that Tileloom learns; tileloom-tiles.png shows them. Edit this file before training.
#
# flips       which of "left-right", "top-bottom" and "diagonal" turn a good map into another good map.
#             Each doubles the data. None suits art that faces one way, and a platformer allows only the first.
# stairs_inside  true keeps entrances off a map's outer ring.
# movement    how the player moves, for --path: "walk", "walk8", "platformer" or "ladders"; or a table, such as
#             { jump_height = 4, jump_reach = 5 }.
# puzzle      "sokoban" draws only levels that can be solved, and "" turns that off.
# role        floor, wall, gate, item, entrance, ladder, rope, platform (one-way), hazard, or ledge-down (crossed only
#             that way; also -up, -left and -right). Every role but wall and hazard can be walked on.
# density     true gives the tile a low/medium/high condition.
# editor_ids  the editor's tiles that read as this one. To merge tiles, list their ids in one and delete the rest.
# weights     how often each of editor_ids is written. Without them, it is always the first.
# neighbours_from  which tiles may touch: "terrain" by Tiled's terrain sets where the tiles are in one, and else as
#             in the maps; "pairs" only as in the maps and their flips. Without it, any tile may touch any other.

"""
ALWAYS_WRITTEN = (
    "name",
    "glyph",
    "role",
    "colour",
    "flips",
    "puzzle",
    "arrival",
    "exit",
    "stairs_inside",
    "door",
    "key",
)
CHOICES = ("role", "sprite", "editor_flips", "neighbours_from", "puzzle")
Table = dict[str, Any]


def read_tileset(path: PathLike, complete: Callable[[Table], Table] = dict) -> TileSet:
    """`complete` adds what the file leaves out."""
    try:
        data = complete(tomllib.loads(read_text(path)))
        _check_keys(data)
        tileset = TileSet.from_dict(_in_lower_case(data))
        _check_ids(tileset)
    except (ValueError, RequestError, TypeError, AttributeError, RecursionError) as error:
        raise FileError(f"{path} is not a valid tile set: {error}") from None
    return tileset


def write_tileset(path: PathLike, tileset: TileSet) -> None:
    """Art and learned neighbours are left out: training takes them from the maps and their tilesets each time."""
    data = tileset.to_dict()
    neighbours = data.pop("neighbours", None)
    pairs = "" if tileset.neighbours_from or not neighbours else "\n" + _lines({"neighbours": neighbours})
    if tileset.game.movement:
        data["movement"] = tileset.game.movement.as_typed()
    write_text(path, HEADER + to_toml(data) + pairs)


def _in_lower_case(data: Table) -> Table:
    """The values that come from a fixed list may be typed in any letter case."""

    def lowered(table: Table) -> Table:
        return table | {key: table[key].lower() for key in CHOICES if key in table}

    flips = data.get("flips", [])
    if not isinstance(flips, list | tuple) or not all(isinstance(flip, str) for flip in flips):
        raise RequestError('flips must be a list of words, such as ["left-right"]')
    return lowered(data) | {"tiles": list(map(lowered, data["tiles"])), "flips": [flip.lower() for flip in flips]}


def to_toml(data: Table) -> str:
    lists = [f"[[{name}]]\n" + _lines(table) for name in ("tiles", "locks") for table in data.pop(name)]
    if isinstance(data.get("movement"), dict):
        lists.insert(0, "[movement]\n" + "".join(_line(*entry) for entry in data.pop("movement").items()))
    return "\n".join(filter(None, [_lines(data), *lists]))


def _lines(table: Table) -> str:
    return "".join(
        _line(key, value) for key, value in table.items() if key in ALWAYS_WRITTEN or (value and key != "art")
    )


def _line(key: str, value: Any) -> str:
    import tomli_w

    if key in ("editor_ids", "weights"):
        return f"{key} = {list(value)}\n"
    if key == "jumps":
        return "jumps = [\n" + "".join(f"    {arc},\n" for arc in value) + "]\n"
    return tomli_w.dumps({key: value})


def _check_keys(data: Table) -> None:
    example = TileSet((Tile("a", "a"), Tile("b", "b"))).to_dict()
    example |= {"neighbours": None, "arrival": None, "exit": None, "movement": None}
    _check_table(data, "the file", example, required=("tiles",))
    for number, tile in enumerate(data["tiles"], 1):
        _check_table(tile, f"tile {number}", example["tiles"][0], required=("name", "glyph"))
    for number, lock in enumerate(data.get("locks", ()), 1):
        _check_table(lock, f"lock {number}", {"door": None, "key": None}, required=("door", "key"))


def _check_table(table: Table, where: str, example: Table, required: tuple[str, ...]) -> None:
    """`example` has every key that the table may have."""
    for key, value in table.items():
        if key not in example:
            raise unknown(f"key in {where}:", key, example)
        if isinstance(example[key], str) and not isinstance(value, str):
            raise RequestError(f"{key} in {where} must be text")
        if isinstance(example[key], bool) and not isinstance(value, bool):
            raise RequestError(f"{key} in {where} must be true or false")
    for key in required:
        if key not in table:
            raise RequestError(f"{where} has no {key}")


def _check_ids(tileset: TileSet) -> None:
    owners: dict[tuple[str, int, str], str] = {}
    for tile in tileset.tiles:
        for number in tile.editor.ids:
            owner = owners.setdefault((tile.editor.tileset, number, tile.editor.flips), tile.name)
            if owner != tile.name:
                raise RequestError(f"both {owner!r} and {tile.name!r} have the editor id {number}; keep it in one")
