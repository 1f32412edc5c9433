"""Sokoban collections, by the rules of XSB, SOK and SLC."""

import numpy as np
import pytest

from tileloom import Generator
from tileloom.datasets.loading import load_dataset
from tileloom.errors import FileError
from tileloom.formats import read_maps, read_source, text, write_maps
from tileloom.maps import UNDRAWN
from tileloom.maps.glyphs import to_text

LEVEL = "  ####\n###  ##\n# $.* #\n#  @  #\n#######\n"
WALLED = "#######\n###  ##\n# $.* #\n#  @  #\n#######\n"
ONE_LINE = "2-4#|3#2-2#|#-$.*-#|#2-@2-#|7#"
SLC = "<SokobanLevels><LevelCollection>{}</LevelCollection></SokobanLevels>"
ELEMENT = '<Level Id="Shed">\n' + "".join(f"<L>{row}</L>\n" for row in LEVEL.splitlines()) + "</Level>"


@pytest.fixture(scope="module")
def sokoban():
    return Generator.load("sokoban").tileset


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode("latin-1"))
    return folder / name


def levels(path, tileset=None):
    data = load_dataset([path], tileset)
    return [to_text(grid, data.tileset) for grid in data.grids]


@pytest.mark.parametrize("name", ["set.xsb", "set.SOK", "set.txt"])
@pytest.mark.parametrize(
    "level",
    [
        f"; 1\n'The Shed'\n\n{LEVEL}\n",
        f"Level 1\n{LEVEL}Title:1\nAuthor: Zoë\n\n",
        f"#1\n{LEVEL}\nSolution\n2(ul)3R\nuuddLLr\n\n",
        f"2B\n{LEVEL}1999.\n\n",
        f"...\n{LEVEL}+++\n\n",
        f"##########\n# Shed 1 #\n##########\n\n{LEVEL}\n",
        f":: Wall...: #  # :...Wall ::\nFour words to say\nAnd four more too\nThe last four now\n\n{LEVEL}\n",
        f"{LEVEL}Comment:\nHalfway:\n#####\n#@$.#\n#####\nComment-End:\n\n",
        f"{LEVEL}-------\n",
        f"{LEVEL}       \n",
        f"      \n{LEVEL}\n",
        LEVEL.replace(" ", "-") + "\n",
        LEVEL.replace(" ", "_").replace("\n", "\r\n") + "\r\n",
        LEVEL.replace("$", "b").replace("@", "p").replace("*", "B") + "\n",
        "".join(f"\t{row}  \n" for row in LEVEL.splitlines()) + "\n",
        "2 4#\n3#2 2#\n# $.* #\n#2 @2 #\n2(3(#))#\n\n",
        ONE_LINE + "\n",
        ONE_LINE.replace("|", "|\n", 2) + "|\n\n",
    ],
)
def test_a_collection_as_people_write_it_gives_its_levels(tmp_path, name, level):
    assert levels(saved(tmp_path, name, level * 2)) == [WALLED, WALLED]


@pytest.mark.parametrize("name", ["set.slc", "set.xml", "set.txt"])
def test_slc_gives_its_levels_under_any_name(tmp_path, name):
    assert levels(saved(tmp_path, name, SLC.format(f"<Title>Zoë</Title>{ELEMENT}{ELEMENT}"))) == [WALLED, WALLED]


def test_a_folder_gives_its_slc_files_and_an_id_picks_a_level(tmp_path, sokoban):
    path = saved(tmp_path, "set.slc", SLC.format(ELEMENT.replace("Shed", "Barn").replace("*", " ") + ELEMENT))
    assert len(levels(tmp_path)) == 2
    assert (read_source(f"{path}#Shed", sokoban).beneath != UNDRAWN).sum() == 1


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        ("# # #\n-\n#####\n#@$.#\n#####\n", "#####\n#####\n#####\n#@$.#\n#####\n"),
        (" *##*\n#@$. #\n *##*\n", "#*##*#\n#@$. #\n#*##*#\n"),
        ("  #####\n$ #@$.#\n. #####\n", "#######\n$##@$.#\n.######\n"),
        ("#####\n#@$. \n#####\n", "#####\n#@$. \n#####\n"),
    ],
    ids=["empty row", "boxes for walls", "ornaments", "open"],
)
def test_the_outside_of_a_closed_level_becomes_wall(tmp_path, level, expected):
    assert levels(saved(tmp_path, "a.xsb", level)) == [expected]


def test_levels_without_an_outer_wall_are_read_as_they_were_written(tmp_path, sokoban):
    maps = np.zeros((2, 4, 5), int)
    maps[:, 1:3] = [1, 0, 2, 0, 3], [0, 4, 0, 1, 0]
    write_maps(tmp_path / "a.txt", maps, sokoban)
    assert np.array_equal(read_maps(tmp_path / "a.txt", sokoban), maps)


def test_training_names_the_tiles_on_goals_too(tmp_path):
    tiles = load_dataset([saved(tmp_path, "a.xsb", "######\n#+$* #\n#    #\n######\n")]).tileset.tiles
    assert {tile.glyph: (tile.name, tile.role) for tile in tiles} == {
        "#": ("wall", "wall"),
        " ": ("floor", "floor"),
        "$": ("box", "item"),
        "*": ("box-on-goal", "item"),
        "+": ("player-on-goal", "entrance"),
    }


