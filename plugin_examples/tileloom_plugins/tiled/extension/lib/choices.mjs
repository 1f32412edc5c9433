// What the designer has asked for. It outlives the dialog, which Tiled deletes when it closes.

const SYMMETRIES = ["none", "left-right", "top-bottom", "both", "rotate"];
const MAX_COUNT_ROWS = 6;

function parseCount(name, text) {
    const parts = /^(\d+)$|^(\d*)\s*\.\.\s*(\d*)$/.exec(text);
    if (!parts)
        throw new Error(`The count of "${name}" must look like 2, 4..6, 3.. or ..5, not "${text}".`);
    return parts[1] ? Number(parts[1]) : [parts[2], parts[3]].map(bound => bound ? Number(bound) : null);
}

export class Choices {
    constructor(description) {
        const tiles = description.tileset.tiles;
        this.madeFor = JSON.stringify(description);
        // Symmetry is a rule, so it works even with a model that has no such condition.
        this.levels = new Map([["symmetry", SYMMETRIES]].concat(Object.entries(description.conditions)));
        this.conditions = new Map();
        this.names = tiles.map(tile => tile.name);
        const things = tiles.filter(tile => tile.density || !["floor", "wall"].includes(tile.role));
        const rows = things.concat(tiles.filter(tile => !things.includes(tile)));
        const shown = Math.min(things.length + 1, MAX_COUNT_ROWS);
        this.counts = rows.slice(0, shown).map(({ name }) => ({ name, text: "" }));
        this.seed = "";
        this.keepScenery = true;
        this.connected = this.connectedByDefault = description.defaults.connected;
    }

    suit(description) {
        return this.madeFor === JSON.stringify(description);
    }

    // The parameters of `generate`. What is stated must hold, so defaults are left to the server.
    toParams(newSeed) {
        const params = { conditions: Object.create(null), counts: Object.create(null) };
        if (this.connected !== this.connectedByDefault)
            params.connected = this.connected;
        for (const [name, level] of this.conditions)
            if (level)
                params.conditions[name] = level;
        for (const { name, text } of this.counts.filter(row => row.text.trim())) {
            if (name in params.counts)
                throw new Error(`"${name}" has two counts; clear one.`);
            params.counts[name] = parseCount(name, text.trim());
        }
        const seed = newSeed ? "" : this.seed.trim();
        if (!/^\d*$/.test(seed) || Number(seed) > Number.MAX_SAFE_INTEGER)
            throw new Error(`The seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, or empty.`);
        if (seed)
            params.seed = Number(seed);
        return params;
    }
}
