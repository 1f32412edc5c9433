"""Random requests that a known map satisfies, and a check of the rules that shares no code with the product."""

import numpy as np
from scipy import ndimage

FLOOR, WALL, DOOR, RESOURCE, MONSTER, ENTRANCE = range(6)
NAMES = ["floor", "wall", "door", "resource", "monster", "entrance"]
FLIPS = {"none": [], "left-right": [1], "top-bottom": [0], "both": [0, 1, (0, 1)], "rotate": [(0, 1)]}


def pieces(grid):
    return ndimage.label(grid != WALL)[1]


def entrance_distance(grid):
    """The shortest walk between two entrances."""
    shortest = np.inf
    for start in np.argwhere(grid == ENTRANCE):
        reached = np.zeros(grid.shape, bool)
        reached[tuple(start)] = True
        steps = 0
        while ((grown := ndimage.binary_dilation(reached) & (grid != WALL)) != reached).any():
            reached, steps = grown, steps + 1
            if (grid[reached] == ENTRANCE).sum() > 1:
                shortest = min(shortest, steps)
                break
    return shortest


def border(grid):
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])


def known_map(rng, symmetry):
    """A connected map of random noise, so that nothing in it comes from the generator."""
    while True:
        height, width = rng.integers(5, 30 if rng.random() < 0.1 else 18, 2)
        walls = rng.uniform(0.1, 0.42)
        grid = rng.choice(6, (height, width), p=np.insert(rng.dirichlet([12, 2, 5, 4, 0.7]) * (1 - walls), WALL, walls))
        if rng.random() < 0.4:
            grid[[0, -1]] = grid[:, [0, -1]] = WALL
        index = np.arange(grid.size).reshape(grid.shape)
        grid = grid.flat[np.minimum.reduce([index, *(np.flip(index, axes) for axes in FLIPS[symmetry])])]
        labels = ndimage.label(grid != WALL)[0]
        grid[labels != np.bincount(labels.ravel(), minlength=2)[1:].argmax() + 1] = WALL
        symmetric = all((grid == np.flip(grid, axes)).all() for axes in FLIPS[symmetry])
        if symmetric and len(np.unique(grid)) == 6 and (grid != WALL).mean() > 0.25:
            return grid


def random_area(rng, shape):
    if rng.random() < 0.5:
        return rng.random(shape) < rng.uniform(0.05, 0.9)
    y, x = rng.integers(0, np.array(shape) - 1)
    area = np.zeros(shape, bool)
    area[y : y + rng.integers(2, shape[0] + 1), x : x + rng.integers(2, shape[1] + 1)] = True
    return area


def random_request(rng):
    symmetry = rng.choice(list(FLIPS), p=[0.48, 0.13, 0.13, 0.13, 0.13]).item()
    grid = known_map(rng, symmetry)
    request = {"width": grid.shape[1], "height": grid.shape[0], "counts": {}, "allow": [], "ban": []}
    if symmetry != "none":
        request["symmetry"] = symmetry
    if rng.random() < 0.5:
        request |= {"source": grid, "region": random_area(rng, grid.shape)}
    for tile in rng.permutation(6)[: rng.integers(7)]:
        count, slack = int((grid == tile).sum()), rng.integers(4, size=2).tolist()
        request["counts"][NAMES[tile]] = count if rng.random() < 0.6 else (max(0, count - slack[0]), count + slack[1])
    for _ in range(rng.integers(4)):
        names = rng.choice(NAMES, rng.integers(1, 5), replace=False).tolist()
        among, area = np.isin(np.array(NAMES)[grid], names), random_area(rng, grid.shape)
        if rng.random() < 0.3:
            request["allow"].append((["walkable"], area & (grid != WALL)))
        elif rng.random() < 0.5:
            request["allow"].append((names, area & among))
        else:
            request["ban"].append((names, area & ~among))
    if (border(grid) == WALL).all() and rng.random() < 0.5:
        request["conditions"] = {"outer-wall": "yes"}
    if rng.random() < 0.15 and (distance := entrance_distance(grid)) < np.inf:
        request["entrance_distance"] = int(rng.integers(1, distance + 1))
    return request


def broken_rules(grid, request):
    names = np.array(NAMES)[grid]
    holds = {
        "size": grid.shape == (request.get("height", 13), request.get("width", 13)),
        "connected": pieces(grid) == 1,
        "has an entrance": "entrance" in request.get("counts", {}) or (grid == ENTRANCE).any(),
        "symmetry": all((grid == np.flip(grid, axes)).all() for axes in FLIPS[request.get("symmetry", "none")]),
    }
    if "source" in request:
        region = request["region"]
        mirrored = [np.flip(region, axes) for axes in FLIPS[request.get("symmetry", "none")]]
        holds["kept cells"] = (grid == request["source"])[~np.any([region, *mirrored], axis=0)].all()
    for name, count in request.get("counts", {}).items():
        least, most = count if isinstance(count, tuple) else (count, count)
        holds[f"count of {name}"] = least <= (names == name).sum() <= most
    for index, (tiles, area) in enumerate(request.get("allow", [])):
        holds[f"allow {index}"] = (grid != WALL if tiles == ["walkable"] else np.isin(names, tiles))[area].all()
    for index, (tiles, area) in enumerate(request.get("ban", [])):
        holds[f"ban {index}"] = not np.isin(names, tiles)[area].any()
    if request.get("conditions", {}).get("outer-wall") == "yes":
        holds["outer wall"] = np.isin(border(grid), (WALL, ENTRANCE)).all()
    if "entrance_distance" in request:
        holds["entrance distance"] = entrance_distance(grid) >= request["entrance_distance"]
    return [rule for rule, held in holds.items() if not held]
