// What the menu and the dialog do. One task runs at a time, from `begin` to `finish`.
import { Canvas } from "./canvas.mjs";
import { Choices } from "./choices.mjs";
import { Panel } from "./panel.mjs";
import { Server } from "./server.mjs";
import { Settings } from "./settings.mjs";

const READY = "Select cells with any selection tool, or fill the layer.";
const LAYERED = "This model draws all layers at once, which the plugin cannot paint; redraw with "
    + "`tileloom generate --from MAP`, or train with `tileloom train --one-layer`.";

function summaryOf(map, underScenery) {
    const kept = map.kept ? ` and had to keep ${map.kept}` : "";
    const lines = [`Seed ${map.seed} changed ${map.changed} ${map.changed === 1 ? "cell" : "cells"}${kept}.`];
    if (underScenery)
        lines.push(`It kept ${underScenery} under scenery.`);
    return lines.concat(map.notes).join("\n");
}

export class Controller {
    constructor(folder) {
        this.settings = new Settings(folder);
        this.server = new Server(error => this.fail(error));
        this.model = { file: "", name: "" };
        this.models = [];
        this.project = this.description = this.choices = this.panel = this.filledLayer = null;
        this.busy = this.failed = false;
        this.message = "";
    }

    open() {
        this.showPanel();
        if (!this.ready())
            this.begin(() => this.finish(READY));
    }

    useModel(model) {
        this.model = model;
        this.settings.rememberModel(model);
        this.server.stop();
        this.begin(() => this.finish(READY));
    }

    draw(fill, newSeed = false) {
        this.begin(() => {
            const params = this.choices.toParams(newSeed);
            const canvas = new Canvas(this.description, fill);
            this.say("Drawing...");
            this.match(canvas, params, matched => this.generate(canvas, params, matched, map => {
                this.paint(canvas, map, () => {
                    this.filledLayer = fill ? canvas.layer : null;
                    this.finish(summaryOf(map, canvas.underScenery));
                    tiled.log(`Tileloom: ${this.message}`);
                });
            }));
        });
    }

    match(canvas, params, then) {
        this.server.call("match", { model: this.model.name, map: canvas.described, region: canvas.mask }, matched => {
            canvas.check(matched, params.counts);
            if (this.choices.keepScenery)
                canvas.leaveOutScenery(matched.source);
            then(matched);
        });
    }

    generate(canvas, params, { source, source_ids }, then) {
        Object.assign(params, { model: this.model.name, source, source_ids, region: canvas.mask });
        this.server.call("generate", params, ({ maps }) => then(maps[0]));
    }

    paint(canvas, { tiles, editor_ids }, then) {
        const params = { model: this.model.name, map: canvas.described, region: canvas.mask, tiles, editor_ids };
        this.server.call("paint", params, ({ strokes }) => {
            canvas.write(strokes);
            then();
        });
    }

    // The selection, with a new seed. With no selection, the whole layer, but only if it was just filled.
    drawAgain() {
        const map = tiled.activeAsset;
        const unselected = map && map.isTileMap && map.selectedArea.boundingRect.width <= 0;
        this.draw(Boolean(unselected && map.currentLayer === this.filledLayer), true);
    }

    cancel() {
        this.server.stop();  // works even if it hangs; the next task starts another
        this.finish("Cancelled.");
    }

    ready() {
        return this.server.running && this.description !== null && this.project === tiled.projectFilePath;
    }

    // Runs `task` once the model is loaded.
    begin(task) {
        if (this.busy)
            return;
        this.busy = true;
        try {
            if (this.ready())
                task();
            else
                this.connect(task);
        } catch (error) {
            this.fail(error);
        }
    }

    connect(then) {
        if (this.project !== tiled.projectFilePath) {
            this.project = tiled.projectFilePath;
            this.model = this.settings.model();
        }
        this.description = null;
        this.say("Loading the model...");
        this.server.start(this.settings.python(), this.model.file, () => {
            this.server.call("models", {}, ({ models }) => this.describe(models, then));
        });
    }

    describe(served, then) {
        this.models = served.filter(model => model.kind === "generator").map(model => model.name);
        if (!this.models.length)
            throw new Error("This model does not draw maps; choose a map generator.");
        if (!this.models.includes(this.model.name))
            this.model.name = this.models[0];
        this.server.call("describe", { model: this.model.name }, ({ description }) => {
            if (description.stacks)
                throw new Error(LAYERED);
            this.description = description;
            if (!this.choices || !this.choices.suit(description))
                this.choices = new Choices(description);
            this.panel = this.panel && this.panel.rebuilt();
            then();
        });
    }

    finish(message, failed = false) {
        this.busy = false;
        this.say(message, failed);
    }

    fail(error) {
        this.finish(error.message, true);
        this.showPanel();
    }

    say(message, failed = false) {
        Object.assign(this, { message, failed });
        if (this.panel)
            this.panel.refresh();
    }

    showPanel() {
        this.panel = this.panel || new Panel(this);
        this.panel.dialog.show();
    }
}
