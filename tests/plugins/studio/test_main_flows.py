"""What a designer does every day, in both browsers."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from plugins.editors import wait_for
from plugins.studio.driver import as_glyphs
from tileloom.pictures.sheets import sheet

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

PUZZLE = "##########\n#@$ .    #\n" + "#        #\n" * 7 + "##########\n"


def test_a_redraw_changes_only_selected_unlocked_cells_and_one_undo_restores_the_map(studio, hall):
    studio.press("l")
    studio.drag((2, 2), (3, 2))
    studio.press("s")
    studio.drag((1, 1), (4, 3))
    studio.page.keyboard.down("Shift")
    studio.drag((6, 4), (7, 5))
    studio.page.keyboard.up("Shift")
    free = np.zeros(hall.shape, bool)
    free[1:4, 1:5] = free[4:6, 6:8] = True
    free[2, 2:4] = False
    expect(studio.button).to_contain_text(f"Redraw {free.sum()} cells")
    studio.ask_for("door", 5, 5)
    studio.draw()
    expect(studio.message).to_contain_text(re.compile(r"Changed \d+ cells"))
    for number in 1, 4:
        studio.click(f"Variation {number}")
        redrawn = studio.glyphs()
        assert (redrawn[~free] == hall[~free]).all()
        assert (redrawn == "D").sum() == 5
    studio.press("Control+z")
    assert (studio.glyphs() == hall).all()
    studio.press("Control+Shift+z")
    assert (studio.glyphs() == redrawn).all()


def test_the_controls_and_the_variations_give_the_librarys_maps(studio, tower):
    studio.page.get_by_role("radiogroup", name="monster").get_by_label("high").check()
    studio.choose("symmetry", "left-right")
    studio.type("seed", "7")
    studio.type("Width", "11")
    studio.press("Tab", "Escape", "n")
    studio.draw()
    expected = tower.generate(3, 7, width=11, height=8, conditions={"monster": "high", "symmetry": "left-right"})[2]
    studio.press("ArrowRight", "ArrowRight")
    assert (studio.glyphs() == as_glyphs(str(expected))).all()
    name, picture = studio.download("PNG")
    assert name == f"tower-{expected.seed}.png"
    assert np.array_equal(Image.open(io.BytesIO(picture)), sheet([expected.tiles], tower.tileset))


def test_a_sketch_survives_a_reload_and_a_drawing(studio):
    studio.press("n", "3")
    studio.drag((2, 5), (6, 5))
    studio.reload()
    expect(studio.button).to_contain_text("Finish the sketch")
    studio.draw()
    drawn = studio.glyphs()
    assert (drawn[5, 2:7] == "D").all() and (drawn != "?").all()


def test_fill_erase_and_vary(studio, hall):
    studio.field("Draw round what I paint").uncheck()
    studio.press("f", "4")
    studio.drag((3, 3), (3, 3))
    studio.press("e")
    studio.drag((2, 2), (5, 2))
    expected = np.where(hall == ".", "$", hall)
    expected[2, 2:6] = "?"
    assert (studio.glyphs() == expected).all()
    studio.draw()
    filled = studio.glyphs()
    assert ((filled != expected) == (expected == "?")).all()
    studio.press("Escape")
    studio.draw("v")
    assert 0 < (studio.glyphs() != filled).mean() <= 0.3
    studio.press(*["Control+z"] * 4)
    assert (studio.glyphs() == hall).all()


def test_a_dragged_path_is_kept_open_and_its_route_is_shown(studio):
    studio.press("n", "j")
    studio.drag((1, 1), (7, 6))
    expect(studio.page.locator("#paths")).to_contain_text("From 1, 1 to 7, 6")
    studio.click("Tile of path 1")
    studio.page.get_by_role("dialog").get_by_role("button", name="floor").click()
    studio.type("variations", "1")
    studio.draw()
    expect(studio.facts).to_contain_text("route of")
    floor = studio.glyphs() == "."
    assert floor[1, 1] and floor[6, 7]
    white = [255, 255, 255]
    wait_for(lambda: sum(studio.colour_at(cell) == white for cell in [(1, 2), (2, 1), (0, 1), (1, 0)]), "the route")
    studio.click("Remove path 1")
    expect(studio.page.locator("#paths")).to_be_hidden()


def test_play_lists_its_keys_says_when_the_level_is_solved_and_leaves_it_alone(studio):
    moves = studio.page.locator("#moves")
    expect(studio.page.locator("#play")).to_be_hidden()
    with studio.holding("generate"):
        studio.use_model("sokoban")
        studio.open(PUZZLE)
    studio.click("Play")
    expect(moves.locator("kbd")).to_have_text(["↑", "↓", "←", "→", "Z", "R", "Esc"])
    studio.press("ArrowRight", "s")
    expect(moves.locator("output")).to_have_text("2 moves")
    studio.press("z", "d")
    expect(studio.message).to_have_text("Solved in 2 moves!")
    studio.press("Escape")
    assert (studio.glyphs() == as_glyphs(PUZZLE)).all()
