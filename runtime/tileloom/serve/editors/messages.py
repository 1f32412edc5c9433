"""The types of the methods for editors. Their cells are in the editor's own coordinates."""

# ruff: noqa: RUF012  (msgspec gives each value its own empty list)

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct

from tileloom.generate.request import MAX_SEED, OPTIONS
from tileloom.maps import MAX_SIDE
from tileloom.serve.messages import Cell, EditorMap, EditorTile, ModelParams, Name, Params, option_field

Coordinate = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
Place = Annotated[tuple[Coordinate, Coordinate], Meta(description="[x, y]")]
Length = Annotated[int, Meta(ge=0, lt=2**31)]
Rects = Annotated[list[tuple[Coordinate, Coordinate, Length, Length]], Meta(description="Each [x, y, width, height].")]
Path = Annotated[str, Meta(min_length=1, max_length=4096, pattern="^[^\\x00]*$")]
PASSED_ON = ("connected", "conditions", "counts", "symmetry", "temperature", "movement")


class LoadParams(ModelParams):
    """The `maps` to learn from, a model's `file`, or a served `model`. `name` is what errors call the first map."""

    maps: list[Path] = []
    file: Path | None = None
    name: Name = ""


class _RedrawParams(ModelParams):
    file: Path | None = None
    layer: str = ""
    name: Name = ""

    described: EditorMap | None = None
    origin: Place = (0, 0)
    scenery: Rects = []

    task: Literal["redraw", "fill", "sketch", "extend"] = "redraw"
    side: Literal["left", "top", "right", "bottom"] = "right"
    by: Annotated[int, Meta(ge=1, le=MAX_SIDE)] = 8
    selection: Rects = []
    locked: Rects = []
    unlock: bool = False
    start: Place | None = None
    goal: Place | None = None
    brush: Annotated[list[str | EditorTile], Meta(max_length=4096)] = []
    amount: Literal["more", "less", "none"] | None = None
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] | None = None
    n: Annotated[int, Meta(ge=1, le=16)] = 4


RedrawParams: Any = defstruct(
    "RedrawParams",
    [option_field(name, option) for name, option in OPTIONS.items() if name in PASSED_ON],
    bases=(_RedrawParams,),
    namespace={"__doc__": "A layered model takes the open map as a `file`, and any other as a `described` layer."},
)


class TrainParams(Params, kw_only=True):
    """The model is written into `folder`."""

    maps: Annotated[list[Path], Meta(min_length=1)]
    folder: Path
    minutes: Annotated[float, Meta(gt=0, le=24 * 60)] = 15


class Loaded(Struct):
    """`model` is its name for other methods, and `counts` are the tiles whose names a designer would know."""

    model: str
    layered: bool
    summary: str
    conditions: dict[str, Any]
    counts: list[str]


class Variation(Struct):
    """`picture` is a PNG in base64. `edits` start from the map as the request gave it."""

    number: int
    seed: int
    picture: str
    message: str
    route: list[Cell]
    edits: dict[str, Any]


class Redrawn(Struct):
    variations: int


class Progress(Struct):
    share: float
    text: str


class Trained(Struct):
    file: str
