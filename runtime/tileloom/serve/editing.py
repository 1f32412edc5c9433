"""The `match` and `paint` methods: from an editor's tiles to the model's, and back, by the rules that files follow."""

import numpy as np

from tileloom.errors import RequestError, unknown
from tileloom.formats.matching import Matcher
from tileloom.formats.tile_info import TileInfo
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.palette import NO_ID, Painted
from tileloom.maps.tileset import TileSet
from tileloom.options import AREA, to_grid, to_mask
from tileloom.serve.described_layer import EMPTY, DescribedLayer, to_array
from tileloom.serve.messages import Matched, MatchParams, PaintParams, Stroke, Strokes


def match(tileset: TileSet, params: MatchParams) -> Matched:
    matcher, layer, region = _open(tileset, params)
    missing = _missing(matcher, layer)
    if unmapped := _first_unmapped(matcher, layer):
        return Matched(None, None, unmapped, missing)
    [source] = matcher.grids(layer, layer.maps)
    source_ids = _source_ids(matcher, layer, source) if tileset.has_palette else None
    walls = np.flatnonzero(tileset.having("wall"))
    if walls.size:  # nothing can walk on an empty cell that stays empty
        source[(source == UNDRAWN) & ~region] = walls[0]
    return Matched(source.tolist(), source_ids, None, missing)


def paint(tileset: TileSet, params: PaintParams) -> Strokes:
    matcher, layer, region = _open(tileset, params)
    [stored] = layer.maps
    drawn = to_grid("tiles", params.tiles, tileset)
    picks = np.full(drawn.shape, NO_ID) if params.editor_ids is None else to_array("editor_ids", params.editor_ids)
    if drawn.shape != region.shape or picks.shape != region.shape:
        raise RequestError("tiles and editor_ids must be the size of the layer's cells")
    if (drawn[region] == UNDRAWN).any():
        raise RequestError("tiles has a cell of the region that is not drawn")

    [before] = matcher.grids(layer, [stored])
    new = Painted(np.where(region, drawn, before), np.where(region, picks, NO_ID))
    values = matcher.redrawn_values(layer, stored, new)
    if layer.empty_name and params.editor_ids is None:  # the layer's word outranks a tile of the same name
        values[(new.tiles != before) & (new.tiles == matcher.tile(layer.tile_info(EMPTY)))] = EMPTY

    cells: dict[int, list[tuple[int, int]]] = {}
    for y, x in np.argwhere(values != stored.values).tolist():
        cells.setdefault(int(values[y, x]), []).append((x, y))
    return Strokes([Stroke(None if value == EMPTY else layer.tiles[value], cells[value]) for value in cells])


def _open(tileset: TileSet, params: MatchParams) -> tuple[Matcher, DescribedLayer, Array]:
    if tileset.stacks:
        raise RequestError(
            "this model draws all of a map's layers at once, which an editor's plugin cannot paint;"
            " redraw with `tileloom generate --from MAP`, or train with `tileloom train --one-layer`"
        )
    matcher, layer = Matcher(tileset), DescribedLayer(params.map, params.layer, tileset)
    # A number that no tile has leaves only the name to match by.
    if layer.empty_name and matcher.tile(TileInfo("tiled", number=NO_ID, names=(layer.empty_name,))) is None:
        raise unknown("tile for the layer's empty cells", layer.empty_name, tileset.names)
    height, width = layer.maps[0].values.shape
    return matcher, layer, to_mask("region", AREA.check("region", params.region), height, width)


def _source_ids(matcher: Matcher, layer: DescribedLayer, source: Grid) -> list[list[int | None]]:
    editor_ids = matcher.editor_ids(layer, layer.maps[0]).astype(object)
    editor_ids[source == UNDRAWN] = None
    return editor_ids.tolist()


def _first_unmapped(matcher: Matcher, layer: DescribedLayer) -> tuple[int, int] | None:
    cells = layer.maps[0].values
    used = np.unique(cells).tolist()
    unmapped = [value for value in used if not layer.is_defined(value) or matcher.tile(layer.tile_info(value)) is None]
    if not unmapped:
        return None
    y, x = np.argwhere(np.isin(cells, unmapped))[0].tolist()
    return x, y


def _missing(matcher: Matcher, layer: DescribedLayer) -> list[str]:
    tileset = matcher.tileset
    all_flips = {""} | {tile.editor.flips for tile in tileset.tiles}
    found = {
        matcher.tile(layer.tile_info(layer.flipped(value, flips))) for value in layer.values() for flips in all_flips
    }
    return [name for index, name in enumerate(tileset.names) if index not in found]
