"""One map of a job, from its seed to the result: sample, finish and check, as often as the tries allow."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tileloom.errors import RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.conditions import misses
from tileloom.generate.finish import finish
from tileloom.generate.job import Job
from tileloom.generate.prompts import Prompt
from tileloom.generate.repair import blame, blobs, reopened
from tileloom.generate.result import Map
from tileloom.generate.tries import Tries, Unfit
from tileloom.generate.unmasking import Drawing, Unmasking
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.conditions import SYMMETRY, Condition

REPAIRS = 16  # of one start, before a fresh one
REPAIR_STEPS = 3
MENDED_SHARE, MEND_STEPS = 0.4, 6
REPEATS = 3  # how often a redraw that gives back what was there is tried again
HOTTER = 1.4  # the temperature's rise each time, since a network that knows the map is sure of it


class Pipeline:
    def __init__(self, job: Job, seed: int, on_step: Callable[[Grid], None] | None) -> None:
        self.job, self.seed = job, seed
        self.rng, self.tries = np.random.default_rng(seed), Tries(job.request.tries, seed)
        learned = [condition for condition in job.checked_levels if condition in job.profile.conditions]
        guided = [condition.name for condition in learned if condition != SYMMETRY and job.sampling.guidance]
        self.unmasking = Unmasking(job.sampling, guided, self.rng, on_step)

    def run(self) -> Drawing[Map]:
        while True:
            try:
                start, prompt = self._begin()
                tiles = yield from self._sample(start.copy(), start, prompt, self.job.sampling.steps)
                tiles = yield from self._mend(tiles, start, prompt)
                self._check_changed(tiles, start)
                result = self._finish(tiles, start)
                self._check(result)
                return result
            except Unfit as failure:
                self.tries.spend(failure)

    def _begin(self) -> tuple[Canvas, Prompt]:
        try:
            return self.job.begin(self.rng)
        except RuleError as clash:
            raise Unfit("its rules", str(clash)) from None

    def _sample(self, canvas: Canvas, start: Canvas, prompt: Prompt, steps: int) -> Drawing[Grid]:
        """Fill the canvas. After a dead end, the cells to blame are masked and drawn again."""
        yield from self.unmasking.run(canvas, prompt, steps)
        repair = 0
        while canvas.left:
            cell = next(cell for cell in canvas.dead_ends if canvas.tiles[cell] == UNDRAWN)
            names = dict.fromkeys(rule.name for rule in canvas.dead_ends[cell])
            failure = Unfit(" and ".join(names), f"no tile fits the cell at {canvas.spell(cell)}")
            if canvas.patience < 0:  # it has cost as much as all its repairs would
                self.tries.spend(failure, REPAIRS)
            if canvas.patience < 0 or repair == REPAIRS:
                raise failure
            self.tries.spend(failure)
            canvas = reopened(start, canvas.grid, blame(canvas, repair, self.rng), self.rng)
            yield from self.unmasking.run(canvas, prompt, REPAIR_STEPS + repair // 4)
            repair += 1
        return canvas.grid

    def _mend(self, tiles: Grid, start: Canvas, prompt: Prompt) -> Drawing[Grid]:
        """Redraw parts of a map that misses a stated level, leaning the other way, and keep what comes nearer."""
        missed = self._misses(tiles)
        for _ in range(REPAIRS):
            if not missed:
                break
            self.tries.spend(self._missing(missed))
            leaning = {condition.name: 0 if by > 0 else len(condition.levels) - 1 for condition, by in missed.items()}
            canvas = reopened(start, tiles, blobs(start, MENDED_SHARE, self.rng), self.rng)
            mended = yield from self._sample(
                canvas, start, replace(prompt, labels={**prompt.labels, **leaning}), MEND_STEPS
            )
            still_missed = self._misses(mended)
            if sum(map(abs, still_missed.values())) <= sum(map(abs, missed.values())):
                tiles, missed = mended, still_missed
        return tiles

    def _check_changed(self, tiles: Grid, start: Canvas) -> None:
        """What was there is still an answer, so the last tries are never spent on this."""
        may_repeat = self.tries.spent["a change"] < REPEATS and self.tries.spent.total() + 1 < self.tries.limit
        if may_repeat and start.left and np.array_equal(tiles, start.source.tiles):
            sampling = self.unmasking.sampling
            self.unmasking.sampling = replace(sampling, temperature=min(sampling.temperature * HOTTER, 10))
            raise Unfit("a change", "the redraw gave back what was there")

    def _finish(self, tiles: Grid, start: Canvas) -> Map:
        job, level = self.job, finish(tiles, start, self.seed)
        if not np.array_equal(level.tiles, tiles):
            try:
                Canvas(start.request, start.profile, start.source, start.kept, drawn=level.tiles)
            except RuleError as clash:
                raise Unfit("its rules with the keys in place", str(clash)) from None
        result = Map(level.tiles, self.seed, job.request, job.profile, self.unmasking.passes, *level[1:])
        notes = [*start.notes, *result.notes]
        if job.request.source is not None:
            changed = int(np.sum(level.tiles != start.source.tiles))
            kept = int(np.sum(job.region & (job.canvas.grid != UNDRAWN) & (job.canvas.grid == start.source.tiles)))
            result = replace(result, changed=changed, kept=kept)
            if not changed and not start.left:
                notes.append(f"nothing could change: {' and '.join(start.causes)} leave each cell just the tile it has")
            elif not changed:
                notes.append("nothing changed: the model draws just what is there; widen the region")
        return replace(result, notes=tuple(notes))

    def _check(self, result: Map) -> None:
        if missed := self._misses(result.tiles):
            raise self._missing(missed)
        if self.job.request.accept and not self.job.request.accept(result):
            raise Unfit("the accept test", "it turned them down")

    def _misses(self, tiles: Grid) -> dict[Condition, float]:
        return misses(tiles, self.job.checked_levels, self.job.profile.tileset)

    def _missing(self, missed: dict[Condition, float]) -> Unfit:
        condition, by = next(iter(missed.items()))
        level = self.job.checked_levels[condition]
        return Unfit(f"{condition.name}={level}", "the maps measure too high" if by > 0 else "the maps measure too low")
