"""The real Tiled and Godot, each with the plugin installed and a driver that takes the same commands."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import pytest

from tileloom.files import write_text
from tileloom_plugins.install import RECEIPT, install

DRIVERS = Path(__file__).with_name("drivers")
PATIENCE = 240  # seconds


def launcher(variable):
    if not os.environ.get(variable):
        pytest.skip(f"THE REAL EDITOR WAS NOT DRIVEN: set {variable}; see .ci/editors")
    return os.environ[variable]


def scratch_environment(home):
    """A home of its own, where Tiled looks for neither news nor updates."""
    write_text(home / "config/mapeditor.org/tiled.conf", "[Install]\nCheckForUpdates=false\nDisplayNews=false\n")
    folders = {f"XDG_{name.upper()}_HOME": str(home / name) for name in ("config", "data", "state")}
    # Godot starts faster once it has cached its help pages.
    folders |= {"XDG_RUNTIME_DIR": str(home), "XDG_CACHE_HOME": str(home.parent / "editors-cache")}
    return os.environ | folders | {"HOME": str(home), "QT_QPA_PLATFORM": "offscreen", "LC_ALL": "C.UTF-8"}


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Editor:
    """Any other method is a command for the driver."""

    def __init__(self, folder, command, source, plugin):
        # Every test runs through an interpreter whose path would break code that it was pasted into.
        self.python = folder / """my "own" Python's é 世界 $HOME"""
        self.python.symlink_to(sys.prefix)
        self.python /= Path(sys.executable).relative_to(sys.prefix)
        self.install = partial(install, source, plugin, str(self.python))
        self.install()
        self.receipt, self.mailbox, self.log = plugin / RECEIPT, folder / "mailbox", folder / "editor.log"
        self.numbers = count()
        environment = scratch_environment(folder) | {"TILELOOM_TEST_MAILBOX": str(self.mailbox)}
        with self.log.open("w") as log:
            self.process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with suppress(psutil.NoSuchProcess):
            for process in [*self.process.children(), self.process]:
                process.kill()
        self.process.wait()

    def __getattr__(self, command):
        return partial(self.ask, command)

    def ask(self, *words):
        request = self.mailbox / f"{next(self.numbers)}.request"
        write_text(request, json.dumps(words))
        reply = request.with_suffix(".reply")
        wait_for(lambda: reply.exists() or self.has_broken(), words[0])
        assert reply.exists() and "SCRIPT ERROR" not in self.log.read_text(), self.log.read_text()
        answer = json.loads(reply.read_text())
        assert "error" not in answer, answer["error"]
        return answer.get("result")

    def has_broken(self):
        return self.process.poll() is not None or "SCRIPT ERROR" in self.log.read_text()

    def cells(self, layer="Floor"):
        """{(x, y): (tile, flips)}"""
        return {(x, y): (tile, flips) for x, y, tile, flips in self.ask("cells", layer)}

    def outcome(self):
        return wait_for(lambda: not (state := self.state())["busy"] and state, "the plugin")

    def draw(self, button="redraw"):
        self.press(button)
        outcome = self.outcome()
        assert not outcome["failed"], outcome["message"]
        return outcome["message"]

    def server(self):
        (server,) = (child for child in self.process.children() if not has_ended(child) and "serve" in child.cmdline())
        return server
