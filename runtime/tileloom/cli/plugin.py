from importlib import import_module
from pathlib import Path

import click

from tileloom.cli.console import say

editor_argument = click.argument("editor", type=click.Choice(["tiled", "godot"]))


@click.group("plugin")
def command() -> None:
    """Install the Tiled extension or the Godot add-on, or copy out an example project."""


@command.command("install")
@editor_argument
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--python", metavar="PATH", help="The interpreter that the editor runs.  [default: this one]")
@click.option("--force", is_flag=True, help="Replace plugin files that you changed, and keep yours as .bak files.")
def install_plugin(editor: str, folder: Path | None, python: str | None, force: bool) -> None:
    """Install or update an editor's plugin.

    For Tiled, FOLDER is an extensions folder, by default your own. For Godot it is the project, by default this folder.
    """
    from tileloom_plugins import godot, tiled
    from tileloom_plugins.install import install

    if editor == "tiled":
        source, target = tiled.EXTENSION, (folder or tiled.extensions_folder()) / "tileloom"
        next_step = "start Tiled, open a map, select some cells and press F4"
    else:
        source, target = godot.ADDON, godot.addon_folder(folder or Path())
        next_step = "turn on Tileloom in Project > Project Settings > Plugins"
    for backup in install(source, target, python, force):
        say(f"kept your changed file as {backup}")
    say(f"installed {target}; {next_step}")


@command.command("example")
@editor_argument
@click.argument("folder", type=click.Path(path_type=Path))
def copy_example(editor: str, folder: Path) -> None:
    """Write an editor's example project into a new FOLDER."""
    start = import_module(f"tileloom_plugins.{editor}.example").write_example(folder)
    first = "run `tileloom plugin install tiled` once, then " if editor == "tiled" else ""
    say(f"wrote {folder}; {first}open {start} in {editor.title()}")
