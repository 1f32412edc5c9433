// Training on the project's maps. It has a server of its own, so that drawing goes on.
import { projectFolders } from "./maps.mjs";
import { Server } from "./server.mjs";

const spell = ({ share, text }) => `${Math.floor(100 * share)}%  ${text}`;

export class Training {
    constructor(settings, onChange) {
        Object.assign(this, { onChange, minutes: 15, running: false, failed: false, message: "", file: "" });
        this.server = new Server(settings, error => this.report({ failed: true, message: error.message }));
    }

    start() {
        const maps = projectFolders();
        const folder = tiled.projectFilePath ? FileInfo.path(tiled.projectFilePath) : maps[0];
        this.server.call("train", { maps, folder, minutes: this.minutes },
            ({ file }) => this.report({ file, message: `Trained ${FileInfo.fileName(file)}.` }),
            ({ progress }) => this.report({ running: true, message: spell(progress) }));
        this.report({ running: true, message: "Starting..." });
    }

    cancel() {
        this.server.cancel();
        this.report({ message: "Training was cancelled." });
    }

    report(state) {
        Object.assign(this, { running: false, failed: false, file: "" }, state);
        this.onChange();
    }
}
