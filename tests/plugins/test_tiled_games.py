"""The extension in the real Tiled, on copies of two real games' maps."""

import shutil
from typing import NamedTuple

import numpy as np
import pytest
from click.testing import CliRunner

from plugins.editors import wait_for
from plugins.tiled_editor import Tiled
from tileloom import Generator
from tileloom.cli import tileloom
from tileloom.formats import read_source


class Game(NamedTuple):
    art: str
    folder: str
    maps: list[str]  # the first is opened
    selection: list[int]
    hole: list[int]  # with no object in it
    ends: list[list[int]]  # open cells on two sides of the selection
    brush: tuple[str, int]


GAMES = {
    "tuxemon": Game(
        art="gfx",
        folder="outdoor",
        maps=["route1", "azure_town", "timber_town"],
        selection=[28, 26, 16, 12],
        hole=[30, 29, 6, 4],
        ends=[[26, 30], [42, 30]],
        brush=("core_outdoor", 1246),
    ),
    "source-of-mana": Game(
        art="data/graphics",
        folder="data/maps/drazil",
        maps=["drazil"],
        selection=[34, 53, 16, 14],
        hole=[38, 59, 5, 4],
        ends=[[34, 53], [49, 66]],
        brush=("Tree x3x4", 8),
    ),
}


@pytest.fixture(scope="module")
def tiled(tmp_path_factory):
    with Tiled(tmp_path_factory.mktemp("tiled")) as tiled:
        yield tiled


@pytest.fixture(scope="module", params=GAMES)
def game(request, real_data, tmp_path_factory):
    game, original, copy = GAMES[request.param], real_data / request.param, tmp_path_factory.mktemp(request.param)
    for file in (original / game.art).rglob("*.*"):
        (copy / file.relative_to(original)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy / file.relative_to(original))
    (copy / game.folder).mkdir(parents=True)
    maps = [copy / game.folder / f"{name}.tmx" for name in game.maps]
    for path in maps:
        shutil.copyfile(original / game.folder / path.name, path)
    return game._replace(folder=copy / game.folder, maps=maps)


@pytest.fixture(scope="module")
def learned(game):
    return Generator.learn(game.folder)


@pytest.fixture
def editor(tiled, game):
    tiled.start_on(game.maps[0])
    return tiled


def spelled(rect):
    return ",".join(map(str, rect))


