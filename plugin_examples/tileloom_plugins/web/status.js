// Messages over the stage, and the facts under it.

import { byId } from "./dom.js";

const NOTE_MS = 9000;
let timer = 0;

export function dismiss() {
  byId("message").hidden = true;
}

export function inform(text, className = "") {
  clearTimeout(timer);
  Object.assign(byId("message"), { textContent: text, className, hidden: false, onclick: dismiss });
  if (!className) timer = setTimeout(dismiss, NOTE_MS);
}

/** Runs what the designer asked for. An error stays on show until the next thing is asked. */
export async function attempt(action) {
  dismiss();
  try {
    await action();
  } catch (error) {
    inform(error.message, "error");
  }
}

export function connectStatus(editor) {
  editor.on("model", () => (byId("device").textContent = editor.model.description.device.toUpperCase()));
  editor.on("level", () => {
    const { map } = editor.level;
    const { connected, pieces, rooms } = map?.measurements ?? {};
    const facts = map ? [connected ? "connected" : `${pieces} pieces`, `rooms: ${rooms}`, `seed ${map.seed}`] : [];
    byId("facts").textContent = facts.join(" · ");
    document.querySelector("[data-command=undo]").disabled = !editor.past.length;
    document.querySelector("[data-command=redo]").disabled = !editor.future.length;
  });
}
