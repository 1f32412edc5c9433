"""What a set of maps says about its game with no network: their usual size, and the rules that they all keep."""

from collections import Counter
from collections.abc import Sequence

from tileloom.generate.profile import MAPS_FOR_COUNT_RULES, Profile
from tileloom.maps import MAX_SIDE, MIN_SIDE, Grid
from tileloom.maps.measures import measure
from tileloom.maps.room_grid import find_room_grid
from tileloom.maps.tileset import TileSet

CONNECTED_SHARE = 0.8
MORE_GROUND_THAN_SKY = 0.4  # as shares of the bottom row and the top one that are solid


def usual_profile(grids: Sequence[Grid], tileset: TileSet) -> Profile:
    """Stacks get no default rules: that every map has some grass is no rule, and few hold no sealed gap."""
    height, width = Counter(grid.shape for grid in grids).most_common(1)[0][0]
    width, height = min(max(width, MIN_SIDE), MAX_SIDE), min(max(height, MIN_SIDE), MAX_SIDE)
    if tileset.stacks:
        return Profile(tileset, width, height, side_view=is_side_view(grids, tileset))
    measures = measure(grids, tileset)
    counts: dict[str, tuple[int, int | None]] = {}
    if len(grids) >= MAPS_FOR_COUNT_RULES:
        for name, least, most in zip(tileset.names, measures.counts.min(0), measures.counts.max(0), strict=True):
            if least:
                counts[name] = (int(least), int(most)) if least == most else (1, None)
    room_grid = find_room_grid(grids, tileset)
    if room_grid:  # a map of one room has no space for the void
        counts = {name: count for name, count in counts.items() if not room_grid.is_void[tileset.id(name)]}
    connected = bool((measures.pieces == 1).mean() >= CONNECTED_SHARE and not tileset.walkable.all())
    return Profile(
        tileset,
        width,
        height,
        room_grid=room_grid,
        side_view=is_side_view(grids, tileset),
        connected=connected,
        counts=counts,
    )


def is_side_view(grids: Sequence[Grid], tileset: TileSet) -> bool:
    """Such maps have ground at the bottom, and air at the top."""
    is_solid = tileset.having("wall")
    differences = [is_solid[grid[-1]].mean() - is_solid[grid[0]].mean() for grid in grids]
    return bool(sum(differences) >= MORE_GROUND_THAN_SKY * len(grids))
