// Elements are built only here. Strings become text nodes, so a name from a model or a file is never read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const removeButton = (ariaLabel, onclick) =>
  element("button", { type: "button", className: "remove", ariaLabel, title: ariaLabel, onclick }, "×");

export const row = (caption, node) => element("div", { className: "row" }, element("span", {}, ...caption), node);
