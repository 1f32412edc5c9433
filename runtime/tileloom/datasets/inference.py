"""A first tile set for maps that come without one. It is a guess to be edited, so it allows no flips."""

import colorsys
import string
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import count

from tileloom.errors import FileError
from tileloom.formats.legends import SOKOBAN_NAMES, Legend, sokoban_legend
from tileloom.formats.matching import loosely
from tileloom.formats.roles import Guess, guess_role
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.identity import name_in
from tileloom.maps.editor_tiles import EditorTiles
from tileloom.maps.game_rules import GameRules, usual_puzzle
from tileloom.maps.look import Look
from tileloom.maps.tileset import MAX_TILES, RESERVED_NAMES, Tile, TileSet

USUAL_GLYPHS = {"#": "wall", ".": "floor", " ": "empty"}
EMPTY = (("tiled", -1), ("ldtk", 0))


def infer_tileset(uses: Mapping[TileInfo, int], legend: Legend) -> TileSet:
    """`uses` says how many cells have each of the files' tiles. The commonest tiles come first."""
    glyphs = {info.glyph for info in uses}
    if not legend and set(" #$.@") <= glyphs <= set(SOKOBAN_NAMES):
        legend = sokoban_legend()
    groups: dict[object, list[TileInfo]] = {}
    for info in sorted(uses, key=lambda info: (-uses[info], info.glyph, info.number or 0, info.tileset, info.flips)):
        info = legend.get(info.glyph, info)
        groups.setdefault(info.group or (info.glyph, info.number, info.tileset, info.flips), []).append(info)
    if len(groups) > MAX_TILES:
        raise FileError(f"the maps use {len(groups)} tiles, and the limit is {MAX_TILES}; merge some in a tiles.toml")
    if len(groups) < 2:
        raise FileError("every cell of these maps is the same tile; if they have layers, choose another with --layer")

    tilesets = Counter(infos[0].tileset for infos in groups.values() if infos[0].tileset)
    main = max(tilesets, key=tilesets.__getitem__, default="")
    taken, shared = set(RESERVED_NAMES), _shared_names(groups.values())
    spare = (glyph for glyph in _all_glyphs() if glyph not in glyphs)
    guesses_used: Counter[Guess] = Counter()
    claimed: set[tuple[str, int | None, str]] = set()
    tiles: list[Tile] = []
    for infos in groups.values():
        first, name = infos[0], _name(infos[0], main)
        guess = guess_role(first.names or [name], first.tags, first.role)
        glyph = first.glyph or (guess.glyph if guess and guess.glyph not in glyphs else next(spare))
        glyphs.add(glyph)
        own = list(dict.fromkeys((m.tileset, m.number, "" if first.group else m.flips) for m in infos))
        own = [key for key in own if key[0] == first.tileset and key not in claimed]
        claimed.update(own)
        editor = EditorTiles(
            ids=tuple(number for _, number, _ in own if number is not None),
            tileset="" if first.tileset == main else first.tileset,
            flips="" if first.group else first.flips,
        )
        colour = first.colour or (guess.colour if guess and not guesses_used[guess] else _colour(len(tiles)))
        look = Look(colour, guess.sprite if guess else "")
        role = guess.role if guess else "floor"
        density = role in ("gate", "item") and sum(tile.density for tile in tiles) < 8
        tiles.append(Tile(_unused(name, taken, shared), glyph, role, density, look, editor))
        guesses_used.update([guess] if guess else [])
    neighbours_from = "terrain" if _is_art(groups.values()) else ""
    game = GameRules(puzzle=usual_puzzle(tiles))
    return TileSet(tuple(tiles), editor_tileset=main, neighbours_from=neighbours_from, game=game)


def _is_art(groups: Collection[list[TileInfo]]) -> bool:
    """Tiled's tiles are pictures that must fit together, unless they have been given meanings."""
    own = [infos[0] for infos in groups if infos[0].tileset and not infos[0].group]
    return any(info.terrain for info in own) or 2 * sum(not info.names for info in own) > len(groups)


def _name(info: TileInfo, main: str) -> str:
    if info.group.strip():
        return info.group
    if info.names and info.names[0].strip():
        name = info.names[0]
    elif info.glyph:
        name = f"tile-{info.glyph}" if info.glyph.isalnum() else unicodedata.name(info.glyph, "tile").lower()
        name = USUAL_GLYPHS.get(info.glyph, name.replace(" ", "-"))
    elif (info.kind, info.number) in EMPTY:
        name = "empty"
    else:
        name = f"{'tile' if info.tileset in ('', main) else name_in(info.tileset)}-{info.number}"
    return f"{name}-{info.flips}" if info.flips else name


def _shared_names(groups: Collection[list[TileInfo]]) -> set[str]:
    """Names that the files give to several tiles. A tile with such a name would read them all as itself."""
    carried = Counter(
        name for infos in groups for name in {loosely(n) for m in infos if not m.flips and not m.glyph for n in m.names}
    )
    return {name for name, tiles in carried.items() if tiles > 1} - {loosely(infos[0].group) for infos in groups}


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
