"""What a set of tiles allows beside it. Sets are integers; see bit_sets.py."""

from collections.abc import Mapping, Sequence

ACCIDENT = 0.01  # two tiles keep apart if they touch less than this share of what chance would give
MAX_REMEMBERED = 100_000


class Beside(dict[int, tuple[int, int, int, int]]):
    """For any set of tiles, those that one of them allows to its right, to its left, below it and above it."""

    def __init__(self, neighbours: Mapping[str, Sequence[tuple[int, int]]], tiles: int) -> None:
        self.tiles = tiles
        self.rows = [0] * tiles  # for each tile, its four sets in one integer
        for shift, side in (0, "right"), (2 * tiles, "below"):
            for first, second in neighbours[side]:
                self.rows[first] |= 1 << shift + second
                self.rows[second] |= 1 << shift + tiles + first
        self.unions: list[dict[int, int]] = [{0: 0} for _ in range(0, tiles, 8)]  # of the rows, for each byte of a set

    def __missing__(self, choices: int) -> tuple[int, int, int, int]:
        if len(self) >= MAX_REMEMBERED:
            self.clear()
        union = 0
        for place, byte in enumerate(choices.to_bytes(len(self.unions), "little")):
            if byte:
                union |= self.unions[place].get(byte) or self._union(place, byte)
        tiles, mask = self.tiles, (1 << self.tiles) - 1
        sets = self[choices] = union & mask, union >> tiles & mask, union >> 2 * tiles & mask, union >> 3 * tiles
        return sets

    def _union(self, place: int, byte: int) -> int:
        union = 0
        for bit in range(8):
            if byte >> bit & 1:
                union |= self.rows[8 * place + bit]
        self.unions[place][byte] = union
        return union
