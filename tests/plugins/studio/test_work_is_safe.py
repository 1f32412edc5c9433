"""Nothing that the designer made is lost."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from plugins.studio.driver import HALL
from serve.servers import http_server, tower_with_floor_named

FIRST_MAP = '"map":'


def paint_doors(studio, row):
    studio.press("3")
    studio.drag((2, row), (5, row))


def has_doors(studio, row):
    return (studio.glyphs()[row, 2:6] == "D").all()


def test_an_older_tab_takes_over_newer_work_and_can_undo_that(studio, hall):
    second = studio.another_tab()
    second.press("3")
    second.drag((2, 2), (2, 2))  # one cell, since a slow stroke may arrive as two undo steps
    second.page.close(run_before_unload=True)
    expect(studio.page.get_by_role("button", name="door").locator("output")).to_have_text("1")
    studio.press("Control+z")
    assert (studio.glyphs() == hall).all()
    studio.press("Control+y")
    with studio.holding("generate"):
        studio.use_model("sokoban")
        studio.use_model("tower")
    studio.reload()
    assert studio.glyphs()[2, 2] == "D"


def test_no_tool_changes_a_locked_cell_but_a_stroke_can_be_painted_over(studio, hall):
    studio.press("l")
    studio.drag((0, 0), (3, 3))
    for keys, start, end in (["f", "4"], (5, 5), (5, 5)), (["b", "3"], (1, 1), (7, 1)), (["e"], (2, 0), (2, 5)):
        studio.press(*keys)
        studio.drag(start, end)
    worked = studio.glyphs()
    assert (worked[:4, :4] == hall[:4, :4]).all()
    assert worked[5, 5] == "$" and (worked[1, 4:8] == "D").all() and (worked[4:6, 2] == "?").all()
    studio.press("Control+a", "Delete")
    assert (studio.glyphs() != "?").sum() == 16


def test_letters_typed_in_a_list_choose_from_it(studio, hall):
    studio.field("symmetry").focus()
    studio.press("n")
    expect(studio.field("symmetry")).to_have_value("none")
    assert (studio.glyphs() == hall).all()


def test_a_variation_never_replaces_later_work(studio):
    studio.field("Draw round what I paint").uncheck()
    studio.draw()
    first = studio.glyphs()
    paint_doors(studio, 2)
    studio.press("ArrowRight")
    assert has_doors(studio, 2) and (studio.glyphs() != first)[3:].any()

    studio.type("Width", "12")
    studio.press("Tab", "Escape")
    paint_doors(studio, 4)
    worked = studio.glyphs()
    studio.press("ArrowRight")
    expect(studio.variations.first).to_be_disabled()
    assert worked.shape == (8, 12) and (studio.glyphs() == worked).all()


def test_paint_on_a_cell_that_has_that_tile_already_also_stays(studio):
    studio.field("Draw round what I paint").uncheck()
    studio.type("seed", 1)
    studio.draw()
    first = studio.glyphs()
    studio.press("ArrowRight")
    y, x = np.argwhere((first == "$") & (studio.glyphs() != "$"))[0]
    studio.press("ArrowLeft", "4")
    studio.drag((x, y), (x, y))
    studio.press("ArrowRight")
    assert studio.glyphs()[y, x] == "$"


def test_another_map_of_a_file_never_replaces_later_work(studio):
    studio.open(HALL + "\n" + HALL.replace("M", "$"))
    studio.press("ArrowRight")
    paint_doors(studio, 2)
    studio.press("ArrowRight")
    assert has_doors(studio, 2) and studio.glyphs()[6, 7] == "$"


def test_a_size_out_of_range_gives_the_range_and_draws_nothing(studio, hall):
    studio.type("Width", "600")
    studio.press("Enter")
    expect(studio.error).to_have_text('"Width" must be a whole number from 5 to 512.')
    assert (studio.glyphs() == hall).all()


def test_a_size_that_is_typed_during_a_drawing_is_taken(studio):
    with studio.holding("generate"):
        studio.press("Enter")
        studio.type("Width", "11")
    studio.wait_until_drawn()
    studio.draw()
    assert studio.glyphs().shape == (8, 11)


@pytest.mark.parametrize("keys", [["Escape"], ["n", "Control+z"]])
def test_a_drawing_that_is_stopped_leaves_the_map_and_the_earlier_variations(studio, keys):
    studio.draw()
    before = studio.glyphs()
    with studio.holding("generate", after='"step":'):
        studio.press("Enter")
        expect(studio.variations.first).to_be_disabled()
        studio.press(*keys)
    expect(studio.page.locator("#variations button:enabled")).to_have_count(6)
    assert (studio.glyphs() == before).all()


def test_a_drawing_that_is_stopped_late_adds_to_the_earlier_variations(studio):
    studio.draw()
    with studio.holding("generate", after=FIRST_MAP):
        studio.press("Enter")
        expect(studio.page.locator("#variations button:enabled")).to_have_count(1)
        studio.press("Escape")
    expect(studio.page.locator("#variations button:enabled")).to_have_count(7)


def test_a_drawing_that_fails_leaves_the_map_and_the_earlier_variations(studio):
    def fail_after_a_step(route):
        first_step = route.fetch().text().splitlines()[0]
        route.fulfill(body=first_step + '\n{"error": {"kind": "rule", "message": "no map was found"}}\n')

    studio.draw()
    before = studio.glyphs()
    studio.page.route("**/api", fail_after_a_step, times=1)
    studio.draw()
    expect(studio.error).to_have_text("No map was found.")
    expect(studio.page.locator("#variations button:enabled")).to_have_count(6)
    assert (studio.glyphs() == before).all()


def test_a_full_storage_is_reported(studio):
    studio.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException() } }")
    paint_doors(studio, 2)
    expect(studio.error).to_contain_text("Download it")


def test_names_are_text_and_a_dead_server_leaves_the_map(browser, tmp_path):
    name = "<img src=x id=injected>"
    with (
        http_server("--model", tower_with_floor_named(name, tmp_path / "mine.onnx")) as server,
        browser.studio(server.url) as studio,
    ):
        expect(studio.facts).to_contain_text(re.compile(r"seed \d+"))
        expect(studio.page.locator("#palette button").first).to_contain_text(name)
        studio.ask_for(name, 5000, "")
        studio.draw()
        expect(studio.error).to_contain_text(name)
        expect(studio.page.locator("#injected")).to_have_count(0)

        before = studio.page.locator("#palette, #facts").all_text_contents()
        server.kill()
        server.wait()
        studio.draw()
        expect(studio.error).to_contain_text("The server is not answering")
        assert studio.page.locator("#palette, #facts").all_text_contents() == before
