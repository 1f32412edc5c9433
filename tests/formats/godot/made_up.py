"""Small Godot projects, written without the product's code."""

import base64
import struct
from dataclasses import replace

import numpy as np
from PIL import Image

from tileloom.formats.layered import EMPTY, EditorTile, Layer

H, V, D = 1 << 12, 1 << 13, 1 << 14
# A tile is its source, column, row and alternative.
GRASS, WALL, WATER, TREE, CHEST = (0, 0, 0, 0), (0, 1, 0, 0), (0, 2, 0, 0), (0, 0, 1, 0), (5, 0, 0, 1)
SAND = (3, 0, 0, 0)
SQUARE = "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"

TILE_PARTS = f"""[ext_resource type="Texture2D" path="res://art/land.png" id="land"]
[ext_resource type="PackedScene" path="res://chest.tscn" id="chest"]

[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = ExtResource("land")
margins = Vector2i(3, 5)
separation = Vector2i(2, 4)
0:0/0 = 0
0:0/0/terrain_set = 0
0:0/0/terrain = 0
1:0/0 = 0
1:0/0/physics_layer_0/polygon_0/points = {SQUARE}
2:0/0 = 0
2:0/0/custom_data_0 = true
2:0/0/custom_data_1 = "water"
0:1/size_in_atlas = Vector2i(2, 3)
0:1/0 = 0
0:1/0/texture_origin = Vector2i(3, 9)
0:1/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -24, 8, -24, 8, 8, -8, 8)
0:1/1 = 1
0:1/1/flip_h = true
0:1/1/texture_origin = Vector2i(-4, 2)
0:1/2 = 2
0:1/2/flip_v = true
0:1/2/transpose = true
0:1/2/texture_origin = Vector2i(5, 1)
0:1/2/modulate = Color(1, 0.5, 0.25, 1)

[sub_resource type="AtlasTexture" id="corner"]
atlas = ExtResource("land")
region = Rect2(40, 50, 20, 20)

[sub_resource type="TileSetAtlasSource" id="second"]
resource_name = "sand"
texture = SubResource("corner")
0:0/0 = 0

[sub_resource type="TileSetScenesCollectionSource" id="scenes"]
scenes/1/scene = ExtResource("chest")
"""
TILE_SET = """physics_layer_0/collision_layer = 1
terrain_set_0/mode = 0
terrain_set_0/terrain_0/name = "Meadow"
custom_data_layer_0/name = "IsBlocked"
custom_data_layer_0/type = 1
custom_data_layer_1/name = "kind"
custom_data_layer_1/type = 4
sources/0 = SubResource("atlas")
sources/3 = SubResource("second")
sources/5 = SubResource("scenes")
"""
EMBEDDED = f'{TILE_PARTS}\n[sub_resource type="TileSet" id="set"]\n{TILE_SET}'
EXTERNAL = '[ext_resource type="TileSet" uid="uid://btiles" path="res://art/tiles.tres" id="set"]\n'


def make_project(folder):
    (folder / "art").mkdir(parents=True)
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "chest.tscn").write_text('[gd_scene format=3]\n\n[node name="Chest" type="Node2D"]\n')
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (128, 64, 3), np.uint8)).save(folder / "art/land.png")
    write_tileset(folder / "art/tiles.tres", uid=' uid="uid://btiles"')
    return folder


def write_tileset(path, settings="", uid=""):
    path.write_text(f'[gd_resource type="TileSet" format=3{uid}]\n\n{TILE_PARTS}\n[resource]\n{settings}{TILE_SET}')
    return f'[ext_resource type="TileSet" path="res://art/{path.name}" id="set"]\n'


def packed(cells, form="base64"):
    """`cells` has a tile for each x and y."""
    data = b"".join(struct.pack("<hh4H", *at, *tile) for at, tile in cells.items())
    if form == "integers":
        return f"PackedInt32Array({', '.join(str(number) for (number,) in struct.iter_unpack('<i', data))})"
    if form == "bytes":
        return f"PackedByteArray({', '.join(map(str, bytes(2) + data))})"
    return f'PackedByteArray("{base64.b64encode(bytes(2) + data).decode()}")'


def node(name, kind, parent=".", **properties):
    heading = f'[node name="{name}"' + (f' type="{kind}"' if kind else "") + (f' parent="{parent}"' if parent else "")
    return "\n".join([f"{heading}]", *(f"{key} = {value}" for key, value in properties.items())]) + "\n"


def layer(name, cells, parent=".", form="base64", tile_set='ExtResource("set")', **properties):
    return node(name, "TileMapLayer", parent, tile_map_data=packed(cells, form), tile_set=tile_set, **properties)


