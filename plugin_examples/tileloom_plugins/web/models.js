// What the page knows of a served model.

import { call } from "./api.js";
import { loadArt } from "./art.js";

/** {name, description, layered, tiles, ids, art}. `ids` gives a tile's id by its name. */
export async function loadModel(name, signal) {
  const { description, art } = await call("describe", { model: name }, { signal });
  const tiles = description.tileset?.tiles ?? [];
  const ids = new Map(tiles.map((tile, id) => [tile.name, id]));
  return { name, description, layered: Boolean(description.stacks), tiles, ids, art: art && (await loadArt(art)) };
}

/** Also has `maps`, the names of its served maps; `commonest`, its tile ids in order; and `words` to find each by. */
export async function loadGenerator(name, signal) {
  const [model, { maps }, { uses, words }] = await Promise.all([
    loadModel(name, signal),
    call("maps", { model: name }, { signal }),
    call("tiles", { model: name }, { signal }),
  ]);
  return {
    ...model,
    maps: maps.map((map) => map.name),
    commonest: [...model.tiles.keys()].sort((a, b) => uses[b] - uses[a]),
    words: words.map((text, id) => `${text} ${model.art.colourName(id)}`.toLowerCase()),
  };
}
