"""LDtk's own sample projects and schema judge what is written."""

import copy
import json
from dataclasses import replace

import jsonschema
import numpy as np
import pytest

from tileloom.formats import open_maps, write_maps
from tileloom.formats.layered import Layer, Layers
from tileloom.formats.ldtk import layered
from tileloom.formats.ldtk.art import Art, source_uid
from tileloom.formats.ldtk.layers import layer_of


@pytest.fixture(scope="module")
def samples(real_data):
    paths = sorted((real_data / "editor-files/ldtk/samples").glob("*.ldtk"))
    assert len(paths) == 14
    return paths


@pytest.fixture(scope="module")
def schema(real_data):
    return json.loads((real_data / "editor-files/ldtk/JSON_SCHEMA.txt").read_text(encoding="utf-8"))


def faults(schema, data, kind="LdtkJsonRoot"):
    validator = jsonschema.Draft7Validator(schema | {"$ref": f"#/{kind}"})
    return [f"{error.json_path}: {error.message[:80]}" for error in validator.iter_errors(data)]


def test_the_rules_give_every_stored_tile_in_the_stored_order(samples):
    """Chance is rolled as LDtk rolls it. Noise is read from the stored tiles, so only its patterns are judged."""
    compared = 0
    for path in samples:
        project = open_maps(path)
        for level in (level.data for level in project.document.levels):
            for definition in filter(source_uid, project.document.definitions["layers"]):
                layer = layer_of(level, definition["uid"])
                stored = layer["autoLayerTiles"]
                art = Art(project.document.definitions, level, definition, layer)
                art.redraw(np.ones(art.shape, bool), before=art.values)
                assert layer["autoLayerTiles"] == stored, (path.name, level["identifier"], definition["identifier"])
                compared += len(stored)
    assert compared == 57_682


def test_a_redrawn_sample_passes_the_schema_and_keeps_its_art_far_from_the_change(samples, schema, tmp_path):
    for path in samples:
        project = open_maps(path)
        stored, spare = project.maps[0], copy.deepcopy(project)
        values = stored.values.copy()
        values[:6, :6] = np.random.default_rng(0).choice(project.values(), (6, 6))
        written, *externals = map(json.loads, spare.rewritten(spare.maps[0], values, tmp_path / "a.ldtk").values())
        level = externals[0] if externals else written["levels"][0]
        assert faults(schema, written | {"levels": written["levels"][:1]}) == []
        level.pop("__header__", None)  # LDtk gives a level's own file one, which the schema does not describe
        assert faults(schema, level, "otherTypes/Level") == []
        for old, new in zip(project.document.levels[0].data["layerInstances"], level["layerInstances"], strict=True):
            assert tiles_beyond(10, new) == tiles_beyond(10, old)


def tiles_beyond(distance, layer):
    return [tile for tile in layer["autoLayerTiles"] if max(divmod(tile["d"][1], layer["__cWid"])) >= distance]


def test_a_new_project_passes_the_schema(schema, tiles, tmp_path):
    write_maps(tmp_path / "a.ldtk", np.random.default_rng(0).integers(0, 6, (2, 5, 6)), tiles)
    assert faults(schema, json.loads((tmp_path / "a.ldtk").read_text(encoding="utf-8"))) == []


def level_faults(schema, files):
    """Of the project with only its first level, since the schema is slow."""
    written, *externals = map(json.loads, files.values())
    found = faults(schema, written | {"levels": written["levels"][:1]})
    for level in externals:
        level.pop("__header__", None)
        found += faults(schema, level, "otherTypes/Level")
    return found


def test_a_sample_with_all_its_layers_is_written_back_as_it_was(samples):
    for path in samples:
        level = layered.read(path)[0]
        assert all(level.facts(tile).picture.any() for tile in level.content.tiles)
        assert level.collision, path.name
        for file, content in level.rewritten(level.content, np.ones_like(level.fixed), path).items():
            assert json.loads(content) == json.loads(file.read_bytes())


def test_a_sample_with_all_its_layers_redrawn_or_new_passes_the_schema(samples, schema, tmp_path):
    for path in samples:
        level = layered.read(path)[0]
        content, target = level.content, tmp_path / path.name
        drawn = np.zeros_like(level.fixed)
        drawn[:10, :10] = True
        turned = replace(content, layers=[replace(layer, cells=layer.cells[::-1, ::-1]) for layer in content.layers])
        assert level_faults(schema, level.rewritten(turned, drawn, target)) == []

        new = layered.new_map(level.blank(), 7, 6, target)
        corner = replace(content, layers=[replace(layer, cells=layer.cells[:6, :7]) for layer in content.layers])
        assert level_faults(schema, new.rewritten(corner, drawn[:6, :7], target)) == []


def test_a_sample_with_an_added_layer_and_tileset_passes_the_schema(samples, schema, tmp_path):
    paths = {path.stem: path for path in samples}
    donor = layered.read(paths["Typical_TopDown_example"], ["Custom_floor"])[0].content
    level = layered.read(paths["SeparateLevelFiles"])[0]
    own = level.content
    added = Layer("Floor", np.full(own.solid.shape, len(own.tiles)))
    tiles = [*own.tiles, donor.tiles[0]._replace(tileset=len(own.tilesets))]
    content = Layers([added, *own.layers], tiles, own.tilesets + donor.tilesets, own.solid)
    files = level.rewritten(content, np.ones_like(own.solid), tmp_path / "a.ldtk")
    assert level_faults(schema, files) == []
    assert len(json.loads(files[tmp_path / "a.ldtk"])["defs"]["tilesets"]) == 1
