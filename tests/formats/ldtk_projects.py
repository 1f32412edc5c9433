"""Made-up LDtk projects, written and read without the product's code."""

import copy
import json

import numpy as np

SUMMER, WINTER = 100, 101  # the uids of tilesets, each of 4x2 tiles of 8 pixels
WIDTH, HEIGHT = 9, 8
ALL = np.ones((HEIGHT, WIDTH), bool)


def layer(name, kind, size=8, definition=(), **fields):
    """A level's layer, with its definition under "definition"."""
    shape = {"__cWid": -(-WIDTH * 8 // size), "__cHei": -(-HEIGHT * 8 // size), "__gridSize": size}
    usual = {"__identifier": name, "__type": kind, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "visible": True}
    usual |= {"pxOffsetX": 0, "pxOffsetY": 0, "seed": 3, "optionalRules": [], "iid": name, "levelId": 0}
    usual |= {"intGridCsv": [], "gridTiles": [], "autoLayerTiles": [], "entityInstances": []}
    about = {"__type": kind, "identifier": name, "gridSize": size, "intGridValues": [], "autoRuleGroups": []}
    return usual | shape | fields | {"definition": about | dict(definition)}


def int_grid(name, cells, names=("a", "b"), size=8, **fields):
    """`cells` has values by x and y."""
    values = [{"value": value, "identifier": name, "color": "#000000"} for value, name in enumerate(names, 1)]
    made = layer(name, "IntGrid", size, {"intGridValues": values}, **fields)
    made["intGridCsv"] = [cells.get((x, y), 0) for y in range(made["__cHei"]) for x in range(made["__cWid"])]
    return made


def tile(x, y, number, flips=0, alpha=1, size=8):
    source = [1 + number % 4 * 10, 1 + number // 4 * 10]
    return {"px": [x * size, y * size], "src": source, "f": flips, "t": number, "d": [x + y * WIDTH], "a": alpha}


def tiles_layer(name, tiles=(), definition=(), **fields):
    return layer(name, "Tiles", definition={"tilesetDefUid": SUMMER, **dict(definition)}, gridTiles=tiles, **fields)


def art_layer(source, killer=None):
    """It draws tile 5 right of each value 1, and tile 6 in every other empty cell."""
    usual = {"active": True, "chance": 1, "breakOnMatch": True}
    rules = [
        usual | {"uid": 70, "size": 3, "pattern": [0, 0, 0, 1, 0, 0, 0, 0, 0], "tileRectsIds": [[5]]},
        usual | {"uid": 71, "size": 1, "pattern": [-1_000_001], "tileRectsIds": [[6]]},
    ]
    definition = {"autoSourceLayerDefUid": source, "autoTilesKilledByOtherLayerUid": killer}
    definition["autoRuleGroups"] = [{"uid": 72, "active": True, "rules": rules}]
    return layer("Art", "AutoLayer", definition=definition, autoLayerTiles=None, **{"__tilesetDefUid": SUMMER})


def entities(*boxes, name="Things", fields=()):
    placed = [
        {"px": [x, y], "width": w, "height": h, "__pivot": [0, 0], "fieldInstances": fields} for x, y, w, h in boxes
    ]
    return layer(name, "Entities", entityInstances=placed)


def project(*levels, tags=()):
    """Each level is a list of layers from the top down, whose uids count from 1."""
    geometry = {"pxWid": 40, "pxHei": 20, "tileGridSize": 8, "spacing": 2, "padding": 1}
    tilesets = [
        {"uid": uid, "identifier": name, "relPath": f"{name}.png", "enumTags": tags} | geometry
        for uid, name in [(SUMMER, "Summer"), (WINTER, "Winter")]
    ]
    definitions = [item["definition"] | {"uid": uid} for uid, item in enumerate(levels[0], 1)]
    entries = []
    for number, layers in enumerate(map(copy.deepcopy, levels), 1):
        for uid, item in enumerate(layers, 1):
            item["layerDefUid"] = uid
            del item["definition"]
        entries.append({"identifier": f"Level_{number}", "iid": f"level {number}", "layerInstances": layers})
    data = {"iid": "game", "nextUid": 200, "defs": {"layers": definitions, "tilesets": tilesets}, "levels": entries}
    return json.loads(json.dumps(data))


def art(name):
    pixels = np.random.default_rng(len(name) + ord(name[0])).integers(0, 256, (20, 40, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def write_project(path, data, external=False):
    """With `external`, each level gets a file of its own."""
    data = json.loads(json.dumps(data))
    path.with_suffix("").mkdir(parents=True, exist_ok=True)
    for level in data["levels"] if external else ():
        name = f"{path.stem}/{level['identifier']}.ldtkl"
        (path.parent / name).write_text(json.dumps(level))
        level |= {"layerInstances": None, "externalRelPath": name}
    path.write_text(json.dumps(data))
    return path


def read_project(path):
    """With its external levels put back in."""
    data = json.loads(path.read_bytes())
    data.pop("externalLevels", None)
    for index, level in enumerate(data["levels"]):
        if level["layerInstances"] is None:
            data["levels"][index] = json.loads((path.parent / level["externalRelPath"]).read_bytes())
    return data


def places(mask):
    return {(x, y) for y, x in np.argwhere(mask).tolist()}


def spelled(content):
    """[layers, height, width]: each cell's tile in words, which do not depend on the order of `tiles`."""
    words = [f"{content.tilesets[tileset]['name']} {number} {flips}" for tileset, number, flips in content.tiles]
    return np.array([*words, ""], object)[np.stack([item.cells for item in content.layers])]
