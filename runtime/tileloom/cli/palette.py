from pathlib import Path

import click

from tileloom.cli.options import model_option
from tileloom.errors import RequestError


@click.command("palette")
@click.argument("paths", metavar="MAPS...", nargs=-1, required=True)
@model_option()
@click.option("--layer", help="Which layer of an editor's files.")
@click.option("-o", "--output", metavar="FILE", required=True, help="NAME.toml; or NAME.onnx, for the plugins.")
def command(paths: tuple[str, ...], model: str, layer: str | None, output: str) -> None:
    """Learn from maps how often a game uses each of its own tiles, and write that down for editing.

    With -o NAME.onnx, the model is copied there, and the palette goes beside it as NAME.palette.toml.
    """
    from tileloom.engine.manifest import find_model, part_path
    from tileloom.files import read_bytes, write_bytes
    from tileloom.formats.tiles_toml import write_palette
    from tileloom.levels.generator import LevelGenerator, palette_path

    target, original = Path(output), find_model(model)
    if target.suffix.lower() not in (".toml", ".onnx"):
        raise RequestError(f"-o needs a name that ends in .toml or .onnx, not {output}")
    toml = target if target.suffix.lower() == ".toml" else palette_path(target)
    copies = toml != target and not (target.exists() and target.samefile(original))
    for path in [toml, target] if copies else [toml]:
        if path.exists():
            raise RequestError(f"{path} exists, and may hold your work; delete it or choose another name")
    tileset = LevelGenerator.load(model, "cpu").with_palette(paths, layer).tileset
    if copies:
        for source, copy in (part_path(original, "style"), part_path(target, "style")), (original, target):
            if source.is_file():
                write_bytes(copy, read_bytes(source))
    write_palette(toml, tileset)
    ids = sum(len(tile.editor_ids) for tile in tileset.tiles)
    click.echo(f"wrote {toml}: {ids} of the game's tiles, and {len(tileset.locks)} lock(s)")
