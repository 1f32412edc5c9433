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
    help.push([spelling, words]);
    for (const button of document.querySelectorAll(`[data-command=${name}]`)) {
      Object.assign(button, { title: `${words} (${spelling})`, onclick: (event) => attempt(() => action(event)) });
    }
  }
  help.push(...Object.entries(GESTURES));
  const entries = help.flatMap(([keys, words]) => [element("dt", {}, keys), element("dd", {}, words)]);
  byId("help")
    .querySelector("dl")
    .append(...entries);

  let tabbing = false; // a control that was only clicked does not keep Enter, Space and the arrows to itself
  addEventListener("pointerdown", () => (tabbing = false));
  addEventListener("keydown", (event) => {
    const [key, { target }] = [nameOf(event), event];
    tabbing ||= key.endsWith("Tab");
    if (byId("help").open || event.altKey || belongsTo(target, key, tabbing)) return;
    const action = intercept(key, actions.get(key));
    if (!action) return;
    event.preventDefault();
    if (!tabbing || target.matches("input")) target.blur(); // which also applies what was typed
    attempt(() => action(event));
  });
}

function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const letter = /^[a-z]$/i.test(key);
  return (
    (ctrlKey || metaKey ? "Ctrl+" : "") + (letter && shiftKey ? "Shift+" : "") + (letter ? key.toUpperCase() : key)
  );
}

function belongsTo(control, key, tabbing) {
  if (control.matches("[type=number]")) return !["Enter", "Escape"].includes(key);
  return tabbing && control !== document.body && /^(Enter| |Arrow.*)$/.test(key);
}
