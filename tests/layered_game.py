"""A small game's Tiled maps, and a reader of them that shares no code with Tileloom."""

from xml.etree import ElementTree

import numpy as np
from PIL import Image

SIDE = 8
# Global ids. `twin` has the art of `land` again, and `tall` tiles are twice a cell's height.
GRASS, SAND, WATER, ROCK, BUSH, ROOF, CLEAR, BLOCK = range(1, 9)
TWIN = 8  # added to an id in `land`
TREE = 17
FLIPPED = 0x80000000
TILESETS = {"land": 1, "twin": 1 + TWIN, "tall": TREE}


class Game:
    def __init__(self, folder):
        self.folder, self.maps = folder, folder / "maps"
        self.maps.mkdir(parents=True)
        random = np.random.default_rng(0)
        land = random.integers(0, 256, (SIDE, 8 * SIDE, 4), np.uint8)
        land[..., 3] = 255
        land[:3, (BUSH - 1) * SIDE : ROOF * SIDE, 3] = 0
        land[:, (CLEAR - 1) * SIDE : CLEAR * SIDE, 3] = 0
        tall = random.integers(0, 256, (2 * SIDE, SIDE, 4), np.uint8)
        tall[..., 3] = 255
        tall[:, :2, 3] = 0
        for name, pixels in {"land": land, "twin": land, "tall": tall}.items():
            Image.fromarray(pixels).save(folder / f"{name}.png")
            height, width = pixels.shape[:2]
            (folder / f"{name}.tsx").write_text(
                f'<tileset name="{name}" tilewidth="{SIDE}" tileheight="{height}" tilecount="{width // SIDE}"'
                f' columns="{width // SIDE}"><image source="{name}.png" width="{width}" height="{height}"/></tileset>'
            )

    def save(self, name, layers, tilesets=TILESETS, orientation="orthogonal", cell=(SIDE, SIDE), extra=""):
        """`layers` maps names to global ids, [height, width]."""
        height, width = np.shape(next(iter(layers.values())))
        size = f'width="{width}" height="{height}"'
        lines = [
            f'<map version="1.10" orientation="{orientation}" {size} tilewidth="{cell[0]}" tileheight="{cell[1]}">'
        ]
        lines += [f'<tileset firstgid="{TILESETS[tileset]}" source="../{tileset}.tsx"/>' for tileset in tilesets]
        for number, (layer, gids) in enumerate(layers.items(), 1):
            cells = ",".join(map(str, np.ravel(gids)))
            lines.append(f'<layer id="{number}" name="{layer}" {size}><data encoding="csv">{cells}</data></layer>')
        path = self.maps / f"{name}.tmx"
        path.write_text("\n".join([*lines, extra, "</map>"]))
        return path

    def save_random(self, name, seed, names=("Ground", "Things", "Above Player")):
        """Water, rocks and trees are solid, except in a few cells."""
        random = np.random.default_rng(seed)
        shape = tuple(random.integers(6, 10, 2))
        layers = {names[0]: random.choice([GRASS, GRASS + TWIN, SAND, WATER, 0], shape)}
        for layer in names[1:]:
            layers[layer] = random.choice([0, 0, 0, 0, ROCK, BUSH, BUSH | FLIPPED, ROOF, CLEAR, TREE], shape)
        solid = np.isin(list(layers.values()), [WATER, ROCK, TREE]).any(0) ^ (random.random(shape) < 0.1)
        return self.save(name, layers | {"Collision": solid * BLOCK})


def layers_in(path):
    """For each layer's name, each cell as TILESET:NUMBER with its flags, or "" if it is empty."""
    root = ElementTree.parse(path).getroot()
    firsts = {int(item.get("firstgid")): item.get("source").rpartition("/")[2] for item in root.iter("tileset")}

    def spelled(gid):
        first = max((first for first in firsts if first <= gid % FLIPPED), default=0)
        return f"{firsts[first].removesuffix('.tsx')}:{gid - first}" if gid else ""

    return {
        layer.get("name"): np.reshape(
            [spelled(int(gid)) for gid in layer.find("data").text.split(",")], (int(root.get("height")), -1)
        )
        for layer in root.iter("layer")
    }


def row(*gids):
    """A map of five equal rows."""
    return np.array([gids] * 5)
