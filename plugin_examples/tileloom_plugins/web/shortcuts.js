// Commands, reached by key, by any button that names one in data-command, and listed in the help.

import { byId, element } from "./dom.js";
import { attempt } from "./status.js";

const SPELLING = { ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
const GESTURES = { "1 to 9": "Paint with that tile", Wheel: "Zoom", "Space + drag": "Pan" };

/** `commands` maps a name to [keys, words, action]. `intercept(key, action)` has the last word on a key. */
export function connectCommands(commands, intercept) {
  const actions = new Map();
  const help = [];
  for (const [name, [keys, words, action]] of Object.entries(commands)) {
    const spelling = SPELLING[keys[0]] ?? keys[0];
    for (const key of keys) actions.set(key, action);
    if (spelling) help.push([spelling, words]);
    for (const button of document.querySelectorAll(`[data-command=${name}]`)) {
      button.title = spelling ? `${words} (${spelling})` : words;
      button.onclick = (event) => attempt(() => action(event));
    }
  }
  help.push(...Object.entries(GESTURES));
  const entries = help.flatMap(([keys, words]) => [element("dt", {}, keys), element("dd", {}, words)]);
  document.querySelector("#help dl").append(...entries);

  let tabbing = false; // a control that was only clicked does not keep Enter, Space and the arrows to itself
  let pointing = false; // whether the pointer was used after the last key
  addEventListener("pointerdown", () => ([tabbing, pointing] = [false, true]));
  // Else the next shortcut would choose from the list again.
  addEventListener("change", ({ target }) => pointing && target.matches("select") && target.blur());
  addEventListener("keydown", (event) => {
    const [key, { target }] = [nameOf(event), event];
    tabbing ||= key === "Tab";
    pointing = false;
    if (document.querySelector("dialog[open]") || event.altKey || belongsTo(target, key, tabbing)) return;
    const action = intercept(key, actions.get(key));
    if (!action) return;
    event.preventDefault();
    if (!tabbing || target.matches("input, select")) target.blur(); // which also applies what was typed
    attempt(() => action(event));
  });
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = /^[a-z]$/i.test(key);
  return (
    (ctrlKey || metaKey ? "Ctrl+" : "") + (letter && shiftKey ? "Shift+" : "") + (letter ? key.toUpperCase() : key)
  );
}

/** A control keeps the keys that it has a use for. */
function belongsTo(control, key, tabbing) {
  if (control.matches("[type=search]")) return !["Escape", "Ctrl+S"].includes(key);
  if (control.matches("[type=number]")) return !["Enter", "Escape", "Ctrl+S"].includes(key);
  if (control.matches("select")) return !["Enter", "Escape"].includes(key) && !key.startsWith("Ctrl+");
  if (!tabbing || control === document.body) return false;
  return key === "Enter" || key === " " || (control.matches("[type=radio]") && key.startsWith("Arrow"));
}
