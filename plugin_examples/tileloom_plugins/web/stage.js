// The big canvas: the level, the marks on it, zooming and panning.

import { sameSize } from "./level.js";
import { markCursor, markEdge, markLocks, markPaths, markRevealed, markSelection, markSketch } from "./marks.js";
import { Picture } from "./picture.js";
import { inside } from "./shapes.js";

const MARGIN = 24;
const LARGEST_CELL = 128;

export class Stage {
  cursor = null;
  reach = null; // with a selection, the mask of all that a drawing would change
  #view = null; // {side, x, y}, in device pixels
  #fitted = null; // the level that the view was fitted to
  #frame = 0;

  constructor(canvas, editor) {
    Object.assign(this, { canvas, editor });
    this.picture = new Picture(editor, () => this.refresh());
    editor.on("draft", () => this.fit());
    editor.on("view", () => this.refresh());
    new ResizeObserver(() => this.fit()).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  get #shown() {
    return this.editor.preview?.level ?? this.editor.level;
  }

  get view() {
    if (!this.#view || !sameSize(this.#fitted, this.#shown)) {
      const { width, height } = (this.#fitted = this.#shown);
      const [across, down] = this.#size();
      const margin = 2 * MARGIN * devicePixelRatio;
      const room = Math.min((across - margin) / width, (down - margin) / height, LARGEST_CELL);
      const side = Math.max(room < 4 ? room : Math.floor(room), 0.25);
      this.#view = { side, x: (across - side * width) / 2, y: (down - side * height) / 2 };
    }
    return this.#view;
  }

  fit() {
    this.#view = null;
    this.refresh();
  }

  refresh() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.editor.level) this.#render();
    });
  }

  pointAt(event) {
    const [{ side, x, y }, [across, down]] = [this.view, this.#pixelAt(event)];
    return { x: Math.floor((across - x) / side), y: Math.floor((down - y) / side) };
  }

  pan(across, down) {
    this.view.x += across * devicePixelRatio;
    this.view.y += down * devicePixelRatio;
    this.refresh();
  }

  zoom(factor, [across, down] = this.#size().map((length) => length / 2)) {
    const { side, x, y } = this.view;
    const next = Math.min(Math.max((factor > 1 ? Math.ceil : Math.floor)(side * factor), 1), 2 * LARGEST_CELL);
    this.#view = { side: next, x: across - ((across - x) * next) / side, y: down - ((down - y) * next) / side };
    this.refresh();
  }

  #wheel(event) {
    event.preventDefault();
    if (event.deltaY) this.zoom(Math.exp(-event.deltaY / 600), this.#pixelAt(event));
  }

  #size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight].map((length) => Math.round(length * devicePixelRatio));
  }

  #pixelAt(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  }

  #render() {
    const { canvas, editor } = this;
    const [level, { side, x, y }, context] = [this.#shown, this.view, canvas.getContext("2d")];
    [canvas.width, canvas.height] = this.#size();
    const box = {
      left: Math.max(0, Math.floor(-x / side)),
      top: Math.max(0, Math.floor(-y / side)),
      right: Math.min(level.width, Math.ceil((canvas.width - x) / side)),
      bottom: Math.min(level.height, Math.ceil((canvas.height - y) / side)),
    };
    context.translate(Math.round(x), Math.round(y));
    const sheet = { context, level, side, box };
    if (editor.preview?.art) return editor.preview.art.paint(sheet); // a game in play
    if (!this.picture.paint(sheet)) editor.model.art.paint(sheet);
    if (editor.preview?.previous) markRevealed(sheet, editor.preview.previous);
    markEdge(sheet);
    markLocks(sheet);
    markSketch(sheet);
    if (editor.selection && sameSize(level, editor.level)) markSelection(sheet, editor.selection, this.reach);
    markPaths(sheet);
    if (this.cursor && inside(level, this.cursor)) markCursor(sheet, this.cursor);
  }
}
