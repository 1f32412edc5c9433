// The request form, built from the model's description. Each control is {node, value()}, and unset is undefined.

import { Counts } from "./counts.js";
import { byId, element, row } from "./dom.js";
import { checkFields, numberField, typed } from "./fields.js";
import { caption } from "./picker.js";

const MOST_SEGMENTS = 3;
let groups = 0;

export class Controls {
  #form = byId("request");

  constructor(editor) {
    editor.on("model", () => this.#build(editor.model));
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("reset", () => this.counts.clear());
  }

  onChange(listener) {
    this.#form.addEventListener("input", listener);
    this.#form.addEventListener("reset", () => setTimeout(listener)); // the fields are reset after the event
  }

  /** Throws if any field of the page is out of its range. */
  check() {
    checkFields(document.querySelectorAll("input[type=number]"));
  }

  /** The params of `generate`, and the studio's own `share` and `follow`. */
  read() {
    return {
      conditions: values(this.conditions),
      counts: this.counts.value(),
      movement: byId("movement").value || undefined,
      ...values([...this.run, ...this.more]),
    };
  }

  #build(model) {
    const { conditions, defaults } = model.description;
    this.conditions = Object.entries(conditions).map(([name, levels]) => [
      name,
      level(name, caption(model, name), levels),
    ]);
    this.counts = new Counts(model);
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
    const section = (title, children) => (children.length ? [element("h2", {}, title), ...children] : []);
    byId("movement").value = "";
    byId("settings").replaceChildren(
      ...section("Conditions", nodes(this.conditions)),
      ...section("Counts on the whole map", [this.counts.node]),
      ...section("Draw", nodes(this.run)),
      element("details", {}, element("summary", {}, "More"), ...nodes(this.more)),
      element("button", { type: "reset" }, "Reset all"),
    );
  }
}

function values(controls) {
  const entries = controls.map(([name, control]) => [name, control.value()]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function number(name, properties) {
  const input = numberField(name, properties);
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
