"""Odd consoles, devices and names give a result or one line, and never a traceback."""

import json
import os
import subprocess
import sys

import pytest

from tileloom import files
from tileloom.errors import FileError

needs_devices = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's devices")
TITLE = "\x1b]0;title\x07"


@needs_devices
@pytest.mark.parametrize("words", [[], ["info"], ["generate", "--steps", "2"]])
def test_a_full_standard_output_is_one_error(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "tileloom", *words], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr) == (1, "error: input or output failed: No space left on device\n")


@needs_devices
def test_a_pipe_is_read_and_an_endless_device_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    with pytest.raises(FileError, match="limit of 1 MB"):
        files.read_bytes("/dev/zero")
    reading, writing = os.pipe()
    os.write(writing, b"map")
    os.close(writing)
    assert files.read_bytes(f"/dev/fd/{reading}") == b"map"
    os.close(reading)


@pytest.mark.parametrize("words", ["generate --model", "generate --from", "generate --palette", "train -o run"])
def test_a_name_that_is_too_long_is_one_error(cli, words):
    done = cli(*words.split(), "x" * 300 + "#1.txt")
    assert done.returncode == 1 and done.stderr.startswith("error: ") and done.stderr.count("\n") == 1


def test_a_name_that_the_console_lacks_is_spelled_out(cli, tmp_path, tower):
    tower.generate(seed=0, steps=2)[0].save(tmp_path / "a.txt")
    done = cli("train", "a.txt", "-o", "塔", "--dry-run", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0 and "\\u5854" in done.stdout


def test_control_characters_in_names_are_spelled_out(cli, tmp_path, tower):
    tower.generate(seed=0, steps=2)[0].save(path := tmp_path / "a.tmj")
    data = json.loads(path.read_text())
    data["layers"][0]["name"] = TITLE
    path.write_text(json.dumps(data))
    error = cli("generate", "--from", "a.tmj", "--layer", "other", "--vary", 0.3).stderr
    report = cli("train", "a.tmj", "-o", "run", "--dry-run").stdout
    for printed in error, report:
        assert "\\x1b]0;title\\x07" in printed and "\x1b" not in printed
