"""A new LDtk project: one IntGrid layer, and a level for each map."""

import re
import uuid
from collections.abc import Iterable

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, write_bytes
from tileloom.formats.contents import MAX_LAYER_CELLS, dump_json
from tileloom.formats.ldtk.layers import Json
from tileloom.formats.matching import has_own_numbers, numbers_of
from tileloom.formats.palettes.variants import Variants
from tileloom.maps import Array, Grid
from tileloom.maps.tileset import TileSet

VERSION = "1.5.3"
GRID_SIZE = 16
LAYER_UID = 0
BACKGROUND = "#40465B"


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    numbers = _numbers(tileset)
    with_undrawn = np.append(numbers, 0)  # an undrawn cell is -1, and becomes empty
    levels, cells = [], 0
    for uid, grid in enumerate(grids, 1):
        cells += grid.size
        check_cells(cells)
        levels.append(_level(uid, with_undrawn[grid]))
    write_bytes(path, dump_json(_project(levels, _value_definitions(tileset, numbers))))


def check_cells(cells: int) -> None:
    if cells > MAX_LAYER_CELLS:
        raise FileError(f"a new LDtk project holds at most {MAX_LAYER_CELLS:,} cells; draw fewer maps, or write text")


def _numbers(tileset: TileSet) -> Array:
    """LDtk's 0 is an empty cell, with no name. Unless a tile has that editor id, it is the first floor tile."""
    numbers = numbers_of(tileset)
    if (
        has_own_numbers(tileset)
        and numbers.min() >= 0
        and (isinstance(tileset, Variants) or not tileset.editor_tileset)
    ):
        return numbers
    owners = [index for index, tile in enumerate(tileset.tiles) if 0 in tile.editor.ids and not tileset.editor_tileset]
    empty = owners[0] if owners else tileset.having("floor").argmax()
    ids = np.arange(len(tileset))
    return np.select([ids < empty, ids == empty], [ids + 1, 0], ids)


def _value_definitions(tileset: TileSet, numbers: Array) -> list[Json]:
    values = []
    for index, (number, tile) in enumerate(zip(numbers.tolist(), tileset.tiles, strict=True)):
        if number == 0:
            continue
        name = tile.name if tileset.id(tile.name) == index else f"{tile.name}_{tile.editor.ids[0]}"  # of a palette
        identifier = re.sub(r"\W+", "_", name)
        values.append(
            {"value": number, "identifier": identifier, "color": tile.look.colour, "tile": None, "groupUid": 0}
        )
    return values


def _level(uid: int, values: Array) -> Json:
    height, width = values.shape
    return {
        "identifier": f"Level_{uid}",
        "iid": str(uuid.uuid4()),
        "uid": uid,
        "useAutoIdentifier": False,
        "worldX": -1,
        "worldY": -1,
        "worldDepth": 0,
        "pxWid": width * GRID_SIZE,
        "pxHei": height * GRID_SIZE,
        "__bgColor": BACKGROUND,
        "__smartColor": BACKGROUND,
        "bgPivotX": 0.5,
        "bgPivotY": 0.5,
        "bgColor": None,
        "bgRelPath": None,
        "bgPos": None,
        "__bgPos": None,
        "externalRelPath": None,
        "fieldInstances": [],
        "__neighbours": [],
        "layerInstances": [int_grid_layer(uid, values)],
    }


def int_grid_layer(level_uid: int, values: Array) -> Json:
    height, width = values.shape
    return {
        "__identifier": "Tiles",
        "__type": "IntGrid",
        "__cWid": width,
        "__cHei": height,
        "__gridSize": GRID_SIZE,
        "__opacity": 1,
        "iid": str(uuid.uuid4()),
        "levelId": level_uid,
        "layerDefUid": LAYER_UID,
        "visible": True,
        "__pxTotalOffsetX": 0,
        "__pxTotalOffsetY": 0,
        "pxOffsetX": 0,
        "pxOffsetY": 0,
        "seed": 0,
        "__tilesetDefUid": None,
        "__tilesetRelPath": None,
        "overrideTilesetUid": None,
        "optionalRules": [],
        "autoLayerTiles": [],
        "gridTiles": [],
        "entityInstances": [],
        "intGridCsv": values.ravel().tolist(),
    }


def int_grid_definition(values: list[Json]) -> Json:
    return {
        "__type": "IntGrid",
        "type": "IntGrid",
        "identifier": "Tiles",
        "uid": LAYER_UID,
        "gridSize": GRID_SIZE,
        "displayOpacity": 1,
        "inactiveOpacity": 1,
        "hideInList": False,
        "useAsyncRender": False,
        "guideGridWid": 0,
        "guideGridHei": 0,
        "pxOffsetX": 0,
        "pxOffsetY": 0,
        "tilePivotX": 0,
        "tilePivotY": 0,
        "parallaxFactorX": 0,
        "parallaxFactorY": 0,
        "parallaxScaling": True,
        "intGridValues": values,
        "hideFieldsWhenInactive": True,
        "canSelectWhenInactive": True,
        "renderInWorldView": True,
        "doc": None,
        "uiColor": None,
        "autoSourceLayerDefUid": None,
        "tilesetDefUid": None,
        "biomeFieldUid": None,
        "requiredTags": [],
        "excludedTags": [],
        "uiFilterTags": [],
        "intGridValuesGroups": [],
        "autoRuleGroups": [],
        "autoTilesKilledByOtherLayerUid": None,
    }


def _project(levels: list[Json], values: list[Json]) -> Json:
    return {
        "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION},
        "iid": str(uuid.uuid4()),
        "dummyWorldIid": str(uuid.uuid4()),
        "jsonVersion": VERSION,
        "appBuildId": 0,
        "nextUid": len(levels) + 1,
        "identifierStyle": "Free",
        "worldLayout": "LinearHorizontal",
        "worldGridWidth": 256,
        "worldGridHeight": 256,
        "defaultLevelWidth": 256,
        "defaultLevelHeight": 256,
        "defaultGridSize": GRID_SIZE,
        "defaultEntityWidth": GRID_SIZE,
        "defaultEntityHeight": GRID_SIZE,
        "defaultPivotX": 0,
        "defaultPivotY": 0,
        "bgColor": BACKGROUND,
        "defaultLevelBgColor": BACKGROUND,
        "minifyJson": False,
        "externalLevels": False,
        "exportTiled": False,
        "simplifiedExport": False,
        "backupOnSave": False,
        "imageExportMode": "None",
        "exportLevelBg": True,
        "backupLimit": 10,
        "levelNamePattern": "Level_%idx",
        "pngFilePattern": None,
        "backupRelPath": None,
        "tutorialDesc": None,
        "toc": [],
        "customCommands": [],
        "flags": [],
        "worlds": [],
        "defs": {
            "layers": [int_grid_definition(values)],
            "entities": [],
            "tilesets": [],
            "enums": [],
            "externalEnums": [],
            "levelFields": [],
        },
        "levels": levels,
    }
