"""One map of a job, from its seed to the result: sample, finish and check, as often as the tries allow."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from tileloom.generate.canvas import Canvas
from tileloom.generate.conditions import missed_level
from tileloom.generate.finish import finish
from tileloom.generate.job import Job
from tileloom.generate.prompts import Prompt
from tileloom.generate.repair import against_promises, blame, reopened, with_promises
from tileloom.generate.result import Map
from tileloom.generate.tries import Tries, Unfit
from tileloom.generate.unmasking import Drawing
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.conditions import SYMMETRY
from tileloom.maps.palette import NO_ID

REPAIRS = 6  # of one start, before a fresh one
WASTE = 12  # tries that it costs to use up a canvas's patience
MOST_MASKED = 0.2  # of the cells; while a repair takes fewer, it is still cheaper than a fresh start
REPAIR_STEPS = 3
MENDING_STEPS = 4
LEAST_CHANGE = 0.1  # of its drawn cells; a redraw that changes fewer gives back what was there
REPEATS = 3  # how often such a one is tried again
HOTTER = 1.4  # the temperature's rise each time, since a network that knows the map is sure of it


class Pipeline:
    def __init__(self, job: Job, seed: int, on_step: Callable[[Grid], None] | None) -> None:
        self.job, self.seed = job, seed
        self.rng, self.tries = np.random.default_rng(seed), Tries(job.request.tries, seed)
        learned = [condition for condition in job.checked_levels if condition in job.profile.conditions]
        guided = [condition.name for condition in learned if condition != SYMMETRY and job.sampling.guidance]
        self.unmasking, self.on_step = job.unmasking(job.sampling, guided, self.rng), on_step

    def run(self) -> Drawing[Map]:
        while True:
            try:
                start, prompt = self.job.begin(self.rng, is_repeat=self.tries.spent["a change"] > 0)
                if self.on_step:
                    self.unmasking.on_step = partial(self._show, self.on_step, start)
                canvas = yield from self._sample(start, prompt)
                result = Map(canvas.grid, self.seed, self.job.request, self.job.profile, self.unmasking.passes)
                result = finish(result, start)
                for rule in canvas.rules:
                    result = rule.vouch(canvas, result)
                result = replace(result, tiles=self.job.restore(result.tiles, start), drawn=start.kept == UNDRAWN)
                if result.source:
                    result = self._compare(result, start)
                self._check(result)
                return result
            except Unfit as failure:
                self.tries.spend(failure)

    def _show(self, on_step: Callable[[Grid], None], start: Canvas, tiles: Grid) -> None:
        on_step(self.job.restore(tiles, start))

    def _sample(self, start: Canvas, prompt: Prompt) -> Drawing[Canvas]:
        """Fill a copy of the canvas. After a dead end or a flaw, the cells to blame are masked and drawn again."""
        canvas, repair = start.copy(), 0
        self.unmasking.begin(canvas, prompt)
        yield from self.unmasking.run(canvas, prompt, self.job.sampling.steps)
        while True:
            if canvas.left:
                masked = self._blame_for_dead_end(start, canvas, repair)
                again, steps = with_promises(start, canvas), REPAIR_STEPS + repair // 2
                repair += 1
            elif mending := self._mend_flaw(start, canvas):
                (again, masked), steps = mending, MENDING_STEPS
            else:
                return canvas
            canvas = reopened(again, canvas.grid, masked, self.rng)
            yield from self.unmasking.run(canvas, prompt, steps)

    def _blame_for_dead_end(self, start: Canvas, canvas: Canvas, repair: int) -> Array:
        cell = next(cell for cell in canvas.dead_ends if canvas.tiles[cell] == UNDRAWN)
        names = dict.fromkeys(rule.name for rule in canvas.dead_ends[cell])
        failure = Unfit(" and ".join(names), f"no tile fits the cell at {canvas.spell(cell)}")
        if wasted := WASTE * (start.patience - max(canvas.patience, 0)) // start.patience:
            self.tries.spend(failure, wasted)
        masked = blame(canvas, repair, self.rng)
        if repair >= REPAIRS and masked.sum() > MOST_MASKED * start.left:
            raise failure
        self.tries.spend(failure)
        return masked

    def _mend_flaw(self, start: Canvas, canvas: Canvas) -> tuple[Canvas, Array] | None:
        """The start, with promises that put the drawn map's first flaw right, and the cells to mask; or None."""
        for rule in canvas.rules:
            if flaw := rule.flaw(canvas):
                failure, again = Unfit(rule.name, flaw), with_promises(start, canvas)
                if not rule.mend(canvas, again, self.rng):
                    raise failure
                masked = against_promises(canvas, again, self.rng)
                if not masked.any():
                    raise failure
                self.tries.spend(failure)
                return again, masked
        return None

    def _compare(self, redrawn: Map, start: Canvas) -> Map:
        """A redraw that gives back its source is tried again. That is still an answer, so never with the last try."""
        job, source, notes = self.job, self.job.source.tiles, redrawn.notes
        differs = redrawn.tiles != source
        if redrawn.editor_ids is not None:  # a key may have taken the place of another item
            differs |= (job.source.editor_ids != NO_ID) & (job.source.editor_ids != redrawn.editor_ids)
        changed = int(differs.sum())
        whole = job.canvas if job.request.vary else start  # what `vary` passes over did have a choice
        had_no_choice = (job.restore(whole.grid, whole) == source) & (source != UNDRAWN)
        kept = int(np.sum(job.region & had_no_choice & ~differs))
        if (
            changed < LEAST_CHANGE * np.sum(start.kept == UNDRAWN)
            and self.tries.spent["a change"] < REPEATS
            and self.tries.left > 1
        ):
            sampling = self.unmasking.sampling
            self.unmasking.sampling = replace(sampling, temperature=min(sampling.temperature * HOTTER, 10))
            raise Unfit("a change", "the redraw gave back what was there")
        if not changed and not start.left:
            notes += (f"nothing could change: {' and '.join(start.causes)} leave each cell just the tile it has",)
        elif not changed:
            notes += ("nothing changed: the model draws just what is there; widen the region",)
        return replace(redrawn, changed=changed, kept=kept, notes=notes)

    def _check(self, result: Map) -> None:
        if missed := missed_level(result.tiles, self.job.checked_levels, result.tileset):
            raise Unfit(missed[0], f"the last one had {missed[1]}")
        if self.job.request.accept and not self.job.request.accept(result):
            raise Unfit("the accept test", "it turned them down")
