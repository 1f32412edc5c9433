"""Resolving a request: its names, areas and defaults become arrays, once for all its maps."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tileloom.errors import RequestError, RuleError
from tileloom.generate.canvas import Canvas
from tileloom.generate.conditions import stated_levels, without_a_rule
from tileloom.generate.finish import with_level_rules
from tileloom.generate.profile import SAMPLING, Profile, Summaries
from tileloom.generate.prompts import Prompt, Prompts
from tileloom.generate.repair import blobs, reopened
from tileloom.generate.request import Request
from tileloom.generate.rules.counts import Counts
from tileloom.generate.tries import Unfit
from tileloom.generate.unmasking import Unmasking
from tileloom.generate.windows import window_shape
from tileloom.maps import UNDRAWN, Array, Grid
from tileloom.maps.conditions import OUTER_WALL, SYMMETRY
from tileloom.maps.source import Source
from tileloom.maps.symmetry import images
from tileloom.options import to_mask

MAX_CELL_TILES = 2**25  # the loop holds a chance for every tile in every cell
MOSTLY_KEPT = 0.4  # with this share of cells kept, they speak for the style and the counts
StyleOf = Callable[[Grid, bool], Array | None]  # a map's style codes; if it has no encoder and is told so, it raises


class Job:
    """The request's `source` and `like` have been read: each is a Source or None."""

    unmasking = Unmasking

    def __init__(self, request: Request, profile: Profile, style_of: StyleOf) -> None:
        self.request, self.profile = request, profile
        self.resolve_cells(request, profile)
        kept = kept_cells(request, self.source, self.region)
        most = MAX_CELL_TILES // len(profile.tileset)
        if np.sum(kept == UNDRAWN) > most:
            raise RequestError(f"with {len(profile.tileset)} tiles, the limit is {most} drawn cells; draw it in parts")

        levels = stated_levels(request, profile)
        self.checked_levels = {} if request.raw else without_a_rule(levels)
        if not request.raw:
            request = replace(request, symmetry=levels.get(SYMMETRY), outer_wall=levels.get(OUTER_WALL) == "yes")
            request, profile = with_level_rules(request, profile, self.source)
        self.canvas = Canvas(request, profile, self.source, kept)

        labels = {condition.name: condition.label(level) for condition, level in levels.items()}
        # Left open, symmetry comes as often as in the training maps, but only where it cannot get in a rule's way.
        is_ruled = request.rule_options() or self.canvas.causes or profile.tileset.neighbours
        if not request.raw and (is_ruled or request.source is not None or not self.is_whole):
            labels.setdefault(SYMMETRY.name, 0)
        example = request.like if isinstance(request.like, Source) else None
        if example and (example.tiles == UNDRAWN).any():
            raise RequestError("the map to draw like has undrawn cells; give a finished one")
        if not example and not request.raw and (request.vary or request.keep) and UNDRAWN not in self.source.tiles:
            example = self.source
        summaries = None if request.raw else profile.summaries
        if example:
            style = style_of(example.tiles, example is request.like)
            styles = np.full((1, profile.style_slots), profile.style_codes if style is None else style)
            summaries = Summaries.of([example.tiles], styles, profile)
        self.prompts = Prompts(self.canvas, labels, summaries)
        is_mostly_kept = (kept != UNDRAWN).mean() >= MOSTLY_KEPT and not self.source.is_sketch
        self.follows_kept_cells = is_mostly_kept and not (example or request.keep)
        self.kept_style = style_of(kept, False) if self.follows_kept_cells and not request.raw else None

    def resolve_cells(self, request: Request, profile: Profile) -> None:
        self.source = _source(request, profile)
        symmetry = None if request.raw else stated_levels(request, profile).get(SYMMETRY)
        self.region = _region(request, self.source, symmetry or "none")
        self.is_whole = window_shape(self.region.shape, profile) == self.region.shape
        stated = {name: getattr(request, name) for name in SAMPLING if getattr(request, name) is not None}
        self.sampling = replace(profile.sampling, **stated)

    def restore(self, tiles: Grid, start: Canvas) -> Grid:
        """A canvas's tiles, in the ids of the job's tile set."""
        return tiles

    def begin(self, rng: np.random.Generator, is_repeat: bool = False) -> tuple[Canvas, Prompt]:
        """For a fresh try: the canvas to copy, and what to tell the network. Raises Unfit.

        A repeat comes after a try that gave back the source.
        """
        start, prompt = self.canvas, self.prompts.draw(rng)
        request = start.request
        if not request.raw:
            if request.symmetry is None and prompt.labels.get(SYMMETRY.name):
                request = replace(request, symmetry=SYMMETRY.levels[prompt.labels[SYMMETRY.name]])
            if counts := self._equal_counts(prompt):
                request = replace(request, counts={**request.counts, **counts})
        try:
            if request is not start.request:
                start = Canvas(request, start.profile, self.source, start.kept)
            if request.vary:
                start = self._variation(start, request.vary, rng)
        except RuleError as clash:
            raise Unfit("its rules", str(clash)) from None
        if self.follows_kept_cells or request.raw:
            # What a small region needs depends on what is round it, which the network sees better than a budget.
            prompt = Prompt(prompt.labels, prompt.style if self.kept_style is None else self.kept_style)
        return start, prompt

    def _equal_counts(self, prompt: Prompt) -> dict[str, int]:
        """One count for each group of tiles that are equally many, where the request leaves a choice."""
        counted, hidden = self.canvas.find(Counts), self.source.hidden_counts
        counts: dict[str, int] = {}
        for group in self.profile.equally_many:
            assert counted and prompt.counts is not None  # the groups come from summaries, which have counts
            least, most = (counted.least + hidden)[group], (counted.most + hidden)[group]
            if least.max() <= most.min() and (least < most).any():
                count = int(np.clip(round(prompt.counts[group].mean()), least.max(), most.min()))
                counts |= {self.profile.tileset.names[tile]: count for tile in group}
        return counts

    def _variation(self, start: Canvas, share: float, rng: np.random.Generator) -> Canvas:
        """Only some blobs are drawn; and if the rest breaks a rule, the cells that do."""
        source, masked = self.source, blobs(start, share, rng)
        try:
            return Canvas(start.request, start.profile, source, np.where(masked, start.kept, source.tiles))
        except RuleError:
            masked |= reopened(start, source.tiles, masked, rng).grid != source.tiles
            return Canvas(start.request, start.profile, source, np.where(masked, start.kept, source.tiles))


