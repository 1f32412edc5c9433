"""tiles.toml: a tile set as people edit it."""

import tomllib

from tileloom.errors import FileError, RequestError
from tileloom.files import PathLike, read_text
from tileloom.maps.tileset import TileSet


def read_tileset(path: PathLike) -> TileSet:
    try:
        return TileSet.from_dict(tomllib.loads(read_text(path)))
    except (tomllib.TOMLDecodeError, RequestError, KeyError, TypeError) as error:
        raise FileError(f"{path} is not a valid tile set: {error}") from None
