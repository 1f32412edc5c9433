// A layer in Tiled's own terms, as the protocol's `redraw` takes it. The server knows what its tiles mean.

export const PROPERTY = "tileloom";
const EMPTY = -1;
const FLIP_FLAGS = { h: Tile.FlippedHorizontally, v: Tile.FlippedVertically, d: Tile.FlippedAntiDiagonally };

const flipsOf = flags => Object.keys(FLIP_FLAGS).filter(letter => flags & FLIP_FLAGS[letter]).join("");

export const flagsOf = flips => Array.from(flips).reduce((flags, letter) => flags | FLIP_FLAGS[letter], 0);

export function describeTileset(tileset) {
    const numbers = [], named = [];
    for (const tile of Array.from(tileset.tiles)) {
        const names = [tile.resolvedProperty(PROPERTY), tile.className].filter(Boolean).map(String);
        numbers.push(tile.id);
        if (names.length)
            named.push({ number: tile.id, names });
    }
    const described = { names: [tileset.name], numbers, named };
    if (!tileset.isCollection)
        Object.assign(described, { image: tileset.imageFileName, tile_size: [tileset.tileWidth, tileset.tileHeight] });
    else if (numbers.length)
        described.image = tileset.tile(numbers.reduce((a, b) => Math.min(a, b))).imageFileName;
    return described;
}

// The `tiles` and `layers` of the cells in `frame`. `tilesets` is the map's.
export function describeLayer(layer, frame, tilesets) {
    const tiles = [], places = new Map();  // Tiled's tile -> its place in `tiles`, for each value of its flags

    function placeOf(x, y) {
        const tile = layer.tileAt(x, y);
        if (!tile)
            return EMPTY;
        if (!places.has(tile))
            places.set(tile, []);
        const byFlags = places.get(tile), flags = layer.flagsAt(x, y);
        if (byFlags[flags] === undefined) {
            byFlags[flags] = tiles.length;
            tiles.push({ tileset: tilesets.indexOf(tile.tileset), number: tile.id, flips: flipsOf(flags) });
        }
        return byFlags[flags];
    }

    const cells = rowsOf(frame, placeOf);
    return { tiles, layers: [{ cells, empty: String(layer.resolvedProperty(PROPERTY) || "") }] };
}

export function rowsOf({ x, y, width, height }, valueAt) {
    return Array.from({ length: height }, (_, row) =>
        Array.from({ length: width }, (_, column) => valueAt(x + column, y + row)));
}
