// Making the server's edits, as one undo step. docs/protocol.md describes them.
import { flagsOf } from "./describe.mjs";
import { writeText } from "./files.mjs";
import { allLayersOf } from "./maps.mjs";

function readTileset({ format, map }, scratch) {
    const path = scratch.path(`tileset.${format}`);
    writeText(path, map);
    return tiled.mapFormat(format).read(path).tilesets[0];
}

function addLayer(map, layers, { type, name, visible = true, opacity = 1, beside, over }) {
    const layer = type === "tilelayer" ? new TileLayer(name) : new ObjectGroup(name);
    const neighbour = layers[beside], parent = neighbour.parentLayer || map;
    Object.assign(layer, { visible, opacity });
    parent.insertLayerAt(Array.from(parent.layers).indexOf(neighbour) + Number(over), layer);
    layers.push(layer);
}

function shape(object, fields) {
    const points = fields.polygon || fields.polyline;
    object.shape = fields.polyline ? MapObject.Polyline : points ? MapObject.Polygon : MapObject.Rectangle;
    object.pos = Qt.point(fields.x, fields.y);
    object.size = Qt.size(fields.width || 0, fields.height || 0);
    if (points)
        object.polygon = points;
    if ("rotation" in fields)
        object.rotation = fields.rotation;
    return object;
}

// The object itself becomes the first piece, so that whatever refers to it still does.
function replaceObject(old, pieces) {
    const layer = old.layer, index = pieces.length > 1 ? Array.from(layer.objects).indexOf(old) : -1;
    if (!pieces.length)
        return layer.removeObject(old);
    shape(old, pieces[0]);
    pieces.slice(1).forEach((piece, number) => {
        const copy = Object.assign(new MapObject(old.name), { className: old.className, visible: old.visible });
        copy.setProperties(old.properties());
        layer.insertObjectAt(index + 1 + number, shape(copy, piece));
    });
}

function addObject(layer, fields) {
    const object = Object.assign(new MapObject(fields.name || ""), { className: fields.type || fields.class || "" });
    (fields.properties || []).forEach(({ name, value }) => object.setProperty(name, value));
    layer.addObject(shape(object, fields));
}

// Returns the layers, which Tiled replaces by larger ones.
function resize(map, layers, [left, top, right, bottom]) {
    const before = allLayersOf(map), places = layers.map(layer => before.indexOf(layer));
    map.resize(Qt.size(left + map.width + right, top + map.height + bottom), Qt.point(left, top), false);
    const after = allLayersOf(map);
    return places.map(place => after[place]);
}

function paint(map, layers, painted, [left, top]) {
    const selection = map.selectedArea.get(), tilesets = Array.from(map.tilesets);
    map.selectedArea.set(Qt.rect(0, 0, 0, 0));  // Tiled clips an edit to the selection
    for (const { layer, cells } of painted) {
        const edit = layers[layer].edit();
        for (const [x, y, tileset, number, flips = ""] of cells) {
            const tile = number === undefined ? null : tilesets[tileset].tile(number);
            edit.setTile(x + left, y + top, tile, flagsOf(flips));
        }
        edit.apply();
    }
    map.selectedArea.set(selection);
}

export function checkUnlocked(map, edits) {
    const layers = allLayersOf(map);
    for (const touched of [].concat(edits.cells, edits.replaced, edits.added))
        for (let layer = layers[touched.layer]; layer; layer = layer.parentLayer)
            if (layer.locked)
                throw new Error(`The layer "${layer.name}" is locked; unlock it first.`);
}

export function isEmpty(edits) {
    const paints = edits.cells.some(({ cells }) => cells.length);
    return !paints && !edits.resize && !edits.replaced.length && !edits.added.length;
}

export function makeEdits(map, edits, scratch) {
    const layers = allLayersOf(map), tilesets = edits.tilesets.map(tileset => readTileset(tileset, scratch));
    const selected = Array.from(map.selectedLayers);
    const replaced = edits.replaced.map(({ layer, object }) => layers[layer].objectAt(object));
    map.macro("Draw with Tileloom", () => {
        tilesets.forEach(tileset => map.addTileset(tileset));
        edits.layers.forEach(layer => addLayer(map, layers, layer));
        edits.replaced.forEach(({ pieces }, number) => replaceObject(replaced[number], pieces));
        edits.added.forEach(({ layer, objects }) => objects.forEach(fields => addObject(layers[layer], fields)));
        paint(map, edits.resize ? resize(map, layers, edits.resize) : layers, edits.cells, edits.resize || [0, 0]);
    });
    if (edits.layers.length && !edits.resize)
        map.selectedLayers = selected;
}
