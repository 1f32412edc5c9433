import shutil

import numpy as np
import pytest

from layered_game import BLOCK, BUSH, GRASS, ROOF, SAND, TREE, TWIN, WATER, layers_in, row
from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, write_maps
from tileloom.maps.stacks import Redrawn

ARRANGEMENTS = [("ground",), ("Floor", "Above Player"), ("Ground", "Things", "More", "Above Player"), ("A", "B")]


@pytest.fixture
def tileset(game):
    return load_dataset([game.save_random(f"learned{seed}", seed) for seed in range(3)]).tileset


def filled(source, name):
    """The source with one stack in its first row."""
    tiles = source.tiles.copy()
    tiles[0] = source.tileset.id(name)
    return tiles


@pytest.mark.parametrize("seed", range(24))
def test_a_redraw_reads_back_as_it_was_drawn_and_nothing_else_changes(game, tileset, tmp_path, seed):
    random = np.random.default_rng(seed)
    path = game.save_random("source", 100 + seed, ARRANGEMENTS[seed % 4])
    source = read_source(path, tileset)
    drawn = random.random(source.tiles.shape) < 0.5
    changed = drawn & (random.random(drawn.shape) < 0.8)
    tiles = np.where(changed, random.integers(len(source.tileset), size=drawn.shape), source.tiles)
    [copy] = write_maps(tmp_path / "elsewhere/copy.tmx", [Redrawn(tiles, drawn)], source.tileset, source)

    again = read_source(copy, source.tileset)
    assert np.array_equal(again.tiles, tiles)
    assert np.array_equal(again.solid, np.where(drawn, ~source.tileset.walkable[tiles], source.solid))
    before, after = layers_in(path), layers_in(copy)
    assert [name for name in after if name in before] == list(before)
    for name, cells in after.items():
        kept = ~drawn if name == "Collision" else tiles == source.tiles
        assert np.array_equal(cells[kept], before.get(name, np.full(cells.shape, ""))[kept])


@pytest.mark.parametrize("seed", range(6))
def test_a_new_map_reads_back_with_its_stacks_and_their_collision(tileset, tmp_path, seed):
    tiles = np.random.default_rng(seed).integers(len(tileset), size=(5 + seed, 11))
    [path] = write_maps(tmp_path / "new.tmx", [tiles], tileset)
    again = read_source(path, tileset)
    assert np.array_equal(again.tiles, tiles)
    assert np.array_equal(again.solid, ~tileset.walkable[tiles])
    assert list(layers_in(path)) == ["Ground", "Things", "Above Player", "Collision"]


def test_tiles_go_to_layers_of_their_name_and_stay_on_their_side_of_the_player(game, tmp_path):
    learned = {"Ground": row(GRASS, GRASS, SAND), "Things": row(BUSH, 0, 0), "Above Player": row(0, ROOF, 0)}
    tileset = load_dataset([game.save("learned", learned)]).tileset
    ground, nothing = row(SAND, SAND, WATER), row(0, 0, 0)

    roomy = read_source(game.save("a", {"Sea": ground, "GROUND": nothing, "X": nothing, "things": nothing}), tileset)
    write_maps(tmp_path / "a.tmx", [filled(roomy, "land:0+land:4")], tileset, roomy)
    written = {name: cells[0, 0] for name, cells in layers_in(tmp_path / "a.tmx").items()}
    assert written == {"Sea": "", "GROUND": "land:0", "X": "", "things": "land:4"}
    write_maps(tmp_path / "a.tmx", [filled(roomy, "land:0+land:5")], tileset, roomy)
    assert list(layers_in(tmp_path / "a.tmx")) == ["Sea", "GROUND", "X", "things", "Above Player"]

    tight = read_source(game.save("b", {"Floor": ground, "Above Player": nothing}), tileset)
    write_maps(tmp_path / "b.tmx", [filled(tight, "land:0+land:4")], tileset, tight)
    *below, above = layers_in(tmp_path / "b.tmx").items()
    assert [cells[0, 0] for _, cells in below] == ["land:0", "land:4"]
    assert (above[0], above[1][0, 0]) == ("Above Player", "")


