import json

import numpy as np
import pytest

from tileloom import Generator
from tileloom.errors import FileError
from tileloom.formats import open_maps, read_maps, read_source
from tileloom.maps.palette import paint
from tileloom_plugins.python.client import StdioClient

SMALL = {"width": 9, "height": 9, "steps": 6}


@pytest.fixture(scope="module")
def level(game):
    return game.generate(1, 5, counts={"door": 4}, **SMALL)[0]


def test_ids_follow_the_weights_and_the_seed(game):
    tiles = np.tile([game.tileset.id("resource"), game.tileset.id("wall")], (100, 50))
    ids = paint(tiles, game.tileset, 1)
    shares = [np.mean(ids[:, ::2] == number) for number in (21, 22, 27, 31, 35)]
    assert shares == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 2, 0], abs=0.02) and shares[-1] == 0
    assert np.array_equal(ids, paint(tiles, game.tileset, 1)) and (ids != paint(tiles, game.tileset, 2)).any()
    assert {tuple(np.unique(paint(tiles, game.tileset, seed)[:, 1::2])) for seed in range(12)} == {(1,), (2,)}


@pytest.mark.parametrize("suffix", [".csv", ".json", ".npy", ".tmx", ".tmj", ".ldtk", ".txt"])
def test_every_format_holds_the_games_own_tiles(level, tmp_path, suffix):
    level.save(path := tmp_path / f"level{suffix}")
    assert np.array_equal(read_maps(path, level.tileset)[0], level.tiles)
    assert suffix == ".txt" or np.array_equal(read_source(path, level.tileset).editor_ids, level.editor_ids)


@pytest.mark.parametrize("suffix", [".tmx", ".ldtk", ".csv"])
def test_a_redraw_paints_only_what_changed(game, level, tmp_path, suffix):
    level.save(source := tmp_path / f"level{suffix}")
    new = game.generate(1, 8, source=source, region=(2, 2, 5, 5))[0]
    new.save(target := tmp_path / f"new{suffix}")
    ids, same = read_source(target, game.tileset).editor_ids, new.tiles == level.tiles
    assert np.array_equal(ids, new.editor_ids) and np.array_equal(ids[same], level.editor_ids[same]) and not same.all()
    assert len(set(ids[new.tiles == game.tileset.id("wall")])) == 1


def test_a_palette_is_learned_from_tiled_maps_by_their_classes(tower, level, tmp_path):
    level.save(tmp_path / "level.tmx")
    for index, tile in enumerate(tower.with_palette(tmp_path).tileset.tiles):
        numbers, counts = np.unique(level.editor_ids[level.tiles == index], return_counts=True)
        assert dict(zip(tile.editor.ids, tile.palette.weights, strict=True)) == dict(zip(numbers, counts, strict=True))


def test_a_palette_beside_a_model_reaches_the_plugins(cli, project, tmp_path):
    assert cli("palette", project, "-o", "mine.onnx").returncode == 0
    assert "exists" in cli("palette", project, "-o", "mine.onnx").stderr
    expected = Generator.load(tmp_path / "mine.onnx", "cpu").generate(2, 1, chain=True, **SMALL)
    with StdioClient("--device", "cpu", "--model", str(tmp_path / "mine.onnx")) as client:
        maps = client.call("generate", n=2, seed=1, chain=True, **SMALL)["maps"]
    assert [drawn["editor_ids"] for drawn in maps] == [level.editor_ids.tolist() for level in expected]
    assert maps[1]["arrival"] == maps[0]["exit"] and 187 in expected[0].editor_ids


def test_generate_takes_a_palette_and_reports_the_stairs(cli, palette, tmp_path):
    options = "--chain", "--arrival", "1,2", "--size", "9x9", "--report", "r.jsonl", "-o", "maps.csv"
    assert cli("generate", "-n", 2, "--seed", 1, "--palette", palette, *options).returncode == 0
    first, second = map(json.loads, (tmp_path / "r.jsonl").read_text().splitlines())
    assert (first["arrival"], second["arrival"]) == ([1, 2], first["exit"])
    assert open_maps(tmp_path / "maps.csv").maps[0].values[2, 1] == 88


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"floor"', '"grass"', "unknown tile 'grass'"),
        ("[2, 1]", "[2]", "'door' needs one weight for each"),
        ("[2, 1]", "[2, -1]", "'door', weights must be numbers"),
        ("key = 22", "key = 99", "no tile has the editor id 99"),
        ("key = 22", "key = 201", "the key 201 needs the role item"),
        ("door = 82", "door = 81", "the door 81 is in two locks"),
        (", key = 22", "", "lock 2 has no key"),
        ("exit = 87", "", "give both or neither"),
        ('{name = "floor", editor_ids = [0]},', "", "'floor' has none"),
    ],
)
def test_a_bad_palette_is_refused_with_the_cause(tower, palette, tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text(palette.read_text().replace(old, new))
    with pytest.raises(FileError, match=message):
        tower.with_palette(tmp_path / "bad.toml")
