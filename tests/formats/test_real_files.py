"""Sample files of Tiled, LDtk, mota-js and the VGLC, which nobody on this project made."""

import json
from xml.etree.ElementTree import tostring

import numpy as np
import pytest

from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps, write_maps
from tileloom.formats.contents import NoMaps
from tileloom.formats.matching import Matcher
from tileloom.formats.tiled.outline import layers_of


def tiled_layers(real_data):
    """Each (path, layer number) that can be read, and the names of the maps that are refused."""
    readable, refused = [], []
    for path in sorted((real_data / "editor-files").rglob("*")):
        if path.suffix == ".tmx" or (path.suffix == ".json" and '"layers"' in path.read_text()):
            try:
                count = len(list(layers_of(open_maps(path).document.outline, "tilelayer")))
                readable += [(path, str(number + 1)) for number in range(count)]
            except NoMaps:
                continue
            except FileError as error:
                assert "hexagonal map" in str(error) or "staggered map" in str(error)
                refused.append(path.name)
    return readable, refused


def cells_of(seen, layer, box):
    """One layer's cells, from Tiled's XML, which loses them so that the rest can be compared."""
    data = list(seen.iter("layer"))[int(layer) - 1].find("data")
    cells = np.zeros(box[:1:-1], np.int64)
    for block in list(data) or [data]:
        gids = np.array([row.strip(",").split(",") for row in block.text.split()], np.int64)
        for y, x in np.argwhere(gids):
            cells[int(block.get("y", 0)) + y - box[1], int(block.get("x", 0)) + x - box[0]] = gids[y, x]
    data.clear()
    return cells


@pytest.mark.parametrize("suffix", [".tmx", ".json"])
def test_tiled_sees_the_cells_that_were_read_and_written_and_no_other_change(
    real_data, tmp_path, as_tiled_sees, suffix
):
    readable, refused = tiled_layers(real_data)
    readable = [(path, layer) for path, layer in readable if path.suffix == suffix]
    assert len(readable) >= 10 and len(refused) == 5
    paths, expected = [], []
    for index, (path, layer) in enumerate(readable):
        paths.append(path)
        file = open_maps(path, layer=layer)
        values = file.maps[0].values
        expected.append((layer, file.box, values, values[::-1, ::-1]))
        for name, new in ("same", values), ("turned", values[::-1, ::-1]):
            file, target = open_maps(path, layer=layer), tmp_path / f"{index}-{name}{path.suffix}"
            target.write_bytes(file.rewritten(file.maps[0], new, target)[target])
            paths.append(target)

    seen = as_tiled_sees(paths)
    for index, (layer, box, values, turned) in enumerate(expected):
        original, same, changed = seen[3 * index : 3 * index + 3]
        assert tostring(same) == tostring(original), paths[3 * index]
        assert (cells_of(original, layer, box) == values).all(), paths[3 * index]
        assert (cells_of(changed, layer, box) == turned).all(), paths[3 * index]
        assert tostring(changed) == tostring(original), paths[3 * index]


def test_an_inferred_tile_set_tells_all_of_a_tiled_layers_tiles_apart(real_data, tmp_path):
    checked = 0
    for path, layer in tiled_layers(real_data)[0]:
        values = open_maps(path, layer=layer).maps[0].values
        if path.suffix == ".tmx" and "tiled/examples" in path.as_posix() and len(np.unique(values)) > 1:
            data = load_dataset([path], layer=layer, one_layer=True)
            write_maps(tmp_path / "new.tmx", [data.grids[0][::-1]], data.tileset, path, layer)
            assert (open_maps(tmp_path / "new.tmx", layer=layer).maps[0].values == values[::-1]).all(), path
            checked += 1
    assert checked >= 15


def without_paths(node):
    if isinstance(node, dict):
        paths = ("relPath", "bgRelPath", "__tilesetRelPath", "externalRelPath")
        if "FilePath" in str(node.get("__type")):
            paths += ("__value", "realEditorValues")
        return {key: without_paths(value) for key, value in node.items() if key not in paths}
    return [without_paths(item) for item in node] if isinstance(node, list) else node


def test_every_ldtk_project_is_written_back_with_the_same_content(real_data, tmp_path):
    projects = sorted((real_data / "editor-files").rglob("*.ldtk"))
    assert len(projects) == 14
    for path in projects:
        original = json.loads(path.read_text())
        for layer in (item["identifier"] for item in original["defs"]["layers"] if item["__type"] == "IntGrid"):
            file, tileset = open_maps(path, layer=layer), load_dataset([path], layer=layer).tileset
            grids = Matcher(tileset).grids(file, file.maps)
            write_maps(tmp_path / path.name, grids[:1], tileset, f"{path}#1", layer)
            written = json.loads((tmp_path / path.name).read_text())
            assert without_paths(written) == without_paths(original)
            assert all(map(np.array_equal, read_maps(tmp_path / path.name, tileset, layer), grids))
            for old, new in zip(original["defs"]["tilesets"], written["defs"]["tilesets"], strict=True):
                if old["relPath"]:
                    assert (tmp_path / new["relPath"]).resolve() == (path.parent / old["relPath"]).resolve()


def test_a_mota_project_gives_its_floors_without_the_blank_ones(real_data, tiles):
    data = load_dataset([real_data / "mota-js"], tiles)
    assert len(data.grids) + len(data.skipped) == 13
    assert any("MT10.js is blank" in reason for reason in data.skipped)
    assert set(np.concatenate(data.grids).ravel()) == set(range(6))
    assert set(load_dataset([real_data / "mota-js"]).tileset.names) == set(tiles.names)


@pytest.mark.parametrize(
    ("game", "maps", "glyph", "name"), [("lode-runner", 150, "#", "ladder"), ("zelda", 18, "D", "door")]
)
def test_vglc_legends_name_the_tiles(real_data, game, maps, glyph, name):
    data = load_dataset([real_data / "vglc" / game])
    assert (len(data.grids), data.skipped, data.tileset.flips) == (maps, [], ())
    assert data.tileset.tiles[data.tileset.id(name)].glyph == glyph
