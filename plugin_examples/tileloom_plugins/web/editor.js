// What is being edited: a draft, and the selection in it. Everything else listens here.

import { Latest } from "./latest.js";
import { sameSize } from "./level.js";

const MAX_STEPS = 500;
const MAX_CELLS = 2 ** 24; // in a draft's whole history

/**
 * A draft is {model, served, level, past, future}. `served` is the game's own map that it began as, or null.
 *
 * Events: "model", "draft", "level", "selection"; "edit" when the level was changed in this tab; and "view" for any
 * change to what the stage shows.
 */
export class Editor extends EventTarget {
  draft = null;
  selection = null; // a mask, or null
  preview = null; // shown in place of the level: {level, art?, previous?}
  /** Aborted when the level changes. A request that is about this level takes it, and so cannot land on another. */
  signal = null;
  #unchanged = new Latest();

  get model() {
    return this.draft?.model;
  }

  get level() {
    return this.draft?.level;
  }

  on(names, listener) {
    for (const name of names.split(" ")) this.addEventListener(name, listener);
  }

  open(draft) {
    const isOtherModel = draft.model !== this.model;
    this.draft = draft;
    this.selection = this.preview = null;
    this.signal = this.#unchanged.begin();
    if (isOtherModel) this.#emit("model");
    this.#emit("draft", "level", "view");
  }

  /** One undo step; with `amend`, a part of the last one. */
  commit(level, { amend = false } = {}) {
    if (level === this.level) return;
    this.#advance(level, amend);
    this.#emit("edit");
  }

  /** Takes over another tab's work, as an undo step. */
  adopt(level) {
    this.#advance(level, false);
  }

  undo() {
    this.#travel(this.draft.past, this.draft.future);
  }

  redo() {
    this.#travel(this.draft.future, this.draft.past);
  }

  select(mask) {
    this.selection = mask?.includes(1) ? mask : null;
    this.#emit("selection", "view");
  }

  show(preview) {
    this.preview = preview;
    this.#emit("view");
  }

  #advance(level, amend) {
    const { past } = this.draft;
    if (!amend) past.push(this.level);
    this.draft.future = [];
    let cells = past.reduce((sum, old) => sum + old.tiles.length, 0);
    while (past.length > MAX_STEPS || cells > MAX_CELLS) cells -= past.shift().tiles.length;
    this.#set(level);
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.level);
    this.#set(from.pop());
    this.#emit("edit");
  }

  #set(level) {
    if (!sameSize(level, this.level)) this.selection = null;
    this.draft.level = level;
    this.preview = null;
    this.signal = this.#unchanged.begin();
    this.#emit("level", "view");
  }

  #emit(...names) {
    for (const name of names) this.dispatchEvent(new Event(name));
  }
}
