import json
import sys
from pathlib import Path

import pytest

from tileloom.errors import FileError
from tileloom.formats import read_maps
from tileloom_plugins import godot, tiled
from tileloom_plugins.install import RECEIPT, files_in, install, write_files


def interpreter_in(plugin):
    return json.loads((plugin / RECEIPT).read_text(encoding="ascii"))["python"]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CONFIG_HOME moves Tiled's folder only on Linux")
def test_one_command_installs_the_tiled_extension_with_this_interpreter(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert "press F4" in cli("plugin", "install", "tiled").stdout
    plugin = tmp_path / "tiled/extensions/tileloom"
    assert files_in(tiled.EXTENSION).items() <= files_in(plugin).items()
    assert interpreter_in(plugin) == sys.executable


def test_the_godot_addon_goes_only_into_a_project_and_leaves_its_settings_alone(cli, tmp_path):
    refused = cli("plugin", "install", "godot")
    assert refused.returncode == 1 and refused.stderr.startswith("error: there is no project.godot in")
    assert not any(tmp_path.iterdir())
    (tmp_path / "project.godot").write_text("mine")
    assert cli("plugin", "install", "godot", "project.godot").returncode == 0
    assert files_in(godot.ADDON).items() <= files_in(tmp_path / "addons/tileloom").items()
    assert (tmp_path / "project.godot").read_text() == "mine"


def test_an_interpreter_path_is_kept_as_it_is_written(tmp_path):
    python = tmp_path / """a "b" c'd \\ é 世界"""
    with pytest.raises(FileError, match="there is no interpreter at"):
        install(tiled.EXTENSION, tmp_path / "plugin", str(python))
    assert not any(tmp_path.iterdir())
    python.symlink_to(sys.executable)
    install(tiled.EXTENSION, tmp_path / "plugin", str(python))
    assert interpreter_in(tmp_path / "plugin") == str(python)


def test_an_update_replaces_and_removes_only_what_was_installed(tmp_path):
    old, new, plugin = tmp_path / "old", tmp_path / "new", tmp_path / "plugin"
    write_files(old, {"main.js": b"1\n", "dropped.js": b"1"})
    write_files(new, {"main.js": b"2\n"})
    install(old, plugin)
    write_files(plugin, {"mine.js": b"mine", "main.js": b"1\r\n"})
    assert install(new, plugin) == []
    assert {path.name: path.read_bytes() for path in plugin.glob("*.js*")} == {"main.js": b"2\n", "mine.js": b"mine"}


@pytest.mark.parametrize("receipt", [None, b"{", b'{"files": ["main.mjs"]}'])
def test_a_changed_file_is_never_lost(tmp_path, receipt):
    install(tiled.EXTENSION, tmp_path)
    write_files(tmp_path, {"main.mjs": b"mine", "main.mjs.bak": b"older"} | ({RECEIPT: receipt} if receipt else {}))
    before = files_in(tmp_path)
    with pytest.raises(FileError, match=r"main\.mjs differs .* --force"):
        install(tiled.EXTENSION, tmp_path)
    assert files_in(tmp_path) == before

    assert [backup.read_bytes() for backup in install(tiled.EXTENSION, tmp_path, force=True)] == [b"mine"]
    assert files_in(tiled.EXTENSION).items() <= files_in(tmp_path).items()
    assert (tmp_path / "main.mjs.bak").read_bytes() == b"older"


def test_an_example_is_written_only_into_a_new_folder(cli, tmp_path, tower):
    assert str(Path("demo/floor.tmx")) in cli("plugin", "example", "tiled", "demo").stdout
    assert read_maps(tmp_path / "demo/floor.tmx", tower.tileset)[0].shape == (13, 13)
    before = files_in(tmp_path)
    refused = cli("plugin", "example", "godot", "demo")
    assert refused.returncode == 1 and "not an empty folder" in refused.stderr and files_in(tmp_path) == before
