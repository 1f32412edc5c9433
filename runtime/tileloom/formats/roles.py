"""What the words in a designer's names and tags suggest about a tile."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple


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
    Guess("ladder", "floor", "H", "#d9c7a3", "ladder"),
    Guess("rope", "floor", "-", "#d9c7a3", "rope"),
    Guess("floor empty passable air", "floor", ".", "#2b2d42", "floor"),
    Guess("void", "wall", "_", "#08080c", ""),
    Guess("diggable breakable brick", "wall", "%", "#b0766a", "bricks"),
    Guess("water lava", "wall", "~", "#3a6ea5", "water"),
    Guess("block", "wall", "X", "#5e9c8f", "crate"),
    Guess("wall solid collision collides stone rock dirt", "wall", "#", "#8d99ae", "bricks"),
)
PLAIN_FLOOR = next(guess for guess in GUESSES if "floor" in guess.words)
PLAIN_WALL = GUESSES[-1]
# Words that state how a tile behaves, and so rule out the guesses that other words only suggest.
SOLID_WORDS = {"solid", "collision", "collide", "collidable", "impassable"}
PASSABLE_WORDS = {"passable", "walkable"}
NEGATIONS = ("no", "non", "not")


def guess_role(names: Iterable[str], tags: Iterable[str] = ()) -> Guess | None:
    named, tagged = words_in(names), words_in(tags)
    allowed, default = list(GUESSES), None
    if (named | tagged) & SOLID_WORDS:
        # A door or an enemy is solid too, but only until it is dealt with. As a wall, it would cut the map in two.
        allowed, default = [guess for guess in GUESSES if guess.role in ("wall", "gate")], PLAIN_WALL
    elif tagged & PASSABLE_WORDS:
        allowed, default = [guess for guess in GUESSES if guess.role != "wall"], PLAIN_FLOOR
    for words in (named, tagged):
        for guess in allowed:
            if words & words_in([guess.words]):
                return guess
    return default


def words_in(texts: Iterable[str]) -> set[str]:
    """In lower case and without a final s. A word that is denied, as in `non-solid`, is left out."""
    found = set()
    for text in texts:
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]
        found |= {word.removesuffix("s") for before, word in pairwise(["", *words]) if before not in NEGATIONS}
    return found
