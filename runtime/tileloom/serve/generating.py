"""The `generate` method: typed parameters in, the library's maps out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event as Flag
from typing import Any

from msgspec.structs import asdict

from tileloom.generate.generator import Generator
from tileloom.generate.request import OPTIONS, Request
from tileloom.generate.result import Map
from tileloom.maps import Grid
from tileloom.serve.messages import (
    MAX_CELLS,
    Drawn,
    Event,
    Generated,
    Id,
    MapEvent,
    Step,
    StepEvent,
)
from tileloom.serve.wire import ProtocolError


@dataclass(eq=False)
class Call:
    """A request that has been accepted. `emit` sends an event, and waits while the client is behind."""

    id: Id
    emit: Callable[[Event], None]
    stop: Flag = field(default_factory=Flag)

    def raise_if_stopped(self) -> None:
        if self.stop.is_set():
            raise ProtocolError("cancelled", "the request was cancelled")


def generate(generator: Generator, params: Any, call: Call) -> Generated:
    """`params` are GenerateParams."""

    def on_step(number: int, tiles: Grid) -> None:
        call.raise_if_stopped()
        if params.watch:
            call.emit(StepEvent(call.id, Step(number, tiles.tolist())))

    request = Request(on_step=on_step, **{name: value for name, value in asdict(params).items() if name in OPTIONS})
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
    )
