"""What a file says about its tiles, in terms that no format owns."""

from collections import Counter
from typing import NamedTuple


class TileInfo(NamedTuple):
    """All that a file says about one of its values."""

    kind: str  # "glyph", "number", or the editor whose tile it is, such as "tiled"
    glyph: str = ""
    number: int | None = None
    tileset: str = ""  # Tiled's
    flips: str = ""
    names: tuple[str, ...] = ()  # a tile with one of these names is this one; the first that matches wins
    group: str = ""  # when a tile set is inferred, those of one group become one tile with this name
    tags: tuple[str, ...] = ()  # words that hint at the role
    role: str = ""  # one of MOVEMENT_ROLES, where the file plainly says so
    colour: str = ""
    terrain: tuple[tuple[int, tuple[int, ...]], ...] = ()  # each of Tiled's Wang sets that it is in, and its Wang id
    scripted: bool = False  # it does something of its own, so it is never put in a new place


Uses = list[Counter[TileInfo]]  # for each of a model's tiles, how many cells have each of the files' own
