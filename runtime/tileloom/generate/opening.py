"""The canvas that a drawing starts from. Rules that plainly clash are refused here, before the network runs."""

import numpy as np

from tileloom.generate.canvas import CONNECTED, Canvas
from tileloom.generate.rules import Rules, clash
from tileloom.generate.walls import Walls
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.connectivity import components, count_pieces

DWARFS = 4  # an undrawn piece this many times the size of any open one is the map, and those are sealed off from it


def opening(rules: Rules) -> tuple[Canvas, tuple[str, ...]]:
    """The canvas, and notes on what it cannot put right."""
    canvas = Canvas(rules)
    _check_counts(canvas)
    if rules.entrance_distance:
        _check_entrances(canvas)
    if rules.neighbours:
        limits = (limit for cell in canvas.cells.ravel().tolist() for limit in canvas.beside(cell))
        _narrow(canvas, [(cell, allowed) for cell, allowed in limits if canvas.choices[cell] & ~allowed])
    notes = _join(canvas) if rules.connected else ()
    return canvas, notes


def _check_counts(canvas: Canvas) -> None:
    rules = canvas.rules
    size = "the {1}x{0} size".format(*rules.kept.shape)
    names, excess = canvas.tally.overflow()
    if excess:
        raise clash(*names, *(rules.narrowed_by or [size]), because=f"the counts miss by {excess} cell(s)")
    if canvas.mirrors and (names := canvas.unfit_counts()):
        because = f"tiles come {len(canvas.mirrors) + 1} at a time, and too few cells are their own mirror image"
        raise clash(*names, f"symmetry={rules.symmetry}", *(rules.narrowed_by or [size]), because=because)


def _check_entrances(canvas: Canvas) -> None:
    rules, name = canvas.rules, canvas.distance_rule
    owed = [bound for tile, bound in rules.bounds.items() if canvas.entrances >> tile & 1 and bound.least > 1]
    if owed and rules.connected and rules.entrance_distance >= rules.kept.size:
        raise clash(name, owed[0].name, because="no walk is longer than the map has cells")
    for cell in filter(canvas.is_entrance, canvas.cells.ravel().tolist()):
        if canvas.has_entrance_near(cell, canvas.is_open):
            raise clash(name, *rules.narrowed_by, because=f"the entrance at {canvas.spell(cell)} has another too near")
        if canvas.has_entrance_near(cell, canvas.may_be_open):
            canvas.near_entrances.append(cell)


def _join(canvas: Canvas) -> tuple[str, ...]:
    """Fill the undrawn pieces that nothing could reach, and from then on let no wall cut what is left."""
    rules = canvas.rules
    choices = np.array(canvas.choices, object)[canvas.cells]
    passable = choices & canvas.walkable != 0
    is_open = passable & (choices & ~canvas.walkable == 0)
    piece = components(passable)
    sizes = np.bincount(piece[passable], minlength=1)
    living = np.flatnonzero(np.bincount(piece[is_open]))
    if passable.any() and sizes.max() > DWARFS * sizes[living].max(initial=0):
        living = np.append(living, sizes.argmax())
    if len(living) > 1:
        _check_only_kept_walls_divide(canvas, living)

    stays_open = np.bincount(living, minlength=len(sizes)) > 0
    filled = canvas.cells[passable & ~stays_open[piece]].tolist()
    _narrow(canvas, [(cell, ~canvas.walkable) for cell in filled])
    solid = np.array([not choices & canvas.walkable for choices in canvas.choices])
    if filled and count_pieces(~solid[canvas.cells]) != len(living):
        raise clash(CONNECTED, *_causes(rules), because="walls divide the map into pieces that must stay open")
    canvas.walls = Walls(solid.reshape(-1, canvas.stride))

    sealed = [canvas.spell(canvas.cells.flat[root]) for root in sorted(living, key=lambda root: -sizes[root])[1:]]
    places = "; ".join(sealed[:5]) + ("; ..." if len(sealed) > 5 else "")
    return (f"kept walls seal off {len(sealed)} piece(s) that this redraw cannot join, at {places}",) if sealed else ()


def _check_only_kept_walls_divide(canvas: Canvas, living: Array) -> None:
    rules = canvas.rules
    before = components((rules.kept == UNDRAWN) | rules.tileset.walkable[rules.kept]).flat[living]
    if len(set(before)) < len(living):
        raise clash(CONNECTED, *_causes(rules), because="the walls that they call for divide the map")


def _narrow(canvas: Canvas, limits: list[tuple[int, int]]) -> None:
    if not canvas.narrow(limits):
        because = f"no tile fits the cell at {canvas.spell(canvas.refused_at)}"
        raise clash(*canvas.refused_by, *_causes(canvas.rules), *[CONNECTED] * canvas.rules.connected, because=because)


def _causes(rules: Rules) -> list[str]:
    return [*rules.narrowed_by, *([f"symmetry={rules.symmetry}"] if rules.symmetry != "none" else [])]