def test_a_dungeon_in_the_same_glyphs_is_not_taken_for_sokoban(tmp_path):
    dungeon = "#######\n#@..$.#\n#.-_-.#\n#.....#\n#######\n"
    assert levels(saved(tmp_path, "a.txt", dungeon)) == [dungeon]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xsb", LEVEL.replace(".", "o"), "line 3, column 4: 'o' is no Sokoban symbol"),
        ("a.xsb", LEVEL.replace("#######", "WWWWWWW"), "line 5, column 1: 'W'"),
        ("a.xsb", LEVEL.replace("  ####", "  ####  Level 1"), "line 1, column 9: 'L'"),
        ("a.xsb", LEVEL.replace("#\n#  @", "#\n\n#  @"), "line 4: this blank line cuts a level in two"),
        ("a.xsb", LEVEL.replace("\n", "\n\n"), "a level of one row"),
        ("a.xsb", "".join(f"{y} {row}\n" for y, row in enumerate(LEVEL.splitlines(), 1)), "start with their numbers"),
        ("a.sok", "9999(9999(9999#))\n", "line 1: the levels unfold to far more"),
        ("a.sok", "1000(1000#|)\n\n" * 100, "the levels unfold to far more"),
        ("a.slc", SLC.format(ELEMENT)[:-5], "not valid XML"),
        ("a.slc", '<!DOCTYPE a [<!ENTITY b "c">]>' + SLC.format(ELEMENT), "XML entities"),
        ("a.slc", SLC.format(ELEMENT.replace("$", "é")), "is no Sokoban symbol"),
        ("a.slc", SLC.format(ELEMENT.replace("$", "x")), "'x' is no Sokoban symbol"),
    ],
    ids=lambda value: value[:12],
)
def test_a_damaged_level_is_refused_with_its_place(tmp_path, sokoban, name, content, message):
    with pytest.raises(FileError, match=message):
        read_maps(saved(tmp_path, name, content), sokoban)


def test_a_box_or_a_player_on_a_goal_is_two_tiles_and_is_written_as_one(tmp_path, sokoban):
    level = "######\n#+$* #\n#    #\n######\n"
    source = read_source(saved(tmp_path, "a.xsb", level), sokoban)
    assert to_text(source.tiles, sokoban) == level.replace("+", "@").replace("*", "$")
    assert to_text(source.beneath, sokoban) == "??????\n?.?.??\n??????\n??????\n"
    assert to_text(source.tiles, sokoban, source) == level

    new = source.tiles.copy()
    new[2, 1:3] = sokoban.names.index("box"), sokoban.names.index("player")
    write_maps(tmp_path / "b.xsb", [new], sokoban, source)
    text.write(tmp_path / "c.xsb", [new], sokoban, source)
    assert (tmp_path / "b.xsb").read_text() == (tmp_path / "c.xsb").read_text() == level.replace("#    #", "#$@  #")


def test_several_redraws_in_one_new_file_keep_their_boxes_on_goals(cli, tmp_path):
    level = "########\n#      #\n# *  $ #\n#      #\n# @  . #\n#      #\n########\n"
    saved(tmp_path, "level.xsb", level)
    done = cli("generate", "--model", "sokoban", "--from", "level.xsb", "--region", "1,1,6,3", "-n", 2, "-o", "two.xsb")
    assert done.returncode == 0, done.stderr
    assert [drawn.splitlines()[2][2] for drawn in (tmp_path / "two.xsb").read_text().split("\n\n")] == ["*", "*"]


@pytest.mark.parametrize(("row", "what"), [("#@* #", "a box on a goal"), ("#$+ #", "a player on a goal")])
def test_a_goal_that_the_tile_set_would_lose_is_refused_by_name_or_skipped_in_a_folder(tmp_path, sokoban, row, what):
    plain = "#####\n#@$.#\n#####\n"
    saved(tmp_path, "plain.xsb", plain)
    path = saved(tmp_path, "stacked.xsb", f"{plain}\n#####\n{row}\n#####\n")
    with pytest.raises(FileError, match=f"stacked.xsb, the level on line 5, cell 2,1: .* is {what}") as refusal:
        load_dataset([path], sokoban)
    with pytest.raises(FileError, match=what):
        read_maps(path, sokoban)
    data = load_dataset([tmp_path], sokoban)
    assert len(data.grids) == 1 and data.skipped == [str(refusal.value)]


def test_a_level_that_grows_into_its_outside_gets_walls_there(tmp_path, sokoban):
    path = saved(tmp_path, "a.xsb", "####\n#@$#\n#. #\n#  #####\n#      #\n########\n")
    new = read_source(path, sokoban).tiles.copy()
    new[2, 3:5] = sokoban.names.index("floor")
    write_maps(path, [new], sokoban, path)
    assert path.read_text() == "####\n#@$###\n#.   #\n#  #####\n#      #\n########\n"


@pytest.mark.parametrize("name", ["a.xsb", "a.sok", "a.slc"])
def test_any_redraw_of_a_ragged_level_reads_back_as_it_was_drawn(tmp_path, sokoban, name):
    rows = ["      ####", "      #  #", "####  #  #", "#  ####  #", "#@ $ .   #", "#  #######", "#  #", "####"]
    content = {
        "a.xsb": "\n".join(rows),
        "a.sok": "6-4#|6-#2-#|4#2-#2-#|#2-4#2-#|#p-b-.3-#|#2-7#|1(#2-#|)\n4#",
        "a.slc": SLC.format("<Level>" + "".join(f"<L>{row}</L>" for row in rows) + "</Level>"),
    }[name]
    source, numbers = read_source(saved(tmp_path, name, content), sokoban), np.random.default_rng(1)
    for _ in range(100):
        new = source.tiles.copy()
        drawn = (numbers.random(new.shape) < 0.2) & (new != sokoban.names.index("player"))
        drawn[[0, -1]] = drawn[:, [0, -1]] = False
        new[drawn] = numbers.integers(4, size=drawn.sum())
        write_maps(tmp_path / f"new-{name}", [new], sokoban, source)
        assert np.array_equal(read_maps(tmp_path / f"new-{name}", sokoban), [new])
