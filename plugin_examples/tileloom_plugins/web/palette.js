// The model's tiles, with how many of each the level has.

import { byId, element } from "./dom.js";

const MOST_STACKS = 128; // the first are the commonest, and any other can be picked from the map

export function connectPalette(editor, tools) {
  const palette = byId("palette");
  const showChoice = () => {
    const painting = ["brush", "fill"].includes(tools.tool);
    [...palette.children].forEach((button, tile) => (button.ariaPressed = painting && tile === tools.tile));
  };
  editor.on("model", () => {
    const { description, tiles, art } = editor.model;
    const offered = description.stacks ? tiles.slice(0, MOST_STACKS) : tiles;
    const button = ({ name, role }, tile) =>
      element(
        "button",
        { title: `${name} (${role})${tile < 9 ? `: press ${tile + 1}` : ""}`, onclick: () => tools.pick(tile) },
        art.swatch(tile),
        element("span", {}, name),
        element("output", { ariaLive: "off" }),
      );
    palette.replaceChildren(...offered.map(button));
    showChoice();
  });
  editor.on("level", () => {
    const counts = new Uint32Array(editor.model.tiles.length);
    for (const tile of editor.level.tiles) if (tile >= 0) counts[tile]++;
    palette.querySelectorAll("output").forEach((output, tile) => (output.value = counts[tile]));
  });
  tools.addEventListener("change", showChoice);
}
