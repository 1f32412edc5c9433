// The width and height fields.

import { byId } from "./dom.js";
import { blank, resized } from "./level.js";

export function connectSize(editor) {
  const fields = [byId("width"), byId("height")];
  editor.on("level", () => {
    const { least, most } = editor.model.description.size;
    for (const field of fields) Object.assign(field, { min: least, max: most, value: editor.level[field.id] });
  });
  for (const field of fields) {
    field.addEventListener("change", () => {
      if (!fields.every((each) => each.reportValidity())) return;
      const size = fields.map((each) => each.valueAsNumber);
      // A map just as the model drew it holds no work of the designer's, and its border would be in the way.
      editor.commit(editor.level.whole ? blank(...size) : resized(editor.level, ...size));
    });
  }
}
