// For a model that draws one layer: the current layer as a request, and the answer's strokes as edits.
import { describeLayer, describeTileset } from "./describe.mjs";
import { toList } from "./maps.mjs";
import { sceneryOver } from "./scenery.mjs";

const LEAST_SIDE = 5, MOST_SIDE = 512;

// The smallest rectangle that holds the layer's tiles and the cells to draw.
function frameOf(layer, task) {
    const map = layer.map, cells = map.selectedArea.get(), whole = Qt.rect(0, 0, map.width, map.height);
    if (cells.boundingRect.width <= 0 && task === "redraw")
        throw new Error("Select the cells to redraw first.");
    if (cells.boundingRect.width <= 0 && !map.infinite)
        cells.add(whole);
    if (!map.infinite)
        cells.intersect(whole);
    cells.add(layer.region());
    const frame = cells.boundingRect;
    if (Math.min(frame.width, frame.height) < LEAST_SIDE || Math.max(frame.width, frame.height) > MOST_SIDE)
        throw new Error(`The layer's tiles and the selection span ${frame.width}x${frame.height} cells; ` +
                        `each side must be from ${LEAST_SIDE} to ${MOST_SIDE}.`);
    return frame;
}

export function describedParams(map, task, brush) {
    const layer = map.currentLayer, tilesets = Array.from(map.tilesets);
    if (!layer || !layer.isTileLayer)
        throw new Error("This model draws one layer; choose a tile layer first.");
    const orientation = { [TileMap.Hexagonal]: "hexagonal", [TileMap.Staggered]: "staggered" }[Number(map.orientation)];
    if (orientation)
        throw new Error(`This is a ${orientation} map, whose cells do not neighbour as those of a square grid do.`);
    const frame = frameOf(layer, task), selected = map.selectedArea.boundingRect;
    const tiles = brush.map(tile => ({ tileset: tilesets.indexOf(tile.tileset), number: tile.id }));
    return {
        described: Object.assign({ tilesets: tilesets.map(describeTileset) }, describeLayer(layer, frame, tilesets)),
        origin: [frame.x, frame.y],
        scenery: sceneryOver(layer, selected.width > 0 ? selected : frame).map(toList),
        brush: tiles.filter(tile => tile.tileset >= 0),
    };
}

// `layer` is a place among all the map's layers.
export function editsOf(strokes, layer) {
    const cells = [];
    for (const { tile, cells: places } of strokes)
        places.forEach(place => cells.push(tile ? place.concat(tile.tileset, tile.number, tile.flips) : place));
    return { tilesets: [], layers: [], replaced: [], added: [], resize: null, cells: [{ layer, cells }] };
}
