// What is being edited: the model, the level with its history, and the selection. Everything else listens here.

import { sameSize } from "./level.js";

const MAX_STEPS = 500;
const MAX_CELLS = 2 ** 25; // in the whole history

/** Events: "model", "level", "selection", and "view" for any change to what the stage shows. */
export class Editor extends EventTarget {
  model = null; // {name, description, tiles, art}
  level = null;
  selection = null; // a mask, or null
  preview = null; // shown in place of the level: {level, art?, previous?}
  past = [];
  future = [];
  #histories = new Map(); // of the models that are not in use

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  /** `firstLevel` is used unless this model has been edited with before. */
  use(model, firstLevel) {
    if (this.model) this.#histories.set(this.model.name, [this.level, this.past, this.future]);
    [this.level, this.past, this.future] = this.#histories.get(model.name) ?? [firstLevel, [], []];
    this.model = model;
    this.selection = this.preview = null;
    this.#emit("model", "level", "view");
  }

  /** One undo step; with `amend`, a part of the last one. */
  commit(level, { amend = false } = {}) {
    if (level === this.level) return;
    if (!amend) this.past.push(this.level);
    this.future = [];
    let cells = this.past.reduce((sum, old) => sum + old.tiles.length, 0);
    while (this.past.length > MAX_STEPS || cells > MAX_CELLS) cells -= this.past.shift().tiles.length;
    this.#set(level);
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  select(mask) {
    this.selection = mask?.includes(1) ? mask : null;
    this.#emit("selection", "view");
  }

  show(preview) {
    this.preview = preview;
    this.#emit("view");
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.level);
    this.#set(from.pop());
  }

  #set(level) {
    if (!sameSize(level, this.level)) this.selection = null;
    [this.level, this.preview] = [level, null];
    this.#emit("level", "view");
  }

  #emit(...names) {
    for (const name of names) this.dispatchEvent(new Event(name));
  }
}
