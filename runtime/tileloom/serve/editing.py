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
from tileloom.serve.messages import EditorMap, Matched, MatchParams, PaintParams, Stroke, Strokes


def match(tileset: TileSet, params: MatchParams) -> Matched:
    matcher, layer = open_layer(tileset, params.map, params.layer)
    region, lacking = _region(layer, params), missing(matcher, layer)
    if unmapped := first_unmapped(matcher, layer):
        return Matched(None, None, unmapped, lacking)
    [source] = matcher.grids(layer, layer.maps)
    source_ids = _source_ids(matcher, layer, source) if tileset.has_palette else None
    return Matched(walled(source, region, tileset).tolist(), source_ids, None, lacking)


def paint(tileset: TileSet, params: PaintParams) -> Strokes:
    matcher, layer = open_layer(tileset, params.map, params.layer)
    region, drawn = _region(layer, params), to_grid("tiles", params.tiles, tileset)
    picks = None if params.editor_ids is None else to_array("editor_ids", params.editor_ids)
    if drawn.shape != region.shape or (picks is not None and picks.shape != region.shape):
        raise RequestError("tiles and editor_ids must be the size of the layer's cells")
    if (drawn[region] == UNDRAWN).any():
        raise RequestError("tiles has a cell of the region that is not drawn")
    return Strokes(strokes(matcher, layer, region, drawn, picks))


def open_layer(tileset: TileSet, described: EditorMap, place: int) -> tuple[Matcher, DescribedLayer]:
    if tileset.stacks:
        raise RequestError(
            "this model draws all of a map's layers at once, which this plugin cannot paint;"
            " update it with `tileloom plugin install`"
        )
    matcher, layer = Matcher(tileset), DescribedLayer(described, place, tileset)
    # A number that no tile has leaves only the name to match by.
    if layer.empty_name and matcher.tile(TileInfo("tiled", number=NO_ID, names=(layer.empty_name,))) is None:
        raise unknown("tile for the layer's empty cells", layer.empty_name, tileset.names)
    return matcher, layer


def walled(source: Grid, region: Array, tileset: TileSet) -> Grid:
    """Nothing can walk on an empty cell that stays empty."""
    walls = np.flatnonzero(tileset.having("wall"))
    return np.where((source == UNDRAWN) & ~region, walls[0], source) if walls.size else source


def strokes(matcher: Matcher, layer: DescribedLayer, region: Array, drawn: Grid, picks: Array | None) -> list[Stroke]:
    """`picks` are the editor ids of the drawn tiles."""
    [stored] = layer.maps
    [before] = matcher.grids(layer, [stored])
    new = Painted(np.where(region, drawn, before), np.where(region, NO_ID if picks is None else picks, NO_ID))
    values = matcher.redrawn_values(layer, stored, new)
    if layer.empty_name and picks is None:  # the layer's word outranks a tile of the same name
        values[(new.tiles != before) & (new.tiles == matcher.tile(layer.tile_info(EMPTY)))] = EMPTY

    cells: dict[int, list[tuple[int, int]]] = {}
    for y, x in np.argwhere(values != stored.values).tolist():
        cells.setdefault(int(values[y, x]), []).append((x, y))
    return [Stroke(None if value == EMPTY else layer.tiles[value], cells[value]) for value in cells]


def _region(layer: DescribedLayer, params: MatchParams) -> Array:
    height, width = layer.maps[0].values.shape
    return to_mask("region", AREA.check("region", params.region), height, width)


def _source_ids(matcher: Matcher, layer: DescribedLayer, source: Grid) -> list[list[int | None]]:
    editor_ids = matcher.editor_ids(layer, layer.maps[0]).astype(object)
    editor_ids[source == UNDRAWN] = None
    return editor_ids.tolist()


def first_unmapped(matcher: Matcher, layer: DescribedLayer) -> tuple[int, int] | None:
    cells = layer.maps[0].values
    used = np.unique(cells).tolist()
    unmapped = [value for value in used if not layer.is_defined(value) or matcher.tile(layer.tile_info(value)) is None]
    if not unmapped:
        return None
    y, x = np.argwhere(np.isin(cells, unmapped))[0].tolist()
    return x, y


def missing(matcher: Matcher, layer: DescribedLayer) -> list[str]:
    tileset = matcher.tileset
    all_flips = {""} | {tile.editor.flips for tile in tileset.tiles}
    found = {
        matcher.tile(layer.tile_info(layer.flipped(value, flips))) for value in layer.values() for flips in all_flips
    }
    return [name for index, name in enumerate(tileset.names) if index not in found]
