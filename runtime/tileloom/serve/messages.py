"""The protocol's types. Requests are checked against them, and the published schema is made from them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, defstruct

from tileloom.generate.request import OPTIONS, Option

VERSION = 1

Id = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=128)] | None
Name = Annotated[str, Meta(max_length=256)]
Rows = Annotated[list[list[int]], Meta(description="Rows of tile ids, from the top; -1 is a cell to draw.")]
Area = Annotated[
    list[int | list[int | bool]], Meta(description="[x, y, width, height], or a mask: rows of 0 and 1, or of booleans.")
]
Frame = Annotated[list[list[int | list[int]]], Meta(description="Rows of tile ids, or of [red, green, blue] pixels.")]
Cell = Annotated[tuple[int, int], Meta(description="[x, y]")]
Index = Annotated[int, Meta(ge=0, lt=2**31)]
Flips = Literal["", "h", "v", "d", "hv", "hd", "vd", "hvd"]
Kind = Literal["generator", "world"]
ErrorKind = Literal["protocol", "limit", "busy", "request", "rule", "model", "cancelled", "internal"]
MAX_TILESETS = 1024
MAX_CELLS = 2**20  # in the maps of one reply


class Params(Struct, forbid_unknown_fields=True, kw_only=True):
    """No parameters."""


class ModelParams(Params):
    """A served model's name, never a path; by default the first that suits the method."""

    model: Name | None = None


def option_field(name: str, option: Option) -> tuple[str, Any, None]:
    limit = option.kind.most_entries if option.kind.repeats else None
    return name, Annotated[option.kind.json, Meta(description=option.help, max_length=limit)] | None, None


GenerateParams: Any = defstruct(
    "GenerateParams",
    [
        *(option_field(name, option) for name, option in OPTIONS.items() if option.kind.json),
        ("map", Annotated[Name, Meta(description="The served map that `source` is a state of.")] | None, None),
        ("unlock", Annotated[bool, Meta(description="Also redraw the cells under that map's objects.")], False),
        ("sketch", Annotated[list[list[int]], Meta(description="Rows of wished tiles, or -1.")] | None, None),
        ("stream", bool, False),
        ("watch", bool, False),
    ],
    bases=(ModelParams,),
    namespace={"__doc__": "The fields of a request. One that is null or left out has the library's default."},
)


class CancelParams(Params):
    """The id of the request to stop."""

    id: Id


class ReadParams(ModelParams, kw_only=True):
    """The contents of a text file of maps. `name` is only what errors call it."""

    text: str
    name: Name = "the text"


class WriteParams(ModelParams, kw_only=True):
    """The format `own` is that of the served `map`, whose other contents are kept, or else of the model's editor."""

    maps: Annotated[list[Rows], Meta(min_length=1)]
    format: Literal["txt", "png", "own"] = "txt"
    map: Name | None = None


class OpenParams(ModelParams, kw_only=True):
    """`map` is a name from `maps`."""

    map: Name


class PictureParams(ModelParams, kw_only=True):
    """The picture is scaled down to at most `most` pixels a side."""

    tiles: Rows
    most: Annotated[int, Meta(ge=16, le=4096)] = 2048


class NamedTile(Params):
    """What the designer has called a tile. The first name that the model knows counts."""

    number: Index
    names: list[str]
    alternative: Index = 0


class EditorTileset(Params):
    """`numbers` are those of all its tiles, counted row by row in its picture.

    Of its `names`, the first that the model knows counts. With `any_name`, for an editor whose tilesets need no
    name, it is otherwise taken for the model's main tileset. `image` tells tilesets of one name apart: it is the path
    of the picture, with forward slashes, and is never opened. A collection of pictures gives its first, and no
    `tile_size`.
    """

    names: list[str]
    numbers: list[Index]
    named: list[NamedTile] = []
    any_name: bool = False
    image: Annotated[str, Meta(max_length=4096)] = ""
    tile_size: tuple[Index, Index] | None = None


class EditorTile(Struct, forbid_unknown_fields=True, frozen=True):
    """`tileset` is a place in `tilesets`. An alternative with no name has that of alternative 0."""

    tileset: Index
    number: Index
    alternative: Index = 0
    flips: Flips = ""


class EditorLayer(Params):
    """`cells` are rows of places in the map's `tiles`, or -1 if empty. `empty` names what the empty ones are."""

    cells: list[list[int]]
    empty: str = ""


