// The request form, built from the model's description. Each control is {node, value()}, and unset is undefined.

import { byId, element } from "./dom.js";

const MOST_SEGMENTS = 3;
let groups = 0;

export class Controls {
  #form = byId("request");

  constructor(editor) {
    editor.on("model", () => this.#build(editor.model));
    this.#form.addEventListener("submit", (event) => event.preventDefault());
  }

  /** The params of `generate`, and the studio's own `share` and `follow`; null if a field is invalid. */
  read() {
    if (!this.#form.checkValidity()) this.#form.querySelector("details").open = true;
    if (!this.#form.reportValidity()) return null;
    return { conditions: values(this.conditions), counts: values(this.counts), ...values([...this.run, ...this.more]) };
  }

  #build({ description, tiles, art }) {
    const { conditions, defaults } = description;
    const caption = (name) => {
      const tile = tiles.findIndex((tile) => tile.name === name);
      return tile < 0 ? [name] : [art.swatch(tile), name];
    };
    this.conditions = Object.entries(conditions).map(([name, levels]) => [name, level(name, caption(name), levels)]);
    const counted = description.stacks ? [] : tiles; // a layered model has thousands
    this.counts = counted.map(({ name }) => [name, range(name, caption(name), defaults.counts[name])]);
    this.run = Object.entries({
      seed: number("seed", { placeholder: "random", min: 0, max: Number.MAX_SAFE_INTEGER }),
      n: number("variations", { defaultValue: 6, min: 1, max: 24, required: true }),
    });
    this.more = Object.entries({
      connected: check("Keep the map connected", defaults.connected),
      follow: check("Follow this map's style", false),
      entrance_distance: number("entrance gap", { placeholder: "any", min: 0 }),
      share: number("vary, in %", { defaultValue: 30, min: 1, max: 100, required: true }),
      steps: number("steps", { placeholder: defaults.steps, min: 1 }),
      temperature: number("temperature", { placeholder: defaults.temperature, min: 0, step: "any" }),
      guidance: number("guidance", { placeholder: defaults.guidance, min: 0, step: "any" }),
    });
    const nodes = (controls) => controls.map(([, control]) => control.node);
    const section = (title, controls) => (controls.length ? [element("h2", {}, title), ...nodes(controls)] : []);
    this.#form.replaceChildren(
      ...section("Conditions", this.conditions),
      ...section("Counts on the whole map", this.counts),
      ...section("Draw", this.run),
      element("details", {}, element("summary", {}, "More"), ...nodes(this.more)),
      element("button", { type: "reset" }, "Reset all"),
    );
  }
}

const values = (controls) => Object.fromEntries(controls.map(([name, control]) => [name, control.value()]));
const row = (caption, node) => element("div", { className: "row" }, element("span", {}, ...caption), node);
const field = (ariaLabel, properties) => element("input", { type: "number", ariaLabel, ...properties });
const typed = (input) => (input.value === "" ? undefined : input.valueAsNumber);

function number(name, properties) {
  const input = field(name, properties);
  return { node: row([name], input), value: () => typed(input) };
}

function check(name, defaultChecked) {
  const input = element("input", { type: "checkbox", defaultChecked });
  // What is stated must hold, so a box that is left alone states nothing.
  const value = () => (input.checked === defaultChecked ? undefined : input.checked);
  return { node: element("label", { className: "check" }, input, name), value };
}

function level(name, caption, levels) {
  const choices = ["", ...levels];
  if (levels.length > MOST_SEGMENTS) {
    const options = choices.map((value) => element("option", { value }, value || "any"));
    const select = element("select", { ariaLabel: name }, ...options);
    return { node: row(caption, select), value: () => select.value || undefined };
  }
  const group = `level-${groups++}`;
  const radio = (value) => element("input", { type: "radio", name: group, value, defaultChecked: !value });
  const labels = choices.map((value) => element("label", {}, radio(value), value || "any"));
  const segments = element("div", { className: "segments", role: "radiogroup", ariaLabel: name }, ...labels);
  return { node: row(caption, segments), value: () => segments.querySelector(":checked").value || undefined };
}

function range(name, caption, usual) {
  const ends = ["least", "most"].map((end, at) => field(`${end} ${name}`, { min: 0, placeholder: usual?.[at] ?? end }));
  const value = () => (ends.some((end) => end.value) ? ends.map((end) => typed(end) ?? null) : undefined);
  return { node: row(caption, element("div", { className: "range" }, ends[0], "to", ends[1])), value };
}