def tile_map(name, layers, tile_set='ExtResource("set")'):
    properties = {}
    for slot, (layer_name, cells) in enumerate(layers.items()):
        properties |= {f"layer_{slot}/name": f'"{layer_name}"', f"layer_{slot}/tile_data": packed(cells, "integers")}
    return node(name, "TileMap", tile_set=tile_set, format=2, **properties)


def scene(path, *nodes, resources=EXTERNAL, header="format=4", root='[node name="Level" type="Node2D"]\n'):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("\n".join([f"[gd_scene {header}]\n", resources, root, *nodes]).encode())
    return path


def inheriting(path, base, *nodes):
    resources = f'[ext_resource type="PackedScene" path="res://{base}" id="base"]\n'
    return scene(path, *nodes, resources=resources, root='[node name="Heir" instance=ExtResource("base")]\n')


def filled(width, height, tile=GRASS, left=0, top=0):
    return {(left + x, top + y): tile for y in range(height) for x in range(width)}


def editor_tile(tile, tileset=0):
    source, column, row, alternative = tile
    number = f"{source}/{column}/{row}" + (f"/{alternative % H}" if alternative % H else "")
    return EditorTile(
        tileset, number, "".join(flip for flip, bit in zip("hvd", (H, V, D), strict=True) if alternative & bit)
    )


def godot_tile(tile):
    source, column, row, alternative = [*map(int, tile.number.split("/")), 0][:4]
    return source, column, row, alternative + sum({"h": H, "v": V, "d": D}[flip] for flip in tile.flips)


def cells_of(content, origin=(0, 0)):
    """By layer, the tile at each x and y."""
    return {
        found.name: {
            (x + origin[0], y + origin[1]): godot_tile(content.tiles[found.cells[y, x]])
            for y, x in np.argwhere(found.cells != EMPTY).tolist()
        }
        for found in content.layers
    }


def scrambled(found, rng, tiles=None, new_layer_at=None):
    """Content with tiles at random in about half of the cells, and those cells."""
    content = found.content
    tiles = list(dict.fromkeys([*content.tiles, *(tiles or [])]))
    drawn = rng.random(content.solid.shape) < 0.5
    drawn[0, 0] = True
    layers = []
    for index, old in enumerate(content.layers):
        choices = [place for place, tile in enumerate(tiles) if found.takes(index, content.tilesets[tile.tileset])]
        cells = np.where(drawn, rng.choice([EMPTY, *choices], drawn.shape), old.cells)
        layers.append(replace(old, cells=cells) if old.visible else old)
    if new_layer_at is not None:
        layers.insert(new_layer_at, Layer("Added", np.where(drawn, 0, EMPTY)))
    return replace(content, layers=layers, tiles=tiles), drawn


def save(found, content, drawn, target):
    [(path, data)] = found.rewritten(content, drawn, target).items()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def random_scene(project, name, rng):
    """A scene in any of the forms that Godot saves, with the cells of each of its layers."""
    tiles = [GRASS, WALL, WATER, SAND, CHEST, (0, 1, 2, 0), (0, 0, 1, 1 + H), (0, 0, 1, 2 + V + D)]
    left, top = rng.integers(-300, 300, 2).tolist()
    width, height = rng.integers(2, 9, 2).tolist()
    places = list(filled(width, height, left=left, top=top))
    layers = {}
    for index in range(rng.integers(1, 4)):
        chosen = rng.permutation(len(places))[: len(places) if index == 0 else rng.integers(len(places))]
        layers[f"Ebene ü{index}"] = {places[place]: tiles[rng.integers(len(tiles))] for place in chosen}

    embedded = rng.random() < 0.5
    resources, tile_set = (EMBEDDED, 'SubResource("set")') if embedded else (EXTERNAL, 'ExtResource("set")')
    sign = node("Sign", "Label", text='"one\n[node name=\\"x\\"]\n; two)"')
    path, form = project / f"{name}.tscn", rng.choice(["base64", "bytes", "old", "inherited"])
    if form == "old":
        scene(path, tile_map("Map", layers, tile_set), sign, resources=resources, header="format=3")
    elif form == "inherited":
        empty = [node(name, "TileMapLayer", tile_set=tile_set) for name in layers]
        scene(project / f"{name}_base.tscn", *empty, sign, resources=resources)
        overrides = [node(name, "", tile_map_data=packed(cells)) for name, cells in layers.items() if cells]
        inheriting(path, f"{name}_base.tscn", *overrides)
    else:
        nodes = [layer(name, cells, form=form, tile_set=tile_set) for name, cells in layers.items()]
        scene(path, sign, *nodes, resources=resources, header="format=4" if form == "base64" else "format=3")
    if rng.random() < 0.3:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return path, layers
