"""LDtk's own sample projects and schema judge what is written."""

import copy
import json

import jsonschema
import numpy as np
import pytest

from tileloom.formats import open_maps, write_maps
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
