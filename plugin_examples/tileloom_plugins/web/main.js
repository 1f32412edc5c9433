// Puts the studio together.

import { call } from "./api.js";
import { Controls } from "./controls.js";
import { byId } from "./dom.js";
import { Drafts } from "./drafts.js";
import { Drawing } from "./drawing.js";
import { Editor } from "./editor.js";
import { connectOpening, download } from "./files.js";
import { maskOf } from "./level.js";
import { connectPalette } from "./palette.js";
import { connectPaths } from "./paths.js";
import { Play } from "./play.js";
import { connectCommands } from "./shortcuts.js";
import { connectSize } from "./size.js";
import { Stage } from "./stage.js";
import { attempt, connectStatus } from "./status.js";
import { connectStorage } from "./storage.js";
import { Tools } from "./tools.js";
import { Variations } from "./variations.js";

const editor = new Editor();
const stage = new Stage(byId("map"), editor);
const tools = new Tools(editor, stage);
const variations = new Variations(editor);
const drawing = new Drawing(editor, new Controls(editor), variations, stage);
const drafts = new Drafts(editor, () => drawing.draw());
const play = new Play(editor);
connectPalette(editor, tools);
connectPaths(editor);
connectSize(editor);
connectStatus(editor);
connectStorage(editor);
connectOpening(editor, drafts, drawing, variations);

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
  path: [["J"], "Path: join a start and a goal", () => tools.choose("path")],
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
  clear: [["N"], "New, empty map", () => drafts.clear()],
  revert: [[], "Go back to the map as it is in its file", () => drafts.revert()],
  open: [["Ctrl+O"], "Open a text map", () => byId("file").click()],
  saveMap: [["Ctrl+S"], "Download the map", () => save("own")],
  savePicture: [["Ctrl+Shift+S"], "Download as a picture", () => save("png")],
  zoomIn: [["+", "="], "Zoom in", () => stage.zoom(1.25)],
  zoomOut: [["-"], "Zoom out", () => stage.zoom(0.8)],
  fit: [["0"], "Fit the map", () => stage.fit()],
  play: [["P"], "Play the map", togglePlay],
  help: [["?"], "Show the shortcuts", () => byId("help").showModal()],
};

function actionOf(key, command) {
  if (!editor.draft) return null;
  if (play.active) return play.actionOf(key);
  if (key === " ") return () => (tools.panning = true);
  if (command) tools.release();
  return /^[1-9]$/.test(key) ? () => tools.pick(editor.model.commonest[key - 1]) : command;
}

async function save(format) {
  const { draft } = editor;
  await drawing.landed;
  await download(draft, format);
}

async function togglePlay() {
  if (play.active) return play.stop();
  const { draft } = editor;
  await drawing.landed;
  if (draft !== editor.draft) return;
  drawing.stop();
  variations.lookAway();
  await play.start();
}

addEventListener("keyup", (event) => (tools.panning &&= event.key !== " "));
addEventListener("blur", () => (tools.panning = false));
editor.on("draft", () => document.body.classList.remove("loading"));
connectCommands(commands, actionOf);

attempt(async () => {
  const { models } = await call("models");
  const named = (kind) => models.filter((model) => model.kind === kind).map(({ name }) => name);
  const generators = named("generator");
  if (!generators.length) throw new Error("The studio needs a generator. Add one to `tileloom serve` with --model.");
  await Promise.all([drafts.start(generators), play.load(named("world"))]);
});
