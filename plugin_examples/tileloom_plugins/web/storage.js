// The browser keeps each model's level, so that a reload loses nothing.

import { fromRows, toRows } from "./level.js";

const DELAY_MS = 300;

function keyOf({ name, description, tiles }) {
  const names = JSON.stringify([name, ...tiles.map((tile) => tile.name)]);
  // The names of thousands of stacks would fill the browser's storage.
  return `tileloom:${description.stacks ? checksum(names) : names}`;
}

function checksum(text) {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

export function recall(model) {
  const saved = JSON.parse(localStorage.getItem(keyOf(model)));
  return saved && { ...fromRows(saved.tiles), locked: Uint8Array.from(saved.locked.flat()), whole: saved.whole };
}

export function connectStorage(editor) {
  const unsaved = new Map();
  let timer = 0;
  const save = () => {
    for (const [key, level] of unsaved) {
      unsaved.delete(key);
      const saved = { tiles: toRows(level), locked: toRows(level, level.locked), whole: level.whole };
      localStorage.setItem(key, JSON.stringify(saved));
    }
  };
  editor.on("level", () => {
    unsaved.set(keyOf(editor.model), editor.level);
    clearTimeout(timer);
    timer = setTimeout(save, DELAY_MS);
  });
  addEventListener("pagehide", save);
}