class EditorMap(Params):
    """A map as it is in an editor, in the editor's own terms. `tiles` are those that its cells use."""

    tilesets: Annotated[list[EditorTileset], Meta(max_length=MAX_TILESETS)]
    tiles: list[EditorTile]
    layers: list[EditorLayer]


class MatchParams(ModelParams, kw_only=True):
    """`region` is the cells to be drawn, and `layer` a place in the map's `layers`."""

    map: EditorMap
    region: Area
    layer: Index = 0


class PaintParams(MatchParams, kw_only=True):
    """`tiles` and `editor_ids` are those of a map from `generate`."""

    tiles: Rows
    editor_ids: list[list[int]] | None = None


class StartParams(ModelParams, kw_only=True):
    """The arguments of `WorldModel.reset`."""

    frame: Frame
    seed: int | None = None
    temperature: float = 0.0


class SessionParams(Params):
    session: Name


class MoveParams(SessionParams):
    """An action's name or index, or a vector if the model's actions are continuous."""

    action: Name | int | list[float]


class Hello(Struct):
    protocol: int
    version: str
    methods: list[str]
    limits: dict[str, int]


class Served(Struct):
    name: str
    kind: Kind


class Models(Struct):
    models: list[Served]


class Art(Struct):
    """A base64 PNG of all tiles in the order of their ids, `columns` to a row, each `size` pixels square.

    Only a layered model has more than one row.
    """

    png: str
    size: int
    columns: int


class Description(Struct):
    """`description` is the model's own `describe()`. That of a layered model has `stacks`.

    There, `made_of` lists for each tile id its [layer, part] pairs from the bottom up: places in `layers` and `parts`.
    A part is one of the editor's tiles: a place in `tilesets`, its `number` there, its `flips`, and the `names` that
    counts and bans may call it by. A tileset has the names of its `files`, without their folders.
    """

    name: str
    kind: Kind
    description: dict[str, Any]
    art: Art | None


class Drawn(Struct, omit_defaults=True):
    """`editor_ids` are the game's own tiles, where the model has a palette. A redraw has `changed` and `kept`.

    With a layered model, the `counts` in `measurements` leave out the stacks that the map does not have.
    """

    number: int
    seed: int
    tiles: Rows
    notes: tuple[str, ...]
    passes: int
    measurements: dict[str, Any]
    editor_ids: list[list[int]] | None = None
    arrival: Cell | None = None
    exit: Cell | None = None
    changed: int | None = None
    kept: int | None = None
    pushes: int | None = None
    routes: list[list[Cell]] = []


class Generated(Struct):
    """`maps` is empty if they were streamed."""

    maps: list[Drawn]


class Cancelled(Struct):
    cancelled: bool


class Read(Struct):
    maps: list[Rows]


class Written(Struct, omit_defaults=True):
    """The text, or else the file in base64. One in its `own` format has a `name`."""

    content: str
    name: str | None = None


class Listed(Struct):
    name: str
    width: int
    height: int


class MapList(Struct):
    maps: list[Listed]


class Opened(Struct):
    """`locked` is 1 in the cells that objects stand on."""

    tiles: Rows
    locked: list[list[int]]


class TileFacts(Struct):
    """For each tile id, how many cells of the served maps have it, and the words to search it by."""

    uses: list[int]
    words: list[str]


class Picture(Struct):
    """`png` is in base64, and the sizes are in its pixels."""

    png: str
    width: int
    height: int
    cell_size: tuple[int, int]
    isometric: bool


class Matched(Struct):
    """`source` is for `generate`. It is null if a tile stands for nothing, and `unmapped` is then its first cell.

    `missing` names the model's tiles that nothing stands for, which therefore cannot be painted.
    `source_ids` is for `generate` too: each cell's editor id, or null. It is null unless the model has a palette.
    """

    source: Rows | None
    source_ids: list[list[int | None]] | None
    unmapped: Cell | None
    missing: list[str]


class Stroke(Struct):
    """The cells to set to one tile, or to empty if it is null."""

    tile: EditorTile | None
    cells: list[Cell]


class Strokes(Struct):
    """Only cells that change are listed."""

    strokes: list[Stroke]


class Played(Struct):
    session: str
    frame: Frame


class Stopped(Struct):
    stopped: bool


class Step(Struct):
    number: int
    tiles: Rows


class Problem(Struct):
    kind: ErrorKind
    message: str
