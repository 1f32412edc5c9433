// Trying variations in a map. Each takes the place of the last, so one undo restores the map.
import { checkUnlocked, isEmpty, makeEdits } from "./edits.mjs";
import { readText } from "./files.mjs";

const MOST_UNDOS = 100;  // of steps that leave the map as it is, such as selecting
const COUNTERS = / next(layer|object)id="\d+"/g;  // an undo does not turn them back

// Tiled tells a script nothing of its undo history, so a map's state is the text that it would be saved as.
function stateOf(map, path) {
    tiled.mapFormat("tmx").write(map, path);
    const text = readText(path), endOfHeader = text.indexOf(">", text.indexOf("<map"));
    return text.slice(0, endOfHeader).replace(COUNTERS, "") + text.slice(endOfHeader);
}

export class Trial {
    // `aim` stands for the cells to draw. Only the latest trial's `snapshot` is good.
    constructor(map, aim, scratch) {
        Object.assign(this, { map, aim, scratch, cells: null, snapshot: scratch.path("snapshot.tmx") });
        this.isBlank = !map.usedTilesets().length;
        this.before = this.after = stateOf(map, this.snapshot);
    }

    // Whether a new drawing of those cells takes the place of this one's.
    goesOn(map, aim) {
        return map === this.map && aim === this.aim && this.state() === this.after;
    }

    show(edits) {
        if (!Array.from(tiled.openAssets).includes(this.map))
            throw new Error("The map was closed.");
        checkUnlocked(this.map, edits);
        const state = this.state();
        if (state !== this.before && !(state === this.after && this.takeBack()))
            throw new Error("The map has changed since this was drawn, so it was left as it is. Draw again.");
        if (!isEmpty(edits))
            makeEdits(this.map, edits, this.scratch);
        this.after = this.state();
    }

    takeBack() {
        let undos = 0, state = this.after;
        for (; state === this.after && undos < MOST_UNDOS; undos++) {
            this.map.undo();
            state = this.state();
        }
        if (state === this.before)
            return true;
        for (; undos > 0; undos--)
            this.map.redo();
        return false;
    }

    state() {
        return stateOf(this.map, this.scratch.path("state.tmx"));
    }
}
