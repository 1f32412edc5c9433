// Number fields, and what is said of one that holds something else.

import { element } from "./dom.js";

export const numberField = (ariaLabel, properties) => element("input", { type: "number", ariaLabel, ...properties });
export const typed = (input) => (input.value === "" ? undefined : input.valueAsNumber);

/** Throws for the first of the fields that is out of its range, and leads the designer to it. */
export function checkFields(fields) {
  const field = [...fields].find((each) => !each.checkValidity());
  if (!field) return;
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  const kind = field.step === "any" ? "a number" : "a whole number";
  const range = field.max ? `from ${field.min} to ${field.max}` : `of ${field.min} or more`;
  throw new Error(`"${field.ariaLabel}" must be ${kind} ${range}.`);
}
