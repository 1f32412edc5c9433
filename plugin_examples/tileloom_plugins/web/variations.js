// The strip of variations. Steps arrive faster than the eye can follow, so they are queued and played back.
//
// A variation is {level, remarks, fits(current), onto(current)}: its picture, what to say of it, whether it is on offer
// for the current level, and the level that choosing it makes of that.

import { byId, element } from "./dom.js";
import { inform } from "./status.js";

const FRAME_MS = 45;
const MOST_QUEUED = 20;
const THUMBNAIL = 192; // pixels
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Variations {
  isChoosing = false; // whether the change of level that is being announced is a choice from the strip
  #slots = []; // each {button, queue, shown, variation}
  #earlier = null; // while a drawing fills the strip, the slots that were there before
  #chosen = null; // {slot, level}: the last choice, and the level that it made
  #watched = null; // the slot whose steps the stage follows
  #timer = 0;

  constructor(editor) {
    this.editor = editor;
    editor.on("draft", () => {
      this.#earlier = this.#chosen = null;
      this.#show([]);
    });
    editor.on("level", () => {
      this.lookAway();
      this.#mark();
    });
  }

  get isGrowing() {
    return Boolean(this.#earlier);
  }

  /** Leaves the stage to someone else. */
  lookAway() {
    if (this.#watched) this.editor.show(null);
    this.#watched = null;
  }

  /** Variations that are ready, such as the maps of a file. */
  offer(variations) {
    this.#show(variations.map((variation) => this.#slot(variation.level, variation)));
    this.#choose(this.#slots[0], { isNewStep: true });
  }

  /** Makes room for the `n` variations of a drawing, which all start as the level `opening`. */
  begin(n, opening) {
    this.lookAway();
    this.#earlier = this.#slots;
    this.#show(Array.from({ length: n }, () => this.#slot(opening)));
    this.#watched = this.#slots[0];
  }

  addStep(number, level) {
    const slot = this.#slots[number];
    slot.queue = [...slot.queue, level].slice(STILL.matches ? -1 : -MOST_QUEUED);
    this.#timer ||= setTimeout(() => this.#play(), FRAME_MS);
  }

  /** The first variation to be ready is taken at once. The playback goes on over it, and is only a picture. */
  add(number, variation) {
    const slot = this.#slots[number];
    const isFirst = !this.#slots.some((each) => each.variation);
    slot.variation = variation;
    this.addStep(number, variation.level);
    this.#mark();
    if (!isFirst) return;
    const [{ preview }, isWatched] = [this.editor, this.#watched === slot];
    this.#choose(slot, { isNewStep: true });
    if (!isWatched) return;
    this.#watched = slot;
    this.editor.show(preview);
  }

  /** No more will come. A drawing that was cut short adds what it finished to the earlier variations. */
  end({ keepEarlier }) {
    if (!this.isGrowing) return;
    const finished = this.#slots.filter(({ variation }) => variation);
    const slots = keepEarlier ? [...this.#earlier, ...finished] : finished;
    this.#earlier = null;
    if (!finished.includes(this.#watched)) this.lookAway();
    this.#show(slots);
  }

  step(by) {
    const offered = this.#slots.filter(({ button }) => !button.disabled);
    if (offered.length) this.#choose(offered.at((offered.indexOf(this.#chosen?.slot) + by) % offered.length));
  }

  /** Going from one variation to another stays within one undo step. */
  #choose(slot, { isNewStep = false } = {}) {
    const { editor } = this;
    const { onto, remarks } = slot.variation;
    const amend = !isNewStep && editor.level === this.#chosen?.level;
    this.#chosen = { slot, level: onto(editor.level) };
    this.isChoosing = true;
    editor.commit(this.#chosen.level, { amend });
    this.isChoosing = false;
    const strip = byId("variations");
    strip.scrollLeft = slot.button.offsetLeft - (strip.clientWidth - slot.button.offsetWidth) / 2;
    if (remarks) inform(remarks);
  }

  #slot(level, variation = null) {
    const slot = { queue: [level], variation };
    slot.button = element("button", { onclick: () => this.#choose(slot) }, element("canvas"));
    return slot;
  }

  #show(slots) {
    this.#slots = slots;
    slots.forEach(({ button }, at) => (button.ariaLabel = `Variation ${at + 1}`));
    byId("variations").replaceChildren(...slots.map(({ button }) => button));
    this.#mark();
    this.#play();
  }

  #mark() {
    const { level } = this.editor;
    for (const slot of this.#slots) {
      slot.button.disabled = !slot.variation?.fits(level);
      slot.button.ariaPressed = slot === this.#chosen?.slot && level === this.#chosen.level;
    }
  }

  #play() {
    clearTimeout(this.#timer);
    const moving = this.#slots.filter(({ queue }) => queue.length);
    for (const slot of moving) {
      const [previous, level] = [slot.shown, slot.queue.shift()];
      const side = Math.ceil(THUMBNAIL / Math.max(level.width, level.height));
      slot.shown = level;
      this.editor.model.art.fit(slot.button.firstChild, level, side);
      if (slot !== this.#watched) continue;
      if (slot.variation && !slot.queue.length) this.lookAway();
      else this.editor.show({ level, previous });
    }
    this.#timer = moving.length && setTimeout(() => this.#play(), FRAME_MS);
  }
}
