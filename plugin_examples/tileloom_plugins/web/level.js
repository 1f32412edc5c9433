// A level is {width, height, tiles, locked}, row by row, and is never changed in place. A cell is an index into it.
// Until it is edited, a drawn level also has `map`, the server's answer, and `whole`, if all of it was drawn at once.

export const EMPTY = -1;

export function blank(width, height) {
  return { width, height, tiles: new Int16Array(width * height).fill(EMPTY), locked: new Uint8Array(width * height) };
}

export function fromRows(rows) {
  return { ...blank(rows[0].length, rows.length), tiles: Int16Array.from(rows.flat()) };
}

export function toRows({ width, height, tiles }, values = tiles) {
  return Array.from({ length: height }, (_, y) => Array.from(values.subarray(y * width, (y + 1) * width)));
}

export const sameSize = (a, b) => a.width === b.width && a.height === b.height;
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

/** `level` with `change(cell)`, a {tile, locked} that may omit either, applied; the same object if nothing differs. */
export function changed(level, cells, change) {
  const { width, height } = level;
  const [tiles, locked] = [level.tiles.slice(), level.locked.slice()];
  let differs = false;
  for (const cell of cells) {
    const to = change(cell);
    tiles[cell] = to.tile ?? tiles[cell];
    locked[cell] = (to.locked ?? locked[cell]) && tiles[cell] !== EMPTY;
    differs ||= tiles[cell] !== level.tiles[cell] || locked[cell] !== level.locked[cell];
  }
  return differs ? { width, height, tiles, locked } : level;
}

export function resized(level, width, height) {
  const result = blank(width, height);
  for (let y = 0; y < Math.min(height, level.height); y++) {
    for (const layer of ["tiles", "locked"]) {
      const start = y * level.width;
      result[layer].set(level[layer].subarray(start, start + Math.min(width, level.width)), y * width);
    }
  }
  return result;
}
