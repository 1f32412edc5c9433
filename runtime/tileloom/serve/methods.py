"""Each method's types, and the messages that carry them."""

from typing import Any

from msgspec import Struct

from tileloom.serve import messages as types
from tileloom.serve.editors import messages as editors
from tileloom.serve.messages import Id, Params


class StepEvent(Struct):
    id: Id
    step: types.Step


class MapEvent(Struct):
    id: Id
    map: types.Drawn


class VariationEvent(Struct):
    id: Id
    variation: editors.Variation


class ProgressEvent(Struct):
    id: Id
    progress: editors.Progress


class Success(Struct):
    id: Id
    result: Any


class Failure(Struct):
    id: Id
    error: types.Problem


Event = StepEvent | MapEvent | VariationEvent | ProgressEvent
Reply = Success | Failure
Methods = dict[str, tuple[type[Params], type[Struct]]]

# These name files, so they are only for a client that has started the server itself.
EDITOR_METHODS: Methods = {
    "load": (editors.LoadParams, editors.Loaded),
    "redraw": (editors.RedrawParams, editors.Redrawn),
    "train": (editors.TrainParams, editors.Trained),
}
METHODS: Methods = {
    "hello": (Params, types.Hello),
    "models": (Params, types.Models),
    "describe": (types.ModelParams, types.Description),
    "generate": (types.GenerateParams, types.Generated),
    "cancel": (types.CancelParams, types.Cancelled),
    "read": (types.ReadParams, types.Read),
    "write": (types.WriteParams, types.Written),
    "maps": (types.ModelParams, types.MapList),
    "open": (types.OpenParams, types.Opened),
    "tiles": (types.ModelParams, types.TileFacts),
    "picture": (types.PictureParams, types.Picture),
    "match": (types.MatchParams, types.Matched),
    "paint": (types.PaintParams, types.Strokes),
    "play_start": (types.StartParams, types.Played),
    "play_step": (types.MoveParams, types.Played),
    "play_stop": (types.SessionParams, types.Stopped),
    **EDITOR_METHODS,
}
