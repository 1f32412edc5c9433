// The part of a tile layer that the model sees, read as the protocol's rows of ids and written back as one undo step.
import { sceneryOver } from "./scenery.mjs";
import { TileMapping } from "./tiles.mjs";

const UNDRAWN = -1;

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
    constructor(description, fill, keepScenery) {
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
        Object.assign(this, this.read());
        this.kept = keepScenery ? this.leaveOutScenery() : 0;
    }

    // Returns how many cells it took out of the region. A cell that is still to be drawn stays in.
    leaveOutScenery() {
        const count = () => Array.from(this.region.rects).reduce((sum, rect) => sum + rect.width * rect.height, 0);
        const selected = count(), covered = this.map.selectedArea.get();
        covered.subtract(covered.boundingRect);
        sceneryOver(this.layer).forEach(rect => covered.add(rect));
        if (this.mapping.empty === undefined)
            covered.intersect(this.layer.region());
        this.region.subtract(covered);
        if (!count())
            throw new Error("Objects or higher layers cover all of these cells, so they are kept; " +
                            "turn off Keep cells under scenery to redraw them.");
        return selected - count();
    }

    // `before` has the model's ids for the cells as they are.
    read() {
        for (let layer = this.layer; layer; layer = layer.parentLayer)
            if (layer.locked)
                throw new Error(`The layer "${layer.name}" is locked; unlock it first.`);
        const tiles = this.rows((x, y) => this.layer.tileAt(x, y));
        const used = new Set();
        tiles.forEach(row => row.forEach(tile => tile && used.add(tile.tileset)));
        const tilesets = Array.from(used).concat(Array.from(this.map.tilesets));
        const mapping = new TileMapping(this.description.tileset, this.layer, tilesets);
        const empty = mapping.empty === undefined ? UNDRAWN : mapping.empty;
        const before = this.rows((x, y, column, row) =>
            tiles[row][column] ? mapping.idOf(tiles[row][column], this.layer.flagsAt(x, y), x, y) : empty);
        return { mapping, before };
    }

    source() {
        const background = this.mapping.background;
        return this.rows((x, y, column, row) => {
            const id = this.before[row][column];
            return this.region.contains(x, y) ? UNDRAWN : id === UNDRAWN ? background : id;
        });
    }

    // Returns how many cells changed. One that comes back the same keeps its own tile and its flips.
    // `editorIds` are the palette's picks, if the model has one.
    write(drawn, editorIds) {
        if (!Array.from(tiled.openAssets).includes(this.map) || this.layer.map !== this.map)
            throw new Error("The layer was closed while Tileloom was drawing.");
        const { mapping, before } = this.read();
        if (JSON.stringify(before) !== JSON.stringify(this.before))
            throw new Error("The layer changed while Tileloom was drawing, so it was left as it is. Draw again.");

        const changes = [];
        this.rows((x, y, column, row) => {
            if (!this.region.contains(x, y))
                return;
            const id = drawn[row][column], brush = editorIds && mapping.variant(id, editorIds[row][column]);
            if (id !== before[row][column] || brush && brush.tile !== this.layer.tileAt(x, y))
                changes.push([x, y, brush || mapping.brush(id)]);
        });
        if (changes.length)
            this.map.macro("Draw with Tileloom", () => this.paint(changes));
        return changes.length;
    }

    paint(changes) {
        const selection = this.map.selectedArea.get(), edit = this.layer.edit();
        changes.forEach(([x, y, brush]) => edit.setTile(x, y, brush.tile, brush.flags));
        this.map.selectedArea.set(this.region);  // Tiled clips an edit to the selection
        edit.apply();
        this.map.selectedArea.set(selection);
    }

    rows(valueAt) {
        const { x, y, width, height } = this.frame;
        return Array.from({ length: height }, (_, row) =>
            Array.from({ length: width }, (_, column) => valueAt(x + column, y + row, column, row)));
    }
}
