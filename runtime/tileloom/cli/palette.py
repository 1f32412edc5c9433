from pathlib import Path

import click

from tileloom.cli.console import say
from tileloom.cli.options import model_option
from tileloom.cli.planning import force_option, outputs_of
from tileloom.errors import RequestError, counted


@click.command("palette")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@model_option()
@click.option("--layer", help="Which layer of an editor's files.")
@click.option("-o", "--output", metavar="FILE", required=True, help="NAME.toml; or NAME.onnx, for the plugins.")
@force_option
def command(paths: tuple[str, ...], model: str, layer: str | None, output: str, force: bool) -> None:
    """Learn from maps how often a game uses each of its own tiles, and write that down for editing.

    With -o NAME.onnx, the model is copied there, and the palette goes beside it as NAME.palette.toml.
    """
    from tileloom.engine.manifest import find_model, part_path
    from tileloom.files import read_bytes, same_file, write_bytes
    from tileloom.formats.palettes.file import write_palette
    from tileloom.generate.generator import Generator, palette_path

    target, original = Path(output), find_model(model)
    if target.suffix.lower() not in (".toml", ".onnx"):
        raise RequestError(f"-o needs a name that ends in .toml or .onnx, not {output}")
    toml = target if target.suffix.lower() == ".toml" else palette_path(target)
    copies = {}
    if toml != target and not same_file(target, original):
        if part_path(original, "style").is_file():
            copies[part_path(target, "style")] = part_path(original, "style")
        copies[target] = original
    outputs = outputs_of(model, paths, force)
    for path in toml, *copies:
        outputs.add_new(path)

    tileset = Generator.load(model, "cpu").with_palette(paths, layer).tileset
    for copy, source in copies.items():
        write_bytes(copy, read_bytes(source))
    write_palette(toml, tileset)
    ids = sum(len(tile.editor.ids) for tile in tileset.tiles)
    say(f"wrote {toml}: {ids} of the game's tiles, and {counted(len(tileset.game.locks), 'lock')}")
