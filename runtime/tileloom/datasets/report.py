"""What a user should know about a data set before spending time on training."""

from collections import Counter

import numpy as np

from tileloom.datasets.loading import DataSet
from tileloom.errors import MOST_LISTED, counted, listed
from tileloom.maps import Array
from tileloom.maps.described_roles import described_movement, described_roles
from tileloom.maps.stacks import Stacks
from tileloom.maps.tileset import TileSet

ENOUGH_MAPS = 8  # to hold some out
ENOUGH_CELLS = 20_000
RARE_USES = 5


def describe(data: DataSet) -> list[str]:
    """The summary, and what may go wrong in training."""
    if data.tileset.stacks:
        warnings = _stack_warnings(data)
    else:
        uses = _uses(data)
        rare = [name for name, cells in zip(data.tileset.names, uses, strict=True) if cells < RARE_USES]
        warnings = _warnings(data, int(uses.sum()), rare)
    return summary(data) + [f"warning: {warning}" for warning in warnings]


def summary(data: DataSet) -> list[str]:
    tileset, sizes = data.tileset, Counter(f"{grid.shape[1]}x{grid.shape[0]}" for grid in data.grids)
    uses = _uses(data)
    lines = [
        f"maps     {len(data.grids):,} from {counted(data.files, 'file')}, {uses.sum():,} cells",
        f"sizes    {listed([f'{size} ({maps:,})' for size, maps in sizes.most_common()])}",
        *(_stack_lines(data, tileset.stacks, uses) if tileset.stacks else _tile_lines(data, uses)),
        *(f"role     {line}" for line in described_roles(tileset)),
        *([f"movement {described_movement(tileset.game.movement)}"] if tileset.game.movement else []),
        *(f"skipped  {reason}" for reason in data.skipped[:MOST_LISTED]),
    ]
    if len(data.skipped) > MOST_LISTED:
        lines.append(f"skipped  {len(data.skipped) - MOST_LISTED:,} more")
    return lines


def _uses(data: DataSet) -> Array:
    return np.bincount(np.concatenate([grid.ravel() for grid in data.grids]), minlength=len(data.tileset))


def _tile_lines(data: DataSet, uses: Array) -> list[str]:
    tileset = data.tileset
    shares = [f"{tileset.names[tile]} {uses[tile] / uses.sum():.1%}" for tile in np.argsort(-uses, kind="stable")]
    return [
        *([f"layer    {listed(sorted(data.layers))}"] if data.layers else []),
        f"tiles    {len(tileset)}: {listed(shares)}",
        f"flips    {', '.join(tileset.flips) or 'none'}",
        *([f"touching {_allowed_pairs(tileset)}"] if tileset.neighbours else []),
    ]


def _stack_lines(data: DataSet, stacks: Stacks, uses: Array) -> list[str]:
    spelled = {name.casefold(): name for name in sorted(data.layers, reverse=True)}
    layers = [spelled[name] for name in stacks.project.layer_order if name in spelled]
    if len(layers) > MOST_LISTED:
        in_stacks = Counter(placed.layer.casefold() for stack in stacks.stacks for placed in stack)
        layers.sort(key=lambda name: -in_stacks[name.casefold()])
    above = {placed.layer.casefold() for stack in stacks.stacks for placed in stack if placed.above}
    over_player = [name for name in layers if name.casefold() in above]
    origins = [f"{origin or 'nothing'} (in {counted(maps, 'map')})" for origin, maps in data.collision.most_common()]
    walls = data.tileset.having("wall")
    return [
        f"layers   {listed(layers)}",
        f"above    {listed(over_player) or 'no layer is drawn over the player'}",
        f"stacks   {len(stacks.stacks):,}, of {len(stacks.parts):,} tiles; {(uses == 1).sum():,} occur only once",
        f"solid    {walls.sum():,} stacks, in {uses[walls].sum() / uses.sum():.0%} of the cells",
        f"         collision is from: {listed(origins)}",
    ]


def _stack_warnings(data: DataSet) -> list[str]:
    """Rare stacks are no fault here: most of a real game's are rare."""
    warnings = []
    if not data.tileset.having("wall").any():
        warnings.append("no stack is solid, so every cell counts as walkable; give the maps a layer named Collision")
    return warnings


def _warnings(data: DataSet, cells: int, rare: list[str]) -> list[str]:
    warnings = []
    if cells < ENOUGH_CELLS:
        is_art = data.tileset.neighbours_from == "terrain" or data.tileset.has_art
        flips = "" if data.tileset.neighbours_from and is_art else " allow flips in tiles.toml,"
        warnings.append(
            f"{cells:,} cells is little data (under {ENOUGH_CELLS:,}), so new maps may repeat parts of these; "
            f"add maps,{flips} or start from a checkpoint with --init"
        )
    if len(data.grids) < ENOUGH_MAPS:
        warnings.append(f"with fewer than {ENOUGH_MAPS} maps none is held out, so overfitting cannot be detected")
    if data.broken_seams:
        warnings.append(
            f"{data.broken_seams:,} seams in the maps break their terrain sets, and will never be drawn; "
            'to allow them, set neighbours_from = "pairs" in tiles.toml'
        )
    if data.cut:
        warnings.append(f"a blank line seems to cut a map in two at {listed(data.cut)}")
    if rare:
        warnings.append(f"used in fewer than {RARE_USES} cells, too few to learn: {listed(rare)}")
    if data.inferred and len(data.kinds) > 1:
        warnings.append("the files are of different kinds, whose tiles may not mean the same; check tiles.toml")
    if len(data.layers) > 1:
        warnings.append("the first layer has different names in different files; choose one with --layer")
    return warnings


def _allowed_pairs(tileset: TileSet) -> str:
    allowed = sum(map(len, (tileset.neighbours or {}).values()))
    return f"{allowed:,} of {2 * len(tileset) ** 2:,} pairs of tiles are allowed"
