// Which of Tiled's tiles stand for which of the model's.

const PROPERTY = "tileloom";
const EMPTY_ID = -1;
const [BY_PROPERTY, BY_CLASS, BY_ID] = [0, 1, 2];

export class TileMapping {
    // `tileset` is from the model's description.
    constructor(tileset, layer, tilesets) {
        this.tiles = tileset.tiles;
        this.names = this.tiles.map(tile => tile.name);
        this.trainedOn = tileset.editor_tileset;
        this.byEditorId = new Map();
        this.tiles.forEach((tile, id) => (tile.editor_ids || []).forEach((editorId, place) => {
            this.byEditorId.set(editorId, { id, rank: BY_ID + place });
        }));
        this.matches = new Map();
        this.empty = this.matchEmpty(layer);

        // A tileset that comes earlier wins, and within it the better rank.
        this.brushes = new Map();
        for (const source of tilesets) {
            const found = Array.from(source.tiles, tile => [tile, this.match(tile)]).filter(pair => pair[1]);
            for (const [tile, { id }] of found.sort((a, b) => a[1].rank - b[1].rank || a[0].id - b[0].id))
                if (!this.brushes.has(id))
                    this.brushes.set(id, tile);
        }
        if (this.empty && (this.empty.rank <= BY_ID || !this.brushes.has(this.empty.id)))
            this.brushes.set(this.empty.id, null);
    }

    // The model's id for the tile at x,y.
    idOf(tile, x, y) {
        const match = this.match(tile);
        if (match)
            return match.id;
        const named = tile.resolvedProperty(PROPERTY);
        const what = `Tile ${tile.id} of "${tile.tileset.name}", at ${x},${y},`;
        throw new Error(named ? `${what} has the ${PROPERTY} property "${named}", but ${this.choices()}.`
                              : `${what} is not mapped. Set its class or its ${PROPERTY} property: ${this.choices()}.`);
    }

    // The model's id for an empty cell that stays empty: without a tile of its own, nothing can walk there.
    get background() {
        return this.empty ? this.empty.id : this.tiles.findIndex(tile => tile.role === "wall");
    }

    // Tiled's tile for a model's id, or null for an empty cell.
    brush(id) {
        if (!this.brushes.has(id))
            throw new Error(`No tile in this map's tilesets stands for "${this.names[id]}". ` +
                            `Give one that class or ${PROPERTY} property, or set its count to 0.`);
        return this.brushes.get(id);
    }

    match(tile) {
        if (!this.matches.has(tile)) {
            const named = tile.resolvedProperty(PROPERTY);
            const byId = tile.tileset.name === this.trainedOn ? this.byEditorId.get(tile.id) : undefined;
            this.matches.set(tile, named ? this.named(named, BY_PROPERTY) : this.named(tile.className, BY_CLASS) || byId);
        }
        return this.matches.get(tile);
    }

    matchEmpty(layer) {
        const named = layer.resolvedProperty(PROPERTY);
        if (named && !this.named(named))
            throw new Error(`The layer has the ${PROPERTY} property "${named}", but ${this.choices()}.`);
        return named ? this.named(named, BY_PROPERTY) : this.byEditorId.get(EMPTY_ID);
    }

    named(name, rank) {
        const id = this.names.indexOf(name);
        return id < 0 ? undefined : { id, rank };
    }

    choices() {
        return `the model's tiles are ${this.names.slice(0, 12).join(", ")}${this.names.length > 12 ? ", ..." : ""}`;
    }
}
