// How a map's cells lie on the screen. A point is [x, y].

export const UNIT_SQUARE = [[0, 0], [1, 0], [0, 1], [1, 1]];

export const sum = (a, b) => [a[0] + b[0], a[1] + b[1]];

export class Projection {
    constructor(map) {
        const width = this.width = map.tileWidth, height = this.height = map.tileHeight;
        this.isometric = Number(map.orientation) === TileMap.Isometric;
        // The move on the screen to the next column, and to the next row.
        this.column = this.isometric ? [width / 2, height / 2] : [width, 0];
        this.row = this.isometric ? [-width / 2, height / 2] : [0, height];
    }

    toScreen([x, y]) {
        return [x * this.column[0] + y * this.row[0], x * this.column[1] + y * this.row[1]];
    }

    toCells([x, y]) {
        const { column, row } = this, area = column[0] * row[1] - column[1] * row[0];
        return [(x * row[1] - y * row[0]) / area, (y * column[0] - x * column[1]) / area];
    }

    // Where an object's coordinates are on the screen. On an isometric map, both count a cell as one tile's height.
    place([x, y]) {
        return this.toScreen([x / (this.isometric ? this.height : this.width), y / this.height]);
    }
}

// The cells that hold the points, which are measured in cells. A point or a line on an edge has those on both sides.
export function bounds(points) {
    function span(axis) {
        const values = points.map(point => Number(point[axis].toFixed(4)));
        const low = Math.floor(Math.min(...values)), high = Math.ceil(Math.max(...values));
        return low === high ? [low - 1, 2] : [low, high - low];
    }
    const [x, width] = span(0), [y, height] = span(1);
    return { x, y, width, height };
}
