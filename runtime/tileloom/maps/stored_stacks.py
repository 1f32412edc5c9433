"""Stacks as the JSON of a manifest. Their paths are stored as they are: see `Stacks.relative_to`."""

import base64
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from tileloom.errors import RequestError
from tileloom.maps.editor_tiles import FLIP_FLAGS
from tileloom.maps.stacks import LOOK_FEATURES, NO_PICTURE, Part, Picture, Placed, Project, Stacks, picture_of

EDITORS = {"tiled": "Tiled", "ldtk": "LDtk", "godot": "Godot"}
MAX_ART_BYTES = 2**30
MAX_PIXELS_A_SIDE = 2**14


def stacks_to_dict(stacks: Stacks) -> dict[str, Any]:
    """A stack is a flat list, with a part and its layer's place in `layers` for each of its tiles."""
    layers: dict[tuple[object, ...], int] = {}
    forms = [
        [number for placed in stack for number in (placed.part, layers.setdefault(placed[1:], len(layers)))]
        for stack in stacks.stacks
    ]
    return {
        "project": asdict(stacks.project),
        "tilesets": stacks.tilesets,
        "layers": list(layers),
        "parts": stacks.parts,
        "stacks": forms,
        "shown": stacks.shown,
        "overhangs": list(stacks.overhangs.items()),
        "looks": _packed(stacks.looks.tobytes()),
        "pictures": [(picture.digest, *picture.pixels.shape[:2], *picture.corner) for picture in stacks.pictures],
        "pixels": _packed(b"".join(picture.pixels.tobytes() for picture in stacks.pictures)),
    }


def stacks_from_dict(data: Mapping[str, Any]) -> Stacks:
    try:
        return _read(data)
    except (LookupError, TypeError, ValueError, ArithmeticError, zlib.error) as error:
        raise RequestError(f"the stacks are damaged: {error!r:.120}") from None


def _read(data: Mapping[str, Any]) -> Stacks:
    project = _read_project(data["project"])
    pictures = _read_pictures(data["pictures"], data["pixels"], project.cell_size)
    tilesets = tuple(dict(setup) for setup in data["tilesets"])
    parts = tuple(
        Part(tileset, str(number), flips, tuple(map(str, names)), picture)
        for tileset, number, flips, names, picture in data["parts"]
    )
    layers = [(str(name), bool(above), bool(seen), float(opacity)) for name, above, seen, opacity in data["layers"]]
    forms, shown = data["stacks"], tuple(map(tuple, data["shown"]))

    _check_range("tileset", (part.tileset for part in parts), 0, len(tilesets))
    _check_range("picture", (part.picture for part in parts), NO_PICTURE, len(pictures))
    _check_range("picture", (picture for seen in shown for picture in seen), 0, len(pictures))
    _check_range("part", (part for form in forms for part in form[::2]), 0, len(parts))
    _check_range("layer", (layer for form in forms for layer in form[1::2]), 0, len(layers))
    if not all(part.flips in FLIP_FLAGS for part in parts) or not all(0 <= layer[3] <= 1 for layer in layers):
        raise ValueError("a tile's flips or a layer's opacity")
    if len(shown) != len(forms):
        raise ValueError("they differ in number from their pictures")

    stacks = tuple(
        tuple(Placed(part, *layers[layer]) for part, layer in zip(form[::2], form[1::2], strict=True)) for form in forms
    )
    looks = np.frombuffer(_unpacked(data["looks"], len(stacks) * LOOK_FEATURES), np.uint8)
    overhangs = {int(stack): int(code) for stack, code in data.get("overhangs", ())}
    return Stacks(stacks, shown, parts, tilesets, looks.reshape(-1, LOOK_FEATURES).copy(), pictures, project, overhangs)


def _read_project(data: Mapping[str, Any]) -> Project:
    width, height = data["cell_size"]
    _check_range("cell size", (width, height), 1, MAX_PIXELS_A_SIDE)
    if data["editor"] not in EDITORS:
        raise ValueError(f"no editor is called {data['editor']}")
    order, chosen = (tuple(map(str, data[key])) for key in ("layer_order", "chosen_layers"))
    return Project(data["editor"], (width, height), bool(data["isometric"]), dict(data["blank"]), order, chosen)


def _read_pictures(listed: Any, packed: str, cell_size: tuple[int, int]) -> tuple[Picture, ...]:
    _check_range("picture size", (side for row in listed for side in row[1:3]), 0, MAX_PIXELS_A_SIDE)
    _check_range("corner", (shift for row in listed for shift in row[3:]), -(2**31), 2**31)
    pixels = np.frombuffer(_unpacked(packed, sum(4 * row[1] * row[2] for row in listed)), np.uint8)
    pictures, start = [], 0
    for digest, height, width, left, top in listed:
        end = start + 4 * height * width
        pictures.append(picture_of(str(digest), pixels[start:end].reshape(height, width, 4), (left, top), cell_size))
        start = end
    return tuple(pictures)


def _check_range(what: str, numbers: Iterable[object], low: int, end: int) -> None:
    if not all(type(number) is int and low <= number < end for number in numbers):
        raise ValueError(f"a {what} is out of range")


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def _unpacked(packed: str, size: int) -> bytes:
    if size > MAX_ART_BYTES:
        raise ValueError(f"the art is larger than the limit of {MAX_ART_BYTES >> 20} MB")
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(base64.b64decode(packed), size + 1)
    if len(content) != size or not unpacker.eof:
        raise ValueError("the art has the wrong length")
    return content
