"""A game's layered maps, served with --learn."""

import numpy as np
import pytest
from playwright.sync_api import expect

from layered_game import BLOCK, GRASS, SAND, TREE, WATER, Game, layers_in
from plugins.editors import wait_for
from serve.servers import http_server
from tileloom import Generator
from tileloom.pictures.sprites import tile_art

SIGN = '<objectgroup id="9" name="Events"><object id="1" name="sign" x="32" y="32" width="8" height="8"/></objectgroup>'
both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)


def meadow(pond_width):
    """Grass with a tree, and a pond with a beach."""
    ground, things = np.full((20, 20), GRASS), np.zeros((20, 20), int)
    ground[13:18, 10 : 12 + pond_width] = SAND
    ground[14:17, 11 : 11 + pond_width] = WATER
    things[2, 17] = TREE
    return {"Ground": ground, "Things": things, "Collision": ((ground == WATER) | (things > 0)) * BLOCK}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("game"))
    for name, pond_width in ("east", 3), ("west", 5):
        game.save(name, meadow(pond_width), extra=SIGN)
    return game


@pytest.fixture(scope="module")
def served(game):
    with http_server("--learn", game.maps) as process:
        yield process


@pytest.fixture
def studio(browser, served):
    with browser.studio(served.url) as opened:
        yield opened


def downloaded(studio, tmp_path):
    name, content = studio.download()
    (tmp_path / name).write_bytes(content)
    return layers_in(tmp_path / name)


def paint_pond(studio):
    studio.page.locator("#palette").get_by_role("button", name=f"land:{WATER - 1}", exact=True).click()
    for y in 5, 6:
        studio.drag((7, y), (11, y))


@both_browsers
def test_a_sketch_in_a_served_map_is_finished_and_downloads_with_all_else_kept(studio, game, tmp_path):
    expect(studio.field("Map").locator("option")).to_have_text(["A new map", "east.tmx", "west.tmx"])
    assert studio.download() == ("east.tmx", (game.maps / "east.tmx").read_bytes())
    paint_pond(studio)
    expect(studio.button).to_contain_text("Finish the sketch")
    studio.draw()
    ground, before = downloaded(studio, tmp_path)["Ground"], layers_in(game.maps / "east.tmx")["Ground"]
    assert (ground[5:7, 7:12] == f"land:{WATER - 1}").all() and f"land:{GRASS - 1}" not in ground[4, 7:12]
    assert (ground[11:] == before[11:]).all() and ground[4, 4] == before[4, 4]
    assert SIGN in (tmp_path / "east.tmx").read_text()
    assert layers_in(tmp_path / "east.tmx")["Collision"][5:7, 7:12].all()


def test_a_second_stroke_leaves_the_finished_first_one_alone(studio, tmp_path):
    paint_pond(studio)
    studio.draw()
    first = downloaded(studio, tmp_path)["Ground"]
    studio.drag((3, 17), (4, 17))
    expect(studio.button).to_contain_text("Finish the sketch")
    studio.draw()
    second = downloaded(studio, tmp_path)["Ground"]
    assert (second[:13] == first[:13]).all() and (second[17, 3:5] == f"land:{WATER - 1}").all()


def test_each_served_map_keeps_its_own_work_until_it_is_reverted(studio, game):
    paint_pond(studio)
    painted = studio.download()
    studio.choose("Map", "west.tmx")
    studio.page.wait_for_url("**=west.tmx")
    studio.reload()
    assert studio.download() == ("west.tmx", (game.maps / "west.tmx").read_bytes())
    studio.choose("Map", "east.tmx")
    studio.page.wait_for_url("**=east.tmx")
    assert studio.download() == painted
    studio.click("Revert")
    assert studio.download()[1] == (game.maps / "east.tmx").read_bytes()


def test_a_new_sketch_with_a_path_becomes_a_map_of_the_game(studio, tmp_path):
    studio.press("n")
    expect(studio.field("Map")).to_have_value("")
    paint_pond(studio)
    studio.press("j")
    studio.drag((-1, 5), (20, 5))
    expect(studio.page.locator("#paths")).to_contain_text("From the left side to the right side")
    studio.ask_for(f"land:{GRASS - 1}+tall:0", 3, 3)
    studio.draw()
    expect(studio.facts).to_contain_text("route of")
    layers = downloaded(studio, tmp_path)
    ground = layers["Ground"]
    assert (layers["Things"] == "tall:0").sum() == 3
    assert ground.all() and (ground[5:7, 7:12] == f"land:{WATER - 1}").all()


def test_a_tall_tile_is_shown_over_the_cell_above_it(studio):
    wait_for(lambda: studio.colour_at((17, 1)) != studio.colour_at((15, 1)), "the tree's top")


def test_many_tiles_are_a_searchable_grid_and_small_cells_have_the_colours_of_their_art(browser, tmp_path):
    game = Game(tmp_path)
    for seed in range(24):
        game.save_random(f"map{seed}", seed, ("Ground", "Things", "More", "Yet More", "Above Player"))
    learned = Generator.learn(game.maps)
    art, names = tile_art(learned.tileset), learned.tileset.names
    uses = np.bincount(np.concatenate([grid.ravel() for grid in learned.profile.examples]))
    with http_server("--learn", game.maps) as server, browser.studio(server.url) as studio:
        tiles = studio.page.locator("#palette .grid button")
        shown = [names.index(name) for name in tiles.locator("span").all_text_contents()]
        assert len(art) > 256 > len(shown) and uses[shown].tolist() == sorted(uses, reverse=True)[: len(shown)]

        studio.press("n")
        for label in "Width", "Height":
            studio.type(label, "150")
        studio.page.locator("#palette").get_by_label("Find a tile").fill(names[-1].upper())
        last = studio.page.locator("#palette").get_by_role("button", name=names[-1], exact=True)
        assert tiles.count() < len(shown) and (studio.pixels(last.locator("canvas")) == art[-1]).all()

        last.click()
        studio.press("f")
        studio.drag((5, 5), (5, 5))
        wait_for(lambda: np.allclose(studio.colour_at((75, 75)), art[-1].mean((0, 1)), atol=1), "its colour")
