"""The real Godot editor on a project, with the add-on freshly installed."""

import re
import shutil

from plugins.editors import DRIVERS, Editor, launcher
from tileloom.files import write_text
from tileloom.formats.godot.documents import read_document
from tileloom.formats.godot.project import Project
from tileloom.formats.godot.scenes import Scene
from tileloom.formats.godot.tile_layers import tile_layers
from tileloom_plugins import godot

ENABLED = '\n[editor_plugins]\nenabled=PackedStringArray("res://addons/tileloom/plugin.cfg", "res://addons/driver/plugin.cfg")\n'
STAND_INS = {".gd": "extends Node\n", ".tscn": '[gd_scene format=3]\n\n[node name="StandIn" type="Node2D"]\n'}
SCENE, PROJECT, TOWER = "Learn from this scene", "Learn from all scenes", "The bundled model tower"


class Godot(Editor):
    def __init__(self, folder, project, arguments=("--headless",)):
        self.project = project
        with (project / "project.godot").open("a") as settings:
            settings.write(ENABLED)
        config = (godot.ADDON / "plugin.cfg").read_text()
        write_text(project / "addons/driver/plugin.cfg", config.replace("Tileloom", "Driver"))
        shutil.copy(DRIVERS / "godot.gd", project / "addons/driver/plugin.gd")
        command = [launcher("TILELOOM_GODOT"), *arguments, "--editor", "--path", project]
        super().__init__(folder, command, godot.ADDON, godot.addon_folder(project))

    def layers(self):
        """{node's path: {(x, y): (source, column, row, alternative)}}"""
        return {path: {(x, y): tuple(tile) for x, y, *tile in cells} for path, cells in self.ask("layers").items()}

    def refusal(self, button="key"):
        """The message that a button leads to, which must leave the scene alone."""
        before = self.layers()
        self.press(button)
        outcome = self.outcome()
        assert outcome["failed"] and self.layers() == before, outcome["message"]
        return outcome["message"]


def copy_of(real_project, folder):
    """The real data has no scripts, and no scenes of props. Empty ones stand in, so that Godot keeps their nodes."""
    project = shutil.copytree(real_project, folder / "project", copy_function=shutil.copyfile)
    for path in [project, *project.rglob("*/")]:
        path.chmod(0o755)
    for scene in list(project.rglob("*.tscn")):
        for name in re.findall(r'path="res://([^"]+)"', scene.read_text()):
            file = project / name
            if file.suffix in STAND_INS and not file.exists():
                write_text(file, STAND_INS[file.suffix])
    return project


def saved_layers(scene, project):
    """The packed cells of each layer in a scene's file, in their order."""
    layers = tile_layers(Scene(read_document(scene), Project(project)))
    return {layer.path: layer.records.tobytes() for layer in layers}


def differences(before, after):
    """The cells at which any layer differs."""
    pairs = [(before.get(path, {}), after[path]) for path in after]
    return {cell for old, new in pairs for cell in old.keys() | new.keys() if old.get(cell) != new.get(cell)}


def cells_of(left, top, width, height):
    return {(x, y) for x in range(left, left + width) for y in range(top, top + height)}
