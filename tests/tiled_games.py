"""Small games in Tiled's two forms, and ways to change and look at their layered maps."""

import base64
import json
import zlib
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image

from tileloom.formats.layered import EMPTY, EditorTile, Layer, Layers
from tileloom.formats.tiled.layered import read

CELL = 8
TAGS = {"tilelayer": "layer"}


def sheet(folder, name, size=(CELL, CELL), count=4, **more):
    """A tileset of one row of noisy tiles, whose picture is written."""
    pixels = np.random.default_rng(list(name.encode())).integers(1, 255, (size[1], size[0] * count, 3), np.uint8)
    Image.fromarray(pixels).save(folder / f"{name}.png")
    cut = {"tilewidth": size[0], "tileheight": size[1], "tilecount": count, "columns": count}
    return {"name": name, "image": f"{name}.png", "imagewidth": size[0] * count, "imageheight": size[1], **cut, **more}


def external(folder, tileset):
    path = folder / f"{tileset['name']}.tsx"
    path.write_bytes(tostring(_tileset(tileset)))
    return {"source": path.name}


def tiles(name, gids, **more):
    gids = np.array(gids, np.int64)
    return {"type": "tilelayer", "name": name, "width": gids.shape[1], "height": gids.shape[0], "gids": gids, **more}


def objects(name, *items, **more):
    return {"type": "objectgroup", "name": name, "objects": list(items), **more}


def group(name, *layers, **more):
    return {"type": "group", "name": name, "layers": list(layers), **more}


def box(x, y, width, height, **more):
    """An object, measured in cells."""
    return {"x": x * CELL, "y": y * CELL, "width": width * CELL, "height": height * CELL, **more}


def outline(kind, x, y, *points, **more):
    return {"x": x * CELL, "y": y * CELL, kind: [{"x": a * CELL, "y": b * CELL} for a, b in points], **more}


def prop(name, value, kind=None):
    return {"name": name, "type": kind or {bool: "bool", int: "int", str: "string"}[type(value)], "value": value}


def save(path, tilesets, layers, corner=None, packed=False, **more):
    """Tilesets start at 1, 101 and so on. With a `corner`, the map is infinite and its cells start there."""
    ids = {"layer": 0, "object": 0}
    layers = [_finished(layer, corner, packed, ids) for layer in layers]
    width, height = ids["size"]
    header = {"type": "map", "version": "1.10", "orientation": "orthogonal", "width": width, "height": height}
    header |= {"tilewidth": CELL, "tileheight": CELL, "infinite": bool(corner), "layers": layers}
    header |= {"nextlayerid": ids["layer"] + 1, "nextobjectid": ids["object"] + 1, **more}
    header["tilesets"] = [{"firstgid": 100 * place + 1, **tileset} for place, tileset in enumerate(tilesets)]
    if path.suffix == ".tmx":
        root = _layer(header)
        indent(root, " ")
        path.write_bytes(tostring(root))
    else:
        path.write_text(json.dumps(header, indent=1))
    return read(path)[0]


def redrawn(found, content, drawn, target):
    target.parent.mkdir(exist_ok=True)
    for path, data in found.rewritten(content, drawn, target).items():
        path.write_bytes(data)
    return read(target)[0]


def region(found, x, y, width, height):
    drawn = np.zeros(found.fixed.shape, bool)
    drawn[y : y + height, x : x + width] = True
    return drawn


def painted(content, layer, cells, tileset, number, flips=""):
    """With that tile in those cells of a layer."""
    tilesets = content.tilesets + [tileset] * (tileset not in content.tilesets)
    layers = list(content.layers)
    layers[layer] = replace(layers[layer], cells=np.where(cells, len(content.tiles), layers[layer].cells))
    tile = EditorTile(tilesets.index(tileset), str(number), flips)
    return Layers(layers, [*content.tiles, tile], tilesets, content.solid)


def with_layer(content, place, name, **more):
    layers = list(content.layers)
    layers.insert(place, Layer(name, np.full(content.solid.shape, EMPTY), **more))
    return replace(content, layers=layers)


