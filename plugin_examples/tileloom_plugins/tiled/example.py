"""A Tiled project with one floor, and a tileset whose classes name the model's tiles."""

import json
from pathlib import Path
from xml.sax.saxutils import quoteattr

from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sprites import SIZE
from tileloom_plugins.example import SEED, start_example, tile_sheet
from tileloom_plugins.install import write_files


def write_example(folder: Path) -> Path:
    """Returns the file to open."""
    generator = start_example(folder)
    project = {"folders": ["."], "extensionsPath": "extensions", "commands": [], "propertyTypes": []}
    files = {
        "tower.tiled-project": json.dumps(project, indent=4).encode(),
        "tower.png": tile_sheet(generator.tileset),
        "tower.tsx": _tileset(generator.tileset).encode(),
        "floor.tmx": _map(generator.generate(seed=SEED)[0].tiles).encode(),
    }
    write_files(folder, files)
    return folder / "floor.tmx"


def _tileset(tileset: TileSet) -> str:
    count = len(tileset)
    tiles = "\n".join(f' <tile id="{index}" type={quoteattr(name)}/>' for index, name in enumerate(tileset.names))
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tower" tilewidth="{SIZE}" tileheight="{SIZE}" tilecount="{count}" columns="{count}">
 <image source="tower.png" width="{SIZE * count}" height="{SIZE}"/>
{tiles}
</tileset>
"""


def _map(grid: Grid) -> str:
    size = f'width="{grid.shape[1]}" height="{grid.shape[0]}"'
    rows = ",\n".join(",".join(map(str, row)) for row in (grid + 1).tolist())
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" {size} tilewidth="{SIZE}" tileheight="{SIZE}" infinite="0" nextlayerid="2">
 <tileset firstgid="1" source="tower.tsx"/>
 <layer id="1" name="Floor" {size}>
  <data encoding="csv">
{rows}
</data>
 </layer>
</map>
"""
