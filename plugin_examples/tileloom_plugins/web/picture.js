// A layered map in its full art. The atlas has only a small square of each stack, so the server paints the whole map.

import { call } from "./api.js";
import { SMALLEST_SPRITE, loadPicture } from "./art.js";
import { sameSize, toRows } from "./level.js";
import { eachCell } from "./shapes.js";

const DELAY_MS = 150;
const LONGEST_SIDE = 4096; // pixels

export class Picture {
  #latest = null; // {level, image}
  #timer = 0;

  constructor(editor, onReady) {
    Object.assign(this, { editor, onReady });
    editor.on("draft", () => (this.#latest = null));
    editor.on("level", () => {
      clearTimeout(this.#timer);
      // The stage is a square grid, whatever the game's is.
      if (!editor.model.layered || editor.model.description.stacks.isometric) return;
      this.#timer = setTimeout(() => this.#fetch().catch(() => {}), DELAY_MS); // without it, the atlas serves
    });
  }

  /** Paints the last picture, and from the atlas the cells that have changed since. False if it has none to paint. */
  paint(sheet) {
    const { context, level, side } = sheet;
    if (side < SMALLEST_SPRITE || !this.#latest || !sameSize(this.#latest.level, level)) return false;
    const { image, level: pictured } = this.#latest;
    context.imageSmoothingEnabled = level.width * side < image.width;
    context.drawImage(image, 0, 0, level.width * side, level.height * side);
    eachCell(sheet, (cell, x, y) => {
      const tile = level.tiles[cell];
      if (tile < 0 || tile !== pictured.tiles[cell]) this.editor.model.art.paintCell(context, tile, x, y, side);
    });
    return true;
  }

  async #fetch() {
    const { model, level, signal } = this.editor;
    const { png } = await call("picture", { model: model.name, tiles: toRows(level), most: LONGEST_SIDE }, { signal });
    const image = await loadPicture(png);
    signal.throwIfAborted();
    this.#latest = { level, image };
    this.onReady();
  }
}