def picture_of(found):
    """An orthogonal map, drawn from its tiles' facts alone."""
    (height, width), (across, down) = found.fixed.shape, found.cell_size
    canvas = Image.new("RGBA", (width * across, height * down))
    facts = [found.facts(tile) for tile in found.content.tiles]
    for layer in found.content.layers:
        for y, x in np.argwhere(layer.cells != EMPTY).tolist() if layer.visible else ():
            _, picture, (left, top) = facts[layer.cells[y, x]]
            if picture is not None:
                left, top = left + x * across, top + y * down
                canvas.alpha_composite(
                    Image.fromarray(picture), (max(left, 0), max(top, 0)), (max(-left, 0), max(-top, 0))
                )
    return np.array(canvas)


def _finished(layer, corner, packed, ids):
    ids["layer"] += 1
    layer = {"id": ids["layer"], "opacity": 1, "visible": True, **layer}
    if layer["type"] == "group":
        layer["layers"] = [_finished(inner, corner, packed, ids) for inner in layer["layers"]]
    elif layer["type"] == "objectgroup":
        layer["objects"] = [{"id": ids["object"] + n, "visible": True, **o} for n, o in enumerate(layer["objects"], 1)]
        ids["object"] += len(layer["objects"])
    else:
        gids, ids["size"] = layer.pop("gids"), (layer["width"], layer["height"])
        layer |= {"encoding": "base64", "compression": "zlib"} if packed else {"encoding": "csv"}
        layer |= {"chunks": list(_chunks(gids, corner, packed))} if corner else {"data": _data(gids, packed)}
    return layer


def _chunks(gids, corner, packed):
    left, top = corner[0] % 4, corner[1] % 4
    padded = np.pad(gids, ((top, 4), (left, 4)))
    for y in range(0, len(padded) - 4, 4):
        for x in range(0, padded.shape[1] - 4, 4):
            if (cells := padded[y : y + 4, x : x + 4]).any():
                place = {"x": corner[0] - left + x, "y": corner[1] - top + y, "width": 4, "height": 4}
                yield place | {"data": _data(cells, packed)}


def _data(gids, packed):
    return base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode() if packed else gids.ravel().tolist()


def _element(tag, fields, *left_out):
    plain = {key: value for key, value in fields.items() if not isinstance(value, list | dict) and key not in left_out}
    element = Element(tag, {key: str(int(value) if type(value) is bool else value) for key, value in plain.items()})
    if "properties" in fields:
        holder = SubElement(element, "properties")
        for item in fields["properties"]:
            value = json.dumps(item["value"]).strip('"')
            SubElement(holder, "property", name=item["name"], type=item["type"], value=value)
    return element


def _tileset(fields):
    element = _element("tileset", fields, "image", "imagewidth", "imageheight", "transparentcolor")
    if "tileoffset" in fields:
        element.append(_element("tileoffset", fields["tileoffset"]))
    if "image" in fields:
        key = {"trans": fields["transparentcolor"][1:]} if "transparentcolor" in fields else {}
        SubElement(element, "image", key, source=fields["image"])
    for tile in fields.get("tiles", ()):
        element.append(_element("tile", tile, "image"))
        if "image" in tile:
            SubElement(element[-1], "image", source=tile["image"])
        if "objectgroup" in tile:
            element[-1].append(_layer(tile["objectgroup"]))
    return element


def _layer(fields):
    element = _element(TAGS.get(fields["type"], fields["type"]), fields, "type", "data", "encoding", "compression")
    element.extend([*map(_tileset, fields.get("tilesets", ())), *map(_layer, fields.get("layers", ()))])
    for item in fields.get("objects", ()):
        element.append(_element("object", item, "ellipse", "point"))
        for shape in {"ellipse", "point"} & item.keys():
            SubElement(element[-1], shape)
        for shape in {"polygon", "polyline"} & item.keys():
            SubElement(element[-1], shape, points=" ".join(f"{point['x']},{point['y']}" for point in item[shape]))
    if fields["type"] == "tilelayer":
        data = SubElement(element, "data", {key: fields[key] for key in ("encoding", "compression") if key in fields})
        for block in fields.get("chunks", [fields]):
            holder = data if block is fields else _element("chunk", block, "data")
            holder.text = block["data"] if isinstance(block["data"], str) else ",".join(map(str, block["data"]))
            if holder is not data:
                data.append(holder)
    return element
