"""A Tiled map in JSON. Everything that is not changed is written back byte for byte."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from tileloom.files import read_bytes
from tileloom.formats.json_places import members
from tileloom.formats.splicing import Edit, Span, spliced
from tileloom.formats.tiled.cell_text import with_numbers
from tileloom.formats.tiled.cells import to_base64
from tileloom.formats.tiled.json_paths import PathFinder
from tileloom.formats.tiled.outline import Block, Outline
from tileloom.maps import Array


class JsonDocument:
    suffixes = (".tmj", ".json")

    def __init__(self, path: Path, outline: Outline) -> None:
        self.outline = outline
        self.text = read_bytes(path).decode(errors="surrogateescape")  # with its byte order mark, if it has one
        self.paths = [(node, key) for node, key in PathFinder(path).places(outline) if isinstance(node[key], str)]

    def cells(self, layer: Outline, block: Outline) -> Any:
        """A list of ids, or base64. `block` is one of the layer's chunks, or the layer itself."""
        return block["data"]

    def rewritten(self, layer: Outline, changes: Sequence[tuple[Block, Array]], move: Callable[[str], str]) -> bytes:
        """The file with new ids in some of the layer's blocks, and with `move` applied to each of its paths."""
        spans = dict(_spans(self.text, self.text.index("{"), self.outline))
        edits = []
        for node, key in self.paths:
            if (new := move(node[key])) != node[key]:
                edits.append(Edit(*spans[id(node), key], json.dumps(new, ensure_ascii=False)))
        for block, gids in changes:
            if block.outline is None:
                edits.append(self._new_chunk(layer, spans[id(layer), "chunks"], block, gids))
            else:
                span = spans[id(block.outline), "data"]
                edits.append(Edit(*span, self._new_cells(layer, span, block.gids, gids)))
        return spliced(self.text, edits).encode(errors="surrogateescape")

    def _new_cells(self, layer: Outline, span: Span, old: Array, new: Array) -> str:
        text = self.text[span[0] : span[1]]
        if text.startswith('"'):
            return json.dumps(to_base64(new, layer.get("compression", "")))
        return with_numbers(text, old, new)

    def _new_chunk(self, layer: Outline, chunks: Span, block: Block, gids: Array) -> Edit[str]:
        packed = layer.get("encoding") == "base64"
        data = to_base64(gids, layer.get("compression", "")) if packed else gids.ravel().tolist()
        left, top, width, height = block.box
        chunk = {"data": data, "height": height, "width": width, "x": left, "y": top}
        after_last = self.text.rindex("}", *chunks) + 1
        return Edit(after_last, after_last, f", {json.dumps(chunk)}")


def _spans(text: str, start: int, node: Outline | list[Any]) -> Iterator[tuple[tuple[int, str | int], Span]]:
    """Where each member lies, at any depth, by the `id` of what holds it and its key. Cells are not looked into."""
    for key, span in members(text, start).items():
        member = node[key]  # type: ignore[index]
        yield (id(node), key), span
        if isinstance(member, dict) or (isinstance(member, list) and dict in map(type, member)):
            yield from _spans(text, span[0], member)
