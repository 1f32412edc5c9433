// The strip of candidates. Steps arrive faster than the eye can follow, so they are queued and played back.

import { byId, element } from "./dom.js";
import { EMPTY, sameSize } from "./level.js";
import { inform } from "./status.js";

const FRAME_MS = 45;
const MOST_QUEUED = 20;
const THUMBNAIL = 192; // pixels
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

/** Only a redraw has `changed` and `kept`. */
function remarksOn({ changed, kept, notes }) {
  if (!Number.isInteger(changed)) return notes;
  const cells = changed === 1 ? "1 cell" : `${changed} cells`;
  return [kept ? `Changed ${cells} and had to keep ${kept}` : `Changed ${cells}`, ...notes];
}

export class Variations {
  #slots = []; // each {button, queue, shown, level, map, whole}
  #onto = null; // lays a candidate's tiles on a level
  #chosen = -1;
  #applied = null; // the level that the last choice made
  #watching = false; // whether the stage follows the first candidate's steps
  #growing = false; // whether more steps may come
  #timer = 0;

  constructor(editor) {
    this.editor = editor;
    editor.on("model", () => this.#clear());
    editor.on("level", () => {
      this.lookAway();
      this.#slots.forEach(({ button }, at) => (button.ariaPressed = at === this.#chosen && this.#current));
    });
  }

  get #current() {
    return this.editor.level === this.#applied;
  }

  #clear() {
    [this.#slots, this.#applied, this.#watching] = [[], null, false];
    byId("variations").replaceChildren();
    this.editor.show(null);
  }

  /** Leaves the stage to someone else. */
  lookAway() {
    if (this.#watching) this.editor.show(null);
    this.#watching = false;
  }

  /** Ready-made levels, such as those of a file. */
  offer(levels) {
    this.start(levels.length, levels[0], null);
    levels.forEach((level, number) => this.add(number, level, {}));
    this.finish();
  }

  start(n, opening, onto) {
    this.#clear();
    [this.#onto, this.#watching, this.#growing] = [onto, true, true];
    this.#slots = Array.from({ length: n }, (_, number) => {
      const properties = { ariaLabel: `Variation ${number + 1}`, disabled: true, onclick: () => this.choose(number) };
      return { button: element("button", properties, element("canvas")), queue: [opening] };
    });
    byId("variations").append(...this.#slots.map(({ button }) => button));
    this.#play();
  }

  /** A step; or with `result`, the finished candidate. */
  add(number, level, result) {
    const slot = this.#slots[number];
    slot.queue = [...slot.queue, level].slice(STILL.matches || !this.#onto ? -1 : -MOST_QUEUED);
    if (result) Object.assign(slot, { level, ...result });
    slot.button.disabled = !slot.level;
    this.#timer ||= setTimeout(() => this.#play(), FRAME_MS);
  }

  /** No more steps will come. The candidates that were finished stay on offer. */
  settle() {
    for (const { button, level } of this.#slots) if (!level) button.remove();
    this.#slots = this.#slots.filter(({ level }) => level);
    this.#growing = false;
    this.lookAway();
  }

  /** Takes the first candidate at once. The playback goes on over it, and is only a picture. */
  finish() {
    const { preview } = this.editor;
    this.settle();
    this.choose(0);
    this.#watching = Boolean(this.#onto) && this.#slots[0].queue.length > 0;
    if (this.#watching) this.editor.show(preview);
  }

  /** Going from one candidate to another stays within one undo step. */
  choose(number) {
    const [{ editor }, slot, amend] = [this, this.#slots[number], this.#current];
    if (!slot?.level) return;
    const fits = this.#onto && sameSize(slot.level, editor.level);
    const level = fits ? this.#onto(editor.level, slot.level.tiles) : slot.level;
    const untouched = fits && slot.level.tiles.every((tile, cell) => tile === level.tiles[cell] && tile !== EMPTY);
    const drawn = untouched ? { map: slot.map, whole: slot.whole && !level.locked.includes(1) } : {};
    [this.#chosen, this.#applied] = [number, { ...level, map: null, whole: false, ...drawn }];
    editor.commit(this.#applied, { amend });
    slot.button.scrollIntoView({ block: "nearest", inline: "nearest" });
    const remarks = slot.map ? remarksOn(slot.map) : [];
    if (remarks.length) inform(remarks.join(". "));
  }

  step(by) {
    this.choose((this.#chosen + by + this.#slots.length) % this.#slots.length);
  }

  #play() {
    clearTimeout(this.#timer);
    const moving = this.#slots.filter(({ queue }) => queue.length);
    for (const slot of moving) {
      const [previous, level] = [slot.shown, slot.queue.shift()];
      const side = Math.ceil(THUMBNAIL / Math.max(level.width, level.height));
      slot.shown = level;
      this.editor.model.art.fit(slot.button.firstChild, level, side);
      if (this.#watching && slot === this.#slots[0]) {
        this.#watching = slot.queue.length > 0 || this.#growing;
        this.editor.show(this.#watching ? { level, previous } : null);
      }
    }
    this.#timer = moving.length && setTimeout(() => this.#play(), FRAME_MS);
  }
}
