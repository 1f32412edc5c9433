// Which cells a drawing is for.

import { EMPTY, count, maskOf } from "./level.js";
import { grown, mirrorImages } from "./shapes.js";
import { amount } from "./words.js";

const SKETCH_MARGIN = 4; // cells round a stroke in a served map, for its banks and edges

/**
 * {region, area, offer}: the cells that may change; the part of the map that they lie in, or null for all of it; and
 * the words for the Draw button. Locked cells are never in the region. Sketched cells are only if the model is layered,
 * since its sketch is rough, and is finished by drawing over it.
 */
export function targetOf({ draft, level, model, selection }, { conditions, counts }) {
  const { symmetry, ...others } = conditions;
  const empty = maskOf(level, (cell) => level.tiles[cell] === EMPTY);
  const sketched = maskOf(level, (cell) => level.sketch[cell] !== EMPTY);
  const free = maskOf(level, (cell) => !level.locked[cell] && (model.layered || !sketched[cell]));
  const within = (area) => maskOf(level, (cell) => free[cell] && area[cell]);
  const cells = (region) => amount(count(region), "cell");

  if (selection) {
    // These rules are about the whole map, so they would not hold if the empty cells were drawn and thrown away.
    const takesEmpty = Object.keys({ ...others, ...counts }).length > 0 || level.paths.length > 0;
    const isMirrored = (cell) => mirrorImages(level, cell, symmetry).some((image) => selection[image]);
    const area = maskOf(level, (cell) => selection[cell] || isMirrored(cell) || (takesEmpty && empty[cell]));
    const region = within(area);
    return { region, area, offer: `Redraw ${cells(region)}` };
  }
  const hasDrawnCells = free.some((isFree, cell) => isFree && !empty[cell] && !sketched[cell]);
  if (empty.includes(1) && hasDrawnCells) {
    const area = maskOf(level, (cell) => empty[cell] || (model.layered && sketched[cell]));
    return { region: within(area), area, offer: `Fill ${cells(empty)}` };
  }
  if (draft.served && model.layered) {
    const strokes = maskOf(level, (cell) => sketched[cell] && level.touched[cell] > level.lastDrawing);
    const area = grown(level, strokes.includes(1) ? strokes : sketched, SKETCH_MARGIN);
    if (area.includes(1)) return { region: within(area), area, offer: "Finish the sketch" };
  }
  if (sketched.includes(1)) return { region: free, area: null, offer: "Finish the sketch" };
  if (draft.served) return { region: free, area: null, offer: "Redraw all" };
  return { region: free, area: null, offer: level.locked.includes(1) ? "Draw round the locks" : "Draw a new map" };
}
