// The counts that the designer asks for, added one at a time.

import { element, removeButton, row } from "./dom.js";
import { numberField, typed } from "./fields.js";
import { askForTile, caption } from "./picker.js";

export class Counts {
  #rows = new Map(); // by name: {node, least, most}

  constructor(model) {
    this.model = model;
    const groups = model.layered ? ["walkable", "solid"] : [];
    const ask = () => askForTile(model, "Count which tile?", groups, (name) => this.#add(name));
    this.adder = element("button", { type: "button", className: "add", onclick: ask }, "Add a count");
    this.node = element("div", {}, this.adder);
  }

  /** By name, [least, most] with null for an open end. */
  value() {
    const ranges = [...this.#rows].map(([name, { least, most }]) => [
      name,
      [typed(least) ?? null, typed(most) ?? null],
    ]);
    return Object.fromEntries(ranges.filter(([, ends]) => ends.some((end) => end !== null)));
  }

  clear() {
    for (const name of this.#rows.keys()) this.#remove(name);
  }

  #add(name) {
    if (!this.#rows.has(name)) {
      const least = numberField(`least ${name}`, { min: 0, placeholder: "least" });
      const most = numberField(`most ${name}`, { min: 0, placeholder: "most" });
      least.addEventListener("input", () => (most.min = least.value || 0));
      const remove = removeButton(`Remove the count of ${name}`, () => this.#remove(name));
      const range = element("div", { className: "range" }, least, "to", most, remove);
      const node = row(caption(this.model, name), range);
      this.#rows.set(name, { node, least, most });
      this.adder.before(node);
    }
    this.#rows.get(name).least.focus();
  }

  #remove(name) {
    this.#rows.get(name).node.remove();
    this.#rows.delete(name);
    this.node.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
