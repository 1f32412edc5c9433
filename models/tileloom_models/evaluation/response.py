"""Whether maps follow a condition."""

from collections.abc import Sequence
from dataclasses import dataclass

from tileloom.maps import Grid
from tileloom.maps.conditions import Condition, values_of
from tileloom.maps.measures import measure
from tileloom.maps.tileset import TileSet


@dataclass(frozen=True)
class Response:
    """Of the maps that were drawn at one level of a condition."""

    obeyed: float  # the share that landed in that level
    mean: float | None  # of the measure: a count a map, or the walled share of the border. Symmetry has none.


def response(condition: Condition, level: str, grids: Sequence[Grid], tileset: TileSet) -> Response:
    measures = measure(grids, tileset)
    values = values_of(condition.name, measures, tileset)
    obeyed = float((condition.label_of(values) == condition.label(level)).mean())
    if condition.name == "symmetry":
        return Response(obeyed, None)
    return Response(obeyed, float((values if condition.name == "outer-wall" else values * measures.area).mean()))
