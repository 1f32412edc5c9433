"""A Godot project with the add-on turned on, a floor to redraw, and a level pack that the running game loads."""

import base64
import json
import struct
from pathlib import Path

import numpy as np

from tileloom.formats import write_maps
from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sprites import SIZE
from tileloom_plugins.example import SEED, start_example, tile_sheet
from tileloom_plugins.godot import ADDON, addon_folder
from tileloom_plugins.install import files_in, install, write_files

PACK_SIZE = 12


def write_example(folder: Path) -> Path:
    """Returns the file to open."""
    generator = start_example(folder)
    first, *pack = (drawn.tiles for drawn in generator.generate(1 + PACK_SIZE, SEED))
    files = {
        "tiles.png": tile_sheet(generator.tileset),
        "tiles.tres": _tile_set(generator.tileset).encode(),
        "tower.tscn": _scene(first).encode(),
    }
    write_files(folder, files_in(Path(__file__).with_name("project")) | files)
    write_maps(folder / "pack.json", pack, generator.tileset)
    install(ADDON, addon_folder(folder))
    return folder / "project.godot"


def _tile_set(tileset: TileSet) -> str:
    tiles = (f"{x}:0/0 = 0\n{x}:0/0/custom_data_0 = {json.dumps(name)}\n" for x, name in enumerate(tileset.names))
    return f"""[gd_resource type="TileSet" format=3]

[ext_resource type="Texture2D" path="res://tiles.png" id="1"]

[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = ExtResource("1")
texture_region_size = Vector2i({SIZE}, {SIZE})
{"".join(tiles)}
[resource]
tile_size = Vector2i({SIZE}, {SIZE})
custom_data_layer_0/name = "tileloom"
custom_data_layer_0/type = 4
sources/0 = SubResource("atlas")
"""


def _scene(grid: Grid) -> str:
    # A format number, then for each cell: x, y, the source, the atlas coordinates and the alternative.
    cells = (struct.pack("<6h", x, y, 0, tile, 0, 0) for (y, x), tile in np.ndenumerate(grid))
    data = base64.b64encode(struct.pack("<H", 0) + b"".join(cells)).decode()
    return f"""[gd_scene format=4]

[ext_resource type="Script" path="res://tower.gd" id="1"]
[ext_resource type="TileSet" path="res://tiles.tres" id="2"]

[node name="Tower" type="Node2D"]
script = ExtResource("1")

[node name="Floor" type="TileMapLayer" parent="."]
position = Vector2(8, 8)
scale = Vector2(3, 3)
tile_map_data = PackedByteArray("{data}")
tile_set = ExtResource("2")

[node name="Hint" type="Label" parent="."]
offset_left = 8.0
offset_top = 644.0
text = "Press Space for the next floor."
"""
