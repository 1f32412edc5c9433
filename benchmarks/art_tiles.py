"""Broken edges, copying and tile shares, for a model that was trained on one Tiled map with a terrain set.

Usage: python benchmarks/art_tiles.py MAP.tmx MODEL.onnx [MAPS] [PICTURE.png]

Edges are judged from the tileset's XML by code of their own. A seam with a tile that has no terrain must be in the map.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tileloom import Generator, TileloomError, TileSet
from tileloom.formats import read_source, write_maps
from tileloom.maps import Array, Grid

SIZE, REGION, PATCH = 40, 12, 6


def terrains(path: Path, tileset: TileSet) -> list[Array | None]:
    """Each tile's terrain as a 3x3 picture."""
    (element,) = ElementTree.parse(path).findall("tileset")
    source = ElementTree.parse(path.parent / element.attrib["source"]) if "source" in element.attrib else element
    wang = {int(tile.attrib["tileid"]): tile.attrib["wangid"].split(",") for tile in source.iter("wangtile")}
    pictures: list[Array | None] = []
    for tile in tileset.tiles:
        picture = np.array([*wang.get(tile.editor.ids[0], "0" * 8), "0"])[[[7, 0, 1], [6, 8, 2], [5, 4, 3]]]
        for letter, flip in ("d", np.transpose), ("h", np.fliplr), ("v", np.flipud):
            picture = flip(picture) if letter in tile.editor.flips else picture
        pictures.append(picture if tile.editor.ids[0] in wang else None)
    return pictures


def edge_judge(pictures: list[Array | None], original: Grid) -> Callable[[Grid], int]:
    def seams(grid: Grid) -> list[tuple[bool, int, int]]:
        rows = [(down, row) for down in (False, True) for row in (grid.T if down else grid).tolist()]
        return [(down, row[x], row[x + 1]) for down, row in rows for x in range(len(row) - 1)]

    def fits(down: bool, first: int, second: int) -> bool:
        a, b = pictures[first], pictures[second]
        if a is None or b is None:
            return (down, first, second) in seen
        return bool((a[2] == b[0] if down else a[:, 2] == b[:, 0]).all())

    seen = set(seams(original))
    return lambda grid: sum(not fits(*seam) for seam in seams(grid))


def copied_share(grid: Grid, original: Grid, ground: int) -> float:
    """The most of the map's cells, other than plain ground, that the original has too, at any shift."""
    height, width = grid.shape
    shifts = sliding_window_view(np.pad(original, ((height,), (width,)), constant_values=-1), grid.shape)
    things = np.where(grid == ground, -2, grid)
    return max(int((row == things).sum((1, 2)).max()) for row in shifts) / max(1, int((grid != ground).sum()))


def patches(grid: Grid, ground: int) -> list[bytes]:
    """Those that are at least a quarter something other than plain ground."""
    views = sliding_window_view(grid.astype(np.int16), (PATCH, PATCH)).reshape(-1, PATCH**2)
    return [view.tobytes() for view in views if (view != ground).mean() >= 0.25]


def distance(a: Array, b: Array) -> float:
    """Total variation between the shares of tiles."""
    shares = [np.bincount(cells.ravel(), minlength=1024) / cells.size for cells in (a, b)]
    return float(np.abs(shares[0] - shares[1]).sum() / 2)


def main(path: str, model: str, count: str = "100", picture: str = "") -> None:
    generator, n, rng = Generator.load(model, "cpu", threads=1), int(count), np.random.default_rng(0)
    source = read_source(path, generator.tileset)
    original, locked = source.tiles, source.locked
    assert locked is not None
    broken = edge_judge(terrains(Path(path), generator.tileset), original)
    ground = int(np.bincount(original.ravel()).argmax())
    known = set(patches(original, ground))
    print(f"original: {broken(original)} broken edges; the commonest tile has {np.mean(original == ground):.1%}")

    def draw(seed: int, **options: object) -> Grid | None:
        try:
            return generator.generate(1, seed, **options)[0].tiles
        except TileloomError as error:
            print(f"  seed {seed}: {error}")
            return None

    began = time.process_time()
    new = [grid for seed in range(n) if (grid := draw(seed, width=SIZE, height=SIZE)) is not None]
    print(f"new: {len(new)} of {n} drawn, in {(time.process_time() - began) / n:.2f} s of CPU each")
    copied = [copied_share(grid, original, ground) for grid in new]
    repeated = np.mean([patch in known for grid in new for patch in patches(grid, ground)])
    print(f"  {sum(map(broken, new))} broken edges; {len({grid.tobytes() for grid in new})} different maps")
    print(f"  copied share: mean {np.mean(copied):.1%}, most {max(copied):.1%}; patches in the original {repeated:.1%}")
    print(f"  share distance {distance(np.stack(new), original):.3f}; commonest {np.mean(np.equal(new, ground)):.1%}")
    print(f"  of single maps: mean {np.mean([distance(grid, original) for grid in new]):.3f}")

    redraws, before, after, moved, began = [], [], [], 0, time.process_time()
    for seed in range(n):
        y, x = rng.integers(np.subtract(original.shape, REGION - 1)).tolist()
        if (grid := draw(seed, source=path, region=(x, y, REGION, REGION))) is not None:
            free = np.zeros(original.shape, bool)
            free[y : y + REGION, x : x + REGION] = True
            free &= ~locked
            redraws.append(grid)
            before.append(original[free])
            after.append(grid[free])
            moved += int((grid != original)[~free].sum())
    changed = [np.mean(a != b) for a, b in zip(after, before, strict=True) if a.size]
    print(f"redraws: {len(redraws)} of {n} drawn, in {(time.process_time() - began) / n:.2f} s of CPU each")
    print(f"  {sum(map(broken, redraws))} broken edges; {moved} kept cells changed")
    print(f"  {changed.count(0)} of the {len(changed)} with free cells came back the same")
    print(f"  {np.mean(changed):.1%} of free cells changed")
    print(f"  share distance in the regions {distance(np.concatenate(after), np.concatenate(before)):.3f}")
    if picture:
        write_maps(picture, [original, *redraws[:2], *new[:6]], generator.tileset)


if __name__ == "__main__":
    main(*sys.argv[1:])
