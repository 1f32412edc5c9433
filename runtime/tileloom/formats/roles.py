"""What the words in a designer's names and tags suggest about a tile."""

from collections.abc import Sequence
from typing import NamedTuple

from tileloom.formats.movement_roles import CLIMBED, MOVING, foremost, role_named
from tileloom.formats.words import PASSABLE, SOLID, affirmed
from tileloom.maps.movement import LEDGES


class Guess(NamedTuple):
    words: str
    role: str
    glyph: str
    colour: str
    sprite: str


# The first row with a word from a tile's name, or else from its tags, gives its role and its look.
GUESSES = (
    Guess("player spawn hero start", "entrance", "@", "#4cc9f0", "hero"),
    Guess("entrance exit stair", "entrance", "E", "#80ed99", "stairs"),
    Guess("door gate", "gate", "D", "#e9a23b", "door"),
    Guess("monster enemy", "gate", "M", "#ef476f", "slime"),
    Guess("box crate", "item", "B", "#e9b44c", "crate"),
    Guess("goal target", "item", "o", "#80ed99", "target"),
    Guess("resource item gold coin key gem treasure pickupable collectable", "item", "$", "#ffd166", "gem"),
    Guess("floor empty passable air", "floor", ".", "#2b2d42", "floor"),
    Guess("void", "wall", "_", "#08080c", ""),
    Guess("diggable breakable brick", "wall", "%", "#b0766a", "bricks"),
    Guess("water lava", "wall", "~", "#3a6ea5", "water"),
    Guess("block cannon", "wall", "X", "#5e9c8f", "crate"),
    Guess("wall solid collision collide stone rock dirt", "wall", "#", "#8d99ae", "bricks"),
)
PLAIN_FLOOR = next(guess for guess in GUESSES if "floor" in guess.words)
PLAIN_WALL = GUESSES[-1]
MOVEMENT_GUESSES = {
    "ladder": Guess("", "ladder", "H", "#d9c7a3", "ladder"),
    "rope": Guess("", "rope", "-", "#d9c7a3", "rope"),
    "platform": Guess("", "platform", "=", "#b08968", ""),
    "hazard": Guess("", "hazard", "!", "#f3722c", ""),
    **{ledge: Guess("", ledge, glyph, "#90be6d", "") for ledge, glyph in zip(LEDGES, "^v<>", strict=True)},
}


def guess_role(names: Sequence[str], tags: Sequence[str] = (), stated: str = "") -> Guess | None:
    """`stated` is a role of movement that the tile is known to have."""
    named, tagged = affirmed(names), affirmed(tags)
    is_solid = bool((named | tagged) & SOLID)
    role = foremost(map(role_named, names)) or foremost(map(role_named, tags))
    is_doubtful = (is_solid and role in CLIMBED) or (named | tagged) & MOVING
    if stated or (role and not is_doubtful):
        return MOVEMENT_GUESSES[stated or role]

    # Words that state how a tile behaves rule out the guesses that other words only suggest.
    allowed, default = list(GUESSES), None
    if is_solid:
        # A door or an enemy is solid too, but only until it is dealt with. As a wall, it would cut the map in two.
        allowed, default = [guess for guess in GUESSES if guess.role in ("wall", "gate")], PLAIN_WALL
    elif tagged & PASSABLE:
        allowed, default = [guess for guess in GUESSES if guess.role != "wall"], PLAIN_FLOOR
    for words in (named, tagged):
        for guess in allowed:
            if words.intersection(guess.words.split()):
                return guess
    return default
