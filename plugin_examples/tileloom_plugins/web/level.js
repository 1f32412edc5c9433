// A level is never changed in place. A cell is an index into its arrays, which go row by row:
//   tiles    tile ids, or EMPTY
//   locked   1 where nothing may change the tile
//   sketch   the tile that the designer painted for the model to draw round, or EMPTY
//   touched  when the designer last changed the cell, by `now`
// It also has `width`, `height`, `paths`, and the time of its `lastDrawing`. Until it is edited, a drawn level has
// `drawn`: the server's `map`, its `recipe`, and `whole` if it holds no work of the designer's.

export const EMPTY = -1;

let clock = 0;
export const now = () => ++clock;

export function blank(width, height) {
  const size = width * height;
  return {
    width,
    height,
    tiles: new Int16Array(size).fill(EMPTY),
    locked: new Uint8Array(size),
    sketch: new Int16Array(size).fill(EMPTY),
    touched: new Uint32Array(size).fill(now()),
    paths: [],
    lastDrawing: 0,
  };
}

export function fromRows(tiles, locked) {
  const level = blank(tiles[0].length, tiles.length);
  level.tiles.set(tiles.flat());
  if (locked) level.locked.set(locked.flat());
  return level;
}

export function toRows({ width, height, tiles }, values = tiles) {
  return Array.from({ length: height }, (_, y) => Array.from(values.subarray(y * width, (y + 1) * width)));
}

export const sameSize = (a, b) => a.width === b.width && a.height === b.height;
export const sameValues = (a, b) => a.length === b.length && a.every((value, cell) => value === b[cell]);
export const touchedSince = (level, time) => level.touched.some((then) => then > time);
export const cellsOf = (mask) => [...mask.keys()].filter((cell) => mask[cell]);

// These two run on every move of a brush, and on a large map plain loops are several times faster than callbacks.
export function count(mask) {
  let sum = 0;
  for (let cell = 0; cell < mask.length; cell++) sum += mask[cell];
  return sum;
}

export function maskOf(level, test) {
  const mask = new Uint8Array(level.tiles.length);
  for (let cell = 0; cell < mask.length; cell++) mask[cell] = test(cell) ? 1 : 0;
  return mask;
}

/** The one way to change tiles, so that no tool and no drawing can change a locked cell. */
function withTiles(level, cells, change) {
  const next = {
    ...level,
    tiles: level.tiles.slice(),
    sketch: level.sketch.slice(),
    touched: level.touched.slice(),
    drawn: null,
  };
  for (const cell of cells) if (!level.locked[cell]) change(next, cell);
  return next;
}

/** The designer puts `tile` in `cells`. The same level comes back if nothing differs. */
export function painted(level, cells, tile, { sketching = false } = {}) {
  const time = now();
  const wish = sketching ? tile : EMPTY;
  // A drawn cell that has the tile by chance becomes the designer's too, or the next variation would replace it.
  const differing = cells.filter(
    (cell) => level.tiles[cell] !== tile || level.sketch[cell] !== wish || level.touched[cell] < level.lastDrawing,
  );
  if (differing.every((cell) => level.locked[cell])) return level;
  return withTiles(level, differing, (next, cell) => {
    next.tiles[cell] = tile;
    next.sketch[cell] = wish;
    next.touched[cell] = time;
  });
}

/** A drawing that began at `time` puts its `tiles` in `cells`, except where the designer has worked since. */
export function overlaid(level, cells, tiles, time) {
  return withTiles({ ...level, lastDrawing: time }, cells, (next, cell) => {
    if (level.touched[cell] < time) next.tiles[cell] = tiles[cell];
  });
}

/** Locking or unlocking a cell also takes it out of the sketch. An empty cell cannot be locked. */
export function withLocks(level, cells, lock) {
  const next = { ...level, locked: level.locked.slice(), sketch: level.sketch.slice(), drawn: null };
  for (const cell of cells) {
    next.locked[cell] = lock && level.tiles[cell] !== EMPTY;
    next.sketch[cell] = EMPTY;
  }
  return sameValues(next.locked, level.locked) && sameValues(next.sketch, level.sketch) ? level : next;
}

export const withPaths = (level, paths) => ({ ...level, paths, drawn: null });

export function resized(level, width, height) {
  const result = blank(width, height);
  for (let y = 0; y < Math.min(height, level.height); y++) {
    for (const layer of ["tiles", "locked", "sketch"]) {
      const start = y * level.width;
      result[layer].set(level[layer].subarray(start, start + Math.min(width, level.width)), y * width);
    }
  }
  const fits = (end) => !Array.isArray(end) || (end[0] < width && end[1] < height);
  result.paths = level.paths.filter(({ start, goal }) => fits(start) && fits(goal));
  return result;
}
