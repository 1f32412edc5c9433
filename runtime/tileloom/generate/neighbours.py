"""The allowed-neighbours rule: what a cell's choices leave for the cells beside it."""

from tileloom.maps.tileset import TileSet

MAX_REMEMBERED = 50_000


class Neighbours:
    def __init__(self, tileset: TileSet, stride: int) -> None:
        pairs = tileset.neighbours or {}
        self.beside: dict[int, list[int]] = {step: [0] * len(tileset) for step in (1, -1, stride, -stride)}
        for step, side in (1, "right"), (stride, "below"):
            for first, second in pairs[side]:
                self.beside[step][first] |= 1 << second
                self.beside[-step][second] |= 1 << first
        self._known: dict[int, list[tuple[int, int]]] = {}

    def of(self, choices: int) -> list[tuple[int, int]]:
        """For each step to a neighbouring cell, the tiles that at least one of `choices` allows there."""
        if choices not in self._known:
            if len(self._known) == MAX_REMEMBERED:
                self._known.clear()
            allowed = dict.fromkeys(self.beside, 0)
            for tile in range(choices.bit_length()):
                if choices >> tile & 1:
                    for step, rows in self.beside.items():
                        allowed[step] |= rows[tile]
            self._known[choices] = list(allowed.items())
        return self._known[choices]
