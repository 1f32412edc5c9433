// The dialog. It shows the controller's state, and is built anew when a model brings other controls.

const PLAIN_TEXT = 0;  // Qt::PlainText; a label would otherwise read a tile's name as HTML
const VARIATIONS = 4;
const PICTURE_SIDE = 100, ASIDE = 340, TOP = 30;  // in pixels
const FAILED = "color: white; background: #a8323e; padding: 6px; border-radius: 3px";
const NO_MODEL = { file: "", name: "", project: false };

// Each list pairs what is shown with its value.
const TEACHERS = [
    ["This map", {}],
    ["The project's maps", { project: true }],
    ["Bundled model: tower", { name: "tower" }],
    ["Bundled model: sokoban", { name: "sokoban" }],
];
const SIDES = [["to the right", "right"], ["to the left", "left"], ["upwards", "top"], ["downwards", "bottom"]];
const AMOUNTS = [
    ["Draw as usual", ""], ["More of the tile in the brush", "more"], ["Less of the tile in the brush", "less"],
    ["None of the tile in the brush", "none"],
];
const MOVEMENTS = [
    ["As the model says", ""], ["Walks", "walk"], ["Walks diagonally too", "walk8"], ["Jumps", "platformer"],
    ["Climbs ladders", "ladders"],
];
const CONNECTED = [["As the model says", ""], ["Can all be reached", true], ["May be cut off", false]];

// The server's messages start in lower case, and some with a file's name.
const sentence = text => text.replace(/^[a-z](?=[a-z]* )/, letter => letter.toUpperCase());

export class Panel {
    constructor(controller) {
        Object.assign(this, { controller, dialog: new Dialog("Tileloom"), isUnfolded: false });
        this.dialog.newRowMode = Dialog.ManualRows;
        this.dialog.finished.connect(() => {
            Object.assign(controller, { panel: null, panelPlace: [this.dialog.x, this.dialog.y] });
        });
        this.build();
        this.dialog.show();
        // Tiled puts it in the middle, where it would hide what is drawn.
        const [x, y] = controller.panelPlace || [this.dialog.x + ASIDE, Math.max(this.dialog.y - ASIDE / 2, TOP)];
        this.dialog.pos = Qt.point(x, y);
    }

    build() {
        this.dialog.clear();
        this.addTeacher();
        this.addTasks();
        this.addVariations();
        this.addIntent();
        this.dialog.addSeparator();
        this.fold = this.addButton(this.isUnfolded ? "Fewer options" : "More options", () => {
            this.isUnfolded = !this.isUnfolded;
            this.buildLater();
        });
        this.cancel = this.addButton("Cancel", () => this.controller.cancel());
        if (this.isUnfolded)
            this.addRareControls(this.controller.choices);
        this.refresh();
        Qt.callLater(() => { this.dialog.size = this.dialog.minimumSizeHint; });
    }

    // A control must not be deleted while it is being clicked.
    buildLater() {
        Qt.callLater(() => this.build());
    }

    refresh() {
        const { busy, failed, message, training, variations, shown } = this.controller;
        for (const control of [this.teacher, this.redraw, this.fill, this.sketch, this.extend, this.useTrained])
            control.enabled = !busy;
        this.cancel.enabled = busy;
        this.showText(this.status, message, failed, 2);
        this.pictures.forEach((button, number) => {
            const picture = variations[number] ? `image: url(${JSON.stringify(variations[number].picture)});` : "";
            const border = number === shown ? "palette(highlight)" : "palette(window)";
            const style = `${picture} background: palette(base); border: 3px solid ${border}`;
            if (button.styleSheet !== style)
                button.styleSheet = style;
            button.enabled = Boolean(picture) && !busy;
        });

        const marks = this.controller.marksByMap.get(tiled.activeAsset), marked = marks ? String(marks) : "";
        this.showText(this.marked, marked, false, 0);
        this.clearMarks.enabled = Boolean(marked);
        this.train.text = training.running ? "Stop Training" : "Train a Model";
        this.useTrained.visible = Boolean(training.file);
        this.showText(this.trainingStatus, training.message, training.failed, 0);
    }

    // Tiled's layout does not grow with wrapped text.
    showText(label, text, failed, leastLines) {
        const lines = Math.max(leastLines, Math.ceil(text.length / 62));
        Object.assign(label, { text: sentence(text), visible: lines > 0, styleSheet: failed ? FAILED : "" });
        label.minimumHeight = 18 * lines + (failed ? 12 : 0);
    }

    addTeacher() {
        const { controller } = this, { model, training } = controller;
        const own = model.file ? [[FileInfo.fileName(model.file), { file: model.file }]] : [];
        const teachers = TEACHERS.concat(own, [["A model file...", null]]);
        const isChosen = ([, teacher]) =>
            teacher && Object.keys(NO_MODEL).every(key => (teacher[key] || NO_MODEL[key]) === model[key]);
        this.addHeading("Draw like");
        this.teacher = this.addList(teachers, (teachers.find(isChosen) || TEACHERS[0])[1], teacher => {
            Qt.callLater(() => this.useModel(teacher || this.askForFile()));
        });
        this.train = this.addButton("", () => training.running ? training.cancel() : training.start());
        this.train.toolTip = "Train on the project's maps, in the background.";
        this.useTrained = this.addButton("Use It", () => {
            const file = training.file;
            training.report({ message: "" });
            Qt.callLater(() => this.useModel({ file }));
        });
        this.trainingStatus = this.addHeading("", true);
    }

