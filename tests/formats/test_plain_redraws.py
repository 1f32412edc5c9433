"""A redraw of a plain file changes the drawn cells, and not a byte more.

Each test builds a file twice from one seed, with the old maps and with the new, and expects the second from a redraw.
"""

import io
import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest

from tileloom import Generator
from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, write_maps
from tileloom.maps import UNDRAWN
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.palette import Painted, PaletteEntry
from tileloom.maps.tileset import Tile, TileSet

NAMES = ["floor", "wall", "door", "resource", "monster", "entrance"]
LATIN_1 = "Zo\udceb M\udcfcller"
NOTES = ["Author: " + LATIN_1, "Level 12", "Title: 第一层", "; keep #####", "Solution: uurrDDll", ";", "Moves: 3"]


def finished(chance, lines):
    ending = chance.choice(["\n", "\r\n", "\r"])
    text = chance.choice(["", "\ufeff"]) + ending.join(lines) + chance.choice(["", ending, ending * 3])
    return text.encode("utf-8", "surrogateescape")


def notes(chance):
    return chance.sample(NOTES, chance.randrange(3))


def as_text(chance, maps):
    lines = []
    for grid in maps:
        indent = chance.choice(["", "  ", "\t"])
        rows = [indent + "".join(".#D$ME"[tile] for tile in row) + chance.choice(["", " ", "\t"]) for row in grid]
        lines += [*notes(chance), *rows, *notes(chance), chance.choice(["", "  ", "----------"])]
    return finished(chance, lines)


def as_csv(chance, maps):
    separator = chance.choice([",", ";", "\t", "|", " ", ", ", " ; "])
    forms = ["{}", '"{}"', "{}.0", "{:.3e}", "0{}", *(["{},00"] if ";" in separator else [])]
    lines = []
    for grid in maps:
        lines += chance.sample([f'"Crypt by {LATIN_1}"', "Notes", '"an open quote'], chance.randrange(3))
        numbered = separator == "," and chance.random() < 0.5
        if numbered:
            lines.append("," + ",".join("ABCDEFGHIJ"[: grid.shape[1]]))
        for y, row in enumerate(grid, 1):
            cells = [chance.choice(forms).format(tile) for tile in row]
            lines.append(separator.join([str(y), *cells] if numbered else cells) + chance.choice(["", separator]))
        lines.append(chance.choice(["", separator * 4]))
    return finished(chance, lines)


def as_json(chance, maps):
    own = chance.sample(range(-3, 200), len(NAMES))
    glyphs = chance.sample('#."\\é😀xW', len(NAMES))
    form = chance.choice(["{}", '"{}"', "{}.0", "rows", "glyphs"])
    symbols = glyphs if form in ("rows", "glyphs") else own
    legend = dict(zip(*chance.choice([(symbols, NAMES), (NAMES, symbols)]), strict=True))
    escapes, comma = chance.random() < 0.5, chance.choice([",", ", ", " ,\n"])

    def spelled(row):
        if form == "rows":
            return json.dumps("".join(glyphs[tile] for tile in row), ensure_ascii=escapes)
        if form == "glyphs":
            return "[" + comma.join(json.dumps(glyphs[tile], ensure_ascii=escapes) for tile in row) + "]"
        return "[ " + comma.join(form.format(own[tile]) for tile in row) + "]"

    name = "Zoe" if escapes else LATIN_1
    extras = [f'"by": "{name}"', '"spawns": [[1, 2], [3, 4]]', '"speed": 1.50E+1', r'"say": "\"map\": [[1]]}"']
    levels = []
    for grid in maps:
        fields = [*chance.sample(extras, 2), '"map" :[' + comma.join(map(spelled, grid)) + " ]"]
        levels.append("{" + comma.join(chance.sample(fields, 3)) + "}")
    if chance.random() < 0.3:
        body = '"data": {' + comma.join(f'"floor {index}": {level}' for index, level in enumerate(levels)) + "}"
    else:
        body = '"levels": "overruled", "levels": [' + comma.join(levels) + "]"
    fields = [f'"legend": {json.dumps(legend, ensure_ascii=escapes)}', extras[0], body]
    return finished(chance, ["{", comma.join(chance.sample(fields, 3)), "}"])


def as_npy(chance, maps):
    file = io.BytesIO()
    np.save(file, np.array(maps, chance.choice(["u1", ">i2", "<f4", "<i8"]), order=chance.choice("CF")))
    return file.getvalue() + chance.choice([b"", b"a second array"])


def board_rows(chance, grid):
    """With blank corners, as Sokoban's levels have, and a box on a goal that is never redrawn."""
    floor, symbols = chance.choice(" -_"), chance.choice(["#$.@*", "#b.pB"])
    rows = ["".join((floor + symbols)[tile] for tile in row) for row in grid]
    rows[1] = rows[1][0] + symbols[4] + rows[1][2:]
    rows[0], rows[-1] = floor + rows[0][1:-1], floor + rows[-1][1:-1]
    indent = floor * chance.randrange(3)
    return [indent + row for row in rows]


def as_sok(chance, maps):
    lines = [":: Wall...: #  # :...Wall ::", "...", ""]
    for grid in maps:
        rows = board_rows(chance, grid)
        if chance.random() < 0.5:
            rows = [re.sub(r"(.)\1+", lambda run: f"{len(run[0])}{run[1]}", row) for row in rows]
            rows = ["|".join(rows) + chance.choice(["", "|"])] if chance.random() < 0.5 else rows
        lines += [*notes(chance), *rows, *notes(chance), "3r2(uL)", ""]
    return finished(chance, lines)


