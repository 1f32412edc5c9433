"""Each level of an LDtk project, as a map of its IntGrid and Tiles layers. Auto-layers follow from those."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL.Image import Image

from tileloom.errors import FileError
from tileloom.formats.contents import NoMaps, check_size, read_json, understanding
from tileloom.formats.layered import EMPTY, FILE, EditorTile, Layer, LayeredMap, Layers, TileFacts
from tileloom.formats.ldtk.art import restore_art
from tileloom.formats.ldtk.blank import from_template, template
from tileloom.formats.ldtk.choice import chosen_layers, has_parallax, layers_above, painted_layers
from tileloom.formats.ldtk.document import WHAT, Document
from tileloom.formats.ldtk.layers import Json, layer_of, read_values
from tileloom.formats.ldtk.meanings import is_collision_layer, solid_tags, solid_values, tile_roles, value_role
from tileloom.formats.ldtk.picture import has_auto_art, level_picture
from tileloom.formats.ldtk.piles import parse, read_piles, spell
from tileloom.formats.ldtk.placed import painted_over, resting_on, under_entities
from tileloom.formats.ldtk.repainting import Repainting
from tileloom.formats.ldtk.tilesets import FORMAT, Tilesets, is_same_tileset
from tileloom.formats.movement_roles import CELL_ROLES, role_named
from tileloom.maps import Array
from tileloom.maps.stacks import Setup


def read(path: Path, layers: Sequence[str] = ()) -> list[LayeredMap]:
    if path.suffix.lower() == ".ldtkl":
        raise FileError(f"{path} is one level of an LDtk project; give PROJECT.ldtk#{path.stem} instead")
    with understanding(path, WHAT):
        return _maps(Document.read(path, read_json(path)), layers)


def new_map(blank: Setup, width: int, height: int, target: Path) -> LayeredMap:
    origin, size = Path(blank["origin"].removeprefix(FILE)), blank["gridSize"]
    with understanding(origin, WHAT):
        document = from_template(blank["project"], origin, width * size, height * size, target)
        [level] = _maps(document, blank["layers"])
        return level


def _maps(document: Document, names: Sequence[str]) -> list[LayeredMap]:
    definitions, tilesets, above = chosen_layers(document, names), Tilesets(document), layers_above(document)
    maps: list[LayeredMap] = []
    for position, level in enumerate(document.levels):
        layers = [layer for item in definitions[::-1] if (layer := layer_of(level.data, item["uid"]))]
        if not names:
            layers = [layer for layer in layers if _counts(document, layer)]
        # A layer that was shifted in this level alone may have another number of cells.
        layers = [layer for layer in layers if _shape(layer) == _shape(layers[0])]
        if layers:
            maps.append(LevelMap(tilesets, position, layers, above))
    if not maps:
        raise NoMaps(f"{document.path} holds no maps")
    return maps


def _counts(document: Document, layer: Json) -> bool:
    """The game reads an IntGrid, and the rules draw from it, even if it is hidden."""
    definition = document.layer_definitions[layer["layerDefUid"]]
    return layer.get("visible", True) or layer["__type"] == "IntGrid" or _marks_cells(definition)


def _marks_cells(definition: Json) -> bool:
    return is_collision_layer(definition) or bool(role_named(definition["identifier"]))


def _shape(layer: Json) -> tuple[int, int]:
    return layer["__cHei"], layer["__cWid"]


class LevelMap(LayeredMap):
    suffixes = (".ldtk",)
    isometric = False

    def __init__(self, tilesets: Tilesets, position: int, layers: list[Json], above: set[int]) -> None:
        """`layers` are the level's own, from the bottom up."""
        self.tilesets, self.document, self.position = tilesets, tilesets.document, position
        self.level, self.layers = self.document.levels[position], layers
        self.definitions = [self.document.layer_definitions[layer["layerDefUid"]] for layer in layers]
        self.setups = [tilesets.setup_of_layer(layer) for layer in layers]
        self.path, self.name = self.document.path, str(self.level.entry["identifier"])
        self.cell_size = (layers[0]["__gridSize"], layers[0]["__gridSize"])
        check_size(self.path, layers[0]["__cWid"], layers[0]["__cHei"])
        self.content = self._content(above)
        self.collision = ", ".join(dict.fromkeys(name for index in range(len(layers)) for name in self._sources(index)))
        self.fixed = self._fixed()

    def facts(self, tile: EditorTile) -> TileFacts:
        index = self.setups.index(self.content.tilesets[tile.tileset])
        definition, layer = self.definitions[index], self.layers[index]
        with understanding(self.path, WHAT):
            if layer["__type"] == "IntGrid":
                return self.tilesets.value_facts(definition, int(tile.number))
            return self.tilesets.pile_facts(definition, layer, parse(tile.number, tile.flips))

    def takes(self, layer: int, tileset: Setup) -> bool:
        return is_same_tileset(self.setups[layer], tileset)

    def blank(self) -> Setup:
        with understanding(self.path, WHAT):
            return {
                "format": FORMAT,
                "origin": f"{FILE}{self.document.origin.parent.resolve() / self.document.origin.name}",
                "project": template(self.document, self.level),
                "layers": [definition["identifier"] for definition in self.definitions],
                "gridSize": self.cell_size[0],
            }

    def rewritten(self, content: Layers, drawn: Array, target: Path) -> dict[Path, bytes]:
        with understanding(self.path, WHAT):
            return self._repainted(content, drawn).files(target)

    def picture(self, content: Layers, drawn: Array) -> Image | None:
        with understanding(self.path, WHAT):
            copy = self._repainted(content, drawn)
            restore_art(copy.document.definitions, copy.level.data)
            if not has_auto_art(copy.level.data):
                return None
            height, width = np.multiply(drawn.shape, self.cell_size[0]).tolist()
            return level_picture(Tilesets(copy.document), copy.level.data, (width, height))

    def _repainted(self, content: Layers, drawn: Array) -> Repainting:
        uids = [definition["uid"] for definition in self.definitions]
        repainting = Repainting(self.document.copy(), self.position, self.content, uids)
        repainting.paint(content, drawn)
        return repainting

    def _content(self, above: set[int]) -> Layers:
        tilesets = [setup for index, setup in enumerate(self.setups) if setup not in self.setups[:index]]
        places: dict[EditorTile, int] = {}
        layers, solid = [], np.zeros(_shape(self.layers[0]), bool)
        roles = np.zeros(solid.shape, np.uint8)
        for index, (definition, layer) in enumerate(zip(self.definitions, self.layers, strict=True)):
            tileset, cells = tilesets.index(self.setups[index]), np.full(solid.shape, EMPTY, np.int32)
            name, is_above = definition["identifier"], definition["uid"] in above
            if layer["__type"] == "IntGrid":
                values = read_values(layer)
                for value in np.unique(values[values != 0]).tolist():
                    cells[values == value] = places.setdefault(EditorTile(tileset, str(value)), len(places))
                solid |= np.isin(values, [value["value"] for value in solid_values(definition)])
                for known in definition["intGridValues"]:
                    if role := value_role(definition, known):
                        np.maximum(roles, CELL_ROLES.index(role), out=roles, where=values == known["value"])
                layers.append(Layer(name, cells, is_above))
                continue
            own_tileset = self.tilesets.of_layer(layer) or {}
            tagged = {tile for tag in solid_tags(own_tileset) for tile in tag["tileIds"]}
            role_of, is_collision = tile_roles(own_tileset), is_collision_layer(definition)
            for cell, pile in read_piles(layer).items():
                cells.flat[cell] = places.setdefault(EditorTile(tileset, *spell(pile)), len(places))
                for piece in pile:
                    role = role_of.get(piece.tile) or role_named(name)
                    roles.flat[cell] = max(roles.flat[cell], CELL_ROLES.index(role))
                    solid.flat[cell] |= not role and (is_collision or piece.tile in tagged)
            visible = bool(layer.get("visible", True)) or not _marks_cells(definition)
            layers.append(Layer(name, cells, is_above, visible, float(layer.get("__opacity", 1))))
        return Layers(layers, list(places), tilesets, solid, solid.astype(int), roles)

    def _sources(self, index: int) -> list[str]:
        """What makes cells of a layer solid, in words."""
        definition = self.definitions[index]
        name = definition["identifier"]
        if definition["__type"] == "IntGrid":
            values = " and ".join(str(value.get("identifier") or value["value"]) for value in solid_values(definition))
            return [f"{values} in the layer {name}"] if values else []
        if is_collision_layer(definition):
            return [f"the layer {name}"]
        tags = solid_tags(self.tilesets.of_layer(self.layers[index]) or {})
        return [f"tiles tagged {tag['enumValueId']}" for tag in tags]

    def _fixed(self) -> Array:
        """A layer that is left as it is would be spoiled where it lies on these, or is their collision."""
        level, grid = self.level.data, self.layers[0]
        own = {definition["uid"] for definition in self.definitions}
        resting = {layer["layerDefUid"] for layer in resting_on(self.document.definitions, level, self.layers)}
        left = []
        for definition in painted_layers(self.document):
            layer = layer_of(level, definition["uid"])
            if not layer or definition["uid"] in own or has_parallax(definition) or not _counts(self.document, layer):
                continue
            if definition["uid"] in resting or is_collision_layer(definition) or solid_values(definition):
                left.append(layer)
        return under_entities(level, grid, with_areas=False) | painted_over(grid, left)
