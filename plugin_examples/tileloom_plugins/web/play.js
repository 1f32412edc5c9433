// Walking through the level in a world model. The level itself never changes.

import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { EMPTY, fromRows, toRows } from "./level.js";
import { attempt } from "./status.js";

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
const MOST_WAITING = 32; // moves asked for and not yet answered

export class Play {
  #game = null; // {world, frames, session, turn, waiting}
  #worlds = [];

  constructor(editor) {
    this.editor = editor;
    editor.on("model", () => this.offer(this.#worlds));
    editor.on("level", () => this.stop());
  }

  /** Play is offered if one of these world models has every tile of the generator, by name. */
  offer(worlds) {
    this.#worlds = worlds;
    this.world = worlds.find((world) => this.editor.model.tiles.every(({ name }) => idOf(world, name) >= 0));
    byId("play").hidden = !this.world;
  }

  get active() {
    return Boolean(this.#game);
  }

  async start() {
    const [{ level, model }, { world }] = [this.editor, this];
    if (!world) throw new Error("no served world model knows these tiles; train one, and serve it with --model");
    if (level.tiles.includes(EMPTY)) throw new Error("the map has empty cells; draw them before playing");
    const ids = model.tiles.map(({ name }) => idOf(world, name));
    const first = toRows(
      level,
      level.tiles.map((tile) => ids[tile]),
    );
    const { session, frame } = await call("play_start", { model: world.name, frame: first });
    if (level !== this.editor.level) return;
    this.#game = { world, frames: [frame], session, turn: Promise.resolve(), waiting: 0 };
    const button = (words, action) => element("button", { onclick: () => attempt(action) }, words);
    byId("moves").replaceChildren(
      ...world.description.actions.map((name) => button(name, () => this.#move(name))),
      element("output"),
      button("Take back (Z)", () => this.#rewind(-1)),
      button("Restart (R)", () => this.#rewind(1)),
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
    if (game) byId("moves").querySelector("output").value = `moves: ${game.frames.length - 1}`;
    this.editor.show(game && { level: fromRows(game.frames.at(-1)), art: game.world.art });
  }
}

const idOf = (world, name) => world.tiles.findIndex((tile) => tile.name === name);
