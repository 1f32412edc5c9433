// What this machine remembers: the installer's interpreter, and each project's model.
// They are in a folder of their own because Tiled restarts its scripts when a file beside them changes.

import { readText, writeText } from "./files.mjs";

function readJson(path) {
    try {
        return Object(JSON.parse(readText(path)));
    } catch (missingOrDamaged) {
        return {};
    }
}

export class Settings {
    constructor(folder) {
        this.receipt = `${folder}/local/installed.json`;
        this.models = `${folder}/local/models.json`;
    }

    python() {
        return readJson(this.receipt).python;
    }

    // What to draw with: the user's own `file`, a bundled `name`, the `project`'s maps, or else the open map.
    model() {
        return Object.assign({ file: "", name: "", project: false }, readJson(this.models)[tiled.projectFilePath]);
    }

    rememberModel(model) {
        const text = JSON.stringify(Object.assign(readJson(this.models), { [tiled.projectFilePath]: model }), null, 2);
        try {
            writeText(this.models, text);
        } catch (error) {
            tiled.log(`Tileloom cannot remember the model: ${error.message}`);
        }
    }
}
