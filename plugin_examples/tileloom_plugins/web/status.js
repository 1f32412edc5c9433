// Messages, and the facts under the stage.

import { byId } from "./dom.js";
import { amount, sentence } from "./words.js";

const NOTE_MS = 9000;
let timer = 0;

export function dismiss() {
  byId("message").hidden = true;
}

function show(text, className) {
  clearTimeout(timer);
  Object.assign(byId("message"), { textContent: text, className, hidden: false, onclick: dismiss });
}

export function inform(text) {
  show(text, "");
  timer = setTimeout(dismiss, NOTE_MS);
}

/** An error stays on show until the designer changes or asks for something. */
export function complain(text) {
  show(sentence(text), "error");
}

/** Runs what the designer asked for. Work that was given up for something newer ends in silence. */
export async function attempt(action) {
  dismiss();
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") complain(error.message);
  }
}

export function connectStatus(editor) {
  const dropError = () => byId("message").className === "error" && dismiss();
  editor.on("level selection", dropError);
  for (const name of ["input", "reset"]) addEventListener(name, dropError, { capture: true });
  editor.on("model", () => (byId("device").textContent = editor.model.description.device.toUpperCase()));
  editor.on("level", () => {
    byId("facts").textContent = factsOf(editor).join(" · ");
    document.querySelector("[data-command=undo]").disabled = !editor.draft.past.length;
    document.querySelector("[data-command=redo]").disabled = !editor.draft.future.length;
  });
}

function factsOf({ level, model }) {
  const map = level.drawn?.map;
  if (!map) return [];
  const { connected, pieces, rooms } = map.measurements;
  const shape = model.layered ? [] : [connected ? "connected" : amount(pieces, "piece"), amount(rooms, "room")];
  const routes = (map.routes ?? []).map((route) => `route of ${amount(route.length, "cell")}`);
  return [...shape, ...routes, `seed ${map.seed}`];
}
