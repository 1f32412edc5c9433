// What the stage draws over the tiles. A sheet is {context, level, side, box}; only the cells in the box are visible.

import { EMPTY } from "./level.js";
import { eachCell } from "./shapes.js";

const PADLOCK = new Path2D("M1 5h1V3a3 3 0 0 1 6 0v2h1v6H1zM3.5 5h3V3a1.5 1.5 0 0 0-3 0z");
const SMALLEST_PADLOCK = 20; // pixels a cell

/** A map with clear cells at its edge would have no visible end. */
export function markEdge({ context, level, side }) {
  Object.assign(context, { strokeStyle: "#2b2e44", lineWidth: 1 });
  context.strokeRect(-0.5, -0.5, level.width * side + 1, level.height * side + 1);
}

export function markLocks(sheet) {
  const { context, level, side } = sheet;
  const locked = (cell) => level.locked[cell];
  shade(sheet, locked, side < SMALLEST_PADLOCK ? "#5fd0f355" : "#5fd0f31c");
  outline(sheet, locked, "#5fd0f3", 1);
  if (side < SMALLEST_PADLOCK) return;
  Object.assign(context, { fillStyle: "#d8f5ff", strokeStyle: "#0f1019", lineWidth: 2.5 });
  eachCell(sheet, (cell, x, y) => {
    if (!locked(cell)) return;
    context.save();
    context.transform(side / 44, 0, 0, side / 44, (x + 0.72) * side, (y + 0.07) * side);
    context.stroke(PADLOCK);
    context.fill(PADLOCK, "evenodd");
    context.restore();
  });
}

export function markSketch(sheet) {
  outline(sheet, (cell) => sheet.level.sketch[cell] >= 0, "#ff9de2", 1);
}

/** `reach` is all that a drawing would change, which may be more than the selection, such as its mirror image. */
export function markSelection(sheet, selection, reach) {
  const selected = (cell) => selection[cell];
  shade(sheet, (cell) => !reach[cell], "#0f101940");
  sheet.context.setLineDash([3 * devicePixelRatio, 7 * devicePixelRatio]);
  outline(sheet, (cell) => reach[cell], "#ffc35c", 2);
  sheet.context.setLineDash([]);
  outline(sheet, selected, "#0f1019", 5);
  outline(sheet, selected, "#ffc35c", 2);
}

/** A path shows its route once that is drawn, and until then a dashed line between its ends. */
export function markPaths({ context, level, side }) {
  const { width, height } = level;
  const [middle, centre] = [(height - 1) / 2, (width - 1) / 2];
  const sides = {
    left: [-0.5, middle],
    right: [width - 0.5, middle],
    top: [centre, -0.5],
    bottom: [centre, height - 0.5],
  };
  const thickness = Math.max(side / 8, 2 * devicePixelRatio);
  level.paths.forEach(({ start, goal }, at) => {
    const route = level.drawn?.map?.routes?.[at];
    const points = (route ?? [sides[start] ?? start, sides[goal] ?? goal]).map(([x, y]) => [
      (x + 0.5) * side,
      (y + 0.5) * side,
    ]);
    const line = new Path2D();
    for (const point of points) line.lineTo(...point);
    context.setLineDash(route ? [] : [2 * thickness, 3 * thickness]);
    stroke(context, line, "#0f1019", 2 * thickness);
    stroke(context, line, "#ffffff", thickness);
    context.setLineDash([]);
    dot(context, points[0], "#80ed99", 2 * thickness);
    dot(context, points.at(-1), "#ff5d73", 2 * thickness);
  });
}

function stroke(context, shape, strokeStyle, lineWidth) {
  Object.assign(context, { strokeStyle, lineWidth, lineCap: "round", lineJoin: "round" });
  context.stroke(shape);
}

function dot(context, [x, y], colour, radius) {
  const circle = new Path2D();
  circle.arc(x, y, radius, 0, 2 * Math.PI);
  stroke(context, circle, "#0f1019", radius / 2);
  context.fillStyle = colour;
  context.fill(circle);
}

export function markRevealed(sheet, previous) {
  shade(sheet, (cell) => previous.tiles[cell] === EMPTY && sheet.level.tiles[cell] !== EMPTY, "#ffe6b866");
}

export function markCursor({ context, side }, { x, y }) {
  Object.assign(context, { strokeStyle: "#ffffffc0", lineWidth: 1.5 * devicePixelRatio });
  context.strokeRect(x * side, y * side, side, side);
}

function shade(sheet, test, colour) {
  const { context, side, box } = sheet;
  let run = 0;
  context.fillStyle = colour;
  eachCell(sheet, (cell, x, y) => {
    if (!test(cell)) return;
    run++;
    if (x + 1 < box.right && test(cell + 1)) return;
    context.fillRect((x + 1 - run) * side, y * side, run * side, side);
    run = 0;
  });
}

function outline(sheet, test, colour, thickness) {
  const { context, level, side } = sheet;
  const edge = (x, y, across, down) => {
    context.moveTo(x * side, y * side);
    context.lineTo((x + across) * side, (y + down) * side);
  };
  context.beginPath();
  eachCell(sheet, (cell, x, y) => {
    if (!test(cell)) return;
    if (!test(cell - level.width)) edge(x, y, 1, 0);
    if (!test(cell + level.width)) edge(x, y + 1, 1, 0);
    if (x === 0 || !test(cell - 1)) edge(x, y, 0, 1);
    if (x === level.width - 1 || !test(cell + 1)) edge(x + 1, y, 0, 1);
  });
  Object.assign(context, { strokeStyle: colour, lineWidth: thickness * devicePixelRatio, lineCap: "square" });
  context.stroke();
}