def as_slc(chance, maps):
    lines = ['<?xml version="1.0" encoding="ISO-8859-1"?>', f"<SokobanLevels><Title>{LATIN_1} 一 &amp; co</Title>"]
    for index, grid in enumerate(maps):
        rows = [f"  <L>{row}</L>" for row in board_rows(chance, grid)]
        lines += ["<!-- <L>###</L> -->", f"<Level  Id='level {index}'>", *rows, "</Level >"]
    return finished(chance, [*lines, "</SokobanLevels>"])


BUILDERS = {
    "a.txt": as_text,
    "a.csv": as_csv,
    "a.json": as_json,
    "a.npy": as_npy,
    "a.sok": as_sok,
    "sokoban.txt": as_sok,
    "a.slc": as_slc,
}


@pytest.fixture(scope="module")
def sokoban():
    return Generator.load("sokoban").tileset


def rooms(numbers, count, height, width, kinds):
    """Walled, with one tile of the last kind, which is the player or the entrance."""
    maps = np.ones((count, height, width), int)
    maps[:, 2:-2, 1:-1] = numbers.integers(kinds - 1, size=(count, height - 4, width - 2))
    maps[:, 1, 2:4] = 0, kinds - 1
    return maps


@pytest.mark.parametrize("name", BUILDERS)
def test_all_but_the_drawn_cells_stays_byte_for_byte(tmp_path, tiles, sokoban, name):
    build, path = BUILDERS[name], tmp_path / name
    tileset = sokoban if build in (as_sok, as_slc) else tiles
    for seed in range(60):
        numbers = np.random.default_rng(seed)
        size = numbers.integers([1, 6, 7], [4, 10, 10]).tolist()
        old, chosen = rooms(numbers, *size, len(tileset)), numbers.integers(size[0])
        new = old.copy()
        new[chosen, 2:-2, 2:-2] = numbers.integers(len(tileset) - 1, size=(size[1] - 4, size[2] - 4))
        path.write_bytes(build(random.Random(seed), old))

        source = read_source(f"{path}#{chosen + 1}", tileset)
        assert np.array_equal(source.tiles[2:], old[chosen, 2:]), seed
        path.unlink()
        write_maps(path, [np.where(old[chosen] == new[chosen], source.tiles, new[chosen])], tileset, source)
        assert path.read_bytes() == build(random.Random(seed), new), seed


def redrawn(path, text, tileset, grid):
    path.write_text(text)
    write_maps(path, [grid], tileset, path)
    return path.read_text()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.txt", "Map 1\n#?\n?.\n", "Map 1\n#D\n$?\n"),
        ("a.csv", "1.0;?\n?;0.0\n", "1.0;2.0\n3.0;?\n"),
        ("a.json", '[["1", null], [null, "0"]]', '[["1", "2"], ["3", null]]'),
    ],
)
def test_a_cell_to_draw_is_filled_in_the_files_own_spelling(tmp_path, tiles, name, before, after):
    assert redrawn(tmp_path / name, before, tiles, np.array([[1, 2], [3, UNDRAWN]])) == after


def test_a_short_row_grows_only_as_far_as_its_new_tile(tmp_path):
    tileset = TileSet((Tile("sky", " "), Tile("rock", "X")))
    grid = np.array([[1, 0, 1, 0, 0], [0, 1, 0, 0, 0], [1, 1, 1, 1, 1]])
    assert redrawn(tmp_path / "a.txt", "X\n X\nXXXXX\n", tileset, grid) == "X X\n X\nXXXXX\n"


def test_a_tile_that_the_legend_lacks_gets_no_number_of_its_own(tmp_path, tiles):
    text = '{"legend": {"wall": 0, "floor": 1}, "map": [[0, 0], [1, 0]]}'
    with pytest.raises(FileError, match="no tile for 'door'; add it to the file's legend"):
        redrawn(tmp_path / "a.json", text, tiles, np.array([[1, 1], [2, 1]]))
    assert (tmp_path / "a.json").read_text() == text


def test_a_palette_shows_where_a_file_has_the_games_numbers(tmp_path):
    floor, wall = (
        Tile("floor", ".", editor=EditorTiles((0,)), palette=PaletteEntry((1,))),
        Tile("wall", "#", editor=EditorTiles((7, 8)), palette=PaletteEntry((1, 1))),
    )
    tileset, new = TileSet((floor, wall)), Painted(np.array([[1, 1], [0, 1]]), np.array([[7, 8], [0, 8]]))
    assert redrawn(tmp_path / "a.csv", "7;0\n0;8\n", tileset, new) == "7;8\n0;8\n"
    assert redrawn(tmp_path / "a.txt", "#.\n.#\n", tileset, new) == "##\n.#\n"
    legend = '{"legend": {"7": "floor", "20": "wall"}, "map": '
    assert redrawn(tmp_path / "a.json", legend + "[[20, 7], [7, 20]]}", tileset, new) == legend + "[[20, 20], [7, 20]]}"


def test_a_number_too_large_for_an_array_is_refused(tmp_path, tiles):
    tileset = replace(
        tiles, tiles=tuple(replace(tile, editor=EditorTiles((100 * i,))) for i, tile in enumerate(tiles.tiles))
    )
    np.save(tmp_path / "a.npy", np.array([[0, 100], [200, 0]], np.uint8))
    with pytest.raises(FileError, match="holds uint8, which has no 300"):
        write_maps(tmp_path / "a.npy", [np.array([[0, 1], [2, 3]])], tileset, tmp_path / "a.npy")
    assert read_maps(tmp_path / "a.npy", tileset)[0].tolist() == [[0, 1], [2, 0]]
