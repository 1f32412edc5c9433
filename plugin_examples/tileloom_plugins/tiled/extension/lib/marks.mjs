// The start, the goal and the locked cells of one map. They last while it is open, and are not saved in it.
import { selectionOf } from "./maps.mjs";

const sizeOf = map => `${map.width}x${map.height}`;
const moved = ([x, y, ...size], [right, down]) => [x + right, y + down].concat(size);

export class Marks {
    constructor(map) {
        this.map = map;
        this.shifts = new Map();  // for each size that the map was extended to, how far its cells had moved
        this.clear();
    }

    clear() {
        Object.assign(this, { start: null, goal: null, locked: [] });
    }

    // `name` is start, goal or locked. An end is the middle of the selection.
    markSelection(name) {
        const back = this.shift().map(distance => -distance);
        const rects = selectionOf(this.map).map(rect => moved(rect, back));
        if (!rects.length)
            throw new Error(name === "locked" ? "Select the cells to lock first." : `Select the ${name}'s cell first.`);
        const [x, y, width, height] = rects[Math.floor(rects.length / 2)];
        const middle = [x + Math.floor(width / 2), y + Math.floor(height / 2)];
        this[name] = name === "locked" ? this.locked.concat(rects) : middle;
    }

    // Call it before the map grows by those cells.
    expectResize([left, top, right, bottom]) {
        const size = { width: left + this.map.width + right, height: top + this.map.height + bottom };
        this.shifts.set(sizeOf(size), moved(this.shift(), [left, top]));
    }

    shift() {
        return this.shifts.get(sizeOf(this.map)) || [0, 0];
    }

    toParams() {
        const place = cell => cell && moved(cell, this.shift());
        return { start: place(this.start), goal: place(this.goal), locked: this.locked.map(place) };
    }

    toString() {
        const { start, goal, locked } = this.toParams(), parts = [];
        if (start)
            parts.push(`Start at ${start}.`);
        if (goal)
            parts.push(`Goal at ${goal}.`);
        const areas = locked.slice(0, 2).map(([x, y, width, height]) => `${width}x${height} at ${x},${y}`);
        if (areas.length)
            parts.push(`Locked: ${areas.join(", ")}${locked.length > areas.length ? " and more" : ""}.`);
        return parts.join(" ");
    }
}
