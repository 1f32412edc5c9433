// Walking through the level in a world model. The level itself never changes.

import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { EMPTY, fromRows, toRows } from "./level.js";
import { loadModel } from "./models.js";
import { attempt, inform } from "./status.js";
import { amount } from "./words.js";

const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  W: "up",
  S: "down",
  A: "left",
  D: "right",
};
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };
const MOST_WAITING = 32; // moves asked for and not yet answered

export class Play {
  #game = null; // {world, frames, session, turn, waiting}
  #worlds = [];
  #loading = null;

  constructor(editor) {
    this.editor = editor;
    editor.on("model", () => this.#offer());
    editor.on("level", () => this.stop());
  }

  async load(names) {
    this.#loading = Promise.all(names.map((name) => loadModel(name)));
    this.#worlds = await this.#loading;
    this.#offer();
  }

  /** Play is offered if a world model has every tile of the generator, by name. */
  #offer() {
    const { model } = this.editor;
    this.world = model && this.#worlds.find((world) => model.tiles.every(({ name }) => world.ids.has(name)));
    byId("play").hidden = !this.world;
  }

  get active() {
    return Boolean(this.#game);
  }

  async start() {
    const { level, model, signal } = this.editor;
    await this.#loading;
    signal.throwIfAborted();
    const { world } = this;
    if (!world) throw new Error("No served world model knows these tiles. Train one, and serve it with --model.");
    if (level.tiles.includes(EMPTY)) throw new Error("The map has empty cells. Draw them before playing.");
    const tiles = level.tiles.map((tile) => world.ids.get(model.tiles[tile].name));
    const { session, frame } = await call("play_start", { model: world.name, frame: toRows(level, tiles) }, { signal });
    this.stop();
    this.#game = { world, frames: [frame], session, turn: Promise.resolve(), waiting: 0 };
    const button = (words, key, action) =>
      element("button", { onclick: () => attempt(action) }, words, element("kbd", {}, key));
    const keyOf = (name, at) => ARROWS[name] ?? (at < 9 ? String(at + 1) : "");
    byId("moves").replaceChildren(
      ...world.description.actions.map((name, at) => button(name, keyOf(name, at), () => this.#move(name))),
      element("output"),
      button("Take back", "Z", () => this.#rewind(-1)),
      button("Restart", "R", () => this.#rewind(1)),
      button("Stop", "Esc", () => this.stop()),
    );
    this.#show();
  }

  stop() {
    if (!this.#game) return;
    call("play_stop", { session: this.#game.session }).catch(() => {}); // the server drops idle games by itself
    this.#game = null;
    this.#show();
  }

  /** What a key does during play. */
  actionOf(key) {
    const { actions } = this.#game.world.description;
    const name = KEYS[key] ?? actions[key - 1];
    if (actions.includes(name)) return () => this.#move(name);
    const others = {
      Z: () => this.#rewind(-1),
      R: () => this.#rewind(1),
      P: () => this.stop(),
      Escape: () => this.stop(),
    };
    return others[key];
  }

  #move(action) {
    return this.#inTurn(async (game) => {
      game.frames.push((await call("play_step", { session: game.session, action })).frame);
    });
  }

  /** Goes on from the frames before `end`. */
  #rewind(end) {
    return this.#inTurn(async (game) => {
      const frames = game.frames.length > 1 ? game.frames.slice(0, end) : game.frames;
      const { session } = await call("play_start", { model: game.world.name, frame: frames.at(-1) });
      await call("play_stop", { session: game.session });
      Object.assign(game, { frames, session });
    });
  }

  async #inTurn(action) {
    const game = this.#game;
    if (game.waiting >= MOST_WAITING) return;
    game.waiting++;
    const done = game.turn.then(() => game === this.#game && action(game));
    game.turn = done.catch(() => {}).then(() => game.waiting--);
    try {
      await done;
    } catch (error) {
      if (game === this.#game) throw error;
    }
    if (game === this.#game) this.#show();
  }

  #show() {
    const game = this.#game;
    document.body.classList.toggle("playing", this.active);
    for (const part of document.querySelectorAll(".editing")) part.inert = this.active;
    byId("play").lastChild.textContent = game ? "Stop playing" : "Play";
    byId("moves").hidden = !game;
    this.editor.show(game && { level: fromRows(game.frames.at(-1)), art: game.world.art });
    if (!game) return;
    const moves = amount(game.frames.length - 1, "move");
    const solved = isSolved(game);
    byId("moves").querySelector("output").value = solved ? `Solved in ${moves}` : moves;
    if (solved) inform(`Solved in ${moves}!`);
  }
}

/** A world model knows moves but no aim, so only Sokoban's is told: every box is on a goal. */
function isSolved({ world, frames }) {
  const tiles = frames.at(-1).flat();
  return tiles.includes(world.ids.get("box-on-goal")) && !tiles.includes(world.ids.get("box"));
}
