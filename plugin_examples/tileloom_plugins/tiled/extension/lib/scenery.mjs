// The cells that objects and higher layers lie on, by the rules that `tileloom generate --from` keeps them with.
import { allLayersOf } from "./maps.mjs";
import { Projection, UNIT_SQUARE, bounds, sum } from "./projection.mjs";

// In pixels, with those of its groups.
function offsetOf(layer) {
    return layer ? sum([layer.offset.x, layer.offset.y], offsetOf(layer.parentLayer)) : [0, 0];
}

// A tile whose picture is missing is as large as a cell.
function sizeOf(tile, projection) {
    return [tile.width || projection.width, tile.height || projection.height];
}

// Where a tile object's position is on its picture, as shares of its width and height.
function anchorOf(tileset, projection) {
    const { TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight } = Tileset;
    const place = [TopLeft, Top, TopRight, Left, Center, Right, BottomLeft, Bottom, BottomRight]
        .indexOf(Number(tileset.objectAlignment));
    if (place < 0)
        return projection.isometric ? [0.5, 1] : [0, 1];
    return [place % 3 / 2, Math.floor(place / 3) / 2];
}

// On the screen, from the object's own position.
function cornersOf(object, projection) {
    const { width, height, tile } = object;
    if (object.polygon.length)
        return Array.from(object.polygon).map(({ x, y }) => projection.place([x, y]));
    if (!tile)
        return UNIT_SQUARE.map(([x, y]) => projection.place([x * width, y * height]));
    const [left, top] = anchorOf(tile.tileset, projection);
    if (projection.isometric) {  // only the diamond at the foot of the upright picture is on the ground
        const foot = [(0.5 - left) * width, (1 - top) * height], side = width / projection.width;
        return UNIT_SQUARE.map(([x, y]) => sum(foot, projection.toScreen([-x * side, -y * side])));
    }
    const size = sizeOf(tile, projection), offset = tile.tileset.tileOffset;
    return UNIT_SQUARE.map(([x, y]) =>
        [(x - left + offset.x / size[0]) * width, (y - top + offset.y / size[1]) * height]);
}

// In cells.
function groundOfObject(object, projection) {
    const cos = Math.cos(object.rotation * Math.PI / 180), sin = Math.sin(object.rotation * Math.PI / 180);
    const position = projection.place([object.x, object.y]);
    return cornersOf(object, projection).map(([x, y]) =>
        projection.toCells(sum(position, [x * cos - y * sin, x * sin + y * cos])));
}

// In cells, from the tile's own. A larger picture reaches up and to the right, but on an isometric map it stands upright.
function groundOfTile(tile, flags, projection) {
    if (projection.isometric)
        return UNIT_SQUARE;
    const size = sizeOf(tile, projection), offset = tile.tileset.tileOffset;
    if (Number(tile.tileset.tileRenderSize) === Tileset.GridSize)
        return UNIT_SQUARE.map(corner => sum(corner, [offset.x / size[0], offset.y / size[1]]));
    const [width, height] = flags & Tile.FlippedAntiDiagonally ? [size[1], size[0]] : size;
    return UNIT_SQUARE.map(([x, y]) =>
        [(x * width + offset.x) / projection.width, ((y - 1) * height + offset.y) / projection.height + 1]);
}

// The part of a layer whose tiles can reach into `area`.
function near(layer, area, shift, projection) {
    const pixels = Array.from(layer.map.tilesets).map(({ tileWidth, tileHeight, tileOffset }) =>
        Math.max(tileWidth, tileHeight) + Math.abs(tileOffset.x) + Math.abs(tileOffset.y));
    const reach = Math.max(0, ...pixels) / Math.min(projection.width, projection.height);
    const margin = Math.ceil(reach + Math.abs(shift[0]) + Math.abs(shift[1]));
    const region = layer.region();
    region.intersect(Qt.rect(area.x - margin, area.y - margin, area.width + 2 * margin, area.height + 2 * margin));
    return region;
}

// A list of rectangles of the layer's cells, which is complete within `area`.
export function sceneryOver(layer, area) {
    const layers = allLayersOf(layer.map), projection = new Projection(layer.map), rects = [];
    const [left, top] = offsetOf(layer);
    layers.forEach((other, index) => {
        const shift = projection.toCells(sum(offsetOf(other), [-left, -top]));
        const add = (ground, from) => rects.push(bounds(ground.map(point => sum(point, from))));
        if (other.isObjectLayer)
            Array.from(other.objects).forEach(object => add(groundOfObject(object, projection), shift));
        else if (other.isTileLayer && index > layers.indexOf(layer))
            for (const rect of Array.from(near(other, area, shift, projection).rects))
                for (let y = rect.y; y < rect.y + rect.height; y++)
                    for (let x = rect.x; x < rect.x + rect.width; x++)
                        add(groundOfTile(other.tileAt(x, y), other.flagsAt(x, y), projection), sum([x, y], shift));
    });
    return rects;
}
