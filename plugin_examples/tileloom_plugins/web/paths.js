// The list of the level's paths. Each is {start, goal, least?, on?}, and an end is [x, y] or the name of a side.

import { byId, element, removeButton, row } from "./dom.js";
import { checkFields, numberField, typed } from "./fields.js";
import { withPaths } from "./level.js";
import { askForTile, caption } from "./picker.js";
import { attempt } from "./status.js";

/** A point outside the level stands for the side that it lies beyond. */
export function endAt({ width, height }, { x, y }) {
  if (x < 0) return "left";
  if (x >= width) return "right";
  if (y < 0) return "top";
  if (y >= height) return "bottom";
  return [x, y];
}

const nameOf = (end) => (Array.isArray(end) ? end.join(", ") : `the ${end} side`);

export function connectPaths(editor) {
  let shown = null;

  const commit = (paths) => editor.commit(withPaths(editor.level, paths));

  function change(at, fields) {
    const { paths } = editor.level;
    commit(paths.with(at, { ...paths[at], ...fields }));
  }

  function entry({ start, goal, least, on }, at) {
    const { model } = editor;
    const remove = removeButton(`Remove path ${at + 1}`, () => commit(editor.level.paths.toSpliced(at, 1)));
    const length = numberField(`least length of path ${at + 1}`, { min: 1, placeholder: "any", value: least ?? "" });
    length.onchange = () =>
      attempt(() => {
        checkFields([length]);
        change(at, { least: typed(length) });
      });
    const ask = () => askForTile(model, "Keep the path on which tile?", [], (name) => change(at, { on: [name] }));
    const properties = { type: "button", ariaLabel: `Tile of path ${at + 1}`, onclick: ask };
    const ground = [element("button", properties, ...caption(model, on?.[0] ?? "any tile"))];
    if (on) ground.push(removeButton(`Let path ${at + 1} use any tile`, () => change(at, { on: undefined })));
    return element(
      "div",
      { className: "path" },
      element("p", {}, `From ${nameOf(start)} to ${nameOf(goal)}`, remove),
      row(["least length"], length),
      row(["runs on"], element("div", { className: "range" }, ...ground)),
    );
  }

  editor.on("level", () => {
    const { paths } = editor.level;
    if (paths === shown) return;
    shown = paths;
    byId("paths").hidden = !paths.length;
    byId("path-list").replaceChildren(...paths.map(entry));
  });
}
