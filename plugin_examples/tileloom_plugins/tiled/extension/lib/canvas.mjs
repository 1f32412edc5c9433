// The part of a tile layer that the model sees: described to the server, and written back as one undo step.
import { PROPERTY, describeLayer, describeTileset, flagsOf, rowsOf } from "./describe.mjs";
import { sceneryOver } from "./scenery.mjs";

const UNDRAWN = -1;
const MOST_NAMES = 12;  // in a message

function currentLayer() {
    const map = tiled.activeAsset;
    if (!map || !map.isTileMap || !map.currentLayer || !map.currentLayer.isTileLayer)
        throw new Error("Open a map and choose a tile layer first.");
    return map.currentLayer;
}

function around(a, b) {
    if (b.width <= 0)
        return a;
    const x = Math.min(a.x, b.x), y = Math.min(a.y, b.y);
    return Qt.rect(x, y, Math.max(a.x + a.width, b.x + b.width) - x, Math.max(a.y + a.height, b.y + b.height) - y);
}

function wholeLayer(layer, size) {
    const used = layer.region().boundingRect;
    if (!layer.map.infinite)
        return Qt.rect(0, 0, layer.map.width, layer.map.height);
    return used.width > 0 ? used : Qt.rect(0, 0, size.width, size.height);
}

export class Canvas {
    // Takes the current layer's selection, or with `fill` all of it.
    constructor(description, fill) {
        this.description = description;
        this.layer = currentLayer();
        this.map = this.layer.map;
        this.region = this.map.selectedArea.get();
        if (fill)
            this.region.add(wholeLayer(this.layer, description.size));
        if (fill || !this.map.infinite)
            this.region.intersect(wholeLayer(this.layer, description.size));
        if (this.region.boundingRect.width <= 0)
            throw new Error("Select the cells to redraw first, or use Fill Layer.");

        this.frame = around(this.region.boundingRect, this.layer.region().boundingRect);
        const { width, height } = this.frame, { least, most } = description.size;
        if (Math.min(width, height) < least || Math.max(width, height) > most)
            throw new Error(`The layer's tiles and the selection span ${width}x${height} cells; ` +
                            `each side must be from ${least} to ${most}.`);
        this.tilesets = Array.from(this.map.tilesets);
        this.contents = this.read();
        this.described = Object.assign({ tilesets: this.tilesets.map(describeTileset) }, this.contents);
        this.mask = rowsOf(this.frame, (x, y) => Number(this.region.contains(x, y)));
        this.underScenery = 0;
    }

    // Throws unless the result of `match` lets the drawing go ahead. A tile whose count is 0 will not be painted.
    check({ unmapped, missing }, counts) {
        if (unmapped) {
            const [column, row] = unmapped, tile = this.contents.tiles[this.contents.layers[0].cells[row][column]];
            const names = this.description.tileset.tiles.map(({ name }) => name);
            const choices = names.slice(0, MOST_NAMES).join(", ") + (names.length > MOST_NAMES ? ", ..." : "");
            throw new Error(`Tile ${tile.number} of "${this.tilesets[tile.tileset].name}", ` +
                            `at ${this.frame.x + column},${this.frame.y + row}, is not mapped. ` +
                            `Set its class or its ${PROPERTY} property to one of ${choices}.`);
        }
        const needed = missing.filter(name => counts[name] !== 0);
        if (needed.length)
            throw new Error(`No tile in this map's tilesets stands for "${needed[0]}". ` +
                            `Give one that class or ${PROPERTY} property, or set its count to 0.`);
    }

    // Takes the cells under scenery out of the region. One that `source` has nothing for stays in.
    leaveOutScenery(source) {
        this.checkOpen();
        for (const rect of sceneryOver(this.layer, this.region.boundingRect)) {
            const left = rect.x - this.frame.x, right = Math.min(left + rect.width, this.frame.width);
            const top = rect.y - this.frame.y, bottom = Math.min(top + rect.height, this.frame.height);
            for (let row = Math.max(top, 0); row < bottom; row++)
                for (let column = Math.max(left, 0); column < right; column++)
                    if (this.mask[row][column] && source[row][column] !== UNDRAWN) {
                        this.mask[row][column] = 0;
                        this.underScenery++;
                    }
        }
        if (!this.mask.some(row => row.includes(1)))
            throw new Error("Objects or higher layers cover all of these cells, so they are kept; " +
                            "turn off Keep cells under scenery to redraw them.");
    }

    // Takes the result of `paint`.
    write(strokes) {
        this.checkOpen();
        if (JSON.stringify(this.read()) !== JSON.stringify(this.contents))
            throw new Error("The layer changed while Tileloom was drawing, so it was left as it is. Draw again.");
        if (strokes.length)
            this.map.macro("Draw with Tileloom", () => this.paint(strokes));
    }

    paint(strokes) {
        const selection = this.map.selectedArea.get(), edit = this.layer.edit();
        for (const { tile, cells } of strokes) {
            const brush = tile && this.tilesets[tile.tileset].tile(tile.number), flags = tile ? flagsOf(tile.flips) : 0;
            cells.forEach(([column, row]) => edit.setTile(this.frame.x + column, this.frame.y + row, brush, flags));
        }
        this.map.selectedArea.set(this.region);  // Tiled clips an edit to the selection
        edit.apply();
        this.map.selectedArea.set(selection);
    }

    read() {
        for (let layer = this.layer; layer; layer = layer.parentLayer)
            if (layer.locked)
                throw new Error(`The layer "${layer.name}" is locked; unlock it first.`);
        return describeLayer(this.layer, this.frame, this.tilesets);
    }

    checkOpen() {
        if (!Array.from(tiled.openAssets).includes(this.map) || this.layer.map !== this.map)
            throw new Error("The layer was closed while Tileloom was drawing.");
    }
}
