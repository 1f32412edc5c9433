"""Keeping a map's ways open through a redraw."""

from collections import deque

import numpy as np

from tileloom.maps import Array
from tileloom.maps.connectivity import components, sides

LEAST_AREA = 12  # cells; a smaller open piece with no object in it is a gap behind the trees


def passages(solid: Array, fixed: Array, free: Array) -> Array:
    """Open `free` cells that join all that the free cells join now: the areas round them, doors, signs and so on."""
    is_open = ~solid
    pieces = components(is_open & ~free)
    at_object = (fixed | sides(fixed & solid, False).any(0)) & is_open  # a sign is read from beside it
    matters = np.bincount(pieces[pieces >= 0], minlength=solid.size) >= LEAST_AREA
    matters[pieces[at_object & ~free]] = True

    # Each free cell names the areas that it touches. One that is at a solid object stands for that object.
    touched: dict[int, set[int]] = {}
    beside = np.where(matters[sides(pieces, -1)], sides(pieces, -1), -1)
    objects = sides(np.where(fixed & solid, components(fixed & solid), -1), -1)
    for y, x in np.argwhere(free & is_open).tolist():
        touched[y * solid.shape[1] + x] = {*beside[:, y, x].tolist(), *objects[:, y, x].tolist()} - {-1}

    ways, width = np.zeros(solid.size, bool), solid.shape[1]
    seen: set[int] = set()
    for start in touched:
        if not touched[start] or start in seen:
            continue
        came_from, reached, queue = {start: start}, set(touched[start]), deque([start])
        ways[start] = len(reached) > 1
        while queue:
            cell = queue.popleft()
            if touched[cell] - reached:
                reached |= touched[cell]
                ways[start], back = True, cell
                while not ways[back]:
                    ways[back], back = True, came_from[back]
            for near in (cell - width, cell + width, cell - 1, cell + 1):
                is_beside = near // width == cell // width or near % width == cell % width
                if is_beside and near in touched and near not in came_from:
                    came_from[near] = cell
                    queue.append(near)
        seen |= came_from.keys()
    return ways.reshape(solid.shape)
