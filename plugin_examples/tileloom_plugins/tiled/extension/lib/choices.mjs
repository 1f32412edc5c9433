// What the designer has asked for. It outlives the dialog, which Tiled deletes when it closes.

const SYMMETRIES = ["none", "left-right", "top-bottom", "both", "rotate"];
const MAX_COUNT_ROWS = 4;

function parseCount(name, text) {
    const parts = /^(\d+)$|^(\d*)\s*\.\.\s*(\d*)$/.exec(text);
    if (!parts)
        throw new Error(`The count of "${name}" must look like 2, 4..6, 3.. or ..5, not "${text}".`);
    return parts[1] ? Number(parts[1]) : [parts[2], parts[3]].map(bound => bound ? Number(bound) : null);
}

export class Choices {
    constructor() {
        Object.assign(this, { side: "right", by: 8, amount: "", seed: "", movement: "", connected: "", unlock: false });
        this.offer({ layered: true, conditions: {}, counts: [] });
    }

    // Takes the result of `load`, and says whether its model has other controls than the last.
    offer({ layered, conditions, counts }) {
        const offered = JSON.stringify([layered, conditions, counts]);
        if (offered === this.offered)
            return false;
        this.offered = offered;
        // Symmetry is a rule, so it works even with a model that has no such condition.
        this.levels = new Map(layered ? [] : [["symmetry", SYMMETRIES]].concat(Object.entries(conditions)));
        this.conditions = new Map();
        this.names = counts;
        this.counts = counts.slice(-MAX_COUNT_ROWS).map(name => ({ name, text: "" }));
        return true;
    }

    // Parameters of `redraw`. What is stated must hold, so defaults are left to the server.
    toParams() {
        const params = { side: this.side, by: this.by, unlock: this.unlock };
        Object.assign(params, { conditions: Object.create(null), counts: Object.create(null) });
        for (const name of ["amount", "movement", "connected"])
            if (this[name] !== "")
                params[name] = this[name];
        for (const [name, level] of this.conditions)
            if (level)
                params.conditions[name] = level;
        for (const { name, text } of this.counts.filter(row => row.text.trim())) {
            if (name in params.counts)
                throw new Error(`"${name}" has two counts; clear one.`);
            params.counts[name] = parseCount(name, text.trim());
        }
        const seed = this.seed.trim();
        if (!/^\d*$/.test(seed) || Number(seed) > Number.MAX_SAFE_INTEGER)
            throw new Error(`The seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, or empty.`);
        if (seed)
            params.seed = Number(seed);
        return params;
    }
}
