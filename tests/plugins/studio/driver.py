"""The studio in a real browser, used as a designer would use it."""

import base64
import io
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from plugins.editors import wait_for

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox-esr", "firefox")}
PATIENCE = 60_000  # milliseconds, for a busy machine
MARGIN = 24  # round the map on the stage
HALL = "#########\n" + "#.......#\n" * 5 + "#E.....M#\n#########\n"
HOLD = Path(__file__).with_name("hold.js")


class Browser:
    def __init__(self, playwright, name, downloads):
        path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
        if path is None:
            pytest.skip(f"THE STUDIO IS UNTESTED IN {name.upper()}: apt-get install {PROGRAMS[name][0]}")
        expect.set_options(timeout=PATIENCE)
        self.name, self.downloads = name, downloads
        if name == "firefox":  # this channel drives an ordinary Firefox, where Playwright would want its own build
            self.program = playwright.firefox.launch(
                channel="moz-firefox", executable_path=path, downloads_path=downloads
            )
        else:
            self.program = playwright.chromium.launch(executable_path=path, args=OFFLINE)

    @contextmanager
    def studio(self, url, script="", size=(1200, 860)):
        """A new profile, whose pages first run `script`. Fails if one throws, or asks anything of another address."""
        faults = []
        own = url.partition("#")[0], "data:", "blob:"

        def watch(page):
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

        with self.program.new_context(viewport={"width": size[0], "height": size[1]}) as context:
            context.set_default_timeout(PATIENCE)
            context.add_init_script(HOLD.read_text() + script)
            context.on("page", watch)
            yield Studio(self, context, url)
        assert not faults, faults


class Studio:
    def __init__(self, browser, context, url):
        self.browser, self.page = browser, context.new_page()
        self.message, self.error = self.page.get_by_role("alert"), self.page.locator("#message.error")
        self.button, self.facts = self.page.locator("#draw"), self.page.locator("#facts")
        self.variations = self.page.locator("#variations button")
        self.page.goto(url)
        self.wait_until_loaded()

    def another_tab(self):
        return Studio(self.browser, self.page.context, self.page.url)

    def wait_until_loaded(self):
        expect(self.page.locator("body")).not_to_have_class("loading")

    def wait_until_drawn(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def reload(self):
        self.page.reload()
        self.wait_until_loaded()

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def type(self, label, value):
        self.field(label).focus()
        self.press("Control+a", "Delete")
        self.page.keyboard.type(str(value))

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, label, option):
        """As with the pointer, which leaves the keys to the studio."""
        self.field(label).dispatch_event("pointerdown")
        self.field(label).select_option(option)

    def use_model(self, name):
        self.choose("Model", name)
        self.page.wait_for_url(f"**/#{name}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def draw(self, key="Enter"):
        self.press(key)
        self.wait_until_drawn()

    def ask_for(self, tile, least, most):
        self.click("Add a count")
        self.page.get_by_role("dialog").get_by_role("button", name=tile, exact=True).click()
        self.type(f"least {tile}", least)
        self.type(f"most {tile}", most)

    def seed(self):
        return self.facts.text_content().partition("seed ")[2]

    @contextmanager
    def holding(self, method, after=""):
        """The next answer to `method` stops before its start, or after the first line with `after`, until the end."""
        self.page.evaluate("([method, after]) => hold(method, after)", [method, after])
        yield
        self.page.evaluate("release()")

    def wait_until_held(self):
        wait_for(lambda: self.page.evaluate("isHeld"), "the answer")

    def open(self, text):
        with self.page.expect_response("**/api"):
            self.choose_file(text.encode())
        expect(self.facts).to_be_empty()  # only a drawn map has a seed
        expect(self.variations.first).to_have_attribute("aria-pressed", "true")

    def choose_file(self, content, name="mine.txt", kind="text/plain"):
        with self.page.expect_file_chooser() as chooser:
            self.click("Open")
        chooser.value.set_files({"name": name, "mimeType": kind, "buffer": content})

    def download(self, button="Download"):
        """The file's name and content."""
        if self.browser.name == "chromium":
            with self.page.expect_download() as download:
                self.click(button)
            return download.value.suggested_filename, download.value.path().read_bytes()

        def finished():  # Playwright is not told of Firefox's downloads
            files = list(self.browser.downloads.iterdir())
            return len(files) == 1 and files[0].suffix != ".part" and files[0].stat().st_size and files[0]

        self.click(button)
        path = wait_for(finished, "the download")
        content = path.read_bytes()
        path.unlink()
        return path.name, content

    def glyphs(self):
        return as_glyphs(self.download()[1].decode())

    def pixels(self, canvas):
        """RGB [height, width, 3]."""
        url = canvas.evaluate("canvas => canvas.toDataURL()")
        return np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB"))

    def colour_at(self, cell):
        """What the stage shows in the middle of the cell."""
        x, y = self._place(cell).astype(int)
        return self.pixels(self.page.locator("#map"))[y, x].tolist()

    def drag(self, start, end):
        """From cell (x, y) to cell (x, y), with the whole map in view."""
        box = self.page.locator("#map").bounding_box()
        for cell, button in (start, self.page.mouse.down), (end, self.page.mouse.up):
            self.page.mouse.move(*(self._place(cell) + np.array([box["x"], box["y"]])).round().tolist())
            button()

    def _place(self, cell):
        """On the stage, in pixels."""
        box = self.page.locator("#map").bounding_box()
        size = np.array([int(self.page.locator(field).input_value()) for field in ("#width", "#height")])
        stage = np.array([box["width"], box["height"]])
        side = ((stage - 2 * MARGIN) // size).min()
        return stage / 2 + (np.add(cell, 0.5) - size / 2) * side


def as_glyphs(text):
    return np.array([list(row) for row in text.splitlines()])
