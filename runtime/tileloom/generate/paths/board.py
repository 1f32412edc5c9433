"""A map as the player meets it: which tiles meet each need of a move, and where on a canvas they are or may be."""

import numpy as np

from tileloom.errors import RequestError
from tileloom.generate.canvas import Canvas
from tileloom.generate.paths.move_table import table_of
from tileloom.generate.paths.moves import Move, standing
from tileloom.generate.paths.traits import FLOOR, FREE, HOLD, ON
from tileloom.maps import UNDRAWN, Array, Box, Cell, Grid
from tileloom.maps.bit_sets import to_bits
from tileloom.maps.movement import Movement
from tileloom.maps.source import Source

MAX_MOVES = 2**26  # from all cells together; a graph holds a cost for each
WHOLE: Box = slice(0, None), slice(0, None)


class Board:
    """It serves every copy of its canvas, and covers the cells in `box`.

    A place is a flat index into those with a margin round them, as wide as a move is long. A node is a place and a
    state: twice the place, plus 1 in the air.
    """

    def __init__(self, canvas: Canvas, movement: Movement, traits: Array, box: Box = WHOLE) -> None:
        """`traits` are those of each tile."""
        self.movement, self.traits, self.box, self.cells = movement, traits, box, canvas.cells[box]
        self.is_kept, self.source_traits = canvas.kept[box] != UNDRAWN, self._traits_in_source(canvas.source)
        self.table = table = table_of(
            movement, frozenset([*self.traits.tolist(), *np.unique(self.source_traits).tolist()])
        )
        self.moves, self.needs = table.moves, table.needs
        self.meets = self._met_by_traits(self.traits)  # [tiles, needs]
        self._tiles: dict[int, int] = {}

        self.margin = int(np.abs(table.demand_steps).max(initial=self.movement.height))
        height, width = self.cells.shape
        self.stride = width + 2 * self.margin
        self.size = (height + 2 * self.margin) * self.stride
        inside = np.s_[self.margin : -self.margin, self.margin : -self.margin]
        self.places = np.arange(self.size).reshape(-1, self.stride)[inside]  # [height, width]
        if self.size * len(self.moves) > MAX_MOVES:
            most = MAX_MOVES // len(self.moves)
            raise RequestError(f"with this movement, paths need a map of under {most:,} cells; draw it in parts")
        self.demand_shifts = table.demand_steps @ (1, self.stride)
        self.shifts = 2 * table.ends @ (1, self.stride) + table.after - table.before  # of the node, by each move

    def tiles_that_meet(self, need: int) -> int:
        if need not in self._tiles:
            self._tiles[need] = to_bits(self.traits & need == need)
        return self._tiles[need]

    def may_and_must(self, canvas: Canvas) -> tuple[Array, Array]:
        """[height, width, needs]: whether some of a cell's choices meet a need, and whether all do."""
        kinds: dict[int, int] = {}
        kind = [kinds.setdefault(canvas.choices[cell], len(kinds)) for cell in self.cells.ravel().tolist()]
        sets = [self.tiles_that_meet(need) for need in self.needs.tolist()]
        may = np.array([[choices & tiles != 0 for tiles in sets] for choices in kinds], bool)
        must = np.array([[choices & tiles == choices for tiles in sets] for choices in kinds], bool)
        by_cell = np.reshape(kind, self.cells.shape)
        is_kept, as_kept = self.is_kept[..., None], self.met_in_source()
        return np.where(is_kept, as_kept, may[by_cell]), np.where(is_kept, as_kept, must[by_cell])

    def met_by(self, grid: Grid) -> Array:
        """[height, width, needs], for the canvas's whole grid. An undrawn cell meets none."""
        return self._met_by_traits(self._traits_in(grid))

    def met_in_source(self) -> Array:
        return self._met_by_traits(self.source_traits)

    def footings(self, grid: Grid) -> Array:
        """[height, width]: where the player can stand or hold on, in the canvas's whole grid."""
        traits = np.zeros(self.size, int)
        traits[self.places] = self._traits_in(grid)
        needs = standing(self.movement).items()
        met = [traits[self.places + y * self.stride + x] & need == need for (x, y), need in needs]
        return np.logical_and.reduce(met) | (traits[self.places] & HOLD != 0)

    def limits(self, canvas: Canvas, node: int, move: Move) -> list[tuple[int, int]]:
        """What the canvas must promise, for this move to be possible from the node."""
        x, y = self.cell_of(node)
        here = int(canvas.cells[y, x])
        needs = [(here + down * canvas.stride + across, need) for (across, down), need in move.needs]
        return [(cell, self.tiles_that_meet(need)) for cell, need in needs if not canvas.is_kept[cell]]

    def cell_of(self, node: int) -> Cell:
        """In the whole map."""
        y, x = divmod(node // 2, self.stride)
        return x - self.margin + self.box[1].start, y - self.margin + self.box[0].start

    def _traits_in_source(self, source: Source) -> Array:
        """[height, width]. A layered map's cell may be solid although its stack seldom is, or the other way round."""
        tiles = source.tiles[self.box]
        usual = np.where(tiles == UNDRAWN, 0, self.traits[tiles])
        if source.solid is None:
            return usual
        is_solid = source.solid[self.box]
        differs = np.isin(usual & ~ON, (FLOOR, FREE)) & (is_solid != source.tileset.having("wall")[tiles])
        return np.where(differs, np.where(is_solid, FLOOR, FREE) | usual & ON, usual)

    def _traits_in(self, grid: Grid) -> Array:
        tiles = grid[self.box]
        return np.where(self.is_kept, self.source_traits, np.where(tiles == UNDRAWN, 0, self.traits[tiles]))

    def _met_by_traits(self, traits: Array) -> Array:
        return traits[..., None] & self.needs == self.needs
