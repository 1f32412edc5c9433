"""The level can be solved, says the puzzle that the tile set names. This rule knows no game."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tileloom.errors import RequestError, RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.generate.rules.counts import Counts
from tileloom.generate.tries import Unfit
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.bit_sets import from_bit_sets, to_bits
from tileloom.maps.connectivity import border
from tileloom.options import to_range

if TYPE_CHECKING:
    from tileloom.generate.result import Map
    from tileloom.puzzles import Choices, Verdict


class Solvable(Rule):
    """It judges the drawn level. The puzzle mends one that fails, and its proof then stays with the canvas."""

    watches = False
    proved: "tuple[Array, Verdict] | None" = None

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        request = canvas.request
        by_default = bool(canvas.tileset.game.puzzle) and request.solvable is None
        return by_default or bool(request.solvable) or request.pushes is not None

    def start(self, canvas: Canvas) -> None:
        from tileloom.puzzles import Pushes, puzzle_of

        request = canvas.request
        if request.solvable is False:
            raise RequestError("only the solver can count pushes, and solvable is off; leave out one of the two")
        if not canvas.tileset.game.puzzle:
            raise RequestError('solvable and pushes need a tile set that names its puzzle, as in puzzle = "sokoban"')
        least, most = (1, None) if request.pushes is None else to_range(request.pushes)
        self.name = "a solvable level" if request.pushes is None else f"a level of {_spell(least, most)}"
        self.puzzle, self.wanted = puzzle_of(canvas.tileset), Pushes(max(least, 1), most)
        beneath = canvas.source.beneath
        self.beneath = np.where(beneath == UNDRAWN, 0, self.puzzle.kinds[beneath])  # kinds [height, width]
        counts = canvas.find(Counts)
        assert counts  # it always applies
        self.counts = counts
        self._wall_in(canvas)
        if obstacle := self.puzzle.obstacle(self._choices(canvas), self.wanted):
            remedy = "add --no-solvable to draw it anyway" if request.pushes is None else "change that or the pushes"
            raise RuleError(f"{self.name} cannot be drawn: {obstacle}; {remedy}")
        for kind, limit in self.puzzle.most(self.wanted).items():  # where a count is a range, the map aims within this
            tiles = self.puzzle.kinds == kind
            counts.most[tiles] = np.minimum(counts.most[tiles], np.maximum(counts.least[tiles], limit))

    def flaw(self, canvas: Canvas) -> str | None:
        return self._verdict(canvas.grid).flaw

    def mend(self, canvas: Canvas, again: Canvas, rng: np.random.Generator) -> bool:
        kinds, rule = self.puzzle.kinds, again.find(Solvable)
        assert rule
        tiles_of = [to_bits(kinds == kind) for kind in range(self.puzzle.kind_count)]
        undrawn = again.grid == UNDRAWN
        for level, verdict in self.puzzle.mended(self._level(canvas.grid), self._choices(again), self.wanted, rng):
            cells = zip(again.cells[undrawn].tolist(), level[undrawn].tolist(), strict=True)
            if again.promise([(cell, tiles_of[kind]) for cell, kind in cells]):
                rule.proved = level, verdict
                return True
        return False

    def vouch(self, canvas: Canvas, result: "Map") -> "Map":
        verdict = self._verdict(result.tiles)
        if verdict.flaw:
            raise Unfit(self.name, verdict.flaw)
        return replace(result, pushes=verdict.pushes)

    def _level(self, tiles: Grid) -> Array:
        return self.puzzle.kinds[tiles] | self.beneath

    def _verdict(self, tiles: Grid) -> "Verdict":
        level = self._level(tiles)
        if self.proved is None or not np.array_equal(self.proved[0], level):
            self.proved = level, self.puzzle.judge(level, self.wanted)
        return self.proved[1]

    def _wall_in(self, canvas: Canvas) -> None:
        """Where every level learned from is walled in, the game may need that. It gives way to the other rules."""
        summaries, walls = canvas.profile.summaries, ~canvas.walkable
        if summaries is None or (summaries.counts[:, 0] @ canvas.tileset.walkable).any():
            return
        ring = canvas.cells[border(*canvas.kept.shape)].tolist()
        canvas.narrow([(cell, walls) for cell in ring])

    def _choices(self, canvas: Canvas) -> "Choices":
        from tileloom.puzzles import Choices

        kinds, counts = self.puzzle.kinds, self.counts
        is_kind = kinds == np.arange(self.puzzle.kind_count)[:, None]  # [kinds, tiles]
        allowed = is_kind @ from_bit_sets(canvas.choices, len(kinds)).T[:, canvas.cells.ravel()]
        allowed = allowed.reshape(-1, *canvas.kept.shape)
        least, most = is_kind @ counts.least, is_kind @ counts.most
        for y, x in np.argwhere(self.beneath):  # such a cell is kept, and has been counted as its top tile
            top = kinds[canvas.kept[y, x]]
            both = top | self.beneath[y, x]
            allowed[top, y, x], allowed[both, y, x] = False, True
            for count in least, most:
                count[top] -= 1
                count[both] += 1
        return Choices(allowed, least, most)


def _spell(least: int, most: int | None) -> str:
    if most is None:
        return f"{least:,} or more pushes"
    if most == least:
        return "1 push" if most == 1 else f"{most:,} pushes"
    return f"{least:,} to {most:,} pushes"
