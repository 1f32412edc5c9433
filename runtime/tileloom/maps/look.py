"""What a tile looks like in pictures and in a terminal."""

import re
from dataclasses import dataclass, field

from tileloom.errors import RequestError


@dataclass(frozen=True)
class Look:
    colour: str = "#808080"
    sprite: str = ""  # built-in art; without it, pictures show the colour
    art: str = field(default="", repr=False)  # the editor's own picture of the tile: a PNG in base64

    def __post_init__(self) -> None:
        if not isinstance(self.colour, str) or not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise RequestError(f"colour must look like #80c0ff, not {self.colour!r}")

    @property
    def rgb(self) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return red, green, blue
