"""Files' contents for clients that cannot make them: text maps, an editor's maps, and pictures."""

import base64
from pathlib import Path

from tileloom.errors import FileError, RequestError
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.glyphs import to_text
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import to_grid
from tileloom.pictures.sheets import sheet
from tileloom.serve.catalogue import Catalogue
from tileloom.serve.messages import MAX_CELLS, Picture, PictureParams, Read, ReadParams, WriteParams, Written
from tileloom.serve.previews import map_picture, to_png
from tileloom.serve.wire import ProtocolError

NOT_TEXT_MAPS = (".tmx", ".tmj", ".tscn", ".ldtk", ".png", ".jpg", ".jpeg", ".gif", ".webp")
NEW_NAMES = {"tiled": "new.tmx", "ldtk": "new.ldtk", "godot": "new.tscn"}


def read(tileset: TileSet, params: ReadParams) -> Read:
    from tileloom.formats import Matcher, text

    if Path(params.name).suffix.lower() in NOT_TEXT_MAPS or "\0" in params.text:
        raise FileError(f"{params.name} is not a text map; to open an editor's maps, run `tileloom serve --learn MAPS`")
    widths = [len(line) for line in params.text.splitlines() if line[:1] != ";"]
    if len(params.text) > MAX_CELLS or len(widths) * max(widths, default=0) > 8 * MAX_CELLS:  # short rows get padded
        raise ProtocolError("limit", f"{params.name} is too large to open at once; split it")
    file = text.parse(params.text, Path(params.name), tileset)
    if not file.maps:
        raise FileError(f"{params.name} holds no maps")
    grids = Matcher(tileset).whole_grids(file)
    return Read([to_grid(f"a map in {params.name}", grid, tileset).tolist() for grid in grids])


def write(catalogue: Catalogue, params: WriteParams) -> Written:
    tileset = catalogue.tileset(params.model)
    grids = (to_grid(f"map {number}", rows, tileset) for number, rows in enumerate(params.maps, 1))
    if params.format == "png":
        return Written(to_png(sheet(grids, tileset)))
    if params.format == "txt":
        return Written("\n".join(to_text(grid, tileset) for grid in grids))

    if len(params.maps) > 1:
        raise RequestError("a file in its own format holds one map; write them one by one")
    served = catalogue.maps(params.model)
    source = served.source(params.map) if params.map else None
    name, content = _own_file(next(grids), tileset, source, served.folder)
    return Written(base64.b64encode(content).decode(), name)


def picture(tileset: TileSet, params: PictureParams) -> Picture:
    image, cell_size = map_picture(to_grid("the map", params.tiles, tileset), tileset, params.most)
    isometric = tileset.stacks is not None and tileset.stacks.project.isometric
    return Picture(to_png(image), image.width, image.height, cell_size, isometric)


def _own_file(tiles: Grid, tileset: TileSet, source: Source | None, folder: Path) -> tuple[str, bytes]:
    """Its name and content. Its paths are right beside the source's file, or else in `folder`."""
    from tileloom.formats import Matcher
    from tileloom.formats.contents import MapFile
    from tileloom.formats.stacks.file import LayeredFile
    from tileloom.formats.stacks.new_maps import new_map_files

    file = source.file if source and source.tiles.shape == tiles.shape else None
    if isinstance(file, LayeredFile):
        target, files = file.path, file.redrawn(tiles, tileset, file.path)
    elif isinstance(file, MapFile):
        if UNDRAWN in tiles:
            raise RequestError("the map has cells that are not drawn yet; draw them first")
        values = Matcher(tileset).redrawn_values(file, file.maps[0], tiles)
        target, files = file.path, file.rewritten(file.maps[0], values, file.path)
    elif tileset.stacks:
        target = folder / NEW_NAMES[tileset.stacks.project.editor]
        files = new_map_files(tiles, tileset, target)
    else:
        return "new.txt", to_text(tiles, tileset).encode()
    if len(files) > 1:
        raise FileError(f"{target.name} would need other files beside it; redraw it with `tileloom generate --from`")
    [(path, content)] = files.items()
    return path.name, content
