// Runs inside Tiled, beside the extension, and does what editors.py asks through files.
import { Choices } from "../tileloom/lib/choices.mjs";
import { controller } from "../tileloom/main.mjs";

const MAILBOX = new Process().getEnv("TILELOOM_TEST_MAILBOX");
const sleeper = new Process();
sleeper.start("cat", []);
let answered = 0;

const map = () => tiled.activeAsset;
const layerNamed = name => Array.from(map().layers).find(layer => layer.name === name);
const panel = () => controller.panel;

function choose(list, text) {
    for (let index = 0; index < list.count && list.currentText !== text; index++)
        list.currentIndex = index;
    if (list.currentText !== text)
        throw new Error(`${text} is not in the list`);
}

const commands = {
    open(file) {
        if (panel())
            panel().dialog.reject();
        controller.choices = controller.description && new Choices(controller.description);
        tiled.open(file);
        map().addLayer(new TileLayer("Other"));
        map().currentLayer = layerNamed("Floor");
        tiled.trigger("TileloomDialog");
    },
    paint(name, cells) {
        const edit = layerNamed(name).edit();
        for (const [x, y, id, flips] of cells)
            edit.setTile(x, y, id < 0 ? null : map().tilesets[0].tile(id), flips);
        edit.apply();
    },
    cells(name) {
        const layer = layerNamed(name), found = [];
        for (const rect of layer.region().rects)
            for (let y = rect.y; y < rect.y + rect.height; y++)
                for (let x = rect.x; x < rect.x + rect.width; x++)
                    found.push([x, y, layer.tileAt(x, y).id, layer.flagsAt(x, y)]);
        return found;
    },
    select(...rects) {
        map().selectedArea.set(Qt.rect(0, 0, 0, 0));
        rects.forEach(([x, y, width, height]) => map().selectedArea.add(Qt.rect(x, y, width, height)));
    },
    name_tile(id, name) {
        Object.assign(map().tilesets[0].tile(id), { className: name });
    },
    add_large_tileset(picture, name) {
        const tileset = new Tileset("large");
        tileset.setTileSize(16, 16);
        tileset.imageFileName = picture;
        tileset.tile(4095).className = name;
        map().addTileset(tileset);
    },
    set_connected: on => { panel().connected.checked = on; },
    name_empty: name => layerNamed("Floor").setProperty("tileloom", name),
    lock: () => { layerNamed("Floor").locked = true; },
    set_condition: (name, level) => choose(panel().conditions.get(name), level),
    set_count(row, name, text) {
        choose(panel().counts[row].tile, name);
        panel().counts[row].count.text = text;
    },
    set_seed: text => { panel().seed.text = text; },
    use_model(file) {
        panel().file.fileName = file;
        panel().file.fileUrlChanged(panel().file.fileUrl);
    },
    model_file: () => controller.model.file,
    press: button => panel()[button].click(),
    undo: () => map().undo(),
    redo: () => map().redo(),
    state: () => ({
        busy: controller.busy,
        failed: controller.failed,
        message: panel() && panel().dialog.visible ? panel().status.text : null,
    }),
    controls: () => ({ conditions: Array.from(panel().conditions.keys()), tiles: panel().counts[0].tile.count }),
    evaluate: code => new Function("map", "panel", `return ${code}`)(map(), panel()),
    quit() {
        Array.from(tiled.openAssets).forEach(asset => tiled.close(asset));
        Qt.callLater(() => tiled.trigger("Quit"));
    },
};

function answer(request) {
    const file = new TextFile(request), [command, ...args] = JSON.parse(file.readAll());
    file.close();
    try {
        return { result: commands[command](...args) };
    } catch (error) {
        return { error: `${error}\n${error.stack}` };
    }
}

function poll() {
    const request = `${MAILBOX}/${answered}.request`;
    if (File.exists(request)) {
        const text = JSON.stringify(answer(request));
        const reply = new TextFile(`${MAILBOX}/${answered++}.reply`, TextFile.WriteOnly);
        reply.write(text);
        reply.commit();
    }
    sleeper.waitForFinished(5);
}

function listen() {
    try {
        poll();
        Qt.callLater(listen);
    } catch (error) {
        console.warn(`SCRIPT ERROR: ${error}\n${error.stack}`);
    }
}

Qt.callLater(listen);
