"""Text, CSV, JSON and .npy."""

import json
import os
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, write_maps
from tileloom.maps import UNDRAWN
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.glyphs import to_text
from tileloom.maps.tileset import Tile, TileSet

ROWS = ["#####", "#.$E#", "#M.D#", "#####"]
GRID = np.array([[".#D$ME".index(glyph) for glyph in row] for row in ROWS])
TEXT = "\n".join(ROWS) + "\n"
CSV = "".join(",".join(map(str, row)) + "\n" for row in GRID)
SHAPES = st.tuples(st.integers(1, 3), st.integers(2, 7), st.integers(2, 7))


def of_glyphs(glyphs):
    return TileSet(tuple(Tile(f"tile-{index}", glyph) for index, glyph in enumerate(glyphs)))


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".tsv", ".json", ".npy"])
@given(maps=arrays(int, SHAPES, elements=st.integers(UNDRAWN, 5)))
def test_what_is_written_is_read_back(tmp_path_factory, tiles, suffix, maps):
    path = tmp_path_factory.getbasetemp() / f"maps{suffix}"
    write_maps(path, iter(maps), tiles, force=True)
    assert np.array_equal(read_maps(path, tiles), maps)


@given(maps=arrays(int, SHAPES, elements=st.integers(0, 3)))
def test_a_games_own_glyphs_may_be_a_question_mark_a_space_and_a_semicolon(tmp_path_factory, maps):
    maps[:, -1, -1] = 3  # a map of nothing but spaces is a blank
    path, tileset = tmp_path_factory.getbasetemp() / "own.txt", of_glyphs("? ;X")
    write_maps(path, maps, tileset, force=True)
    assert np.array_equal(read_maps(path, tileset), maps)


def test_such_glyphs_are_inferred_too(tmp_path):
    level = "      \n  ?   \n;    X\nX ; XX\nXXXXXX\n"
    data = load_dataset([saved(tmp_path, "a.txt", f"; level 1\n{level}\nWorld 1-2\n{level}")])
    assert [to_text(grid, data.tileset) for grid in data.grids] == [level, level]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\ufeff" + TEXT,
        TEXT.replace("\n", "  \n"),
        TEXT.replace("#\n", "# \n", 1),
        "".join(f"    {row}\n" for row in ROWS),
        f"\n\n \n{TEXT}\n\n",
        f"Floor 1: the cellar\n{TEXT}Author: Zoë\n",
        f"Map 1\n{TEXT}",
        f"Cave1\n{TEXT}",
        f"第一层\n\n{TEXT}",
        f"; one\n{TEXT};\n",
        TEXT.rstrip(),
    ],
)
def test_text_as_people_save_it_gives_the_same_map(tmp_path, tiles, text, known):
    data = load_dataset([saved(tmp_path, "étage 一.TXT", text)], tiles if known else None)
    assert [to_text(grid, data.tileset) for grid in data.grids] == [TEXT]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CSV.replace("\n", "\r\n"),
        *(CSV.replace(",", separator) for separator in (";", "\t", " ", ", ", " ; ", ".0,", ".000e+00 ", ",0;")),
        CSV.replace("\n", ",\n"),
        f"1 floor, by me,,,\n,,,,\n{CSV},,,,\n",
        f"sep=;\n{CSV.replace(',', ';')}",
        f"a,b,c,d,e\n{CSV}",
        "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in GRID),
    ],
)
def test_csv_as_people_save_it_gives_the_same_map(tmp_path, tiles, text):
    assert np.array_equal(read_maps(saved(tmp_path, "a.csv", text), tiles), [GRID])


