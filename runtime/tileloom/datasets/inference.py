"""A first tile set for maps that come without one. It is a guess to be edited, so it allows no flips."""

import colorsys
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count, pairwise
from typing import NamedTuple

from tileloom.errors import FileError
from tileloom.formats.legends import SOKOBAN_NAMES, Legend, sokoban_legend
from tileloom.formats.marks import Mark
from tileloom.formats.matching import loosely
from tileloom.formats.tiled.identity import name_in
from tileloom.maps.tileset import MAX_TILES, RESERVED_NAMES, Tile, TileSet


class Look(NamedTuple):
    words: str
    role: str
    glyph: str
    colour: str
    sprite: str


# The first row with a word from a tile's name, or else from its tags, gives its role and its look.
LOOKS = (
    Look("player spawn hero start", "entrance", "@", "#4cc9f0", "hero"),
    Look("entrance exit stair", "entrance", "E", "#80ed99", "stairs"),
    Look("door gate", "gate", "D", "#e9a23b", "door"),
    Look("monster enemy", "gate", "M", "#ef476f", "slime"),
    Look("box crate", "item", "B", "#e9b44c", "crate"),
    Look("goal target", "item", "o", "#80ed99", "target"),
    Look("resource item gold coin key gem treasure pickupable collectable", "item", "$", "#ffd166", "gem"),
    Look("ladder", "floor", "H", "#d9c7a3", "ladder"),
    Look("rope", "floor", "-", "#d9c7a3", "rope"),
    Look("floor empty passable air", "floor", ".", "#2b2d42", "floor"),
    Look("void", "wall", "_", "#08080c", ""),
    Look("diggable breakable brick", "wall", "%", "#b0766a", "bricks"),
    Look("water lava", "wall", "~", "#3a6ea5", "water"),
    Look("block", "wall", "X", "#5e9c8f", "crate"),
    Look("wall solid collision collides stone rock dirt", "wall", "#", "#8d99ae", "bricks"),
)
PLAIN_FLOOR = next(look for look in LOOKS if "floor" in look.words)
PLAIN_WALL = LOOKS[-1]
# Words that state how a tile behaves, and so rule out the looks that other words only suggest.
SOLID_WORDS = {"solid", "collision", "collide", "collidable", "impassable"}
PASSABLE_WORDS = {"passable", "walkable"}
NEGATIONS = ("no", "non", "not")
USUAL_GLYPHS = {"#": "wall", ".": "floor", " ": "empty"}
EMPTY = (("tiled", -1), ("ldtk", 0))


def infer_tileset(uses: Mapping[Mark, int], legend: Legend) -> TileSet:
    """`uses` says how many cells have each mark. The commonest tiles come first."""
    glyphs = {mark.glyph for mark in uses}
    if not legend and set(" #$.@") <= glyphs <= set(SOKOBAN_NAMES):
        legend = sokoban_legend()
    groups: dict[object, list[Mark]] = {}
    for mark in sorted(uses, key=lambda mark: (-uses[mark], mark.glyph, mark.number or 0, mark.tileset, mark.flips)):
        mark = legend.get(mark.glyph, mark)
        groups.setdefault(mark.group or (mark.glyph, mark.number, mark.tileset, mark.flips), []).append(mark)
    if len(groups) > MAX_TILES:
        raise FileError(f"the maps use {len(groups)} tiles, and the limit is {MAX_TILES}; merge some in a tiles.toml")
    if len(groups) < 2:
        raise FileError("every cell of these maps is the same tile; if they have layers, choose another with --layer")

    tilesets = Counter(marks[0].tileset for marks in groups.values() if marks[0].tileset)
    main = max(tilesets, key=tilesets.__getitem__, default="")
    taken, shared = set(RESERVED_NAMES), _shared_names(groups.values())
    spare = (glyph for glyph in _all_glyphs() if glyph not in glyphs)
    looks_used: Counter[Look] = Counter()
    claimed: set[tuple[str, int | None, str]] = set()
    tiles: list[Tile] = []
    for marks in groups.values():
        first, name = marks[0], _name(marks[0], main)
        look = _look(name, first)
        glyph = first.glyph or (look.glyph if look and look.glyph not in glyphs else next(spare))
        glyphs.add(glyph)
        own = list(dict.fromkeys((m.tileset, m.number, "" if first.group else m.flips) for m in marks))
        own = [key for key in own if key[0] == first.tileset and key not in claimed]
        claimed.update(own)
        tiles.append(
            Tile(
                name=_unused(name, taken, shared),
                glyph=glyph,
                role=look.role if look else "floor",
                colour=first.colour or (look.colour if look and not looks_used[look] else _colour(len(tiles))),
                density=bool(look and look.role in ("gate", "item") and sum(tile.density for tile in tiles) < 8),
                sprite=look.sprite if look else "",
                editor_ids=tuple(number for _, number, _ in own if number is not None),
                editor_tileset="" if first.tileset == main else first.tileset,
                editor_flips="" if first.group else first.flips,
            )
        )
        looks_used.update([look] if look else [])
    return TileSet(tuple(tiles), editor_tileset=main, neighbours_from="terrain" if _is_art(groups.values()) else "")


