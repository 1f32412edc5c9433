// A recipe is what one drawing starts from: {level, region, vary, time, seeds}. With the same settings, a recipe and
// one of its seeds give the same map again.

import { EMPTY, count, now, sameValues, toRows, touchedSince } from "./level.js";

const MOST_CELLS = 2 ** 16; // over all variations, so that a huge map is not drawn six times

export function newRecipe(level, region, vary) {
  return { level: { ...level, drawn: null }, region, vary, time: now(), seeds: [] };
}

/** The recipe that drew `seed`, if the designer has since changed neither the region nor what lies round it. */
export function earlierRecipe({ draft, level }, region, seed) {
  if (seed === undefined) return undefined;
  const stillFits = (recipe) =>
    recipe?.seeds.includes(seed) &&
    sameValues(recipe.region, region) &&
    !touchedSince(level, recipe.time) &&
    level.tiles.every((tile, cell) => region[cell] || tile === recipe.level.tiles[cell]);
  return [...draft.past, level].map((each) => each.drawn?.recipe).findLast(stillFits);
}

/** Whether nothing of the level goes into the new map. */
export function isFromScratch({ level, region, vary }) {
  return count(region) === region.length && !vary && level.sketch.every((tile) => tile === EMPTY);
}

/** The params of `generate`. */
export function paramsOf({ model, served }, recipe, { share, follow, n, movement, ...settings }) {
  const { level, region, vary } = recipe;
  if (!region.includes(1)) throw new Error("Every cell here is locked or sketched. Unlock some, or select others.");
  if ((vary || follow) && level.tiles.includes(EMPTY)) {
    throw new Error(`${vary ? "Vary" : "Following a style"} needs a finished map. Draw the empty cells first.`);
  }
  const params = { ...settings, model: model.name, width: level.width, height: level.height };
  params.n = Math.max(1, Math.min(n, Math.floor(MOST_CELLS / region.length)));
  if (served || !isFromScratch(recipe)) Object.assign(params, cellParams(recipe, settings.conditions.symmetry));
  // The cells under a served map's objects are among the level's locks, which the designer may have opened.
  if (served) Object.assign(params, { map: served.name, unlock: true });
  if (vary) params.vary = share / 100;
  if (follow) params.like = toRows(level);
  if (level.paths.length) Object.assign(params, { path: level.paths, movement });
  return params;
}

function cellParams({ level, region, vary }, symmetry) {
  const isWish = (cell) => region[cell] && level.sketch[cell] !== EMPTY;
  const rowsOf = (valueOf) =>
    toRows(
      level,
      level.tiles.map((_, cell) => valueOf(cell)),
    );
  const params = { source: toRows(level), region: toRows(level, region) };
  // Else the server would redraw the whole of the region's mirror image, locks and all.
  if (symmetry) params.lock = rowsOf((cell) => !region[cell] && level.tiles[cell] !== EMPTY);
  if (vary) {
    params.region = rowsOf((cell) => region[cell] && !isWish(cell));
  } else if (region.some((_, cell) => isWish(cell))) {
    params.source = rowsOf((cell) => (isWish(cell) ? EMPTY : level.tiles[cell]));
    params.sketch = rowsOf((cell) => (isWish(cell) ? level.sketch[cell] : EMPTY));
  }
  return params;
}
