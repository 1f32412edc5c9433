import json
import os

import numpy as np
import pytest

from tileloom import Generator
from tileloom.errors import FileError, RequestError
from tileloom.formats import read_maps, read_source, write_maps
from tileloom.pictures.sheets import sheet

GRIDS = [np.roll(np.eye(5, dtype=int), shift, 0) for shift in range(4)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_numbers_go_on_from_start(tmp_path, tiles):
    assert write_maps(tmp_path / "a.tmx", GRIDS[:2], tiles) == [tmp_path / "a-1.tmx", tmp_path / "a-2.tmx"]
    assert write_maps(tmp_path / "a.tmx", GRIDS[2:3], tiles, start=2) == [tmp_path / "a-3.tmx"]
    assert np.array_equal([read_maps(tmp_path / f"a-{number}.tmx", tiles)[0] for number in (1, 2, 3)], GRIDS[:3])


def test_a_numbered_file_is_replaced_only_by_force(tmp_path, tiles):
    (tmp_path / "a-3.tmx").write_text("mine")
    with pytest.raises(FileError, match=r"a-3.tmx already exists"):
        write_maps(tmp_path / "a.tmx", iter(GRIDS), tiles)
    assert contents(tmp_path) == {tmp_path / "a-3.tmx": b"mine"}
    write_maps(tmp_path / "a.tmx", iter(GRIDS), tiles, force=True)
    assert np.array_equal(read_maps(tmp_path / "a-3.tmx", tiles), GRIDS[2:3])


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json", "a.npy", "a.ldtk"])
def test_a_collection_is_written_again_but_not_replaced_by_fewer_maps(tmp_path, tiles, name):
    write_maps(path := tmp_path / name, GRIDS, tiles)
    write_maps(path, iter(GRIDS[::-1]), tiles)
    for fewer in GRIDS[:1], GRIDS[:3]:
        with pytest.raises(FileError, match="holds 4 maps"):
            write_maps(path, iter(fewer), tiles)
    assert np.array_equal(read_maps(path, tiles), GRIDS[::-1])
    write_maps(path, GRIDS[:1], tiles, force=True)
    assert len(read_maps(path, tiles)) == 1


def test_a_collection_with_a_mistake_in_it_is_not_replaced(tmp_path, tiles):
    (path := tmp_path / "a.csv").write_text("0,1,0\n1,0\n0,0,1\n\n0,1,0\n1,0,0\n0,0,1\n")
    with pytest.raises(FileError, match="may hold your work"):
        write_maps(path, GRIDS[:1], tiles)


def test_a_project_that_ldtk_saved_is_replaced_by_no_other(tmp_path, tiles):
    write_maps(game := tmp_path / "game.ldtk", GRIDS[:1], tiles)
    game.write_text(json.dumps(json.loads(game.read_text()) | {"appBuildId": 473703}))
    write_maps(other := tmp_path / "other.ldtk", GRIDS, tiles)
    before = game.read_bytes()
    with pytest.raises(FileError, match="is an LDtk project"):
        write_maps(game, GRIDS, tiles)
    with pytest.raises(FileError, match="is another LDtk project"):
        write_maps(game, GRIDS[:1], tiles, f"{other}#2")
    assert game.read_bytes() == before
    for grid in GRIDS:
        write_maps(tmp_path / "copy.ldtk", [grid], tiles, game)


@pytest.mark.parametrize("suffix", [".tmx", ".tmj", ".ldtk"])
def test_a_source_is_saved_many_times_after_its_file_has_gone(tmp_path, tiles, suffix):
    write_maps(path := tmp_path / f"a{suffix}", GRIDS[:1], tiles)
    source = read_source(path, tiles)
    path.unlink()
    written = write_maps(tmp_path / f"out/b{suffix}", GRIDS[::-1], tiles, source)
    assert np.array_equal([read_maps(file, tiles)[0] for file in written], GRIDS[::-1])


def test_several_redraws_of_a_plain_file_share_a_file_that_is_not_the_source(tmp_path, tiles):
    write_maps(path := tmp_path / "a.txt", GRIDS[:1], tiles)
    for name in "b.txt", "b.csv":
        write_maps(tmp_path / name, GRIDS, tiles, path)
        assert np.array_equal(read_maps(tmp_path / name, tiles), GRIDS)
    with pytest.raises(FileError, match="would overwrite the input"):
        write_maps(path, GRIDS, tiles, path, force=True)


def test_a_box_on_a_goal_is_written_as_both_or_refused(tmp_path):
    tileset = Generator.load("sokoban", device="cpu").tileset
    level = "#######\n#@ $ .#\n#  *  #\n#     #\n#######\n"
    (path := tmp_path / "a.xsb").write_text(level)
    source = read_source(path, tileset)
    write_maps(tmp_path / "b.txt", [source.tiles] * 2, tileset, source)
    assert (tmp_path / "b.txt").read_text() == f"{level}\n{level}"
    with pytest.raises(FileError, match=r"b.csv cannot show a cell with two tiles"):
        write_maps(tmp_path / "b.csv", [source.tiles], tileset, source)


def test_a_copy_of_a_collection_is_written_again_but_not_over_a_larger_one(tmp_path, tiles):
    write_maps(path := tmp_path / "a.txt", GRIDS[:2], tiles)
    write_maps(larger := tmp_path / "larger.txt", GRIDS, tiles)
    for grid in GRIDS[2:]:
        write_maps(tmp_path / "copy.txt", [grid], tiles, f"{path}#2")
        assert np.array_equal(read_maps(tmp_path / "copy.txt", tiles), [GRIDS[0], grid])
    with pytest.raises(FileError, match="holds 4 maps"):
        write_maps(larger, GRIDS[:1], tiles, f"{path}#2")


def test_a_read_only_file_is_kept_even_with_force(tmp_path, tiles):
    write_maps(path := tmp_path / "a.txt", GRIDS[:1], tiles)
    path.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        write_maps(path, GRIDS[1:2], tiles, force=True)
    assert np.array_equal(read_maps(path, tiles), GRIDS[:1])


def test_a_sheet_is_limited_by_its_laid_out_size(tiles):
    wide, high, small = np.zeros((5, 512), int), np.zeros((512, 5), int), np.zeros((5, 5), int)
    with pytest.raises(RequestError, match="1,048,576 cells with the gaps"):
        sheet([wide, high, *[small] * 400], tiles)
    assert sheet([wide, high], tiles).width >= 1025


def test_a_save_in_place_never_undoes_a_later_change(tmp_path, tiles):
    write_maps(path := tmp_path / "a.ldtk", GRIDS[:2], tiles)
    os.utime(path, (0, 0))
    first, second = (read_source(f"{path}#{number}", tiles) for number in (1, 2))
    write_maps(path, GRIDS[2:3], tiles, first)
    with pytest.raises(FileError, match="has changed since it was read"):
        write_maps(path, GRIDS[3:], tiles, second)
    assert np.array_equal(read_maps(path, tiles), [GRIDS[2], GRIDS[1]])
