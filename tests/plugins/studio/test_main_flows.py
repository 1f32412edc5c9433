import json

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from layered_game import Game
from serve.servers import http_server, tower_with_floor_named
from serve.studio import as_glyphs, chromium, open_studio
from tileloom import Generator
from tileloom.pictures.sheets import sheet
from tileloom.pictures.sprites import tile_art
from tileloom.play.world import WorldModel

HALL = "#########\n" + "#.......#\n" * 5 + "#E.....M#\n#########\n"
PUZZLE = "##########\n#@$ .    #\n" + "#        #\n" * 7 + "##########\n"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def server():
    with http_server() as process:
        yield process


@pytest.fixture
def studio(browser, server):
    with open_studio(browser, server.url) as opened:
        yield opened


@pytest.fixture
def hall(studio):
    studio.open(HALL)
    return as_glyphs(HALL)


def ask_for(studio, tile, count):
    for end in "least", "most":
        studio.page.get_by_label(f"{end} {tile}").fill(str(count))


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
    expect(studio.page.locator("#draw")).to_contain_text(f"Redraw {free.sum()} cells")
    ask_for(studio, "door", 5)
    studio.draw()
    for number in 1, 4:
        studio.page.get_by_label(f"Variation {number}").click()
        redrawn = studio.glyphs()
        assert (redrawn[~free] == hall[~free]).all()
        assert (redrawn == "D").sum() == 5
    studio.press("Control+z")
    assert (studio.glyphs() == hall).all()
    studio.press("Control+Shift+z")
    assert (studio.glyphs() == redrawn).all()


def test_the_controls_and_the_variations_give_the_librarys_maps(studio, tower):
    page = studio.page
    page.get_by_label("Width").fill("9")
    page.get_by_role("radiogroup", name="monster").get_by_label("high").check()
    page.get_by_label("symmetry").select_option("left-right")
    page.get_by_label("seed").fill("7")
    with page.expect_request("**/api") as sent:
        studio.draw()
    assert sent.value.post_data_json["params"]["watch"]
    expected = tower.generate(6, 7, width=9, conditions={"monster": "high", "symmetry": "left-right"})
    studio.press("ArrowRight", "ArrowRight")
    assert (studio.glyphs() == as_glyphs(str(expected[2]))).all()
    expect(page.locator("#facts")).to_contain_text(f"seed {expected[2].seed}")
    assert np.array_equal(Image.open(studio.download("PNG")), sheet([expected[2].tiles], tower.tileset))


def test_only_what_the_designer_chose_is_sent(studio):
    def sent():
        with studio.page.expect_request("**/api") as request:
            studio.draw()
        return {name: value for name, value in request.value.post_data_json["params"].items() if value != {}}

    usual = sent()
    assert usual.keys() == {"model", "width", "height", "n", "watch", "stream"}
    studio.page.get_by_text("More", exact=True).click()
    studio.page.get_by_label("Keep the map connected").uncheck()
    assert sent() == usual | {"connected": False}


def test_a_redraw_says_how_many_cells_it_changed_and_kept_beside_its_notes(studio, hall):
    def with_figures(route):
        messages = [json.loads(line) for line in route.fetch().text().splitlines()]
        for message in messages:
            message.get("map", {}).update(changed=5, kept=2, notes=["a note"])
        route.fulfill(body="".join(json.dumps(message) + "\n" for message in messages))

    studio.page.route("**/api", with_figures)
    studio.draw("v")
    expect(studio.message).to_have_text("Changed 5 cells and had to keep 2. a note")


def test_painted_tiles_survive_a_new_drawing_and_a_reload(studio):
    studio.press("n", "3")
    studio.drag((2, 5), (8, 5))
    sketch = studio.glyphs()
    assert (sketch[5, 2:9] == "D").all() and (sketch != "?").sum() == 7
    studio.page.reload()
    expect(studio.page.locator("#draw")).to_contain_text("Draw round the locks")
    studio.draw()
    drawn = studio.glyphs()
    assert (drawn[5, 2:9] == "D").all() and (drawn != "?").all()


def test_fill_erase_and_vary(studio, hall):
    studio.page.get_by_label("Lock what I paint").uncheck()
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
    expect(studio.page.locator("#message.error")).to_be_hidden()
    assert (studio.glyphs() != filled).mean() <= 0.3
    studio.press(*["Control+z"] * 4)
    assert (studio.glyphs() == hall).all()


