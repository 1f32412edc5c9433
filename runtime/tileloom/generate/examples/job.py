"""Resolving a request for a profile with examples. Each selection of tiles gets an ordinary job of its own."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tileloom.errors import RequestError, RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.examples.choosing import Chooser
from tileloom.generate.examples.example import Example, Excerpt
from tileloom.generate.examples.library import Library
from tileloom.generate.examples.passages import passages
from tileloom.generate.examples.selection import Selection
from tileloom.generate.examples.sketch import Sketch, empty_cells
from tileloom.generate.examples.things import ThingFinder
from tileloom.generate.examples.unmasking import ExampleUnmasking
from tileloom.generate.job import Job, kept_cells
from tileloom.generate.profile import Profile
from tileloom.generate.prompts import Prompt
from tileloom.generate.request import Request
from tileloom.generate.tries import Unfit
from tileloom.maps import MAX_SIDE, UNDRAWN, Array, Grid
from tileloom.maps.movement import LEDGES
from tileloom.maps.source import Source

FIRST_CHOICES = 4  # of examples that must all clash with the rules before the request is refused
REMEMBERED = 8
OTHERS_IN_REPEATS = 2
NO_PASSAGES = "the rules leave no room for the ways that led through the region, so it may cut the map in two"


class Narrowed(NamedTuple):
    job: Job
    selection: Selection
    example: Example


class ExampleJob(Job):
    unmasking = ExampleUnmasking

    def __init__(self, request: Request, profile: Profile, library: Library, learned: int) -> None:
        """`library` is of the profile's examples, and `learned` is how many of its tiles came with the model."""
        self.learned, self.sketch, self._narrowed = learned, None, dict[object, Narrowed]()
        source, stacks = request.source, profile.tileset.stacks
        if stacks and request.symmetry not in (None, "none"):
            raise RuleError(f"the symmetry ({request.symmetry}) cannot be met: layered art cannot be mirrored")
        like = request.like.tiles if isinstance(request.like, Source) else None
        if like is not None and UNDRAWN in like:
            raise RequestError("the map to draw like has undrawn cells; give a finished one")
        if like is not None and source is None:
            profile = replace(profile, height=min(len(like), MAX_SIDE), width=min(like.shape[1], MAX_SIDE))
        self.library = library.knowing([] if like is None else [like])
        self.request, self.profile = request, profile

        is_redraw = request.region is not None or request.lock is not None or request.vary or request.keep
        if isinstance(source, Source) and stacks:
            wished = source.sketch
            if wished is None and not is_redraw and empty_cells(source.tiles, stacks).any():
                wished = np.where(empty_cells(source.tiles, stacks), UNDRAWN, source.tiles)
                undrawn = np.full(source.tiles.shape, UNDRAWN)
                request = replace(request, source=replace(source, tiles=undrawn, solid=None))
            if wished is not None:
                known = np.bincount(self.library.right.ravel(), minlength=len(profile.tileset)) > 0
                self.sketch = Sketch(wished, stacks, known)
        self.resolve_cells(request, profile)
        free = kept_cells(request, self.source, self.region) == UNDRAWN
        self.library = self.library.knowing([self.source.tiles] if (self.source.tiles != UNDRAWN).any() else [])
        wishes = list(self.sketch.wishes.values()) if self.sketch else []
        self.chooser = Chooser(request, self.library, self.source, free, like, wishes)
        self.thing_finder = ThingFinder(self.source.tileset, self.library)

        self.inner, notes = replace(request, like=None), self.sketch.notes() if self.sketch else []
        if self.source.solid is not None and not (request.raw or request.connected is not None):
            self.inner = self._with_passages(self.inner, self.source.solid, free)
        try:
            first = self._first_narrowed()
        except RuleError:
            if len(self.inner.allow) == len(request.allow):  # no passages were added
                raise
            self.inner, notes = replace(request, like=None), [NO_PASSAGES]
            first = self._first_narrowed()
        self.notes, self.canvas, self.checked_levels = notes, first.job.canvas, first.job.checked_levels
        if isinstance(source, Source):
            self.source = source

    def begin(self, rng: np.random.Generator, is_repeat: bool = False) -> tuple[Canvas, Prompt]:
        try:
            job, selection, example = self._narrow(self._wider) if is_repeat else self._chosen(rng)
        except RuleError as clash:
            raise Unfit("its rules", str(clash)) from None
        start, prompt = job.begin(rng)
        start = start.copy()
        start.notes = [*start.notes, *self.notes]
        if self.sketch:
            self.sketch.grant(start, selection, rng)
            start.patience = job.canvas.patience
        return start, replace(prompt, example=example.for_repeat() if is_repeat else example)

    def restore(self, tiles: Grid, start: Canvas) -> Grid:
        assert isinstance(start.tileset, Selection)
        return np.where(start.kept == UNDRAWN, start.tileset.widened(tiles), self.source.tiles)

    @cached_property
    def _wider(self) -> list[Excerpt]:
        """The source's own stacks may leave little choice, so repeats also have those of some maps like it."""
        return self.chooser.choose(np.random.default_rng(0), others=OTHERS_IN_REPEATS)

    def _with_passages(self, request: Request, solid: Array, free: Array) -> Request:
        """A way through a tile that is usually solid, such as a door, is kept as it is."""
        source = self.source
        solid = solid | source.tileset.having("hazard", *LEDGES)[source.tiles]
        if self.sketch:  # the ways go round a painted pond
            solid = np.where(self.sketch.painted, ~source.tileset.walkable[self.sketch.tiles], solid)
        ways = passages(solid, source.locked, free)
        kept = ways & ~source.tileset.walkable[source.tiles]
        if not ways.any() or not (free & ~kept).any():
            return request
        return replace(request, region=self.region & ~kept, allow=[*request.allow, ("walkable", ways & ~kept)])

    def _first_narrowed(self) -> Narrowed:
        rng = np.random.default_rng(0)
        for _ in range(FIRST_CHOICES - 1):
            try:
                return self._chosen(rng)
            except RuleError:
                continue
        return self._chosen(rng)

    def _chosen(self, rng: np.random.Generator) -> Narrowed:
        """What closes a hole in a source, such as the rest of its only house, may be only in other maps."""
        try:
            return self._narrow(self.chooser.choose(rng))
        except RuleError:
            if not self.chooser.own:
                raise
            return self._narrow(self._wider)

    def _narrow(self, excerpts: list[Excerpt]) -> Narrowed:
        key = tuple((id(each.grid), each.box[0].start, each.box[1].start) for each in excerpts)
        if key not in self._narrowed:
            if len(self._narrowed) == REMEMBERED:
                self._narrowed.clear()
            things = [self.thing_finder.find(excerpt.tiles) for excerpt in excerpts]
            selection = self.chooser.selection(excerpts, things)
            source = selection.narrowed(self.inner.source) if isinstance(self.inner.source, Source) else None
            profile = replace(self.profile, tileset=selection, examples=())
            job = Job(replace(self.inner, source=source), profile, lambda grid, needed: None)
            self._narrowed[key] = Narrowed(job, selection, Example(excerpts, things, selection, self.learned))
        return self._narrowed[key]
