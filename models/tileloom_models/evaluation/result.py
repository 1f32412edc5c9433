"""What an evaluation finds."""

from dataclasses import asdict, dataclass, field
from typing import Any

from tileloom.maps import Grid
from tileloom.maps.tileset import TileSet
from tileloom_models.evaluation.nearest import Match
from tileloom_models.evaluation.response import Response

RAW, RULED, REAL = "raw", "with_rules", "real"
Responses = dict[str, dict[str, dict[str, Response | None]]]  # condition -> level -> RAW or RULED


@dataclass(frozen=True)
class Scores:
    """Of one set of maps. None stands for what these maps are too few, or of the wrong size, to tell."""

    maps: int
    returned: float | None = None
    rules: dict[str, float] = field(default_factory=dict)
    divergence_2x2: float | None = None
    divergence_3x3: float | None = None
    tell_apart_auc: float | None = None
    distinct: float | None = None
    cell_difference: float | None = None
    pattern_distance: float | None = None
    nearest_median: float | None = None
    nearest_least: float | None = None
    near_copies: float | None = None


@dataclass(frozen=True)
class Evaluation:
    seed: int
    real_maps: int
    training_maps: int  # 0 if none were named
    maps_a_level: int
    response_size: str  # width x height of those maps
    scores: dict[str, Scores]  # by RAW, RULED and REAL
    responses: Responses
    notes: tuple[str, ...]
    tileset: TileSet = field(repr=False)
    samples: dict[str, list[Grid]] = field(repr=False)  # as `scores`
    matches: list[Match] = field(repr=False)  # of drawn maps, nearest first

    def to_dict(self) -> dict[str, Any]:
        """The figures, as plain JSON values."""
        plain = ("seed", "real_maps", "training_maps", "maps_a_level", "response_size")
        return {
            **{name: getattr(self, name) for name in plain},
            "scores": {column: asdict(scores) for column, scores in self.scores.items()},
            "responses": {
                name: {level: {c: found and asdict(found) for c, found in row.items()} for level, row in rows.items()}
                for name, rows in self.responses.items()
            },
            "notes": list(self.notes),
        }