@pytest.mark.parametrize(
    "data",
    [
        GRID.tolist(),
        [GRID.tolist()],
        GRID.astype(str).tolist(),
        list(map(list, ROWS)),
        ROWS,
        {"map": ROWS},
        {"levels": [{"name": "a", "tiles": GRID.tolist()}]},
    ],
)
def test_json_in_its_usual_shapes_gives_the_same_map(tmp_path, tiles, data):
    assert np.array_equal(read_maps(saved(tmp_path, "a.json", json.dumps(data)), tiles), [GRID])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", TEXT.replace("M", "x"), r"a.txt, line 3, column 2: no tile has the glyph 'x'"),
        ("a.txt", TEXT.replace("M", ""), "a.txt, line 3: 4 cells"),
        ("a.txt", TEXT.replace("\n", "\n\n"), "a.txt, line 1: a map of one row"),
        ("a.txt", "WWWWW\nWFFFW\nWWWWW\n", "line 1, column 1: no tile has the glyph 'W'"),
        ("a.txt", "", "holds no maps"),
        ("a.txt", f"{TEXT}\n{TEXT}", r"holds 2 maps \(the second starts on line 6\)"),
        ("a.csv", CSV.replace("4", "9"), "a.csv, line 3, column 2: no tile has the number 9"),
        ("a.csv", CSV.replace("4", ""), "a.csv, line 3, column 2"),
        ("a.csv", CSV.replace("4", "1.5"), "a.csv, line 3, column 2: '1.5'"),
        ("a.csv", CSV.replace("4,", ""), "a.csv, line 3: 4 cells"),
        ("a.csv", "0,1,2,3,4,5\n" + "0,0,1,1,0,0\n" * 3, "line 1: this row seems to number the columns"),
        ("a.csv", f"{CSV}0,0,0,0,0\n".replace("5,1\n", "5,1\n,,,,\n"), "line 3: this row may or may not end a map"),
        ("a.json", "[[0, 1],\n[1,, 0]]", "a.json, line 2"),
        ("a.json", "[[0, 1], [1]]", "map 1, row 2: 1 cells"),
        ("a.json", "[[0, 1], [1, 0.5]]", "map 1, row 2: 0.5"),
        ("a.json", "[" * 500 + "]" * 500, "limit of 100 levels"),
        ("a.json", "[" * 100_000, "limit of 100 levels"),
        ("a.npy", "not an array", "not a whole .npy"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, tiles, name, text, message):
    with pytest.raises(FileError, match=message):
        read_source(saved(tmp_path, name, text), tiles)


def test_a_table_of_numbers_in_a_text_file_is_read_as_numbers(tmp_path, tiles):
    np.savetxt(tmp_path / "a.txt", GRID)
    assert np.array_equal(read_maps(tmp_path / "a.txt", tiles), [GRID])
    assert len(load_dataset([saved(tmp_path, "b.txt", CSV)]).tileset) == 6


def test_a_pickle_is_never_loaded(tmp_path, tiles):
    np.save(tmp_path / "a.npy", np.array([[{}, {}], [{}, {}]]), allow_pickle=True)
    with pytest.raises(FileError, match="of numbers"):
        read_maps(tmp_path / "a.npy", tiles)


def test_ragged_sokoban_levels_get_wall_outside(tmp_path):
    text = "Level 1\n  ####\n###  ####\n# @$ .  #\n#########\nTitle: one\n\n; 2\n#####\n#+*$#  \n#####\n"
    data = load_dataset([saved(tmp_path, "set.xsb", text)])
    assert [to_text(grid, data.tileset) for grid in data.grids] == [
        "#########\n###  ####\n# @$ .  #\n#########\n",
        "#####\n#+*$#\n#####\n",
    ]
    assert {"player", "box-on-goal"} <= set(data.tileset.names)


def test_ginkas_second_kind_of_door_is_a_door(tmp_path, tiles):
    path = saved(tmp_path, "set.json", json.dumps({"data": {"MT1": {"map": np.where(GRID == 2, 6, GRID).tolist()}}}))
    assert np.array_equal(read_maps(f"{path}#MT1", tiles), [GRID])


