"""A Tiled map in JSON. Everything that is not changed is written back byte for byte."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from tileloom.files import read_bytes
from tileloom.formats.json_places import members
from tileloom.formats.splicing import Edit, Span, spliced
from tileloom.formats.tiled.cell_text import with_numbers
from tileloom.formats.tiled.cells import to_base64
from tileloom.formats.tiled.json_paths import PathFinder
from tileloom.formats.tiled.outline import Block, Box, Outline
from tileloom.maps import Array


class JsonDocument:
    suffixes = (".tmj", ".json")

    def __init__(self, path: Path, outline: Outline, source: bytes | None = None) -> None:
        """`source` is given for a file that is not saved yet."""
        self.outline = outline
        source = read_bytes(path) if source is None else source
        self.text = source.decode(errors="surrogateescape")  # with its byte order mark, if it has one
        self.paths = [(node, key) for node, key in PathFinder(path).places(outline) if isinstance(node[key], str)]

    def cells(self, layer: Outline, block: Outline) -> Any:
        """A list of ids, or base64. `block` is one of the layer's chunks, or the layer itself."""
        data = block["data"]
        if isinstance(data, list) and any(type(gid) is float and not gid.is_integer() for gid in data):
            raise ValueError("a tile id is not a whole number")
        return data

    def rewritten(self, layer: Outline, changes: Sequence[tuple[Block, Array]], move: Callable[[str], str]) -> bytes:
        """The file with new ids in some of the layer's blocks, and with `move` applied to each of its paths."""
        return self.edited([*self.moved_paths(move), *self.cell_edits(layer, changes)])

    @cached_property
    def spans(self) -> dict[tuple[int, str | int], Span]:
        return dict(_spans(self.text, self.text.index("{"), self.outline))

    def edited(self, edits: Iterable[Edit[str]]) -> bytes:
        return spliced(self.text, edits).encode(errors="surrogateescape")

    def moved_paths(self, move: Callable[[str], str]) -> Iterator[Edit[str]]:
        for node, key in self.paths:
            if (new := move(node[key])) != node[key]:
                yield Edit(*self.spans[id(node), key], json.dumps(new, ensure_ascii=False))

    def cell_edits(self, layer: Outline, changes: Sequence[tuple[Block, Array]]) -> list[Edit[str]]:
        edits, chunks = [], []
        for block, gids in changes:
            if block.outline is None:
                chunks.append(json.dumps(json_chunk(layer, block.box, gids)))
            else:
                span = self.spans[id(block.outline), "data"]
                edits.append(Edit(*span, self._new_cells(layer, span, block.gids, gids)))
        if chunks:
            edits.append(self.with_inserted(layer, "chunks", len(layer["chunks"]), chunks))
        return edits

    def with_inserted(self, holder: Outline, key: str, place: int, values: Sequence[str]) -> Edit[str]:
        """New values at that place in one of its lists. Once for an empty list."""
        members = holder[key]
        if place:
            end = self.spans[id(members), place - 1][1]
            return Edit(end, end, "".join(f", {value}" for value in values))
        start = self.spans[id(holder), key][0] + 1
        return Edit(start, start, ", ".join([*values, ""] if members else values))

    def _new_cells(self, layer: Outline, span: Span, old: Array, new: Array) -> str:
        text = self.text[span[0] : span[1]]
        if text.startswith('"'):
            return json.dumps(to_base64(new, layer.get("compression", "")))
        return with_numbers(text, old, new)


def json_cells(layer: Outline, gids: Array) -> str | list[int]:
    if layer.get("encoding") == "base64":
        return to_base64(gids, layer.get("compression", ""))
    return list(gids.ravel().tolist())


def json_chunk(layer: Outline, box: Box, gids: Array) -> Outline:
    left, top, width, height = box
    return {"data": json_cells(layer, gids), "height": height, "width": width, "x": left, "y": top}


def _spans(text: str, start: int, node: Outline | list[Any]) -> Iterator[tuple[tuple[int, str | int], Span]]:
    """Where each member lies, at any depth, by the `id` of what holds it and its key. Cells are not looked into."""
    for key, span in members(text, start).items():
        member = node[key]  # type: ignore[index]
        yield (id(node), key), span
        if isinstance(member, dict) or (isinstance(member, list) and dict in map(type, member)):
            yield from _spans(text, span[0], member)
