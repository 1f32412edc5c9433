"""A palette file: the part of a tiles.toml that is about one game, laid over a model's tile set."""

from tileloom.errors import RequestError
from tileloom.files import PathLike, write_text
from tileloom.formats.tiles_toml import Table, read_tileset, to_toml
from tileloom.maps.tileset import TileSet

HEADER = """\
# A palette: the game's own tiles for each of the model's.
#
# weights      how often each of editor_ids is written; 0 is never.
# one_per_map  true picks one for the whole map, rather than one for each cell.
# locks        each door uses up one key. Doors, keys, arrival and exit are editor ids, or the names of tiles.
# stairs_inside  true keeps entrances off a map's outer ring.

"""
KEYS = ("editor_tileset", "arrival", "exit", "stairs_inside", "locks")
TILE_KEYS = ("name", "editor_ids", "editor_tileset", "weights", "one_per_map")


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

    return read_tileset(path, laid_over)


def write_palette(path: PathLike, tileset: TileSet) -> None:
    data = tileset.to_dict()
    tiles = [_only(TILE_KEYS, tile) for tile in data["tiles"]]
    write_text(path, HEADER + to_toml(_only(KEYS, data) | {"tiles": tiles}))


def _only(keys: tuple[str, ...], table: Table) -> Table:
    return {key: value for key, value in table.items() if key in keys}