def test_numbers_are_the_editors_own_where_the_tiles_have_them(tmp_path):
    tileset = TileSet((Tile("sky", ".", editor=EditorTiles((-1,))), Tile("rock", "#", editor=EditorTiles((7, 8)))))
    (grid,) = read_maps(saved(tmp_path, "a.csv", "-1,7\n8,?\n"), tileset)
    write_maps(tmp_path / "b.csv", [grid], tileset)
    assert (grid.tolist(), (tmp_path / "b.csv").read_text()) == ([[0, 1], [1, UNDRAWN]], "-1,7\n7,?\n")


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("rule", ["-----", "=====", "---", "-" * 40, "*****"])
def test_a_line_across_the_page_ends_a_map(tmp_path, tiles, rule, known):
    path = saved(tmp_path, "a.txt", f"Level 1\n{rule}\n{TEXT}{rule}\n{TEXT}{rule}\n")
    data = load_dataset([path], tiles if known else None)
    assert [to_text(grid, data.tileset) for grid in data.grids] == [TEXT, TEXT]


@pytest.mark.parametrize(
    "level",
    [
        "------\n--Q---\n------\n------\n-E--<>\nXXXXXX\n",
        "......\n..o...\n.o..o.\n======\n",
        "..T...\n.T..T.\n~~~~~~\n...T..\nT.....\n",
    ],
    ids=["sky", "ground", "river"],
)
def test_a_row_of_one_glyph_is_still_a_row(tmp_path, level):
    data = load_dataset([saved(tmp_path, "a.txt", level)])
    assert [to_text(grid, data.tileset) for grid in data.grids] == [level]


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", TEXT + "WWWW\n", "line 5: 4 cells"),
        ("a.txt", "wwwwww\n" + TEXT, "line 1: 6 cells"),
        ("a.txt", TEXT + "#DD M#\n", "line 5: 6 cells"),
        ("a.txt", "".join(f"{y} {row}\n" for y, row in enumerate(ROWS, 1)), "start with their numbers"),
        ("a.txt", "01234\n" + TEXT, "line 1: this row seems to number the columns"),
        ("a.txt", '<?xml version="1.0"?>\n<map>\n<aa/>\n<bb/>\n</map>\n', "is XML"),
        ("a.csv", CSV + "x,x,x,x,x\n", "line 5, column 1: 'x'"),
        ("a.csv", "l,l,l,l,1\n" + CSV, "line 1, column 1: 'l'"),
        ("a.csv", "".join(f"{y},1,0,1\n" for y in range(1, 6)), "first column seems to number the rows"),
        ("a.json", '{"legend": {"0": "wall", "floor": 0}, "map": [[0, 1], [1, 0]]}', "both 'wall' and 'floor'"),
    ],
)
def test_what_is_no_part_of_a_map_never_becomes_one_nor_the_reverse(tmp_path, tiles, name, text, message, known):
    with pytest.raises(FileError, match=message):
        load_dataset([saved(tmp_path, name, text)], tiles if known else None)


def test_dashes_that_may_be_a_row_are_refused(tmp_path):
    with pytest.raises(FileError, match="line 4: this line may or may not end a map"):
        load_dataset([saved(tmp_path, "a.txt", "..#..\n.#...\n#...#\n-----\n..#..\n.#...\n#...#\n")])


def test_prose_is_no_map(tmp_path):
    prose = "Two rooms that I drew last night.\nEach of them hides a single gem..\nGive them away to anybody at all.\n"
    data = load_dataset([saved(tmp_path, "a.txt", f"{prose}\n{TEXT}")])
    assert [to_text(grid, data.tileset) for grid in data.grids] == [TEXT]


@pytest.mark.parametrize(("header", "first"), [(",A,B,C,D,E", 1), (",0,1,2,3,4", 0)], ids=["spreadsheet", "pandas"])
def test_row_numbers_under_an_empty_corner_are_no_tiles(tmp_path, tiles, header, first):
    rows = [f"{number},{row}" for number, row in enumerate(CSV.split(), first)]
    assert np.array_equal(read_maps(saved(tmp_path, "a.csv", "\n".join([header, *rows])), tiles), [GRID])


