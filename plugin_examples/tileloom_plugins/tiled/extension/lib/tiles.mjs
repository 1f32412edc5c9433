// Which of Tiled's tiles stand for which of the model's, by the rules that `tileloom train` reads a map with.

const PROPERTY = "tileloom";
const EMPTY_ID = -1;
const FLIP_LETTERS = "hvd";  // in the order of Tiled's flag bits
const FLIPS = Tile.FlippedHorizontally | Tile.FlippedVertically | Tile.FlippedAntiDiagonally;

const flagsOf = tile => Array.from(tile.editor_flips).reduce((all, flip) => all | 1 << FLIP_LETTERS.indexOf(flip), 0);
const loosely = name => String(name).toLowerCase().replace(/[\s!-/:-@[-`{-~]+/g, "_");

export class TileMapping {
    // `tileset` is from the model's description. Of Tiled's `tilesets`, an earlier one is written for choice.
    constructor(tileset, layer, tilesets) {
        this.tiles = tileset.tiles;
        this.names = this.tiles.map(tile => tile.name);
        this.looseNames = this.names.map(loosely);
        this.byEditorId = new Map();
        this.tiles.forEach((tile, id) => tile.editor_ids.forEach(number => {
            const trainedOn = number === EMPTY_ID ? "" : tile.editor_tileset || tileset.editor_tileset;
            this.byEditorId.set(`${number} ${flagsOf(tile)} ${trainedOn}`, id);
        }));
        this.unflipped = new Map();
        this.brushes = new Map();
        this.variants = new Map();
        const flips = new Set([0].concat(this.tiles.map(flagsOf)));
        new Set(tilesets).forEach(source => this.addBrushes(source, flips));
        this.matchEmpty(layer.resolvedProperty(PROPERTY));
    }

    // The model's id for the tile at x,y.
    idOf(tile, flags, x, y) {
        const id = this.match(tile, flags & FLIPS);
        if (id === undefined)
            throw new Error(`Tile ${tile.id} of "${tile.tileset.name}", at ${x},${y}, is not mapped. ` +
                            `Set its class or its ${PROPERTY} property to one of ${this.listNames()}.`);
        return id;
    }

    // The model's id for an empty cell that stays empty: without a tile of its own, nothing can walk there.
    get background() {
        return this.empty === undefined ? this.tiles.findIndex(tile => tile.role === "wall") : this.empty;
    }

    // The `tile` and `flags` to write for a model's id.
    brush(id) {
        if (!this.brushes.has(id))
            throw new Error(`No tile in this map's tilesets stands for "${this.names[id]}". ` +
                            `Give one that class or ${PROPERTY} property, or set its count to 0.`);
        return this.brushes.get(id);
    }

    // The same for one of the editor ids that a palette picks.
    variant(id, number) {
        if (number === EMPTY_ID)
            return { tile: null, flags: 0 };
        if (!this.variants.has(`${id} ${number}`))
            throw new Error(`The palette has tile ${number} for "${this.names[id]}", and this map's tilesets do not.`);
        return this.variants.get(`${id} ${number}`);
    }

    match(tile, flags) {
        const flipped = flags ? this.byId(tile, flags) : undefined;
        if (flipped === undefined && !this.unflipped.has(tile)) {
            const ids = [this.named(tile.resolvedProperty(PROPERTY)), this.named(tile.className), this.byId(tile, 0)];
            this.unflipped.set(tile, ids.find(id => id !== undefined));
        }
        return flipped === undefined ? this.unflipped.get(tile) : flipped;
    }

    byId(tile, flags) {
        const key = `${tile.id} ${flags} `;
        return this.byEditorId.get(this.byEditorId.has(key + tile.tileset.name) ? key + tile.tileset.name : key);
    }

    named(name) {
        const id = this.names.includes(name) ? this.names.indexOf(name) : this.looseNames.indexOf(loosely(name));
        return name && id >= 0 ? id : undefined;
    }

    // The best brush for a model's tile is its first editor id, and else the first tile that stands for it.
    addBrushes(source, flips) {
        for (const tile of Array.from(source.tiles)) {
            for (const flags of flips) {
                const id = this.match(tile, flags);
                if (id === undefined || flags && flags !== flagsOf(this.tiles[id]))
                    continue;
                const listed = this.byId(tile, flags) === id;
                if (listed && this.tiles[id].editor_ids[0] === tile.id || !this.brushes.has(id))
                    this.brushes.set(id, { tile, flags });
                if (listed || !this.variants.has(`${id} ${tile.id}`))
                    this.variants.set(`${id} ${tile.id}`, { tile, flags });
            }
        }
    }

    matchEmpty(name) {
        this.empty = name ? this.named(name) : this.byEditorId.get(`${EMPTY_ID} 0 `);
        if (name && this.empty === undefined)
            throw new Error(`The layer's ${PROPERTY} property must be one of ${this.listNames()}.`);
        if (this.empty === undefined)
            return;
        if (name || this.tiles[this.empty].editor_ids[0] === EMPTY_ID || !this.brushes.has(this.empty))
            this.brushes.set(this.empty, { tile: null, flags: 0 });
    }

    listNames() {
        return this.names.slice(0, 12).join(", ") + (this.names.length > 12 ? ", ..." : "");
    }
}
