from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from tileloom import __version__
from tileloom.cli.console import say
from tileloom.cli.options import device_option
from tileloom.errors import listed
from tileloom.options import spell_count

if TYPE_CHECKING:
    from tileloom.generate.profile import Profile
    from tileloom.maps.stacks import Stacks
    from tileloom.maps.tileset import TileSet


@click.command("info")
@click.argument("model", default="tower")
@device_option
def command(model: str, device: str) -> None:
    """Show a model's tiles and conditions, and the device that really runs it."""
    from tileloom.engine.gpus import onnxruntime, wheel_clash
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
        if manifest["kind"] == KIND:
            profile = Profile.from_manifest(manifest)
            _show_tiles(profile.tileset)
            _show_generator(profile)
        else:
            if manifest.get("tileset"):
                _show_tiles(TileSet.from_dict(manifest["tileset"]))
            _row("actions", ", ".join(manifest["actions"]))


def _show_tiles(tileset: "TileSet") -> None:
    if tileset.stacks:
        _show_stacks(tileset, tileset.stacks)
        return
    for index, tile in enumerate(tileset.tiles):
        _row("" if index else "tiles", f"{index:<3} {tile.glyph}  {tile.name} ({tile.role})")


def _show_stacks(tileset: "TileSet", stacks: "Stacks") -> None:
    from tileloom.maps.described_roles import described_roles
    from tileloom.maps.stored_stacks import EDITORS

    project, (width, height) = stacks.project, stacks.project.cell_size
    placed = [one for stack in stacks.stacks for one in stack]
    spelled = {one.layer.casefold(): one.layer for one in reversed(placed)}
    above = {one.layer.casefold() for one in placed if one.above}
    layers = [spelled[name] + (" (above)" if name in above else "") for name in project.layer_order if name in spelled]
    solid = tileset.having("wall").sum()
    _row("editor", f"{EDITORS[project.editor]}, with cells of {width}x{height} pixels")
    _row("layers", listed(layers))
    _row("stacks", f"{len(tileset):,}, of {len(stacks.parts):,} tiles; {solid:,} are solid")
    for line in described_roles(tileset):
        _row("role", line)

    names = [stacks.parts[one.part].names for one in placed if stacks.parts[one.part].names]
    _row("tilesets", listed(_commonest_first(first.rpartition(":")[0] for first, *_ in names)))
    example = f", as in {_commonest_first(first for first, *_ in names)[0]}" if names else ""
    _row("names", f"a tile is TILESET:NUMBER{example}; its name stands for every stack that has it")
    if others := _commonest_first(name for _, *rest in names for name in rest):
        _row("", f"and by class or terrain: {listed(others)}")


def _commonest_first(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common()]


def _show_generator(profile: "Profile") -> None:
    from tileloom.maps.described_roles import described_movement

    area = profile.width * profile.height
    _row("size", f"{profile.width}x{profile.height} by default; {profile.sampling.steps} steps")
    if profile.examples:
        _row("examples", f"{len(profile.examples):,} training maps")
    for index, condition in enumerate(profile.conditions):
        levels = list(condition.levels)
        if condition.is_density or condition.name in ("rooms", "branches"):
            ranges = (condition.count_range(label, area) for label in range(len(levels)))
            levels = [f"{name} ({_span(*span, area)})" for name, span in zip(levels, ranges, strict=True)]
        _row("" if index else "conditions", f"{condition.name}: {', '.join(levels)}")
    game = profile.tileset.game
    if game.movement:
        _row("movement", described_movement(game.movement))
    rules = ["connected"] if profile.connected else []
    if game.puzzle:
        rules.append(f"solvable ({game.puzzle})")
    if profile.tileset.neighbours or profile.examples:
        rules.append("allowed neighbours")
    rules += [spell_count(name, least, most) for name, (least, most) in profile.counts.items()]
    _row("rules on", ", ".join(rules) or "none")


def _span(least: int, most: int, area: int) -> str:
    if most >= area:
        return f"{least} or more"
    return str(least) if least == most else f"{least} to {most}"


def _row(heading: str, text: str) -> None:
    say(f"{heading:<12}{text}")
