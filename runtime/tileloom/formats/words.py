"""What designers mean by the names that they give to layers, tiles and properties, in any editor."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import pairwise

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
NEGATIONS = {"no", "non", "not", "without"}
FILLERS = {"is", "has", "can", "cell", "tile", "map", "layer", "movement", "player"}

# Each of these four has the words of the one before, and more that are less sure to mean collision.
COLLISION = {"collision", "collider", "collide", "collidable", "blocked", "blocker"}
SOLID = COLLISION | {"solid", "blocking", "impassable", "unwalkable"}
BARRIER = SOLID | {"wall", "obstacle"}
BLOCK = BARRIER | {"block"}

PASSABLE = {"passable", "walkable", "traversable"}
SCENERY = {"background", "back", "bg", "shadow", "decor", "decoration", "deco"}
ABOVE = {"above", "over", "overhead", "foreground", "fg", "roof", "rooftop", "canopy", "treetop"}
ABOVE_ALONE = {"top", "tree top", "front", "overlay"}  # "Ground overlay" and "Cliff top" are walked on


@lru_cache(4096)
def words(name: str) -> tuple[str, ...]:
    """In lower case and in the singular: `WallTops`, `wall_top` and `Wall Top 2` have the same."""
    return tuple(re.sub(r"(?<=..[^s])s$", "", word.lower()) for word in WORD.findall(name))


def affirmed(names: Iterable[str]) -> set[str]:
    """The words of those names, but not one that is denied, as in `non-solid`."""
    return {word for name in names for before, word in pairwise(("", *words(name))) if before not in NEGATIONS}


def mentions(name: str, vocabulary: Collection[str]) -> bool:
    """A name with a negation in it mentions nothing."""
    said = set(words(name))
    return not said.isdisjoint(vocabulary) and said.isdisjoint(NEGATIONS)


def gist(name: str) -> str:
    """`IsCellBlocked` and `blocked` are both "blocked", but `blocks_light` is not "block"."""
    return " ".join(word for word in words(name) if word not in FILLERS)


def means_above(layer: str) -> bool:
    return mentions(layer, ABOVE) or gist(layer) in ABOVE_ALONE


def means_blocked(flag: str) -> bool:
    """Whether a tile for which this property is true stops the player."""
    first, _, rest = gist(flag).partition(" ")
    return means_passable(rest) if first in NEGATIONS else gist(flag) in BLOCK


def means_passable(flag: str) -> bool:
    return gist(flag) in PASSABLE | {"walk"}