def test_a_stack_is_written_in_the_source_s_own_form_and_a_needed_tileset_is_added(game, tmp_path):
    learned = {"Ground": row(GRASS, SAND, SAND), "Things": row(0, 0, TREE)}
    tileset = load_dataset([game.save("learned", learned)]).tileset
    path = game.save("a", {"Ground": row(0, WATER + TWIN, 0), "Things": row(GRASS + TWIN, 0, 0)}, ["twin"])
    source = read_source(path, tileset)
    tiles = source.tiles.copy()
    tiles[0, 1:] = tileset.id("land:0"), tileset.id("land:1+tall:0")
    write_maps(path, [tiles], tileset, source)
    written = layers_in(path)
    assert written["Ground"][0].tolist() == ["", "", "twin:1"]
    assert written["Things"][0].tolist() == ["twin:0", "twin:0", "tall:0"]
    assert "land.tsx" not in path.read_text()


def test_a_plain_grid_keeps_the_collision_of_its_unchanged_cells(game, tmp_path):
    path = game.save("a", {"Ground": row(GRASS, GRASS, GRASS, WATER), "Collision": row(0, 0, BLOCK, BLOCK)})
    tileset = load_dataset([path]).tileset
    source = read_source(path, tileset)
    write_maps(tmp_path / "copy.tmx", [filled(source, "land:0")], tileset, source)
    assert read_source(tmp_path / "copy.tmx", tileset).solid[0].tolist() == [False, False, True, False]


def test_a_moved_game_is_named_as_missing_until_one_of_its_maps_is_read(game, tileset, tmp_path):
    game.save("like", {"Ground": row(GRASS, SAND, SAND)}, ["land"])
    tiles = np.resize(np.arange(len(tileset)), (12, 12))
    moved = shutil.move(game.folder, tmp_path / "moved")
    with pytest.raises(FileError, match=r"game/\w+\.(tsx|png), which is missing"):
        write_maps(tmp_path / "new.tmx", [tiles], tileset)
    assert not (tmp_path / "new.tmx").exists()

    found = read_source(moved / "maps/like.tmx", tileset).tileset
    write_maps(tmp_path / "new.tmx", [tiles], found)
    assert np.array_equal(read_maps(tmp_path / "new.tmx", found)[0], tiles)


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".npy"])
def test_stacks_go_into_plain_files_as_any_tiles_do(game, tileset, tmp_path, suffix):
    source = read_source(game.maps / "learned0.tmx", tileset)
    [path] = write_maps(tmp_path / f"plain{suffix}", [Redrawn(source.tiles, source.locked)], tileset, source)
    assert np.array_equal(read_maps(path, tileset)[0], source.tiles)
    assert np.array_equal(load_dataset([path], tileset).grids[0], source.tiles)


@pytest.mark.parametrize(("name", "editor"), [("new.ldtk", "LDtk"), ("new.tscn", "Godot")])
def test_another_editor_s_format_is_refused_by_name(tileset, tmp_path, name, editor):
    with pytest.raises(FileError, match=f"would be a map of {editor}, but .* Tiled maps; end its name in .tmx"):
        write_maps(tmp_path / name, [np.zeros((5, 5), int)], tileset)


def test_a_model_of_one_layer_writes_no_scene(tower, tmp_path):
    with pytest.raises(FileError, match="learned from Godot scenes"):
        write_maps(tmp_path / "new.tscn", [np.zeros((5, 5), int)], tower.tileset)


def test_layered_maps_replace_no_work(game, tileset, tmp_path):
    path = game.maps / "learned0.tmx"
    source = read_source(path, tileset)
    for origin, name in (source, "copy"), (None, "new"):
        written = write_maps(tmp_path / f"{name}.tmx", [source.tiles] * 2, tileset, origin)
        assert [file.name for file in written] == [f"{name}-1.tmx", f"{name}-2.tmx"]
        with pytest.raises(FileError, match="already exists"):
            write_maps(tmp_path / f"{name}.tmx", [source.tiles] * 2, tileset, origin)
    with pytest.raises(FileError, match="not the size"):
        write_maps(path, [source.tiles[1:]], tileset, source)
    path.write_text(path.read_text() + "\n")
    with pytest.raises(FileError, match="has changed since it was read"):
        write_maps(path, [source.tiles], tileset, source)


def test_a_scene_with_no_map_is_not_replaced_unasked(tileset, tmp_path):
    scene = tmp_path / "player.tscn"
    scene.write_text('[gd_scene format=3]\n\n[node name="Player" type="Node2D"]\n')
    with pytest.raises(FileError, match="may hold your work"):
        write_maps(scene, [np.zeros((5, 5), int)], tileset)
