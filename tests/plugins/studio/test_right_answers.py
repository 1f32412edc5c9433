"""The studio shows and gives what was asked for."""

import time

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from plugins.editors import wait_for
from plugins.studio.driver import HALL


def new_map(studio, side):
    for label in "Height", "Width":
        studio.type(label, side)
    studio.press("Tab", "Escape", "n")


def test_only_what_the_designer_chose_is_sent(studio):
    def sent():
        with studio.page.expect_request("**/api") as request:
            studio.press("Enter", "Escape")
        return {name: value for name, value in request.value.post_data_json["params"].items() if value != {}}

    studio.ask_for("door", 1, 2)
    studio.click("Remove the count of door")
    usual = sent()
    assert usual.keys() == {"model", "width", "height", "n", "watch", "stream"}
    studio.page.get_by_text("More", exact=True).click()
    studio.field("Keep the map connected").uncheck()
    assert sent() == usual | {"connected": False}


def test_a_download_during_a_drawing_is_the_map_that_comes_on_screen(studio):
    studio.press("n")
    with studio.page.expect_download() as early, studio.holding("generate", after='"step":'):
        studio.press("Enter")
        studio.wait_until_held()
        studio.click("Download")
    assert "?" not in early.value.path().read_text()

    studio.press("n")
    with studio.holding("generate", after='"map":'):
        studio.press("Enter")
        on_screen = studio.glyphs()
        expect(studio.button).to_contain_text("Stop")
    studio.wait_until_drawn()
    assert (on_screen != "?").all() and (studio.glyphs() == on_screen).all()


@pytest.mark.parametrize(("tool", "key", "again"), [("l", "Enter", "Enter"), ("s", "Enter", "Enter"), ("s", "v", "v")])
def test_the_shown_seed_gives_the_shown_map_every_time(studio, tool, key, again):
    studio.type("variations", "2")
    studio.draw()
    studio.press(tool)
    studio.drag((1, 1), (5, 5))
    studio.draw(key)
    studio.press("ArrowRight")
    shown = studio.glyphs()
    studio.type("seed", studio.seed())
    for next_key in "Enter", again:
        studio.draw(next_key)
        assert (studio.glyphs() == shown).all()


def test_counts_are_met_when_half_of_an_empty_map_is_selected(studio):
    studio.press("n")
    studio.drag((0, 0), (3, 7))
    studio.type("variations", "1")
    studio.draw()
    assert ((studio.glyphs() == "?") == (np.arange(9) > 3)).all()
    studio.press("Control+z")
    studio.ask_for("door", 7, 7)
    expect(studio.button).to_contain_text("72 cells")
    studio.draw()
    assert (studio.glyphs() == "D").sum() == 7


def test_a_painted_corridor_gets_no_more_entrances_and_a_wall_across_leaves_both_halves(studio):
    new_map(studio, 13)
    studio.press("1")
    studio.drag((1, 6), (11, 6))
    studio.press("6")
    for x in 0, 12:
        studio.drag((x, 6), (x, 6))
    studio.type("seed", "0")
    studio.type("variations", "3")
    studio.draw()
    for _ in range(3):
        assert (studio.glyphs() == "E").sum() == 2
        studio.press("ArrowRight")

    studio.press("n", "2")
    studio.drag((0, 6), (12, 6))
    studio.draw()
    expect(studio.message).to_contain_text("seal off")
    assert all((half != "#").sum() > 10 for half in np.split(studio.glyphs(), [6]))


def test_with_symmetry_a_selection_is_redrawn_with_its_mirror_image_except_for_locks(studio):
    studio.choose("symmetry", "left-right")
    studio.type("seed", "1")
    studio.type("variations", "1")
    studio.draw()
    before = studio.glyphs()
    studio.press("l")
    studio.drag((6, 2), (7, 2))
    studio.press("s")
    studio.drag((1, 1), (3, 5))
    expect(studio.button).to_contain_text("Redraw 28 cells")
    studio.draw()
    after = studio.glyphs()
    assert (after == after[:, ::-1]).all() and (after != before)[1:6, 5:8].any()
    assert (after == before)[2, 6:8].all() and (after == before)[6:].all()


def test_a_large_drawing_that_is_stopped_leaves_the_server_idle(studio, bundled):
    def work_in_a_moment():
        before = psutil.Process(bundled.pid).cpu_times().user
        time.sleep(0.3)
        return psutil.Process(bundled.pid).cpu_times().user - before

    new_map(studio, 300)
    studio.press("Enter")
    wait_for(lambda: work_in_a_moment() > 0.03, "the drawing to start")
    studio.press("Escape")
    at_the_stop = psutil.Process(bundled.pid).cpu_times().user
    wait_for(lambda: work_in_a_moment() == 0, "the server to rest")
    assert psutil.Process(bundled.pid).cpu_times().user - at_the_stop < 3


def test_the_model_that_was_chosen_last_wins(studio, hall):
    with studio.holding("describe"):
        studio.choose("Model", "sokoban")
        studio.wait_until_held()
        studio.choose("Model", "tower")
        assert (studio.glyphs() == hall).all()
    studio.draw()  # which gives the late answer time to do harm
    assert studio.glyphs().shape == hall.shape
    expect(studio.field("Model")).to_have_value("tower")
    expect(studio.error).to_be_hidden()


def test_play_during_the_first_drawing_starts_when_there_is_a_map(browser, bundled):
    with browser.studio(bundled.url + "#sokoban", script="hold('generate', '');") as studio:
        studio.press("p")
        studio.page.evaluate("release()")
        expect(studio.page.locator("#moves output")).to_have_text("0 moves")
        expect(studio.error).to_be_hidden()


def test_a_file_that_cannot_be_opened_is_named_for_what_it_is(studio, hall):
    for content, name, kind, words in [
        (b"<map>\n<layer/></map>", "town.tmx", "application/xml", "town.tmx is an editor's file"),
        (b"\x89PNG\r\n\x1a\n", "town.png", "image/png", "town.png is a picture"),
        (HALL.replace("M", "Z").encode(), "mine.txt", "text/plain", "'Z'"),
    ]:
        studio.choose_file(content, name, kind)
        expect(studio.error).to_contain_text(words)
    assert (studio.glyphs() == hall).all()