def _source(request: Request, profile: Profile) -> Source:
    """A new map starts from an undrawn one."""
    source = request.source
    if not isinstance(source, Source):
        shape = request.height or profile.height, request.width or profile.width
        source = Source.of(np.full(shape, UNDRAWN), profile.tileset)
    height, width = source.tiles.shape
    if request.width not in (None, width) or request.height not in (None, height):
        raise RequestError(f"the source is {width}x{height}, and a redraw keeps its size; leave out the size")
    if request.source_ids is not None:
        if np.shape(request.source_ids) != (height, width):
            raise RequestError(f"source_ids must have the source's size, which is {width}x{height}")
        source = replace(source, editor_ids=np.asarray(request.source_ids))
    if profile.fixed_size and (height < profile.height or width < profile.width):
        raise RequestError(f"this model's graph has a fixed size; ask for {profile.width}x{profile.height} or more")
    return source


def _region(request: Request, source: Source, symmetry: str) -> Array:
    """The cells that the request gives to be drawn.

    A tile can only change along with its mirror images. An undrawn cell takes theirs, so half a sketch is completed.
    """
    undrawn = source.tiles == UNDRAWN
    if request.region is None and not request.keep and not request.vary:
        if undrawn.any():
            return undrawn
        if request.lock is None:
            raise RequestError("nothing to draw: give a region, a share to vary, tiles to keep, or cells marked ?")
    selected = to_mask("region", request.region, *undrawn.shape) & ~undrawn
    region = np.logical_or.reduce(images(selected, symmetry))
    if request.lock is not None:
        region &= ~to_mask("lock", request.lock, *undrawn.shape)
        if not region.any() and not undrawn.any():
            raise RequestError("every cell to draw is locked; unlock some, or choose others")
    return region | undrawn


def kept_cells(request: Request, source: Source, region: Array) -> Grid:
    """The source, with UNDRAWN in the cells that may change."""
    tileset = source.tileset
    free = region if request.unlock else region & (~source.locked | (source.tiles == UNDRAWN))
    if region.any() and not free.any():
        raise RequestError("objects, events or other layers lock every cell to draw; add --unlock to redraw them")
    free = free & ~tileset.select(request.keep)[source.tiles] & (source.beneath == UNDRAWN)
    return np.where(free, UNDRAWN, source.tiles)
