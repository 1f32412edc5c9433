"""The `redraw` method: variations of part of the open map, each as a picture and a list of edits."""

import random
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from tileloom.errors import RuleError, TileloomError, counted
from tileloom.generate.generator import Generator
from tileloom.generate.request import MAX_SEED, Request
from tileloom.generate.result import Map
from tileloom.serve.calls import Call
from tileloom.serve.editors.canvases import Canvas, canvas_of
from tileloom.serve.editors.intent import Intent
from tileloom.serve.editors.loading import calling
from tileloom.serve.editors.messages import Redrawn, Variation
from tileloom.serve.editors.plans import Plan
from tileloom.serve.methods import VariationEvent
from tileloom.serve.previews import thumbnail, to_png
from tileloom.serve.wire import ProtocolError

SHORT_SEEDS = 10**6  # easy to note down
CELL = re.compile(r"(?<![\d,])(\d{1,3}),(0|[1-9]\d{0,2})(?!,?\d| cell)")  # and not a count, such as 1,200 cells


def redraw(generator: Generator, params: Any, call: Call) -> Redrawn:
    """`params` are RedrawParams."""
    with calling(params.file, params.name):
        canvas = canvas_of(params, generator.tileset)
        intent = Intent(params, canvas)
        first = random.randrange(SHORT_SEEDS) if params.seed is None else params.seed
        seeds, sent = range(first, min(first + params.n, MAX_SEED + 1)), 0
        try:
            for plan, result in _draw(generator, intent, seeds, call):
                call.emit(VariationEvent(call.id, _variation(sent, canvas, plan, result)))
                sent += 1
        except ProtocolError:
            raise
        except TileloomError as error:
            raise type(error)(_in_editor_cells(_in_editor_words(str(error), intent), canvas)) from None
    return Redrawn(sent)


def _draw(generator: Generator, intent: Intent, seeds: range, call: Call) -> Iterator[tuple[Plan, Map]]:
    """The maps of the first plan that gives one. They are drawn one by one, so that the first is there soon."""
    clashes = []
    for plan in intent.plans():
        request = Request(seed=seeds[0], on_step=lambda number, tiles: call.raise_if_stopped(), **plan.options)
        try:
            job = generator.resolve(request)
            [result] = generator.draw(job, call.raise_if_stopped)
        except RuleError as clash:
            clashes.append(clash)
            continue
        yield plan, result
        for seed in seeds[1:]:
            job.request = replace(job.request, seed=seed)
            with suppress(RuleError):  # the designer has the others to choose from
                [result] = generator.draw(job, call.raise_if_stopped)
                yield plan, result
        return
    raise clashes[0]


def _variation(number: int, canvas: Canvas, plan: Plan, result: Map) -> Variation:
    before = canvas.source.tiles
    tiles = np.where(plan.region, result.tiles, before)
    drawn = plan.region
    if result.tileset.stacks and result.drawn is not None:
        drawn = (drawn & result.drawn) | (tiles != before)
    route = np.array([cell for route in result.routes for cell in route], int).reshape(-1, 2)

    changed = int(np.sum(tiles != before)) if result.editor_ids is None else result.changed
    kept = f", and had to keep {result.kept}" if result.kept else ""
    sentences = [f"Seed {result.seed} changed {counted(changed or 0, 'cell')}{kept}.", plan.note]
    sentences += [_in_editor_cells(f"{note[0].upper()}{note[1:]}.", canvas) for note in result.notes]
    return Variation(
        number,
        result.seed,
        to_png(thumbnail(tiles, result.tileset, plan.region, route)),
        " ".join(" ".join(sentences).split()),
        canvas.to_editor(route).tolist(),
        canvas.edits(result, tiles, drawn),
    )


def _in_editor_words(message: str, intent: Intent) -> str:
    """A plugin has no control for tries, and shows a stack as its picture, never as a name such as land:3+land:12."""
    message = message.replace("Loosen a rule, draw a larger area, or raise tries", "Ask for less, or select more")
    if not intent.tileset.stacks:
        return message
    if intent.brush:
        message = message.replace(f"ban {','.join(intent.brush.names)}", "none of the brush's tile")
        message = message.replace(f"{intent.brush.names[0]} tile", "brush tile")
    message = re.sub(r"ban empty(~\d+|,empty)*", "filling every cell", message)
    return re.sub(r"(?<=: the ).+?(?= at -?\d+,\d+ is kept)", "tile", message)


def _in_editor_cells(message: str, canvas: Canvas) -> str:
    def spell(found: re.Match[str]) -> str:
        cells = np.array([[int(found[1]), int(found[2])]])
        if not canvas.holds(cells).all():
            return found[0]
        [(x, y)] = canvas.to_editor(cells).tolist()
        return f"{x},{y}"

    return CELL.sub(spell, message)
