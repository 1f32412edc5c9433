// The dialog. Its controls come from the model's description, by way of the controller's choices.

const PLAIN_TEXT = 0;  // Qt::PlainText; a label would otherwise read a tile's name as HTML
const ANY = "any";

export class Panel {
    constructor(controller) {
        const dialog = this.dialog = new Dialog("Tileloom");
        this.controller = controller;
        this.choices = controller.choices;
        dialog.minimumWidth = 400;
        dialog.newRowMode = Dialog.ManualRows;
        dialog.finished.connect(() => { controller.panel = null; });
        this.addModel();
        if (controller.choices) {
            this.addConditions(controller.choices);
            this.addCounts(controller.choices);
            this.addSeed(controller.choices);
        }
        dialog.addSeparator();
        this.redraw = this.addButton("Redraw Selection", () => controller.draw(false));
        this.fill = this.addButton("Fill Layer", () => controller.draw(true));
        this.cancel = this.addButton("Cancel", () => controller.cancel());
        this.redraw.default = true;
        this.status = this.addHeading("", true);
        this.status.alignment = Qt.AlignLeft | Qt.AlignTop;
        this.refresh();
    }

    // A new dialog in place of this one. If it has other controls, Tiled places it, so that it fits the screen.
    rebuilt() {
        const next = new Panel(this.controller);
        if (next.choices === this.choices)
            next.dialog.pos = this.dialog.pos;
        this.dialog.reject();
        next.dialog.show();
        return next;
    }

    refresh() {
        const { busy, failed, message } = this.controller;
        for (const control of [this.model, this.file, this.reload, this.redraw, this.fill])
            control.enabled = !busy;
        this.cancel.enabled = busy;
        this.file.fileName = this.controller.model.file;
        this.status.text = message;
        // Tiled's layout does not grow with wrapped text. Room for three lines keeps the dialog still for most.
        this.status.minimumHeight = 20 * Math.max(3, Math.ceil(message.length / 50) + message.split("\n").length - 1);
        this.status.styleSheet = failed ? "color: white; background: #a8323e; padding: 6px; border-radius: 3px" : "";
    }

    addModel() {
        const { controller, dialog } = this;
        this.addHeading("Model");
        this.model = this.addList(controller.models, controller.model.name, name => {
            controller.useModel({ file: controller.model.file, name });
        });
        this.reload = this.addButton("Reload", () => controller.useModel(controller.model));
        this.addHeading("Model file");
        this.file = dialog.addFilePicker();
        this.file.filter = "Tileloom models (*.onnx)";
        this.file.toolTip = "A file from tileloom export. Clear it to use the bundled models.";
        this.file.fileUrlChanged.connect(() => this.onFileEdited(this.file.fileName));
    }

    // Called for each key that is typed.
    onFileEdited(file) {
        if (file !== this.controller.model.file && /^$|\.onnx$/i.test(file))
            this.controller.useModel({ file, name: "" });
    }

    addConditions(choices) {
        this.dialog.addSeparator("Conditions");
        this.conditions = new Map();
        for (const [name, levels] of choices.levels) {
            this.addHeading(name);
            this.conditions.set(name, this.addList([ANY].concat(levels), choices.conditions.get(name), level => {
                choices.conditions.set(name, level === ANY ? "" : level);
            }));
        }
    }

    addCounts(choices) {
        this.dialog.addSeparator("Counts on the whole layer");
        this.counts = choices.counts.map(row => {
            const tile = this.addList(choices.names, row.name, name => { row.name = name; });
            const count = this.addInput(row.text, "any, 2 or 4..6", text => { row.text = text; });
            this.dialog.addNewRow();
            return { tile, count };
        });
    }

    addSeed(choices) {
        this.dialog.addSeparator();
        this.addHeading("Seed");
        this.seed = this.addInput(choices.seed, "random", text => { choices.seed = text; });
        this.dialog.addNewRow();
        this.connected = this.dialog.addCheckBox("Every walkable cell can be reached", choices.connected);
        this.connected.stateChanged.connect(() => { choices.connected = this.connected.checked; });
        this.dialog.addNewRow();
        this.scenery = this.dialog.addCheckBox("Keep cells under scenery", choices.keepScenery);
        this.scenery.toolTip = "Under objects, and under the tiles of higher layers.";
        this.scenery.stateChanged.connect(() => { choices.keepScenery = this.scenery.checked; });
    }

    addHeading(text, wholeRow = false) {
        return Object.assign(this.dialog.addHeading("", wholeRow), { textFormat: PLAIN_TEXT, text });
    }

    addList(items, current, onChange) {
        const list = this.dialog.addComboBox("", items);
        list.currentIndex = Math.max(0, items.indexOf(current));
        list.currentTextChanged.connect(onChange);
        return list;
    }

    addInput(text, placeholderText, onChange) {
        const input = Object.assign(this.dialog.addTextInput("", text), { placeholderText });
        input.textChanged.connect(onChange);
        return input;
    }

    addButton(text, onClick) {
        const button = Object.assign(this.dialog.addButton(text), { autoDefault: false });
        button.clicked.connect(onClick);
        return button;
    }
}
