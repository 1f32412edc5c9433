"""Legends that say what a game's glyphs mean, in the two forms of the Video Game Level Corpus (VGLC)."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tileloom.errors import FileError
from tileloom.files import read_text
from tileloom.formats.contents import read_json
from tileloom.formats.tile_info import TileInfo

Legend = dict[str, TileInfo]  # by glyph
SOKOBAN_NAMES = {" ": "floor", "#": "wall", "$": "box", ".": "goal", "@": "player"}
SOKOBAN_NAMES |= {"*": "box-on-goal", "+": "player-on-goal"}
LINE = re.compile(r"(.) += +([^\W\d_][^(]*)(\(.*\))?\s*")


def read_legend(path: Path) -> Legend:
    """`{"tiles": {GLYPH: [TAG, ...]}}`, or lines like `W = WALL`."""
    legend = _from_tags(path) if path.suffix.lower() == ".json" else _from_lines(path)
    if len(legend) < 2:
        raise FileError(f"{path} is not a legend; give a tiles.toml, a VGLC .json, or lines like `W = WALL`")
    return legend


def is_sokoban(glyphs: Iterable[str]) -> bool:
    """Whether these are Sokoban's glyphs and no others, with a floor, a wall, a box and a player among them."""
    found = set(glyphs)
    kinds = (" ", "#", "$*", "@+")
    return found <= SOKOBAN_NAMES.keys() and all(found.intersection(kind) for kind in kinds)


def sokoban_legend() -> Legend:
    return {glyph: TileInfo("glyph", glyph, group=name) for glyph, name in SOKOBAN_NAMES.items()}


def _from_tags(path: Path) -> Legend:
    """A tile is named for its rarest tag."""
    data = read_json(path)
    tiles = data.get("tiles") if isinstance(data, dict) else None
    if not isinstance(tiles, dict) or not all(isinstance(tags, list) for tags in tiles.values()):
        return {}
    tags = {glyph: tuple(map(str, words)) for glyph, words in tiles.items() if len(glyph) == 1}
    uses = Counter(tag for words in tags.values() for tag in words)
    return {
        glyph: TileInfo("glyph", glyph, names=(min(words[::-1], key=uses.__getitem__, default=""),), tags=words)
        for glyph, words in tags.items()
    }


def _from_lines(path: Path) -> Legend:
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    found = [match for line in lines if len(line) < 200 and (match := LINE.fullmatch(line))]
    return {
        match[1]: TileInfo(
            "glyph", match[1], names=("-".join(re.findall(r"\w+", match[2].lower())),), tags=(match[0][1:],)
        )
        for match in found
        if 2 * len(found) > len(lines)
    }
