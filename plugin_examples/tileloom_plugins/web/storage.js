// The browser keeps each draft's level, so that a reload loses nothing. All tabs share it: a tab writes only what was
// edited in it, and takes over what another tab wrote as an undo step.

import { EMPTY, fromRows, toRows } from "./level.js";
import { complain } from "./status.js";

const DELAY_MS = 300;
const lastSeen = new WeakMap(); // for each draft, the stored text that it last read or wrote

function keyOf({ model, served }) {
  const { name, tiles, layered } = model;
  if (served) {
    // Once its file has changed, a served map starts afresh.
    const cells = served.tiles.flat().map((tile) => tiles[tile]?.name);
    return `tileloom:${JSON.stringify([name, served.name, checksum(cells.join())])}`;
  }
  const names = JSON.stringify([name, ...tiles.map((tile) => tile.name)]);
  // The names of thousands of stacks would fill the browser's storage.
  return `tileloom:${layered ? checksum(names) : names}`;
}

function checksum(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

/** Tiles are stored with their names, since learning from other maps gives them other ids. */
function encode({ model, level }) {
  const used = [...new Set([...level.tiles, ...level.sketch])].filter((tile) => tile !== EMPTY);
  return JSON.stringify({
    names: Object.fromEntries(used.map((tile) => [tile, model.tiles[tile].name])),
    tiles: toRows(level),
    locked: toRows(level, level.locked),
    sketch: toRows(level, level.sketch),
    paths: level.paths,
    whole: level.drawn?.whole,
  });
}

function decode(text, model) {
  const { names, tiles, locked, sketch = [], paths = [], whole } = JSON.parse(text);
  const idOf = (tile) => (names ? (model.ids.get(names[tile]) ?? EMPTY) : tile);
  const level = fromRows(
    tiles.map((row) => row.map(idOf)),
    locked,
  );
  level.sketch.set(sketch.flat().map(idOf));
  level.locked = level.locked.map((lock, cell) => lock && level.tiles[cell] !== EMPTY);
  return { ...level, paths, drawn: { whole } };
}

/** The stored level, if it is news to the draft. */
export function recall(draft) {
  const text = localStorage.getItem(keyOf(draft));
  if (!text || text === lastSeen.get(draft)) return null;
  lastSeen.set(draft, text);
  return decode(text, draft.model);
}

export function connectStorage(editor) {
  const unsaved = new Set();
  let timer = 0;

  function save() {
    for (const draft of unsaved) {
      unsaved.delete(draft);
      const text = encode(draft);
      try {
        localStorage.setItem(keyOf(draft), text);
        lastSeen.set(draft, text);
      } catch {
        complain("The browser has no room to keep this map. Download it before you close the page.");
      }
    }
  }

  function catchUp() {
    const level = editor.draft && recall(editor.draft);
    if (!level) return;
    unsaved.delete(editor.draft);
    editor.adopt(level);
  }

  editor.on("edit", () => {
    unsaved.add(editor.draft);
    clearTimeout(timer);
    timer = setTimeout(save, DELAY_MS);
  });
  editor.on("draft", catchUp);
  for (const name of ["blur", "pagehide"]) addEventListener(name, save);
  for (const name of ["storage", "pageshow"]) addEventListener(name, catchUp);
}
