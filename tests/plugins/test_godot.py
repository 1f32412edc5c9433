"""What only the Godot add-on does."""

import pytest

from plugins.editors import start_godot

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    with start_godot(tmp_path_factory.mktemp("godot")) as editor:
        yield editor


def test_an_alternative_tile_has_its_own_name_or_else_its_base_tiles(editor):
    editor.start_on_a_new_map()
    editor.paint("Floor", [[x, y, FLOOR, 0] for x, y in editor.cells()])
    editor.name_tile(DOOR, "")
    door = editor.add_alternative(WALL, "door", [0, 0])
    monster = editor.add_alternative(MONSTER, "", [1, 0])
    editor.select([3, 4, 6, 5])
    editor.set_count(0, "door", "3")
    editor.set_count(1, "monster", "1")
    editor.draw()
    assert editor.count_alternative(WALL, door) == 3
    assert (editor.count_alternative(MONSTER, monster), editor.count_alternative(MONSTER, 0)) == (1, 0)


def test_a_scene_tile_is_refused_at_its_place_in_the_scene(editor):
    editor.start_on_a_new_map()
    editor.add_scene_tile([-2, 3])
    assert "of source 1, at -2,3, is not mapped" in editor.refusal("fill")
