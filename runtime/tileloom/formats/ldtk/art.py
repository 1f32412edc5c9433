"""Keeping `autoLayerTiles` true to the cells. LDtk stores there what its rules drew, and games show only that."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product

import numpy as np

from tileloom.formats.contents import MAX_LAYER_CELLS
from tileloom.formats.ldtk.layers import Json, items_of, layer_of, read_values, tiled_cells
from tileloom.formats.ldtk.rules import Atlas, Canvas, Cells, Rule
from tileloom.maps import Array

ANY_BIOME = 0  # the other `biomeRequirementMode` asks for all of them


def source_uid(definition: Json) -> int | None:
    """Of the IntGrid layer that a layer's rules read."""
    if definition["__type"] == "IntGrid":
        return definition["uid"]
    return definition.get("autoSourceLayerDefUid") if definition["__type"] == "AutoLayer" else None


def update_art(definitions: Json, level: Json, before: Mapping[int, Array], toggled: Mapping[int, Array] = {}) -> None:
    """Draw the art again around the cells that have changed. Null art is left for `restore_art`.

    By uid, `before` has the earlier values of IntGrid layers, and `toggled` the cells of Tiles layers that have got
    their first tile or lost their last.
    """
    for definition in definitions["layers"]:
        layer, uid = layer_of(level, definition["uid"]), source_uid(definition)
        killer = definition.get("autoTilesKilledByOtherLayerUid")
        if not layer or layer.get("autoLayerTiles", []) is None or uid is None or not layer_of(level, uid):
            continue
        if uid in before or killer in toggled:
            art = Art(definitions, level, definition, layer)
            earlier = before.get(uid, art.values)
            region = art.within_reach(art.values != earlier, art.radius)
            if killer in toggled:
                region |= art.within_reach(toggled[killer], 0)
            art.redraw(region, earlier)


def restore_art(definitions: Json, level: Json) -> bool:
    """Draw all of each layer whose art is null, which LDtk's schema forbids. Returns whether there was one."""
    restored = False
    for definition in definitions["layers"]:
        layer = layer_of(level, definition["uid"])
        if layer and layer.get("autoLayerTiles", []) is None:
            layer["autoLayerTiles"] = []
            restored = True
            if layer_of(level, source_uid(definition)):
                art = Art(definitions, level, definition, layer)
                art.redraw(np.ones(art.shape, bool), before=None)
    return restored


