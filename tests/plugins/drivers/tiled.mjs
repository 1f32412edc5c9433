// Runs inside Tiled, beside the extension, and does what editors.py asks through files.
import { Choices } from "../tileloom/lib/choices.mjs";
import { allLayersOf } from "../tileloom/lib/maps.mjs";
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
        Array.from(tiled.openAssets).forEach(asset => tiled.close(asset));
        controller.choices = new Choices();
        controller.settings.rememberModel({});
        tiled.open(file);
    },
    unfold() {
        tiled.trigger("TileloomDialog");
        panel().fold.click();
    },
    write: file => tiled.mapFormat("tmx").write(map(), file),
    write_as_tiled_would: (file, copy) => tiled.mapFormat("tmx").write(tiled.mapFormatForFile(file).read(file), copy),
    erase([left, top, width, height]) {
        for (const layer of allLayersOf(map()).filter(layer => layer.isTileLayer)) {
            const edit = layer.edit();
            for (let y = top; y < top + height; y++)
                for (let x = left; x < left + width; x++)
                    edit.setTile(x, y, null);
            edit.apply();
        }
    },
    take_brush(name, id) {
        const brush = new TileMap(), layer = new TileLayer(), edit = layer.edit();
        brush.setSize(1, 1);
        brush.addLayer(layer);
        edit.setTile(0, 0, Array.from(map().tilesets).find(tileset => tileset.name === name).tile(id));
        edit.apply();
        tiled.mapEditor.currentBrush = brush;
    },
    choose: (list, text) => choose(panel()[list], text),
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
    name_empty: name => layerNamed("Floor").setProperty("tileloom", name),
    set_condition: (name, level) => choose(panel().conditions.get(name), `${name}: ${level}`),
    set_count(row, name, text) {
        choose(panel().counts[row].tile, name);
        panel().counts[row].count.text = text;
    },
    set_seed: text => { panel().seed.text = text; },
    use_model: model => panel().useModel(model),
    press_key: () => tiled.trigger("TileloomRedraw"),
    // `evaluate("controller.milliseconds")` then gives the time until the map had changed.
    time_key() {
        const since = Date.now();
        controller.milliseconds = 0;
        controller.show = number => {
            delete controller.show;
            controller.show(number);
            controller.milliseconds = Date.now() - since;
        };
        tiled.trigger("TileloomRedraw");
    },
    try_variation: number => panel().pictures[number].click(),
    press: button => panel()[button].click(),
    undo: () => map().undo(),
    redo: () => map().redo(),
    state: () => ({
        busy: controller.busy,
        failed: controller.failed,
        calls: controller.server.calls.size,
        message: panel() && panel().dialog.visible ? panel().status.text : null,
    }),
    evaluate: code => new Function("map", "panel", "controller", `return ${code}`)(map(), panel(), controller),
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
    sleeper.waitForFinished(2);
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
