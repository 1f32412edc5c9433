// Opening and downloading. The server reads and writes the formats; only their contents travel.

import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { fromRows, toRows } from "./level.js";
import { attempt, inform } from "./status.js";

const MOST_BYTES = 2 ** 22;
const MOST_OFFERED = 100;

export function connectOpening(editor, variations, drawing) {
  async function open(file) {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is over ${MOST_BYTES / 2 ** 20} MiB; split it`);
    const { model } = editor;
    const { maps } = await call("read", { model: model.name, name: file.name, text: await file.text() });
    if (model !== editor.model) return;
    drawing.stop();
    editor.select(null);
    variations.offer(maps.slice(0, MOST_OFFERED).map(fromRows));
    if (maps.length > MOST_OFFERED) inform(`Showing the first ${MOST_OFFERED} of ${maps.length} maps.`);
  }
  const input = byId("file");
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    attempt(() => open(file));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) attempt(() => open(file));
  });
}

export async function download({ model, level }, format) {
  const { content } = await call("write", { model: model.name, maps: [toRows(level)], format });
  const bytes = format === "png" ? Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)) : content;
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: `${model.name}-${level.map?.seed ?? "map"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
