import json

import pytest
from playwright.sync_api import sync_playwright

from plugins.studio.driver import HALL, Browser, as_glyphs
from serve.servers import http_server


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    """Chromium, unless a module asks for others."""
    with sync_playwright() as playwright:
        yield Browser(playwright, getattr(request, "param", "chromium"), tmp_path_factory.mktemp("downloads"))


@pytest.fixture(scope="session")
def bundled():
    with http_server() as process:
        yield process


@pytest.fixture
def hall():
    return as_glyphs(HALL)


@pytest.fixture
def studio(browser, bundled, tower, hall):
    """It opens on the hall, which is in the browser's storage in the form of the first release."""
    glyphs = [tile.glyph for tile in tower.tileset.tiles]
    key = "tileloom:" + json.dumps(["tower", *tower.tileset.names], separators=(",", ":"))
    stored = {"tiles": [[glyphs.index(glyph) for glyph in row] for row in hall], "locked": (hall == "?").tolist()}
    script = f"if (location.host) localStorage[{json.dumps(key)}] ??= {json.dumps(json.dumps(stored))};"
    with browser.studio(bundled.url, script) as opened:
        yield opened
