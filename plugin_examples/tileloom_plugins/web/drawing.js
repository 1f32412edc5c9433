// Asking the server to draw, and the button that does so.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { EMPTY, cellsOf, overlaid, sameSize, sameValues, touchedSince } from "./level.js";
import { earlierRecipe, isFromScratch, newRecipe, paramsOf } from "./recipe.js";
import { inform } from "./status.js";
import { targetOf } from "./target.js";
import { amount, sentence } from "./words.js";

export class Drawing {
  /** Settles when the stage no longer shows a half-drawn map in place of the level. */
  landed = Promise.resolve();
  #running = null; // {controller, land}
  #kept = null; // {area, time}: the cells of a drawing stay selected for another try, until the designer paints

  constructor(editor, controls, variations, stage) {
    Object.assign(this, { editor, controls, variations, stage });
    editor.on("level", () => {
      // Trying the variations that are ready is the only change that a drawing outlives.
      if (!variations.isChoosing) this.stop();
      if (editor.selection === this.#kept?.area && touchedSince(editor.level, this.#kept.time)) editor.select(null);
    });
    editor.on("level selection", () => this.#label());
    controls.onChange(() => this.#label());
  }

  get busy() {
    return Boolean(this.#running);
  }

  stop() {
    this.#end({ keepEarlier: true });
  }

  /** With `vary`, only a share of the cells changes. */
  async draw({ vary = false } = {}) {
    const { editor, controls, variations } = this;
    controls.check();
    const settings = controls.read();
    const { region, area } = targetOf(editor, settings);
    const earlier = earlierRecipe(editor, region, settings.seed);
    const recipe =
      earlier && (earlier.vary || !vary)
        ? newRecipe({ ...editor.level, tiles: earlier.level.tiles }, region, earlier.vary)
        : newRecipe(editor.level, region, vary);
    const params = { ...paramsOf(editor.draft, recipe, settings), watch: true, stream: true };

    this.stop();
    const { promise, resolve: land } = Promise.withResolvers();
    const controller = new AbortController();
    this.landed = promise;
    this.#running = { controller, land };
    this.#label();
    const cells = cellsOf(region);
    const laid = (tiles) => overlaid(recipe.level, cells, tiles, recipe.time);
    const opening = recipe.vary ? recipe.level : laid(recipe.level.sketch);
    const onEvent = ({ step, map }) => {
      // Not before, so that a request that is refused does not even flicker.
      if (!variations.isGrowing) variations.begin(params.n, opening);
      const level = laid((step ?? map).tiles.flat());
      if (step) return variations.addStep(step.number, level);
      recipe.seeds.push(map.seed);
      variations.add(map.number, variationOf(recipe, cells, level, map));
      if (recipe.seeds.length > 1) return;
      if (area && !editor.selection) {
        editor.select(area);
        this.#kept = { area, time: recipe.time };
      }
      land();
    };
    try {
      await call("generate", params, { signal: controller.signal, onEvent });
    } catch (error) {
      if (controller.signal.aborted) return;
      this.stop();
      if (!recipe.seeds.length || error.kind !== "rule") throw error;
      inform(`Only ${recipe.seeds.length} of ${params.n} variations kept the rules: ${sentence(error.message)}`);
      return;
    }
    if (!controller.signal.aborted) this.#end({ keepEarlier: false });
  }

  #end({ keepEarlier }) {
    if (!this.#running) return;
    const { controller, land } = this.#running;
    this.#running = null;
    controller.abort();
    this.variations.end({ keepEarlier });
    land();
    this.#label();
  }

  #label() {
    const settings = this.controls.read();
    const { region, area, offer } = targetOf(this.editor, settings);
    const isRepeat = earlierRecipe(this.editor, region, settings.seed);
    const [words, key] = byId("draw").children;
    if (this.busy) words.textContent = "Stop";
    else words.textContent = isRepeat ? "Repeat the seed" : offer;
    key.textContent = this.busy ? "Esc" : "Enter";
    document.body.ariaBusy = this.busy;
    this.stage.reach = this.editor.selection && area;
    this.stage.refresh();
  }
}

function variationOf(recipe, cells, level, map) {
  const onto = (current) => {
    const next = overlaid(current, cells, level.tiles, recipe.time);
    // The seed and the routes are true only of exactly what the server drew.
    if (!sameValues(next.tiles, level.tiles) || current.paths !== level.paths) return next;
    const whole = isFromScratch(recipe) && !current.locked.includes(1) && !current.paths.length;
    return { ...next, drawn: { map, recipe, whole: whole && next.sketch.every((tile) => tile === EMPTY) } };
  };
  const fits = (current) => sameSize(current, level) && cells.some((cell) => current.touched[cell] < recipe.time);
  return { level, remarks: remarksOn(level, map), fits, onto };
}

/** Only a redraw has `changed` and `kept`. */
function remarksOn({ tiles, sketch }, { changed, kept, notes }) {
  const remarks = [];
  if (Number.isInteger(changed) && changed < tiles.length) {
    remarks.push(`Changed ${amount(changed, "cell")}${kept ? ` and had to keep ${kept}` : ""}`);
  }
  const unmet = sketch.filter((tile, cell) => tile !== EMPTY && tile !== tiles[cell]).length;
  if (unmet) remarks.push(`Your paint did not fit in ${amount(unmet, "cell")}; try wider strokes, or select more room`);
  return [...remarks, ...notes].map(sentence).join(" ");
}
