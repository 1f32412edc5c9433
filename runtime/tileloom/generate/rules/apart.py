"""A least distance between tiles of given kinds, in steps up, down, left and right, through walls too."""

from collections.abc import Sequence
from typing import Any

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps.bit_sets import to_bits
from tileloom.options import Kind, check_names, check_number, list_of, match, must_look_like, parse_names

MAX_DISTANCE = 32
EXAMPLE = '[("monster", "entrance", 4)]'
Spacing = tuple[str | Sequence[str], str | Sequence[str], int]  # these tiles, those tiles, and the least distance


def _check(name: str, entry: Any) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    if not isinstance(entry, list | tuple) or len(entry) != 3:
        raise must_look_like(name, EXAMPLE, [entry])
    these, those, distance = entry
    return check_names(name, these), check_names(name, those), check_number("the distance", distance, 2, MAX_DISTANCE)


def _parse(text: str) -> list[Spacing]:
    these, those, distance = match(r"(.+):(.+)=\s*(\d{1,9})", text, "monster:entrance=4")
    return [(parse_names(these), parse_names(those), int(distance))]


SPACINGS = Kind(
    list_of(_check, EXAMPLE),
    list[tuple[str | list[str], str | list[str], int]],
    _parse,
    "TILES:TILES=N",
    repeats=True,
    most_entries=16,
)


class Apart(Rule):
    """Once a cell is sure to be of one kind, the cells near it lose the other. Two kept cells stay as they are."""

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        return bool(canvas.request.apart)

    def start(self, canvas: Canvas) -> None:
        entries = [_check("apart", entry) for entry in canvas.request.apart]
        self.name = " and ".join(
            f"the distance of {distance} from {' or '.join(these)} to {' or '.join(those)}"
            for these, those, distance in entries
        )
        self.spacings = []  # each both ways round
        for these, those, distance in entries:
            first, second = to_bits(canvas.tileset.select(these)), to_bits(canvas.tileset.select(those))
            self.spacings += [(first, second, distance), (second, first, distance)]

        limits, notes = [], set()
        for these_tiles, those_tiles, distance in self.spacings:
            for cell in canvas.cells[~canvas.allowing(~these_tiles)].tolist():
                for near in self._near(canvas, cell, distance):
                    if not (canvas.is_kept[cell] and canvas.is_kept[near]):
                        limits.append((near, ~those_tiles))
                    elif canvas.choices[near] & those_tiles:
                        notes.add(min(cell, near))
        canvas.require(limits, self.name)
        if notes:
            canvas.notes.append(f"kept cells break {self.name}, first at {canvas.spell(min(notes))}")

    def narrow(self, canvas: Canvas, cell: int, old: int, new: int) -> bool:
        for these, those, distance in self.spacings:
            if old & ~these and not new & ~these:
                for near in self._near(canvas, cell, distance):
                    canvas.limit(near, ~those, self)
        return True

    def _near(self, canvas: Canvas, cell: int, distance: int) -> list[int]:
        """The other cells that are less than `distance` away."""
        height, width = canvas.kept.shape
        y, x = divmod(cell, canvas.stride)  # from 1, because of the frame
        cells: list[int] = []
        for row in range(max(1, y - distance + 1), min(height, y + distance - 1) + 1):
            reach = distance - 1 - abs(row - y)
            cells += range(row * canvas.stride + max(1, x - reach), row * canvas.stride + min(width, x + reach) + 1)
        cells.remove(cell)
        return cells
