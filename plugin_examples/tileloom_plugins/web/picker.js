// A model's tiles by picture, commonest first. A few are listed with their names; many are a grid with a search field.

import { byId, element } from "./dom.js";

const MOST_LISTED = 12;
const PAGE = 200; // tiles that a grid adds at a time

export class Picker {
  buttons = new Map(); // by tile, of those on show
  #model = null;
  #found = [];
  #chosen = null;
  #search = element("input", { type: "search", ariaLabel: "Find a tile", placeholder: "Find by name or colour" });
  #tiles = element("div");
  #more = element("button", { type: "button", onclick: () => this.#addPage() });

  constructor(container, onPick) {
    this.onPick = onPick;
    this.#search.addEventListener("input", () => this.#find());
    container.append(this.#search, element("div", { className: "found" }, this.#tiles, this.#more));
  }

  use(model) {
    const isListed = model.tiles.length <= MOST_LISTED;
    this.#model = model;
    this.#tiles.className = isListed ? "list" : "grid";
    Object.assign(this.#search, { hidden: isListed, value: "" });
    this.#find();
  }

  /** Marks one tile as chosen, or none. */
  mark(chosen) {
    this.#chosen = chosen;
    for (const [tile, button] of this.buttons) button.ariaPressed = tile === chosen;
  }

  #find() {
    const { commonest, words } = this.#model;
    const wanted = this.#search.value.toLowerCase().split(/\s+/);
    this.#found = commonest.filter((tile) => wanted.every((word) => words[tile].includes(word)));
    this.buttons.clear();
    this.#tiles.replaceChildren();
    this.#addPage();
  }

  #addPage() {
    const { tiles, art, words } = this.#model;
    for (const tile of this.#found.slice(this.buttons.size, this.buttons.size + PAGE)) {
      const { name } = tiles[tile];
      const properties = { type: "button", ariaLabel: name, title: words[tile], onclick: () => this.onPick(tile) };
      const tally = element("output", { ariaLive: "off" });
      this.buttons.set(tile, element("button", properties, art.swatch(tile), element("span", {}, name), tally));
      this.#tiles.append(this.buttons.get(tile));
    }
    const left = this.#found.length - this.buttons.size;
    this.#more.textContent = left ? `Show more (${left})` : "No such tile";
    this.#more.disabled = !left;
    this.#more.hidden = !left && this.#found.length > 0;
    this.mark(this.#chosen);
  }
}

let answer = null;
const asked = new Picker(byId("ask-tiles"), (tile) => answer(tile));

/** Asks for a tile in a dialog, and calls `onPick` with its name. `groups` are other names to offer. */
export function askForTile(model, question, groups, onPick) {
  const dialog = byId("ask");
  const pick = (name) => {
    dialog.close();
    onPick(name);
  };
  answer = (tile) => pick(model.tiles[tile].name);
  dialog.querySelector("h2").textContent = question;
  const groupButton = (name) => element("button", { type: "button", onclick: () => pick(name) }, `All ${name} tiles`);
  byId("ask-groups").replaceChildren(...groups.map(groupButton));
  asked.use(model);
  dialog.showModal();
}

/** A tile's picture and name; or only the name, if it is not a tile's. */
export function caption(model, name) {
  const words = element("span", { title: name }, name);
  return model.ids.has(name) ? [model.art.swatch(model.ids.get(name)), words] : [words];
}