@pytest.mark.parametrize(
    "data",
    [
        {"legend": {"wall": 0, "floor": 1}, "map": [[0, 0], [1, 0]]},
        {"Legend": {"Wall": [0, 9], "Floor": "1"}, "Map": [[0, 9], [1, 0]]},
        {"legend": [" wall", "floor "], "map": [[0, 0], [1, 0]]},
        {"legend": {"10": "wall", "20": "floor"}, "map": [["10", "10"], ["20", "10"]]},
        {"levels": [{"legend": {"0": {"name": "wall"}, "1": "floor"}, "map": [[0, 0], [1, 0]]}]},
        {"legend": {"X": "wall", "#": "floor"}, "map": ["XX", "#X"]},
        {"legend": {"wall": "X", "floor": "#"}, "map": ["XX", "#X"]},
    ],
)
def test_a_json_legend_counts_in_any_of_its_forms(tmp_path, tiles, data):
    assert read_maps(saved(tmp_path, "a.json", json.dumps(data)), tiles)[0].tolist() == [[1, 1], [0, 1]]


def test_a_number_that_the_legend_names_is_not_taken_for_a_place_in_the_tile_set(tmp_path, tiles):
    path = saved(tmp_path, "a.json", '{"legend": {"0": "solid", "1": "air"}, "map": [[0, 0], [1, 0]]}')
    with pytest.raises(FileError, match="the legend calls 0 'solid', which no tile is"):
        read_maps(path, tiles)


def test_a_tsv_file_has_tabs_in_any_letter_case(tmp_path, tiles):
    write_maps(tmp_path / "A.TSV", [GRID], tiles)
    assert (tmp_path / "A.TSV").read_text() == CSV.replace(",", "\t")


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.json"])
def test_utf_16_is_refused_by_its_cause(tmp_path, tiles, name):
    (tmp_path / name).write_text(TEXT, "utf-16")
    with pytest.raises(FileError, match="is not UTF-8 text"):
        read_maps(tmp_path / name, tiles)


def test_bytes_that_are_not_utf_8_are_refused_inside_a_map(tmp_path, tiles):
    (tmp_path / "a.txt").write_bytes(TEXT.replace("M", "é").encode("latin-1"))
    with pytest.raises(FileError, match="line 3: this row is not UTF-8"):
        read_maps(tmp_path / "a.txt", tiles)


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="pipes have no paths here")
@pytest.mark.parametrize("text", [TEXT, CSV, json.dumps({"map": GRID.tolist()}), json.dumps(ROWS)])
def test_a_map_can_come_through_a_pipe(tiles, text):
    outlet, inlet = os.pipe()
    os.write(inlet, text.encode())
    os.close(inlet)
    assert np.array_equal(read_source(f"/dev/fd/{outlet}", tiles).tiles, GRID)
    os.close(outlet)


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".npy"])
def test_streaming_formats_are_written_in_flat_memory(tmp_path, tiles, suffix):
    write_maps(tmp_path / f"a{suffix}", [GRID], tiles)
    tracemalloc.start()
    write_maps(tmp_path / f"a{suffix}", (np.ones((30, 30), int) for _ in range(300)), tiles)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 < (tmp_path / f"a{suffix}").stat().st_size


@pytest.mark.parametrize("suffix", [".txt", ".csv", ".json", ".npy", ".ldtk", ".tmx", ".png"])
def test_a_failure_while_drawing_leaves_the_earlier_output(tmp_path, tiles, suffix):
    def failing():
        yield GRID
        raise KeyboardInterrupt

    path = saved(tmp_path, f"a{suffix}", "earlier")
    with pytest.raises(KeyboardInterrupt):
        write_maps(path, failing(), tiles)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])
