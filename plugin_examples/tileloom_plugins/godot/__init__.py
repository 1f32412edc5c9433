"""The Godot 4 add-on: where it goes, and its example project."""

from pathlib import Path

from tileloom.errors import FileError

ADDON = Path(__file__).with_name("addon")


def addon_folder(project: Path) -> Path:
    """Where the add-on goes in a project, given as its folder or its project.godot."""
    folder = project.parent if project.name == "project.godot" else project
    if not (folder / "project.godot").is_file():
        raise FileError(f"there is no project.godot in {folder.absolute()}; give the folder of a Godot 4 project")
    return folder / "addons" / "tileloom"
