// What the menu and the panel do. A drawing is `busy` until its first variation is in the map.
import { Choices } from "./choices.mjs";
import { Scratch } from "./files.mjs";
import { allLayersOf, brushTiles, nameOf, openMap, projectFolders, selectionOf } from "./maps.mjs";
import { Marks } from "./marks.mjs";
import { describedParams, editsOf } from "./one_layer.mjs";
import { Panel } from "./panel.mjs";
import { Server } from "./server.mjs";
import { Settings } from "./settings.mjs";
import { Training } from "./training.mjs";
import { Trial } from "./trial.mjs";

const READY = "Select some cells, and press F4.";

export class Controller {
    constructor(folder) {
        this.settings = new Settings(folder);
        this.scratch = new Scratch(folder);
        this.server = new Server(this.settings, error => this.fail(error));
        this.training = new Training(this.settings, () => this.refresh());
        this.choices = new Choices();
        this.marksByMap = new Map();
        Object.assign(this, { variations: [], shown: -1, trial: null, panel: null, panelPlace: null });
        Object.assign(this, { busy: false, isLoading: false, failed: false, message: READY });
        tiled.activeAssetChanged.connect(() => this.refresh());
        tiled.assetAboutToBeClosed.connect(asset => this.marksByMap.delete(asset));
    }

    get model() {
        return this.settings.model();
    }

    get marks() {
        const map = openMap();
        if (!this.marksByMap.has(map))
            this.marksByMap.set(map, new Marks(map));
        return this.marksByMap.get(map);
    }

    // Runs what the designer has asked for, and shows how it went.
    attempt(action) {
        try {
            action();
        } catch (error) {
            this.fail(error);
        }
        this.refresh();
    }

    open() {
        this.showPanel();
        if (!this.busy)
            this.useModel(this.model);
    }

    useModel(model) {
        this.settings.rememberModel(model);
        this.begin(() => {
            if (model.file || model.name)
                return this.load(model.file ? { file: model.file } : { model: model.name }, () => this.finish(READY));
            if (this.choices.offer({ layered: true, conditions: {}, counts: [] }))
                this.rebuild();
            this.finish(READY);
        });
    }

    // `task` is one of the protocol's.
    draw(task) {
        this.showPanel();
        this.begin(() => this.startDrawing(task));
    }

    // Not inside `draw`: Qt 5 loses an arrow function's `this` in a nested block.
    startDrawing(task) {
        const map = openMap(), selection = task === "extend" ? [] : selectionOf(map);
        const aim = JSON.stringify([task, selection, this.model, allLayersOf(map).indexOf(map.currentLayer)]);
        if (task === "extend" || !(this.trial && this.trial.goesOn(map, aim))) {
            this.trial = new Trial(map, aim, this.scratch);
            this.forgetVariations();
        }
        const params = Object.assign({ task, selection }, this.marks.toParams());
        this.load(this.teacher(task), loaded => this.redraw(loaded, params));
    }

    // The parameters of `load`. A sketch or a blank map has nothing to teach.
    teacher(task) {
        const { file, name, project } = this.model, trial = this.trial;
        if (file || name)
            return file ? { file } : { model: name };
        if (project || task === "sketch" || trial.isBlank)
            return { maps: projectFolders() };
        // What was erased may be all that showed how its tiles fit.
        const saved = task === "fill" && File.exists(trial.map.fileName) ? [trial.map.fileName] : [];
        return { maps: [trial.snapshot].concat(saved), name: nameOf(trial.map) };
    }

    load(params, then) {
        this.isLoading = true;
        this.say(params.maps ? "Learning..." : "Loading the model...");
        this.server.call("load", params, loaded => {
            this.isLoading = false;
            if (this.choices.offer(loaded))
                this.rebuild();
            then(loaded);
        });
    }

    redraw(loaded, params) {
        const trial = this.trial, brush = this.choices.amount ? brushTiles() : [];
        Object.assign(params, this.choices.toParams(), { model: loaded.model });
        let toEdits = edits => edits;
        if (loaded.layered) {
            const names = brush.map(tile => `${tile.tileset.name}:${tile.id}`);
            Object.assign(params, { file: trial.snapshot, name: nameOf(trial.map), brush: names });
        } else {
            Object.assign(params, describedParams(trial.map, params.task, brush));
            // The map may show an earlier variation by now.
            trial.cells = trial.cells || { tiles: params.described.tiles, layers: params.described.layers };
            Object.assign(params.described, trial.cells);
            const layer = allLayersOf(trial.map).indexOf(trial.map.currentLayer);
            toEdits = ({ strokes }) => editsOf(strokes, layer);
        }
        this.say(`${loaded.summary} Drawing...`);
        this.server.call("redraw", params, () => this.refresh(), ({ variation }) => {
            if (variation.number === 0)
                this.forgetVariations();
            const picture = this.scratch.savePicture(variation.picture);
            this.variations.push({ picture, message: variation.message, edits: toEdits(variation.edits) });
            if (variation.number === 0)
                this.show(0);
            this.refresh();
        });
    }

    show(number) {
        const { edits, message } = this.variations[number], marks = this.marksByMap.get(this.trial.map);
        if (edits.resize && marks && this.shown < 0)
            marks.expectResize(edits.resize);
        this.trial.show(edits);
        this.shown = number;
        this.finish(message);
    }

    forgetVariations() {
        this.scratch.removePictures();
        Object.assign(this, { variations: [], shown: -1 });
    }

    cancel() {
        if (this.isLoading)  // learning cannot be interrupted
            this.server.stop();
        this.server.cancel();
        this.finish("Cancelled.");
    }

    begin(task) {
        if (this.busy)
            return;
        this.server.cancel();  // the last drawing's later variations
        this.busy = true;
        this.attempt(task);
    }

    finish(message, failed = false) {
        this.busy = this.isLoading = false;
        this.say(message, failed);
    }

    fail(error) {
        this.finish(error.message, true);
        this.showPanel();
    }

    say(message, failed = false) {
        Object.assign(this, { message, failed });
        this.refresh();
    }

    refresh() {
        if (this.panel)
            this.panel.refresh();
    }

    rebuild() {
        if (this.panel)
            this.panel.build();
    }

    showPanel() {
        if (!this.panel)
            this.panel = new Panel(this);
    }
}
