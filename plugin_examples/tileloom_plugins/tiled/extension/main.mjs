// Tiled loads the scripts of this folder in the order of their names, so check_version.js has already run.
import { Controller } from "./lib/controller.mjs";

const IN_EVERY_WINDOW = 2;  // Qt::ApplicationShortcut, so that a shortcut works while the dialog has the focus

export const controller = tileloomSupported ? new Controller(FileInfo.path(__filename)) : null;

if (controller) {
    const actions = [
        ["TileloomRedraw", "Redraw with Tileloom", "F4", () => controller.draw("redraw")],
        ["TileloomDialog", "Tileloom...", "Ctrl+Alt+G", () => controller.open()],
    ];
    for (const [id, text, shortcut, callback] of actions)
        Object.assign(tiled.registerAction(id, callback), { text, shortcut, shortcutContext: IN_EVERY_WINDOW });
    if (tiled.menus.indexOf("Map") >= 0)  // the command line has no menus
        tiled.extendMenu("Map", [{ separator: true }].concat(actions.map(([action]) => ({ action }))));
}
