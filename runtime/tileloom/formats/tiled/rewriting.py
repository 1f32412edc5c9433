"""A copy of a layered map with new content in some cells, and with their collision written as the map writes it."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tileloom.formats import layered
from tileloom.formats.layered import EMPTY, Layers
from tileloom.formats.movement_roles import CELL_ROLES
from tileloom.formats.tiled.barriers import Barriers
from tileloom.formats.tiled.blocks import changes, is_infinite
from tileloom.formats.tiled.cells import ID_BITS
from tileloom.formats.tiled.composing import storage_of
from tileloom.formats.tiled.editing import Changes, Editing
from tileloom.formats.tiled.habits import Habits
from tileloom.formats.tiled.json_editing import JsonEditing
from tileloom.formats.tiled.meanings import is_collision_layer, says_solid
from tileloom.formats.tiled.numbering import Numbering
from tileloom.formats.tiled.objects import Footprints
from tileloom.formats.tiled.outline import Layer, Outline
from tileloom.formats.tiled.tile_roles import tile_roles, without_roles
from tileloom.formats.tiled.tile_shapes import tile_collision
from tileloom.formats.tiled.whole_map import TileLayer, WholeMap
from tileloom.formats.tiled.xml_document import XmlDocument
from tileloom.formats.tiled.xml_editing import XmlEditing
from tileloom.maps import Array


class Painted(NamedTuple):
    """A layer of the copy."""

    wanted: layered.Layer
    own: TileLayer | None  # None for a new one
    gids: Array

    @property
    def marks_collision(self) -> bool:
        if self.own:
            return self.own.is_collision
        return not self.wanted.visible and is_collision_layer(Layer(self.wanted.name, {"visible": False}, (0, 0)))

    def blocking(self, footprints: Footprints) -> Array:
        return without_roles(self.gids, self.wanted.name, footprints)


def rewritten(
    whole: WholeMap, habits: Habits, old: Layers, content: Layers, drawn: Array, target: Path
) -> dict[Path, bytes]:
    document = whole.document
    if isinstance(document, XmlDocument):
        editing: Editing = XmlEditing(document, whole.origin, target)
    else:
        editing = JsonEditing(document, whole.origin, target)
    edit(whole, habits, old, content, drawn, editing)
    return editing.files()


def edit(whole: WholeMap, habits: Habits, old: Layers, content: Layers, drawn: Array, editing: Changes) -> None:
    """`old` is the map's own content."""
    numbering = Numbering(whole, editing)
    layers = _painted(whole, old, content, drawn, numbering)
    assert old.roles is not None
    roles = old.roles if content.roles is None else content.roles
    changed = drawn & ((content.solid != old.solid) | (roles != old.roles))
    for layer in layers:
        changed |= layer.gids != (layer.own.gids if layer.own else 0)

    barriers = Barriers(whole, editing)
    solid = barriers.trim(whole.objects.barriers, drawn, changed) | whole.objects.solid_pictures
    footprints = Footprints(whole.path, whole.projection, numbering.tilesets)
    for layer in layers:
        if layer.marks_collision:
            layer.gids[drawn & ~content.solid & (layer.blocking(footprints) != 0)] = 0
        if layer.marks_collision or (layer.own and says_solid(layer.own.source.outline)):
            solid |= layer.blocking(footprints) & ID_BITS != 0
    shown = [layer.blocking(footprints) for layer in layers if not layer.marks_collision]
    by_tiles = tile_collision(shown, whole.size, footprints).solid
    lacking = drawn & content.solid & ~solid & ~by_tiles
    if habits.marker and lacking.any():
        marks = [layer.gids for layer in layers if layer.own][habits.marker["layer"]]
        marks[lacking] = numbering.gid(habits.marker["tileset"], habits.marker["number"])
    _write_layers(whole, layers, editing)
    only_by_tiles = habits.group is None and (habits.by_tiles or by_tiles.any())
    if lacking.any() and not habits.marker and not only_by_tiles:
        barriers.add(lacking, habits.group, habits.barrier, "Collisions")

    # A role that no tile gives needs an object.
    by_tiles = np.maximum.reduce([tile_roles(layer.gids, layer.wanted.name, footprints) for layer in layers])
    for code, role in enumerate(CELL_ROLES[1:], 1):
        covered = barriers.trim(whole.objects.with_role.get(role, []), drawn, changed)
        lacking = drawn & (roles == code) & (by_tiles != code) & ~covered
        if lacking.any():
            plain = {"properties": [{"name": "role", "type": "string", "value": role}]}
            group, kind = habits.with_role.get(role, (None, plain))
            barriers.add(lacking, group, kind, role)
    barriers.finish()


def _painted(whole: WholeMap, old: Layers, content: Layers, drawn: Array, numbering: Numbering) -> list[Painted]:
    gids = np.zeros(len(content.tiles) + 1, np.int64)  # the last is for EMPTY
    waiting = list(zip(whole.layers, old.layers, strict=True))
    layers = []
    for wanted in content.layers:
        own, cells, new = None, np.zeros(whole.size, np.int64), drawn
        if waiting and waiting[0][1].name == wanted.name:
            own, before = waiting.pop(0)
            cells, new = own.gids.copy(), drawn & (wanted.cells != before.cells)
        for place in np.unique(wanted.cells[new]).tolist():
            if place != EMPTY and not gids[place]:
                tile = content.tiles[place]
                gids[place] = numbering.gid(content.tilesets[tile.tileset], int(tile.number), tile.flips)
        cells[new] = gids[wanted.cells[new]]
        layers.append(Painted(wanted, own, cells))
    assert not waiting, "the content has all the map's own layers"
    return layers


def _write_layers(whole: WholeMap, layers: Sequence[Painted], editing: Changes) -> None:
    neighbour, over = whole.layers[0].source, False
    for layer in layers:
        if layer.own:
            neighbour, over = layer.own.source, True
            editing.set_cells(neighbour, changes(layer.own.blocks, whole.box, layer.gids))
            continue
        # It goes in those of its neighbour's groups that its name has, and in any that it cannot be ordered outside.
        chain = [whole.header, *neighbour.groups, neighbour.outline]
        while len(chain) > 2 and not layer.wanted.name.startswith(_prefix(chain)) and _is_at_end(chain, over):
            chain.pop()
        name = layer.wanted.name.removeprefix(_prefix(chain))
        editing.add_layer(_new_layer(whole, layer, name), chain[-1], chain[-2], over)


def _prefix(chain: Sequence[Outline]) -> str:
    """What the groups between the map and a layer put before its name."""
    return "".join(f"{group.get('name', '')}/" for group in chain[1:-1])


def _is_at_end(chain: Sequence[Outline], top: bool) -> bool:
    """Whether the last of the chain is the top, or the bottom, of its group's tiles."""
    siblings = [layer for layer in chain[-2]["layers"] if layer["type"] in ("tilelayer", "group")]
    return siblings[-1 if top else 0] is chain[-1]


def _new_layer(whole: WholeMap, layer: Painted, name: str) -> Outline:
    outline: Outline = {"type": "tilelayer", "name": name, "width": whole.box[2], "height": whole.box[3]}
    if not layer.wanted.visible:
        outline["visible"] = False
    if layer.wanted.opacity != 1:
        outline["opacity"] = layer.wanted.opacity
    blocks = [(whole.box, layer.gids)]
    if is_infinite(whole.header):
        blocks = [(block.box, gids) for block, gids in changes([], whole.box, layer.gids)]
    return outline | storage_of(whole.layers[0].source.outline) | {"blocks": blocks}