    askForFile() {
        const file = tiled.promptOpenFile("", "Tileloom models (*.onnx)", "Choose a model");
        return file ? { file } : this.controller.model;
    }

    useModel(teacher) {
        this.controller.useModel(Object.assign({}, NO_MODEL, teacher));
        this.build();
    }

    addTasks() {
        const { controller, dialog } = this, { choices } = controller;
        this.addHeading("Draw");
        this.redraw = this.addButton("Redraw Selection (F4)", () => controller.draw("redraw"));
        this.fill = this.addButton("Fill Empty", () => controller.draw("fill"));
        this.fill.toolTip = "Draw the empty cells of the selection, or of the whole map.";
        this.sketch = this.addButton("Finish Sketch", () => controller.draw("sketch"));
        this.sketch.toolTip = "Paint a few things, leave the rest empty, and get a whole map round them.";
        dialog.addNewRow();
        this.extend = this.addButton("Extend Map", () => controller.draw("extend"));
        this.side = this.addList(SIDES, choices.side, side => { choices.side = side; });
        this.by = this.addNumber(choices.by, 256, " cells", by => { choices.by = by; });
    }

    addVariations() {
        const { controller, dialog } = this;
        dialog.addSeparator();
        this.addHeading("Choose");
        this.pictures = Array.from({ length: VARIATIONS }, (_, number) => {
            const button = this.addButton("", () => controller.show(number));
            button.minimumSize = button.maximumSize = Qt.size(PICTURE_SIDE, PICTURE_SIDE);
            button.accessibleName = `Variation ${number + 1}`;
            return button;
        });
        this.status = this.addHeading("", true);
        this.status.alignment = Qt.AlignLeft | Qt.AlignTop;
    }

    addIntent() {
        const { controller, dialog } = this, { choices } = controller;
        dialog.addSeparator();
        this.addHeading("Mark");
        this.start = this.addButton("Set Start", () => controller.marks.markSelection("start"));
        this.goal = this.addButton("Set Goal", () => controller.marks.markSelection("goal"));
        this.start.toolTip = this.goal.toolTip = "The player will be able to get from the start to the goal.";
        this.lock = this.addButton("Lock Cells", () => controller.marks.markSelection("locked"));
        this.lock.toolTip = "These cells never change.";
        this.clearMarks = this.addButton("Clear Marks", () => controller.marks.clear());
        this.marked = this.addHeading("", true);
        this.addHeading("Brush");
        this.amount = this.addList(AMOUNTS, choices.amount, amount => { choices.amount = amount; });
    }

    addRareControls(choices) {
        const { dialog, controller: { training } } = this;
        this.addHeading("Seed");
        this.seed = this.addInput(choices.seed, "random", text => { choices.seed = text; });
        this.unlock = dialog.addCheckBox("Also redraw under objects", choices.unlock);
        this.unlock.stateChanged.connect(() => { choices.unlock = this.unlock.checked; });
        this.addHeading("Open cells");
        this.connected = this.addList(CONNECTED, choices.connected, connected => { choices.connected = connected; });
        dialog.addLabel("Player");
        this.movement = this.addList(MOVEMENTS, choices.movement, movement => { choices.movement = movement; });
        this.addHeading("Train for");
        this.minutes = this.addNumber(training.minutes, 600, " minutes", minutes => { training.minutes = minutes; });

        this.conditions = new Map();
        Array.from(choices.levels).forEach(([name, levels], index) => {
            if (index % 2 === 0)
                this.addHeading(index ? "" : "Conditions");
            const items = [[`${name}: any`, ""]].concat(levels.map(level => [`${name}: ${level}`, level]));
            const choose = level => choices.conditions.set(name, level);
            this.conditions.set(name, this.addList(items, choices.conditions.get(name), choose));
        });
        this.counts = choices.counts.map((row, index) => {
            if (index % 2 === 0)
                this.addHeading(index ? "" : "Counts");
            const tile = this.addList(choices.names.map(name => [name, name]), row.name, name => { row.name = name; });
            return { tile, count: this.addInput(row.text, "any, 2 or 4..6", text => { row.text = text; }) };
        });
    }

    addHeading(text, wholeRow = false) {
        return Object.assign(this.dialog.addHeading("", wholeRow), { textFormat: PLAIN_TEXT, text });
    }

    addList(items, current, onChange) {
        const list = this.dialog.addComboBox("", items.map(([text]) => text));
        list.currentIndex = Math.max(0, items.findIndex(([, value]) => value === current));
        list.currentTextChanged.connect(() => onChange(items[list.currentIndex][1]));
        return list;
    }

    addInput(text, placeholderText, onChange) {
        const input = Object.assign(this.dialog.addTextInput("", text), { placeholderText });
        input.textChanged.connect(onChange);
        return input;
    }

    addNumber(value, maximum, suffix, onChange) {
        const input = this.dialog.addNumberInput("");
        Object.assign(input, { decimals: 0, minimum: 1, maximum, suffix, value });
        input.valueChanged.connect(() => onChange(input.value));
        return input;
    }

    addButton(text, onClick) {
        const button = Object.assign(this.dialog.addButton(text), { autoDefault: false });
        button.clicked.connect(() => this.controller.attempt(onClick));
        return button;
    }
}
