"""Which cells of a Tiled map a redraw keeps, since something stands on them."""

import json

import numpy as np
import pytest
from PIL import Image

from tileloom.formats import open_maps

SIDE = 8  # cells, of 16x8 pixels
RED, TALL, SHIFTED, CENTRED, COLLECTED = 2, 3, 4, 5, 6
TILESETS = """
<tileset firstgid="1" name="ground" tilewidth="16" tileheight="8"><image source="green.png"/></tileset>
<tileset firstgid="2" name="red" tilewidth="16" tileheight="8"><image source="red-16x8.png"/></tileset>
<tileset firstgid="3" source="things/tall.tsx"/>
<tileset firstgid="4" name="shifted" tilewidth="16" tileheight="8">
 <tileoffset x="16" y="-8"/><image source="red-16x8.png"/></tileset>
<tileset firstgid="5" name="centred" tilewidth="32" tileheight="24" objectalignment="center">
 <image source="red-32x24.png"/></tileset>
<tileset firstgid="6" name="collection" tilewidth="32" tileheight="24">
 <tile id="0"><image source="red-16x8.png"/></tile><tile id="1"><image source="red-32x24.png"/></tile></tileset>
"""


def block(left, top, width=1, height=1):
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}


def objects(item, attributes=""):
    return f"<objectgroup {attributes}><object {item}/></objectgroup>"


def group(inner, attributes):
    return f"<group {attributes}>{inner}</group>"


def layer(gids, attributes=""):
    data = f'<data encoding="csv">{",".join(map(str, np.ravel(gids)))}</data>'
    return f'<layer width="{SIDE}" height="{SIDE}" {attributes}>{data}</layer>'


def one_tile(gid, attributes=""):
    """In the cell 3,4."""
    gids = np.zeros((SIDE, SIDE), np.int64)
    gids[4, 3] = gid
    return layer(gids, attributes)


# What lies over the ground, the ground's own attributes, and the cells that are covered.
PICTURES = {
    "no size": (objects(f'gid="{RED}" x="48" y="40"'), "", block(3, 4)),
    "no size, large tile": (objects(f'gid="{TALL}" x="48" y="40"'), "", block(3, 2, 2, 3)),
    "no size, collection": (objects(f'gid="{COLLECTED}" x="48" y="40"'), "", block(3, 4)),
    "no size, turned": (objects(f'gid="{RED}" x="48" y="40" rotation="90"'), "", block(3, 5, 1, 2)),
    "width only": (objects(f'gid="{RED}" x="48" y="40" width="32"'), "", block(3, 4, 2, 1)),
    "alignment": (objects(f'gid="{CENTRED}" x="48" y="36"'), "", block(2, 3, 2, 3)),
    "tile offset": (objects(f'gid="{SHIFTED}" x="48" y="40"'), "", block(4, 3)),
    "tile offset, scaled": (objects(f'gid="{SHIFTED}" x="48" y="40" width="32" height="16"'), "", block(5, 1, 2, 2)),
    "template": (objects('template="things/tall.tx" x="48" y="40"'), "", block(3, 2, 2, 3)),
    "JSON template": (objects('template="things/tall.tj" x="48" y="40"'), "", block(3, 2, 2, 3)),
    "template, own size": (objects('template="things/tall.tx" x="48" y="40" width="16" height="8"'), "", block(3, 4)),
    "template, own tile": (objects(f'template="things/sized.tx" gid="{SHIFTED}" x="48" y="40"'), "", block(4, 3)),
    "layer offset": (objects(f'gid="{RED}" x="48" y="40"', 'offsetx="16" offsety="-16"'), "", block(4, 2)),
    "group offset": (group(one_tile(RED, 'offsety="8"'), 'offsetx="-32"'), "", block(1, 5)),
    "ground offset": (objects(f'gid="{RED}" x="48" y="40"'), 'offsetx="16" offsety="8"', block(2, 3)),
    "same offsets": (one_tile(RED, 'offsetx="5"'), 'offsetx="5"', block(3, 4)),
    "half a cell": (one_tile(RED, 'offsetx="8" offsety="-4"'), "", block(3, 3, 2, 2)),
    "layer position": (one_tile(RED, 'x="1" y="2"'), "", block(4, 6)),
    "large tile": (one_tile(TALL), "", block(3, 2, 2, 3)),
    "large tile, turned": (one_tile(TALL | 1 << 29), "", block(3, 1, 2, 4)),
    "tile with an offset": (one_tile(SHIFTED), "", block(4, 3)),
}


