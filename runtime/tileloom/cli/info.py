from typing import TYPE_CHECKING

import click

from tileloom import __version__
from tileloom.cli.console import say
from tileloom.cli.options import device_option

if TYPE_CHECKING:
    from tileloom.generate.profile import Profile
    from tileloom.maps.tileset import TileSet


@click.command("info")
@click.argument("model", default="tower")
@device_option
def command(model: str, device: str) -> None:
    """Show a model's tiles and conditions, and the device that really runs it."""
    from tileloom.engine.devices import onnxruntime, wheel_clash
    from tileloom.engine.manifest import bundled_names, reading
    from tileloom.engine.model import Model
    from tileloom.generate.profile import KIND, Profile
    from tileloom.maps.tileset import TileSet

    if clash := wheel_clash():
        say(f"warning: {clash}", err=True)
    opened = Model(model, device=device, threads=1)
    manifest = opened.manifest
    _row("model", f"{opened.path} ({manifest['kind']}, format {manifest['format']})")
    _row("device", f"{opened.device} ({opened.provider})")
    _row("versions", f"tileloom {__version__}, onnxruntime {onnxruntime.__version__}")
    _row("bundled", ", ".join(bundled_names()))
    with reading(opened.path):
        if manifest.get("tileset"):
            _show_tiles(TileSet.from_dict(manifest["tileset"]))
        if manifest["kind"] == KIND:
            _show_generator(Profile.from_manifest(manifest))
        else:
            _row("actions", ", ".join(manifest["actions"]))


def _show_tiles(tileset: "TileSet") -> None:
    for index, tile in enumerate(tileset.tiles):
        _row("" if index else "tiles", f"{index:<3} {tile.glyph}  {tile.name} ({tile.role})")


def _show_generator(profile: "Profile") -> None:
    area = profile.width * profile.height
    _row("size", f"{profile.width}x{profile.height} by default; {profile.sampling.steps} steps")
    for index, condition in enumerate(profile.conditions):
        levels = list(condition.levels)
        if condition.is_density or condition.name in ("rooms", "branches"):
            ranges = (condition.count_range(label, area) for label in range(len(levels)))
            levels = [f"{name} ({a}..{b if b < area else ''})" for name, (a, b) in zip(levels, ranges, strict=True)]
        _row("" if index else "conditions", f"{condition.name}: {', '.join(levels)}")
    rules = ["connected"] * profile.connected + ["allowed neighbours"] * bool(profile.tileset.neighbours)
    rules += [f"{name}={least}{'..' * (most is None)}" for name, (least, most) in profile.counts.items()]
    _row("rules on", ", ".join(rules) or "none")


def _row(heading: str, text: str) -> None:
    say(f"{heading:<12}{text}")
