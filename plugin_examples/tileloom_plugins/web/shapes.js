// The cells that a gesture covers. Points are {x, y}, and may lie outside the level.

export const inside = ({ width, height }, { x, y }) => x >= 0 && y >= 0 && x < width && y < height;
export const cellAt = ({ width }, { x, y }) => y * width + x;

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

/** The cells joined to `start` that hold the same tile. */
export function patch(level, start) {
  if (!inside(level, start)) return [];
  const { width, tiles } = level;
  const found = new Set([cellAt(level, start)]);
  for (const cell of found) {
    const x = cell % width;
    for (const next of [cell - width, cell + width, x > 0 ? cell - 1 : -1, x < width - 1 ? cell + 1 : -1]) {
      if (tiles[next] === tiles[cell]) found.add(next);
    }
  }
  return [...found];
}