@pytest.fixture
def write_map(tmp_path):
    (tmp_path / "things").mkdir()
    Image.new("RGB", (16, 8), "lime").save(tmp_path / "green.png")
    for width, height in (16, 8), (32, 24):
        Image.new("RGB", (width, height), "red").save(tmp_path / f"red-{width}x{height}.png")
    template = '<template><tileset firstgid="1" source="tall.tsx"/><object gid="1" {}/></template>'
    files = {
        "tall.tsx": '<tileset name="tall" tilewidth="32" tileheight="24"><image source="../red-32x24.png"/></tileset>',
        "tall.tx": template.format(""),
        "sized.tx": template.format('width="16" height="8"'),
        "tall.tj": json.dumps(
            {"type": "template", "tileset": {"firstgid": 1, "source": "tall.tsx"}, "object": {"gid": 1}}
        ),
    }
    for name, text in files.items():
        (tmp_path / "things" / name).write_text(text)

    def write(above, ground="", name="map", orientation="orthogonal"):
        header = f'orientation="{orientation}" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="8"'
        path = tmp_path / f"{name}.tmx"
        path.write_text(f"<map {header}>{TILESETS}{layer(np.ones((SIDE, SIDE), int), ground)}{above}</map>")
        return path

    return write


def kept(path):
    file = open_maps(path)
    return {(x, y) for y, x in np.argwhere(file.locked(file.maps[0])).tolist()}


@pytest.mark.parametrize("case", PICTURES)
def test_the_cells_under_a_picture_are_kept(write_map, case):
    above, ground, cells = PICTURES[case]
    assert kept(write_map(above, ground)) == cells


def test_tiled_draws_those_pictures_on_those_cells(write_map, as_tiled_draws):
    paths = [write_map(above, ground, str(number)) for number, (above, ground, _) in enumerate(PICTURES.values())]
    drawn = {}
    for case, pixels in zip(PICTURES, as_tiled_draws(paths), strict=True):
        corner = np.argwhere(pixels[..., 1] > 200).min(0)
        red = np.argwhere((pixels[..., 0] > 200) & (pixels[..., 3] > 200))
        drawn[case] = {(x, y) for y, x in ((red - corner) // (8, 16)).tolist()}
    assert drawn == {case: cells for case, (_, _, cells) in PICTURES.items()}


ISOMETRIC = {
    "tile object": (objects(f'gid="{RED}" x="32" y="40"'), block(3, 4)),
    "tile": (one_tile(RED), block(3, 4)),
    "offset to the right": (one_tile(RED, 'offsetx="16"'), block(4, 3)),
    "offset upwards": (objects(f'gid="{RED}" x="32" y="40"', 'offsety="-8"'), block(2, 3)),
}


def test_on_an_isometric_map_the_cell_that_tiled_draws_a_picture_on_is_kept(write_map, as_tiled_draws):
    paths = [write_map(above, "", str(number), "isometric") for number, (above, _) in enumerate(ISOMETRIC.values())]
    for path, pixels, (_, cells) in zip(paths, as_tiled_draws(paths), ISOMETRIC.values(), strict=True):
        top, left = np.argwhere(pixels[..., 1] > 200).min(0)
        y, x = np.argwhere(pixels[..., 0] > 200).mean(0) - (top, left + SIDE * 8)
        assert kept(path) == cells == {(int(y / 8 + x / 16), int(y / 8 - x / 16))}


@pytest.mark.parametrize(
    ("item", "cells"),
    [
        ('x="50" y="33"', block(3, 4)),
        ('x="48" y="33"', block(2, 4, 2, 1)),
        ('x="48" y="32"', block(2, 3, 2, 2)),
        ('x="128" y="64"', block(7, 7)),
        ('x="48" y="32" width="16" height="8"', block(3, 4)),
        ('x="-1e300" y="0" width="1e301" height="8"', block(0, 0, SIDE, 1)),
        ('template="gone.tx" x="50" y="33"', block(3, 4)),
    ],
)
def test_a_point_on_an_edge_keeps_the_cells_on_both_sides_and_a_box_only_its_own(write_map, item, cells):
    assert kept(write_map(objects(item))) == cells
