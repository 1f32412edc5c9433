// Asking the server to draw: which cells, and what becomes of the answer.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { EMPTY, cellsOf, changed, count, maskOf, toRows } from "./level.js";
import { inform } from "./status.js";

const MOST_CELLS = 2 ** 16; // over all variations, so that a huge map is not drawn six times

export class Drawing {
  #running = null; // an AbortController

  constructor(editor, controls, variations) {
    Object.assign(this, { editor, controls, variations });
    editor.on("level", () => this.stop()); // an answer for another level must not land on this one
    editor.on("selection", () => this.#label());
  }

  get busy() {
    return Boolean(this.#running);
  }

  stop() {
    if (this.#running) {
      this.#running.abort();
      this.variations.settle();
    }
    this.#running = null;
    this.#label();
  }

  /** With `vary`, only a share of the cells changes. */
  async draw({ vary = false } = {}) {
    const { editor, variations } = this;
    const [{ level, model }, settings, { region, gaps }] = [editor, this.controls.read(), this.#target()];
    if (!settings) return;
    const { share, follow, n, ...params } = settings;
    if (!count(region)) throw new Error("every cell here is locked; unlock some, or select others");
    if ((vary || follow) && level.tiles.includes(EMPTY)) {
      throw new Error(`${vary ? "Vary" : "following a style"} needs a finished map; draw the empty cells first`);
    }
    const whole = count(region) === region.length && !vary;
    Object.assign(params, { model: model.name, width: level.width, height: level.height, watch: true, stream: true });
    params.n = Math.max(1, Math.min(n, Math.floor(MOST_CELLS / region.length)));
    if (!whole) Object.assign(params, { source: toRows(level), region: toRows(level, region) });
    if (vary) params.vary = share / 100;
    if (follow) params.like = toRows(level);

    const cells = cellsOf(region);
    const onto = (base, tiles) => changed(base, cells, (cell) => (base.locked[cell] ? {} : { tile: tiles[cell] }));
    this.stop();
    const running = (this.#running = new AbortController());
    this.#label();
    let [started, finished] = [false, 0];
    const onEvent = ({ step, map }) => {
      const { number, tiles } = step ?? map;
      // Not before, so that a request that is refused leaves the last variations on offer.
      if (!started)
        variations.start(
          params.n,
          vary
            ? level
            : onto(
                level,
                level.tiles.map(() => EMPTY),
              ),
          onto,
        );
      started = true;
      variations.add(number, onto(level, tiles.flat()), map && { map, whole });
      finished += Boolean(map);
    };
    try {
      await call("generate", params, { signal: running.signal, onEvent });
    } catch (error) {
      if (running.signal.aborted) return;
      if (!finished || error.kind !== "rule") {
        this.stop();
        throw error;
      }
      inform(`Only ${finished} of ${params.n} variations kept the rules: ${error.message}`);
    }
    if (running.signal.aborted) return;
    this.#running = null;
    variations.finish();
    if (gaps) editor.select(region); // so that drawing again redraws the same cells
    this.#label();
  }

  /** The selection; else the empty cells; else everything. Never a locked cell. */
  #target() {
    const { level, selection } = this.editor;
    const free = maskOf(level, (cell) => !level.locked[cell] && (!selection || selection[cell]));
    const empty = maskOf(level, (cell) => level.tiles[cell] === EMPTY);
    const gaps = !selection && empty.includes(1) && count(empty) < count(free);
    return { region: gaps ? empty : free, gaps };
  }

  #label() {
    const { region, gaps } = this.#target();
    const size = count(region);
    const cells = size === 1 ? "1 cell" : `${size} cells`;
    const unselected = size < region.length ? "Draw round the locks" : "Draw a new map";
    const offer = gaps ? `Fill ${cells}` : this.editor.selection ? `Redraw ${cells}` : unselected;
    const [words, key] = byId("draw").children;
    words.textContent = this.busy ? "Stop" : offer;
    key.textContent = this.busy ? "Esc" : "Enter";
    document.body.ariaBusy = this.busy;
  }
}
