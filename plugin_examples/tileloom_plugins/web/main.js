// Puts the studio together.

import { call } from "./api.js";
import { loadArt } from "./art.js";
import { Controls } from "./controls.js";
import { byId, element } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Editor } from "./editor.js";
import { connectOpening, download } from "./files.js";
import { blank, maskOf } from "./level.js";
import { connectPalette } from "./palette.js";
import { Play } from "./play.js";
import { connectCommands } from "./shortcuts.js";
import { connectSize } from "./size.js";
import { Stage } from "./stage.js";
import { attempt, connectStatus } from "./status.js";
import { connectStorage, recall } from "./storage.js";
import { Tools } from "./tools.js";
import { Variations } from "./variations.js";

const editor = new Editor();
const stage = new Stage(byId("map"), editor);
const tools = new Tools(editor, stage);
const variations = new Variations(editor);
const drawing = new Drawing(editor, new Controls(editor), variations);
const play = new Play(editor);
connectPalette(editor, tools);
connectSize(editor);
connectStatus(editor);
connectStorage(editor);
connectOpening(editor, variations, drawing);

const commands = {
  draw: [
    ["Enter", "G"],
    "Draw, or draw again",
    (event) => (drawing.busy && !event.key ? drawing.stop() : drawing.draw()),
  ],
  vary: [["V"], "Vary: redraw scattered patches", () => drawing.draw({ vary: true })],
  previous: [["ArrowLeft"], "Previous variation", () => variations.step(-1)],
  next: [["ArrowRight"], "Next variation", () => variations.step(1)],
  select: [["S"], "Select", () => tools.choose("select")],
  brush: [["B"], "Brush", () => tools.choose("brush")],
  fill: [["F"], "Fill", () => tools.choose("fill")],
  erase: [["E"], "Erase", () => tools.choose("erase")],
  lock: [["L"], "Lock", () => tools.choose("lock")],
  toggleLocks: [["K"], "Lock or unlock the selection; else unlock all", () => tools.toggleLocks()],
  eraseSelection: [["Delete", "Backspace"], "Empty the selection", () => tools.eraseSelection()],
  selectAll: [["Ctrl+A"], "Select all", () => editor.select(maskOf(editor.level, () => true))],
  invert: [
    ["I"],
    "Invert the selection",
    () => editor.select(maskOf(editor.level, (cell) => !editor.selection?.[cell])),
  ],
  escape: [
    ["Escape"],
    "Stop drawing; else select nothing",
    () => (drawing.busy ? drawing.stop() : editor.select(null)),
  ],
  undo: [["Ctrl+Z"], "Undo", () => editor.undo()],
  redo: [["Ctrl+Y", "Ctrl+Shift+Z"], "Redo", () => editor.redo()],
  clear: [["N"], "New, empty map", clear],
  open: [["Ctrl+O"], "Open a text map", () => byId("file").click()],
  saveText: [["Ctrl+S"], "Download as text", () => download(editor, "txt")],
  savePicture: [["Ctrl+Shift+S"], "Download as a picture", () => download(editor, "png")],
  zoomIn: [["+", "="], "Zoom in", () => stage.zoom(1.25)],
  zoomOut: [["-"], "Zoom out", () => stage.zoom(0.8)],
  fit: [["0"], "Fit the map", () => stage.fit()],
  play: [["P"], "Play the map", togglePlay],
  help: [["?"], "Show the shortcuts", () => byId("help").showModal()],
};

function actionOf(key, command) {
  if (play.active) return play.actionOf(key);
  if (key === " ") return () => (tools.panning = true);
  if (command) tools.release();
  return /^[1-9]$/.test(key) ? () => tools.pick(key - 1) : command;
}

function clear() {
  editor.select(null);
  editor.commit(blank(editor.level.width, editor.level.height));
}

function togglePlay() {
  if (play.active) return play.stop();
  drawing.stop();
  variations.lookAway();
  return play.start();
}

async function describe(name) {
  const served = await call("describe", { model: name });
  const { description } = served;
  return { name, description, tiles: description.tileset?.tiles ?? [], art: served.art && (await loadArt(served)) };
}

async function useModel(name) {
  try {
    const model = await describe(name);
    const [saved, { width, height }] = [recall(model), model.description.size];
    editor.use(model, saved ?? blank(width, height));
    history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    if (!saved) await drawing.draw();
  } finally {
    byId("model").value = editor.model?.name;
  }
}

addEventListener("keyup", (event) => (tools.panning &&= event.key !== " "));
addEventListener("blur", () => (tools.panning = false));
byId("model").addEventListener("change", ({ target }) => attempt(() => useModel(target.value)));

attempt(async () => {
  const { models } = await call("models");
  const named = (kind) => models.filter((model) => model.kind === kind).map(({ name }) => name);
  const generators = named("generator");
  if (!generators.length) throw new Error("the studio needs a generator; add one to `tileloom serve` with --model");
  byId("model").append(...generators.map((value) => element("option", { value }, value)));
  connectCommands(commands, actionOf);
  await useModel(generators.find((name) => location.hash === `#${encodeURIComponent(name)}`) ?? generators[0]);
  play.offer(await Promise.all(named("world").map(describe)));
});
