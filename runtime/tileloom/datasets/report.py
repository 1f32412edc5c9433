"""What a user should know about a data set before spending time on training."""

from collections import Counter

import numpy as np

from tileloom.datasets.loading import DataSet
from tileloom.maps.tileset import TileSet

ENOUGH_MAPS = 8  # to hold some out
ENOUGH_CELLS = 20_000
RARE_USES = 5
MOST_LISTED = 12


def describe(data: DataSet) -> list[str]:
    tileset, sizes = data.tileset, Counter(f"{grid.shape[1]}x{grid.shape[0]}" for grid in data.grids)
    uses = np.bincount(np.concatenate([grid.ravel() for grid in data.grids]), minlength=len(tileset))
    shares = [f"{tileset.names[tile]} {uses[tile] / uses.sum():.1%}" for tile in np.argsort(-uses, kind="stable")]
    files = "1 file" if data.files == 1 else f"{data.files:,} files"
    lines = [
        f"maps     {len(data.grids):,} from {files}, {uses.sum():,} cells",
        f"sizes    {_listed([f'{size} ({maps:,})' for size, maps in sizes.most_common()])}",
        *([f"layer    {_listed(sorted(data.layers))}"] if data.layers else []),
        f"tiles    {len(tileset)}: {_listed(shares)}",
        f"flips    {', '.join(tileset.flips) or 'none'}",
        *([f"touching {_allowed_pairs(tileset)}"] if tileset.neighbours else []),
        *(f"skipped  {reason}" for reason in data.skipped[:MOST_LISTED]),
    ]
    if len(data.skipped) > MOST_LISTED:
        lines.append(f"skipped  {len(data.skipped) - MOST_LISTED:,} more")
    rare = [name for name, cells in zip(tileset.names, uses, strict=True) if cells < RARE_USES]
    return lines + [f"warning: {warning}" for warning in _warnings(data, int(uses.sum()), rare)]


def _warnings(data: DataSet, cells: int, rare: list[str]) -> list[str]:
    warnings = []
    if cells < ENOUGH_CELLS:
        flips = "" if data.tileset.neighbours_from else " allow flips in tiles.toml,"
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
        warnings.append(f"a blank line seems to cut a map in two at {_listed(data.cut)}")
    if rare:
        warnings.append(f"used in fewer than {RARE_USES} cells, too few to learn: {_listed(rare)}")
    if data.inferred and len(data.kinds) > 1:
        warnings.append("the files are of different kinds, whose tiles may not mean the same; check tiles.toml")
    if len(data.layers) > 1:
        warnings.append("the first layer has different names in different files; choose one with --layer")
    return warnings


def _allowed_pairs(tileset: TileSet) -> str:
    allowed = sum(map(len, (tileset.neighbours or {}).values()))
    return f"{allowed:,} of {2 * len(tileset) ** 2:,} pairs of tiles are allowed"


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - MOST_LISTED} more" if len(items) > MOST_LISTED else ""
    return ", ".join(items[:MOST_LISTED]) + more
