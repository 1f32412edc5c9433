"""Models like those that a user brings to an editor."""

import json

import pytest

from tileloom.engine.manifest import KEY, find_model


def tower_with_tile(folder, index, **fields):
    return tower_with_tiles(folder, {index: fields})


def tower_with_tiles(folder, changes):
    """The bundled tower, with other fields in some of its tiles: {tile id: fields}."""
    onnx = pytest.importorskip("onnx")
    model = onnx.load(find_model("tower"))
    (entry,) = (entry for entry in model.metadata_props if entry.key == KEY)
    manifest = json.loads(entry.value)
    for index, fields in changes.items():
        manifest["counts"].pop(manifest["tileset"]["tiles"][index]["name"], None)
        manifest["tileset"]["tiles"][index] |= fields
    manifest["tileset"]["editor_tileset"] = "tower"
    entry.value = json.dumps(manifest)
    onnx.save(model, folder / "changed.onnx")
    return folder / "changed.onnx"
