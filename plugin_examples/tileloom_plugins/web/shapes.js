// Sets of cells, such as those that a gesture covers. Points are {x, y}, and may lie outside the level.

import { cellsOf } from "./level.js";

export const inside = ({ width, height }, { x, y }) => x >= 0 && y >= 0 && x < width && y < height;
export const cellAt = ({ width }, { x, y }) => y * width + x;
const pointOf = ({ width }, cell) => ({ x: cell % width, y: Math.floor(cell / width) });

export function line(level, from, to) {
  const length = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y), 1);
  const along = (a, b, step) => Math.round(a + ((b - a) * step) / length);
  return Array.from({ length: length + 1 }, (_, step) => ({
    x: along(from.x, to.x, step),
    y: along(from.y, to.y, step),
  }))
    .filter((point) => inside(level, point))
    .map((point) => cellAt(level, point));
}

export function rectangle(level, a, b) {
  const span = (p, q, size) => [Math.max(0, Math.min(p, q)), Math.min(size - 1, Math.max(p, q))];
  const [[left, right], [top, bottom]] = [span(a.x, b.x, level.width), span(a.y, b.y, level.height)];
  const cells = [];
  for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) cells.push(cellAt(level, { x, y }));
  return cells;
}

/** The cells joined to `start` that hold the same tile. Locked cells bound it. */
export function patch(level, start) {
  if (!inside(level, start) || level.locked[cellAt(level, start)]) return [];
  const { width, tiles, locked } = level;
  const found = new Set([cellAt(level, start)]);
  for (const cell of found) {
    const x = cell % width;
    for (const next of [cell - width, cell + width, x > 0 ? cell - 1 : -1, x < width - 1 ? cell + 1 : -1]) {
      if (tiles[next] === tiles[cell] && !locked[next]) found.add(next);
    }
  }
  return [...found];
}

/** The mask, and all cells within `reach` of it. */
export function grown(level, mask, reach) {
  const result = mask.slice();
  for (const cell of cellsOf(mask)) {
    const { x, y } = pointOf(level, cell);
    for (const near of rectangle(level, { x: x - reach, y: y - reach }, { x: x + reach, y: y + reach }))
      result[near] = 1;
  }
  return result;
}

/** The other cells that a symmetry ties to `cell`. */
export function mirrorImages(level, cell, symmetry) {
  if (!symmetry) return [];
  const { x, y } = pointOf(level, cell);
  const across = cellAt(level, { x: level.width - 1 - x, y });
  const down = cellAt(level, { x, y: level.height - 1 - y });
  const turned = level.tiles.length - 1 - cell;
  const images = { "left-right": [across], "top-bottom": [down], both: [across, down, turned], rotate: [turned] };
  return images[symmetry] ?? [];
}

export function eachCell({ level, box }, visit) {
  for (let y = box.top; y < box.bottom; y++) {
    for (let x = box.left; x < box.right; x++) visit(y * level.width + x, x, y);
  }
}
