"""Adding a chain of floors to a mota-js project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tileloom.errors import RequestError
from tileloom.files import PathLike
from tileloom.formats.mota.project import NewFloor, Project
from tileloom.generate.generator import Generator
from tileloom.generate.request import Request
from tileloom.generate.result import Map
from tileloom.options import check_number

MAX_FLOORS = 1000


class Added(NamedTuple):
    floors: dict[str, Map]  # by floor id, from the bottom up
    after: str
    notes: list[str]


def add_floors(
    generator: Generator,
    folder: PathLike,
    n: int = 1,
    seed: int | None = None,
    *,
    palette: Sequence[PathLike] = (),
    after: str | None = None,
    prefix: str = "MT",
    title: str | None = None,
    dry_run: bool = False,
    on_drawn: Callable[[list[Map]], None] | None = None,
    **options: Any,
) -> Added:
    """Draw `n` chained floors and list them after the floor `after`. Nothing is written unless all can be.

    `palette` is a tiles.toml, or floors by id or by path. Without it, the generator's own is used, or else one is
    learned from the whole project. `on_drawn` sees the floors before they are written, and raising from it cancels.
    The other options are those of `Generator.generate`.
    """
    check_number("n", n, 1, MAX_FLOORS)
    project = Project(folder, after)
    ids = project.free_ids(prefix, n)
    if not dry_run:
        project.check_writable(ids)
    if palette or not generator.tileset.has_palette:
        chosen = palette or project.floor_ids
        paths = [project.floor_path(str(name)) if name in project.floor_ids else name for name in chosen]
        generator = generator.with_palette(paths)
    if not generator.tileset.has_palette:
        raise RequestError("the palette has no tile numbers; give each of its tiles editor_ids")

    request = Request.of(n, seed, **options | {"chain": True})
    if request.source is None and project.below.maps:
        height, width = project.below.maps[0].values.shape
        request = replace(request, width=request.width or width, height=request.height or height)
    if request.arrival is None and project.way_up:
        height, width = generator.resolve(request).region.shape
        x, y = project.way_up
        request = replace(request, arrival=(x, y) if x < width and y < height else None)
    maps = list(generator.draw(generator.resolve(request)))
    if on_drawn:
        on_drawn(maps)
    if not dry_run:
        ids = project.add([_new_floor(level) for level in maps], prefix, title)

    notes = project.loose_ends(ids)
    if not generator.tileset.game.locks:
        notes.append("the palette states no locks, so no keys were placed")
    return Added(dict(zip(ids, maps, strict=True)), project.after, notes)


def _new_floor(level: Map) -> NewFloor:
    assert level.editor_ids is not None and level.arrival and level.exit  # it is of a chain, and has a palette
    return NewFloor(level.editor_ids, level.arrival, level.exit)
