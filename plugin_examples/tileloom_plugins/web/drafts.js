// The lists of models and maps. Each model has a draft of its own, and one for each served map that was opened.

import { call } from "./api.js";
import { byId, element } from "./dom.js";
import { Latest } from "./latest.js";
import { blank, fromRows } from "./level.js";
import { loadGenerator } from "./models.js";
import { attempt } from "./status.js";
import { recall } from "./storage.js";

const OWN = ""; // in place of a served map's name

export class Drafts {
  #loaded = new Map(); // by name: {model, drafts}
  #choice = new Latest();

  /** `onFirstUse` is called when a model's own draft opens with nothing in it yet. */
  constructor(editor, onFirstUse) {
    Object.assign(this, { editor, onFirstUse });
    byId("model").addEventListener("change", ({ target }) => attempt(() => this.#choose(target.value)));
    byId("maps").addEventListener("change", ({ target }) =>
      attempt(() => this.#choose(editor.model.name, target.value)),
    );
    editor.on("model", () => {
      const options = editor.model.maps.map((value) => element("option", { value }, value));
      byId("maps").replaceChildren(element("option", { value: OWN }, "A new map"), ...options);
      byId("maps").hidden = !options.length;
    });
    editor.on("draft", () => this.#showChoice());
  }

  /** Opens what the address names, or else the first of the models. */
  start(names) {
    byId("model").append(...names.map((value) => element("option", { value }, value)));
    const [model, map] = new URLSearchParams(location.hash.slice(1)).entries().next().value ?? [];
    return names.includes(model) ? this.#choose(model, map) : this.#choose(names[0]);
  }

  /** Goes to the model's own draft, with nothing selected. */
  openOwn() {
    const { editor } = this;
    const { model, drafts } = this.#loaded.get(editor.model.name);
    if (!drafts.has(OWN)) drafts.set(OWN, newDraft(model, null));
    if (editor.draft.served) editor.open(drafts.get(OWN));
    editor.select(null);
  }

  /** A served map is never emptied: the new map only takes its size. */
  clear() {
    const { width, height } = this.editor.level;
    this.openOwn();
    this.editor.commit(blank(width, height));
  }

  revert() {
    const { served } = this.editor.draft;
    this.editor.commit(fromRows(served.tiles, served.locked));
  }

  async #choose(modelName, mapName) {
    const signal = this.#choice.begin();
    let draft;
    try {
      draft = await this.#load(modelName, mapName, signal);
      signal.throwIfAborted();
    } catch (error) {
      if (!signal.aborted && this.editor.draft) this.#showChoice();
      throw error;
    }
    this.editor.open(draft);
    if (draft.level === draft.unused && !draft.future.length) await this.onFirstUse();
  }

  async #load(modelName, mapName, signal) {
    if (!this.#loaded.has(modelName)) {
      const model = await loadGenerator(modelName, signal);
      signal.throwIfAborted();
      this.#loaded.set(modelName, { model, drafts: new Map() });
    }
    const { model, drafts } = this.#loaded.get(modelName);
    const name = mapName === OWN || model.maps.includes(mapName) ? mapName : (model.maps[0] ?? OWN);
    if (!drafts.has(name)) {
      const served =
        name === OWN ? null : { name, ...(await call("open", { model: modelName, map: name }, { signal })) };
      drafts.set(name, newDraft(model, served));
    }
    return drafts.get(name);
  }

  #showChoice() {
    const { model, served } = this.editor.draft;
    byId("model").value = model.name;
    byId("maps").value = served?.name ?? OWN;
    byId("revert").hidden = !served;
    const address = served ? new URLSearchParams([[model.name, served.name]]) : encodeURIComponent(model.name);
    history.replaceState(null, "", `#${address}`);
  }
}

function newDraft(model, served) {
  const { width, height } = model.description.size;
  const draft = { model, served, past: [], future: [] };
  draft.unused = served ? null : blank(width, height);
  draft.level = recall(draft) ?? draft.unused ?? fromRows(served.tiles, served.locked);
  return draft;
}