def by_command(editor, source, *options, seed=1):
    """What `tileloom generate` makes of the source, as Tiled writes it."""
    output = source.with_name(".expected.tmx")
    arguments = ["generate", "--from", source, *options, "--seed", seed, "-o", output, "--force"]
    done = CliRunner().invoke(tileloom, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return editor.text(output)


def is_undone_in_one_step(editor, before):
    changed = editor.text() != before
    editor.undo()
    return changed and editor.text() == before


def inside(rect):
    x, y, width, height = rect
    return np.s_[y : y + height, x : x + width]


def test_one_key_redraws_as_the_command_line_does_and_one_undo_takes_back_all_tries(editor, game):
    town, region = game.maps[0], spelled(game.selection)
    editor.select(game.selection)
    before = editor.text()
    editor.press_key()
    assert editor.outcome()["message"].startswith("Seed 1 changed")
    assert editor.text() == by_command(editor, town, "--learn", town, "--region", region)
    first = editor.text()

    editor.try_variation(3)
    assert editor.outcome()["message"].startswith("Seed 4 ") and editor.text() != first
    editor.set_seed("9")
    editor.press_key()
    editor.outcome()
    editor.try_variation(1)
    assert is_undone_in_one_step(editor, before)


def test_the_projects_maps_fill_what_was_erased_and_not_saved(editor, game):
    editor.use_model({"project": True})
    editor.set_seed("1")
    editor.erase(game.hole)
    erased, before, region = editor.saved(), editor.text(), spelled(game.hole)
    editor.select(game.selection)
    editor.draw("fill")
    options = "--region", region, "--ban", f"empty@{region}", "--no-connected"
    assert editor.text() == by_command(editor, erased, "--learn", game.folder, *options)
    assert is_undone_in_one_step(editor, before)


def test_a_sketch_is_finished(editor, game):
    x, y, _, _ = game.selection
    editor.evaluate(f"map.resize(Qt.size(30, 26), Qt.point({2 - x}, {16 - y}), true)")
    editor.erase([0, 0, 30, 18])
    sketch, before = editor.saved(), editor.text()
    editor.draw("sketch")
    assert editor.text() == by_command(editor, sketch, "--learn", game.folder)
    assert is_undone_in_one_step(editor, before)


def test_the_map_is_extended(editor, game):
    before, (width, height) = editor.text(), editor.evaluate("[map.width, map.height]")
    editor.evaluate(f"map.resize(Qt.size({width}, {height + 8}), Qt.point(0, 0), false)")
    resized, strip = editor.saved(), f"0,{height},{width},8"
    editor.undo()
    editor.choose("side", "downwards")
    editor.draw("extend")
    options = "--region", strip, "--ban", f"empty@{strip}", "--no-connected"
    assert editor.text() == by_command(editor, resized, "--learn", game.maps[0], *options)
    editor.try_variation(1)
    assert is_undone_in_one_step(editor, before)


def test_a_start_and_a_goal_are_joined_and_locked_cells_stay(editor, game, learned):
    town, (x, y, _, _) = game.maps[0], game.selection
    source = read_source(town, learned.tileset)
    (start, goal), locked = game.ends, [x + 6, y + 6, 4, 3]
    for button, rect in ("start", [*start, 1, 1]), ("goal", [*goal, 1, 1]), ("lock", locked):
        editor.select(rect)
        editor.press(button)
    editor.select(game.selection)
    before = editor.text()
    editor.draw()
    path = f"{spelled(start)}:{spelled(goal)}"
    options = "--region", spelled(game.selection), "--lock", spelled(locked), "--path", path
    assert editor.text() == by_command(editor, town, "--learn", town, *options)
    after = read_source(editor.saved(), learned.tileset)
    assert (after.tiles[inside(locked)] == source.tiles[inside(locked)]).all()
    assert is_undone_in_one_step(editor, before)


def test_the_brush_asks_for_more_less_or_none_of_its_tile(editor, game, learned):
    town, name = game.maps[0], "{}:{}".format(*game.brush)
    untouched = read_source(town, learned.tileset)
    has_it = learned.tileset.select(name)[untouched.tiles]
    may_go = (has_it & ~untouched.locked)[inside(game.selection)].sum()
    half_as_many = has_it.sum() - may_go + may_go // 2

    def count():
        source = read_source(editor.saved(), learned.tileset)
        return source.tileset.select(name)[source.tiles[inside(game.selection)]].sum()

    editor.take_brush(*game.brush)
    editor.select(game.selection)
    before, counts = editor.text(), {"usual": count()}
    for amount in "Less", "More", "None":
        editor.choose("amount", f"{amount} of the tile in the brush")
        editor.draw()
        counts[amount] = count()
        if amount == "Less":
            options = "--region", spelled(game.selection), "--count", f"{name}=..{half_as_many}"
            assert editor.text() == by_command(editor, town, "--learn", town, *options)
    assert counts["More"] > counts["usual"] > counts["Less"] > counts["None"] == 0
    assert is_undone_in_one_step(editor, before)


@pytest.mark.parametrize("game", ["tuxemon"], indirect=True)  # it takes long
def test_a_model_is_trained_in_the_background_and_then_offered(editor, game):
    pytest.importorskip("torch")
    editor.evaluate("controller.training.minutes = 0.01")
    editor.press("train")
    assert "%" in wait_for(lambda: editor.evaluate("panel.trainingStatus.text.replace('Starting...', '')"), "progress")
    wait_for(lambda: not editor.evaluate("controller.training.running"), "the model")
    assert editor.evaluate("panel.useTrained.visible"), editor.evaluate("panel.trainingStatus.text")
    editor.press("useTrained")
    wait_for(lambda: editor.evaluate("panel.teacher.currentText") == "tileloom.onnx", "the model to be chosen")
    editor.outcome()
    editor.select(game.selection)
    editor.draw()
    options = "--model", game.folder / "tileloom.onnx", "--region", spelled(game.selection)
    assert editor.text() == by_command(editor, game.maps[0], *options)
