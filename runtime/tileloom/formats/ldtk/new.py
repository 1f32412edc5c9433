"""A new LDtk project: one IntGrid layer, and a level for each map."""

import re
import uuid
from collections.abc import Iterable

import numpy as np

from tileloom.errors import FileError
from tileloom.files import PathLike, write_bytes
from tileloom.formats.contents import MAX_LAYER_CELLS, dump_json
from tileloom.formats.ldtk.project import Json
from tileloom.formats.matching import has_own_numbers, numbers_of
from tileloom.maps import Array, Grid
from tileloom.maps.palette import Variants
from tileloom.maps.tileset import TileSet

VERSION = "1.5.3"
GRID_SIZE = 16
LAYER_UID = 0
BACKGROUND = "#40465B"


def write(path: PathLike, grids: Iterable[Grid], tileset: TileSet) -> None:
    numbers, levels, cells = _numbers(tileset), [], 0
    for uid, grid in enumerate(grids, 1):
        if (cells := cells + grid.size) > MAX_LAYER_CELLS:
            raise FileError(
                f"a new LDtk project holds at most {MAX_LAYER_CELLS:,} cells; draw fewer maps, or write text"
            )
        levels.append(_level(uid, np.append(numbers, 0)[grid]))
    values = []
    for index, (number, tile) in enumerate(zip(numbers.tolist(), tileset.tiles, strict=True)):
        name = tile.name if tileset.id(tile.name) == index else f"{tile.name}_{tile.editor_ids[0]}"  # of a palette
        value = {"value": number, "identifier": _identifier(name), "color": tile.colour, "tile": None, "groupUid": 0}
        values += [value] if number else []
    write_bytes(path, dump_json(_project(levels, values)))


def _numbers(tileset: TileSet) -> Array:
    """LDtk's 0 is an empty cell, with no name. Unless a tile has that editor id, it is the first floor tile."""
    numbers = numbers_of(tileset)
    if (
        has_own_numbers(tileset)
        and numbers.min() >= 0
        and (isinstance(tileset, Variants) or not tileset.editor_tileset)
    ):
        return numbers
    owners = [index for index, tile in enumerate(tileset.tiles) if 0 in tile.editor_ids and not tileset.editor_tileset]
    empty, ids = owners[0] if owners else tileset.having("floor").argmax(), np.arange(len(tileset))
    return np.where(ids == empty, 0, ids + (ids < empty))


def _identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name)


def _level(uid: int, values: Array) -> Json:
    height, width = values.shape
    layer = {
        **{"__identifier": "Tiles", "__type": "IntGrid", "__cWid": width, "__cHei": height, "__gridSize": GRID_SIZE},
        **{"__opacity": 1, "iid": str(uuid.uuid4()), "levelId": uid, "layerDefUid": LAYER_UID, "visible": True},
        **dict.fromkeys(("__pxTotalOffsetX", "__pxTotalOffsetY", "pxOffsetX", "pxOffsetY", "seed"), 0),
        **dict.fromkeys(("__tilesetDefUid", "__tilesetRelPath", "overrideTilesetUid")),
        **{key: [] for key in ("optionalRules", "autoLayerTiles", "gridTiles", "entityInstances")},
        "intGridCsv": values.ravel().tolist(),
    }
    return {
        **{"identifier": f"Level_{uid}", "iid": str(uuid.uuid4()), "uid": uid, "useAutoIdentifier": False},
        **{"worldX": -1, "worldY": -1, "worldDepth": 0, "pxWid": width * GRID_SIZE, "pxHei": height * GRID_SIZE},
        **{"__bgColor": BACKGROUND, "__smartColor": BACKGROUND, "bgPivotX": 0.5, "bgPivotY": 0.5},
        **dict.fromkeys(("bgColor", "bgRelPath", "bgPos", "__bgPos", "externalRelPath")),
        **{"fieldInstances": [], "__neighbours": [], "layerInstances": [layer]},
    }


def _project(levels: list[Json], values: list[Json]) -> Json:
    layer = {
        **{"__type": "IntGrid", "type": "IntGrid", "identifier": "Tiles", "uid": LAYER_UID, "gridSize": GRID_SIZE},
        **{"displayOpacity": 1, "inactiveOpacity": 1, "hideInList": False, "useAsyncRender": False},
        **dict.fromkeys(("guideGridWid", "guideGridHei", "pxOffsetX", "pxOffsetY", "tilePivotX", "tilePivotY"), 0),
        **{"parallaxFactorX": 0, "parallaxFactorY": 0, "parallaxScaling": True, "intGridValues": values},
        **dict.fromkeys(("hideFieldsWhenInactive", "canSelectWhenInactive", "renderInWorldView"), True),
        **dict.fromkeys(("doc", "uiColor", "autoSourceLayerDefUid", "tilesetDefUid", "biomeFieldUid")),
        **{
            key: [] for key in ("requiredTags", "excludedTags", "uiFilterTags", "intGridValuesGroups", "autoRuleGroups")
        },
        "autoTilesKilledByOtherLayerUid": None,
    }
    definitions: Json = {key: [] for key in ("entities", "tilesets", "enums", "externalEnums", "levelFields")}
    return {
        "__header__": {"fileType": "LDtk Project JSON", "app": "LDtk", "appVersion": VERSION},
        **{"iid": str(uuid.uuid4()), "dummyWorldIid": str(uuid.uuid4()), "jsonVersion": VERSION, "appBuildId": 0},
        **{"nextUid": len(levels) + 1, "identifierStyle": "Free", "worldLayout": "LinearHorizontal"},
        **dict.fromkeys(("worldGridWidth", "worldGridHeight", "defaultLevelWidth", "defaultLevelHeight"), 256),
        **dict.fromkeys(("defaultGridSize", "defaultEntityWidth", "defaultEntityHeight"), GRID_SIZE),
        **{"defaultPivotX": 0, "defaultPivotY": 0, "bgColor": BACKGROUND, "defaultLevelBgColor": BACKGROUND},
        **dict.fromkeys(("minifyJson", "externalLevels", "exportTiled", "simplifiedExport", "backupOnSave"), False),
        **{"imageExportMode": "None", "exportLevelBg": True, "backupLimit": 10, "levelNamePattern": "Level_%idx"},
        **dict.fromkeys(("pngFilePattern", "backupRelPath", "tutorialDesc")),
        **{key: [] for key in ("toc", "customCommands", "flags", "worlds")},
        **{"defs": {"layers": [layer], **definitions}, "levels": levels},
    }
