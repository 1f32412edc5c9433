import json
import time
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tileloom.datasets.loading import load_dataset
from tileloom.datasets.report import describe
from tileloom.errors import FileError
from tileloom.formats import write_maps
from tileloom.formats.tiles_toml import read_tileset, write_tileset
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.look import Look
from tileloom.maps.measures import measure
from tileloom.maps.tileset import Tile, TileSet
from tileloom.pictures.sheets import labelled_tiles, sheet

LEVEL = "......\n..?...\n.E..?.\nXXXXXX\n"


def test_the_report_has_the_maps_sizes_shares_skipped_files_and_a_warning(tmp_path):
    files = {"a.txt": LEVEL, "b.txt": LEVEL, "bad.txt": LEVEL + "XX\n", "notes.txt": "Some notes\n", ".a.txt": LEVEL}
    for name, text in (files | {"blank.txt": "....\n" * 4, "a.png": ""}).items():
        (tmp_path / name).write_text(text)
    report = "\n".join(describe(load_dataset([tmp_path, tmp_path / "a.txt"])))
    for part in ("2 from 2 files", "6x4 (2)", "floor 62.5%", "bad.txt, line 5", "notes.txt holds no", "little data"):
        assert part in report
    assert "blank.txt is blank" in report and report.count("skipped") == 3 and "flips    none" in report


def test_a_blank_line_inside_a_map_is_pointed_out(tmp_path):
    (tmp_path / "a.txt").write_text(f"{LEVEL * 2}\n" * 3 + f"{LEVEL}\n{LEVEL}")
    assert any("cut a map in two" in line and "a.txt, line 32" in line for line in describe(load_dataset([tmp_path])))


def test_a_bad_file_that_is_named_is_an_error(tmp_path):
    (tmp_path / "good.txt").write_text(LEVEL)
    (tmp_path / "bad.txt").write_text(LEVEL + "XX\n")
    with pytest.raises(FileError, match="line 5"):
        load_dataset([tmp_path / "good.txt", tmp_path / "bad.txt"])


def test_a_sketch_is_no_training_map(tmp_path):
    (tmp_path / "a.txt").write_text(LEVEL)
    with pytest.raises(FileError, match=r"no maps were found .* line 2, column 3: an empty or \? cell"):
        load_dataset([tmp_path], TileSet(tuple(Tile(f"t{glyph}", glyph) for glyph in ".EX")))


@pytest.mark.parametrize(
    ("name", "legend"),
    [
        ("legend.json", json.dumps({"tiles": {"X": ["solid", "ground"], "E": ["damaging", "enemy"]}})),
        ("README.txt", "X = GROUND (SOLID)\r\nE = ENEMY"),
    ],
)
def test_a_legend_in_the_folder_gives_names_and_roles(tmp_path, name, legend):
    (tmp_path / "a.txt").write_text(LEVEL)
    (tmp_path / name).write_text(legend)
    data = load_dataset([tmp_path])
    assert {("X", "ground", "wall"), ("E", "enemy", "gate")} < {(t.glyph, t.name, t.role) for t in data.tileset.tiles}
    assert data.tileset == load_dataset([tmp_path / "a.txt"], tmp_path / name).tileset and not data.skipped


def test_hundreds_of_tiles_are_inferred_written_and_read_back(tmp_path):
    numbers = np.arange(900).reshape(30, 30) % 700 * 3
    np.save(tmp_path / "a.npy", numbers)
    data = load_dataset([tmp_path])
    write_tileset(tmp_path / "tiles.toml", data.tileset)
    assert len(data.tileset) == 700 and read_tileset(tmp_path / "tiles.toml") == data.tileset
    write_maps(tmp_path / "b.txt", data.grids, data.tileset)
    write_maps(tmp_path / "b.npy", load_dataset([tmp_path / "b.txt"], data.tileset).grids, data.tileset)
    assert (np.load(tmp_path / "b.npy") == numbers).all()


def test_pictures_show_the_editors_own_art(tmp_path):
    tileset = TileSet((Tile("a", "a", look=Look("#102030")), Tile("b", "b", look=Look("#c08040"))))
    write_maps(tmp_path / "a.tmx", [np.eye(4, dtype=int)], tileset)
    Image.new("RGB", (32, 16), (1, 200, 3)).save(next(tmp_path.glob("*.png")))
    data = load_dataset([tmp_path], tileset)
    assert sheet(data.grids, data.tileset).getpixel((5, 5)) == (1, 200, 3)
    assert labelled_tiles(data.tileset).getpixel((20, 20)) == (1, 200, 3)
    assert TileSet.from_dict(json.loads(json.dumps(data.tileset.to_dict()))) == data.tileset


def test_a_tile_set_with_any_text_and_neighbours_survives_its_file(tmp_path):
    tiles = Tile('a "b"\\', '"', editor=EditorTiles((-1,))), Tile("门", " ", editor=EditorTiles((3, 4), flips="hd"))
    tileset = replace(TileSet(tiles, ("left-right",), {"right": ((0, 1),), "below": ((1, 1),)}), editor_tileset="é")
    write_tileset(tmp_path / "tiles.toml", tileset)
    assert read_tileset(tmp_path / "tiles.toml") == tileset


def test_choices_in_tiles_toml_may_have_any_letter_case(tmp_path):
    tiles = '[[tiles]]\nname = "A"\nglyph = "A"\nrole = "WALL"\n[[tiles]]\nname = "b"\nglyph = "b"\n'
    (tmp_path / "tiles.toml").write_text('flips = ["Left-Right"]\n' + tiles)
    assert read_tileset(tmp_path / "tiles.toml") == TileSet((Tile("A", "A", "wall"), Tile("b", "b")), ("left-right",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('color = "#ffffff"', "unknown key in tile 2: 'color'"),
        ('role = "lava"', "unknown role for 'b'"),
        ("editor_ids = 3", "must be whole numbers"),
        ("editor_ids = [1]", "both 'a' and 'b' have the editor id 1"),
        ('density = "no"', "true or false"),
        ("role = wall", "line 8"),
        ('[[tiles]]\nname = "c"', "tile 3 has no glyph"),
    ],
)
def test_a_mistake_in_tiles_toml_is_named(tmp_path, line, message):
    tiles = '[[tiles]]\nname = "a"\nglyph = "a"\neditor_ids = [1]\n[[tiles]]\nname = "b"\nglyph = "b"\n'
    (tmp_path / "tiles.toml").write_text(tiles + line)
    with pytest.raises(FileError, match=message):
        read_tileset(tmp_path / "tiles.toml")


def test_loading_and_labelling_take_time_in_step_with_the_levels(tmp_path):
    def seconds(levels):
        (tmp_path / "a.txt").write_text(f"{LEVEL}\n" * levels)
        started = time.process_time()
        data = load_dataset([tmp_path])
        assert len(measure(data.grids, data.tileset).area) == levels
        return time.process_time() - started

    assert seconds(20_000) < 25 * seconds(2_000)
