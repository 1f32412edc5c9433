"""The maps of a Godot scene, as the rest of Tileloom sees them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tileloom.formats.contents import understanding
from tileloom.formats.godot.art import Art
from tileloom.formats.godot.cells import NO_TILE, spelled
from tileloom.formats.godot.maps import SceneMap
from tileloom.formats.godot.new import blank_of, empty_map
from tileloom.formats.godot.reading import read_maps
from tileloom.formats.godot.standing import fixed_cells
from tileloom.formats.godot.writing import Rewriter
from tileloom.formats.layered import EMPTY, EditorTile, Layer, LayeredMap, Layers, TileFacts
from tileloom.formats.tile_collision import TileCollision
from tileloom.maps import Array, Cell
from tileloom.maps.stacks import Setup

WHAT = "Godot scene"


def read(path: Path, layers: Sequence[str] = ()) -> list[LayeredMap]:
    with understanding(path, WHAT):
        return [GodotMap(found) for found in read_maps(path, layers)]


def new_map(blank: Setup, width: int, height: int, target: Path) -> LayeredMap:
    with understanding(target, WHAT):
        return GodotMap(empty_map(blank, width, height, target))


class GodotMap(LayeredMap):
    suffixes = (".tscn",)
    origin: Cell  # the lowest layer's cell at the map's top left; if it is isometric, as a diamond-down layout counts

    def __init__(self, found: SceneMap) -> None:
        self._found = found
        self.path, self.name = found.scene.document.path, found.name
        lowest = found.planes[0]
        self.origin = int(lowest.corner[0]), int(lowest.corner[1])
        self.cell_size = lowest.layer.tileset.lattice.cell_size
        self.isometric = lowest.layer.tileset.lattice.isometric
        standing = [node for node in found.standing if node.space is lowest.layer.node.space]
        self.fixed = fixed_cells(standing, found.to_cells(), found.shape)
        origins = dict.fromkeys(origin for plane in found.planes for origin in plane.collision.origins())
        self.collision = " and ".join(origins)
        self._art: list[Art] = []  # for each tileset of the content
        self.content = self._content()

    def facts(self, tile: EditorTile) -> TileFacts:
        tileset = self._art[tile.tileset].tileset
        with understanding(tileset.section.document.path if tileset.section else self.path, "Godot tile set"):
            return self._art[tile.tileset].facts(tile.number, tile.flips)

    def takes(self, layer: int, tileset: Setup) -> bool:
        return self._found.planes[layer].layer.tileset.setup == tileset

    def blank(self) -> Setup:
        with understanding(self.path, WHAT):
            return blank_of(self._found)

    def rewritten(self, content: Layers, drawn: Array, target: Path) -> dict[Path, bytes]:
        with understanding(self.path, WHAT):
            return {target: Rewriter(self._found, content, drawn, target).scene_bytes()}

    def _content(self) -> Layers:
        layers = []
        tiles: dict[EditorTile, int] = {}
        tilesets: list[Setup] = []
        collision = TileCollision.none(self._found.shape)
        roles = np.zeros(self._found.shape, np.uint8)
        for plane in self._found.planes:
            tileset = plane.layer.tileset
            if tileset.setup not in tilesets:
                tilesets.append(tileset.setup)
                self._art.append(Art(tileset))
            place = tilesets.index(tileset.setup)
            codes = plane.codes(self._found.shape)
            used = np.append(np.unique(plane.layer.records["code"]), NO_TILE)
            places = [tiles.setdefault(EditorTile(place, *spelled(code)), len(tiles)) for code in used[:-1].tolist()]
            cells = np.array([*places, EMPTY], np.int32)[np.searchsorted(used, codes)]
            layers.append(Layer(plane.name, cells, plane.above, plane.layer.shown, plane.layer.opacity))
            plane.add_collision(collision, codes)
            roles = np.maximum(roles, plane.roles(codes))
        return Layers(layers, list(tiles), tilesets, collision.solid, collision.overhangs, roles)
