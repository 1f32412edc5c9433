"""The `generate` method: typed parameters in, the library's maps out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event as Flag
from typing import Any

from msgspec.structs import asdict

from tileloom.generate.generator import Generator
from tileloom.maps import Grid
from tileloom.serve.messages import (
    MAX_CELLS,
    Drawn,
    Event,
    Generated,
    GenerateParams,
    Id,
    MapEvent,
    Step,
    StepEvent,
    TilesIn,
)
from tileloom.serve.wire import ProtocolError

PROTOCOL_ONLY = ("model", "stream", "watch")


@dataclass(eq=False)
class Call:
    """A request that has been accepted. `emit` sends an event, and waits while the client is behind."""

    id: Id
    emit: Callable[[Event], None]
    stop: Flag = field(default_factory=Flag)

    def raise_if_stopped(self) -> None:
        if self.stop.is_set():
            raise ProtocolError("cancelled", "the request was cancelled")


def generate(generator: Generator, params: GenerateParams, call: Call) -> Generated:
    def on_step(number: int, tiles: Grid) -> None:
        call.raise_if_stopped()
        if params.watch:
            call.emit(StepEvent(call.id, Step(number, tiles.tolist())))

    results = generator.stream(on_step=on_step, **_options(params))
    if not params.stream and params.n * _cells(generator, params) > MAX_CELLS:
        raise ProtocolError("limit", f"one reply holds at most {MAX_CELLS} cells; ask for fewer maps, or set stream")
    maps = []
    for number, result in enumerate(results, params.start):
        call.raise_if_stopped()
        level = None if result.editor_ids is None else result.editor_ids.tolist(), result.arrival, result.exit
        tiles = result.tiles.tolist()
        drawn = Drawn(number, result.seed, tiles, result.notes, result.passes, result.measurements, *level)
        if params.stream:
            call.emit(MapEvent(call.id, drawn))
        else:
            maps.append(drawn)
    return Generated(maps)


def _options(params: GenerateParams) -> dict[str, Any]:
    options = {name: value for name, value in asdict(params).items() if value is not None and name not in PROTOCOL_ONLY}
    for name in {"allow", "ban"} & options.keys():
        options[name] = [(rule.tiles, rule.area) if isinstance(rule, TilesIn) else rule for rule in options[name]]
    return options


def _cells(generator: Generator, params: GenerateParams) -> int:
    usual = params.source and (len(params.source[0]), len(params.source))
    width, height = usual or (generator.profile.width, generator.profile.height)
    return (params.width or width) * (params.height or height)
