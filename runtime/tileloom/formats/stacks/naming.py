"""The tile that stands for a stack: its name, glyph and colour."""

import string
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from tileloom.formats.stacks.looks import in_sight
from tileloom.maps.look import Look
from tileloom.maps.stacks import Part, Stacks
from tileloom.maps.tileset import RESERVED_NAMES, Tile, TileSet

# Accented letters, Chinese characters and Korean syllables: more than there can be stacks.
LETTERS = range(0xF8, 0x250), range(0x4E00, 0x9FA0), range(0xAC00, 0xD7A4), range(0x3400, 0x4DB0)


def new_tiles(stacks: Stacks, roles: Sequence[str], known: TileSet | None) -> Iterator[Tile]:
    """For the stacks after those of `known`."""
    first = len(known) if known else 0
    taken = {*RESERVED_NAMES, *(known.names if known else ())}
    colours = stacks.looks[first:].reshape(len(roles), -1, 3).mean(1).astype("uint8")
    for index, (role, colour) in enumerate(zip(roles, colours, strict=True), first):
        seen = in_sight(stacks.stacks[index], stacks.parts, stacks.pictures)
        name = "+".join(_name(stacks.parts[placed.part]) for placed in seen) or "empty"
        if name in taken:
            name = f"{name}~{index}"
        taken.add(name)
        yield Tile(name, _glyphs()[index], role, look=Look(f"#{colour.tobytes().hex()}"))


def _name(part: Part) -> str:
    name = part.names[0] if part.names else part.number
    return f"{name}-{part.flips}" if part.flips else name


@cache
def _glyphs() -> str:
    return string.ascii_letters + string.digits + "".join(map(chr, chain(*LETTERS)))
