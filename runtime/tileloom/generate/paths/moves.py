"""Every move that a movement allows, with what each needs of the cells round the one that it starts in."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tileloom.generate.paths.traits import CLIMB, FLOOR, FREE, HOLD, ON, OPEN, going
from tileloom.maps.movement import Arc, Movement, Step

RESTING, IN_AIR = 0, 1
Needs = dict[Step, int]


class Move(NamedTuple):
    steps: Arc  # the cells that the player passes through; the last is where the move ends
    before: int  # RESTING or IN_AIR
    after: int
    needs: tuple[tuple[Step, int], ...]


@cache
def moves_of(movement: Movement) -> tuple[Move, ...]:
    moves = _with_gravity(movement) if movement.gravity else _from_above(movement.directions)
    return tuple(dict.fromkeys(moves))


def standing(movement: Movement) -> Needs:
    """What the player needs, to stand in a cell."""
    if not movement.gravity:
        return {(0, 0): FREE | ON}
    return _all_of(_body(movement, (0, 0), OPEN), {(0, 1): FLOOR | ON})


def _from_above(directions: int) -> Iterator[Move]:
    for step in (1, 0), (-1, 0), (0, 1), (0, -1):
        need = going(*step) | ON
        yield _move((step,), RESTING, RESTING, {(0, 0): OPEN | need, step: need})
    for x, y in ((1, 1), (1, -1), (-1, 1), (-1, -1)) if directions == 8 else ():
        corners = {(x, 0): OPEN, (0, y): OPEN}  # no squeezing past one
        yield _move(((x, y),), RESTING, RESTING, {(0, 0): FREE | ON, (x, y): FREE | ON}, corners)


def _with_gravity(movement: Movement) -> Iterator[Move]:
    on_ground, holding = {(0, 1): FLOOR | ON}, {(0, 0): HOLD | ON}
    ways: list[tuple[Arc, int, Needs]] = [  # its cells, the state before it, and what it needs to begin
        (((0, -1),), RESTING, {(0, 0): CLIMB | ON}),
        (((0, 1),), RESTING, on_ground),
        (((0, 1),), RESTING, holding),
        (((0, 1),), IN_AIR, {}),
    ]
    for side in 1, -1:
        ways += [(((side, 0),), RESTING, on_ground), (((side, 0),), RESTING, holding)]
        if movement.drift:
            ways.append(((*((0, y) for y in range(1, movement.drift + 1)), (side, movement.drift)), IN_AIR, {}))
        for arc in movement.jumps:  # which can be left anywhere
            mirrored = tuple((side * x, y) for x, y in arc)
            ways += [(mirrored[:length], RESTING, on_ground) for length in range(1, len(arc) + 1)]

    for steps, before, beginning in ways:
        x, y = steps[-1]
        needs = _all_of(beginning, _passing(movement, steps))
        yield _move(steps, before, IN_AIR, needs)
        yield _move(steps, before, RESTING, needs, {(x, y + 1): FLOOR | ON})
        yield _move(steps, before, RESTING, needs, {(x, y): HOLD | ON})


def _passing(movement: Movement, steps: Arc) -> Needs:
    """A slanting step also needs the upper one of the two cells that it cuts between."""
    parts, (x, y) = [_body(movement, (0, 0), OPEN)], (0, 0)
    for next_x, next_y in steps:
        corner = (x, next_y) if next_y < y else (next_x, y)
        for cell in corner, (next_x, next_y):
            goes_on = 0 if cell == steps[-1] else OPEN
            parts.append(_body(movement, cell, goes_on | going(cell[0] - x, cell[1] - y)))
            x, y = cell
    return _all_of(*parts)


def _body(movement: Movement, feet: Step, need: int) -> Needs:
    x, y = feet
    return {(x, y - up): OPEN for up in range(1, movement.height)} | {feet: need}


def _all_of(*parts: Needs) -> Needs:
    needs: Needs = {}
    for part in parts:
        for cell, need in part.items():
            needs[cell] = needs.get(cell, 0) | need
    return needs


def _move(steps: Arc, before: int, after: int, *parts: Needs) -> Move:
    return Move(steps, before, after, tuple(sorted(_all_of(*parts).items())))