def test_an_impossible_request_and_an_unmapped_tile_show_a_message_and_leave_the_map(studio, hall):
    ask_for(studio, "door", 500)
    studio.draw()
    expect(studio.message).to_contain_text("500 door tiles")
    expect(studio.page.get_by_label("Variation 1")).to_be_enabled()
    studio.choose_file(HALL.replace("M", "Z"))
    expect(studio.message).to_contain_text("'Z'")
    assert (studio.glyphs() == hall).all()


def test_escape_and_an_edit_each_stop_a_drawing(studio, hall):
    studio.page.route(
        "**/api", lambda route: None if route.request.post_data_json["method"] == "generate" else route.continue_()
    )
    for keys in ["Escape"], ["n", "Control+z"]:
        studio.press("Enter")
        expect(studio.page.locator("#draw")).to_contain_text("Stop")
        with studio.page.expect_event("requestfailed"):
            studio.press(*keys)
        expect(studio.message).to_be_hidden()
        assert (studio.glyphs() == hall).all()


def test_names_are_text_and_a_dead_server_leaves_the_map(browser, tmp_path):
    name = "<img src=x id=injected>"
    with (
        http_server("--model", tower_with_floor_named(name, tmp_path / "mine.onnx")) as server,
        open_studio(browser, server.url) as studio,
    ):
        expect(studio.page.locator("#palette button").first).to_contain_text(name)
        ask_for(studio, name, 5000)
        studio.draw()
        expect(studio.message).to_contain_text(name)
        expect(studio.page.locator("#injected")).to_have_count(0)

        before = studio.page.locator("#palette, #facts").all_text_contents()
        server.kill()
        server.wait()
        studio.draw()
        expect(studio.message).to_contain_text("the server is not answering")
        assert studio.page.locator("#palette, #facts").all_text_contents() == before


def test_play_walks_the_level_in_the_world_model_and_leaves_it_alone(studio):
    page, world = studio.page, WorldModel.load("sokoban-world", "cpu")
    frames = []

    def note_frame(route):
        response = route.fetch()
        frames.append(response.json()["result"]["frame"])
        route.fulfill(response=response)

    # Set long before the first move, which could otherwise slip past it.
    page.route(
        "**/api",
        lambda route: note_frame(route) if route.request.post_data_json["method"] == "play_step" else route.continue_(),
    )
    expect(page.locator("#play")).to_be_hidden()
    page.get_by_label("Model").select_option("sokoban")
    expect(page.locator("#palette")).to_contain_text("box")
    studio.wait_for_drawn_map()
    studio.open(PUZZLE)
    page.locator("#play").click()
    expect(page.locator("#moves")).to_contain_text("moves: 0")

    glyphs = [tile.glyph for tile in world.tileset.tiles]
    world.reset([[glyphs.index(glyph) for glyph in row] for row in PUZZLE.splitlines()])
    studio.press("ArrowRight", "s")
    expect(page.locator("#moves")).to_contain_text("moves: 2")
    page.unroute("**/api")
    assert frames == [world.step(action).tolist() for action in ("right", "down")]
    studio.press("z")
    expect(page.locator("#moves")).to_contain_text("moves: 1")
    studio.press("Escape")
    assert (studio.glyphs() == as_glyphs(PUZZLE)).all()


def test_a_layered_model_draws_in_its_own_art_with_few_controls(browser, tmp_path):
    game = Game(tmp_path)
    for seed in range(24):
        game.save_random(f"map{seed}", seed, ("Ground", "Things", "More", "Yet More", "Above Player"))
    art = tile_art(Generator.learn(game.maps).tileset)
    last_swatch = """async () => {
        const served = await (await import("./api.js")).call("describe");
        const art = await (await import("./art.js")).loadArt(served);
        const swatch = art.swatch(served.description.tileset.tiles.length - 1);
        return [...swatch.getContext("2d").getImageData(0, 0, 16, 16).data];
    }"""
    with http_server("--learn", game.maps) as server, open_studio(browser, server.url) as studio:
        assert len(art) > 256 and studio.page.locator("input, button").count() < 200
        assert (np.reshape(studio.page.evaluate(last_swatch), (16, 16, 4))[..., :3] == art[-1]).all()
