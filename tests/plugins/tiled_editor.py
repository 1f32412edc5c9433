"""The real Tiled, with the extension freshly installed."""

import re

from plugins.editors import DRIVERS, Editor, launcher, wait_for
from tileloom.files import write_text
from tileloom_plugins import tiled

# An undo does not turn these back.
COUNTERS = re.compile(r' next(layer|object)id="\d+"')


class Tiled(Editor):
    def __init__(self, folder, *arguments):
        command = [launcher("TILELOOM_TILED"), "--new-instance", *arguments]
        extensions = folder / "config/tiled/extensions"
        write_text(extensions / "~driver/driver.mjs", (DRIVERS / "tiled.mjs").read_text())  # `~` loads it last
        super().__init__(folder, command, tiled.EXTENSION, extensions / "tileloom")
        self.path = None

    def start_on(self, path, **model):
        """Opens the map and the panel with all its options, and sets the seed to 1."""
        self.path = path
        self.open(str(path))
        self.unfold()
        self.outcome()
        if model:
            self.use_model(model)
            self.outcome()
        self.set_seed("1")

    def outcome(self):
        """Once all the variations are there."""
        return wait_for(lambda: not (state := self.state())["busy"] and not state["calls"] and state, "the plugin")

    def refusal(self, button="redraw"):
        """The message that a button leads to, which must leave the map alone."""
        before = self.text()
        self.press(button)
        outcome = self.outcome()
        assert outcome["failed"] and self.text() == before
        return outcome["message"]

    def saved(self, name=".saved.tmx"):
        """A file beside the map's own, with what is in the editor."""
        self.write(str(path := self.path.with_name(name)))
        return path

    def text(self, file=None):
        """The open map, or that file, as Tiled writes it."""
        copy = self.path.with_name(".copy.tmx")
        if file:
            self.write_as_tiled_would(str(file), str(copy))
        else:
            self.write(str(copy))
        return COUNTERS.sub("", copy.read_text())
