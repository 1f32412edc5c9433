"""The studio in a real Chromium, used as a designer would use it."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 60_000  # milliseconds, for a busy machine
MARGIN = 24  # round the map on the stage


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("THE STUDIO IS UNTESTED: there is no chromium on PATH (apt-get install chromium)")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@contextmanager
def open_studio(browser, url):
    """Fails if the page throws, or asks anything of another address."""
    faults = []
    with browser.new_context(viewport={"width": 1200, "height": 860}) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        own = url.partition("#")[0], "data:", "blob:"
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(url)
        studio = Studio(page)
        studio.wait_for_drawn_map()
        yield studio
    assert faults == []


class Studio:
    def __init__(self, page):
        self.page, self.message = page, page.get_by_role("alert")

    def wait_for_drawn_map(self):
        expect(self.page.locator("#facts")).to_contain_text("seed")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def draw(self, key="Enter"):
        self.press(key)
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def open(self, text):
        self.choose_file(text)
        expect(self.page.locator("#facts")).to_be_empty()  # only a drawn map has a seed

    def choose_file(self, text):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Open").click()
        chooser.value.set_files({"name": "mine.txt", "mimeType": "text/plain", "buffer": text.encode()})

    def download(self, kind):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=kind, exact=True).click()
        return Path(download.value.path())

    def glyphs(self):
        return as_glyphs(self.download("Text").read_text())

    def drag(self, start, end):
        """From cell (x, y) to cell (x, y), with the whole map in view."""
        box = self.page.locator("#map").bounding_box()
        size = np.array([int(self.page.locator(field).input_value()) for field in ("#width", "#height")])
        stage = np.array([box["width"], box["height"]])
        side = ((stage - 2 * MARGIN) // size).min()
        for cell, button in (start, self.page.mouse.down), (end, self.page.mouse.up):
            self.page.mouse.move(*([box["x"], box["y"]] + stage / 2 + (np.add(cell, 0.5) - size / 2) * side).tolist())
            button()


def as_glyphs(text):
    return np.array([list(row) for row in text.splitlines()])
