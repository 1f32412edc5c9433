"""Changes to a map in JSON."""

import copy
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tileloom.formats.splicing import Edit
from tileloom.formats.tiled.composing import json_object, json_part
from tileloom.formats.tiled.editing import GEOMETRY, Editing, outside
from tileloom.formats.tiled.json_document import JsonDocument
from tileloom.formats.tiled.outline import Block, Layer, Outline
from tileloom.formats.tiled.setups import embedded_json, moved_json
from tileloom.maps import Array
from tileloom.maps.stacks import Setup


class JsonEditing(Editing):
    embeds = "tsj"

    def __init__(self, document: JsonDocument, origin: Path, target: Path) -> None:
        super().__init__(document.outline, origin, target)
        self.document = document
        self._edits: list[Edit[str]] = []
        self._tilesets: list[Outline] = []
        # By the `id` of an outline, since those cannot be keys.
        self._groups: dict[int, Outline] = {}  # whose objects change
        self._pieces: dict[int, list[Outline]] = {}  # of each object that is replaced
        self._added: dict[int, list[Outline]] = defaultdict(list)  # to each group

    def set_cells(self, layer: Layer, changes: Sequence[tuple[Block, Array]]) -> None:
        self._edits += self.document.cell_edits(layer.outline, changes)

    def replace_object(self, group: Layer, item: Outline, pieces: Sequence[Outline]) -> None:
        moved = moved_json(copy.deepcopy(item), "object", self.move, self.origin)
        bare = {key: value for key, value in moved.items() if key not in GEOMETRY} | {"width": 0, "height": 0}
        self._groups[id(group.outline)] = group.outline
        self._pieces[id(item)] = [bare | piece for piece in pieces]

    def add_objects(self, group: Layer, items: Sequence[Outline]) -> None:
        self._groups[id(group.outline)] = group.outline
        self._added[id(group.outline)] += map(json_object, items)

    def _embed(self, setup: Setup, first: int) -> None:
        self._tilesets.append({"firstgid": first} | embedded_json(setup, self.target, self.spell))

    def _refer_to(self, source: str, first: int) -> None:
        self._tilesets.append({"firstgid": first, "source": source})

    def _insert_layer(self, layer: Outline, neighbour: Outline, parent: Outline, over: bool) -> None:
        place = [id(item) for item in parent["layers"]].index(id(neighbour))
        new = [_text(json_part(layer, self.infinite))]
        self._edits.append(self.document.with_inserted(parent, "layers", place + 1 if over else place, new))

    def _map(self) -> bytes:
        document, header = self.document, self.header
        objects = [edit for group in self._groups.values() for edit in self._object_edits(group)]
        edits = [*self._edits, *objects, *outside(document.moved_paths(self.move), objects)]
        if self._tilesets:
            new = [_text(tileset) for tileset in self._tilesets]
            edits.append(document.with_inserted(header, "tilesets", len(header["tilesets"]), new))
        for name, number in self.counters.items():
            if name in header:
                edits.append(Edit(*document.spans[id(header), name], str(number)))
            else:
                start = document.text.index("{") + 1
                edits.append(Edit(start, start, f'"{name}": {number}, '))
        return document.edited(edits)

    def _object_edits(self, group: Outline) -> Iterator[Edit[str]]:
        """An object is cut out with the comma before it, or with the one after it while none has stayed."""
        spans, objects = self.document.spans, group["objects"]
        start = spans[id(group), "objects"][0] + 1
        is_first = True
        for place, item in enumerate(objects):
            own_start, end = spans[id(objects), place]
            pieces = self._pieces.get(id(item))
            if pieces == []:
                yield Edit(start, end, "")
            else:
                if is_first and place:
                    yield Edit(start, self.document.text.index(",", start) + 1, "")
                if pieces:
                    yield Edit(own_start, end, ", ".join(map(_text, pieces)))
                is_first = False
            start = end
        if added := self._added[id(group)]:
            yield Edit(start, start, ("" if is_first else ", ") + ", ".join(map(_text, added)))


def _text(outline: Outline) -> str:
    return json.dumps(outline, ensure_ascii=False)
