"""New and redrawn maps keep the game's tilesets and collision."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from layered_game import GRASS, SAND, TREE, TWIN, WATER, layers_in
from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.formats import read_source, write_maps
from tileloom.formats.tiled import tilesets
from tileloom.maps.tileset import TileSet


def describe_tiles(game, tileset, tiles):
    path = game.folder / f"{tileset}.tsx"
    path.write_text(path.read_text().replace("</tileset>", f"{tiles}</tileset>"))


@pytest.fixture
def wood(game):
    """Each tree's shape also covers the cell over its own."""
    shape = '<object x="0" y="0" width="8" height="16"/>'
    describe_tiles(game, "tall", f'<tile id="0"><objectgroup>{shape}</objectgroup></tile>')
    trees = np.zeros((12, 12), int)
    trees[2::4, 1::3] = TREE
    return game.save("wood", {"Ground": np.full(trees.shape, GRASS), "Trees": trees})


@pytest.mark.parametrize("seed", range(4))
def test_collision_is_exactly_the_stacks_where_shapes_hang_over_other_cells(wood, seed):
    [new] = Generator.learn(wood).generate(width=10, height=10, seed=seed)
    new.save(wood.with_stem("new"))
    written = read_source(wood.with_stem("new"), new.tileset)
    assert written.solid.any() and (written.solid == new.tileset.having("wall")[new.tiles]).all()


def test_a_stored_tile_set_knows_the_cells_under_overhanging_shapes(wood):
    data = load_dataset([wood])
    stored = TileSet.from_dict(json.loads(json.dumps(data.tileset.to_dict())))
    source = read_source(wood, stored)
    assert len(source.tileset) == 3 and (source.tiles == data.grids[0]).all()


def test_a_tileset_is_indexed_once_for_all_its_maps(game, monkeypatch):
    paths, indexed = [game.save_random(f"map{seed}", seed) for seed in range(5)], []
    index = tilesets._tiles_of
    monkeypatch.setattr(tilesets, "_tiles_of", lambda outline: indexed.append(outline["name"]) or index(outline))
    load_dataset(paths)
    assert sorted(indexed) == ["land", "tall", "twin"]


def test_a_new_map_of_one_layer_with_classes_refers_to_the_games_tileset(game, tmp_path):
    describe_tiles(game, "land", '<tile id="0" type="floor"/><tile id="1" type="coin"/><tile id="2" type="wall"/>')
    gids = np.random.default_rng(0).choice([GRASS, GRASS, SAND, WATER, 0], (12, 12))
    generator = Generator.learn(game.save("cave", {"Ground": gids}))
    assert not generator.tileset.stacks
    [new] = generator.generate(width=9, height=7, seed=1)
    new.save(tmp_path / "new.tmx")
    spelled = {"floor": "land:0", "coin": "land:1", "wall": "land:2", "empty": ""}
    expected = np.array([spelled[name] for name in new.tileset.names])[new.tiles]
    assert (layers_in(tmp_path / "new.tmx")["Ground"] == expected).all()
    assert [item.get("source") for item in ElementTree.parse(tmp_path / "new.tmx").iter("tileset")] == ["game/land.tsx"]
    assert not list(tmp_path.glob("*.png"))
    write_maps(tmp_path / "new.tmj", [new.tiles], new.tileset)
    assert (read_source(tmp_path / "new.tmj", new.tileset).tiles == new.tiles).all()


def test_a_tiled_map_is_redrawn_in_place(game):
    path = game.save_random("town", 1)
    [new] = Generator.learn(path).generate(source=path, region=(1, 1, 4, 4), seed=0)
    new.save(path)
    assert (read_source(path, new.tileset).tiles == new.tiles).all()


def is_exact(new, path):
    """Whether the file has the stacks' collision, in every cell."""
    new.save(path)
    return (read_source(path, new.tileset).solid == new.tileset.having("wall")[new.tiles]).all()


@pytest.mark.parametrize("region", [(0, 2, 8, 4), (3, 0, 5, 6), (1, 6, 9, 4)])
def test_collision_is_exact_where_a_regions_border_cuts_a_large_tiles_shape(wood, region):
    maps = Generator.learn(wood).generate(source=wood, region=region, n=3, seed=0)
    assert all(is_exact(new, wood.with_stem(f"new{number}")) for number, new in enumerate(maps))


def test_a_tile_with_a_shape_is_not_outvoted_by_one_that_looks_the_same(game):
    describe_tiles(game, "twin", '<tile id="0"><objectgroup><object width="8" height="8"/></objectgroup></tile>')
    path = game.save("field", {"Ground": np.random.default_rng(0).choice([GRASS, GRASS, GRASS + TWIN, SAND], (12, 12))})
    [new] = Generator.learn(path).generate(source=path, region=(1, 1, 10, 10), seed=0)
    assert is_exact(new, path.with_stem("new"))
