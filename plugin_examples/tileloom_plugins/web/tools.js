// What the pointer does on the stage. A gesture starts on a press, and returns what to do at each point of the drag.

import { byId } from "./dom.js";
import { EMPTY, cellsOf, maskOf, painted, withLocks, withPaths } from "./level.js";
import { endAt } from "./paths.js";
import { cellAt, inside, line, patch, rectangle } from "./shapes.js";

const HINTS = {
  select: "Drag over the cells to redraw. Shift adds to the selection, and Alt takes away.",
  brush: "Drag to paint. Right-click picks up the tile under the pointer.",
  fill: "Click to fill a patch of equal tiles.",
  erase: "Drag to empty cells. The model fills them in.",
  lock: "Drag over the cells that must never change. Start on a locked cell to unlock.",
  path: "Drag from a start to a goal that must be joined. Start or end outside the map for any cell of that side.",
};
const [LEFT, MIDDLE] = [0, 1];

export class Tools extends EventTarget {
  tool = "select";
  tile = 0;
  panning = false;
  #drag = null;
  #made = null; // the level that the gesture last made

  constructor(editor, stage) {
    super();
    Object.assign(this, { editor, stage });
    const { canvas } = stage;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => editor.level && this.#move(event));
    canvas.addEventListener("lostpointercapture", () => this.release());
    canvas.addEventListener("pointerleave", () => this.#hover(null));
    editor.on("model", () => {
      const { tiles, commonest } = editor.model;
      this.tile = commonest.find((tile) => tiles[tile].role === "wall") ?? commonest[0];
    });
    // A gesture must not go on over a level that has been replaced under it, as by another tab.
    editor.on("level", () => editor.level === this.#made || this.release());
    this.choose("select");
  }

  choose(tool) {
    this.tool = tool;
    byId("hint").textContent = HINTS[tool];
    for (const button of byId("tools").children) button.ariaPressed = button.dataset.command === tool;
    this.dispatchEvent(new Event("change"));
  }

  pick(tile) {
    if (!this.editor.model.tiles[tile]) return;
    this.tile = tile;
    this.choose(this.tool === "fill" ? "fill" : "brush");
  }

  release() {
    this.#drag = null;
  }

  eraseSelection() {
    const { level, selection } = this.editor;
    if (selection) this.editor.commit(painted(level, cellsOf(selection), EMPTY));
  }

  /** Locks the selection, or unlocks it if it is all locked. With no selection, unlocks everything. */
  toggleLocks() {
    const { level, selection } = this.editor;
    const cells = selection ? cellsOf(selection) : [...level.tiles.keys()];
    const isOpen = (cell) => !level.locked[cell] && level.tiles[cell] !== EMPTY;
    this.editor.commit(withLocks(level, cells, Boolean(selection) && cells.some(isOpen)));
  }

  #press(event) {
    const { editor, stage } = this;
    if (!editor.level) return;
    const start = stage.pointAt(event);
    if (event.button === MIDDLE || this.panning) {
      this.#drag = (_, moved) => stage.pan(moved.movementX, moved.movementY);
    } else if (editor.preview?.art) {
      return;
    } else if (event.button !== LEFT) {
      if (inside(editor.level, start)) this.pick(editor.level.tiles[cellAt(editor.level, start)]);
      return;
    } else {
      this.#drag = this.#gesture(start, event);
      this.#drag(start);
    }
    stage.canvas.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const point = this.stage.pointAt(event);
    this.#drag?.(point, event);
    this.#hover(point);
  }

  #hover(point) {
    const { level, model } = this.editor;
    const over = point && inside(level, point) && cellAt(level, point);
    const parts = Number.isInteger(over)
      ? [`${point.x}, ${point.y}`, model.tiles[level.tiles[over]]?.name ?? "empty", level.locked[over] && "locked"]
      : [];
    byId("cursor").textContent = parts.filter(Boolean).join(" · ");
    this.stage.cursor = point;
    this.stage.refresh();
  }

  #gesture(start, event) {
    const { editor } = this;
    if (this.tool === "select") return this.#selecting(start, event);
    const before = editor.level;
    let amend = false;
    const apply = (level) => {
      if (level === editor.level) return;
      this.#made = level;
      editor.commit(level, { amend });
      amend = true;
    };
    if (this.tool === "lock") {
      const lock = !(inside(before, start) && before.locked[cellAt(before, start)]);
      return (point) => apply(withLocks(before, rectangle(before, start, point), lock));
    }
    if (this.tool === "path") {
      return (point) => {
        const path = { start: endAt(before, start), goal: endAt(before, point) };
        apply(String(path.start) === String(path.goal) ? before : withPaths(before, [...before.paths, path]));
      };
    }
    const tile = this.tool === "erase" ? EMPTY : this.tile;
    const options = { sketching: byId("sketching").checked };
    if (this.tool === "fill") {
      return (point) => point === start && apply(painted(before, patch(before, start), tile, options));
    }
    let last = start;
    return (point) => {
      apply(painted(editor.level, line(before, last, point), tile, options));
      last = point;
    };
  }

  #selecting(start, { shiftKey, altKey }) {
    const { level, selection } = this.editor;
    const base = ((shiftKey || altKey) && selection) || maskOf(level, () => false);
    let dragged = shiftKey || altKey; // a plain click only clears the selection
    return (point) => {
      dragged ||= point.x !== start.x || point.y !== start.y;
      const mask = base.slice();
      for (const cell of dragged ? rectangle(level, start, point) : []) mask[cell] = !altKey;
      this.editor.select(mask);
    };
  }
}
