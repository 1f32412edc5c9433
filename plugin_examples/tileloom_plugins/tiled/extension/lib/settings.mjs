// What this machine remembers: the installer's interpreter, and each project's model.
// They are in a folder of their own because Tiled restarts its scripts when a file beside them changes.

function readJson(path) {
    try {
        const file = new TextFile(path);
        const text = file.readAll();
        file.close();
        return Object(JSON.parse(text));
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

    // `file` is the user's own model, and `name` one of the served ones. Either may be empty.
    model() {
        return Object.assign({ file: "", name: "" }, readJson(this.models)[tiled.projectFilePath]);
    }

    rememberModel(model) {
        const text = JSON.stringify(Object.assign(readJson(this.models), { [tiled.projectFilePath]: model }), null, 2);
        try {
            const file = new TextFile(this.models, TextFile.WriteOnly);
            file.write(text);
            file.commit();
        } catch (error) {
            tiled.log(`Tileloom cannot remember the model: ${error.message}`);
        }
    }
}
