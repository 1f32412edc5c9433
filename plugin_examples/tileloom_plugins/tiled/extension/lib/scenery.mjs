// The cells that objects and higher layers lie on, by the rules that `tileloom generate --from` keeps them with.

// From the bottom up.
function layersOf(parent) {
    return Array.from(parent.layers).reduce((all, layer) => all.concat(layer.isGroupLayer ? layersOf(layer) : [layer]), []);
}

// Where a tile object's position is on its picture, as shares of its width and height.
function anchorOf(tileset) {
    const { TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight } = Tileset;
    const place = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        .indexOf(Number(tileset.objectAlignment));
    return place < 0 ? [0, 1] : [place % 3 / 2, Math.floor(place / 3) / 2];
}

// In pixels from the object's own position.
function cornersOf(object, isometric) {
    if (object.polygon.length)
        return Array.from(object.polygon).map(({ x, y }) => [x, y]);
    if (object.tile && isometric)
        return [[0, 0]];  // its picture stands upright, so only its foot is on the ground
    const [left, top] = object.tile ? anchorOf(object.tile.tileset) : [0, 0];
    return [[0, 0], [1, 0], [0, 1], [1, 1]].map(([x, y]) => [(x - left) * object.width, (y - top) * object.height]);
}

function span(pixels, cell) {
    const cells = pixels.map(value => Number((value / cell).toFixed(4))), first = Math.floor(Math.min(...cells));
    return [first, Math.max(1, Math.ceil(Math.max(...cells)) - first)];
}

function boxOf(object, map) {
    const isometric = Number(map.orientation) === TileMap.Isometric, corners = cornersOf(object, isometric);
    const cos = Math.cos(object.rotation * Math.PI / 180), sin = Math.sin(object.rotation * Math.PI / 180);
    const across = corners.map(([x, y]) => object.x + x * cos - y * sin);
    const [left, width] = span(across, isometric ? map.tileHeight : map.tileWidth);
    const [top, height] = span(corners.map(([x, y]) => object.y + x * sin + y * cos), map.tileHeight);
    return Qt.rect(left, top, width, height);
}

// A list of rectangles of cells.
export function sceneryOver(layer) {
    const layers = layersOf(layer.map), rects = [];
    layers.forEach((other, index) => {
        if (other.isObjectLayer)
            Array.from(other.objects).forEach(object => rects.push(boxOf(object, layer.map)));
        else if (other.isTileLayer && index > layers.indexOf(layer))
            Array.from(other.region().rects).forEach(rect => rects.push(rect));
    });
    return rects;
}
