// Opening and downloading. The server reads and writes the formats; only their contents travel.

import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { fromRows, now, toRows, touchedSince } from "./level.js";
import { attempt, inform } from "./status.js";

const MOST_BYTES = 2 ** 22;
const MOST_OFFERED = 100;
const EDITORS_FILE = /\.(tmx|tmj|tscn|ldtk|json)$/i;

function checkFile({ name, type, size }) {
  if (type.startsWith("image/")) throw new Error(`${name} is a picture. Open takes a text map, with a letter a cell.`);
  if (EDITORS_FILE.test(name)) {
    const remedy = "Start `tileloom serve --learn` with its folder, and choose it from the list of maps.";
    throw new Error(`${name} is an editor's file, which needs the tilesets beside it. ${remedy}`);
  }
  if (size > MOST_BYTES) throw new Error(`${name} is over ${MOST_BYTES / 2 ** 20} MiB. Split it.`);
}

export function connectOpening(editor, drafts, drawing, variations) {
  async function open(file) {
    checkFile(file);
    drawing.stop();
    const { model, signal } = editor;
    const { maps } = await call("read", { model: model.name, name: file.name, text: await file.text() }, { signal });
    drafts.openOwn();
    const levels = maps.slice(0, MOST_OFFERED).map((rows) => fromRows(rows));
    const opened = now();
    // Each replaces the whole level, so they are on offer only until the designer works on one.
    const fits = (current) => !touchedSince(current, opened);
    variations.offer(levels.map((level) => ({ level, fits, onto: () => ({ ...level }) })));
    if (maps.length > MOST_OFFERED) inform(`Showing the first ${MOST_OFFERED} of ${maps.length} maps.`);
  }
  const input = byId("file");
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = "";
    if (file) attempt(() => open(file));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file && editor.draft) attempt(() => open(file));
  });
}

/** `format` is "own" or "png". A served map keeps its file's name, and all else that is in the file. */
export async function download({ model, served, level }, format) {
  const params = { model: model.name, maps: [toRows(level)], format };
  if (served && format === "own") params.map = served.name;
  const written = await call("write", params);
  const extension = format === "own" ? written.name.split(".").at(-1) : format;
  const name = params.map ? written.name : `${model.name}-${level.drawn?.map?.seed ?? "map"}.${extension}`;
  const bytes = Uint8Array.from(atob(written.content), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
