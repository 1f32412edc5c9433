// The width and height fields.

import { byId } from "./dom.js";
import { checkFields } from "./fields.js";
import { blank, resized, sameSize } from "./level.js";
import { attempt } from "./status.js";

export function connectSize(editor) {
  const fields = [byId("width"), byId("height")];
  let shown = null; // the level whose size the fields were last given

  function show() {
    const { least, most } = editor.model.description.size;
    shown = editor.level;
    for (const field of fields) {
      Object.assign(field, { min: least, max: most, value: shown[field.id], disabled: Boolean(editor.draft.served) });
    }
  }

  function resize() {
    checkFields(fields);
    const [width, height] = fields.map((field) => field.valueAsNumber);
    if (sameSize(editor.level, { width, height })) return;
    // A map just as the model drew it holds no work of the designer's, and its border would be in the way.
    editor.commit(editor.level.drawn?.whole ? blank(width, height) : resized(editor.level, width, height));
  }

  editor.on("draft", show);
  editor.on("level", () => sameSize(shown, editor.level) || show()); // else what is being typed would be lost
  for (const field of fields) {
    field.addEventListener("change", () => attempt(resize));
    field.addEventListener("keydown", ({ key }) => key === "Escape" && show());
  }
}
