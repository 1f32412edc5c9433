"""The `generate` method: typed parameters in, the library's maps out."""

from dataclasses import replace
from typing import Any

import numpy as np
from msgspec.structs import asdict

from tileloom.errors import RequestError
from tileloom.generate.request import OPTIONS, Request
from tileloom.generate.result import Map
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.source import Source
from tileloom.maps.tileset import TileSet
from tileloom.options import to_grid
from tileloom.serve.calls import Call
from tileloom.serve.catalogue import Catalogue
from tileloom.serve.messages import MAX_CELLS, Drawn, Generated, Rows, Step
from tileloom.serve.methods import MapEvent, StepEvent
from tileloom.serve.wire import ProtocolError


def generate(catalogue: Catalogue, params: Any, call: Call) -> Generated:
    """`params` are GenerateParams."""

    def on_step(number: int, tiles: Grid) -> None:
        call.raise_if_stopped()
        if params.watch:
            call.emit(StepEvent(call.id, Step(number, tiles.tolist())))

    generator = catalogue.generator(params.model)
    options = {name: value for name, value in asdict(params).items() if name in OPTIONS}
    if params.map:
        options["source"] = _state_of(catalogue.maps(params.model).source(params.map), params.source)
    if params.sketch is not None:
        options["source"] = _with_sketch(options["source"], params.sketch, generator.tileset)
    request = Request(on_step=on_step, **options)
    job = generator.resolve(request)
    if not params.stream and request.n * job.region.size > MAX_CELLS:
        raise ProtocolError("limit", f"one reply holds at most {MAX_CELLS} cells; ask for fewer maps, or set stream")
    maps = []
    for number, result in enumerate(generator.draw(job, on_pass=call.raise_if_stopped), request.start):
        call.raise_if_stopped()
        if params.stream:
            call.emit(MapEvent(call.id, _drawn(number, result)))
        else:
            maps.append(_drawn(number, result))
    return Generated(maps)


def _state_of(served: Source, rows: Rows | None) -> Source:
    """The served map with those tiles. Where they differ, the file no longer says what a cell is."""
    if rows is None:
        return served
    tiles = to_grid("the source", rows, served.tileset)
    if tiles.shape != served.tiles.shape:
        raise RequestError("the source is not the size of its map; leave out the map")
    plain, same = Source.of(tiles, served.tileset), tiles == served.tiles
    return replace(
        served,
        tiles=tiles,
        editor_ids=np.where(same, served.editor_ids, plain.editor_ids),
        beneath=np.where(same, served.beneath, plain.beneath),
        solid=None if served.solid is None else np.where(same, served.solid, served.tileset.having("wall")[tiles]),
    )


def _with_sketch(source: Source | Rows | None, rows: Rows, tileset: TileSet) -> Source:
    if not tileset.stacks:
        raise RequestError("only a layered model takes a sketch; paint its tiles into the source")
    sketch = to_grid("the sketch", rows, tileset)
    if not isinstance(source, Source):
        tiles = np.full(sketch.shape, UNDRAWN) if source is None else to_grid("the source", source, tileset)
        source = Source.of(tiles, tileset)
    if sketch.shape != source.tiles.shape:
        raise RequestError("the sketch must be the size of the source")
    return replace(source, sketch=sketch)


def _drawn(number: int, result: Map) -> Drawn:
    measurements = result.measurements
    if result.tileset.stacks:  # thousands of zeros would outweigh the map
        counts = {name: count for name, count in measurements["counts"].items() if count}
        measurements = measurements | {"counts": counts}
    return Drawn(
        number,
        result.seed,
        result.tiles.tolist(),
        result.notes,
        result.passes,
        measurements,
        editor_ids=None if result.editor_ids is None else result.editor_ids.tolist(),
        arrival=result.arrival,
        exit=result.exit,
        changed=result.changed,
        kept=result.kept,
        pushes=result.pushes,
        routes=[list(route) for route in result.routes],
    )
