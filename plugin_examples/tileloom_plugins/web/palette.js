// The tiles to paint with, and how many of each the level has.

import { byId } from "./dom.js";
import { Picker, caption } from "./picker.js";

export function connectPalette(editor, tools) {
  const picker = new Picker(byId("palette"), (tile) => tools.pick(tile));
  const showChoice = () => {
    const { model } = editor;
    picker.mark(["brush", "fill"].includes(tools.tool) ? tools.tile : null);
    byId("ink").replaceChildren(...caption(model, model.tiles[tools.tile].name));
  };
  editor.on("model", () => {
    picker.use(editor.model);
    showChoice();
  });
  editor.on("level", () => {
    const counts = new Uint32Array(editor.model.tiles.length);
    for (const tile of editor.level.tiles) if (tile >= 0) counts[tile]++;
    for (const [tile, button] of picker.buttons) button.querySelector("output").value = counts[tile];
  });
  tools.addEventListener("change", showChoice);
}