def _is_art(groups: Collection[list[Mark]]) -> bool:
    """Tiled's tiles are pictures that must fit together, unless they have been given meanings."""
    own = [marks[0] for marks in groups if marks[0].tileset and not marks[0].group]
    return any(mark.terrain for mark in own) or 2 * sum(not mark.names for mark in own) > len(groups)


def _name(mark: Mark, main: str) -> str:
    if mark.group.strip():
        return mark.group
    if mark.names and mark.names[0].strip():
        name = mark.names[0]
    elif mark.glyph:
        name = f"tile-{mark.glyph}" if mark.glyph.isalnum() else unicodedata.name(mark.glyph, "tile").lower()
        name = USUAL_GLYPHS.get(mark.glyph, name.replace(" ", "-"))
    elif (mark.kind, mark.number) in EMPTY:
        name = "empty"
    else:
        name = f"{'tile' if mark.tileset in ('', main) else name_in(mark.tileset)}-{mark.number}"
    return f"{name}-{mark.flips}" if mark.flips else name


def _look(name: str, mark: Mark) -> Look | None:
    named, tagged = _words(mark.names or [name]), _words(mark.tags)
    allowed, default = list(LOOKS), None
    if (named | tagged) & SOLID_WORDS:
        # A door or an enemy is solid too, but only until it is dealt with. As a wall, it would cut the map in two.
        allowed, default = [look for look in LOOKS if look.role in ("wall", "gate")], PLAIN_WALL
    elif tagged & PASSABLE_WORDS:
        allowed, default = [look for look in LOOKS if look.role != "wall"], PLAIN_FLOOR
    for words in (named, tagged):
        for look in allowed:
            if words & _words([look.words]):
                return look
    return default


def _words(texts: Iterable[str]) -> set[str]:
    """In lower case and without a final s. A word that is denied, as in `non-solid`, is left out."""
    found = set()
    for text in texts:
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)]
        found |= {word.removesuffix("s") for before, word in pairwise(["", *words]) if before not in NEGATIONS}
    return found


def _shared_names(groups: Collection[list[Mark]]) -> set[str]:
    """Names that the marks of several tiles carry. A tile with such a name would read them all as itself."""
    carried = Counter(
        name for marks in groups for name in {loosely(n) for m in marks if not m.flips and not m.glyph for n in m.names}
    )
    return {name for name, tiles in carried.items() if tiles > 1} - {loosely(marks[0].group) for marks in groups}


def _unused(name: str, taken: set[str], shared: set[str]) -> str:
    choices = (f"{name}-{number}" if number > 1 else name for number in count(1))
    name = next(choice for choice in choices if choice not in taken and loosely(choice) not in shared)
    taken.add(name)
    return name


def _all_glyphs() -> Iterator[str]:
    """Letters and digits, then accented letters, then Chinese characters: enough for any tile set."""
    yield from string.ascii_letters + string.digits
    yield from filter(str.isalpha, map(chr, range(0xC0, 0x250)))
    yield from map(chr, count(0x4E00))


def _colour(index: int) -> str:
    """Hues a golden angle apart, so that tiles next to each other in the list differ most."""
    rgb = colorsys.hsv_to_rgb(index * 0.381966 % 1, 0.5, (0.85, 0.6, 0.72)[index % 3])
    return "#" + bytes(round(255 * part) for part in rgb).hex()