class Art:
    """One layer of one level, with the rules that apply to it there."""

    def __init__(self, definitions: Json, level: Json, definition: Json, layer: Json) -> None:
        source = layer_of(level, source_uid(definition))
        assert source is not None
        self.layer, self.values = layer, read_values(source)
        self.shape = layer["__cHei"], layer["__cWid"]
        if layer["__cHei"] * layer["__cWid"] > MAX_LAYER_CELLS:
            raise ValueError(f"the layer {layer['__identifier']} is over the limit of {MAX_LAYER_CELLS:,} cells")
        self.rules = _rules(definitions, level, definition, layer)
        self.radius = max((rule.radius for rule in self.rules), default=0)  # how far the rules can see
        killer = layer_of(level, definition.get("autoTilesKilledByOtherLayerUid"))
        self.killed = [x + y * self.shape[1] for x, y in tiled_cells(killer) if x < self.shape[1]] if killer else []

    def within_reach(self, changed: Array, radius: int) -> Array:
        """The cells near a changed cell of another layer, which may have another size."""
        height, width = self.shape
        more_rows, more_columns = np.maximum(np.subtract(self.shape, changed.shape), 0)
        padded = np.pad(changed, [(radius, radius + more_rows), (radius, radius + more_columns)])
        reached = np.zeros(self.shape, bool)
        for dy, dx in product(range(2 * radius + 1), repeat=2):
            reached |= padded[dy : dy + height, dx : dx + width]
        return reached

    def redraw(self, region: Array, before: Array | None) -> None:
        """`before` holds the values from which the stored tiles were drawn, if any were."""
        numbers = np.flatnonzero(region)
        redrawn = set(numbers.tolist())
        kept: list[Json] = []
        replaced: dict[int, list[Json]] = defaultdict(list)  # by rule
        for tile in self.layer["autoLayerTiles"]:
            rule_uid, number = tile["d"][:2]
            if number in redrawn:
                replaced[rule_uid].append(tile)
            else:
                kept.append(tile)
        tiles = kept + self._draw(numbers, before, replaced)
        # Games draw the tiles in the array's order, and the first rule belongs on top.
        rank = {rule.uid: index for index, rule in enumerate(self.rules)}
        tiles.sort(key=lambda tile: (-rank.get(tile["d"][0], len(rank)), tile["d"][1]))
        self.layer["autoLayerTiles"] = tiles

    def _draw(self, numbers: Array, before: Array | None, stored: dict[int, list[Json]]) -> list[Json]:
        cells = Cells(numbers % self.shape[1], numbers // self.shape[1])
        is_open = was_open = ~np.isin(numbers, self.killed)  # to further rules: now, and when the stored art was drawn
        drawn: list[Json] = []
        for rule in self.rules:
            allowed = is_open
            if rule.has_noise:
                evidence = np.zeros(len(numbers), np.int8)
                if before is not None:
                    evidence[was_open & np.any(list(rule.fits(before, cells).values()), axis=0)] = -1
                    evidence[np.isin(numbers, [tile["d"][1] for tile in stored[rule.uid]])] = 1
                allowed = is_open & self._noise_allows(rule, cells, evidence)
            candidates = cells.where(allowed)
            tiles: list[Json] = []
            for flips, fits in rule.fits(self.values, candidates).items():
                tiles += rule.tiles(candidates.where(fits), flips)
            drawn += tiles
            is_open = is_open & ~np.isin(numbers, _ended_cells(rule, tiles))
            was_open = was_open & ~np.isin(numbers, _ended_cells(rule, stored[rule.uid]))
        return drawn

    def _noise_allows(self, rule: Rule, cells: Cells, evidence: Array) -> Array:
        """LDtk's noise depends only on the place, so the stored art shows it wherever the rule fitted before.

        `evidence` is 1 where the rule drew, -1 where only the noise stopped it, and 0 elsewhere. There the neighbours
        vote, so that patches keep their shapes, and noise of our own decides a tie.
        """
        known = np.zeros((self.shape[0] + 2, self.shape[1] + 2), np.int8)
        known[cells.y + 1, cells.x + 1] = evidence
        votes = sum(known[cells.y + dy, cells.x + dx] for dy, dx in product(range(3), repeat=2))
        guess = np.where(votes != 0, votes > 0, rule.noise(cells) >= 0)
        return np.where(evidence != 0, evidence > 0, guess)


def _ended_cells(rule: Rule, tiles: list[Json]) -> list[int]:
    return [tile["d"][1] for tile in tiles if rule.ends_cell(tile)]


def _rules(definitions: Json, level: Json, definition: Json, layer: Json) -> list[Rule]:
    """In the order in which they are tried. A layer with no tileset has none."""
    tileset = next((item for item in definitions["tilesets"] if item["uid"] == layer.get("__tilesetDefUid")), None)
    if tileset is None:
        return []
    source = next(item for item in definitions["layers"] if item["uid"] == source_uid(definition))
    value_groups = {item["value"]: item.get("groupUid", 0) for item in source["intGridValues"]}
    canvas = Canvas(definition, Atlas(tileset), layer["seed"], layer["__cWid"], value_groups)
    groups = [group for group in definition["autoRuleGroups"] if _applies(group, level, definition, layer)]
    rules = [Rule(data, canvas) for group in groups for data in group["rules"] if data["active"]]
    return [rule for rule in rules if rule.choices]


def _applies(group: Json, level: Json, definition: Json, layer: Json) -> bool:
    """A group that asks for biomes goes by the level's biome alone, whether it is optional or not."""
    required = set(group.get("requiredBiomeValues") or ())
    fields = (field for field in level.get("fieldInstances", ()) if field["defUid"] == definition.get("biomeFieldUid"))
    biome_field = next(fields, None)
    if group["active"] and required and biome_field:
        present = required.intersection(items_of(biome_field))
        return bool(present) if group["biomeRequirementMode"] == ANY_BIOME else present == required
    if group.get("isOptional"):
        return group["uid"] in layer["optionalRules"]
    return bool(group["active"])
